#pragma once

#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "meshkiln/bytes.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln {

/// A file to write. Its contents come in pieces, so that bulk data is not copied to join them.
struct OutputFile {
  std::string path;
  std::vector<Bytes> pieces;
};

/// Writes every file beside its target, then renames them into place, the first one last: it is
/// the one that refers to the others. If one cannot be written, no target is touched.
/// Missing folders are created, and removed again on a failure or a stop. Fails with
/// `write_failed`.
[[nodiscard]] Result<void> write_files(std::span<const OutputFile> files);

/// Whether a file is there that nobody has the permission to write, which binds an administrator
/// too. A rename would replace it all the same.
[[nodiscard]] bool is_read_only(const std::string& path);

/// Makes a folder and those that it lies in, and appends the new ones to `made`.
[[nodiscard]] std::error_code make_folders(std::string_view folder,
                                           std::vector<std::string>* made = nullptr);

}  // namespace meshkiln
