#include "core/platform/entries.hpp"

#include <filesystem>

#include "core/paths.hpp"

namespace meshkiln::platform {
namespace {

namespace fs = std::filesystem;

fs::path or_current(const std::string& path) { return path.empty() ? "." : path; }

}  // namespace

FileKind kind_at(const std::string& path) {
  if (path.find('\0') != std::string::npos) return FileKind::missing;
  std::error_code error;
  const fs::file_status status = fs::status(or_current(path), error);
  if (fs::is_regular_file(status)) return FileKind::file;
  if (fs::is_directory(status)) return FileKind::folder;
  return fs::exists(status) ? FileKind::other : FileKind::missing;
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
  std::error_code error;
  return fs::is_regular_file(fs::symlink_status(path, error));
}

std::string real_path(const std::string& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(or_current(path), error);
  fs::path real = fs::canonical(absolute, error);
  if (error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory) {
    real = fs::weakly_canonical(absolute, error);
  }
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
  std::error_code error;
  for (fs::directory_iterator entry(or_current(folder), error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code ignored;
    const bool is_folder = entry->is_directory(ignored);
    visit({entry->path().filename().string(), is_folder, is_folder && entry->is_symlink(ignored)});
  }
  return error;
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
