#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace meshkiln::cli {

/// The name that `typed` was most likely meant to be: a few edits away, or one that it starts.
/// Of equally likely names, the first.
[[nodiscard]] std::optional<std::string> closest_name(std::string_view typed,
                                                      std::span<const std::string> names);

}  // namespace meshkiln::cli
