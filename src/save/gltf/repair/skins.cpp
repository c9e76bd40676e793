#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "save/gltf/repair/passes.hpp"

namespace meshkiln::gltf {
namespace {

/// Answers questions of ancestry in constant time.
class Forest {
 public:
  explicit Forest(const Scene& scene) : entries_(scene.nodes.size()) {
    const std::vector<NodeIndex> parents = parents_of(scene);
    std::vector<NodeIndex> order;
    std::vector<NodeIndex> pending;
    for (std::size_t i = 0; i < parents.size(); ++i) {
      if (!parents[i]) pending.emplace_back(i);
    }
    while (!pending.empty()) {
      const NodeIndex node = pending.back();
      pending.pop_back();
      const NodeIndex parent = parents[node.value];
      entries_[node.value] = {.top = parent ? top(parent) : node, .position = order.size()};
      order.push_back(node);
      pending.insert(pending.end(), scene[node].children.begin(), scene[node].children.end());
    }
    std::ranges::reverse(order);
    for (const NodeIndex node : order) {
      const NodeIndex parent = parents[node.value];
      if (parent) entries_[parent.value].size += entries_[node.value].size;
    }
  }

  [[nodiscard]] NodeIndex top(NodeIndex node) const { return entries_[node.value].top; }

  /// Whether `node` is `ancestor` or lies below it.
  [[nodiscard]] bool holds(NodeIndex ancestor, NodeIndex node) const {
    const Entry& above = entries_[ancestor.value];
    const std::size_t position = entries_[node.value].position;
    return position >= above.position && position < above.position + above.size;
  }

 private:
  struct Entry {
    NodeIndex top{};
    /// In depth-first order, where a subtree is a run of `size` nodes.
    std::size_t position = 0;
    std::size_t size = 1;
  };
  std::vector<Entry> entries_;
};

/// A joint that is listed twice gets a child in the same place to stand in for it.
void separate_joints(Scene& scene, Skin& skin, Place place, WriteLog& log) {
  std::set<NodeIndex> seen;
  for (NodeIndex& joint : skin.joints) {
    if (seen.insert(joint).second) continue;
    const NodeIndex child = scene.add(Node{.name = scene[joint].name + " (again)"});
    scene[std::exchange(joint, child)].children.push_back(child);
    log.repaired("a joint that a skin lists twice was given a child to stand in for it", place);
  }
}

void make_affine(Skin& skin, Place place, WriteLog& log) {
  for (Mat4& matrix : skin.inverse_bind) {
    auto& m = matrix.m;
    const float error =
        std::max({std::abs(m[3]), std::abs(m[7]), std::abs(m[11]), std::abs(m[15] - 1)});
    if (!(error < 1e-5f)) log.repaired("an inverse bind matrix's last row became 0 0 0 1", place);
    m[3] = m[7] = m[11] = 0;
    m[15] = 1;
  }
}

/// The groups of top nodes that skins tie together, with more than one in each.
std::vector<std::vector<NodeIndex>> tied_tops(const Scene& scene) {
  const Forest forest(scene);
  std::vector<std::uint32_t> leaders(scene.nodes.size());
  std::iota(leaders.begin(), leaders.end(), 0U);
  const auto leader_of = [&](std::uint32_t node) {
    while (leaders[node] != node) node = leaders[node] = leaders[leaders[node]];
    return node;
  };
  for (const Skin& skin : scene.skins) {
    for (const NodeIndex joint : skin.joints) {
      const std::uint32_t a = leader_of(forest.top(skin.joints[0]).value);
      const std::uint32_t b = leader_of(forest.top(joint).value);
      leaders[std::max(a, b)] = std::min(a, b);
    }
  }
  std::map<std::uint32_t, std::vector<NodeIndex>> followers;
  for (std::uint32_t node = 0; node < leaders.size(); ++node) {
    if (leader_of(node) != node) followers[leader_of(node)].emplace_back(node);
  }
  std::vector<std::vector<NodeIndex>> groups;
  for (auto& [leader, group] : followers) {
    group.insert(group.begin(), NodeIndex(leader));
    groups.push_back(std::move(group));
  }
  return groups;
}

void add_common_roots(Scene& scene, WriteLog& log) {
  for (std::vector<NodeIndex>& tops : tied_tops(scene)) {
    const NodeIndex root = scene.add(Node{.name = "Skeleton", .children = std::move(tops)});
    log.repaired("joints without a common root were put under a new node", {"nodes", root.value});
  }
}

/// For each top node, the top nodes of the skeletons that the meshes below it are bound to.
using Skeletons = std::map<NodeIndex, std::set<NodeIndex>>;

void repair_root_list(RootList& roots, const Forest& forest, const Skeletons& skeletons,
                      Place place, WriteLog& log) {
  std::set<NodeIndex> listed;
  for (const NodeIndex node : std::exchange(roots.nodes, {})) {
    if (listed.insert(forest.top(node)).second) roots.nodes.push_back(forest.top(node));
  }
  for (std::size_t i = 0; i < roots.nodes.size(); ++i) {
    const auto needed = skeletons.find(roots.nodes[i]);
    if (needed == skeletons.end()) continue;
    for (const NodeIndex top : needed->second) {
      if (!listed.insert(top).second) continue;
      roots.nodes.push_back(top);
      log.repaired("a skeleton was added to a scene that draws with it", place);
    }
  }
}

}  // namespace

void repair_skins(Scene& scene, WriteLog& log) {
  for (std::size_t i = 0; i < scene.skins.size(); ++i) {
    separate_joints(scene, scene.skins[i], {"skins", i}, log);
    make_affine(scene.skins[i], {"skins", i}, log);
  }
  if (!scene.skins.empty()) add_common_roots(scene, log);

  const Forest forest(scene);
  for (Skin& skin : scene.skins) {
    const auto is_below = [&](NodeIndex joint) { return forest.holds(skin.skeleton, joint); };
    // It has no part in skinning, and modelling tools have no control for it, so this is silent.
    if (skin.skeleton && !std::ranges::all_of(skin.joints, is_below)) skin.skeleton = {};
  }

  Skeletons skeletons;
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    const SkinIndex skin = scene.nodes[i].skin;
    if (skin) skeletons[forest.top(NodeIndex(i))].insert(forest.top(scene[skin].joints[0]));
  }
  for (std::size_t i = 0; i < scene.root_lists.size(); ++i) {
    repair_root_list(scene.root_lists[i], forest, skeletons, {"scenes", i}, log);
  }
}

}  // namespace meshkiln::gltf
