#pragma once

#include <string_view>

namespace meshkiln {

/// Whether all of `name` fits `pattern`, in which "*" is any text and "?" one UTF-8 character.
[[nodiscard]] bool matches_wildcards(std::string_view pattern, std::string_view name);

}  // namespace meshkiln
