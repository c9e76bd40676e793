#pragma once

// Numbers of text formats, two or three at once. Bit masks find and check them. Turning digits into
// floats is a long chain of steps, and so is finding them. A processor overlaps the chains of
// several lines only if each is short, so the digits wait here and are converted in a loop of their
// own.

#include <array>
#include <bit>

#include "core/hints.hpp"
#include "core/quick_numbers.hpp"
#include "core/words.hpp"
#include "input/byte_masks.hpp"

namespace meshkiln {

/// Where two or three numbers go.
struct FloatPlaces {
  float* first_two;
  /// Null if there is no third, or it is not wanted.
  float* third;
};

#if MESHKILN_HAS_SIMD

/// The digits that each 64-bit lane starts with.
class DigitRuns {
 public:
  MESHKILN_SIMD explicit DigitRuns(simd::V256 bytes)
      : bytes_(bytes),
        others_(simd::greater_signed_8(repeated(118), simd::add_8(bytes, repeated(118 - '0')))),
        borrowed_(simd::add_64(others_, simd::repeat_256<8>(-1))) {}

  /// The digits that each lane ends with, so that the ones come first.
  MESHKILN_SIMD static DigitRuns backwards(simd::V256 bytes) {
    constexpr long long low = 0x0001020304050607;
    constexpr long long high = 0x08090A0B0C0D0E0F;
    return DigitRuns(simd::look_up(bytes, simd::from_64s(low, high, low, high)));
  }

  /// The values of `wholes`, which were read backwards, in the low four 32-bit lanes. In the high
  /// four, those of `decimals`, as if filled up to eight digits by zeros.
  MESHKILN_SIMD static simd::V256 values(const DigitRuns& wholes, const DigitRuns& decimals) {
    const simd::V256 fours = simd::narrow_32s(wholes.fours(1 | 10 << 8, 1 | 100 << 16),
                                              decimals.fours(10 | 1 << 8, 100 | 1 << 16));
    constexpr long long in_both = 0x1'0000'0001;
    constexpr long long rising = (1 | 10'000 << 16) * in_both;
    constexpr long long falling = (10'000 | 1 << 16) * in_both;
    const simd::V256 weights = simd::from_64s(rising, falling, rising, falling);
    return simd::swap_middle_64s(simd::join_pairs<16>(fours, weights));
  }

  /// All ones in the lanes whose run does not stop at a minus.
  [[nodiscard]] MESHKILN_SIMD simd::V256 positive() const {
    const simd::V256 minus = simd::equal_8(bytes_, repeated('-'));
    const simd::V256 stop = simd::and_not(others_, borrowed_);
    return simd::equal_64(simd::bit_and(minus, stop), simd::repeat_256<8>(0));
  }

 private:
  /// Joins digits into pairs and those into fours, by the weights of the two in each.
  [[nodiscard]] MESHKILN_SIMD simd::V256 fours(short in_pairs, int in_fours) const {
    const simd::V256 digits =
        simd::bit_and(simd::and_not(borrowed_, others_), simd::bit_and(bytes_, repeated(15)));
    return simd::join_pairs<16>(simd::join_pairs<8>(digits, simd::repeat_256<16>(in_pairs)),
                                simd::repeat_256<32>(in_fours));
  }

  simd::V256 bytes_;
  /// All ones in the bytes that are no digit.
  simd::V256 others_;
  /// That less one, which sets every bit before the first such byte.
  simd::V256 borrowed_;
};

class FloatQueue {
 public:
  /// Takes `Count` numbers that each follow some of `spaces`, which are bits of the block at
  /// `text`. Returns their end, or null unless all are plain and short. They are in their places
  /// after `flush`. It may look at 8 bytes before the block, and 8 after it.
  template <std::size_t Count>
  MESHKILN_SIMD const char* read(const char* text, const Block& block, std::uint64_t spaces,
                                 FloatPlaces places) {
    const std::uint64_t digits = block.between('0', '9');
    const std::uint64_t dots = block.equal('.');
    const std::uint64_t minuses = block.equal('-');
    const std::uint64_t words = digits | dots | minuses;
    const std::uint64_t word_ends = words << 1 & ~words;
    std::uint64_t last = simd::without_lowest(word_ends);
    for (std::size_t i = 2; i < Count; ++i) last = simd::without_lowest(last);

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
    const char* end = text + simd::lowest_bit(last);
    if (last == 0 || (faults & simd::up_to_lowest(last)) != 0 || !is_blank(*end)) return nullptr;

    add(first_three<Count>(text, points), first_three<Count>(text, decimals), places);
    return end;
  }

  MESHKILN_NEVER_INLINE MESHKILN_SIMD void flush() {
    const Entry* end = entries_.data() + count_;
    for (const Entry* entry = entries_.data(); entry != end; ++entry) {
      const simd::V128 values = convert(*entry);
      simd::store_low_64(entry->places.first_two, values);
      if (entry->places.third != nullptr)
        *entry->places.third = std::bit_cast<float>(simd::lane_32<2>(values));
    }
    count_ = 0;
  }

 private:
  using Three = std::array<const char*, 3>;

  struct Entry {
    simd::V256 wholes, decimals;
    FloatPlaces places;
  };

  /// The places of the lowest bits. With only two, the second stands in for the third.
  template <std::size_t Count>
  MESHKILN_SIMD static Three first_three(const char* text, std::uint64_t bits) {
    static_assert(Count == 2 || Count == 3);
    const std::uint64_t rest = simd::without_lowest(bits);
    return {text + simd::lowest_bit(bits), text + simd::lowest_bit(rest),
            text + simd::lowest_bit(Count == 2 ? rest : simd::without_lowest(rest))};
  }

  /// Adds three numbers, given where their whole parts end and their decimals start. Each has at
  /// most the digits that `round_decimals` takes.
  MESHKILN_SIMD void add(Three points, Three decimals, FloatPlaces places) {
    entries_[count_++] = {words_at(points, -8), words_at(decimals, 0), places};
    if (count_ == entries_.size()) flush();
  }

  /// Eight bytes from each place.
  MESHKILN_SIMD static simd::V256 words_at(Three at, int offset) {
    return simd::load_three_64s(at[0] + offset, at[1] + offset, at[2] + offset);
  }

  MESHKILN_SIMD static simd::V128 convert(const Entry& entry) {
    const DigitRuns wholes = DigitRuns::backwards(entry.wholes);
    const simd::V256 parts = DigitRuns::values(wholes, DigitRuns(entry.decimals));
    return round_decimals(wholes.positive(), simd::low_half(parts), simd::high_half(parts));
  }

  std::array<Entry, 32> entries_;
  std::size_t count_ = 0;
};

#endif

}  // namespace meshkiln
