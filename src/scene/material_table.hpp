#pragma once

// A material's factors and texture slots, under glTF's names. The glTF reader and writer, packs and
// the fingerprints in sidecars all go by this table, so a row's key and number never change.

#include <cstddef>
#include <span>
#include <string_view>
#include <variant>

#include "meshkiln/material.hpp"

namespace meshkiln {

/// The group of the properties that sit in the material object itself.
inline constexpr std::string_view material_root{};
/// The only other group that is not an extension.
inline constexpr std::string_view metallic_roughness = "pbrMetallicRoughness";

/// A number or colour of a material. Its default is that of `Material`.
struct MaterialFactor {
  /// Its number in a pack, as the schema's `Property`.
  std::size_t property;
  /// `material_root`, `metallic_roughness` or an extension's name.
  std::string_view group;
  std::string_view key;
  std::variant<float Material::*, Vec3 Material::*, Vec4 Material::*> member;
  /// What the specification allows each component, both ends included.
  float min;
  float max;
};

struct MaterialSlot {
  std::string_view group;
  std::string_view key;
  TextureSlot slot;
  /// The key of `TextureBinding::strength`, or empty where the slot has none.
  std::string_view strength_key{};
};

/// Rows of one group are adjacent. Every group has a factor.
[[nodiscard]] std::span<const MaterialFactor> material_factors();
/// One row for each slot, in slot order.
[[nodiscard]] std::span<const MaterialSlot> material_textures();

/// Whether `name` is a group of `material_factors` that is an extension.
[[nodiscard]] bool is_material_extension(std::string_view name);

/// The factor's 1, 3 or 4 components.
[[nodiscard]] std::span<float> components_of(Material& material, const MaterialFactor& factor);
[[nodiscard]] std::span<const float> components_of(const Material& material,
                                                   const MaterialFactor& factor);

}  // namespace meshkiln
