#include <algorithm>
#include <cstring>
#include <map>
#include <tuple>

#include "core/buffer.hpp"
#include "core/rounding.hpp"
#include "save/gltf/repair/passes.hpp"
#include "scene/stream_key.hpp"
#include "steps/tangent_space.hpp"

namespace meshkiln::gltf {
namespace {

enum class Role : std::uint8_t { values, offsets };

/// Whether glTF, with KHR_mesh_quantization, stores such an attribute in these integers.
bool allows_integers(Semantic semantic, Role role, StreamFormat format) {
  if (format.type == ComponentType::u32) return false;
  const bool is_signed = format.type == ComponentType::i8 || format.type == ComponentType::i16;
  switch (semantic) {
    case Semantic::position:
      return role == Role::values || is_signed;
    case Semantic::normal:
    case Semantic::tangent:
      return is_signed && format.normalized;
    case Semantic::uv:
      return role == Role::values;
    case Semantic::color:
      return role == Role::values && !is_signed && format.normalized;
    default:
      return format.components <= 4;
  }
}

bool all_floats(const Stream& stream, float min, float max) {
  const std::size_t width = stream.format.components;
  bool within = true;
  for (std::size_t i = 0; i < stream.count; ++i) {
    for (std::size_t component = 0; component < width; ++component) {
      float value = 0;
      std::memcpy(&value, stream.bytes.data() + i * stream.stride + component * sizeof value,
                  sizeof value);
      within &= value >= min && value <= max;
    }
  }
  return within;
}

/// Returns whether anything changed. What is not finite becomes zero.
bool clamp_floats(Stream& stream, float min, float max) {
  if (stream.format.type != ComponentType::f32 || all_floats(stream, min, max)) return false;
  stream = stream.packed(stream.format);
  Buffer<float> values(stream.count * stream.format.components);
  std::memcpy(values.data(), stream.bytes.data(), values.span().size_bytes());
  for (float& value : values) value = std::isfinite(value) ? std::clamp(value, min, max) : 0;
  stream.bytes = std::move(values).share().bytes();
  return true;
}

/// Returns whether more than rounding was out of range.
bool clamp_colors(Stream& colors) {
  const Stream before = colors;
  return clamp_floats(colors, 0, 1) && !all_floats(before, -rounding_error, 1 + rounding_error);
}

/// Whether a vector with this squared length is a unit vector that was rounded, or a blend of some
/// up to 120 degrees apart, as tools leave where they subdivide or simplify.
bool was_unit(float squared_length) { return squared_length > 0.25f && squared_length <= 1.21f; }

/// Unless all elements are sound, replaces each by `mend(element, its index)`. Returns whether any
/// was too far off to be `harmless`.
template <class T, class IsSound, class IsHarmless, class Mend>
bool mend_elements(Stream& stream, const IsSound& is_sound, const IsHarmless& harmless,
                   const Mend& mend) {
  const View<T> elements = stream.view<T>();
  if (std::all_of(elements.begin(), elements.end(), is_sound)) return false;
  const bool matters = !std::all_of(elements.begin(), elements.end(), harmless);
  Buffer<T> mended(elements.size());
  for (std::size_t i = 0; i < elements.size(); ++i) mended[i] = mend(elements[i], i);
  stream = Stream::of(std::move(mended).share());
  return matters;
}

bool mend_normals(Stream& normals) {
  return mend_elements<Vec3>(
      normals, [](Vec3 normal) { return is_unit(dot(normal, normal)); },
      [](Vec3 normal) { return was_unit(dot(normal, normal)); },
      [](Vec3 normal, std::size_t) {
        return normalize(normal, {0, 1, 0});
      });
}

bool mend_tangents(Stream& tangents, View<Vec3> normals) {
  const auto is_sound = [](Vec4 t) {
    return is_unit(t.x * t.x + t.y * t.y + t.z * t.z) && std::abs(t.w) == 1;
  };
  const auto harmless = [](Vec4 t) {
    return was_unit(t.x * t.x + t.y * t.y + t.z * t.z) && was_unit(t.w * t.w);
  };
  const auto mend = [&](Vec4 t, std::size_t i) {
    const Vec3 normal = normals.empty() ? Vec3{0, 1, 0} : normals[i];
    const Vec3 direction = normalize(Vec3{t.x, t.y, t.z}, unit_across({1, 0, 0}, normal));
    return Vec4{direction.x, direction.y, direction.z, t.w < 0 ? -1.0f : 1.0f};
  };
  return mend_elements<Vec4>(tangents, is_sound, harmless, mend);
}

/// Repairs each distinct stream once, so that streams that were shared stay shared.
class StreamRepair {
 public:
  explicit StreamRepair(WriteLog& log) : log_(log) {}

  void repair(std::vector<Attribute>& attributes, Role role, Place place) {
    for (Attribute& attribute : attributes) {
      if (attribute.semantic == Semantic::joints || attribute.semantic == Semantic::weights) {
        continue;
      }
      const auto [entry, is_new] = done_.try_emplace(
          {key_of(attribute.stream), attribute.semantic, attribute.set == 0, role});
      if (is_new) {
        entry->second.source = attribute.stream;
        convert(attribute, role, place);
        mend(attribute, find(attributes, Semantic::normal), role, place);
        entry->second.result = attribute.stream;
      }
      attribute.stream = entry->second.result;
    }
  }

 private:
  void convert(Attribute& attribute, Role role, Place place) {
    Stream& stream = attribute.stream;
    const StreamFormat floats{ComponentType::f32, stream.format.components};
    if (stream.format.type != floats.type &&
        allows_integers(attribute.semantic, role, stream.format)) {
      return;
    }
    if (has_wide_integers(stream)) {
      std::string message = "32-bit integers were rounded to floats";
      if (attribute.semantic == Semantic::custom && role == Role::values)
        message += "; " + attribute.name + "_uint32 holds them exactly";
      log_.repaired(message, place);
    }
    if (stream.format != floats) stream = stream.packed(floats);
  }

  void mend(Attribute& attribute, const Attribute* normals, Role role, Place place) {
    constexpr float huge = std::numeric_limits<float>::max();
    Stream& stream = attribute.stream;
    const Semantic semantic = role == Role::values ? attribute.semantic : Semantic::custom;
    if (semantic == Semantic::position) return;  // A valid scene's are finite.
    if (semantic == Semantic::normal) {
      if (mend_normals(stream)) log_.repaired("normals were brought to unit length", place);
    } else if (semantic == Semantic::tangent) {
      if (mend_tangents(stream, normals != nullptr ? normals->stream.view<Vec3>() : View<Vec3>())) {
        log_.repaired("tangents were brought to unit length, with a sign of 1 or -1", place);
      }
    } else if (semantic == Semantic::color && attribute.set == 0) {
      if (clamp_colors(stream)) log_.repaired("vertex colours were clamped to 0..1", place);
    } else if (clamp_floats(stream, -huge, huge)) {
      log_.repaired("vertex values that are not finite became 0", place);
    }
  }

  struct Entry {
    Stream source;
    Stream result;
  };

  WriteLog& log_;
  std::map<std::tuple<StreamKey, Semantic, bool, Role>, Entry> done_;
};

}  // namespace

bool has_wide_integers(const Stream& stream) {
  constexpr float first_inexact = 16777216;
  if (stream.format.type != ComponentType::u32) return false;
  const Stream floats = stream.packed({ComponentType::f32, stream.format.components});
  return !all_floats(floats, 0, first_inexact - 1);
}

void repair_streams(Scene& scene, WriteLog& log) {
  StreamRepair streams(log);
  for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
    for (Primitive& primitive : scene.meshes[i].primitives) {
      streams.repair(primitive.attributes, Role::values, {"meshes", i});
      for (MorphTarget& target : primitive.targets) {
        streams.repair(target.attributes, Role::offsets, {"meshes", i});
      }
    }
  }
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    streams.repair(scene.nodes[i].instances.attributes, Role::values, {"nodes", i});
  }
}

}  // namespace meshkiln::gltf
