#pragma once

// Comparing the sample robot as two formats give it.

#include <algorithm>
#include <vector>

#include "meshkiln/pose.hpp"
#include "support/models.hpp"

namespace meshkiln::test {

/// Some posed vertices of the one mesh, or all of them.
inline std::vector<Vec3> body_points(const Scene& scene, const Pose& pose, std::size_t stride) {
  const auto body = std::ranges::find_if(scene.nodes, [](const Node& n) { return bool(n.mesh); });
  const NodeIndex index(static_cast<std::size_t>(body - scene.nodes.begin()));
  std::vector<Vec3> points;
  for (std::size_t p = 0; p < scene[body->mesh].primitives.size(); ++p) {
    const std::vector<Vec3> all = posed_positions(scene, pose, index, p);
    for (std::size_t i = 0; i < all.size(); i += stride) points.push_back(all[i]);
  }
  return points;
}

inline void expect_same_pose(const Scene& ours, const Pose& pose, const Scene& theirs,
                             const Pose& wanted) {
  const auto x_of = [](Vec3 p) { return p.x; };
  std::vector<Vec3> known = body_points(theirs, wanted, 1);
  std::ranges::sort(known, {}, x_of);
  constexpr float tolerance = 3e-4f;
  for (const Vec3 point : body_points(ours, pose, 37)) {
    const auto first = std::ranges::lower_bound(known, point.x - tolerance, {}, x_of);
    const auto last = std::ranges::upper_bound(known, point.x + tolerance, {}, x_of);
    ASSERT_TRUE(std::any_of(first, last, [&](Vec3 p) { return length(p - point) < tolerance; }))
        << testing::PrintToString(point);
  }
  for (const NodeIndex joint : theirs.skins.at(0).joints) {
    const Mat4& world = pose.world[node_named(ours, theirs[joint].name).value];
    EXPECT_THAT(transform_point(world, {}),
                near(transform_point(wanted.world[joint.value], {}), tolerance));
  }
}

}  // namespace meshkiln::test
