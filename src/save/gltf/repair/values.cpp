#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "core/rounding.hpp"
#include "formats/gltf/schema.hpp"
#include "save/gltf/repair/passes.hpp"

namespace meshkiln::gltf {
namespace {

constexpr float huge = std::numeric_limits<float>::max();
/// The float below a right angle. The nearest one is above it, which glTF forbids.
constexpr float right_angle = 1.5707963f;

/// Repairs the numbers of one object.
struct Ranges {
  WriteLog& log;
  Place place;

  void replace(float& value, float replacement, std::string_view key) const {
    value = replacement;
    log.repaired(fmt::format("{} was outside the range that glTF allows", key), place);
  }

  /// A value that is not finite becomes `fallback`.
  void clamp(float& value, float min, float max, float fallback, std::string_view key) const {
    if (value >= min && value <= max) return;
    if (min == 0 && max == 1 && std::isfinite(value) && !is_beyond_unit_range(value)) {
      value = std::clamp(value, min, max);
      return;
    }
    replace(value, std::isfinite(value) ? std::clamp(value, min, max) : fallback, key);
  }

  void finite(float& value, float fallback, std::string_view key) const {
    clamp(value, -huge, huge, fallback, key);
  }

  void above(float& value, float floor, float fallback, std::string_view key) const {
    if (!(value > floor && value <= huge)) replace(value, fallback, key);
  }
};

/// Moves what `color` has above 1 into `strength`. Their product stays, so nothing is lost.
void move_excess(Vec3& color, float& strength) {
  const float peak = std::max({color.x, color.y, color.z});
  if (!(peak > 1) || !is_finite(color)) return;
  color = {color.x / peak, color.y / peak, color.z / peak};
  strength *= peak;
}

void repair(TextureBinding& binding, const Ranges& ranges) {
  if (binding.slot == TextureSlot::occlusion) {
    ranges.clamp(binding.strength, 0, 1, 1, "an occlusion strength");
  }
  ranges.finite(binding.strength, 1, "a texture's strength");
  UvTransform& transform = binding.transform;
  for (float* value : {&transform.offset.x, &transform.offset.y, &transform.rotation}) {
    ranges.finite(*value, 0, "a texture transform");
  }
  for (float* value : {&transform.scale.x, &transform.scale.y}) {
    ranges.finite(*value, 1, "a texture transform");
  }
}

void repair(Material& material, const Ranges& ranges) {
  const Material defaults;
  move_excess(material.emissive, material.emissive_strength);
  for (const MaterialFactor& factor : material_factors()) {
    const std::span<float> values = components_of(material, factor);
    const std::span<const float> fallbacks = components_of(defaults, factor);
    if (values.data() == &material.ior && material.ior == 0) continue;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i] == fallbacks[i]) continue;
      ranges.clamp(values[i], factor.min, factor.max, fallbacks[i], factor.key);
    }
  }
  for (TextureBinding& binding : material.textures) repair(binding, ranges);
}

void repair(Camera& camera, const Ranges& ranges) {
  const Camera defaults;
  const bool is_perspective = camera.projection == Projection::perspective;
  if (is_perspective) {
    ranges.above(camera.vertical_fov, 0, defaults.vertical_fov, "a camera's field of view");
    ranges.clamp(camera.aspect_ratio, 0, huge, 0, "a camera's aspect ratio");
    ranges.above(camera.near_plane, 0, 0.001f, "a camera's near plane");
  } else {
    for (float* size : {&camera.half_size.x, &camera.half_size.y}) {
      if (*size == 0 || !std::isfinite(*size)) ranges.replace(*size, 1, "a camera's size");
    }
    ranges.clamp(camera.near_plane, 0, huge / 4, 0, "a camera's near plane");
  }
  if (is_perspective && camera.far_plane == 0) return;
  ranges.above(camera.far_plane, camera.near_plane,
               is_perspective ? 0 : camera.near_plane * 2 + 1000, "a camera's far plane");
}

void repair(Light& light, const Ranges& ranges) {
  move_excess(light.color, light.intensity);
  for (float* value : {&light.color.x, &light.color.y, &light.color.z}) {
    ranges.clamp(*value, 0, 1, 1, "a light's colour");
  }
  ranges.clamp(light.intensity, 0, huge, 1, "a light's intensity");
  ranges.clamp(light.range, 0, huge, 0, "a light's range");
  if (light.type != LightType::spot) return;

  if (std::abs(light.outer_cone - right_angle) < 1e-6f) light.outer_cone = right_angle;
  ranges.clamp(light.outer_cone, 1e-4f, right_angle, Light{}.outer_cone, "a light's outer cone");
  ranges.clamp(light.inner_cone, 0, std::nextafter(light.outer_cone, 0.0f), 0,
               "a light's inner cone");
}

void repair(Mesh& mesh, const Ranges& ranges) {
  for (Morph& morph : mesh.morphs) ranges.finite(morph.weight, 0, "a morph weight");
}

/// Even the components of a rotation that passes for a unit one must not exceed 1.
Quat within_range(Quat q) {
  const float peak = std::max({std::abs(q.x), std::abs(q.y), std::abs(q.z), std::abs(q.w)});
  return peak <= 1 && is_unit(q) ? q : normalize(q);
}

void repair(Node& node, const Ranges& ranges) {
  const auto is_sound = [](const Transform& transform) { return is_unit(transform.rotation); };
  bool sound = is_sound(node.transform);
  node.transform.rotation = within_range(node.transform.rotation);

  Array<Transform>& instances = node.instances.transforms;
  if (!std::ranges::all_of(instances, is_sound)) {
    std::vector<Transform> mended(instances.begin(), instances.end());
    for (Transform& transform : mended) transform.rotation = within_range(transform.rotation);
    instances = Array<Transform>(std::move(mended));
    sound = false;
  }
  if (!sound) ranges.log.repaired("a rotation was brought to unit length", ranges.place);
}

template <class T>
void repair_each(std::vector<T>& objects, std::string_view list, WriteLog& log) {
  for (std::size_t i = 0; i < objects.size(); ++i) repair(objects[i], {log, {list, i}});
}

}  // namespace

void repair_values(Scene& scene, WriteLog& log) {
  repair_each(scene.materials, "materials", log);
  repair_each(scene.cameras, "cameras", log);
  repair_each(scene.lights, "extensions/KHR_lights_punctual/lights", log);
  repair_each(scene.meshes, "meshes", log);
  repair_each(scene.nodes, "nodes", log);
}

}  // namespace meshkiln::gltf
