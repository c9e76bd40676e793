#pragma once

// DDS and KTX2: containers of textures in the formats of GPUs.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "codecs/block_compression.hpp"
#include "codecs/texel_formats.hpp"

namespace meshkiln {

/// The largest mip of a file's first image. Its views are into the file.
struct GpuTexture {
  TexelFormat format{};
  /// It may be too short, or go on past the mip.
  std::string_view data{};
  /// KTX2's supercompression scheme.
  std::uint32_t scheme = 0;
  std::string_view swizzle = "rgba";
  StoredAs stored{};

  /// False where only decompressing would tell.
  [[nodiscard]] bool is_cut_short(ImageSize size) const {
    return scheme == 0 && data.size() < format.bytes_for(size);
  }
};

/// Empty for another type of image, and for a format that is not decoded. So is a KTX2 cube map,
/// array or volume, which only its own file can stand for.
[[nodiscard]] std::optional<GpuTexture> gpu_texture_of(const Image& image);

/// Fails with `texture_load_failed` or `limit_exceeded`.
[[nodiscard]] Result<void> decode_gpu_texture(const Image& image, const Limits& limits,
                                              Canvas& canvas);

/// The blocks of a file, where a GPU can take them as they are.
struct StoredBlocks {
  BlockFormat format = BlockFormat::bc1;
  /// At least one, the largest first. They end before one that is cut short or damaged.
  std::vector<Bytes> mips{};
};

/// Empty unless the image is a DDS or KTX2 file in a `BlockFormat` that is not signed, flipped,
/// swizzled or premultiplied. `size` is the image's, and is within the limits.
[[nodiscard]] std::optional<StoredBlocks> stored_blocks_of(const Image& image, ImageSize size);

}  // namespace meshkiln
