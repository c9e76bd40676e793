#pragma once

#include "meshkiln/result.hpp"
#include "meshkiln/texture.hpp"

namespace meshkiln {

/// For an image that is copied without decoding: follows the file's structure to its end, and
/// checks the checksums of a PNG. Bytes after the end are allowed. Fails as `image_size` does, or
/// with `texture_load_failed`.
[[nodiscard]] Result<void> check_undamaged(const Image& image);

}  // namespace meshkiln
