#include "material/source_material.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/portable_math.hpp"
#include "core/srgb.hpp"
#include "material/slots.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln {
namespace {

float roughness_of_exponent(float exponent, std::optional<float> blender_scale) {
  exponent = std::max(exponent, 0.0f);
  // Blender writes scale * (1 - roughness)^2.
  if (blender_scale) return 1 - std::sqrt(std::min(exponent / *blender_scale, 1.0f));
  // Blinn-Phong matches a microfacet width of sqrt(2 / (n + 2)), which is roughness squared.
  return std::sqrt(std::sqrt(2 / (exponent + 2)));
}

ChannelSource channel_from(const SourceMap& map, ImageChannel usual) {
  return {.image = map.image,
          .channel = map.channel.value_or(usual),
          .scale = map.inverted ? -map.scale : map.scale,
          .offset = map.inverted ? 1 - map.bias : map.bias};
}

bool keeps_texels(const SourceMap& map) { return !map.inverted && map.scale == 1 && map.bias == 0; }

/// Whether a slot that reads `channel` gets the map's values from its image as it is.
bool lies_in(const SourceMap& map, ImageChannel channel) {
  return keeps_texels(map) && map.channel.value_or(channel) == channel;
}

class Conversion {
 public:
  Conversion(const SourceMaterial& source, TextureTable& textures)
      : source_(source), textures_(textures), material_(source.values) {}

  Material run() && {
    material_.textures.clear();
    if (source_.srgb_colors) make_colors_linear();
    convert_factors();
    bind_color_and_opacity();
    bind_metallic_roughness();
    bind_normal();
    for (const auto& [slot, map] : source_.other_maps) {
      if (map) bind_other(slot, map);
    }
    return std::move(material_);
  }

 private:
  [[nodiscard]] bool is_usable(const SourceMap& map) const {
    return textures_.is_usable(map.image);
  }

  void warn_repaired(std::string_view what, float found, float used) {
    textures_.warn(diagnose(Code::value_repaired, fmt::format("material '{}' has {} {}; {} is used",
                                                              material_.name, what, found, used)));
  }

  float within_unit_range(std::string_view what, float value, float if_nan) {
    const float used = std::isnan(value) ? if_nan : std::clamp(value, 0.0f, 1.0f);
    if (used != value) warn_repaired(what, value, used);
    return used;
  }

  float finite(std::string_view what, float value, float otherwise) {
    if (std::isfinite(value)) return value;
    warn_repaired(what, value, otherwise);
    return otherwise;
  }

  float roughness() {
    if (source_.roughness) return within_unit_range("roughness", *source_.roughness, 1);
    if (source_.glossiness) return 1 - within_unit_range("glossiness", *source_.glossiness, 0);
    return roughness_of_exponent(finite("Phong exponent", source_.phong_exponent.value_or(0), 0),
                                 source_.blender_exponent_scale);
  }

  void make_colors_linear() {
    Vec4& color = material_.base_color;
    Vec3& glow = material_.emissive;
    for (float* value : {&color.x, &color.y, &color.z, &glow.x, &glow.y, &glow.z}) {
      if (*value < 1) *value = srgb_to_linear(*value);
    }
  }

  void convert_factors() {
    material_.roughness = roughness();
    material_.metallic = within_unit_range("metalness", source_.metallic.value_or(0), 0);
    Vec4& color = material_.base_color;
    for (float* value : {&color.x, &color.y, &color.z}) *value = finite("base colour", *value, 1);
    color.w = within_unit_range("alpha", color.w, 1);
    Vec3& glow = material_.emissive;
    for (float* value : {&glow.x, &glow.y, &glow.z}) *value = finite("emission", *value, 0);
  }

  /// Fills `slot` with an image or a recipe, placed on the surface as `map` is.
  template <class Picture>
  void bind(TextureSlot slot, const SourceMap& map, const Picture& picture) {
    material_.set({.slot = slot,
                   .texture = textures_.add_texture(picture, map.sampler),
                   .uv_set = map.uv_set,
                   .transform = map.transform,
                   .strength = finite("map strength", map.strength, 1)});
  }

  /// Of two maps that go into one texture, the one whose placement the texture takes.
  const SourceMap& placement_of(const SourceMap& first, const SourceMap& second,
                                std::string_view second_name) {
    if (!is_usable(second)) return first ? first : second;
    if (!is_usable(first)) return second;
    if (first.uv_set != second.uv_set || first.transform != second.transform) {
      textures_.warn(diagnose(FeatureApproximated{
          .feature = fmt::format("the UV placement of the {} map of material '{}'", second_name,
                                 material_.name),
          .replacement = "that of the map it shares a texture with"}));
    }
    return first;
  }

  void bind_color_and_opacity() {
    const SourceMap& color = source_.base_color_map;
    const SourceMap& opacity = source_.opacity_map;
    const bool has_opacity = is_usable(opacity);
    // Nobody means a map to be multiplied by zero.
    float& alpha = material_.base_color.w;
    if (has_opacity && (source_.opacity_map_replaces || alpha == 0)) alpha = 1;
    if (material_.alpha_mode == AlphaMode::opaque && (has_opacity || alpha < 1)) {
      material_.alpha_mode = AlphaMode::blend;
    }

    // Exporters name the colour image again to say that its alpha counts, and some of them do so
    // in a transparency slot.
    const bool own_alpha =
        opacity.image == color.image && (!opacity.channel || lies_in(opacity, ImageChannel::alpha));
    if (color && (!has_opacity || own_alpha)) {
      bind(TextureSlot::base_color, color, color.image);
    } else if (opacity) {
      TextureRecipe recipe = color ? copy_recipe(color.image) : TextureRecipe{};
      recipe.channels[3] = channel_from(opacity, ImageChannel::alpha_or_luminance);
      bind(TextureSlot::base_color, placement_of(color, opacity, "opacity"), recipe);
    }
  }

  SourceMap roughness_map() {
    if (source_.roughness_map) return source_.roughness_map;
    SourceMap map = source_.glossiness_map;
    if (!map && !material_.name.empty()) {
      // Nothing says how an image that is found by name lies, so it follows the colour.
      const SourceMap& color = source_.base_color_map;
      map = {.image = textures_.add_file_starting_with(
                 material_.name + "_gloss_", {.material = material_.name, .slot = "glossiness"}),
             .sampler = color.sampler,
             .uv_set = color.uv_set,
             .transform = color.transform};
    }
    map.inverted = !map.inverted;
    return map;
  }

  void bind_metallic_roughness() {
    const SourceMap rough = roughness_map();
    const SourceMap& metal = source_.metallic_map;
    if (!rough && !metal) return;
    if (is_usable(rough)) material_.roughness = 1;
    if (is_usable(metal)) material_.metallic = 1;

    // A grey image has its value in every channel, and a coloured one is likely packed for glTF.
    const SourceMap& placement = placement_of(rough, metal, "metalness");
    if (rough.image == metal.image && lies_in(rough, ImageChannel::green) &&
        lies_in(metal, ImageChannel::blue)) {
      bind(TextureSlot::metallic_roughness, placement, rough.image);
      return;
    }
    TextureRecipe recipe;
    if (rough) recipe.channels[1] = channel_from(rough, ImageChannel::green);
    if (metal) recipe.channels[2] = channel_from(metal, ImageChannel::blue);
    bind(TextureSlot::metallic_roughness, placement, recipe);
  }

  void bind_normal() {
    const SourceMap& normal = source_.normal_map;
    const SourceMap& bump = source_.bump_map;
    if (normal && (is_usable(normal) || !is_usable(bump))) {
      bind(TextureSlot::normal, normal, normal.image);
      if (is_usable(bump) && bump.image != normal.image) {
        textures_.warn(diagnose(FeatureDropped{.feature = "a bump map beside a normal map"}));
      }
    } else if (bump) {
      TextureRecipe recipe{.kind = TextureRecipe::Kind::bump};
      recipe.channels[0] = channel_from(bump, ImageChannel::luminance);
      bind(TextureSlot::normal, bump, recipe);
    }
  }

  void bind_other(TextureSlot slot, const SourceMap& map) {
    const std::optional<ImageChannel> channel = single_channel_of(slot);
    const bool unlit_emission = slot == TextureSlot::emissive && material_.emissive == Vec3{};
    if (is_usable(map) && (channel || unlit_emission)) reset_factor(material_, slot);

    if (channel) {
      const ChannelSource value =
          channel_from(map, channel == ImageChannel::alpha ? ImageChannel::luminance : *channel);
      if (!keeps_texels(map) || value.channel != channel) {
        TextureRecipe recipe;
        recipe.channels[static_cast<std::size_t>(*channel)] = value;
        bind(slot, map, recipe);
        return;
      }
    }
    bind(slot, map, map.image);
  }

  const SourceMaterial& source_;
  TextureTable& textures_;
  Material material_;
};

}  // namespace

Material convert_material(const SourceMaterial& source, TextureTable& textures) {
  return Conversion(source, textures).run();
}

UvTransform from_bottom_left(Vec2 offset, float rotation, Vec2 scale) {
  // The canonical origin is the source's (0, 1); the offset is where that corner goes.
  return {.offset = {offset.x - portable::sin(rotation) * scale.y,
                     1 - portable::cos(rotation) * scale.y - offset.y},
          .rotation = rotation,
          .scale = scale};
}

}  // namespace meshkiln
