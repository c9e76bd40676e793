// The JSON Schema of meshkiln.json, from the option table.

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "core/json_writer.hpp"
#include "project/files/project_files.hpp"
#include "project/settings/profiles.hpp"
#include "project/settings/settings.hpp"

namespace meshkiln::cli {
namespace {

void write_row(JsonWriter& out, const option::Row& row, bool may_be_null);

void write_properties(JsonWriter& out, const option::Rows& rows) {
  std::vector<std::string_view> required;
  out.key("properties").begin_object();
  for (const option::Row& row : rows) {
    write_row(out.key(row.name), row, !row.is_required);
    if (row.is_required) required.push_back(row.name);
  }
  out.end_object().field("additionalProperties", false);
  if (!required.empty()) out.field("required", required);
}

void write_number(JsonWriter& out, const option::Number& number) {
  const option::Range& range = number.range;
  out.field(range.is_open ? "exclusiveMinimum" : "minimum", range.low);
  if (range.high != option::Range::none) {
    out.field(range.is_open ? "exclusiveMaximum" : "maximum", range.high);
  } else if (number.kind == option::Number::Kind::whole) {
    out.field("maximum", UINT32_MAX);
  }
  if (number.value) out.key("default").raw(number.print(*number.value));
}

void write_choice(JsonWriter& out, const option::Choice& choice, bool may_be_null) {
  out.key("enum").begin_array();
  for (const std::string_view name : choice.names) out.value(name);
  if (may_be_null) out.raw("null");
  out.end_array();
  if (choice.value) out.field("default", choice.names[*choice.value]);
}

void write_row(JsonWriter& out, const option::Row& row, bool may_be_null) {
  std::vector<std::string_view> types{"string"};
  out.begin_object();
  if (!row.help.empty()) out.field("description", row.help);
  if (const auto* is_on = std::get_if<bool*>(&row.value)) {
    types = {"boolean"};
    out.field("default", **is_on);
  } else if (std::holds_alternative<std::optional<bool>*>(row.value)) {
    types = {"boolean"};
  } else if (const auto* number = std::get_if<option::Number>(&row.value)) {
    types = {number->kind == option::Number::Kind::whole ? "integer" : "number"};
    write_number(out, *number);
  } else if (const auto* numbers = std::get_if<option::Numbers>(&row.value)) {
    types = {"array"};
    out.field("minItems", numbers->fewest).field("maxItems", numbers->most);
    write_row(out.key("items"), {.value = numbers->each}, false);
  } else if (const auto* choice = std::get_if<option::Choice>(&row.value)) {
    write_choice(out, *choice, may_be_null);
  } else if (const auto* text = std::get_if<option::Text>(&row.value)) {
    if (!text->allowed.empty()) out.field("minLength", 1);
  } else if (std::holds_alternative<Guid*>(row.value)) {
    out.field("pattern", "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$");
  } else if (const auto* object = std::get_if<option::Object>(&row.value)) {
    types = {"object"};
    if (!row.name.empty()) types.emplace_back("boolean");
    write_properties(out, object->rows(true));
  } else if (const auto* list = std::get_if<option::List>(&row.value)) {
    types = {list->is_map ? "object" : "array"};
    write_row(out.key(list->is_map ? "additionalProperties" : "items"), list->add({}),
              list->is_map);
  }
  if (may_be_null) types.emplace_back("null");
  out.field("type", types).end_object();
}

void write_overrides(JsonWriter& out, const option::Rows& rows) {
  out.begin_object().field("description", "Settings for some sources; a later entry wins");
  out.key("type").raw(R"(["array", "null"])").key("items").begin_object().field("type", "object");
  std::vector<std::string> patterns;
  write_row(out.key("properties").begin_object().key("files"), files_row(patterns), false);
  write_properties(out.key("settings").begin_object().field("type", "object"), rows);
  out.end_object().end_object().field("additionalProperties", false);
  out.key("required").raw(R"(["files", "settings"])").end_object().end_object();
}

void write_profiles(JsonWriter& out, option::Rows rows) {
  std::erase_if(rows, [](const option::Row& row) { return !varies_by_profile(row.name); });
  out.begin_object().field("description", "Changes to desktop and mobile, and further profiles");
  out.key("type").raw(R"(["object", "null"])");
  out.key("propertyNames").raw(R"({"pattern": "^[a-z0-9_][a-z0-9_-]{0,63}$"})");
  out.key("additionalProperties").begin_object().field("type", "object");
  out.key("properties").begin_object().key("extends").begin_object();
  out.field("description", "The profile to start from").key("type").raw(R"(["string", "null"])");
  out.end_object().key("settings").begin_object().key("type").raw(R"(["object", "null"])");
  write_properties(out, rows);
  write_overrides(out.end_object().key("overrides"), rows);
  out.end_object().field("additionalProperties", false).end_object().end_object();
}

Exit print_schema() {
  Settings defaults;
  SourceChoice choice;
  JsonWriter out(true);
  out.begin_object().field("$schema", "http://json-schema.org/draft-07/schema#");
  out.field("title", project_file_name).field("type", "object").key("properties").begin_object();
  out.key("$schema").raw(R"({"type": ["string", "null"]})");
  out.key("version").raw(R"({"enum": [1, null]})");
  out.key("settings").begin_object().key("type").raw(R"(["object", "null"])");
  write_properties(out, rows_of(defaults, choice));
  Settings of_a_source;
  write_overrides(out.end_object().key("overrides"), rows_of(of_a_source));
  Settings of_a_profile;
  write_profiles(out.key("profiles"), rows_of(of_a_profile));
  print_line(out.end_object().field("additionalProperties", false).end_object().take());
  return Exit::success;
}

}  // namespace

Command schema_command() {
  return {.name = "schema",
          .summary = "Print the JSON Schema of meshkiln.json, for editors",
          .examples = {"meshkiln schema > meshkiln.schema.json"},
          .run = print_schema};
}

}  // namespace meshkiln::cli
