#pragma once

#include <cstdint>
#include <span>

#include "core/buffer.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/math.hpp"

namespace meshkiln {

/// Indexed triangles. UVs have their origin at the top left.
struct TexturedTriangles {
  std::span<const std::uint32_t> indices{};
  Array<Vec3> positions{};
  Array<Vec3> normals{};
  Array<Vec2> uvs{};
};

struct CornerTangent {
  std::uint32_t corner = 0;
  Vec4 tangent{};
};

struct Tangents {
  /// For each vertex, the tangent of one of its corners.
  Buffer<Vec4> of_vertices{};
  /// The corners that need another than their vertex's.
  Buffer<CornerTangent> exceptions{};
};

/// The tangent space of Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008), known as
/// MikkTSpace. Where that gives no direction, the tangent is some unit vector across the normal.
[[nodiscard]] Tangents compute_tangents(const TexturedTriangles& triangles,
                                        const Executor& executor);

/// `tangent` made perpendicular to `normal` and of unit length, whatever either holds.
[[nodiscard]] Vec3 unit_across(Vec3 tangent, Vec3 normal);

}  // namespace meshkiln
