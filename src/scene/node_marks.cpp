#include "scene/node_marks.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/budget.hpp"
#include "core/text.hpp"
#include "scene/hierarchy.hpp"
#include "scene/level_names.hpp"

namespace meshkiln {
namespace {

class NodeMarker {
 public:
  explicit NodeMarker(Scene& scene) : scene_(scene), shows_(scene.nodes.size()) {}

  void run() {
    const std::vector<NodeIndex> roots = parentless_nodes(scene_);
    std::vector<NodeIndex> upwards = depth_first(scene_, roots);
    std::ranges::reverse(upwards);
    std::vector<NodeIndex> shapes;
    for (const NodeIndex index : upwards) {
      Node& node = scene_[index];
      if (node.mesh && node.collision == Collision::none) {
        node.collision = collision_named(name_to_mark_by(scene_, node));
        if (node.collision != Collision::none) shapes.push_back(index);
      }
      shows_[index.value] = (node.mesh && node.collision == Collision::none) || any(node.children);
      mark_levels(node.children);
    }
    for (const std::vector<NodeIndex>& group : group_by_root_lists(scene_, roots))
      mark_levels(group);
    if (!any(roots)) return;
    for (const NodeIndex shape : shapes) hide_shape(shape);
  }

 private:
  [[nodiscard]] bool any(std::span<const NodeIndex> nodes) const {
    return std::ranges::any_of(nodes, [&](NodeIndex node) { return shows_[node.value]; });
  }

  void mark_levels(std::span<const NodeIndex> siblings) {
    if (siblings.size() < 2) return;
    checkpoint();
    std::map<std::string, std::vector<NodeIndex>> objects;
    std::vector<NodeIndex> unnumbered;
    for (const NodeIndex index : siblings) {
      Node& node = scene_[index];
      if (!shows_[index.value] || node.lod_level) continue;
      if (const auto named = level_named(name_to_mark_by(scene_, node))) {
        node.lod_level = named->level;
        objects[lowercase(named->object)].push_back(index);
      } else {
        unnumbered.push_back(index);
      }
    }
    if (objects.empty()) return;
    add_unnumbered(unnumbered, objects);
    for (const auto& item : objects) {
      const std::vector<NodeIndex>& levels = item.second;
      const auto differs = [&](NodeIndex node) {
        return scene_[node].lod_level != scene_[levels[0]].lod_level;
      };
      if (std::ranges::any_of(levels, differs)) {
        show_first_level(scene_, levels);
      } else {
        for (const NodeIndex node : levels) scene_[node].lod_level.reset();
      }
    }
  }

  /// "Rock" is level 0 of "Rock_LOD1", unless there is a "Rock_LOD0".
  void add_unnumbered(std::span<const NodeIndex> nodes,
                      std::map<std::string, std::vector<NodeIndex>>& objects) {
    std::map<std::string, NodeIndex> by_name;
    for (const NodeIndex node : nodes) {
      const std::string_view name = name_to_mark_by(scene_, scene_[node]);
      if (!name.empty()) by_name.emplace(lowercase(name), node);
    }
    const auto is_finest = [&](NodeIndex node) { return scene_[node].lod_level == 0; };
    for (auto& [name, levels] : objects) {
      const auto plain = by_name.find(name);
      if (plain == by_name.end() || std::ranges::any_of(levels, is_finest)) continue;
      scene_[plain->second].lod_level = 0;
      levels.push_back(plain->second);
    }
  }

  /// Hiding a node hides all below it, so a shape with children to show moves to a new child.
  void hide_shape(NodeIndex index) {
    Node& node = scene_[index];
    const auto is_only_shape = [&](NodeIndex child) {
      return scene_[child].collision != Collision::none && scene_[child].children.empty() &&
             !scene_[child].camera && !scene_[child].light;
    };
    if (!node.camera && !node.light && std::ranges::all_of(node.children, is_only_shape)) {
      node.visible = false;
      return;
    }
    // Clips would lose the weights of a mesh that moved.
    if (!scene_[node.mesh].morphs.empty()) return;
    node.children.emplace_back(scene_.nodes.size());
    scene_.add(Node{.name = node.name,
                    .mesh = std::exchange(node.mesh, {}),
                    .skin = std::exchange(node.skin, {}),
                    .materials = std::exchange(node.materials, {}),
                    .instances = std::exchange(node.instances, {}),
                    .visible = false,
                    .collision = std::exchange(node.collision, Collision::none)});
  }

  Scene& scene_;
  /// For each node, whether it or one below it has a mesh that is not for collision.
  std::vector<bool> shows_;
};

}  // namespace

Collision collision_named(std::string_view name) {
  if (name.starts_with("UCX_")) return Collision::convex;
  if (name.starts_with("UBX_")) return Collision::box;
  if (name.starts_with("USP_")) return Collision::sphere;
  if (name.starts_with("UCP_")) return Collision::capsule;
  const auto has_suffix = [&](std::string_view word) {
    const std::size_t at = find_name_part(name, word);
    return at != std::string_view::npos && at > 0;
  };
  if (has_suffix("colonly")) return Collision::mesh;
  return has_suffix("convcolonly") ? Collision::convex : Collision::none;
}

void show_first_level(Scene& scene, std::span<const NodeIndex> levels) {
  // An exporter writes whichever level its viewport happened to show.
  bool is_shown = false;
  std::uint16_t first = UINT16_MAX;
  for (const NodeIndex node : levels) {
    is_shown = is_shown || scene[node].visible;
    first = std::min(first, scene[node].lod_level.value_or(first));
  }
  for (const NodeIndex node : levels)
    scene[node].visible = is_shown && scene[node].lod_level == first;
}

void mark_named_nodes(Scene& scene) {
  const auto has_marking_name = [&](const Node& node) {
    const std::string_view name = name_to_mark_by(scene, node);
    return level_named(name) || collision_named(name) != Collision::none;
  };
  if (std::ranges::any_of(scene.nodes, has_marking_name)) NodeMarker(scene).run();
}

}  // namespace meshkiln
