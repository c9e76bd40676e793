#include "meshkiln/runtime/material.hpp"

#include <algorithm>
#include <array>

namespace meshkiln::runtime {
namespace {

/// Each pair is the linear number, then the sRGB one.
struct FormatNumbers {
  std::array<std::uint32_t, 2> vulkan;
  std::array<std::uint32_t, 2> gl;
};

const FormatNumbers& numbers_of(TextureFormat format) {
  static constexpr std::array<FormatNumbers, 13> table{{
      {{37, 43}, {0x8058, 0x8C43}},    // R8G8B8A8, GL_RGBA8
      {{131, 132}, {0x83F0, 0x8C4C}},  // BC1_RGB, GL_COMPRESSED_RGB_S3TC_DXT1_EXT
      {{137, 138}, {0x83F3, 0x8C4F}},  // BC3, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT
      {{139, 139}, {0x8DBB, 0x8DBB}},  // BC4, GL_COMPRESSED_RED_RGTC1
      {{141, 141}, {0x8DBD, 0x8DBD}},  // BC5, GL_COMPRESSED_RG_RGTC2
      {},
      {{145, 146}, {0x8E8C, 0x8E8D}},  // BC7, GL_COMPRESSED_RGBA_BPTC_UNORM
      {{157, 158}, {0x93B0, 0x93D0}},  // ASTC_4x4, GL_COMPRESSED_RGBA_ASTC_4x4_KHR
      {{161, 162}, {0x93B2, 0x93D2}},  // 5x5
      {{165, 166}, {0x93B4, 0x93D4}},  // 6x6
      {{171, 172}, {0x93B7, 0x93D7}},  // 8x8
      {{179, 180}, {0x93BB, 0x93DB}},  // 10x10
      {{183, 184}, {0x93BD, 0x93DD}},  // 12x12
  }};
  return table[static_cast<std::size_t>(format)];
}

}  // namespace

std::uint32_t vulkan_format(const TextureAsset& texture) {
  return numbers_of(texture.format).vulkan[texture.srgb ? 1 : 0];
}

std::uint32_t gl_internal_format(const TextureAsset& texture) {
  return numbers_of(texture.format).gl[texture.srgb ? 1 : 0];
}

Pass pass_of(const Material& values) {
  if (values.transmission > 0) return Pass::transmission;
  if (values.alpha_mode == AlphaMode::blend) return Pass::blend;
  return values.alpha_mode == AlphaMode::mask ? Pass::mask : Pass::opaque;
}

const MaterialTexture* MaterialAsset::texture(TextureSlot slot) const {
  const auto found = std::ranges::find(textures, slot, &MaterialTexture::slot);
  return found != textures.end() ? &*found : nullptr;
}

const Handle<MaterialAsset>& default_material() {
  static const MaterialAsset material{{{.kind = AssetKind::material}}};
  // It has no owner, so threads that copy it share no counter.
  static const Handle<MaterialAsset> handle(Handle<MaterialAsset>(), &material);
  return handle;
}

}  // namespace meshkiln::runtime
