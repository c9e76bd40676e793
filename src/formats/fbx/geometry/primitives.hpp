#pragma once

#include <vector>

#include "formats/fbx/geometry/geometry.hpp"

namespace meshkiln::fbx {

/// The geometry's triangles, and then its lines and points, as one primitive for each slot.
/// Corners without a usable position are dropped, with a warning. `reversed` turns the polygons
/// round, as a baked mirror needs.
[[nodiscard]] std::vector<BuiltPrimitive> to_primitives(const Geometry& geometry, bool reversed,
                                                        const BuildOptions& options,
                                                        const Executor& executor);

}  // namespace meshkiln::fbx
