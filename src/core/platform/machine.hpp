#pragma once

#include <cstdint>
#include <string>

namespace meshkiln::platform {

/// The cores that this process may run on. At least 1.
[[nodiscard]] unsigned core_count();

/// The physical memory in bytes, or what a control group or job lets this process have if that is
/// less. `UINT64_MAX` if the system does not tell.
[[nodiscard]] std::uint64_t machine_memory();

/// Whether functions marked `MESHKILN_SIMD` (see simd.hpp) may be called.
[[nodiscard]] bool has_simd();

[[nodiscard]] bool stderr_is_terminal();

/// The lowest memory limit, in bytes, of the Linux control groups that the file `membership` lists
/// and of those above them. `mount` is the folder of version 2, or of version 1's hierarchies.
/// `UINT64_MAX` if there is none.
[[nodiscard]] std::uint64_t cgroup_memory_limit(const std::string& membership,
                                                const std::string& mount);

}  // namespace meshkiln::platform
