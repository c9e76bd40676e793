#include "skeleton.hpp"

#include <algorithm>

namespace meshkiln::viewer {
namespace {

Transform bone_between(Vec3 from, Vec3 to, float max_width) {
  const float reach = length(to - from);
  const Vec3 along = normalize(to - from, {0, 1, 0});
  // The shortest turn from +Y. Straight down, any half turn does.
  const Quat turn =
      along.y < -0.99999f ? Quat{1, 0, 0, 0} : normalize(Quat{along.z, 0, -along.x, 1 + along.y});
  const float width = std::min(reach / 4, max_width);
  return {from, turn, {width, reach, width}};
}

}  // namespace

std::vector<bool> find_joints(const runtime::SceneAsset& scene) {
  std::vector<bool> is_joint(scene.nodes.size());
  for (const runtime::SceneSkin& skin : scene.skins) {
    for (const std::uint32_t joint : skin.joints) is_joint[joint] = true;
  }
  for (std::size_t node = runtime::root_node + 1; node < scene.nodes.size(); ++node) {
    const std::uint32_t parent = scene.nodes[node].parent;
    if (scene.skins.empty() && parent != runtime::root_node)
      is_joint[node] = is_joint[parent] = true;
  }
  if (std::ranges::count(is_joint, true) == 0) is_joint.flip();
  is_joint[runtime::root_node] = false;
  return is_joint;
}

runtime::MeshAsset bone_mesh() {
  constexpr float waist = 0.2f;
  const std::vector<Vec3> corners{{0, 0, 0},        {0, 1, 0},         {0.5f, waist, 0},
                                  {0, waist, 0.5f}, {-0.5f, waist, 0}, {0, waist, -0.5f}};
  const std::vector<std::uint16_t> indices{0, 2, 3, 0, 3, 4, 0, 4, 5, 0, 5, 2,
                                           1, 3, 2, 1, 4, 3, 1, 5, 4, 1, 2, 5};
  runtime::MeshAsset mesh;
  mesh.layout = {.attributes = {{.semantic = Semantic::position}}, .stride = sizeof(Vec3)};
  mesh.vertex_count = static_cast<std::uint32_t>(corners.size());
  mesh.vertices = Stream::of(corners).bytes;
  mesh.indices = Stream::of(indices);
  mesh.submeshes = {{.index_count = static_cast<std::uint32_t>(indices.size()),
                     .vertex_count = mesh.vertex_count}};
  return mesh;
}

std::vector<Transform> place_bones(const runtime::Instance& instance, float joint_size) {
  const runtime::SceneAsset& scene = *instance.scene();
  const auto position = [&](std::size_t node) {
    return transform_point(instance.world()[node], {});
  };
  const std::vector<bool> is_joint = find_joints(scene);
  std::vector<std::uint32_t> joint_above(scene.nodes.size(), runtime::none);
  std::vector<Transform> bones;
  for (std::size_t node = runtime::root_node + 1; node < scene.nodes.size(); ++node) {
    const std::uint32_t parent = scene.nodes[node].parent;
    joint_above[node] = is_joint[parent] ? parent : joint_above[parent];
    if (!is_joint[node]) continue;
    bones.push_back({.translation = position(node) - Vec3{0, joint_size / 3, 0},
                     .scale = {joint_size, joint_size, joint_size}});
    if (joint_above[node] == runtime::none) continue;
    bones.push_back(bone_between(position(joint_above[node]), position(node), joint_size * 1.5f));
  }
  return bones;
}

}  // namespace meshkiln::viewer
