#include "scene/hierarchy.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/try.hpp"
#include "formats/gltf/read/node_copies.hpp"
#include "formats/gltf/read/places.hpp"
#include "scene/decompose.hpp"

namespace meshkiln::gltf::read {
namespace {

/// How often each node is listed as a child. No node outside `holders` has children.
std::vector<std::uint32_t> count_parents(const Scene& scene,
                                         const std::vector<std::uint32_t>& holders) {
  std::vector<std::uint32_t> parents(scene.nodes.size());
  for (const std::uint32_t holder : holders) {
    for (const NodeIndex child : scene.nodes[holder].children) ++parents[child.value];
  }
  return parents;
}

/// Every node, parents before children. Fails if a node is its own ancestor.
Result<std::vector<NodeIndex>> parents_first(const Scene& scene,
                                             const std::vector<std::uint32_t>& holders) {
  std::vector<std::uint32_t> parents = count_parents(scene, holders);
  std::vector<bool> is_holder(parents.size());
  for (const std::uint32_t holder : holders) is_holder[holder] = true;
  std::vector<NodeIndex> ready;
  ready.reserve(parents.size());
  for (std::uint32_t i = 0; i < parents.size(); ++i) {
    if (parents[i] == 0) ready.emplace_back(i);
  }
  for (std::size_t next = 0; next < ready.size(); ++next) {
    if (!is_holder[ready[next].value]) continue;
    for (const NodeIndex child : scene[ready[next]].children) {
      if (--parents[child.value] == 0) ready.push_back(child);
    }
  }
  if (ready.size() == parents.size()) return ready;
  const auto stuck = std::ranges::find_if(parents, [](std::uint32_t left) { return left != 0; });
  const auto node = stuck - parents.begin();
  return fail(Code::invalid_hierarchy,
              fmt::format("node {} is its own ancestor, or lies under one that is", node),
              pointer("/nodes/{}", node));
}

/// Gives each sheared node a parent that holds the rest of its matrix. The node keeps its index,
/// and with it whatever names it as a joint or a target.
void add_shear_helpers(const Assembly& file) {
  if (file.document.shears.empty()) return;
  Scene& scene = file.scene;
  std::vector<NodeIndex> helpers(scene.nodes.size());
  for (const ShearRecord& shear : file.document.shears) {
    Node& node = scene.nodes[shear.node];
    Node helper{.name = node.name.empty() ? "" : node.name + ".shear",
                .transform = std::exchange(node.transform, shear.inner),
                .children = {NodeIndex(shear.node)}};
    helpers[shear.node] = scene.add(std::move(helper));
  }
  const auto redirect = [&](std::vector<NodeIndex>& nodes) {
    for (NodeIndex& node : nodes) {
      if (helpers[node.value]) node = helpers[node.value];
    }
  };
  for (std::size_t i = 0; i < helpers.size(); ++i) redirect(scene.nodes[i].children);
  for (RootList& roots : scene.root_lists) redirect(roots.nodes);
}

/// A node under several parents is drawn under each, as viewers do.
Result<void> unshare_nodes(const Assembly& file, NodeCopier& copier) {
  Scene& scene = file.scene;
  const std::size_t count = scene.nodes.size();
  std::vector<NodeIndex> last_parent(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t removed = std::erase_if(scene.nodes[i].children, [&](NodeIndex child) {
      return std::exchange(last_parent[child.value], NodeIndex(i)) == NodeIndex(i);
    });
    if (removed != 0) {
      file.warn(Code::value_repaired, "a node lists a child twice", pointer("/nodes/{}", i));
    }
  }
  // Each parent of a node but the first gets its whole subtree, with the copies in that.
  std::vector<std::uint32_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  MESHKILN_TRY(const std::vector<NodeIndex> order, parents_first(scene, all));
  const std::vector<NodeCopier::Cost> costs = copier.costs(order);
  std::vector<std::pair<std::size_t, std::size_t>> further_uses;
  NodeCopier::Cost total;
  std::vector<bool> placed(count);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t c = 0; c < scene.nodes[i].children.size(); ++c) {
      const NodeIndex child = scene.nodes[i].children[c];
      if (placed[child.value]) {
        further_uses.emplace_back(i, c);
        total.add(costs[child.value]);
      }
      placed[child.value] = true;
    }
  }
  MESHKILN_CHECK(copier.allow(total));
  for (const auto& [parent, position] : further_uses) {
    const NodeIndex child = scene.nodes[parent].children[position];
    const NodeIndex copy = copier.copy(child);
    scene.nodes[parent].children[position] = copy;
    file.warn(Code::value_repaired,
              "a node has several parents; the others got copies, which clips do not move",
              pointer("/nodes/{}", child.value));
  }
  return {};
}

/// Where each node of a forest stands.
struct Forest {
  struct Place {
    NodeIndex parent;
    NodeIndex top;
    /// Its position depth first, and the nodes and the meshes in its subtree.
    std::size_t order = 0;
    std::size_t nodes = 1;
    std::size_t meshes = 0;
  };
  std::vector<Place> places;
  std::vector<Mat4> world;
  std::vector<NodeIndex> order;

  explicit Forest(const Scene& scene)
      : places(scene.nodes.size()),
        world(world_transforms(scene)),
        order(depth_first(scene, parentless_nodes(scene))) {
    const std::vector<NodeIndex> parents = parents_of(scene);
    for (std::size_t i = 0; i < order.size(); ++i) {
      const NodeIndex parent = parents[order[i].value];
      places[order[i].value] = {.parent = parent,
                                .top = parent ? places[parent.value].top : order[i],
                                .order = i,
                                .meshes = scene[order[i]].mesh ? 1U : 0U};
    }
    // NOLINTNEXTLINE(modernize-loop-convert): Clang 14 cannot compile views::reverse.
    for (auto node = order.rbegin(); node != order.rend(); ++node) {
      const Place& place = places[node->value];
      if (!place.parent) continue;
      places[place.parent.value].nodes += place.nodes;
      places[place.parent.value].meshes += place.meshes;
    }
  }

  const Place& operator[](NodeIndex node) const { return places[node.value]; }

  /// `nodes` depth first, without those that lie within the subtree of another.
  [[nodiscard]] std::vector<NodeIndex> outermost(std::vector<NodeIndex> nodes) const {
    std::ranges::sort(nodes, {}, [&](NodeIndex node) { return (*this)[node].order; });
    std::size_t end = 0;
    std::erase_if(nodes, [&](NodeIndex node) {
      const Place& place = (*this)[node];
      if (place.order < end) return true;
      end = place.order + place.nodes;
      return false;
    });
    return nodes;
  }
};

/// A root that puts `child` where `world` says.
Result<NodeIndex> add_stand_in(Scene& scene, const Mat4& world, NodeIndex child) {
  const auto is_finite_number = [](float value) { return std::isfinite(value); };
  const bool finite = std::ranges::all_of(world.m, is_finite_number);
  const Decomposed parts = finite ? decompose(world) : Decomposed();
  if (!finite || !is_finite(parts.outer.scale)) {
    return fail(Code::non_finite_value, "a node's transform is too large to use",
                pointer("/nodes"));
  }
  if (parts.inner) child = scene.add(Node{.transform = *parts.inner, .children = {child}});
  return scene.add(Node{.transform = parts.outer, .children = {child}});
}

/// A scene that lists a node with a parent shows that subtree where its ancestors put it. The top
/// ancestor is listed instead if that shows no other mesh. Otherwise the node stays, to be copied.
std::vector<NodeIndex> nodes_to_show(const Forest& forest, const std::vector<NodeIndex>& listed) {
  const std::vector<NodeIndex> shown = forest.outermost(listed);
  std::map<NodeIndex, std::size_t> meshes_shown;
  for (const NodeIndex node : shown) meshes_shown[forest[node].top] += forest[node].meshes;

  std::vector<NodeIndex> roots;
  for (const NodeIndex node : shown) {
    const NodeIndex top = forest[node].top;
    if (meshes_shown[top] != forest[top].meshes) {
      roots.push_back(node);
    } else if (roots.empty() || roots.back() != top) {
      roots.push_back(top);
    }
  }
  return roots;
}

/// The root lists that name a node twice, or one with a parent.
std::vector<std::size_t> unsound_root_lists(const Scene& scene,
                                            const std::vector<std::uint32_t>& parents) {
  std::vector<RootListIndex> last_list(parents.size());
  std::vector<std::size_t> unsound;
  for (std::size_t i = 0; i < scene.root_lists.size(); ++i) {
    const bool sound = std::ranges::all_of(scene.root_lists[i].nodes, [&](NodeIndex node) {
      return parents[node.value] == 0 &&
             std::exchange(last_list[node.value], RootListIndex(i)) != RootListIndex(i);
    });
    if (!sound) unsound.push_back(i);
  }
  return unsound;
}

Result<void> repair_root_lists(const Assembly& file, const std::vector<std::size_t>& unsound,
                               NodeCopier& copier) {
  Scene& scene = file.scene;

  const Forest forest(scene);
  const std::vector<NodeCopier::Cost> costs = copier.costs(forest.order);
  NodeCopier::Cost total;
  for (const std::size_t i : unsound) {
    std::vector<NodeIndex>& nodes = scene.root_lists[i].nodes;
    nodes = nodes_to_show(forest, nodes);
    for (const NodeIndex node : nodes) {
      if (forest[node].parent) total.add(costs[node.value]);
    }
  }
  MESHKILN_CHECK(copier.allow(total));

  for (const std::size_t i : unsound) {
    for (NodeIndex& node : scene.root_lists[i].nodes) {
      const NodeIndex parent = forest[node].parent;
      if (!parent) continue;
      const NodeIndex copy = copier.copy(node);
      MESHKILN_TRY(node, add_stand_in(scene, forest.world[parent.value], copy));
    }
    file.warn(Code::value_repaired, "a scene lists a node twice, or one that is not a root",
              pointer("/scenes/{}/nodes", i));
  }
  return {};
}

}  // namespace

Result<void> repair_hierarchy(const Assembly& file) {
  const std::vector<std::uint32_t>& holders = file.document.node_links.others;
  MESHKILN_CHECK(parents_first(file.scene, holders));
  const std::vector<std::uint32_t> parents = count_parents(file.scene, holders);
  const std::vector<std::size_t> unsound = unsound_root_lists(file.scene, parents);
  add_shear_helpers(file);
  NodeCopier copier(file);
  if (std::ranges::any_of(parents, [](std::uint32_t count) { return count > 1; })) {
    MESHKILN_CHECK(unshare_nodes(file, copier));
  }
  if (unsound.empty()) return {};
  return repair_root_lists(file, unsound, copier);
}

}  // namespace meshkiln::gltf::read
