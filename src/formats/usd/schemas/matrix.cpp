#include "formats/usd/schemas/matrix.hpp"

#include "scene/decompose.hpp"

namespace meshkiln::usd {
namespace {

Vector widen(Vec3 v) { return {v.x, v.y, v.z}; }
Rotation widen(Quat q) { return {q.w, q.x, q.y, q.z}; }
Vec3 narrow_vector(Vector v) { return {to_float(v.x), to_float(v.y), to_float(v.z)}; }

}  // namespace

Matrix matrix_from(const double* numbers) {
  Matrix matrix(1);
  for (int i = 0; i < 16; ++i) {
    if (i % 4 != 3) matrix[i / 4][i % 4] = numbers[i];
  }
  return matrix;
}

Rotation rotation_from(const double* numbers) {
  const Rotation q(numbers[3], numbers[0], numbers[1], numbers[2]);
  const double size = glm::length(q);
  return std::isnormal(size) ? q / size : Rotation(1, 0, 0, 0);
}

Affine affine_of(const Matrix& matrix) {
  constexpr double largest = 3.4e38;
  Affine numbers{};
  for (int i = 0; i < 16; ++i) {
    const double number = matrix[i / 4][i % 4];
    numbers[i] = std::isnan(number) ? 0 : std::clamp(number, -largest, largest);
  }
  return numbers;
}

Placement placement_of(const Matrix& matrix) {
  const Affine numbers = affine_of(matrix);
  const Decomposed parts = decompose(numbers);
  Placement placement{{numbers[12], numbers[13], numbers[14]},
                      widen(parts.outer.rotation),
                      widen(parts.outer.scale)};
  if (parts.inner) placement.inner = widen(parts.inner->rotation);
  return placement;
}

Matrix matrix_of(const Placement& placement) {
  Matrix matrix = glm::mat4_cast(placement.rotation);
  for (int i = 0; i < 3; ++i) matrix[i] *= placement.scale[i];
  matrix[3] = {placement.translation, 1};
  return placement.inner ? matrix * glm::mat4_cast(*placement.inner) : matrix;
}

Matrix matrix_of(const Transform& transform) { return matrix_from(to_affine(transform).data()); }

Transform narrow(const Placement& placement) {
  const Rotation& q = placement.rotation;
  return {narrow_vector(placement.translation),
          {to_float(q.x), to_float(q.y), to_float(q.z), to_float(q.w)},
          narrow_vector(placement.scale)};
}

Mat4 narrow(const Matrix& matrix) {
  Mat4 result;
  std::ranges::transform(affine_of(matrix), result.m.begin(), to_float);
  return result;
}

}  // namespace meshkiln::usd
