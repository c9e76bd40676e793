#pragma once

// The names in folders. Paths are UTF-8, and an empty one is the current folder.
//
// Ask these, and not <filesystem>, about the disk: on Windows, that fails on long paths and on
// names such as "aux.obj", and MinGW's knows neither links nor network shares.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <system_error>

#include "meshkiln/file_system.hpp"

namespace meshkiln::platform {

/// Whether this system's disks usually take a name in any letter case.
#if defined(_WIN32) || defined(__APPLE__)
inline constexpr bool names_ignore_case = true;
#else
inline constexpr bool names_ignore_case = false;
#endif

/// These follow links.
[[nodiscard]] FileKind kind_at(const std::string& path);
[[nodiscard]] std::optional<std::uint64_t> size_at(const std::string& path);
[[nodiscard]] bool forbids_writing(const std::string& path);
[[nodiscard]] bool are_one_file(const std::string& path, const std::string& other);

/// A symbolic link or a junction, wherever it leads.
[[nodiscard]] bool is_link(const std::string& path);

/// A regular file, and neither a link nor a second name that the system made up for one.
[[nodiscard]] bool is_plain_file(const std::string& path);

/// Absolute and without links, as far as it exists. Empty if the system cannot tell.
[[nodiscard]] std::string real_path(const std::string& path);

/// The last part of the path as its folder spells it. Unchanged if there is no such entry.
[[nodiscard]] std::string stored_name(const std::string& path);

/// The form in which the standard streams open any file.
[[nodiscard]] std::filesystem::path path_for_streams(const std::string& path);

struct FolderEntry {
  std::string name;
  /// Or a link to one.
  bool is_folder = false;
  bool is_linked_folder = false;
};

/// In any order.
[[nodiscard]] std::error_code visit_folder(const std::string& folder,
                                           const std::function<void(FolderEntry)>& visit);

/// Whether it made one. A folder that is there already is no error.
bool make_folder(const std::string& path, std::error_code& error);

/// Removes a file, a link or an empty folder, and returns whether it did. Windows may keep a file
/// that a program has open.
bool remove_entry(const std::string& path);

/// Does nothing on Windows, where a file has the permissions of its folder.
void copy_permissions(const std::string& from, const std::string& to);

}  // namespace meshkiln::platform
