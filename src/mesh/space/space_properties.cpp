// The lengths and UV transforms of cameras, lights and materials under a change of space.

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>

#include "core/portable_math.hpp"
#include "core/text.hpp"
#include "core/warnings.hpp"
#include "mesh/space/space_map.hpp"
#include "meshkiln/details.hpp"
#include "scene/pointer.hpp"

namespace meshkiln {
namespace {

constexpr std::string_view uv_transform_path = "Texture/extensions/KHR_texture_transform/";

/// Flips V, applies `transform`, and flips V back.
UvTransform flipped(const UvTransform& transform) {
  return {
      .offset = {transform.offset.x + portable::sin(transform.rotation) * transform.scale.y,
                 1 - portable::cos(transform.rotation) * transform.scale.y - transform.offset.y},
      .rotation = 0 - transform.rotation,
      .scale = transform.scale};
}

bool is_length(std::string_view pointer) {
  constexpr std::array<std::string_view, 7> lengths{
      "/znear", "/zfar", "/xmag", "/ymag", "/range", "/thicknessFactor", "/attenuationDistance"};
  return pointer.find("/extras/") == std::string_view::npos &&
         std::ranges::any_of(lengths, [&](std::string_view end) { return pointer.ends_with(end); });
}

/// Sets one component of every key to `factor * value + shift`. Tangents are not shifted.
void change_component(Channel& channel, std::size_t component, float factor, float shift) {
  std::vector<float> values(channel.values.begin(), channel.values.end());
  const std::size_t width = channel.width();
  for (std::size_t i = component; component < width && i < values.size(); i += width) {
    const bool is_tangent = channel.interpolation == Interpolation::cubic && i / width % 3 != 1;
    values[i] = factor * values[i] + (is_tangent ? 0 : shift);
  }
  channel.values = Array<float>(std::move(values));
}

/// The rest value of the transform at a path such as "/materials/2/.../baseColor".
UvTransform transform_at(const Scene& scene, std::string_view path) {
  const std::optional<PointerParts> material = split_pointer(path, "/materials/");
  if (!material || material->index >= scene.materials.size()) return {};
  for (const TextureBinding& binding : scene.materials[material->index].textures) {
    std::string slot(name_of(binding.slot));
    std::erase(slot, '_');
    if (equal_ignoring_case(slot, path.substr(path.rfind('/') + 1))) return binding.transform;
  }
  return {};
}

/// Must run before the materials themselves are flipped.
void flip_uv_channel(const Scene& scene, Channel& channel, Warnings& warnings) {
  const std::string_view pointer = channel.pointer;
  const std::size_t split = pointer.find(uv_transform_path);
  if (split == std::string_view::npos) return;

  if (pointer.ends_with("/offset")) {
    UvTransform rest = transform_at(scene, pointer.substr(0, split));
    rest.offset = {};
    const Vec2 shift = flipped(rest).offset;
    change_component(channel, 0, 1, shift.x);
    change_component(channel, 1, -1, shift.y);
    return;
  }
  if (pointer.ends_with("/rotation")) change_component(channel, 0, -1, 0);
  warnings.add(diagnose(FeatureApproximated{
      .feature = "an animated rotation or scale of a texture whose UV origin changes",
      .replacement = "one about the new origin"}));
}

void scale_lengths(Scene& scene, float scale) {
  for (Camera& camera : scene.cameras) {
    if (camera.projection == Projection::orthographic) camera.half_size = camera.half_size * scale;
    camera.near_plane *= scale;
    camera.far_plane *= scale;
  }
  for (Light& light : scene.lights) light.range *= scale;
  for (Material& material : scene.materials) {
    material.thickness *= scale;
    material.attenuation_distance *= scale;
  }
}

}  // namespace

std::vector<Diagnostic> change_properties(Scene& scene, const SpaceMap& map) {
  Warnings warnings;
  for (Clip& clip : scene.clips) {
    for (Channel& channel : clip.channels) {
      if (is_length(channel.pointer)) change_component(channel, 0, map.scale(), 0);
      if (map.flips_v()) flip_uv_channel(scene, channel, warnings);
    }
  }
  scale_lengths(scene, map.scale());
  if (map.flips_v()) {
    for (Material& material : scene.materials) {
      for (TextureBinding& binding : material.textures) {
        binding.transform = flipped(binding.transform);
      }
    }
  }
  return warnings.take();
}

}  // namespace meshkiln
