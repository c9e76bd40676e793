// Objects, arrays and errors. json_values.cpp reads what is in them.

#include "formats/gltf/read/json_reader.hpp"

#include <fmt/core.h>

#include "core/hints.hpp"
#include "core/prefetch.hpp"
#include "core/text.hpp"
#include "formats/gltf/read/json_scan.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::gltf::read {
namespace {

std::string pointer_escaped(std::string_view key) {
  std::string escaped;
  for (const char c : key) {
    if (c == '~' || c == '/') {
      escaped += c == '~' ? "~0" : "~1";
    } else {
      escaped += c;
    }
  }
  return escaped;
}

}  // namespace

JsonReader::JsonReader(const JsonText& text, Store& store, std::uint64_t nesting)
    : text_(text),
      store_(store),
      nesting_(nesting),
      begin_(text.view().data()),
      end_(begin_ + text.size) {
  start_value(begin_);
}

MESHKILN_ALWAYS_INLINE inline bool JsonReader::start_value(const char* text) {
  text = skip_space(text, end_);
  if (text == end_) return stop_at_misplaced(text);
  value_ = at_ = text;
  return true;
}

MESHKILN_ALWAYS_INLINE inline bool JsonReader::start_member(const char* text) {
  if (text == end_ || *text != '"') return stop_at_misplaced(text);
  const char* const first = text + 1;
  text = skip_plain_characters(first, end_);
  if (text != end_ && *text == '"') [[likely]] {
    level_->key = {first, text++};
  } else {
    level_->key = {};
    level_->key = unusual_string(first);
    text = at_;
  }
  text = skip_space(text, end_);
  if (text == end_ || *text != ':') return stop_at_misplaced(text);
  return start_value(text + 1);
}

inline bool JsonReader::leave_level(const char* text, char bracket) {
  if (text == end_ || *text != bracket) return stop_at_misplaced(text);
  at_ = text + 1;
  return false;
}

bool JsonReader::first_member() {
  if (peek() != '{') {
    reject("an object");
    return false;
  }
  const char* const text = skip_space(value_ + 1, end_);
  return text != end_ && *text == '}' ? leave_level(text, '}') : start_member(text);
}

bool JsonReader::next_member() {
  if (at_ == value_) skip();
  const char* const text = skip_space(at_, end_);
  if (text == end_ || *text != ',') return leave_level(text, '}');
  prefetch(text, 1024);
  return start_member(skip_space(text + 1, end_));
}

bool JsonReader::first_element() {
  if (peek() != '[') {
    reject("an array");
    return false;
  }
  const char* const text = skip_space(value_ + 1, end_);
  if (text != end_ && *text == ']') return leave_level(text, ']');
  level_->reached = 1;
  return start_value(text);
}

bool JsonReader::next_element() {
  if (at_ == value_) skip();
  const char* const text = skip_space(at_, end_);
  if (text == end_ || *text != ',') return leave_level(text, ']');
  ++level_->reached;
  return start_value(text + 1);
}

bool JsonReader::enter_piece(const ListOutline& list, std::size_t piece) {
  value_ = at_ = begin_ + list.pieces[piece].start;
  if (piece == 0) return first_element();
  level_->reached = list.pieces[piece].first + 1;
  return true;
}

/// The outline and the reader agree on any text that the reader accepts. That is checked all the
/// same, because the caller writes to the places that the outline counted.
bool JsonReader::continues_piece(bool more, const ListOutline& list, std::size_t piece) {
  if (failed()) return false;
  const bool is_last = piece + 1 == list.pieces.size();
  const std::size_t end = is_last ? list.count : list.pieces[piece + 1].first;
  if (more && peek() != '{') {
    reject("an object");
    return false;
  }
  if (more && level_->reached <= end) return true;
  const bool agrees = is_last ? !more && level_->reached == end && at_ == begin_ + list.end
                              : more && value_ == begin_ + list.pieces[piece + 1].start;
  return !agrees && stop_at_misplaced(at_);
}

const char* JsonReader::find_closing_quote(const char* text) {
  const char* const first = text;
  for (; (text = skip_plain_characters(text, end_)) != end_; ++text) {
    if (*text == '"') return text;
    if (static_cast<unsigned char>(*text) < ' ') break;
    if (*text == '\\' && ++text == end_) break;
  }
  stop_at_bad_syntax("a string has no closing quote, or holds a control character",
                     text == end_ ? first : text);
  return nullptr;
}

std::string_view JsonReader::word() const {
  const char* text = value_;
  while (text != end_ && !ends_word(*text)) ++text;
  return {value_, text};
}

void JsonReader::skip() {
  if (peek() != '{' && peek() != '[' && peek() != '"') {
    at_ += word().size();
    if (at_ == value_) stop_at_bad_syntax("a value is missing", value_);
    return;
  }
  std::size_t depth = 0;
  for (const char* text = value_; text != end_; text = skip_numbers(text + 1, end_)) {
    if (*text == '"') {
      text = find_closing_quote(text + 1);
      if (text == nullptr) return;
    } else if (*text == '{' || *text == '[') {
      if (++depth > nesting_) {
        stop(diagnose(LimitExceeded{"nesting", depth, nesting_}, where()));
        return;
      }
    } else if (*text == '}' || *text == ']') {
      --depth;
    } else if (*text == '\\') {
      stop_at_misplaced(text);
      return;
    }
    if (depth == 0) {
      at_ = text + 1;
      return;
    }
  }
  stop_at_misplaced(end_);
}

void JsonReader::stop(Diagnostic error) {
  if (!failed()) error_ = std::move(error);
  value_ = at_ = end_ = "";
}

void JsonReader::stop_at_bad_syntax(std::string_view problem, const char* position) {
  if (failed()) return;
  const auto offset = static_cast<std::size_t>(position - begin_);
  Location location = where();
  if (text_.in_binary_file) {
    location.offset = text_.offset + offset;
  } else {
    location.line = line_at(text_.view(), offset);
  }
  stop(diagnose(Code::syntax_error, fmt::format("the JSON is malformed: {}", problem), location));
}

bool JsonReader::stop_at_misplaced(const char* position) {
  stop_at_bad_syntax(position == end_ ? "it does not end with the bracket that closes it"
                                      : "a comma, colon, quote or bracket is missing or misplaced",
                     position);
  return false;
}

void JsonReader::reject(std::string_view wanted) {
  if (failed()) return;
  std::string found = peek() == '{' ? "an object" : "an array";
  if (peek() != '{' && peek() != '[') {
    at_ = value_;
    skip();
    if (at_ == end_) stop_at_misplaced(end_);
    if (failed()) return;
    constexpr std::size_t longest_quote = 40;
    found = printable(std::string_view(value_, at_).substr(0, longest_quote));
  }
  Diagnostic error = diagnose(Code::invalid_value,
                              fmt::format("found {} where {} belongs", found, wanted), where());
  error.expected = wanted;
  stop(std::move(error));
}

void JsonReader::expect_end() {
  const char* const rest = skip_space(at_, end_);
  if (rest != end_) stop_at_bad_syntax("more text follows its last bracket", rest);
}

Result<void> JsonReader::status() const {
  if (error_) return fail(*error_);
  return {};
}

Location JsonReader::where() const {
  std::string pointer;
  for (const Level* level = level_; level != nullptr; level = level->outer) {
    if (level->reached != 0) pointer.insert(0, "/" + std::to_string(level->reached - 1));
    if (level->key.data() != nullptr) pointer.insert(0, "/" + pointer_escaped(level->key));
  }
  return {.pointer = std::move(pointer)};
}

}  // namespace meshkiln::gltf::read
