#pragma once

#include <array>
#include <cstdint>

namespace meshkiln::viewer {

enum class ViewMode : std::uint8_t {
  shaded,
  wireframe,
  normals,
  uv,
  skeleton,
  backfaces,
  collision
};

/// In the order of the enumerators.
inline constexpr std::array view_mode_names{"shaded",   "wireframe", "normals",  "uv",
                                            "skeleton", "backfaces", "collision"};

}  // namespace meshkiln::viewer
