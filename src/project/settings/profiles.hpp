#pragma once

// Profiles: what changes when a project is cooked for another kind of machine.

#include <string>
#include <string_view>
#include <vector>

#include "project/settings/settings.hpp"

namespace meshkiln {

/// Whether a profile may hold the setting. The others have a say in sidecars or IDs, which all
/// profiles share.
[[nodiscard]] bool varies_by_profile(std::string_view setting);

/// Whether it can be the name of a folder on any system.
[[nodiscard]] bool is_profile_name(std::string_view name);

/// The built-in profiles and those of `file`, sorted.
[[nodiscard]] std::vector<std::string> profile_names(const ProjectFile& file);

/// A profile, after those that it extends.
struct ProfileChain {
  /// Of the built-in profile at its start, if there is one: what any setting of the user's
  /// replaces, and what only those for a profile or a file do.
  Json defaults = Json::object();
  Json formats = Json::object();
  /// They point into the project file.
  std::vector<const ProjectFile::Profile*> links{};
  /// Whether the profiles extend each other in a circle. The chain then ends anywhere.
  bool loops = false;
};

/// Empty for a name that is not known.
[[nodiscard]] ProfileChain chain_of(const ProjectFile& file, const std::string& name);

}  // namespace meshkiln
