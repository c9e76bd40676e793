#pragma once

// What has become of an asset, from its sidecar, its receipt, the catalog and its pack.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/guid.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln {

enum class CookState : std::uint8_t {
  not_cooked,
  current,
  stale,
  /// The sources or the receipt are not at hand.
  unknown,
};

enum class CheckState : std::uint8_t { not_checked, passed, failed };

/// As reports spell them: "notCooked", "ready/current", "ready/stale" and "unknown".
[[nodiscard]] MESHKILN_API std::string_view name_of(CookState state);
/// "notChecked", "passed" and "failed".
[[nodiscard]] MESHKILN_API std::string_view name_of(CheckState state);

struct AssetName {
  Guid guid{};
  /// Empty, as is `key`, for the GUID of a source itself.
  std::optional<AssetKind> kind{};
  std::string key{};
  /// Within the project.
  std::string source{};
};

struct AssetStatus : AssetName {
  /// Relative to the catalog's folder. Empty unless it is cooked.
  std::string pack{};
  CookState cook = CookState::not_cooked;
  /// Whether the pack file is the one that the catalog and the receipt describe.
  CheckState package = CheckState::not_checked;
  /// Whether the pack opens, its checksums hold, it has the asset, and the catalog has its refs.
  CheckState artifact = CheckState::not_checked;
  std::vector<Guid> refs{};

  [[nodiscard]] bool is_sound() const {
    return cook == CookState::current && package == CheckState::passed &&
           artifact == CheckState::passed;
  }
};

/// With neither path, the project is the one around the current folder. With only a catalog, no
/// sources are at hand.
struct LookupOptions {
  std::filesystem::path project{};
  /// Empty means the project's default output for `profile`; with neither, `.cooked` if that has a
  /// catalog, else that of the latest profile. It may be a bundle, for which no source is read.
  std::filesystem::path catalog{};
  /// Called before waiting for a cook to end.
  std::function<void()> on_wait{};
  /// Null means a thread for each core. It must outlive the call.
  const Executor* executor = nullptr;
  /// Whose output and settings count. Empty means the profile that the catalog was cooked for.
  std::string profile{};
};

struct Lookup {
  AssetStatus asset{};
  /// The cooked assets that have it among their refs.
  std::vector<AssetName> referrers{};
  /// Why it is not sound.
  std::vector<Diagnostic> problems{};
};

/// Fails with `unknown_guid` if neither a sidecar nor the catalog has the GUID, or if the project
/// or catalog cannot be read. Writes nothing.
[[nodiscard]] MESHKILN_API Result<Lookup> lookup(const Guid& guid,
                                                 const LookupOptions& options = {});

struct Verification {
  std::vector<AssetStatus> assets{};
  /// How many packs were read.
  std::size_t packs = 0;
  /// Empty if all is current and passed.
  std::vector<Diagnostic> problems{};
  /// A bundle only has to pass. The `cook` of its assets is `unknown`.
  bool of_bundle = false;
};

/// Checks every model and every asset of the catalog. It hashes each file, whatever its times.
[[nodiscard]] MESHKILN_API Result<Verification> verify(const LookupOptions& options = {});

/// Checks one asset, which comes first, and all that loading it would load.
[[nodiscard]] MESHKILN_API Result<Verification> verify(const Guid& guid,
                                                       const LookupOptions& options = {});

}  // namespace meshkiln
