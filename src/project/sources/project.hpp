#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "meshkiln/executor.hpp"
#include "meshkiln/project/assimp_options.hpp"
#include "project/files/project_files.hpp"
#include "project/files/scan.hpp"
#include "project/identity/sidecar.hpp"
#include "project/settings/defaults.hpp"
#include "project/settings/settings.hpp"

namespace meshkiln {

/// How a source came by the sidecar that it has in memory.
enum class SidecarState : std::uint8_t {
  /// It has none.
  none,
  /// It lies beside the source.
  own,
  /// It was left behind at `origin`, from where the source has moved.
  adopted,
  /// It lies beside the source, but its IDs are those of `origin`.
  copied,
  /// It was lost, and the last cook had it: for this path, or for `origin`.
  recovered,
};

/// A model or an image file.
struct Source {
  std::string path{};
  SidecarState sidecar_state = SidecarState::none;
  Sidecar sidecar{};
  std::string origin{};
  /// Why it cannot be imported, whatever it holds: a sidecar that is unreadable or in conflict.
  std::optional<Diagnostic> error{};
  /// The file that `sidecar` was read from. No other contents are ever replaced.
  Bytes text{};
  /// Whether `sidecar` was joined from two, and so has to be written.
  bool joined = false;
  /// If `sidecar` was recovered without hashes, for a source that has not changed: its GUIDs in the
  /// order of the source's assets.
  std::vector<Guid> guids_in_order{};

  [[nodiscard]] bool has_ids() const {
    return sidecar_state != SidecarState::none && sidecar_state != SidecarState::copied;
  }
};

struct ProjectOptions {
  std::string root{};
  ScanOptions scan{};
  /// A file that counts as a model whatever its name.
  std::string named{};
  /// False where the root is only a guess: images reached through ".." then count as within it.
  bool bounded = true;
  Limits limits{};
  /// Relative to the current folder.
  std::vector<std::string> allowed_roots{};
  /// False where a cook's output is judged without knowing the roots that it was allowed.
  bool knows_roots = true;
  /// Whether a sidecar with conflict markers is joined, and not an error.
  bool joins_conflicts = false;
  AssimpOptions assimp{};
  std::string profile{};
};

/// A folder of sources and their sidecars. Paths are relative to its root, in diagnostics too.
struct Project {
  explicit Project(const ProjectOptions& given)
      : options(given), files(given.root, given.limits.file_bytes) {}

  ProjectOptions options;
  ProjectFiles files;
  Defaults defaults{files};
  /// Sorted by path.
  std::vector<Source> models;
  /// Models that the setting "exclude" leaves out, sorted by path. They keep their IDs, and nothing
  /// of theirs is written.
  std::vector<Source> excluded;
  /// Files in a format of the bridge that nothing has made sources, sorted.
  std::vector<std::string> strays;
  /// Sidecars whose source is gone, under the path that it had.
  std::vector<Source> orphans;
  /// Sources that are gone with their sidecars, as a cook's output remembers them.
  std::vector<Source> deleted;
  /// The sources that the output has a pack of.
  std::set<Guid> published;
  /// From the path of an image that is gone to that of the file which has its content.
  std::map<std::string, std::string> renames;
  std::vector<std::string> temporaries;
  std::vector<UnlistedFolder> unlisted;

  /// Those with a sidecar, and those that models have asked for. While models are being worked on,
  /// hold `images_mutex`.
  std::map<std::string, Source> images;
  std::mutex images_mutex;

  /// A source with the sidecar that lies beside it, if there is one.
  [[nodiscard]] Source read_source(std::string path) const;
  /// Reads the sidecar of an image that the scan did not see.
  [[nodiscard]] Source& image(const std::string& path);
  /// The same under `images_mutex`.
  [[nodiscard]] Source copy_of_image(const std::string& path);
  /// The defaults, under the profile, with the source's own settings.
  [[nodiscard]] Json settings_of(const Source& source) const;
  /// Whether the path lies in a folder that could not be listed.
  [[nodiscard]] bool hides(std::string_view path) const;
  /// The models, excluded or not, the images and the orphans.
  [[nodiscard]] std::vector<const Source*> all_sources() const;
};

[[nodiscard]] std::vector<std::string> excluded_in(const Project& project,
                                                   const Surroundings& place);

/// Deletes what a killed process left of its sidecars. The project must be locked.
void remove_temporaries(const Project& project);

}  // namespace meshkiln
