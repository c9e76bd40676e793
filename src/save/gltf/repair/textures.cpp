#include <algorithm>
#include <map>

#include "codecs/pixels.hpp"
#include "codecs/portable_image.hpp"
#include "material/slots.hpp"
#include "save/bake_images.hpp"
#include "save/gltf/repair/passes.hpp"
#include "save/shrink_images.hpp"
#include "scene/extensions.hpp"
#include "scene/missing_images.hpp"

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

/// An alternative that would become a PNG, such as a DDS, is not written beside its fallback.
void forget_spare_alternatives(Scene& scene) {
  std::map<ImageIndex, bool> is_spare;
  for (const Texture& texture : scene.textures) {
    const bool has_fallback = texture.image && !scene[texture.image].data.empty();
    for (const ImageIndex image : texture.alternatives) {
      is_spare.try_emplace(image, !is_portable(scene[image])).first->second &= has_fallback;
    }
    is_spare[texture.image] = false;
  }
  for (const auto& [image, spare] : is_spare) {
    if (spare) scene[image].data = {};
  }
}

bool has_use_dependent_image(const Scene& scene, const Texture& texture) {
  const auto depends = [&](ImageIndex image) { return image && depends_on_use(scene[image]); };
  if (!texture.recipe) return depends(texture.image);
  return std::ranges::any_of(texture.recipe->channels, depends, &ChannelSource::image);
}

/// Where the texels depend on the slot, gives each use a texture with a recipe of its own. Returns
/// the use of each texture.
std::vector<TextureUse> separate_uses(Scene& scene) {
  std::vector<TextureUse> uses(scene.textures.size(), TextureUse::color);
  std::map<TextureIndex, std::map<TextureUse, TextureIndex>> versions;
  for (Material& material : scene.materials) {
    for (TextureBinding& binding : material.textures) {
      Texture& texture = scene[binding.texture];
      if (!has_use_dependent_image(scene, texture)) continue;
      if (!texture.recipe) texture.recipe = copy_recipe(std::exchange(texture.image, {}));
      std::map<TextureUse, TextureIndex>& known = versions[binding.texture];
      const auto [entry, is_new] = known.try_emplace(use_of(binding.slot), binding.texture);
      if (is_new && known.size() > 1) entry->second = scene.add(Texture(texture));
      binding.texture = entry->second;
      uses.resize(scene.textures.size());
      uses[binding.texture.value] = entry->first;
    }
  }
  return uses;
}

void make_portable(Scene& scene, const SaveOptions& options, WriteLog& log) {
  const std::vector<TextureUse> uses = separate_uses(scene);
  RecipeBook recipes;
  for (std::size_t i = 0; i < uses.size(); ++i) {
    if (const auto& recipe = scene.textures[i].recipe) recipes.add(*recipe, uses[i]);
  }
  std::vector<Image> baked = recipes.bake(scene, options, log);
  forget_ingredients(scene.textures, scene.images);
  forget_spare_alternatives(scene);
  scene.images = portable_images(scene.images, options, log);

  for (std::size_t i = 0; i < uses.size(); ++i) {
    Texture& texture = scene.textures[i];
    if (!texture.recipe) continue;
    texture.image = ImageIndex(scene.images.size() + recipes.add(*texture.recipe, uses[i]));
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
  std::vector<bool> reported;
  for (const Texture& texture : scene.textures) reported.push_back(is_missing(scene, texture));
  make_portable(scene, options, log);
  shrink_images(scene, options, log);
  reported.resize(scene.textures.size());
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
      const bool is_news = !reported[binding.texture.value];
      follow(binding.texture, textures);
      if (!binding.texture && is_news) log.dropped_texture({"materials", i});
    }
    std::erase_if(bindings, [](const TextureBinding& binding) { return !binding.texture; });
  }
}

}  // namespace meshkiln::gltf
