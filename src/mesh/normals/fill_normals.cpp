#include "mesh/normals/fill_normals.hpp"

#include <algorithm>

#include "mesh/normals/fill_normals.hpp"
#include "mesh/normals/smooth_normals.hpp"
#include "meshkiln/steps.hpp"

namespace meshkiln {

bool lacks_normals(const Primitive& primitive) {
  if (primitive.topology != Topology::triangles) return false;
  const Attribute* normals = primitive.find(Semantic::normal);
  return normals == nullptr ||
         !std::ranges::all_of(normals->stream.to_array<Vec3>(), has_direction);
}

void fill_normals_from(Primitive& primitive, const PolygonChannel& computed,
                       const Executor& executor) {
  const Attribute* existing = primitive.find(Semantic::normal);
  if (existing == nullptr) return set_by_corner(primitive, computed, executor);

  const Array<Vec3> authored = existing->stream.to_array<Vec3>();
  const Array<std::uint32_t> indices = primitive.index_stream.to_array<std::uint32_t>();
  const CornerNormals mixed = keep_authored(
      computed, {.corners = indices.span()},
      {.components = 3,
       .values = {reinterpret_cast<const float*>(authored.data()), 3 * authored.size()},
       .mapping = Mapping::position});
  set_by_corner(primitive, as_channel(mixed), executor);
}

void fill_normals(Primitive& primitive, float crease_angle, const Executor& executor) {
  if (!lacks_normals(primitive)) return;
  const Array<Vec3> positions = primitive.find(Semantic::position)->stream.to_array<Vec3>();
  const Array<std::uint32_t> indices = primitive.index_stream.to_array<std::uint32_t>();
  const CornerNormals normals =
      seamless_normals({.positions = positions.span(), .corners = indices.span()},
                       {.crease_angle = crease_angle}, executor);
  fill_normals_from(primitive, as_channel(normals), executor);
}

}  // namespace meshkiln
