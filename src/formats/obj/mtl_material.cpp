#include "formats/obj/mtl_material.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <numbers>
#include <set>

#include "core/code_page.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"
#include "formats/obj/words.hpp"
#include "material/writers.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::obj {
namespace {

using Keywords = std::initializer_list<std::string_view>;

/// Looks a definition's statements up. Where one is repeated, the last counts.
class Statements {
 public:
  Statements(const std::string& name, const MtlDefinition& definition, TextureTable& textures,
             ReadContext& context)
      : name_(name), definition_(definition), textures_(textures), context_(context) {}

  [[nodiscard]] std::optional<float> number(std::string_view keyword) const {
    const std::optional<Vec3> values = color(keyword);
    return values ? std::optional(values->x) : std::nullopt;
  }

  /// One number stands for a grey.
  [[nodiscard]] std::optional<Vec3> color(std::string_view keyword) const {
    const MtlStatement* statement = find({keyword});
    if (statement == nullptr) return std::nullopt;
    std::string_view rest = statement->argument;
    std::string_view word = take_word(rest);
    const bool is_xyz = word == "xyz";
    if (is_xyz || word == "-halo") word = take_word(rest);

    const std::optional<float> first = number_in(word);
    const Vec3 color{first.value_or(NAN), number_in(take_word(rest)).value_or(first.value_or(0)),
                     number_in(take_word(rest)).value_or(first.value_or(0))};
    if (is_finite(color)) return is_xyz ? from_cie_xyz(color) : color;
    context_.warn(diagnose(Code::syntax_error,
                           fmt::format("{} is not a finite number; the statement was skipped",
                                       quoted(trim(statement->argument))),
                           locate(*statement)));
    return std::nullopt;
  }

  /// MeshLab and several scanners write "Tr 1" for opaque, and nobody exports the invisible.
  [[nodiscard]] float alpha() const {
    if (const std::optional<float> dissolve = number("d")) return *dissolve;
    const float transparency = number("tr").value_or(0);
    if (transparency != 1) return 1 - transparency;
    context_.warn(diagnose(
        Code::value_repaired,
        fmt::format("material '{}' has Tr 1, which would hide it; it was read as opaque", name_),
        locate(*find({"tr"}))));
    return 1;
  }

  /// The map of the first of `keywords` that is there.
  [[nodiscard]] SourceMap map(Keywords keywords, std::string_view slot) const {
    const MtlStatement* statement = find(keywords);
    if (statement == nullptr) return {};
    MapArgument parsed = parse_map_statement(statement->argument);
    if (!is_utf8(parsed.file)) context_.warn(not_utf8(parsed.file, locate(*statement)));
    if (!names_a_file(parsed.file)) return {};
    used_keywords_.insert(statement->keyword);
    used_files_.insert(parsed.file);
    const std::string_view folder = folder_of(definition_.path);
    parsed.map.image = textures_.add_file(to_utf8(parsed.file), {name_, slot, locate(*statement)},
                                          folder.empty() ? "." : folder);
    return parsed.map;
  }

  bool add_map(SourceMaterial& source, Keywords keywords, TextureSlot slot) const {
    SourceMap found = map(keywords, name_of(slot));
    if (!found) return false;
    source.other_maps.emplace_back(slot, std::move(found));
    return true;
  }

  /// Warns of the maps that nobody asked for, unless their file serves another.
  void report_unused_maps() const {
    for (const MtlStatement& statement : definition_.statements) {
      const std::string& keyword = statement.keyword;
      const bool is_map = keyword.starts_with("map_") || keyword == "bump" || keyword == "norm" ||
                          keyword == "disp" || keyword == "decal" || keyword == "refl";
      if (!is_map || used_keywords_.contains(keyword)) continue;
      const std::string_view file = parse_map_statement(statement.argument).file;
      if (!names_a_file(file) || used_files_.contains(file)) continue;
      context_.warn(diagnose(FeatureDropped{fmt::format("a texture on {}", obj::quoted(keyword))},
                             locate(statement)));
    }
  }

 private:
  /// Some exporters write a map's statement whether or not there is a map.
  static bool names_a_file(std::string_view file) {
    return !file.empty() && file != "." && !file.ends_with('\\');
  }

  /// To linear sRGB, by IEC 61966-2-1.
  static Vec3 from_cie_xyz(Vec3 c) {
    return {dot(c, {3.2406f, -1.5372f, -0.4986f}), dot(c, {-0.9689f, 1.8758f, 0.0415f}),
            dot(c, {0.0557f, -0.2040f, 1.0570f})};
  }

  [[nodiscard]] const MtlStatement* find(Keywords keywords) const {
    const std::vector<MtlStatement>& all = definition_.statements;
    for (const std::string_view keyword : keywords) {
      const auto found =
          std::ranges::find(all.rbegin(), all.rend(), keyword, &MtlStatement::keyword);
      if (found != all.rend()) return &*found;
    }
    return nullptr;
  }

  [[nodiscard]] Location locate(const MtlStatement& statement) const {
    return {.file = definition_.path, .line = statement.line};
  }

  const std::string& name_;
  const MtlDefinition& definition_;
  TextureTable& textures_;
  ReadContext& context_;
  mutable std::set<std::string_view> used_keywords_;
  mutable std::set<std::string_view> used_files_;
};

void read_base_color(const Statements& mtl, bool from_blender, SourceMaterial& source) {
  source.base_color_map = mtl.map({"map_kd"}, "base_color");
  source.opacity_map = mtl.map({"map_d", "map_opacity"}, "opacity");
  if (!source.opacity_map) {
    source.opacity_map = mtl.map({"map_tr"}, "opacity");
    source.opacity_map.inverted = true;
  }

  Vec3 color = mtl.color("kd").value_or(Vec3{1, 1, 1});
  // By the specification the map multiplies the colour. In Blender it replaces it, and nobody means
  // a map to be multiplied by black.
  if (source.base_color_map && (from_blender || color == Vec3{})) color = {1, 1, 1};
  source.values.base_color = {color.x, color.y, color.z, mtl.alpha()};
}

void read_surface(const Statements& mtl, int blender_version, SourceMaterial& source) {
  source.roughness = mtl.number("pr");
  source.metallic = mtl.number("pm");
  source.phong_exponent = mtl.number("ns");
  source.roughness_map = mtl.map({"map_pr"}, "roughness");
  source.metallic_map = mtl.map({"map_pm"}, "metallic");
  source.normal_map = mtl.map({"norm", "map_norm", "map_normal", "map_kn"}, "normal");
  if (!source.normal_map) source.bump_map = mtl.map({"map_bump", "bump"}, "bump");
  // Before 2.80, Blender's materials were Phong's like any other tool's.
  if (blender_version < 280) {
    if (!source.roughness_map && !source.roughness)
      source.glossiness_map = mtl.map({"map_ns"}, "glossiness");
    return;
  }

  // Without its PBR option, Blender keeps its principled values in the old statements.
  source.blender_exponent_scale = blender_version < 301 ? 900.0f : 1000.0f;
  if (!source.roughness_map) source.roughness_map = mtl.map({"map_ns"}, "roughness");
  if (!source.metallic_map) source.metallic_map = mtl.map({"map_refl", "refl"}, "metallic");
  const float model = mtl.number("illum").value_or(2);
  if (!source.metallic && (model == 3 || model == 6)) source.metallic = mtl.number("ka");
}

void read_layers(const Statements& mtl, SourceMaterial& source) {
  Material& values = source.values;
  values.emissive = mtl.color("ke").value_or(Vec3{});
  // Exporters write 0 or 1 when they have no index of refraction to give.
  if (const float ior = mtl.number("ni").value_or(0); ior > 1) values.ior = ior;
  values.clearcoat = mtl.number("pc").value_or(0);
  values.clearcoat_roughness = mtl.number("pcr").value_or(0);
  values.anisotropy = mtl.number("aniso").value_or(0);
  values.anisotropy_rotation = mtl.number("anisor").value_or(0) * 2 * std::numbers::pi_v<float>;

  mtl.add_map(source, {"map_ke"}, TextureSlot::emissive);
  mtl.add_map(source, {"map_ks"}, TextureSlot::specular_color);
  mtl.add_map(source, {"map_ao"}, TextureSlot::occlusion);
  const bool has_sheen_map = mtl.add_map(source, {"map_ps"}, TextureSlot::sheen_color);
  values.sheen_color = mtl.color("ps").value_or(has_sheen_map ? Vec3{1, 1, 1} : Vec3{});
  mtl.add_map(source, {"map_pc"}, TextureSlot::clearcoat);
  mtl.add_map(source, {"map_pcr"}, TextureSlot::clearcoat_roughness);
}

/// What Blender keeps in the old statements, beyond roughness and metalness.
void read_blender_extras(const Statements& mtl, SourceMaterial& source) {
  source.values.transmission = std::clamp(mtl.number("tf").value_or(0), 0.0f, 1.0f);
  // Without specular it writes illum 1 for a metal too. A non-metal's Ka is 1, like a full metal's.
  if (!source.metallic && mtl.number("illum") == 1.0f) {
    if (const float ambient = mtl.number("ka").value_or(1); ambient < 1) source.metallic = ambient;
  }
}

void read_mtl_highlight(const Statements& mtl, const MtlWriter& writer, SourceMaterial& source) {
  const bool is_mapped = source.has_other_map(TextureSlot::specular_color);
  const std::optional<Vec3> highlight = mtl.color("ks");
  if (writer.specular_level) {
    if (is_mapped || highlight) {
      set_specular_level(source.values, is_mapped ? Vec3{1, 1, 1} : *highlight);
    }
  } else if (highlight == Vec3{} && !is_mapped && !source.roughness && !source.metallic &&
             !source.roughness_map && !source.glossiness_map) {
    // The exponent shapes a highlight that is not there.
    source.roughness = 1.0f;
    source.values.specular = 0;
  }
}

void follow_mtl_writer(const Statements& mtl, const MtlWriter& writer, const TextureTable& textures,
                       SourceMaterial& source) {
  Material& values = source.values;
  source.srgb_colors = writer.srgb_colors;
  source.opacity_map_replaces = writer.blender_version.has_value();
  // In these programs a map replaces the colour, and SketchUp's colour is the map's mean.
  if (writer.srgb_colors && textures.is_usable(source.base_color_map.image)) {
    values.base_color = {1, 1, 1, values.base_color.w};
  }
  // Tinkercad writes illum 0 for every solid, and CAD programs have no unlit material.
  values.unlit = mtl.number("illum") == 0.0f && !writer.srgb_colors;
  read_mtl_highlight(mtl, writer, source);
  if (writer.blender_version.value_or(0) >= 280) read_blender_extras(mtl, source);
}

}  // namespace

Material convert_definition(const std::string& name, const MtlDefinition& definition,
                            TextureTable& textures, ReadContext& context) {
  const Statements mtl(name, definition, textures, context);
  const MtlWriter& writer = definition.writer;
  SourceMaterial source{.values = {.name = name}, .opacity_map_replaces = true};
  read_base_color(mtl, writer.blender_version.has_value(), source);
  read_surface(mtl, writer.blender_version.value_or(0), source);
  read_layers(mtl, source);
  if (!context.options().materials_as_0_1) follow_mtl_writer(mtl, writer, textures, source);
  mtl.report_unused_maps();
  return convert_material(source, textures);
}

}  // namespace meshkiln::obj
