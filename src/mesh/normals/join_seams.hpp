#pragma once

#include <cstdint>

#include "core/buffer.hpp"
#include "mesh/polygons/polygon_mesh.hpp"

namespace meshkiln {

/// For each corner, the first position that is the same point as its own: at most `tolerance`
/// times the mesh's diagonal away. A polygon that would so shrink to one point is detail and not
/// rounding, so its corners join equal positions only.
[[nodiscard]] Buffer<std::uint32_t> join_seams(const PolygonMesh& mesh, float tolerance);

}  // namespace meshkiln
