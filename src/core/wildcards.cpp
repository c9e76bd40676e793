#include "core/wildcards.hpp"

namespace meshkiln {
namespace {

/// The place after the UTF-8 character that starts at `at`.
std::size_t after_character(std::string_view text, std::size_t at) {
  do {
    ++at;
  } while (at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0) == 0x80);
  return at;
}

}  // namespace

// Only the latest star is ever retried, so no pattern takes exponential time.
bool matches_wildcards(std::string_view pattern, std::string_view name) {
  std::size_t p = 0;
  std::size_t n = 0;
  std::size_t after_star = std::string_view::npos;
  std::size_t star_end = 0;
  while (n < name.size()) {
    if (p < pattern.size() && pattern[p] == '*') {
      after_star = ++p;
      star_end = n;
    } else if (p < pattern.size() && (pattern[p] == '?' || pattern[p] == name[n])) {
      n = pattern[p++] == '?' ? after_character(name, n) : n + 1;
    } else if (after_star != std::string_view::npos) {
      p = after_star;
      n = star_end = after_character(name, star_end);
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

}  // namespace meshkiln
