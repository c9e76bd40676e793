#include "core/output_file.hpp"

#include <system_error>

#include "core/budget.hpp"
#include "core/paths.hpp"
#include "core/platform/entries.hpp"
#include "core/platform/files.hpp"
#include "core/try.hpp"

namespace meshkiln {
namespace {

/// Temporary files and the folders made for them, removed unless the files were renamed into place.
struct Temporaries {
  std::vector<std::string> paths;
  /// Each comes after its parent.
  std::vector<std::string> folders;

  ~Temporaries() {
    for (const std::string& path : paths) platform::remove_entry(path);
    // Only an empty folder can be removed.
    for (; !folders.empty(); folders.pop_back()) platform::remove_entry(folders.back());
  }
};

Result<void> prepare_target(const std::string& path, Temporaries& temporaries) {
  const FileKind kind = platform::kind_at(path);
  if (kind == FileKind::file) return {};
  if (kind != FileKind::missing) {
    return fail(Code::write_failed, "a folder or device is in its place", {.file = path});
  }
  const std::error_code error = make_folders(folder_of(path), &temporaries.folders);
  if (!error) return {};
  return fail(Code::write_failed, "cannot create its folder: " + error.message(), {.file = path});
}

}  // namespace

std::error_code make_folders(std::string_view folder, std::vector<std::string>* made) {
  std::vector<std::string> missing;
  for (; folder != root_of(folder) && platform::kind_at(std::string(folder)) != FileKind::folder;
       folder = folder_of(folder)) {
    missing.emplace_back(folder);
  }
  std::error_code error;
  for (; !missing.empty() && !error; missing.pop_back()) {
    if (platform::make_folder(missing.back(), error) && made != nullptr)
      made->push_back(std::move(missing.back()));
  }
  return error;
}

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

bool is_read_only(const std::string& path) { return platform::forbids_writing(path); }

}  // namespace meshkiln
