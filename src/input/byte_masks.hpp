#pragma once

#include <array>
#include <cstdint>

#include "core/simd.hpp"

namespace meshkiln {

struct alignas(32) RepeatedByte {
  std::array<char, 32> bytes;
};

/// Defined out of the compiler's sight. For AVX2, GCC would build each constant anew at every use,
/// with three instructions, where a table costs none.
extern const std::array<RepeatedByte, 128> repeated_bytes;

#if MESHKILN_HAS_SIMD

/// `c` is ASCII.
MESHKILN_SIMD inline simd::V256 repeated(char c) {
#ifdef MESHKILN_AVX2
  return simd::load_aligned_256(&repeated_bytes[c]);
#else
  return simd::repeat_256<8>(c);
#endif
}

/// A mask of the bytes from `first` to `last`. Both count, and are ASCII.
MESHKILN_SIMD inline simd::V256 in_range(simd::V256 bytes, char first, char last) {
  // AVX2 compares only signed bytes, so the range is moved to their top.
  const simd::V256 moved = simd::add_8(bytes, repeated(static_cast<char>(127 - last)));
  return simd::greater_signed_8(moved, repeated(static_cast<char>(126 - last + first)));
}

/// 32 bytes of text. Its tests give a bit for each byte, the first byte's lowest.
class HalfBlock {
 public:
  MESHKILN_SIMD explicit HalfBlock(const char* text) : bytes_(simd::load_256(text)) {}

  [[nodiscard]] MESHKILN_SIMD std::uint64_t equal(char c) const {
    return simd::bits_of(simd::equal_8(bytes_, repeated(c)));
  }

  [[nodiscard]] MESHKILN_SIMD std::uint64_t between(char first, char last) const {
    return simd::bits_of(in_range(bytes_, first, last));
  }

 private:
  simd::V256 bytes_;
};

/// The same for 64 bytes.
class Block {
 public:
  MESHKILN_SIMD explicit Block(const char* text)
      : low_(simd::load_256(text)), high_(simd::load_256(text + 32)) {}

  [[nodiscard]] MESHKILN_SIMD std::uint64_t equal(char c) const {
    return simd::bits_of(simd::equal_8(low_, repeated(c)), simd::equal_8(high_, repeated(c)));
  }

  [[nodiscard]] MESHKILN_SIMD std::uint64_t between(char first, char last) const {
    return simd::bits_of(in_range(low_, first, last), in_range(high_, first, last));
  }

  [[nodiscard]] MESHKILN_SIMD std::uint64_t either(char a, char b) const {
    return simd::bits_of(
        simd::bit_or(simd::equal_8(low_, repeated(a)), simd::equal_8(low_, repeated(b))),
        simd::bit_or(simd::equal_8(high_, repeated(a)), simd::equal_8(high_, repeated(b))));
  }

  [[nodiscard]] MESHKILN_SIMD std::uint64_t blank() const { return between('\0', ' '); }

  [[nodiscard]] MESHKILN_SIMD bool has_equal_or_beyond_ascii(char c) const {
    return simd::has_top_bit(simd::bit_or(simd::equal_8(low_, repeated(c)), low_),
                             simd::bit_or(simd::equal_8(high_, repeated(c)), high_));
  }

 private:
  simd::V256 low_, high_;
};

#endif

}  // namespace meshkiln
