#pragma once

// Turning digits into floats is a long chain of steps, and so is finding them. A processor overlaps
// the chains of several lines only if each is short, so the digits wait here and are converted in a
// loop of their own.

#include <array>
#include <cstring>

#include "core/quick_numbers.hpp"
#include "formats/obj/byte_masks.hpp"
#include "formats/obj/scalar_fields.hpp"

#if MESHKILN_HAS_AVX2

namespace meshkiln::obj {

/// The digits that each 64-bit lane starts with.
class DigitRuns {
 public:
  MESHKILN_AVX2 explicit DigitRuns(__m256i bytes)
      : bytes_(bytes),
        others_(_mm256_cmpgt_epi8(repeated(118), _mm256_add_epi8(bytes, repeated(118 - '0')))),
        borrowed_(_mm256_add_epi64(others_, _mm256_set1_epi64x(-1))) {}

  /// The digits that each lane ends with, so that the ones come first.
  MESHKILN_AVX2 static DigitRuns backwards(__m256i bytes) {
    constexpr long long low = 0x0001020304050607;
    constexpr long long high = 0x08090A0B0C0D0E0F;
    return DigitRuns(_mm256_shuffle_epi8(bytes, _mm256_setr_epi64x(low, high, low, high)));
  }

  /// The values of `wholes`, which were read backwards, in the low four 32-bit lanes. In the high
  /// four, those of `decimals`, as if filled up to eight digits by zeros.
  MESHKILN_AVX2 static __m256i values(const DigitRuns& wholes, const DigitRuns& decimals) {
    const __m256i fours = _mm256_packus_epi32(wholes.fours(1 | 10 << 8, 1 | 100 << 16),
                                              decimals.fours(10 | 1 << 8, 100 | 1 << 16));
    constexpr int rising = 1 | 10'000 << 16;
    constexpr int falling = 10'000 | 1 << 16;
    const __m256i weights =
        _mm256_setr_epi32(rising, rising, falling, falling, rising, rising, falling, falling);
    return _mm256_permute4x64_epi64(_mm256_madd_epi16(fours, weights), 0b11'01'10'00);
  }

  /// All ones in the lanes whose run does not stop at a minus.
  [[nodiscard]] MESHKILN_AVX2 __m256i positive() const {
    const __m256i minus = _mm256_cmpeq_epi8(bytes_, repeated('-'));
    const __m256i stop = _mm256_andnot_si256(borrowed_, others_);
    return _mm256_cmpeq_epi64(_mm256_and_si256(minus, stop), _mm256_setzero_si256());
  }

 private:
  /// Joins digits into pairs and those into fours, by the weights of the two in each.
  [[nodiscard]] MESHKILN_AVX2 __m256i fours(short in_pairs, int in_fours) const {
    const __m256i digits = _mm256_and_si256(_mm256_andnot_si256(others_, borrowed_),
                                            _mm256_and_si256(bytes_, repeated(15)));
    return _mm256_madd_epi16(_mm256_maddubs_epi16(digits, _mm256_set1_epi16(in_pairs)),
                             _mm256_set1_epi32(in_fours));
  }

  __m256i bytes_;
  /// All ones in the bytes that are no digit.
  __m256i others_;
  /// That less one, which sets every bit before the first such byte.
  __m256i borrowed_;
};

class FloatQueue {
 public:
  using Three = std::array<const char*, 3>;

  /// Adds three numbers, given where their whole parts end and their decimals start. Each has at
  /// most the digits that `round_decimals` takes.
  MESHKILN_AVX2 void add(Three points, Three decimals, FloatPlaces places) {
    entries_[count_++] = {words_at(points, -8), words_at(decimals, 0), places};
    if (count_ == entries_.size()) flush();
  }

  [[gnu::noinline]] MESHKILN_AVX2 void flush() {
    const Entry* end = entries_.data() + count_;
    for (const Entry* entry = entries_.data(); entry != end; ++entry) {
      const __m128 values = convert(*entry);
      _mm_storeu_si64(entry->places.first_two, _mm_castps_si128(values));
      if (entry->places.third != nullptr)
        _mm_store_ss(entry->places.third, _mm_movehl_ps(values, values));
    }
    count_ = 0;
  }

 private:
  struct Entry {
    __m256i wholes, decimals;
    FloatPlaces places;
  };

  MESHKILN_AVX2 static __m256i everywhere(const char* text) {
    long long word = 0;
    std::memcpy(&word, text, sizeof word);
    return _mm256_set1_epi64x(word);
  }

  /// Eight bytes from each place.
  MESHKILN_AVX2 static __m256i words_at(Three at, int offset) {
    const __m256i two =
        _mm256_blend_epi32(everywhere(at[0] + offset), everywhere(at[1] + offset), 0b1100);
    return _mm256_blend_epi32(two, everywhere(at[2] + offset), 0b1111'0000);
  }

  MESHKILN_AVX2 static __m128 convert(const Entry& entry) {
    const DigitRuns wholes = DigitRuns::backwards(entry.wholes);
    const __m256i parts = DigitRuns::values(wholes, DigitRuns(entry.decimals));
    return round_decimals(wholes.positive(), _mm256_castsi256_si128(parts),
                          _mm256_extracti128_si256(parts, 1));
  }

  std::array<Entry, 32> entries_;
  std::size_t count_ = 0;
};

}  // namespace meshkiln::obj

#endif
