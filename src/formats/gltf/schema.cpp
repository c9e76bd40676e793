#include "formats/gltf/schema.hpp"

#include <algorithm>
#include <charconv>

namespace meshkiln::gltf {
namespace {

/// A name that ends in an underscore is followed by the number of its set.
constexpr Terms<Semantic, std::string_view, 7> semantics{{
    {Semantic::position, "POSITION"},
    {Semantic::normal, "NORMAL"},
    {Semantic::tangent, "TANGENT"},
    {Semantic::uv, "TEXCOORD_"},
    {Semantic::color, "COLOR_"},
    {Semantic::joints, "JOINTS_"},
    {Semantic::weights, "WEIGHTS_"},
}};

std::optional<std::uint32_t> parse_set(std::string_view digits) {
  std::uint32_t set = 0;
  const char* const last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, set);
  if (error != std::errc() || end != last) return std::nullopt;
  return set;
}

}  // namespace

bool is_known_extension(std::string_view name) {
  using namespace extension;
  constexpr std::array others{animation_pointer, cesium_rtc,   draco,
                              instancing,        lights,       meshopt_ext,
                              meshopt_khr,       quantization, specular_glossiness,
                              texture_basisu,    texture_dds,  texture_transform,
                              texture_webp,      unlit,        variants,
                              visibility,        xmp};
  return std::ranges::find(others, name) != others.end() || is_material_extension(name);
}

std::string attribute_name(const Attribute& attribute) {
  if (attribute.semantic == Semantic::custom) {
    return attribute.name.starts_with('_') ? attribute.name : "_" + attribute.name;
  }
  std::string name(to_gltf(semantics, attribute.semantic));
  if (name.ends_with('_')) name += std::to_string(attribute.set);
  return name;
}

Attribute attribute_named(std::string_view name) {
  for (const auto& term : semantics) {
    if (!name.starts_with(term.theirs)) continue;
    const std::string_view rest = name.substr(term.theirs.size());
    if (!term.theirs.ends_with('_')) {
      if (rest.empty()) return {.semantic = term.ours};
    } else if (const auto set = parse_set(rest)) {
      return {.semantic = term.ours, .set = *set};
    }
  }
  return {.semantic = Semantic::custom, .name = std::string(name)};
}

}  // namespace meshkiln::gltf
