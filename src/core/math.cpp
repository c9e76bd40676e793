#include "meshkiln/math.hpp"

#include <cstddef>

#include "core/portable_math.hpp"

namespace meshkiln {
namespace {

using Column = std::array<double, 3>;

Column column(const Mat4& matrix, std::size_t i) {
  return {matrix.m[4 * i], matrix.m[4 * i + 1], matrix.m[4 * i + 2]};
}

Column cross(const Column& a, const Column& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

double dot(const Column& a, const Column& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/// The columns of the inverse transpose, times the determinant.
std::array<Column, 3> cofactors(const Mat4& matrix) {
  const Column x = column(matrix, 0);
  const Column y = column(matrix, 1);
  const Column z = column(matrix, 2);
  return {cross(y, z), cross(z, x), cross(x, y)};
}

}  // namespace

Quat normalize(Quat q) {
  const double x = q.x;
  const double y = q.y;
  const double z = q.z;
  const double w = q.w;
  const double size = std::sqrt(x * x + y * y + z * z + w * w);
  if (!(size > 0) || !std::isfinite(size)) return {};
  const double scale = 1 / size;
  return {static_cast<float>(x * scale), static_cast<float>(y * scale),
          static_cast<float>(z * scale), static_cast<float>(w * scale)};
}

Quat operator*(Quat a, Quat b) {
  return {
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

Vec3 rotate(Quat q, Vec3 v) {
  const Vec3 axis{q.x, q.y, q.z};
  const Vec3 twice = cross(axis, v) * 2;
  return v + twice * q.w + cross(axis, twice);
}

Quat slerp(Quat a, Quat b, float t) {
  const float cosine = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
  float from = 1 - t;
  float to = t;
  // Near zero the sines lose precision, and a straight blend is within a millionth of a radian.
  if (std::abs(cosine) < 0.9995f) {
    const float angle = portable::acos(std::abs(cosine));
    from = portable::sin(from * angle);
    to = portable::sin(to * angle);
  }
  if (cosine < 0) to = -to;
  return normalize(Quat{a.x * from + b.x * to, a.y * from + b.y * to, a.z * from + b.z * to,
                        a.w * from + b.w * to});
}

Mat4 operator*(const Mat4& a, const Mat4& b) {
  Mat4 product;
  for (std::size_t c = 0; c < 16; c += 4) {
    for (std::size_t row = 0; row < 4; ++row) {
      product.m[c + row] = a.m[row] * b.m[c] + a.m[4 + row] * b.m[c + 1] +
                           a.m[8 + row] * b.m[c + 2] + a.m[12 + row] * b.m[c + 3];
    }
  }
  return product;
}

Mat4 to_matrix(const Transform& transform) {
  const auto [x, y, z, w] = transform.rotation;
  // Dividing by the squared length lets a rotation that is not quite of unit length stay rigid.
  const float squared = x * x + y * y + z * z + w * w;
  const float k = squared > 0 ? 2 / squared : 0;
  const Vec3 right =
      Vec3{1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w)} * transform.scale.x;
  const Vec3 up =
      Vec3{k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w)} * transform.scale.y;
  const Vec3 back =
      Vec3{k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y)} * transform.scale.z;
  const Vec3 move = transform.translation;
  return {{right.x, right.y, right.z, 0, up.x, up.y, up.z, 0, back.x, back.y, back.z, 0, move.x,
           move.y, move.z, 1}};
}

float determinant(const Mat4& matrix) {
  const double exact = dot(column(matrix, 0), cofactors(matrix)[0]);
  // A tiny scale must not lose the sign, nor a huge one overflow.
  const double size = std::clamp<double>(std::abs(exact), std::numeric_limits<float>::min(),
                                         std::numeric_limits<float>::max());
  return exact == 0 ? 0 : static_cast<float>(std::copysign(size, exact));
}

std::optional<Mat4> inverse(const Mat4& matrix) {
  const std::array<Column, 3> rows = cofactors(matrix);
  const double scale = 1 / dot(column(matrix, 0), rows[0]);
  Mat4 result;
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t c = 0; c < 4; ++c) {
      const double value = (c < 3 ? rows[row][c] : -dot(rows[row], column(matrix, 3))) * scale;
      if (!(std::abs(value) <= std::numeric_limits<float>::max())) return std::nullopt;
      result.m[4 * c + row] = static_cast<float>(value);
    }
  }
  return result;
}

Mat4 normal_matrix(const Mat4& matrix) {
  const std::array<Column, 3> columns = cofactors(matrix);
  double largest = 0;
  for (const Column& c : columns) largest = std::max(largest, std::sqrt(dot(c, c)));
  if (!(largest > 0) || !std::isfinite(largest)) return {};

  const double scale = (dot(column(matrix, 0), columns[0]) < 0 ? -1 : 1) / largest;
  Mat4 result;
  for (std::size_t c = 0; c < 3; ++c) {
    for (std::size_t row = 0; row < 3; ++row) {
      result.m[4 * c + row] = static_cast<float>(columns[c][row] * scale);
    }
  }
  return result;
}

}  // namespace meshkiln
