#pragma once

#include <glm/gtc/quaternion.hpp>
#include <optional>
#include <span>

#include "scene/far_origin.hpp"

namespace meshkiln::usd {

/// USD's matrices have rows for row vectors, which is the same order of numbers.
using Matrix = glm::dmat4;
using Vector = glm::dvec3;
using Rotation = glm::dquat;

/// Scales, then rotates, then translates.
struct Placement {
  Vector translation{0};
  Rotation rotation{1, 0, 0, 0};
  Vector scale{1};
  /// Set for a shear: a rotation that comes before all three, and needs a node of its own.
  std::optional<Rotation> inner{};
};

/// From 16 numbers.
[[nodiscard]] Matrix matrix_from(const double* numbers);
/// From x, y, z and w. At unit length, or no rotation.
[[nodiscard]] Rotation rotation_from(const double* numbers);

[[nodiscard]] Placement placement_of(const Matrix& matrix);
[[nodiscard]] Matrix matrix_of(const Placement& placement);
[[nodiscard]] Matrix matrix_of(const Transform& transform);
[[nodiscard]] Affine affine_of(const Matrix& matrix);

// What a float cannot hold becomes the nearest that it can.
/// Without its `inner`.
[[nodiscard]] Transform narrow(const Placement& placement);
[[nodiscard]] Mat4 narrow(const Matrix& matrix);

}  // namespace meshkiln::usd
