#include "formats/fbx/geometry/bake.hpp"

#include <algorithm>
#include <cmath>

#include "core/portable_math.hpp"

namespace meshkiln::fbx {

Bake::Bake(const std::array<double, 16>& matrix) : matrix_(matrix) {
  std::array<double, 3> sizes{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    sizes[axis] = portable::hypot(matrix[axis * 4], matrix[axis * 4 + 1], matrix[axis * 4 + 2]);
  }
  const auto [least, most] = std::ranges::minmax(sizes);
  if (!(most > 0) || !std::isfinite(most)) return;
  for (std::size_t i = 0; i < 12; ++i) for_tangents_.m[i] = static_cast<float>(matrix[i] / most);
  keeps_lengths_ = least > most * (1 - 1e-7);
  for_normals_ = keeps_lengths_ ? for_tangents_ : normal_matrix(for_tangents_);
  mirrors_ = determinant(for_tangents_) < 0;
}

void Bake::turn(const Mat4& matrix, std::span<float> vectors) const {
  if (matrix == Mat4()) return;
  const Mat4 local = matrix;
  for (std::size_t i = 0; i + 2 < vectors.size(); i += 3) {
    const Vec3 before{vectors[i], vectors[i + 1], vectors[i + 2]};
    Vec3 after = transform_vector(local, before);
    if (!keeps_lengths_) after = normalize(after) * length(before);
    vectors[i] = after.x;
    vectors[i + 1] = after.y;
    vectors[i + 2] = after.z;
  }
}

}  // namespace meshkiln::fbx
