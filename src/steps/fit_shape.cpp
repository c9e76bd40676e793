#include "steps/fit_shape.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/budget.hpp"

namespace meshkiln::step {
namespace {

/// A later guess must be this much smaller, so that rounding does not turn an upright shape.
constexpr float clearly_smaller = 0.999f;

/// The shortest turn that puts Y along `axis`, or against it.
Quat turn_y_along(Vec3 axis) {
  if (axis.y < 0) axis = -axis;
  return normalize(Quat{axis.z, 0, -axis.x, 1 + axis.y});
}

Vec3 turned_back(Quat turn, Vec3 v) { return rotate({-turn.x, -turn.y, -turn.z, turn.w}, v); }

Vec3 mean_point(std::span<const Vec3> points) {
  std::array<double, 3> sum{};
  for (const Vec3 p : points) sum = {sum[0] + p.x, sum[1] + p.y, sum[2] + p.z};
  const auto mean = [&](double total) {
    return static_cast<float>(total / static_cast<double>(points.size()));
  };
  return {mean(sum[0]), mean(sum[1]), mean(sum[2])};
}

Vec3 farthest_from(Vec3 origin, std::span<const Vec3> points) {
  return std::ranges::max(points, {}, [&](Vec3 p) { return length(p - origin); });
}

/// The direction in which the points spread most, by power iteration on their covariance.
Vec3 longest_axis(std::span<const Vec3> points, Vec3 center) {
  const Vec3 reach = farthest_from(center, points) - center;
  std::array<Vec3, 3> rows{};
  for (const Vec3 point : points) {
    const Vec3 d = (point - center) * (1 / length(reach));
    rows = {rows[0] + d * d.x, rows[1] + d * d.y, rows[2] + d * d.z};
  }
  Vec3 axis = normalize(reach, {0, 1, 0});
  for (int i = 0; i < 256; ++i) {
    axis = normalize(Vec3{dot(rows[0], axis), dot(rows[1], axis), dot(rows[2], axis)}, axis);
  }
  return axis;
}

CollisionShape box_turned(std::span<const Vec3> points, Quat turn) {
  checkpoint();
  Bounds bounds;
  for (const Vec3 point : points) bounds.add(turned_back(turn, point - points[0]));
  return {.kind = Collision::box,
          .placement = {points[0] + rotate(turn, bounds.center()), turn},
          .half_extents = bounds.size() * 0.5f};
}

CollisionShape capsule_along(std::span<const Vec3> points, Vec3 through, Vec3 axis) {
  const auto height = [&](Vec3 p) { return dot(p - through, axis); };
  const auto aside = [&](Vec3 p) { return length(cross(p - through, axis)); };
  float radius = 0;
  for (const Vec3 point : points) radius = std::max(radius, aside(point));
  // Each cap comes as far inward as the points let it.
  float top = -Bounds::infinity;
  float bottom = Bounds::infinity;
  for (const Vec3 point : points) {
    const float slack = std::sqrt(std::max(0.0f, radius * radius - aside(point) * aside(point)));
    top = std::max(top, height(point) - slack);
    bottom = std::min(bottom, height(point) + slack);
  }
  return {.kind = Collision::capsule,
          .placement = {through + axis * ((top + bottom) / 2), turn_y_along(axis)},
          .radius = radius,
          .half_height = std::max(0.0f, (top - bottom) / 2)};
}

}  // namespace

CollisionShape fit_box(const Shell& shell) {
  const std::span<const Vec3> points = shell.positions.span();
  // By area, since the volume of a flat box says nothing.
  const auto area = [](const CollisionShape& box) {
    const Vec3 h = box.half_extents;
    return h.x * h.y + h.y * h.z + h.z * h.x;
  };
  CollisionShape best = box_turned(points, {});
  // Some triangle lies in a face of the box, with an edge along one of the box's.
  const std::size_t triangles = shell.indices.size() / 3;
  for (std::size_t i = 0; i < triangles; i += triangles / 64 + 1) {
    const auto corner = [&](std::size_t k) { return points[shell.indices[3 * i + k % 3]]; };
    const Quat upright =
        turn_y_along(normalize(cross(corner(1) - corner(0), corner(2) - corner(0)), {0, 1, 0}));
    for (std::size_t k = 0; k < 3; ++k) {
      const Vec3 edge = turned_back(upright, normalize(corner(k + 1) - corner(k), {1, 0, 0}));
      const Quat twist =
          edge.x < 0 ? Quat{0, edge.z, 0, 1 - edge.x} : Quat{0, -edge.z, 0, 1 + edge.x};
      const CollisionShape box = box_turned(points, upright * normalize(twist));
      if (area(box) < clearly_smaller * area(best)) best = box;
    }
  }
  return best;
}

CollisionShape fit_sphere(const Shell& shell) {
  const std::span<const Vec3> points = shell.positions.span();
  const auto around = [&](Vec3 center) {
    return CollisionShape{.kind = Collision::sphere,
                          .placement = {center},
                          .radius = length(farthest_from(center, points) - center)};
  };
  const CollisionShape boxed = around(bounds_around(points).center());
  const CollisionShape balanced = around(mean_point(points));
  return balanced.radius < boxed.radius ? balanced : boxed;
}

CollisionShape fit_capsule(const Shell& shell) {
  const std::span<const Vec3> points = shell.positions.span();
  const auto volume = [](const CollisionShape& c) {
    return c.radius * c.radius * (3 * c.half_height + 2 * c.radius);
  };
  const Vec3 mean = mean_point(points);
  const Vec3 tip = farthest_from(mean, points);
  const std::array axes{Vec3{0, 1, 0}, Vec3{1, 0, 0}, Vec3{0, 0, 1}, longest_axis(points, mean),
                        normalize(farthest_from(tip, points) - tip, {0, 1, 0})};
  CollisionShape best = capsule_along(points, mean, axes[0]);
  for (const Vec3 through : {mean, bounds_around(points).center()}) {
    for (const Vec3 axis : axes) {
      const CollisionShape capsule = capsule_along(points, through, axis);
      if (volume(capsule) < clearly_smaller * volume(best)) best = capsule;
    }
  }
  return best;
}

}  // namespace meshkiln::step
