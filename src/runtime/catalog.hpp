#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "meshkiln/file_system.hpp"
#include "meshkiln/guid.hpp"

namespace meshkiln::runtime {

/// What the runtime needs of `catalog.json`.
struct Catalog {
  struct PackLine {
    std::string source;
    /// With the catalog's folder in front.
    std::string path;
    std::string digest;
    /// A file name in the same folder.
    std::string receipt;
  };

  struct AssetLine {
    Guid guid;
    AssetKind kind;
    /// A position in `packs`.
    std::uint32_t pack;
    /// A position in `keys`.
    std::uint32_t key;
  };

  std::vector<PackLine> packs;
  /// Sorted by GUID.
  std::vector<AssetLine> assets;
  std::vector<std::string> keys;
  /// From a second GUID to the one that is listed.
  std::map<Guid, Guid> aliases;

  /// Null if there is none.
  [[nodiscard]] const AssetLine* find(const Guid& guid) const;
  /// `guid` itself, unless it is only an alias.
  [[nodiscard]] Guid resolve(const Guid& guid) const;
};

/// Fails as reading does, or with `pack_damaged` or `pack_too_new`.
[[nodiscard]] Result<Catalog> read_catalog(const FileSystem& files, const std::string& path);
/// The same for the contents of that file.
[[nodiscard]] Result<Catalog> parse_catalog(const Bytes& bytes, const std::string& path);

}  // namespace meshkiln::runtime
