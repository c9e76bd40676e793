#pragma once

// Computed normals must follow the morph targets, or a morphed mesh is shaded as if at rest.

#include <cstdint>
#include <span>

#include "meshkiln/executor.hpp"
#include "meshkiln/mesh.hpp"

namespace meshkiln {

/// Which vertices keep one normal between them as they move.
enum class SharedNormals : std::uint8_t {
  none,
  /// Those with the same position and normal, as on both sides of a UV seam or a material's border.
  equal,
};

/// Where triangles have generated normals, gives normal offsets to each morph target that has none.
/// `primitives` are of one mesh. No vertex is split, so the creases are those of the rest shape.
void add_normal_offsets(std::span<Primitive> primitives, SharedNormals shared,
                        const Executor& executor);

/// The same for meshes that are being loaded, within `Limits::decoded_bytes`.
void add_normal_offsets(std::span<Mesh> meshes, const Executor& executor);

}  // namespace meshkiln
