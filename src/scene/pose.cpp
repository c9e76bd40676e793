#include "meshkiln/pose.hpp"

#include "scene/deform.hpp"
#include "scene/hierarchy.hpp"

namespace meshkiln {
namespace {

std::vector<std::vector<float>> rest_weights(const Scene& scene) {
  std::vector<std::vector<float>> weights;
  for (const Node& node : scene.nodes) {
    weights.push_back(node.morph_weights);
    if (!node.mesh || !node.morph_weights.empty()) continue;
    for (const Morph& morph : scene[node.mesh].morphs) weights.back().push_back(morph.weight);
  }
  return weights;
}

/// Calls `visit(position)` for each vertex of each instance, in the world.
template <class Visit>
void visit_posed(const Scene& scene, const Pose& pose, NodeIndex index, const Primitive& primitive,
                 const Visit& visit) {
  const Node& node = scene[index];
  const Array<Vec3> positions =
      morphed(primitive, Semantic::position, pose.morph_weights[index.value]);
  const std::vector<Mat4> palette =
      node.skin ? joint_palette(scene[node.skin], pose.world) : std::vector<Mat4>();
  const VertexSkinner skinner(primitive, palette);

  const Array<Transform>& instances = node.instances.transforms;
  for (std::size_t instance = 0; instance < std::max<std::size_t>(instances.size(), 1);
       ++instance) {
    Mat4 world = pose.world[index.value];
    if (!instances.empty()) world = world * to_matrix(instances[instance]);
    for (std::size_t i = 0; i < positions.size(); ++i) {
      if (skinner) world = skinner.matrix(i);
      visit(transform_point(world, positions[i]));
    }
  }
}

/// Whether each vertex is used. Primitives often share one vertex buffer, and draw parts of it.
std::vector<char> used_vertices(const Primitive& primitive) {
  std::vector<char> used(primitive.vertex_count());
  for (const std::uint32_t index : primitive.indices()) used[index] = 1;
  return used;
}

}  // namespace

Pose rest_pose(const Scene& scene) { return {world_transforms(scene), rest_weights(scene)}; }

Pose pose_at(const Scene& scene, const Clip& clip, float time) {
  std::vector<Transform> local;
  for (const Node& node : scene.nodes) local.push_back(node.transform);
  std::vector<std::vector<float>> weights = rest_weights(scene);
  for (const Channel& channel : clip.channels) {
    if (channel.target == ChannelTarget::weights) {
      sample(channel, time, weights[channel.node.value]);
    } else if (channel.target != ChannelTarget::pointer) {
      apply_channel(channel, time, local[channel.node.value]);
    }
  }
  return {world_transforms(scene, local), std::move(weights)};
}

std::vector<Vec3> posed_positions(const Scene& scene, const Pose& pose, NodeIndex node,
                                  std::size_t primitive) {
  std::vector<Vec3> positions;
  visit_posed(scene, pose, node, scene[scene[node].mesh].primitives[primitive],
              [&](Vec3 position) { positions.push_back(position); });
  return positions;
}

Bounds world_bounds(const Scene& scene, const Pose& pose) {
  std::vector<std::vector<NodeIndex>> users(scene.meshes.size());
  for (const NodeIndex node : default_nodes(scene)) {
    if (scene[node].mesh) users[scene[node].mesh.value].push_back(node);
  }
  Bounds bounds;
  for (std::size_t mesh = 0; mesh < users.size(); ++mesh) {
    if (users[mesh].empty()) continue;
    for (const Primitive& primitive : scene.meshes[mesh].primitives) {
      const std::vector<char> used = used_vertices(primitive);
      std::size_t vertex = 0;
      const auto add_if_used = [&](Vec3 position) {
        if (used[vertex] != 0) bounds.add(position);
        if (++vertex == used.size()) vertex = 0;
      };
      for (const NodeIndex node : users[mesh])
        visit_posed(scene, pose, node, primitive, add_if_used);
    }
  }
  return bounds;
}

Bounds world_bounds(const Scene& scene) { return world_bounds(scene, rest_pose(scene)); }

Bounds local_bounds(const Mesh& mesh) {
  Bounds bounds;
  for (const Primitive& primitive : mesh.primitives) {
    for (const Vec3 position : primitive.positions()) bounds.add(position);
  }
  return bounds;
}

}  // namespace meshkiln
