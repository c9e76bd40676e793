#pragma once

// Images as texels: decoding any supported type, and encoding PNG. Each call works on its own
// thread, so callers run several images at once. All may throw, as `Buffer` does.

#include <cstdint>

#include "codecs/texture_use.hpp"
#include "core/buffer.hpp"
#include "image/image_size.hpp"
#include "meshkiln/limits.hpp"

namespace meshkiln {

/// Rows from the top, without padding. A texel is red, green, blue and straight alpha, with the
/// values that the file stores, unless those are floats.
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

/// False for an unknown type, and for a KTX2 file that can only be carried, such as a Basis one.
[[nodiscard]] bool can_decode(const Image& image);

/// The first frame, page or face. Floats are clamped, and become sRGB for a colour; two channels
/// get a third for a normal map. Fails with `texture_load_failed`, `limit_exceeded` or, unless it
/// `can_decode`, `unsupported_image_type`.
[[nodiscard]] Result<Pixels> decode_image(const Image& image, const Limits& limits,
                                          TextureUse use = TextureUse::color);

/// Whether the use makes a difference to `decode_image`.
[[nodiscard]] bool depends_on_use(const Image& image);

/// Whether `decode_image_16` may have more to give than `decode_image`.
[[nodiscard]] bool has_16_bits(const Image& image);

/// As data. `image` must have 16 bits.
[[nodiscard]] Result<Pixels16> decode_image_16(const Image& image, const Limits& limits);

[[nodiscard]] bool is_opaque(const Pixels& pixels);

/// A PNG file, without the channels that an opaque or grey image does not need.
[[nodiscard]] Bytes encode_png(const Pixels& pixels);

/// Run-length BMP, which stb does not read but several programs write for palette images.
/// Fills `pixels`, which has the image's size. Fails with `texture_load_failed`.
[[nodiscard]] Result<void> decode_bmp_runs(const Image& image, Pixels& pixels);

}  // namespace meshkiln
