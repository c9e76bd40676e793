#pragma once

#include <cstddef>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

/// Where everything in a scene is at one moment. Both vectors have an entry for each node.
struct Pose {
  std::vector<Mat4> world{};
  /// One weight for each morph of the node's mesh.
  std::vector<std::vector<float>> morph_weights{};
};

/// The nodes' own transforms and weights.
[[nodiscard]] MESHKILN_API Pose rest_pose(const Scene& scene);

/// A pose whose `world` leads to a space that has its zero at `origin`.
struct RelativePose {
  Pose pose{};
  Vec3d origin{};
};

/// The rest pose as seen from near a georeferenced scene, where floats still hold its shape. For
/// any other scene the origin is zero.
[[nodiscard]] MESHKILN_API RelativePose relative_rest_pose(const Scene& scene);

/// The rest pose with the clip's transform and weight channels applied at `time`, in seconds.
[[nodiscard]] MESHKILN_API Pose pose_at(const Scene& scene, const Clip& clip, float time);

/// The world positions of one primitive of the node's mesh, morphed and skinned. A node with
/// instances gives all vertices once for each.
[[nodiscard]] MESHKILN_API std::vector<Vec3> posed_positions(const Scene& scene, const Pose& pose,
                                                             NodeIndex node, std::size_t primitive);

/// The tight box around the vertices that the default nodes draw, hidden ones included.
[[nodiscard]] MESHKILN_API Bounds world_bounds(const Scene& scene, const Pose& pose);
/// The same in the rest pose.
[[nodiscard]] MESHKILN_API Bounds world_bounds(const Scene& scene);

/// The box around the stored positions: the mesh's own space, which is the bind pose if skinned.
[[nodiscard]] MESHKILN_API Bounds local_bounds(const Mesh& mesh);

}  // namespace meshkiln
