#pragma once

// What a node's name says about its level of detail.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "meshkiln/scene.hpp"

namespace meshkiln {

/// Where `word`, which is in lower case, last stands with no letter on either side, or npos.
[[nodiscard]] std::size_t find_name_part(std::string_view name, std::string_view word);

struct NamedLevel {
  std::string object;
  std::uint16_t level = 0;
};

[[nodiscard]] std::optional<NamedLevel> level_named(std::string_view name);

/// The node's name, or else its mesh's.
[[nodiscard]] std::string_view name_to_mark_by(const Scene& scene, const Node& node);

}  // namespace meshkiln
