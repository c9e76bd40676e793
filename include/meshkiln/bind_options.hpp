#pragma once

#include <map>
#include <string>

namespace meshkiln {

/// How a clip's joints find those of another rig.
struct BindOptions {
  /// From a name in the clip's file to one in the rig, for joints that are called differently.
  /// Namespaces may be left out of both. An empty name in the rig leaves the joint out.
  std::map<std::string, std::string> joints{};
};

}  // namespace meshkiln
