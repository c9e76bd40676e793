#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "core/native_path.hpp"
#include "core/paths.hpp"
#include "meshkiln/file_system.hpp"

namespace meshkiln {

/// Whether `path` is a regular file on the disk, neither hidden nor a link, in the model's own
/// folder. Such a place is allowed wherever that folder leads, which one system call tells.
/// Resolving both paths, as `AllowedRoots` does, takes a quarter of the time of loading a small
/// model.
[[nodiscard]] inline bool lies_beside(const FileSystem& files, const std::string& path,
                                      std::string_view model_path) {
  std::error_code error;
  return dynamic_cast<const DiskFileSystem*>(&files) != nullptr &&
         folder_of(path) == folder_of(model_path) && !file_name_of(path).starts_with('.') &&
         path.find_first_of(std::string_view("\0\\", 2)) == std::string::npos &&
         std::filesystem::is_regular_file(std::filesystem::symlink_status(to_native(path), error));
}

}  // namespace meshkiln
