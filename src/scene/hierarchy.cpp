#include "scene/hierarchy.hpp"

#include <map>
#include <utility>

namespace meshkiln {

std::vector<NodeIndex> parents_of(const Scene& scene) {
  std::vector<NodeIndex> parents(scene.nodes.size());
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    for (const NodeIndex child : scene.nodes[i].children) parents[child.value] = NodeIndex(i);
  }
  return parents;
}

std::vector<NodeIndex> parentless_nodes(const Scene& scene) {
  const std::vector<NodeIndex> parents = parents_of(scene);
  std::vector<NodeIndex> roots;
  for (std::size_t i = 0; i < parents.size(); ++i) {
    if (!parents[i]) roots.emplace_back(i);
  }
  return roots;
}

std::vector<NodeIndex> depth_first(const Scene& scene, std::span<const NodeIndex> roots) {
  std::vector<NodeIndex> order;
  std::vector<NodeIndex> pending(roots.rbegin(), roots.rend());
  while (!pending.empty()) {
    order.push_back(pending.back());
    pending.pop_back();
    const std::vector<NodeIndex>& children = scene[order.back()].children;
    pending.insert(pending.end(), children.rbegin(), children.rend());
  }
  return order;
}

std::vector<NodeIndex> default_nodes(const Scene& scene) {
  if (scene.default_roots) return depth_first(scene, scene[scene.default_roots].nodes);
  return depth_first(scene, parentless_nodes(scene));
}

std::vector<Mat4> world_transforms(const Scene& scene, std::span<const Transform> local) {
  std::vector<Mat4> world;
  world.reserve(local.size());
  for (const Transform& transform : local) world.push_back(to_matrix(transform));
  for (const NodeIndex node : depth_first(scene, parentless_nodes(scene))) {
    for (const NodeIndex child : scene[node].children) {
      world[child.value] = world[node.value] * world[child.value];
    }
  }
  return world;
}

std::vector<Mat4> world_transforms(const Scene& scene) {
  std::vector<Transform> local;
  local.reserve(scene.nodes.size());
  for (const Node& node : scene.nodes) local.push_back(node.transform);
  return world_transforms(scene, local);
}

MaterialIndex material_of(const Scene& scene, const Node& node, std::size_t primitive) {
  if (!node.materials.empty() && node.materials[primitive]) return node.materials[primitive];
  return scene[node.mesh].primitives[primitive].material;
}

std::vector<std::vector<NodeIndex>> group_by_root_lists(const Scene& scene,
                                                        std::span<const NodeIndex> roots) {
  std::vector<std::vector<std::size_t>> lists_of(scene.nodes.size());
  for (std::size_t i = 0; i < scene.root_lists.size(); ++i) {
    for (const NodeIndex node : scene.root_lists[i].nodes) lists_of[node.value].push_back(i);
  }
  std::map<std::vector<std::size_t>, std::vector<NodeIndex>> by_lists;
  for (const NodeIndex node : roots) by_lists[lists_of[node.value]].push_back(node);
  std::vector<std::vector<NodeIndex>> groups;
  groups.reserve(by_lists.size());
  for (auto& item : by_lists) groups.push_back(std::move(item.second));
  return groups;
}

}  // namespace meshkiln
