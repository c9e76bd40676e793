#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "meshkiln/meshlet.hpp"

namespace meshkiln {

struct MeshletLists {
  std::vector<Meshlet> meshlets;
  std::vector<std::uint32_t> vertices;
  std::vector<std::uint8_t> corners;
};

/// Appends the meshlets of some triangles. `indices` are positions in `positions`, and are stored
/// with `first_vertex` added. `options` are within their ranges.
void add_meshlets(MeshletLists& lists, std::span<const std::uint32_t> indices,
                  std::span<const Vec3> positions, std::uint32_t first_vertex,
                  const MeshletOptions& options);

}  // namespace meshkiln
