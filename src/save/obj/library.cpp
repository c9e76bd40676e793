#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <span>

#include "material/writers.hpp"
#include "meshkiln/version.hpp"
#include "save/obj/parts.hpp"

namespace meshkiln::obj {
namespace {

void append_statement(std::string& text, std::string_view keyword, float value) {
  append_number(text.append(keyword), value);
  text += '\n';
}

void append_vector(std::string& text, Vec3 value) {
  for (const float component : {value.x, value.y, value.z}) append_number(text, component);
}

void append_statement(std::string& text, std::string_view keyword, Vec3 value) {
  append_vector(text.append(keyword), value);
  text += '\n';
}

/// The inverse of roughness = (2 / (n + 2))^(1/4), within MTL's range.
float phong_exponent(float roughness) {
  constexpr float largest = 1000;
  const float fourth_power = roughness * roughness * roughness * roughness;
  return fourth_power > 0 ? std::clamp(2 / fourth_power - 2, 0.0f, largest) : largest;
}

void append_values(std::string& text, const Scene& scene, const Material& material,
                   std::span<const MapStatement> maps) {
  const auto texel = [&](ImageChannel channel) {
    return constant_texel(scene, material, TextureSlot::metallic_roughness, channel);
  };
  const float roughness = material.roughness * texel(ImageChannel::green);
  const float metallic = material.metallic * texel(ImageChannel::blue);
  const Vec3 color{material.base_color.x, material.base_color.y, material.base_color.z};
  const Vec3 level = material.specular_color * (material.specular * usual_specular_level);

  append_statement(text, "Kd", color);
  append_statement(text, "Ks",
                   {std::min(level.x, 1.0f), std::min(level.y, 1.0f), std::min(level.z, 1.0f)});
  append_statement(text, "Ke", material.emissive * material.emissive_strength);
  append_statement(text, "Ns", phong_exponent(roughness));
  append_statement(text, "Ni", material.ior);
  const bool has_alpha_factor =
      material.alpha_mode != AlphaMode::opaque &&
      std::ranges::count(maps, opacity_keyword, &MapStatement::keyword) == 0;
  append_statement(text, "d", has_alpha_factor ? material.base_color.w : 1);
  text += material.unlit ? "illum 0\n" : "illum 2\n";
  append_statement(text, "Pr", roughness);
  append_statement(text, "Pm", metallic);

  const Vec3 sheen = material.sheen_color;
  if (sheen != Vec3{}) append_statement(text, "Ps", std::max({sheen.x, sheen.y, sheen.z}));
  if (material.clearcoat != 0) {
    append_statement(text, "Pc", material.clearcoat);
    append_statement(text, "Pcr", material.clearcoat_roughness);
  }
  if (material.anisotropy != 0) {
    append_statement(text, "aniso", material.anisotropy);
    append_statement(text, "anisor",
                     material.anisotropy_rotation / (2 * std::numbers::pi_v<float>));
  }
}

void append_map(std::string& text, const Scene& scene, const MapStatement& map) {
  text += map.keyword;
  const UvTransform& transform = map.binding.transform;
  // MTL's V runs upward.
  const Vec3 offset{transform.offset.x, 1 - transform.scale.y - transform.offset.y, 0};
  if (offset != Vec3{}) append_vector(text.append(" -o"), offset);
  if (transform.scale != Vec2{1, 1}) {
    append_vector(text.append(" -s"), {transform.scale.x, transform.scale.y, 1});
  }
  const SamplerIndex sampler = scene[map.binding.texture].sampler;
  if (sampler && scene[sampler].wrap_u == Wrap::clamp && scene[sampler].wrap_v == Wrap::clamp) {
    text += " -clamp on";
  }
  // Without it, Blender gives the map a strength of 0.
  if (map.binding.slot == TextureSlot::normal) {
    append_number(text.append(" -bm"), map.binding.strength);
  }
  text.append(" ").append(map.file_name).append("\n");
}

}  // namespace

Library write_library(const Scene& scene, const FlatScene& flat, const SaveOptions& options,
                      SideFiles& files, WriteLog& log) {
  Library library;
  StatementNames names;
  std::vector<MaterialIndex> used;
  for (const FlatPart& part : flat.parts) {
    if (!part.material || library.names.contains(part.material)) continue;
    library.names[part.material] = names.add(scene[part.material].name, "material");
    used.push_back(part.material);
    report_losses(scene, part.material, log);
  }
  if (used.empty()) return library;

  const std::vector<std::vector<MapStatement>> maps = write_maps(scene, used, options, files, log);
  std::string text = fmt::format("# meshkiln {}, {}\n", version(), specular_level_note);
  for (std::size_t i = 0; i < used.size(); ++i) {
    text += "\nnewmtl " + library.names[used[i]] + "\n";
    append_values(text, scene, scene[used[i]], maps[i]);
    for (const MapStatement& map : maps[i]) append_map(text, scene, map);
  }
  // Once a material is in use, no statement goes back to none.
  if (std::ranges::any_of(flat.parts, [](const FlatPart& part) { return !part.material; })) {
    text += "\nnewmtl " + (library.names[MaterialIndex()] = names.add("default", "")) + "\n";
    append_values(text, scene, Material{}, {});
  }
  library.file_name = files.add_companion(".mtl", {to_bytes(std::move(text))});
  return library;
}

}  // namespace meshkiln::obj
