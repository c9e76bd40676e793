#pragma once

#include <array>
#include <span>

#include "meshkiln/math.hpp"
#include "scene/far_origin.hpp"

namespace meshkiln::fbx {

/// The transform that is baked into a mesh: its node's basis after its geometric transform.
class Bake {
 public:
  /// Column by column.
  explicit Bake(const std::array<double, 16>& matrix);

  [[nodiscard]] bool mirrors() const { return mirrors_; }

  /// These read three numbers. The result may not be finite.
  [[nodiscard]] Vec3d exact_point(const double* p) const {
    return transform_point(matrix_, {p[0], p[1], p[2]});
  }
  [[nodiscard]] Vec3 point(const double* p) const { return apply(p, 1); }
  [[nodiscard]] Vec3 offset(const double* p) const { return apply(p, 0); }

  /// These change three floats at a time, and keep each vector's length.
  void turn_normals(std::span<float> normals) const { turn(for_normals_, normals); }
  void turn_tangents(std::span<float> tangents) const { turn(for_tangents_, tangents); }

 private:
  [[nodiscard]] Vec3 apply(const double* p, double w) const {
    const auto& m = matrix_;
    return {static_cast<float>(m[0] * p[0] + m[4] * p[1] + m[8] * p[2] + m[12] * w),
            static_cast<float>(m[1] * p[0] + m[5] * p[1] + m[9] * p[2] + m[13] * w),
            static_cast<float>(m[2] * p[0] + m[6] * p[1] + m[10] * p[2] + m[14] * w)};
  }
  void turn(const Mat4& matrix, std::span<float> vectors) const;

  std::array<double, 16> matrix_;
  /// Without the unit and the translation.
  Mat4 for_tangents_;
  Mat4 for_normals_;
  bool mirrors_ = false;
  bool keeps_lengths_ = true;
};

}  // namespace meshkiln::fbx
