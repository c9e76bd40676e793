#include "material/invisible_model.hpp"

#include <algorithm>
#include <set>

#include "meshkiln/details.hpp"

namespace meshkiln {
namespace {

bool draws_faces_without_material(const Scene& scene, const Node& node) {
  if (!node.mesh) return false;
  const std::vector<Primitive>& primitives = scene[node.mesh].primitives;
  for (std::size_t i = 0; i < primitives.size(); ++i) {
    if (!material_of(scene, node, i) && primitives[i].topology == Topology::triangles) return true;
  }
  return false;
}

}  // namespace

std::optional<Diagnostic> reveal_invisible_model(Scene& scene) {
  const auto is_invisible = [](const Material& material) { return material.base_color.w == 0; };
  if (std::ranges::none_of(scene.materials, is_invisible)) return std::nullopt;
  const auto is_seen = [&](const Node& node) { return draws_faces_without_material(scene, node); };
  if (std::ranges::any_of(scene.nodes, is_seen)) return std::nullopt;

  std::set<MaterialIndex> used;
  for (const Mesh& mesh : scene.meshes) {
    for (const Primitive& primitive : mesh.primitives) used.insert(primitive.material);
  }
  for (const Node& node : scene.nodes) used.insert(node.materials.begin(), node.materials.end());
  used.erase(MaterialIndex());
  if (used.empty() ||
      !std::ranges::all_of(used, [&](MaterialIndex i) { return is_invisible(scene[i]); })) {
    return std::nullopt;
  }
  for (const MaterialIndex index : used) {
    scene[index].base_color.w = 1;
    scene[index].alpha_mode = AlphaMode::opaque;
  }
  return diagnose(Code::value_repaired,
                  "every material is fully transparent, which would hide the model; they were "
                  "read as opaque");
}

}  // namespace meshkiln
