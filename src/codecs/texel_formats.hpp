#pragma once

// The formats of GPU textures, by the numbers that DDS and KTX2 give them.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "codecs/canvas.hpp"

namespace meshkiln {

struct TexelFormat {
  /// Signed fixed-point numbers are mapped to 0 to 1, as a normal map has them.
  enum class Number : std::uint8_t { unorm, snorm, real, signed_real };
  struct Field {
    unsigned offset = 0;
    /// Zero if it is absent.
    unsigned bits = 0;
  };

  /// The 7 of BC7, or zero if it is not compressed.
  unsigned bc = 0;
  /// Of a block, or else of a texel.
  std::size_t bytes = 0;
  /// Only BC6H has two kinds of real.
  Number number = Number::unorm;
  /// Red, green, blue, alpha and a shared exponent. Red alone is grey.
  std::array<Field, 5> fields{};

  [[nodiscard]] bool is_real() const { return number >= Number::real; }
  [[nodiscard]] bool has_two_channels() const {
    return bc == 5 || (fields[1].bits != 0 && fields[2].bits == 0);
  }
  /// For an image, whose rows have no padding. Stops at the largest number.
  [[nodiscard]] std::uint64_t bytes_for(ImageSize size) const;
};

/// `layout` is "bc" and a digit, or the channels from the lowest bit up, such as "b5g6r5". An "x"
/// is unused, and an "e" is the shared exponent.
[[nodiscard]] TexelFormat texel_format(std::string_view layout,
                                       TexelFormat::Number number = TexelFormat::Number::unorm);

// Empty for a format that is not decoded.
[[nodiscard]] std::optional<TexelFormat> dxgi_format(std::uint32_t code);
[[nodiscard]] std::optional<TexelFormat> vulkan_format(std::uint32_t code);

/// `data` has at least `format.bytes_for` the canvas. `swizzle` has, for each channel, one of
/// "rgba01" to say where it comes from.
void decode_texels(std::string_view data, const TexelFormat& format, std::string_view swizzle,
                   StoredAs stored, Canvas& canvas);

}  // namespace meshkiln
