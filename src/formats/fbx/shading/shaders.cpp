#include <algorithm>
#include <array>
#include <string>

#include "core/text.hpp"
#include "formats/fbx/shading/shader_inputs.hpp"
#include "formats/fbx/shading/surface.hpp"
#include "material/writers.hpp"

namespace meshkiln::fbx {
namespace {

/// The luminance that becomes a strength of 1. It is the default in 3ds Max.
constexpr float nits_at_full_strength = 1500;

Vec3 to_color(const Triple& t) { return {to_float(t[0]), to_float(t[1]), to_float(t[2])}; }

float classic_opacity(const ShaderInputs& in, const Settings& settings) {
  // Opacity is what the exporter made of the other two, by its own rule.
  if (in.has("opacity")) return in.share("opacity", 1);
  const Properties& all = in.properties();
  // A factor without a colour stands alone, but Maya writes 1 and leaves its black to the template.
  const float factor = in.share("transparencyfactor", 1);
  if (factor < 1 && !in.has("transparentcolor") && !settings.materials_as_0_1) return 1 - factor;
  const Triple color = all.triple("TransparentColor", {0, 0, 0});
  const double clear = all.number("TransparencyFactor", 0) * (color[0] + color[1] + color[2]) / 3;
  return to_float(std::clamp(1 - clear, 0.0, 1.0));
}

/// Lambert and Phong.
void read_classic(Surface& surface) {
  const ShaderInputs& in = surface.in;
  const Properties& all = in.properties();
  SourceMaterial& source = surface.source;
  // The oldest files have only the products, under the short names.
  surface.set_base(to_color(all.triple("DiffuseColor", all.triple("Diffuse", {0.8, 0.8, 0.8}))),
                   to_float(all.number("DiffuseFactor", 1)),
                   in.map({"diffusecolor", "diffuse"}, "base_color"));
  surface.set_emission(to_color(all.triple("EmissiveColor", all.triple("Emissive", {0, 0, 0}))),
                       to_float(all.number("EmissiveFactor", 1)),
                       in.map({"emissivecolor", "emissive", "emissivefactor"}, "emissive"));
  source.values.base_color.w = classic_opacity(in, surface.settings);
  source.opacity_map = in.map({"transparentcolor", "transparencyfactor"}, "opacity");
  source.normal_map = in.map({"normalmap"}, "normal");
  source.bump_map = in.map({"bump"}, "bump");
  if (const float strength = in.number("bumpfactor", 1); strength != 0) {
    source.normal_map.strength = source.bump_map.strength = strength;
  }
}

void read_phong_highlight(Surface& surface) {
  const ShaderInputs& in = surface.in;
  const auto usual = to_float(in.properties().number("ShininessExponent", 20));
  surface.source.phong_exponent = in.number("shininessexponent", in.number("shininess", usual));
  surface.source.glossiness_map = in.map({"shininessexponent", "shininess"}, "glossiness");
  surface.add_map(TextureSlot::specular_color, {"specularcolor"});
  surface.add_map(TextureSlot::specular, {"specularfactor"});
}

/// Since 2.80, Blender packs its Principled BSDF into Phong's properties.
void read_blender_highlight(Surface& surface) {
  const ShaderInputs& in = surface.in;
  // It leaves out what equals the file's template, where the metalness is 1.
  const auto usual = [&](const char* name) { return to_float(in.properties().number(name, 0)); };
  surface.source.phong_exponent =
      in.number("shininess", in.number("shininessexponent", usual("Shininess")));
  surface.source.blender_exponent_scale = 100;
  surface.source.roughness_map = in.map({"shininessexponent", "shininess"}, "roughness");
  surface.set_metalness("reflectionfactor");
  surface.source.metallic = in.number("reflectionfactor", usual("ReflectionFactor"));
  surface.add_map(TextureSlot::specular, {"specularfactor"});
}

/// The inputs of Blender's Principled BSDF that Phong's own rules would misread.
void read_blender_inputs(Surface& surface) {
  const ShaderInputs& in = surface.in;
  SourceMaterial& source = surface.source;
  // The factor is half of the Specular input.
  const float level =
      source.has_other_map(TextureSlot::specular) ? 1 : 2 * in.share("specularfactor", 0.25f);
  set_specular_level(source.values, {level, level, level});
  source.normal_map.strength = in.number("bumpfactor", 1);
  // A map of the strength leaves the colour in place.
  const Vec3 glow = unit_color(in.color("emissivecolor", {}));
  if (in.has_map("emissivefactor") && !in.has_map("emissivecolor") && glow != Vec3{}) {
    source.values.emissive = glow;
    source.values.emissive_strength = 1;
  }
}

void read_hardware_alpha(Surface& surface) {
  SourceMaterial& source = surface.source;
  if (surface.in.is_any_on("usediffusetexturealpha")) {
    source.opacity_map = source.base_color_map;
  } else if (surface.in.is_any_on("alphaenable") && source.values.base_color.w == 1) {
    // A render state, which is on for a whole character and still writes depth. Blending would let
    // its far side show through.
    source.values.alpha_mode = AlphaMode::mask;
  }
}

/// A DirectX, GLSL or CgFX shader's inputs have the names that its author gave them. Their maps
/// fill what Phong's inputs have left empty.
void read_hardware_maps(Surface& surface) {
  const ShaderInputs& in = surface.in;
  SourceMaterial& source = surface.source;
  const auto map = [&](std::initializer_list<std::string_view> roles, std::string_view slot) {
    const std::string_view input = in.map_input_for(roles);
    if (input.empty()) return SourceMap();
    // Autodesk's own shaders have a switch for each, such as UseDiffuseTexture.
    if (in.number("|use" + std::string(input.substr(1)), 1) != 0) return in.map({input}, slot);
    in.pass_over(input);
    return SourceMap();
  };
  const auto fill = [&](TextureSlot slot, std::initializer_list<std::string_view> roles) {
    if (source.has_other_map(slot)) return;
    if (const SourceMap found = map(roles, name_of(slot)))
      source.other_maps.emplace_back(slot, found);
  };
  if (!source.base_color_map) {
    const SourceMap color = map({"diffuse", "albedo", "basecolor", "color"}, "base_color");
    if (color) surface.set_base(white, 1, color);
    if (!source.opacity_map)
      source.opacity_map = map({"opacity", "opacitymask", "alpha"}, "opacity");
    if (color && !source.opacity_map) read_hardware_alpha(surface);
  }
  if (!source.normal_map && !source.bump_map) {
    source.normal_map = map({"normal"}, "normal");
    source.bump_map = map({"bump"}, "bump");
  }
  if (!source.glossiness_map) source.roughness_map = map({"roughness"}, "roughness");
  source.metallic_map = map({"metallic", "metalness"}, "metallic");
  fill(TextureSlot::specular_color, {"specular"});
  fill(TextureSlot::emissive, {"emissive", "emission"});
  fill(TextureSlot::occlusion, {"occlusion", "ambientocclusion", "ao"});
  source.values.double_sided = in.is_any_on("doublesided");
}

/// Maya's bump node says whether it holds heights or normals.
void read_maya_bump(Surface& surface, std::string_view input) {
  const ShaderInputs& in = surface.in;
  const bool is_normal = in.number("|normalcamerausedas", 0) != 0;
  SourceMap& map = is_normal ? surface.source.normal_map : surface.source.bump_map;
  map = in.map({input, "|normalcamera", "|normal", "|bump"}, "normal");
  const float strength = in.number("|normalcamerafactor", in.number("|bumpmapamt", 1));
  if (strength != 0) map.strength = strength;
}

/// Autodesk Standard Surface, and Arnold's aiStandardSurface.
void read_standard_surface(Surface& surface) {
  const ShaderInputs& in = surface.in;
  Material& values = surface.source.values;
  surface.set_base(in.color("|basecolor", white), in.number("|base", 1),
                   in.map({"|basecolor"}, "base_color"));
  surface.set_emission(in.color("|emissioncolor", white), in.number("|emission", 0),
                       in.map({"|emissioncolor"}, "emissive"));
  surface.set_metalness("|metalness");
  surface.set_roughness("|specularroughness", 0.2f);
  surface.set_specular("|specular", "|specularcolor");
  surface.set_ior("|specularior");
  surface.set_glass("|transmission", "|transmissioncolor");
  surface.set_coat("|coat", "|coatroughness");
  surface.set_sheen("|sheen", "|sheencolor", "|sheenroughness");
  values.anisotropy = in.share("|specularanisotropy", 0);
  values.base_color.w = in.share("|opacity", 1);
  surface.source.opacity_map = in.map({"|opacity"}, "opacity");
  read_maya_bump(surface, "|normalcamera");
}

/// As Maya and 3ds Max write it.
void read_open_pbr(Surface& surface) {
  const ShaderInputs& in = surface.in;
  Material& values = surface.source.values;
  surface.set_base(in.color("|basecolor", white), in.number("|baseweight", 1),
                   in.map({"|basecolor"}, "base_color"));
  const float nits = in.share("|emissionweight", 1) * in.number("|emissionluminance", 0);
  surface.set_emission(in.color("|emissioncolor", white), nits / nits_at_full_strength,
                       in.map({"|emissioncolor"}, "emissive"));
  surface.set_metalness("|basemetalness");
  surface.set_roughness("|specularroughness", 0.3f);
  surface.set_specular("|specularweight", "|specularcolor");
  surface.set_ior("|specularior");
  surface.set_glass("|transmissionweight", "|transmissioncolor");
  surface.set_coat("|coatweight", "|coatroughness");
  surface.set_sheen("|fuzzweight", "|fuzzcolor", "|fuzzroughness");
  values.anisotropy = in.share("|specularroughnessanisotropy", 0);
  values.base_color.w = in.share("|geometryopacity", 1);
  surface.source.opacity_map = in.map({"|geometryopacity"}, "opacity");
  read_maya_bump(surface, "|geometrynormal");
}

/// Maya's Stingray PBS, in which each map has a switch.
void read_stingray(Surface& surface) {
  const ShaderInputs& in = surface.in;
  SourceMaterial& source = surface.source;
  const Vec3 offset = in.color("|uvoffset", {});
  const Vec3 scale = in.color("|uvscale", white);
  const auto map = [&](const std::string& name) {
    if (in.number("|use" + name + "map", 1) == 0) {
      in.pass_over("|tex" + name + "map");
      return SourceMap();
    }
    SourceMap found = in.map({"|tex" + name}, name);
    if (found.transform == UvTransform()) {
      found.transform = from_bottom_left({offset.x, offset.y}, 0, {scale.x, scale.y});
    }
    return found;
  };
  surface.set_base(in.color("|basecolor", white), 1, map("color"));
  surface.set_emission(in.color("|emissive", {}), in.number("|emissiveintensity", 1),
                       map("emissive"));
  source.metallic = in.number("|metallic", 0);
  source.metallic_map = map("metallic");
  source.roughness = in.number("|roughness", 0.33f);
  source.roughness_map = map("roughness");
  source.normal_map = map("normal");
  source.other_maps.emplace_back(TextureSlot::occlusion, map("ao"));
  source.values.base_color.w = in.share("|opacity", 1);
  if (in.number("|useopacitymap", 0) != 0) source.opacity_map = source.base_color_map;
  // Every such material names the images that light Maya's viewport.
  for (const char* input : {"|texglobaldiffusecube", "|texglobalspecularcube", "|texbrdflut"}) {
    in.pass_over(input);
  }
}

void read_max_physical(Surface& surface) {
  const ShaderInputs& in = surface.in;
  SourceMaterial& source = surface.source;
  surface.set_base(in.color("|basecolor", white), in.number("|baseweight", 1),
                   in.map({"|basecolor"}, "base_color"));
  const float nits = in.share("|emission", 0) * in.number("|emitluminance", nits_at_full_strength);
  surface.set_emission(in.color("|emitcolor", {}), nits / nits_at_full_strength,
                       in.map({"|emitcolor"}, "emissive"));
  surface.set_metalness("|metalness");
  surface.set_roughness("|roughness", 0, in.number("|roughnessinv", 0) != 0);
  surface.set_specular("|reflectivity", "|reflcolor");
  surface.set_ior("|transior");
  surface.set_glass("|transparency", "|transcolor");
  surface.set_sheen("|sheen", "|sheencolor", "|sheenroughness");
  source.values.clearcoat = in.share("|coating", 0);
  if (surface.add_map(TextureSlot::clearcoat, {"|coat"}) || source.values.clearcoat > 0) {
    const bool is_glossiness = in.number("|coatroughnessinv", 0) != 0;
    const float stated = in.share("|coatroughness", 0);
    source.values.clearcoat_roughness = is_glossiness ? 1 - stated : stated;
    if (surface.add_map(TextureSlot::clearcoat_roughness, {"|coatrough"})) {
      source.other_maps.back().second.inverted = is_glossiness;
    }
  }
  source.opacity_map = in.map({"|cutout"}, "opacity");
  source.bump_map = in.map({"|bump"}, "bump");
  source.bump_map.strength = in.number("|bumpmapamt", 1);
}

/// 3ds Max's two PBR materials: metalness and roughness, or specular and glossiness.
void read_max_pbr(Surface& surface) {
  const ShaderInputs& in = surface.in;
  SourceMaterial& source = surface.source;
  surface.set_base(in.color("|basecolor", white), 1, in.map({"|basecolor"}, "base_color"));
  surface.set_emission(in.color("|emitcolor", {}), 1, in.map({"|emitcolor"}, "emissive"));
  surface.set_metalness("|metalness");
  // Whatever the input is called, a menu says what it holds: 1 is glossiness, 2 roughness.
  const bool is_named_glossiness = in.has("|glossiness");
  surface.set_roughness(is_named_glossiness ? "|glossiness" : "|roughness", 0,
                        in.number("|useglossiness", is_named_glossiness ? 1 : 2) == 1);
  if (is_named_glossiness) surface.set_specular("", "|specular");
  surface.add_map(TextureSlot::occlusion, {"|ao"});
  source.opacity_map = in.map({"|opacity"}, "opacity");
  source.normal_map = in.map({"|norm"}, "normal");
  source.normal_map.strength = in.number("|bumpmapamt", 1);
}

void read_max_gltf_extensions(Surface& surface) {
  const ShaderInputs& in = surface.in;
  Material& values = surface.source.values;
  const auto is_on = [&](std::string_view name) { return in.number(name, 0) != 0; };
  values.unlit = is_on("|unlit");
  if (is_on("|enableclearcoat")) surface.set_coat("|clearcoat", "|clearcoatroughness");
  surface.set_sheen("|enablesheen", "|sheencolor", "|sheenroughness");
  if (is_on("|enablespecular")) surface.set_specular("|specular", "|specularcolor");
  if (is_on("|enabletransmission")) surface.set_transmission("|transmission");
  if (is_on("|enableindexofrefraction")) surface.set_ior("|indexofrefraction");
  if (!is_on("|enablevolume")) return;
  values.thickness = std::max(in.number("|volumethickness", 0), 0.0f);
  values.attenuation_color = unit_color(in.color("|volumecolor", white));
  if (const float distance = in.number("|volumedistance", 0); distance > 0) {
    values.attenuation_distance = distance;
  }
}

void read_max_gltf(Surface& surface) {
  const ShaderInputs& in = surface.in;
  SourceMaterial& source = surface.source;
  surface.set_base(in.color("|basecolor", white), 1, in.map({"|basecolor"}, "base_color"));
  surface.set_emission(in.color("|emissioncolor", {}), 1, in.map({"|emission"}, "emissive"));
  surface.set_metalness("|metalness");
  surface.set_roughness("|roughness", 1);
  source.normal_map = in.map({"|normal"}, "normal");
  source.normal_map.strength = in.number("|normal", 1);
  if (surface.add_map(TextureSlot::occlusion, {"|ambientocclusion"})) {
    source.other_maps.back().second.strength = in.share("|ambientocclusion", 1);
  }
  source.values.double_sided = in.number("|doublesided", 0) != 0;
  // The menu counts from 1.
  if (const float mode = in.number("|alphamode", 1); mode > 1) {
    source.values.alpha_mode = mode == 2 ? AlphaMode::mask : AlphaMode::blend;
    source.values.alpha_cutoff = in.share("|alphacutoff", 0.5f);
    source.opacity_map = in.map({"|alpha"}, "opacity");
  }
  read_max_gltf_extensions(surface);
}

}  // namespace

SourceMaterial read_shader(const ShaderInputs& in, const Settings& settings) {
  // An input that only one family has tells them apart, whichever program and release wrote it.
  struct Family {
    std::string_view mark;
    void (*read)(Surface&);
  };
  constexpr std::array<Family, 7> families{{{"|basemetalness", read_open_pbr},
                                            {"|specularroughness", read_standard_surface},
                                            {"|usecolormap", read_stingray},
                                            {"|texcolormap", read_stingray},
                                            {"|baseweight", read_max_physical},
                                            {"|ambientocclusion", read_max_gltf},
                                            {"|normmap", read_max_pbr}}};
  Surface surface{in, settings};
  surface.source.values.name = in.name();
  surface.source.values.metadata.extras = in.properties().user_json();
  const auto family =
      std::ranges::find_if(families, [&](const Family& f) { return in.has(f.mark); });
  if (family != families.end()) {
    family->read(surface);
    return surface.source;
  }

  read_classic(surface);
  if (settings.blender_version >= 2.8) {
    read_blender_highlight(surface);
  } else if (!equal_ignoring_case(in.record()["ShadingModel"].value().text, "lambert")) {
    read_phong_highlight(surface);
  }
  if (settings.materials_as_0_1) return surface.source;

  if (settings.blender_version >= 2.8) read_blender_inputs(surface);
  if (settings.blender_version == 0) {
    surface.source.opacity_map_replaces = false;
    surface.source.srgb_colors = writes_srgb_colors(settings.source.generator);
    read_hardware_maps(surface);
  }
  return surface.source;
}

}  // namespace meshkiln::fbx
