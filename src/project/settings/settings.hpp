#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/texture_use.hpp"
#include "meshkiln/process.hpp"
#include "meshkiln/project/pack_options.hpp"
#include "project/files/json.hpp"
#include "project/files/path_patterns.hpp"
#include "scene/hazards.hpp"
#include "steps/option.hpp"

namespace meshkiln {

/// How one source is imported and cooked.
struct Settings {
  /// Without a file system or executor.
  LoadOptions load{};
  ProcessOptions process{};
  PackOptions pack{};
  bool strict = false;
  /// Codes that stay warnings.
  std::vector<Code> allow{};
  std::uint32_t max_joints = usual_joint_limit;
  Guid standard_material{};
  /// From a material's name, key or GUID.
  std::map<std::string, Guid> material_remaps{};
  /// An image file that has one is cooked whether or not a model uses it.
  std::optional<TextureUse> use{};

  [[nodiscard]] bool allows(Code code) const;
};

/// The settings that say which files are sources. Only the "settings" of a project file has them.
struct SourceChoice {
  std::vector<std::string> exclude{};
  std::vector<std::string> assimp{};
};

/// A checked `meshkiln.json`.
struct ProjectFile {
  struct Override {
    PathPatterns files{};
    Json settings = Json::object();
  };

  struct Profile {
    /// The name of another, or empty.
    std::string extends{};
    Json settings = Json::object();
    std::vector<Override> overrides{};
  };

  /// Without the two lists below, which change no pack.
  Json settings = Json::object();
  std::vector<Override> overrides{};
  PathPatterns exclude{};
  PathPatterns assimp{};
  std::map<std::string, Profile> profiles{};
};

/// Those of a project file: of `settings`, then of `choice`. The rows refer to both.
[[nodiscard]] option::Rows rows_of(Settings& settings, SourceChoice& choice);
/// The "files" of an override.
[[nodiscard]] option::Row files_row(std::vector<std::string>& patterns);

/// Every setting of a source: the steps, then the rest. The rows refer to `settings`.
[[nodiscard]] option::Rows rows_of(Settings& settings);

/// Whether the setting "allow" may list the code.
[[nodiscard]] bool is_allowable(Code code);
/// Whether any warning with the code fails the cook of a source that does not allow it.
[[nodiscard]] bool fails_a_cook(Code code);

/// `overrides` on top of `defaults`. Objects merge, and null restores the built-in default.
[[nodiscard]] Json merge_settings(const Json& defaults, const Json& overrides);

/// Reads the "settings" of `file`. Fails with `unknown_setting` or `invalid_value`.
[[nodiscard]] Result<Settings> read_settings(const Json& json, const std::string& file);

/// Fails as `parse_json` and `read_settings` do.
[[nodiscard]] Result<ProjectFile> read_project_file(const Bytes& bytes, const std::string& file);

}  // namespace meshkiln
