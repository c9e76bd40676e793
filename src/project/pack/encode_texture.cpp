#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "codecs/block_compression.hpp"
#include "codecs/coverage.hpp"
#include "codecs/damage.hpp"
#include "codecs/gpu_texture.hpp"
#include "codecs/mips.hpp"
#include "codecs/recipes.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "project/pack/encode.hpp"
#include "project/pack/share_data.hpp"
#include "project/pack/texture_formats.hpp"

namespace meshkiln {
namespace {

using Rgba = std::array<std::uint8_t, 4>;

Averaging averaging_of(TextureUse use) {
  if (use == TextureUse::normal) return Averaging::normal;
  return use == TextureUse::color ? Averaging::srgb : Averaging::plain;
}

std::uint32_t longest_side(ImageSize size) { return std::max(size.width, size.height); }

std::uint8_t cutoff_of(TextureRole role, const TextureOptions& options) {
  if (role.use != TextureUse::color) return 0;
  return options.alpha_cutoff ? least_passing_alpha(*options.alpha_cutoff) : role.cutoff;
}

/// A texture's texels, from which each mip is made when it is asked for.
class MipChain {
 public:
  MipChain(Pixels pixels, TextureUse use, std::uint8_t cutoff)
      : pixels_(std::move(pixels)), use_(use), coverage_(pixels_, cutoff) {}

  [[nodiscard]] TextureUse use() const { return use_; }

  /// As it is averaged. `level` is never less than in an earlier call.
  const Pixels& averaged(std::size_t level) {
    for (; level_ < level; ++level_) pixels_ = half_size(pixels_, averaging_of(use_));
    return pixels_;
  }

  /// For a format that has no sRGB form.
  void make_linear() {
    srgb_to_linear(pixels_);
    use_ = TextureUse::data;
  }

  /// As it is to be stored. Each level can be taken once, and none after the last.
  Pixels take(std::size_t level, bool is_last) {
    averaged(level);
    // The next is averaged from this one's own alpha, so that no error builds up.
    if (level != 0 && coverage_.is_partial()) return coverage_.restored(pixels_);
    ++level_;
    return std::exchange(pixels_, is_last ? Pixels() : half_size(pixels_, averaging_of(use_)));
  }

 private:
  Pixels pixels_;
  TextureUse use_;
  Coverage coverage_;
  std::size_t level_ = 0;
};

struct TextureSource {
  Pixels pixels{};
  /// The same texels, and any mips, as the image's file holds them. No mips if it has no blocks.
  StoredBlocks stored{};
  bool placeholder = false;
};

EncodedAsset encode_pixels(TextureSource source, TextureRole role, const PackJob& job) {
  const TextureOptions& options = job.options.textures;
  const ImageSize full = source.pixels.size;
  std::size_t first = 0;
  while (options.max_size != 0 && longest_side(mip_extent(full, first)) > options.max_size) ++first;
  const std::size_t end =
      options.mips ? static_cast<std::size_t>(std::bit_width(longest_side(full))) : first + 1;
  MipChain chain(std::move(source.pixels), role.use, cutoff_of(role, options));

  std::optional<BlockFormat> offered;
  if (first < source.stored.mips.size()) offered = source.stored.format;
  const std::optional<BlockFormat> format =
      choose_format(options, role.use, chain.averaged(first), offered);
  if (role.use == TextureUse::color && (format == BlockFormat::bc4 || format == BlockFormat::bc5)) {
    chain.make_linear();
    offered.reset();
  }
  const std::size_t kept = offered && offered == format ? source.stored.mips.size() : 0;
  const BlockOptions blocks{
      .format = format.value_or(BlockFormat::bc1),
      .effort = static_cast<BlockEffort>(options.quality),
      .srgb = chain.use() == TextureUse::color,
      .xy_in_ra = format && is_astc(*format) && role.use == TextureUse::normal && kept == 0};
  const BlockCompressor compressor(blocks);

  AssetWriter out;
  std::vector<fb::Blob> mips;
  for (std::size_t level = first; level < end; ++level) {
    if (level < kept) {
      mips.push_back(out.blob(source.stored.mips[level]));
      continue;
    }
    Pixels mip = chain.take(level, level + 1 == end);
    mips.push_back(out.blob(format ? compressor.compress(mip, job.executor)
                                   : std::move(mip.rgba).share().bytes()));
  }
  const ImageSize size = mip_extent(full, first);
  return out.finish(fb::CreateTextureDirect(
      out.builder(), static_cast<fb::TextureFormat>(runtime_format(format)), blocks.srgb,
      source.placeholder, size.width, size.height, &mips, blocks.xy_in_ra));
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

EncodedAsset encode_placeholder(TextureUse look, TextureUse use, const PackJob& job) {
  return encode_pixels({.pixels = placeholder_pixels(look), .placeholder = true}, {use}, job);
}

Result<EncodedAsset> encode_recipe(const Scene& scene, const TextureRecipe& recipe,
                                   TextureRole role, const PackJob& job) {
  MESHKILN_TRY(BakedRecipe baked, bake_recipe(scene, recipe, job.limits, role.use));
  if (!baked.pixels.rgba.empty()) return encode_pixels({std::move(baked.pixels)}, role, job);
  // None of its images is there, which loading has warned about. Like an empty slot, it leaves the
  // material as it is.
  const TextureUse neutral = role.use == TextureUse::color ? TextureUse::data : role.use;
  return encode_placeholder(neutral, role.use, job);
}

Result<EncodedAsset> encode_image_file(const Image& image, TextureRole role, const PackJob& job) {
  const TextureUse use = role.use;
  const TextureEncoding encoding = job.options.textures.encoding;
  if (image.type != ImageType::ktx2 || can_decode(image)) {
    MESHKILN_TRY(Pixels pixels, decode_image(image, job.limits, use));
    TextureSource source{std::move(pixels)};
    if (encoding != TextureEncoding::rgba8) {
      source.stored = stored_blocks_of(image, source.pixels.size).value_or(StoredBlocks());
    }
    return encode_pixels(std::move(source), role, job);
  }
  MESHKILN_CHECK(check_undamaged(image));
  MESHKILN_TRY(const ImageSize size, image_size(image));
  if (encoding == TextureEncoding::astc && check_image_limits(size, 4, job.limits)) {
    if (std::optional<StoredBlocks> stored = stored_blocks_of(image, size)) {
      Pixels pixels = decompress_blocks(as_text(stored->mips[0].span()), size, stored->format,
                                        use == TextureUse::color);
      return encode_pixels({std::move(pixels), std::move(*stored)}, role, job);
    }
  }
  AssetWriter out;
  const std::vector<fb::Blob> file{out.blob(image.data)};
  return out.finish(fb::CreateTextureDirect(out.builder(), fb::TextureFormat::ktx2,
                                            use == TextureUse::color, false, size.width,
                                            size.height, &file));
}

Result<EncodedAsset> encode_recipe_once(const Scene& scene, const TextureRecipe& recipe,
                                        TextureRole role, const PackJob& job) {
  return encode_once(TextureKey().add(role.use).add(role.cutoff).add_recipe(scene, recipe), job,
                     [&] { return encode_recipe(scene, recipe, role, job); });
}

}  // namespace

Result<EncodedAsset> encode_image(const Image& image, TextureRole role, const PackJob& job) {
  return encode_once(TextureKey().add(role.use).add(role.cutoff).add_image(image), job,
                     [&] { return encode_image_file(image, role, job); });
}

Result<EncodedAsset> encode_texture(const PackInput& input, std::size_t index) {
  const TextureRole role{input.assets.textures[index].use, input.alpha_cutoffs[index]};
  const Texture& texture = input.scene[input.assets.textures[index].texture];
  Result<EncodedAsset> encoded =
      texture.recipe ? encode_recipe_once(input.scene, *texture.recipe, role, input.job)
                     : encode_image(input.scene[texture.image], role, input.job);
  if (encoded) return encoded;
  if (encoded.error().code == Code::limit_exceeded) {
    // As often as not, a damaged header is what makes an image so large.
    const std::string& key = input.ids.of(AssetKind::texture)[index].key;
    encoded = fail(TextureLoadFailed{key, encoded.error().message}, encoded.error().where);
  }
  const Code code = encoded.error().code;
  if (code != Code::texture_load_failed && code != Code::unsupported_image_type) return encoded;
  EncodedAsset stand_in = encode_placeholder(role.use, role.use, input.job);
  if (!input.assets.textures[index].replaced)
    stand_in.warnings.push_back(std::move(encoded.error()));
  return stand_in;
}

}  // namespace meshkiln
