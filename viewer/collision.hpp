#pragma once

#include "meshkiln/runtime/scene.hpp"

namespace meshkiln::viewer {

/// Triangles that show a shape in the space of its node. A box, sphere or capsule is made from its
/// dimensions, so this is what a physics engine gets, and not what the artist drew.
[[nodiscard]] runtime::MeshAsset shape_mesh(const CollisionShape& shape);

}  // namespace meshkiln::viewer
