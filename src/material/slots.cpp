#include "material/slots.hpp"

#include <algorithm>
#include <array>

namespace meshkiln {
namespace {

struct ValueSlot {
  TextureSlot slot;
  ImageChannel channel;
  float Material::*factor;
};

constexpr std::array<ValueSlot, 10> value_slots{{
    {TextureSlot::occlusion, ImageChannel::red, nullptr},
    {TextureSlot::clearcoat, ImageChannel::red, &Material::clearcoat},
    {TextureSlot::clearcoat_roughness, ImageChannel::green, &Material::clearcoat_roughness},
    {TextureSlot::diffuse_transmission, ImageChannel::alpha, &Material::diffuse_transmission},
    {TextureSlot::iridescence, ImageChannel::red, &Material::iridescence},
    {TextureSlot::iridescence_thickness, ImageChannel::green, nullptr},
    {TextureSlot::sheen_roughness, ImageChannel::alpha, &Material::sheen_roughness},
    {TextureSlot::specular, ImageChannel::alpha, &Material::specular},
    {TextureSlot::transmission, ImageChannel::red, &Material::transmission},
    {TextureSlot::thickness, ImageChannel::green, nullptr},
}};

const ValueSlot* find_value_slot(TextureSlot slot) {
  const auto found = std::ranges::find(value_slots, slot, &ValueSlot::slot);
  return found == value_slots.end() ? nullptr : &*found;
}

}  // namespace

std::optional<ImageChannel> single_channel_of(TextureSlot slot) {
  const ValueSlot* entry = find_value_slot(slot);
  return entry != nullptr ? std::optional(entry->channel) : std::nullopt;
}

void reset_factor(Material& material, TextureSlot slot) {
  constexpr Vec3 white{1, 1, 1};
  const ValueSlot* entry = find_value_slot(slot);
  if (entry != nullptr && entry->factor != nullptr) material.*entry->factor = 1;
  if (slot == TextureSlot::base_color) material.base_color = {1, 1, 1, material.base_color.w};
  if (slot == TextureSlot::metallic_roughness) material.metallic = material.roughness = 1;
  if (slot == TextureSlot::emissive) material.emissive = white;
  if (slot == TextureSlot::anisotropy) material.anisotropy = 1;
  if (slot == TextureSlot::diffuse_transmission_color) material.diffuse_transmission_color = white;
  if (slot == TextureSlot::sheen_color) material.sheen_color = white;
  if (slot == TextureSlot::specular_color) material.specular_color = white;
}

TextureRecipe copy_recipe(ImageIndex image) {
  TextureRecipe recipe;
  for (std::size_t i = 0; i < recipe.channels.size(); ++i) {
    recipe.channels[i] = {.image = image, .channel = static_cast<ImageChannel>(i)};
  }
  return recipe;
}

}  // namespace meshkiln
