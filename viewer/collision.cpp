#include "collision.hpp"

#include <cmath>
#include <vector>

#include "meshkiln/shapes.hpp"

namespace meshkiln::viewer {

runtime::MeshAsset shape_mesh(const CollisionShape& shape) {
  Array<Vec3> positions = shape.positions;
  Stream indices = Stream::of(shape.indices);
  if (shape.kind != Collision::convex && shape.kind != Collision::mesh) {
    // An odd number of rings leaves no vertex on the equator, where a capsule is pulled apart.
    const Result<Mesh> solid = shape.kind == Collision::box
                                   ? make_cube()
                                   : make_sphere({.radius = 1, .segments = 16, .rings = 11});
    const Primitive& unit = solid.value().primitives.front();
    const Vec3 half = shape.half_extents + Vec3{0, shape.half_height, 0};
    std::vector<Vec3> points;
    for (const Vec3 p : unit.positions()) {
      const Vec3 out{std::copysign(half.x, p.x), std::copysign(half.y, p.y),
                     std::copysign(half.z, p.z)};
      points.push_back(transform_point(to_matrix(shape.placement), out + p * shape.radius));
    }
    positions = Array<Vec3>(std::move(points));
    indices = unit.index_stream;
  }
  runtime::MeshAsset mesh;
  mesh.layout = {.attributes = {{.semantic = Semantic::position}}, .stride = sizeof(Vec3)};
  mesh.vertex_count = static_cast<std::uint32_t>(positions.size());
  mesh.vertices = positions.bytes();
  mesh.indices = indices;
  mesh.submeshes = {{.index_count = static_cast<std::uint32_t>(indices.count),
                     .vertex_count = mesh.vertex_count}};
  return mesh;
}

}  // namespace meshkiln::viewer
