#pragma once

#include "codecs/canvas.hpp"

namespace meshkiln {

/// The first image of the file. Fails with `texture_load_failed` or `limit_exceeded`.
[[nodiscard]] Result<void> decode_tiff(const Image& image, const Limits& limits, Canvas& canvas);

}  // namespace meshkiln
