#pragma once

// The headers of TIFF and OpenEXR, which are lists of named values.

#include <cstdint>

#include "image/fields.hpp"
#include "image/image_size.hpp"

namespace meshkiln {

/// The first value of a tag of a TIFF's or BigTIFF's first image. Zero if it has none, or one that
/// is no integer of up to 32 bits.
[[nodiscard]] std::uint32_t tiff_tag(ImageFields in, std::uint32_t tag);

/// The data window of the first part. No texels unless all headers lie within the file.
[[nodiscard]] ImageSize exr_size(ImageFields in);

}  // namespace meshkiln
