#pragma once

// Run-length BMP, which stb does not read but several programs write for palette images.

#include "codecs/pixels.hpp"

namespace meshkiln {

/// Fills `pixels`, which has the image's size. Fails with `texture_load_failed`.
[[nodiscard]] Result<void> decode_bmp_runs(const Image& image, Pixels& pixels);

}  // namespace meshkiln
