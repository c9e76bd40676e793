#include <utility>
#include <vector>

#include "core/budget.hpp"
#include "formats/fbx/geometry/mesh_source.hpp"
#include "formats/fbx/import.hpp"

namespace meshkiln::fbx {
namespace {

/// Shows the node, and returns the hidden child that takes what it held, if it held anything.
NodeIndex hide_contents_only(Scene& scene, NodeIndex index) {
  Node& node = scene[index];
  node.visible = true;
  if (!node.mesh && !node.camera && !node.light) return {};
  Node holder{.name = node.name + ".geometry", .visible = false};
  std::swap(holder.mesh, node.mesh);
  std::swap(holder.skin, node.skin);
  std::swap(holder.camera, node.camera);
  std::swap(holder.light, node.light);
  reserve_memory(sizeof(Node));
  const NodeIndex child = scene.add(std::move(holder));
  scene[index].children.push_back(child);
  return child;
}

}  // namespace

Result<void> show_children_of_hidden(Import& import, std::vector<MeshSource>& meshes) {
  if (import.settings.blender_version == 0 || import.settings.materials_as_0_1) return {};
  const Rig& rig = import.rig;
  Scene& scene = import.scene;
  // From the leaves up, the nodes with a visible model somewhere below them.
  std::vector<bool> is_needed(rig.nodes.size());
  std::vector<NodeIndex> holders(rig.nodes.size());
  for (std::size_t i = rig.top_down.size(); i-- > 0;) {
    const NodeIndex node = rig.top_down[i];
    const Placement& model = rig[node];
    if (!model.visible && is_needed[node.value]) {
      holders[node.value] = hide_contents_only(scene, node);
    }
    if (model.parent && (model.visible || is_needed[node.value])) {
      is_needed[model.parent.value] = true;
    }
  }
  for (MeshSource& mesh : meshes) {
    for (Instance& instance : mesh.instances) {
      const NodeIndex node = rig.node_of[instance.model.value];
      if (rig[node].visible || !is_needed[node.value]) continue;
      if (instance.holder == node) instance.holder = holders[node.value];
      scene[instance.holder].visible = false;
    }
  }
  return check_limit("nodes", scene.nodes.size(), import.context.options().limits.nodes);
}

}  // namespace meshkiln::fbx
