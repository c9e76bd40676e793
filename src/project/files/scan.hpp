#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "meshkiln/result.hpp"

namespace meshkiln {

/// Where a cook writes unless told otherwise, within the project.
inline constexpr std::string_view default_output_name = ".cooked";

struct ScanOptions {
  bool recursive = true;
  /// A folder to leave out, relative to the root.
  std::string skip{};
};

struct UnlistedFolder {
  std::string path{};
  /// Its file is as the user would type it.
  Diagnostic error{};
};

/// Paths are relative to the root.
struct Scan {
  /// Sorted.
  std::vector<std::string> files{};
  /// In no order, and without the root.
  std::vector<std::string> folders{};
  /// Half-written sidecars.
  std::vector<std::string> temporaries{};
  /// Sorted. What is in them is not known to be gone.
  std::vector<UnlistedFolder> unlisted{};
};

/// The files below `root`, leaving out hidden ones and what lies behind links to folders.
/// Fails with `file_not_found` or `read_failed` unless `root` is a folder that can be listed.
[[nodiscard]] Result<Scan> scan_folder(const std::string& root, const ScanOptions& options);

/// The project around a file or folder.
struct Surroundings {
  /// The nearest folder with a project file, else with cooked output, else the folder itself.
  std::string root{};
  bool marked = false;
  /// The file or folder, relative to the root.
  std::string within{};
  bool is_folder = false;

  /// Whether a path within the project is the file, or lies below the folder.
  [[nodiscard]] bool covers(std::string_view path) const;
  /// Whether it covers that folder, or lies in it.
  [[nodiscard]] bool overlaps(std::string_view folder) const;
};

/// Fails with `empty_path` or `file_not_found`.
[[nodiscard]] Result<Surroundings> find_project(const std::string& path);

/// The same for a path that should be a folder. If it is none, or is the root, it stays as typed.
[[nodiscard]] Surroundings project_of_folder(const std::string& folder);

/// `path` relative to `root`, links resolved. Neither need exist.
[[nodiscard]] std::string path_within(const std::string& root, const std::string& path);

}  // namespace meshkiln
