#pragma once

#include <cstdint>

#include "meshkiln/result.hpp"
#include "meshkiln/texture.hpp"

namespace meshkiln {

struct ImageSize {
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  [[nodiscard]] std::uint64_t texels() const { return std::uint64_t{width} * height; }
  friend bool operator==(const ImageSize&, const ImageSize&) = default;
};

/// Reads the size from the header, without decoding. Neither side is zero.
/// Fails with `texture_load_failed` or `unsupported_image_type`.
[[nodiscard]] Result<ImageSize> image_size(const Image& image);

/// Whether it is a run-length BMP.
[[nodiscard]] bool has_bmp_runs(const Image& image);

/// Whether the file is too short for the texels that its header declares. Where the type's decoder
/// notices that by itself, this is true only if no compression could make the file so short.
[[nodiscard]] bool lacks_texels(const Image& image, ImageSize size);

}  // namespace meshkiln
