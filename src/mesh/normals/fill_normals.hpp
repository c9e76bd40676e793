#pragma once

#include "mesh/polygons/polygon_mesh.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/mesh.hpp"

namespace meshkiln {

struct PolygonChannel;

/// Whether it has triangles, and no normals or some that are zero or not finite.
[[nodiscard]] bool lacks_normals(const Primitive& primitive);

/// Gives a triangle primitive the normals that it lacks: all of them, or those that are zero or not
/// finite. They are area-weighted, and smooth across edges that bend less than `crease_angle`
/// radians; zero means flat. Vertices are split where needed, in every stream and morph target,
/// and targets without normal offsets get them.
void fill_normals(Primitive& primitive, float crease_angle, const Executor& executor);

/// The same with normals that the caller has computed for each corner, and without offsets.
void fill_normals_from(Primitive& primitive, const PolygonChannel& computed,
                       const Executor& executor);

/// Sets an attribute from a channel that has a value index for each of the primitive's corners.
/// A vertex whose corners differ is split, in every stream and morph target, and one without
/// corners is dropped. The corners keep their order.
void set_by_corner(Primitive& primitive, const PolygonChannel& channel, const Executor& executor);

}  // namespace meshkiln
