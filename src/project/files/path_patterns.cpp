#include "project/files/path_patterns.hpp"

#include <algorithm>

#include "core/paths.hpp"
#include "core/wildcards.hpp"
#include "input/folder_index.hpp"

namespace meshkiln {
namespace {

constexpr std::string_view any_parts = "**";

std::vector<std::string> folded_parts(std::string_view path) {
  std::vector<std::string> parts;
  while (!path.empty()) {
    const std::string_view part = path.substr(0, path.find('/'));
    if (!part.empty() && part != ".") parts.push_back(fold_name(part));
    path.remove_prefix(std::min(part.size() + 1, path.size()));
  }
  return parts;
}

/// Without its "!", and with forward slashes.
std::string bare_pattern(std::string_view written) {
  std::string text(written.substr(written.starts_with('!') ? 1 : 0));
  std::ranges::replace(text, '\\', '/');
  return text;
}

/// Whether the pattern fits the path's first parts, or all of them.
bool fits_start(const std::vector<std::string>& pattern, const std::vector<std::string>& path) {
  // `reached[n]` is whether the pattern so far fits the first `n` parts.
  std::vector<bool> reached(path.size() + 1);
  reached[0] = true;
  for (const std::string& part : pattern) {
    std::vector<bool> next(reached.size());
    for (std::size_t n = 0; n < next.size(); ++n) {
      next[n] = part == any_parts
                    ? reached[n] || (n != 0 && next[n - 1])
                    : n != 0 && reached[n - 1] && matches_wildcards(part, path[n - 1]);
    }
    reached = std::move(next);
  }
  return std::count(reached.begin(), reached.end(), true) != 0;
}

}  // namespace

PathPatterns::PathPatterns(std::span<const std::string> written) {
  for (const std::string& each : written) {
    const std::string text = bare_pattern(each);
    if (text.find_first_of("*?") != std::string::npos) has_wildcard_ = true;
    Pattern pattern{folded_parts(text), each.starts_with('!')};
    // A name alone counts at any depth, and only a folder has something after it.
    if (text.find('/') >= text.size() - 1) pattern.parts.emplace(pattern.parts.begin(), any_parts);
    if (text.ends_with('/') || text.ends_with("/**")) pattern.parts.emplace_back("*");
    patterns_.push_back(std::move(pattern));
  }
}

bool PathPatterns::is_sound(std::string_view written) {
  const std::string text = bare_pattern(written);
  const std::vector<std::string> parts = folded_parts(text);
  const bool has_drive = is_absolute(text) && !text.starts_with('/');
  return !parts.empty() && !has_drive && std::ranges::count(parts, "..") == 0;
}

bool PathPatterns::match(std::string_view path) const {
  if (patterns_.empty()) return false;
  const std::vector<std::string> parts = folded_parts(path);
  const auto last = std::find_if(patterns_.rbegin(), patterns_.rend(), [&](const Pattern& each) {
    return fits_start(each.parts, parts);
  });
  return last != patterns_.rend() && !last->is_exception;
}

bool PathPatterns::spell_out(std::string_view path) const {
  if (has_wildcard_ || !match(path)) return false;
  const std::vector<std::string> parts = folded_parts(path);
  return std::ranges::any_of(patterns_, [&](const Pattern& each) {
    return !each.is_exception && each.parts.back() == parts.back() && fits_start(each.parts, parts);
  });
}

}  // namespace meshkiln
