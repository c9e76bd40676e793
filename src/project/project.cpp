#include "project/project.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "core/native_path.hpp"
#include "core/parallel.hpp"
#include "core/paths.hpp"
#include "core/try.hpp"
#include "formats/table.hpp"
#include "project/identity/claims.hpp"
#include "project/identity/moves.hpp"
#include "project/parent_loops.hpp"

namespace meshkiln {
namespace {

/// Enough that a task is worth handing to a thread.
constexpr std::size_t sidecars_per_task = 32;

bool looks_like_image(std::string_view path) {
  constexpr std::array<std::string_view, 10> extensions{".png", ".jpg", ".jpeg", ".webp", ".ktx2",
                                                        ".tga", ".bmp", ".psd",  ".gif",  ".hdr"};
  return std::ranges::count(extensions, extension_of(path)) != 0;
}

Result<Json> read_defaults(const Project& project) {
  const ProjectFiles& files = project.files;
  const std::string name(project_file_name);
  if (files.kind(name) == FileKind::missing) return Json{.type = Json::Type::object};
  return files.read(name)
      .and_then([&](const Bytes& bytes) { return read_project_file(bytes, name); })
      .map_error([&](const Diagnostic& error) { return files.located(error, {}); });
}

enum class Role : std::uint8_t { model, image, orphan };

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
  if (!named.empty() && !exists(named)) found.push_back({Role::model, true, {named}});
  for (const std::string& path : files) {
    if (path == named || format_by_extension(path, built_in) != nullptr) {
      found.push_back({Role::model, exists(sidecar_path(path)), {path}});
    } else if (path.ends_with(sidecar_suffix)) {
      std::string source = path.substr(0, path.size() - sidecar_suffix.size());
      if (!exists(source)) found.push_back({Role::orphan, true, {std::move(source)}});
    } else if (const bool has = exists(sidecar_path(path)); has || looks_like_image(path)) {
      found.push_back({Role::image, has, {path}});
    }
  }
  return found;
}

void file_under_role(Found found, Project& project) {
  Source& source = found.source;
  if (found.role == Role::model) {
    project.models.push_back(std::move(source));
  } else if (found.role == Role::image) {
    std::string path = source.path;
    project.images.emplace(std::move(path), std::move(source));
  } else if (source.standing == Standing::own) {
    project.orphans.push_back(std::move(source));
  }
}

}  // namespace

Source read_source(const ProjectFiles& files, std::string path) {
  Source source{.path = std::move(path)};
  const std::string file = sidecar_path(source.path);
  const Result<Bytes> bytes = files.read(file);
  // A new sidecar is not flushed, so a power loss can leave it empty.
  if (bytes ? bytes->empty() : bytes.error().code == Code::file_not_found) return source;
  Result<Sidecar> sidecar = bytes.and_then([&](const Bytes& b) { return parse_sidecar(b, file); });
  if (sidecar) {
    source.standing = Standing::own;
    source.sidecar = std::move(*sidecar);
  } else {
    source.error = std::move(sidecar.error());
  }
  return source;
}

Source& Project::image(const std::string& path) {
  const auto [entry, is_new] = images.try_emplace(path);
  if (is_new) entry->second = read_source(files, path);
  return entry->second;
}

Source Project::copy_of_image(const std::string& path) {
  const std::scoped_lock lock(images_mutex);
  return image(path);
}

Json Project::settings_of(const Source& source) const {
  return merge_settings(defaults, source.sidecar.settings);
}

Result<std::unique_ptr<Project>> open_project(const ProjectOptions& options,
                                              const Executor& executor) {
  auto project = std::make_unique<Project>(options);
  MESHKILN_TRY(Scan scan, scan_folder(options.root, options.scan));
  project->temporaries = std::move(scan.temporaries);
  project->warnings = std::move(scan.warnings);
  MESHKILN_TRY(project->defaults, read_defaults(*project));

  std::vector<Found> found = classify(scan.files, options.named);
  parallel_ranges(executor, found.size(), sidecars_per_task, [&](std::size_t i, std::size_t end) {
    for (; i < end; ++i) {
      Source& source = found[i].source;
      if (found[i].has_sidecar) source = read_source(project->files, std::move(source.path));
    }
  });
  for (Found& item : found) file_under_role(std::move(item), *project);
  std::ranges::sort(project->models, {}, &Source::path);

  settle_claims(*project);
  adopt_orphans(*project, executor);
  refuse_parent_loops(*project);
  return project;
}

Result<std::unique_ptr<Project>> open_one_model(const ProjectOptions& options) {
  auto project = std::make_unique<Project>(options);
  MESHKILN_TRY(project->defaults, read_defaults(*project));
  project->models.push_back(read_source(project->files, options.named));
  return project;
}

void remove_temporaries(const Project& project) {
  std::error_code ignored;
  for (const std::string& path : project.temporaries) {
    std::filesystem::remove(to_native(project.files.on_disk(path)), ignored);
  }
}

}  // namespace meshkiln
