// The tables are those of ARB_texture_compression_bptc, under its names.

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "codecs/block_decoding.hpp"
#include "codecs/bptc_tables.hpp"

namespace meshkiln {
namespace {

/// Red, green, blue and alpha of the two ends of each subset.
using BptcEnds = std::array<std::array<std::int32_t, 4>, 6>;
/// For each texel, how far it lies towards its second end, in 64ths.
using BptcWeights = std::array<std::int32_t, 16>;

BptcWeights read_bptc_weights(BitFields& in, BptcPartition partition, unsigned bits) {
  const std::uint32_t highest = (1U << bits) - 1;
  BptcWeights weights{};
  for (std::size_t texel = 0; texel < weights.size(); ++texel) {
    const bool is_anchor = texel == partition.anchor_of(partition.subset_of(texel));
    const std::uint32_t index = in.take(is_anchor ? bits - 1 : bits);
    weights[texel] = static_cast<std::int32_t>((index * 64 + highest / 2) / highest);
  }
  return weights;
}

std::int32_t bptc_blend(BptcPartition partition, const BptcEnds& ends, const BptcWeights& weights,
                        std::size_t texel, std::size_t channel) {
  const std::size_t first = 2 * partition.subset_of(texel);
  const std::int32_t weight = weights[texel];
  return (ends[first][channel] * (64 - weight) + ends[first + 1][channel] * weight + 32) >> 6;
}

BptcEnds read_bc7_ends(BitFields& in, const Bc7Mode& mode) {
  const std::array<unsigned, 4> bits{mode.color, mode.color, mode.color, mode.alpha};
  const std::size_t count = std::size_t{2} * mode.subsets;
  BptcEnds ends{};
  for (std::size_t c = 0; c < 4; ++c) {
    for (std::size_t end = 0; end < count; ++end) {
      ends[end][c] = static_cast<std::int32_t>(in.take(bits[c]));
    }
  }
  const unsigned p_bits = mode.own_p + mode.shared_p;
  std::int32_t p = 0;
  for (std::size_t end = 0; end < count; ++end) {
    if (mode.own_p != 0 || end % 2 == 0) p = static_cast<std::int32_t>(in.take(p_bits));
    for (std::size_t c = 0; c < 4; ++c) {
      const unsigned width = bits[c] + p_bits;
      const std::int32_t top = (ends[end][c] << p_bits | p) << (8 - width);
      ends[end][c] = bits[c] == 0 ? 255 : top | top >> width;
    }
  }
  return ends;
}

/// A row of tables MF and F.
struct Bc6Mode {
  /// `layout` lists what follows the mode's number: "g2:4" is bit 4 of the green of end 2, and
  /// "r0:0-9" its bits in that order. Bits from 10 on are the letters from A.
  constexpr Bc6Mode(unsigned mode, unsigned bits, std::array<unsigned, 3> deltas,
                    std::string_view layout)
      : number(mode), end_bits(bits), delta_bits(deltas) {
    const auto digit = [](char c) { return c >= 'A' ? c - 'A' + 10 : c - '0'; };
    while (!layout.empty()) {
      const bool is_range = layout.size() > 4 && layout[4] == '-';
      const int last = digit(layout[is_range ? 5 : 3]);
      for (int bit = digit(layout[3]);; bit += bit < last ? 1 : -1) {
        places[count++] = {static_cast<std::uint8_t>(digit(layout[1])),
                           static_cast<std::uint8_t>(std::string_view("rgb").find(layout[0])),
                           static_cast<std::uint8_t>(bit)};
        if (bit == last) break;
      }
      layout.remove_prefix(std::min<std::size_t>(layout.size(), is_range ? 7 : 5));
    }
  }

  unsigned number;
  unsigned end_bits;
  /// As many as `end_bits` where the other ends are not relative to the first.
  std::array<unsigned, 3> delta_bits;
  /// The end, the channel and the bit that each stored bit goes to.
  std::array<std::array<std::uint8_t, 3>, 75> places{};
  std::size_t count = 0;
};

constexpr std::array<Bc6Mode, 14> bc6_modes{{
    // clang-format off
    {0, 10, {5, 5, 5},
     "g2:4 b2:4 b3:4 r0:0-9 g0:0-9 b0:0-9 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 "
     "b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
    {1, 7, {6, 6, 6},
     "g2:5 g3:4 g3:5 r0:0-6 b3:0 b3:1 b2:4 g0:0-6 b2:5 b3:2 g2:4 b0:0-6 b3:3 b3:5 b3:4 r1:0-5 "
     "g2:0-3 g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5"},
    {2, 11, {5, 4, 4},
     "r0:0-9 g0:0-9 b0:0-9 r1:0-4 r0:A g2:0-3 g1:0-3 g0:A b3:0 g3:0-3 b1:0-3 b0:A b3:1 b2:0-3 "
     "r2:0-4 b3:2 r3:0-4 b3:3"},
    {6, 11, {4, 5, 4},
     "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:A g3:4 g2:0-3 g1:0-4 g0:A g3:0-3 b1:0-3 b0:A b3:1 b2:0-3 "
     "r2:0-3 b3:0 b3:2 r3:0-3 g2:4 b3:3"},
    {10, 11, {4, 4, 5},
     "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:A b2:4 g2:0-3 g1:0-3 g0:A b3:0 g3:0-3 b1:0-4 b0:A b2:0-3 "
     "r2:0-3 b3:1 b3:2 r3:0-3 b3:4 b3:3"},
    {14, 9, {5, 5, 5},
     "r0:0-8 b2:4 g0:0-8 g2:4 b0:0-8 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 "
     "b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
    {18, 8, {6, 5, 5},
     "r0:0-7 g3:4 b2:4 g0:0-7 b3:2 g2:4 b0:0-7 b3:3 b3:4 r1:0-5 g2:0-3 g1:0-4 b3:0 g3:0-3 "
     "b1:0-4 b3:1 b2:0-3 r2:0-5 r3:0-5"},
    {22, 8, {5, 6, 5},
     "r0:0-7 b3:0 b2:4 g0:0-7 g2:5 g2:4 b0:0-7 g3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-5 g3:0-3 "
     "b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
    {26, 8, {5, 5, 6},
     "r0:0-7 b3:1 b2:4 g0:0-7 b2:5 g2:4 b0:0-7 b3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 "
     "b1:0-5 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
    {30, 6, {6, 6, 6},
     "r0:0-5 g3:4 b3:0 b3:1 b2:4 g0:0-5 g2:5 b2:5 b3:2 g2:4 b0:0-5 g3:5 b3:3 b3:5 b3:4 r1:0-5 "
     "g2:0-3 g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5"},
    {3, 10, {10, 10, 10},
     "r0:0-9 g0:0-9 b0:0-9 r1:0-9 g1:0-9 b1:0-9"},
    {7, 11, {9, 9, 9},
     "r0:0-9 g0:0-9 b0:0-9 r1:0-8 r0:A g1:0-8 g0:A b1:0-8 b0:A"},
    {11, 12, {8, 8, 8},
     "r0:0-9 g0:0-9 b0:0-9 r1:0-7 r0:B-A g1:0-7 g0:B-A b1:0-7 b0:B-A"},
    {15, 16, {4, 4, 4},
     "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:F-A g1:0-3 g0:F-A b1:0-3 b0:F-A"},
    // clang-format on
}};

std::int32_t bc6_unquantized(std::int32_t value, unsigned bits, bool is_signed) {
  if (bits == 16 || value == 0) return value;
  const std::int32_t size = std::abs(value);
  const std::int32_t highest = (1 << (is_signed ? bits - 1 : bits)) - 1;
  const std::int32_t full = is_signed ? 0x7FFF : 0xFFFF;
  const std::int32_t wide = size >= highest ? full : ((size << 15) + 0x4000) >> (bits - 1);
  return value < 0 ? -wide : wide;
}

BptcEnds read_bc6_ends(BitFields& in, const Bc6Mode& mode, bool is_signed) {
  std::array<std::array<std::uint32_t, 3>, 4> stored{};
  for (std::size_t i = 0; i < mode.count; ++i) {
    const auto [end, channel, bit] = mode.places[i];
    stored[end][channel] |= in.take(1) << bit;
  }
  BptcEnds ends{};
  for (std::size_t end = 0; end < stored.size(); ++end) {
    for (std::size_t c = 0; c < 3; ++c) {
      std::uint32_t bits = stored[end][c];
      if (end != 0 && mode.delta_bits[c] != mode.end_bits) {
        bits = stored[0][c] + static_cast<std::uint32_t>(sign_extended(bits, mode.delta_bits[c]));
      }
      const std::int32_t value = is_signed
                                     ? sign_extended(bits, mode.end_bits)
                                     : static_cast<std::int32_t>(bits % (1U << mode.end_bits));
      ends[end][c] = bc6_unquantized(value, mode.end_bits, is_signed);
    }
  }
  return ends;
}

}  // namespace

TexelBlock decode_bc6h(BitFields in, bool is_signed) {
  TexelBlock block;
  block.fill({0, 0, 0, 1});
  std::uint32_t number = in.take(2);
  if (number >= 2) number |= in.take(3) << 2U;
  const auto mode = std::ranges::find(bc6_modes, number, &Bc6Mode::number);
  if (mode == bc6_modes.end()) return block;

  const BptcEnds ends = read_bc6_ends(in, *mode, is_signed);
  const BptcPartition partition = number % 4 == 3 ? BptcPartition{} : BptcPartition{2, in.take(5)};
  const BptcWeights weights = read_bptc_weights(in, partition, partition.subsets == 1 ? 4 : 3);
  for (std::size_t texel = 0; texel < block.size(); ++texel) {
    for (std::size_t c = 0; c < 3; ++c) {
      const std::int32_t value = bptc_blend(partition, ends, weights, texel, c);
      const auto half = static_cast<std::uint32_t>(std::abs(value) * 31 / (is_signed ? 32 : 64));
      block[texel][c] = small_float(value < 0 ? half | 0x8000U : half);
    }
  }
  return block;
}

TexelBlock decode_bc7(BitFields in) {
  TexelBlock block{};
  std::size_t number = 0;
  while (in.take(1) == 0) {
    if (++number == bc7_modes.size()) return block;
  }
  const Bc7Mode& mode = bc7_modes[number];
  const BptcPartition partition{mode.subsets, in.take(mode.partition)};
  const std::uint32_t rotation = in.take(mode.rotation);
  const bool swaps_indices = in.take(mode.selection) != 0;
  const BptcEnds ends = read_bc7_ends(in, mode);
  BptcWeights color = read_bptc_weights(in, partition, mode.index);
  BptcWeights alpha = mode.index2 == 0 ? color : read_bptc_weights(in, partition, mode.index2);
  if (swaps_indices) std::swap(color, alpha);

  for (std::size_t texel = 0; texel < block.size(); ++texel) {
    for (std::size_t c = 0; c < 4; ++c) {
      const std::int32_t value = bptc_blend(partition, ends, c < 3 ? color : alpha, texel, c);
      block[texel][c] = static_cast<float>(value) / 255;
    }
    if (rotation != 0) std::swap(block[texel][3], block[texel][rotation - 1]);
  }
  return block;
}

}  // namespace meshkiln
