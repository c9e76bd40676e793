#include <fmt/core.h>

#include <cfloat>
#include <cmath>
#include <limits>

#include "core/parallel.hpp"
#include "formats/ply/attributes.hpp"

namespace meshkiln::ply {
namespace {

template <class T>
bool is_a_float(T value) {
  if constexpr (std::is_integral_v<T>) {
    // The largest integers round up to a float that is past their type's range.
    const auto rounded = static_cast<float>(value);
    constexpr T half_range = std::numeric_limits<T>::max() / 2 + 1;
    constexpr float past_range = static_cast<float>(half_range) * 2;
    return rounded < past_range && static_cast<T>(rounded) == value;
  } else {
    return !std::isfinite(value) ||
           (std::abs(value) <= FLT_MAX && static_cast<T>(static_cast<float>(value)) == value);
  }
}

template <class T>
T number_at(const Column& column, std::size_t row) {
  return read_as<T>(column.first + row * column.stride, column.big_endian);
}

template <class T>
bool are_floats(const Column& column) {
  for (std::size_t row = 0; row < column.rows; ++row) {
    if (!is_a_float(number_at<T>(column, row))) return false;
  }
  return true;
}

template <class T>
Stream words_of(const Column& column, const Executor& executor) {
  constexpr std::size_t rows_per_task = std::size_t{1} << 17;
  Buffer<T> numbers(column.rows);
  parallel_ranges(executor, column.rows, rows_per_task, [&](std::size_t row, std::size_t end) {
    for (; row < end; ++row) numbers[row] = number_at<T>(column, row);
  });
  return {std::move(numbers).share().bytes(),
          {ComponentType::u16, sizeof(T) / 2},
          column.rows,
          sizeof(T)};
}

}  // namespace

std::optional<Attribute> exact_values(const Property& scalar, const Executor& executor) {
  const Column& column = scalar.column;
  if (column.type == Type::f32 || size_of(column.type) < sizeof(float)) return std::nullopt;
  return with_type(column.type, [&]<class T>(T) -> std::optional<Attribute> {
    if (are_floats<T>(column)) return std::nullopt;
    const char* kind = std::is_floating_point_v<T> ? "float" : std::is_signed_v<T> ? "int" : "uint";
    return Attribute{.semantic = Semantic::custom,
                     .stream = words_of<T>(column, executor),
                     .origin = Origin::generated,
                     .name = fmt::format("{}_{}{}", scalar.name, kind, 8 * sizeof(T))};
  });
}

}  // namespace meshkiln::ply
