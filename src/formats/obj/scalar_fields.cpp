#include "formats/obj/scalar_fields.hpp"

#include <array>
#include <cmath>
#include <cstring>
#include <span>

#include "core/number.hpp"
#include "core/words.hpp"

namespace meshkiln::obj {

const char* read_floats(const char* text, const char* end, std::size_t count, FloatPlaces places) {
  std::array<float, 3> values{};
  for (float& value : std::span(values).first(count)) {
    if (!is_space_or_tab(*text)) return nullptr;
    while (++text < end && is_space_or_tab(*text)) continue;
    if (text >= end) return nullptr;
    const char* next = quick_number<is_blank>(text, value);
    if (next == nullptr) {
      next = parse_number(text, end, value, DecimalComma::yes);
      if (next == nullptr || next == end || !std::isfinite(value)) return nullptr;
    }
    text = next;
  }
  std::memcpy(places.first_two, values.data(), 2 * sizeof(float));
  if (places.third != nullptr) *places.third = values[2];
  return text;
}

}  // namespace meshkiln::obj
