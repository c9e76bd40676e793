#include "material/writers.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include "core/text.hpp"

namespace meshkiln {

bool writes_srgb_colors(std::string_view credit) {
  // These have no colour management: their numbers are an 8-bit swatch over 255.
  constexpr std::array<std::string_view, 6> programs{"sketchup", "autodesk atf", "tinkercad",
                                                     "simlab",   "solidworks",   "freecad"};
  const std::string text = lowercase(trim(credit));
  // Rhino's name is also that of many a model.
  return text == "rhino" || text.starts_with("rhinoceros ") ||
         std::ranges::any_of(programs, [&](auto name) { return text.find(name) != text.npos; });
}

void set_specular_level(Material& material, Vec3 level) {
  const auto gain = [](float part) { return std::clamp(part, 0.0f, 1.0f) / usual_specular_level; };
  const Vec3 gains{gain(level.x), gain(level.y), gain(level.z)};
  // Only the colour may exceed 1.
  const float weight = std::min(std::max({gains.x, gains.y, gains.z}), 1.0f);
  material.specular = weight;
  if (weight > 0) material.specular_color = {gains.x / weight, gains.y / weight, gains.z / weight};
}

double blender_light_unit(LightType type) {
  // A sun's strength is in watts per square metre. The others' watts spread over a sphere.
  constexpr double lumens_per_watt = 683;
  return lumens_per_watt / (type == LightType::directional ? 1 : 4 * std::numbers::pi);
}

}  // namespace meshkiln
