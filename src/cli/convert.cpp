#include <memory>
#include <utility>

#include "cli/clip_flags.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/load_flags.hpp"
#include "cli/process_flags.hpp"
#include "cli/save_model.hpp"
#include "core/budget.hpp"
#include "core/overwrite.hpp"
#include "core/paths.hpp"
#include "core/try.hpp"
#include "core/warnings.hpp"
#include "meshkiln/add_clips.hpp"
#include "meshkiln/executor.hpp"

namespace meshkiln::cli {
namespace {

struct ConvertFlags {
  std::string input;
  std::string output;
  bool force = false;
  LoadFlags load;
  ClipFlags clips;
  ProcessFlags process;
};

Result<void> check_output(const ConvertFlags& flags) {
  MESHKILN_CHECK(check_output_name(flags.output));
  if (flags.force) return {};
  InputFiles inputs;
  inputs.add(flags.input);
  for (const std::string& file : flags.clips.files) inputs.add(file);
  return check_overwrite(flags.output, inputs);
}

Result<void> add_clip_files(Model& model, const ConvertFlags& flags, const BindOptions& bind,
                            const ProcessOptions& steps) {
  if (flags.clips.files.empty()) return {};
  std::vector<ClipFile> files;
  for (const std::string& path : flags.clips.files) {
    MESHKILN_TRY(Model loaded, flags.load.load(path, {.fill_normals = false, .materials = false}));
    print_diagnostics(loaded.warnings);
    if (steps.name_clip_after_file && loaded.scene.clips.size() == 1) {
      loaded.scene.clips[0].name = stem_of(path);
    }
    model.files.insert(model.files.end(), loaded.files.begin(), loaded.files.end());
    files.push_back({path, std::move(loaded.scene)});
  }
  MESHKILN_TRY(const std::vector<Diagnostic> warnings, add_clips(model.scene, files, bind));
  MESHKILN_CHECK(check_strict(flags.load.strict, warnings));
  print_diagnostics(warnings);
  return {};
}

/// Materials are set here, since the warnings about what they replace neither show nor fail.
Result<Model> load_with_materials(const ConvertFlags& flags, const LoadOptions& options,
                                  const MaterialChanges& changes, const Limits& limits) {
  if (changes.empty()) return flags.load.load(flags.input, options);
  LoadFlags lenient = flags.load;
  lenient.strict = false;
  MESHKILN_TRY(Model model, lenient.load(flags.input, options));
  if (Result<void> set = set_materials(model, changes, {limits}); !set) {
    if (set.error().where.file.empty()) set.error().where.file = flags.input;
    return fail(std::move(set.error()));
  }
  MESHKILN_CHECK(check_strict(flags.load.strict, model.warnings));
  return model;
}

Exit convert(const ConvertFlags& flags) {
  // Checked first, so that a typing mistake does not wait for a large model to load.
  if (const Result<void> allowed = check_output(flags); !allowed) {
    return report_failure(allowed.error());
  }

  const std::string extension = extension_of(flags.output);
  Result<ProcessOptions> steps = flags.process.options(extension);
  if (!steps) return report_failure(steps.error());

  Result<SaveOptions> saving = flags.process.save_options();
  if (!saving) return report_failure(saving.error());

  const Result<BindOptions> bind = flags.clips.options();
  if (!bind) return report_failure(bind.error());

  const Result<Limits> limits = flags.load.trust.limits();
  if (!limits) return report_failure(limits.error());

  LoadOptions load = with_normals({}, steps->normals);
  // Normals that were filled first would differ across the cracks, and so keep them open.
  if (steps->weld && steps->weld->tolerance > 0) load.fill_normals = false;
  Budget budget(*limits);
  const Budget::Entry entry(&budget);
  const MaterialChanges materials = std::exchange(steps->materials, {});
  Result<Model> model =
      fit_within(*limits, [&] { return load_with_materials(flags, load, materials, *limits); });
  if (!model) return report_failure(model.error());
  print_diagnostics(model->warnings);
  const Result<void> added =
      within_budget(*limits, [&] { return add_clip_files(*model, flags, *bind, *steps); });
  if (!added) return report_failure(added.error());

  // The reader has added the missing normals. Unsound ones are the writer's to repair and report.
  if (load.fill_normals) steps->normals.mode = Generate::keep;
  const ThreadExecutor executor(flags.load.threads);
  steps->strict = flags.load.strict;
  steps->executor = &executor;
  steps->limits = *limits;
  Result<void> processed =
      within_budget(*limits, [&] { return process_for_file(model->scene, *steps, extension); });
  if (!processed) {
    if (processed.error().where.file.empty()) processed.error().where.file = flags.input;
    return report_failure(processed.error());
  }

  saving->strict = flags.load.strict;
  saving->limits = *limits;
  saving->executor = &executor;
  saving->inputs = model->files;
  saving->force = flags.force;
  return save_model(model->scene, flags.output, *saving);
}

}  // namespace

Command convert_command() {
  const auto flags = std::make_shared<ConvertFlags>();
  Command command{
      .name = "convert",
      .summary = "Convert a model to GLB, glTF or OBJ",
      .examples = {"meshkiln convert house.obj house.glb",
                   "meshkiln convert robot.glb robot.obj --search-path ../textures",
                   "meshkiln convert hero.fbx hero.glb --add-clips walk.fbx --add-clips run.fbx",
                   "meshkiln convert hero.fbx hero.glb --compress --texture-format webp",
                   "meshkiln convert scan.obj scan.glb --up-axis z --unit 0.01 --lod 2 --optimize"},
      .arguments = {{"IN", &flags->input, "A model in any supported format"},
                    {"OUT", &flags->output, "The file to write: .glb, .gltf or .obj"},
                    {"--force", &flags->force, "Write OUT even if it is an input, or read-only"}},
      .run = [flags] { return convert(*flags); }};
  flags->load.add_to(command.arguments);
  flags->clips.add_to(command.arguments);
  flags->process.add_to(command.arguments);
  return command;
}

}  // namespace meshkiln::cli
