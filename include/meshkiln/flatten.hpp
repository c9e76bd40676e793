#pragma once

#include <cstdint>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/limits.hpp"
#include "meshkiln/pose.hpp"
#include "meshkiln/result.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

class Executor;

struct FlattenOptions {
  /// An attribute that is switched off costs nothing.
  bool normals = true;
  bool tangents = true;
  bool uvs = true;
  bool colors = true;
  /// Which set becomes `FlatScene::uvs`.
  std::uint32_t uv_set = 0;
  /// Also takes the nodes that are not `visible`.
  bool hidden = false;
  /// Of the same scene. Null means the rest pose. A georeferenced scene keeps its shape only in
  /// that of `relative_rest_pose`.
  const Pose* pose = nullptr;
  /// Instances multiply a small file, so `elements` and `decoded_bytes` bound the result.
  Limits limits{};
  /// Null means a thread for each core, and none for a small scene.
  const Executor* executor = nullptr;
};

/// One primitive as one node draws it, with all of that node's instances.
struct FlatPart {
  NodeIndex node{};
  /// A position in the primitives of the node's mesh.
  std::uint32_t primitive = 0;
  /// With the node's override applied. None means the default material.
  MaterialIndex material{};
  /// Says which of the three index lists the part's range lies in.
  Topology topology = Topology::triangles;
  std::uint32_t first_index = 0;
  std::uint32_t index_count = 0;
  std::uint32_t first_vertex = 0;
  std::uint32_t vertex_count = 0;
};

/// A scene's geometry in world space.
struct FlatScene {
  Array<Vec3> positions{};
  // Each of these is empty if no part has it, else as long as `positions`. A part that lacks it
  // holds zeros, or white for colours. Normals and tangents are of unit length.
  Array<Vec3> normals{};
  Array<Vec4> tangents{};
  Array<Vec2> uvs{};
  Array<Vec4> colors{};

  /// Three indices for each, counter-clockwise from the front even where a node mirrors.
  Array<std::uint32_t> triangles{};
  /// One for each triangle. None means the default material.
  Array<MaterialIndex> triangle_materials{};
  /// Two indices for each.
  Array<std::uint32_t> lines{};
  Array<std::uint32_t> points{};

  /// In the order of `default_nodes`.
  std::vector<FlatPart> parts{};
};

/// Copies what the default nodes draw into world space: every instance, morphed and skinned.
/// Vertices that nothing uses are left out. A scene that draws nothing gives an empty result.
///
/// Fails with `limit_exceeded`, with `invalid_argument` if the pose is another scene's, or with
/// `non_finite_value` if a transform carries a position past the range of a float.
[[nodiscard]] MESHKILN_API Result<FlatScene> flatten(const Scene& scene,
                                                     const FlattenOptions& options = {});

}  // namespace meshkiln
