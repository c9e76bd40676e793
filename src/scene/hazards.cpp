#include "scene/hazards.hpp"

#include <algorithm>

#include "core/warnings.hpp"
#include "meshkiln/details.hpp"
#include "scene/missing_images.hpp"

namespace meshkiln {
namespace {

/// Objects without a name go by their index.
template <class T>
std::string label(const Scene& scene, Index<T> index) {
  return scene[index].name.empty() ? "#" + std::to_string(index.value) : scene[index].name;
}

std::vector<std::uint32_t> uv_sets(const Primitive& primitive) {
  std::vector<std::uint32_t> sets;
  for (const Attribute& attribute : primitive.attributes) {
    if (attribute.semantic == Semantic::uv) sets.push_back(attribute.set);
  }
  std::ranges::sort(sets);
  return sets;
}

void check_uv_sets(const Scene& scene, MeshIndex mesh, std::size_t slot, MaterialIndex material,
                   Warnings& warnings) {
  if (!material) return;
  const Primitive& primitive = scene[mesh].primitives[slot];
  // A loose edge or point gets the material of the faces around it, and nobody unwraps it.
  if (primitive.topology != Topology::triangles) return;
  for (const TextureBinding& binding : scene[material].textures) {
    if (primitive.find(Semantic::uv, binding.uv_set) != nullptr) continue;
    if (is_missing(scene, scene[binding.texture])) continue;
    warnings.add(diagnose(MissingUvSet{.material = label(scene, material),
                                       .mesh = label(scene, mesh),
                                       .primitive = static_cast<std::uint32_t>(slot),
                                       .slot = std::string(name_of(binding.slot)),
                                       .requested = binding.uv_set,
                                       .available = uv_sets(primitive)}));
  }
}

void check_skin(const Scene& scene, SkinIndex skin, std::size_t max_joints, Warnings& warnings) {
  const std::vector<NodeIndex>& joints = scene[skin].joints;
  if (joints.size() > max_joints) {
    warnings.add(diagnose(TooManyJoints{label(scene, skin), joints.size(), max_joints}));
  }
  for (const NodeIndex joint : joints) {
    if (scene[joint].name.empty())
      warnings.add(diagnose(UnnamedJoint{label(scene, skin), joint.value}));
  }
}

bool holds_nothing(const Scene& scene) {
  const bool draws =
      std::ranges::any_of(scene.meshes, [](const Mesh& mesh) { return !mesh.primitives.empty(); });
  return !draws && scene.skins.empty() && scene.clips.empty() && scene.cameras.empty() &&
         scene.lights.empty();
}

}  // namespace

std::vector<Diagnostic> find_missing_uv_sets(const Scene& scene) {
  Warnings warnings;
  if (scene.textures.empty()) return {};
  for (std::size_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
    for (std::size_t slot = 0; slot < scene.meshes[mesh].primitives.size(); ++slot) {
      const Primitive& primitive = scene.meshes[mesh].primitives[slot];
      check_uv_sets(scene, MeshIndex(mesh), slot, primitive.material, warnings);
      for (const VariantMaterial& entry : primitive.variants) {
        if (entry.material == primitive.material) continue;
        check_uv_sets(scene, MeshIndex(mesh), slot, entry.material, warnings);
      }
    }
  }
  for (const Node& node : scene.nodes) {
    for (std::size_t slot = 0; slot < node.materials.size(); ++slot) {
      if (node.materials[slot] == scene[node.mesh].primitives[slot].material) continue;
      check_uv_sets(scene, node.mesh, slot, node.materials[slot], warnings);
    }
  }
  return warnings.take();
}

std::vector<Diagnostic> find_hazards(const Scene& scene, std::size_t max_joints) {
  Warnings warnings;
  warnings.add(find_missing_uv_sets(scene));
  for (std::size_t i = 0; i < scene.materials.size(); ++i) {
    if (scene.materials[i].transmission > 0 && scene.materials[i].alpha_mode == AlphaMode::blend) {
      warnings.add(diagnose(TransmissionWithBlend{label(scene, MaterialIndex(i))}));
    }
  }
  for (std::size_t i = 0; i < scene.skins.size(); ++i) {
    check_skin(scene, SkinIndex(i), max_joints, warnings);
  }
  if (holds_nothing(scene)) warnings.add(diagnose(Code::empty_scene, "there is nothing to draw"));
  return warnings.take();
}

}  // namespace meshkiln
