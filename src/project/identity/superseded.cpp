#include "project/identity/superseded.hpp"

#include <set>
#include <string>
#include <utility>

namespace meshkiln {
namespace {

bool may_have_been_baked(const Model& model, const TextureBinding& binding) {
  const ImageIndex image = model.scene[binding.texture].image;
  if (!image) return false;
  if (model.format == "gltf") return binding.slot == TextureSlot::metallic_roughness;
  const ImageType type = model.scene[image].type;
  return binding.slot == TextureSlot::normal &&
         (type == ImageType::tiff || type == ImageType::dds || type == ImageType::exr);
}

/// Returns whether there were any.
bool keep_baked_names(const Model& model, std::span<const Entry> stored, AssetList& list) {
  std::multiset<std::string> names;
  for (const Entry& entry : stored) {
    if (entry.kind == AssetKind::texture) names.insert(entry.name);
  }
  const std::size_t count = names.size();
  for (std::size_t m = 0; m < list.bindings.size(); ++m) {
    const Material& material = model.scene.materials[m];
    for (std::size_t i = 0; i < material.textures.size(); ++i) {
      const TextureBinding& binding = material.textures[i];
      std::uint32_t& position = list.bindings[m][i];
      if (position == AssetList::none || !may_have_been_baked(model, binding)) continue;
      const auto name = names.find(role_of(material, binding.slot));
      if (name == names.end()) continue;
      if (const TextureAsset& now = list.textures[position]; now.shared || !now.name.empty()) {
        list.textures.push_back({.texture = now.texture, .use = now.use});
        position = static_cast<std::uint32_t>(list.textures.size() - 1);
      }
      list.textures[position].name = std::move(names.extract(name).value());
    }
  }
  return names.size() < count;
}

/// Both maps of specular-glossiness were colours.
void keep_unused_colors(const Scene& scene, std::span<const Entry> stored,
                        const std::function<ImageHome(const Image&)>& home_of, AssetList& list) {
  std::set<ImageIndex> listed;
  for (const TextureAsset& asset : list.textures) {
    if (asset.use == TextureUse::color) listed.insert(scene[asset.texture].image);
  }
  std::set<TextureIndex> bound;
  for (const Material& material : scene.materials) {
    for (const TextureBinding& binding : material.textures) bound.insert(binding.texture);
  }
  AssetList unused = list;
  const std::size_t first = list.textures.size();
  for (std::size_t i = 0; i < scene.textures.size(); ++i) {
    const ImageIndex image = scene.textures[i].image;
    if (!image || scene[image].data.empty() || bound.contains(TextureIndex(i))) continue;
    if (!listed.insert(image).second) continue;
    const ImageHome home = home_of(scene[image]);
    if (home == ImageHome::own_sidecar)
      list.textures.push_back({.texture = TextureIndex(i), .shared = true});
    if (home == ImageHome::model) unused.textures.push_back({.texture = TextureIndex(i)});
  }
  if (unused.textures.size() == first) return;
  std::set<std::uint64_t> contents;
  for (const Entry& entry : stored) contents.insert(entry.traits.content);
  for (const SourceAsset& asset : describe_assets(scene, unused)) {
    if (asset.kind == AssetKind::texture && asset.index >= first &&
        contents.contains(asset.traits.content))
      list.textures.push_back(unused.textures[asset.index]);
  }
}

}  // namespace

void keep_superseded_textures(const Model& model, std::span<const Entry> stored,
                              const std::function<ImageHome(const Image&)>& home_of,
                              AssetList& list) {
  if (keep_baked_names(model, stored, list) && model.format == "gltf")
    keep_unused_colors(model.scene, stored, home_of, list);
}

}  // namespace meshkiln
