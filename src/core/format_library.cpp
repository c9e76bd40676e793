// The one function of fmt that <fmt/core.h> only declares, so that no user has to link that
// library.

#ifndef FMT_HEADER_ONLY
#define FMT_HEADER_ONLY
#endif
#include <fmt/format.h>

namespace meshkiln {

/// Taking its address makes the compiler emit it.
std::string (*vformat_address)(fmt::string_view, fmt::format_args) = &fmt::vformat;

}  // namespace meshkiln
