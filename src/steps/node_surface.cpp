#include "steps/node_surface.hpp"

#include <vector>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "mesh/match_vertices.hpp"
#include "mesh/used_vertices.hpp"
#include "scene/deform.hpp"

namespace meshkiln::step {

Shell surface_of(const Scene& scene, NodeIndex node, std::span<const Mat4> world) {
  const Node& source = scene[node];
  std::vector<Mat4> palette;
  if (source.skin) {
    palette = joint_palette(scene[source.skin], world);
    const Mat4 to_node = inverse(world[node.value]).value_or(Mat4());
    for (Mat4& joint : palette) joint = to_node * joint;
  }
  std::size_t count = 0;
  for (const Primitive& each : scene[source.mesh].primitives) count += 3 * each.triangle_count();
  Buffer<Vec3> positions(count);
  Buffer<std::uint32_t> indices(count);
  std::size_t points = 0;
  std::uint32_t* out = indices.data();
  for (const Primitive& primitive : scene[source.mesh].primitives) {
    if (primitive.topology != Topology::triangles) continue;
    checkpoint();
    Buffer<std::uint32_t> corners = copy_indices(primitive.index_stream);
    const Array<std::uint32_t> used = renumber(corners.span(), primitive.vertex_count());
    for (const std::uint32_t corner : corners) *out++ = static_cast<std::uint32_t>(points + corner);
    const VertexSkinner skinner(primitive, palette);
    const View<Vec3> stored = primitive.positions();
    for (const std::uint32_t i : used) {
      const Vec3 point = skinner ? transform_point(skinner.matrix(i), stored[i]) : stored[i];
      positions[points++] = is_finite(point) ? point : stored[i];
    }
  }
  return welded_shell(positions.span().first(points), indices.span());
}

Shell welded_shell(std::span<const Vec3> positions, std::span<const std::uint32_t> indices) {
  if (indices.empty()) return {};
  const Buffer<std::uint32_t> firsts = first_equal_positions(positions);
  Buffer<std::uint32_t> kept(indices.size());
  std::size_t count = 0;
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    const std::uint32_t a = firsts[indices[i]];
    const std::uint32_t b = firsts[indices[i + 1]];
    const std::uint32_t c = firsts[indices[i + 2]];
    if (a == b || b == c || c == a) continue;
    for (const std::uint32_t corner : {a, b, c}) kept[count++] = corner;
  }
  kept.truncate(count);
  const Array<std::uint32_t> used = renumber(kept.span(), positions.size());
  Buffer<Vec3> points(used.size());
  for (std::size_t i = 0; i < used.size(); ++i) points[i] = positions[used[i]];
  return {std::move(points).share(), std::move(kept).share()};
}

Bounds bounds_around(std::span<const Vec3> points) {
  Bounds bounds;
  for (const Vec3 point : points) bounds.add(point);
  return bounds;
}

}  // namespace meshkiln::step
