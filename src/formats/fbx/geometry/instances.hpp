#pragma once

#include <vector>

#include "formats/fbx/geometry/jobs.hpp"

namespace meshkiln::fbx {

/// Adds built meshes to a scene that has its nodes.
class InstancePlacer {
 public:
  InstancePlacer(const Rig& rig, Scene& scene, FarParts& far_parts)
      : rig_(rig), scene_(scene), far_parts_(far_parts) {}

  /// Moves the mesh into the scene, and gives each instance its holder and skin.
  void place(MeshJob& job);

 private:
  NodeIndex add_child(NodeIndex parent, const Transform& transform);
  NodeIndex add_hidden_child(NodeIndex parent);
  NodeIndex choose_holder(NodeIndex node, const Matrix& placed);
  Skin make_skin(const MeshJob& job, const Instance& instance, Matrix unbaked);
  Mat4 resting_bind(NodeIndex joint, NodeIndex node, const Matrix& unbaked);

  const Rig& rig_;
  Scene& scene_;
  FarParts& far_parts_;
  /// Of the rig's nodes at rest. Empty until a skin needs them.
  std::vector<Mat4> world_;
};

}  // namespace meshkiln::fbx
