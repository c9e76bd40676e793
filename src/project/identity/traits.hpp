#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "project/identity/assets.hpp"

namespace meshkiln {

/// What a sidecar remembers of an asset, to know it again under another key. None of it depends on
/// the asset's own name or on the order of the file. Zero means that there is nothing to go by.
struct Traits {
  /// The asset's data.
  std::uint64_t content = 0;
  /// The node paths at which it is used.
  std::uint32_t place = 0;
  /// What it is used with: transforms, materials, meshes.
  std::uint32_t used_with = 0;
  /// What an edit tends to leave alone, such as a mesh's triangle count and UVs.
  std::uint32_t shape = 0;
  friend bool operator==(const Traits&, const Traits&) = default;
};

/// An asset as a source has it now.
struct SourceAsset {
  AssetKind kind = AssetKind::mesh;
  /// Its position among the assets of its kind, as `AssetList` numbers them.
  std::uint32_t index = 0;
  /// Its own name, or the one that it borrows. May be empty.
  std::string name{};
  /// Empty where names and paths cannot tell it from another, so that it needs a label.
  std::string key{};
  Traits traits{};
};

/// What a texture without a name is called, such as "Wood/normal".
[[nodiscard]] std::string role_of(const Material& material, TextureSlot slot);

/// The shape of a clip with this `Clip::origin`.
[[nodiscard]] std::uint32_t shape_of_origin(std::string_view origin);

/// Every asset but the shared textures, by kind and index.
[[nodiscard]] std::vector<SourceAsset> describe_assets(const Scene& scene, const AssetList& list);

}  // namespace meshkiln
