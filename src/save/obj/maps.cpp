#include <algorithm>
#include <array>

#include "codecs/pixels.hpp"
#include "save/bake_images.hpp"
#include "save/obj/parts.hpp"
#include "scene/missing_images.hpp"

namespace meshkiln::obj {
namespace {

struct MapKind {
  std::string_view keyword;
  TextureSlot slot;
  /// For a map of one value: where glTF keeps it, and its factor. MTL wants a grey image that
  /// replaces the factor.
  ImageChannel channel = ImageChannel::red;
  float Material::*factor = nullptr;
};

constexpr auto map_kinds = std::to_array<MapKind>({
    {"map_Kd", TextureSlot::base_color},
    {"map_Ke", TextureSlot::emissive},
    {"map_Pr", TextureSlot::metallic_roughness, ImageChannel::green, &Material::roughness},
    {"map_Pm", TextureSlot::metallic_roughness, ImageChannel::blue, &Material::metallic},
    {"map_Ps", TextureSlot::sheen_color},
    {"map_Pc", TextureSlot::clearcoat, ImageChannel::red, &Material::clearcoat},
    {"map_Pcr", TextureSlot::clearcoat_roughness, ImageChannel::green,
     &Material::clearcoat_roughness},
    // Blender looks for the normal map here, and does not know `norm`.
    {"map_Bump", TextureSlot::normal},
    {"norm", TextureSlot::normal},
});

ChannelSource source_of(const Texture& texture, ImageChannel channel) {
  if (texture.recipe) return texture.recipe->channels[static_cast<std::size_t>(channel)];
  return {.image = texture.image, .channel = channel};
}

ChannelSource scaled(ChannelSource source, float factor) {
  for (float* value : {&source.scale, &source.offset, &source.minimum}) *value *= factor;
  return source;
}

/// A map whose image is one of the scene's or, without that, one of the recipe book's.
struct PlannedMap {
  MapStatement statement;
  ImageIndex image{};
  std::size_t recipe = 0;
};

std::optional<PlannedMap> plan_map(const Scene& scene, const Material& material,
                                   const MapKind& kind, RecipeBook& recipes) {
  const TextureBinding* binding = material.texture(kind.slot);
  if (binding == nullptr || binding->uv_set != main_uv_set(material)) return std::nullopt;
  const Texture& texture = scene[binding->texture];
  PlannedMap map{.statement = {.keyword = kind.keyword, .binding = *binding}};
  if (kind.factor == nullptr) {
    map.image = texture.image;
    if (!texture.image)
      map.recipe = recipes.add(texture.recipe.value_or(TextureRecipe()), use_of(kind.slot));
    return map;
  }
  const float factor = material.*kind.factor;
  const ChannelSource grey = scaled(source_of(texture, kind.channel), factor);
  if (!grey.image || factor == 0) return std::nullopt;
  map.recipe = recipes.add({.channels = {grey, grey, grey, ChannelSource{}}}, TextureUse::data);
  return map;
}

/// Readers take a black colour beside a map for one that was never set, and show the map.
bool is_blacked_out(const Material& material, TextureSlot slot) {
  const Vec4 base = material.base_color;
  if (slot == TextureSlot::base_color) return Vec3{base.x, base.y, base.z} == Vec3{};
  return slot == TextureSlot::emissive && material.emissive * material.emissive_strength == Vec3{};
}

/// Writes each image once, however many maps use it.
class ImageFiles {
 public:
  ImageFiles(SideFiles& files, const Limits& limits, WriteLog& log)
      : files_(files), limits_(limits), log_(log) {}

  const std::string& file_name(const Image& image) {
    std::string& name = entries_[image.data.data()].file_name;
    if (name.empty()) name = files_.add_image(image);
    return name;
  }

  /// Warns of damage, once.
  bool is_usable(const Image& image) {
    if (image.data.empty() || image.type == ImageType::unknown) return false;
    std::optional<bool>& known = entries_[image.data.data()].is_usable;
    if (!known) known = is_fit_to_copy(image, limits_, log_);
    return *known;
  }

  /// False also if the image is absent or, after a warning, cannot be looked into.
  bool has_alpha(const Image& image) {
    std::optional<bool>& known = entries_[image.data.data()].has_alpha;
    if (!known && image.type != ImageType::jpeg && is_usable(image)) {
      const Result<Pixels> pixels = decode_image(image, limits_);
      known = pixels && !is_opaque(*pixels);
      if (!pixels) log_.add(pixels.error(), {});
    }
    return known.value_or(false);
  }

 private:
  struct Entry {
    std::string file_name;
    std::optional<bool> is_usable;
    std::optional<bool> has_alpha;
  };
  SideFiles& files_;
  const Limits& limits_;
  WriteLog& log_;
  std::map<const std::byte*, Entry> entries_;
};

/// Some readers multiply `map_d` by `d` and others replace it, so the factor goes into the image.
std::optional<PlannedMap> plan_opacity(const Scene& scene, const Material& material,
                                       ImageFiles& images, RecipeBook& recipes) {
  const TextureBinding* binding = material.texture(TextureSlot::base_color);
  if (material.alpha_mode == AlphaMode::opaque || binding == nullptr) return std::nullopt;
  const Texture& texture = scene[binding->texture];
  if (texture.image && !images.has_alpha(scene[texture.image])) return std::nullopt;
  const MapKind kind{opacity_keyword, TextureSlot::base_color};
  const float factor = material.base_color.w;
  if (factor == 1) return plan_map(scene, material, kind, recipes);

  ChannelSource alpha = source_of(texture, ImageChannel::alpha);
  if (!alpha.image || binding->uv_set != main_uv_set(material)) return std::nullopt;
  alpha = scaled(alpha, factor);
  return PlannedMap{
      .statement = {.keyword = kind.keyword, .binding = *binding},
      .recipe = recipes.add({.channels = {alpha, alpha, alpha, alpha}}, TextureUse::data)};
}

}  // namespace

bool has_map_statement(TextureSlot slot) {
  return std::ranges::count(map_kinds, slot, &MapKind::slot) != 0;
}

float constant_texel(const Scene& scene, const Material& material, TextureSlot slot,
                     ImageChannel channel) {
  const TextureBinding* binding = material.texture(slot);
  if (binding == nullptr) return 1;
  const ChannelSource source = source_of(scene[binding->texture], channel);
  return source.image ? 1 : std::max(source.minimum, source.offset + source.scale);
}

std::vector<std::vector<MapStatement>> write_maps(const Scene& scene,
                                                  const std::vector<MaterialIndex>& materials,
                                                  const SaveOptions& options, SideFiles& files,
                                                  WriteLog& log) {
  RecipeBook recipes;
  ImageFiles images(files, options.limits, log);
  std::vector<std::pair<std::size_t, PlannedMap>> planned;
  for (std::size_t i = 0; i < materials.size(); ++i) {
    const Material& material = scene[materials[i]];
    for (const MapKind& kind : map_kinds) {
      if (is_blacked_out(material, kind.slot)) continue;
      if (auto map = plan_map(scene, material, kind, recipes)) planned.emplace_back(i, *map);
    }
    if (auto map = plan_opacity(scene, material, images, recipes)) planned.emplace_back(i, *map);
  }
  const std::vector<Image> baked = recipes.bake(scene, options, log);

  std::vector<std::vector<MapStatement>> statements(materials.size());
  for (auto& [i, map] : planned) {
    const Image& image = map.image ? scene[map.image] : baked[map.recipe];
    // Readers take an opaque image's brightness as the opacity, so such a one must not be named.
    if (map.statement.keyword == opacity_keyword && !images.has_alpha(image)) continue;
    if (!images.is_usable(image)) {
      if (!is_missing(scene, scene[map.statement.binding.texture])) {
        log.dropped_texture({"materials", materials[i].value});
      }
      continue;
    }
    map.statement.file_name = images.file_name(image);
    statements[i].push_back(map.statement);
  }
  return statements;
}

}  // namespace meshkiln::obj
