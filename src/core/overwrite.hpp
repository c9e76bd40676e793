#pragma once

// What a file that the user names as an output must not replace.

#include <cstdint>
#include <map>
#include <string>

#include "meshkiln/result.hpp"

namespace meshkiln {

/// The files that an output is made from, which are known again under any spelling or link.
class InputFiles {
 public:
  /// Ignores a path where there is no file.
  void add(const std::string& path);

  /// The path under which this file was added, or null.
  [[nodiscard]] const std::string* find(const std::string& path) const;

 private:
  /// By the file's number on its volume.
  std::multimap<std::uint64_t, std::string> paths_;
};

/// `path` without each "NEW/..", where NEW is a folder that writing would create. With one, a path
/// seems to lead to nothing until it is too late.
[[nodiscard]] std::string landing_place(const std::string& path);

/// Fails with `overwrite_refused` if `path` is one of `inputs`, and with `file_read_only`.
[[nodiscard]] Result<void> check_overwrite(const std::string& path, const InputFiles& inputs);

}  // namespace meshkiln
