#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/number.hpp"
#include "formats/fbx/syntax/document.hpp"

namespace meshkiln::fbx {

using Triple = std::array<double, 3>;

struct Property {
  std::string_view name;
  /// Such as "Color" or "KString".
  std::string_view type;
  /// Letters: A for animatable, U for added by the user, and so on.
  std::string_view flags;
  Values values;
  Record record;

  /// Empty if the value is not a number. One that is not finite is reported, and counts as absent.
  [[nodiscard]] std::optional<double> number() const;
  /// One number stands for all three.
  [[nodiscard]] std::optional<Triple> triple() const;
  [[nodiscard]] std::string text() const;
};

/// An object's named values, with its class's template behind them.
class Properties {
 public:
  Properties() = default;
  /// `owner` holds a Properties70 or Properties60 record. `defaults` must outlive this.
  explicit Properties(Record owner, const Properties* defaults = nullptr);

  /// Null if the object does not state it. Of two with one name, the later counts.
  [[nodiscard]] const Property* find_own(std::string_view name) const;
  /// Null if neither the object nor the template states it.
  [[nodiscard]] const Property* find(std::string_view name) const;
  /// The object's own, sorted by name.
  [[nodiscard]] std::span<const Property> own() const { return sorted_; }

  [[nodiscard]] std::optional<double> number(std::string_view name) const;
  [[nodiscard]] double number(std::string_view name, double fallback) const {
    return number(name).value_or(fallback);
  }
  [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t fallback) const;
  [[nodiscard]] Triple triple(std::string_view name, Triple fallback) const;
  [[nodiscard]] std::string text(std::string_view name) const;

  /// The properties that the user added, as a JSON object in the file's order, or empty.
  [[nodiscard]] std::string user_json() const;

 private:
  std::vector<Property> sorted_;
  /// A bit for each name, because most of those that are asked for are absent.
  std::uint64_t name_bits_ = 0;
  const Properties* defaults_ = nullptr;
};

}  // namespace meshkiln::fbx
