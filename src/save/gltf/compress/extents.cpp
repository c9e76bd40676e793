#include <algorithm>
#include <array>

#include "core/budget.hpp"
#include "save/gltf/compress/parts.hpp"
#include "scene/hierarchy.hpp"

namespace meshkiln::gltf {
namespace {

double largest_of(Vec3 v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }

void add_to_joint_boxes(const Primitive& primitive, std::uint32_t set, std::vector<Bounds>& boxes) {
  const View<Vec3> positions = primitive.positions();
  const View<Joints> all_joints = primitive.joints(set);
  const View<Vec4> all_weights = primitive.weights(set);
  for (std::size_t i = 0; i < all_weights.size(); ++i) {
    const Joints joints = all_joints[i];
    const Vec4 w = all_weights[i];
    const std::array weights{w.x, w.y, w.z, w.w};
    for (std::size_t k = 0; k < 4; ++k) {
      if (weights[k] == 0) continue;
      if (joints[k] >= boxes.size()) boxes.resize(std::size_t{joints[k]} + 1);
      boxes[joints[k]].add(positions[i]);
    }
  }
}

Extents::OfMesh boxes_of(const Mesh& mesh) {
  Extents::OfMesh boxes;
  for (const Primitive& primitive : mesh.primitives) {
    checkpoint();
    const View<Vec3> positions = primitive.positions();
    if (positions.size() > primitive.index_stream.count) {  // It may draw a small part of many.
      for (const std::uint32_t i : primitive.indices()) boxes.box.add(positions[i]);
    } else {
      for (const Vec3 position : positions) boxes.box.add(position);
    }
    for (std::uint32_t set = 0; !primitive.weights(set).empty(); ++set) {
      add_to_joint_boxes(primitive, set, boxes.joint_boxes);
    }
  }
  return boxes;
}

/// How far from zero the box reaches once it is transformed, at most.
double radius_of(const Bounds& box, const Mat4& matrix) {
  return length(transform_point(matrix, box.center())) +
         stretch_of(matrix) * length(box.size()) / 2;
}

struct NodeSizes {
  /// Its own scale at rest, and then that to the world.
  double rest_scale = 1;
  /// The same, at the most that any clip gives.
  double most_scale = 1;
  /// The reach, in its own space.
  double radius = 0;
  bool is_animated = false;
};

std::vector<NodeSizes> own_sizes(const Scene& scene) {
  std::vector<NodeSizes> sizes;
  for (const Node& node : scene.nodes) {
    const double scale = largest_of(node.transform.scale);
    sizes.push_back({scale, scale});
  }
  for (const Clip& clip : scene.clips) {
    for (const Channel& channel : clip.channels) {
      if (!channel.node || channel.target == ChannelTarget::weights) continue;
      NodeSizes& node = sizes[channel.node.value];
      node.is_animated = true;
      if (channel.target != ChannelTarget::scale) continue;
      const bool is_cubic = channel.interpolation == Interpolation::cubic;
      for (std::size_t i = is_cubic ? 3 : 0; i < channel.values.size(); i += is_cubic ? 9 : 3) {
        const float* key = &channel.values[i];
        node.most_scale = std::max(node.most_scale, largest_of({key[0], key[1], key[2]}));
      }
    }
  }
  return sizes;
}

/// Notes the mesh's scale and the radius of the nodes that carry it. Returns its scale at rest.
double place_mesh(const Scene& scene, std::size_t index, Extents::OfMesh& mesh,
                  std::vector<NodeSizes>& sizes) {
  const Node& node = scene.nodes[index];
  double rest_scale = 0;
  const auto place = [&](NodeSizes& carrier, const Bounds& box, const Mat4& matrix) {
    if (box.empty()) return;
    carrier.radius = std::max(carrier.radius, radius_of(box, matrix));
    mesh.scale = std::max(mesh.scale, carrier.most_scale * stretch_of(matrix));
    rest_scale = std::max(rest_scale, carrier.rest_scale * stretch_of(matrix));
  };
  if (node.skin) {
    const Skin& skin = scene[node.skin];
    for (std::size_t j = 0; j < std::min(mesh.joint_boxes.size(), skin.joints.size()); ++j) {
      place(sizes[skin.joints[j].value], mesh.joint_boxes[j], skin.inverse_bind[j]);
    }
  } else if (node.instances.transforms.empty()) {
    place(sizes[index], mesh.box, {});
  } else {
    for (const Transform& instance : node.instances.transforms) {
      place(sizes[index], mesh.box, to_matrix(instance));
    }
  }
  return rest_scale;
}

void place_meshes(const Scene& scene, std::vector<NodeSizes>& sizes, Extents& extents) {
  Bounds scaled;
  Bounds stored;
  double most = 0;
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    if (!scene.nodes[i].mesh) continue;
    Extents::OfMesh& mesh = extents.meshes[scene.nodes[i].mesh.value];
    const double scale = std::min(place_mesh(scene, i, mesh, sizes), 1e30);
    scaled.add(mesh.box.min * static_cast<float>(scale));
    scaled.add(mesh.box.max * static_cast<float>(scale));
    stored.add(mesh.box);
    most = std::max(most, scale);
  }
  extents.size = std::min(largest_of(scaled.size()), largest_of(stored.size()) * most);
}

}  // namespace

double stretch_of(const Mat4& matrix) {
  // Gershgorin's bound on the eigenvalues of the matrix's transpose times itself.
  const float* m = matrix.m.data();
  double most = 0;
  for (std::size_t a = 0; a < 12; a += 4) {
    double sum = 0;
    for (std::size_t b = 0; b < 12; b += 4) {
      sum +=
          std::abs(double{m[a]} * m[b] + double{m[a + 1]} * m[b + 1] + double{m[a + 2]} * m[b + 2]);
    }
    most = std::max(most, sum);
  }
  return std::sqrt(most);
}

Extents extents_of(const Scene& scene) {
  Extents extents;
  for (const Mesh& mesh : scene.meshes) extents.meshes.push_back(boxes_of(mesh));
  extents.nodes.resize(scene.nodes.size());

  std::vector<NodeSizes> sizes = own_sizes(scene);
  const std::vector<NodeSizes> own = sizes;
  const std::vector<NodeIndex> order = depth_first(scene, parentless_nodes(scene));
  for (const NodeIndex parent : order) {
    for (const NodeIndex child : scene[parent].children) {
      sizes[child.value].rest_scale *= sizes[parent.value].rest_scale;
      sizes[child.value].most_scale *= sizes[parent.value].most_scale;
      extents.nodes[child.value].parent_scale = sizes[parent.value].most_scale;
    }
  }
  place_meshes(scene, sizes, extents);

  for (std::size_t left = order.size(); left > 0; --left) {
    const NodeIndex at = order[left - 1];
    const Node& node = scene[at];
    Extents::OfNode& extent = extents.nodes[at.value];
    double& radius = sizes[at.value].radius;
    extent.aims = node.camera || node.light;
    for (const NodeIndex child : node.children) {
      radius = std::max(radius, length(scene[child].transform.translation) +
                                    sizes[child.value].radius * own[child.value].most_scale);
      extent.aims = extent.aims || extents.nodes[child.value].aims;
    }
    extent.reach = extent.rig_reach = radius * sizes[at.value].most_scale;
  }
  for (const NodeIndex parent : order) {
    if (!sizes[parent.value].is_animated) continue;
    for (const NodeIndex child : scene[parent].children) {
      sizes[child.value].is_animated = true;
      extents.nodes[child.value].rig_reach = extents.nodes[parent.value].rig_reach;
    }
  }
  return extents;
}

}  // namespace meshkiln::gltf
