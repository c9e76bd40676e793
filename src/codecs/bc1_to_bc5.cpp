#include <algorithm>
#include <array>

#include "codecs/block_decoding.hpp"

namespace meshkiln {
namespace {

/// The order of its ends chooses between four colours, and three with a clear texel, only in BC1.
TexelBlock color_block(BitFields& in, bool is_bc1) {
  const std::array<std::uint32_t, 2> ends{in.take(16), in.take(16)};
  std::array<FloatTexel, 4> colors{};
  for (std::size_t i = 0; i < 2; ++i) {
    colors[i] = {static_cast<float>(ends[i] >> 11U) / 31,
                 static_cast<float>(ends[i] >> 5U & 63U) / 63,
                 static_cast<float>(ends[i] & 31U) / 31, 1};
  }
  const bool has_four = !is_bc1 || ends[0] > ends[1];
  for (std::size_t c = 0; c < 4; ++c) {
    const float first = colors[0][c];
    const float second = colors[1][c];
    colors[2][c] = has_four ? (2 * first + second) / 3 : (first + second) / 2;
    colors[3][c] = has_four ? (first + 2 * second) / 3 : 0;
  }
  TexelBlock block;
  for (FloatTexel& texel : block) texel = colors[in.take(2)];
  return block;
}

std::array<float, 16> channel_block(BitFields& in, bool is_signed) {
  std::array<int, 2> ends{};
  std::array<float, 8> values{0, 0, 0, 0, 0, 0, 0, 1};
  for (std::size_t i = 0; i < 2; ++i) {
    ends[i] = is_signed ? sign_extended(in.take(8), 8) : static_cast<int>(in.take(8));
    values[i] = is_signed ? static_cast<float>(std::max(ends[i] + 127, 0)) / 254
                          : static_cast<float>(ends[i]) / 255;
  }
  const std::size_t steps = ends[0] > ends[1] ? 7 : 5;
  for (std::size_t i = 1; i < steps; ++i) {
    values[i + 1] =
        values[0] + (values[1] - values[0]) * static_cast<float>(i) / static_cast<float>(steps);
  }
  std::array<float, 16> block{};
  for (float& value : block) value = values[in.take(3)];
  return block;
}

TexelBlock with_alphas(TexelBlock block, const std::array<float, 16>& alphas) {
  for (std::size_t i = 0; i < block.size(); ++i) block[i][3] = alphas[i];
  return block;
}

}  // namespace

TexelBlock decode_bc1(BitFields in) { return color_block(in, true); }

TexelBlock decode_bc2(BitFields in) {
  std::array<float, 16> alphas{};
  for (float& alpha : alphas) alpha = static_cast<float>(in.take(4)) / 15;
  return with_alphas(color_block(in, false), alphas);
}

TexelBlock decode_bc3(BitFields in) {
  const std::array<float, 16> alphas = channel_block(in, false);
  return with_alphas(color_block(in, false), alphas);
}

TexelBlock decode_bc4(BitFields in, bool is_signed) {
  const std::array<float, 16> greys = channel_block(in, is_signed);
  TexelBlock block;
  for (std::size_t i = 0; i < block.size(); ++i) block[i] = {greys[i], greys[i], greys[i], 1};
  return block;
}

TexelBlock decode_bc5(BitFields in, bool is_signed) {
  const std::array<float, 16> reds = channel_block(in, is_signed);
  const std::array<float, 16> greens = channel_block(in, is_signed);
  TexelBlock block;
  for (std::size_t i = 0; i < block.size(); ++i) block[i] = {reds[i], greens[i], 0, 1};
  return block;
}

}  // namespace meshkiln
