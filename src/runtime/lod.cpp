#include "meshkiln/runtime/lod.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "meshkiln/runtime/instance.hpp"

namespace meshkiln::runtime {
namespace {

/// Every vertex of a skinned mesh lies between the places that its joints give it, and all copies
/// of an instanced one share a draw. So the placement that allows least decides.
float allowed_for_node(const Instance& instance, const LodView& view, std::uint32_t index,
                       const Bounds& bounds) {
  const SceneNode& node = instance.scene()->nodes[index];
  const Mat4& world = instance.world()[index];
  float least = std::numeric_limits<float>::infinity();
  const auto add = [&](const Mat4& at) {
    least = std::min(least, allowed_error(view, bounds, at));
  };
  if (node.skin != none) {
    for (const Mat4& joint : instance.palette(node.skin)) add(joint);
  } else if (node.instances.transforms.empty()) {
    add(world);
  } else {
    for (const Transform& copy : node.instances.transforms) add(world * to_matrix(copy));
  }
  return least;
}

}  // namespace

float allowed_error(const LodView& view, const Bounds& bounds, const Mat4& world) {
  const auto stretch = [&](Vec3 axis) { return length(transform_vector(world, axis)); };
  const float scale = std::max({stretch({1, 0, 0}), stretch({0, 1, 0}), stretch({0, 0, 1})});
  float seen = view.orthographic_height;
  if (!(seen > 0)) {
    const float to_center = length(transform_point(world, bounds.center()) - view.eye);
    seen = 2 * std::tan(view.vertical_fov / 2) * (to_center - scale * length(bounds.size()) / 2);
  }
  const float allowed = view.max_pixels * seen / (view.viewport_height * scale);
  return allowed > 0 ? allowed : 0;
}

std::uint32_t pick_lod(const MeshAsset& mesh, float allowed) {
  std::uint32_t level = 0;
  while (level < mesh.lods.size() && mesh.lods[level].error < allowed) ++level;
  return level;
}

std::uint32_t pick_lod(const LodGroup& group, float allowed) {
  std::uint32_t level = 0;
  while (level + 1 < group.levels.size() && group.levels[level + 1].error < allowed) ++level;
  return level;
}

std::uint32_t SceneAsset::lod_count() const {
  std::size_t most = 1;
  for (const LodGroup& group : lod_groups) most = std::max(most, group.levels.size());
  for (const SceneNode& node : nodes) {
    if (node.mesh && !node.in_lod_group) most = std::max(most, node.mesh->lods.size() + 1);
  }
  return static_cast<std::uint32_t>(most);
}

void Instance::show_level(const LodGroup& group, std::size_t level) {
  for (std::size_t i = 0; i < group.levels.size(); ++i) {
    for (const std::uint32_t node : group.levels[i].nodes) {
      std::uint32_t visible_as = node;
      if (level != 0) visible_as = i == level ? group.levels[0].nodes[0] : none;
      draws_stale_ = draws_stale_ || nodes_[node].visible_as != visible_as;
      nodes_[node].visible_as = visible_as;
    }
  }
}

template <class Pick>
void Instance::choose_lods(const Pick& pick) {
  for (const LodGroup& group : scene_->lod_groups) {
    show_level(group, pick(group, group.anchor, group.levels.size() - 1));
  }
  for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
    const SceneNode& node = scene_->nodes[i];
    if (!node.mesh || node.mesh->lods.empty() || node.in_lod_group) continue;
    nodes_[i].lod = pick(*node.mesh, i, node.mesh->lods.size());
  }
  if (draws_stale_) list_draws();
  for (Draw& draw : draws_) {
    if (draw.palette.empty()) draw.world = world_[draw.node];
    draw.lod = nodes_[draw.node].lod;
  }
}

void Instance::select_lods(const LodView& view) {
  choose_lods([&](const auto& levels, std::uint32_t node, std::size_t /*last*/) {
    return pick_lod(levels, allowed_for_node(*this, view, node, levels.bounds));
  });
}

void Instance::set_lod(std::uint32_t level) {
  choose_lods([&](const auto& /*levels*/, std::uint32_t /*node*/, std::size_t last) {
    return std::min(level, static_cast<std::uint32_t>(last));
  });
}

}  // namespace meshkiln::runtime
