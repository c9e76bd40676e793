#include "project/pack/lod_groups.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <tuple>

#include "core/budget.hpp"
#include "core/text.hpp"
#include "scene/deform.hpp"
#include "scene/hierarchy.hpp"
#include "scene/level_names.hpp"
#include "steps/node_surface.hpp"
#include "steps/surface_distance.hpp"

namespace meshkiln {
namespace {

using NodesByLevel = std::map<std::uint16_t, std::vector<NodeIndex>>;

/// A mark holds only a level, so names tell the objects among siblings apart, as when loading. The
/// children of an FBX group may have any names, but each has a level of its own.
std::vector<NodesByLevel> objects_among(const Scene& scene, std::span<const NodeIndex> siblings) {
  NodesByLevel all;
  std::map<std::string, NodesByLevel> by_name;
  std::size_t marked = 0;
  std::size_t visible = 0;
  for (const NodeIndex index : siblings) {
    const Node& node = scene[index];
    if (!node.lod_level) continue;
    ++marked;
    visible += node.visible ? 1 : 0;
    const std::string_view name = name_to_mark_by(scene, node);
    const auto named = level_named(name);
    all[*node.lod_level].push_back(index);
    by_name[lowercase(named ? named->object : name)][*node.lod_level].push_back(index);
  }
  if (marked > 1 && marked == all.size() && visible <= 1) return {all};
  std::vector<NodesByLevel> objects;
  for (auto& entry : by_name) {
    if (entry.second.size() > 1) objects.push_back(std::move(entry.second));
  }
  return objects;
}

class GroupMeasurer {
 public:
  explicit GroupMeasurer(const Scene& scene) : scene_(scene), world_(world_transforms(scene)) {}

  std::optional<MeasuredGroup> measure(const NodesByLevel& object) {
    MeasuredGroup group;
    std::vector<std::vector<Piece>> levels;
    Likeness likeness;
    for (const auto& [number, nodes] : object) {
      group.levels.push_back(nodes);
      levels.push_back(pieces_of(nodes));
      for (const Piece& piece : levels.back()) {
        const Node& node = scene_[piece.node];
        likeness.emplace_back(levels.size(), node.mesh, node.skin ? piece.node : NodeIndex(),
                              piece.to_parent.m);
      }
    }
    if (levels[0].empty()) return std::nullopt;
    group.anchor = levels[0][0].node;
    likeness.emplace_back(levels.size(), MeshIndex(), NodeIndex(), Mat4().m);
    const auto [entry, is_new] = known_.try_emplace(std::move(likeness));
    if (is_new) entry->second = compare(levels);
    std::tie(group.bounds, group.errors) = entry->second;
    if (group.bounds.empty()) return std::nullopt;
    return group;
  }

 private:
  /// A node with a mesh, and what takes it to the space of the levels' parent.
  struct Piece {
    NodeIndex node;
    Mat4 to_parent;
    int groups_above = 0;
  };
  /// Equal for the copies of a tree in a forest, which are measured once.
  using Likeness =
      std::vector<std::tuple<std::size_t, MeshIndex, NodeIndex, std::array<float, 16>>>;
  using Measures = std::pair<Bounds, std::vector<float>>;

  [[nodiscard]] std::vector<Piece> pieces_of(std::span<const NodeIndex> level) const {
    // Each group walks those within it, which without a limit takes the square of their depth.
    constexpr int deepest_group = 8;
    std::vector<Piece> pieces;
    for (const NodeIndex node : level) pieces.push_back({node, to_matrix(scene_[node].transform)});
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      const Piece above = pieces[i];
      for (const NodeIndex child : scene_[above.node].children) {
        const Node& node = scene_[child];
        const int depth = above.groups_above + (node.lod_level ? 1 : 0);
        if (!node.visible || depth > deepest_group) continue;
        pieces.push_back({child, above.to_parent * to_matrix(node.transform), depth});
      }
    }
    std::erase_if(pieces, [&](const Piece& piece) { return !scene_[piece.node].mesh; });
    return pieces;
  }

  /// From the levels' parent to the space that the anchor's vertices are stored in.
  [[nodiscard]] Mat4 to_mesh_of(const Piece& anchor) const {
    Mat4 placement = anchor.to_parent;
    if (const SkinIndex skin = scene_[anchor.node].skin) {
      placement = placement * inverse(world_[anchor.node.value]).value_or(Mat4()) *
                  joint_palette(scene_[skin], world_).at(0);
    }
    return inverse(placement).value_or(Mat4());
  }

  [[nodiscard]] TriangleTree tree_of(std::span<const Piece> pieces, const Mat4& to_mesh) const {
    std::size_t count = 0;
    for (const Piece& piece : pieces) {
      for (const Primitive& part : scene_[scene_[piece.node].mesh].primitives) {
        count += part.triangle_count();
      }
    }
    Buffer<TriangleTree::Triangle> triangles(count);
    count = 0;
    for (const Piece& piece : pieces) {
      const step::Shell shell = step::surface_of(scene_, piece.node, world_);
      const Mat4 place = to_mesh * piece.to_parent;
      const auto at = [&](std::size_t i) {
        return transform_point(place, shell.positions[shell.indices[i]]);
      };
      for (std::size_t i = 0; i < shell.indices.size(); i += 3) {
        const TriangleTree::Triangle triangle{at(i), at(i + 1), at(i + 2)};
        if (is_finite(triangle[0] + triangle[1] + triangle[2])) triangles[count++] = triangle;
      }
    }
    triangles.truncate(count);
    return TriangleTree(std::move(triangles));
  }

  [[nodiscard]] Measures compare(std::span<const std::vector<Piece>> levels) const {
    const Mat4 to_mesh = to_mesh_of(levels[0][0]);
    const TriangleTree finest = tree_of(levels[0], to_mesh);
    if (finest.bounds().empty()) return {};
    std::vector<float> errors{0};
    for (const std::vector<Piece>& pieces : levels.subspan(1)) {
      const TriangleTree level = tree_of(pieces, to_mesh);
      // An empty level culls the object, which errs by all of its size.
      errors.push_back(
          level.bounds().empty()
              ? std::max(errors.back(), length(finest.bounds().size()))
              : level.farthest_from(finest, finest.farthest_from(level, errors.back())));
    }
    return {finest.bounds(), errors};
  }

  const Scene& scene_;
  std::vector<Mat4> world_;
  std::map<Likeness, Measures> known_;
};

}  // namespace

std::vector<MeasuredGroup> measure_lod_groups(const Scene& scene,
                                              std::span<const NodeIndex> roots) {
  std::vector<NodesByLevel> objects = objects_among(scene, roots);
  for (const NodeIndex node : depth_first(scene, roots)) {
    for (NodesByLevel& object : objects_among(scene, scene[node].children)) {
      objects.push_back(std::move(object));
    }
  }
  if (objects.empty()) return {};
  GroupMeasurer measurer(scene);
  std::vector<MeasuredGroup> groups;
  for (const NodesByLevel& object : objects) {
    checkpoint();
    if (auto group = measurer.measure(object)) groups.push_back(std::move(*group));
  }
  return groups;
}

}  // namespace meshkiln
