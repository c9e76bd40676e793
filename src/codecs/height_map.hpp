#pragma once

#include <cstdint>
#include <span>

#include "codecs/pixels.hpp"

namespace meshkiln {

/// Whether the texels are tangent-space normals. A grey or merely colourful image is not.
[[nodiscard]] bool is_normal_map(const Pixels& pixels);

/// The normals of a surface that repeats, with red to the right and green up, as glTF has them.
/// The range of `heights` spans 1/128 of the image's longer side, and at least one texel, so a
/// map looks the same at any usual resolution. `scale` multiplies it, and may be negative.
[[nodiscard]] Pixels normals_from_heights(std::span<const std::uint16_t> heights, ImageSize size,
                                          float scale);

}  // namespace meshkiln
