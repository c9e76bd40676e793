#pragma once

// Between the standard library's paths and the UTF-8 strings used inside.

#include <filesystem>
#include <string>
#include <string_view>

#include "core/paths.hpp"

namespace meshkiln {

[[nodiscard]] inline std::string from_native(const std::filesystem::path& path) {
#ifdef _WIN32
  // "D:a.obj" starts in the current folder of that drive.
  const bool starts_on_drive = path.has_root_name() && !path.has_root_directory();
  const std::u8string text = (starts_on_drive ? std::filesystem::absolute(path) : path).u8string();
  return from_windows_path({text.begin(), text.end()});
#else
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
#endif
}

[[nodiscard]] inline std::filesystem::path to_native(std::string_view path) {
  return std::u8string(path.begin(), path.end());
}

}  // namespace meshkiln
