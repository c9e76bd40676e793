// Surface shaders as metallic-roughness materials.

#include <fmt/core.h>

#include <algorithm>

#include "core/number.hpp"
#include "core/text.hpp"
#include "core/words.hpp"
#include "formats/usd/schemas/materials.hpp"
#include "formats/usd/schemas/network.hpp"
#include "formats/usd/schemas/properties.hpp"
#include "material/slots.hpp"

namespace meshkiln::usd {
namespace {

/// A kind of surface shader, with its values for what is not stated.
struct ShaderKind {
  /// A part of its ID.
  std::string_view id;
  double color = 0.8;
  double metallic = 0;
  double roughness = 0.5;
  double emissive = 0;
  /// The input that multiplies the emissive colour, and what a 1 in it comes to.
  std::string_view emission{};
  double emission_unit = 1;
};

constexpr auto shader_kinds = std::to_array<ShaderKind>({
    {.id = "UsdPreviewSurface", .color = 0.18},
    {.id = "standard_surface", .roughness = 0.2, .emissive = 1, .emission = "emission"},
    {.id = "pbr_surface",
     .roughness = 0.3,
     .emissive = 1,
     .emission = "emission_luminance",
     .emission_unit = 1e-3},
    {.id = "gltf_pbr", .color = 1, .metallic = 1, .roughness = 1},
    {.id = "realitykit_pbr", .color = 0.218},
    {.id = "unlit", .color = 1},
    // MDL, and any other.
    {.id = "", .color = 0.2, .emissive = 1, .emission = "enable_emission"},
});

Vec3 rgb_of(const Color& color) {
  const auto part = [&](std::size_t i) { return to_float(std::max(color[i], 0.0)); };
  return {part(0), part(1), part(2)};
}

class SurfaceReader {
 public:
  SurfaceReader(Import& import, const Prim& prim)
      : import_(import),
        prim_(prim),
        name_(import.label(prim.name)),
        network_(import, name_, look_.uv_names) {}

  Look read() {
    shader_ = find_surface();
    if (shader_ == nullptr) {
      look_ = plain_look();
    } else {
      read_surface();
    }
    look_.material.name = name_;
    look_.material.metadata.extras = extras_of(import_, prim_);
    return std::move(look_);
  }

 private:
  /// The universal one, or else that of any renderer whose shader is known.
  const Prim* find_surface() {
    const auto is_surface = [](std::string_view name) {
      return name.starts_with("outputs:") && name.ends_with(":surface");
    };
    const Prim* best = nullptr;
    for (const Token output : properties_of(prim_, is_surface)) {
      const Prim* shader = network_.follow(prim_, output).shader;
      if (shader == nullptr) continue;
      const std::string_view id = network_.id_of(*shader);
      const ShaderKind* kind = &*std::ranges::find_if(
          shader_kinds, [&](const ShaderKind& each) { return id.find(each.id) != id.npos; });
      if (best != nullptr && kind > kind_) continue;
      best = shader;
      kind_ = kind;
    }
    return best;
  }

  [[nodiscard]] bool is_preview() const { return kind_ == shader_kinds.data(); }
  [[nodiscard]] bool has_image(const Feed& feed) const {
    return import_.files.textures().is_usable(feed.map.image);
  }

  /// `inputs` are UsdPreviewSurface's name and then those of other shaders, for a value or a map.
  Feed feed(std::string_view slot, std::string_view inputs) {
    Feed result = network_.feed(*shader_, take_word(inputs), slot);
    while (!is_preview() && !inputs.empty() && !result.map) {
      const Feed other = network_.feed(*shader_, take_word(inputs), slot);
      const std::optional<Color> constant = result.constant ? result.constant : other.constant;
      if (other.map || other.primvar != Token::empty) result = other;
      result.constant = constant;
    }
    return result;
  }

  double number(std::string_view inputs, double otherwise) {
    const std::optional<Color> constant = feed("value", inputs).constant;
    return constant ? (*constant)[0] : otherwise;
  }

  /// The factor that goes with a map of colours, or else the constant.
  Color color_of(const Feed& from, double otherwise) {
    if (!has_image(from)) {
      const double grey = from.map && otherwise != 0 ? 1 : otherwise;
      return from.constant.value_or(Color{grey, grey, grey, 1});
    }
    if (from.bias[0] != 0 || from.bias[1] != 0 || from.bias[2] != 0)
      import_.dropped(prim_, "the bias of a colour map");
    return from.scale;
  }

  /// Fills in a map of one value, and returns its factor or else the constant. A scale that a
  /// factor can hold leaves the image as it is.
  float value_of(const Feed& from, double otherwise, SourceMap& map) const {
    map = from.map;
    if (!has_image(from))
      return to_float(std::clamp(from.constant ? (*from.constant)[0] : otherwise, 0.0, 1.0));
    if (is_preview() && !map.channel) map.channel = ImageChannel::red;
    const auto channel = static_cast<std::size_t>(map.channel.value_or(ImageChannel::red));
    const float scale = to_float(from.scale[channel]);
    const float bias = to_float(from.bias[channel]);
    if (bias == 0 && scale >= 0 && scale <= 1) return scale;
    map.scale = scale;
    map.bias = bias;
    return 1;
  }

  float add_value_map(TextureSlot slot, std::string_view inputs, double otherwise) {
    SourceMap map;
    const float factor = value_of(feed(name_of(slot), inputs), otherwise, map);
    source_.other_maps.emplace_back(slot, map);
    return factor;
  }

  /// Returns the alpha.
  float read_color_and_opacity() {
    Material& values = source_.values;
    values.unlit = kind_->id == "unlit";
    const Feed color = feed(
        "base_color",
        values.unlit ? "color emission_color"
                     : "diffuseColor base_color baseColor diffuse_texture diffuse_color_constant "
                       "diffuse_reflection_color diffuse_color tint color");
    const double weight = is_preview() ? 1 : number("base base_weight", 1);
    const Vec3 rgb = rgb_of(color_of(color, kind_->color)) * to_float(std::clamp(weight, 0.0, 1.0));
    source_.base_color_map = color.map;
    look_.color_primvar = color.primvar;

    const Feed opacity =
        feed("opacity", "opacity geometry_opacity alpha opacity_texture opacity_constant");
    const float alpha = value_of(opacity, 1, source_.opacity_map);
    look_.opacity_primvar = opacity.primvar;
    values.base_color = {std::min(rgb.x, 1.0f), std::min(rgb.y, 1.0f), std::min(rgb.z, 1.0f),
                         alpha};
    if (const double threshold = number("opacityThreshold opacity_threshold", 0); threshold > 0) {
      values.alpha_mode = AlphaMode::mask;
      values.alpha_cutoff = to_float(threshold);
    }
    return alpha;
  }

  void read_emission(Material& factors) {
    const double weight =
        kind_->emission.empty() ? 1 : number(kind_->emission, 0) * kind_->emission_unit;
    if (source_.values.unlit || !(weight > 0)) return;
    const Feed glow = feed(
        "emissive", "emissiveColor emission_color emissive emissive_color_texture emissive_color");
    Color color = color_of(glow, kind_->emissive);
    for (double& part : color) part *= weight;
    const Vec3 rgb = rgb_of(color);
    factors.emissive_strength = std::max({rgb.x, rgb.y, rgb.z, 1.0f});
    factors.emissive = rgb * (1 / factors.emissive_strength);
    source_.other_maps.emplace_back(TextureSlot::emissive, glow.map);
  }

  void read_occlusion() {
    const Feed shade = feed("occlusion", "occlusion ambientOcclusion ao_texture");
    SourceMap map;
    const float factor = value_of(shade, 1, map);
    map.scale *= factor;
    // This is how a strength is written.
    if (std::abs(map.scale + map.bias - 1) < 1e-4f && map.scale >= 0 && map.scale <= 1) {
      map.strength = std::exchange(map.scale, 1.0f);
      map.bias = 0;
    }
    source_.other_maps.emplace_back(TextureSlot::occlusion, map);
  }

  void read_layers(Material& factors) {
    Material& values = source_.values;
    const double ior = number("ior specular_IOR specular_ior", 1.5);
    if (ior >= 1) values.ior = to_float(ior);
    factors.clearcoat = add_value_map(TextureSlot::clearcoat, "clearcoat coat coat_weight", 0);
    if (factors.clearcoat > 0) {
      factors.clearcoat_roughness =
          add_value_map(TextureSlot::clearcoat_roughness,
                        "clearcoatRoughness coat_roughness clearcoat_roughness", 0.01);
    }
    if (!is_preview())
      factors.transmission =
          add_value_map(TextureSlot::transmission, "transmission transmission_weight", 0);
    if (feed("displacement", "displacement").map) import_.dropped(prim_, "a displacement map");
  }

  /// Returns the metalness.
  float read_reflectance() {
    if (number("useSpecularWorkflow", 0) == 0) {
      return value_of(
          feed("metallic", "metallic metalness base_metalness metallic_texture metallic_constant"),
          kind_->metallic, source_.metallic_map);
    }
    // The colour is the reflectance itself, and the factor a multiple of the usual 4%.
    const Feed specular = feed("specular_color", "specularColor");
    Color color = color_of(specular, 0);
    for (double& part : color) part = std::min(part, 1.0) / 0.04;
    source_.values.specular_color = rgb_of(color);
    source_.other_maps.emplace_back(TextureSlot::specular_color, specular.map);
    return 0;
  }

  void read_surface() {
    if (!is_preview()) {
      const std::string id = to_utf8(network_.id_of(*shader_));
      import_.approximated(*shader_,
                           id.empty() ? "a shader with its own source, such as MDL"
                                      : fmt::format("the shader '{}'", id),
                           "its base values and maps");
    }
    // The conversion sets the factor of each map to 1, so they are put in afterwards.
    Material factors;
    const float alpha = read_color_and_opacity();
    source_.metallic = factors.metallic = read_reflectance();
    source_.roughness = factors.roughness =
        value_of(feed("roughness",
                      "roughness specular_roughness reflectionroughness_texture "
                      "reflection_roughness_constant"),
                 kind_->roughness, source_.roughness_map);
    const Feed normal = feed("normal", "normal geometry_normal normalmap_texture");
    source_.normal_map = normal.map;
    if (normal.bias[0] != 0) source_.normal_map.strength = to_float(std::abs(normal.scale[0]) / 2);
    read_emission(factors);
    read_occlusion();
    read_layers(factors);

    // A map that the conversion finds by its name has the first set.
    if (look_.uv_names.empty()) look_.uv_names.emplace_back("st");
    Material& material = look_.material = convert_material(source_, import_.files.textures());
    material.base_color.w = alpha;
    material.emissive = factors.emissive;
    for (float Material::*factor :
         {&Material::metallic, &Material::roughness, &Material::emissive_strength,
          &Material::clearcoat, &Material::clearcoat_roughness, &Material::transmission}) {
      material.*factor = factors.*factor;
    }
    if (has_image(normal) && (normal.scale[0] < 0 || normal.scale[1] < 0)) turn_normals(normal);
  }

  /// A negative scale is how a map of the other handedness is read.
  void turn_normals(const Feed& normal) {
    TextureRecipe recipe = copy_recipe(normal.map.image);
    for (std::size_t i = 0; i < 2; ++i) {
      if (normal.scale[i] >= 0) continue;
      recipe.channels[i].scale = -1;
      recipe.channels[i].offset = 1;
    }
    TextureBinding binding = *look_.material.texture(TextureSlot::normal);
    binding.texture = import_.files.textures().add_texture(recipe, normal.map.sampler);
    look_.material.set(binding);
  }

  Import& import_;
  const Prim& prim_;
  std::string name_;
  Look look_;
  Network network_;
  const Prim* shader_ = nullptr;
  const ShaderKind* kind_ = nullptr;
  SourceMaterial source_;
};

}  // namespace

Look read_look(Import& import, const Prim& material) {
  return SurfaceReader(import, material).read();
}

}  // namespace meshkiln::usd
