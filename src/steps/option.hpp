#pragma once

// The rows of the option table, from which come the checks, flags, settings, help and schema.
// Rows refer to the fields of an options struct, which must outlive them and gives the defaults.

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "meshkiln/guid.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln::option {

struct Row;
using Rows = std::vector<Row>;

struct Range {
  static constexpr float none = std::numeric_limits<float>::max();
  float low = 0;
  float high = none;
  /// Neither end is allowed itself.
  bool is_open = false;
};

struct Number {
  /// An angle is in radians in its field, and in degrees everywhere else.
  enum class Kind : std::uint8_t { real, whole, angle };
  Kind kind = Kind::real;
  Range range{};
  /// Empty where the default is no fixed number.
  std::optional<double> value{};
  std::function<void(double)> set{};

  [[nodiscard]] bool allows(double given) const;
  /// Completes "it must be ...".
  [[nodiscard]] std::string allowed() const;
  [[nodiscard]] std::string print(double given) const;
};

/// A short list of numbers, such as a colour.
struct Numbers {
  /// What each must be.
  Number each{};
  std::size_t fewest = 1;
  std::size_t most = 1;
  std::function<void(const std::vector<float>&)> set{};

  [[nodiscard]] bool allows(const std::vector<float>& given) const;
  /// Completes "it must be ...".
  [[nodiscard]] std::string allowed() const;
};

/// A file's path that has no default. It may be empty.
struct Path {
  std::function<void(const std::string&)> set{};
};

struct Choice {
  std::vector<std::string_view> names{};
  /// A position in `names`. Empty where the default is no fixed choice.
  std::optional<std::size_t> value{};
  std::function<void(std::size_t)> set{};
};

struct Text {
  std::string* value = nullptr;
  /// If given, empty text is refused, and this completes "it must be ...".
  std::string_view allowed{};

  [[nodiscard]] bool is_refused() const { return value->empty() && !allowed.empty(); }
};

/// A struct of options, such as a step's.
struct Object {
  bool is_on = true;
  /// Its rows. `switch_on` first sets the field to `{}`, and is needed unless `is_on`.
  std::function<Rows(bool switch_on)> rows{};
};

/// A vector, or a map with text for keys. The rows of its items have no names.
struct List {
  bool is_map = false;
  std::function<Rows()> items{};
  /// The row of a new item, which is valid until the next one is added.
  std::function<Row(const std::string& key)> add{};
};

/// A flag of `convert`. Any flag of a step switches the step on.
struct Flag {
  /// `usage` is as "--unit METRES". The flag of a `bool` takes no value, and asks for the opposite
  /// of the default; with a word after it, it is one more choice of the earlier flag of its name.
  /// That of a map of objects takes "NAME:MEMBER=VALUE".
  Flag(const char* usage = "");

  std::string_view name;
  std::string_view value_name;
  bool has_default = true;
};

/// A flag without which the step does not run, so that its help names no default.
[[nodiscard]] Flag step_flag(const char* usage);

struct Row {
  /// Of the setting. That of the field is the same in snake case.
  std::string_view name{};
  std::variant<bool*, Number, Choice, Text, Guid*, Object, List, Numbers, Path,
               std::optional<bool>*>
      value{};
  std::string_view help{};
  Flag flag{};
  bool is_required = false;
};

[[nodiscard]] Number number(float& field, Range range);
[[nodiscard]] Number number(std::optional<float>& field, Range range);
[[nodiscard]] Number number(std::uint32_t& field, Range range = {});
[[nodiscard]] Number number(std::optional<std::uint32_t>& field, Range range = {});
/// From 0 to 180 degrees.
[[nodiscard]] Number angle(float& radians);

/// `names` are in the order of the enumerators.
template <class Enum>
Choice choice(Enum& field, std::vector<std::string_view> names) {
  return {std::move(names), static_cast<std::size_t>(field),
          [&field](std::size_t i) { field = static_cast<Enum>(i); }};
}

/// `field` is an `Options` or an `OptionalStep` of them.
template <class Field, class Options>
Object object(Field& field, Rows (*rows_of)(Options&)) {
  Object result{.rows = [&field, rows_of](bool switch_on) {
    if (switch_on) field = {};
    if constexpr (std::is_same_v<Field, Options>) {
      return rows_of(field);
    } else {
      return rows_of(*field);
    }
  }};
  if constexpr (!std::is_same_v<Field, Options>) result.is_on = field.has_value();
  return result;
}

template <class Field, class Item>
List list(Field& field, Row (*row_of)(Item&)) {
  constexpr bool is_map = !std::is_same_v<Field, std::vector<Item>>;
  const auto items = [&field, row_of] {
    Rows rows;
    for (auto& item : field) {
      if constexpr (is_map) {
        rows.push_back(row_of(item.second));
      } else {
        rows.push_back(row_of(item));
      }
    }
    return rows;
  };
  const auto add = [&field, row_of]([[maybe_unused]] const std::string& key) {
    if constexpr (is_map) {
      return row_of(field[key]);
    } else {
      return row_of(field.emplace_back());
    }
  };
  return {is_map, items, add};
}

/// "lods.max_error" for the setting "maxError" below the path "lods", which may be empty.
[[nodiscard]] std::string field_name(std::string path, std::string_view setting);

/// Fails with `invalid_argument`, naming the first bad field as in "lods.max_error".
[[nodiscard]] Result<void> check(const Rows& rows, const std::string& parent = {});

}  // namespace meshkiln::option
