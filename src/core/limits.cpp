#include "meshkiln/limits.hpp"

namespace meshkiln {

std::uint64_t default_memory_limit() { return std::uint64_t{32} << 30; }

}  // namespace meshkiln
