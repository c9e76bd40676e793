#include "scene/level_names.hpp"

#include <algorithm>
#include <string>

namespace meshkiln {
namespace {

constexpr bool is_ascii_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

/// The numbers in what follows a level, which tell objects apart. Words are left out, since
/// exporters add a material's name there, and so is Blender's ".001".
std::string numbers_after_level(std::string_view tail) {
  std::string found;
  for (std::size_t at = 0; (at = tail.find_first_of("0123456789", at)) != std::string_view::npos;) {
    const std::size_t end = std::min(tail.find_first_not_of("0123456789", at), tail.size());
    if (!tail.substr(0, at).ends_with('.')) found.append("_").append(tail.substr(at, end - at));
    at = end;
  }
  return found;
}

}  // namespace

std::size_t find_name_part(std::string_view name, std::string_view word) {
  for (std::size_t end = name.size(); end >= word.size(); --end) {
    const std::size_t at = end - word.size();
    if ((name[at] | 0x20) != word[0] || (at > 0 && is_ascii_letter(name[at - 1])) ||
        (end < name.size() && is_ascii_letter(name[end]))) {
      continue;
    }
    const auto is_same = [](char found, char wanted) { return (found | 0x20) == wanted; };
    if (std::ranges::equal(name.substr(at, word.size()), word, is_same)) return at;
  }
  return std::string_view::npos;
}

std::optional<NamedLevel> level_named(std::string_view name) {
  const std::size_t at = find_name_part(name, "lod");
  if (at == std::string_view::npos) return std::nullopt;
  std::string_view rest = name.substr(at + 3);
  if (rest.starts_with('_')) rest.remove_prefix(1);
  const std::size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
  // A longer number counts objects, not levels.
  if (digits == 0 || digits > 2) return std::nullopt;
  const std::string_view object = at == 0 ? rest.substr(digits) : name.substr(0, at);
  return NamedLevel{std::string(object.substr(0, object.find_last_not_of("_-. ") + 1)) +
                        (at == 0 ? "" : numbers_after_level(rest.substr(digits))),
                    static_cast<std::uint16_t>(std::stoi(std::string(rest.substr(0, digits))))};
}

std::string_view name_to_mark_by(const Scene& scene, const Node& node) {
  return node.name.empty() && node.mesh ? scene[node.mesh].name : node.name;
}

}  // namespace meshkiln
