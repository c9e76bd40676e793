#include "formats/usd/layer/value.hpp"

#include <array>
#include <utility>

#include "core/text.hpp"

namespace meshkiln::usd {
namespace {

/// The order of the vector and quaternion types of one width.
constexpr std::array scalars_in_order{Type::float64, Type::float32, Type::half, Type::int32};

Type type_after(Type first, std::size_t steps) {
  return static_cast<Type>(static_cast<std::size_t>(first) + steps);
}

std::size_t steps_from(Type first, Type type) {
  return static_cast<std::size_t>(type) - static_cast<std::size_t>(first);
}

/// Of names such as "float3", "point3f" and "matrix4d".
Type tuple_named(std::string_view name) {
  const std::size_t digit = name.find_first_of("234");
  if (digit == std::string_view::npos || digit + 2 < name.size()) return Type::unknown;
  const auto extra_width = static_cast<std::size_t>(name[digit] - '2');
  if (name.starts_with("matrix") || name.starts_with("frame"))
    return type_after(Type::matrix2d, extra_width);
  const std::size_t scalar =
      std::string_view("dfhi").find(digit + 1 == name.size() ? name.front() : name.back());
  return scalar < 4 ? type_after(Type::vec2d, 4 * extra_width + scalar) : Type::unknown;
}

/// Of the names from before USD was published, such as "Vec3f" and "PointFloat".
Type type_of_old_name(std::string_view name) {
  if (name.starts_with("Quat")) return type_named(lowercase(name));
  if (name.ends_with("Index")) return Type::int32;
  if (name.ends_with("Float")) return Type::vec3f;
  if (name == "Point" || name == "Normal" || name == "Vector" || name == "Color")
    return Type::vec3d;
  if (name == "Frame" || name == "Transform") return Type::matrix4d;
  return tuple_named(lowercase(name));
}

}  // namespace

Numeric numeric_of(Type type) {
  if (type >= Type::boolean && type <= Type::float64) return {type, 1};
  if (type >= Type::vec2d && type <= Type::vec4i) {
    const std::size_t place = steps_from(Type::vec2d, type);
    return {scalars_in_order[place % 4], 2 + place / 4};
  }
  if (type >= Type::matrix2d && type <= Type::matrix4d) {
    const std::size_t side = 2 + steps_from(Type::matrix2d, type);
    return {Type::float64, side * side};
  }
  if (is_quaternion(type)) return {scalars_in_order[steps_from(Type::quatd, type)], 4};
  if (type == Type::time_code || type == Type::double_vector) return {Type::float64, 1};
  if (type == Type::layer_offset_vector) return {Type::float64, 2};
  return {};
}

Type type_named(std::string_view name) {
  static constexpr auto simple =
      std::to_array<std::pair<std::string_view, Type>>({{"token", Type::token},
                                                        {"float", Type::float32},
                                                        {"int", Type::int32},
                                                        {"bool", Type::boolean},
                                                        {"double", Type::float64},
                                                        {"string", Type::string},
                                                        {"asset", Type::asset},
                                                        {"quatf", Type::quatf},
                                                        {"quath", Type::quath},
                                                        {"quatd", Type::quatd},
                                                        {"half", Type::half},
                                                        {"uchar", Type::uchar},
                                                        {"uint", Type::uint32},
                                                        {"int64", Type::int64},
                                                        {"uint64", Type::uint64},
                                                        {"timecode", Type::time_code},
                                                        {"dictionary", Type::dictionary}});
  for (const auto& [each, type] : simple) {
    if (each == name) return type;
  }
  return name.front() >= 'A' && name.front() <= 'Z' ? type_of_old_name(name) : tuple_named(name);
}

}  // namespace meshkiln::usd
