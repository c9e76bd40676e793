#pragma once

#include <string>
#include <vector>

#include "core/native_path.hpp"

namespace meshkiln {

/// The same files, named so that a change of the working folder does not lose them.
[[nodiscard]] inline std::vector<std::string> absolute_paths(std::vector<std::string> paths) {
  for (std::string& path : paths) {
    if (!path.empty()) path = from_native(std::filesystem::absolute(to_native(path)));
  }
  return paths;
}

}  // namespace meshkiln
