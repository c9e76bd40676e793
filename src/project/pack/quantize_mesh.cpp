#include "project/pack/quantize_mesh.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/try.hpp"
#include "runtime/octahedral_layout.hpp"

namespace meshkiln {
namespace {

using runtime::Mapping;
using runtime::Quantization;

constexpr double infinite_error = std::numeric_limits<double>::infinity();

std::array<float, 4> parts_of(Vec4 v) { return std::bit_cast<std::array<float, 4>>(v); }

/// In the terms of `Quantization::error`. Between unit vectors, the distance is the angle.
double attribute_error(Semantic semantic, Vec4 exact, Vec4 read) {
  if (semantic == Semantic::normal || semantic == Semantic::tangent) {
    const Vec3 unit = normalize(Vec3{exact.x, exact.y, exact.z});
    exact = {unit.x, unit.y, unit.z, read.w};
  }
  const std::array<float, 4> a = parts_of(exact);
  const std::array<float, 4> b = parts_of(read);
  double squared = 0;
  double most = 0;
  for (std::size_t c = 0; c < 4; ++c) {
    const double part = std::abs(double{a[c]} - b[c]);
    squared += part * part;
    most = std::max(most, part);
  }
  if (std::isnan(squared)) return infinite_error;
  return semantic >= Semantic::uv ? most : std::sqrt(squared);
}

/// An attribute's codes, and what they stand for.
struct MappedStream {
  Stream stream;
  Quantization quantization;
};

template <class Code>
Stream stream_of_codes(Buffer<Code> codes, ComponentType type, std::uint8_t components) {
  const StreamFormat format{type, components, true};
  const std::size_t count = codes.size() / components;
  return {std::move(codes).share().bytes(), format, count, format.size()};
}

std::optional<MappedStream> map_to_bounds(const Attribute& source, std::uint8_t components,
                                          double allowed) {
  const View<Vec3> values = source.stream.view<Vec3>();
  Bounds box;
  for (const Vec3 value : values) box.add(value);
  const Vec3 size = box.size();
  if (!is_finite(size) || !is_finite(box.min)) return std::nullopt;
  // A flat axis gets a scale all the same, so that a matrix made of it has an inverse.
  const auto scale_of = [](float extent) { return extent > 0 ? extent : 1; };
  const Quantization quantization{
      Mapping::bounds, box.min, {scale_of(size.x), scale_of(size.y), scale_of(size.z)}};
  const auto low = std::bit_cast<std::array<float, 3>>(quantization.offset);
  const auto scale = std::bit_cast<std::array<float, 3>>(quantization.scale);

  Buffer<std::uint16_t> codes(values.size() * components);
  Poller poller(1 << 16);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Vec3 value = values[i];
    const Vec4 exact{value.x, value.y, value.z, 1};
    std::array<float, 4> read{0, 0, 0, 1};
    for (std::size_t c = 0; c < components; ++c) {
      const double share = (double{parts_of(exact)[c]} - low[c]) / scale[c];
      const auto code = static_cast<std::uint16_t>(share > 0 ? share * UINT16_MAX + 0.5 : 0);
      codes[i * components + c] = code;
      read[c] = static_cast<float>(code) / UINT16_MAX;
    }
    const Vec4 restored = dequantize(quantization, std::bit_cast<Vec4>(read));
    if (!(attribute_error(source.semantic, exact, restored) <= allowed)) return std::nullopt;
    poller.reach(i);
  }
  return MappedStream{stream_of_codes(std::move(codes), ComponentType::u16, components),
                      quantization};
}

/// Empty if a vector has no direction or, where morphs add to it, a length that matters.
std::optional<MappedStream> map_to_octahedron(const Attribute& source, bool is_morphed) {
  const bool has_sign = source.semantic == Semantic::tangent;
  const auto code_of = [](double share) {
    return static_cast<std::int16_t>(std::floor(share * INT16_MAX + 0.5));
  };
  Buffer<std::int16_t> codes(source.stream.count * 2);
  std::size_t i = 0;
  for (const Vec4 v : source.stream.view<Vec4>()) {
    const double sum = double{std::abs(v.x)} + std::abs(v.y) + std::abs(v.z);
    if (!(sum > 0) || !std::isfinite(sum)) return std::nullopt;
    if (is_morphed && std::abs(length({v.x, v.y, v.z}) - 1) > 0.01f) return std::nullopt;
    const double x = v.z < 0 ? std::copysign(1 - std::abs(v.y) / sum, v.x) : v.x / sum;
    const double y = v.z < 0 ? std::copysign(1 - std::abs(v.x) / sum, v.y) : v.y / sum;
    // Zero has no sign, so the smallest code is one.
    const double lifted = std::max((y + 1) / 2, 1.0 / INT16_MAX);
    codes[i++] = code_of(x);
    codes[i++] = code_of(has_sign ? (v.w < 0 ? -lifted : lifted) : y);
  }
  return MappedStream{stream_of_codes(std::move(codes), ComponentType::i16, 2),
                      {has_sign ? Mapping::signed_octahedral : Mapping::octahedral}};
}

class MeshQuantizer {
 public:
  MeshQuantizer(const PackInput& input, std::size_t index, const MergedMesh& mesh)
      : input_(input),
        options_(*input.job.options.quantize),
        stretch_(input.reach.meshes[index].stretch),
        source_(mesh),
        mapped_(mesh) {}

  Result<QuantizedVertices> quantize(const VertexLayout& plain) {
    QuantizedVertices result;
    VertexLayout layout = plain;
    for (VertexAttribute& each : layout.attributes) result.quantization.push_back(shrink(each));
    MESHKILN_TRY(const VertexLayout placed,
                 make_layout(runtime::octahedra_as_custom(layout, result.quantization).attributes));
    for (std::size_t i = 0; i < layout.attributes.size(); ++i) {
      layout.attributes[i].offset = placed.attributes[i].offset;
    }
    layout.stride = placed.stride;
    MESHKILN_TRY(result.data, interleave(mapped_, placed, {.executor = &input_.job.executor}));
    result.data.layout = layout;
    for (std::size_t i = 0; i < layout.attributes.size(); ++i) {
      if (layout.attributes[i].format == plain.attributes[i].format) continue;
      measure(result.data, layout.attributes[i], result.quantization[i]);
    }
    return result;
  }

 private:
  [[nodiscard]] const Attribute& source_of(const VertexAttribute& target) const {
    return *find(source_.attributes, target.semantic, target.set);
  }

  Quantization shrink(VertexAttribute& target) {
    VertexFormat& format = target.format;
    if (target.semantic == Semantic::joints && format.encoding == Encoding::uint16 &&
        joints_fit_a_byte(target)) {
      format.encoding = Encoding::uint8;
    }
    if (format.encoding != Encoding::float32 || target.semantic == Semantic::custom) return {};
    if (target.semantic == Semantic::color || target.semantic == Semantic::weights) {
      format.encoding = encoding_of_shares(target.semantic);
      return {};
    }
    const std::optional<MappedStream> mapped = map(target);
    if (!mapped) return {};
    const bool is_box = mapped->quantization.mapping == Mapping::bounds;
    format = {is_box ? Encoding::unorm16 : Encoding::snorm16, mapped->stream.format.components};
    const VertexAttribute key = is_box ? target : runtime::as_custom(target);
    // The first attribute that fits a key is the one that is interleaved.
    mapped_.attributes.insert(
        mapped_.attributes.begin(),
        {.semantic = key.semantic, .set = key.set, .stream = mapped->stream, .name = key.name});
    return mapped->quantization;
  }

  [[nodiscard]] std::optional<MappedStream> map(const VertexAttribute& target) const {
    const Attribute& source = source_of(target);
    const std::uint8_t components = source.stream.format.components;
    if (target.format.components < components) return std::nullopt;
    if (target.semantic == Semantic::position) {
      return map_to_bounds(source, 3, options_.position_error / (input_.job.unit * stretch_));
    }
    if (target.semantic == Semantic::uv) {
      return map_to_bounds(source, 2, options_.uv_error / most_tiling(target.set));
    }
    return map_to_octahedron(source,
                             std::ranges::any_of(source_.targets, [&](const MorphTarget& t) {
                               return find(t.attributes, target.semantic, target.set) != nullptr;
                             }));
  }

  /// The most that a texture transform of the mesh's materials magnifies an error in this UV set.
  [[nodiscard]] double most_tiling(std::uint32_t set) const {
    float most = 1;
    for (const MaterialIndex slot : source_.materials) {
      if (!slot) continue;
      for (const TextureBinding& binding : input_.scene[slot].textures) {
        if (binding.uv_set != set) continue;
        const Vec2 scale = binding.transform.scale;
        most = std::max({most, std::abs(scale.x), std::abs(scale.y)});
      }
    }
    return most;
  }

  [[nodiscard]] bool joints_fit_a_byte(const VertexAttribute& target) const {
    return std::ranges::all_of(source_of(target).stream.view<Joints>(),
                               [](const Joints& v) { return std::ranges::max(v) <= UINT8_MAX; });
  }

  /// One for all sets, since a vertex's weights are rounded together. That keeps their sum, and may
  /// cost one of them a whole step.
  [[nodiscard]] Encoding encoding_of_shares(Semantic semantic) const {
    const bool is_color = semantic == Semantic::color;
    const double steps = is_color ? 2.0 * options_.color_error : options_.weight_error;
    bool are_bytes = true;
    for (const Attribute& attribute : source_.attributes) {
      if (attribute.semantic != semantic) continue;
      for (const Vec4 value : attribute.stream.view<Vec4>()) {
        for (const float part : parts_of(value)) {
          if (!(part >= 0 && part <= 1.000001f)) return Encoding::float32;
          const double code = double{part} * UINT8_MAX;
          are_bytes = are_bytes && std::abs(code - std::floor(code + 0.5)) < 1e-4;
        }
      }
    }
    if (steps * UINT16_MAX < 1) return Encoding::float32;
    return are_bytes || steps * UINT8_MAX >= 1 ? Encoding::unorm8 : Encoding::unorm16;
  }

  void measure(const VertexData& data, const VertexAttribute& target, Quantization& result) const {
    const View<Vec4> exact = source_of(target).stream.view<Vec4>();
    double most = 0;
    Poller poller(1 << 16);
    for (std::size_t i = 0; i < exact.size(); ++i) {
      const Vec4 read = dequantize(
          result, read_attribute(data.vertices.span().subspan(i * data.layout.stride), target));
      Vec4 wanted = exact[i];
      if (target.format.components < 4) wanted.w = read.w;
      most = std::max(most, attribute_error(target.semantic, wanted, read));
      poller.reach(i);
    }
    result.error = static_cast<float>(most);
    if (result.error < most) result.error = std::nextafter(result.error, Bounds::infinity);
  }

  const PackInput& input_;
  const QuantizeOptions& options_;
  double stretch_;
  const MergedMesh& source_;
  /// The source, with the attributes that were mapped in front.
  MergedMesh mapped_;
};

}  // namespace

Result<QuantizedVertices> quantize_mesh(const PackInput& input, std::size_t index,
                                        const MergedMesh& mesh, const VertexLayout& layout) {
  return MeshQuantizer(input, index, mesh).quantize(layout);
}

}  // namespace meshkiln
