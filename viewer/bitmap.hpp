#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace meshkiln::viewer {

struct Size {
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  friend bool operator==(const Size&, const Size&) = default;
};

[[nodiscard]] inline float aspect_ratio(Size size) {
  return static_cast<float>(size.width) / static_cast<float>(size.height);
}

/// RGBA texels, in rows from the top.
struct Bitmap {
  Size size;
  std::vector<std::uint8_t> rgba;

  explicit Bitmap(Size extent)
      : size(extent), rgba(std::size_t{extent.width} * extent.height * 4) {}
};

}  // namespace meshkiln::viewer
