#pragma once

#include <cstdint>

#include "core/buffer.hpp"
#include "mesh/polygons/polygon_mesh.hpp"

namespace meshkiln {

struct NormalOptions;

struct CornerNormals {
  /// Of unit length.
  Buffer<Vec3> values;
  /// Each corner's value.
  Buffer<std::uint32_t> indices;
};

/// The one computation of normals: from the winding, weighted by area.
///
/// Corners meet where they have the same position index. They share a normal if the mesh's
/// smoothing groups say so; else if no hard edge lies between them; else, with neither, if their
/// polygons join at edges that bend by less than `crease_angle` radians. Channels and slots play no
/// part.
[[nodiscard]] CornerNormals smooth_normals(const PolygonMesh& mesh, float crease_angle,
                                           const Executor& executor);

/// The same where corners also meet if their positions are close, so that the vertices which a UV
/// seam splits share a normal. The mode of `options` plays no part.
[[nodiscard]] CornerNormals seamless_normals(const PolygonMesh& mesh, const NormalOptions& options,
                                             const Executor& executor);

/// Whether an authored normal points anywhere.
[[nodiscard]] inline bool has_direction(Vec3 normal) {
  return is_finite(normal) && normal != Vec3{};
}

/// The authored normals that have a direction, and the computed ones for the other corners.
[[nodiscard]] CornerNormals keep_authored(const PolygonChannel& computed, const PolygonMesh& mesh,
                                          const PolygonChannel& authored);

/// `normals` as a channel of the mesh, which refers to them.
[[nodiscard]] PolygonChannel as_channel(const CornerNormals& normals);

/// For each corner, the first position that is the same point as its own: at most `tolerance`
/// times the mesh's diagonal away. A polygon that would so shrink to one point is detail and not
/// rounding, so its corners join equal positions only.
[[nodiscard]] Buffer<std::uint32_t> join_seams(const PolygonMesh& mesh, float tolerance);

}  // namespace meshkiln
