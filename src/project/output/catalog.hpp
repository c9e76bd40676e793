#pragma once

// `catalog.json`, as docs/sidecar-format.md describes it.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "project/output/receipt.hpp"

namespace meshkiln {

inline constexpr std::string_view catalog_file_name = "catalog.json";

struct CatalogPack {
  std::string source{};
  /// Both are relative to the catalog's folder.
  std::string pack{};
  std::string receipt{};
  Digest digest{};
  /// Without their refs.
  std::vector<PackedAsset> assets{};
  Aliases aliases{};

  [[nodiscard]] bool is_image() const {
    return assets.size() == 1 && assets[0].kind == AssetKind::texture;
  }
};

/// The catalog of these packs. It needs only their receipts, in any order.
[[nodiscard]] std::string catalog_text(std::vector<const Receipt*> receipts);

[[nodiscard]] Result<std::vector<CatalogPack>> read_catalog(const std::string& file);

/// A warning for each GUID that these packs refer to and lack, or hold as the wrong kind. Its file
/// is the referring source, within the project.
[[nodiscard]] std::vector<Diagnostic> find_dangling(std::span<const Receipt* const> receipts);

}  // namespace meshkiln
