#pragma once

// The transfer function of IEC 61966-2-1, from 0 to 1 on both sides.

#include <cmath>

#include "core/portable_math.hpp"

namespace meshkiln {

[[nodiscard]] inline float srgb_to_linear(float encoded) {
  return encoded <= 0.04045f ? encoded / 12.92f : portable::pow((encoded + 0.055f) / 1.055f, 2.4f);
}

[[nodiscard]] inline float linear_to_srgb(float linear) {
  if (linear <= 0.0031308f) return linear * 12.92f;
  // In floats, white would come out below 1.
  return static_cast<float>(1.055 * portable::pow(double{linear}, 1 / 2.4) - 0.055);
}

}  // namespace meshkiln
