#include "project/settings/settings_reader.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/number.hpp"
#include "core/suggestion.hpp"
#include "meshkiln/project/details.hpp"

namespace meshkiln {

Diagnostic unknown_setting(const std::string& name, const std::vector<std::string>& names) {
  const std::optional<std::string> meant = closest_name(name, names);
  Diagnostic error = diagnose(UnknownSetting{name, meant.value_or("")});
  if (meant) return error;
  error.hint = "remove it, or use one of";
  for (const std::string& each : names) error.hint.append(" ").append(each).append(",");
  error.hint.pop_back();
  return error;
}

const Json* find_setting(const Json& object, std::string_view name) {
  const Json* value = find_member(object, name);
  return value == nullptr || value->is_null() ? nullptr : value;
}

void SettingsReader::read_rows(const option::Rows& rows, const Json& json) {
  std::vector<std::string> names;
  for (const option::Row& row : rows) {
    const std::string& name = names.emplace_back(is_snake_case_ ? option::field_name({}, row.name)
                                                                : std::string(row.name));
    const Json* value = row.is_required ? &member(json, name) : find_setting(json, name);
    if (value != nullptr) read_row(row, *value);
  }
  if (json.is_object()) refuse_unknown(json, names);
}

void SettingsReader::refuse_unknown(const Json& json, const std::vector<std::string>& names) {
  for (const auto& [name, value] : json.items()) {
    if (std::ranges::count(names, name) != 0) continue;
    return refuse(value, unknown_setting(name, names));
  }
}

PathPatterns SettingsReader::patterns(const Json& json, std::string_view name) {
  std::vector<std::string> written;
  const Json* list = find_setting(json, name);
  for (const Json& item : list != nullptr ? elements(*list) : std::span<const Json>()) {
    written.push_back(text(item));
    if (!PathPatterns::is_sound(written.back()))
      refuse(item, "a pattern for paths below this file's folder");
  }
  return PathPatterns(written);
}

bool SettingsReader::is_on(const Json& step) {
  if (step.is_boolean()) return boolean(step);
  if (!step.is_object()) refuse(step, "true, false or an object");
  return step.is_object();
}

void SettingsReader::read_row(const option::Row& row, const Json& json) {
  // An item of a list cannot be switched off.
  if (row.name.empty() && std::holds_alternative<option::Object>(row.value)) {
    static_cast<void>(object(json));
  }
  std::visit([&](const auto& target) { this->read(target, json); }, row.value);
}

void SettingsReader::read(bool* target, const Json& json) { *target = boolean(json); }
void SettingsReader::read(std::optional<bool>* target, const Json& json) {
  *target = boolean(json);
}
void SettingsReader::read(const option::Path& target, const Json& json) { target.set(text(json)); }
void SettingsReader::read(Guid* target, const Json& json) { *target = guid(json); }

void SettingsReader::read(const option::Number& target, const Json& json) {
  constexpr double largest = option::Range::none;
  const double given = target.kind == option::Number::Kind::whole
                           ? whole_number(json)
                           : std::clamp(number(json), -largest, largest);
  target.allows(given) ? target.set(given) : refuse(json, target.allowed());
}

void SettingsReader::read(const option::Numbers& target, const Json& json) {
  std::vector<float> given;
  if (json.is_array()) {
    for (const Json& item : json) given.push_back(to_float(number(item)));
  }
  target.allows(given) ? target.set(given) : refuse(json, "a list of " + target.allowed());
}

void SettingsReader::read(const option::Choice& target, const Json& json) {
  std::string wanted = "one of";
  for (std::size_t i = 0; i < target.names.size(); ++i) {
    if (json.is_string() && text(json) == target.names[i]) return target.set(i);
    wanted.append(i == 0 ? " " : ", ").append(target.names[i]);
  }
  refuse(json, wanted);
}

void SettingsReader::read(const option::Text& target, const Json& json) {
  *target.value = text(json);
  if (target.is_refused()) refuse(json, target.allowed);
}

void SettingsReader::read(const option::Object& target, const Json& json) {
  if (is_on(json)) read_rows(target.rows(true), json);
}

void SettingsReader::read(const option::List& target, const Json& json) {
  if (target.is_map) {
    for (const auto& [key, item] : object(json).items()) {
      if (!item.is_null()) read_row(target.add(key), item);
    }
  } else {
    for (const Json& item : elements(json)) read_row(target.add({}), item);
  }
}

}  // namespace meshkiln
