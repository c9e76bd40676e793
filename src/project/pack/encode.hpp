#pragma once

// One function for each kind of asset. `index` is its number in `AssetList`'s terms.

#include <cstddef>
#include <span>
#include <vector>

#include "project/pack/asset_writer.hpp"
#include "project/pack/node_tree.hpp"
#include "project/pack/scene_reach.hpp"

namespace meshkiln {

/// Everything that `write_pack` was given.
struct PackInput {
  const Scene& scene;
  const AssetList& assets;
  const AssetIds& ids;
  const Processed& processed;
  const PackJob& job;
  const NodeTree& tree;
  std::span<const NodeShape> authored_shapes;
  const SceneReach& reach;
  /// One for each of `assets.textures`.
  std::span<const std::uint8_t> alpha_cutoffs;

  /// Nil for none.
  [[nodiscard]] Guid guid(AssetKind kind, std::size_t index) const {
    return index == AssetList::none ? Guid{} : ids.of(kind)[index].guid;
  }

  /// The GUID that stands for a material, after remapping. Nil for none.
  [[nodiscard]] Guid guid(MaterialIndex material) const {
    const bool remapped =
        material.value < ids.material_remaps.size() && ids.material_remaps[material.value];
    return remapped ? ids.material_remaps[material.value]
                    : guid(AssetKind::material, material.value);
  }
};

[[nodiscard]] Result<EncodedAsset> encode_mesh(const PackInput& input, std::size_t index);
[[nodiscard]] EncodedAsset encode_material(const PackInput& input, std::size_t index);
[[nodiscard]] EncodedAsset encode_scene(const PackInput& input, std::size_t index);
[[nodiscard]] EncodedAsset encode_skeleton(const PackInput& input, std::size_t index);
[[nodiscard]] EncodedAsset encode_skin(const PackInput& input, std::size_t index);
[[nodiscard]] EncodedAsset encode_clip(const PackInput& input, std::size_t index);

/// A texture whose images cannot be decoded becomes a placeholder and a warning.
[[nodiscard]] Result<EncodedAsset> encode_texture(const PackInput& input, std::size_t index);
/// Fails as `decode_image` does.
[[nodiscard]] Result<EncodedAsset> encode_image(const Image& image, TextureRole role,
                                                const PackJob& job);

}  // namespace meshkiln
