#include "codecs/block_compression.hpp"

#include <stb_dxt.h>

#include <algorithm>
#include <array>
#include <optional>

#include "codecs/astc.hpp"
#include "codecs/texel_formats.hpp"
#include "core/parallel.hpp"

namespace meshkiln {
namespace {

/// Milliseconds of work, so that cancelling is prompt.
constexpr std::size_t blocks_per_task = 1024;

using Texels = std::array<std::uint8_t, 64>;

/// With as many channels as the format's encoder takes.
Texels block_at(const Pixels& pixels, std::size_t left, std::size_t top, BlockFormat format) {
  std::size_t channels = 4;
  if (format == BlockFormat::bc4) channels = 1;
  if (format == BlockFormat::bc5) channels = 2;

  Texels block{};
  for (std::size_t i = 0; i < 16; ++i) {
    const std::size_t x = std::min<std::size_t>(left + i % 4, pixels.size.width - 1);
    const std::size_t y = std::min<std::size_t>(top + i / 4, pixels.size.height - 1);
    std::copy_n(&pixels.rgba[(y * pixels.size.width + x) * 4], channels, &block[i * channels]);
    // The encoder asks for a constant alpha where it stores none.
    if (format == BlockFormat::bc1) block[i * 4 + 3] = UINT8_MAX;
  }
  return block;
}

/// `block` is aligned for 32-bit words.
void compress_block(const Texels& block, const BlockOptions& options, std::uint8_t* out) {
  const BlockFormat format = options.format;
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
    // Palettes, gradients and the margins of atlases repeat one block along a row.
    std::optional<Texels> last;
    for (std::size_t i = begin * grid.columns; i < end * grid.columns; ++i) {
      alignas(std::uint32_t) const Texels block =
          block_at(pixels, i % grid.columns * 4, i / grid.columns * 4, options_.format);
      std::uint8_t* out = &blocks[i * grid.block_bytes];
      if (block == last) {
        std::copy_n(out - grid.block_bytes, grid.block_bytes, out);
      } else {
        compress_block(block, options_, out);
        last = block;
      }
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
