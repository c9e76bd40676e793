#include <algorithm>
#include <array>
#include <optional>

#include "codecs/block_compression.hpp"
#include "codecs/damage.hpp"
#include "codecs/mips.hpp"
#include "codecs/recipes.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "project/pack/encode.hpp"
#include "project/pack/share_data.hpp"

namespace meshkiln {
namespace {

using Rgba = std::array<std::uint8_t, 4>;

Averaging averaging_of(TextureUse use) {
  if (use == TextureUse::normal) return Averaging::normal;
  return use == TextureUse::color ? Averaging::srgb : Averaging::plain;
}

bool is_grey(const Pixels& pixels) {
  for (std::size_t i = 0; i < pixels.rgba.size(); i += 4) {
    if (pixels.rgba[i] != pixels.rgba[i + 1] || pixels.rgba[i] != pixels.rgba[i + 2]) return false;
  }
  return true;
}

/// Empty for RGBA8.
std::optional<BlockFormat> block_format(TextureEncoding encoding, TextureUse use,
                                        const Pixels& pixels) {
  switch (encoding) {
    case TextureEncoding::rgba8:
      return std::nullopt;
    case TextureEncoding::bc1:
      return BlockFormat::bc1;
    case TextureEncoding::bc3:
      return BlockFormat::bc3;
    case TextureEncoding::bc4:
      return BlockFormat::bc4;
    case TextureEncoding::bc5:
      return BlockFormat::bc5;
    case TextureEncoding::bc:
      break;
  }
  if (use == TextureUse::normal) return BlockFormat::bc5;
  if (!is_opaque(pixels)) return BlockFormat::bc3;
  return use == TextureUse::data && is_grey(pixels) ? BlockFormat::bc4 : BlockFormat::bc1;
}

fb::TextureFormat stored_format(std::optional<BlockFormat> blocks) {
  using enum fb::TextureFormat;
  return blocks ? std::array{bc1, bc3, bc4, bc5}[static_cast<std::size_t>(*blocks)] : rgba8;
}

std::uint32_t longest_side(const Pixels& pixels) {
  return std::max(pixels.size.width, pixels.size.height);
}

EncodedAsset encode_pixels(Pixels pixels, TextureUse use, const PackJob& job,
                           bool placeholder = false) {
  const TextureOptions& options = job.options.textures;
  while (options.max_size != 0 && longest_side(pixels) > options.max_size) {
    pixels = half_size(pixels, averaging_of(use));
  }
  const std::optional<BlockFormat> blocks = block_format(options.encoding, use, pixels);
  if (use == TextureUse::color && (blocks == BlockFormat::bc4 || blocks == BlockFormat::bc5)) {
    srgb_to_linear(pixels);
    use = TextureUse::data;
  }

  AssetWriter out;
  const ImageSize size = pixels.size;
  std::vector<fb::Blob> mips;
  while (!pixels.rgba.empty()) {
    Pixels next;
    if (options.mips && longest_side(pixels) > 1) next = half_size(pixels, averaging_of(use));
    mips.push_back(out.blob(blocks ? compress_blocks(pixels, *blocks, job.executor)
                                   : std::move(pixels.rgba).share().bytes()));
    pixels = std::move(next);
  }
  return out.finish(fb::CreateTextureDirect(out.builder(), stored_format(blocks),
                                            use == TextureUse::color, placeholder, size.width,
                                            size.height, &mips));
}

/// A magenta checker for colours, which nobody overlooks. The others leave the material as it is.
Pixels placeholder_pixels(TextureUse use) {
  constexpr std::uint32_t side = 8;
  Pixels pixels(ImageSize{side, side});
  for (std::size_t i = 0; i < pixels.size.texels(); ++i) {
    Rgba texel = (i + i / side) % 2 == 0 ? Rgba{255, 0, 255, 255} : Rgba{64, 0, 64, 255};
    if (use == TextureUse::data) texel = {255, 255, 255, 255};
    if (use == TextureUse::normal) texel = {128, 128, 255, 255};
    std::ranges::copy(texel, &pixels.rgba[i * 4]);
  }
  return pixels;
}

Result<EncodedAsset> encode_recipe(const Scene& scene, const TextureRecipe& recipe, TextureUse use,
                                   const PackJob& job) {
  MESHKILN_TRY(BakedRecipe baked, bake_recipe(scene, recipe, job.limits, use));
  if (!baked.pixels.rgba.empty()) return encode_pixels(std::move(baked.pixels), use, job);
  // None of its images is there, which loading has warned about. Like an empty slot, it leaves the
  // material as it is.
  const TextureUse neutral = use == TextureUse::color ? TextureUse::data : use;
  return encode_pixels(placeholder_pixels(neutral), use, job, true);
}

Result<EncodedAsset> encode_image_file(const Image& image, TextureUse use, const PackJob& job) {
  if (image.type != ImageType::ktx2 || can_decode(image)) {
    MESHKILN_TRY(Pixels pixels, decode_image(image, job.limits, use));
    return encode_pixels(std::move(pixels), use, job);
  }
  MESHKILN_CHECK(check_undamaged(image));
  MESHKILN_TRY(const ImageSize size, image_size(image));
  AssetWriter out;
  const std::vector<fb::Blob> file{out.blob(image.data)};
  return out.finish(fb::CreateTextureDirect(out.builder(), fb::TextureFormat::ktx2,
                                            use == TextureUse::color, false, size.width,
                                            size.height, &file));
}

Result<EncodedAsset> encode_recipe_once(const Scene& scene, const TextureRecipe& recipe,
                                        TextureUse use, const PackJob& job) {
  return encode_once(TextureKey().add(use).add_recipe(scene, recipe), job,
                     [&] { return encode_recipe(scene, recipe, use, job); });
}

}  // namespace

Result<EncodedAsset> encode_image(const Image& image, TextureUse use, const PackJob& job) {
  return encode_once(TextureKey().add(use).add_image(image), job,
                     [&] { return encode_image_file(image, use, job); });
}

Result<EncodedAsset> encode_texture(const PackInput& input, std::size_t index) {
  const TextureUse use = input.assets.textures[index].use;
  const Texture& texture = input.scene[input.assets.textures[index].texture];
  Result<EncodedAsset> encoded =
      texture.recipe ? encode_recipe_once(input.scene, *texture.recipe, use, input.job)
                     : encode_image(input.scene[texture.image], use, input.job);
  if (encoded) return encoded;
  if (encoded.error().code == Code::limit_exceeded) {
    // As often as not, a damaged header is what makes an image so large.
    const std::string& key = input.ids.of(AssetKind::texture)[index].key;
    encoded = fail(TextureLoadFailed{key, encoded.error().message}, encoded.error().where);
  }
  const Code code = encoded.error().code;
  if (code != Code::texture_load_failed && code != Code::unsupported_image_type) return encoded;
  EncodedAsset stand_in = encode_pixels(placeholder_pixels(use), use, input.job, true);
  if (!input.assets.textures[index].replaced)
    stand_in.warnings.push_back(std::move(encoded.error()));
  return stand_in;
}

}  // namespace meshkiln
