#pragma once

#include <random>

#include "support/images.hpp"

namespace meshkiln::test {

/// Like a photograph: slopes, patches of other colours, and grain. With `has_alpha`, the lower half
/// fades unevenly.
inline Texels noisy_texels(int width, int height, bool has_alpha = false) {
  std::minstd_rand random(7);
  const auto below = [&](unsigned end) { return static_cast<int>(random() % end); };
  Texels texels;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const int patch = (x + y / 2) / 7 + (y + x / 3) / 9 * 3;
      const int grain = below(x < width / 2 ? 40 : 6);
      Texel texel{patch * 53 % 140 + x % 64, patch * 31 % 140 + y % 64, patch * 97 % 200, 255};
      for (std::size_t c = 0; c < 3; ++c) texel[c] += grain + below(3);
      if (has_alpha && y >= height / 2) texel[3] = patch * 71 % 200 + (x % 16 < 8 ? grain : y % 50);
      texels.push_back(texel);
    }
  }
  return texels;
}

}  // namespace meshkiln::test
