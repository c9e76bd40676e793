#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "core/guard.hpp"
#include "core/try.hpp"
#include "meshkiln/scene.hpp"
#include "scene/faults.hpp"
#include "scene/hierarchy.hpp"

namespace meshkiln::validation {
namespace {

template <class Range>
bool all_exist(const Scene& scene, const Range& indices) {
  return std::ranges::all_of(indices, [&](auto index) { return exists(scene, index); });
}

bool all_finite(std::span<const float> values) {
  // No early exit, so that the loop is vectorised.
  unsigned bad = 0;
  for (const float value : values) bad |= std::isfinite(value) ? 0U : 1U;
  return bad == 0;
}

bool is_finite(const Transform& transform) {
  const Quat& q = transform.rotation;
  return is_finite(transform.translation) && is_finite(transform.scale) &&
         all_finite(std::array{q.x, q.y, q.z, q.w});
}

Fault fault_of(const Scene& scene, const Node& node) {
  if (!all_exist(scene, node.children)) return "a child is out of range";
  if (!none_or_exists(scene, node.mesh) || !none_or_exists(scene, node.skin) ||
      !none_or_exists(scene, node.camera) || !none_or_exists(scene, node.light)) {
    return "its mesh, skin, camera or light is out of range";
  }
  if (!is_finite(node.transform) ||
      !std::ranges::all_of(node.instances.transforms,
                           [](const Transform& t) { return is_finite(t); })) {
    return "a transform is not finite";
  }
  const std::size_t primitives = node.mesh ? scene[node.mesh].primitives.size() : 0;
  if (!node.materials.empty() && node.materials.size() != primitives) {
    return "it lacks a material override for each primitive";
  }
  for (const MaterialIndex material : node.materials) {
    if (!none_or_exists(scene, material)) return "a material override is out of range";
  }
  const std::size_t morphs = node.mesh ? scene[node.mesh].morphs.size() : 0;
  if (!node.morph_weights.empty() && node.morph_weights.size() != morphs) {
    return "it lacks a weight for each morph";
  }
  if (!all_finite(node.morph_weights)) return "a morph weight is not finite";
  return attribute_fault_of(node.instances.attributes, node.instances.transforms.size(), false);
}

Fault fault_of(const Scene& scene, const Material& material) {
  std::optional<TextureSlot> previous;
  for (const TextureBinding& binding : material.textures) {
    if (!exists(scene, binding.texture)) return "a texture is out of range";
    if (previous && *previous >= binding.slot) return "its textures are not in slot order";
    previous = binding.slot;
  }
  return nullptr;
}

Fault fault_of(const Scene& scene, const Texture& texture) {
  if (texture.image && texture.recipe) return "it has both an image and a recipe";
  if (!none_or_exists(scene, texture.image) || !all_exist(scene, texture.alternatives)) {
    return "an image is out of range";
  }
  for (const ChannelSource& channel : texture.recipe.value_or(TextureRecipe()).channels) {
    if (!none_or_exists(scene, channel.image)) return "an image of its recipe is out of range";
  }
  return none_or_exists(scene, texture.sampler) ? nullptr : "its sampler is out of range";
}

Fault fault_of(const Scene& scene, const Skin& skin) {
  if (skin.joints.empty()) return "it has no joints";
  if (!all_exist(scene, skin.joints) || !none_or_exists(scene, skin.skeleton)) {
    return "a joint is out of range";
  }
  if (skin.inverse_bind.size() != skin.joints.size()) return "it lacks a matrix for each joint";
  const bool finite = std::ranges::all_of(skin.inverse_bind,
                                          [](const Mat4& matrix) { return all_finite(matrix.m); });
  return finite ? nullptr : "an inverse bind matrix is not finite";
}

std::size_t width_needed(const Scene& scene, const Channel& channel) {
  if (channel.target == ChannelTarget::pointer) return channel.width();
  if (channel.target != ChannelTarget::weights)
    return channel.target == ChannelTarget::rotation ? 4 : 3;
  const MeshIndex mesh = scene[channel.node].mesh;
  return mesh ? scene[mesh].morphs.size() : 0;
}

Fault fault_of_keys(const Scene& scene, const Channel& channel) {
  if (!all_finite(channel.times.span()) || !all_finite(channel.values.span()))
    return "a key is not finite";
  if (!std::ranges::is_sorted(channel.times)) return "key times decrease";
  const std::size_t parts = channel.interpolation == Interpolation::cubic ? 3 : 1;
  if (channel.values.empty() ||
      channel.values.size() != channel.times.size() * parts * width_needed(scene, channel)) {
    return "a channel's values do not match its keys and target";
  }
  return nullptr;
}

Fault fault_of(const Scene& scene, const Clip& clip) {
  for (const Channel& channel : clip.channels) {
    if (channel.target == ChannelTarget::pointer ? channel.pointer.empty()
                                                 : !exists(scene, channel.node)) {
      return "a channel has no target";
    }
    if (const Fault fault = fault_of_keys(scene, channel)) return fault;
  }
  for (const Channel& channel : clip.root_motion) {
    if (channel.node || channel.target > ChannelTarget::rotation) {
      return "its root motion is not a translation or rotation without a node";
    }
    if (const Fault fault = fault_of_keys(scene, channel)) return fault;
  }
  return nullptr;
}

Failure invalid(Fault fault, std::string pointer) {
  return fail(Code::invalid_scene, fault, {.pointer = std::move(pointer)});
}

template <class T, class FaultOf>
Result<void> check_each(const Scene& scene, std::string_view name, const std::vector<T>& objects,
                        const FaultOf& fault_in) {
  for (std::size_t i = 0; i < objects.size(); ++i) {
    Fault fault = fault_in(objects[i]);
    if (!none_or_exists(scene, objects[i].metadata.xmp)) fault = "its XMP packet is out of range";
    if (fault != nullptr) return invalid(fault, fmt::format("/{}/{}", name, i));
  }
  return {};
}

Result<void> check_objects(const Scene& scene) {
  const auto own_fault = [&](const auto& object) { return fault_of(scene, object); };
  const auto no_fault = [](const auto& /*object*/) { return Fault(); };
  MESHKILN_CHECK(check_each(scene, "meshes", scene.meshes, no_fault));
  for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
    const Mesh& mesh = scene.meshes[i];
    MESHKILN_CHECK(check_each(
        scene, fmt::format("meshes/{}/primitives", i), mesh.primitives,
        [&](const Primitive& primitive) { return primitive_fault_of(scene, mesh, primitive); }));
  }
  MESHKILN_CHECK(check_each(scene, "nodes", scene.nodes, own_fault));
  MESHKILN_CHECK(check_each(scene, "materials", scene.materials, own_fault));
  MESHKILN_CHECK(check_each(scene, "textures", scene.textures, own_fault));
  MESHKILN_CHECK(check_each(scene, "skins", scene.skins, own_fault));
  MESHKILN_CHECK(check_each(scene, "clips", scene.clips, own_fault));
  return check_each(scene, "images", scene.images, no_fault);
}

Result<void> check_hierarchy(const Scene& scene) {
  std::vector<char> has_parent(scene.nodes.size());
  MESHKILN_CHECK(check_each(scene, "nodes", scene.nodes, [&](const Node& node) -> Fault {
    for (const NodeIndex child : node.children) {
      if (std::exchange(has_parent[child.value], 1) != 0) return "a child has another parent too";
    }
    return nullptr;
  }));
  // With one parent each, the nodes that no root reaches are those on or under a cycle.
  if (depth_first(scene, parentless_nodes(scene)).size() != scene.nodes.size()) {
    return invalid("a node is its own ancestor", "/nodes");
  }
  if (!none_or_exists(scene, scene.default_roots))
    return invalid("it is out of range", "/default_roots");
  return check_each(scene, "root_lists", scene.root_lists, [&](const RootList& list) -> Fault {
    std::set<NodeIndex> seen;
    for (const NodeIndex root : list.nodes) {
      if (!exists(scene, root)) return "a root is out of range";
      if (has_parent[root.value] != 0) return "a root has a parent";
      if (!seen.insert(root).second) return "a root is listed twice";
    }
    return nullptr;
  });
}

Result<void> check_skinning(const Scene& scene) {
  std::vector<std::optional<std::size_t>> needed(scene.meshes.size());
  return check_each(scene, "nodes", scene.nodes, [&](const Node& node) -> Fault {
    if (!node.mesh || !node.skin) return nullptr;
    std::optional<std::size_t>& joints = needed[node.mesh.value];
    if (!joints) joints = joints_needed(scene[node.mesh]);
    return *joints <= scene[node.skin].joints.size()
               ? nullptr
               : "its mesh is weighted to a joint that its skin lacks";
  });
}

}  // namespace
}  // namespace meshkiln::validation

namespace meshkiln {

Result<void> validate(const Scene& scene) {
  using namespace validation;
  return guarded([&] {
    return check_objects(scene).and_then([&] { return check_hierarchy(scene); }).and_then([&] {
      return check_skinning(scene);
    });
  });
}

}  // namespace meshkiln
