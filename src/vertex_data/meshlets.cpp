#include "vertex_data/meshlets.hpp"

#include <meshoptimizer.h>

#include <algorithm>

#include "core/budget.hpp"
#include "core/buffer.hpp"

namespace meshkiln {
namespace {

void set_meshlet_bounds(Meshlet& meshlet, std::span<const std::uint32_t> vertices,
                        const std::uint8_t* corners, std::span<const Vec3> positions) {
  const meshopt_Bounds bounds =
      meshopt_computeMeshletBounds(vertices.data(), corners, meshlet.triangle_count,
                                   &positions[0].x, positions.size(), sizeof(Vec3));
  const auto vector = [](const float* v) { return Vec3{v[0], v[1], v[2]}; };
  // The library passes over triangles without area, and gives zeros if there are no others.
  const bool has_area = bounds.radius > 0 && is_finite(vector(bounds.center));
  meshlet.center = has_area ? vector(bounds.center) : positions[vertices[0]];
  for (const std::uint32_t vertex : vertices) {
    meshlet.radius = std::max(meshlet.radius, length(positions[vertex] - meshlet.center));
  }
  if (!has_area || !(bounds.cone_cutoff < 1) || !is_finite(vector(bounds.cone_apex))) return;
  meshlet.cone_apex = vector(bounds.cone_apex);
  meshlet.cone_axis = vector(bounds.cone_axis);
  meshlet.cone_cutoff = bounds.cone_cutoff;
}

}  // namespace

void add_meshlets(MeshletLists& lists, std::span<const std::uint32_t> indices,
                  std::span<const Vec3> positions, std::uint32_t first_vertex,
                  const MeshletOptions& options) {
  if (indices.empty()) return;
  const std::size_t max_triangles = options.max_triangles / 4 * 4;
  Buffer<meshopt_Meshlet> built(
      meshopt_buildMeshletsBound(indices.size(), options.max_vertices, max_triangles));
  // No meshlet has more vertices than corners, or more than three bytes of padding.
  Buffer<std::uint32_t> vertices(indices.size());
  Buffer<std::uint8_t> corners(indices.size() + 3 * built.size());
  const auto working_memory = count_memory(24 * indices.size() + 16 * positions.size());
  built.truncate(meshopt_buildMeshlets(built.data(), vertices.data(), corners.data(),
                                       indices.data(), indices.size(), &positions[0].x,
                                       positions.size(), sizeof(Vec3), options.max_vertices,
                                       max_triangles, options.cone_weight));
  Poller poller(256);
  for (const meshopt_Meshlet& each : built) {
    const std::span<const std::uint32_t> own(&vertices[each.vertex_offset], each.vertex_count);
    const std::uint8_t* first = &corners[each.triangle_offset];
    Meshlet meshlet{.first_vertex = static_cast<std::uint32_t>(lists.vertices.size()),
                    .first_corner = static_cast<std::uint32_t>(lists.corners.size()),
                    .vertex_count = each.vertex_count,
                    .triangle_count = each.triangle_count};
    set_meshlet_bounds(meshlet, own, first, positions);
    lists.meshlets.push_back(meshlet);
    for (const std::uint32_t vertex : own) lists.vertices.push_back(first_vertex + vertex);
    lists.corners.insert(lists.corners.end(), first, first + 3 * each.triangle_count);
    lists.corners.resize((lists.corners.size() + 3) / 4 * 4);
    poller.took(sizeof meshlet + own.size_bytes() + 3 * each.triangle_count);
    poller.add(1);
  }
}

}  // namespace meshkiln
