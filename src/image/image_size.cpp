#include "image/image_size.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <string>
#include <string_view>

#include "core/words.hpp"
#include "image/fields.hpp"
#include "image/image_type.hpp"
#include "image/tagged_headers.hpp"

namespace meshkiln {
namespace {

// Each of these returns no texels for a header that is not sound.

ImageSize png_size(ImageFields in) {
  if (in.be32(8) != 13 || !in.has(12, "IHDR")) return {};
  // A chunk is its length, its name, its data and a checksum.
  for (std::size_t at = 8; at < in.file.size(); at += std::size_t{12} + in.be32(at)) {
    if (in.has(at + 4, "IDAT")) return {in.be32(16), in.be32(20)};
  }
  return {};
}

ImageSize jpeg_size(ImageFields in) {
  for (std::size_t at = 2; at + 9 < in.file.size();) {
    const std::uint32_t marker = in.byte(at + 1);
    const bool has_length = marker >= 0xC0 && marker != 0xFF && (marker < 0xD0 || marker > 0xD9);
    if (in.byte(at) != 0xFF || !has_length) {
      ++at;
    } else if (marker <= 0xCF && marker != 0xC4 && marker != 0xC8 && marker != 0xCC) {
      return {in.be16(at + 7), in.be16(at + 5)};  // The start of the frame.
    } else if (marker == 0xDA) {
      break;  // Texels, before any frame.
    } else {
      at += 2 + in.be16(at + 2);
    }
  }
  return {};
}

ImageSize ktx2_size(ImageFields in) {
  constexpr std::size_t header_bytes = 80;
  if (in.file.size() < header_bytes) return {};
  return {in.le32(20), std::max(in.le32(24), 1U)};  // A 1D texture has height zero.
}

ImageSize dds_size(ImageFields in) {
  constexpr std::size_t header_bytes = 128;
  return in.file.size() < header_bytes ? ImageSize{} : ImageSize{in.le32(16), in.le32(12)};
}

/// RFC 9649: the first chunk is the extended header, or a lossless or lossy frame.
ImageSize webp_size(ImageFields in) {
  const auto le24 = [&](std::size_t at) { return in.le32(at) & 0xFFFFFFU; };
  if (in.has(12, "VP8X") && in.le32(16) == 10 && in.file.size() >= 30)
    return {le24(24) + 1, le24(27) + 1};
  if (in.has(12, "VP8L") && in.byte(20) == 0x2F && in.file.size() >= 25) {
    return {(in.le32(21) & 0x3FFFU) + 1, (in.le32(21) >> 14U & 0x3FFFU) + 1};
  }
  if (!in.has(12, "VP8 ") || !in.has(23, "\x9D\x01\x2A")) return {};
  return {in.le16(26) & 0x3FFFU, in.le16(28) & 0x3FFFU};
}

ImageSize tga_size(ImageFields in) {
  const bool indexed = in.byte(2) % 8 == 1;
  if (indexed != (in.byte(1) == 1) || (indexed && in.byte(16) != 8 && in.byte(16) != 16)) return {};
  return {in.le16(12), in.le16(14)};
}

ImageSize bmp_size(ImageFields in) {
  const std::uint32_t header = in.le32(14);
  if (header == 12) return in.le16(22) == 1 ? ImageSize{in.le16(18), in.le16(20)} : ImageSize{};
  const auto width = static_cast<std::int32_t>(in.le32(18));
  // One that is stored from the top down has a negative height.
  const auto height = static_cast<std::int32_t>(in.le32(22));
  const bool known = header == 40 || header == 56 || header == 108 || header == 124;
  if (!known || width < 0 || in.le16(26) != 1 || in.le32(30) > 3) return {};
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(std::llabs(height))};
}

/// Only RGB at 8 or 16 bits is decoded.
ImageSize psd_size(ImageFields in) {
  const bool decodable = in.be16(4) == 1 && in.be16(12) <= 16 &&
                         (in.be16(22) == 8 || in.be16(22) == 16) && in.be16(24) == 3;
  return decodable ? ImageSize{in.be32(18), in.be32(14)} : ImageSize{};
}

/// The line after the blank one is "-Y HEIGHT +X WIDTH". No other order of rows is decoded.
ImageSize hdr_size(ImageFields in) {
  const std::size_t blank = in.file.find("\n\n");
  if (blank == std::string_view::npos || in.file.find("\nFORMAT=32-bit_rle_rgbe\n") > blank)
    return {};
  std::string_view line = in.file.substr(blank + 2);
  const auto side = [&](std::string_view axis) {
    std::uint32_t texels = 0;
    if (take_word(line) != axis) return texels;
    const std::string_view digits = take_word(line);
    std::from_chars(digits.data(), digits.data() + digits.size(), texels);
    return texels;
  };
  const std::uint32_t height = side("-Y");
  return {side("+X"), height};
}

ImageSize declared_size(const Image& image) {
  const ImageFields in{as_text(image.data.span())};
  if (image.type == ImageType::png) return png_size(in);
  if (image.type == ImageType::jpeg) return jpeg_size(in);
  if (image.type == ImageType::webp) return webp_size(in);
  if (image.type == ImageType::ktx2) return ktx2_size(in);
  if (image.type == ImageType::tga) return tga_size(in);
  if (has_bmp_runs(image)) return {in.le32(18), in.le32(22)};
  if (image.type == ImageType::bmp) return bmp_size(in);
  if (image.type == ImageType::psd) return psd_size(in);
  if (image.type == ImageType::hdr) return hdr_size(in);
  if (image.type == ImageType::tiff) return {tiff_tag(in, 256), tiff_tag(in, 257)};
  if (image.type == ImageType::dds) return dds_size(in);
  if (image.type == ImageType::exr) return exr_size(in);
  return {in.le16(6), in.le16(8)};  // GIF
}

// stb does not notice the end of these types: it returns black or uninitialised texels, or spins.

bool tga_lacks_texels(ImageFields in, ImageSize size) {
  const std::size_t texel_bytes = (in.byte(16) + 7) / 8;
  const std::size_t palette_bytes = in.byte(1) * in.le16(5) * ((in.byte(7) + 7) / 8);
  std::size_t at = 18 + in.byte(0) + palette_bytes;
  const bool run_length = in.byte(2) > 8;
  if (!run_length) return at + size.texels() * texel_bytes > in.file.size();

  for (std::size_t done = 0; done < size.texels() && at <= in.file.size();) {
    const std::size_t count = std::min<std::size_t>(in.byte(at) % 128 + 1, size.texels() - done);
    at += 1 + (in.byte(at) >= 128 ? 1 : count) * texel_bytes;
    done += count;
  }
  return at > in.file.size();
}

bool bmp_lacks_texels(ImageFields in, ImageSize size) {
  const std::size_t row_bits = std::size_t{size.width} * in.le16(in.le32(14) == 12 ? 24 : 28);
  const std::size_t padded_row = (row_bits + 31) / 32 * 4;
  return in.le32(10) + padded_row * (size.height - 1) + (row_bits + 7) / 8 > in.file.size();
}

bool psd_lacks_texels(ImageFields in, ImageSize size) {
  std::size_t at = 26;
  // The palette, the resources and the layers, each after its length.
  for (int section = 0; section < 3; ++section) at += std::size_t{4} + in.be32(at);
  const std::size_t rows = std::size_t{size.height} * in.be16(12);
  const bool run_length = in.be16(at) != 0;
  at += 2;
  if (!run_length) return at + rows * size.width * (in.be16(22) / 8) > in.file.size();

  std::size_t end = at + 2 * rows;
  for (std::size_t row = 0; row < rows && end <= in.file.size(); ++row)
    end += in.be16(at + 2 * row);
  return end > in.file.size();
}

/// Of its first frame, which is all that is decoded.
bool gif_lacks_texels(ImageFields in) {
  const auto palette_bytes = [](std::uint32_t flags) { return flags < 128 ? 0U : 6U << flags % 8; };
  // Data is a run of blocks, each after its length, up to an empty one.
  const auto after_blocks = [&](std::size_t at) {
    while (in.byte(at) != 0) at += 1 + in.byte(at);
    return at + 1;
  };
  std::size_t at = 13 + palette_bytes(in.byte(10));
  while (in.byte(at) == '!') at = after_blocks(at + 2);  // An extension.
  return in.byte(at) != ',' ||
         after_blocks(at + 11 + palette_bytes(in.byte(at + 9))) > in.file.size();
}

/// Moves `at` past one channel of a run-length row. False if the row is not whole.
bool skip_hdr_channel(ImageFields in, std::size_t& at, std::size_t width) {
  for (std::size_t done = 0; done < width;) {
    const std::size_t code = in.byte(at);
    if (code == 0) return false;
    done += code > 128 ? code - 128 : code;
    at += code > 128 ? 2 : 1 + code;
  }
  return at <= in.file.size();
}

bool hdr_lacks_texels(ImageFields in, ImageSize size) {
  // The line after the blank one gives the size, and the texels follow it.
  const std::size_t blank = in.file.find("\n\n");
  std::size_t at = blank == std::string_view::npos ? blank : in.file.find('\n', blank + 2);
  if (at++ == std::string_view::npos) return true;
  const auto starts_row = [&] { return in.be16(at) == 0x0202 && in.byte(at + 2) < 128; };
  if (size.width < 8 || size.width >= 32768 || !starts_row()) {
    return at + size.texels() * 4 > in.file.size();
  }
  for (std::size_t row = 0; row < size.height; ++row) {
    if (!starts_row()) return true;
    at += 4;
    for (int channel = 0; channel < 4; ++channel) {
      if (!skip_hdr_channel(in, at, size.width)) return true;
    }
  }
  return false;
}

}  // namespace

bool has_bmp_runs(const Image& image) {
  const ImageFields in{as_text(image.data.span())};
  const std::uint32_t compression = in.le32(14) >= 40 ? in.le32(30) : 0;
  return image.type == ImageType::bmp && (compression == 1 || compression == 2);
}

Result<ImageSize> image_size(const Image& image) {
  if (image.type == ImageType::unknown || image.data.empty()) {
    return fail(unknown_type_error(image));
  }
  const ImageSize size = declared_size(image);
  if (size.texels() != 0) return size;
  return fail_to_load(image, "its " + std::string(name_of(image.type)) +
                                 " header is damaged, or of a kind that is not supported");
}

bool lacks_texels(const Image& image, ImageSize size) {
  const ImageFields in{as_text(image.data.span())};
  if (image.type == ImageType::tga) return tga_lacks_texels(in, size);
  if (image.type == ImageType::bmp && !has_bmp_runs(image)) return bmp_lacks_texels(in, size);
  if (image.type == ImageType::psd) return psd_lacks_texels(in, size);
  if (image.type == ImageType::hdr) return hdr_lacks_texels(in, size);
  if (image.type == ImageType::gif && gif_lacks_texels(in)) return true;
  // These can hold a flat image in next to no bytes. Of the others, 1-bit PNG packs best: 8 texels
  // in a byte, deflated 1032 to 1.
  const bool packs_better = image.type == ImageType::webp || image.type == ImageType::tiff ||
                            image.type == ImageType::exr ||
                            (image.type == ImageType::ktx2 && in.le32(44) == 2);  // Zstandard
  return !packs_better && size.texels() / (8 * 1032) > in.file.size();
}

}  // namespace meshkiln
