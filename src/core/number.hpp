#pragma once

// Numbers in text formats, whatever the locale.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <string_view>

namespace meshkiln {

inline constexpr double radians_per_degree = std::numbers::pi / 180;

/// Whether "1,5" is one number. It is not where commas separate values.
enum class DecimalComma : std::uint8_t { no, yes };

/// Reads a correctly rounded number at `first`, and returns its end, or null if there is none.
///
/// Takes a sign, ".5", "2.", exponents, and the C runtimes' spellings of NaN and infinity such as
/// "nan(ind)" and "1.#INF". A value past the type's range becomes infinity or zero.
[[nodiscard]] const char* parse_number(const char* first, const char* last, float& value,
                                       DecimalComma comma);
[[nodiscard]] const char* parse_number(const char* first, const char* last, double& value,
                                       DecimalComma comma);

/// Whether all of `word` is a number, which may have a decimal comma. It is faster for being
/// allowed to read on to `readable_end`.
template <class Float>
[[nodiscard]] bool parse_word(std::string_view word, const char* readable_end, Float& value);

/// Reads a signed decimal integer like `parse_number`. A value past the range is clamped.
[[nodiscard]] const char* parse_integer(const char* first, const char* last, std::int64_t& value);

/// The nearest finite float. NaN becomes zero.
[[nodiscard]] inline float to_float(double number) {
  constexpr double largest = 3.4e38;
  return std::isnan(number) ? 0 : static_cast<float>(std::clamp(number, -largest, largest));
}

}  // namespace meshkiln
