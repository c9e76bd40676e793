#include "project/sources/load_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "assimp/child.hpp"
#include "core/native_path.hpp"
#include "core/paths.hpp"
#include "core/try.hpp"
#include "input/allowed_roots.hpp"
#include "load/load.hpp"
#include "meshkiln/project/details.hpp"
#include "project/identity/superseded.hpp"
#include "project/sources/bridged.hpp"
#include "project/sources/missing_files.hpp"
#include "scene/hazards.hpp"

namespace meshkiln {
namespace {

void list_with_shared_images(Project& project, const Source& source, const Recorder& recorder,
                             LoadedSource& loaded) {
  const Scene& scene = loaded.model.scene;
  loaded.assets = list_assets(
      scene, [&](const Image& image) { return !shared_path(project, recorder, image).empty(); });
  const auto home_of = [&](const Image& image) {
    const std::string path = image.path.empty() ? "" : shared_path(project, recorder, image);
    if (path.empty()) return ImageHome::model;
    return recorder.kind(sidecar_path(path)) == FileKind::file ? ImageHome::own_sidecar
                                                               : ImageHome::none_yet;
  };
  keep_superseded_textures(loaded.model, source.sidecar.assets, home_of, loaded.assets);
  for (const TextureAsset& texture : loaded.assets.textures) {
    const ImageIndex image = scene[texture.texture].image;
    loaded.image_paths.push_back(texture.shared ? project.files.real_path(scene[image].path) : "");
  }
}

/// Settings come with the models and are trusted no more than they are, so a search path in them
/// allows nothing. Removes those that lead out of the roots, with a warning for each.
std::vector<Diagnostic> confine_search_paths(LoadOptions& options, const Recorder& recorder) {
  std::vector<Diagnostic> warnings;
  if (options.search_paths.empty()) return warnings;
  const AllowedRoots roots(recorder, "", {.allowed_roots = options.allowed_roots});
  std::erase_if(options.search_paths, [&](std::string folder) {
    std::ranges::replace(folder, '\\', '/');
    // As an input, it makes the source stale once a link or an allowed root changes its reach.
    static_cast<void>(recorder.kind(folder));
    const Reach reach = roots.reach_of(folder);
    if (reach == Reach::anything) return false;
    const char* fault = reach == Reach::hidden ? "' is hidden" : "' leads outside the project";
    warnings.push_back(diagnose(Code::side_file_refused, "the search path '" + folder + fault));
    warnings.back().severity = Severity::warning;
    warnings.back().hint = "remove it from the settings, or allow that folder with --allow-root";
    return true;
  });
  return warnings;
}

/// Runs the steps that decide which clips there are, and takes them out of the settings. But root
/// motion depends on `assume`, which has to wait for the IDs, so there they stay to be run again.
Result<void> edit_clips_first(LoadedSource& loaded, const Limits& limits) {
  ProcessOptions& steps = loaded.settings.process;
  if (steps.clips.empty() && !steps.name_clip_after_file) return {};
  Scene& scene = loaded.model.scene;
  const auto moves_root = [](const ClipEdit& edit) { return edit.root_motion != RootMotion::keep; };
  if (!scene.source.states_space && std::ranges::any_of(steps.clips, moves_root))
    loaded.takes = scene.clips;
  MESHKILN_CHECK(process(scene, {.clips = steps.clips,
                                 .name_clip_after_file = steps.name_clip_after_file,
                                 .limits = limits}));
  if (!loaded.takes.empty()) return {};
  steps.clips.clear();
  steps.name_clip_after_file = false;
  return {};
}

/// The project's may fit models as well as images, but a model's own can only be a mistake.
Result<void> refuse_use_of_model(const Source& source) {
  if (find_member(source.sidecar.settings, "use") == nullptr) return {};
  Diagnostic error = diagnose(UnknownSetting{"use"},
                              {.file = sidecar_path(source.path), .pointer = "/settings/use"});
  error.message += " of a model";
  error.hint = "remove it, or move it to the sidecar of an image file";
  return fail(std::move(error));
}

/// Hints that are about rival files stay.
void offer_settings_for_missing_textures(std::vector<Diagnostic>& warnings) {
  const std::string usual = diagnose(Code::texture_missing, "").hint;
  for (Diagnostic& warning : warnings) {
    if (warning.code != Code::texture_missing || warning.hint != usual) continue;
    warning.hint =
        R"(copy it beside the model, add its folder to "searchPaths", or replace it in "materials")";
  }
}

bool gives_normal_map(const MaterialChanges& changes) {
  return std::ranges::any_of(changes, [](const auto& change) {
    return std::ranges::any_of(change.second.textures, [](const auto& texture) {
      return use_of(texture.first) == TextureUse::normal;
    });
  });
}

/// Runs the steps ahead of the IDs, as they would run without a profile.
Result<void> process_before_ids(const Project& project, const Source& source, LoadedSource& loaded,
                                const Executor& executor) {
  if (project.options.profile.empty())
    return finish_processing(loaded, project.options.limits, executor);
  const Json common =
      merge_settings(project.defaults.settings_of(source.path), source.sidecar.settings);
  MESHKILN_TRY(const Settings plain, read_settings(common, sidecar_path(source.path)));
  ProcessOptions& steps = loaded.settings.process;
  ProcessOptions later{.influences = std::exchange(steps.influences, plain.process.influences),
                       .optimize = std::exchange(steps.optimize, plain.process.optimize),
                       .lods = std::exchange(steps.lods, std::nullopt),
                       .collision = std::exchange(steps.collision, std::nullopt)};
  MESHKILN_CHECK(finish_processing(loaded, project.options.limits, executor));
  loaded.profile_steps = std::move(later);
  return {};
}

}  // namespace

std::string shared_path(Project& project, const Recorder& recorder, const Image& image) {
  std::string path = project.files.real_path(image.path);
  if (is_supported(to_native(path))) return {};
  const bool within = !is_outside(path) || (!project.options.bounded && !is_absolute(image.path));
  return within || recorder.kind(sidecar_path(path)) == FileKind::file ? path : std::string();
}

std::vector<Diagnostic> confine_to_project(const Project& project, const std::string& path,
                                           LoadOptions& options, const Recorder& recorder) {
  options.limits = project.options.limits;
  options.file_system = &recorder;
  options.allowed_roots = {"."};
  for (const std::string& root : project.options.allowed_roots) {
    options.allowed_roots.push_back(DiskFileSystem().resolve(root));
  }
  for (std::string& folder : options.search_paths) {
    folder = join_paths(project.defaults.of(path).folder, folder);
  }
  return confine_search_paths(options, recorder);
}

Result<Model> load_in_project(const Project& project, const SourceSearch& search,
                              LoadOptions options, const Recorder& recorder,
                              const Executor& executor) {
  const std::string& path = search.source();
  options.executor = &executor;
  const std::vector<Diagnostic> refused = confine_to_project(project, path, options, recorder);
  const std::optional<Format> bridge = bridge_for(project, path);
  if (bridge) options.formats = {&*bridge};
  MESHKILN_TRY(
      Model model,
      load_without_hazards(to_native(path), options).map_error(assimp::explain_missing_bridge));
  model.warnings.insert(model.warnings.begin(), refused.begin(), refused.end());
  return model;
}

Result<LoadedSource> load_source(Project& project, const Source& source, const Recorder& recorder,
                                 const Executor& executor, Reading reading) {
  if (source.error) return fail(*source.error);
  if (const auto& error = project.defaults.of(source.path).error) return fail(*error);
  MESHKILN_CHECK(refuse_use_of_model(source));
  LoadedSource loaded;
  MESHKILN_TRY(loaded.settings,
               read_settings(project.settings_of(source), sidecar_path(source.path)));
  loaded.settings.load = options_for(reading, std::move(loaded.settings.load));
  SourceSearch search(project, source, recorder);  // NOLINT(misc-const-correctness): loads use it.
  MESHKILN_TRY(loaded.model,
               load_in_project(project, search, loaded.settings.load, recorder, executor));
  loaded.side_files.renamed = search.renamed();
  record_missing_files(project, source, loaded);
  offer_settings_for_missing_textures(loaded.model.warnings);

  MESHKILN_CHECK(edit_clips_first(loaded, project.options.limits));
  const ProcessOptions& steps = loaded.settings.process;
  if (!steps.drop.patterns.empty() || steps.degenerates) {
    MESHKILN_CHECK(process_before_ids(project, source, loaded, executor));
  }
  for (Diagnostic& hazard : find_hazards(loaded.model.scene, loaded.settings.max_joints)) {
    hazard.where.file = source.path;
    loaded.model.warnings.push_back(std::move(hazard));
  }
  list_with_shared_images(project, source, recorder, loaded);
  return loaded;
}

Result<void> finish_processing(LoadedSource& loaded, const Limits& limits,
                               const Executor& executor) {
  if (loaded.processed && !loaded.profile_steps) return {};
  ProcessOptions steps = std::exchange(loaded.profile_steps, {}).value_or(loaded.settings.process);
  steps.executor = &executor;
  steps.limits = limits;
  // `apply_material_settings` sets them. If it has yet to, any material may come to need tangents.
  if (loaded.assets.bindings.empty() && gives_normal_map(steps.materials))
    steps.tangents.only_where_needed = false;
  steps.materials.clear();
  if (!loaded.takes.empty()) loaded.model.scene.clips = std::exchange(loaded.takes, {});
  MESHKILN_TRY(loaded.processed, process(loaded.model.scene, steps));
  for (Diagnostic& warning : loaded.processed->warnings) {
    if (warning.code == Code::up_axis_guessed) {
      warning.hint =
          R"(check the result, and state the axis in the settings: "assume": {"up": ...})";
    }
    loaded.model.warnings.push_back(std::move(warning));
  }
  return {};
}

Result<void> unless_allowed(const Diagnostic& warning, const Settings& settings) {
  if (settings.allows(warning.code)) return {};
  Diagnostic error = warning;
  error.severity = Severity::error;
  if (is_allowable(error.code)) {
    error.hint +=
        fmt::format(R"(; or add the setting "allow": ["{}"] to a sidecar or meshkiln.json)",
                    name_of(error.code));
  }
  return fail(std::move(error));
}

Result<void> check_warnings(const LoadedSource& loaded, Stage stage) {
  for (const Diagnostic& warning : loaded.model.warnings) {
    const bool breaks = fails_a_cook(warning.code) && !is_recorded(warning, loaded.side_files);
    if (loaded.settings.strict || (breaks && stage == Stage::cook)) {
      MESHKILN_CHECK(unless_allowed(warning, loaded.settings));
    }
  }
  return {};
}

}  // namespace meshkiln
