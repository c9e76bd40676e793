#include "project/files/scan.hpp"

#include <algorithm>
#include <filesystem>

#include "core/native_path.hpp"
#include "core/paths.hpp"
#include "input/allowed_roots.hpp"
#include "project/files/project_files.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

fs::path native_folder(const std::string& path) { return to_native(path.empty() ? "." : path); }

std::error_code list_folder(const std::string& root, const std::string& folder, Scan& scan,
                            std::vector<std::string>& folders) {
  std::error_code error;
  for (fs::directory_iterator entry(native_folder(join_paths(root, folder)), error), end;
       !error && entry != end; entry.increment(error)) {
    const std::string name = from_native(entry->path().filename());
    std::error_code ignored;
    if (name.starts_with('.')) {
      const bool ours = is_temporary(name) && name.find(sidecar_suffix) != std::string::npos;
      if (ours) scan.temporaries.push_back(join_paths(folder, name));
    } else if (!entry->is_directory(ignored)) {
      scan.files.push_back(join_paths(folder, name));
    } else if (!entry->is_symlink(ignored)) {
      folders.push_back(join_paths(folder, name));
    }
  }
  return error;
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
fs::path nearest_with(fs::path start, std::string_view name, bool visibly) {
  std::error_code ignored;
  for (; !fs::exists(start / name, ignored); start = start.parent_path()) {
    const bool hidden = from_native(start.filename()).starts_with('.');
    if (!start.has_relative_path() || (visibly && hidden)) return {};
  }
  return start;
}

/// Relative to the current folder if it lies within it.
std::string as_typed(const fs::path& folder) {
  const std::string relative = path_within("", from_native(folder));
  return is_outside(relative) ? from_native(folder) : relative;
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
  std::error_code error;
  const fs::path target = fs::absolute(native_folder(path), error);
  const fs::path relative = fs::relative(target, fs::absolute(native_folder(root), error), error);
  return normalize_path(from_native(relative.empty() ? target : relative));
}

Result<Surroundings> find_project(const std::string& path) {
  if (path.empty()) return fail(Code::empty_path, "the path is empty");
  std::error_code error;
  const fs::file_status status = fs::status(to_native(path), error);
  const bool is_folder = fs::is_directory(status);
  const std::string folder(is_folder ? std::string_view(path) : folder_of(path));
  const fs::path real = fs::canonical(native_folder(folder), error);
  if (error || !fs::exists(status)) {
    return fail(Code::file_not_found, "there is no such file or folder", {.file = path});
  }

  fs::path root = nearest_with(real, project_file_name, is_folder);
  if (root.empty()) root = nearest_with(real, default_output_name, is_folder);
  Surroundings found{.marked = !root.empty(), .is_folder = is_folder};
  if (!found.marked) root = real;
  found.root = as_typed(root);
  found.within = normalize_path(from_native(real.lexically_relative(root)));
  if (!is_folder) found.within = join_paths(found.within, file_name_of(path));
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
