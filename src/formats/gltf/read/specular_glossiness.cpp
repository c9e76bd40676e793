// KHR_materials_pbrSpecularGlossiness as metallic-roughness.

#include <algorithm>
#include <cmath>

#include "formats/gltf/read/assembly.hpp"
#include "formats/gltf/read/places.hpp"
#include "formats/gltf/schema.hpp"

namespace meshkiln::gltf::read {
namespace {

/// What a dielectric with the default index of refraction reflects head on.
constexpr float dielectric = 0.04f;
constexpr float epsilon = 1e-6f;

float unit(float value) { return std::clamp(value, 0.0f, 1.0f); }
Vec3 unit(Vec3 c) { return {unit(c.x), unit(c.y), unit(c.z)}; }
float strongest(Vec3 c) { return std::max({c.x, c.y, c.z}); }
float brightness(Vec3 c) {
  return std::sqrt(0.299f * c.x * c.x + 0.587f * c.y * c.y + 0.114f * c.z * c.z);
}

/// The metalness m for which one base colour b gives both colours:
///   diffuse = b (1 - dielectric) (1 - m)        specular = dielectric (1 - m) + b m
float solve_metallic(float diffuse, float specular) {
  if (specular <= dielectric) return 0;
  const float b = diffuse / (1 - dielectric) + specular - 2 * dielectric;
  const float c = dielectric - specular;
  return unit((std::sqrt(b * b - 4 * dielectric * c) - b) / (2 * dielectric));
}

void set_base_color(Material& material, Vec3 color, float alpha) {
  material.base_color = {color.x, color.y, color.z, alpha};
}

/// Without a specular texture the whole material is one kind of substance.
void convert_colors(Vec3 diffuse, Vec3 specular, float alpha, Material& material) {
  const Vec3 reflected = diffuse * (1 - strongest(specular));
  const float metallic = solve_metallic(brightness(reflected), brightness(specular));
  const float rest = dielectric * (1 - metallic);
  const Vec3 from_diffuse = reflected * (1 / std::max((1 - dielectric) * (1 - metallic), epsilon));
  const Vec3 from_specular =
      (specular - Vec3{rest, rest, rest}) * (1 / std::max(metallic, epsilon));
  const float blend = metallic * metallic;
  set_base_color(material, unit(from_diffuse * (1 - blend) + from_specular * blend), alpha);
  material.metallic = metallic;
  if (strongest(specular) < dielectric) material.specular_color = specular * (1 / dielectric);
}

/// Roughness is one minus the glossiness in the texture's alpha.
void add_roughness_texture(Scene& scene, const SpecularGlossiness& source, Material& material) {
  TextureBinding binding = source.specular_glossiness_texture;
  const Texture& original = scene[binding.texture];
  if (!original.image || scene[original.image].data.empty()) return;
  TextureRecipe recipe;
  recipe.channels[1] = {.image = original.image,
                        .channel = ImageChannel::alpha,
                        .scale = -unit(source.glossiness),
                        .offset = 1};
  binding.slot = TextureSlot::metallic_roughness;
  binding.texture = scene.add(Texture{.recipe = recipe, .sampler = original.sampler});
  material.set(binding);
  material.roughness = 1;
}

/// Metalness cannot be solved for each texel without decoding. A surface with no diffuse colour is
/// a metal; any other is a dielectric whose reflection KHR_materials_specular scales and tints.
void convert_specular_texture(Vec3 diffuse, Vec3 specular, const SpecularGlossiness& source,
                              Material& material) {
  TextureBinding binding = source.specular_glossiness_texture;
  const bool is_metal = strongest(diffuse) == 0 && !source.diffuse_texture.texture &&
                        material.alpha_mode == AlphaMode::opaque;
  set_base_color(material, is_metal ? specular : diffuse, source.diffuse.w);
  material.metallic = is_metal ? 1 : 0;
  if (is_metal) {
    binding.slot = TextureSlot::base_color;
  } else {
    material.specular_color = specular * (1 / dielectric);
  }
  material.set(binding);
}

/// Most exporters leave the fallback at its defaults, a rough metal, or give it only the diffuse
/// texture. One with a map for metalness and roughness was made on purpose.
bool has_textured_fallback(const Material& material, const SpecularGlossiness& source) {
  return material.texture(TextureSlot::metallic_roughness) != nullptr &&
         (material.texture(TextureSlot::base_color) != nullptr || !source.diffuse_texture.texture);
}

}  // namespace

void convert_specular_glossiness(const Assembly& file) {
  Scene& scene = file.scene;
  const std::size_t textures = scene.textures.size();
  for (SpecularGlossiness source : file.document.specular_glossiness) {
    Material& material = scene.materials[source.material];
    if (has_textured_fallback(material, source)) continue;
    const Location where =
        pointer("/materials/{}/extensions/{}", source.material, extension::specular_glossiness);
    for (TextureBinding* binding : {&source.diffuse_texture, &source.specular_glossiness_texture}) {
      if (!binding->texture || binding->texture.value < textures) continue;
      file.context.warn(no_such("texture", std::exchange(binding->texture, {}).value, where));
    }

    // The extension replaces the metallic-roughness values, which are only its fallback.
    std::erase_if(material.textures, [](const TextureBinding& binding) {
      return binding.slot == TextureSlot::base_color ||
             binding.slot == TextureSlot::metallic_roughness;
    });
    material.roughness = 1 - unit(source.glossiness);
    if (source.diffuse_texture.texture) material.set(source.diffuse_texture);

    const Vec3 diffuse = unit(Vec3{source.diffuse.x, source.diffuse.y, source.diffuse.z});
    if (source.specular_glossiness_texture.texture) {
      convert_specular_texture(diffuse, unit(source.specular), source, material);
      add_roughness_texture(scene, source, material);
    } else {
      convert_colors(diffuse, unit(source.specular), source.diffuse.w, material);
    }
    file.context.warn(
        diagnose(FeatureApproximated{"specular-glossiness", "metallic-roughness"}, where));
  }
}

}  // namespace meshkiln::gltf::read
