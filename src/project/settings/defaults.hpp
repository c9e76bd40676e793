#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "project/files/json.hpp"
#include "project/files/project_files.hpp"
#include "project/settings/settings.hpp"

namespace meshkiln {

/// The default settings of a project's sources. Each takes those of the nearest project file above
/// it, so it has the same whichever folder is cooked. Any thread may call.
class Defaults {
 public:
  struct File {
    /// Within the project. Paths in settings are relative to it.
    std::string folder{};
    ProjectFile contents{};
    std::optional<Diagnostic> error{};
  };

  /// `files` must outlive it.
  explicit Defaults(const ProjectFiles& files) : files_(files) {}

  /// For the source at `path`. A file is read when it is first asked for.
  [[nodiscard]] const File& of(std::string_view path) const;
  /// That file's settings, with each of its overrides that fits on top. With a `profile`, in the
  /// order that docs/profiles.md gives.
  [[nodiscard]] Json settings_of(std::string_view path, const std::string& profile = {}) const;
  /// Fails with `invalid_argument` unless it is empty, built in, or in the project's top file. It
  /// passes if that file is in error.
  [[nodiscard]] Result<void> check_profile(const std::string& profile) const;
  /// The positions of those overrides whose "files" name this very source, without wildcards.
  [[nodiscard]] std::vector<std::size_t> overrides_naming(std::string_view path) const;
  /// Whether that file, or one above it, excludes the path.
  [[nodiscard]] bool exclude(std::string_view path) const;
  /// Whether that file's setting "assimp" fits the path.
  [[nodiscard]] bool give_to_assimp(std::string_view path) const;

 private:
  const std::shared_ptr<const File>& in_folder(const std::string& folder) const;

  const ProjectFiles& files_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::shared_ptr<const File>> by_folder_;
};

}  // namespace meshkiln
