#include "formats/fbx/shading/surface.hpp"

#include <algorithm>

namespace meshkiln::fbx {

Vec3 unit_color(Vec3 color) {
  return {std::clamp(color.x, 0.0f, 1.0f), std::clamp(color.y, 0.0f, 1.0f),
          std::clamp(color.z, 0.0f, 1.0f)};
}

void Surface::set_base(Vec3 color, float weight, const SourceMap& map) {
  const Vec3 base = (map ? white : color) * weight;
  source.values.base_color = {base.x, base.y, base.z, source.values.base_color.w};
  source.base_color_map = map;
}

void Surface::set_emission(Vec3 color, float strength, const SourceMap& map) {
  if (map) color = white;
  const float brightest = std::max({color.x, color.y, color.z, 0.0f});
  const float peak = to_float(double{brightest} * strength);
  if (peak > 0) source.values.emissive = unit_color(color * (std::min(peak, 1.0f) / brightest));
  source.values.emissive_strength = map && peak <= 0 ? 0 : std::max(peak, 1.0f);
  if (map) source.other_maps.emplace_back(TextureSlot::emissive, map);
}

void Surface::set_metalness(std::string_view input) {
  source.metallic = in.number(input, 0);
  source.metallic_map = in.map({input}, "metallic");
}

void Surface::set_roughness(std::string_view input, float fallback, bool is_glossiness) {
  (is_glossiness ? source.glossiness : source.roughness) = in.number(input, fallback);
  (is_glossiness ? source.glossiness_map : source.roughness_map) = in.map({input}, "roughness");
}

void Surface::set_coat(std::string_view weight, std::string_view roughness) {
  source.values.clearcoat = in.share(weight, 0);
  if (!add_map(TextureSlot::clearcoat, {weight}) && source.values.clearcoat == 0) return;
  source.values.clearcoat_roughness = in.share(roughness, 0);
  add_map(TextureSlot::clearcoat_roughness, {roughness});
}

void Surface::set_sheen(std::string_view weight, std::string_view color,
                        std::string_view roughness) {
  const float amount = in.share(weight, 0);
  if (amount == 0) return;
  const bool is_mapped = add_map(TextureSlot::sheen_color, {color});
  source.values.sheen_color = unit_color(is_mapped ? white : in.color(color, white)) * amount;
  source.values.sheen_roughness = in.share(roughness, 0);
  add_map(TextureSlot::sheen_roughness, {roughness});
}

void Surface::set_specular(std::string_view weight, std::string_view color) {
  source.values.specular = in.share(weight, 1);
  add_map(TextureSlot::specular, {weight});
  if (add_map(TextureSlot::specular_color, {color})) return;
  source.values.specular_color = unit_color(in.color(color, white));
}

void Surface::set_transmission(std::string_view input) {
  source.values.transmission = in.share(input, 0);
  add_map(TextureSlot::transmission, {input});
}

void Surface::set_glass(std::string_view weight, std::string_view color) {
  set_transmission(weight);
  if (settings.materials_as_0_1) return;
  // glTF tints what passes by the base colour, so the two colours are mixed as they share the
  // light. A surface that is mostly opaque keeps the colour that its author picked.
  Vec4& base = source.values.base_color;
  const Vec3 opaque{base.x, base.y, base.z};
  const bool is_mapped = source.has_other_map(TextureSlot::transmission);
  const bool is_black = opaque == Vec3{};
  const float metal = source.metallic_map ? 0 : std::clamp(source.metallic.value_or(0), 0.0f, 1.0f);
  const float mapped_share = is_black ? 1 : 0;
  const float clear = (is_mapped ? mapped_share : source.values.transmission) * (1 - metal);
  if (clear == 0 || (clear < 0.5f && !is_black)) return;

  Vec3 tint = unit_color(in.color(color, white));
  if (!source.base_color_map) {
    source.base_color_map = in.map({color}, "base_color");
    if (source.base_color_map) tint = white;
  }
  const Vec3 mixed = opaque * (1 - clear) + tint * clear;
  base = {mixed.x, mixed.y, mixed.z, base.w};
}

void Surface::set_ior(std::string_view input) {
  source.values.ior = std::max(in.number(input, 1.5f), 1.0f);
}

bool Surface::add_map(TextureSlot slot, std::initializer_list<std::string_view> inputs) {
  const SourceMap map = in.map(inputs, name_of(slot));
  if (map) source.other_maps.emplace_back(slot, map);
  return static_cast<bool>(map);
}

}  // namespace meshkiln::fbx
