#pragma once

#include <cstdint>

#include "meshkiln/scene.hpp"

namespace meshkiln {

/// What a physics engine needs, in the space of a node. Fields of other kinds are zero or empty.
struct CollisionShape {
  Collision kind = Collision::none;
  /// Moves and turns a box, sphere or capsule from the origin to its place. It never scales.
  Transform placement{};
  /// Of a box.
  Vec3 half_extents{};
  /// Of a sphere or capsule.
  float radius = 0;
  /// From a capsule's centre to that of either cap, along Y.
  float half_height = 0;
  /// Of a convex hull or a mesh: each point once, and counter-clockwise triangles over them.
  Array<Vec3> positions{};
  Array<std::uint32_t> indices{};
};

}  // namespace meshkiln
