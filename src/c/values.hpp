#pragma once

// The C forms of what both scenes and assets hold. They point into their arguments.

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "c/store.hpp"
#include "meshkiln/c/scene.h"
#include "meshkiln/collision.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln::c {

inline mk_vec2 to_c(Vec2 value) { return std::bit_cast<mk_vec2>(value); }
inline mk_vec3 to_c(Vec3 value) { return std::bit_cast<mk_vec3>(value); }
inline mk_vec4 to_c(Vec4 value) { return std::bit_cast<mk_vec4>(value); }
inline mk_mat4 to_c(const Mat4& value) { return std::bit_cast<mk_mat4>(value); }
inline mk_transform to_c(const Transform& value) { return std::bit_cast<mk_transform>(value); }
inline mk_bounds to_c(const Bounds& value) { return std::bit_cast<mk_bounds>(value); }
inline const mk_mat4* to_c(const Mat4* first) { return reinterpret_cast<const mk_mat4*>(first); }
inline const mk_transform* to_c(const Transform* first) {
  return reinterpret_cast<const mk_transform*>(first);
}

/// C's enumerators have the numbers of C++'s.
template <class Enum>
constexpr std::uint32_t number_of(Enum value) {
  return static_cast<std::uint32_t>(value);
}

[[nodiscard]] mk_loop loop_of(std::optional<bool> loop);
[[nodiscard]] mk_stream to_c(const Stream& stream);
[[nodiscard]] mk_attribute to_c(const Attribute& attribute);
[[nodiscard]] mk_sampler to_c(const Sampler& sampler);
[[nodiscard]] mk_uv_transform to_c(const UvTransform& transform);
/// Without its textures.
[[nodiscard]] mk_material to_c(const Material& material);
[[nodiscard]] mk_camera to_c(const Camera& camera);
[[nodiscard]] mk_light to_c(const Light& light);
[[nodiscard]] mk_shape to_c(const CollisionShape& shape, std::uint32_t node);
[[nodiscard]] mk_morph morph_of(const char* name, float weight,
                                const std::vector<Attribute>& offsets, Store& store);
/// This one copies its texts.
[[nodiscard]] mk_diagnostic to_c(const Diagnostic& diagnostic, Store& store);

template <class Shown>
void show_warnings(Shown& shown, const std::vector<Diagnostic>& warnings, Store& store) {
  store.show(shown.warnings, shown.warning_count, warnings,
             [&](const Diagnostic& warning) { return to_c(warning, store); });
}

}  // namespace meshkiln::c
