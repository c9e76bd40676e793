#pragma once

// `ScalarFields` with AVX2. Reading digits one number after another is slow because each must end
// before the next can start. Here bit masks find and check all the numbers of a vertex or a corner
// at once, and then each run of up to eight digits is converted in a 64-bit lane of its own.

#include <cstdint>

#include "core/words.hpp"
#include "formats/obj/byte_masks.hpp"
#include "formats/obj/corner_shapes.hpp"
#include "formats/obj/float_queue.hpp"

#if MESHKILN_HAS_AVX2

namespace meshkiln::obj {

class VectorFields {
 public:
  MESHKILN_AVX2 VectorFields(const Counts& total, const char* end, CornerShapes& shapes,
                             FloatQueue& queue)
      : totals_(lanes_of(total)), end_(end), shapes_(shapes), queue_(queue) {}

  template <std::size_t Count>
  MESHKILN_AVX2 const char* floats(const char* text, FloatPlaces places) const {
    const Block block(text);
    const std::uint64_t digits = block.between('0', '9');
    const std::uint64_t spaces = block.equal(' ');
    const std::uint64_t dots = block.equal('.');
    const std::uint64_t minuses = block.equal('-');
    const std::uint64_t words = digits | dots | minuses;
    const std::uint64_t word_ends = words << 1 & ~words;
    std::uint64_t last = _blsr_u64(word_ends);
    for (std::size_t i = 2; i < Count; ++i) last = _blsr_u64(last);

    // Adding a bit to a run of ones carries it to the run's end.
    std::uint64_t starts = spaces << 1 & ~spaces;
    starts += starts & minuses;
    const std::uint64_t points = (digits + starts) & ~digits;
    const std::uint64_t decimals = (points & dots) << 1 | (points & ~dots);
    const std::uint64_t ends = (digits + decimals) & ~digits;
    std::uint64_t eights = digits & digits >> 1;
    eights &= eights >> 2;
    eights &= eights >> 4;
    const std::uint64_t faults = (~spaces & 1) | (starts & ~digits) | (ends ^ word_ends) |
                                 (word_ends & ~spaces) << 1 | (eights & ~decimals);
    // The fault of a word that no space follows sits one place on, which spares the last.
    const char* end = text + _tzcnt_u64(last);
    if (last == 0 || (faults & _blsmsk_u64(last)) != 0 || !is_blank(*end))
      return read_floats(text, end_, Count, places);

    queue_.add(first_three<Count>(text, points), first_three<Count>(text, decimals), places);
    return end;
  }

  MESHKILN_AVX2 void finish() const { queue_.flush(); }

  MESHKILN_AVX2 const char* corner(const char* text, const Counts& so_far,
                                   LooseCorner& corner) const {
    const HalfBlock block(text);
    const std::uint64_t length = _tzcnt_u64(~block.between('-', '9'));
    const std::uint64_t slashes = _bzhi_u64(block.equal('/'), static_cast<unsigned>(length));
    const std::uint64_t signs = _bzhi_u64(~block.between('/', '9'), static_cast<unsigned>(length));
    const CornerShape* shape = shapes_.find(slashes, signs, length);
    if (shape == nullptr) return nullptr;

    // An index that is left out reads as 0, and so becomes `no_value`.
    __m128i indices = _mm_add_epi32(numbers_in(text, length, *shape), _mm_set1_epi32(-1));
    if (is_outside(indices, *shape)) return nullptr;
    if (signs != 0) {
      const __m128i negative = _mm_loadu_si128(reinterpret_cast<const __m128i*>(&shape->negative));
      // Flipping the bits of n - 1 gives -n.
      indices = _mm_add_epi32(_mm_xor_si128(indices, negative),
                              _mm_and_si128(lanes_of(so_far), negative));
      if ((signs & ~block.equal('-')) != 0 || is_outside(indices, *shape)) return nullptr;
    }
    corner = {static_cast<std::uint32_t>(_mm_cvtsi128_si32(indices)),
              static_cast<std::uint32_t>(_mm_extract_epi32(indices, 1)),
              static_cast<std::uint32_t>(_mm_extract_epi32(indices, 3))};
    return text + length;
  }

 private:
  /// In the lanes of `CornerShape`.
  MESHKILN_AVX2 static __m128i lanes_of(const Counts& counts) {
    return _mm_setr_epi32(static_cast<int>(counts.positions), static_cast<int>(counts.uvs), 0,
                          static_cast<int>(counts.normals));
  }

  MESHKILN_AVX2 static __m128i numbers_in(const char* text, std::size_t length,
                                          const CornerShape& shape) {
    const __m256i halves = _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(text + length - 16),
                                               reinterpret_cast<const __m128i*>(text));
    const __m256i digits =
        _mm256_shuffle_epi8(_mm256_and_si256(halves, repeated(15)),
                            _mm256_load_si256(reinterpret_cast<const __m256i*>(&shape.sources)));
    const __m256i fours =
        _mm256_madd_epi16(_mm256_maddubs_epi16(digits, _mm256_set1_epi16(10 | 1 << 8)),
                          _mm256_set1_epi32(100 | 1 << 16));
    const __m128i lanes = _mm_madd_epi16(
        _mm_packus_epi32(_mm256_castsi256_si128(fours), _mm256_extracti128_si256(fours, 1)),
        _mm_set1_epi32(10'000 | 1 << 16));
    const __m128i third_to_second = _mm_setr_epi32(-1, 0x0B0A0908, -1, -1);
    return _mm_add_epi32(lanes, _mm_shuffle_epi8(lanes, third_to_second));
  }

  [[nodiscard]] MESHKILN_AVX2 bool is_outside(__m128i indices, const CornerShape& shape) const {
    const __m128i outside = _mm_cmpeq_epi32(_mm_max_epu32(indices, totals_), indices);
    return (_mm_movemask_ps(_mm_castsi128_ps(outside)) & shape.present) != 0;
  }

  /// The places of the lowest bits. With only two, the second stands in for the third.
  template <std::size_t Count>
  MESHKILN_AVX2 static FloatQueue::Three first_three(const char* text, std::uint64_t bits) {
    static_assert(Count == 2 || Count == 3);
    const std::uint64_t rest = _blsr_u64(bits);
    return {text + _tzcnt_u64(bits), text + _tzcnt_u64(rest),
            text + _tzcnt_u64(Count == 2 ? rest : _blsr_u64(rest))};
  }

  __m128i totals_;
  const char* end_;
  CornerShapes& shapes_;
  FloatQueue& queue_;
};

}  // namespace meshkiln::obj

#endif
