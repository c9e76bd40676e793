#include <algorithm>
#include <array>
#include <charconv>

#include "core/text.hpp"
#include "save/obj/parts.hpp"

namespace meshkiln::obj {

std::string StatementNames::add(std::string_view name, std::string_view fallback) {
  std::string word = printable(name.empty() ? fallback : name);
  std::ranges::replace_if(
      word, [](char c) { return c == ' ' || c == '#' || c == '\\'; }, '_');
  std::size_t& number = last_numbers_[word];
  while (true) {
    std::string candidate = ++number == 1 ? word : word + "_" + std::to_string(number);
    if (taken_.insert(candidate).second) return candidate;
  }
}

void append_number(std::string& text, float value) {
  std::array<char, 32> digits{' '};
  // Adding zero turns -0 into 0.
  const float finite = std::isfinite(value) ? value + 0.0f : 0.0f;
  text.append(digits.data(),
              std::to_chars(digits.data() + 1, digits.data() + digits.size(), finite).ptr);
}

}  // namespace meshkiln::obj
