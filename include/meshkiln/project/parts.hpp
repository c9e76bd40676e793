#pragma once

// A cook in pieces, for a build system to spread. See docs/build-systems.md.

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/project/cook.hpp"

namespace meshkiln {

struct PartOptions {
  /// Empty means the nearest folder with a `meshkiln.json` or a `.cooked`, else the model's own.
  std::filesystem::path project{};
  /// Required. A folder serves one model.
  std::filesystem::path out{};
  /// Unless empty, it gets a Make rule that names all that the part's catalog depends on.
  std::filesystem::path depfile{};
  CacheOptions cache{};
  Limits limits{};
  /// Folders besides the project that side files may lie in, relative to the current folder.
  std::vector<std::string> allowed_roots{};
  /// Null means a thread for each core. It must outlive the call.
  const Executor* executor = nullptr;
  AssimpOptions assimp{};
  /// As `CookOptions::profile`.
  std::string profile{};
};

/// Cooks one model and the image files that it uses into a part: a cooked folder of their own.
/// `model` may also be an imported image.
///
/// It is a frozen cook that reads no other model and no other model's sidecar. If the model fails,
/// the report says so, and the last catalog and depfile stand. Otherwise both are written anew,
/// even for a model that was current. An excluded model gives a part without packs.
[[nodiscard]] MESHKILN_API Result<CookReport> cook_part(const std::filesystem::path& model,
                                                        const PartOptions& options);

struct MergeOptions {
  /// Required. Packs in it that no part has are deleted.
  std::filesystem::path out{};
  /// Null means a thread for each core. It must outlive the call.
  const Executor* executor = nullptr;
};

struct MergeReport {
  std::filesystem::path catalog{};
  /// The packs in the catalog, those of them that had to be copied, and old ones that went.
  std::size_t packs = 0;
  std::size_t copied = 0;
  std::size_t pruned = 0;
  std::vector<Diagnostic> warnings{};
};

/// Gathers cooked folders into one, as a cook of all their models would have written it. It needs
/// no sources.
///
/// Fails with `duplicate_guid` if two different packs hold one GUID, with `invalid_hierarchy` for a
/// loop of material parents, with `overwrite_refused` if `out` holds what is not the parts' to
/// replace, with `invalid_argument` for parts of different profiles, or as reading a part does. The
/// last catalog and its packs then stand.
[[nodiscard]] MESHKILN_API Result<MergeReport> merge_parts(
    std::span<const std::filesystem::path> parts, const MergeOptions& options);

}  // namespace meshkiln
