#include "formats/usd/text/scanner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/budget.hpp"
#include "core/number.hpp"
#include "core/text.hpp"

namespace meshkiln::usd {
namespace {

bool starts_a_name(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || c == '_' || byte >= 0x80;
}

bool continues_a_name(char c) { return starts_a_name(c) || is_digit(c) || c == ':'; }

/// Of a number or a bare word.
bool continues_a_value(char c) {
  return starts_a_name(c) || is_digit(c) || c == '.' || c == '-' || c == '+';
}

/// Reads up to `most` digits of a base, from the front of `text`.
char take_character_code(std::string_view& text, std::size_t base, std::size_t most) {
  std::size_t code = 0;
  for (; most > 0 && !text.empty(); --most, text.remove_prefix(1)) {
    const std::size_t digit =
        std::string_view("0123456789abcdef").find(lowercase(text.substr(0, 1)));
    if (digit >= base) break;
    code = code * base + digit;
  }
  return static_cast<char>(code & 0xFF);
}

std::string without_escapes(std::string_view text) {
  std::string result;
  while (true) {
    const std::size_t slash = text.find('\\');
    result += text.substr(0, slash);
    if (slash == std::string_view::npos || slash + 1 == text.size()) return result;
    const char kind = text[slash + 1];
    const bool is_octal = kind >= '0' && kind <= '7';
    text.remove_prefix(slash + (is_octal ? 1 : 2));
    if (is_octal || kind == 'x') {
      result += take_character_code(text, is_octal ? 8 : 16, is_octal ? 3 : 2);
    } else {
      const std::size_t letter = std::string_view("abfnrtv").find(kind);
      result += letter == std::string_view::npos ? kind : "\a\b\f\n\r\t\v"[letter];
    }
  }
}

}  // namespace

bool Scanner::skip_comment() {
  const std::string_view rest = text_.substr(at_);
  if (rest.starts_with("/*")) {
    const std::size_t end = text_.find("*/", at_ + 2);
    if (end == std::string_view::npos)
      stop_with(diagnose(Code::syntax_error, "a comment has no end", layer_.where(at_)));
    at_ = end + 2;
    return true;
  }
  if (rest[0] != '#' && !rest.starts_with("//")) return false;
  while (at_ < text_.size() && text_[at_] != '\n' && text_[at_] != '\r') ++at_;
  return true;
}

char Scanner::peek() {
  while (at_ < text_.size()) {
    const char c = text_[at_];
    if (c == ' ' || c == '\n' || c == '\t' || c == '\r') {
      ++at_;
    } else if ((c != '#' && c != '/') || !skip_comment()) {
      return c;
    }
  }
  return 0;
}

bool Scanner::take(char mark) {
  if (peek() != mark) return false;
  ++at_;
  return true;
}

void Scanner::expect(char mark) {
  if (!take(mark)) refuse(fmt::format("'{}'", mark));
}

bool Scanner::is_at_name() { return starts_a_name(peek()); }

std::string_view Scanner::name() {
  if (!is_at_name()) refuse("a name");
  const std::size_t start = at_;
  while (at_ < text_.size() && continues_a_name(text_[at_])) ++at_;
  return text_.substr(start, at_ - start);
}

bool Scanner::take(std::string_view keyword) {
  if (peek() != keyword[0] || !text_.substr(at_).starts_with(keyword)) return false;
  const std::size_t end = at_ + keyword.size();
  if (end < text_.size() && continues_a_name(text_[end])) return false;
  at_ = end;
  return true;
}

double Scanner::number() {
  peek();
  double value = 0;
  const char* end =
      parse_number(text_.data() + at_, text_.data() + text_.size(), value, DecimalComma::no);
  if (end == nullptr) refuse("a number");
  at_ = static_cast<std::size_t>(end - text_.data());
  return value;
}

std::string_view Scanner::up_to(std::string_view closing, std::size_t opening_size,
                                bool has_escapes) {
  const std::size_t start = at_ + opening_size;
  for (std::size_t i = start; i < text_.size(); ++i) {
    if (text_[i] == closing[0] && text_.substr(i).starts_with(closing)) {
      at_ = i + closing.size();
      return text_.substr(start, i - start);
    }
    if (text_[i] == '\n' && closing.size() == 1) break;
    if (text_[i] == '\\' && has_escapes) ++i;
  }
  stop_with(diagnose(Code::syntax_error, fmt::format("the closing {} is missing", closing),
                     layer_.where(at_)));
}

std::string_view Scanner::raw_string() {
  if (!is_at_string()) refuse("a string in quotes");
  const std::string_view three = text_[at_] == '"' ? R"(""")" : "'''";
  const std::size_t quotes = text_.substr(at_).starts_with(three) ? 3 : 1;
  return up_to(three.substr(0, quotes), quotes, true);
}

std::string Scanner::string() { return without_escapes(raw_string()); }

std::string Scanner::asset() {
  if (peek() != '@') refuse("an asset path between @ signs");
  if (!text_.substr(at_).starts_with("@@@")) return std::string(up_to("@", 1, false));
  std::string text;
  std::string_view part = up_to("@@@", 3, false);
  for (; part.ends_with('\\'); part = up_to("@@@", 0, false))
    text.append(part.substr(0, part.size() - 1)).append("@@@");
  text += part;
  // The path itself may end in one or two.
  for (; at_ < text_.size() && text_[at_] == '@'; ++at_) text += '@';
  return text;
}

std::string_view Scanner::path() {
  if (peek() != '<') refuse("a path in angle brackets");
  return up_to(">", 1, false);
}

void Scanner::skip_value() {
  constexpr std::size_t steps_between_polls = 1 << 16;
  Poller poller(steps_between_polls);
  std::size_t depth = 0;
  do {
    poller.add(1);
    const char c = peek();
    const std::size_t start = at_;
    if (is_at_string()) {
      raw_string();
    } else if (c == '@') {
      asset();
    } else if (c == '<') {
      path();
    } else if (c == '(' || c == '[' || c == '{') {
      ++depth;
      ++at_;
    } else if (depth > 0 && c != 0 &&
               std::string_view(")]},;:=&").find(c) != std::string_view::npos) {
      if (std::string_view(")]}").find(c) != std::string_view::npos) --depth;
      ++at_;
    } else {
      while (at_ < text_.size() && continues_a_value(text_[at_])) ++at_;
      if (at_ == start) refuse(depth == 0 ? "a value" : "a value or a closing bracket");
    }
  } while (depth > 0);
}

void Scanner::skip_numbers() {
  // In pieces, so that the searches after the first find their text in the cache.
  constexpr std::size_t piece_size = std::size_t{64} << 10;
  if (peek() != '[') return skip_value();
  for (std::size_t from = at_ + 1; from < text_.size(); from += piece_size) {
    std::string_view piece = text_.substr(from, piece_size);
    const std::size_t end = piece.find(']');
    piece = piece.substr(0, end);
    const auto holds = [&](char c) { return piece.find(c) != std::string_view::npos; };
    if (holds('#') || holds('/') || holds('[')) break;
    if (end != std::string_view::npos) {
      at_ = from + end + 1;
      return;
    }
    checkpoint();
  }
  skip_value();
}

void Scanner::refuse(std::string_view wanted) {
  constexpr std::size_t shown = 24;
  const std::string_view rest = text_.substr(at_, shown);
  const std::string found =
      rest.empty()
          ? "the text ends"
          : fmt::format("found '{}'", to_utf8(rest.substr(0, rest.find_first_of(" \r\n"))));
  stop_with(diagnose(Code::syntax_error, fmt::format("{} where {} should be", found, wanted),
                     layer_.where(at_)));
}

}  // namespace meshkiln::usd
