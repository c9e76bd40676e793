// Numbers, strings and copies. The usual spelling of each is read first, in a few lines; the
// `unusual_` functions take all the others.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/json.hpp"
#include "core/number.hpp"
#include "core/quick_numbers.hpp"
#include "core/text.hpp"
#include "formats/gltf/read/json_reader.hpp"
#include "formats/gltf/read/json_scan.hpp"

namespace meshkiln::gltf::read {

bool JsonReader::boolean() {
  const std::string_view text = word();
  const bool is_true = text == "true" || text == "1";
  if (!is_true && text != "false" && text != "0") reject("true or false");
  return is_true;
}

float JsonReader::number() {
  if (end_ - value_ >= quick_reach) {
    float value = 0;
    const char* const last = quick_number<ends_word>(value_, value);
    if (last != nullptr) {
      at_ = last;
      return value;
    }
  }
  return unusual_number();
}

float JsonReader::unusual_number() {
  const char* const last = value_ + word().size();
  float value = 0;
  if (parse_number(value_, last, value, DecimalComma::no) == last) {
    at_ = last;
    if (std::isfinite(value)) return value;
    if (std::isinf(value) && is_digit(last[-1])) {
      return std::copysign(std::numeric_limits<float>::max(), value);
    }
  }
  reject("a finite number");
  return 0;
}

void JsonReader::numbers(std::span<float> out) {
  std::size_t count = 0;
  elements([&] {
    const float value = number();
    if (count < out.size()) out[count] = value;
    ++count;
  });
  expect_numbers(count, out.size());
}

void JsonReader::doubles(std::span<double> out) {
  std::size_t count = 0;
  elements([&] {
    const char* const first = value_;
    double value = number();
    if (!failed() && std::abs(value) < std::numeric_limits<float>::max())
      static_cast<void>(parse_number(first, at_, value, DecimalComma::no));
    if (count < out.size()) out[count] = value;
    ++count;
  });
  expect_numbers(count, out.size());
}

void JsonReader::expect_numbers(std::size_t count, std::size_t wanted) {
  if (count == wanted || count == 0) return;
  stop(diagnose(Code::invalid_value, fmt::format("found {} numbers where {} belong", count, wanted),
                where()));
}

std::uint64_t JsonReader::integer_or(std::uint64_t otherwise) {
  if (end_ - value_ > 8) {
    const Digits digits = quick_digits(value_);
    if (digits.count != 0 && ends_word(value_[digits.count])) {
      at_ = value_ + digits.count;
      return digits.value;
    }
  }
  return unusual_integer(otherwise);
}

std::uint64_t JsonReader::unusual_integer(std::uint64_t otherwise) {
  const char* const last = value_ + word().size();
  double real = 0;
  if (parse_number(value_, last, real, DecimalComma::no) != last) return otherwise;
  if (!(real >= 0 && real <= 0x1p53) || std::floor(real) != real) return otherwise;
  at_ = last;
  return static_cast<std::uint64_t>(real);
}

std::uint64_t JsonReader::integer() {
  const std::uint64_t value = integer_or(UINT64_MAX);
  if (value != UINT64_MAX) return value;
  reject("a whole number from 0 up");
  return 0;
}

std::uint32_t JsonReader::index() {
  const std::uint64_t value = integer();
  if (value <= INT32_MAX) return static_cast<std::uint32_t>(value);
  reject("a whole number below 2147483648");
  return 0;
}

std::string_view JsonReader::escaped_string(std::span<const Stretch> stretches) {
  if (peek() != '"') {
    reject("a string");
    return {};
  }
  const std::string_view all(begin_, end_);
  const std::size_t first = position() + 1;
  auto stretch = std::ranges::lower_bound(stretches, first, {}, &Stretch::start);
  for (std::size_t from = first; from < all.size();) {
    const bool is_last = stretch == stretches.end();
    const std::size_t quote = all.substr(0, is_last ? all.size() : stretch->start).find('"', from);
    if (quote == std::string_view::npos) {
      from = is_last ? all.size() : (stretch++)->end;
    } else if ((quote - all.find_last_not_of('\\', quote - 1)) % 2 == 0) {
      from = quote + 1;
    } else {
      at_ = begin_ + quote + 1;
      return all.substr(first, quote - first);
    }
  }
  stop_at_bad_syntax("a string has no closing quote", value_);
  return {};
}

std::string_view JsonReader::string() {
  if (peek() != '"') {
    if (is_digit(peek())) return word();
    reject("a string");
    return {};
  }
  const char* const first = value_ + 1;
  const char* const last = skip_plain_characters(first, end_);
  if (last == end_ || *last != '"') return unusual_string(first);
  at_ = last + 1;
  return {first, last};
}

std::string_view JsonReader::unusual_string(const char* first) {
  const char* const last = find_closing_quote(first);
  if (last == nullptr) return {};
  at_ = last + 1;
  const std::string_view written(first, last);
  const bool has_escapes = written.find('\\') != std::string_view::npos;
  if (!has_escapes && is_utf8(written)) return written;

  std::string text = as_utf8(written);
  // A path with single backslashes, or half a surrogate pair, is better kept than refused.
  if (has_escapes) text = unescape_json(text).value_or(text);
  return {store_.keep(text).data(), text.size()};
}

std::string JsonReader::as_utf8(std::string_view text) {
  if (is_utf8(text)) return std::string(text);
  if (!transcoded) transcoded = where();
  return to_utf8(text);
}

std::string JsonReader::copy() {
  skip();
  if (failed()) return {};
  const std::string_view json(value_, at_);
  std::string compact = compact_json(json);
  return compact.empty() && !is_utf8(json) ? compact_json(as_utf8(json)) : compact;
}

}  // namespace meshkiln::gltf::read
