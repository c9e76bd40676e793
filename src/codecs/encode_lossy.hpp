#pragma once

// WebP and JPEG files. `quality` is from 1 to 100. The result is empty if the format cannot hold an
// image of this size.

#include "codecs/pixels.hpp"

namespace meshkiln {

/// Alpha is kept exactly, and at quality 100 so is everything.
[[nodiscard]] Bytes encode_webp(const Pixels& pixels, std::uint32_t quality);

/// Alpha is lost. Only a colour image has its colours stored at half the resolution.
[[nodiscard]] Bytes encode_jpeg(const Pixels& pixels, std::uint32_t quality, TextureUse use);

}  // namespace meshkiln
