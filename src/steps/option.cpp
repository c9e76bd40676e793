#include "steps/option.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "core/try.hpp"
#include "core/words.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::option {
namespace {

float radians_of(double degrees) { return static_cast<float>(degrees / 180 * std::numbers::pi); }

Result<void> check_row(const Row& row, const std::string& parent) {
  const auto refuse = [&](std::string value, std::string_view allowed) {
    return fail(
        InvalidArgument{field_name(parent, row.name), std::move(value), std::string(allowed)});
  };
  if (const auto* real = std::get_if<Number>(&row.value)) {
    if (!real->value || real->allows(*real->value)) return {};
    return real->kind == Number::Kind::angle
               ? refuse(real->print(radians_of(*real->value)), "from 0 to pi, in radians")
               : refuse(real->print(*real->value), real->allowed());
  }
  if (const auto* one = std::get_if<Choice>(&row.value); one && one->value >= one->names.size()) {
    return refuse(std::to_string(one->value.value_or(0)), "one of its enumerators");
  }
  if (const auto* text = std::get_if<Text>(&row.value); text && text->is_refused()) {
    return refuse("empty", text->allowed);
  }
  if (const auto* nested = std::get_if<Object>(&row.value); nested && nested->is_on) {
    return check(nested->rows(false), field_name(parent, row.name));
  }
  const auto* many = std::get_if<List>(&row.value);
  return many ? check(many->items(), field_name(parent, row.name)) : Result<void>();
}

}  // namespace

bool Number::allows(double given) const {
  // Compared as it is stored: the float of 1e-9 is a little less than its double.
  const auto stored = static_cast<float>(given);
  return range.is_open ? stored > range.low && stored < range.high
                       : stored >= range.low && stored <= range.high;
}

std::string Number::allowed() const {
  if (range.is_open) return fmt::format("above {} and below {}", range.low, range.high);
  if (range.high == Range::none) {
    return fmt::format("{}at least {}", kind == Kind::whole ? "" : "a finite number, ", range.low);
  }
  return fmt::format("from {} to {}{}", range.low, range.high,
                     kind == Kind::angle ? ", in degrees" : "");
}

std::string Number::print(double given) const {
  return kind == Kind::whole ? fmt::format("{}", given)
                             : fmt::format("{}", static_cast<float>(given));
}

bool Numbers::allows(const std::vector<float>& given) const {
  return given.size() >= fewest && given.size() <= most &&
         std::ranges::all_of(given, [&](float value) { return each.allows(value); });
}

std::string Numbers::allowed() const {
  if (most == 1) return each.allowed();
  const std::string other = fewest == most ? "" : fmt::format(" or {}", most);
  return fmt::format("{}{} numbers, each {}", fewest, other, each.allowed());
}

Flag::Flag(const char* usage) {
  std::string_view words = usage;
  name = take_word(words);
  value_name = take_word(words);
}

Flag step_flag(const char* usage) {
  Flag flag(usage);
  flag.has_default = false;
  return flag;
}

Number number(float& field, Range range) {
  return {Number::Kind::real, range, field,
          [&field](double given) { field = static_cast<float>(given); }};
}

Number number(std::optional<float>& field, Range range) {
  return {Number::Kind::real, range, field,
          [&field](double given) { field = static_cast<float>(given); }};
}

Number number(std::uint32_t& field, Range range) {
  return {Number::Kind::whole, range, field,
          [&field](double given) { field = static_cast<std::uint32_t>(given); }};
}

Number number(std::optional<std::uint32_t>& field, Range range) {
  return {Number::Kind::whole, range, field,
          [&field](double given) { field = static_cast<std::uint32_t>(given); }};
}

Number angle(float& radians) {
  return {
      Number::Kind::angle, {0, 180}, radians / std::numbers::pi * 180, [&radians](double degrees) {
        radians = radians_of(degrees);
      }};
}

std::string field_name(std::string path, std::string_view setting) {
  if (!path.empty() && !setting.empty()) path += '.';
  for (const char c : setting) {
    const bool is_capital = c >= 'A' && c <= 'Z';
    if (is_capital) path += '_';
    path += is_capital ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return path;
}

Result<void> check(const Rows& rows, const std::string& parent) {
  for (const Row& row : rows) MESHKILN_CHECK(check_row(row, parent));
  return {};
}

}  // namespace meshkiln::option
