#pragma once

#include <algorithm>

#include "meshkiln/scene.hpp"

namespace meshkiln {

/// Whether the image stands for a file that the load did not get. It has had its warning.
[[nodiscard]] inline bool is_missing(const Image& image) {
  return image.data.empty() && image.path.empty() && !image.authored_path.empty();
}

/// Whether the texture has images, and all of them are missing.
[[nodiscard]] inline bool is_missing(const Scene& scene, const Texture& texture) {
  bool any = false;
  const auto lacks = [&](ImageIndex image) {
    any = any || image;
    return !image || is_missing(scene[image]);
  };
  const bool lacks_channels = !texture.recipe || std::ranges::all_of(texture.recipe->channels,
                                                                     lacks, &ChannelSource::image);
  return lacks_channels && lacks(texture.image) &&
         std::ranges::all_of(texture.alternatives, lacks) && any;
}

}  // namespace meshkiln
