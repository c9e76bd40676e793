#pragma once

// The typed facts behind the codes of importing and cooking.

#include <cstdint>
#include <string>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/diagnostic.hpp"
#include "meshkiln/guid.hpp"

namespace meshkiln {

/// A sidecar that would have to be written, where writing is forbidden.
struct MetaMissing {
  static constexpr Code code = Code::meta_missing;
  /// Within the project.
  std::string source{};
  /// How it is outdated. Empty if it is absent.
  std::string outdated{};
};

struct UnknownSetting {
  static constexpr Code code = Code::unknown_setting;
  std::string name{};
  /// Empty if no setting is related.
  std::string nearest{};
};

/// One of the assets of a source that are in conflict.
struct ConflictingAsset {
  AssetKind kind = AssetKind::mesh;
  std::string name{};
  /// Its position among the source's assets of this kind.
  std::uint32_t source_index = 0;
};

struct KeyConflict {
  std::string key{};
  /// The stored IDs at stake.
  std::vector<Guid> guids{};
  /// The smallest set that conflicts.
  std::vector<ConflictingAsset> conflicts{};
  /// A shell command that settles this conflict, and the source's others.
  std::string command{};
};

/// A stored ID could go to several assets, or several IDs to one.
struct AmbiguousSourceKey : KeyConflict {
  static constexpr Code code = Code::ambiguous_source_key;
};

/// A key stands twice: in a sidecar, or under `strict` in the source.
struct DuplicateSourceKey : KeyConflict {
  static constexpr Code code = Code::duplicate_source_key;
};

struct DuplicateGuid {
  static constexpr Code code = Code::duplicate_guid;
  Guid guid{};
  /// The source that keeps it, within the project.
  std::string owner{};
  /// Whether the whole sidecar is a copy, which an import mends.
  bool copied = false;
};

/// A setting names a material that no source has.
struct DanglingReference {
  static constexpr Code code = Code::dangling_reference;
  /// The setting or asset that holds the reference.
  std::string from{};
  Guid guid{};
};

/// An ID that no asset has any more.
struct IdRetired {
  static constexpr Code code = Code::id_retired;
  Guid guid{};
  std::string key{};
  /// A new asset or source that may have taken its place, and the shell command that gives it the
  /// ID. Both may be empty.
  std::string heir{};
  std::string command{};
};

[[nodiscard]] MESHKILN_API Description describe(const IdRetired& detail);
[[nodiscard]] MESHKILN_API Description describe(const MetaMissing& detail);
[[nodiscard]] MESHKILN_API Description describe(const UnknownSetting& detail);
[[nodiscard]] MESHKILN_API Description describe(const AmbiguousSourceKey& detail);
[[nodiscard]] MESHKILN_API Description describe(const DuplicateSourceKey& detail);
[[nodiscard]] MESHKILN_API Description describe(const DuplicateGuid& detail);
[[nodiscard]] MESHKILN_API Description describe(const DanglingReference& detail);

}  // namespace meshkiln
