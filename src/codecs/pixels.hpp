#pragma once

// Images as texels: decoding any supported type, and encoding PNG. Each call works on its own
// thread, so callers run several images at once. All may throw, as `Buffer` does.

#include <cstdint>

#include "core/buffer.hpp"
#include "image/image_size.hpp"
#include "meshkiln/limits.hpp"

namespace meshkiln {

/// Rows from the top, without padding. A texel is red, green, blue and straight alpha, with the
/// values that the file stores: no colour space is converted.
template <class Sample>
struct BasicPixels {
  ImageSize size{};
  Buffer<Sample> rgba{};

  BasicPixels() = default;
  /// The texels are uninitialised.
  explicit BasicPixels(ImageSize extent) : size(extent), rgba(extent.texels() * 4) {}
};

using Pixels = BasicPixels<std::uint8_t>;
using Pixels16 = BasicPixels<std::uint16_t>;

/// Fails with `limit_exceeded` if an image of this size may not be held in memory.
[[nodiscard]] Result<void> check_image_limits(ImageSize size, std::uint64_t texel_bytes,
                                              const Limits& limits);

/// HDR is clamped and given a gamma of 2.2; a GIF gives its first frame. Fails with
/// `texture_load_failed`, `limit_exceeded` or, also for KTX2, `unsupported_image_type`.
[[nodiscard]] Result<Pixels> decode_image(const Image& image, const Limits& limits);

/// Whether `decode_image_16` has more to give than `decode_image`: a 16-bit PNG or PSD.
[[nodiscard]] bool has_16_bits(const Image& image);

/// `image` must have 16 bits.
[[nodiscard]] Result<Pixels16> decode_image_16(const Image& image, const Limits& limits);

[[nodiscard]] bool is_opaque(const Pixels& pixels);

/// A PNG file, without the channels that an opaque or grey image does not need.
[[nodiscard]] Bytes encode_png(const Pixels& pixels);

/// Run-length BMP, which stb does not read but several programs write for palette images.
/// Fills `pixels`, which has the image's size. Fails with `texture_load_failed`.
[[nodiscard]] Result<void> decode_bmp_runs(const Image& image, Pixels& pixels);

}  // namespace meshkiln
