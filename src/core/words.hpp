#pragma once

// Lines and words, for the formats that are plain text.

#include <algorithm>
#include <string_view>

namespace meshkiln {

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/// Any control character separates words, so that padding zeros and a final Ctrl-Z do no harm.
constexpr bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

/// Takes the first line off `text`, and returns it without its end. CRLF leaves an empty line.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line(text.begin(), std::ranges::find_if(text, is_line_end));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

/// Takes the first word off `line`. Empty if there is none.
inline std::string_view take_word(std::string_view& line) {
  const auto first = std::ranges::find_if_not(line, is_blank);
  const auto last = std::find_if(first, line.end(), is_blank);
  line = {last, line.end()};
  return {first, last};
}

}  // namespace meshkiln
