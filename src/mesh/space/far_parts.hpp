#pragma once

#include <utility>
#include <vector>

#include "scene/far_origin.hpp"

namespace meshkiln {

/// What a reader knows of a scene's places, beyond the floats that it has put there.
struct FarParts {
  /// What was subtracted from each mesh's positions. The list may end early. A skinned mesh has
  /// none here, since its origin belongs in the inverse bind matrices.
  std::vector<Vec3d> mesh_origins{};
  /// Nodes' transforms before rounding. Those above a far part matter as much as its own.
  std::vector<std::pair<NodeIndex, Affine>> transforms{};
  /// Moves the whole scene.
  Vec3d offset{};
  /// The length of the scene's unit in metres.
  double unit = 1;
  /// Whether the keys that are rewritten count as derived from a file, which may use one list
  /// often.
  bool derives_keys = true;

  void set_origin(MeshIndex mesh, Vec3d origin) {
    if (origin == Vec3d{}) return;
    if (mesh_origins.size() <= mesh.value) mesh_origins.resize(mesh.value + 1);
    mesh_origins[mesh.value] = origin;
  }
};

/// Rewrites translations and their keys so that floats put everything where `parts` says. Does
/// nothing if they are within `noticeable_rounding` of that already.
///
/// A float's rotation is off by a part in ten million, so no far translation may lie below one.
/// Each node's pivot therefore moves to what it holds, which leaves the large numbers at the top.
/// One that a float cannot hold is split, and its round part goes to a new parent without a name,
/// which leaves the keys of assets alone. Nodes are only ever appended.
void place_far_parts(Scene& scene, const FarParts& parts);

}  // namespace meshkiln
