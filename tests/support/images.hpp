#pragma once

// Small images, written out texel by texel.

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "codecs/pixels.hpp"

namespace meshkiln::test {

/// Red, green, blue and alpha, from 0 to 255.
using Texel = std::array<int, 4>;
using Texels = std::vector<Texel>;

inline Texel grey(int value) { return {value, value, value, 255}; }

/// `texels` fills rows of `width`, from the top.
inline Pixels pixels_of(std::uint32_t width, const Texels& texels) {
  Pixels pixels(ImageSize{width, static_cast<std::uint32_t>(texels.size() / width)});
  for (std::size_t i = 0; i < pixels.rgba.size(); ++i) {
    pixels.rgba[i] = static_cast<std::uint8_t>(texels[i / 4][i % 4]);
  }
  return pixels;
}

inline Texels texels_of(const Pixels& pixels) {
  Texels texels(pixels.size.texels());
  for (std::size_t i = 0; i < pixels.rgba.size(); ++i) texels[i / 4][i % 4] = pixels.rgba[i];
  return texels;
}

inline std::string png_file(std::uint32_t width, const Texels& texels) {
  return std::string(as_text(encode_png(pixels_of(width, texels)).span()));
}

/// An image as `load` would give it.
inline Image image_of(const std::string& file_name, const std::string& contents) {
  const Bytes data = to_bytes(contents);
  return {.path = file_name, .type = image_type_of(data.span(), file_name), .data = data};
}

}  // namespace meshkiln::test
