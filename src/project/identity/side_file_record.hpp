#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

namespace meshkiln {

/// What a model's sidecar says of the files that the model names. They go by their authored paths.
struct SideFileRecord {
  /// Those that have been nowhere in the project since the first import. Unset for a format that
  /// may lack none, and in a sidecar of 0.1.0.
  std::optional<std::set<std::string>> missing{};
  /// Where the images are now that only their content has led to, and the libraries that only their
  /// name has, from the nearest project file.
  std::map<std::string, std::string> renamed{};

  friend bool operator==(const SideFileRecord&, const SideFileRecord&) = default;
};

}  // namespace meshkiln
