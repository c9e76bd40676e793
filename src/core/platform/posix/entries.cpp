// What a load asks goes to the system directly: `std::filesystem` takes as long again to split each
// path into its parts.

#include "core/platform/entries.hpp"

#include <dirent.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "core/paths.hpp"

namespace meshkiln::platform {
namespace {

namespace fs = std::filesystem;

const char* or_current(const std::string& path) { return path.empty() ? "." : path.c_str(); }

}  // namespace

FileKind kind_at(const std::string& path) {
  struct stat status {};
  if (path.find('\0') != std::string::npos || stat(or_current(path), &status) != 0)
    return FileKind::missing;
  if (S_ISREG(status.st_mode)) return FileKind::file;
  return S_ISDIR(status.st_mode) ? FileKind::folder : FileKind::other;
}

std::optional<std::uint64_t> size_at(const std::string& path) {
  std::error_code error;
  const std::uint64_t bytes = fs::file_size(path, error);
  return error ? std::nullopt : std::optional(bytes);
}

bool forbids_writing(const std::string& path) {
  using enum fs::perms;
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  return !error && (status.permissions() & (owner_write | group_write | others_write)) == none;
}

bool are_one_file(const std::string& path, const std::string& other) {
  std::error_code error;
  return fs::equivalent(path, other, error);
}

bool is_link(const std::string& path) {
  std::error_code error;
  return fs::is_symlink(path, error);
}

bool is_plain_file(const std::string& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

std::string real_path(const std::string& path) {
  const std::unique_ptr<char, void (*)(void*)> whole(realpath(or_current(path), nullptr),
                                                     std::free);
  if (whole) return whole.get();
  if (errno != ENOENT && errno != ENOTDIR) return {};
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(or_current(path), error), error);
  return error ? std::string() : real.generic_string();
}

std::string stored_name(const std::string& path) {
  const bool may_differ = names_ignore_case && !is_link(path);
  const std::string real = may_differ ? real_path(path) : std::string();
  return std::string(file_name_of(real.empty() ? path : real));
}

fs::path path_for_streams(const std::string& path) { return path; }

std::error_code visit_folder(const std::string& folder,
                             const std::function<void(FolderEntry)>& visit) {
  if (folder.find('\0') != std::string::npos)
    return make_error_code(std::errc::no_such_file_or_directory);
  const std::unique_ptr<DIR, int (*)(DIR*)> entries(opendir(or_current(folder)), closedir);
  while (entries) {
    errno = 0;
    const dirent* entry = readdir(entries.get());
    if (entry == nullptr) break;
    FolderEntry found{entry->d_name, entry->d_type == DT_DIR};
    if (found.name == "." || found.name == "..") continue;
    if (entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN) {
      const std::string path = join_paths(folder, "./" + found.name);
      found.is_folder = kind_at(path) == FileKind::folder;
      found.is_linked_folder = found.is_folder && is_link(path);
    }
    visit(std::move(found));
  }
  return {errno, std::generic_category()};
}

bool make_folder(const std::string& path, std::error_code& error) {
  return fs::create_directory(path, error);
}

bool remove_entry(const std::string& path) {
  std::error_code error;
  return fs::remove(path, error);
}

void copy_permissions(const std::string& from, const std::string& to) {
  std::error_code error;
  const fs::file_status status = fs::status(from, error);
  if (!error) fs::permissions(to, status.permissions(), error);
}

}  // namespace meshkiln::platform
