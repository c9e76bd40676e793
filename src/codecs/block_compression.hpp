#pragma once

#include <cstdint>

#include "codecs/pixels.hpp"
#include "meshkiln/executor.hpp"

namespace meshkiln {

/// BC1 keeps red, green and blue; BC3 alpha too; BC4 only red; BC5 red and green.
enum class BlockFormat : std::uint8_t { bc1, bc3, bc4, bc5 };

/// Rows of 4 by 4 blocks, from the top. Blocks at the edges repeat the last row and column.
[[nodiscard]] Bytes compress_blocks(const Pixels& pixels, BlockFormat format,
                                    const Executor& executor);

}  // namespace meshkiln
