#pragma once

// Turning a folder of models into packs and a catalog. See docs/pipeline.md.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/guid.hpp"
#include "meshkiln/limits.hpp"
#include "meshkiln/project/assimp_options.hpp"
#include "meshkiln/project/cache.hpp"
#include "meshkiln/project/details.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln {

enum class CookOutcome : std::uint8_t {
  current,
  cooked,
  /// It was stale, and its pack came from the cache.
  cached,
  /// It published nothing, and keeps its last good pack.
  failed,
};

/// The enumerator's own spelling.
[[nodiscard]] MESHKILN_API std::string_view name_of(CookOutcome outcome);

struct CookedSource {
  /// Within the project.
  std::string source{};
  CookOutcome outcome = CookOutcome::current;
  /// Why it was stale, for people. Empty if it was current.
  std::string reason{};
  /// Its pack's file name. Empty if it never had one.
  std::string pack{};
  /// Also for a pack that is current or cached. Those come from its receipt, and have `detail_json`
  /// but no typed detail.
  std::vector<Diagnostic> warnings{};
  std::optional<Diagnostic> error{};
};

struct CookOptions {
  /// Empty means `.cooked` in the project, or `.cooked/PROFILE`. A folder serves one project.
  std::filesystem::path out{};
  /// Writes no sidecar. A source whose sidecar is absent or outdated fails with `meta_missing`.
  bool frozen = false;
  CacheOptions cache{};
  Limits limits{};
  /// Folders besides the project that side files may lie in, relative to the current folder.
  std::vector<std::string> allowed_roots{};
  /// Told of each stale source once it is done; `total` counts the stale ones. Returning false
  /// cancels. It may be called on any thread, but on one at a time, and must not throw.
  std::function<bool(const CookedSource& source, std::size_t done, std::size_t total)> progress{};
  /// Called before waiting for another import or cook of the project to end.
  std::function<void()> on_wait{};
  /// Null means a thread for each core. It must outlive the call.
  const Executor* executor = nullptr;
  AssimpOptions assimp{};
  /// "desktop", "mobile", or one that `meshkiln.json` adds. Any other fails the call with
  /// `invalid_argument`. Empty means none. See docs/profiles.md.
  std::string profile{};
};

struct MESHKILN_API CookReport {
  std::filesystem::path catalog{};
  /// The models and imported images, sorted by path. A folder that cannot be listed is here too,
  /// as failed.
  std::vector<CookedSource> sources{};
  /// The packs of the image files that they use.
  std::size_t textures_cooked = 0;
  std::size_t textures_current = 0;
  std::size_t textures_cached = 0;
  /// Packs that were deleted: superseded ones, and those of sources that are gone.
  std::size_t pruned = 0;
  /// About the project as a whole, and the cache.
  std::vector<Diagnostic> warnings{};
  /// Paths outside the project, or behind links, that its sources read or looked for.
  std::vector<std::string> outside_inputs{};
  /// The models that the setting "exclude" leaves out, sorted.
  std::vector<std::string> excluded{};

  [[nodiscard]] std::size_t count(CookOutcome outcome) const;
  /// The error of the first source that failed, or null.
  [[nodiscard]] const Diagnostic* first_error() const;
  /// How many warnings of each code the next cook would give again.
  [[nodiscard]] std::map<Code, std::size_t> standing_warnings() const;
};

/// Imports what is new, cooks what is stale, and then replaces the catalog in one step. For a
/// folder within a project, it cooks the models below that folder as the project would.
///
/// A source that fails is in the report, and the others go on. The call itself fails if the project
/// or its settings cannot be read, if the catalog cannot be written, with `overwrite_refused` if
/// the output folder is not the project's to replace, or on `cancelled`; the last catalog and its
/// packs then stand, and the next cook takes up what was finished.
[[nodiscard]] MESHKILN_API Result<CookReport> cook(const std::filesystem::path& project,
                                                   const CookOptions& options = {});

struct WatchOptions {
  /// Told of the first cook, and of each later one that did or found something new.
  std::function<void(const Result<CookReport>&)> on_cook{};
  /// Asked between looks at the project. Watching ends once it returns true.
  std::function<bool()> should_stop{};
  /// The least time between looks. A project so large that looking takes long gets more.
  std::chrono::milliseconds interval{100};
};

/// Cooks now, and again whenever the project's files have changed and come to rest. Fails only if
/// `project` is not a folder or an option is invalid.
[[nodiscard]] MESHKILN_API Result<void> watch(const std::filesystem::path& project,
                                              const CookOptions& options,
                                              const WatchOptions& watching);

}  // namespace meshkiln
