#include "codecs/encode_lossy.hpp"

#include <turbojpeg.h>
#include <webp/encode.h>

#include <memory>

#include "core/budget.hpp"

namespace meshkiln {

Bytes encode_webp(const Pixels& pixels, std::uint32_t quality) {
  WebPConfig config;
  WebPPicture picture;
  if (WebPConfigInit(&config) == 0 || WebPPictureInit(&picture) == 0) return {};
  const auto working_memory = count_memory(pixels.rgba.size() * 6);
  config.lossless = quality == 100 ? 1 : 0;
  // For a lossless file it is the effort, whose default will do.
  if (quality < 100) config.quality = static_cast<float>(quality);
  // Filtering blends in the colours of invisible texels, and alpha may be data of its own.
  config.exact = 1;
  config.use_sharp_yuv = 1;

  WebPMemoryWriter writer;
  WebPMemoryWriterInit(&writer);
  const std::unique_ptr<WebPMemoryWriter, void (*)(WebPMemoryWriter*)> written(
      &writer, WebPMemoryWriterClear);
  const std::unique_ptr<WebPPicture, void (*)(WebPPicture*)> imported(&picture, WebPPictureFree);
  picture.use_argb = 1;
  picture.width = static_cast<int>(pixels.size.width);
  picture.height = static_cast<int>(pixels.size.height);
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &writer;
  if (WebPPictureImportRGBA(&picture, pixels.rgba.data(), picture.width * 4) == 0 ||
      WebPEncode(&config, &picture) == 0) {
    return {};
  }
  return copy_bytes(std::as_bytes(std::span(writer.mem, writer.size)));
}

Bytes encode_jpeg(const Pixels& pixels, std::uint32_t quality, TextureUse use) {
  constexpr std::uint32_t longest_side = 65500;
  if (pixels.size.width > longest_side || pixels.size.height > longest_side) return {};
  const auto width = static_cast<int>(pixels.size.width);
  const auto height = static_cast<int>(pixels.size.height);
  const int sampling = use == TextureUse::color && quality < 90 ? TJSAMP_420 : TJSAMP_444;
  auto size = tjBufSize(width, height, sampling);
  Buffer<unsigned char> file(size);
  const auto working_memory = count_memory(pixels.rgba.size() * 2);
  unsigned char* start = file.data();
  const std::unique_ptr<void, decltype(&tjDestroy)> jpeg(tjInitCompress(), tjDestroy);
  // Only a progressive file gets Huffman tables of its own.
  if (tjCompress2(jpeg.get(), pixels.rgba.data(), width, 0, height, TJPF_RGBA, &start, &size,
                  sampling, static_cast<int>(quality),
                  TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT | TJFLAG_PROGRESSIVE) != 0) {
    return {};
  }
  return copy_bytes(std::as_bytes(file.span().first(size)));
}

}  // namespace meshkiln
