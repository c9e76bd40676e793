#pragma once

// Plain value types, laid out as consecutive floats so that they copy into any engine's own.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>

#include "meshkiln/api.hpp"

namespace meshkiln {

struct Vec2 {
  float x = 0, y = 0;
  friend bool operator==(const Vec2&, const Vec2&) = default;
};

struct Vec3 {
  float x = 0, y = 0, z = 0;
  friend bool operator==(const Vec3&, const Vec3&) = default;
};

/// For places on a map, which floats cannot hold.
struct Vec3d {
  double x = 0, y = 0, z = 0;
  friend bool operator==(const Vec3d&, const Vec3d&) = default;
};

struct Vec4 {
  float x = 0, y = 0, z = 0, w = 0;
  friend bool operator==(const Vec4&, const Vec4&) = default;
};

/// A rotation. The default is none.
struct Quat {
  float x = 0, y = 0, z = 0, w = 1;
  friend bool operator==(const Quat&, const Quat&) = default;
};

/// Column-major, for column vectors: `m[12]` to `m[14]` translate. The default is the identity.
struct Mat4 {
  std::array<float, 16> m{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  friend bool operator==(const Mat4&, const Mat4&) = default;
};

/// Scales, then rotates, then translates.
struct Transform {
  Vec3 translation{};
  Quat rotation{};
  Vec3 scale{1, 1, 1};
  friend bool operator==(const Transform&, const Transform&) = default;
};

constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec2 operator*(Vec2 a, float s) { return {a.x * s, a.y * s}; }
constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
constexpr Vec3 operator*(Vec3 a, float s) { return {a.x * s, a.y * s, a.z * s}; }
constexpr Vec3& operator+=(Vec3& a, Vec3 b) { return a = a + b; }
constexpr Vec3d operator+(Vec3d a, Vec3d b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3d operator-(Vec3d a, Vec3d b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3d operator*(Vec3d a, double s) { return {a.x * s, a.y * s, a.z * s}; }

constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline float length(Vec3 v) { return std::sqrt(dot(v, v)); }
inline bool is_finite(Vec3 v) {
  return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

/// `v` at unit length, or `fallback` if it has no direction.
inline Vec3 normalize(Vec3 v, Vec3 fallback = {}) {
  // Doubles, because the square of a tiny triangle's normal underflows a float.
  const double x = v.x;
  const double y = v.y;
  const double z = v.z;
  const double size = std::sqrt(x * x + y * y + z * z);
  if (!(size > 0) || !std::isfinite(size)) return fallback;
  const double scale = 1 / size;
  return {static_cast<float>(x * scale), static_cast<float>(y * scale),
          static_cast<float>(z * scale)};
}

/// `q` at unit length, or no rotation if it is zero or not finite.
[[nodiscard]] MESHKILN_API Quat normalize(Quat q);
/// Rotates by `b`, then by `a`.
[[nodiscard]] MESHKILN_API Quat operator*(Quat a, Quat b);
[[nodiscard]] MESHKILN_API Vec3 rotate(Quat q, Vec3 v);
/// Blends unit rotations along the shorter arc.
[[nodiscard]] MESHKILN_API Quat slerp(Quat a, Quat b, float t);

/// Applies `b`, then `a`.
[[nodiscard]] MESHKILN_API Mat4 operator*(const Mat4& a, const Mat4& b);
[[nodiscard]] MESHKILN_API Mat4 to_matrix(const Transform& transform);
/// Of the upper 3 by 3. Negative when the matrix mirrors.
[[nodiscard]] MESHKILN_API float determinant(const Mat4& matrix);
/// Of an affine matrix. Empty if it flattens space.
[[nodiscard]] MESHKILN_API std::optional<Mat4> inverse(const Mat4& matrix);
/// Transforms normals, with `transform_vector`, up to their length. Works for flattening matrices.
[[nodiscard]] MESHKILN_API Mat4 normal_matrix(const Mat4& matrix);

constexpr Vec3 transform_vector(const Mat4& matrix, Vec3 v) {
  const auto& m = matrix.m;
  return {m[0] * v.x + m[4] * v.y + m[8] * v.z, m[1] * v.x + m[5] * v.y + m[9] * v.z,
          m[2] * v.x + m[6] * v.y + m[10] * v.z};
}

constexpr Vec3 transform_point(const Mat4& matrix, Vec3 p) {
  return transform_vector(matrix, p) + Vec3{matrix.m[12], matrix.m[13], matrix.m[14]};
}

/// An axis-aligned box. The default holds nothing.
struct Bounds {
  static constexpr float infinity = std::numeric_limits<float>::infinity();
  Vec3 min{infinity, infinity, infinity};
  Vec3 max{-infinity, -infinity, -infinity};

  [[nodiscard]] bool empty() const { return min.x > max.x; }
  [[nodiscard]] Vec3 size() const { return empty() ? Vec3{} : max - min; }
  [[nodiscard]] Vec3 center() const { return empty() ? Vec3{} : (min + max) * 0.5f; }

  void add(Vec3 p) {
    min = {std::min(min.x, p.x), std::min(min.y, p.y), std::min(min.z, p.z)};
    max = {std::max(max.x, p.x), std::max(max.y, p.y), std::max(max.z, p.z)};
  }

  void add(const Bounds& other) {
    if (other.empty()) return;
    add(other.min);
    add(other.max);
  }

  friend bool operator==(const Bounds&, const Bounds&) = default;
};

}  // namespace meshkiln
