#include <algorithm>
#include <fstream>
#include <string_view>

#include "core/platform/machine.hpp"

namespace meshkiln::platform {
namespace {

/// In a container the group's own folder may be absent, and the mount's root stands for it.
std::uint64_t lowest_limit(const std::string& root, std::string_view group, const char* file_name) {
  std::uint64_t lowest = UINT64_MAX;
  while (true) {
    // "max" is no number, and no limit.
    std::ifstream file(std::string(root).append(group).append("/").append(file_name));
    if (std::uint64_t limit = 0; file >> limit) lowest = std::min(lowest, limit);
    const std::size_t slash = group.rfind('/');
    if (slash == std::string_view::npos) return lowest;
    group = group.substr(0, slash);
  }
}

}  // namespace

std::uint64_t cgroup_memory_limit(const std::string& membership, const std::string& mount) {
  std::uint64_t lowest = UINT64_MAX;
  std::ifstream lines(membership);
  std::string number;
  std::string controllers;
  std::string group;
  // A line is NUMBER:CONTROLLERS:GROUP, and version 2 names no controller.
  while (std::getline(lines, number, ':') && std::getline(lines, controllers, ':') &&
         std::getline(lines, group)) {
    if (controllers.empty()) {
      lowest = std::min(lowest, lowest_limit(mount, group, "memory.max"));
    } else if (controllers.find("memory") != std::string::npos) {
      lowest = std::min(lowest, lowest_limit(mount + "/memory", group, "memory.limit_in_bytes"));
    }
  }
  return lowest;
}

}  // namespace meshkiln::platform
