#pragma once

#include "meshkiln/limits.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

/// `image` in a type that glTF allows. PNG, JPEG, WebP and KTX2 keep their bytes, once their
/// headers are found sound; the others are re-encoded as PNG. `image` has data. Fails with
/// `texture_load_failed`, `unsupported_image_type` or `limit_exceeded`.
[[nodiscard]] Result<Image> portable_image(const Image& image, const Limits& limits);

/// Carries a recipe out and encodes the result as PNG. Where the recipe turns out to change
/// nothing, as for a bump map that is a normal map already, the result is `portable_image` of its
/// source. Sources without data count as absent; if all are, the result has no data.
[[nodiscard]] Result<Image> portable_image(const Scene& scene, const TextureRecipe& recipe,
                                           const Limits& limits);

}  // namespace meshkiln
