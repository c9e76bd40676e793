#include "meshkiln/project/import.hpp"

#include <algorithm>
#include <array>

#include "core/budget.hpp"
#include "core/guard.hpp"
#include "core/native_path.hpp"
#include "core/parallel.hpp"
#include "core/paths.hpp"
#include "core/platform/entries.hpp"
#include "core/share_memory.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "project/output/recovery.hpp"
#include "project/sources/bridged.hpp"
#include "project/sources/imported_images.hpp"
#include "project/sources/material_settings.hpp"
#include "project/sources/open_project.hpp"
#include "project/sources/orphans.hpp"
#include "project/sources/references.hpp"
#include "project/sources/sidecar_update.hpp"

namespace meshkiln {
namespace {

class Importer {
 public:
  Importer(Project& project, const ImportOptions& options) : project_(project), options_(options) {}

  Result<ImportReport> run(const std::vector<Source*>& sources,
                           const std::vector<Source*>& images) {
    const Executor& executor = executor_or_default(options_.executor);
    ImportReport report;
    report.sources.resize(sources.size());
    const auto attempt = [&](std::size_t i) {
      report.sources[i] =
          import_one(*sources[i], sources.size() == 1 ? executor : serial_executor());
    };
    MESHKILN_CHECK(share_memory(options_.limits.memory_bytes, executor, sources.size(), attempt,
                                [&](std::size_t /*i*/) { return advance(sources.size()); }));

    for (Source* image : images) {
      if (image->sidecar_state == SidecarState::copied || image->joined) import_unused(*image);
    }

    const References references(project_);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      finish(report.sources[i], references.dangling(*sources[i], report.sources[i].warnings));
    }
    for (auto& image : images_) report.images.push_back(std::move(image.second));
    return report;
  }

 private:
  ImportedSource import_one(Source& source, const Executor& executor) {
    std::vector<Diagnostic> warnings;
    Result<ImportedSource> report =
        within_budget(options_.limits, [&] { return update(source, executor, warnings); });
    if (!report) {
      report = ImportedSource{.source = source.path,
                              .guid = source.has_ids() ? source.sidecar.guid : Guid{},
                              .outcome = ImportOutcome::failed,
                              .error = std::move(report.error())};
    }
    report->warnings.insert(report->warnings.end(), warnings.begin(), warnings.end());
    return std::move(*report);
  }

  Result<ImportedSource> update(Source& source, const Executor& executor,
                                std::vector<Diagnostic>& warnings) {
    if (options_.mode == ImportMode::check) MESHKILN_CHECK(check_own_sidecar(source));
    const Recorder recorder(project_.files);
    MESHKILN_TRY(LoadedSource loaded, load_source(project_, source, recorder, executor));
    loaded.settings.strict = loaded.settings.strict || options_.strict;
    MESHKILN_TRY(Identity identity,
                 identify({project_, source, loaded, recorder, executor}, options_.mappings));
    MESHKILN_CHECK(apply_material_settings(project_, source, recorder, loaded, identity));
    MESHKILN_CHECK(check_warnings(loaded, Stage::import));
    warnings = std::move(loaded.model.warnings);

    const Scene& scene = loaded.model.scene;
    for (std::size_t i = 0; i < loaded.image_paths.size(); ++i) {
      const TextureAsset& texture = loaded.assets.textures[i];
      if (loaded.image_paths[i].empty()) continue;
      MESHKILN_TRY(SharedTexture shared, share_texture(project_, loaded.image_paths[i],
                                                       scene[scene[texture.texture].image].data,
                                                       texture.use, options_.mode));
      note_image(std::move(shared.report));
    }
    // With the root known, "rock.obj" and "props/rock.obj" are different places.
    if (project_.options.bounded) identity.reconciled.sidecar.path = to_utf8(source.path);
    MESHKILN_TRY(ImportedSource report,
                 commit_sidecar(project_, source, std::move(identity.reconciled), options_.mode));
    warnings.insert(warnings.end(), identity.retirements.begin(), identity.retirements.end());
    return report;
  }

  /// No model has asked for it, but it must not go on holding the original's IDs, or a conflict.
  void import_unused(Source& image) {
    const Sidecar fresh{
        .guid = new_guid(), .importer = image.sidecar.importer, .settings = image.sidecar.settings};
    Result<ImportedSource> report = commit_sidecar(
        project_, image, {.sidecar = image.has_ids() ? image.sidecar : fresh}, options_.mode);
    note_image(report
                   ? std::move(*report)
                   : ImportedSource{.source = image.path,
                                    .outcome = ImportOutcome::failed,
                                    .error = project_.files.located(report.error(), image.path)});
  }

  /// Several models can each add a use to one image, in any order.
  void note_image(ImportedSource image) {
    if (image.outcome == ImportOutcome::unchanged) return;
    const std::scoped_lock lock(mutex_);
    ImportedSource& known = images_[image.source];
    for (Diagnostic& warning : image.warnings) warning = project_.files.located(warning, {});
    image.warnings.insert(image.warnings.end(), known.warnings.begin(), known.warnings.end());
    image.changes.insert(image.changes.end(), known.changes.begin(), known.changes.end());
    std::ranges::sort(image.changes, {}, &AssetChange::key);
    if (known.source.empty() || image.outcome != ImportOutcome::updated) {
      known = std::move(image);
    } else {
      known.changes = std::move(image.changes);
      known.warnings = std::move(image.warnings);
    }
  }

  Result<void> advance(std::size_t total) {
    const std::scoped_lock lock(mutex_);
    const float done = static_cast<float>(++done_) / static_cast<float>(total);
    if (!options_.progress || options_.progress(done)) return {};
    return fail(Code::cancelled, "the import was cancelled");
  }

  void finish(ImportedSource& report, std::vector<Diagnostic> dangling) const {
    for (Diagnostic& problem : dangling) {
      if (options_.mode == ImportMode::check && !report.error) {
        report.outcome = ImportOutcome::failed;
        report.error = std::move(problem);
      } else {
        problem.severity = Severity::warning;
        report.warnings.push_back(std::move(problem));
      }
    }
    for (Diagnostic& warning : report.warnings) {
      warning = project_.files.located(std::move(warning), report.source);
    }
    if (report.error)
      report.error = project_.files.located(std::move(*report.error), report.source);
  }

  Project& project_;
  const ImportOptions& options_;
  std::mutex mutex_;
  std::size_t done_ = 0;
  std::map<std::string, ImportedSource> images_;
};

constexpr std::array all_texture_uses{TextureUse::color, TextureUse::data, TextureUse::normal};

std::optional<TextureUse> parse_texture_use(std::string_view name) {
  for (const TextureUse use : all_texture_uses) {
    if (name_of(use) == name) return use;
  }
  return std::nullopt;
}

/// That of its first texture, if models have given it any.
TextureUse likely_use(const Source& image) {
  for (const TextureUse use : all_texture_uses) {
    if (image.sidecar.find(texture_key(use)) != nullptr) return use;
  }
  return TextureUse::color;
}

/// The images that are imported already, and those that this call asks for.
std::vector<ImportedSource> import_images(Project& project, const Surroundings& place,
                                          const ImportOptions& options) {
  std::vector<ImportedSource> reports;
  for (const auto& item : project.images) {
    const Source& image = item.second;
    if (!place.covers(image.path) || project.defaults.exclude(image.path)) continue;
    std::optional<TextureUse> use;
    if (is_image_path(image.path)) use = parse_texture_use(options.use);
    if (!use && !is_imported(project, image)) {
      if (place.is_folder) continue;
      use = likely_use(image);
    }
    const Result<ImportedImage> imported = within_budget(
        options.limits, [&] { return import_image(project, image.path, options.mode, use); });
    reports.push_back(
        imported ? imported->shared.report
                 : ImportedSource{.source = image.path,
                                  .outcome = ImportOutcome::failed,
                                  .error = project.files.located(imported.error(), image.path)});
    for (Diagnostic& warning : reports.back().warnings)
      warning = project.files.located(warning, {});
  }
  return reports;
}

Result<void> check_import_options(const Surroundings& place, const ImportOptions& options) {
  const bool is_model = !place.is_folder && !is_image_path(place.within);
  if (!is_model && (!options.mappings.empty() || !options.adopt.empty())) {
    return fail(InvalidArgument{"the path", place.is_folder ? "a folder" : "an image",
                                "a single model where IDs are handed over"});
  }
  if (options.use.empty()) return {};
  if (!parse_texture_use(options.use))
    return fail(InvalidArgument{"the use", "'" + options.use + "'", "color, data or normal"});
  if (!is_model) return {};
  return fail(InvalidArgument{"the path", "a model", "an image or a folder where a use is given"});
}

Result<ImportReport> import_within(Project& project, const Surroundings& place,
                                   const ImportOptions& options) {
  std::vector<Source*> sources;
  for (Source& model : project.models) {
    if (place.covers(model.path)) sources.push_back(&model);
  }
  const std::vector<ImportedSource> imported = import_images(project, place, options);
  std::vector<Source*> images;
  for (auto& item : project.images) {
    const bool ours = item.second.sidecar.importer == image_importer;
    if (ours && place.covers(item.first) && !project.defaults.exclude(item.first))
      images.push_back(&item.second);
  }
  MESHKILN_TRY(ImportReport report, Importer(project, options).run(sources, images));
  report.sources.insert(report.sources.end(), imported.begin(), imported.end());
  for (const UnlistedFolder& folder : project.unlisted) {
    if (!place.overlaps(folder.path)) continue;
    report.sources.push_back(
        {.source = folder.path, .outcome = ImportOutcome::failed, .error = folder.error});
  }
  std::ranges::stable_sort(report.sources, {}, &ImportedSource::source);
  report.excluded = excluded_in(project, place);
  warn_of_orphans(project, place, report.warnings);
  explain_strays(project, place, report.warnings);
  return report;
}

Result<ImportReport> import_adopting(Project& project, const Surroundings& place,
                                     const ImportOptions& options) {
  std::string gone = path_within(place.root, from_native(options.adopt));
  if (gone.ends_with(sidecar_suffix)) gone.resize(gone.size() - sidecar_suffix.size());
  Source& model = *std::ranges::find(project.models, place.within, &Source::path);
  const Result<bool> leaves_sidecar = hand_over(project, gone, model);
  if (!leaves_sidecar) return fail(project.files.located(leaves_sidecar.error(), model.path));
  MESHKILN_TRY(ImportReport report, import_within(project, place, options));
  if (*leaves_sidecar && options.mode == ImportMode::write && report.first_error() == nullptr) {
    // If it stays, the model now holds its GUID, and so it counts for nothing.
    platform::remove_entry(project.files.on_disk(sidecar_path(gone)));
  }
  return report;
}

Result<ImportReport> import_path(const std::string& path, const ImportOptions& options) {
  MESHKILN_TRY(const Surroundings place, find_project(path));
  MESHKILN_CHECK(check_import_options(place, options));
  const bool writes = options.mode == ImportMode::write;
  const platform::FolderLock lock = platform::lock_folder(
      place.root, writes ? platform::LockMode::exclusive : platform::LockMode::shared,
      options.on_wait);
  const Executor& executor = executor_or_default(options.executor);
  MESHKILN_TRY(const std::unique_ptr<Project> project,
               open_project({.root = place.root,
                             .scan = {.recursive = place.marked || place.is_folder},
                             .named = place.is_folder ? "" : place.within,
                             .bounded = place.marked,
                             .limits = options.limits,
                             .allowed_roots = options.allowed_roots,
                             .joins_conflicts = options.mode != ImportMode::check,
                             .assimp = options.assimp},
                            executor));
  const bool hands_over = !options.mappings.empty() || !options.adopt.empty();
  if (hands_over && project->defaults.exclude(place.within)) {
    return fail(
        InvalidArgument{"the model", "an excluded one", "a source where IDs are handed over"});
  }
  if (writes && lock) remove_temporaries(*project);
  if (options.out.empty()) {
    recover_from_default_output(*project, executor);
  } else {
    const Output output(from_native(options.out), executor);
    if (!output.catalog()) return fail(output.catalog().error());
    recover_sidecars(*project, output, executor);
  }
  return (options.adopt.empty() ? import_within : import_adopting)(*project, place, options);
}

}  // namespace

const Diagnostic* ImportReport::first_error() const {
  for (const auto* list : {&sources, &images}) {
    for (const ImportedSource& source : *list) {
      if (source.error) return &*source.error;
    }
  }
  return nullptr;
}

Result<ImportReport> import_sources(const std::filesystem::path& path,
                                    const ImportOptions& options) {
  return guarded([&] { return import_path(from_native(path), options); });
}

std::string_view name_of(Change change) {
  constexpr std::array<std::string_view, 5> names{"added", "removed", "renamed", "changed",
                                                  "restored"};
  return names[static_cast<std::size_t>(change)];
}

std::string_view name_of(ImportOutcome outcome) {
  constexpr std::array<std::string_view, 6> names{"unchanged", "created", "updated",
                                                  "moved",     "copied",  "failed"};
  return names[static_cast<std::size_t>(outcome)];
}

}  // namespace meshkiln
