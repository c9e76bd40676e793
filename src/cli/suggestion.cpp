#include <algorithm>

#include "cli/parser.hpp"
#include "core/text.hpp"

namespace meshkiln::cli {
namespace {

std::string bare(std::string_view name) {
  return lowercase(name.substr(std::min(name.find_first_not_of('-'), name.size())));
}

}  // namespace

std::optional<std::string> closest_name(std::string_view typed,
                                        std::span<const std::string> names) {
  const std::string word = bare(typed);
  std::optional<std::string> closest;
  std::size_t fewest = word.size() <= 4 ? 2 : 3;
  for (const std::string& name : names) {
    const std::string other = bare(name);
    const bool is_started = word.size() >= 2 && word != other && other.starts_with(word);
    const std::size_t edits = is_started ? 1 : edit_distance(word, other);
    if (edits >= fewest) continue;
    fewest = edits;
    closest = name;
  }
  return closest;
}

}  // namespace meshkiln::cli
