#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "codecs/bc7_encoder.hpp"
#include "codecs/pixels.hpp"
#include "meshkiln/executor.hpp"

namespace meshkiln {

/// BC1 keeps red, green and blue; BC4 only red; BC5 red and green; the others alpha too.
enum class BlockFormat : std::uint8_t {
  bc1,
  bc3,
  bc4,
  bc5,
  bc7,
  astc_4x4,
  astc_5x5,
  astc_6x6,
  astc_8x8,
  astc_10x10,
  astc_12x12,
};

[[nodiscard]] constexpr bool is_astc(BlockFormat format) { return format >= BlockFormat::astc_4x4; }

/// How the blocks of an image lie: in rows, from the top.
struct BlockGrid {
  BlockGrid(BlockFormat format, ImageSize size);
  [[nodiscard]] std::size_t bytes() const { return columns * rows * block_bytes; }

  /// Of a block, in texels.
  std::uint32_t side;
  std::size_t block_bytes;
  std::size_t columns;
  std::size_t rows;
};

struct BlockOptions {
  BlockFormat format = BlockFormat::bc1;
  /// For BC7 and ASTC.
  BlockEffort effort = BlockEffort::balanced;
  /// For ASTC, which blends sRGB colours in a way of its own.
  bool srgb = false;
  /// For ASTC: store a normal's x as grey and its y as alpha, and aim at the least angle.
  bool xy_in_ra = false;
};

class AstcEncoder;

/// Compresses the mips of a texture, which share what is costly to set up.
class BlockCompressor {
 public:
  explicit BlockCompressor(const BlockOptions& options);

  /// Blocks at the edges repeat the last row and column. The bytes do not depend on the executor.
  [[nodiscard]] Bytes compress(const Pixels& pixels, const Executor& executor) const;

 private:
  BlockOptions options_;
  std::shared_ptr<AstcEncoder> astc_;
};

/// `blocks` has all the bytes of the grid. BC1 is opaque and BC4 is grey.
[[nodiscard]] Pixels decompress_blocks(std::string_view blocks, ImageSize size, BlockFormat format,
                                       bool srgb);

}  // namespace meshkiln
