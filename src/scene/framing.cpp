#include "meshkiln/framing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/guard.hpp"
#include "core/portable_math.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/pose.hpp"

namespace meshkiln {
namespace {

/// Each node's number of ancestors, or the largest value if no default root is above it.
std::vector<std::uint32_t> depths_of(const Scene& scene) {
  const std::vector<NodeIndex> parents = parents_of(scene);
  std::vector<std::uint32_t> depths(scene.nodes.size(), UINT32_MAX);
  for (const NodeIndex node : default_nodes(scene)) {
    const NodeIndex parent = parents[node.value];
    depths[node.value] = parent ? depths[parent.value] + 1 : 0;
  }
  return depths;
}

/// What the skin's topmost joint does to a vertex.
Mat4 placement_of(const Skin& skin, const Pose& pose, const std::vector<std::uint32_t>& depths) {
  const auto top = std::ranges::min_element(skin.joints, {},
                                            [&](NodeIndex joint) { return depths[joint.value]; });
  if (top == skin.joints.end()) return {};
  return pose.world[top->value] * skin.inverse_bind[top - skin.joints.begin()];
}

std::string to_text(Vec3 v) { return fmt::format("({}, {}, {})", v.x, v.y, v.z); }

Result<void> check(const FrameOptions& options) {
  const auto refuse = [](const char* name, float value, const char* allowed) {
    return fail(InvalidArgument{name, fmt::format("{}", value), allowed});
  };
  if (normalize(options.direction) == Vec3{}) {
    return fail(InvalidArgument{"direction", to_text(options.direction), "finite and not zero"});
  }
  if (!(options.vertical_fov > 0 && options.vertical_fov < std::numbers::pi_v<float>)) {
    return refuse("vertical_fov", options.vertical_fov, "between 0 and pi radians");
  }
  if (!(options.aspect_ratio > 0 && std::isfinite(options.aspect_ratio))) {
    return refuse("aspect_ratio", options.aspect_ratio, "finite and above 0");
  }
  if (!(options.margin >= 0 && std::isfinite(options.margin))) {
    return refuse("margin", options.margin, "finite and at least 0");
  }
  return {};
}

/// Turns +Z to the unit vector `back` without rolling.
Quat looking_from(Vec3 back) {
  const float level = portable::hypot(back.x, back.z);
  const float yaw = level > 0 ? portable::atan2(back.x, back.z) : 0;
  const float pitch = -portable::atan2(back.y, level);
  return Quat{0, portable::sin(yaw / 2), 0, portable::cos(yaw / 2)} *
         Quat{portable::sin(pitch / 2), 0, 0, portable::cos(pitch / 2)};
}

Framing frame_sphere(Vec3 center, float radius, const FrameOptions& options) {
  Framing framing{.camera = {.name = "Framing", .projection = options.projection},
                  .target = center};
  Camera& camera = framing.camera;
  // The narrower of the two extents of the view decides.
  const float narrowing = std::min(options.aspect_ratio, 1.0f);
  if (options.projection == Projection::perspective) {
    camera.vertical_fov = options.vertical_fov;
    camera.aspect_ratio = options.aspect_ratio;
    const float half_angle = portable::atan(portable::tan(options.vertical_fov / 2) * narrowing);
    framing.distance = radius * std::max(1 / portable::sin(half_angle), 1.01f);
  } else {
    camera.half_size = Vec2{options.aspect_ratio, 1} * (radius / narrowing);
    framing.distance = 2 * radius;
  }
  camera.near_plane = (framing.distance - radius) / 2;
  camera.far_plane = framing.distance + 2 * radius;
  const Vec3 back = normalize(options.direction);
  framing.transform.translation = center + back * framing.distance;
  framing.transform.rotation = looking_from(back);
  return framing;
}

}  // namespace

Bounds bind_pose_bounds(const Scene& scene) {
  Pose pose = rest_pose(scene);
  const std::vector<std::uint32_t> depths = depths_of(scene);
  std::vector<Mat4> placements;
  placements.reserve(scene.skins.size());
  for (const Skin& skin : scene.skins) placements.push_back(placement_of(skin, pose, depths));

  Scene rigid{.nodes = scene.nodes,
              .meshes = scene.meshes,
              .root_lists = scene.root_lists,
              .default_roots = scene.default_roots};
  for (std::size_t i = 0; i < rigid.nodes.size(); ++i) {
    const SkinIndex skin = std::exchange(rigid.nodes[i].skin, {});
    if (skin) pose.world[i] = placements[skin.value];
    std::ranges::fill(pose.morph_weights[i], 0.0f);
  }
  return world_bounds(rigid, pose);
}

Result<Framing> frame(const Bounds& bounds, const FrameOptions& options) {
  return guarded([&]() -> Result<Framing> {
    MESHKILN_CHECK(check(options));
    const Vec3 size = bounds.size();
    const float diagonal = portable::hypot(size.x, size.y, size.z);
    const float radius = (diagonal > 1e-30f ? diagonal : 1) / 2 * (1 + options.margin);
    Framing framing = frame_sphere(bounds.center(), radius, options);
    if (!is_finite(size) || !is_finite(framing.transform.translation) ||
        !std::isfinite(framing.camera.far_plane)) {
      return fail(InvalidArgument{"bounds", to_text(bounds.min) + " to " + to_text(bounds.max),
                                  "finite, with room for a camera around them"});
    }
    return framing;
  });
}

Result<Framing> frame(const Scene& scene, const FrameOptions& options) {
  return guarded([&] { return frame(world_bounds(scene), options); });
}

}  // namespace meshkiln
