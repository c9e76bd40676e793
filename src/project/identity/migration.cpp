#include "project/identity/migration.hpp"

#include <algorithm>
#include <map>

#include "scene/far_origin.hpp"

namespace meshkiln {

Described describe_model(const Model& model, const AssetList& list) {
  const auto has_colors = [](const Mesh& mesh) {
    return std::ranges::any_of(mesh.primitives, [](const Primitive& primitive) {
      return primitive.find(Semantic::color) != nullptr;
    });
  };
  const bool srgb = model.format == "obj" || model.format == "fbx" || model.format == "collada" ||
                    model.format == "ply";
  // An origin is the middle of what is far, and so may itself be only half as far.
  return {describe_assets(model.scene, list),
          (srgb && std::ranges::any_of(model.scene.meshes, has_colors)) ||
              has_far_nodes(model.scene, 2)};
}

void keep_stored_fingerprints(Described& described, std::span<const Entry> stored,
                              const std::function<Result<Described>()>& describe_srgb) {
  if (!described.recolored || stored.empty()) return;
  std::multimap<std::uint64_t, Traits> known;
  for (const Entry& entry : stored) known.emplace(entry.traits.content, entry.traits);
  const auto has_content = [&](const SourceAsset& asset) {
    return known.contains(asset.traits.content);
  };
  if (std::ranges::all_of(described.assets, has_content)) return;

  const Result<Described> srgb = describe_srgb();
  if (!srgb || srgb->assets.size() != described.assets.size()) return;
  for (std::size_t i = 0; i < srgb->assets.size(); ++i) {
    const Traits& before = srgb->assets[i].traits;
    const auto [first, last] = known.equal_range(before.content);
    const bool as_stored =
        std::any_of(first, last, [&](const auto& item) { return item.second == before; });
    if (as_stored || (first != last && !has_content(described.assets[i]))) {
      described.assets[i].traits = before;
    }
  }
}

}  // namespace meshkiln
