#pragma once

// `ScalarFields` with vectors. Reading digits one number after another is slow because each must
// end before the next can start. Here bit masks find and check all the numbers of a vertex or a
// corner at once, and then each run of up to eight digits is converted in a 64-bit lane of its own.

#include <cstdint>

#include "core/words.hpp"
#include "formats/obj/corner_shapes.hpp"
#include "formats/obj/scalar_fields.hpp"
#include "input/byte_masks.hpp"
#include "input/float_queue.hpp"

#if MESHKILN_HAS_SIMD

namespace meshkiln::obj {

class VectorFields {
 public:
  MESHKILN_SIMD VectorFields(const Counts& total, const char* end, CornerShapes& shapes,
                             FloatQueue& queue)
      : totals_(lanes_of(total)), end_(end), shapes_(shapes), queue_(queue) {}

  template <std::size_t Count>
  MESHKILN_SIMD const char* floats(const char* text, FloatPlaces places) const {
    const Block block(text);
    const char* end = queue_.read<Count>(text, block, block.either(' ', '\t'), places);
    return end != nullptr ? end : read_floats(text, end_, Count, places);
  }

  MESHKILN_SIMD void finish() const { queue_.flush(); }

  MESHKILN_SIMD const char* corner(const char* text, const Counts& so_far,
                                   LooseCorner& corner) const {
    const HalfBlock block(text);
    const std::uint64_t length = simd::lowest_bit(~block.between('-', '9'));
    const std::uint64_t slashes = simd::low_bits(block.equal('/'), length);
    const std::uint64_t signs = simd::low_bits(~block.between('/', '9'), length);
    const CornerShape* shape = shapes_.find(slashes, signs, length);
    if (shape == nullptr) return nullptr;

    // An index that is left out reads as 0, and so becomes `no_value`.
    simd::V128 indices = simd::add<32>(numbers_in(text, length, *shape), simd::repeat_128<32>(-1));
    if (is_outside(indices, *shape)) return nullptr;
    if (signs != 0) {
      const simd::V128 negative = simd::load_128(&shape->negative);
      // Flipping the bits of n - 1 gives -n.
      indices = simd::add<32>(simd::bit_xor(indices, negative),
                              simd::bit_and(lanes_of(so_far), negative));
      if ((signs & ~block.equal('-')) != 0 || is_outside(indices, *shape)) return nullptr;
    }
    corner = {simd::lane_32<0>(indices), simd::lane_32<1>(indices), simd::lane_32<3>(indices)};
    return text + length;
  }

 private:
  /// In the lanes of `CornerShape`.
  MESHKILN_SIMD static simd::V128 lanes_of(const Counts& counts) {
    return simd::from_32s(static_cast<int>(counts.positions), static_cast<int>(counts.uvs), 0,
                          static_cast<int>(counts.normals));
  }

  MESHKILN_SIMD static simd::V128 numbers_in(const char* text, std::size_t length,
                                             const CornerShape& shape) {
    const simd::V256 halves =
        simd::from_halves(simd::load_128(text), simd::load_128(text + length - 16));
    const simd::V256 digits =
        simd::look_up(simd::bit_and(halves, repeated(15)), simd::load_aligned_256(&shape.sources));
    const simd::V256 fours =
        simd::join_pairs<16>(simd::join_pairs<8>(digits, simd::repeat_256<16>(10 | 1 << 8)),
                             simd::repeat_256<32>(100 | 1 << 16));
    const simd::V128 lanes =
        simd::join_pairs<16>(simd::narrow_32s(simd::low_half(fours), simd::high_half(fours)),
                             simd::repeat_128<32>(10'000 | 1 << 16));
    const simd::V128 third_to_second = simd::from_32s(-1, 0x0B0A0908, -1, -1);
    return simd::add<32>(lanes, simd::look_up(lanes, third_to_second));
  }

  [[nodiscard]] MESHKILN_SIMD bool is_outside(simd::V128 indices, const CornerShape& shape) const {
    const simd::V128 outside = simd::equal_32(simd::larger_32(indices, totals_), indices);
    return (simd::bits_of_32s(outside) & shape.present) != 0;
  }

  simd::V128 totals_;
  const char* end_;
  CornerShapes& shapes_;
  FloatQueue& queue_;
};

}  // namespace meshkiln::obj

#endif
