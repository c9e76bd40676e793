#include <algorithm>
#include <cmath>
#include <vector>

#include "core/portable_math.hpp"
#include "mesh/match_vertices.hpp"
#include "mesh/normals/smooth_normals.hpp"

namespace meshkiln {
namespace {

double diagonal_of(std::span<const Vec3> positions) {
  Bounds box;
  for (const Vec3 position : positions) box.add(position);
  if (box.empty()) return 0;
  return portable::hypot(double{box.max.x} - box.min.x, double{box.max.y} - box.min.y,
                         double{box.max.z} - box.min.z);
}

/// The positions of the polygons whose corners all have the same first, without being equal.
std::vector<std::uint32_t> swallowed_positions(const PolygonMesh& mesh,
                                               std::span<const std::uint32_t> firsts) {
  std::vector<std::uint32_t> swallowed;
  for (std::size_t polygon = 0; polygon < mesh.polygon_count(); ++polygon) {
    const std::size_t start = mesh.start_of(polygon);
    const auto corners = mesh.corners.subspan(start, mesh.start_of(polygon + 1) - start);
    const auto all_share = [&](const auto& values) {
      return std::ranges::all_of(corners,
                                 [&](std::uint32_t i) { return values[i] == values[corners[0]]; });
    };
    if (all_share(firsts) && !all_share(mesh.positions)) {
      swallowed.insert(swallowed.end(), corners.begin(), corners.end());
    }
  }
  return swallowed;
}

Buffer<std::uint32_t> first_of_each_position(const PolygonMesh& mesh, double distance) {
  if (!(distance > 0)) return first_equal_positions(mesh.positions);
  Buffer<std::uint32_t> firsts = first_nearby(mesh.positions, distance);
  const std::vector<std::uint32_t> swallowed = swallowed_positions(mesh, firsts.span());
  if (swallowed.empty()) return firsts;

  const Buffer<std::uint32_t> equal = first_equal_positions(mesh.positions);
  for (const std::uint32_t position : swallowed) firsts[equal[position]] = equal[position];
  for (std::size_t i = 0; i < firsts.size(); ++i) firsts[i] = firsts[equal[i]];
  return firsts;
}

}  // namespace

Buffer<std::uint32_t> join_seams(const PolygonMesh& mesh, float tolerance) {
  const Buffer<std::uint32_t> firsts =
      first_of_each_position(mesh, tolerance * diagonal_of(mesh.positions));
  Buffer<std::uint32_t> points(mesh.corners.size());
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = firsts[mesh.corners[i]];
  return points;
}

}  // namespace meshkiln
