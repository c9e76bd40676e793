#include <fmt/core.h>

#include <memory>

#include "cli/console.hpp"
#include "cli/project_console.hpp"
#include "core/text.hpp"

namespace meshkiln::cli {
namespace {

void print_json(const Lookup& found) {
  JsonWriter json;
  add_status(json.begin_object(), found.asset);
  json.key("referrers").begin_array();
  for (const AssetName& referrer : found.referrers) {
    add_name(json.begin_object(), referrer);
    json.end_object();
  }
  add_diagnostics(json.end_array(), "problems", found.problems);
  print_line(json.end_object().take());
}

void print_text(const Lookup& found) {
  const auto row = [](std::string_view name, std::string_view value) {
    if (!value.empty()) print_line(printable(fmt::format("{:<9}{}", name, value)));
  };
  const AssetStatus& asset = found.asset;
  row("guid", to_string(asset.guid));
  row("kind", asset.kind ? name_of(*asset.kind) : "source");
  row("key", asset.key);
  row("source", asset.source);
  row("pack", asset.pack);
  row("cook", name_of(asset.cook));
  row("package", name_of(asset.package));
  row("artifact", name_of(asset.artifact));
  for (const Guid& ref : asset.refs) row("refs", to_string(ref));
  for (const AssetName& user : found.referrers) {
    row("used by", fmt::format("{} {} in {}", to_string(user.guid), user.key, user.source));
  }
}

Exit look_up(const LookupFlags& flags) {
  Result<Lookup> found =
      flags.parsed_guid().and_then([&](const Guid& guid) { return lookup(guid, flags.options()); });
  if (!found) return report_failure(found.error(), flags.json);
  // The question was answered, whatever the answer.
  for (Diagnostic& problem : found->problems) problem.severity = Severity::warning;
  flags.json ? print_json(*found) : print_text(*found);
  print_diagnostics(found->problems);
  return Exit::success;
}

}  // namespace

Command lookup_command() {
  const auto flags = std::make_shared<LookupFlags>();
  return {.name = "lookup",
          .summary = "Say what a GUID names, whether it is cooked, and who refers to it",
          .examples = {"meshkiln lookup --guid GUID --project assets",
                       "meshkiln lookup --guid GUID --catalog build/cooked/catalog.json --json"},
          .arguments = flags->arguments("The asset or source to look up (required)"),
          .run = [flags] { return look_up(*flags); }};
}

}  // namespace meshkiln::cli
