#include <algorithm>

#include "save/bake_images.hpp"
#include "save/gltf/repair/passes.hpp"
#include "scene/extensions.hpp"

namespace meshkiln::gltf {
namespace {

/// Forgets the data of the images that serve only as the sources of recipes.
void forget_ingredients(const std::vector<Texture>& textures, std::vector<Image>& images) {
  std::vector<bool> is_ingredient(images.size());
  for (const Texture& texture : textures) {
    if (!texture.recipe) continue;
    for (const ChannelSource& source : texture.recipe->channels) {
      if (source.image) is_ingredient[source.image.value] = true;
    }
  }
  for (const Texture& texture : textures) {
    if (texture.image) is_ingredient[texture.image.value] = false;
    for (const ImageIndex image : texture.alternatives) is_ingredient[image.value] = false;
  }
  for (std::size_t i = 0; i < images.size(); ++i) {
    if (is_ingredient[i]) images[i].data = {};
  }
}

void make_portable(Scene& scene, const SaveOptions& options, WriteLog& log) {
  RecipeBook recipes;
  for (const Texture& texture : scene.textures) {
    if (texture.recipe) recipes.add(*texture.recipe);
  }
  std::vector<Image> baked = recipes.bake(scene, options, log);
  forget_ingredients(scene.textures, scene.images);
  scene.images = portable_images(scene.images, options, log);

  for (Texture& texture : scene.textures) {
    if (!texture.recipe) continue;
    texture.image = ImageIndex(scene.images.size() + recipes.add(*texture.recipe));
    texture.recipe.reset();
  }
  for (Image& image : baked) scene.add(std::move(image));
}

/// A texture holds at most one image of each kind: PNG or JPEG, which comes first, WebP and KTX2.
void choose_images(const Scene& scene, Texture& texture, const std::vector<ImageIndex>& moved_to) {
  const auto kind_of = [&](ImageIndex image) {
    return scene[image].type == ImageType::jpeg ? ImageType::png : scene[image].type;
  };
  std::vector<ImageIndex> offered = std::exchange(texture.alternatives, {});
  offered.insert(offered.begin(), std::exchange(texture.image, {}));
  std::vector<ImageIndex> chosen;
  for (ImageIndex image : offered) {
    follow(image, moved_to);
    if (!image || std::ranges::count(chosen, kind_of(image), kind_of) != 0) continue;
    chosen.insert(kind_of(image) == ImageType::png ? chosen.begin() : chosen.end(), image);
  }
  if (chosen.empty()) return;
  texture.image = chosen.front();
  texture.alternatives.assign(chosen.begin() + 1, chosen.end());
}

}  // namespace

void repair_textures(Scene& scene, const SaveOptions& options, WriteLog& log) {
  make_portable(scene, options, log);
  const auto images =
      compact(scene.images, [&](std::size_t i) { return !scene.images[i].data.empty(); });
  for (Texture& texture : scene.textures) choose_images(scene, texture, images);

  const auto textures = compact(
      scene.textures, [&](std::size_t i) { return static_cast<bool>(scene.textures[i].image); });
  outdate_extensions(scene, images);
  outdate_extensions(scene, textures);
  for (std::size_t i = 0; i < scene.materials.size(); ++i) {
    std::vector<TextureBinding>& bindings = scene.materials[i].textures;
    for (TextureBinding& binding : bindings) {
      follow(binding.texture, textures);
      if (!binding.texture) log.dropped_texture({"materials", i});
    }
    std::erase_if(bindings, [](const TextureBinding& binding) { return !binding.texture; });
  }
}

}  // namespace meshkiln::gltf
