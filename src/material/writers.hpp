#pragma once

// What a writer means by its numbers, in whichever format it puts them.

#include <string_view>

#include "meshkiln/material.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

/// Whether `credit`, such as a comment or an authoring tool, names a program that writes material
/// colours as the screen shows them, in sRGB.
[[nodiscard]] bool writes_srgb_colors(std::string_view credit);

/// Blender's Specular input that gives the usual reflectance of a non-metal.
inline constexpr float usual_specular_level = 0.5f;

void set_specular_level(Material& material, Vec3 level);

/// The candela or lux in a strength of 1, as Blender's glTF export has it from 2.80 on.
[[nodiscard]] double blender_light_unit(LightType type);

/// Ends the first line of our own MTL files. Those of release 0.1.0 hold a highlight's colour.
inline constexpr std::string_view specular_level_note = "with Ks as the specular level";

}  // namespace meshkiln
