#pragma once

// Lines and words, for the formats that are plain text.

#include <algorithm>
#include <string_view>

namespace meshkiln {

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }

constexpr bool is_space_or_tab(char c) { return c == ' ' || c == '\t'; }

/// Any control character separates words, so that padding zeros and a final Ctrl-Z do no harm.
constexpr bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

/// Takes the first line off `text`, and returns it without its end. CRLF leaves an empty line.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line(text.begin(),
                              std::ranges::find_if(text, [](char c) { return is_line_end(c); }));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

/// Takes the first word off `line`. Empty if there is none.
inline std::string_view take_word(std::string_view& line) {
  // A lambda is inlined, where a pointer to the function may not be.
  const auto separates = [](char c) { return is_blank(c); };
  const auto first = std::ranges::find_if_not(line, separates);
  const auto last = std::ranges::find_if(first, line.end(), separates);
  line = {last, line.end()};
  return {first, last};
}

}  // namespace meshkiln
