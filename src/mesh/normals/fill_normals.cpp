#include "mesh/normals/fill_normals.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "mesh/normals/normal_offsets.hpp"
#include "mesh/normals/smooth_normals.hpp"
#include "mesh/vertex_remap.hpp"
#include "meshkiln/steps.hpp"

namespace meshkiln {
namespace {

void give_each_corner_a_vertex(Primitive& primitive) {
  const Array<std::uint32_t> sources = primitive.index_stream.to_array<std::uint32_t>();
  gather_vertices(primitive, sources.span());
  Buffer<std::uint32_t> indices(sources.size());
  std::iota(indices.begin(), indices.end(), 0);
  primitive.index_stream = make_index_stream(std::move(indices), sources.size());
}

}  // namespace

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
  const bool is_flat = crease_angle == 0 && primitive.find(Semantic::normal) == nullptr;
  fill_normals_from(primitive, as_channel(normals), executor);
  // Triangles that lie in one plane share vertices, but a morph target may fold them.
  if (is_flat && !primitive.targets.empty()) give_each_corner_a_vertex(primitive);
  add_normal_offsets({&primitive, 1}, is_flat ? SharedNormals::none : SharedNormals::equal,
                     executor);
}

}  // namespace meshkiln
