#pragma once

#include <cstddef>
#include <string_view>

namespace meshkiln {

/// How many bytes must be added, dropped, changed or swapped with a neighbour to turn `a` into `b`.
[[nodiscard]] std::size_t edit_distance(std::string_view a, std::string_view b);

}  // namespace meshkiln
