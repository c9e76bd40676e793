#pragma once

#include <optional>
#include <string>
#include <vector>

#include "meshkiln/load.hpp"
#include "project/identity/migration.hpp"
#include "project/sources/project.hpp"
#include "project/sources/source_search.hpp"

namespace meshkiln {

/// A model as its sidecar describes it.
struct LoadedSource {
  Settings settings{};
  Model model{};
  /// Set if the steps have run already, because some of them add or remove meshes. Otherwise IDs go
  /// by the scene as loaded, so that tuning a step changes no sidecar.
  std::optional<Processed> processed{};
  /// Set if those were the steps without the profile, so that it changes no sidecar either. These
  /// are its own, which have yet to run.
  std::optional<ProcessOptions> profile_steps{};
  /// The clips as loaded, if the steps have yet to edit them again in their proper order.
  std::vector<Clip> takes{};
  AssetList assets{};
  /// For each of `assets.textures`, the path of its image file if it is shared and in use.
  std::vector<std::string> image_paths{};
  /// What the sidecar should say from now on.
  SideFileRecord side_files{};
};

/// The image's path in the project if it has a sidecar, or may be given one. Else empty.
[[nodiscard]] std::string shared_path(Project& project, const Recorder& recorder,
                                      const Image& image);

/// Gives `options` the project's limits, files and roots for the source at `path`. Returns a
/// warning for each search path that it has removed.
[[nodiscard]] std::vector<Diagnostic> confine_to_project(const Project& project,
                                                         const std::string& path,
                                                         LoadOptions& options,
                                                         const Recorder& recorder);

/// `load_without_hazards` under the project's limits, with side files confined to it and its
/// allowed roots.
[[nodiscard]] Result<Model> load_in_project(const Project& project, const SourceSearch& search,
                                            LoadOptions options, const Recorder& recorder,
                                            const Executor& executor);

/// Reads the model through `recorder` with its own settings. Nothing is written.
[[nodiscard]] Result<LoadedSource> load_source(Project& project, const Source& source,
                                               const Recorder& recorder, const Executor& executor,
                                               Reading reading = Reading::as_set);

/// Runs the steps unless they have run, and adds their warnings to the model's.
[[nodiscard]] Result<void> finish_processing(LoadedSource& loaded, const Limits& limits,
                                             const Executor& executor);

/// Fails with the warning, as an error, unless the settings allow its code.
[[nodiscard]] Result<void> unless_allowed(const Diagnostic& warning, const Settings& settings);

enum class Stage : std::uint8_t { import, cook };

/// Fails with the first warning that the settings do not allow: under strict any, and in a cook
/// those that would hide a broken source.
[[nodiscard]] Result<void> check_warnings(const LoadedSource& loaded, Stage stage);

}  // namespace meshkiln
