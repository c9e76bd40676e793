#include <algorithm>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "formats/fbx/cameras.hpp"
#include "formats/fbx/import.hpp"
#include "scene/node_marks.hpp"

namespace meshkiln::fbx {
namespace {

/// Cancelling an exporter's scale leaves rounding errors, which would hide a unit scale.
Vec3 tidy_scale(Vector scale) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(scale[axis] - 1) < 2e-7) scale[axis] = 1;
  }
  return narrow(scale);
}

void describe_node(const Graph& graph, Placement& placement, Node& node) {
  node.name = graph.name(placement.object);
  node.visible = placement.visible;
  node.metadata.extras = std::move(placement.extras);
}

void add_attribute(Import& import, const Placement& placement, Node& node) {
  const Graph& graph = import.graph;
  const Object& attribute = graph[placement.attribute];
  if (attribute.type != "Camera" && attribute.type != "Light") return;
  // Each model that shares it gets a copy.
  if (graph.destinations(placement.attribute).size() > 1) {
    count_decoded(stored_size(attribute.record));
  }
  checkpoint();
  const Properties details = graph.properties(placement.attribute);
  const std::string name = attribute.name.empty() ? node.name : graph.name(placement.attribute);
  const std::string extras = placement.attribute == placement.object ? "" : details.user_json();
  const auto add = [&](auto item) {
    item.name = name;
    item.metadata.extras = extras;
    return import.scene.add(std::move(item));
  };
  if (attribute.type == "Camera") {
    node.camera = add(read_camera(details, import.settings));
  } else {
    node.light = add(read_light(attribute.record, details, import.settings));
  }
}

void place_node(const Rig& rig, NodeIndex index, Scene& scene) {
  const Placement& placement = rig[index];
  const ScalingOf at_rest = [&](NodeIndex node) { return rig[node].rest[scaling]; };
  Node& node = scene[index];
  node.transform.rotation = narrow(rig.local_rotation(index, placement.rest));
  node.transform.scale = tidy_scale(rig.local_scale(index, at_rest));

  Node& top = placement.helper ? scene[placement.helper] : node;
  top.transform.translation = narrow(rig.local_translation(index, placement.rest));
  if (placement.helper) {
    top.name = node.name + ".unscale";
    top.transform.scale = tidy_scale(rig.helper_scale(index, at_rest));
    top.children.push_back(index);
  }
}

/// Children come in the order of their connections, which for a LOD group is that of its levels.
void add_children(Import& import) {
  const Rig& rig = import.rig;
  std::vector<bool> is_added(rig.nodes.size());
  for (const NodeIndex parent : rig.top_down) {
    for (const Link& link : import.graph.sources(rig[parent].object)) {
      const NodeIndex child = rig.node_of[link.object.value];
      if (!child || rig[child].parent != parent || is_added[child.value]) continue;
      is_added[child.value] = true;
      import.scene[parent].children.push_back(rig[child].helper ? rig[child].helper : child);
    }
  }
}

}  // namespace

Result<void> add_nodes(Import& import) {
  Rig& rig = import.rig;
  Scene& scene = import.scene;
  const auto helpers = std::ranges::count_if(
      rig.nodes, [](const Placement& node) { return static_cast<bool>(node.helper); });
  const std::size_t count = rig.nodes.size() + helpers;
  MESHKILN_CHECK(check_limit("nodes", count, import.context.options().limits.nodes));
  reserve_memory(count * sizeof(Node));
  scene.nodes.resize(count);
  parallel_ranges(import.executor, rig.nodes.size(), models_per_task,
                  [&](std::size_t i, std::size_t end) {
                    for (; i < end; ++i) {
                      describe_node(import.graph, rig.nodes[i], scene.nodes[i]);
                      place_node(rig, NodeIndex(i), scene);
                    }
                  });
  RootList roots;
  for (std::size_t i = 0; i < rig.nodes.size(); ++i) {
    add_attribute(import, rig.nodes[i], scene.nodes[i]);
    if (!rig.nodes[i].parent) roots.nodes.emplace_back(i);
  }
  add_children(import);
  scene.default_roots = scene.add(std::move(roots));
  return {};
}

void mark_lod_groups(Import& import) {
  const Rig& rig = import.rig;
  for (const NodeIndex group : rig.top_down) {
    if (import.graph[rig[group].attribute].type != "LodGroup") continue;
    std::vector<NodeIndex> levels;
    for (const NodeIndex child : import.scene[group].children) {
      Node& node = import.scene[child];
      if (collision_named(node.name) != Collision::none) continue;
      node.lod_level = static_cast<std::uint16_t>(std::min<std::size_t>(levels.size(), UINT16_MAX));
      levels.push_back(child);
    }
    show_first_level(import.scene, levels);
  }
}

void place_far_nodes(Import& import) {
  FarParts& parts = import.far_parts;
  if (parts.mesh_origins.empty() && !has_far_nodes(import.scene)) return;
  const Rig& rig = import.rig;
  reserve_memory(rig.nodes.size() * sizeof(parts.transforms[0]));
  const ScalingOf at_rest = [&](NodeIndex node) { return rig[node].rest[scaling]; };
  for (const NodeIndex node : rig.top_down) {
    const Placement& placement = rig[node];
    Vector place = rig.local_translation(node, placement.rest);
    if (placement.helper) {
      const Matrix unscale = compose(place, no_rotation, rig.helper_scale(node, at_rest));
      parts.transforms.emplace_back(placement.helper, to_array(unscale));
      place = Vector(0);
    }
    const Matrix local =
        compose(place, rig.local_rotation(node, placement.rest), rig.local_scale(node, at_rest));
    parts.transforms.emplace_back(node, to_array(local));
  }
  place_far_parts(import.scene, parts);
}

}  // namespace meshkiln::fbx
