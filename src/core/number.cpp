#include "core/number.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <limits>
#include <system_error>

#include "core/quick_numbers.hpp"
#include "core/text.hpp"
#include "core/words.hpp"

namespace meshkiln {
namespace {

bool is_alphanumeric(char c) { return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }

/// Microsoft's old runtime wrote "1.#INF00", "-1.#IND" and "1.#QNAN0", and rounded them to "1.#J"
/// (infinity) or "1.#R". `mark` is at the '#'.
template <class Float>
const char* parse_microsoft_special(const char* mark, const char* last, Float& value) {
  const std::string_view rest(mark + 1, last);
  if (rest.starts_with("INF") || rest.starts_with('J')) {
    value *= std::numeric_limits<Float>::infinity();
  } else if (rest.find_first_of("IQRS") == 0) {
    value = std::numeric_limits<Float>::quiet_NaN();
  } else {
    return mark;
  }
  return std::find_if_not(mark + 1, last, is_alphanumeric);
}

template <class Float>
const char* parse(const char* first, const char* last, Float& value, DecimalComma comma) {
  if (first != last && *first == '+') ++first;
  auto result = fast_float::from_chars(first, last, value);
  const char* stop = result.ptr;
  if (stop != last && comma == DecimalComma::yes) {
    const char* mark = stop == first && *stop == '-' ? stop + 1 : stop;
    if (mark != last && *mark == ',' && std::find(first, mark, '.') == mark) {
      const fast_float::parse_options with_comma(fast_float::chars_format::general, ',');
      result = fast_float::from_chars_advanced(first, last, value, with_comma);
    }
  }
  if (result.ec == std::errc::invalid_argument) return nullptr;

  stop = result.ptr;
  const bool special = stop != last && *stop == '#' && (value == 1 || value == -1) &&
                       (stop[-1] == '.' || stop[-1] == ',');
  return special ? parse_microsoft_special(stop, last, value) : stop;
}

}  // namespace

const char* parse_number(const char* first, const char* last, float& value, DecimalComma comma) {
  return parse(first, last, value, comma);
}

const char* parse_number(const char* first, const char* last, double& value, DecimalComma comma) {
  return parse(first, last, value, comma);
}

template <class Float>
bool parse_word(std::string_view word, const char* readable_end, Float& value) {
  if (word.empty()) return false;
  const char* first = word.data();
  const char* last = first + word.size();
  return (readable_end - first >= quick_reach && quick_number<is_blank>(first, value) == last) ||
         parse(first, last, value, DecimalComma::yes) == last;
}

template bool parse_word(std::string_view, const char*, float&);
template bool parse_word(std::string_view, const char*, double&);

const char* parse_integer(const char* first, const char* last, std::int64_t& value) {
  const bool negative = first != last && *first == '-';
  if (negative || (first != last && *first == '+')) ++first;
  if (first == last || !is_digit(*first)) return nullptr;

  const std::uint64_t largest = std::uint64_t{INT64_MAX} + (negative ? 1 : 0);
  std::uint64_t size = 0;
  for (; first != last && is_digit(*first); ++first) {
    size = size > largest / 10 ? largest : std::min(largest, size * 10 + (*first - '0'));
  }
  value = static_cast<std::int64_t>(negative ? 0 - size : size);
  return first;
}

}  // namespace meshkiln
