#pragma once

// The streams of a primitive whose corners are welded.

#include <cstddef>
#include <cstdint>
#include <span>

#include "mesh/polygons/polygon_mesh.hpp"

namespace meshkiln {

struct Gathered {
  Stream stream;
  /// Vertices that had no value.
  std::size_t absent = 0;
  /// In a channel of normals, whether any is absent, zero or not finite.
  bool lacks_direction = false;
};

/// A channel's values at `corners`. Where one is absent, zeros, or white for a colour.
[[nodiscard]] Gathered gather_channel(const PolygonMesh& mesh, const PolygonChannel& channel,
                                      std::span<const std::uint32_t> corners, Arena* arena,
                                      const Executor& executor);

/// The index stream, given each corner's vertex and each vertex's position. Every polygon has at
/// least three corners.
[[nodiscard]] Stream triangulate_all(const PolygonMesh& mesh, Buffer<std::uint32_t> vertices,
                                     std::span<const Vec3> positions, Arena* arena,
                                     const Executor& executor);

/// Whether every normal is finite and not zero.
[[nodiscard]] bool all_have_direction(std::span<const float> normals);

}  // namespace meshkiln
