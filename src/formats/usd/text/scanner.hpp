#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "formats/usd/layer/layer.hpp"

namespace meshkiln::usd {

/// The words and marks of a text layer. Each call first passes over blanks and comments, and stops
/// with `syntax_error` unless it finds what it is to read.
class Scanner {
 public:
  /// `text` is the layer's from its start, up to where the scanner is to end.
  Scanner(const Layer& layer, std::string_view text, std::size_t from)
      : layer_(layer), text_(text), at_(from) {}

  /// The next character, or zero at the end.
  char peek();
  /// Passes over `mark` if it comes next.
  bool take(char mark);
  void expect(char mark);
  [[nodiscard]] bool is_at_end() { return peek() == 0 && at_ == text_.size(); }
  [[nodiscard]] bool is_at_string() { return peek() == '"' || peek() == '\''; }
  [[nodiscard]] bool is_at_name();
  /// Where the last thing read ended, or after `peek` where the next begins.
  [[nodiscard]] std::size_t offset() const { return at_; }

  /// A keyword, or a name with its namespaces.
  std::string_view name();
  /// Passes over the keyword if it comes next.
  bool take(std::string_view keyword);
  double number();
  /// Without its quotes and escapes.
  std::string string();
  std::string asset();
  /// Without its angle brackets.
  std::string_view path();

  /// Passes over a value of any type.
  void skip_value();
  /// The same, but quicker for an array of numbers.
  void skip_numbers();

  [[noreturn]] void refuse(std::string_view wanted);

 private:
  bool skip_comment();
  std::string_view up_to(std::string_view closing, std::size_t opening_size, bool has_escapes);
  std::string_view raw_string();

  const Layer& layer_;
  std::string_view text_;
  std::size_t at_;
};

}  // namespace meshkiln::usd
