#include <algorithm>

#include "runtime/asset_reader.hpp"
#include "runtime/format.hpp"

namespace meshkiln::runtime {
namespace {

/// Keeps the size of a mip within 64 bits.
constexpr std::uint32_t longest_side = 1 << 30;

MaterialTexture decode_binding(AssetReader& in, const fb::TextureBinding& binding) {
  const fb::Sampler& sampler = *binding.sampler();
  Handle<TextureAsset> texture = in.ref<TextureAsset>(binding.texture());
  in.require(texture != nullptr && known(binding.slot(), sampler.wrap_u(), sampler.wrap_v(),
                                         sampler.magnify(), sampler.minify(), sampler.mip()),
             "has a malformed texture slot");
  return {.slot = static_cast<TextureSlot>(binding.slot()),
          .texture = std::move(texture),
          .sampler = {static_cast<Wrap>(sampler.wrap_u()), static_cast<Wrap>(sampler.wrap_v()),
                      static_cast<Filter>(sampler.magnify()), static_cast<Filter>(sampler.minify()),
                      static_cast<MipFilter>(sampler.mip())},
          .uv_set = binding.uv_set(),
          .transform = native<UvTransform>(binding.transform()),
          .strength = binding.strength()};
}

}  // namespace

void decode(AssetReader& in, const fb::Material& table, MaterialAsset& material) {
  material.parent = in.ref<MaterialAsset>(table.parent());
  if (material.parent) {
    material.values = material.parent->values;
    material.textures = material.parent->textures;
  }
  for (const fb::Value* value : *table.values()) {
    if (!in.require(known(value->property()), "has an unknown value")) return;
    set_property(material.values, static_cast<std::size_t>(value->property()),
                 native<Vec4>(&value->value()));
  }
  material.pass = pass_of(material.values);

  for (const fb::TextureBinding* binding : *table.textures()) {
    MaterialTexture own = decode_binding(in, *binding);
    std::erase_if(material.textures, [&](const MaterialTexture& t) { return t.slot == own.slot; });
    material.textures.push_back(std::move(own));
  }
  std::ranges::sort(material.textures, {}, &MaterialTexture::slot);
}

void decode(AssetReader& in, const fb::Texture& table, TextureAsset& texture) {
  texture.format = static_cast<TextureFormat>(table.format());
  texture.srgb = table.srgb();
  texture.placeholder = table.placeholder();
  if (texture.format == TextureFormat::bc4) texture.channels = TextureChannels::grey;
  if (texture.format == TextureFormat::bc5) texture.channels = TextureChannels::rg;
  if (table.xy_in_ra()) texture.channels = TextureChannels::ra;
  std::uint32_t width = table.width();
  std::uint32_t height = table.height();
  const bool has_texels = table.mips()->size() > 0 && std::min(width, height) > 0;
  if (!in.require(known(table.format()) && has_texels, "has no texels")) return;
  // The verifier aligns a vector's length, but not its elements.
  const auto address = reinterpret_cast<std::uintptr_t>(table.mips()->Data());
  if (!in.require(address % alignof(fb::Blob) == 0, "has a misaligned list of mips")) return;
  for (const fb::Blob* blob : *table.mips()) {
    texture.mips.push_back({width, height, in.blob(blob)});
    in.require(texture.format == TextureFormat::ktx2 ||
                   (std::max(width, height) <= longest_side &&
                    blob->size() == mip_size(texture.format, width, height)),
               "has a mip of the wrong size");
    width = std::max(width / 2, 1U);
    height = std::max(height / 2, 1U);
  }
}

}  // namespace meshkiln::runtime
