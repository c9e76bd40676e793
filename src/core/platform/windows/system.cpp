#include "core/platform/windows/system.hpp"

namespace meshkiln::platform {

std::error_code last_error() { return {static_cast<int>(GetLastError()), std::system_category()}; }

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
  const std::wstring given = widen(path.empty() ? "." : path);
  std::wstring full(GetFullPathNameW(given.c_str(), 0, nullptr, nullptr), L'\0');
  const DWORD size =
      GetFullPathNameW(given.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr);
  if (size == 0 || size >= full.size()) return given;
  full.resize(size);
  if (full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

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
