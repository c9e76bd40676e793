#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/bytes.hpp"
#include "meshkiln/index.hpp"
#include "meshkiln/metadata.hpp"

namespace meshkiln {

enum class ImageType : std::uint8_t {
  unknown,
  png,
  jpeg,
  webp,
  ktx2,
  tga,
  bmp,
  psd,
  gif,
  hdr,
  tiff,
  dds,
  exr,
};

/// Tells the type from the bytes. `file_name` only confirms TGA, which has no signature.
[[nodiscard]] MESHKILN_API ImageType image_type_of(std::span<const std::byte> bytes,
                                                   std::string_view file_name = {});
/// Such as "png".
[[nodiscard]] MESHKILN_API std::string_view name_of(ImageType type);

/// An image file, still encoded.
struct Image {
  std::string name{};
  /// The path as the author wrote it. May be empty for an embedded image.
  std::string authored_path{};
  /// The file that it was read from. Empty if it was embedded or not found.
  std::string path{};
  ImageType type = ImageType::unknown;
  /// Empty if it was not found or not asked for.
  Bytes data{};
  Metadata metadata{};
};

enum class Wrap : std::uint8_t { repeat, clamp, mirror };
enum class Filter : std::uint8_t { unspecified, nearest, linear };
enum class MipFilter : std::uint8_t { unspecified, none, nearest, linear };

struct Sampler {
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  Filter magnify = Filter::unspecified;
  Filter minify = Filter::unspecified;
  MipFilter mip = MipFilter::unspecified;
  std::string name{};
  Metadata metadata{};
  friend bool operator==(const Sampler&, const Sampler&) = default;
};

enum class ImageChannel : std::uint8_t {
  red,
  green,
  blue,
  alpha,
  luminance,
  /// Alpha if any texel is not opaque, else luminance: how opacity maps are saved.
  alpha_or_luminance,
};

/// One channel of a packed texture: `offset + scale * texel`, on stored values from 0 to 1.
/// Without an image the texel is 1. Inversion is scale -1 and offset 1. If the image is missing
/// or of unknown type, the whole channel is 1, which leaves the material's factor.
struct ChannelSource {
  ImageIndex image{};
  ImageChannel channel = ImageChannel::red;
  float scale = 1;
  float offset = 0;
  /// Lower results are raised to this.
  float minimum = 0;
  friend bool operator==(const ChannelSource&, const ChannelSource&) = default;
};

/// How to make a texture from other images. `load` decodes none, so writers and the cook do it.
struct TextureRecipe {
  enum class Kind : std::uint8_t {
    /// Red, green, blue and alpha each come from their entry in `channels`.
    pack,
    /// The first entry's image is a height map or a normal map, which only its texels can tell.
    /// The result is a normal map.
    bump,
  };
  Kind kind = Kind::pack;
  std::array<ChannelSource, 4> channels{};
  friend bool operator==(const TextureRecipe&, const TextureRecipe&) = default;
};

/// An image or a recipe, never both, and how to sample it.
struct Texture {
  std::string name{};
  ImageIndex image{};
  std::optional<TextureRecipe> recipe{};
  /// None means the default sampler.
  SamplerIndex sampler{};
  /// The same picture as WebP, KTX2 or DDS, where the file offers `image` as a fallback.
  std::vector<ImageIndex> alternatives{};
  Metadata metadata{};
};

}  // namespace meshkiln
