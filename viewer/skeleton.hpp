#pragma once

// The skeleton view, as one mesh and the places to draw it at.

#include <vector>

#include "meshkiln/runtime/instance.hpp"

namespace meshkiln::viewer {

/// Whether each node is a joint. Without skins, those with a parent or a child are, which leaves
/// out the distant cameras that MotionBuilder saves with a clip. Failing that, all are.
[[nodiscard]] std::vector<bool> find_joints(const runtime::SceneAsset& scene);

/// An octahedron from the origin to +Y.
[[nodiscard]] runtime::MeshAsset bone_mesh();

/// A knob `joint_size` wide on each joint, and a bone to it from the nearest joint above.
[[nodiscard]] std::vector<Transform> place_bones(const runtime::Instance& instance,
                                                 float joint_size);

}  // namespace meshkiln::viewer
