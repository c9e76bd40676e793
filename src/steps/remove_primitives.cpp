#include "steps/remove_primitives.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "scene/extensions.hpp"
#include "scene/pointer.hpp"

namespace meshkiln {
namespace {

bool is_empty(const Primitive& primitive) { return primitive.index_stream.empty(); }

void shorten_material_list(Node& node, const Mesh& mesh) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < node.materials.size(); ++i) {
    if (!is_empty(mesh.primitives[i])) node.materials[kept++] = node.materials[i];
  }
  node.materials.resize(kept);
}

/// Returns each old mesh's new index, or none.
std::vector<MeshIndex> remove_from_meshes(std::vector<Mesh>& meshes) {
  std::vector<MeshIndex> moved(meshes.size());
  std::vector<Mesh> kept;
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    const bool lost_any = std::erase_if(meshes[i].primitives, is_empty) != 0;
    if (lost_any && meshes[i].primitives.empty()) continue;
    moved[i] = MeshIndex(kept.size());
    kept.push_back(std::move(meshes[i]));
  }
  meshes = std::move(kept);
  return moved;
}

/// Whether the channel animates a mesh that is gone, or the morph weights of a node without one.
bool is_orphaned(const Channel& channel, const Scene& scene, const std::vector<MeshIndex>& moved) {
  if (channel.target == ChannelTarget::weights) return !scene[channel.node].mesh;
  if (const auto mesh = split_pointer(channel.pointer, "/meshes/")) {
    return mesh->index >= moved.size() || !moved[mesh->index];
  }
  const auto node = split_pointer(channel.pointer, "/nodes/");
  return node && node->rest.starts_with("/weights") && node->index < scene.nodes.size() &&
         !scene.nodes[node->index].mesh;
}

void update_clips(Scene& scene, const std::vector<MeshIndex>& moved) {
  for (Clip& clip : scene.clips) {
    std::erase_if(clip.channels,
                  [&](const Channel& channel) { return is_orphaned(channel, scene, moved); });
    for (Channel& channel : clip.channels) {
      if (const auto mesh = split_pointer(channel.pointer, "/meshes/")) {
        channel.pointer = fmt::format("/meshes/{}{}", moved[mesh->index].value, mesh->rest);
      }
    }
  }
}

}  // namespace

void remove_empty_primitives(Scene& scene) {
  for (Node& node : scene.nodes) {
    if (node.mesh) shorten_material_list(node, scene[node.mesh]);
  }
  const std::vector<MeshIndex> moved = remove_from_meshes(scene.meshes);
  for (Node& node : scene.nodes) {
    if (!node.mesh) continue;
    node.mesh = moved[node.mesh.value];
    if (node.mesh) continue;
    node.skin = {};
    node.morph_weights.clear();
    node.instances = {};
    node.collision = Collision::none;
  }
  update_clips(scene, moved);
  outdate_extensions(scene, moved);
}

}  // namespace meshkiln
