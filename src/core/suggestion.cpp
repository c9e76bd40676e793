#include "core/suggestion.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/text.hpp"

namespace meshkiln {
namespace {

/// "maxError", "max_error" and "--max-error" are all spelled alike.
struct NameSpelling {
  explicit NameSpelling(std::string_view name) {
    std::string word;
    const auto end_word = [&] {
      letters += lowercase(word);
      if (!word.empty()) words.insert(lowercase(std::exchange(word, {})));
    };
    for (const char c : name) {
      const bool is_gap = c == '-' || c == '_' || c == ' ';
      const bool is_hump = c >= 'A' && c <= 'Z' && !word.empty() && word.back() >= 'a';
      if (is_gap || is_hump) end_word();
      if (!is_gap) word += c;
    }
    end_word();
  }

  std::string letters;
  std::set<std::string> words;
};

/// As in "diffuse" and "albedoMap", which other tools call it.
bool means_base_color(const NameSpelling& typed) {
  std::set<std::string> words = typed.words;
  for (const char* filler : {"color", "map", "texture"}) words.erase(filler);
  return words.size() == 1 && (words.contains("diffuse") || words.contains("albedo"));
}

/// The lower, the likelier. Empty for names that are not related.
std::optional<std::pair<int, std::size_t>> remoteness_of(const NameSpelling& typed,
                                                         const NameSpelling& name) {
  const std::size_t edits = edit_distance(typed.letters, name.letters);
  if (edits * 4 <= std::max(typed.letters.size(), name.letters.size())) return std::pair(0, edits);
  if (name.letters == "basecolor" && means_base_color(typed)) return std::pair(0, edits);
  if (typed.letters.size() < 3) return std::nullopt;
  if (name.letters.starts_with(typed.letters)) return std::pair(1, edits);
  if (std::ranges::includes(name.words, typed.words) ||
      std::ranges::includes(typed.words, name.words)) {
    return std::pair(2, edits);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> closest_name(std::string_view typed,
                                        std::span<const std::string> names) {
  const NameSpelling spelling(typed);
  std::optional<std::string> closest;
  std::pair<int, std::size_t> least;
  for (const std::string& name : names) {
    const auto remoteness = remoteness_of(spelling, NameSpelling(name));
    if (!remoteness || (closest && *remoteness >= least)) continue;
    least = *remoteness;
    closest = name;
  }
  return closest;
}

}  // namespace meshkiln
