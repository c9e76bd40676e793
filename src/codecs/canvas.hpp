#pragma once

// The decoders of types with many sample formats, and where they put their texels.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "codecs/pixels.hpp"

namespace meshkiln {

/// Red, green, blue and alpha. What lies outside 0 to 1 is clamped.
using FloatTexel = std::array<float, 4>;

/// What a file says about the texels that it stores.
struct StoredAs {
  /// Linear values, which become sRGB in a colour texture.
  bool linear = false;
  bool premultiplied = false;
  /// Red and green alone. A normal map gets its blue from them.
  bool two_channels = false;
  bool right_to_left = false;
  bool bottom_up = false;
};

/// Turns stored texels into the `Pixels` for a use. The pixels must outlive it.
class Canvas {
 public:
  Canvas(Pixels& pixels, TextureUse use) : size_(pixels.size), use_(use), narrow_(&pixels) {}
  explicit Canvas(Pixels16& pixels) : size_(pixels.size), wide_(&pixels) {}

  [[nodiscard]] ImageSize size() const { return size_; }
  [[nodiscard]] TextureUse use() const { return use_; }

  /// Writes a part of a row, placed as the file stores it. What lies outside the image is left out.
  void write(std::size_t x, std::size_t y, std::span<const FloatTexel> texels, StoredAs stored);

 private:
  ImageSize size_;
  TextureUse use_ = TextureUse::data;
  Pixels* narrow_ = nullptr;
  Pixels16* wide_ = nullptr;
};

/// A float with five bits of exponent, such as a half, which has ten of mantissa. Any sign lies
/// above those. Infinity and NaN come out as large numbers.
[[nodiscard]] float small_float(std::uint32_t bits, unsigned mantissa_bits = 10);

// These fail with `texture_load_failed` or `limit_exceeded`.

/// The data window of the first part.
[[nodiscard]] Result<void> decode_exr(const Image& image, const Limits& limits, Canvas& canvas);
/// The first image of the file.
[[nodiscard]] Result<void> decode_tiff(const Image& image, const Limits& limits, Canvas& canvas);

}  // namespace meshkiln
