#include "core/limit_fields.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>

#include "core/text.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln {
namespace {

/// `unit` is in lower case.
std::optional<std::uint64_t> factor_of(std::string_view unit) {
  if (unit.ends_with('b')) unit.remove_suffix(1);
  if (unit.empty()) return 1;
  const std::size_t power = std::string_view("kmgt").find(unit[0]);
  const bool binary = unit.substr(1) == "i";
  if (power == std::string_view::npos || (unit.size() > 1 && !binary)) return std::nullopt;
  std::uint64_t factor = 1;
  for (std::size_t i = 0; i <= power; ++i) factor *= binary ? 1024 : 1000;
  return factor;
}

std::optional<std::uint64_t> parse_amount(std::string_view text) {
  std::uint64_t whole = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));

  std::string_view decimals;
  if (text.starts_with('.')) {
    decimals = text.substr(1, text.find_first_not_of("0123456789", 1) - 1);
    text.remove_prefix(1 + decimals.size());
  }
  const std::optional<std::uint64_t> factor = factor_of(trim(text));
  // A point without a unit may well stand between thousands.
  if (!factor || (*factor == 1 && !decimals.empty())) return std::nullopt;
  std::uint64_t part = 0;
  for (; !decimals.empty(); decimals.remove_suffix(1)) {
    part = (part + static_cast<std::uint64_t>(decimals.back() - '0') * *factor) / 10;
  }
  if (whole > (UINT64_MAX - part) / *factor) return std::nullopt;
  return whole * *factor + part;
}

Failure refuse(std::string_view setting, std::string allowed) {
  return fail(InvalidArgument{"--limit", "'" + to_utf8(setting) + "'", std::move(allowed)});
}

}  // namespace

Result<void> set_limit(Limits& limits, std::string_view setting) {
  const std::size_t equals = setting.find('=');
  std::string name = lowercase(trim(setting.substr(0, equals)));
  std::ranges::replace(name, '-', '_');
  const auto field = std::ranges::find(limit_fields, std::string_view(name), &LimitField::name);
  if (field == limit_fields.end() || equals == std::string_view::npos) {
    std::string names;
    for (const LimitField& each : limit_fields) names.append(", ").append(each.name);
    return refuse(setting, "NAME=VALUE, where NAME is one of" + names.substr(1));
  }
  const auto amount = parse_amount(lowercase(trim(setting.substr(equals + 1))));
  if (!amount) return refuse(setting, "a name and a size, such as 5000, 2M, 500MB or 1.5GiB");
  if (field->member == &Limits::elements && *amount > Limits().elements) {
    return refuse(setting, "at most " + std::to_string(Limits().elements) + " elements");
  }
  limits.*field->member = *amount;
  return {};
}

}  // namespace meshkiln
