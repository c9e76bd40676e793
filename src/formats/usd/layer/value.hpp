#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "formats/usd/layer/paths.hpp"

namespace meshkiln::usd {

/// The numbers are those of the crate format.
// clang-format off
enum class Type : std::uint8_t {
  unknown, boolean, uchar, int32, uint32, int64, uint64, half, float32, float64,
  string, token, asset, matrix2d, matrix3d, matrix4d, quatd, quatf, quath,
  vec2d, vec2f, vec2h, vec2i, vec3d, vec3f, vec3h, vec3i, vec4d, vec4f, vec4h, vec4i,
  dictionary, token_list, string_list, path_list, reference_list, int_list, int64_list,
  uint_list, uint64_list, path_vector, token_vector, specifier, permission, variability,
  variant_selections, time_samples, payload, double_vector, layer_offset_vector, string_vector,
  block, payload_list = 55, time_code, relocates = 58,
};
// clang-format on

/// How a type is made of numbers. A type that is not has a width of zero.
struct Numeric {
  /// One of `boolean` to `float64`.
  Type scalar = Type::unknown;
  std::size_t width = 0;

  [[nodiscard]] bool is_real() const { return scalar >= Type::half; }
};

[[nodiscard]] Numeric numeric_of(Type type);

[[nodiscard]] constexpr bool is_quaternion(Type type) {
  return type >= Type::quatd && type <= Type::quath;
}

/// The type of a name such as "color3f", which is not empty. Unknown for others.
[[nodiscard]] Type type_named(std::string_view name);

/// A value that has not been read, laid out as the crate format has it. Only its layer knows what
/// the payload means. Equal ones of one layer hold the same.
struct Rep {
  static constexpr std::uint64_t array_bit = std::uint64_t{1} << 63;
  static constexpr std::uint64_t inline_bit = std::uint64_t{1} << 62;
  static constexpr std::uint64_t compressed_bit = std::uint64_t{1} << 61;
  std::uint64_t bits = 0;

  [[nodiscard]] static Rep of(Type type, std::uint64_t payload, std::uint64_t flags = 0) {
    return {flags | static_cast<std::uint64_t>(type) << 48 | payload};
  }
  [[nodiscard]] Type type() const { return static_cast<Type>(bits >> 48 & 0xFF); }
  [[nodiscard]] bool is_array() const { return (bits & array_bit) != 0; }
  [[nodiscard]] std::uint64_t payload() const { return bits & 0xFFFF'FFFF'FFFF; }
  [[nodiscard]] std::size_t width() const { return numeric_of(type()).width; }
  explicit operator bool() const { return bits != 0; }
};

/// A piece of metadata, or an entry of a dictionary.
struct Field {
  Token name;
  Rep value;
};

/// Takes a layer's time codes to those of another.
struct TimeMap {
  double offset = 0;
  double scale = 1;

  [[nodiscard]] double operator()(double time) const { return offset + scale * time; }
  /// Applies `inner`, then this.
  [[nodiscard]] TimeMap after(TimeMap inner) const {
    return {(*this)(inner.offset), scale * inner.scale};
  }
  friend bool operator==(const TimeMap&, const TimeMap&) = default;
};

struct TimeSample {
  double time;
  Rep value;
};

/// In the order in which a list's edits apply.
enum class Edit : std::uint8_t { set, remove, add, prepend, append, reorder };

/// An item of a list: a word, a path, a number, or a reference with its asset in `word`. A
/// relocation is two items, its source and its target.
struct ListItem {
  Edit edit = Edit::set;
  Token word = Token::empty;
  Path path = Path::none;
  TimeMap time{};
  double number = 0;
  /// Stands for `word` in comparisons, where the same text can name different files.
  Token identity = Token::empty;
};

/// One layer's opinion of a list.
struct ListEdits {
  /// Whether it replaces the weaker layers' list.
  bool is_explicit = false;
  std::vector<ListItem> items{};
};

}  // namespace meshkiln::usd
