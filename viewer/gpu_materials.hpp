#pragma once

#include <array>
#include <map>

#include "gl.hpp"
#include "meshkiln/runtime/material.hpp"

namespace meshkiln::viewer {

/// The slots that surface.frag.glsl reads, in the order of its maps and of their texture units.
inline constexpr std::array shaded_slots{TextureSlot::base_color, TextureSlot::metallic_roughness,
                                         TextureSlot::normal,     TextureSlot::occlusion,
                                         TextureSlot::emissive,   TextureSlot::transmission,
                                         TextureSlot::specular,   TextureSlot::specular_color};

/// Gives materials to the surface shader, and uploads each texture when it is first needed.
class GpuMaterials {
 public:
  /// `program` must be in use.
  void bind(const Program& program, const runtime::MaterialAsset& material);
  void forget_textures() { textures_.clear(); }

 private:
  struct Unit {
    GlObject sampler{GlObject::Kind::sampler};
  };

  void bind_texture(GLuint unit, const runtime::MaterialTexture& map);

  std::map<const runtime::TextureAsset*, GlObject> textures_;
  std::array<Unit, shaded_slots.size()> units_;
};

}  // namespace meshkiln::viewer
