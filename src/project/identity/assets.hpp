#pragma once

// What a scene's sub-assets are, and their GUIDs: all that the pack writer knows of identity.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/texture_use.hpp"
#include "meshkiln/guid.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

/// The enumerator's own spelling, such as "color".
[[nodiscard]] std::string_view name_of(TextureUse use);

/// One image or recipe in one use. Samplers belong to the material, so they make no difference.
struct TextureAsset {
  /// The first of the scene's textures with this image or recipe. An image has data.
  TextureIndex texture{};
  TextureUse use = TextureUse::color;
  /// An image file with a sidecar and a pack of its own. The model's pack only refers to it.
  bool shared = false;
  /// If not empty, its name in place of the one that its image or its users would give it.
  std::string name{};
  /// No mesh draws with it, so it is no fault if it cannot be decoded.
  bool replaced = false;
};

/// The joints of all skins that have any in common.
struct SkeletonAsset {
  /// Parents come before their children.
  std::vector<NodeIndex> joints{};
};

/// Meshes, materials, skins and clips are assets as they stand in the scene, and each root list is
/// a scene asset. Textures and skeletons are numbered here.
struct AssetList {
  static constexpr std::uint32_t none = UINT32_MAX;

  std::vector<TextureAsset> textures{};
  /// `bindings[material][i]` is the position in `textures` for `Material::textures[i]`, or none
  /// where the image was not found.
  std::vector<std::vector<std::uint32_t>> bindings{};
  std::vector<SkeletonAsset> skeletons{};
  /// A position in `skeletons` for each skin.
  std::vector<std::uint32_t> skeleton_of_skin{};
};

/// `is_shared` is asked about each image that was read from a file and is used without a recipe.
/// Without it, every texture is the scene's own.
[[nodiscard]] AssetList list_assets(const Scene& scene,
                                    const std::function<bool(const Image&)>& is_shared = {});

struct AssetId {
  Guid guid{};
  /// Such as "mesh:Door". Empty for a shared texture.
  std::string key{};
};

struct AssetIds {
  Guid source{};
  /// Read it with `of`.
  std::array<std::vector<AssetId>, all_asset_kinds.size()> by_kind{};
  /// Empty, or for each material the GUID that meshes and nodes name in its place, or nil.
  /// The material itself is packed all the same.
  std::vector<Guid> material_remaps{};
  /// The parent, and one of the refs, of every material but the one that has this GUID. May be nil.
  Guid standard_material{};

  /// One for each asset of the kind, numbered as `AssetList` says. Only a shared texture can have a
  /// nil GUID: it could not be cooked, and its slots are left empty.
  [[nodiscard]] std::vector<AssetId>& of(AssetKind kind) {
    return by_kind[static_cast<std::size_t>(kind)];
  }
  [[nodiscard]] const std::vector<AssetId>& of(AssetKind kind) const {
    return by_kind[static_cast<std::size_t>(kind)];
  }
};

}  // namespace meshkiln
