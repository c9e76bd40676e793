#pragma once

// Boxes, spheres and capsules around all points of a surface that has some. Each recovers the
// solid that a modelling tool tessellated, however it was turned.

#include "meshkiln/collision.hpp"
#include "steps/node_surface.hpp"

namespace meshkiln::step {

[[nodiscard]] CollisionShape fit_box(const Shell& shell);
[[nodiscard]] CollisionShape fit_sphere(const Shell& shell);
[[nodiscard]] CollisionShape fit_capsule(const Shell& shell);

}  // namespace meshkiln::step
