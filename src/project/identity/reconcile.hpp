#pragma once

#include <span>
#include <string>
#include <vector>

#include "meshkiln/project/import.hpp"
#include "project/identity/sidecar.hpp"

namespace meshkiln {

struct ReconcileOptions {
  std::span<const IdMapping> mappings{};
  /// Refuses repeated names.
  bool strict = false;
  /// The source as the user would type it, for the command that an error suggests.
  std::string typed_path{};
};

struct Reconciled {
  /// With new entries and tombstones, and remaps that follow renamed materials.
  Sidecar sidecar{};
  /// One for each asset.
  std::vector<AssetId> ids{};
  std::vector<AssetChange> changes{};
  /// The new tombstones that no mapping asked for.
  std::vector<Entry> retired{};
};

/// Gives each of `assets` its stored ID, or a new one. Doing it again on the result changes
/// nothing. An ID whose asset a mapping has given another becomes an alias of that one.
///
/// Fails with `ambiguous_source_key`, `duplicate_source_key`, or `invalid_argument` for a mapping.
[[nodiscard]] Result<Reconciled> reconcile(const Sidecar& stored,
                                           std::span<const SourceAsset> assets,
                                           const ReconcileOptions& options = {});

/// The table for the pack writer. `ids` has one for each of `assets`.
[[nodiscard]] AssetIds id_table(const Guid& source, const AssetList& list,
                                std::span<const SourceAsset> assets, std::span<const AssetId> ids);

/// The IDs that a first import would give a source with this GUID.
[[nodiscard]] AssetIds first_ids(const Scene& scene, const AssetList& assets, const Guid& source);

/// `text` as one word of a POSIX shell.
[[nodiscard]] std::string shell_word(std::string_view text);

}  // namespace meshkiln
