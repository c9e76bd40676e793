#include "formats/obj/words.hpp"

#include <cstdint>

#include "core/budget.hpp"
#include "core/number.hpp"
#include "core/text.hpp"

namespace meshkiln::obj {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view no_break_space = "\xC2\xA0";
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// A keyword and an argument, as opposed to more numbers or a lone name.
bool starts_with_statement(std::string_view text) {
  std::string_view line = take_line(text);
  const std::string_view keyword = take_word(line);
  if (take_word(line).empty()) return false;
  return (keyword[0] | 0x20) >= 'a' && (keyword[0] | 0x20) <= 'z' && !number_in(keyword);
}

/// If the backslash at `at` continues its line, the start of the next line.
std::size_t continuation_end(std::string_view text, std::size_t at) {
  std::size_t end = text.find_first_not_of(" \t", at + 1);
  if (end == nowhere) return text.size();
  if (!is_line_end(text[end])) return nowhere;
  end += text.substr(end).starts_with("\r\n") ? 2 : 1;
  const bool ends_folder =
      at > 0 && !is_blank(text[at - 1]) && starts_with_statement(text.substr(end));
  return ends_folder ? nowhere : end;
}

/// The parts of a line, in order.
enum class Stage : std::uint8_t { indent, keyword, arguments, comment };

/// The stage that follows the character `c`.
Stage stage_after(Stage stage, char c, char next) {
  if (is_line_end(c)) return Stage::indent;
  if (c == '#' && (stage == Stage::indent || is_blank(next))) return Stage::comment;
  if (stage == Stage::indent && !is_blank(c)) return Stage::keyword;
  return stage == Stage::keyword && is_blank(c) ? Stage::arguments : stage;
}

/// If something that should be blank starts at `at`, its end.
std::size_t clutter_end(std::string_view text, std::size_t at, Stage stage) {
  if (stage == Stage::comment) return nowhere;
  const std::string_view rest = text.substr(at);
  if (rest.starts_with('\\')) return continuation_end(text, at);
  if (stage == Stage::indent && rest.starts_with(byte_order_mark)) {
    return at + byte_order_mark.size();
  }
  if (!rest.starts_with(no_break_space)) return nowhere;
  const std::size_t end = at + no_break_space.size();
  const char next = end < text.size() ? text[end] : ' ';
  const bool in_name =
      stage == Stage::arguments && !is_blank(next) && !is_digit(next) && next != '-';
  return in_name ? nowhere : end;
}

bool is_one_integer(std::string_view rest) {
  const std::string_view word = take_word(rest);
  return !word.empty() && std::ranges::all_of(word, is_digit) && take_word(rest).empty();
}

}  // namespace

std::string_view name_in(std::string_view rest) {
  const char* first = nullptr;
  const char* last = nullptr;
  for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
    if (word == "#" && (first == nullptr || !is_one_integer(rest))) break;
    if (first == nullptr) first = word.data();
    last = word.data() + word.size();
  }
  return {first, last};
}

std::optional<float> number_in(std::string_view word) {
  float value = 0;
  const char* last = word.data() + word.size();
  const char* end = parse_number(word.data(), last, value, DecimalComma::yes);
  if (end == nullptr) return std::nullopt;
  const std::string_view rest(end, last);
  if (rest.empty() || rest == "," || rest.starts_with('#')) return value;
  return std::nullopt;
}

bool needs_tidying(std::string_view text) {
  for (std::size_t at = text.find('\\'); at != nowhere; at = text.find('\\', at + 1)) {
    if (continuation_end(text, at) != nowhere) return true;
  }
  return text.find(no_break_space) != nowhere || text.find(byte_order_mark) != nowhere;
}

Bytes tidy(std::string_view text) {
  constexpr std::size_t piece = std::size_t{1} << 20;
  std::string tidied;
  tidied.reserve(text.size());
  for (; tidied.size() < text.size(); checkpoint()) tidied += text.substr(tidied.size(), piece);
  Stage stage = Stage::indent;
  Poller poller(piece);
  for (std::size_t at = 0; at < tidied.size(); ++at) {
    poller.reach(at);
    const std::size_t end = clutter_end(tidied, at, stage);
    if (end != nowhere) std::fill(&tidied[at], &tidied[end], ' ');
    stage = stage_after(stage, tidied[at], tidied[at + 1]);
  }
  return to_bytes(std::move(tidied));
}

std::string quoted(std::string_view word) {
  constexpr std::size_t longest = 40;
  return "'" + to_utf8(word.substr(0, longest)) + (word.size() > longest ? "...'" : "'");
}

}  // namespace meshkiln::obj
