#include <spng.h>
#include <stb_image.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <memory>
#include <new>
#include <string>
#include <string_view>

#include "codecs/canvas.hpp"
#include "codecs/gpu_texture.hpp"
#include "codecs/pixels.hpp"
#include "core/budget.hpp"
#include "core/try.hpp"
#include "image/image_type.hpp"
#include "image/tagged_headers.hpp"

namespace meshkiln {
namespace {

const std::uint8_t* bytes_of(const Image& image) {
  return reinterpret_cast<const std::uint8_t*>(image.data.data());
}

/// Hands libspng a file without the chunks that say nothing about texels. It would inflate and keep
/// every text, and refuses more than a thousand.
struct PngTexelStream {
  ImageFields in;
  std::size_t at = 0;
  std::size_t chunk_end = 8;

  void start_chunk() {
    // The name of an optional chunk starts in lower case.
    while ((in.byte(at + 4) & 0x20U) != 0 && !in.has(at + 4, "tRNS")) {
      at += std::size_t{12} + in.be32(at);
    }
    chunk_end = at + 12 + in.be32(at);
  }

  static int read(spng_ctx* /*png*/, void* handle, void* target, std::size_t count) {
    PngTexelStream& stream = *static_cast<PngTexelStream*>(handle);
    for (std::size_t done = 0; done < count;) {
      if (stream.at == stream.chunk_end) stream.start_chunk();
      const std::size_t copied = stream.in.part(stream.at, stream.chunk_end - stream.at)
                                     .copy(static_cast<char*>(target) + done, count - done);
      if (copied == 0) return SPNG_IO_EOF;
      stream.at += copied;
      done += copied;
    }
    return 0;
  }
};

template <class Sample>
Result<void> decode_png(const Image& image, BasicPixels<Sample>& pixels) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> png(spng_ctx_new(0), spng_ctx_free);
  if (!png) throw std::bad_alloc();
  PngTexelStream stream{{as_text(image.data.span())}};
  int error = spng_set_png_stream(png.get(), PngTexelStream::read, &stream);
  if (error == 0) {
    error =
        spng_decode_image(png.get(), pixels.rgba.data(), pixels.rgba.size() * sizeof(Sample),
                          sizeof(Sample) == 1 ? SPNG_FMT_RGBA8 : SPNG_FMT_RGBA16, SPNG_DECODE_TRNS);
  }
  if (error != 0) return fail_to_load(image, std::string("damaged PNG: ") + spng_strerror(error));
  return {};
}

/// JPEG files store their inks inverted, as Photoshop does.
void cmyk_to_rgba(Pixels& pixels) {
  for (std::uint8_t* texel = pixels.rgba.begin(); texel != pixels.rgba.end(); texel += 4) {
    for (int i = 0; i < 3; ++i) {
      texel[i] = static_cast<std::uint8_t>((texel[i] * texel[3] + 127) / 255);
    }
    texel[3] = 255;
  }
}

Result<void> decode_jpeg(const Image& image, Pixels& pixels) {
  // The decoder makes up the texels of a file that is cut short, with the same mere warning as for
  // one that lacks only its end marker. Given that marker, only the first still draws a warning.
  std::string_view file = as_text(image.data.span());
  const std::string_view end_marker = "\xFF\xD9";
  const bool lacks_end = file.find(end_marker, file.rfind("\xFF\xDA")) == std::string_view::npos;
  const auto copy_memory = count_memory(lacks_end ? 3 * file.size() : 0);
  const std::string ended = lacks_end ? std::string(file).append(end_marker) : std::string();
  if (lacks_end) file = ended;

  // With several scans, the decoder keeps two bytes for each of up to four samples of a texel.
  const bool one_scan = file.find("\xFF\xDA") == file.rfind("\xFF\xDA");
  const auto decoder_memory = count_memory(one_scan ? 0 : pixels.size.texels() * 8);

  // The library's sizes have 32 bits on Windows. A longer file is cut short.
  const auto length = static_cast<unsigned long>(std::min<std::size_t>(file.size(), UINT32_MAX));
  std::string reason;
  for (const int format : {TJPF_RGBA, TJPF_CMYK}) {
    const std::unique_ptr<void, decltype(&tjDestroy)> jpeg(tjInitDecompress(), tjDestroy);
    if (!jpeg) throw std::bad_alloc();
    // A mere warning, such as for stray bytes, hides a fatal error that follows it. So the last
    // texel's alpha, which RGBA output sets to 255, tells whether all rows were written.
    std::uint8_t& last_alpha = pixels.rgba[pixels.rgba.size() - 1];
    last_alpha = 0;
    const int status = tjDecompress2(
        jpeg.get(), reinterpret_cast<const std::uint8_t*>(file.data()), length, pixels.rgba.data(),
        static_cast<int>(pixels.size.width), static_cast<int>(pixels.size.width * 4),
        static_cast<int>(pixels.size.height), format, TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS);
    if (format == TJPF_RGBA && last_alpha == 255) {
      const bool cut_short = lacks_end && status != 0 &&
                             std::string_view(tjGetErrorStr2(jpeg.get())).find("premature end") !=
                                 std::string_view::npos;
      if (cut_short) return fail_to_load(image, "it ends before its last texel");
      return {};
    }
    if (format == TJPF_CMYK && status == 0) {
      cmyk_to_rgba(pixels);
      return {};
    }
    if (reason.empty()) reason = tjGetErrorStr2(jpeg.get());
  }
  return fail_to_load(image, "damaged JPEG: " + reason);
}

Result<void> decode_webp(const Image& image, Pixels& pixels) {
  // A lossless image or alpha plane is decoded whole, and then converted.
  const auto decoder_memory = count_memory(pixels.size.texels() * 5);
  if (WebPDecodeRGBAInto(bytes_of(image), image.data.size(), pixels.rgba.data(), pixels.rgba.size(),
                         static_cast<int>(pixels.size.width * 4)) != nullptr) {
    return {};
  }
  return fail_to_load(image, "damaged or animated WebP");
}

/// The most that stb holds for a texel: its result, and what it converts that from.
std::uint64_t stb_texel_bytes(const Image& image) {
  if (image.type == ImageType::hdr) return 20;
  return image.type == ImageType::gif || has_16_bits(image) ? 12 : 8;
}

/// `load` is stb's function for a sample type, and `take` is given the samples.
template <class Load, class Take>
Result<void> load_with_stb(const Image& image, ImageSize expected, Load load, const Take& take) {
  if (image.data.size() > INT_MAX) return fail_to_load(image, "it is larger than 2 GB");
  const auto decoder_memory = count_memory(expected.texels() * stb_texel_bytes(image));
  int width = 0;
  int height = 0;
  int channels = 0;
  const std::unique_ptr<void, decltype(&stbi_image_free)> texels(
      load(bytes_of(image), static_cast<int>(image.data.size()), &width, &height, &channels, 4),
      stbi_image_free);
  const ImageSize size{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
  if (!texels || size != expected) {
    return fail_to_load(image, "its " + std::string(name_of(image.type)) +
                                   " data is damaged, or of a kind that is not supported");
  }
  take(texels.get());
  return {};
}

template <class Sample, class Load>
Result<void> decode_with_stb(const Image& image, BasicPixels<Sample>& pixels, Load load) {
  return load_with_stb(image, pixels.size, load, [&](const void* samples) {
    std::memcpy(pixels.rgba.data(), samples, pixels.rgba.size() * sizeof(Sample));
  });
}

Result<void> decode_hdr(const Image& image, Canvas& canvas) {
  const ImageSize size = canvas.size();
  return load_with_stb(image, size, stbi_loadf_from_memory, [&](const void* samples) {
    const std::span texels(static_cast<const FloatTexel*>(samples), size.texels());
    for (std::size_t y = 0; y < size.height; ++y) {
      canvas.write(0, y, texels.subspan(y * size.width, size.width), {.linear = true});
    }
  });
}

bool needs_canvas(ImageType type) {
  using enum ImageType;
  return type == hdr || type == tiff || type == exr || type == dds || type == ktx2;
}

Result<void> decode_on_canvas(const Image& image, const Limits& limits, Canvas canvas) {
  if (image.type == ImageType::hdr) return decode_hdr(image, canvas);
  Result<void> result;
  if (image.type == ImageType::tiff) {
    result = decode_tiff(image, limits, canvas);
  } else if (image.type == ImageType::exr) {
    result = decode_exr(image, limits, canvas);
  } else {
    result = decode_gpu_texture(image, limits, canvas);
  }
  if (!result && result.error().code == Code::limit_exceeded) {
    result.error().where.file = label_of(image);
  }
  return result;
}

/// Many programs write 32-bit TGA with a fourth byte that is unused, and zero.
void ignore_unused_alpha(Pixels& pixels) {
  for (std::size_t i = 3; i < pixels.rgba.size(); i += 4) {
    if (pixels.rgba[i] != 0) return;
  }
  for (std::size_t i = 3; i < pixels.rgba.size(); i += 4) pixels.rgba[i] = 255;
}

template <class Sample>
Result<BasicPixels<Sample>> allocate_for(const Image& image, const Limits& limits) {
  MESHKILN_TRY(const ImageSize size, image_size(image));
  if (!can_decode(image)) {
    return fail(
        UnsupportedImageType{.image = label_of(image), .type = std::string(name_of(image.type))});
  }
  if (Result<void> allowed = check_image_limits(size, 4 * sizeof(Sample), limits); !allowed) {
    allowed.error().where.file = label_of(image);
    return fail(std::move(allowed.error()));
  }
  if (lacks_texels(image, size)) return fail_to_load(image, "it ends before its last texel");
  return BasicPixels<Sample>(size);
}

}  // namespace

Result<void> check_image_limits(ImageSize size, std::uint64_t texel_bytes, const Limits& limits) {
  // The decoders count a row's bytes in an int.
  constexpr std::uint64_t max_side = 1U << 24U;
  MESHKILN_CHECK(check_limit("image_side", std::max(size.width, size.height),
                             std::min(limits.image_side, max_side)));
  return check_limit("decoded_bytes", size.texels() * texel_bytes, limits.decoded_bytes);
}

bool can_decode(const Image& image) {
  return can_decode(image.type) || gpu_texture_of(image).has_value();
}

Result<Pixels> decode_image(const Image& image, const Limits& limits, TextureUse use) {
  MESHKILN_TRY(Pixels pixels, allocate_for<std::uint8_t>(image, limits));
  if (image.type == ImageType::png) {
    MESHKILN_CHECK(decode_png(image, pixels));
  } else if (image.type == ImageType::jpeg) {
    MESHKILN_CHECK(decode_jpeg(image, pixels));
  } else if (image.type == ImageType::webp) {
    MESHKILN_CHECK(decode_webp(image, pixels));
  } else if (needs_canvas(image.type)) {
    MESHKILN_CHECK(decode_on_canvas(image, limits, Canvas(pixels, use)));
  } else if (has_bmp_runs(image)) {
    MESHKILN_CHECK(decode_bmp_runs(image, pixels));
  } else {
    MESHKILN_CHECK(decode_with_stb(image, pixels, stbi_load_from_memory));
    if (image.type == ImageType::tga) ignore_unused_alpha(pixels);
  }
  return pixels;
}

bool depends_on_use(const Image& image) {
  if (const std::optional<GpuTexture> texture = gpu_texture_of(image)) {
    return texture->stored.linear || texture->stored.two_channels;
  }
  constexpr std::uint32_t sample_format = 339;
  if (image.type == ImageType::tiff)
    return tiff_tag({as_text(image.data.span())}, sample_format) == 3;
  return image.type == ImageType::hdr || image.type == ImageType::exr;
}

bool has_16_bits(const Image& image) {
  const auto depth_at = [&](std::size_t offset) {
    return offset < image.data.size() ? bytes_of(image)[offset] : 0;
  };
  return needs_canvas(image.type) || (image.type == ImageType::png && depth_at(24) == 16) ||
         (image.type == ImageType::psd && depth_at(23) == 16);
}

Result<Pixels16> decode_image_16(const Image& image, const Limits& limits) {
  MESHKILN_TRY(Pixels16 pixels, allocate_for<std::uint16_t>(image, limits));
  if (image.type == ImageType::png) {
    MESHKILN_CHECK(decode_png(image, pixels));
  } else if (needs_canvas(image.type)) {
    MESHKILN_CHECK(decode_on_canvas(image, limits, Canvas(pixels)));
  } else {
    MESHKILN_CHECK(decode_with_stb(image, pixels, stbi_load_16_from_memory));
  }
  return pixels;
}

bool is_opaque(const Pixels& pixels) {
  for (std::size_t i = 3; i < pixels.rgba.size(); i += 4) {
    if (pixels.rgba[i] != 255) return false;
  }
  return true;
}

}  // namespace meshkiln
