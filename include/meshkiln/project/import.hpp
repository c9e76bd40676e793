#pragma once

// Giving models and their sub-assets IDs that survive re-export. See docs/pipeline.md.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/guid.hpp"
#include "meshkiln/limits.hpp"
#include "meshkiln/load_options.hpp"
#include "meshkiln/project/assimp_options.hpp"
#include "meshkiln/project/details.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln {

/// Says which asset gets a stored ID, ahead of all evidence.
struct IdMapping {
  /// The GUID or key of an entry of the sidecar, removed ones included.
  std::string from{};
  /// The asset's key, or its kind and index as in "mesh@2". "none" retires the ID.
  std::string to{};
};

enum class ImportMode : std::uint8_t {
  write,
  /// Reports what `write` would do.
  dry_run,
  /// Writes nothing. What `write` would mend is an error, and so is a dangling reference.
  check,
};

struct ImportOptions {
  ImportMode mode = ImportMode::write;
  /// Repeated names and all warnings fail a source, as with its setting "strict".
  bool strict = false;
  /// Only for a single model.
  std::vector<IdMapping> mappings{};
  Limits limits{};
  /// Folders besides the project that side files may lie in, relative to the current folder.
  std::vector<std::string> allowed_roots{};
  ProgressCallback progress{};
  /// Called before waiting for another import or cook of the project to end.
  std::function<void()> on_wait{};
  /// Null means a thread for each core. It must outlive the call.
  const Executor* executor = nullptr;
  /// Only for a single model: the path of a model that is gone, whose IDs it takes over beside its
  /// own. The sidecar that was left there is deleted.
  std::filesystem::path adopt{};
  /// The output of a cook, from which lost sidecars are recovered. Empty means the project's
  /// `.cooked`.
  std::filesystem::path out{};
  AssimpOptions assimp{};
  /// "color", "data" or "normal": imports the image, or all in the folder, for this use. An image
  /// that is named without one keeps the use that it has, or becomes a colour.
  std::string use{};
};

enum class Change : std::uint8_t { added, removed, renamed, changed, restored };

struct AssetChange {
  Change change = Change::added;
  Guid guid{};
  AssetKind kind = AssetKind::mesh;
  std::string key{};
  /// The key before a rename.
  std::string old_key{};
};

enum class ImportOutcome : std::uint8_t {
  unchanged,
  created,
  updated,
  /// It came from `origin`, and keeps its IDs.
  moved,
  /// It came with a copy of the sidecar of `origin`, and gets new IDs.
  copied,
  /// Its sidecar is untouched.
  failed,
};

struct ImportedSource {
  /// Within the project, as is `origin`.
  std::string source{};
  Guid guid{};
  ImportOutcome outcome = ImportOutcome::unchanged;
  std::string origin{};
  std::vector<AssetChange> changes{};
  std::vector<Diagnostic> warnings{};
  std::optional<Diagnostic> error{};
};

struct MESHKILN_API ImportReport {
  /// Sorted by path.
  std::vector<ImportedSource> sources{};
  /// The image files that they use, if their sidecars changed.
  std::vector<ImportedSource> images{};
  /// About the project as a whole.
  std::vector<Diagnostic> warnings{};
  /// The models that the setting "exclude" leaves out, sorted.
  std::vector<std::string> excluded{};

  /// The error of the first source that failed, or null.
  [[nodiscard]] const Diagnostic* first_error() const;
};

/// Brings the sidecar of one model, or of all below a folder, up to date. One in which a merge has
/// left conflict markers is written again with the IDs of both sides.
///
/// A source that fails is in the report, and the others go on. The call itself fails if the path
/// or the project's settings cannot be read, or on `cancelled`.
[[nodiscard]] MESHKILN_API Result<ImportReport> import_sources(const std::filesystem::path& path,
                                                               const ImportOptions& options = {});

/// The enumerators' own spellings.
[[nodiscard]] MESHKILN_API std::string_view name_of(Change change);
[[nodiscard]] MESHKILN_API std::string_view name_of(ImportOutcome outcome);

}  // namespace meshkiln
