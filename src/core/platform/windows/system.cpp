#include "core/platform/windows/system.hpp"

#include <algorithm>

#include "core/paths.hpp"

namespace meshkiln::platform {

std::error_code last_error() { return {static_cast<int>(GetLastError()), std::system_category()}; }

bool means_absent(std::error_code error) {
  const int number = error.value();
  return number == ERROR_FILE_NOT_FOUND || number == ERROR_PATH_NOT_FOUND ||
         number == ERROR_INVALID_NAME || number == ERROR_FILENAME_EXCED_RANGE ||
         number == ERROR_DIRECTORY || number == ERROR_DELETE_PENDING;
}

std::wstring widen(std::string_view text, UINT code_page) {
  const int size = static_cast<int>(text.size());
  std::wstring wide(text.size(), L'\0');
  wide.resize(MultiByteToWideChar(code_page, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string narrow(std::wstring_view text) {
  const int size = static_cast<int>(text.size());
  std::string bytes(text.size() * 3, '\0');
  bytes.resize(
      WideCharToMultiByte(CP_UTF8, 0, text.data(), size, bytes.data(), size * 3, nullptr, nullptr));
  return bytes;
}

std::wstring long_path(const std::string& path) {
  // No file can have this name.
  if (path.find('\0') != std::string::npos) return L"<";
  // The system is asked only where the path starts, since it would alter the names that follow.
  const std::string given = from_windows_path(path);
  const bool has_drive = given.size() > 1 && given[1] == ':';
  const std::size_t start = has_drive ? 2 : given.starts_with('/') ? 1 : 0;
  std::string whole = given;
  if (root_of(given).size() < 2) {
    const std::wstring base = widen(given.substr(0, start) + ".");
    std::wstring full(GetFullPathNameW(base.c_str(), 0, nullptr, nullptr), L'\0');
    full.resize(
        GetFullPathNameW(base.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr));
    whole = plain_path(full) + '/' + given.substr(start);
  }
  whole = normalize_path(whole);
  if (root_of(whole) == whole) whole = join_paths(whole, "");
  std::ranges::replace(whole, '/', '\\');
  return widen(whole.starts_with('\\') ? R"(\\?\UNC)" + whole.substr(1) : R"(\\?\)" + whole);
}

std::string plain_path(std::wstring_view path) { return from_windows_path(narrow(path)); }

Handle open_shared(const std::string& path, DWORD access, DWORD disposition) {
  constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  // Without this flag, a folder cannot be opened.
  const DWORD flags =
      disposition == OPEN_EXISTING ? FILE_FLAG_BACKUP_SEMANTICS : FILE_ATTRIBUTE_NORMAL;
  std::wstring name = long_path(path);
  Handle file(CreateFileW(name.c_str(), access, share_all, nullptr, disposition, flags, nullptr));
  // Freeing memory may change the error.
  const DWORD error = GetLastError();
  std::wstring().swap(name);
  SetLastError(error);
  return file;
}

}  // namespace meshkiln::platform
