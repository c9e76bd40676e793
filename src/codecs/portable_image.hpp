#pragma once

#include "codecs/texture_use.hpp"
#include "meshkiln/limits.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

/// Whether glTF takes its bytes: PNG, JPEG, WebP, and KTX2 that cannot be decoded, such as Basis.
[[nodiscard]] bool is_portable(const Image& image);

/// `image` in a type that glTF allows: its own bytes, once their header is found sound, or else a
/// colour image encoded as PNG. `image` has data. Fails with
/// `texture_load_failed`, `unsupported_image_type` or `limit_exceeded`.
[[nodiscard]] Result<Image> portable_image(const Image& image, const Limits& limits);

/// Carries a recipe out and encodes the result as PNG. Where the recipe turns out to change
/// nothing, as for a bump map that is a normal map already, the result is `portable_image` of its
/// source. Sources without data count as absent; if all are, the result has no data.
[[nodiscard]] Result<Image> portable_image(const Scene& scene, const TextureRecipe& recipe,
                                           const Limits& limits,
                                           TextureUse use = TextureUse::color);

}  // namespace meshkiln
