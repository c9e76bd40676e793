#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "cli/console.hpp"
#include "cli/findings.hpp"
#include "cli/project_console.hpp"
#include "cli/table.hpp"

namespace meshkiln::cli {
namespace {

struct VerifyFlags : LookupFlags {
  bool all = false;
};

void print_json(const Verification& result, bool one_asset) {
  JsonWriter json;
  json.begin_object().field("ok", result.problems.empty()).field("packs", result.packs);
  if (one_asset) add_status(json, result.assets.front());
  json.key("assets").begin_array();
  for (const AssetStatus& asset : result.assets) {
    add_status(json.begin_object(), asset);
    json.end_object();
  }
  add_diagnostics(json.end_array(), "problems", result.problems);
  add_error(json, result.problems.empty() ? nullptr : &result.problems.front());
  print_line(json.end_object().take());
}

std::string summary_of(const Verification& result) {
  const std::string subject =
      fmt::format("{} in {}", counted(result.assets.size(), "asset", "assets"),
                  counted(result.packs, "pack", "packs"));
  if (result.of_bundle) {
    const std::size_t count = result.problems.size();
    return subject + ": " + (count == 0 ? "all passed" : counted(count, "problem", "problems"));
  }
  if (result.problems.empty()) return subject + ": all current and passed";
  return fmt::format("{}: {} current and passed, {}", subject,
                     std::ranges::count_if(result.assets, &AssetStatus::is_sound),
                     counted(result.problems.size(), "problem", "problems"));
}

Exit verify_project(const VerifyFlags& flags) {
  const bool one_asset = !flags.guid.empty();
  const auto verify_one = [&](const Guid& guid) { return verify(guid, flags.options()); };
  const Result<Verification> result =
      one_asset ? flags.parsed_guid().and_then(verify_one) : verify(flags.options());
  if (!result) return report_failure(result.error(), flags.json);
  Findings problems;
  problems.add(result->problems);
  problems.print(flags.all);
  if (flags.json) {
    print_json(*result, one_asset);
  } else {
    print_line(summary_of(*result));
  }
  return result->problems.empty() ? Exit::success : Exit::failure;
}

}  // namespace

Command verify_command() {
  const auto flags = std::make_shared<VerifyFlags>();
  Command command{
      .name = "verify",
      .summary = "Check that cooked output is current and undamaged",
      .examples = {"meshkiln verify --project assets",
                   "meshkiln verify --project assets --catalog build/cooked/catalog.json",
                   "meshkiln verify game.bundle"},
      .arguments = flags->arguments("Check only this asset and those that it refers to"),
      .run = [flags] { return verify_project(*flags); }};
  command.arguments.push_back(
      {"[BUNDLE]", &flags->catalog, "A bundle to check; the same as --catalog"});
  command.arguments.push_back(all_flag(flags->all));
  return command;
}

}  // namespace meshkiln::cli
