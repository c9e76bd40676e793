#include "codecs/recipes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "core/try.hpp"
#include "material/slots.hpp"

namespace meshkiln {
namespace {

bool is_present(const Scene& scene, ImageIndex image) {
  return image && scene[image].type != ImageType::unknown && !scene[image].data.empty();
}

ImageChannel resolve(ImageChannel channel, const Pixels& pixels) {
  if (channel != ImageChannel::alpha_or_luminance) return channel;
  return is_opaque(pixels) ? ImageChannel::luminance : ImageChannel::alpha;
}

/// One value for each texel. `channel` is resolved.
template <class Sample>
Buffer<Sample> plane_of(const BasicPixels<Sample>& pixels, ImageChannel channel) {
  Buffer<Sample> plane(pixels.size.texels());
  const Sample* texel = pixels.rgba.data();
  for (Sample& value : plane) {
    // Rec. 709 weights that sum to 256, so that grey keeps its value.
    value = channel == ImageChannel::luminance
                ? static_cast<Sample>((54 * texel[0] + 183 * texel[1] + 19 * texel[2] + 128) >> 8)
                : texel[static_cast<std::size_t>(channel)];
    texel += 4;
  }
  return plane;
}

/// The two source texels around the centre of a stretched one.
struct Tap {
  std::size_t first = 0;
  std::size_t second = 0;
  float weight = 0;
};

std::vector<Tap> taps_for(std::uint32_t from, std::uint32_t to) {
  std::vector<Tap> taps(to);
  for (std::uint32_t i = 0; i < to; ++i) {
    const double at = std::max((i + 0.5) * from / to - 0.5, 0.0);
    const auto first = static_cast<std::uint32_t>(at);
    taps[i] = {first, std::min(first + 1, from - 1), static_cast<float>(at - first)};
  }
  return taps;
}

Buffer<std::uint8_t> stretch(const Buffer<std::uint8_t>& plane, ImageSize from, ImageSize to) {
  const auto mix = [](float a, float b, float weight) { return a + (b - a) * weight; };
  const std::vector<Tap> columns = taps_for(from.width, to.width);
  Buffer<std::uint8_t> stretched(to.texels());
  std::uint8_t* out = stretched.data();
  for (const Tap& row : taps_for(from.height, to.height)) {
    const std::uint8_t* upper = &plane[row.first * from.width];
    const std::uint8_t* lower = &plane[row.second * from.width];
    for (const Tap& column : columns) {
      const float value =
          mix(mix(upper[column.first], upper[column.second], column.weight),
              mix(lower[column.first], lower[column.second], column.weight), row.weight);
      *out++ = static_cast<std::uint8_t>(std::lrint(value));
    }
  }
  return stretched;
}

/// What each stored value becomes.
std::array<std::uint8_t, 256> mapping_of(const ChannelSource& source) {
  // Rounded up, because no result may lie below it.
  const float lowest = std::ceil(source.minimum * 255);
  std::array<std::uint8_t, 256> mapping{};
  for (std::size_t i = 0; i < mapping.size(); ++i) {
    const float value = std::round(source.offset * 255 + source.scale * static_cast<float>(i));
    mapping[i] = static_cast<std::uint8_t>(std::fmin(std::fmax(std::fmax(value, lowest), 0), 255));
  }
  return mapping;
}

/// `decoded` is null if the source has no image, or an absent one.
void fill_channel(Pixels& target, std::size_t channel, const ChannelSource& source,
                  const Pixels* decoded) {
  const std::array<std::uint8_t, 256> mapping = mapping_of(source);
  std::uint8_t* out = target.rgba.data() + channel;
  const std::size_t count = target.size.texels();
  if (decoded == nullptr) {
    const std::uint8_t constant = source.image ? 255 : mapping[255];
    for (std::size_t i = 0; i < count; ++i) out[i * 4] = constant;
    return;
  }
  Buffer<std::uint8_t> plane = plane_of(*decoded, resolve(source.channel, *decoded));
  if (decoded->size != target.size) plane = stretch(plane, decoded->size, target.size);
  const std::uint8_t* in = plane.data();
  for (std::size_t i = 0; i < count; ++i) out[i * 4] = mapping[in[i]];
}

Result<BakedRecipe> bake_pack(const Scene& scene, const TextureRecipe& recipe, const Limits& limits,
                              TextureUse use) {
  const auto key_for = [&](std::size_t channel) {
    const ChannelSource& source = recipe.channels[channel];
    // An opacity map is data, also where it goes into a colour texture.
    const bool is_opacity = channel == 3 && source.channel != ImageChannel::alpha && source.image &&
                            depends_on_use(scene[source.image]);
    return std::pair(source.image, is_opacity ? TextureUse::data : use);
  };
  std::map<std::pair<ImageIndex, TextureUse>, Pixels> sources;
  ImageSize size;
  for (std::size_t channel = 0; channel < recipe.channels.size(); ++channel) {
    const auto key = key_for(channel);
    if (!is_present(scene, key.first) || sources.contains(key)) continue;
    MESHKILN_TRY(Pixels decoded, decode_image(scene[key.first], limits, key.second));
    size = {std::max(size.width, decoded.size.width), std::max(size.height, decoded.size.height)};
    sources.emplace(key, std::move(decoded));
  }
  if (sources.empty()) return BakedRecipe{};
  MESHKILN_CHECK(check_image_limits(size, 4, limits));

  BakedRecipe baked{.pixels = Pixels(size)};
  for (std::size_t channel = 0; channel < recipe.channels.size(); ++channel) {
    const auto found = sources.find(key_for(channel));
    fill_channel(baked.pixels, channel, recipe.channels[channel],
                 found == sources.end() ? nullptr : &found->second);
  }
  for (const auto& [key, decoded] : sources) {
    if (std::ranges::equal(decoded.rgba.span(), baked.pixels.rgba.span()))
      baked.same_as = key.first;
  }
  return baked;
}

/// In 16 bits, since 8 would turn a gentle slope into terraces.
Result<Buffer<std::uint16_t>> heights_of(const Image& image, const Pixels& decoded,
                                         ImageChannel channel, const Limits& limits) {
  if (has_16_bits(image)) {
    MESHKILN_TRY(const Pixels16 deep, decode_image_16(image, limits));
    return plane_of(deep, channel);
  }
  const Buffer<std::uint8_t> plane = plane_of(decoded, channel);
  Buffer<std::uint16_t> heights(plane.size());
  std::ranges::transform(plane, heights.begin(), [](std::uint8_t value) {
    return static_cast<std::uint16_t>(value * 257);
  });
  return heights;
}

Result<BakedRecipe> bake_bump(const Scene& scene, const ChannelSource& source,
                              const Limits& limits) {
  if (!is_present(scene, source.image)) return BakedRecipe{};
  const Image& image = scene[source.image];
  MESHKILN_TRY(Pixels decoded, decode_image(image, limits, TextureUse::normal));
  if (is_normal_map(decoded)) {
    return BakedRecipe{.pixels = std::move(decoded), .same_as = source.image};
  }
  MESHKILN_TRY(const Buffer<std::uint16_t> heights,
               heights_of(image, decoded, resolve(source.channel, decoded), limits));
  return BakedRecipe{.pixels = normals_from_heights(heights.span(), decoded.size, source.scale)};
}

}  // namespace

Result<BakedRecipe> bake_recipe(const Scene& scene, const TextureRecipe& recipe,
                                const Limits& limits, TextureUse use) {
  return recipe.kind == TextureRecipe::Kind::bump ? bake_bump(scene, recipe.channels[0], limits)
                                                  : bake_pack(scene, recipe, limits, use);
}

Result<Pixels> texture_pixels(const Scene& scene, const Texture& texture, const Limits& limits) {
  if (texture.recipe) {
    MESHKILN_TRY(BakedRecipe baked, bake_recipe(scene, *texture.recipe, limits));
    return std::move(baked.pixels);
  }
  if (!is_present(scene, texture.image)) return Pixels{};
  return decode_image(scene[texture.image], limits);
}

}  // namespace meshkiln
