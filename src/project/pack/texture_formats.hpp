#pragma once

// Which block format a texture gets.

#include <optional>

#include "codecs/block_compression.hpp"
#include "meshkiln/project/pack_options.hpp"
#include "meshkiln/runtime/material.hpp"

namespace meshkiln {

/// Empty for RGBA8. `source` is the format that the image's file has these texels in, which is
/// chosen where the options leave room for it.
[[nodiscard]] std::optional<BlockFormat> choose_format(const TextureOptions& options,
                                                       TextureUse use, const Pixels& pixels,
                                                       std::optional<BlockFormat> source);

[[nodiscard]] runtime::TextureFormat runtime_format(std::optional<BlockFormat> blocks);
/// Empty for RGBA8 and KTX2.
[[nodiscard]] std::optional<BlockFormat> block_format(runtime::TextureFormat format);

}  // namespace meshkiln
