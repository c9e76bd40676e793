#include "material/split_tiles.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "core/budget.hpp"
#include "core/portable_math.hpp"
#include "material/texture_table.hpp"
#include "material/tile_paths.hpp"
#include "mesh/used_vertices.hpp"

namespace meshkiln {
namespace {

bool is_tile_set(const Image& image) {
  return names_tiles(image.authored_path) && !image.path.empty() && !names_tiles(image.path);
}

/// The images of a texture, some of which may be none.
std::vector<ImageIndex*> images_in(Texture& texture) {
  std::vector<ImageIndex*> images{&texture.image};
  for (ImageIndex& image : texture.alternatives) images.push_back(&image);
  if (!texture.recipe) return images;
  for (ChannelSource& source : texture.recipe->channels) images.push_back(&source.image);
  return images;
}

/// What lies outside all tiles goes with the first.
UvTile tile_at(Vec2 uv, const UvTransform& transform) {
  const Vec2 scaled{uv.x * transform.scale.x, uv.y * transform.scale.y};
  const float sine = portable::sin(transform.rotation);
  const float cosine = portable::cos(transform.rotation);
  const float u = transform.offset.x + cosine * scaled.x + sine * scaled.y;
  const float v = 1 - (transform.offset.y - sine * scaled.x + cosine * scaled.y);
  const bool is_inside = u >= 0 && u < 10 && v >= 0 && v < 100;
  return first_uv_tile + (is_inside ? static_cast<UvTile>(u) + 10 * static_cast<UvTile>(v) : 0);
}

/// By tile, the corners of the triangles whose centres lie in it.
using TileCorners = std::map<UvTile, std::vector<std::uint32_t>>;

TileCorners corners_by_tile(const Primitive& primitive, const TextureBinding& binding) {
  const View<Vec2> uvs = primitive.uvs(binding.uv_set);
  const View<std::uint32_t> indices = primitive.indices();
  TileCorners tiles;
  if (uvs.empty() || primitive.topology != Topology::triangles) return tiles;
  checkpoint();
  reserve_memory(2 * sizeof(std::uint32_t) * indices.size());
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    const Vec2 a = uvs[indices[i]];
    const Vec2 b = uvs[indices[i + 1]];
    const Vec2 c = uvs[indices[i + 2]];
    const Vec2 centre{(a.x + b.x + c.x) / 3, (a.y + b.y + c.y) / 3};
    std::vector<std::uint32_t>& corners = tiles[tile_at(centre, binding.transform)];
    corners.insert(corners.end(), {indices[i], indices[i + 1], indices[i + 2]});
  }
  return tiles;
}

/// An element of the scene for each tile. The first that is asked for replaces the original, so
/// that nothing is left unused and the original's ID goes to a tile.
template <class T, class TIndex>
class TileCopies {
 public:
  /// `edit` is given a copy of the original, and whether it is the first.
  template <class Edit>
  TIndex get(Scene& scene, TIndex original, UvTile tile, const Edit& edit) {
    TIndex& index = made_[{original, tile}];
    if (index) return index;
    count_derived(2 * sizeof(T));
    reserve_memory(2 * sizeof(T));
    const auto [entry, is_first] = originals_.try_emplace(original, scene[original]);
    T copy = entry->second;
    edit(copy, is_first);
    if (!is_first) return index = scene.add(std::move(copy));
    scene[original] = std::move(copy);
    return index = original;
  }

 private:
  std::map<TIndex, T> originals_;
  std::map<std::pair<TIndex, UvTile>, TIndex> made_;
};

class TileSplitter {
 public:
  TileSplitter(Scene& scene, ReadContext& context) : scene_(scene), table_(context, scene) {
    for (const Image& image : scene.images) is_set_.push_back(is_tile_set(image));
    for (Texture& texture : scene.textures) {
      has_set_.push_back(std::ranges::any_of(
          images_in(texture), [&](ImageIndex* image) { return *image && is_set_[image->value]; }));
    }
    for (const Material& material : scene.materials) {
      std::optional<TextureBinding>& lead = leads_.emplace_back();
      for (const TextureBinding& binding : material.textures) {
        if (!lead && has_set_[binding.texture.value]) lead = binding;
      }
    }
  }

  void run() {
    std::vector<std::vector<Node*>> overriders(scene_.meshes.size());
    for (Node& node : scene_.nodes) {
      if (node.mesh && !node.materials.empty()) overriders[node.mesh.value].push_back(&node);
    }
    std::vector<std::vector<TileCorners>> plans;
    for (std::size_t i = 0; i < scene_.meshes.size(); ++i) {
      plans.push_back(plan(scene_.meshes[i], overriders[i]));
    }
    // In this order, a material's lowest tile keeps its name.
    for (const auto& [material, tile] : wanted_) material_for(material, tile);
    for (std::size_t i = 0; i < scene_.meshes.size(); ++i) {
      for (Node* node : overriders[i]) split_overrides(*node, plans[i]);
      split_primitives(scene_.meshes[i], plans[i]);
    }
  }

 private:
  [[nodiscard]] bool is_tiled(MaterialIndex material) const {
    return material && leads_[material.value].has_value();
  }

  /// For each primitive, its tiles, or none if it stays as it is.
  std::vector<TileCorners> plan(const Mesh& mesh, const std::vector<Node*>& overriders) {
    std::vector<TileCorners> plans;
    for (const Primitive& primitive : mesh.primitives) {
      std::set<MaterialIndex> materials{primitive.material};
      for (const VariantMaterial& variant : primitive.variants) materials.insert(variant.material);
      for (const Node* node : overriders) materials.insert(node->materials[plans.size()]);
      TileCorners& tiles = plans.emplace_back();
      for (const MaterialIndex material : materials) {
        if (!is_tiled(material)) continue;
        if (tiles.empty()) tiles = corners_by_tile(primitive, *leads_[material.value]);
        count_derived(64 * tiles.size());
        for (const auto& entry : tiles) wanted_.emplace(material, entry.first);
      }
    }
    return plans;
  }

  void split_overrides(Node& node, const std::vector<TileCorners>& plans) {
    const std::vector<MaterialIndex> whole = std::exchange(node.materials, {});
    for (std::size_t i = 0; i < plans.size(); ++i) {
      if (plans[i].empty()) node.materials.push_back(whole[i]);
      count_derived(sizeof(MaterialIndex) * plans[i].size());
      for (const auto& entry : plans[i]) {
        node.materials.push_back(material_for(whole[i], entry.first));
      }
    }
  }

  void split_primitives(Mesh& mesh, const std::vector<TileCorners>& plans) {
    const std::vector<Primitive> whole = std::exchange(mesh.primitives, {});
    for (std::size_t i = 0; i < plans.size(); ++i) {
      if (plans[i].empty()) mesh.primitives.push_back(whole[i]);
      for (const auto& [tile, corners] : plans[i]) {
        Primitive& part = mesh.primitives.emplace_back(whole[i]);
        part.material = material_for(part.material, tile);
        for (VariantMaterial& variant : part.variants) {
          variant.material = material_for(variant.material, tile);
        }
        if (plans[i].size() == 1) continue;
        Buffer<std::uint32_t> indices(corners.size());
        std::ranges::copy(corners, indices.begin());
        keep_only(part, std::move(indices));
      }
    }
  }

  MaterialIndex material_for(MaterialIndex original, UvTile tile) {
    if (!is_tiled(original)) return original;
    return materials_.get(scene_, original, tile, [&](Material& material, bool is_first) {
      for (TextureBinding& binding : material.textures) {
        if (has_set_[binding.texture.value]) bind_tile(material, binding, tile);
      }
      if (!is_first) material.name += fmt::format(".{}", tile);
    });
  }

  void bind_tile(Material& material, TextureBinding& binding, UvTile tile) {
    const ImageUse use{.material = material.name, .slot = name_of(binding.slot)};
    binding.texture = textures_.get(scene_, binding.texture, tile, [&](Texture& copy, bool) {
      for (ImageIndex* image : images_in(copy)) {
        if (*image && is_set_[image->value]) *image = image_for(*image, tile, use);
      }
    });
    const Texture& texture = scene_[binding.texture];
    // An image that repeats covers every tile as it is.
    if (texture.sampler && (scene_[texture.sampler].wrap_u != Wrap::repeat ||
                            scene_[texture.sampler].wrap_v != Wrap::repeat)) {
      const UvTile row = (tile - first_uv_tile) / 10;
      binding.transform.offset.x -= static_cast<float>((tile - first_uv_tile) % 10);
      binding.transform.offset.y += static_cast<float>(row);
    }
    // These factors were raised for the map, and a set may leave out the tiles that would be black.
    const ImageIndex blue = texture.recipe ? texture.recipe->channels[2].image : texture.image;
    if (!blue || !scene_[blue].data.empty()) return;
    if (binding.slot == TextureSlot::emissive) material.emissive = {};
    if (binding.slot == TextureSlot::metallic_roughness) material.metallic = 0;
  }

  ImageIndex image_for(ImageIndex set, UvTile tile, const ImageUse& use) {
    return images_.get(scene_, set, tile,
                       [&](Image& image, bool) { image = table_.read_tile(image, tile, use); });
  }

  Scene& scene_;
  TextureTable table_;
  // These three are for the images, textures and materials that the reader made.
  std::vector<bool> is_set_;
  std::vector<bool> has_set_;
  /// The first binding with a set, whose placement decides the tiles.
  std::vector<std::optional<TextureBinding>> leads_;
  std::set<std::pair<MaterialIndex, UvTile>> wanted_;
  TileCopies<Image, ImageIndex> images_;
  TileCopies<Texture, TextureIndex> textures_;
  TileCopies<Material, MaterialIndex> materials_;
};

}  // namespace

void split_uv_tiles(Scene& scene, ReadContext& context) {
  if (std::ranges::any_of(scene.images, is_tile_set)) TileSplitter(scene, context).run();
}

}  // namespace meshkiln
