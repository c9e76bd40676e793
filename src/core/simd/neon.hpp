#pragma once

// The operations of avx2.hpp, in the same order, for ARM64. Every such processor has NEON. Its
// registers hold 128 bits, so a vector of 256 is two of them.

#include <arm_neon.h>

#include <bit>
#include <cstdint>
#include <cstring>

#include "core/hints.hpp"

#define MESHKILN_SIMD
#define MESHKILN_BASELINE MESHKILN_ALWAYS_INLINE inline

namespace meshkiln::simd {

using V128 = uint8x16_t;
struct V256 {
  V128 low, high;
};

// NEON has a type for each width of lane. These change only the type.

MESHKILN_BASELINE uint16x8_t as_16s(V128 v) { return vreinterpretq_u16_u8(v); }
MESHKILN_BASELINE uint32x4_t as_32s(V128 v) { return vreinterpretq_u32_u8(v); }
MESHKILN_BASELINE uint64x2_t as_64s(V128 v) { return vreinterpretq_u64_u8(v); }
MESHKILN_BASELINE V128 of_16s(uint16x8_t v) { return vreinterpretq_u8_u16(v); }
MESHKILN_BASELINE V128 of_32s(uint32x4_t v) { return vreinterpretq_u8_u32(v); }
MESHKILN_BASELINE V128 of_64s(uint64x2_t v) { return vreinterpretq_u8_u64(v); }

// Making vectors.

MESHKILN_BASELINE V128 load_128(const void* at) {
  return vld1q_u8(static_cast<const std::uint8_t*>(at));
}
MESHKILN_BASELINE V256 load_256(const void* at) {
  return {load_128(at), load_128(static_cast<const std::uint8_t*>(at) + 16)};
}
MESHKILN_BASELINE V256 load_aligned_256(const void* at) { return load_256(at); }

MESHKILN_BASELINE V256 load_three_64s(const void* first, const void* second, const void* third) {
  const uint8x8_t a = vld1_u8(static_cast<const std::uint8_t*>(first));
  const uint8x8_t b = vld1_u8(static_cast<const std::uint8_t*>(second));
  const uint8x8_t c = vld1_u8(static_cast<const std::uint8_t*>(third));
  return {vcombine_u8(a, b), vcombine_u8(c, c)};
}

template <int Bits>
MESHKILN_BASELINE V128 repeat_128(int value) {
  if constexpr (Bits == 8) return vdupq_n_u8(static_cast<std::uint8_t>(value));
  return Bits == 16 ? of_16s(vdupq_n_u16(static_cast<std::uint16_t>(value)))
                    : of_32s(vdupq_n_u32(static_cast<std::uint32_t>(value)));
}

template <int Bits>
MESHKILN_BASELINE V256 repeat_256(int value) {
  return {repeat_128<Bits>(value), repeat_128<Bits>(value)};
}

MESHKILN_BASELINE V128 from_64s(std::uint64_t low, std::uint64_t high) {
  return vcombine_u8(vcreate_u8(low), vcreate_u8(high));
}
MESHKILN_BASELINE V128 from_32s(int a, int b, int c, int d) {
  return from_64s(static_cast<std::uint32_t>(a) | static_cast<std::uint64_t>(b) << 32,
                  static_cast<std::uint32_t>(c) | static_cast<std::uint64_t>(d) << 32);
}
MESHKILN_BASELINE V256 from_64s(long long a, long long b, long long c, long long d) {
  return {from_64s(a, b), from_64s(c, d)};
}
MESHKILN_BASELINE V256 from_halves(V128 low, V128 high) { return {low, high}; }
MESHKILN_BASELINE V256 in_both_halves(V128 half) { return {half, half}; }

// Taking them apart.

MESHKILN_BASELINE V128 low_half(V256 v) { return v.low; }
MESHKILN_BASELINE V128 high_half(V256 v) { return v.high; }
MESHKILN_BASELINE std::uint64_t low_64(V128 v) { return vgetq_lane_u64(as_64s(v), 0); }

template <int Lane>
MESHKILN_BASELINE std::uint32_t lane_32(V128 v) {
  return vgetq_lane_u32(as_32s(v), Lane);
}

MESHKILN_BASELINE void store(void* at, V128 v) { vst1q_u8(static_cast<std::uint8_t*>(at), v); }
MESHKILN_BASELINE void store_low_64(void* at, V128 v) {
  vst1_u8(static_cast<std::uint8_t*>(at), vget_low_u8(v));
}

template <int Lane>
MESHKILN_BASELINE void store_lane_32(void* at, V128 v) {
  const std::uint32_t value = lane_32<Lane>(v);
  std::memcpy(at, &value, sizeof value);
}

MESHKILN_BASELINE void store_twelves(void* at, V256 v) {
  store(at, v.low);
  store(static_cast<std::uint8_t*>(at) + 12, v.high);
}

// Bitwise.

MESHKILN_BASELINE V128 bit_and(V128 a, V128 b) { return vandq_u8(a, b); }
MESHKILN_BASELINE V256 bit_and(V256 a, V256 b) {
  return {bit_and(a.low, b.low), bit_and(a.high, b.high)};
}
MESHKILN_BASELINE V128 bit_or(V128 a, V128 b) { return vorrq_u8(a, b); }
MESHKILN_BASELINE V256 bit_or(V256 a, V256 b) {
  return {bit_or(a.low, b.low), bit_or(a.high, b.high)};
}
MESHKILN_BASELINE V128 bit_xor(V128 a, V128 b) { return veorq_u8(a, b); }
MESHKILN_BASELINE V256 and_not(V256 a, V256 b) {
  return {vbicq_u8(a.low, b.low), vbicq_u8(a.high, b.high)};
}
MESHKILN_BASELINE V128 choose(V128 mask, V128 yes, V128 no) { return vbslq_u8(mask, yes, no); }
MESHKILN_BASELINE V256 choose(V256 mask, V256 yes, V256 no) {
  return {choose(mask.low, yes.low, no.low), choose(mask.high, yes.high, no.high)};
}

/// A negative count shifts to the right.
template <int Bits>
MESHKILN_BASELINE V128 shift_left(V128 v, int by) {
  return Bits == 16 ? of_16s(vshlq_u16(as_16s(v), vdupq_n_s16(static_cast<std::int16_t>(by))))
                    : of_32s(vshlq_u32(as_32s(v), vdupq_n_s32(by)));
}
template <int Bits>
MESHKILN_BASELINE V128 shift_right(V128 v, int by) {
  return shift_left<Bits>(v, -by);
}
MESHKILN_BASELINE V256 shift_right_32(V256 v, int by) {
  return {shift_right<32>(v.low, by), shift_right<32>(v.high, by)};
}
MESHKILN_BASELINE V128 shift_right_signed_16(V128 v, int by) {
  return vreinterpretq_u8_s16(
      vshlq_s16(vreinterpretq_s16_u8(v), vdupq_n_s16(static_cast<std::int16_t>(-by))));
}

// Arithmetic.

template <int Bits>
MESHKILN_BASELINE V128 add(V128 a, V128 b) {
  if constexpr (Bits == 8) return vaddq_u8(a, b);
  return Bits == 16 ? of_16s(vaddq_u16(as_16s(a), as_16s(b)))
                    : of_32s(vaddq_u32(as_32s(a), as_32s(b)));
}
MESHKILN_BASELINE V256 add_8(V256 a, V256 b) {
  return {add<8>(a.low, b.low), add<8>(a.high, b.high)};
}
MESHKILN_BASELINE V256 add_64(V256 a, V256 b) {
  return {of_64s(vaddq_u64(as_64s(a.low), as_64s(b.low))),
          of_64s(vaddq_u64(as_64s(a.high), as_64s(b.high)))};
}
MESHKILN_BASELINE V256 excess_8(V256 a, V256 b) {
  return {vqsubq_u8(a.low, b.low), vqsubq_u8(a.high, b.high)};
}

template <int Bits>
MESHKILN_BASELINE V128 join_pairs(V128 v, V128 weights) {
  if constexpr (Bits == 8) {
    return of_16s(
        vpaddq_u16(vmull_u8(vget_low_u8(v), vget_low_u8(weights)), vmull_high_u8(v, weights)));
  }
  const uint16x8_t a = as_16s(v);
  const uint16x8_t b = as_16s(weights);
  return of_32s(vpaddq_u32(vmull_u16(vget_low_u16(a), vget_low_u16(b)), vmull_high_u16(a, b)));
}
template <int Bits>
MESHKILN_BASELINE V256 join_pairs(V256 v, V256 weights) {
  return {join_pairs<Bits>(v.low, weights.low), join_pairs<Bits>(v.high, weights.high)};
}

MESHKILN_BASELINE V128 larger_32(V128 a, V128 b) { return of_32s(vmaxq_u32(as_32s(a), as_32s(b))); }
template <int Bits>
MESHKILN_BASELINE V128 larger(V128 a, V128 b) {
  if constexpr (Bits == 32) return larger_32(a, b);
  return Bits == 16 ? of_16s(vmaxq_u16(as_16s(a), as_16s(b))) : vmaxq_u8(a, b);
}
template <int Bits>
MESHKILN_BASELINE V256 larger(V256 a, V256 b) {
  return {larger<Bits>(a.low, b.low), larger<Bits>(a.high, b.high)};
}

template <int Bits>
MESHKILN_BASELINE std::uint32_t largest_lane(V256 v) {
  const V128 half = larger<Bits>(v.low, v.high);
  if constexpr (Bits == 32) return vmaxvq_u32(as_32s(half));
  return Bits == 16 ? vmaxvq_u16(as_16s(half)) : vmaxvq_u8(half);
}

// Comparing, and reading masks.

MESHKILN_BASELINE V128 equal_8(V128 a, V128 b) { return vceqq_u8(a, b); }
MESHKILN_BASELINE V256 equal_8(V256 a, V256 b) {
  return {equal_8(a.low, b.low), equal_8(a.high, b.high)};
}
MESHKILN_BASELINE V128 equal_32(V128 a, V128 b) { return of_32s(vceqq_u32(as_32s(a), as_32s(b))); }
MESHKILN_BASELINE V256 equal_64(V256 a, V256 b) {
  return {of_64s(vceqq_u64(as_64s(a.low), as_64s(b.low))),
          of_64s(vceqq_u64(as_64s(a.high), as_64s(b.high)))};
}
MESHKILN_BASELINE V128 greater_signed_8(V128 a, V128 b) {
  return vcgtq_s8(vreinterpretq_s8_u8(a), vreinterpretq_s8_u8(b));
}
MESHKILN_BASELINE V256 greater_signed_8(V256 a, V256 b) {
  return {greater_signed_8(a.low, b.low), greater_signed_8(a.high, b.high)};
}

MESHKILN_BASELINE bool is_zero(V256 v) { return largest_lane<32>(v) == 0; }
MESHKILN_BASELINE bool has_top_bit(V256 v) { return largest_lane<8>(v) >= 128; }
MESHKILN_BASELINE bool has_top_bit(V256 a, V256 b) { return has_top_bit(bit_or(a, b)); }

/// No instruction gathers the bits of a mask. Each byte keeps the bit of its place among eight, and
/// three rounds of adding neighbours join them. This is the first round.
MESHKILN_BASELINE V128 bits_in_pairs(V256 mask) {
  const V128 places = of_64s(vdupq_n_u64(0x8040201008040201));
  return vpaddq_u8(bit_and(mask.low, places), bit_and(mask.high, places));
}
MESHKILN_BASELINE std::uint64_t bits_of(V256 low, V256 high) {
  const V128 fours = vpaddq_u8(bits_in_pairs(low), bits_in_pairs(high));
  return low_64(vpaddq_u8(fours, fours));
}
MESHKILN_BASELINE std::uint32_t bits_of(V256 mask) {
  return static_cast<std::uint32_t>(bits_of(mask, mask));
}
MESHKILN_BASELINE std::uint32_t bits_of(V128 mask) {
  return bits_of(in_both_halves(mask)) & 0xFFFF;
}
MESHKILN_BASELINE int bits_of_32s(V128 mask) {
  return static_cast<int>(vaddvq_u32(as_32s(bit_and(mask, from_32s(1, 2, 4, 8)))));
}

inline constexpr int bits_per_mark = 4;
inline constexpr std::uint64_t all_marks = UINT64_MAX;
MESHKILN_BASELINE std::uint64_t marks_of(V128 mask) {
  return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(as_16s(mask), 4)), 0);
}

// Moving lanes.

MESHKILN_BASELINE V128 look_up(V128 table, V128 indices) { return vqtbl1q_u8(table, indices); }
MESHKILN_BASELINE V256 look_up(V256 table, V256 indices) {
  return {look_up(table.low, indices.low), look_up(table.high, indices.high)};
}
MESHKILN_BASELINE V256 look_up_low_bits(V256 table, V256 indices) {
  return look_up(table, bit_and(indices, repeat_256<8>(0x8F)));
}

MESHKILN_BASELINE V128 narrow_32s(V128 a, V128 b) {
  return of_16s(vuzp1q_u16(as_16s(a), as_16s(b)));
}
MESHKILN_BASELINE V256 narrow_32s(V256 a, V256 b) {
  return {narrow_32s(a.low, b.low), narrow_32s(a.high, b.high)};
}

template <int Bits>
MESHKILN_BASELINE V128 interleave_low(V128 a, V128 b) {
  return Bits == 8 ? vzip1q_u8(a, b) : of_16s(vzip1q_u16(as_16s(a), as_16s(b)));
}
template <int Bits>
MESHKILN_BASELINE V128 interleave_high(V128 a, V128 b) {
  return Bits == 8 ? vzip2q_u8(a, b) : of_16s(vzip2q_u16(as_16s(a), as_16s(b)));
}

template <int Bytes>
MESHKILN_BASELINE V128 move_up(V128 v) {
  return vextq_u8(vdupq_n_u8(0), v, 16 - Bytes);
}
MESHKILN_BASELINE V128 repeat_last_32(V128 v) { return of_32s(vdupq_laneq_u32(as_32s(v), 3)); }
MESHKILN_BASELINE V256 swap_middle_64s(V256 v) {
  return {of_64s(vzip1q_u64(as_64s(v.low), as_64s(v.high))),
          of_64s(vzip2q_u64(as_64s(v.low), as_64s(v.high)))};
}

// The bits that masks give.

MESHKILN_BASELINE std::uint64_t lowest_bit(std::uint64_t bits) { return std::countr_zero(bits); }
MESHKILN_BASELINE std::uint32_t lowest_bit(std::uint32_t bits) { return std::countr_zero(bits); }
MESHKILN_BASELINE std::uint64_t without_lowest(std::uint64_t bits) { return bits & (bits - 1); }
MESHKILN_BASELINE std::uint64_t up_to_lowest(std::uint64_t bits) { return bits ^ (bits - 1); }
MESHKILN_BASELINE std::uint64_t low_bits(std::uint64_t bits, std::uint64_t count) {
  return bits & ~(UINT64_MAX << count);
}
MESHKILN_BASELINE std::uint64_t count_bits(std::uint64_t bits) { return std::popcount(bits); }

MESHKILN_BASELINE std::uint64_t add_with_carry(std::uint64_t a, std::uint64_t b,
                                               unsigned char& carry) {
  const std::uint64_t sum = a + b + carry;
  carry = static_cast<unsigned char>(((a & b) | ((a | b) & ~sum)) >> 63);
  return sum;
}

}  // namespace meshkiln::simd

#undef MESHKILN_BASELINE
