#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace meshkiln::platform {

/// Owns a handle. Either of the system's two ways to say "none" makes an empty one.
class Handle {
 public:
  Handle() = default;
  explicit Handle(HANDLE handle) : handle_(handle == INVALID_HANDLE_VALUE ? nullptr : handle) {}
  Handle(Handle&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Handle() { close(); }

  explicit operator bool() const { return handle_ != nullptr; }
  [[nodiscard]] HANDLE get() const { return handle_; }
  bool close() { return handle_ == nullptr || CloseHandle(std::exchange(handle_, nullptr)) != 0; }

 private:
  HANDLE handle_ = nullptr;
};

[[nodiscard]] std::error_code last_error();

/// Whether the error says that a path leads to nothing.
[[nodiscard]] bool means_absent(std::error_code error);

[[nodiscard]] inline std::uint64_t joined(DWORD high, DWORD low) {
  return std::uint64_t{high} << 32 | low;
}

/// To and from UTF-16. `narrow` gives UTF-8.
[[nodiscard]] std::wstring widen(std::string_view text, UINT code_page = CP_UTF8);
[[nodiscard]] std::string narrow(std::wstring_view text);

/// The absolute, prefixed form that is not bound to 260 characters, and in which a name such as
/// "aux.obj" or "a." is that of a file.
[[nodiscard]] std::wstring long_path(const std::string& path);

/// The reverse: without the prefix, and with forward slashes.
[[nodiscard]] std::string plain_path(std::wstring_view path);

/// Opens a file or folder as POSIX does: others may read, write, rename and delete it meanwhile.
/// If the handle is empty, `last_error` says why.
[[nodiscard]] Handle open_shared(const std::string& path, DWORD access,
                                 DWORD disposition = OPEN_EXISTING);

}  // namespace meshkiln::platform
