#include "core/platform/machine.hpp"

#include <algorithm>
#include <bit>
#include <thread>

#include "core/platform/windows/system.hpp"

namespace meshkiln::platform {

unsigned core_count() {
  DWORD_PTR allowed = 0;
  DWORD_PTR all = 0;
  // The masks are zero for a process that spans several processor groups.
  if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) != 0 && allowed != 0) {
    return std::popcount(allowed);
  }
  return std::max(1U, std::thread::hardware_concurrency());
}

std::uint64_t machine_memory() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  std::uint64_t bytes = GlobalMemoryStatusEx(&status) != 0 ? status.ullTotalPhys : UINT64_MAX;
  // Without a handle, the question is about this process's own job.
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION job{};
  if (QueryInformationJobObject(nullptr, JobObjectExtendedLimitInformation, &job, sizeof job,
                                nullptr) == 0) {
    return bytes;
  }
  const DWORD flags = job.BasicLimitInformation.LimitFlags;
  if ((flags & JOB_OBJECT_LIMIT_PROCESS_MEMORY) != 0) {
    bytes = std::min<std::uint64_t>(bytes, job.ProcessMemoryLimit);
  }
  if ((flags & JOB_OBJECT_LIMIT_JOB_MEMORY) != 0) {
    bytes = std::min<std::uint64_t>(bytes, job.JobMemoryLimit);
  }
  return bytes;
}

bool stderr_is_terminal() {
  // A console counts only if it can be made to understand escape sequences.
  const HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(console, &mode) != 0 &&
         SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

}  // namespace meshkiln::platform
