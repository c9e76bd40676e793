#include "project/settings/settings.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "core/try.hpp"
#include "meshkiln/project/details.hpp"

namespace meshkiln {
namespace {

std::string_view nearest_name(std::string_view name, std::span<const std::string_view> names) {
  const std::string typed = lowercase(name);
  return *std::ranges::min_element(names, {}, [&](std::string_view candidate) {
    const std::string known = lowercase(candidate);
    // Half of a long name is a better guess than a short name that shares nothing.
    const bool related =
        known.find(typed) != std::string::npos || typed.find(known) != std::string::npos;
    return std::pair(!related, edit_distance(typed, known));
  });
}

/// Null stands for a setting that is left out.
const Json* find_setting(const Json& object, std::string_view name) {
  const Json* value = find_member(object, name);
  return value == nullptr || value->is_null() ? nullptr : value;
}

/// Reads JSON into the fields that rows of the option table refer to.
class SettingsReader : public JsonReader {
 public:
  using JsonReader::JsonReader;

  /// `json` may also be `true`, which sets nothing.
  void read_rows(const option::Rows& rows, const Json& json) {
    std::vector<std::string_view> names;
    for (const option::Row& row : rows) {
      names.push_back(row.name);
      const Json* value = row.is_required ? &member(json, row.name) : find_setting(json, row.name);
      if (value != nullptr) read_row(row, *value);
    }
    if (json.is_object()) refuse_unknown(json, names);
  }

  void refuse_unknown(const Json& json, const std::vector<std::string_view>& names) {
    for (const auto& [name, value] : json.items()) {
      if (std::ranges::count(names, name) != 0) continue;
      return refuse(value, diagnose(UnknownSetting{name, std::string(nearest_name(name, names))}));
    }
  }

  /// A step is `true`, `false` or an object of its options.
  bool is_on(const Json& step) {
    if (step.is_boolean()) return boolean(step);
    if (!step.is_object()) refuse(step, "true, false or an object");
    return step.is_object();
  }

 private:
  void read_row(const option::Row& row, const Json& json) {
    // An item of a list cannot be switched off.
    if (row.name.empty() && std::holds_alternative<option::Object>(row.value)) {
      static_cast<void>(object(json));
    }
    std::visit([&](const auto& target) { this->read(target, json); }, row.value);
  }

  void read(bool* target, const Json& json) { *target = boolean(json); }
  void read(std::optional<bool>* target, const Json& json) { *target = boolean(json); }
  void read(Guid* target, const Json& json) { *target = guid(json); }

  void read(const option::Number& target, const Json& json) {
    constexpr double largest = option::Range::none;
    const double given = target.kind == option::Number::Kind::whole
                             ? whole_number(json)
                             : std::clamp(number(json), -largest, largest);
    target.allows(given) ? target.set(given) : refuse(json, target.allowed());
  }

  void read(const option::Choice& target, const Json& json) {
    std::string wanted = "one of";
    for (std::size_t i = 0; i < target.names.size(); ++i) {
      if (json.is_string() && text(json) == target.names[i]) return target.set(i);
      wanted.append(i == 0 ? " " : ", ").append(target.names[i]);
    }
    refuse(json, wanted);
  }

  void read(const option::Text& target, const Json& json) {
    *target.value = text(json);
    if (target.is_refused()) refuse(json, target.allowed);
  }

  void read(const option::Object& target, const Json& json) {
    if (is_on(json)) read_rows(target.rows(true), json);
  }

  void read(const option::List& target, const Json& json) {
    if (target.is_map) {
      for (const auto& [key, item] : object(json).items()) {
        if (!item.is_null()) read_row(target.add(key), item);
      }
    } else {
      for (const Json& item : elements(json)) read_row(target.add({}), item);
    }
  }
};

}  // namespace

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
  SettingsReader reader(json, file, "/settings");
  reader.read_rows(rows_of(settings), json);
  if (const Json* normals = find_setting(json, "normals"); normals && reader.is_on(*normals)) {
    settings.load = with_normals(settings.load, settings.process.normals);
  }
  if (const Json* layout = find_setting(json, "vertexLayout")) {
    if (Result<VertexLayout> placed = make_layout(settings.pack.vertex_layout); !placed) {
      placed.error().hint =
          "list each attribute once, with an encoding and components that suit it";
      reader.refuse(*layout, std::move(placed.error()));
    }
  }
  MESHKILN_CHECK(reader.outcome());
  return settings;
}

Result<Json> read_project_file(const Bytes& bytes, const std::string& file) {
  MESHKILN_TRY(const Json root, parse_json(bytes, file));
  SettingsReader reader(root, file);
  static_cast<void>(reader.object(root));
  if (const Json* schema = find_setting(root, "$schema")) static_cast<void>(reader.text(*schema));
  if (find_setting(root, "version") != nullptr) reader.check_version("project file", 1);
  Json settings = Json::object();
  if (const Json* found = find_setting(root, "settings")) settings = reader.object(*found);
  MESHKILN_CHECK(reader.outcome());
  reader.refuse_unknown(root, {"version", "settings", "$schema"});
  if (Result<void> known = reader.outcome(); !known) {
    known.error().message += " at the top of this file";
    known.error().hint = R"(write it as {"settings": {...}}, with every setting inside)";
    return fail(std::move(known.error()));
  }
  MESHKILN_CHECK(read_settings(settings, file));
  return settings;
}

}  // namespace meshkiln
