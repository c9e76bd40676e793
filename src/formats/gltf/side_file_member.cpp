#include "formats/gltf/side_file_member.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace meshkiln::gltf {
namespace {

/// Whether `text` is a colon and a JSON object up to its closing brace, with nothing in it that
/// could make that brace another's.
bool opens_flat_object(std::string_view text) {
  text = trim(text);
  return text.starts_with(':') && trim(text.substr(1)).starts_with('{') &&
         std::ranges::count(text, '{') == 1 && std::ranges::count(text, '"') % 2 == 0 &&
         text.find('\\') == std::string_view::npos;
}

}  // namespace

std::string without_side_file_list(std::string extras) {
  const std::size_t key = extras.find(side_file_list_key);
  const std::size_t end = extras.find('}', key);
  if (end == std::string_view::npos) return extras;
  const std::string_view text = extras;
  std::string_view before = trim(text.substr(0, key));
  std::string_view after = trim(text.substr(end + 1));
  const std::size_t colon = key + side_file_list_key.size();
  const bool is_member = before.ends_with('{') || before.ends_with(',');
  if (!is_member || !opens_flat_object(text.substr(colon, end - colon))) return extras;

  if (after.starts_with(',')) {
    after.remove_prefix(1);
  } else if (before.ends_with(',')) {
    before.remove_suffix(1);
  }
  return before == "{" && after == "}" ? std::string() : std::string(before).append(after);
}

}  // namespace meshkiln::gltf
