#include "project/files/scan.hpp"

#include <algorithm>

#include "core/paths.hpp"
#include "core/platform/entries.hpp"
#include "input/allowed_roots.hpp"
#include "project/files/project_files.hpp"

namespace meshkiln {
namespace {

std::error_code list_folder(const std::string& root, const std::string& folder, Scan& scan,
                            std::vector<std::string>& folders) {
  return platform::visit_folder(join_paths(root, folder), [&](const platform::FolderEntry& entry) {
    const std::string& name = entry.name;
    if (name.starts_with('.')) {
      const bool ours = is_temporary(name) && name.find(sidecar_suffix) != std::string::npos;
      if (ours) scan.temporaries.push_back(join_paths(folder, name));
    } else if (!entry.is_folder) {
      scan.files.push_back(join_paths(folder, name));
    } else if (!entry.is_linked_folder) {
      folders.push_back(join_paths(folder, name));
    }
  });
}

Diagnostic unlisted(const std::string& folder, const std::error_code& error) {
  if (error == std::errc::no_such_file_or_directory) {
    return diagnose(Code::file_not_found, "there is no such file or folder", {.file = folder});
  }
  return diagnose(
      Code::read_failed,
      Description{.message = "cannot list it: " + error.message(),
                  .expected = "a folder that can be listed",
                  .hint = "check that the path is that of a folder, and its permissions"},
      {.file = folder});
}

/// The system keeps these at the top of a drive, and lets no user in.
bool is_system_folder(std::string_view name) {
  return name == "lost+found" || name == "System Volume Information";
}

/// The nearest folder at or above `start` with an entry of this name, or empty. With `visibly`,
/// only one whose scan would reach `start`.
std::string nearest_with(std::string_view start, std::string_view name, bool visibly) {
  for (; platform::kind_at(join_paths(start, name)) == FileKind::missing;
       start = folder_of(start)) {
    if (start == root_of(start) || (visibly && file_name_of(start).starts_with('.'))) return {};
  }
  return std::string(start);
}

/// Relative to the current folder if it lies within it.
std::string as_typed(const std::string& folder) {
  const std::string relative = path_within("", folder);
  return is_outside(relative) ? folder : relative;
}

}  // namespace

Result<Scan> scan_folder(const std::string& root, const ScanOptions& options) {
  Scan scan;
  std::vector<std::string> folders;
  if (const auto error = list_folder(root, "", scan, folders)) return fail(unlisted(root, error));
  while (options.recursive && !folders.empty()) {
    const std::string folder = std::move(folders.back());
    folders.pop_back();
    if (folder == options.skip) continue;
    scan.folders.push_back(folder);
    const std::error_code error = list_folder(root, folder, scan, folders);
    if (error && !is_system_folder(file_name_of(folder))) {
      scan.unlisted.push_back({folder, unlisted(join_paths(root, folder), error)});
    }
  }
  std::ranges::sort(scan.unlisted, {}, &UnlistedFolder::path);
  std::ranges::sort(scan.files);
  return scan;
}

std::string path_within(const std::string& root, const std::string& path) {
  const std::string target = platform::real_path(path);
  const std::string start = platform::real_path(root);
  if (target.empty()) return normalize_path(join_paths(platform::real_path(""), path));
  return start.empty() ? normalize_path(target) : relative_path(start, target);
}

Result<Surroundings> find_project(const std::string& path) {
  if (path.empty()) return fail(Code::empty_path, "the path is empty");
  const FileKind kind = platform::kind_at(path);
  const bool is_folder = kind == FileKind::folder;
  const std::string folder(is_folder ? std::string_view(path) : folder_of(path));
  const std::string real = platform::real_path(folder);
  if (real.empty() || kind == FileKind::missing) {
    return fail(Code::file_not_found, "there is no such file or folder", {.file = path});
  }

  std::string root = nearest_with(real, project_file_name, is_folder);
  if (root.empty()) root = nearest_with(real, default_output_name, is_folder);
  Surroundings found{.marked = !root.empty(), .is_folder = is_folder};
  if (!found.marked) root = real;
  found.root = as_typed(root);
  found.within = relative_path(root, real);
  if (!is_folder) found.within = join_paths(found.within, platform::stored_name(path));
  return found;
}

Surroundings project_of_folder(const std::string& folder) {
  const Result<Surroundings> found = find_project(folder);
  if (found && found->is_folder && !found->within.empty()) return *found;
  return {.root = folder == "." ? "" : folder, .marked = found && found->marked, .is_folder = true};
}

bool Surroundings::covers(std::string_view path) const {
  return is_folder ? lies_in(path, within) : path == within;
}

bool Surroundings::overlaps(std::string_view folder) const {
  return covers(folder) || lies_in(within, folder);
}

}  // namespace meshkiln
