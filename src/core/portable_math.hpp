#pragma once

// Elementary functions that give the same bits on every platform, as those of <cmath> do not.
// Whatever reaches a file is computed with these. They use only operations that IEEE 754 defines
// exactly, and are within three units in the last place unless they say otherwise.

#include <concepts>

namespace meshkiln::portable {

/// Beyond a million radians, the error is that of the angle's own last place.
[[nodiscard]] double sin(double radians);
[[nodiscard]] double cos(double radians);
struct SineAndCosine {
  double sine, cosine;
};
/// The same bits as the two give, in less time.
[[nodiscard]] SineAndCosine sin_cos(double radians);
[[nodiscard]] double tan(double radians);
[[nodiscard]] double asin(double sine);
[[nodiscard]] double acos(double cosine);
[[nodiscard]] double atan(double slope);
[[nodiscard]] double atan2(double y, double x);
[[nodiscard]] double log(double x);
[[nodiscard]] double cbrt(double x);
[[nodiscard]] double hypot(double x, double y);

/// NaN for a negative base. The error grows with the logarithm of the result, and is far below the
/// last place of a float.
[[nodiscard]] double pow(double base, double exponent);

template <std::floating_point T>
[[nodiscard]] T hypot(T x, T y, T z);

[[nodiscard]] inline float sin(float x) { return static_cast<float>(sin(double{x})); }
[[nodiscard]] inline float cos(float x) { return static_cast<float>(cos(double{x})); }
[[nodiscard]] inline float tan(float x) { return static_cast<float>(tan(double{x})); }
[[nodiscard]] inline float acos(float x) { return static_cast<float>(acos(double{x})); }
[[nodiscard]] inline float atan(float x) { return static_cast<float>(atan(double{x})); }
[[nodiscard]] inline float cbrt(float x) { return static_cast<float>(cbrt(double{x})); }
[[nodiscard]] inline float atan2(float y, float x) {
  return static_cast<float>(atan2(double{y}, double{x}));
}
[[nodiscard]] inline float hypot(float x, float y) {
  return static_cast<float>(hypot(double{x}, double{y}));
}
[[nodiscard]] inline float pow(float base, float exponent) {
  return static_cast<float>(pow(double{base}, double{exponent}));
}

/// The blend of two of GLM's quaternions of doubles, along the shorter arc.
template <class Rotation>
[[nodiscard]] Rotation slerp(const Rotation& from, Rotation to, double share) {
  double cosine = dot(from, to);
  if (cosine < 0) {
    to = -to;
    cosine = -cosine;
  }
  if (cosine > 1 - 0x1p-52) return from * (1 - share) + to * share;
  const double angle = acos(cosine);
  return (from * sin((1 - share) * angle) + to * sin(share * angle)) / sin(angle);
}

}  // namespace meshkiln::portable
