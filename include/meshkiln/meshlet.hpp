#pragma once

#include <cstdint>

#include "meshkiln/math.hpp"

namespace meshkiln {

struct MeshletOptions {
  /// From 3 to 255.
  std::uint32_t max_vertices = 64;
  /// From 4 to 512. It is rounded down to a multiple of four.
  std::uint32_t max_triangles = 124;
  /// From 0, for the smallest spheres, to 1, for the narrowest cones.
  float cone_weight = 0.25f;
};

/// A few neighbouring triangles, for a mesh shader or for culling. Its bounds are in the mesh's
/// space, and hold for the stored positions: before morphing and skinning.
struct Meshlet {
  /// Where its vertices' numbers start in the mesh's `meshlet_vertices`.
  std::uint32_t first_vertex = 0;
  /// Where its triangles start in `meshlet_corners`, which is a multiple of four. Each is three
  /// positions among its own vertices.
  std::uint32_t first_corner = 0;
  std::uint32_t vertex_count = 0;
  std::uint32_t triangle_count = 0;
  Vec3 center{};
  float radius = 0;
  Vec3 cone_apex{};
  /// 1, with an axis of zero, where no eye sees only backs, or where the mesh deforms.
  float cone_cutoff = 1;
  Vec3 cone_axis{};
  /// Makes it four vectors of 16 bytes, as shaders lay it out.
  float padding = 0;

  /// If true, an eye at this place sees the back of every triangle.
  [[nodiscard]] bool faces_away_from(Vec3 eye) const {
    return dot(normalize(cone_apex - eye), cone_axis) >= cone_cutoff;
  }
};

}  // namespace meshkiln
