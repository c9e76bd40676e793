#include "save/shrink_images.hpp"

#include <algorithm>
#include <utility>

#include "codecs/encode_lossy.hpp"
#include "codecs/mips.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "material/slots.hpp"

namespace meshkiln {
namespace {

/// What the materials read of an image.
struct ImageReaders {
  /// Data where they differ, and empty where none is known.
  std::optional<TextureUse> use{};
  bool read_alpha = false;
  /// Whether a texture has it as its own image, or as an alternative to one.
  bool is_main = false;
  bool is_alternative = false;
};

bool reads_alpha(const Material& material, TextureSlot slot) {
  if (!material.metadata.extensions.empty()) return true;
  if (slot == TextureSlot::base_color) return material.alpha_mode != AlphaMode::opaque;
  return single_channel_of(slot) == ImageChannel::alpha;
}

std::vector<ImageReaders> readers_of_images(const Scene& scene) {
  std::vector<ImageReaders> all(scene.images.size());
  for (const Texture& texture : scene.textures) {
    const bool has_main = texture.image && !scene[texture.image].data.empty();
    if (has_main) all[texture.image.value].is_main = true;
    for (const ImageIndex image : texture.alternatives) {
      (has_main ? all[image.value].is_alternative : all[image.value].is_main) = true;
    }
  }
  for (const Material& material : scene.materials) {
    for (const TextureBinding& binding : material.textures) {
      std::vector<ImageIndex> images = scene[binding.texture].alternatives;
      if (scene[binding.texture].image) images.push_back(scene[binding.texture].image);
      for (const ImageIndex image : images) {
        ImageReaders& readers = all[image.value];
        const TextureUse use = use_of(binding.slot);
        readers.use = readers.use.value_or(use) == use ? use : TextureUse::data;
        readers.read_alpha = readers.read_alpha || reads_alpha(material, binding.slot);
      }
    }
  }
  return all;
}

ImageSize fitted(ImageSize size, std::uint32_t most) {
  const std::uint64_t longest = std::max(size.width, size.height);
  if (most == 0 || longest <= most) return size;
  const auto side = [&](std::uint64_t old) {
    return std::max(static_cast<std::uint32_t>((old * most + longest / 2) / longest), 1U);
  };
  return {side(size.width), side(size.height)};
}

Averaging averaging_for(const ImageReaders& readers) {
  if (readers.use == TextureUse::color) return Averaging::srgb;
  return readers.use == TextureUse::normal ? Averaging::normal : Averaging::plain;
}

Result<void> shrink_image(Image& image, const ImageReaders& readers, const SaveOptions& options) {
  if (image.data.empty() || !can_decode(image)) return {};
  const SavedImageOptions& wanted = options.textures;
  ImageType type = image.type;
  if (wanted.format == SavedImageFormat::webp) type = ImageType::webp;
  if (wanted.format == SavedImageFormat::jpeg) type = ImageType::jpeg;
  const ImageSize old_size = image_size(image).value_or(ImageSize{});
  const ImageSize size = fitted(old_size, wanted.max_size);
  const bool resizes = size.texels() != old_size.texels();
  if (!resizes && wanted.format == SavedImageFormat::keep) return {};

  MESHKILN_TRY(Pixels pixels, decode_image(image, options.limits));
  if (readers.use && !readers.read_alpha) {
    for (std::size_t i = 3; i < pixels.rgba.size(); i += 4) pixels.rgba[i] = 255;
  }
  if (type == ImageType::jpeg && !is_opaque(pixels)) type = ImageType::png;
  if (resizes) pixels = shrink_to(pixels, size, averaging_for(readers));

  Bytes data;
  if (type == ImageType::webp) data = encode_webp(pixels, wanted.quality);
  if (type == ImageType::jpeg) {
    data = encode_jpeg(pixels, wanted.quality, readers.use.value_or(TextureUse::data));
  }
  if (data.empty()) {
    type = ImageType::png;
    data = encode_png(pixels);
  }
  const bool must_change = image.type == ImageType::webp && wanted.format == SavedImageFormat::jpeg;
  if (resizes || must_change || data.size() < image.data.size()) {
    image.type = type;
    image.data = std::move(data);
  }
  return {};
}

}  // namespace

void shrink_images(Scene& scene, const SaveOptions& options, WriteLog& log) {
  const SavedImageOptions& wanted = options.textures;
  if (wanted.format == SavedImageFormat::keep && wanted.max_size == 0) return;
  const std::vector<ImageReaders> readers = readers_of_images(scene);
  std::vector<Result<void>> results(readers.size());
  parallel_for(executor_or_default(options.executor), results.size(), [&](std::size_t i) {
    Image& image = scene.images[i];
    // Once a format is chosen, the same picture is not offered twice.
    if (wanted.format != SavedImageFormat::keep && image.type == ImageType::webp &&
        readers[i].is_alternative && !readers[i].is_main) {
      image.data = {};
    }
    results[i] = shrink_image(image, readers[i], options);
  });
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (!results[i]) log.add(std::move(results[i].error()), {});
    if (!scene.images[i].data.empty() && !can_decode(scene.images[i])) {
      log.approximated("a smaller copy of a KTX2 image that cannot be decoded", "the original",
                       {"images", i});
    }
  }
}

}  // namespace meshkiln
