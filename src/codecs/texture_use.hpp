#pragma once

#include <cstdint>

#include "meshkiln/material.hpp"

namespace meshkiln {

/// What texels mean, which decides the colour space and how mips are filtered.
enum class TextureUse : std::uint8_t { color, data, normal };

[[nodiscard]] inline TextureUse use_of(TextureSlot slot) {
  if (slot == TextureSlot::normal || slot == TextureSlot::clearcoat_normal) {
    return TextureUse::normal;
  }
  return is_srgb(slot) ? TextureUse::color : TextureUse::data;
}

}  // namespace meshkiln
