#pragma once

// What makes a file recognisably one that a model may take. docs/untrusted-input.md states the
// rule.

#include <string>
#include <string_view>

#include "meshkiln/format.hpp"

namespace meshkiln {

/// Whether a file of this name is of the kind, whatever it holds. It knows no model's name.
[[nodiscard]] bool is_named_as(SideFileKind kind, std::string_view path);

/// Whether these bytes are of the kind, whatever their name. `path` only confirms TGA.
[[nodiscard]] bool starts_as(SideFileKind kind, const Bytes& bytes, const std::string& path);

/// The error for `path`, which is not of the kind. `real_path` is where its links lead.
[[nodiscard]] Failure refuse_kind(SideFileKind kind, std::string_view path,
                                  std::string_view real_path);

}  // namespace meshkiln
