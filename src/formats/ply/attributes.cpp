#include "formats/ply/attributes.hpp"

#include <fmt/core.h>

#include <set>

#include "core/parallel.hpp"
#include "core/rounding.hpp"
#include "core/srgb.hpp"
#include "core/text.hpp"
#include "input/bare_mesh.hpp"
#include "input/vertex_colors.hpp"
#include "meshkiln/details.hpp"
#include "scene/far_origin.hpp"

namespace meshkiln::ply {
namespace {

constexpr std::size_t grain = std::size_t{1} << 15;

using Names = std::initializer_list<std::string_view>;
using Properties = std::vector<Property*>;

template <class To, class From>
To convert(From value) {
  if constexpr (std::is_integral_v<To> && !std::is_same_v<From, To>) {
    const auto wide = static_cast<double>(value);
    return wide >= 0 && wide < UINT32_MAX ? static_cast<To>(value) : UINT32_MAX;
  } else {
    return static_cast<To>(value);
  }
}

/// Writes the numbers of some rows, `step` places apart.
template <class To>
void copy_rows(const Column& column, std::size_t begin, std::size_t end, To* out,
               std::size_t step) {
  with_type(column.type, [&]<class From>(From) {
    const std::size_t width = column.width;
    const std::size_t stride = column.stride;
    const bool big_endian = column.big_endian;
    for (std::size_t i = 0; i < width; ++i) {
      const std::byte* first = column.first + i * sizeof(From);
      for (std::size_t row = begin; row < end; ++row)
        out[(row * width + i) * step] =
            convert<To>(read_as<From>(first + row * stride, big_endian));
    }
  });
}

/// The columns, of one size, side by side. Those past the last one given are zero.
template <class To>
Buffer<To> interleave(const std::vector<const Column*>& columns, std::size_t width,
                      const Executor& executor) {
  // Small enough for the rows to stay in the cache from one column to the next.
  constexpr std::size_t block = 512;
  const Column& first = *columns.front();
  Buffer<To> out(first.size() * width);
  if (out.empty()) return out;
  if (columns.size() < width) std::ranges::fill(out, To());
  parallel_ranges(executor, first.rows, grain, [&](std::size_t begin, std::size_t end) {
    for (; begin < end; begin += block) {
      for (std::size_t i = 0; i < columns.size(); ++i)
        copy_rows(*columns[i], begin, std::min(begin + block, end), out.data() + i, width);
    }
  });
  return out;
}

Buffer<float> floats_of(const Properties& properties, std::size_t width, ReadContext& context) {
  std::vector<const Column*> columns;
  for (const Property* property : properties) columns.push_back(&property->column);
  return interleave<float>(columns, width, context.executor());
}

Attribute attribute_of(Semantic semantic, Buffer<float> values, std::size_t width) {
  const std::size_t count = values.size() / width;
  return {.semantic = semantic,
          .stream = {std::move(values).share().bytes(),
                     {ComponentType::f32, static_cast<std::uint8_t>(width)},
                     count,
                     width * sizeof(float)}};
}

/// A scalar for each list of names, or none at all.
Properties take_all(Element& element, std::initializer_list<Names> components) {
  Properties found;
  for (const Names names : components) {
    if (Property* property = take(element, Shape::scalar, names)) found.push_back(property);
  }
  if (found.size() == components.size()) return found;
  for (Property* property : found) property->used = false;
  return {};
}

void zero_non_finite(std::span<float> values, const Property& property, ReadContext& context) {
  Tally faults;
  for (float& value : values) {
    if (std::isfinite(value)) continue;
    value = 0;
    faults.add(0);
  }
  faults.report(context, [&](std::size_t) {
    return diagnose(Code::non_finite_value,
                    fmt::format("values of {} that are not finite were set to 0", property.name));
  });
}

Buffer<float> flip_v(Buffer<float> uvs, const Property& property, ReadContext& context) {
  zero_non_finite(uvs.span(), property, context);
  for (std::size_t i = 1; i < uvs.size(); i += 2) uvs[i] = 1 - uvs[i];
  return uvs;
}

/// The number that stands for full intensity, or 1 for floats that are fractions.
float full_scale(Type type, const Buffer<float>& values, std::size_t width, std::size_t first,
                 std::size_t last) {
  if (type == Type::u8) return 255;
  if (type == Type::u16) return 65535;
  float largest = 0;
  bool whole = true;
  for (std::size_t row = 0; row < values.size(); row += width) {
    for (std::size_t i = row + first; i < row + last; ++i) {
      largest = std::max(largest, values[i]);
      whole = whole && values[i] == std::floor(values[i]);
    }
  }
  // Averaged levels have fractions too. Light that is brighter than white stays far below them.
  constexpr float brightest_fraction = 16;
  if (!whole) return largest > brightest_fraction && largest <= 255 ? 255 : 1;
  if (largest <= 1 && (type == Type::f32 || type == Type::f64)) return 1;
  return largest <= 255 ? 255 : 65535;
}

Attribute colors_of(const Properties& properties, ReadContext& context) {
  const std::size_t width = properties.size();
  Buffer<float> values = floats_of(properties, width, context);
  zero_non_finite(values.span(), *properties[0], context);
  const float scale = full_scale(properties[0]->type, values, width, 0, 3);
  const float opaque = full_scale(properties.back()->type, values, width, 3, width);
  const bool is_srgb = reads_srgb_colors(context.options());
  std::vector<float> levels(is_srgb && scale > 1 ? static_cast<std::size_t>(scale) + 1 : 0);
  for (std::size_t i = 0; i < levels.size(); ++i)
    levels[i] = srgb_to_linear(static_cast<float>(i) / scale);

  bool in_range = true;
  for (std::size_t row = 0; row < values.size(); row += width) {
    for (float& value : values.span().subspan(row, 3)) {
      const bool fits = value >= 0 && value <= scale;
      in_range = in_range && (fits || !is_beyond_unit_range(value / scale));
      value = fits && !levels.empty() ? levels[static_cast<std::size_t>(value)] : value / scale;
    }
    if (width == 4) values[row + 3] /= opaque;
  }
  if (is_srgb && levels.empty()) make_colors_linear(values.span(), width, context.executor());
  if (!in_range) context.warn(diagnose(Code::color_out_of_range, "colours lie outside 0 to 1"));
  return attribute_of(Semantic::color, std::move(values), width);
}

/// A Gaussian splat's colour from all sides: the constant term of its spherical harmonics.
void add_splat_colors(Element& vertices, std::vector<Attribute>& attributes, ReadContext& context) {
  const Properties terms = take_all(vertices, {{"f_dc_0"}, {"f_dc_1"}, {"f_dc_2"}});
  if (terms.empty()) return;
  for (Property* term : terms) term->used = false;
  constexpr float constant_harmonic = 0.28209479f;
  Buffer<float> values = floats_of(terms, 3, context);
  for (float& value : values)
    value = std::fmin(std::fmax(0.5f + constant_harmonic * value, 0.0f), 1.0f);
  if (reads_srgb_colors(context.options()))
    make_colors_linear(values.span(), 3, context.executor());
  attributes.emplace_back(attribute_of(Semantic::color, std::move(values), 3)).origin =
      Origin::generated;
}

/// Also adds the exact values of those that are rounded, and of the properties in `rounded`.
void add_custom(Element& vertices, Properties rounded, std::vector<Attribute>& attributes,
                ReadContext& context) {
  std::set<std::string> names;
  for (Property& property : vertices.properties) {
    if (property.used || property.length_type || !names.insert(property.name).second) continue;
    property.used = true;
    // IDs and packed colours need all 32 bits.
    const Stream stream = property.type == Type::u32
                              ? Stream::of(to_indices(property.column, context.executor()).share())
                              : Stream::of(floats_of({&property}, 1, context).share());
    attributes.push_back({.semantic = Semantic::custom, .stream = stream, .name = property.name});
    if (property.column.type != Type::u32) rounded.push_back(&property);
  }
  for (const Property* property : rounded) {
    std::optional<Attribute> exact = exact_values(*property, context.executor());
    if (!exact) continue;
    while (!names.insert(exact->name).second) exact->name += '_';
    attributes.push_back(std::move(*exact));
  }
}

/// Makes far positions relative to an origin, and returns it.
Vec3d take_origin(const Properties& position, Buffer<float>& rounded) {
  const std::span places(reinterpret_cast<Vec3*>(rounded.data()), rounded.size() / 3);
  const auto is_float = [](const Property* axis) { return axis->column.type == Type::f32; };
  if (std::ranges::all_of(position, is_float) || !may_be_far(places)) return {};
  const ExactPosition exact = [&](std::size_t row) {
    return Vec3d{position[0]->column[row], position[1]->column[row],
                 position.size() > 2 ? position[2]->column[row] : 0};
  };
  const Vec3d origin = extent_of(places.size(), exact).origin();
  subtract_origin(places, exact, origin);
  return origin;
}

/// For far positions that were left without an origin. Returns whether there was anything to
/// report.
bool report_rounding(const Properties& position, const Buffer<float>& rounded,
                     const Element& vertices, ReadContext& context) {
  constexpr std::size_t samples = 1024;
  constexpr double noticeable_share = 1e-5;
  double error = 0;
  Bounds bounds;
  for (std::size_t row = 0; row < vertices.count; row += vertices.count / samples + 1) {
    const Vec3 point{rounded[3 * row], rounded[3 * row + 1], rounded[3 * row + 2]};
    if (!is_finite(point)) continue;
    bounds.add(point);
    for (std::size_t axis = 0; axis < position.size(); ++axis)
      error = std::max(error, std::abs(position[axis]->column[row] - rounded[3 * row + axis]));
  }
  if (error < 1e-3 || error < noticeable_share * length(bounds.max - bounds.min)) return false;
  Diagnostic warning =
      diagnose(FeatureApproximated{"a position far from the origin",
                                   fmt::format("a 32-bit float, off by about {:.2g}", error)},
               {.line = vertices.line});
  warning.hint =
      "named streams such as x_float64 keep the exact coordinates; to draw them exactly, leave "
      "local origins on";
  context.warn(std::move(warning));
  return true;
}

}  // namespace

Property* take(Element& element, Shape shape, Names names) {
  for (const std::string_view name : names) {
    for (Property& property : element.properties) {
      if (property.used || property.length_type.has_value() != (shape == Shape::list) ||
          !equal_ignoring_case(property.name, name)) {
        continue;
      }
      property.used = true;
      return &property;
    }
  }
  return nullptr;
}

Buffer<std::uint32_t> to_indices(const Column& column, const Executor& executor) {
  return interleave<std::uint32_t>({&column}, 1, executor);
}

Buffer<float> to_uvs(const Property& list, ReadContext& context) {
  return flip_v(interleave<float>({&list.column}, 1, context.executor()), list, context);
}

std::vector<Attribute> record_attributes(Element& element, ReadContext& context) {
  std::vector<Attribute> attributes;
  const Properties normal =
      take_all(element, {{"nx", "normal_x"}, {"ny", "normal_y"}, {"nz", "normal_z"}});
  if (!normal.empty()) {
    Buffer<float> values = floats_of(normal, 3, context);
    // Programs that have no normals write zeros.
    if (std::ranges::any_of(values, [](float value) { return value != 0; }))
      attributes.push_back(attribute_of(Semantic::normal, std::move(values), 3));
  }
  Properties color = take_all(element, {{"red", "diffuse_red", "r"},
                                        {"green", "diffuse_green", "g"},
                                        {"blue", "diffuse_blue", "b"}});
  if (color.empty()) return attributes;
  if (Property* alpha = take(element, Shape::scalar, {"alpha", "diffuse_alpha", "a"}))
    color.push_back(alpha);
  if (!drops_colors(context.options())) attributes.push_back(colors_of(color, context));
  return attributes;
}

Result<std::vector<Attribute>> vertex_attributes(Element& vertices, ReadContext& context) {
  Properties position = take_all(vertices, {{"x"}, {"y"}});
  if (position.empty())
    return fail(Code::invalid_value, "the vertices have no x and y", {.line = vertices.line});
  if (Property* z = take(vertices, Shape::scalar, {"z"})) position.push_back(z);

  std::vector<Attribute> attributes = record_attributes(vertices, context);
  Buffer<float> places = floats_of(position, 3, context);
  if (context.options().local_origins) vertices.origin = take_origin(position, places);
  const bool is_far =
      vertices.origin == Vec3d{} && report_rounding(position, places, vertices, context);
  attributes.insert(attributes.begin(), attribute_of(Semantic::position, std::move(places), 3));
  const Properties uv = take_all(
      vertices, {{"s", "u", "texture_u", "texture_s"}, {"t", "v", "texture_v", "texture_t"}});
  if (!uv.empty()) {
    attributes.push_back(
        attribute_of(Semantic::uv, flip_v(floats_of(uv, 2, context), *uv[0], context), 2));
  }
  if (find(attributes, Semantic::color) == nullptr) add_splat_colors(vertices, attributes, context);
  add_custom(vertices, is_far ? position : Properties(), attributes, context);
  return attributes;
}

}  // namespace meshkiln::ply
