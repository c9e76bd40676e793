#include <algorithm>
#include <cmath>

#include "codecs/recipes.hpp"
#include "meshkiln/math.hpp"

namespace meshkiln {
namespace {

Vec3 direction_of(const std::uint8_t* texel) {
  const auto component = [](std::uint8_t value) { return static_cast<float>(value) / 127.5f - 1; };
  return {component(texel[0]), component(texel[1]), component(texel[2])};
}

std::uint8_t stored(float component) { return static_cast<std::uint8_t>(component * 127.5f + 128); }

}  // namespace

bool is_normal_map(const Pixels& pixels) {
  // An odd step, so that the samples do not line up in the columns of a power-of-two image.
  const std::size_t step = (pixels.size.texels() / 16384) | 1U;
  std::size_t samples = 0;
  std::size_t plausible = 0;
  Vec3 sum{};
  for (std::size_t i = 0; i < pixels.size.texels(); i += step) {
    const Vec3 direction = direction_of(&pixels.rgba[i * 4]);
    // Bakers leave black between UV islands.
    if (std::max({direction.x, direction.y, direction.z}) < -0.9f) continue;
    ++samples;
    // Some maps hold only x and y, and fill blue.
    if (direction.z > 0.98f || (direction.z > -0.05f && std::abs(length(direction) - 1) < 0.25f)) {
      ++plausible;
      sum += direction;
    }
  }
  // Light grey and beige are unit vectors too, but they do not lean towards blue.
  const float lead = sum.z - std::max(std::abs(sum.x), std::abs(sum.y));
  return plausible * 4 >= samples * 3 && lead > 0.15f * static_cast<float>(plausible);
}

Pixels normals_from_heights(std::span<const std::uint16_t> heights, ImageSize size, float scale) {
  const std::size_t width = size.width;
  const std::size_t height = size.height;
  const float depth = std::max(1.0f, static_cast<float>(std::max(width, height)) / 128);
  // The differences below span two texels.
  const float slope = std::clamp(scale, -1e6f, 1e6f) * depth / (2.0f * UINT16_MAX);

  Pixels normals(size);
  for (std::size_t y = 0; y < height; ++y) {
    const std::uint16_t* row = &heights[y * width];
    const std::uint16_t* above = &heights[(y + height - 1) % height * width];
    const std::uint16_t* below = &heights[(y + 1) % height * width];
    std::uint8_t* out = &normals.rgba[y * width * 4];
    for (std::size_t x = 0; x < width; ++x, out += 4) {
      const int left = row[x == 0 ? width - 1 : x - 1];
      const int right = row[x + 1 == width ? 0 : x + 1];
      const Vec3 normal = normalize(Vec3{static_cast<float>(left - right) * slope,
                                         static_cast<float>(below[x] - above[x]) * slope, 1},
                                    {0, 0, 1});
      out[0] = stored(normal.x);
      out[1] = stored(normal.y);
      out[2] = stored(normal.z);
      out[3] = 255;
    }
  }
  return normals;
}

}  // namespace meshkiln
