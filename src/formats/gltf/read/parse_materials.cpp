// Materials, textures, samplers and images.

#include <charconv>

#include "formats/gltf/read/parser.hpp"

namespace meshkiln::gltf::read {
namespace {

void parse_binding(Parser& in, TextureBinding& binding, std::string_view strength_key = {}) {
  std::optional<std::uint32_t> transformed_set;
  const auto member = [&](std::string_view key) {
    if (key == "index") in.reference(binding.texture);
    if (key == "texCoord") binding.uv_set = in.index();
    if (key == strength_key && !key.empty()) binding.strength = in.number();
  };
  const auto transform = [&](std::string_view key) {
    if (key == "offset") in.numbers(binding.transform.offset);
    if (key == "rotation") binding.transform.rotation = in.number();
    if (key == "scale") in.numbers(binding.transform.scale);
    if (key == "texCoord") transformed_set = in.index();
  };
  in.object(nullptr, member, [&](std::string_view name) {
    if (name == extension::texture_transform) in.object(nullptr, transform);
    return name == extension::texture_transform;
  });
  binding.uv_set = transformed_set.value_or(binding.uv_set);
}

/// Reads the factor or texture that the schema lists under `group` and `key`, if there is one.
void parse_property(Parser& in, std::string_view group, std::string_view key, Material& material) {
  for (const MaterialFactor& factor : material_factors()) {
    if (factor.key != key || factor.group != group) continue;
    const std::span<float> components = components_of(material, factor);
    if (components.size() == 1) {
      components[0] = in.number();
    } else {
      in.color(components);
    }
    return;
  }
  for (const MaterialSlot& texture : material_textures()) {
    if (texture.key != key || texture.group != group) continue;
    TextureBinding binding{.slot = texture.slot};
    parse_binding(in, binding, texture.strength_key);
    if (binding.texture) material.set(binding);
    return;
  }
}

void parse_group(Parser& in, std::string_view group, Material& material) {
  in.object(nullptr, [&](std::string_view key) { parse_property(in, group, key, material); });
}

void parse_specular_glossiness(Parser& in, const Material& material) {
  SpecularGlossiness& source = in.document.specular_glossiness.emplace_back();
  source.material = static_cast<std::uint32_t>(&material - in.scene.materials.data());
  in.object(nullptr, [&](std::string_view key) {
    if (key == "diffuseFactor") in.color({&source.diffuse.x, 4});
    if (key == "specularFactor") in.color({&source.specular.x, 3});
    if (key == "glossinessFactor") source.glossiness = in.number();
    if (key == "diffuseTexture") parse_binding(in, source.diffuse_texture);
    if (key == "specularGlossinessTexture") parse_binding(in, source.specular_glossiness_texture);
  });
}

bool parse_material_extension(Parser& in, std::string_view name, Material& material) {
  if (name == extension::unlit) {
    material.unlit = true;
  } else if (name == extension::specular_glossiness) {
    parse_specular_glossiness(in, material);
  } else if (is_material_extension(name)) {
    parse_group(in, name, material);
  } else {
    return false;
  }
  return true;
}

/// Extensions for further image types all have the form of EXT_texture_webp.
bool take_source(const UnknownExtension& unknown, Texture& texture) {
  constexpr std::string_view opening = R"({"source":)";
  if (!unknown.json.starts_with(opening)) return false;
  const char* const last = &unknown.json.back();
  std::uint32_t image = 0;
  const auto [end, error] = std::from_chars(&unknown.json[opening.size()], last, image);
  if (error != std::errc() || end != last) return false;
  texture.alternatives.emplace_back(image);
  return true;
}

}  // namespace

void parse_material(Parser& in, Material& material) {
  const auto member = [&](std::string_view key) {
    if (key == "name") {
      material.name = in.string();
    } else if (key == "alphaMode") {
      in.term(alpha_modes, material.alpha_mode);
    } else if (key == "doubleSided") {
      material.double_sided = in.boolean();
    } else if (key == metallic_roughness) {
      parse_group(in, key, material);
    } else {
      parse_property(in, material_root, key, material);
    }
  };
  in.object(&material.metadata, member,
            [&](std::string_view name) { return parse_material_extension(in, name, material); });
}

void parse_texture(Parser& in, Texture& texture) {
  const auto member = [&](std::string_view key) {
    if (key == "name") texture.name = in.string();
    if (key == "source") in.reference(texture.image);
    if (key == "sampler") in.reference(texture.sampler);
  };
  in.object(&texture.metadata, member, [&](std::string_view name) {
    in.document.texture_extensions.insert(name);
    using namespace extension;
    if (name != texture_webp && name != texture_basisu && name != texture_dds) return false;
    in.only("source", [&] { texture.alternatives.emplace_back(in.index()); });
    return true;
  });
  std::erase_if(texture.metadata.extensions,
                [&](const UnknownExtension& unknown) { return take_source(unknown, texture); });
}

void parse_sampler(Parser& in, Sampler& sampler) {
  Minification minification;
  in.object(&sampler.metadata, [&](std::string_view key) {
    if (key == "name") sampler.name = in.string();
    if (key == "wrapS") in.term(wraps, sampler.wrap_u);
    if (key == "wrapT") in.term(wraps, sampler.wrap_v);
    if (key == "magFilter") in.term(magnify_filters, sampler.magnify);
    if (key == "minFilter") in.term(minify_filters, minification);
  });
  sampler.minify = minification.filter;
  sampler.mip = minification.mip;
}

void parse_image(Parser& in, Image& image) {
  ImageRecord& record = in.document.images.emplace_back();
  in.object(&image.metadata, [&](std::string_view key) {
    if (key == "name") image.name = in.string();
    if (key == "uri") record.uri = in.uri();
    if (key == "bufferView") record.view = in.optional_index();
  });
}

}  // namespace meshkiln::gltf::read
