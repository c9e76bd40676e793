#pragma once

#include <array>
#include <cstdint>

#include "core/simd.hpp"

namespace meshkiln::obj {

struct alignas(32) RepeatedByte {
  std::array<char, 32> bytes;
};

/// Defined out of the compiler's sight. GCC would build each constant anew at every use, with three
/// instructions, where a table costs none.
extern const std::array<RepeatedByte, 128> repeated_bytes;

#if MESHKILN_HAS_AVX2

/// `c` is ASCII.
MESHKILN_AVX2 inline __m256i repeated(char c) {
  return _mm256_load_si256(reinterpret_cast<const __m256i*>(&repeated_bytes[c]));
}

/// 32 bytes of text. Its tests give a bit for each byte, the first byte's lowest.
class HalfBlock {
 public:
  MESHKILN_AVX2 explicit HalfBlock(const char* text)
      : bytes_(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(text))) {}

  [[nodiscard]] MESHKILN_AVX2 std::uint64_t equal(char c) const {
    return bits(_mm256_cmpeq_epi8(bytes_, repeated(c)));
  }

  /// Both ends count, and are ASCII.
  [[nodiscard]] MESHKILN_AVX2 std::uint64_t between(char first, char last) const {
    // Only signed bytes can be compared, so the range is moved to their top.
    const __m256i moved = _mm256_add_epi8(bytes_, repeated(static_cast<char>(127 - last)));
    return bits(_mm256_cmpgt_epi8(moved, repeated(static_cast<char>(126 - last + first))));
  }

  [[nodiscard]] MESHKILN_AVX2 std::uint64_t equal_or_beyond_ascii(char c) const {
    return bits(_mm256_or_si256(_mm256_cmpeq_epi8(bytes_, repeated(c)), bytes_));
  }

 private:
  MESHKILN_AVX2 static std::uint64_t bits(__m256i bytes) {
    return static_cast<std::uint32_t>(_mm256_movemask_epi8(bytes));
  }

  __m256i bytes_;
};

/// The same for 64 bytes.
class Block {
 public:
  MESHKILN_AVX2 explicit Block(const char* text) : low_(text), high_(text + 32) {}

  [[nodiscard]] MESHKILN_AVX2 std::uint64_t equal(char c) const {
    return low_.equal(c) | high_.equal(c) << 32;
  }

  [[nodiscard]] MESHKILN_AVX2 std::uint64_t between(char first, char last) const {
    return low_.between(first, last) | high_.between(first, last) << 32;
  }

  [[nodiscard]] MESHKILN_AVX2 std::uint64_t blank() const { return between('\0', ' '); }

  [[nodiscard]] MESHKILN_AVX2 bool has_equal_or_beyond_ascii(char c) const {
    return (low_.equal_or_beyond_ascii(c) | high_.equal_or_beyond_ascii(c)) != 0;
  }

 private:
  HalfBlock low_, high_;
};

#endif

}  // namespace meshkiln::obj
