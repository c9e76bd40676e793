#pragma once

#include <optional>

#include "meshkiln/material.hpp"
#include "meshkiln/texture.hpp"

namespace meshkiln {

/// The channel that a slot of one value reads. Empty for a slot that reads several.
[[nodiscard]] std::optional<ImageChannel> single_channel_of(TextureSlot slot);

/// Sets what multiplies the slot's texels to 1. Alpha stays, as do factors that carry a unit.
void reset_factor(Material& material, TextureSlot slot);

/// The recipe that takes each channel of `image` as it is.
[[nodiscard]] TextureRecipe copy_recipe(ImageIndex image);

}  // namespace meshkiln
