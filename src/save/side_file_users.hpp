#pragma once

// How models refer to the files beside them, and which of those a model seems to use.

#include <set>
#include <string>
#include <string_view>

#include "meshkiln/format.hpp"

namespace meshkiln {

/// A letter, digit, `_` or `-` of ASCII.
[[nodiscard]] constexpr bool is_plain(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '-';
}

/// A file name as a relative URI.
[[nodiscard]] std::string uri_of(std::string_view file_name);

[[nodiscard]] SideFileKind side_file_kind(std::string_view name);

/// Whether the file `name` is of a format that can refer to a side file of this kind.
[[nodiscard]] bool can_use(std::string_view name, SideFileKind kind);

/// The names, in lower case, of the files beside `path` that it seems to refer to and that start
/// with `stem`. It searches the text and parses nothing, so it may find too many.
[[nodiscard]] std::set<std::string> side_files_named_in(const std::string& path,
                                                        std::string_view stem);

}  // namespace meshkiln
