#pragma once

#include <string>
#include <vector>

#include "project/sources/project.hpp"

namespace meshkiln {

/// Where an input really lies, which decides whether it may be read and which image it is.
struct Route {
  std::string path{};
  /// Relative to the project, with every link followed.
  std::string target{};
  /// The innermost allowed root that holds the target, relative to the project, or empty.
  std::string root{};
  friend bool operator==(const Route&, const Route&) = default;
};

/// For those of `inputs` that are there, and lie behind a link or in an allowed root.
[[nodiscard]] std::vector<Route> routes_of(Project& project, const std::vector<Input>& inputs);

/// Says how `recorded`, which were the routes of `inputs`, no longer hold. Empty if they do.
[[nodiscard]] std::string why_routes_differ(Project& project, const std::vector<Input>& inputs,
                                            const std::vector<Route>& recorded);

}  // namespace meshkiln
