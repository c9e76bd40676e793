#include "core/platform/entries.hpp"

#include <memory>

#include "core/paths.hpp"
#include "core/platform/windows/system.hpp"

namespace meshkiln::platform {
namespace {

/// Of what the path leads to.
std::optional<BY_HANDLE_FILE_INFORMATION> status_at(const std::string& path) {
  const Handle file = open_shared(path, FILE_READ_ATTRIBUTES);
  BY_HANDLE_FILE_INFORMATION status{};
  if (!file || GetFileInformationByHandle(file.get(), &status) == 0) return std::nullopt;
  return status;
}

/// Of the entry itself, even if it is a link.
bool has_attribute(const std::string& path, DWORD attribute) {
  const DWORD attributes = GetFileAttributesW(long_path(path).c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute) != 0;
}

std::string path_of(const Handle& file) {
  std::wstring path(GetFinalPathNameByHandleW(file.get(), nullptr, 0, 0) + 1, L'\0');
  const DWORD size =
      GetFinalPathNameByHandleW(file.get(), path.data(), static_cast<DWORD>(path.size()), 0);
  path.resize(size < path.size() ? size : 0);
  return plain_path(path);
}

using Listing = std::unique_ptr<void, decltype(&FindClose)>;

Listing find_first(const std::wstring& pattern, WIN32_FIND_DATAW& entry) {
  const HANDLE found =
      FindFirstFileExW(pattern.c_str(), FindExInfoBasic, &entry, FindExSearchNameMatch, nullptr, 0);
  return {found == INVALID_HANDLE_VALUE ? nullptr : found, &FindClose};
}

/// Whether the entry of this name in the path's folder is what the path leads to.
bool leads_to(const std::string& path, std::string_view name) {
  return real_path(path) == join_paths(real_path(std::string(folder_of(path))), name);
}

}  // namespace

FileKind kind_at(const std::string& path) {
  const Handle file = open_shared(path, FILE_READ_ATTRIBUTES);
  if (!file) return FileKind::missing;
  BY_HANDLE_FILE_INFORMATION status{};
  if (GetFileType(file.get()) != FILE_TYPE_DISK ||
      GetFileInformationByHandle(file.get(), &status) == 0) {
    return FileKind::other;
  }
  return (status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? FileKind::folder
                                                                   : FileKind::file;
}

std::optional<std::uint64_t> size_at(const std::string& path) {
  const auto status = status_at(path);
  if (!status || (status->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) return std::nullopt;
  return joined(status->nFileSizeHigh, status->nFileSizeLow);
}

bool forbids_writing(const std::string& path) {
  const auto status = status_at(path);
  return status && (status->dwFileAttributes & FILE_ATTRIBUTE_READONLY) != 0;
}

bool are_one_file(const std::string& path, const std::string& other) {
  const auto a = status_at(path);
  const auto b = status_at(other);
  if (!a || !b || a->dwVolumeSerialNumber != b->dwVolumeSerialNumber) return false;
  const std::uint64_t index = joined(a->nFileIndexHigh, a->nFileIndexLow);
  if (index != joined(b->nFileIndexHigh, b->nFileIndexLow)) return false;
  // WebDAV and some virtual drives number no file.
  return index != 0 || real_path(path) == real_path(other);
}

// Being a reparse point does not make a link: the files of a cloud drive are such points too.
bool is_link(const std::string& path) {
  if (kind_at(path) == FileKind::missing) return has_attribute(path, FILE_ATTRIBUTE_REPARSE_POINT);
  return !leads_to(path, stored_name(path));
}

bool is_plain_file(const std::string& path) {
  return kind_at(path) == FileKind::file && leads_to(path, file_name_of(path));
}

std::string real_path(const std::string& path) {
  std::string head = plain_path(long_path(path));
  std::string tail;
  for (;; head.resize(folder_of(head).size())) {
    if (const Handle file = open_shared(head, FILE_READ_ATTRIBUTES)) {
      // Some RAM disks cannot tell, and neither can Wine if the path is long.
      if (const std::string real = path_of(file); !real.empty()) return normalize_path(real + tail);
      if (has_attribute(head, FILE_ATTRIBUTE_REPARSE_POINT)) return {};
    } else if (!means_absent(last_error())) {
      return {};
    }
    if (head == root_of(head)) return normalize_path(head + tail);
    tail.insert(0, '/' + stored_name(head));
  }
}

std::string stored_name(const std::string& path) {
  const std::string_view name = file_name_of(path);
  const bool is_pattern = name.find_first_of("*?<>\"") != std::string_view::npos;
  WIN32_FIND_DATAW entry;
  return !is_pattern && find_first(long_path(path), entry) ? narrow(entry.cFileName)
                                                           : std::string(name);
}

std::filesystem::path path_for_streams(const std::string& path) { return long_path(path); }

std::error_code visit_folder(const std::string& folder,
                             const std::function<void(FolderEntry)>& visit) {
  const std::wstring pattern = long_path(join_paths(folder, "*"));
  WIN32_FIND_DATAW entry;
  const Listing listing = find_first(pattern, entry);
  if (!listing) {
    const std::error_code error = last_error();
    const FileKind kind = kind_at(folder);
    if (kind == FileKind::missing) return make_error_code(std::errc::no_such_file_or_directory);
    // The top of an empty drive has not even the two dots.
    return kind == FileKind::folder && means_absent(error) ? std::error_code() : error;
  }
  do {
    std::string name = narrow(entry.cFileName);
    if (name == "." || name == "..") continue;
    const bool is_folder = (entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
    const bool is_linked = is_folder &&
                           (entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
                           is_link(join_paths(folder, name));
    visit({std::move(name), is_folder, is_linked});
  } while (FindNextFileW(listing.get(), &entry) != 0);
  return GetLastError() == ERROR_NO_MORE_FILES ? std::error_code() : last_error();
}

bool make_folder(const std::string& path, std::error_code& error) {
  const std::wstring name = long_path(path);
  const bool made = CreateDirectoryW(name.c_str(), nullptr) != 0;
  error = last_error();
  if (made || kind_at(path) == FileKind::folder) error.clear();
  return made;
}

bool remove_entry(const std::string& path) {
  const std::wstring name = long_path(path);
  if (has_attribute(path, FILE_ATTRIBUTE_DIRECTORY)) return RemoveDirectoryW(name.c_str()) != 0;
  // Whether a read-only file may go is for the caller to decide, as it is on POSIX.
  if (has_attribute(path, FILE_ATTRIBUTE_READONLY))
    SetFileAttributesW(name.c_str(), FILE_ATTRIBUTE_NORMAL);
  return DeleteFileW(name.c_str()) != 0;
}

void copy_permissions(const std::string& /*from*/, const std::string& /*to*/) {}

}  // namespace meshkiln::platform
