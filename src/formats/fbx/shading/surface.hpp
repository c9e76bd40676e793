#pragma once

// What the readers of all shaders do alike.

#include <initializer_list>
#include <string_view>

#include "formats/fbx/shading/shader_inputs.hpp"

namespace meshkiln::fbx {

inline constexpr Vec3 white{1, 1, 1};

/// Fills a source material from a shader's inputs.
struct Surface {
  const ShaderInputs& in;
  const Settings& settings;
  SourceMaterial source{.opacity_map_replaces = true};

  /// In FBX a map takes the colour's place. The weight applies to either.
  void set_base(Vec3 color, float weight, const SourceMap& map);
  void set_emission(Vec3 color, float strength, const SourceMap& map);
  /// These read the input's value and its map.
  void set_metalness(std::string_view input);
  void set_roughness(std::string_view input, float fallback, bool is_glossiness = false);
  void set_coat(std::string_view weight, std::string_view roughness);
  void set_sheen(std::string_view weight, std::string_view color, std::string_view roughness);
  void set_specular(std::string_view weight, std::string_view color);
  void set_transmission(std::string_view input);
  /// For a shader whose transmission has a colour of its own. Call it after base and metalness.
  void set_glass(std::string_view weight, std::string_view color);
  void set_ior(std::string_view input);

  /// Returns whether there is one.
  bool add_map(TextureSlot slot, std::initializer_list<std::string_view> inputs);
};

[[nodiscard]] Vec3 unit_color(Vec3 color);

}  // namespace meshkiln::fbx
