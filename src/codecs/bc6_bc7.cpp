// The tables are those of ARB_texture_compression_bptc, under its names.

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "codecs/block_decoding.hpp"

namespace meshkiln {
namespace {

/// P2 and P3: for each partition, the subset of each texel, and a space.
constexpr std::array<std::string_view, 2> bptc_partitions{
    "0011001100110011 0001000100010001 0111011101110111 0001001100110111 "
    "0000000100010011 0011011101111111 0001001101111111 0000000100110111 "
    "0000000000010011 0011011111111111 0000000101111111 0000000000010111 "
    "0001011111111111 0000000011111111 0000111111111111 0000000000001111 "
    "0000100011101111 0111000100000000 0000000010001110 0111001100010000 "
    "0011000100000000 0000100011001110 0000000010001100 0111001100110001 "
    "0011000100010000 0000100010001100 0110011001100110 0011011001101100 "
    "0001011111101000 0000111111110000 0111000110001110 0011100110011100 "
    "0101010101010101 0000111100001111 0101101001011010 0011001111001100 "
    "0011110000111100 0101010110101010 0110100101101001 0101101010100101 "
    "0111001111001110 0001001111001000 0011001001001100 0011101111011100 "
    "0110100110010110 0011110011000011 0110011010011001 0000011001100000 "
    "0100111001000000 0010011100100000 0000001001110010 0000010011100100 "
    "0110110010010011 0011011011001001 0110001110011100 0011100111000110 "
    "0110110011001001 0110001100111001 0111111010000001 0001100011100111 "
    "0000111100110011 0011001111110000 0010001011101110 0100010001110111 ",
    "0011001102212222 0001001122112221 0000200122112211 0222002200110111 "
    "0000000011221122 0011001100220022 0022002211111111 0011001122112211 "
    "0000000011112222 0000111111112222 0000111122222222 0012001200120012 "
    "0112011201120112 0122012201220122 0011011211221222 0011200122002220 "
    "0001001101121122 0111001120012200 0000112211221122 0022002200221111 "
    "0111011102220222 0001000122212221 0000001101220122 0000110022102210 "
    "0122012200110000 0012001211222222 0110122112210110 0000011012211221 "
    "0022110211020022 0110011020022222 0011012201220011 0000200022112221 "
    "0000000211221222 0222002200120011 0011001200220222 0120012001200120 "
    "0000111122220000 0120120120120120 0120201212010120 0011220011220011 "
    "0011112222000011 0101010122222222 0000000021212121 0022112200221122 "
    "0022001100220011 0220122102201221 0101222222220101 0000212121212121 "
    "0101010101012222 0222011102220111 0002111200021112 0000211221122112 "
    "0222011101110222 0002111211120002 0110011001102222 0000000021122112 "
    "0110011022222222 0022001100110022 0022112211220022 0000000000002112 "
    "0002000100020001 0222122202221222 0101222222222222 0111201122012220 "};

/// A2, A3a and A3b: for each partition, the texel of a later subset whose index lacks its top bit.
constexpr std::array<std::array<std::uint8_t, 64>, 3> bptc_anchors{{
    {15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 2,  8, 2, 2, 8,
     8,  15, 2,  8,  2,  2,  8,  8,  2,  2,  15, 15, 6,  8,  2,  8,  15, 15, 2, 8, 2, 2,
     2,  15, 15, 6,  6,  2,  6,  8,  15, 15, 2,  2,  15, 15, 15, 15, 15, 2,  2, 15},
    {3,  3,  15, 15, 8, 3,  15, 15, 8,  8,  6, 6,  6, 5,  3, 3,  3,  3,  8,  15, 3,  3,
     6,  10, 5,  8,  8, 6,  8,  5,  15, 15, 8, 15, 3, 5,  6, 10, 8,  15, 15, 3,  15, 5,
     15, 15, 15, 15, 3, 15, 5,  5,  5,  8,  5, 10, 5, 10, 8, 13, 15, 12, 3,  3},
    {15, 8, 8, 3,  15, 15, 3,  8,  15, 15, 15, 15, 15, 15, 15, 8,  15, 8,  15, 3,  15, 8,
     15, 8, 3, 15, 6,  10, 15, 15, 10, 8,  15, 3,  15, 10, 10, 8,  9,  10, 6,  15, 8,  15,
     3,  6, 6, 8,  15, 3,  15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 3,  15, 15, 8},
}};

/// Red, green, blue and alpha of the two ends of each subset.
using BptcEnds = std::array<std::array<std::int32_t, 4>, 6>;
/// For each texel, how far it lies towards its second end, in 64ths.
using BptcWeights = std::array<std::int32_t, 16>;

struct BptcPartition {
  unsigned subsets = 1;
  unsigned number = 0;

  [[nodiscard]] std::size_t subset_of(std::size_t texel) const {
    if (subsets == 1) return 0;
    return static_cast<std::size_t>(bptc_partitions[subsets - 2][std::size_t{number} * 17 + texel] -
                                    '0');
  }

  [[nodiscard]] BptcWeights read_weights(BitFields& in, unsigned bits) const {
    const std::uint32_t highest = (1U << bits) - 1;
    BptcWeights weights{};
    for (std::size_t texel = 0; texel < weights.size(); ++texel) {
      const std::size_t subset = subset_of(texel);
      const std::size_t anchor = subset == 0 ? 0 : bptc_anchors[subsets + subset - 3][number];
      const std::uint32_t index = in.take(texel == anchor ? bits - 1 : bits);
      weights[texel] = static_cast<std::int32_t>((index * 64 + highest / 2) / highest);
    }
    return weights;
  }

  [[nodiscard]] std::int32_t blend(const BptcEnds& ends, const BptcWeights& weights,
                                   std::size_t texel, std::size_t channel) const {
    const std::size_t first = 2 * subset_of(texel);
    const std::int32_t weight = weights[texel];
    return (ends[first][channel] * (64 - weight) + ends[first + 1][channel] * weight + 32) >> 6;
  }
};

/// A row of table M. All but the first are counts of bits.
struct Bc7Mode {
  unsigned subsets, partition, rotation, selection, color, alpha, own_p, shared_p, index, index2;
};

constexpr std::array<Bc7Mode, 8> bc7_modes{{
    {3, 4, 0, 0, 4, 0, 1, 0, 3, 0},
    {2, 6, 0, 0, 6, 0, 0, 1, 3, 0},
    {3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 1, 0, 2, 0},
    {1, 0, 2, 1, 5, 6, 0, 0, 2, 3},
    {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 1, 0, 4, 0},
    {2, 6, 0, 0, 5, 5, 1, 0, 2, 0},
}};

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
  const auto* mode = std::ranges::find(bc6_modes, number, &Bc6Mode::number);
  if (mode == bc6_modes.end()) return block;

  const BptcEnds ends = read_bc6_ends(in, *mode, is_signed);
  const BptcPartition partition = number % 4 == 3 ? BptcPartition{} : BptcPartition{2, in.take(5)};
  const BptcWeights weights = partition.read_weights(in, partition.subsets == 1 ? 4 : 3);
  for (std::size_t texel = 0; texel < block.size(); ++texel) {
    for (std::size_t c = 0; c < 3; ++c) {
      const std::int32_t value = partition.blend(ends, weights, texel, c);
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
  BptcWeights color = partition.read_weights(in, mode.index);
  BptcWeights alpha = mode.index2 == 0 ? color : partition.read_weights(in, mode.index2);
  if (swaps_indices) std::swap(color, alpha);

  for (std::size_t texel = 0; texel < block.size(); ++texel) {
    for (std::size_t c = 0; c < 4; ++c) {
      const std::int32_t value = partition.blend(ends, c < 3 ? color : alpha, texel, c);
      block[texel][c] = static_cast<float>(value) / 255;
    }
    if (rotation != 0) std::swap(block[texel][3], block[texel][rotation - 1]);
  }
  return block;
}

}  // namespace meshkiln
