#pragma once

#include "codecs/canvas.hpp"

namespace meshkiln {

/// The data window of the first part. Fails with `texture_load_failed` or `limit_exceeded`.
[[nodiscard]] Result<void> decode_exr(const Image& image, const Limits& limits, Canvas& canvas);

}  // namespace meshkiln
