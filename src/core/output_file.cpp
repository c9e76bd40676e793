#include "core/output_file.hpp"

#include <filesystem>
#include <system_error>

#include "core/budget.hpp"
#include "core/native_path.hpp"
#include "core/paths.hpp"
#include "core/platform/files.hpp"
#include "core/try.hpp"

namespace meshkiln {
namespace {

/// Temporary files and the folders made for them, removed unless the files were renamed into place.
struct Temporaries {
  std::vector<std::string> paths;
  /// Each comes after its parent.
  std::vector<std::filesystem::path> folders;

  ~Temporaries() {
    std::error_code ignored;
    for (const std::string& path : paths) std::filesystem::remove(to_native(path), ignored);
    // Only an empty folder can be removed.
    for (; !folders.empty(); folders.pop_back()) std::filesystem::remove(folders.back(), ignored);
  }
};

Result<void> prepare_target(const std::string& path, Temporaries& temporaries) {
  std::error_code error;
  const auto status = std::filesystem::status(to_native(path), error);
  if (std::filesystem::is_regular_file(status)) return {};
  if (std::filesystem::exists(status)) {
    return fail(Code::write_failed, "a folder or device is in its place", {.file = path});
  }
  const std::string_view folder = folder_of(path);
  if (folder.empty()) return {};
  std::vector<std::filesystem::path> missing;
  for (std::filesystem::path each = to_native(folder);
       each.has_relative_path() && !std::filesystem::is_directory(each, error);
       each = each.parent_path()) {
    missing.push_back(each);
  }
  for (; !missing.empty(); missing.pop_back()) {
    if (std::filesystem::create_directory(missing.back(), error))
      temporaries.folders.push_back(missing.back());
    if (!error) continue;
    return fail(Code::write_failed, "cannot create its folder: " + error.message(), {.file = path});
  }
  return {};
}

}  // namespace

Result<void> write_files(std::span<const OutputFile> files) {
  // Nothing is written that may lack something for which memory was refused.
  checkpoint();
  Temporaries temporaries;
  temporaries.paths.reserve(files.size());
  for (const OutputFile& file : files) {
    MESHKILN_CHECK(prepare_target(file.path, temporaries));
    MESHKILN_TRY(std::string temporary, platform::write_temporary(file.path, file.pieces));
    temporaries.paths.push_back(std::move(temporary));
  }
  // The last moment at which a stop leaves everything as it was.
  report_progress(1);
  for (auto& paths = temporaries.paths; !paths.empty(); paths.pop_back()) {
    MESHKILN_CHECK(platform::replace_file(paths.back(), files[paths.size() - 1].path));
  }
  temporaries.folders.clear();
  return {};
}

bool is_read_only(const std::string& path) {
  using enum std::filesystem::perms;
  std::error_code error;
  const auto status = std::filesystem::status(to_native(path), error);
  return !error && (status.permissions() & (owner_write | group_write | others_write)) == none;
}

}  // namespace meshkiln
