#include "formats/fbx/transforms/algebra.hpp"

#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "core/number.hpp"
#include "core/portable_math.hpp"

namespace meshkiln::fbx {
namespace {

std::array<int, 3> axes_of(RotationOrder order) {
  constexpr std::array<std::array<int, 3>, 6> axes{
      {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
  return axes[static_cast<std::size_t>(order)];
}

}  // namespace

Rotation from_euler(Vector degrees, RotationOrder order) {
  Rotation rotation = no_rotation;
  for (const int axis : axes_of(order)) {
    if (degrees[axis] == 0) continue;
    const auto [sine, cosine] = portable::sin_cos(degrees[axis] * (radians_per_degree / 2));
    const Vector direction(axis == 0 ? sine : 0, axis == 1 ? sine : 0, axis == 2 ? sine : 0);
    rotation = Rotation(cosine, direction) * rotation;
  }
  return rotation;
}

Vector to_euler(Rotation rotation, RotationOrder order) {
  const auto [first, second, third] = axes_of(order);
  const double sign = (first + 1) % 3 == second ? 1 : -1;
  const glm::dmat3 m = to_axes(rotation);
  const double cosine = portable::hypot(m[first][first], m[first][second]);
  Vector radians(0);
  radians[second] = portable::atan2(-sign * m[first][third], cosine);
  if (cosine > 1e-7) {
    radians[first] = portable::atan2(sign * m[second][third], m[third][third]);
    radians[third] = portable::atan2(sign * m[first][second], m[first][first]);
  } else {
    // The first and last axis coincide, so one angle does for both.
    radians[first] = portable::atan2(-sign * m[third][second], m[second][second]);
  }
  return radians / radians_per_degree;
}

Rotation blend(Rotation from, Rotation to, double share) {
  return glm::normalize(portable::slerp(from, to, share));
}

glm::dmat3 to_axes(Rotation rotation) { return glm::mat3_cast(rotation); }

Rotation to_rotation(const glm::dmat3& axes) { return glm::quat_cast(axes); }

Matrix compose(Vector translation, Rotation rotation, Vector scale) {
  Matrix matrix(to_axes(rotation));
  for (int axis = 0; axis < 3; ++axis) matrix[axis] *= scale[axis];
  matrix[3] = glm::dvec4(translation, 1);
  return matrix;
}

bool nearly_equal(const Matrix& a, const Matrix& b) {
  if (a == b) return true;
  for (int column = 0; column < 4; ++column) {
    const double size = glm::length(a[column]);
    if (!(glm::length(a[column] - b[column]) <= 1e-9 * size)) return false;
  }
  return true;
}

Quat narrow(Rotation rotation) {
  // What is left of a cancelled turn is rounding, which would hide that there is no rotation.
  const auto clean = [](double part) { return std::abs(part) < 1e-7 ? 0 : to_float(part); };
  const Rotation q = rotation.w < 0 ? -rotation : rotation;
  return normalize(Quat{clean(q.x), clean(q.y), clean(q.z), clean(q.w)});
}

Mat4 narrow(const Matrix& matrix) {
  Mat4 narrowed;
  for (int column = 0; column < 4; ++column) {
    for (int row = 0; row < 3; ++row) narrowed.m[column * 4 + row] = to_float(matrix[column][row]);
  }
  return narrowed;
}

std::array<double, 16> to_array(const Matrix& matrix) {
  std::array<double, 16> numbers{};
  for (int i = 0; i < 16; ++i) numbers[i] = matrix[i / 4][i % 4];
  return numbers;
}

}  // namespace meshkiln::fbx
