#include <algorithm>

#include "formats/gltf/schema.hpp"
#include "save/gltf/encode.hpp"
#include "save/gltf/pointers.hpp"

namespace meshkiln::gltf {
namespace {

std::size_t index_of(const Document& document, const Material& material) {
  return static_cast<std::size_t>(&material - document.scene.materials.data());
}

bool is_default(const Material& material, const MaterialFactor& factor) {
  static const Material defaults;
  return std::ranges::equal(components_of(material, factor), components_of(defaults, factor));
}

void write_binding(Document& document, const Material& material, const MaterialSlot& slot,
                   const TextureBinding& binding) {
  JsonWriter& json = document.json;
  json.key(slot.key);
  Object object(document);
  json.field("index", binding.texture.value);
  if (binding.uv_set != 0) json.field("texCoord", binding.uv_set);
  if (!slot.strength_key.empty() && binding.strength != 1) {
    json.field(slot.strength_key, binding.strength);
  }
  const UvTransform& transform = binding.transform;
  if (transform != UvTransform{} ||
      document.is_animated(slot_pointer(index_of(document, material), slot) + "extensions/")) {
    object.extension(extension::texture_transform);
    if (transform.offset != Vec2{}) json.field("offset", numbers(transform.offset));
    if (transform.rotation != 0) json.field("rotation", transform.rotation);
    if (transform.scale != Vec2{1, 1}) json.field("scale", numbers(transform.scale));
    // Where the source chose its set here, tools that look here still find it.
    if (binding.uv_set != 0) json.field("texCoord", binding.uv_set);
  }
  object.end();
}

bool needs_group(const Document& document, const Material& material, std::string_view group) {
  const auto is_set = [&](const MaterialFactor& factor) {
    return factor.group == group && !is_default(material, factor);
  };
  const auto is_filled = [&](const MaterialSlot& slot) {
    return slot.group == group && material.texture(slot.slot) != nullptr;
  };
  return std::ranges::any_of(material_factors(), is_set) ||
         std::ranges::any_of(material_textures(), is_filled) ||
         document.is_animated(group_pointer(index_of(document, material), group));
}

void write_group(Document& document, const Material& material, std::string_view group) {
  for (const MaterialFactor& factor : material_factors()) {
    if (factor.group != group || is_default(material, factor)) continue;
    const std::span<const float> components = components_of(material, factor);
    if (components.size() == 1) {
      document.json.field(factor.key, components[0]);
    } else {
      document.json.field(factor.key, components);
    }
  }
  for (const MaterialSlot& slot : material_textures()) {
    if (slot.group != group) continue;
    if (const TextureBinding* binding = material.texture(slot.slot)) {
      write_binding(document, material, slot, *binding);
    }
  }
}

void write_material(Document& document, const Material& material) {
  JsonWriter& json = document.json;
  Object object(document, material.name);
  if (needs_group(document, material, metallic_roughness)) {
    json.key(metallic_roughness).begin_object();
    write_group(document, material, metallic_roughness);
    json.end_object();
  }
  write_group(document, material, material_root);
  if (material.alpha_mode != AlphaMode::opaque || material.alpha_cutoff != 0.5f) {
    json.field("alphaMode", to_gltf(alpha_modes, material.alpha_mode));
  }
  if (material.double_sided) json.field("doubleSided", true);

  if (material.unlit) object.extension(extension::unlit);
  std::string_view previous;
  for (const MaterialFactor& factor : material_factors()) {
    const std::string_view group = factor.group;
    if (group == std::exchange(previous, group) || !is_extension(group)) continue;
    if (!needs_group(document, material, group)) continue;
    object.extension(group);
    write_group(document, material, group);
  }
  object.end(material.metadata);
}

/// Empty for the types that need none.
std::string_view extension_for(const Image& image) {
  if (image.type == ImageType::webp) return extension::texture_webp;
  return image.type == ImageType::ktx2 ? extension::texture_basisu : std::string_view();
}

void write_texture(Document& document, const Texture& texture) {
  Object object(document, texture.name);
  document.reference("sampler", texture.sampler);
  const std::string_view needed = extension_for(document.scene[texture.image]);
  if (needed.empty()) document.reference("source", texture.image);
  for (const ImageIndex image : texture.alternatives) {
    object.extension(extension_for(document.scene[image])).field("source", image.value);
  }
  if (!needed.empty()) {
    document.require(needed);
    object.extension(needed).field("source", texture.image.value);
  }
  object.end(texture.metadata);
}

/// glTF states both halves or neither.
Minification minification_of(const Sampler& sampler) {
  if (sampler.minify == Filter::unspecified && sampler.mip == MipFilter::unspecified) return {};
  return {.filter = sampler.minify == Filter::unspecified ? Filter::linear : sampler.minify,
          .mip = sampler.mip == MipFilter::unspecified ? MipFilter::linear : sampler.mip};
}

void write_sampler(Document& document, const Sampler& sampler) {
  JsonWriter& json = document.json;
  Object object(document, sampler.name);
  if (const auto filter = to_gltf(magnify_filters, sampler.magnify)) {
    json.field("magFilter", filter);
  }
  if (const auto filter = to_gltf(minify_filters, minification_of(sampler))) {
    json.field("minFilter", filter);
  }
  json.field("wrapS", to_gltf(wraps, sampler.wrap_u));
  json.field("wrapT", to_gltf(wraps, sampler.wrap_v));
  object.end(sampler.metadata);
}

void write_image(Document& document, const Image& image) {
  Object object(document, image.name);
  if (const std::string_view needed = extension_for(image); !needed.empty()) {
    document.extensions_used.insert(needed);
  }
  document.json.field("mimeType", to_gltf(media_types, image.type));
  if (document.side_files != nullptr) {
    document.json.field("uri", uri_of(document.side_files->add_image(image)));
  } else {
    document.json.field("bufferView", document.binary.add_image(image.data));
  }
  object.end(image.metadata);
}

}  // namespace

void encode_materials(Document& document) {
  const Scene& scene = document.scene;
  document.list("materials", scene.materials, write_material);
  document.list("textures", scene.textures, write_texture);
  document.list("samplers", scene.samplers, write_sampler);
  document.list("images", scene.images, write_image);
}

}  // namespace meshkiln::gltf
