#include "project/sources/open_project.hpp"

#include <algorithm>
#include <array>

#include "assimp/child.hpp"
#include "core/native_path.hpp"
#include "core/parallel.hpp"
#include "core/paths.hpp"
#include "core/try.hpp"
#include "image/image_type.hpp"
#include "input/format_table.hpp"
#include "load/load.hpp"
#include "project/sources/bridged.hpp"
#include "project/sources/imported_images.hpp"
#include "project/sources/parent_loops.hpp"
#include "project/sources/source_search.hpp"

namespace meshkiln {
namespace {

/// Enough that a task is worth handing to a thread.
constexpr std::size_t sidecars_per_task = 32;

Result<void> check_defaults(const Project& project) {
  const std::optional<Diagnostic>& error = project.defaults.of("").error;
  if (error) return fail(project.files.located(*error, {}));
  return project.defaults.check_profile(project.options.profile);
}

enum class Role : std::uint8_t { model, bridged, image, orphan, none };

struct Found {
  Role role = Role::model;
  bool has_sidecar = false;
  Source source{};
};

std::vector<Found> classify(const std::vector<std::string>& files, const std::string& named) {
  const LoadOptions built_in;
  const auto exists = [&](const std::string& path) {
    return std::ranges::binary_search(files, path);
  };
  std::vector<Found> found;
  const Role named_role = is_image_path(named) ? Role::image : Role::model;
  if (!named.empty() && !exists(named)) found.push_back({named_role, true, {named}});
  for (const std::string& path : files) {
    if (path == named) {
      found.push_back({named_role, exists(sidecar_path(path)), {path}});
    } else if (format_by_extension(path, built_in) != nullptr) {
      found.push_back({Role::model, exists(sidecar_path(path)), {path}});
    } else if (path.ends_with(sidecar_suffix)) {
      std::string source = path.substr(0, path.size() - sidecar_suffix.size());
      if (!exists(source)) found.push_back({Role::orphan, true, {std::move(source)}});
    } else if (assimp::is_bridged(path)) {
      found.push_back({Role::bridged, exists(sidecar_path(path)), {path}});
    } else if (const bool has = exists(sidecar_path(path));
               has || type_claimed_by(path) != ImageType::unknown) {
      found.push_back({Role::image, has, {path}});
    }
  }
  return found;
}

/// A KMZ may hold only placemarks, which are no source.
bool is_only_a_map(const Project& project, const std::string& path) {
  if (extension_of(path) != ".kmz" || path == project.options.named) return false;
  LoadOptions options{.limits = project.options.limits};
  options.materials = false;
  const Result<Model> model = load_without_hazards(to_native(project.files.on_disk(path)), options);
  return model && model->scene.source.version.empty() && model->scene.nodes.empty();
}

void add_model(Source model, Project& project) {
  (project.defaults.exclude(model.path) ? project.excluded : project.models)
      .push_back(std::move(model));
}

void file_under_role(Found found, Project& project) {
  Source& source = found.source;
  if (found.role == Role::bridged && !is_bridged_source(project, source)) {
    if (!project.defaults.exclude(source.path)) project.strays.push_back(source.path);
    // Its sidecar may be that of a texture, or of a model that was imported by name.
    if (!found.has_sidecar) return;
    found.role = Role::image;
  }
  if (found.role == Role::model || found.role == Role::bridged) {
    add_model(std::move(source), project);
  } else if (found.role == Role::image) {
    std::string path = source.path;
    project.images.emplace(std::move(path), std::move(source));
  } else if (found.role == Role::orphan && source.sidecar_state == SidecarState::own) {
    project.orphans.push_back(std::move(source));
  }
}

}  // namespace

Result<std::unique_ptr<Project>> open_project(const ProjectOptions& options,
                                              const Executor& executor) {
  auto project = std::make_unique<Project>(options);
  MESHKILN_TRY(Scan scan, scan_folder(options.root, options.scan));
  project->temporaries = std::move(scan.temporaries);
  project->unlisted = std::move(scan.unlisted);
  MESHKILN_CHECK(check_defaults(*project));
  std::erase_if(project->unlisted, [&](const UnlistedFolder& folder) {
    return project->defaults.exclude(join_paths(folder.path, "*"));
  });

  std::vector<Found> found = classify(scan.files, options.named);
  parallel_ranges(executor, found.size(), sidecars_per_task, [&](std::size_t i, std::size_t end) {
    for (; i < end; ++i) {
      Source& source = found[i].source;
      if (found[i].has_sidecar) {
        source = project->read_source(std::move(source.path));
      } else if (is_only_a_map(*project, source.path)) {
        found[i].role = Role::none;
      }
    }
  });
  for (Found& item : found) file_under_role(std::move(item), *project);
  std::ranges::sort(project->models, {}, &Source::path);
  std::ranges::sort(project->excluded, {}, &Source::path);

  settle_claims(*project);
  adopt_with_strays(*project, executor);
  note_renamed_images(*project);
  refuse_parent_loops(*project);
  return project;
}

Result<std::unique_ptr<Project>> open_one_model(const ProjectOptions& options) {
  auto project = std::make_unique<Project>(options);
  MESHKILN_CHECK(check_defaults(*project));
  if (is_image_path(options.named) && !project->defaults.exclude(options.named)) {
    project->images.emplace(options.named, project->read_source(options.named));
  } else {
    add_model(project->read_source(options.named), *project);
  }
  return project;
}

}  // namespace meshkiln
