#pragma once

#include <string>
#include <string_view>

#include "core/paths.hpp"
#include "core/platform/entries.hpp"
#include "meshkiln/file_system.hpp"

namespace meshkiln {

/// Whether `path` is a regular file on the disk, neither hidden nor a link, in the model's own
/// folder. Such a place is allowed wherever that folder leads, which one system call tells.
/// Resolving both paths, as `AllowedRoots` does, takes a quarter of the time of loading a small
/// model.
[[nodiscard]] inline bool lies_beside(const FileSystem& files, const std::string& path,
                                      std::string_view model_path) {
  return dynamic_cast<const DiskFileSystem*>(&files) != nullptr &&
         folder_of(path) == folder_of(model_path) && !file_name_of(path).starts_with('.') &&
         path.find_first_of(std::string_view("\0\\", 2)) == std::string::npos &&
         platform::is_plain_file(path);
}

}  // namespace meshkiln
