#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/collision.hpp"
#include "meshkiln/runtime/animation.hpp"
#include "meshkiln/runtime/lod.hpp"
#include "meshkiln/runtime/mesh.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln::runtime {

struct MESHKILN_API SceneNode : PathStep {
  /// Relative to the parent.
  Transform transform{};
  /// May be null.
  Handle<MeshAsset> mesh{};
  /// Empty unless the source binds materials per instance; then one for each submesh, where null
  /// keeps the slot's own.
  std::vector<Handle<MaterialAsset>> materials{};
  /// One for each morph of the mesh.
  std::vector<float> morph_weights{};
  /// Positions in the scene's lists, or `none`.
  std::uint32_t skin = none;
  std::uint32_t camera = none;
  std::uint32_t light = none;
  Instances instances{};
  /// False hides the node and everything below it.
  bool visible = true;
  /// The author's custom properties as JSON text, or empty.
  std::string_view extras{};
  /// As in `Node`. Collision meshes and coarser levels of detail are not `visible`.
  Collision collision = Collision::none;
  std::optional<std::uint16_t> lod_level{};
  /// It or a node above it is a level of one of the scene's `lod_groups`.
  bool in_lod_group = false;

  /// The material of one submesh: the node's own, else the slot's. Never null.
  [[nodiscard]] const Handle<MaterialAsset>& material(std::size_t submesh) const;
};

/// A skin and the nodes that move it.
struct SceneSkin {
  Handle<SkinAsset> skin{};
  /// The scene's node for each of the skin's joints.
  std::span<const std::uint32_t> joints{};
};

/// A collision shape, in the space of its node. A node with instances has it once for each.
struct SceneShape : CollisionShape {
  std::uint32_t node = root_node;
  /// Made by the cook from the mesh that its node draws. Otherwise the node is a collision mesh.
  bool generated = false;
};

struct MESHKILN_API SceneAsset : Asset {
  static constexpr AssetKind asset_kind = AssetKind::scene;

  /// Depth first, from `root_node`. Instances number their nodes in the same way.
  std::vector<SceneNode> nodes{};
  std::vector<SceneSkin> skins{};
  std::vector<Camera> cameras{};
  std::vector<Light> lights{};
  /// The clips of its own file that move it, ready to play.
  std::vector<BoundClip> clips{};
  std::vector<LodGroup> lod_groups{};
  /// In the order of their nodes.
  std::vector<SceneShape> shapes{};

  /// The first node with this name, not counting the root.
  [[nodiscard]] std::optional<std::uint32_t> find_node(std::string_view node_name) const;
  /// Null if there is none.
  [[nodiscard]] const BoundClip* find_clip(std::string_view clip_name) const;
  /// The most levels of detail that a group or another mesh has, counting the finest.
  [[nodiscard]] std::uint32_t lod_count() const;
};

}  // namespace meshkiln::runtime
