#include "gpu_materials.hpp"

#include <cmath>

#include "gpu_mesh.hpp"
#include "meshkiln/project/decompress_texture.hpp"

namespace meshkiln::viewer {
namespace {

using runtime::TextureChannels;
using runtime::TextureFormat;

/// One texel for a KTX2 file: magenta for a colour, which nobody overlooks.
void upload_placeholder() {
  constexpr std::array<GLubyte, 4> magenta{255, 0, 255, 255};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, magenta.data());
}

/// Most desktop drivers lack ASTC.
bool driver_reads(TextureFormat format) {
  if (format >= TextureFormat::astc_4x4) {
    return epoxy_has_gl_extension("GL_KHR_texture_compression_astc_ldr");
  }
  return format != TextureFormat::bc7 || epoxy_has_gl_extension("GL_ARB_texture_compression_bptc");
}

/// Decompressed if the driver cannot read it. If that fails, it has no mips.
runtime::TextureAsset for_driver(const runtime::TextureAsset& texture) {
  if (driver_reads(texture.format)) return texture;
  return decompress_texture(texture).value_or(runtime::TextureAsset());
}

void upload_mips(const runtime::TextureAsset& texture) {
  GLint max_side = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &max_side);
  const GLenum format = gl_internal_format(texture);
  GLint level = 0;
  for (const runtime::Mip& mip : texture.mips) {
    const auto width = static_cast<GLsizei>(mip.width);
    const auto height = static_cast<GLsizei>(mip.height);
    if (format == 0 || width > max_side || height > max_side) continue;
    if (texture.format == TextureFormat::rgba8) {
      glTexImage2D(GL_TEXTURE_2D, level++, static_cast<GLint>(format), width, height, 0, GL_RGBA,
                   GL_UNSIGNED_BYTE, mip.data.data());
    } else {
      glCompressedTexImage2D(GL_TEXTURE_2D, level++, format, width, height, 0,
                             static_cast<GLsizei>(mip.data.size()), mip.data.data());
    }
  }
  if (level == 0) upload_placeholder();
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, std::max(level - 1, 0));
  // By `TextureChannels`.
  constexpr std::array<std::array<GLint, 4>, 4> swizzles{{{GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA},
                                                          {GL_RED, GL_RED, GL_RED, GL_ONE},
                                                          {GL_RED, GL_GREEN, GL_ZERO, GL_ONE},
                                                          {GL_RED, GL_ALPHA, GL_ZERO, GL_ONE}}};
  glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA,
                   swizzles[static_cast<std::size_t>(texture.channels)].data());
}

GLint gl_wrap(Wrap wrap) {
  if (wrap == Wrap::repeat) return GL_REPEAT;
  return wrap == Wrap::clamp ? GL_CLAMP_TO_EDGE : GL_MIRRORED_REPEAT;
}

GLint gl_filter(Filter filter, MipFilter mip) {
  const bool nearest = filter == Filter::nearest;
  if (mip == MipFilter::none) return nearest ? GL_NEAREST : GL_LINEAR;
  if (mip == MipFilter::nearest) {
    return nearest ? GL_NEAREST_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_NEAREST;
  }
  return nearest ? GL_NEAREST_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_LINEAR;
}

/// The three columns of a GLSL mat3x2.
using UvMatrix = std::array<Vec2, 3>;

UvMatrix matrix_of(const UvTransform& transform) {
  const float cos = std::cos(transform.rotation);
  const float sin = std::sin(transform.rotation);
  return {Vec2{cos, -sin} * transform.scale.x, Vec2{sin, cos} * transform.scale.y,
          transform.offset};
}

/// Null if the slot is empty. Data that cannot be read is left out, so that its factor applies.
const runtime::MaterialTexture* map_of(const runtime::MaterialAsset& material, TextureSlot slot) {
  const runtime::MaterialTexture* map = material.texture(slot);
  const bool unreadable = map != nullptr && map->texture->format == TextureFormat::ktx2;
  return unreadable && !is_srgb(slot) ? nullptr : map;
}

void set_factors(const Program& program, const runtime::MaterialAsset& material) {
  const Material& values = material.values;
  program.set("base_color", values.base_color);
  program.set("metallic", values.metallic);
  program.set("roughness", values.roughness);
  program.set("emissive", values.emissive * values.emissive_strength);
  program.set("unlit", values.unlit);
  program.set("ior", values.ior);
  program.set("specular", values.specular);
  program.set("specular_color", values.specular_color);
  program.set("transmission", values.transmission);
  program.set("thickness", values.thickness);
  program.set("attenuation_color", values.attenuation_color);
  program.set("attenuation_density", 1 / std::max(values.attenuation_distance, 1e-9f));

  const auto* normal = material.texture(TextureSlot::normal);
  const auto* occlusion = material.texture(TextureSlot::occlusion);
  program.set("normal_scale", normal != nullptr ? normal->strength : 1);
  program.set("normal_lacks_z",
              normal != nullptr && normal->texture->channels >= TextureChannels::rg);
  program.set("occlusion_strength", occlusion != nullptr ? occlusion->strength : 1);
}

}  // namespace

void GpuMaterials::bind_texture(GLuint unit, const runtime::MaterialTexture& map) {
  const auto [entry, added] = textures_.try_emplace(map.texture.get(), GlObject::Kind::texture);
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, entry->second.id());
  if (added) upload_mips(for_driver(*map.texture));

  const GLuint sampler = units_[unit].sampler.id();
  const Sampler& wanted = map.sampler;
  glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, gl_wrap(wanted.wrap_u));
  glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, gl_wrap(wanted.wrap_v));
  glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, gl_filter(wanted.magnify, MipFilter::none));
  glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, gl_filter(wanted.minify, wanted.mip));
  glBindSampler(unit, sampler);
}

void GpuMaterials::bind(const Program& program, const runtime::MaterialAsset& material) {
  set_factors(program, material);
  constexpr GLsizei count = shaded_slots.size();
  std::array<GLint, count> units{};
  std::array<GLint, count> sets{};
  std::array<UvMatrix, count> transforms{};
  for (GLint unit = 0; unit < count; ++unit) {
    const runtime::MaterialTexture* map = map_of(material, shaded_slots[unit]);
    units[unit] = unit;
    sets[unit] = -1;
    if (map == nullptr) continue;
    bind_texture(unit, *map);
    sets[unit] = map->uv_set < uv_sets ? static_cast<GLint>(map->uv_set) : 0;
    transforms[unit] = matrix_of(map->transform);
  }
  glUniform1iv(program.location("maps"), count, units.data());
  glUniform1iv(program.location("map_sets"), count, sets.data());
  glUniformMatrix3x2fv(program.location("map_transforms"), count, GL_FALSE, &transforms[0][0].x);
}

}  // namespace meshkiln::viewer
