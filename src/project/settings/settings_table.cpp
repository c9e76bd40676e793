// The settings that are not steps, with their ranges and help.

#include <algorithm>
#include <array>

#include "project/settings/compression_rows.hpp"
#include "project/settings/settings.hpp"
#include "steps/load_table.hpp"
#include "steps/step_table.hpp"

namespace meshkiln {
namespace {

using option::Row;
using option::Rows;

/// The first `codes_that_fail_a_cook` always do. The others do where something stored would be
/// lost.
constexpr std::array allowable_codes{
    Code::texture_missing,   Code::texture_load_failed,      Code::unsupported_image_type,
    Code::missing_uv_set,    Code::transmission_with_blend,  Code::too_many_joints,
    Code::side_file_refused, Code::material_library_missing, Code::material_missing,
    Code::id_retired,        Code::texture_substituted};
constexpr std::size_t codes_that_fail_a_cook = 7;

Row allowed_code_row(Code& code) {
  option::Choice codes{.set = [&code](std::size_t i) { code = allowable_codes[i]; }};
  for (const Code each : allowable_codes) codes.names.push_back(name_of(each));
  return {.value = std::move(codes)};
}

/// How each `Semantic` is stored unless the setting says otherwise.
constexpr std::array<VertexFormat, 8> usual_vertex_formats{{{Encoding::float32, 3},
                                                            {Encoding::float32, 3},
                                                            {Encoding::float32, 4},
                                                            {Encoding::float32, 2},
                                                            {Encoding::float32, 4},
                                                            {Encoding::uint16, 4},
                                                            {Encoding::float32, 4},
                                                            {Encoding::float32, 1}}};

Rows vertex_attribute_rows(VertexAttribute& o) {
  const option::Choice semantic{
      .names = {"position", "normal", "tangent", "uv", "color", "joints", "weights", "custom"},
      .set = [&o](std::size_t i) {
        o = {static_cast<Semantic>(i), usual_vertex_formats[i]};
      }};
  const option::Choice encoding{
      .names = {"float32", "float16", "unorm8", "snorm8", "unorm16", "snorm16", "uint8", "uint16",
                "uint32"},
      .set = [&o](std::size_t i) { o.format.encoding = static_cast<Encoding>(i); }};
  // `make_layout` refuses a count that is out of range.
  const option::Number components{.kind = option::Number::Kind::whole, .set = [&o](double count) {
                                    o.format.components =
                                        static_cast<std::uint8_t>(std::min(count, 255.0));
                                  }};
  return {{.name = "attribute", .value = semantic, .help = "What it holds", .is_required = true},
          {"encoding", encoding, "How a component is stored; float32 but for joints, uint16"},
          {"components", components, "From 1 to 4; as many as the attribute usually has"},
          {"set", option::number(o.set), "Which set of UVs, colours, joints or weights"},
          {"name", option::Text{&o.name}, "The key of a custom attribute"}};
}

Row vertex_attribute_row(VertexAttribute& o) {
  return {.value = option::object(o, vertex_attribute_rows)};
}
Row search_path_row(std::string& path) { return {.value = option::Text{&path}}; }
Row path_pattern_row(std::string& pattern) {
  return {.value = option::Text{&pattern, "a pattern"}};
}
Row material_remap_row(Guid& guid) { return {.value = &guid}; }

option::Choice use_choice(std::optional<TextureUse>& use) {
  return {.names = {"color", "data", "normal"},
          .set = [&use](std::size_t i) { use = static_cast<TextureUse>(i); }};
}

Rows texture_rows(TextureOptions& o) {
  return {
      {"encoding",
       option::choice(o.encoding, {texture_encoding_names.begin(), texture_encoding_names.end()}),
       "How texels are stored; bc, bcHigh and astc choose a block format by the texture's use"},
      {"mips", &o.mips, "Store mip levels"},
      {"maxSize", option::number(o.max_size),
       "Halve a texture until no side is longer than this; 0 is no limit"},
      {"quality", option::choice(o.quality, {"fast", "balanced", "best"}),
       "How long the BC7 and ASTC encoders search"},
      {"astcBlock",
       option::choice(o.astc_block, {"auto", "4x4", "5x5", "6x6", "8x8", "10x10", "12x12"}),
       "The texels of an ASTC block, which takes 16 bytes; auto chooses by the texture's use"},
      {"alphaCutoff", option::number(o.alpha_cutoff, {.low = 0, .high = 1}),
       "Mips keep their coverage at this alpha, in place of the materials' cutoff; 0 is off"}};
}

}  // namespace

option::Rows rows_of(Settings& settings) {
  Rows rows = step::rows_of(settings.process);
  const Rows load = step::rows_of(settings.load);
  rows.insert(rows.end(), load.begin(), load.end());
  const Rows compression = compression_rows(settings.pack);
  rows.insert(rows.end(), compression.begin(), compression.end());
  rows.insert(
      rows.end(),
      {{"vertexLayout", option::list(settings.pack.vertex_layout, vertex_attribute_row),
        "The attributes of a vertex, in order; without it, all are kept without loss"},
       {"textures", option::object(settings.pack.textures, texture_rows),
        "How textures are stored"},
       {"use", use_choice(settings.use),
        "Cook an image file as this, whether or not a model uses it"},
       {"searchPaths", option::list(settings.load.search_paths, search_path_row),
        "More folders for side files, relative to the meshkiln.json"},
       {"localOrigins", &settings.load.local_origins,
        "Keep georeferenced meshes relative to an origin, which a node carries"},
       {"standardMaterialGuid", &settings.standard_material, "The parent of every other material"},
       {"materialRemaps", option::list(settings.material_remaps, material_remap_row),
        "From a material's name, key or GUID to the GUID that meshes use in its place"},
       {"allow", option::list(settings.allow, allowed_code_row), "The codes that stay warnings"},
       {"maxJoints", option::number(settings.max_joints), "The most joints that a skin may have"},
       {"strict", &settings.strict, "Fail on any warning"}});
  return rows;
}

option::Rows rows_of(Settings& settings, SourceChoice& choice) {
  Rows rows = rows_of(settings);
  rows.insert(rows.end(),
              {{"exclude", option::list(choice.exclude, path_pattern_row),
                "Patterns for files and folders that are not imported or cooked, such as old/**"},
               {"assimp", option::list(choice.assimp, path_pattern_row),
                "Patterns for the sources that the bridge to Assimp reads, such as *.3ds"}});
  return rows;
}

option::Row files_row(std::vector<std::string>& patterns) {
  return {.name = "files",
          .value = option::list(patterns, path_pattern_row),
          .help = "Patterns for the sources that get these settings",
          .is_required = true};
}

bool is_allowable(Code code) { return std::ranges::count(allowable_codes, code) != 0; }

bool fails_a_cook(Code code) {
  return std::ranges::count(std::span(allowable_codes).first(codes_that_fail_a_cook), code) != 0;
}

bool Settings::allows(Code code) const { return std::ranges::count(allow, code) != 0; }

}  // namespace meshkiln
