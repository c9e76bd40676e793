#include "meshkiln/limits.hpp"

#include "core/platform/machine.hpp"

namespace meshkiln {

// The other half is for the system, other programs, and what a budget does not count.
std::uint64_t default_memory_limit() {
  static const std::uint64_t limit = platform::machine_memory() / 2;
  return limit;
}

}  // namespace meshkiln
