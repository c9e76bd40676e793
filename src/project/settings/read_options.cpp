#include "meshkiln/project/read_options.hpp"

#include <nlohmann/json.hpp>

#include "core/guard.hpp"
#include "core/limit_fields.hpp"
#include "core/try.hpp"
#include "project/settings/settings_reader.hpp"
#include "save/save_table.hpp"
#include "steps/load_table.hpp"
#include "steps/step_table.hpp"

namespace meshkiln {
namespace {

option::Rows limit_rows(Limits& limits) {
  option::Rows rows;
  for (const LimitField& field : limit_fields) {
    const auto set = [&value = limits.*field.member](double given) {
      value = static_cast<std::uint64_t>(given);
    };
    rows.push_back({field.name, option::Number{.range = {0, 1e19f}, .set = set}});
  }
  return rows;
}

option::Row folder_row(std::string& folder) { return {.value = option::Text{&folder, "a folder"}}; }

/// `more` are the fields that are not settings, since a cook decides them.
template <class Options>
option::Rows call_rows(Options& options, const option::Rows& more) {
  option::Rows rows = step::rows_of(options);
  rows.insert(rows.end(), more.begin(), more.end());
  rows.push_back({"strict", &options.strict});
  rows.push_back({"limits", option::Object{.rows = [&options](bool /*switch_on*/) {
                    return limit_rows(options.limits);
                  }}});
  return rows;
}

template <class MakeRows>
Result<void> read_into(std::string_view text, Spelling spelling, const MakeRows& make_rows) {
  Result<void> outcome = guarded([&]() -> Result<void> {
    MESHKILN_TRY(const Json json, parse_json_text(text));
    SettingsReader reader(json, {});
    if (spelling == Spelling::snake_case) reader.use_snake_case();
    reader.read_rows(make_rows(), reader.object(json));
    return reader.outcome();
  });
  if (outcome) return outcome;
  // The hints of these codes speak of a file.
  Diagnostic& error = outcome.error();
  if (error.code == Code::invalid_value) error.hint = "correct this option in the call";
  if (error.code == Code::syntax_error) error.hint = "give the options as one JSON object";
  return outcome;
}

}  // namespace

Result<void> read_options(std::string_view json, LoadOptions& options, Spelling spelling) {
  return read_into(json, spelling, [&] {
    return call_rows(options, {{"fillNormals", &options.fill_normals},
                               {"creaseAngle", option::angle(options.crease_angle)},
                               {"materials", &options.materials},
                               {"clips", &options.clips},
                               {"searchPaths", option::list(options.search_paths, folder_row)},
                               {"allowedRoots", option::list(options.allowed_roots, folder_row)},
                               {"localOrigins", &options.local_origins}});
  });
}

Result<void> read_options(std::string_view json, ProcessOptions& options, Spelling spelling) {
  return read_into(json, spelling, [&] { return call_rows(options, {}); });
}

Result<void> read_options(std::string_view json, SaveOptions& options, Spelling spelling) {
  return read_into(json, spelling, [&] { return call_rows(options, {{"force", &options.force}}); });
}

Result<void> read_options(std::string_view json, Limits& limits) {
  return read_into(json, Spelling::camel_case, [&] { return limit_rows(limits); });
}

}  // namespace meshkiln
