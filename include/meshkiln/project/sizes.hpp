#pragma once

// Where the bytes of a cooked folder went. See docs/pipeline.md.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/guid.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln {

struct KindSize {
  AssetKind kind = AssetKind::mesh;
  std::size_t assets = 0;
  /// Their tables and data, with shared data counted once.
  std::uint64_t bytes = 0;
};

struct AssetSize {
  Guid guid{};
  AssetKind kind = AssetKind::mesh;
  std::string key{};
  /// Within the project.
  std::string source{};
  std::uint64_t bytes = 0;
  /// How many assets have this data. The first in the catalog stands for all.
  std::size_t users = 1;
};

struct SizeReport {
  /// What a game ships: the catalog, the packs and the shared packs, but no receipt.
  std::uint64_t bytes = 0;
  std::size_t files = 0;
  /// The part of `bytes` that is in no kind: the catalog, and the packs' tables of contents.
  std::uint64_t index_bytes = 0;
  /// How much more it would be if each asset had its own copy.
  std::uint64_t saved_bytes = 0;
  /// Both have the largest first. A kind without assets is left out.
  std::vector<KindSize> kinds{};
  std::vector<AssetSize> largest{};
};

struct SizeOptions {
  /// The most entries of `SizeReport::largest`.
  std::size_t largest = 10;
};

/// Measures what a `catalog.json` names, from the packs' tables. It needs no sources or receipts,
/// and waits for a cook that is writing there.
///
/// Fails as reading a file does, or with `pack_missing`, `pack_damaged` or `pack_too_new`.
[[nodiscard]] MESHKILN_API Result<SizeReport> measure_sizes(const std::filesystem::path& catalog,
                                                            const SizeOptions& options = {});

}  // namespace meshkiln
