#pragma once

#include <cstdint>
#include <string>

namespace meshkiln::platform {

/// The lowest memory limit, in bytes, of the Linux control groups that the file `membership` lists
/// and of those above them. `mount` is the folder of version 2, or of version 1's hierarchies.
/// `UINT64_MAX` if there is none.
[[nodiscard]] std::uint64_t cgroup_memory_limit(const std::string& membership,
                                                const std::string& mount);

}  // namespace meshkiln::platform
