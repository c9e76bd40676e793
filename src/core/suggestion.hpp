#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace meshkiln {

/// The setting, flag or command that `typed` was most likely meant to be, whatever its letter case
/// and dashes. That is one with a typo for every four letters at most, else one that it starts,
/// else one with all of its words or only some of them. Of equally likely names, the first. Empty
/// if none is related.
[[nodiscard]] std::optional<std::string> closest_name(std::string_view typed,
                                                      std::span<const std::string> names);

}  // namespace meshkiln
