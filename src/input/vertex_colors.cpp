#include "input/vertex_colors.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cstdint>
#include <map>
#include <utility>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/parallel.hpp"
#include "core/srgb.hpp"
#include "scene/stream_key.hpp"

namespace meshkiln {
namespace {

/// Most colours were bytes once, so a file holds 256 values, each rounded in its writer's own way.
/// Remembering the last value near each of them spares nearly every power, and changes no result.
class LinearLevels {
 public:
  float operator()(float encoded) {
    // Each of the 256 values lies near the middle of its own place.
    const float place = (encoded > 0 ? std::min(encoded, 1.0f) : 0) * 255 + 0.5f;
    Level& level = levels_[static_cast<std::uint8_t>(place)];
    if (level.encoded != encoded) level = {encoded, std::min(srgb_to_linear(encoded), FLT_MAX)};
    return level.linear;
  }

 private:
  struct Level {
    float encoded = 0;
    float linear = 0;
  };
  std::array<Level, 256> levels_{};
};

Stream stream_of_colors(Buffer<float> values, const Stream& like) {
  const StreamFormat format{ComponentType::f32, like.format.components};
  return {std::move(values).share().bytes(), format, like.count, format.size()};
}

/// The stream's values, each with that of `base` added if there is one, made linear.
Buffer<float> linear_sums(const Stream& stream, const Stream* base, const Executor& executor) {
  const std::size_t width = stream.format.components;
  count_derived(stream.count * width * sizeof(float));
  Buffer<float> values(stream.count * width);
  const View<Vec4> colors = stream.view<Vec4>();
  for (std::size_t i = 0; i < stream.count; ++i) {
    const Vec4 color = colors[i];
    const Vec3 start = base != nullptr ? base->view<Vec3>()[i] : Vec3{};
    const std::array sum{color.x + start.x, color.y + start.y, color.z + start.z, color.w};
    std::copy_n(sum.begin(), width, &values[i * width]);
  }
  make_colors_linear(values.span(), width, executor);
  return values;
}

/// Converts each distinct stream once, so that streams that were shared stay shared.
class LinearStreams {
 public:
  explicit LinearStreams(const Executor& executor) : executor_(executor) {}

  void convert(Primitive& primitive) {
    for (MorphTarget& target : primitive.targets) {
      for (Attribute& offsets : target.attributes) {
        if (offsets.semantic != Semantic::color) continue;
        if (const Attribute* base = primitive.find(Semantic::color, offsets.set)) {
          offsets.stream = linear(offsets.stream, &base->stream);
        }
      }
    }
    for (Attribute& attribute : primitive.attributes) {
      if (attribute.semantic == Semantic::color) attribute.stream = linear(attribute.stream);
    }
  }

 private:
  /// With a `base`, the stream holds offsets from it, which must still lead to the same colours.
  Stream linear(const Stream& stream, const Stream* base = nullptr) {
    const std::size_t width = stream.format.components;
    if (width != 3 && width != 4) return stream;
    const Stream from = base != nullptr ? *base : Stream();
    const auto [entry, is_new] = done_.try_emplace({key_of(stream), key_of(from)});
    if (!is_new) return entry->second.result;

    Buffer<float> values = linear_sums(stream, base, executor_);
    const Stream starts = base != nullptr ? linear(*base) : Stream();
    for (std::size_t i = 0; i < starts.count; ++i) {
      const Vec3 start = starts.view<Vec3>()[i];
      float* value = &values[i * width];
      for (const float part : {start.x, start.y, start.z}) {
        *value = std::clamp(*value - part, -FLT_MAX, FLT_MAX);
        ++value;
      }
    }
    entry->second = {stream, from, stream_of_colors(std::move(values), stream)};
    return entry->second.result;
  }

  /// The sources keep their keys from being used again.
  struct Entry {
    Stream source;
    Stream base;
    Stream result;
  };

  const Executor& executor_;
  std::map<std::pair<StreamKey, StreamKey>, Entry> done_;
};

}  // namespace

void make_colors_linear(std::span<float> colors, std::size_t components, const Executor& executor) {
  constexpr std::size_t colors_per_task = std::size_t{1} << 16;
  const auto convert = [&](std::size_t begin, std::size_t end) {
    LinearLevels linear;
    for (std::size_t i = begin; i < end; ++i) {
      for (float& value : colors.subspan(i * components, 3)) value = linear(value);
    }
  };
  parallel_ranges(executor, colors.size() / components, colors_per_task, convert);
}

void make_colors_linear(Scene& scene, const Executor& executor) {
  LinearStreams streams(executor);
  for (Mesh& mesh : scene.meshes) {
    for (Primitive& primitive : mesh.primitives) streams.convert(primitive);
  }
}

void remove_colors(Scene& scene) {
  const auto is_color = [](const Attribute& each) { return each.semantic == Semantic::color; };
  for (Mesh& mesh : scene.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      std::erase_if(primitive.attributes, is_color);
      for (MorphTarget& target : primitive.targets) std::erase_if(target.attributes, is_color);
    }
  }
}

}  // namespace meshkiln
