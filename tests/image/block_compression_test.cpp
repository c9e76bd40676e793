#include "codecs/block_compression.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <set>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "support/noisy_texels.hpp"

namespace meshkiln::test {
namespace {

constexpr std::array block_efforts{BlockEffort::fast, BlockEffort::balanced, BlockEffort::best};

std::string blocks_of(const Pixels& pixels, const BlockOptions& options,
                      const Executor& executor = serial_executor()) {
  return std::string(as_text(BlockCompressor(options).compress(pixels, executor).span()));
}

Texels round_trip(const Pixels& pixels, const BlockOptions& options) {
  return texels_of(
      decompress_blocks(blocks_of(pixels, options), pixels.size, options.format, options.srgb));
}

double decibels(const Pixels& pixels, const BlockOptions& options) {
  const Texels decoded = round_trip(pixels, options);
  double error = 0;
  for (std::size_t i = 0; i < pixels.rgba.size(); ++i) {
    error += std::pow(decoded[i / 4][i % 4] - pixels.rgba[i], 2);
  }
  return 10 * std::log10(255.0 * 255 * static_cast<double>(pixels.rgba.size()) / error);
}

TEST(Bc7, ABlockOfOneColourIsExact) {
  for (int value = 0; value < 256; ++value) {
    const Texels one{{value, 255 - value, value * 7 % 256, value * 3 % 256}};
    ASSERT_EQ(round_trip(pixels_of(1, one), {BlockFormat::bc7}), one);
  }
}

TEST(Bc7, ItGainsFourDecibelsOverBc1AndBc3AndMoreWithMoreEffort) {
  for (const bool has_alpha : {false, true}) {
    const Pixels pixels = pixels_of(32, noisy_texels(32, 32, has_alpha));
    const double fast = decibels(pixels, {BlockFormat::bc7, BlockEffort::fast});
    const double balanced = decibels(pixels, {BlockFormat::bc7});
    EXPECT_GT(balanced, decibels(pixels, {has_alpha ? BlockFormat::bc3 : BlockFormat::bc1}) + 4);
    EXPECT_GT(balanced, fast);
    EXPECT_GT(decibels(pixels, {BlockFormat::bc7, BlockEffort::best}), balanced);
  }
}

TEST(Bc7, OpaqueAndClearBlocksStaySo) {
  for (const int alpha : {0, 255}) {
    Texels texels = noisy_texels(30, 14);
    for (Texel& texel : texels) texel[3] = alpha;
    for (const BlockEffort effort : block_efforts) {
      for (const Texel& texel : round_trip(pixels_of(30, texels), {BlockFormat::bc7, effort})) {
        ASSERT_EQ(texel[3], alpha);
      }
    }
  }
}

TEST(Bc7, EveryModeIsUsedAndTheBytesAreTheSameOnEveryPlatform) {
  const Pixels pixels = pixels_of(64, noisy_texels(64, 48, true));
  std::set<int> modes;
  std::uint32_t hash = 0;
  for (const BlockEffort effort : block_efforts) {
    const std::string blocks = blocks_of(pixels, {BlockFormat::bc7, effort});
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      const auto byte = static_cast<unsigned char>(blocks[i]);
      if (i % 16 == 0) modes.insert(std::countr_zero(byte));
      hash = hash * 31 + byte;
    }
  }
  EXPECT_THAT(modes, testing::ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
  EXPECT_EQ(hash, 0xA6B6DA87U) << "if the encoder was changed, raise pack_writer_revision";
}

TEST(Astc, LargerBlocksAndLessEffortLoseMore) {
  const Pixels pixels = pixels_of(31, noisy_texels(31, 17, true));
  const double fine = decibels(pixels, {.format = BlockFormat::astc_4x4, .srgb = true});
  EXPECT_GT(fine, decibels(pixels, {BlockFormat::bc3}) + 3);
  const double coarse = decibels(pixels, {BlockFormat::astc_6x6});
  EXPECT_LT(coarse, fine);
  EXPECT_GT(coarse, decibels(pixels, {BlockFormat::astc_6x6, BlockEffort::fast}));
}

/// Three tasks' worth of blocks, most of which are quick.
Pixels tall_pixels() {
  Texels texels(std::size_t{4} * 8200, grey(80));
  const Texels noise = noisy_texels(4, 64);
  for (const std::ptrdiff_t row : {0, 4064, 8136})
    std::ranges::copy(noise, texels.begin() + row * 4);
  return pixels_of(4, texels);
}

TEST(BlockCompression, ThreadsChangeNoByte) {
  const Pixels pixels = tall_pixels();
  for (const BlockFormat format : {BlockFormat::bc7, BlockFormat::astc_4x4}) {
    EXPECT_EQ(blocks_of(pixels, {format}, ThreadExecutor(3)), blocks_of(pixels, {format}));
    EXPECT_GT(decibels(pixels, {format}), 45);
  }
}

TEST(BlockCompression, ItCanBeCancelledPartWay) {
  const Pixels pixels = tall_pixels();
  for (const BlockFormat format : {BlockFormat::bc7, BlockFormat::astc_4x4}) {
    int asked = 0;
    const Result<std::string> blocks = within_budget(
        {}, [&]() -> Result<std::string> { return blocks_of(pixels, {format}); },
        [&](float /*done*/) { return ++asked < 3; });
    ASSERT_FALSE(blocks);
    EXPECT_EQ(blocks.error().code, Code::cancelled);
  }
}

}  // namespace
}  // namespace meshkiln::test
