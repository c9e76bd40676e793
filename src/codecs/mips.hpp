#pragma once

#include <cstdint>

#include "codecs/pixels.hpp"

namespace meshkiln {

/// How texels are averaged. Alpha is always averaged as it is stored.
enum class Averaging : std::uint8_t {
  /// As they are stored.
  plain,
  /// In linear light, and weighted by alpha so that what is invisible does not bleed in.
  srgb,
  /// As directions, which come out at unit length.
  normal,
};

/// Each level halves both sides, rounding down, but not below 1. `level` is less than 32.
[[nodiscard]] ImageSize mip_extent(ImageSize size, std::size_t level);

/// The next mip. Each texel is the mean of the area that it covers, so an odd side loses no row.
[[nodiscard]] Pixels half_size(const Pixels& pixels, Averaging averaging);

/// The same for any `size` that is no larger.
[[nodiscard]] Pixels shrink_to(const Pixels& pixels, ImageSize size, Averaging averaging);

/// Rewrites sRGB colours as linear ones, for formats that have no sRGB variant.
void srgb_to_linear(Pixels& pixels);

}  // namespace meshkiln
