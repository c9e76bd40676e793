#pragma once

#include <string>
#include <vector>

#include "meshkiln/format.hpp"

namespace meshkiln::stl {

struct Solid {
  std::string name{};
  /// Three for each triangle. They may not be finite.
  std::vector<Vec3> corners{};
  /// Where it starts in the text.
  std::size_t offset = 0;
  /// What was subtracted from its corners.
  Vec3d origin{};
};

/// Reads the solids of an ASCII file. `text` is the file after `decode_text`.
[[nodiscard]] Result<std::vector<Solid>> parse_solids(std::string_view text, ReadContext& context);

}  // namespace meshkiln::stl
