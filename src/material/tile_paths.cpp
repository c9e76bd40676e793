#include "material/tile_paths.hpp"

#include <fmt/core.h>

#include <optional>

#include "core/text.hpp"

namespace meshkiln {
namespace {

std::optional<std::string> placeholder_value(std::string_view name, UvTile tile) {
  const UvTile u = (tile - first_uv_tile) % 10;
  const UvTile v = (tile - first_uv_tile) / 10;
  if (equal_ignoring_case(name, "UDIM")) return std::to_string(tile);
  if (equal_ignoring_case(name, "UVTILE")) return fmt::format("u{}_v{}", u + 1, v + 1);
  if (name == "u" || name == "v") return std::to_string(name == "u" ? u : v);
  if (name == "U" || name == "V") return std::to_string((name == "U" ? u : v) + 1);
  return std::nullopt;
}

/// If `rest` starts with a placeholder in these brackets, moves its value to `filled`.
bool take_placeholder(std::string_view& rest, std::string_view open, std::string_view close,
                      UvTile tile, std::string& filled) {
  if (!equal_ignoring_case(rest.substr(0, open.size()), open)) return false;
  const std::string_view name = rest.substr(open.size(), 7);
  const std::size_t end = name.find(close[0]);
  if (end == std::string_view::npos) return false;
  const std::optional<std::string> value = placeholder_value(name.substr(0, end), tile);
  if (!value || !equal_ignoring_case(rest.substr(open.size() + end, close.size()), close)) {
    return false;
  }
  filled += *value;
  rest.remove_prefix(open.size() + end + close.size());
  return true;
}

}  // namespace

std::string path_of_tile(std::string_view path, UvTile tile) {
  std::string filled;
  while (!path.empty()) {
    // The second is the first as a URI has it.
    if (take_placeholder(path, "<", ">", tile, filled) ||
        take_placeholder(path, "%3C", "%3E", tile, filled) ||
        take_placeholder(path, "%(", ")d", tile, filled)) {
      continue;
    }
    filled += path.front();
    path.remove_prefix(1);
  }
  return filled;
}

}  // namespace meshkiln
