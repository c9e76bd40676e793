#pragma once

// Every mode of BC7 stores some channels of some texels as points on a line. This fits one line.
//
// Loops have fixed lengths and narrow types, so that compilers vectorise them for any processor.
// Floats meet only operations that IEEE 754 rounds exactly, so the result is the same everywhere.

#include <array>
#include <cstddef>
#include <cstdint>

namespace meshkiln::bc7 {

/// One number for each texel.
using Row = std::array<std::int16_t, 16>;
/// A bit for each texel.
using TexelSet = std::uint16_t;
inline constexpr TexelSet all_texels = 0xFFFF;

/// Sums over texels: of each channel, and of its products with itself and with the next channel;
/// then of red by blue, green by alpha, and one. They are whole numbers that floats hold exactly.
using Moments = std::array<float, 16>;

/// For each of 64 partitions, how far texels lie from their subset's mean, as sums of squares.
struct Spreads {
  std::array<float, 64> total{};
  /// The part along the main axes, slightly overestimated.
  std::array<float, 64> along{};
};

struct Block {
  explicit Block(const std::array<std::uint8_t, 64>& rgba);

  /// `subset` has the texels of one subset in each partition.
  void add_spreads(const std::array<TexelSet, 64>& subset, Spreads& spreads) const;
  /// The sum of squares that is left off the best line for all texels, without one channel.
  [[nodiscard]] float residual_without(std::size_t channel) const;

  alignas(16) std::array<Row, 4> values;
  alignas(16) std::array<std::array<float, 16>, 4> reals;
  /// For each row, those of every set of its four texels.
  alignas(16) std::array<std::array<Moments, 16>, 4> row_moments;
};

/// The low bit that a mode adds to all channels of an end.
enum class PBit : std::uint8_t { none, shared, own };

struct LineFormat {
  /// Of each channel of an end, without the p-bit. Zero leaves the channel out.
  std::array<unsigned, 4> bits{};
  PBit p = PBit::none;
  unsigned index_bits = 2;
};

struct Line {
  /// The channels of the first end, then of the second, with any p-bit as the lowest.
  std::array<int, 8> ends{};
  /// Zero for the texels of other lines.
  Row indices{};
  /// The sum of squares, as a decoder will give it.
  int error = 0;
};

/// Starts from the texels' main axis, and refines the ends by least squares up to `rounds` times.
[[nodiscard]] Line fit_line(const Block& block, TexelSet texels, const LineFormat& format,
                            int rounds);

}  // namespace meshkiln::bc7
