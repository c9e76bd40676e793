// The numbers of a crate file: within a value's own bits, in a row, or compressed.

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

#include "core/budget.hpp"
#include "formats/usd/crate/crate_layer.hpp"

namespace meshkiln::usd {
namespace {

/// Shorter arrays are stored plainly, whatever their flag says.
constexpr std::uint64_t shortest_compressed = 16;

std::size_t scalar_size(Type scalar) {
  static constexpr std::array<std::size_t, 10> sizes{1, 1, 1, 4, 4, 8, 8, 2, 4, 8};
  return sizes[static_cast<std::size_t>(scalar)];
}

struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const double special = fraction == 0 ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
    const double size = exponent == 31  ? special
                        : exponent == 0 ? std::ldexp(fraction, -24)
                                        : std::ldexp(fraction + 1024, exponent - 25);
    return bits >> 15 != 0 ? -size : size;
  }
};

template <class To>
To narrow_number(double number) {
  if constexpr (std::is_integral_v<To>) {
    const bool fits = number >= INT32_MIN && number <= UINT32_MAX;
    return fits ? static_cast<To>(static_cast<std::int64_t>(number)) : UINT32_MAX;
  } else {
    return static_cast<To>(number);
  }
}

template <class From, class To>
void convert_each(const std::byte* from, std::span<To> out) {
  for (To& number : out) {
    From stored;
    std::memcpy(&stored, from, sizeof stored);
    from += sizeof stored;
    number = narrow_number<To>(static_cast<double>(stored));
  }
}

template <class To>
void convert_numbers(Type scalar, const std::byte* from, std::span<To> out) {
  switch (scalar) {
    case Type::int32:
      return convert_each<std::int32_t>(from, out);
    case Type::uint32:
      return convert_each<std::uint32_t>(from, out);
    case Type::int64:
      return convert_each<std::int64_t>(from, out);
    case Type::uint64:
      return convert_each<std::uint64_t>(from, out);
    case Type::half:
      return convert_each<Half>(from, out);
    case Type::float32:
      return convert_each<float>(from, out);
    case Type::float64:
      return convert_each<double>(from, out);
    default:
      return convert_each<std::uint8_t>(from, out);
  }
}

/// Shares the bytes if they `are_alike` and aligned.
template <class To>
Array<To> numbers_from(Type scalar, const Bytes& bytes, bool are_alike) {
  const std::size_t count = bytes.size() / scalar_size(scalar);
  if (are_alike && reinterpret_cast<std::uintptr_t>(bytes.data()) % alignof(To) == 0)
    return {{reinterpret_cast<const To*>(bytes.data()), count}, bytes.owner()};
  Buffer<To> numbers(count);
  if (are_alike && count != 0) {
    std::memcpy(numbers.data(), bytes.data(), bytes.size());
  } else {
    convert_numbers(scalar, bytes.data(), numbers.span());
  }
  return std::move(numbers).share();
}

/// A value that fits 32 bits is stored as it is. A wider number is narrowed, and a vector or a
/// matrix's diagonal has a signed byte for each part.
std::vector<double> inline_numbers(Rep value) {
  const auto [scalar, width] = numeric_of(value.type());
  const auto bytes = std::bit_cast<std::array<std::byte, sizeof(Rep)>>(value.bits);
  std::vector<double> numbers(width);
  if (width == 1 || value.type() == Type::vec2h) {
    const Type narrow = scalar == Type::float64 ? Type::float32
                        : scalar == Type::int64 ? Type::int32
                                                : scalar;
    convert_numbers(scalar == Type::uint64 ? Type::uint32 : narrow, bytes.data(),
                    std::span(numbers));
    return numbers;
  }
  const std::size_t step = value.type() == Type::matrix2d ? 3
                           : width == 9                   ? 4
                           : width == 16                  ? 5
                                                          : 1;
  for (std::size_t i = 0; i * step < width; ++i)
    numbers[i * step] = std::bit_cast<std::int8_t>(bytes[i]);
  return numbers;
}

bool lies_in_rep(Rep value) {
  return (value.bits & Rep::inline_bit) != 0 && !value.is_array() && value.width() != 0;
}

}  // namespace

Cursor CrateLayer::cursor_at(Rep value) const {
  const bool is_inline = (value.bits & Rep::inline_bit) != 0;
  return {*this, source_.bytes.span(), is_inline ? 0 : value.payload(), "a value"};
}

std::uint64_t CrateLayer::read_array_size(Cursor& in) const {
  // An empty array has no place.
  if (in.offset() == 0) return 0;
  // The number of its dimensions, which is one.
  if (minor_ < 5) in.take(4);
  return minor_ < 7 ? in.read<std::uint32_t>() : in.read<std::uint64_t>();
}

Bytes CrateLayer::slice(Cursor& in, std::uint64_t count, std::size_t size) const {
  const Bytes bytes(in.take(count, size), source_.bytes.owner());
  count_derived(bytes.size());
  return bytes;
}

CrateLayer::Stored CrateLayer::unpack_reals(Cursor& in, Type scalar, std::uint64_t count) const {
  const auto method = in.read<char>();
  if (method == 'i') return {Type::int32, in.unpack_integers(count).share().bytes()};
  if (method != 't') in.refuse("has an unknown compression");
  const std::size_t size = scalar_size(scalar);
  const std::span<const std::byte> table = in.take(in.read<std::uint32_t>(), size);
  const Buffer<std::uint32_t> choices = in.unpack_integers(count);
  count_decoded(count, size);
  Buffer<std::byte> bytes(choices.size() * size);
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (choices[i] >= table.size() / size) in.refuse("names a number that its table lacks");
    std::memcpy(&bytes[i * size], &table[choices[i] * size], size);
  }
  return {scalar, std::move(bytes).share()};
}

CrateLayer::Stored CrateLayer::stored_numbers(Rep value) const {
  const Numeric numeric = numeric_of(value.type());
  const Type scalar = numeric.scalar;
  if (numeric.width == 0) return {};
  if (lies_in_rep(value)) return {Type::float64, Array<double>(inline_numbers(value)).bytes()};
  Cursor in = cursor_at(value);
  std::uint64_t count = value.is_array() ? read_array_size(in) : 1;
  if (value.type() == Type::double_vector || value.type() == Type::layer_offset_vector)
    count = in.read<std::uint64_t>();
  if ((value.bits & Rep::compressed_bit) == 0 || count < shortest_compressed)
    return {scalar, slice(in, count, numeric.width * scalar_size(scalar))};

  if (numeric.width != 1 || scalar_size(scalar) == 1) in.refuse("has an unknown compression");
  if (numeric.is_real()) return unpack_reals(in, scalar, count);
  if (scalar_size(scalar) == 8) return {scalar, in.unpack_wide_integers(count).share().bytes()};
  return {scalar, in.unpack_integers(count).share().bytes()};
}

std::uint64_t CrateLayer::repeats(Rep value, std::int8_t each) const {
  if (value.type() != Type::int32 || !value.is_array() || (value.bits & Rep::compressed_bit) == 0)
    return 0;
  Cursor in = cursor_at(value);
  const std::uint64_t count = read_array_size(in);
  return count >= shortest_compressed && in.holds_repeats(count, each) ? count : 0;
}

std::size_t CrateLayer::rough_size(Rep value) const {
  if (!value.is_array()) return value.width();
  Cursor in = cursor_at(value);
  return static_cast<std::uint32_t>(read_array_size(in) * value.width());
}

Array<float> CrateLayer::floats(Rep value) const {
  const auto [scalar, bytes] = stored_numbers(value);
  return numbers_from<float>(scalar, bytes, scalar == Type::float32);
}

Array<std::uint32_t> CrateLayer::indices(Rep value) const {
  const auto [scalar, bytes] = stored_numbers(value);
  return numbers_from<std::uint32_t>(scalar, bytes,
                                     scalar == Type::int32 || scalar == Type::uint32);
}

std::vector<double> CrateLayer::doubles(Rep value) const {
  if (lies_in_rep(value)) return inline_numbers(value);
  const auto [scalar, bytes] = stored_numbers(value);
  const std::size_t count = bytes.size() / scalar_size(scalar);
  if (value.is_array()) static_cast<void>(count_memory(count * sizeof(double)));
  std::vector<double> numbers(count);
  convert_numbers(scalar, bytes.data(), std::span(numbers));
  return numbers;
}

}  // namespace meshkiln::usd
