#include <assimp/material.h>

#include <map>

#include "assimp/convert.hpp"
#include "codecs/pixels.hpp"
#include "core/portable_math.hpp"
#include "material/source_material.hpp"

namespace meshkiln::assimp {
namespace {

// The last three arguments of these two are one of the AI_MATKEY macros.
float number(const aiMaterial& material, const char* key, unsigned type, unsigned index) {
  float value = 0;
  return material.Get(key, type, index, value) == aiReturn_SUCCESS ? value : StatedValues::none;
}

Vec3 color(const aiMaterial& material, const char* key, unsigned type, unsigned index) {
  aiColor3D value;
  if (material.Get(key, type, index, value) != aiReturn_SUCCESS) value.r = StatedValues::none;
  return {value.r, value.g, value.b};
}

std::uint32_t wrap_of(aiTextureMapMode mode) {
  const bool clamps = mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal;
  const Wrap other = mode == aiTextureMapMode_Mirror ? Wrap::mirror : Wrap::repeat;
  return static_cast<std::uint32_t>(clamps ? Wrap::clamp : other);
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
  const float cosine = portable::cos(uv.mRotation);
  const float sine = portable::sin(uv.mRotation);
  return from_bottom_left(
      {uv.mTranslation.x + (1 - cosine + sine) / 2, uv.mTranslation.y + (1 - cosine - sine) / 2},
      uv.mRotation, {uv.mScaling.x, uv.mScaling.y});
}

class Converter {
 public:
  Converter(const aiScene& source, std::string_view kind, ReadContext& context,
            std::vector<StatedImage>& images)
      : source_(source), kind_(kind), context_(context), images_(images) {}

  StatedMaterial convert(const aiMaterial& material) {
    aiString name;
    material.Get(AI_MATKEY_NAME, name);
    return {text_of(name, context_),
            {.diffuse = color(material, AI_MATKEY_COLOR_DIFFUSE),
             .base_color = color(material, AI_MATKEY_BASE_COLOR),
             .emissive = color(material, AI_MATKEY_COLOR_EMISSIVE),
             .opacity = number(material, AI_MATKEY_OPACITY),
             .two_sided = number(material, AI_MATKEY_TWOSIDED),
             .metallic = number(material, AI_MATKEY_METALLIC_FACTOR),
             .roughness = number(material, AI_MATKEY_ROUGHNESS_FACTOR),
             .shininess = number(material, AI_MATKEY_SHININESS),
             .base_color_map = map(material, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}),
             .opacity_map = map(material, {aiTextureType_OPACITY}),
             .metallic_map = map(material, {aiTextureType_METALNESS}),
             .roughness_map = map(material, {aiTextureType_DIFFUSE_ROUGHNESS}),
             .normal_map = map(material, {aiTextureType_NORMALS}),
             .bump_map = map(material, {aiTextureType_HEIGHT}),
             .emissive_map = map(material, {aiTextureType_EMISSIVE}),
             .occlusion_map =
                 map(material, {aiTextureType_AMBIENT_OCCLUSION, aiTextureType_LIGHTMAP})}};
  }

 private:
  /// The first texture of the first of these types that the material has.
  StatedMap map(const aiMaterial& material, std::initializer_list<aiTextureType> types) {
    for (const aiTextureType type : types) {
      aiString path;
      unsigned uv_set = 0;
      std::array<aiTextureMapMode, 3> modes{};
      const aiReturn found =
          material.GetTexture(type, 0, &path, nullptr, &uv_set, nullptr, nullptr, modes.data());
      if (found != aiReturn_SUCCESS || path.length == 0) continue;
      return {.image = image(path),
              .wraps = {wrap_of(modes[0]), wrap_of(modes[1])},
              .uv_set = uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? uv_set : 0,
              .transform = transform_of(material, type)};
    }
    return {};
  }

  std::uint32_t image(const aiString& path) {
    const auto [entry, is_new] =
        positions_.try_emplace(path.C_Str(), static_cast<std::uint32_t>(images_.size()));
    if (!is_new) return entry->second;
    if (const aiTexture* texture = source_.GetEmbeddedTexture(path.C_Str())) {
      images_.push_back({text_of(texture->mFilename, context_), image_file_of(*texture, kind_)});
    } else {
      images_.push_back({text_of(path, context_)});
    }
    return entry->second;
  }

  const aiScene& source_;
  std::string_view kind_;
  ReadContext& context_;
  std::vector<StatedImage>& images_;
  std::map<std::string, std::uint32_t> positions_;
};

}  // namespace

StatedMaterials materials_of(const aiScene& source, std::string_view kind, ReadContext& context) {
  StatedMaterials stated;
  Converter converter(source, kind, context, stated.images);
  for (const aiMaterial* material : std::span(source.mMaterials, source.mNumMaterials))
    stated.materials.push_back(converter.convert(*material));
  return stated;
}

}  // namespace meshkiln::assimp
