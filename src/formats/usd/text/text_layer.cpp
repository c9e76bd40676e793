#include "formats/usd/text/text_layer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/budget.hpp"
#include "formats/usd/text/number_lists.hpp"
#include "formats/usd/text/parser.hpp"
#include "formats/usd/text/scanner.hpp"

namespace meshkiln::usd {
namespace {

/// The text from the scanner on, with spaces in place of its comments.
std::string without_comments(Scanner scanner, std::size_t size) {
  const std::size_t begin = scanner.offset();
  std::string text(size, ' ');
  while (!scanner.is_at_end()) {
    const char next = scanner.peek();
    text[scanner.offset() - begin] = next;
    scanner.take(next);
  }
  return text;
}

/// The nearest number of 16 bits, which is what the binary syntax would hold.
double as_half(double number) {
  int exponent = 0;
  std::frexp(number, &exponent);
  const int last_bit = std::max(exponent - 11, -24);
  return std::ldexp(std::nearbyint(std::ldexp(number, -last_bit)), last_bit);
}

}  // namespace

TextLayer::TextLayer(LayerSource source)
    : Layer(std::move(source)), text_(as_text(source_.bytes.span())) {
  TextParser(*this).parse();
  link_specs();
}

Location TextLayer::where(std::uint64_t offset) const {
  const std::scoped_lock lock(lines_mutex_);
  if (line_starts_.empty()) {
    for (std::size_t at = 0; (at = text_.find('\n', at) + 1) != 0;) line_starts_.push_back(at);
    line_starts_.push_back(SIZE_MAX);
  }
  const auto before = std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin();
  return {.file = file(), .line = static_cast<std::uint64_t>(before) + 1};
}

template <class T>
Buffer<T> TextLayer::numbers_as(Rep value) const {
  const std::size_t width = value.width();
  Buffer<T> numbers;
  if (width == 0) return numbers;
  const auto [begin, end] = ranges_[value.payload()];
  std::string_view text = text_.substr(begin, end - begin);
  count_derived(text.size());
  const char* fault = read_number_list(text, source_.executor, numbers);
  std::string plain;
  if (fault != nullptr && text.find_first_of("#/") != std::string_view::npos) {
    text = plain = without_comments({*this, text_.substr(0, end), begin}, text.size());
    fault = read_number_list(text, source_.executor, numbers);
  }
  if (fault != nullptr) {
    Scanner(*this, text_, begin + static_cast<std::size_t>(fault - text.data()))
        .refuse("a number after a comma");
  }
  if (value.is_array() ? numbers.size() % width != 0 : numbers.size() != width) {
    stop_with(diagnose(
        Code::syntax_error,
        fmt::format("a value has {} numbers, but its type has {} each", numbers.size(), width),
        where(begin)));
  }
  if constexpr (std::is_floating_point_v<T>) {
    if (numeric_of(value.type()).scalar == Type::half) {
      for (T& each : numbers) each = static_cast<T>(as_half(each));
    }
  }
  if (is_quaternion(value.type())) {
    for (T* q = numbers.begin(); q != numbers.end(); q += 4) std::rotate(q, q + 1, q + 4);
  }
  return numbers;
}

Array<float> TextLayer::floats(Rep value) const { return numbers_as<float>(value).share(); }

std::vector<double> TextLayer::doubles(Rep value) const {
  // Floats are rounded as such, so that both syntaxes give the same scene.
  if (numeric_of(value.type()).scalar == Type::float32) {
    const Buffer<float> numbers = numbers_as<float>(value);
    return {numbers.begin(), numbers.end()};
  }
  const Buffer<double> numbers = numbers_as<double>(value);
  return {numbers.begin(), numbers.end()};
}

Array<std::uint32_t> TextLayer::indices(Rep value) const {
  return numbers_as<std::uint32_t>(value).share();
}

std::size_t TextLayer::rough_size(Rep value) const {
  constexpr std::size_t usual_digits = 6;
  if (value.width() == 0) return 0;
  return (ranges_[value.payload()].end - ranges_[value.payload()].begin) / usual_digits;
}

std::vector<Token> TextLayer::words(Rep value) const {
  std::vector<Token> all;
  if (value.type() < Type::string || value.type() > Type::asset) return all;
  const auto [begin, end] = ranges_[value.payload()];
  count_derived(end - begin);
  Scanner in(*this, text_.substr(0, end), begin);
  in.take('[');
  while (!in.is_at_end() && !in.take(']')) {
    Tokens& tokens = paths().tokens;
    all.push_back(in.is_at_name() ? tokens.intern(in.name())
                                  : tokens.intern(in.peek() == '@' ? in.asset() : in.string()));
    in.take(',');
  }
  return all;
}

ListEdits TextLayer::list(Rep value) const {
  if (value.type() != Type::reference_list) return {};
  count_derived(lists_[value.payload()].items.size() * sizeof(ListItem));
  return lists_[value.payload()];
}

std::vector<Field> TextLayer::entries(Rep value) const {
  if (value.type() != Type::dictionary) return {};
  count_derived(dictionaries_[value.payload()].size() * sizeof(Field));
  return dictionaries_[value.payload()];
}

std::vector<TimeSample> TextLayer::samples(Rep value) const {
  if (value.type() != Type::time_samples) return {};
  count_derived(samples_[value.payload()].size() * sizeof(TimeSample));
  return samples_[value.payload()];
}

}  // namespace meshkiln::usd
