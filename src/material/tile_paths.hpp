#pragma once

// Paths that stand for a set of UV tiles, such as "skin.<UDIM>.png".

#include <cstdint>
#include <string>
#include <string_view>

namespace meshkiln {

/// A unit square of UV space, as its UDIM number: 1001 at the origin, 1002 to the right of that and
/// 1011 above it.
using UvTile = std::uint32_t;

inline constexpr UvTile first_uv_tile = 1001;
inline constexpr UvTile last_uv_tile = 2000;

/// `path` with its placeholders filled in. docs/materials.md lists them.
[[nodiscard]] std::string path_of_tile(std::string_view path, UvTile tile);

[[nodiscard]] inline bool names_tiles(std::string_view path) {
  return path.find_first_of("<%") != std::string_view::npos &&
         path_of_tile(path, first_uv_tile) != path;
}

/// What `find` gives for `path`, or for the first of its tiles that is there, up to 1100. It
/// returns something with a `path`, which is empty for a miss.
template <class Find>
[[nodiscard]] auto find_file_or_tile(std::string_view path, const Find& find) {
  const UvTile end = first_uv_tile + (names_tiles(path) ? 100 : 0);
  for (UvTile tile = first_uv_tile; tile < end; ++tile) {
    if (auto found = find(path_of_tile(path, tile)); !found.path.empty()) return found;
  }
  return find(path);
}

}  // namespace meshkiln
