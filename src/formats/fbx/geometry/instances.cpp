#include "formats/fbx/geometry/instances.hpp"

#include <algorithm>

#include "core/budget.hpp"
#include "scene/decompose.hpp"

namespace meshkiln::fbx {

NodeIndex InstancePlacer::add_child(NodeIndex parent, const Transform& transform) {
  const NodeIndex child =
      scene_.add(Node{.name = scene_[parent].name + ".geometry", .transform = transform});
  scene_[parent].children.push_back(child);
  return child;
}

NodeIndex InstancePlacer::add_hidden_child(NodeIndex parent) {
  const NodeIndex child =
      scene_.add(Node{.name = scene_[parent].name + ".holes", .visible = false});
  scene_[parent].children.push_back(child);
  return child;
}

/// The node itself, unless the mesh needs a transform of its own or the node already has a mesh.
NodeIndex InstancePlacer::choose_holder(NodeIndex node, const Matrix& placed) {
  if (!scene_[node].mesh && nearly_equal(placed, Matrix(1))) return node;
  const Decomposed parts = decompose(narrow(placed));
  const NodeIndex holder = add_child(node, parts.outer);
  far_parts_.transforms.emplace_back(holder, without_inner(to_array(placed), parts.inner));
  return parts.inner ? add_child(holder, *parts.inner) : holder;
}

Mat4 InstancePlacer::resting_bind(NodeIndex joint, NodeIndex node, const Matrix& unbaked) {
  if (world_.empty()) world_ = world_transforms(scene_);
  const Mat4 bind = inverse(world_[joint.value]).value_or(Mat4()) * world_[node.value] *
                    narrow(rig_[node].basis.matrix() * unbaked);
  const bool finite = std::ranges::all_of(bind.m, [](float part) { return std::isfinite(part); });
  return finite ? bind : Mat4();
}

/// `unbaked` takes the mesh to the file's space of the instance's node.
Skin InstancePlacer::make_skin(const MeshJob& job, const Instance& instance, Matrix unbaked) {
  const SkinSource& source = job.skin;
  const Matrix from_origin =
      compose({job.origin.x, job.origin.y, job.origin.z}, no_rotation, Vector(1));
  if (job.origin != Vec3d{}) unbaked *= from_origin;
  Skin skin{.name = source.name, .joints = source.joints};
  const NodeIndex node = rig_.node_of[instance.model.value];
  for (std::size_t i = 0; i < source.joints.size(); ++i) {
    skin.inverse_bind.push_back(source.binds[i] ? narrow(*source.binds[i] * unbaked)
                                                : resting_bind(source.joints[i], node, unbaked));
  }
  if (source.follows_mesh) {
    const bool is_joint = std::ranges::count(skin.joints, instance.holder) != 0;
    skin.joints.push_back(is_joint ? add_child(instance.holder, {}) : instance.holder);
    skin.inverse_bind.push_back(narrow(from_origin));
  }
  return skin;
}

void InstancePlacer::place(MeshJob& job) {
  const bool shares_skin = !job.skin.follows_mesh && job.shares_geometric;
  if (!shares_skin) {
    const std::size_t size = job.skin.name.size() + job.skin.joints.size() * sizeof(Mat4);
    count_decoded(job.source.instances.size() - 1, size);
  }
  const MeshIndex mesh = scene_.add(std::move(job.mesh));
  if (job.skin.joints.empty()) far_parts_.set_origin(mesh, job.origin);
  const Placement& first = rig_.of(job.source.instances.front().model);
  SkinIndex skin;
  for (Instance& instance : job.source.instances) {
    instance.holder = rig_.node_of[instance.model.value];
    if (job.is_for_holes) instance.holder = add_hidden_child(instance.holder);
    // Most instances need nothing more, and this step runs on one thread.
    if (job.shares_geometric && job.skin.joints.empty() && !scene_[instance.holder].mesh) {
      scene_[instance.holder].mesh = mesh;
      continue;
    }
    const Placement& node = rig_.of(instance.model);
    const Matrix unbaked =
        job.shares_geometric ? node.basis.inverse() : node.geometric * first.basis.inverse();
    instance.holder = choose_holder(instance.holder, node.basis.matrix() * unbaked);
    scene_[instance.holder].mesh = mesh;
    if (job.skin.joints.empty()) continue;
    if (!skin || !shares_skin) {
      checkpoint();
      skin = scene_.add(make_skin(job, instance, unbaked));
    }
    scene_[instance.holder].skin = skin;
  }
}

}  // namespace meshkiln::fbx
