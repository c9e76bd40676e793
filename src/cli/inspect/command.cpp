#include "cli/command.hpp"

#include <memory>

#include "cli/console.hpp"
#include "cli/inspect/list.hpp"
#include "cli/inspect/report.hpp"
#include "cli/load_flags.hpp"
#include "cli/many_models.hpp"
#include "core/try.hpp"
#include "core/warnings.hpp"
#include "meshkiln/checks.hpp"
#include "meshkiln/executor.hpp"

namespace meshkiln::cli {
namespace {

struct InspectFlags {
  std::vector<std::string> inputs;
  bool json = false;
  bool all = false;
  LoadFlags load;
};

/// The model, with the findings of `check_scene` among its warnings.
Result<Model> load_and_check(const InspectFlags& flags, const std::string& path) {
  MESHKILN_TRY(Model model, flags.load.load(path));
  const ThreadExecutor executor(flags.load.threads);
  MESHKILN_TRY(std::vector<Diagnostic> findings,
               check_scene(model.scene, {.executor = &executor, .format = model.format}));
  for (Diagnostic& finding : findings) {
    if (finding.code == Code::missing_uv_set) continue;  // `load` has reported these.
    finding.where.file = path;
    model.warnings.push_back(std::move(finding));
  }
  MESHKILN_CHECK(check_strict(flags.load.strict, model.warnings));
  return model;
}

Result<void> print_report(const InspectFlags& flags, const std::string& path) {
  MESHKILN_TRY(const Model model, load_and_check(flags, path));
  const Summary summary = summarize(model.scene);
  if (flags.json) {
    print_line(to_json(path, model, summary, !names_many(flags.inputs)));
  } else {
    print_tables(path, model, summary, flags.all);
  }
  return {};
}

Exit inspect_many(const InspectFlags& flags) {
  const ModelList list = list_models(flags.inputs);
  const bool has_rows = !flags.json && !flags.all;
  std::vector<std::optional<ModelRow>> rows(list.models.size());
  const Result<std::size_t> failed =
      for_each_model(list, flags.load, {.label = "inspecting", .json = flags.json},
                     [&](std::size_t i) -> Result<void> {
                       const std::string& path = list.models[i].path;
                       if (!has_rows) {
                         if (i != 0 && !flags.json) print_line("");
                         return print_report(flags, path);
                       }
                       MESHKILN_TRY(const Model model, load_and_check(flags, path));
                       rows[i] = row_of(path, model, summarize(model.scene));
                       return {};
                     });
  if (!failed) return report_failure(failed.error(), flags.json);
  if (has_rows && !rows.empty()) print_rows(rows);
  return *failed == 0 && list.errors.empty() ? Exit::success : Exit::failure;
}

Exit inspect(InspectFlags& flags) {
  normalize_typed(flags.inputs);
  if (names_many(flags.inputs)) return inspect_many(flags);
  const Result<void> printed = print_report(flags, flags.inputs[0]);
  return printed ? Exit::success : report_failure(printed.error(), flags.json);
}

}  // namespace

Command inspect_command() {
  const auto flags = std::make_shared<InspectFlags>();
  Command command{
      .name = "inspect",
      .summary = "Show what models hold, how large they are and what is wrong with them",
      .examples = {"meshkiln inspect robot.glb", "meshkiln inspect house.obj --json",
                   "meshkiln inspect art/props hero.fbx"},
      .arguments = {{"FILE", &flags->inputs, "Models in any supported format, or folders of them"},
                    {"--json", &flags->json, "Print a JSON object for each, with nothing cut"},
                    {"--all", &flags->all, "Show every model in full, with nothing cut"}},
      .run = [flags] { return inspect(*flags); }};
  flags->load.add_to(command.arguments);
  return command;
}

}  // namespace meshkiln::cli
