#pragma once

// Paths as `FileSystem` takes them: UTF-8 with forward slashes. None of these touches the disk.

#include <string>
#include <string_view>

namespace meshkiln {

/// "a/b" for "a/b/c.obj", and "" for "c.obj".
[[nodiscard]] std::string_view folder_of(std::string_view path);
/// "c.obj" for "a/b/c.obj".
[[nodiscard]] std::string_view file_name_of(std::string_view path);
/// "c" for "a/b/c.obj".
[[nodiscard]] std::string_view stem_of(std::string_view path);
/// ".obj" for "a/b/c.OBJ": lower case, and empty if there is none.
[[nodiscard]] std::string extension_of(std::string_view path);

/// "/" for "/a", and "" for "a". On Windows also "C:/" for "C:/a", and "//host/share" for what lies
/// there.
[[nodiscard]] std::string_view root_of(std::string_view path);
/// Whether it starts at a root or a drive letter.
[[nodiscard]] bool is_absolute(std::string_view path);
/// `path` within `folder`, or `path` alone if it is absolute.
[[nodiscard]] std::string join_paths(std::string_view folder, std::string_view path);
/// Without empty parts, "." and the ".." that follow a name.
[[nodiscard]] std::string normalize_path(std::string_view path);
/// The same for a path that a file gave, in which "//host/a" becomes "/host/a". On Windows, merely
/// asking about the first would send the user's name to that host.
[[nodiscard]] std::string without_host(std::string_view path);
/// The way from `folder` to `path`, or `path` itself if it has another root. Both are absolute.
[[nodiscard]] std::string relative_path(std::string_view folder, std::string_view path);

/// With forward slashes, and without the prefix that lifts the limit on a path's length.
[[nodiscard]] std::string from_windows_path(std::string path);

}  // namespace meshkiln
