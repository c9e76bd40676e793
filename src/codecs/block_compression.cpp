#include "codecs/block_compression.hpp"

#include <stb_dxt.h>

#include <algorithm>
#include <array>

#include "codecs/astc.hpp"
#include "codecs/texel_formats.hpp"
#include "core/parallel.hpp"

namespace meshkiln {
namespace {

/// Milliseconds of work, so that cancelling is prompt.
constexpr std::size_t blocks_per_task = 1024;

void compress_block(const Pixels& pixels, std::size_t left, std::size_t top,
                    const BlockOptions& options, std::uint8_t* out) {
  const BlockFormat format = options.format;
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
  if (format == BlockFormat::bc7) return encode_bc7(block, options.effort, out);
  if (format == BlockFormat::bc4) return stb_compress_bc4_block(out, block.data());
  if (format == BlockFormat::bc5) return stb_compress_bc5_block(out, block.data());
  stb_compress_dxt_block(out, block.data(), format == BlockFormat::bc3 ? 1 : 0, STB_DXT_HIGHQUAL);
}

std::uint32_t block_side(BlockFormat format) {
  constexpr std::array<std::uint32_t, 11> sides{4, 4, 4, 4, 4, 4, 5, 6, 8, 10, 12};
  return sides[static_cast<std::size_t>(format)];
}

}  // namespace

BlockGrid::BlockGrid(BlockFormat format, ImageSize size)
    : side(block_side(format)),
      block_bytes(format == BlockFormat::bc1 || format == BlockFormat::bc4 ? 8 : 16),
      columns((std::size_t{size.width} + side - 1) / side),
      rows((std::size_t{size.height} + side - 1) / side) {}

BlockCompressor::BlockCompressor(const BlockOptions& options)
    : options_(options),
      astc_(is_astc(options.format) ? std::make_shared<AstcEncoder>(options) : nullptr) {}

Bytes BlockCompressor::compress(const Pixels& pixels, const Executor& executor) const {
  const BlockGrid grid(options_.format, pixels.size);
  Buffer<std::uint8_t> blocks(grid.bytes());
  const std::size_t rows_per_task = std::max<std::size_t>(blocks_per_task / grid.columns, 1);
  parallel_ranges(executor, grid.rows, rows_per_task, [&](std::size_t begin, std::size_t end) {
    if (astc_) return astc_->compress_rows(pixels, begin, end, blocks.data());
    for (std::size_t i = begin * grid.columns; i < end * grid.columns; ++i) {
      compress_block(pixels, i % grid.columns * 4, i / grid.columns * 4, options_,
                     &blocks[i * grid.block_bytes]);
    }
  });
  return std::move(blocks).share().bytes();
}

Pixels decompress_blocks(std::string_view blocks, ImageSize size, BlockFormat format, bool srgb) {
  Pixels pixels(size);
  if (is_astc(format)) {
    decode_astc(blocks, format, srgb, pixels);
  } else {
    constexpr std::array layouts{"bc1", "bc3", "bc4", "bc5", "bc7"};
    Canvas canvas(pixels, TextureUse::data);
    decode_texels(blocks, texel_format(layouts[static_cast<std::size_t>(format)]),
                  format == BlockFormat::bc1 ? "rgb1" : "rgba", {}, canvas);
  }
  return pixels;
}

}  // namespace meshkiln
