#include "assimp/stated_materials.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "material/source_material.hpp"

namespace meshkiln::assimp {
namespace {

std::optional<float> if_stated(float value) {
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

Vec3 stated_or(Vec3 color, Vec3 usual) { return is_finite(color) ? color : usual; }

Material material_of(const StatedMaterial& material, const std::vector<StatedImage>& images,
                     TextureTable& textures) {
  const auto map = [&](const StatedMap& stated, std::string_view slot) -> SourceMap {
    if (stated.image >= images.size()) return {};
    const StatedImage& image = images[stated.image];
    const ImageUse use{material.name, slot};
    const auto wrap = [&](std::size_t axis) {
      return static_cast<Wrap>(
          std::min(stated.wraps[axis], static_cast<std::uint32_t>(Wrap::mirror)));
    };
    return {.image = image.data.empty() ? textures.add_file(image.path, use)
                                        : textures.add_embedded(image.data, image.path, use),
            .sampler = {wrap(0), wrap(1)},
            .uv_set = stated.uv_set,
            .transform = stated.transform};
  };
  const StatedValues& in = material.values;
  SourceMaterial out;
  out.values.name = material.name;
  out.base_color_map = map(in.base_color_map, "base_color");
  out.opacity_map = map(in.opacity_map, "opacity");
  out.metallic_map = map(in.metallic_map, "metallic");
  out.roughness_map = map(in.roughness_map, "roughness");
  out.normal_map = map(in.normal_map, "normal");
  out.bump_map = map(in.bump_map, "bump");
  if (const SourceMap glow = map(in.emissive_map, "emissive"))
    out.other_maps.emplace_back(TextureSlot::emissive, glow);
  if (const SourceMap shade = map(in.occlusion_map, "occlusion"))
    out.other_maps.emplace_back(TextureSlot::occlusion, shade);

  // In the older formats, a map replaces the diffuse colour.
  constexpr Vec3 white{1, 1, 1};
  const Vec3 diffuse =
      textures.is_usable(out.base_color_map.image) ? white : stated_or(in.diffuse, white);
  const Vec3 base = stated_or(in.base_color, diffuse);
  out.values.base_color = {base.x, base.y, base.z, if_stated(in.opacity).value_or(1)};
  out.values.emissive = stated_or(in.emissive, {});
  out.values.double_sided = if_stated(in.two_sided).value_or(0) != 0;
  out.metallic = if_stated(in.metallic);
  out.roughness = if_stated(in.roughness);
  out.phong_exponent = if_stated(in.shininess);
  return convert_material(out, textures);
}

}  // namespace

void fill_materials(const StatedMaterials& stated, ReadContext& context, Scene& scene) {
  TextureTable textures(context, scene);
  for (std::size_t i = 0; i < stated.materials.size(); ++i) {
    scene.materials[i] = material_of(stated.materials[i], stated.images, textures);
  }
}

}  // namespace meshkiln::assimp
