#pragma once

// The list, in a model that `save` writes, of the side files that it has made. It is the proof by
// which a later `save` may replace them: see docs/formats/writing.md.

#include <map>
#include <span>
#include <string>

#include "meshkiln/bytes.hpp"

namespace meshkiln {

/// The checksum of each file, by its name. No name holds a quote, a brace or a backslash.
using SideFileList = std::map<std::string, std::string>;

/// "SIZE:CRC32:ADLER32", which tells an edited file from the one that was written.
[[nodiscard]] std::string checksum_of(std::span<const Bytes> pieces);

/// Whether `path` is a regular file, and no link, with this checksum.
[[nodiscard]] bool has_checksum(const std::string& path, const std::string& checksum);

/// The list at the head of a glTF or OBJ file. Empty if there is none.
[[nodiscard]] SideFileList read_side_file_list(const std::string& model_path);

/// As OBJ comments, or nothing if it is empty.
[[nodiscard]] std::string as_comments(const SideFileList& list);

/// `extras`, which is a JSON object or empty, with `list` as its first member unless that is empty.
[[nodiscard]] std::string with_side_file_list(const std::string& extras, const SideFileList& list);

}  // namespace meshkiln
