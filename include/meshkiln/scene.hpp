#pragma once

#include <cstddef>
#include <cstdint>
#include <numbers>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "meshkiln/animation.hpp"
#include "meshkiln/api.hpp"
#include "meshkiln/index.hpp"
#include "meshkiln/material.hpp"
#include "meshkiln/math.hpp"
#include "meshkiln/mesh.hpp"
#include "meshkiln/metadata.hpp"
#include "meshkiln/result.hpp"
#include "meshkiln/texture.hpp"

namespace meshkiln {

enum class Projection : std::uint8_t { perspective, orthographic };

/// Looks down its node's -Z, with +Y up.
struct Camera {
  std::string name{};
  Projection projection = Projection::perspective;
  /// Perspective: the whole vertical angle, in radians.
  float vertical_fov = 0.8f;
  /// Perspective: width over height. Zero means the viewport's.
  float aspect_ratio = 0;
  /// Orthographic: half the view's width and height, in metres.
  Vec2 half_size{1, 1};
  float near_plane = 0.1f;
  /// Zero means no far plane, which only a perspective camera may have.
  float far_plane = 0;
  Metadata metadata{};
};

enum class LightType : std::uint8_t { point, directional, spot };

/// Shines down its node's -Z.
struct Light {
  std::string name{};
  LightType type = LightType::point;
  Vec3 color{1, 1, 1};
  /// Candela, or lux if directional.
  float intensity = 1;
  /// Metres. Zero means no end.
  float range = 0;
  /// Spot: radians from the axis at which the light starts to fade, and is gone.
  float inner_cone = 0;
  float outer_cone = std::numbers::pi_v<float> / 4;
  Metadata metadata{};
};

/// One of many placements of a node's mesh, each applied before the node's own transform.
struct Instances {
  /// Empty means that the mesh is drawn once.
  Array<Transform> transforms{};
  /// Custom values, one for each instance.
  std::vector<Attribute> attributes{};
  /// Whether the file lets a program without instancing draw the mesh once instead.
  bool optional = false;
};

/// The kind of collision shape that a node's mesh stands for.
enum class Collision : std::uint8_t { none, mesh, convex, box, sphere, capsule };

struct Node {
  std::string name{};
  /// Relative to the parent.
  Transform transform{};
  std::vector<NodeIndex> children{};
  MeshIndex mesh{};
  SkinIndex skin{};
  CameraIndex camera{};
  LightIndex light{};
  /// Empty, or one for each primitive of the mesh. An entry of none keeps the primitive's own.
  std::vector<MaterialIndex> materials{};
  /// Empty, or one for each morph of the mesh.
  std::vector<float> morph_weights{};
  Instances instances{};
  /// False hides the node and everything below it.
  bool visible = true;
  /// A collision mesh is loaded hidden.
  Collision collision = Collision::none;
  /// Its place among siblings that are levels of detail of one object, from 0 for the finest. Only
  /// the first of them is loaded visible.
  std::optional<std::uint16_t> lod_level{};
  Metadata metadata{};
};

/// The top nodes of one of a file's scenes.
struct RootList {
  std::string name{};
  std::vector<NodeIndex> nodes{};
  Metadata metadata{};
};

/// What a file says about itself.
struct SourceInfo {
  /// The format's own version, such as "2.0" or "7400".
  std::string version{};
  /// The program that wrote it.
  std::string generator{};
  std::string copyright{};
  /// False where the format has no axes or unit, so that coordinates were kept as they are.
  bool states_space = false;
  Metadata metadata{};
};

/// Right-handed, +Y up, metres and seconds. Copying is cheap: bulk data is shared.
struct Scene {
  std::string name{};
  std::vector<Node> nodes{};
  std::vector<Mesh> meshes{};
  std::vector<Material> materials{};
  std::vector<Texture> textures{};
  std::vector<Sampler> samplers{};
  std::vector<Image> images{};
  std::vector<Skin> skins{};
  std::vector<Clip> clips{};
  std::vector<Camera> cameras{};
  std::vector<Light> lights{};
  std::vector<MaterialVariant> variants{};
  std::vector<XmpPacket> xmp_packets{};
  /// A loaded scene has at least one, and a default.
  std::vector<RootList> root_lists{};
  RootListIndex default_roots{};
  SourceInfo source{};
  Metadata metadata{};

  /// The index must name an object.
  template <class T>
  [[nodiscard]] T& operator[](Index<T> index) {
    return (this->*list_of<T>())[index.value];
  }
  template <class T>
  [[nodiscard]] const T& operator[](Index<T> index) const {
    return (this->*list_of<T>())[index.value];
  }

  /// Appends to the object's vector, which invalidates references into it.
  template <class T>
  Index<T> add(T object) {
    auto& list = this->*list_of<T>();
    list.push_back(std::move(object));
    return Index<T>(list.size() - 1);
  }

  /// The member that holds objects of type `T`.
  template <class T>
  static constexpr std::vector<T> Scene::*list_of() {
    if constexpr (std::is_same_v<T, Node>) return &Scene::nodes;
    if constexpr (std::is_same_v<T, Mesh>) return &Scene::meshes;
    if constexpr (std::is_same_v<T, Material>) return &Scene::materials;
    if constexpr (std::is_same_v<T, Texture>) return &Scene::textures;
    if constexpr (std::is_same_v<T, Sampler>) return &Scene::samplers;
    if constexpr (std::is_same_v<T, Image>) return &Scene::images;
    if constexpr (std::is_same_v<T, Skin>) return &Scene::skins;
    if constexpr (std::is_same_v<T, Clip>) return &Scene::clips;
    if constexpr (std::is_same_v<T, Camera>) return &Scene::cameras;
    if constexpr (std::is_same_v<T, Light>) return &Scene::lights;
    if constexpr (std::is_same_v<T, MaterialVariant>) return &Scene::variants;
    if constexpr (std::is_same_v<T, XmpPacket>) return &Scene::xmp_packets;
    if constexpr (std::is_same_v<T, RootList>) return &Scene::root_lists;
  }
};

/// Checks every invariant that these headers state: indices in range, a forest of nodes, streams
/// of equal length that lie within their bytes, finite positions, transforms and keys.
/// Fails with `invalid_scene`, whose location points at the object.
///
/// Whatever `load` returns passes. Functions that take a scene assume that it does.
[[nodiscard]] MESHKILN_API Result<void> validate(const Scene& scene);

/// The parent of each node, or none.
[[nodiscard]] MESHKILN_API std::vector<NodeIndex> parents_of(const Scene& scene);

/// The nodes under the default roots, depth first, hidden ones included. Without a default, the
/// nodes under every parentless node.
[[nodiscard]] MESHKILN_API std::vector<NodeIndex> default_nodes(const Scene& scene);

/// Each node's transform to the world, in the rest pose.
[[nodiscard]] MESHKILN_API std::vector<Mat4> world_transforms(const Scene& scene);

/// The material that `node` draws a primitive of its mesh with, or none.
[[nodiscard]] MESHKILN_API MaterialIndex material_of(const Scene& scene, const Node& node,
                                                     std::size_t primitive);

}  // namespace meshkiln
