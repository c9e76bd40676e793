#include "project/identity/migration.hpp"

#include <algorithm>
#include <map>

#include "scene/far_origin.hpp"

namespace meshkiln {

LoadOptions options_for(Reading reading, LoadOptions as_set) {
  if (reading == Reading::for_fingerprints) as_set.vertex_colors = VertexColors::automatic;
  if (reading == Reading::as_release_0_1) {
    as_set.vertex_colors = VertexColors::linear;
    as_set.local_origins = false;
    as_set.materials_as_0_1 = true;
  }
  return as_set;
}

Described describe_model(const Model& model, const AssetList& list) {
  const auto has_colors = [](const Mesh& mesh) {
    return std::ranges::any_of(mesh.primitives, [](const Primitive& primitive) {
      return primitive.find(Semantic::color) != nullptr;
    });
  };
  const Scene& scene = model.scene;
  const bool corrected =
      model.format == "obj" || model.format == "fbx" || model.format == "collada";
  // A hidden node may be the one that took a hidden parent's mesh.
  const bool regrouped = model.format == "fbx" && !std::ranges::all_of(scene.nodes, &Node::visible);
  const bool has_shape_keys =
      model.format == "collada" &&
      std::ranges::any_of(scene.meshes, [](const Mesh& mesh) { return !mesh.morphs.empty(); });
  const bool recolored =
      (corrected || model.format == "ply") && std::ranges::any_of(scene.meshes, has_colors);
  // An origin is the middle of what is far, and so may itself be only half as far.
  return {describe_assets(scene, list),
          regrouped || has_shape_keys || recolored || has_far_nodes(scene, 2),
          corrected && !scene.materials.empty()};
}

void keep_stored_fingerprints(Described& described, std::span<const Entry> stored,
                              const std::function<Result<Described>()>& describe_released) {
  if (stored.empty() || !(described.geometry_corrected || described.materials_corrected)) return;
  std::multimap<std::uint64_t, Traits> known;
  for (const Entry& entry : stored) known.emplace(entry.traits.content, entry.traits);
  const auto has_content = [&](const SourceAsset& asset) {
    return known.contains(asset.traits.content);
  };
  const auto may_help = [&](const SourceAsset& asset) {
    return (described.geometry_corrected || asset.kind == AssetKind::material) &&
           !has_content(asset);
  };
  if (std::ranges::none_of(described.assets, may_help)) return;

  const Result<Described> released = describe_released();
  if (!released) return;
  // Kind by kind, since maps that 0.1.0 passed over are textures now.
  std::map<AssetKind, std::vector<Traits>> released_traits;
  for (const SourceAsset& asset : released->assets) {
    released_traits[asset.kind].push_back(asset.traits);
  }
  std::map<AssetKind, std::vector<SourceAsset*>> assets;
  for (SourceAsset& asset : described.assets) assets[asset.kind].push_back(&asset);
  for (const auto& [kind, of_kind] : assets) {
    const std::vector<Traits>& traits = released_traits[kind];
    if (traits.size() != of_kind.size()) continue;
    for (std::size_t i = 0; i < traits.size(); ++i) {
      const Traits& before = traits[i];
      const auto [first, last] = known.equal_range(before.content);
      const bool as_stored =
          std::any_of(first, last, [&](const auto& item) { return item.second == before; });
      if (as_stored || (first != last && !has_content(*of_kind[i]))) of_kind[i]->traits = before;
    }
  }
}

}  // namespace meshkiln
