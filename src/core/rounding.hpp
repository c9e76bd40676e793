#pragma once

// What exporters' arithmetic and short decimals do to numbers from 0 to 1. It is no warning.

#include <cmath>

namespace meshkiln {

/// Less than half a step of a byte.
inline constexpr float rounding_error = 1e-3f;

/// False for NaN.
[[nodiscard]] inline bool rounds_to_zero(float value) { return std::abs(value) <= rounding_error; }

/// Whether more than rounding puts it below 0 or above 1.
[[nodiscard]] inline bool is_beyond_unit_range(float value) {
  return value < -rounding_error || value > 1 + rounding_error;
}

}  // namespace meshkiln
