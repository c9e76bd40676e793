#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/budget.hpp"
#include "meshkiln/math.hpp"

namespace meshkiln {

/// Whether a quad must be cut from `b` to `d`, because a cut from `a` to `c` would leave it or
/// run along its edge.
[[nodiscard]] inline bool needs_other_diagonal(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
  const float usual = dot(cross(b - a, c - a), cross(c - a, d - a));
  return usual <= 0 && dot(cross(c - b, d - b), cross(d - b, a - b)) > 0;
}

/// Along the polygon's normal, and as long as twice its area. `corners` index `positions`.
[[nodiscard]] Vec3 area_vector(std::span<const Vec3> positions,
                               std::span<const std::uint32_t> corners);

/// Cuts a polygon of n corners into n - 2 triangles with its winding, and replaces `triangles` by
/// their corner numbers, from 0 to n - 1.
///
/// A convex polygon is fanned, unless corners in a row would make flat triangles. A concave one,
/// also with holes joined to its outline by doubled edges, is covered exactly. One that crosses
/// itself gets its n - 2 triangles somehow.
///
/// `poller` gets a step for each corner or tree node that is looked at. Share one between polygons,
/// since many small ones take as long as a large one.
void triangulate(std::span<const Vec3> positions, std::span<const std::uint32_t> corners,
                 std::vector<std::uint32_t>& triangles, Poller& poller);

inline constexpr std::size_t triangulation_steps_per_poll = 1 << 16;

}  // namespace meshkiln
