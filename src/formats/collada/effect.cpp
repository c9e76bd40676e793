#include "formats/collada/effect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>
#include <set>

#include "core/paths.hpp"
#include "core/text.hpp"
#include "formats/collada/numbers.hpp"
#include "material/writers.hpp"

namespace meshkiln::collada {
namespace {

using Color = std::array<double, 4>;

/// With the weights of the specification.
double luminance(const Color& c) { return 0.212671 * c[0] + 0.715160 * c[1] + 0.072169 * c[2]; }

Vec3 rgb_of(const Color& c) {
  return {static_cast<float>(c[0]), static_cast<float>(c[1]), static_cast<float>(c[2])};
}

Wrap wrap_of(std::string_view word) {
  if (word.starts_with("MIRROR")) return Wrap::mirror;
  return word == "CLAMP" || word == "BORDER" || word == "NONE" ? Wrap::clamp : Wrap::repeat;
}

Filter filter_of(std::string_view word) {
  if (word.starts_with("NEAREST")) return Filter::nearest;
  return word.starts_with("LINEAR") || word == "ANISOTROPIC" ? Filter::linear : Filter::unspecified;
}

Sampler sampler_of(Element sampler) {
  const std::string_view minify = word_of(sampler.child("minfilter"));
  const std::string_view mip = minify.find("MIPMAP") != std::string_view::npos
                                   ? minify
                                   : word_of(sampler.child("mipfilter"));
  return {.wrap_u = wrap_of(word_of(sampler.child("wrap_s"))),
          .wrap_v = wrap_of(word_of(sampler.child("wrap_t"))),
          .magnify = filter_of(word_of(sampler.child("magfilter"))),
          .minify = filter_of(minify),
          .mip = mip.ends_with("LINEAR")    ? MipFilter::linear
                 : mip.ends_with("NEAREST") ? MipFilter::nearest
                                            : MipFilter::unspecified};
}

Bytes decode_hex(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i + 1 < text.size();) {
    unsigned value = 0;
    const bool is_pair = std::from_chars(&text[i], &text[i] + 2, value, 16).ptr == &text[i] + 2;
    if (is_pair) bytes.push_back(static_cast<char>(value));
    i += is_pair ? 2 : 1;
  }
  return to_bytes(std::move(bytes));
}

/// These wrote "0 is opaque" without the attribute that says so.
bool inverts_transparency(std::string_view tool) {
  constexpr std::array<std::string_view, 4> tools{"fbx collada", "illusoft", "sketchup 6",
                                                  "sketchup 7.0"};
  return std::ranges::any_of(tools, [&](auto name) { return tool.find(name) != tool.npos; });
}

Element shader_of(Element technique) {
  for (const char* model : {"phong", "blinn", "lambert", "constant"}) {
    if (const Element shader = technique.child(model)) return shader;
  }
  return {};
}

Element embedded_data_of(Element image) {
  const Element hex = image.child("init_from").child("hex");
  return hex ? hex : image.child("data");
}

std::string_view image_path_of(Element image) {
  const Element origin = image.child("init_from");
  return word_of(origin.child("ref") ? origin.child("ref") : origin);
}

/// One material, with its effect's parameters in scope.
class Shading {
 public:
  Shading(Element material, const UvBindings& uv_sets, std::string_view tool, EffectReader& reader,
          Log& log)
      : material_(material),
        uv_sets_(uv_sets),
        tool_(tool),
        reader_(reader),
        log_(log),
        as_0_1_(log.document().options().materials_as_0_1) {
    const Element instance = material.child("instance_effect");
    effect_ = log.follow(instance ? instance : material, "url", "effect");
    profile_ = effect_.child("profile_COMMON");
    technique_ = profile_.child("technique");
    shader_ = shader_of(technique_);
    for (const Element set : instance.children("setparam")) {
      parameters_.emplace(attribute_of(set, "ref"), set);
    }
    for (const Element scope : {technique_, profile_, effect_}) {
      for (const Element made : scope.children("newparam")) {
        parameters_.emplace(attribute_of(made, "sid"), made);
      }
    }
    out_.values.name = label_of(material);
    out_.srgb_colors = !as_0_1_ && writes_srgb_colors(tool);
    out_.opacity_map_replaces = as_0_1_;
  }

  SourceMaterial run() && {
    if (effect_ && !profile_) {
      log_.dropped(effect_, fmt::format("the shader code of material '{}'", out_.values.name));
    }
    read_colors();
    read_highlight();
    read_opacity();
    read_extras();
    report_unused_maps();
    return std::move(out_);
  }

 private:
  [[nodiscard]] Element parameter(std::string_view sid) const {
    const auto found = parameters_.find(sid);
    return found != parameters_.end() ? found->second : Element();
  }

  /// The element that holds a property's numbers, directly or through a parameter.
  [[nodiscard]] Element value_of(const char* property) const {
    Element holder = shader_.child(property);
    if (const Element param = holder.child("param")) holder = parameter(attribute_of(param, "ref"));
    for (const char* type : {"color", "float", "float4", "float3"}) {
      if (const Element value = holder.child(type)) return value;
    }
    return {};
  }

  std::optional<double> number(const char* property) {
    return read_number(value_of(property), log_);
  }

  std::optional<Color> color(const char* property) {
    const Element value = value_of(property);
    Color numbers{0, 0, 0, 1};
    if (read_numbers(value, numbers) >= 3) return numbers;
    if (!word_of(value).empty()) {
      log_.repaired(value, fmt::format("<{}> holds no colour, and is ignored", property));
    }
    return std::nullopt;
  }

  [[nodiscard]] Element sampler_named_by(Element texture) const {
    return parameter(attribute_of(texture, "texture")).child("sampler2D");
  }

  /// A texture names a sampler, which names a surface or an image. Exporters skip any of the steps.
  [[nodiscard]] std::string_view image_url_of(Element texture) const {
    const Element sampler = sampler_named_by(texture);
    std::string_view url = attribute_of(texture, "texture");
    if (const Element instance = sampler.child("instance_image"))
      url = attribute_of(instance, "url");
    if (const Element source = sampler.child("source")) url = word_of(source);
    if (const Element surface = parameter(url).child("surface")) {
      url = word_of(surface.child("init_from"));
    }
    return url;
  }

  /// Several textures in one property are layers. The first whose image can be had is used.
  Element first_layer(Element property) {
    const Element first = property.child("texture");
    if (as_0_1_ || !first.next_sibling("texture")) return first;
    for (const Element layer : property.children("texture")) {
      const Element image = log_.document().find_from(layer, image_url_of(layer), "image");
      if (reader_.resolves(image)) return layer;
    }
    return first;
  }

  /// How Maya and 3ds Max place a texture.
  void read_placement(Element texture, SourceMap& map) {
    const auto extra = [&](const char* name, double usual) {
      return static_cast<float>(read_number(extra_of(texture, name), log_).value_or(usual));
    };
    const Vec2 offset{extra("offsetU", 0), extra("offsetV", 0)};
    const Vec2 repeat{extra("repeatU", 1), extra("repeatV", 1)};
    const float rotation = extra("rotateUV", 0) * (std::numbers::pi_v<float> / 180);
    map.transform = from_bottom_left(offset, rotation, repeat);
    map.strength = extra("amount", 1);
    if (read_flag(extra_of(texture, "mirrorU")) == true) map.sampler.wrap_u = Wrap::mirror;
    if (read_flag(extra_of(texture, "mirrorV")) == true) map.sampler.wrap_v = Wrap::mirror;
  }

  SourceMap map_of(Element property, std::string_view slot) {
    const Element texture = first_layer(property);
    if (!texture) return {};
    const std::string_view url = image_url_of(texture);
    used_images_.insert(url);
    const Element image = log_.document().find_from(texture, url, "image");
    if (!image) {
      log_.missing(texture, "image", url);
      return {};
    }
    const auto bound = uv_sets_.find(attribute_of(texture, "texcoord"));
    SourceMap map{.image = reader_.image(image, {out_.values.name, slot}),
                  .sampler = sampler_of(sampler_named_by(texture)),
                  .uv_set = bound != uv_sets_.end() ? bound->second : 0};
    read_placement(texture, map);
    return map;
  }

  void add_map(const char* property, TextureSlot slot) {
    const SourceMap map = map_of(shader_.child(property), name_of(slot));
    if (map) out_.other_maps.emplace_back(slot, map);
  }

  void read_colors() {
    // A constant shader is not lit, and shows its emission alone.
    const bool is_constant = kind_of(shader_) == "constant";
    const char* surface = is_constant && !shader_.child("diffuse") ? "emission" : "diffuse";
    out_.values.unlit = is_constant;
    out_.base_color_map = map_of(shader_.child(surface), "base_color");
    if (!out_.base_color_map) {
      const Vec3 rgb = rgb_of(color(surface).value_or(is_constant ? Color{} : Color{1, 1, 1, 1}));
      out_.values.base_color = {rgb.x, rgb.y, rgb.z, 1};
    }
    if (is_constant) return;
    out_.values.emissive = rgb_of(color("emission").value_or(Color{}));
    add_map("emission", TextureSlot::emissive);
  }

  void read_highlight() {
    add_map("specular", TextureSlot::specular_color);
    const std::optional<Color> specular = color("specular");
    const std::optional<double> shininess = number("shininess");
    if (shininess && (!specular || luminance(*specular) > 0)) {
      // Up to 1, Blinn's is the width of the highlight rather than an exponent.
      if (kind_of(shader_) == "blinn" && *shininess > 0 && *shininess <= 1) {
        out_.roughness = static_cast<float>(std::sqrt(*shininess));
      } else {
        out_.phong_exponent = static_cast<float>(*shininess);
      }
    }
    // Exporters write 0 or 1 where the material has none.
    if (const double ior = number("index_of_refraction").value_or(0); ior > 1) {
      out_.values.ior = static_cast<float>(ior);
    }
    read_blender_values();
  }

  void read_blender_values() {
    const double release = blender_release(log_.document());
    if (release < 2.8 || kind_of(shader_) != "lambert") return;
    // It writes no roughness, so its default is the likeliest.
    if (!as_0_1_) out_.roughness = 0.5f;
    // From 2.81 on this is metalness. A material without nodes has its specular value here, and is
    // the only kind without an index of refraction.
    const bool has_nodes = as_0_1_ || shader_.child("index_of_refraction");
    if (release >= 2.81 && has_nodes && !shader_.child("reflective")) {
      out_.metallic = static_cast<float>(number("reflectivity").value_or(0));
    }
  }

  void read_opacity() {
    const Element transparent = shader_.child("transparent");
    const std::optional<double> stated_factor = number("transparency");
    if (!transparent && !stated_factor) return;
    const double factor = stated_factor.value_or(1);
    const std::string_view stated_mode = attribute_of(transparent, "opaque");
    const std::string_view usual_mode = inverts_transparency(tool_) ? "RGB_ZERO" : "A_ONE";
    const std::string_view mode = stated_mode.empty() ? usual_mode : stated_mode;
    const bool uses_rgb = mode.starts_with("RGB");
    const bool zero_is_opaque = mode.ends_with("ZERO");

    SourceMap& map = out_.opacity_map = map_of(transparent, "opacity");
    if (map) {
      if (!zero_is_opaque && !as_0_1_) {
        out_.values.base_color.w = static_cast<float>(std::clamp(factor, 0.0, 1.0));
      }
      // A colour image that is named again means its alpha, whatever the mode.
      if (map.image == out_.base_color_map.image) return;
      if (uses_rgb) map.channel = ImageChannel::luminance;
      map.inverted = zero_is_opaque;
      return;
    }
    const Color filter = color("transparent").value_or(Color{1, 1, 1, 1});
    const double amount = (uses_rgb ? luminance(filter) : filter[3]) * factor;
    double alpha = zero_is_opaque ? 1 - amount : amount;
    if (stated_mode.empty() && !zero_is_opaque && factor == 0) {
      log_.repaired(shader_, fmt::format("material '{}' would be invisible; its transparency of 0 "
                                         "is taken to mean opaque",
                                         out_.values.name));
      alpha = 1;
    }
    // The luminance weights add up to one only after rounding.
    out_.values.base_color.w =
        static_cast<float>(std::clamp(std::round(alpha * 1e6) / 1e6, 0.0, 1.0));
  }

  [[nodiscard]] Element extra(const char* name) const {
    for (const Element owner : {material_, shader_, technique_, profile_, effect_}) {
      if (const Element found = extra_of(owner, name)) return found;
    }
    return shader_.child(name);
  }

  void read_extras() {
    out_.values.double_sided = read_flag(extra("double_sided")).value_or(false);
    const Element bump = extra("bump");
    const bool holds_normals = attribute_of(bump, "bumptype") == "NORMALMAP";
    (holds_normals ? out_.normal_map : out_.bump_map) = map_of(bump, "normal");
  }

  /// 3ds Max and Maya repeat the diffuse map as the ambient one, which is no loss.
  void report_unused_maps_in(Element properties) {
    for (const Element property : properties.children()) {
      for (const Element texture : property.children("texture")) {
        if (used_images_.contains(image_url_of(texture))) continue;
        log_.dropped(texture, fmt::format("a texture on <{}>", kind_of(property)));
      }
    }
  }

  void report_unused_maps() {
    report_unused_maps_in(shader_);
    for (const Element owner : {material_, shader_, technique_, profile_, effect_}) {
      for (const Element addition : owner.children("extra")) {
        for (const Element profile : addition.children("technique")) report_unused_maps_in(profile);
      }
    }
  }

  Element material_;
  const UvBindings& uv_sets_;
  std::string_view tool_;
  EffectReader& reader_;
  Log& log_;
  bool as_0_1_;
  std::set<std::string_view> used_images_;
  Element effect_;
  Element profile_;
  Element technique_;
  Element shader_;
  std::map<std::string_view, Element> parameters_;
  SourceMaterial out_;
};

}  // namespace

EffectReader::EffectReader(TextureTable& textures, Log& log)
    : textures_(textures), log_(log), tool_(lowercase(authoring_tool(log.document()))) {}

Material EffectReader::read(Element material, const UvBindings& uv_sets) {
  return convert_material(Shading(material, uv_sets, tool_, *this, log_).run(), textures_);
}

bool EffectReader::resolves(Element image) {
  const std::string_view path = image_path_of(image);
  if (embedded_data_of(image)) return true;
  const Document& file = log_.document().file_of(image);
  return !path.empty() &&
         !textures_.find_anywhere(file.path_in(path), folder_of(file.path())).path.empty();
}

ImageIndex EffectReader::image(Element element, const ImageUse& use) {
  if (const auto known = images_.find(element); known != images_.end()) return known->second;
  const ImageUse located{use.material, use.slot, log_.document().where(element)};
  const Element origin = element.child("init_from");
  const Element embedded = embedded_data_of(element);
  const std::string_view path = image_path_of(element);
  ImageIndex& image = images_[element];
  if (embedded) {
    const std::string name = fmt::format("{}.{}", label_of(element),
                                         attribute_of(origin ? embedded : element, "format"));
    image = textures_.add_embedded(decode_hex(word_of(embedded)), to_utf8(name), located);
  } else if (!path.empty()) {
    const Document& file = log_.document().file_of(element);
    image = textures_.add_file(file.path_in(path), located, folder_of(file.path()));
  } else {
    log_.dropped(element, "an image that names no file");
  }
  return image;
}

}  // namespace meshkiln::collada
