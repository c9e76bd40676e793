#include "project/identity/assets.hpp"

#include <map>
#include <numeric>
#include <tuple>

#include "scene/hierarchy.hpp"

namespace meshkiln {
namespace {

constexpr std::uint32_t none = AssetList::none;

/// Equal for textures that give the same texels.
using Texels = std::vector<std::tuple<std::uint32_t, int, float, float, float>>;

Texels texels_of(const Texture& texture) {
  if (!texture.recipe) return {{texture.image.value, 0, 0.0f, 0.0f, 0.0f}};
  Texels texels{{none, static_cast<int>(texture.recipe->kind), 0.0f, 0.0f, 0.0f}};
  for (const ChannelSource& source : texture.recipe->channels) {
    texels.emplace_back(source.image.value, static_cast<int>(source.channel), source.scale,
                        source.offset, source.minimum);
  }
  return texels;
}

void list_textures(const Scene& scene, const std::function<bool(const Image&)>& is_shared,
                   AssetList& list) {
  std::map<std::pair<Texels, TextureUse>, std::uint32_t> known;
  const auto position_of = [&](const TextureBinding& binding) {
    const Texture& texture = scene[binding.texture];
    const Image* image = texture.image ? &scene[texture.image] : nullptr;
    if (!texture.recipe && (image == nullptr || image->data.empty())) return none;
    const TextureUse use = use_of(binding.slot);
    const auto next = static_cast<std::uint32_t>(list.textures.size());
    const auto [entry, is_new] = known.try_emplace({texels_of(texture), use}, next);
    if (is_new) {
      const bool shared =
          image != nullptr && !image->path.empty() && is_shared && is_shared(*image);
      list.textures.push_back({.texture = binding.texture, .use = use, .shared = shared});
    }
    return entry->second;
  };
  for (const Material& material : scene.materials) {
    auto& positions = list.bindings.emplace_back();
    for (const TextureBinding& binding : material.textures) {
      positions.push_back(position_of(binding));
    }
  }
}

void list_skeletons(const Scene& scene, AssetList& list) {
  // A union-find over skins, joined by the first skin that each joint was seen in.
  std::vector<std::uint32_t> leader(scene.skins.size());
  std::iota(leader.begin(), leader.end(), 0U);
  const auto find = [&](std::uint32_t skin) {
    while (leader[skin] != skin) skin = leader[skin] = leader[leader[skin]];
    return skin;
  };
  std::vector<std::uint32_t> first_skin(scene.nodes.size(), none);
  for (std::uint32_t skin = 0; skin < leader.size(); ++skin) {
    for (const NodeIndex joint : scene.skins[skin].joints) {
      if (first_skin[joint.value] == none) first_skin[joint.value] = skin;
      const std::uint32_t a = find(skin);
      const std::uint32_t b = find(first_skin[joint.value]);
      leader[std::max(a, b)] = std::min(a, b);
    }
  }
  for (std::uint32_t skin = 0; skin < leader.size(); ++skin) {
    const std::uint32_t first = find(skin);
    list.skeleton_of_skin.push_back(first == skin
                                        ? static_cast<std::uint32_t>(list.skeletons.size())
                                        : list.skeleton_of_skin[first]);
    if (first == skin) list.skeletons.emplace_back();
  }
  for (const NodeIndex node : depth_first(scene, parentless_nodes(scene))) {
    const std::uint32_t skin = first_skin[node.value];
    if (skin != none) list.skeletons[list.skeleton_of_skin[skin]].joints.push_back(node);
  }
}

}  // namespace

std::string_view name_of(TextureUse use) {
  if (use == TextureUse::normal) return "normal";
  return use == TextureUse::color ? "color" : "data";
}

AssetList list_assets(const Scene& scene, const std::function<bool(const Image&)>& is_shared) {
  AssetList list;
  list_textures(scene, is_shared, list);
  if (!scene.skins.empty()) list_skeletons(scene, list);
  return list;
}

}  // namespace meshkiln
