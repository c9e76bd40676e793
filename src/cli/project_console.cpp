#include "cli/project_console.hpp"

#include <fmt/core.h>

#include "cli/console.hpp"
#include "core/native_path.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::cli {

void print_waiting() { print_remark("waiting for another meshkiln to finish with the project"); }

void add_diagnostics(JsonWriter& json, std::string_view name, std::span<const Diagnostic> list) {
  json.key(name).begin_array();
  for (const Diagnostic& diagnostic : list) json.raw(to_json(diagnostic));
  json.end_array();
}

void add_error(JsonWriter& json, const Diagnostic* error) {
  if (error != nullptr) json.key("error").raw(to_json(*error));
}

void add_name(JsonWriter& json, const AssetName& name) {
  json.field("guid", to_string(name.guid))
      .field("kind", name.kind ? name_of(*name.kind) : "source")
      .field("key", name.key)
      .field("source", name.source);
}

void add_status(JsonWriter& json, const AssetStatus& status) {
  add_name(json, status);
  json.field("cook", name_of(status.cook))
      .field("package", name_of(status.package))
      .field("artifact", name_of(status.artifact));
  if (!status.pack.empty()) json.field("pack", status.pack);
  json.key("refs").begin_array();
  for (const Guid& ref : status.refs) json.value(to_string(ref));
  json.end_array();
}

Argument json_flag(bool& json) { return {"--json", &json, "Print the result as JSON"}; }

Argument threads_option(unsigned& threads) {
  return {"--threads", &threads, "Threads to use; the default is one for each core", "N"};
}

std::vector<Argument> LookupFlags::arguments(std::string guid_help) {
  return {{"--guid", &guid, std::move(guid_help), "GUID"},
          {"--project", &project, "The project; the default is the one around this folder", "DIR"},
          {"--catalog", &catalog,
           "Its catalog, if not in .cooked, or a bundle; alone, no source is read", "FILE"},
          {"--profile", &profile, "Look at the output of this profile", "NAME"},
          json_flag(json)};
}

LookupOptions LookupFlags::options() const {
  return {.project = to_native(project),
          .catalog = to_native(catalog),
          .on_wait = print_waiting,
          .profile = profile};
}

Result<Guid> LookupFlags::parsed_guid() const {
  if (const std::optional<Guid> parsed = parse_guid(guid)) return *parsed;
  return fail(InvalidArgument{"--guid", guid.empty() ? "left out" : "'" + guid + "'",
                              "a GUID from a sidecar, written as 8-4-4-4-12 hex digits"});
}

}  // namespace meshkiln::cli
