#include "cli/command.hpp"

#include <memory>

#include "cli/console.hpp"
#include "cli/inspect/report.hpp"
#include "cli/load_flags.hpp"
#include "core/try.hpp"
#include "core/warnings.hpp"
#include "meshkiln/checks.hpp"
#include "meshkiln/executor.hpp"

namespace meshkiln::cli {
namespace {

struct InspectFlags {
  std::string input;
  bool json = false;
  bool all = false;
  LoadFlags load;
};

/// The model, with the findings of `check_scene` among its warnings.
Result<Model> load_and_check(const InspectFlags& flags) {
  MESHKILN_TRY(Model model, flags.load.load(flags.input));
  const ThreadExecutor executor(flags.load.threads);
  MESHKILN_TRY(std::vector<Diagnostic> findings,
               check_scene(model.scene, {.executor = &executor, .format = model.format}));
  for (Diagnostic& finding : findings) {
    if (finding.code == Code::missing_uv_set) continue;  // `load` has reported these.
    finding.where.file = flags.input;
    model.warnings.push_back(std::move(finding));
  }
  MESHKILN_CHECK(check_strict(flags.load.strict, model.warnings));
  return model;
}

Exit inspect(const InspectFlags& flags) {
  const Result<Model> model = load_and_check(flags);
  if (!model) return report_failure(model.error(), flags.json);

  const Summary summary = summarize(model->scene);
  if (flags.json) {
    print_line(to_json(flags.input, *model, summary));
  } else {
    print_tables(flags.input, *model, summary, flags.all);
  }
  return Exit::success;
}

}  // namespace

Command inspect_command() {
  const auto flags = std::make_shared<InspectFlags>();
  Command command{.name = "inspect",
                  .summary = "Show what a model holds, how large it is and what is wrong with it",
                  .examples = {"meshkiln inspect robot.glb", "meshkiln inspect house.obj --json"},
                  .arguments = {{"FILE", &flags->input, "A model in any supported format"},
                                {"--json", &flags->json, "Print one JSON object, with nothing cut"},
                                {"--all", &flags->all, "Do not cut long lists and names"}},
                  .run = [flags] { return inspect(*flags); }};
  flags->load.add_to(command.arguments);
  return command;
}

}  // namespace meshkiln::cli
