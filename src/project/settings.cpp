#include "project/settings.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <numbers>

#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "project/settings_group.hpp"

namespace meshkiln {
namespace {

/// The first `codes_that_fail_a_cook` always do. The others do where something stored would be
/// lost.
constexpr std::array allowable_codes{Code::texture_missing,         Code::texture_load_failed,
                                     Code::unsupported_image_type,  Code::missing_uv_set,
                                     Code::transmission_with_blend, Code::too_many_joints,
                                     Code::side_file_refused,       Code::material_library_missing,
                                     Code::material_missing,        Code::id_retired};
constexpr std::size_t codes_that_fail_a_cook = 7;

void read_normals(SettingsGroup& group, Settings& settings) {
  NormalOptions& normals = settings.process.normals;
  normals = {};
  group.read("mode", normals.mode, {"keep", "fill", "recompute"});
  group.read("tolerance", normals.tolerance);
  if (const Json* angle = group.find("creaseAngle")) {
    const double degrees = group.reader().number(*angle);
    if (degrees < 0 || degrees > 180) return group.reader().refuse(*angle, "0 to 180 degrees");
    normals.crease_angle = static_cast<float>(degrees / 180 * std::numbers::pi);
  }
  settings.load = with_normals(settings.load, normals);
}

void read_tangents(SettingsGroup& group, TangentOptions& tangents) {
  tangents = {};
  group.read("mode", tangents.mode, {"keep", "fill", "recompute"});
  group.read("onlyWhereNeeded", tangents.only_where_needed);
  if (const Json* set = group.find("uvSet")) tangents.uv_set = group.reader().whole_number(*set);
}

void read_spaces(SettingsGroup& top, ProcessOptions& process) {
  top.group("assume", [&](SettingsGroup& group) {
    group.read("up", process.assume.up, {"x", "y", "z"});
    group.read("guessUp", process.assume.guess_up);
    group.read("unit", process.assume.unit);
  });
  top.group("space", [&](SettingsGroup& group) {
    group.read("up", process.space.up, {"x", "y", "z"});
    group.read("handedness", process.space.handedness, {"right", "left"});
    group.read("unit", process.space.unit);
    group.read("uvOrigin", process.space.uv_origin, {"top-left", "bottom-left"});
  });
}

void read_steps(SettingsGroup& top, ProcessOptions& process) {
  top.group("drop", [&](SettingsGroup& group) { group.read("patterns", process.drop.patterns); });
  top.read("minRoughness", process.min_roughness);
  top.group("influences", [&](SettingsGroup& group) {
    group.read("maxInfluences", process.influences.emplace().max_influences);
  });
  top.group("weld", [&](SettingsGroup& group) {
    group.read("tolerance", process.weld.emplace().tolerance);
  });
  top.group("degenerates", [&](SettingsGroup& group) {
    group.read("maxArea", process.degenerates.emplace().max_area);
  });
  top.group("tangents", [&](SettingsGroup& group) { read_tangents(group, process.tangents); });
  top.group("optimize", [&](SettingsGroup& group) {
    OptimizeOptions& optimize = process.optimize.emplace();
    group.read("cache", optimize.cache);
    group.read("overdraw", optimize.overdraw);
    group.read("overdrawThreshold", optimize.overdraw_threshold);
    group.read("fetch", optimize.fetch);
  });
  top.group("lods", [&](SettingsGroup& group) {
    LodOptions& lods = process.lods.emplace();
    group.read("levels", lods.levels);
    group.read("ratio", lods.ratio);
    group.read("maxError", lods.max_error);
  });
}

/// How a `Semantic` is spelled, and stored unless the setting says otherwise.
struct AttributeDefault {
  std::string_view name;
  VertexFormat format;
};

constexpr std::array<AttributeDefault, 8> attribute_defaults{{{"position", {Encoding::float32, 3}},
                                                              {"normal", {Encoding::float32, 3}},
                                                              {"tangent", {Encoding::float32, 4}},
                                                              {"uv", {Encoding::float32, 2}},
                                                              {"color", {Encoding::float32, 4}},
                                                              {"joints", {Encoding::uint16, 4}},
                                                              {"weights", {Encoding::float32, 4}},
                                                              {"custom", {Encoding::float32, 1}}}};

VertexAttribute read_attribute(JsonReader& reader, const Json& json) {
  SettingsGroup group(reader, json);
  std::vector<std::string_view> names;
  names.reserve(attribute_defaults.size());
  for (const AttributeDefault& row : attribute_defaults) names.push_back(row.name);
  const Json* name = group.find("attribute");
  const std::size_t semantic = group.choice(name != nullptr ? *name : json, names);

  VertexAttribute attribute{.semantic = static_cast<Semantic>(semantic),
                            .format = attribute_defaults[semantic].format};
  group.read("encoding", attribute.format.encoding,
             {"float32", "float16", "unorm8", "snorm8", "unorm16", "snorm16", "uint8", "uint16",
              "uint32"});
  std::uint32_t components = attribute.format.components;
  group.read("components", components);
  attribute.format.components = static_cast<std::uint8_t>(std::min(components, 255U));
  group.read("set", attribute.set);
  if (const Json* custom = group.find("name")) attribute.name = reader.text(*custom);
  group.finish();
  return attribute;
}

void read_pack(SettingsGroup& top, PackOptions& pack) {
  if (const Json* layout = top.find("vertexLayout")) {
    for (const Json& item : top.reader().elements(*layout)) {
      pack.vertex_layout.push_back(read_attribute(top.reader(), item));
    }
    const Result<VertexLayout> placed = make_layout(pack.vertex_layout);
    if (!placed) top.reader().refuse(*layout, placed.error());
  }
  top.group("textures", [&](SettingsGroup& group) {
    group.read("encoding", pack.textures.encoding, {"rgba8", "bc", "bc1", "bc3", "bc4", "bc5"});
    group.read("mips", pack.textures.mips);
    group.read("maxSize", pack.textures.max_size);
  });
}

void read_policy(SettingsGroup& top, Settings& settings) {
  top.read("strict", settings.strict);
  top.read("maxJoints", settings.max_joints);
  const Json* allow = top.find("allow");
  if (allow == nullptr) return;
  std::vector<std::string_view> names;
  names.reserve(allowable_codes.size());
  for (const Code code : allowable_codes) names.push_back(name_of(code));
  for (const Json& item : top.reader().elements(*allow)) {
    settings.allow.push_back(allowable_codes[top.choice(item, names)]);
  }
}

void read_materials(SettingsGroup& top, Settings& settings) {
  if (const Json* standard = top.find("standardMaterialGuid")) {
    settings.standard_material = top.reader().guid(*standard);
  }
  const Json* remaps = top.find("materialRemaps");
  if (remaps == nullptr) return;
  for (const auto& [name, remap] : top.reader().object(*remaps).items()) {
    if (!remap.is_null()) settings.material_remaps[name] = top.reader().guid(remap);
  }
}

/// The setting that stands for a field of `ProcessOptions`, such as "lods.max_error".
const Json& setting_for(const Json& settings, std::string_view field) {
  const Json* at = &settings;
  std::string name;
  const auto descend = [&] {
    if (const Json* member = find_member(*at, name)) at = member;
    name.clear();
  };
  for (std::size_t i = 0; i < field.size(); ++i) {
    if (field[i] == '.') {
      descend();
    } else if (field[i] == '_' && i + 1 < field.size()) {
      name += static_cast<char>(field[++i] - 'a' + 'A');
    } else {
      name += field[i];
    }
  }
  descend();
  return *at;
}

}  // namespace

bool is_allowable(Code code) { return std::ranges::count(allowable_codes, code) != 0; }

bool fails_a_cook(Code code) {
  return std::ranges::count(std::span(allowable_codes).first(codes_that_fail_a_cook), code) != 0;
}

bool Settings::allows(Code code) const { return std::ranges::count(allow, code) != 0; }

Json merge_settings(const Json& defaults, const Json& overrides) {
  Json merged = defaults;
  for (const auto& [name, member] : overrides.items()) {
    Json& target = merged[name];
    target = target.is_object() && member.is_object() ? merge_settings(target, member) : member;
  }
  return merged;
}

Result<Settings> read_settings(const Json& json, const std::string& file) {
  Settings settings;
  if (json.empty()) return settings;
  JsonReader reader(json, file, "/settings");
  SettingsGroup top(reader, json);
  read_policy(top, settings);
  top.read("searchPaths", settings.load.search_paths);
  read_spaces(top, settings.process);
  top.group("normals", [&](SettingsGroup& group) { read_normals(group, settings); });
  read_steps(top, settings.process);
  read_pack(top, settings.pack);
  read_materials(top, settings);
  top.finish();

  if (const Result<void> valid = validate(settings.process); !valid) {
    const auto* argument = valid.error().detail_as<InvalidArgument>();
    if (argument == nullptr) return fail(valid.error());
    reader.refuse(setting_for(json, argument->name), argument->allowed);
  }
  MESHKILN_CHECK(reader.outcome());
  return settings;
}

Result<Json> read_project_file(const Bytes& bytes, const std::string& file) {
  MESHKILN_TRY(const Json root, parse_json(bytes, file));
  JsonReader reader(root, file);
  static_cast<void>(reader.object(root));
  SettingsGroup top(reader, root);
  if (top.find("version") != nullptr) reader.check_version("project file", 1);
  Json settings = Json::object();
  if (const Json* found = top.find("settings")) settings = reader.object(*found);
  MESHKILN_CHECK(reader.outcome());
  top.finish();
  if (Result<void> known = reader.outcome(); !known) {
    known.error().message += " at the top of this file";
    known.error().hint = R"(write it as {"settings": {...}}, with every setting inside)";
    return fail(std::move(known.error()));
  }
  MESHKILN_CHECK(read_settings(settings, file));
  return settings;
}

}  // namespace meshkiln
