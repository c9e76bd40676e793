#pragma once

// The vector operations on x86-64, and their contracts on every processor. `Bits` is the width of a
// lane, and only the widths in use are there. Lanes are unsigned unless the name says otherwise. A
// mask is a vector whose lanes are each all ones or zero.

#include <immintrin.h>

#include <cstdint>
#include <cstring>

#include "core/hints.hpp"

// MSVC lets any function use any instruction.
#if defined(_MSC_VER) && !defined(__clang__)
#define MESHKILN_SIMD
#else
#define MESHKILN_SIMD __attribute__((target("avx2,bmi,bmi2,popcnt")))
#endif

/// An operation that every processor of the architecture has, so that any function may use it.
#define MESHKILN_BASELINE MESHKILN_ALWAYS_INLINE inline
#define MESHKILN_EXTENDED MESHKILN_ALWAYS_INLINE MESHKILN_SIMD inline

namespace meshkiln::simd {

using V128 = __m128i;
using V256 = __m256i;

// Making vectors.

MESHKILN_BASELINE V128 load_128(const void* at) {
  return _mm_loadu_si128(static_cast<const V128*>(at));
}
MESHKILN_EXTENDED V256 load_256(const void* at) {
  return _mm256_loadu_si256(static_cast<const V256*>(at));
}
MESHKILN_EXTENDED V256 load_aligned_256(const void* at) {
  return _mm256_load_si256(static_cast<const V256*>(at));
}

/// Eight bytes from each place. The last fill two lanes.
MESHKILN_EXTENDED V256 load_three_64s(const void* first, const void* second, const void* third) {
  long long a = 0, b = 0, c = 0;
  std::memcpy(&a, first, sizeof a);
  std::memcpy(&b, second, sizeof b);
  std::memcpy(&c, third, sizeof c);
  const V256 two = _mm256_blend_epi32(_mm256_set1_epi64x(a), _mm256_set1_epi64x(b), 0b1100);
  return _mm256_blend_epi32(two, _mm256_set1_epi64x(c), 0b1111'0000);
}

template <int Bits>
MESHKILN_BASELINE V128 repeat_128(int value) {
  if constexpr (Bits == 8) return _mm_set1_epi8(static_cast<char>(value));
  return Bits == 16 ? _mm_set1_epi16(static_cast<short>(value)) : _mm_set1_epi32(value);
}

template <int Bits>
MESHKILN_EXTENDED V256 repeat_256(int value) {
  if constexpr (Bits == 8) return _mm256_set1_epi8(static_cast<char>(value));
  return Bits == 16 ? _mm256_set1_epi16(static_cast<short>(value)) : _mm256_set1_epi32(value);
}

MESHKILN_BASELINE V128 from_32s(int a, int b, int c, int d) { return _mm_setr_epi32(a, b, c, d); }
MESHKILN_BASELINE V128 from_64s(std::uint64_t low, std::uint64_t high) {
  return _mm_set_epi64x(static_cast<long long>(high), static_cast<long long>(low));
}
MESHKILN_EXTENDED V256 from_64s(long long a, long long b, long long c, long long d) {
  return _mm256_setr_epi64x(a, b, c, d);
}
MESHKILN_EXTENDED V256 from_halves(V128 low, V128 high) { return _mm256_set_m128i(high, low); }
MESHKILN_EXTENDED V256 in_both_halves(V128 half) { return _mm256_broadcastsi128_si256(half); }

// Taking them apart.

MESHKILN_EXTENDED V128 low_half(V256 v) { return _mm256_castsi256_si128(v); }
MESHKILN_EXTENDED V128 high_half(V256 v) { return _mm256_extracti128_si256(v, 1); }
MESHKILN_BASELINE std::uint64_t low_64(V128 v) {
  return static_cast<std::uint64_t>(_mm_cvtsi128_si64(v));
}

template <int Lane>
MESHKILN_EXTENDED std::uint32_t lane_32(V128 v) {
  return static_cast<std::uint32_t>(Lane == 0 ? _mm_cvtsi128_si32(v) : _mm_extract_epi32(v, Lane));
}

MESHKILN_BASELINE void store(void* at, V128 v) { _mm_storeu_si128(static_cast<V128*>(at), v); }
MESHKILN_BASELINE void store_low_64(void* at, V128 v) { _mm_storeu_si64(at, v); }

template <int Lane>
MESHKILN_BASELINE void store_lane_32(void* at, V128 v) {
  _mm_storeu_si32(at, Lane == 0 ? v : _mm_shuffle_epi32(v, Lane));
}

/// Stores the first 12 bytes of each half, and may overwrite the 8 bytes after those 24.
MESHKILN_EXTENDED void store_twelves(void* at, V256 v) {
  _mm256_storeu_si256(static_cast<V256*>(at),
                      _mm256_permutevar8x32_epi32(v, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0)));
}

// Bitwise.

MESHKILN_BASELINE V128 bit_and(V128 a, V128 b) { return _mm_and_si128(a, b); }
MESHKILN_EXTENDED V256 bit_and(V256 a, V256 b) { return _mm256_and_si256(a, b); }
MESHKILN_BASELINE V128 bit_or(V128 a, V128 b) { return _mm_or_si128(a, b); }
MESHKILN_EXTENDED V256 bit_or(V256 a, V256 b) { return _mm256_or_si256(a, b); }
MESHKILN_BASELINE V128 bit_xor(V128 a, V128 b) { return _mm_xor_si128(a, b); }
/// a & ~b.
MESHKILN_EXTENDED V256 and_not(V256 a, V256 b) { return _mm256_andnot_si256(b, a); }
/// `yes` where the mask is set, and `no` elsewhere.
MESHKILN_EXTENDED V128 choose(V128 mask, V128 yes, V128 no) {
  return _mm_blendv_epi8(no, yes, mask);
}
MESHKILN_EXTENDED V256 choose(V256 mask, V256 yes, V256 no) {
  return _mm256_blendv_epi8(no, yes, mask);
}

/// A shift by `Bits` gives zero.
template <int Bits>
MESHKILN_BASELINE V128 shift_left(V128 v, int by) {
  return Bits == 16 ? _mm_slli_epi16(v, by) : _mm_slli_epi32(v, by);
}
template <int Bits>
MESHKILN_BASELINE V128 shift_right(V128 v, int by) {
  return Bits == 16 ? _mm_srli_epi16(v, by) : _mm_srli_epi32(v, by);
}
MESHKILN_EXTENDED V256 shift_right_32(V256 v, int by) { return _mm256_srli_epi32(v, by); }
MESHKILN_BASELINE V128 shift_right_signed_16(V128 v, int by) { return _mm_srai_epi16(v, by); }

// Arithmetic, which wraps around.

template <int Bits>
MESHKILN_BASELINE V128 add(V128 a, V128 b) {
  if constexpr (Bits == 8) return _mm_add_epi8(a, b);
  return Bits == 16 ? _mm_add_epi16(a, b) : _mm_add_epi32(a, b);
}
MESHKILN_EXTENDED V256 add_8(V256 a, V256 b) { return _mm256_add_epi8(a, b); }
MESHKILN_EXTENDED V256 add_64(V256 a, V256 b) { return _mm256_add_epi64(a, b); }
/// How much each byte of `a` is above that of `b`, or zero.
MESHKILN_EXTENDED V256 excess_8(V256 a, V256 b) { return _mm256_subs_epu8(a, b); }

/// Multiplies lanes of 8 or 16 bits by their weights, and adds each pair into a lane of twice the
/// width. No value, weight or sum may have its top bit set.
template <int Bits>
MESHKILN_EXTENDED V128 join_pairs(V128 v, V128 weights) {
  return Bits == 8 ? _mm_maddubs_epi16(v, weights) : _mm_madd_epi16(v, weights);
}
template <int Bits>
MESHKILN_EXTENDED V256 join_pairs(V256 v, V256 weights) {
  return Bits == 8 ? _mm256_maddubs_epi16(v, weights) : _mm256_madd_epi16(v, weights);
}

MESHKILN_EXTENDED V128 larger_32(V128 a, V128 b) { return _mm_max_epu32(a, b); }
template <int Bits>
MESHKILN_EXTENDED V256 larger(V256 a, V256 b) {
  if constexpr (Bits == 32) return _mm256_max_epu32(a, b);
  return Bits == 16 ? _mm256_max_epu16(a, b) : _mm256_max_epu8(a, b);
}

template <int Bits>
MESHKILN_EXTENDED std::uint32_t largest_lane(V256 v) {
  v = larger<Bits>(v, _mm256_permute2x128_si256(v, v, 1));
  v = larger<Bits>(v, _mm256_srli_si256(v, 8));
  v = larger<Bits>(v, _mm256_srli_si256(v, 4));
  if constexpr (Bits < 32) v = larger<Bits>(v, _mm256_srli_si256(v, 2));
  if constexpr (Bits < 16) v = larger<Bits>(v, _mm256_srli_si256(v, 1));
  return lane_32<0>(low_half(v)) & UINT32_MAX >> (32 - Bits);
}

// Comparing, and reading masks.

MESHKILN_BASELINE V128 equal_8(V128 a, V128 b) { return _mm_cmpeq_epi8(a, b); }
MESHKILN_EXTENDED V256 equal_8(V256 a, V256 b) { return _mm256_cmpeq_epi8(a, b); }
MESHKILN_BASELINE V128 equal_32(V128 a, V128 b) { return _mm_cmpeq_epi32(a, b); }
MESHKILN_EXTENDED V256 equal_64(V256 a, V256 b) { return _mm256_cmpeq_epi64(a, b); }
MESHKILN_BASELINE V128 greater_signed_8(V128 a, V128 b) { return _mm_cmpgt_epi8(a, b); }
MESHKILN_EXTENDED V256 greater_signed_8(V256 a, V256 b) { return _mm256_cmpgt_epi8(a, b); }

MESHKILN_EXTENDED bool is_zero(V256 v) { return _mm256_testz_si256(v, v) != 0; }
/// Whether any byte has its top bit set.
MESHKILN_EXTENDED bool has_top_bit(V256 v) { return _mm256_movemask_epi8(v) != 0; }
MESHKILN_EXTENDED bool has_top_bit(V256 a, V256 b) {
  return (_mm256_movemask_epi8(a) | _mm256_movemask_epi8(b)) != 0;
}

/// A bit for each byte of a mask, the first byte's lowest.
MESHKILN_BASELINE std::uint32_t bits_of(V128 mask) {
  return static_cast<std::uint32_t>(_mm_movemask_epi8(mask));
}
MESHKILN_EXTENDED std::uint32_t bits_of(V256 mask) {
  return static_cast<std::uint32_t>(_mm256_movemask_epi8(mask));
}
MESHKILN_EXTENDED std::uint64_t bits_of(V256 low, V256 high) {
  return bits_of(low) | std::uint64_t{bits_of(high)} << 32;
}
MESHKILN_BASELINE int bits_of_32s(V128 mask) { return _mm_movemask_ps(_mm_castsi128_ps(mask)); }

/// The quickest way to search a mask: `bits_per_mark` equal bits for each byte.
inline constexpr int bits_per_mark = 1;
inline constexpr std::uint32_t all_marks = 0xFFFF;
MESHKILN_BASELINE std::uint32_t marks_of(V128 mask) { return bits_of(mask); }

// Moving lanes. Those for 256 bits work on each half by itself, unless they say otherwise.

/// Each index is below 16, or has its top bit set and gives zero.
MESHKILN_EXTENDED V128 look_up(V128 table, V128 indices) {
  return _mm_shuffle_epi8(table, indices);
}
MESHKILN_EXTENDED V256 look_up(V256 table, V256 indices) {
  return _mm256_shuffle_epi8(table, indices);
}
/// The same for any index, of which bits 4 to 6 are ignored.
MESHKILN_EXTENDED V256 look_up_low_bits(V256 table, V256 indices) {
  return look_up(table, indices);
}

/// The 32-bit lanes of `a` and then of `b`, which are below 2^16, as lanes of 16 bits.
MESHKILN_EXTENDED V128 narrow_32s(V128 a, V128 b) { return _mm_packus_epi32(a, b); }
MESHKILN_EXTENDED V256 narrow_32s(V256 a, V256 b) { return _mm256_packus_epi32(a, b); }

/// Lanes of 8 or 16 bits from `a` and `b` in turn.
template <int Bits>
MESHKILN_BASELINE V128 interleave_low(V128 a, V128 b) {
  return Bits == 8 ? _mm_unpacklo_epi8(a, b) : _mm_unpacklo_epi16(a, b);
}
template <int Bits>
MESHKILN_BASELINE V128 interleave_high(V128 a, V128 b) {
  return Bits == 8 ? _mm_unpackhi_epi8(a, b) : _mm_unpackhi_epi16(a, b);
}

/// Zeros come in below.
template <int Bytes>
MESHKILN_BASELINE V128 move_up(V128 v) {
  return _mm_slli_si128(v, Bytes);
}
MESHKILN_BASELINE V128 repeat_last_32(V128 v) { return _mm_shuffle_epi32(v, 0xFF); }
/// Exchanges the second and third of the four.
MESHKILN_EXTENDED V256 swap_middle_64s(V256 v) {
  return _mm256_permute4x64_epi64(v, 0b11'01'10'00);
}

// The bits that masks give.

/// 64, or 32, if none is set.
MESHKILN_EXTENDED std::uint64_t lowest_bit(std::uint64_t bits) { return _tzcnt_u64(bits); }
MESHKILN_EXTENDED std::uint32_t lowest_bit(std::uint32_t bits) { return _tzcnt_u32(bits); }
MESHKILN_EXTENDED std::uint64_t without_lowest(std::uint64_t bits) { return _blsr_u64(bits); }
/// The lowest bit that is set, and all below it.
MESHKILN_EXTENDED std::uint64_t up_to_lowest(std::uint64_t bits) { return _blsmsk_u64(bits); }
/// `count` is below 64.
MESHKILN_EXTENDED std::uint64_t low_bits(std::uint64_t bits, std::uint64_t count) {
  return _bzhi_u64(bits, static_cast<unsigned>(count));
}
MESHKILN_EXTENDED std::uint64_t count_bits(std::uint64_t bits) {
  return static_cast<std::uint64_t>(_mm_popcnt_u64(bits));
}

/// `carry` is 0 or 1, and is replaced.
MESHKILN_BASELINE std::uint64_t add_with_carry(std::uint64_t a, std::uint64_t b,
                                               unsigned char& carry) {
  unsigned long long sum = 0;
  carry = _addcarry_u64(carry, a, b, &sum);
  return sum;
}

}  // namespace meshkiln::simd

#undef MESHKILN_BASELINE
#undef MESHKILN_EXTENDED
