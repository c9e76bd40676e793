#include "meshkiln/project/cook.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <memory>

#include "cli/console.hpp"
#include "cli/findings.hpp"
#include "cli/project_console.hpp"
#include "cli/size_report.hpp"
#include "cli/table.hpp"
#include "cli/trust_flags.hpp"
#include "core/native_path.hpp"
#include "core/platform/entries.hpp"
#include "core/platform/process.hpp"
#include "core/text.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/project/parts.hpp"

namespace meshkiln::cli {
namespace {

struct CookFlags {
  std::string path;
  std::string out;
  std::string profile;
  std::string project;
  std::string depfile;
  std::string cache;
  std::string cache_ca;
  unsigned cache_seconds = 5;
  bool cache_read_only = false;
  bool frozen = false;
  bool watch = false;
  bool list_warnings = false;
  bool all = false;
  bool sizes = false;
  bool json = false;
  unsigned threads = 0;
  TrustFlags trust;
};

bool names_one_model(const CookFlags& flags) {
  return !flags.project.empty() || !flags.depfile.empty() ||
         platform::kind_at(flags.path) == FileKind::file;
}

void print_source(const CookedSource& source) {
  const bool keeps = source.error && !source.pack.empty();
  print_line(printable(fmt::format("{} {} ({}){}", name_of(source.outcome), source.source,
                                   source.reason, keeps ? "; it keeps its last pack" : "")));
}

void print_json(const CookReport& report, const Result<SizeReport>& sizes,
                const Diagnostic* error) {
  JsonWriter json;
  json.begin_object()
      .field("cooked", report.count(CookOutcome::cooked))
      .field("current", report.count(CookOutcome::current))
      .field("cached", report.count(CookOutcome::cached))
      .field("failed", report.count(CookOutcome::failed))
      .field("excluded", report.excluded.size())
      .field("textures_cooked", report.textures_cooked)
      .field("textures_current", report.textures_current)
      .field("textures_cached", report.textures_cached)
      .field("pruned", report.pruned)
      .field("catalog", from_native(report.catalog));
  json.key("standing_warnings").begin_object();
  for (const auto& [code, count] : report.standing_warnings()) json.field(name_of(code), count);
  json.end_object().key("sources").begin_array();
  for (const CookedSource& source : report.sources) {
    json.begin_object().field("source", source.source).field("outcome", name_of(source.outcome));
    if (!source.reason.empty()) json.field("reason", source.reason);
    if (!source.pack.empty()) json.field("pack", source.pack);
    add_diagnostics(json, "warnings", source.warnings);
    add_error(json, source.error ? &*source.error : nullptr);
    json.end_object();
  }
  add_diagnostics(json.end_array(), "warnings", report.warnings);
  if (sizes && sizes->files != 0) add_sizes(json, *sizes);
  add_error(json, error);
  print_line(json.end_object().take());
}

std::string summary_of(const CookReport& report) {
  std::string text =
      fmt::format("{} cooked, {} current, {} failed", report.count(CookOutcome::cooked),
                  report.count(CookOutcome::current), report.count(CookOutcome::failed));
  if (const std::size_t cached = report.count(CookOutcome::cached); cached != 0) {
    text += fmt::format(", {} cached", cached);
  }
  if (!report.excluded.empty()) text += fmt::format(", {} excluded", report.excluded.size());
  if (report.textures_cooked != 0) {
    text += fmt::format("; {} cooked",
                        counted(report.textures_cooked, "shared texture", "shared textures"));
  }
  if (report.pruned != 0) {
    text += fmt::format("; {} pruned", counted(report.pruned, "old pack", "old packs"));
  }
  return printable(fmt::format("{}: {}", from_native(report.catalog), text));
}

std::string standing_line(const CookReport& report, bool listed) {
  std::size_t total = 0;
  std::string codes;
  for (const auto& [code, count] : report.standing_warnings()) {
    codes += fmt::format("{} {} {}", total == 0 ? ":" : ",", count, name_of(code));
    total += count;
  }
  return counted(total, "standing warning", "standing warnings") + codes +
         (listed ? "" : " (--warnings lists them)");
}

/// Sources are printed here and not as they finish, so that the order does not depend on timing.
Exit print_report(const Result<CookReport>& report, const CookFlags& flags) {
  const bool json = flags.json;
  if (!report) return report_failure(report.error(), json);
  // A source is current after its first cook, and --all must still list what that one left out.
  const bool list_warnings = flags.list_warnings || flags.all;
  Findings warnings;
  Findings errors;
  for (const CookedSource& source : report->sources) {
    const bool was_stale = source.outcome != CookOutcome::current;
    if (was_stale && !json) print_source(source);
    if (was_stale || list_warnings) warnings.add(source.warnings, source.source);
    if (source.error) errors.add(*source.error, source.source);
  }
  // A single model that fails has written no catalog.
  const bool measures =
      flags.sizes && (report->first_error() == nullptr || !names_one_model(flags));
  const Result<SizeReport> sizes = measures ? measure_sizes(report->catalog) : SizeReport();
  const Diagnostic* error = report->first_error();
  if (!sizes) errors.add(sizes.error(), {});
  if (!sizes && error == nullptr) error = &sizes.error();
  warnings.add(report->warnings);
  warnings.print(list_warnings);
  errors.print(flags.all);
  if (json) {
    print_json(*report, sizes, error);
  } else {
    print_line(summary_of(*report));
    if (!report->standing_warnings().empty()) print_line(standing_line(*report, list_warnings));
    if (sizes && sizes->files != 0) print_sizes(*sizes);
  }
  return error == nullptr ? Exit::success : Exit::failure;
}

CacheOptions cache_options(const CookFlags& flags) {
  // Not flags, which other users and build logs would see.
  const auto secret = [](const char* variable) -> std::string {
    return platform::environment_variable(variable).value_or("");
  };
  return {.location = flags.cache,
          .read_only = flags.cache_read_only,
          .token = secret("MESHKILN_CACHE_TOKEN"),
          .ca_file = to_native(flags.cache_ca),
          .timeout = std::chrono::seconds(flags.cache_seconds),
          .user = secret("MESHKILN_CACHE_USER"),
          .password = secret("MESHKILN_CACHE_PASSWORD")};
}

Result<void> check_combination(const CookFlags& flags) {
  if (flags.cache_seconds == 0) return fail(InvalidArgument{"--cache-timeout", "0", "at least 1"});
  if (!names_one_model(flags)) return {};
  if (platform::kind_at(flags.path) == FileKind::folder) {
    return fail(InvalidArgument{flags.depfile.empty() ? "--project" : "--depfile",
                                "given for a folder", "given for one model"});
  }
  if (flags.watch) {
    return fail(InvalidArgument{"--watch", "given for one model", "given for a folder"});
  }
  if (flags.out.empty()) return fail(InvalidArgument{"--out", "left out", "given for one model"});
  return {};
}

Exit cook_model(const CookFlags& flags, const Limits& limits) {
  const ThreadExecutor executor(flags.threads);
  return print_report(cook_part(to_native(flags.path), {.project = to_native(flags.project),
                                                        .out = to_native(flags.out),
                                                        .depfile = to_native(flags.depfile),
                                                        .cache = cache_options(flags),
                                                        .limits = limits,
                                                        .allowed_roots = flags.trust.allowed_roots,
                                                        .executor = &executor,
                                                        .assimp = flags.trust.assimp(),
                                                        .profile = flags.profile}),
                      flags);
}

Exit cook_project(const CookFlags& flags, const Limits& limits) {
  const ThreadExecutor executor(flags.threads);
  ProgressBar bar("cooking");
  const CookOptions options{.out = to_native(flags.out),
                            .frozen = flags.frozen,
                            .cache = cache_options(flags),
                            .limits = limits,
                            .allowed_roots = flags.trust.allowed_roots,
                            .progress =
                                [&](const CookedSource&, std::size_t done, std::size_t total) {
                                  bar.show(static_cast<float>(done) / static_cast<float>(total));
                                  return !platform::was_interrupted();
                                },
                            .on_wait = print_waiting,
                            .executor = &executor,
                            .assimp = flags.trust.assimp(),
                            .profile = flags.profile};
  const auto print = [&](const Result<CookReport>& report) {
    bar.clear();
    const Exit status = print_report(report, flags);
    if (flags.watch) std::fflush(stdout);
    return status;
  };
  if (!flags.watch) return print(cook(to_native(flags.path), options));

  platform::note_interrupts();
  const Result<void> watched = watch(to_native(flags.path), options,
                                     {.on_cook = print, .should_stop = platform::was_interrupted});
  return watched ? Exit::success : report_failure(watched.error(), flags.json);
}

Exit cook_path(const CookFlags& flags) {
  const Result<Limits> limits =
      check_combination(flags).and_then([&] { return flags.trust.limits(); });
  if (!limits) return report_failure(limits.error(), flags.json);
  return names_one_model(flags) ? cook_model(flags, *limits) : cook_project(flags, *limits);
}

}  // namespace

Command cook_command() {
  const auto flags = std::make_shared<CookFlags>();
  return {
      .name = "cook",
      .summary = "Cook a folder of models, or one model, into packs and a catalog",
      .examples =
          {"meshkiln cook assets", "meshkiln cook assets --watch",
           "meshkiln cook assets --profile mobile",
           "meshkiln cook assets --frozen --out build/cooked",
           "meshkiln cook assets --cache https://cache.example.com/game",
           "meshkiln cook assets/door.fbx --project assets --out parts/door --depfile door.d"},
      .arguments =
          {{"PATH", &flags->path,
            "A project, a folder of one, or one model, which implies --frozen and needs --out"},
           {"--out", &flags->out,
            "Where to write; the default is .cooked, or .cooked/PROFILE, in the project", "DIR"},
           {"--profile", &flags->profile,
            "Cook for desktop, for mobile, or for a profile of meshkiln.json", "NAME"},
           {"--frozen", &flags->frozen, "Write no sidecar; fail where one is missing or outdated"},
           {"--watch", &flags->watch, "Cook again on every change, until Ctrl-C"},
           {"--warnings", &flags->list_warnings, "List the warnings of current sources too"},
           all_flag(flags->all),
           {"--sizes", &flags->sizes, "Report where the bytes went, by kind and by largest asset"},
           {"--project", &flags->project, "One model's project; the default is the one around it",
            "DIR"},
           {"--depfile", &flags->depfile, "Write what one model's cook depends on, as a Make rule",
            "FILE"},
           {"--cache", &flags->cache,
            "Share packs through a folder or a Bazel HTTP cache; log in with MESHKILN_CACHE_TOKEN, "
            "MESHKILN_CACHE_USER and MESHKILN_CACHE_PASSWORD, or ~/.netrc",
            "DIR|URL"},
           {"--cache-read-only", &flags->cache_read_only, "Add nothing to the cache"},
           {"--cache-ca", &flags->cache_ca, "Trust these PEM certificates for the cache", "FILE"},
           {"--cache-timeout", &flags->cache_seconds,
            "Go on without a cache that is this late; the default is 5", "SECONDS"},
           flags->trust.root_option(),
           flags->trust.limit_option(),
           flags->trust.assimp_seconds_option(),
           flags->trust.assimp_memory_option(),
           threads_option(flags->threads),
           json_flag(flags->json)},
      .run = [flags] { return cook_path(*flags); }};
}

}  // namespace meshkiln::cli
