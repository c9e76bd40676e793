#include "codecs/portable_image.hpp"

#include <string>
#include <utility>

#include "codecs/recipes.hpp"
#include "core/try.hpp"

namespace meshkiln {
namespace {

Image as_png(Image image, const Pixels& pixels) {
  image.type = ImageType::png;
  image.data = encode_png(pixels);
  return image;
}

/// After its first source, such as "bricks_packed".
std::string name_for(const Scene& scene, const TextureRecipe& recipe) {
  const char* kind = recipe.kind == TextureRecipe::Kind::bump ? "normal" : "packed";
  for (const ChannelSource& source : recipe.channels) {
    if (source.image && !scene[source.image].name.empty()) {
      return scene[source.image].name + "_" + kind;
    }
  }
  return kind;
}

}  // namespace

bool is_portable(const Image& image) {
  using enum ImageType;
  const ImageType type = image.type;
  return type == png || type == jpeg || type == webp || (type == ktx2 && !can_decode(image));
}

Result<Image> portable_image(const Image& image, const Limits& limits) {
  if (is_portable(image)) {
    MESHKILN_CHECK(image_size(image));
    return image;
  }
  MESHKILN_TRY(const Pixels pixels, decode_image(image, limits));
  return as_png(image, pixels);
}

Result<Image> portable_image(const Scene& scene, const TextureRecipe& recipe, const Limits& limits,
                             TextureUse use) {
  // Basis cannot be looked into, and in a bump slot it is far likelier to hold normals.
  const ImageIndex first = recipe.channels[0].image;
  if (recipe.kind == TextureRecipe::Kind::bump && first && scene[first].type == ImageType::ktx2 &&
      !can_decode(scene[first])) {
    return portable_image(scene[first], limits);
  }

  MESHKILN_TRY(const BakedRecipe baked, bake_recipe(scene, recipe, limits, use));
  if (baked.same_as) {
    const Image& source = scene[baked.same_as];
    return is_portable(source) ? source : as_png(source, baked.pixels);
  }
  Image image{.name = name_for(scene, recipe)};
  return baked.pixels.rgba.empty() ? image : as_png(std::move(image), baked.pixels);
}

}  // namespace meshkiln
