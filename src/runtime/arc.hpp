#pragma once

// Blending rotations with square roots alone. That is quicker than `slerp`, and gives the same bits
// on every platform, which the choice of a compressed clip's keys depends on.

#include <cmath>

#include "meshkiln/math.hpp"

namespace meshkiln::runtime {

constexpr float quat_dot(Quat a, Quat b) {
  return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

/// `a * of_a + b * of_b`, at unit length. No rotation if that has no direction.
inline Quat unit_sum(Quat a, float of_a, Quat b, float of_b) {
  const Quat sum{a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
                 a.w * of_a + b.w * of_b};
  const float squared = quat_dot(sum, sum);
  if (!(squared > 0)) return {};
  const float scale = 1 / std::sqrt(squared);
  return {sum.x * scale, sum.y * scale, sum.z * scale, sum.w * scale};
}

inline Quat unit_quat(Quat q) {
  const float squared = quat_dot(q, q);
  if (!(squared > 0)) return {};
  const float scale = 1 / std::sqrt(squared);
  return {q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}

/// Within a few millionths of a radian of `slerp`.
inline Quat along_arc(Quat a, Quat b, float t) {
  float cosine = quat_dot(a, b);
  if (cosine < 0) {
    b = {-b.x, -b.y, -b.z, -b.w};
    cosine = -cosine;
  }
  // Three halvings bring any arc within reach of the series below.
  for (int i = 0; i < 3 && cosine < 0.98f; ++i) {
    const bool is_early = t < 0.5f;
    (is_early ? b : a) = unit_sum(a, 1, b, 1);
    t = is_early ? 2 * t : 2 * t - 1;
    cosine = quat_dot(a, b);
  }
  // The point of the chord that lies under that of the arc, to the second order in the angle.
  t += (2.0f / 3) * (1 - cosine) * t * (t - 0.5f) * (t - 1);
  return unit_sum(a, 1 - t, b, t);
}

}  // namespace meshkiln::runtime
