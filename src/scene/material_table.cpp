#include "scene/material_table.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace meshkiln {
namespace {
namespace material_table {

constexpr std::string_view anisotropy = "KHR_materials_anisotropy";
constexpr std::string_view clearcoat = "KHR_materials_clearcoat";
constexpr std::string_view diffuse_transmission = "KHR_materials_diffuse_transmission";
constexpr std::string_view iridescence = "KHR_materials_iridescence";
constexpr std::string_view sheen = "KHR_materials_sheen";
constexpr std::string_view specular = "KHR_materials_specular";
constexpr std::string_view transmission = "KHR_materials_transmission";
constexpr std::string_view volume = "KHR_materials_volume";

constexpr float huge = std::numeric_limits<float>::max();
constexpr float tiny = std::numeric_limits<float>::min();

constexpr auto factors = std::to_array<MaterialFactor>({
    {3, material_root, "emissiveFactor", &Material::emissive, 0, 1},
    {6, material_root, "alphaCutoff", &Material::alpha_cutoff, 0, huge},
    {0, metallic_roughness, "baseColorFactor", &Material::base_color, 0, 1},
    {1, metallic_roughness, "metallicFactor", &Material::metallic, 0, 1},
    {2, metallic_roughness, "roughnessFactor", &Material::roughness, 0, 1},
    {11, anisotropy, "anisotropyStrength", &Material::anisotropy, 0, 1},
    {12, anisotropy, "anisotropyRotation", &Material::anisotropy_rotation, -huge, huge},
    {13, clearcoat, "clearcoatFactor", &Material::clearcoat, 0, 1},
    {14, clearcoat, "clearcoatRoughnessFactor", &Material::clearcoat_roughness, 0, 1},
    {15, diffuse_transmission, "diffuseTransmissionFactor", &Material::diffuse_transmission, 0, 1},
    {16, diffuse_transmission, "diffuseTransmissionColorFactor",
     &Material::diffuse_transmission_color, 0, 1},
    {10, "KHR_materials_dispersion", "dispersion", &Material::dispersion, 0, huge},
    {4, "KHR_materials_emissive_strength", "emissiveStrength", &Material::emissive_strength, 0,
     huge},
    // Exactly 0 is allowed too, and stands for an infinite index.
    {9, "KHR_materials_ior", "ior", &Material::ior, 1, huge},
    {17, iridescence, "iridescenceFactor", &Material::iridescence, 0, 1},
    {18, iridescence, "iridescenceIor", &Material::iridescence_ior, 1, huge},
    {19, iridescence, "iridescenceThicknessMinimum", &Material::iridescence_thickness_min, 0, huge},
    {20, iridescence, "iridescenceThicknessMaximum", &Material::iridescence_thickness_max, 0, huge},
    {21, sheen, "sheenColorFactor", &Material::sheen_color, 0, 1},
    {22, sheen, "sheenRoughnessFactor", &Material::sheen_roughness, 0, 1},
    {23, specular, "specularFactor", &Material::specular, 0, 1},
    {24, specular, "specularColorFactor", &Material::specular_color, 0, huge},
    {25, transmission, "transmissionFactor", &Material::transmission, 0, 1},
    {26, volume, "thicknessFactor", &Material::thickness, 0, huge},
    // Its default, infinity, is written by leaving the key out.
    {27, volume, "attenuationDistance", &Material::attenuation_distance, tiny, huge},
    {28, volume, "attenuationColor", &Material::attenuation_color, 0, 1},
});

constexpr auto textures = std::to_array<MaterialSlot>({
    {metallic_roughness, "baseColorTexture", TextureSlot::base_color},
    {metallic_roughness, "metallicRoughnessTexture", TextureSlot::metallic_roughness},
    {material_root, "normalTexture", TextureSlot::normal, "scale"},
    {material_root, "occlusionTexture", TextureSlot::occlusion, "strength"},
    {material_root, "emissiveTexture", TextureSlot::emissive},
    {anisotropy, "anisotropyTexture", TextureSlot::anisotropy},
    {clearcoat, "clearcoatTexture", TextureSlot::clearcoat},
    {clearcoat, "clearcoatRoughnessTexture", TextureSlot::clearcoat_roughness},
    {clearcoat, "clearcoatNormalTexture", TextureSlot::clearcoat_normal, "scale"},
    {diffuse_transmission, "diffuseTransmissionTexture", TextureSlot::diffuse_transmission},
    {diffuse_transmission, "diffuseTransmissionColorTexture",
     TextureSlot::diffuse_transmission_color},
    {iridescence, "iridescenceTexture", TextureSlot::iridescence},
    {iridescence, "iridescenceThicknessTexture", TextureSlot::iridescence_thickness},
    {sheen, "sheenColorTexture", TextureSlot::sheen_color},
    {sheen, "sheenRoughnessTexture", TextureSlot::sheen_roughness},
    {specular, "specularTexture", TextureSlot::specular},
    {specular, "specularColorTexture", TextureSlot::specular_color},
    {transmission, "transmissionTexture", TextureSlot::transmission},
    {volume, "thicknessTexture", TextureSlot::thickness},
});

/// `Float` is as const as `AnyMaterial`.
template <class Float, class AnyMaterial>
std::span<Float> floats_of(AnyMaterial& material, const MaterialFactor& factor) {
  return std::visit(
      [&](auto member) {
        auto& value = material.*member;
        constexpr std::size_t bytes = sizeof(value);
        return std::span<Float>(reinterpret_cast<Float*>(&value), bytes / sizeof(float));
      },
      factor.member);
}

}  // namespace material_table
}  // namespace

std::span<const MaterialFactor> material_factors() { return material_table::factors; }

std::span<const MaterialSlot> material_textures() { return material_table::textures; }

bool is_material_extension(std::string_view name) {
  return name != material_root && name != metallic_roughness &&
         std::ranges::count(material_factors(), name, &MaterialFactor::group) != 0;
}

std::span<float> components_of(Material& material, const MaterialFactor& factor) {
  return material_table::floats_of<float>(material, factor);
}

std::span<const float> components_of(const Material& material, const MaterialFactor& factor) {
  return material_table::floats_of<const float>(material, factor);
}

}  // namespace meshkiln
