#include <assimp/material.h>

#include <map>
#include <optional>

#include "assimp/convert.hpp"
#include "codecs/pixels.hpp"
#include "material/source_material.hpp"

namespace meshkiln::assimp {
namespace {

// The last three arguments of these two are one of the AI_MATKEY macros.
std::optional<float> number(const aiMaterial& material, const char* key, unsigned type,
                            unsigned index) {
  float value = 0;
  if (material.Get(key, type, index, value) != aiReturn_SUCCESS || !std::isfinite(value)) return {};
  return value;
}

std::optional<Vec3> color(const aiMaterial& material, const char* key, unsigned type,
                          unsigned index) {
  aiColor3D value;
  if (material.Get(key, type, index, value) != aiReturn_SUCCESS) return {};
  const Vec3 rgb{value.r, value.g, value.b};
  return is_finite(rgb) ? std::optional(rgb) : std::nullopt;
}

Wrap wrap_of(aiTextureMapMode mode) {
  if (mode == aiTextureMapMode_Mirror) return Wrap::mirror;
  return mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal ? Wrap::clamp
                                                                          : Wrap::repeat;
}

/// An embedded texture is an image file if its height is zero, and else bare texels.
Bytes image_file_of(const aiTexture& texture, std::string_view kind) {
  if (texture.mHeight == 0)
    return copy_bytes({reinterpret_cast<const std::byte*>(texture.pcData), texture.mWidth});
  Pixels pixels({texture.mWidth, texture.mHeight});
  std::uint8_t* out = pixels.rgba.data();
  // AMF's texels arrive with red where aiTexel has blue.
  const bool swapped = kind == "amf";
  for (aiTexel texel : std::span(texture.pcData, pixels.size.texels())) {
    if (swapped) std::swap(texel.r, texel.b);
    out = std::ranges::copy(std::array{texel.r, texel.g, texel.b, texel.a}, out).out;
  }
  return encode_png(pixels);
}

/// Assimp scales, turns about the middle of the texture, and then offsets.
UvTransform transform_of(const aiMaterial& material, aiTextureType type) {
  aiUVTransform uv;
  if (material.Get(AI_MATKEY_UVTRANSFORM(type, 0), uv) != aiReturn_SUCCESS) return {};
  const float cosine = std::cos(uv.mRotation);
  const float sine = std::sin(uv.mRotation);
  return from_bottom_left(
      {uv.mTranslation.x + (1 - cosine + sine) / 2, uv.mTranslation.y + (1 - cosine - sine) / 2},
      uv.mRotation, {uv.mScaling.x, uv.mScaling.y});
}

class Converter {
 public:
  Converter(const aiScene& source, std::string_view kind, ReadContext& context, Scene& scene)
      : source_(source), kind_(kind), context_(context), textures_(context, scene) {}

  Material convert(const aiMaterial& material) {
    SourceMaterial out;
    aiString name;
    material.Get(AI_MATKEY_NAME, name);
    name_ = out.values.name = text_of(name, context_);
    out.base_color_map =
        map(material, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}, "base_color");
    out.opacity_map = map(material, {aiTextureType_OPACITY}, "opacity");
    out.metallic_map = map(material, {aiTextureType_METALNESS}, "metallic");
    out.roughness_map = map(material, {aiTextureType_DIFFUSE_ROUGHNESS}, "roughness");
    out.normal_map = map(material, {aiTextureType_NORMALS}, "normal");
    out.bump_map = map(material, {aiTextureType_HEIGHT}, "bump");
    if (const SourceMap glow = map(material, {aiTextureType_EMISSIVE}, "emissive"))
      out.other_maps.emplace_back(TextureSlot::emissive, glow);
    if (const SourceMap shade =
            map(material, {aiTextureType_AMBIENT_OCCLUSION, aiTextureType_LIGHTMAP}, "occlusion"))
      out.other_maps.emplace_back(TextureSlot::occlusion, shade);

    // In the older formats, a map replaces the diffuse colour.
    constexpr Vec3 white{1, 1, 1};
    const Vec3 diffuse = textures_.is_usable(out.base_color_map.image)
                             ? white
                             : color(material, AI_MATKEY_COLOR_DIFFUSE).value_or(white);
    const Vec3 base = color(material, AI_MATKEY_BASE_COLOR).value_or(diffuse);
    out.values.base_color = {base.x, base.y, base.z,
                             number(material, AI_MATKEY_OPACITY).value_or(1)};
    out.values.emissive = color(material, AI_MATKEY_COLOR_EMISSIVE).value_or(Vec3{});
    out.values.double_sided = number(material, AI_MATKEY_TWOSIDED).value_or(0) != 0;
    out.metallic = number(material, AI_MATKEY_METALLIC_FACTOR);
    out.roughness = number(material, AI_MATKEY_ROUGHNESS_FACTOR);
    out.phong_exponent = number(material, AI_MATKEY_SHININESS);
    return convert_material(out, textures_);
  }

 private:
  /// The first texture of the first of these types that the material has.
  SourceMap map(const aiMaterial& material, std::initializer_list<aiTextureType> types,
                std::string_view slot) {
    for (const aiTextureType type : types) {
      aiString path;
      unsigned uv_set = 0;
      std::array<aiTextureMapMode, 3> modes{};
      const aiReturn found =
          material.GetTexture(type, 0, &path, nullptr, &uv_set, nullptr, nullptr, modes.data());
      if (found != aiReturn_SUCCESS || path.length == 0) continue;
      return {.image = image(path, {name_, slot}),
              .sampler = {wrap_of(modes[0]), wrap_of(modes[1])},
              .uv_set = uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? uv_set : 0,
              .transform = transform_of(material, type)};
    }
    return {};
  }

  ImageIndex image(const aiString& path, const ImageUse& use) {
    const aiTexture* texture = source_.GetEmbeddedTexture(path.C_Str());
    if (texture == nullptr) return textures_.add_file(text_of(path, context_), use);
    ImageIndex& index = embedded_[texture];
    if (!index)
      index = textures_.add_embedded(image_file_of(*texture, kind_),
                                     text_of(texture->mFilename, context_), use);
    return index;
  }

  const aiScene& source_;
  std::string_view kind_;
  ReadContext& context_;
  TextureTable textures_;
  std::map<const aiTexture*, ImageIndex> embedded_;
  std::string name_;
};

}  // namespace

void add_materials(const aiScene& source, std::string_view kind, ReadContext& context,
                   Scene& scene) {
  Converter converter(source, kind, context, scene);
  for (const aiMaterial* material : std::span(source.mMaterials, source.mNumMaterials))
    scene.add(converter.convert(*material));
}

}  // namespace meshkiln::assimp
