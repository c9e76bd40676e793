#include "core/platform/machine.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

namespace meshkiln::platform {

unsigned core_count() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

std::uint64_t machine_memory() {
  const long pages = sysconf(_SC_PHYS_PAGES);
  const long page_size = sysconf(_SC_PAGESIZE);
  const std::uint64_t allowed = cgroup_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup");
  if (pages <= 0 || page_size <= 0) return allowed;
  return std::min(allowed,
                  static_cast<std::uint64_t>(pages) * static_cast<std::uint64_t>(page_size));
}

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

}  // namespace meshkiln::platform
