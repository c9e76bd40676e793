#pragma once

// A cooked folder as one file, which `Registry::open` takes. See docs/bundles.md.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/guid.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln {

struct BundleOptions {
  /// Unless empty, only these assets and what they refer to. An alias stands for its asset, and the
  /// GUID of a source for all of that source's.
  std::vector<Guid> guids{};
  /// Compresses each pack with zstd, unless that saves little. The others are used in place.
  bool compress = false;
  /// zstd's, from 1 to 19.
  unsigned level = 9;
  /// Told what share is done, on the calling thread. Returning false cancels.
  std::function<bool(float)> progress{};
  /// Called before waiting for a cook into the folder to end.
  std::function<void()> on_wait{};
  /// Null means a thread for each core. It must outlive the call.
  const Executor* executor = nullptr;
};

struct BundleReport {
  std::size_t assets = 0;
  /// Shared packs count too.
  std::size_t packs = 0;
  /// Of the file, and of the packs and catalog in it before they were compressed.
  std::uint64_t bytes = 0;
  std::uint64_t unpacked_bytes = 0;
};

/// Writes the catalog and packs of the folder `cooked` to the file `out`, in one step and a few
/// packs at a time. It needs no sources.
///
/// Fails with `overwrite_refused` if `out` is there and no bundle, with `unknown_guid` for one of
/// `guids` or of their refs, with `pack_missing` or `pack_damaged`, or as reading and writing do.
/// `out` is then as it was.
[[nodiscard]] MESHKILN_API Result<BundleReport> write_bundle(const std::filesystem::path& cooked,
                                                             const std::filesystem::path& out,
                                                             const BundleOptions& options = {});

}  // namespace meshkiln
