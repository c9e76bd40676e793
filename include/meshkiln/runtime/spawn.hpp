#pragma once

// For engines that keep entities of their own instead of an `Instance`.

#include <cstdint>
#include <span>
#include <vector>

#include "meshkiln/runtime/scene.hpp"

namespace meshkiln::runtime {

/// Derive from it with your own entity type, which is copied freely.
template <class Entity>
class SceneVisitor {
 public:
  virtual ~SceneVisitor() = default;

  /// Called for each node, parents first. `parent` is null for the synthetic root.
  virtual Entity node(const SceneNode& node, const Entity* parent) = 0;

  // These follow once all entities exist.
  virtual void mesh(Entity /*entity*/, const SceneNode& /*node*/) {}
  /// `joints` are entities of this same spawn, one for each of the skin's joints.
  virtual void skin(Entity /*entity*/, const Handle<SkinAsset>& /*skin*/,
                    std::span<const Entity> /*joints*/) {}
  virtual void camera(Entity /*entity*/, const Camera& /*camera*/) {}
  virtual void light(Entity /*entity*/, const Light& /*light*/) {}
  /// A hidden collision mesh is reported here, and not to `mesh`.
  virtual void shape(Entity /*entity*/, const SceneShape& /*shape*/) {}
  /// `entities` has one for each node of the scene, which the group's numbers index.
  virtual void lod_group(const LodGroup& /*group*/, std::span<const Entity> /*entities*/) {}
};

/// Returns the entity of each node, which is what `BoundClip::nodes` indexes. The first is the
/// root.
template <class Entity>
std::vector<Entity> spawn(const SceneAsset& scene, SceneVisitor<Entity>& visitor) {
  std::vector<Entity> entities;
  entities.reserve(scene.nodes.size());
  for (const SceneNode& node : scene.nodes) {
    entities.push_back(visitor.node(node, node.parent == none ? nullptr : &entities[node.parent]));
  }
  std::vector<std::vector<Entity>> joints;
  for (const SceneSkin& skin : scene.skins) {
    joints.emplace_back();
    for (const std::uint32_t joint : skin.joints) joints.back().push_back(entities[joint]);
  }
  for (std::size_t i = 0; i < entities.size(); ++i) {
    const SceneNode& node = scene.nodes[i];
    const bool is_only_shape = node.collision != Collision::none && !node.visible;
    if (node.mesh && !is_only_shape) visitor.mesh(entities[i], node);
    if (node.skin != none)
      visitor.skin(entities[i], scene.skins[node.skin].skin, joints[node.skin]);
    if (node.camera != none) visitor.camera(entities[i], scene.cameras[node.camera]);
    if (node.light != none) visitor.light(entities[i], scene.lights[node.light]);
  }
  for (const SceneShape& shape : scene.shapes) visitor.shape(entities[shape.node], shape);
  for (const LodGroup& group : scene.lod_groups) visitor.lod_group(group, entities);
  return entities;
}

}  // namespace meshkiln::runtime
