#include "material/invisible_model.hpp"

#include <algorithm>
#include <set>

#include "meshkiln/details.hpp"

namespace meshkiln {

std::optional<Diagnostic> reveal_invisible_model(Scene& scene) {
  const auto is_invisible = [](const Material& material) { return material.base_color.w == 0; };
  if (std::ranges::none_of(scene.materials, is_invisible)) return std::nullopt;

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
