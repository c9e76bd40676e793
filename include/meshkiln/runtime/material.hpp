#pragma once

#include <cstdint>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/material.hpp"
#include "meshkiln/runtime/asset.hpp"
#include "meshkiln/texture.hpp"

namespace meshkiln::runtime {

enum class TextureFormat : std::uint8_t {
  rgba8,
  /// Opaque RGB.
  bc1,
  bc3,
  /// Grey. Sample it with the swizzle (r, r, r, 1), since a slot may read any channel.
  bc4,
  /// Red and green. For a normal map, compute z from x and y.
  bc5,
  /// The source's file, as it is, for a KTX2 library to load.
  ktx2,
  bc7,
  /// ASTC for low dynamic range, in blocks of 16 bytes.
  astc_4x4,
  astc_5x5,
  astc_6x6,
  astc_8x8,
  astc_10x10,
  astc_12x12,
};

/// Where a shader finds a texture's values, and the swizzle that puts them in their usual places.
enum class TextureChannels : std::uint8_t {
  rgba,
  /// (r, r, r, 1), as in BC4.
  grey,
  /// (r, g, 0, 1), as in BC5. A normal's z is to be computed from x and y.
  rg,
  /// (r, a, 0, 1), as in an ASTC normal map, whose z is to be computed too.
  ra,
};

/// Rows of texels or of blocks, from the top, without padding.
struct Mip {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  Bytes data{};
};

struct TextureAsset : Asset {
  static constexpr AssetKind asset_kind = AssetKind::texture;

  TextureFormat format = TextureFormat::rgba8;
  /// Whether red, green and blue are sRGB. Alpha is linear and not premultiplied.
  bool srgb = false;
  /// It stands in for an image that could not be decoded.
  bool placeholder = false;
  /// At least one, the largest first. A KTX2 file is one entry, whatever it holds.
  std::vector<Mip> mips{};
  TextureChannels channels = TextureChannels::rgba;
};

/// The `VkFormat`, or 0 for KTX2.
[[nodiscard]] MESHKILN_API std::uint32_t vulkan_format(const TextureAsset& texture);
/// The `internalformat` of `glTexImage2D` or `glCompressedTexImage2D`, or 0 for KTX2.
[[nodiscard]] MESHKILN_API std::uint32_t gl_internal_format(const TextureAsset& texture);

/// When a material is drawn. Transmission wins over the alpha mode, which still applies in it.
enum class Pass : std::uint8_t { opaque, mask, blend, transmission };

[[nodiscard]] MESHKILN_API Pass pass_of(const Material& values);

struct MaterialTexture {
  TextureSlot slot = TextureSlot::base_color;
  /// Never null.
  Handle<TextureAsset> texture{};
  Sampler sampler{};
  std::uint32_t uv_set = 0;
  UvTransform transform{};
  /// The scale of a normal map, or the strength of occlusion.
  float strength = 1;
};

/// Already resolved: a value that the source leaves at its default, and a slot that it leaves
/// empty, are the parent's.
struct MESHKILN_API MaterialAsset : Asset {
  static constexpr AssetKind asset_kind = AssetKind::material;

  /// May be null.
  Handle<MaterialAsset> parent{};
  Pass pass = Pass::opaque;
  /// The factors and flags. Its own name, textures and metadata are empty.
  Material values{};
  /// In slot order, at most one for each slot.
  std::vector<MaterialTexture> textures{};

  /// Null if the slot is empty.
  [[nodiscard]] const MaterialTexture* texture(TextureSlot slot) const;
};

/// What a slot holds when the source names no material: glTF's default, with a nil GUID.
[[nodiscard]] MESHKILN_API const Handle<MaterialAsset>& default_material();

}  // namespace meshkiln::runtime
