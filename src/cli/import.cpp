#include "meshkiln/project/import.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "cli/console.hpp"
#include "cli/findings.hpp"
#include "cli/project_console.hpp"
#include "cli/table.hpp"
#include "cli/trust_flags.hpp"
#include "core/native_path.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::cli {
namespace {

struct ImportFlags {
  std::string path;
  std::vector<std::string> mappings;
  std::string adopt;
  std::string out;
  std::string use;
  bool check = false;
  bool dry_run = false;
  bool strict = false;
  bool all = false;
  bool json = false;
  unsigned threads = 0;
  TrustFlags trust;
};

/// A key can hold "=" itself, so the split is at the one before something that can be a target.
Result<IdMapping> parse_mapping(const std::string& text) {
  for (std::size_t at = text.find('='); at != std::string::npos; at = text.find('=', at + 1)) {
    const std::string to = text.substr(at + 1);
    if (to == "none" || parse_asset_kind(to.substr(0, to.find_first_of(":@")))) {
      return IdMapping{text.substr(0, at), to};
    }
  }
  return fail(InvalidArgument{"--map", "'" + text + "'",
                              "OLD=NEW, as in mesh:Door=mesh:Gate, GUID=mesh@2 or GUID=none"});
}

Result<ImportReport> run_import(const ImportFlags& flags) {
  const ThreadExecutor executor(flags.threads);
  ProgressBar bar("importing");
  ImportOptions options{.strict = flags.strict, .on_wait = print_waiting, .executor = &executor};
  MESHKILN_TRY(options.limits, flags.trust.limits());
  options.allowed_roots = flags.trust.allowed_roots;
  options.assimp = flags.trust.assimp();
  options.out = to_native(flags.out);
  options.use = flags.use;
  options.adopt = to_native(flags.adopt);
  if (flags.dry_run) options.mode = ImportMode::dry_run;
  if (flags.check) options.mode = ImportMode::check;
  options.progress = [&](float done) {
    bar.show(done);
    return true;
  };
  for (const std::string& text : flags.mappings) {
    MESHKILN_TRY(IdMapping mapping, parse_mapping(text));
    options.mappings.push_back(std::move(mapping));
  }
  return import_sources(to_native(flags.path), options);
}

void add_sources(JsonWriter& json, std::string_view name, const std::vector<ImportedSource>& list) {
  json.key(name).begin_array();
  for (const ImportedSource& source : list) {
    json.begin_object().field("source", source.source).field("outcome", name_of(source.outcome));
    if (source.guid) json.field("guid", to_string(source.guid));
    if (!source.origin.empty()) json.field("origin", source.origin);
    json.key("changes").begin_array();
    for (const AssetChange& change : source.changes) {
      json.begin_object()
          .field("change", name_of(change.change))
          .field("guid", to_string(change.guid))
          .field("kind", name_of(change.kind))
          .field("key", change.key);
      if (!change.old_key.empty()) json.field("old_key", change.old_key);
      json.end_object();
    }
    add_diagnostics(json.end_array(), "warnings", source.warnings);
    add_error(json, source.error ? &*source.error : nullptr);
    json.end_object();
  }
  json.end_array();
}

std::size_t count_of(const ImportReport& report, ImportOutcome outcome) {
  return static_cast<std::size_t>(
      std::ranges::count(report.sources, outcome, &ImportedSource::outcome));
}

void print_json(const ImportReport& report) {
  JsonWriter json;
  json.begin_object();
  for (const ImportOutcome outcome :
       {ImportOutcome::created, ImportOutcome::updated, ImportOutcome::moved, ImportOutcome::copied,
        ImportOutcome::unchanged, ImportOutcome::failed}) {
    json.field(name_of(outcome), count_of(report, outcome));
  }
  json.field("excluded", report.excluded.size());
  add_sources(json, "sources", report.sources);
  add_sources(json, "images", report.images);
  add_diagnostics(json, "warnings", report.warnings);
  add_error(json, report.first_error());
  print_line(json.end_object().take());
}

void print_changes(const ImportedSource& source, bool dry_run) {
  if (source.outcome == ImportOutcome::unchanged || source.error) return;
  print_line(printable(fmt::format("{:<8} {}{}", name_of(source.outcome), source.source,
                                   source.origin.empty() ? "" : " (from " + source.origin + ")")));
  // A new sidecar's list is long, and says only what the model holds.
  const bool fresh =
      source.outcome == ImportOutcome::created || source.outcome == ImportOutcome::copied;
  if (fresh && !dry_run) return;
  for (const AssetChange& change : source.changes) {
    print_line(
        printable(fmt::format("  {:<8} {}{}", name_of(change.change),
                              change.old_key.empty() ? "" : change.old_key + " -> ", change.key)));
  }
}

std::string summary_of(const ImportReport& report, const ImportFlags& flags) {
  const std::size_t unchanged = count_of(report, ImportOutcome::unchanged);
  const std::size_t failed = count_of(report, ImportOutcome::failed);
  const std::string sources = counted(report.sources.size(), "source", "sources");
  if (flags.check) return fmt::format("{}: {} up to date, {} failed", sources, unchanged, failed);
  return fmt::format("{}: {} {}, {} up to date, {} failed", sources,
                     report.sources.size() - unchanged - failed,
                     flags.dry_run ? "to write" : "written", unchanged, failed);
}

Exit import_path(const ImportFlags& flags) {
  const Result<ImportReport> report = run_import(flags);
  if (!report) return report_failure(report.error(), flags.json);
  Findings warnings;
  Findings errors;
  for (const auto* list : {&report->sources, &report->images}) {
    for (const ImportedSource& source : *list) {
      if (!flags.json) print_changes(source, flags.dry_run);
      warnings.add(source.warnings, source.source);
      if (source.error) errors.add(*source.error, source.source);
    }
  }
  warnings.add(report->warnings);
  warnings.print(flags.all);
  errors.print(flags.all);
  if (flags.json) {
    print_json(*report);
  } else {
    const std::size_t excluded = report->excluded.size();
    print_line(summary_of(*report, flags) +
               (excluded == 0 ? "" : fmt::format("; {} excluded", excluded)));
  }
  return report->first_error() == nullptr ? Exit::success : Exit::failure;
}

}  // namespace

Command import_command() {
  const auto flags = std::make_shared<ImportFlags>();
  return {
      .name = "import",
      .summary = "Give models and their parts IDs that survive re-export",
      .examples = {"meshkiln import assets", "meshkiln import assets --check",
                   "meshkiln import assets/ui --use color",
                   "meshkiln import assets/house.fbx --map mesh:Door=mesh:Gate",
                   "meshkiln import assets/level.glb --adopt assets/level.fbx"},
      .arguments =
          {{"PATH", &flags->path, "A model, an image, or a folder"},
           {"--check", &flags->check,
            "Write nothing; fail on a missing or outdated sidecar, a duplicate GUID or "
            "a dangling reference"},
           {"--dry-run", &flags->dry_run, "Write nothing; print what would change"},
           {"--map", &flags->mappings,
            "Give the ID with this GUID or key to that key or KIND@INDEX, or to none", "OLD=NEW"},
           {"--adopt", &flags->adopt,
            "Take over the IDs of this model, which is gone, and keep its own too", "MODEL"},
           {"--out", &flags->out,
            "Recover lost sidecars from this cook's output; the default is .cooked", "DIR"},
           {.name = "--use",
            .target = &flags->use,
            .help = "Import the image, or all in the folder, to be cooked as this even if no model "
                    "uses it",
            .choices = {"color", "data", "normal"}},
           {"--strict", &flags->strict, "Fail on repeated names and on any warning"},
           all_flag(flags->all),
           flags->trust.root_option(),
           flags->trust.limit_option(),
           flags->trust.assimp_seconds_option(),
           flags->trust.assimp_memory_option(),
           threads_option(flags->threads),
           json_flag(flags->json)},
      .run = [flags] { return import_path(*flags); }};
}

}  // namespace meshkiln::cli
