#pragma once

// Morphing and skinning on the CPU, for tools. Unlike the rest of the runtime, these read every
// vertex and allocate. They fail with `pack_damaged` if an index or a joint is out of range.

#include <cstdint>
#include <span>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/runtime/instance.hpp"

namespace meshkiln::runtime {

/// One submesh in the importer's terms, without its material, so that `positions()` and the like
/// give floats whatever the layout. Its indices count from its own first vertex. `lod` is as
/// in `Draw`.
[[nodiscard]] MESHKILN_API Result<Primitive> to_primitive(const MeshAsset& mesh,
                                                          std::uint32_t submesh,
                                                          std::uint32_t lod = 0);

/// The triangles of some of the mesh's meshlets, such as those that culling has left, as indices
/// into its vertex buffer.
[[nodiscard]] MESHKILN_API Result<std::vector<std::uint32_t>> meshlet_indices(
    const MeshAsset& mesh, std::span<const Meshlet> meshlets);

/// In the world. A draw with instances gives all of its vertices and indices once for each.
struct PosedVertices {
  std::vector<Vec3> positions{};
  /// Of unit length. Empty if the mesh has none.
  std::vector<Vec3> normals{};
  std::vector<std::uint32_t> indices{};
};

[[nodiscard]] MESHKILN_API Result<PosedVertices> posed_vertices(const Draw& draw);

/// The tight box around what the instance draws, in the world.
[[nodiscard]] MESHKILN_API Result<Bounds> posed_bounds(const Instance& instance);

}  // namespace meshkiln::runtime
