#include "project/pack/alpha_cutoffs.hpp"

#include <algorithm>

#include "codecs/coverage.hpp"

namespace meshkiln {

std::vector<std::uint8_t> alpha_cutoffs(const Scene& scene, const AssetList& assets) {
  std::vector<std::uint8_t> cutoffs(assets.textures.size());
  for (std::size_t m = 0; m < assets.bindings.size(); ++m) {
    const Material& material = scene.materials[m];
    if (material.alpha_mode != AlphaMode::mask) continue;
    for (std::size_t i = 0; i < assets.bindings[m].size(); ++i) {
      const std::uint32_t texture = assets.bindings[m][i];
      if (texture == AssetList::none || material.textures[i].slot != TextureSlot::base_color) {
        continue;
      }
      cutoffs[texture] = std::max(
          cutoffs[texture], least_passing_alpha(material.alpha_cutoff, material.base_color.w));
    }
  }
  return cutoffs;
}

}  // namespace meshkiln
