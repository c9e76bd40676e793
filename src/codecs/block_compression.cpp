#include "codecs/block_compression.hpp"

#include <stb_dxt.h>

#include <algorithm>
#include <array>

#include "core/parallel.hpp"

namespace meshkiln {
namespace {

constexpr std::size_t rows_per_task = 32;

void compress_block(const Pixels& pixels, std::size_t left, std::size_t top, BlockFormat format,
                    std::uint8_t* out) {
  std::size_t channels = 4;
  if (format == BlockFormat::bc4) channels = 1;
  if (format == BlockFormat::bc5) channels = 2;

  alignas(std::uint32_t) std::array<std::uint8_t, 64> block{};
  for (std::size_t i = 0; i < 16; ++i) {
    const std::size_t x = std::min<std::size_t>(left + i % 4, pixels.size.width - 1);
    const std::size_t y = std::min<std::size_t>(top + i / 4, pixels.size.height - 1);
    std::copy_n(&pixels.rgba[(y * pixels.size.width + x) * 4], channels, &block[i * channels]);
    // The encoder asks for a constant alpha where it stores none.
    if (format == BlockFormat::bc1) block[i * 4 + 3] = UINT8_MAX;
  }
  if (format == BlockFormat::bc4) return stb_compress_bc4_block(out, block.data());
  if (format == BlockFormat::bc5) return stb_compress_bc5_block(out, block.data());
  stb_compress_dxt_block(out, block.data(), format == BlockFormat::bc3 ? 1 : 0, STB_DXT_HIGHQUAL);
}

}  // namespace

Bytes compress_blocks(const Pixels& pixels, BlockFormat format, const Executor& executor) {
  const std::size_t block_size = format == BlockFormat::bc1 || format == BlockFormat::bc4 ? 8 : 16;
  const std::size_t columns = (std::size_t{pixels.size.width} + 3) / 4;
  const std::size_t rows = (std::size_t{pixels.size.height} + 3) / 4;
  Buffer<std::uint8_t> blocks(rows * columns * block_size);
  parallel_ranges(executor, rows, rows_per_task, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin * columns; i < end * columns; ++i) {
      compress_block(pixels, i % columns * 4, i / columns * 4, format, &blocks[i * block_size]);
    }
  });
  return std::move(blocks).share().bytes();
}

}  // namespace meshkiln
