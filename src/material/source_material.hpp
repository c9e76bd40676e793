#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "material/texture_table.hpp"
#include "meshkiln/material.hpp"

namespace meshkiln {

/// An image as a source material uses it. Without an image, the map is absent.
struct SourceMap {
  ImageIndex image{};
  Sampler sampler{};
  std::uint32_t uv_set = 0;
  /// In the canonical UV space, origin top left.
  UvTransform transform{};
  /// For normal, bump and occlusion maps.
  float strength = 1;
  /// Where a map of one value keeps it. Empty means the usual place for its kind.
  std::optional<ImageChannel> channel{};
  /// Texels mean one minus the value, as in a transparency map.
  bool inverted = false;
  /// A map of one value gives `bias + scale * texel`, before it is inverted.
  float scale = 1;
  float bias = 0;

  explicit operator bool() const { return static_cast<bool>(image); }
};

/// A material in its format's own terms. What the file does not state stays empty.
struct SourceMaterial {
  /// The values that need no conversion: name, base colour and alpha, emission, ior, layers.
  /// Its `metallic`, `roughness` and `textures` are ignored. Alpha below 1 or an opacity map
  /// turns an opaque `alpha_mode` into blending.
  Material values{};
  /// The base and emissive colours are sRGB.
  bool srgb_colors = false;
  /// An opacity map takes the place of alpha, as in a shader graph. Otherwise it multiplies it.
  bool opacity_map_replaces = false;

  std::optional<float> metallic{};
  std::optional<float> roughness{};
  std::optional<float> glossiness{};
  std::optional<float> phong_exponent{};
  /// Set if Blender wrote the exponent: the value that it writes for roughness 0.
  std::optional<float> blender_exponent_scale{};

  SourceMap base_color_map{};
  SourceMap opacity_map{};
  SourceMap metallic_map{};
  SourceMap roughness_map{};
  SourceMap glossiness_map{};
  SourceMap normal_map{};
  /// A height map or a normal map. Used if there is no `normal_map`.
  SourceMap bump_map{};
  /// Maps for the remaining slots, such as emissive, occlusion and clearcoat. A one-value map is
  /// moved into the channel that its slot reads.
  std::vector<std::pair<TextureSlot, SourceMap>> other_maps{};

  [[nodiscard]] bool has_other_map(TextureSlot slot) const {
    return std::ranges::any_of(other_maps, [&](const auto& map) { return map.first == slot; });
  }
};

/// The one conversion to metallic-roughness. Its textures and recipes go into `textures`.
[[nodiscard]] Material convert_material(const SourceMaterial& source, TextureTable& textures);

/// A transform of UVs whose origin is bottom left, as one of canonical UVs. The source scales,
/// then turns counter-clockwise by `rotation` radians, then offsets.
[[nodiscard]] UvTransform from_bottom_left(Vec2 offset, float rotation, Vec2 scale);

}  // namespace meshkiln
