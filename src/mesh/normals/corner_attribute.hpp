#pragma once

#include "mesh/polygons/polygon_mesh.hpp"

namespace meshkiln {

/// Sets an attribute from a channel that has a value index for each of the primitive's corners.
/// A vertex whose corners differ is split, in every stream and morph target, and one without
/// corners is dropped. The corners keep their order.
void set_by_corner(Primitive& primitive, const PolygonChannel& channel, const Executor& executor);

}  // namespace meshkiln
