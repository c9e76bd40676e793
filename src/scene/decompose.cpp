#include "scene/decompose.hpp"

#include <algorithm>
#include <functional>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include "core/number.hpp"
#include "core/portable_math.hpp"

namespace meshkiln {
namespace {

/// Axes whose cosine is below this are square: matrices are often written with six digits.
constexpr double shear_tolerance = 2e-5;

Vec3 narrow(const glm::dvec3& v) { return {to_float(v.x), to_float(v.y), to_float(v.z)}; }

Quat to_quat(const glm::dmat3& rotation) {
  const glm::dquat q = glm::quat_cast(rotation);
  return normalize(Quat{to_float(q.x), to_float(q.y), to_float(q.z), to_float(q.w)});
}

bool are_square(const glm::dvec3& a, const glm::dvec3& b, double tolerance) {
  return std::abs(glm::dot(a, b)) <= tolerance * glm::length(a) * glm::length(b);
}

bool are_square(const glm::dmat3& axes, double tolerance) {
  return are_square(axes[0], axes[1], tolerance) && are_square(axes[1], axes[2], tolerance) &&
         are_square(axes[2], axes[0], tolerance);
}

/// One-sided Jacobi: turns pairs of columns until all are square, and returns the rotation V with
/// `axes(after) = axes(before) * V`.
glm::dmat3 make_square(glm::dmat3& axes) {
  glm::dmat3 turned(1);
  for (int step = 0; step < 60 && !are_square(axes, 1e-12); ++step) {
    const int a = step % 3;
    const int b = (a + 1) % 3;
    const double difference = glm::dot(axes[a], axes[a]) - glm::dot(axes[b], axes[b]);
    const double twice_dot = 2 * glm::dot(axes[a], axes[b]);
    if (twice_dot == 0) continue;
    const double angle = portable::atan(twice_dot / difference) / 2;
    for (glm::dmat3* matrix : {&axes, &turned}) {
      const glm::dvec3 first = (*matrix)[a];
      (*matrix)[a] = portable::cos(angle) * first + portable::sin(angle) * (*matrix)[b];
      (*matrix)[b] = portable::cos(angle) * (*matrix)[b] - portable::sin(angle) * first;
    }
  }
  return turned;
}

/// The unit vector square to `normal` that is nearest to `wanted`, or else any.
glm::dvec3 square_to(const glm::dvec3& normal, const glm::dvec3& wanted) {
  const glm::dvec3 rest = wanted - normal * glm::dot(wanted, normal);
  if (glm::length(rest) > 1e-6 * glm::length(wanted)) return glm::normalize(rest);
  return square_to(normal, std::abs(normal.x) < 0.5 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0));
}

/// The rotation and scale of square axes, of which any may be zero.
Transform split_square(glm::dmat3 axes) {
  glm::dvec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
  if (glm::determinant(axes) < 0) {
    // Mirroring the axis that points most against itself leaves the smallest rotation.
    int mirrored = 0;
    for (int i = 1; i < 3; ++i) {
      if (axes[i][i] / scale[i] < axes[mirrored][mirrored] / scale[mirrored]) mirrored = i;
    }
    axes[mirrored] = -axes[mirrored];
    scale[mirrored] = -scale[mirrored];
  }

  std::array order{0, 1, 2};
  std::ranges::stable_sort(order, std::greater(), [&](int i) { return std::abs(scale[i]); });
  const auto [longest, middle, shortest] = order;
  glm::dmat3 rotation(1);
  if (scale[longest] != 0) rotation[longest] = glm::normalize(axes[longest]);
  rotation[middle] =
      square_to(rotation[longest], scale[middle] != 0 ? axes[middle] : rotation[middle]);
  rotation[shortest] = glm::cross(rotation[(shortest + 1) % 3], rotation[(shortest + 2) % 3]);
  return {.rotation = to_quat(rotation), .scale = narrow(scale)};
}

}  // namespace

Decomposed decompose(const std::array<double, 16>& matrix) {
  // Clamped to the range of a float, so that no product below overflows.
  const auto column = [&](std::size_t i) {
    constexpr double largest = std::numeric_limits<float>::max();
    return glm::clamp(glm::dvec3(matrix[4 * i], matrix[4 * i + 1], matrix[4 * i + 2]), -largest,
                      largest);
  };
  glm::dmat3 axes(column(0), column(1), column(2));
  Decomposed parts;
  if (!are_square(axes, shear_tolerance)) {
    parts.inner = Transform{.rotation = to_quat(glm::transpose(make_square(axes)))};
  }
  parts.outer = split_square(axes);
  parts.outer.translation = narrow(column(3));
  return parts;
}

Decomposed decompose(const Mat4& matrix) {
  std::array<double, 16> wide{};
  std::ranges::copy(matrix.m, wide.begin());
  return decompose(wide);
}

}  // namespace meshkiln
