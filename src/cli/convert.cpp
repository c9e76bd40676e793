#include <fmt/core.h>

#include <memory>
#include <utility>

#include "cli/clip_flags.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/load_flags.hpp"
#include "cli/many_models.hpp"
#include "cli/output_names.hpp"
#include "cli/process_flags.hpp"
#include "cli/save_model.hpp"
#include "cli/table.hpp"
#include "core/budget.hpp"
#include "core/native_path.hpp"
#include "core/overwrite.hpp"
#include "core/paths.hpp"
#include "core/platform/entries.hpp"
#include "core/platform/machine.hpp"
#include "core/try.hpp"
#include "core/warnings.hpp"
#include "meshkiln/add_clips.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/executor.hpp"

namespace meshkiln::cli {
namespace {

struct ConvertFlags {
  /// The inputs, and last the output.
  std::vector<std::string> paths;
  std::string format;
  bool force = false;
  LoadFlags load;
  ClipFlags clips;
  ProcessFlags process;

  [[nodiscard]] std::span<const std::string> inputs() const {
    return std::span(paths).first(paths.size() - 1);
  }
  [[nodiscard]] const std::string& output() const { return paths.back(); }
};

/// What the flags ask of every model.
struct Conversion {
  ProcessOptions steps{};
  SaveOptions saving{};
  BindOptions bind{};
  Limits limits{};
};

Result<Conversion> conversion_for(const ConvertFlags& flags, std::string_view extension) {
  Conversion conversion;
  MESHKILN_TRY(conversion.steps, flags.process.options(extension));
  MESHKILN_TRY(conversion.saving, flags.process.save_options());
  MESHKILN_TRY(conversion.bind, flags.clips.options());
  MESHKILN_TRY(conversion.limits, flags.load.trust.limits());
  conversion.steps.strict = conversion.saving.strict = flags.load.strict;
  conversion.steps.limits = conversion.saving.limits = conversion.limits;
  conversion.saving.force = flags.force;
  return conversion;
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
Result<Model> load_with_materials(const ConvertFlags& flags, const std::string& input,
                                  const LoadOptions& options, const MaterialChanges& changes,
                                  const Limits& limits) {
  if (changes.empty()) return flags.load.load(input, options);
  LoadFlags lenient = flags.load;
  lenient.strict = false;
  MESHKILN_TRY(Model model, lenient.load(input, options));
  MESHKILN_CHECK(set_materials(model, changes, {limits}));
  MESHKILN_CHECK(check_strict(flags.load.strict, model.warnings));
  return model;
}

/// Runs within a budget, which its stages share.
Result<void> convert_model(const ConvertFlags& flags, Conversion conversion,
                           const std::string& input, const std::string& output) {
  ProcessOptions& steps = conversion.steps;
  const Limits& limits = conversion.limits;
  LoadOptions load = with_normals({}, steps.normals);
  // Normals that were filled first would differ across the cracks, and so keep them open.
  if (steps.weld && steps.weld->tolerance > 0) load.fill_normals = false;
  const MaterialChanges materials = std::exchange(steps.materials, {});
  MESHKILN_TRY(Model model, fit_within(limits, [&] {
                 return load_with_materials(flags, input, load, materials, limits);
               }));
  print_diagnostics(model.warnings);
  MESHKILN_CHECK(add_clip_files(model, flags, conversion.bind, steps));

  // The reader has added the missing normals. Unsound ones are the writer's to repair and report.
  if (load.fill_normals) steps.normals.mode = Generate::keep;
  const ThreadExecutor executor(flags.load.threads);
  steps.executor = conversion.saving.executor = &executor;
  MESHKILN_CHECK(process_for_file(model.scene, steps, extension_of(output)));

  conversion.saving.inputs = model.files;
  return save_model(model.scene, output, conversion.saving);
}

Result<void> convert_to_file(const ConvertFlags& flags) {
  const std::string& input = flags.paths.front();
  // Checked first, so that a typing mistake does not wait for a large model to load.
  MESHKILN_CHECK(check_output_name(flags.output()));
  const std::string extension = extension_of(flags.output());
  if (!flags.format.empty() && extension != "." + flags.format) {
    return fail(InvalidArgument{"--to", flags.format, "the format that the name of OUT ends in"});
  }
  if (!flags.force) {
    InputFiles inputs;
    inputs.add(input);
    for (const std::string& file : flags.clips.files) inputs.add(file);
    MESHKILN_CHECK(check_overwrite(flags.output(), inputs));
    // A script means what it says. It is at a prompt that the output folder is forgotten.
    if (platform::stderr_is_terminal())
      MESHKILN_CHECK(check_is_no_second_match(input, flags.output()));
  }
  MESHKILN_TRY(const Conversion conversion, conversion_for(flags, extension));
  Result<void> done = within_budget(
      conversion.limits, [&] { return convert_model(flags, conversion, input, flags.output()); });
  if (!done && done.error().where.file.empty()) done.error().where.file = input;
  return done;
}

/// Where OUT was forgotten, the last of the models stands in its place.
Result<void> check_output_folder(const ConvertFlags& flags, const std::string& folder) {
  const std::string typed = "'" + flags.output() + "'";
  const FileKind kind = platform::kind_at(folder);
  const bool can_be_made = kind == FileKind::missing && !is_supported(to_native(folder));
  if (flags.output().empty() || (kind != FileKind::folder && !can_be_made)) {
    return fail(InvalidArgument{"OUT", typed, "a folder, for more than one model"});
  }
  for (const std::string& input : flags.inputs()) {
    if (!platform::are_one_file(input, folder)) continue;
    return fail(InvalidArgument{"OUT", typed,
                                "another folder than IN, whose next conversion would read it"});
  }
  return {};
}

Failure replaces_other_model(const std::string& output) {
  return fail(diagnose(Code::overwrite_refused,
                       Description{.message = "it is another input of this conversion",
                                   .expected = "an output that no other model is read from",
                                   .hint = "convert to another folder"},
                       {.file = output}));
}

Result<Exit> convert_to_folder(const ConvertFlags& flags) {
  const std::string landing = landing_place(flags.output());
  const std::string folder = landing.empty() ? "." : landing;
  MESHKILN_CHECK(check_output_folder(flags, folder));
  const std::string extension = "." + (flags.format.empty() ? "glb" : flags.format);
  MESHKILN_TRY(const Conversion conversion, conversion_for(flags, extension));
  const ModelList list = list_models(flags.inputs(), folder);
  MESHKILN_TRY(const std::vector<std::string> outputs,
               output_names(list.models, folder, extension));
  InputFiles inputs;
  for (const ListedModel& model : list.models) inputs.add(model.path);
  for (const std::string& file : flags.clips.files) inputs.add(file);

  const auto convert_one = [&](std::size_t i) -> Result<void> {
    // Even `--force` cannot let a model replace another that is still to be read.
    const std::string* replaced = inputs.find(outputs[i]);
    if (replaced != nullptr && *replaced != list.models[i].path)
      return replaces_other_model(outputs[i]);
    if (!flags.force) {
      MESHKILN_CHECK(check_overwrite(outputs[i], inputs));
      MESHKILN_CHECK(check_is_ours(outputs[i]));
    }
    return convert_model(flags, conversion, list.models[i].path, outputs[i]);
  };
  // The names of side files depend on those that are there, so such models take turns.
  MESHKILN_TRY(
      const std::size_t failed,
      for_each_model(list, flags.load, {.label = "converting", .side_by_side = extension == ".glb"},
                     convert_one));
  print_line(fmt::format("converted {}{}", counted(outputs.size() - failed, "model", "models"),
                         failed == 0 ? "" : fmt::format("; {} failed", with_commas(failed))));
  return failed == 0 && list.errors.empty() ? Exit::success : Exit::failure;
}

/// Whether OUT is meant as a folder, even for one model. A missing IN is then the fault to report.
bool names_folder(const ConvertFlags& flags) {
  const std::string& output = flags.output();
  if (output.empty() || check_output_name(output)) return false;
  const bool has_no_file =
      !flags.format.empty() || platform::kind_at(flags.paths[0]) == FileKind::missing;
  return output.ends_with('/') || platform::kind_at(output) == FileKind::folder ||
         (extension_of(output).empty() && has_no_file);
}

Exit convert(ConvertFlags& flags) {
  normalize_typed(flags.paths);
  normalize_typed(flags.clips.files);
  if (flags.paths.size() < 2) {
    return report_failure(
        diagnose(InvalidArgument{"OUT", "left out", "a file or folder after IN"}));
  }
  if (names_folder(flags) || names_many(flags.inputs())) {
    const Result<Exit> status = convert_to_folder(flags);
    return status ? *status : report_failure(status.error());
  }
  const Result<void> done = convert_to_file(flags);
  return done ? Exit::success : report_failure(done.error());
}

}  // namespace

Command convert_command() {
  const auto flags = std::make_shared<ConvertFlags>();
  Command command{
      .name = "convert",
      .summary = "Convert models to GLB, glTF or OBJ",
      .examples = {"meshkiln convert house.obj house.glb",
                   "meshkiln convert robot.glb robot.obj --search-path ../textures",
                   "meshkiln convert art/props hero.fbx converted --to gltf",
                   "meshkiln convert hero.fbx hero.glb --add-clips walk.fbx --add-clips run.fbx",
                   "meshkiln convert hero.fbx hero.glb --compress --texture-format webp",
                   "meshkiln convert scan.obj scan.glb --up-axis z --unit 0.01 --lod 2 --optimize"},
      .arguments = {{"PATHS", &flags->paths,
                     "IN: models in any supported format, or folders of them. Then OUT: a .glb, "
                     ".gltf or .obj file, or a folder"},
                    {"--to",
                     &flags->format,
                     "The format to write into a folder; the default is glb",
                     "",
                     {"glb", "gltf", "obj"}},
                    {"--force", &flags->force,
                     "Replace an input, a read-only file, or another program's file"}},
      .run = [flags] { return convert(*flags); }};
  flags->load.add_to(command.arguments);
  flags->clips.add_to(command.arguments);
  flags->process.add_to(command.arguments);
  return command;
}

}  // namespace meshkiln::cli
