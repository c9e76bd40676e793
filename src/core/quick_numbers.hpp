#pragma once

// The numbers that exporters write, read eight digits at a time in a 64-bit register. Anything
// else is declined and left to `parse_number`, which gives the same bits.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/hints.hpp"
#include "core/simd.hpp"

namespace meshkiln {

/// Sets `value` to digits / 10^decimals, correctly rounded, or returns false.
///
/// Powers up to 10^22 and digits up to 2^53 are exact as doubles, so their quotient is the nearest
/// double. With larger digits it is off by less than two units in its last place. Rounding it again
/// gives the nearest float unless a tie between two floats lies that near, and then it is declined.
template <class Float>
bool round_decimal(bool negative, std::uint64_t digits, std::size_t decimals, Float& value) {
  static constexpr std::array powers{1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                     1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                     1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  constexpr bool is_double = sizeof(Float) == sizeof(double);
  constexpr std::uint64_t largest = is_double ? std::uint64_t{1} << 53 : INT64_MAX;
  if (digits > largest || decimals >= powers.size()) return false;
  const auto bits = std::bit_cast<std::uint64_t>(
      static_cast<double>(static_cast<std::int64_t>(digits)) / powers[decimals]);
  value = static_cast<Float>(std::bit_cast<double>(bits | std::uint64_t{negative} << 63));
  // A float drops the low 29 bits, which are 2^28 at a tie. This takes four units either way.
  return is_double || ((bits - 0x0FFFFFFC) & 0x1FFFFFF8) != 0;
}

#if MESHKILN_HAS_SIMD
/// `round_decimal` for four numbers with a whole part below 10^7 and eight decimals. It need not
/// decline: such a number that is no tie is over 10^-15 of itself from one, which is four units.
/// `positive` is a mask of 64-bit lanes. The others have 32 bits, and those returned are floats.
MESHKILN_SIMD inline simd::V128 round_decimals(simd::V256 positive, simd::V128 wholes,
                                               simd::V128 decimals) {
#ifdef MESHKILN_AVX2
  const __m256d power = _mm256_set1_pd(1e8);
  const __m256d digits =
      _mm256_add_pd(_mm256_mul_pd(_mm256_cvtepi32_pd(wholes), power), _mm256_cvtepi32_pd(decimals));
  const __m256d signs = _mm256_andnot_pd(_mm256_castsi256_pd(positive), _mm256_set1_pd(-0.0));
  return _mm_castps_si128(_mm256_cvtpd_ps(_mm256_or_pd(_mm256_div_pd(digits, power), signs)));
#else
  const auto rounded = [](uint32x2_t whole, uint32x2_t part) {
    const uint64x2_t digits = vmlal_n_u32(vmovl_u32(part), whole, 100'000'000);
    return vcvt_f32_f64(vdivq_f64(vcvtq_f64_u64(digits), vdupq_n_f64(1e8)));
  };
  const float32x4_t sizes = vcombine_f32(
      rounded(vget_low_u32(simd::as_32s(wholes)), vget_low_u32(simd::as_32s(decimals))),
      rounded(vget_high_u32(simd::as_32s(wholes)), vget_high_u32(simd::as_32s(decimals))));
  const uint32x4_t keeps = vuzp1q_u32(simd::as_32s(positive.low), simd::as_32s(positive.high));
  return vreinterpretq_u8_f32(vbslq_f32(keeps, sizes, vnegq_f32(sizes)));
#endif
}
#endif

inline constexpr std::uint64_t in_each_byte = 0x0101010101010101;

/// Eight characters, with each digit turned into its value.
inline std::uint64_t load_digits(const char* text) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  return word ^ '0' * in_each_byte;
}

/// The lowest bit set, if any, is the top one of the first byte above 9.
constexpr std::uint64_t mark_non_digits(std::uint64_t word) {
  return ((word + 118 * in_each_byte) | word) & 0x80 * in_each_byte;
}

/// Joins neighbouring digits into pairs, fours and all eight.
constexpr std::uint32_t join_eight_digits(std::uint64_t word) {
  word = (word * (10 * 256 + 1) >> 8) & 0x00FF00FF00FF00FF;
  word = (word * (100 * 65536 + 1) >> 16) & 0x0000FFFF0000FFFF;
  return static_cast<std::uint32_t>(word * (10000 * (std::uint64_t{1} << 32) + 1) >> 32);
}

struct Digits {
  std::uint32_t value;
  /// 0 to 8. With 8, more may follow.
  unsigned count;
};

/// Reads eight bytes.
MESHKILN_ALWAYS_INLINE inline Digits quick_digits(const char* text) {
  const std::uint64_t word = load_digits(text);
  const unsigned count = static_cast<unsigned>(std::countr_zero(mark_non_digits(word))) / 8;
  if (count == 0) return {0, 0};
  return {join_eight_digits(word << (64 - 8 * count)), count};
}

/// How many bytes `quick_number` may read.
inline constexpr std::ptrdiff_t quick_reach = 48;

/// Reads "-123.456" or "1.5e-07", with up to 8 digits before the point and 18 significant ones.
/// Returns its end, at a character that `Ends` accepts, or null. `value` may change either way.
template <bool (*Ends)(char), class Float>
MESHKILN_ALWAYS_INLINE inline const char* quick_number(const char* text, Float& value) {
  static constexpr std::array<std::uint64_t, 9> scales{
      1, 10, 100, 1'000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000};
  const bool negative = *text == '-';
  text += negative ? 1 : 0;

  const auto first = static_cast<std::uint32_t>(*text - '0');
  const Digits whole = first < 10 && text[1] == '.' ? Digits{first, 1} : quick_digits(text);
  if (whole.count == 0) return nullptr;
  text += whole.count;
  Digits part = *text == '.' ? quick_digits(++text) : Digits{0, 0};
  text += part.count;
  std::uint64_t digits = whole.value * scales[part.count] + part.value;
  std::size_t decimals = part.count;
  if (Ends(*text)) return round_decimal(negative, digits, decimals, value) ? text : nullptr;

  for (; part.count == 8 && decimals <= 16; decimals += part.count, text += part.count) {
    part = quick_digits(text);
    if (digits >= 10'000'000'000 * scales[8 - part.count]) return nullptr;
    digits = digits * scales[part.count] + part.value;
  }
  if ((*text | 0x20) == 'e' && (text[1] == '-' || text[1] == '+')) {
    part = quick_digits(text + 2);
    if (part.count == 0) return nullptr;
    // Fewer than no decimals wrap around to too many.
    decimals = text[1] == '-' ? decimals + part.value : decimals - part.value;
    text += 2 + part.count;
  }
  return Ends(*text) && round_decimal(negative, digits, decimals, value) ? text : nullptr;
}

}  // namespace meshkiln
