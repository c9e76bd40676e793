#include "vertex_data/encode_attribute.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "meshkiln/vertex_details.hpp"
#include "scene/encodings.hpp"
#include "vertex_data/copy_strided.hpp"

namespace meshkiln {
namespace {

/// Doubles, because they hold every float and every u32.
using Value = std::array<double, 4>;

/// How far past its range a normalized value may be, as exporters round, and still be clamped.
constexpr double rounding_slack = 1e-4;

template <class T>
Value read_as(const std::byte* element, StreamFormat from, ComponentType type) {
  std::array<T, 4> value{0, 0, 0, 1};
  if (from.type == type) {
    for (std::size_t i = 0; i < 4; ++i) {
      if (i < from.components) std::memcpy(&value[i], element + i * sizeof(T), sizeof(T));
    }
  } else {
    convert_element(element, from, value.data(), {type, 4});
  }
  return {static_cast<double>(value[0]), static_cast<double>(value[1]),
          static_cast<double>(value[2]), static_cast<double>(value[3])};
}

Value read_value(const Stream& stream, std::size_t vertex) {
  const std::byte* element = stream.bytes.data() + vertex * stream.stride;
  return is_stored_as(stream.format, Encoding::uint32)
             ? read_as<std::uint32_t>(element, stream.format, ComponentType::u32)
             : read_as<float>(element, stream.format, ComponentType::f32);
}

void make_unit(Value& value) {
  const double size = std::sqrt(value[0] * value[0] + value[1] * value[1] + value[2] * value[2]);
  const double scale = size > 0 ? 1 / size : 0;
  for (std::size_t i = 0; i < 3; ++i) value[i] *= scale;
}

/// Half away from zero. `std::round` is a library call on the baseline x86-64.
std::int64_t nearest(double value) {
  return static_cast<std::int64_t>(value + std::copysign(0.5, value));
}

/// Rounds the running sum instead of each weight, so that the total survives and zeros stay zero.
void round_weights(const AttributeSource& source, std::size_t vertex, double scale, Value& value) {
  double sum = 0;
  const auto add = [&](double weight) { sum += weight > 0 ? std::min(weight, 1.0) : 0; };
  for (const View<Vec4>& set : source.earlier_weights) {
    const Vec4 weights = set[vertex];
    for (const float weight : {weights.x, weights.y, weights.z, weights.w}) add(weight);
  }
  for (double& weight : value) {
    const std::int64_t before = nearest(sum * scale);
    add(weight);
    weight = std::min(static_cast<double>(nearest(sum * scale) - before) / scale, 1.0);
  }
}

/// Brings a component into the encoding's range. False if that would change it by more than
/// rounding and the caller has not allowed that.
template <Encoding encoding>
bool fit(double& component, bool clamp) {
  if constexpr (encoding == Encoding::float32) return true;
  const EncodingTraits& traits = traits_of(encoding);
  const bool inside = component >= traits.lowest && component <= traits.highest;
  if constexpr (encoding >= Encoding::uint8) {
    return inside && static_cast<double>(nearest(component)) == component;
  }
  if (inside) return true;
  const double clamped =
      std::isnan(component) ? 0 : std::clamp(component, traits.lowest, traits.highest);
  if (!clamp && !(std::abs(clamped - component) <= rounding_slack)) return false;
  component = clamped;
  return true;
}

template <Encoding encoding, class Stored>
Stored stored_as(double component) {
  if constexpr (encoding == Encoding::float32) {
    return static_cast<float>(component);
  } else if constexpr (encoding == Encoding::float16) {
    return meshopt_quantizeHalf(static_cast<float>(component));
  } else {
    return static_cast<Stored>(nearest(component * traits_of(encoding).scale));
  }
}

template <Encoding encoding, class Stored>
Result<void> encode_as(const AttributeSource& source, std::size_t first, std::size_t count,
                       std::byte* out, std::size_t stride) {
  const VertexAttribute& target = source.target;
  const Semantic semantic = target.semantic;
  const std::size_t components = target.format.components;
  const EncodingTraits& traits = traits_of(encoding);
  for (std::size_t vertex = first; vertex < first + count; ++vertex, out += stride) {
    Value value = read_value(source.stream, vertex);
    if (semantic == Semantic::normal) value[3] = 0;
    if (traits.normalized && is_direction(semantic)) make_unit(value);
    for (std::size_t i = 0; i < components; ++i) {
      if (fit<encoding>(value[i], source.clamp)) continue;
      return fail(ValueDoesNotFit{.attribute = attribute_label(semantic, target.set, target.name),
                                  .vertex = vertex,
                                  .value = value[i],
                                  .encoding = encoding});
    }
    if (traits.normalized && semantic == Semantic::weights) {
      round_weights(source, vertex, traits.scale, value);
    }
    for (std::size_t i = 0; i < components; ++i) {
      const auto stored = stored_as<encoding, Stored>(value[i]);
      std::memcpy(out + i * sizeof(Stored), &stored, sizeof(Stored));
    }
  }
  return {};
}

}  // namespace

Result<void> encode_attribute(const AttributeSource& source, std::size_t first, std::size_t count,
                              std::byte* out, std::size_t stride) {
  const Stream& stream = source.stream;
  const VertexFormat format = source.target.format;
  if (is_stored_as(stream.format, format.encoding) &&
      stream.format.components >= format.components) {
    copy_strided({.from = stream.bytes.data() + first * stream.stride,
                  .from_stride = stream.stride,
                  .to = out,
                  .to_stride = stride,
                  .size = format.size(),
                  .count = count});
    return {};
  }
  // In the order of `Encoding`.
  using Encoder = decltype(&encode_attribute);
  constexpr std::array<Encoder, 9> encoders{
      encode_as<Encoding::float32, float>,         encode_as<Encoding::float16, std::uint16_t>,
      encode_as<Encoding::unorm8, std::uint8_t>,   encode_as<Encoding::snorm8, std::int8_t>,
      encode_as<Encoding::unorm16, std::uint16_t>, encode_as<Encoding::snorm16, std::int16_t>,
      encode_as<Encoding::uint8, std::uint8_t>,    encode_as<Encoding::uint16, std::uint16_t>,
      encode_as<Encoding::uint32, std::uint32_t>};
  return encoders[static_cast<std::size_t>(format.encoding)](source, first, count, out, stride);
}

}  // namespace meshkiln
