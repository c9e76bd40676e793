#pragma once

// The user's say in matching, and the errors that ask for it.

#include <span>

#include "project/identity/match.hpp"
#include "project/identity/reconcile.hpp"

namespace meshkiln {

struct MatchInput {
  /// The live entries by key, then the tombstones.
  std::span<const Entry> entries;
  std::size_t live;
  std::span<const SourceAsset> assets;
  const ReconcileOptions& options;
};

/// Applies the explicit mappings, then matches the rest. Fails as `reconcile` does.
[[nodiscard]] Result<Matcher> match_assets(const MatchInput& input);

/// Such as "mesh@2".
[[nodiscard]] std::string handle_of(const SourceAsset& asset);
/// " --map FROM=TO", quoted for a shell.
[[nodiscard]] std::string map_flag(std::string_view from, std::string_view to);
/// The import that these options stand for, with its mappings.
[[nodiscard]] std::string command_so_far(const ReconcileOptions& options);

}  // namespace meshkiln
