#pragma once

#include <cstdint>
#include <span>

#include "codecs/pixels.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

struct BakedRecipe {
  /// Empty if none of the recipe's images is there.
  Pixels pixels{};
  /// Set if the texels are exactly those of this image, whose file can then stand for them.
  ImageIndex same_as{};
};

/// Carries a recipe out. The result is as wide as its widest source and as high as its highest;
/// smaller ones are stretched. A source that is missing or of unknown type counts as absent.
/// Fails as `decode_image` does.
[[nodiscard]] Result<BakedRecipe> bake_recipe(const Scene& scene, const TextureRecipe& recipe,
                                              const Limits& limits,
                                              TextureUse use = TextureUse::color);

/// The texels of a texture, whether it has an image or a recipe. Empty if no image is there.
[[nodiscard]] Result<Pixels> texture_pixels(const Scene& scene, const Texture& texture,
                                            const Limits& limits);

/// Whether the texels are tangent-space normals. A grey or merely colourful image is not.
[[nodiscard]] bool is_normal_map(const Pixels& pixels);

/// The normals of a surface that repeats, with red to the right and green up, as glTF has them.
/// The range of `heights` spans 1/128 of the image's longer side, and at least one texel, so a
/// map looks the same at any usual resolution. `scale` multiplies it, and may be negative.
[[nodiscard]] Pixels normals_from_heights(std::span<const std::uint16_t> heights, ImageSize size,
                                          float scale);

}  // namespace meshkiln
