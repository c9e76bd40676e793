#pragma once

// ASTC for low dynamic range, through astcenc.

#include <memory>
#include <mutex>
#include <vector>

#include "codecs/block_compression.hpp"

namespace meshkiln {

class AstcContext;

class AstcEncoder {
 public:
  explicit AstcEncoder(const BlockOptions& options) : options_(options) {}

  /// Writes the rows of blocks from `begin` to before `end` at their places in `blocks`. Several
  /// threads may call it at once.
  void compress_rows(const Pixels& pixels, std::size_t begin, std::size_t end,
                     std::uint8_t* blocks);

 private:
  BlockOptions options_;
  std::mutex mutex_;
  /// Making one takes as long as a few thousand blocks.
  std::vector<std::shared_ptr<AstcContext>> idle_;
};

/// A block that is not valid is magenta.
void decode_astc(std::string_view blocks, BlockFormat format, bool srgb, Pixels& pixels);

}  // namespace meshkiln
