#include "codecs/gpu_texture.hpp"

#include <libdeflate.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <new>
#include <utility>

#include "codecs/mips.hpp"
#include "core/budget.hpp"
#include "core/try.hpp"
#include "image/fields.hpp"
#include "image/image_type.hpp"

namespace meshkiln {
namespace {

using namespace std::string_view_literals;

constexpr std::uint32_t ktx2_zstd = 2;
constexpr std::uint32_t ktx2_zlib = 3;

/// The DXGI formats of the four-character codes, some of which are numbers of Direct3D 9.
constexpr auto dds_codes =
    std::to_array<std::pair<std::string_view, std::uint32_t>>({{"DXT1", 71},
                                                               {"DXT2", 74},
                                                               {"DXT3", 74},
                                                               {"DXT4", 77},
                                                               {"DXT5", 77},
                                                               {"ATI1", 80},
                                                               {"BC4U", 80},
                                                               {"BC4S", 81},
                                                               {"ATI2", 83},
                                                               {"BC5U", 83},
                                                               {"BC5S", 84},
                                                               {"\x24\0\0\0"sv, 11},
                                                               {"\x6E\0\0\0"sv, 13},
                                                               {"\x6F\0\0\0"sv, 54},
                                                               {"\x70\0\0\0"sv, 34},
                                                               {"\x71\0\0\0"sv, 10},
                                                               {"\x72\0\0\0"sv, 41},
                                                               {"\x73\0\0\0"sv, 16},
                                                               {"\x74\0\0\0"sv, 2}});

std::optional<TexelFormat> dds_masked_format(ImageFields in) {
  constexpr std::uint32_t alpha_flags = 0x3;
  constexpr std::uint32_t rgb_flag = 0x40;
  constexpr std::uint32_t luminance_flag = 0x20000;
  constexpr std::uint32_t signed_flag = 0x80000;
  const std::uint32_t flags = in.le32(80);
  const std::uint32_t bits = in.le32(88);
  const bool has_alpha = (flags & alpha_flags) != 0;
  // Writers disagree about the masks of these.
  if ((flags & luminance_flag) != 0 && bits == 8) return texel_format(has_alpha ? "r4a4" : "r8");
  if ((flags & luminance_flag) != 0 && bits == 16) return texel_format(has_alpha ? "r8a8" : "r16");

  const bool is_signed = (flags & signed_flag) != 0;
  const bool has_color = is_signed || (flags & (rgb_flag | luminance_flag)) != 0;
  if (bits == 0 || bits > 32 || bits % 8 != 0 || (!has_color && flags != 0x2)) return std::nullopt;
  TexelFormat format{.bytes = bits / 8};
  if (is_signed) format.number = TexelFormat::Number::snorm;
  for (std::size_t c = has_color ? 0 : 3; c < (has_alpha ? 4U : 3U); ++c) {
    const std::uint32_t mask = in.le32(92 + 4 * c);
    const auto offset = static_cast<unsigned>(std::countr_zero(mask));
    if (offset < bits) format.fields[c] = {offset, static_cast<unsigned>(std::popcount(mask))};
  }
  return format;
}

std::optional<GpuTexture> dds_texture(ImageFields in) {
  const bool has_code = (in.le32(80) & 0x4U) != 0;
  const bool is_extended = has_code && in.has(84, "DX10");
  std::optional<TexelFormat> format = has_code ? std::nullopt : dds_masked_format(in);
  if (is_extended) format = dxgi_format(in.le32(128));
  for (const auto& [code, dxgi] : dds_codes) {
    if (has_code && in.has(84, code)) format = dxgi_format(dxgi);
  }
  if (!format) return std::nullopt;

  const std::uint32_t alpha_mode = is_extended ? in.le32(144) % 8 : 0;
  return GpuTexture{
      .format = *format,
      .data = in.part(is_extended ? 148 : 128),
      .swizzle = alpha_mode == 3 ? "rgb1" : "rgba",
      .stored = {.premultiplied = alpha_mode == 2 || in.has(84, "DXT2") || in.has(84, "DXT4")}};
}

/// Empty if the file has no such key. `key` includes its terminator.
std::string_view ktx2_value(ImageFields in, std::string_view key) {
  // An entry is its length, a key and a value, padded to four bytes.
  const ImageFields entries{in.part(in.le32(56), in.le32(60))};
  for (std::size_t at = 0; at < entries.file.size();) {
    const std::string_view entry = entries.part(at + 4, entries.le32(at));
    if (entry.starts_with(key)) return entry.substr(key.size());
    at += 4 + (entry.size() + 3) / 4 * 4;
  }
  return {};
}

std::optional<GpuTexture> ktx2_texture(ImageFields in, const std::optional<TexelFormat>& format) {
  const std::uint32_t code = in.le32(12);
  const std::uint32_t scheme = in.le32(44);
  const bool is_one_image = std::max({in.le32(28), in.le32(32), in.le32(36)}) <= 1;
  if (!format || !is_one_image || scheme == 1 || scheme > ktx2_zlib) return std::nullopt;

  const ImageFields descriptor{in.part(in.le32(48), in.le32(52))};
  const ImageFields orientation{ktx2_value(in, "KTXorientation\0"sv)};
  GpuTexture texture{.format = *format,
                     .data = in.part(in.le64(80), in.le64(88)),
                     .scheme = scheme,
                     .stored = {.premultiplied = descriptor.byte(15) % 2 == 1,
                                .right_to_left = orientation.has(0, "l"),
                                .bottom_up = orientation.has(1, "u")}};
  if (code == 131 || code == 132) texture.swizzle = "rgb1";  // BC1 without alpha.
  const std::string_view swizzle = ktx2_value(in, "KTXswizzle\0"sv).substr(0, 4);
  if (swizzle.size() == 4 && swizzle.find_first_not_of("rgba01") == std::string_view::npos) {
    texture.swizzle = swizzle;
  }
  return texture;
}

/// Whether the data fills `mip` exactly.
bool decompress_mip(const GpuTexture& texture, Buffer<char>& mip) {
  const std::string_view data = texture.data;
  if (texture.scheme == ktx2_zstd) {
    return ZSTD_decompress(mip.data(), mip.size(), data.data(), data.size()) == mip.size();
  }
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  return libdeflate_zlib_decompress(inflater.get(), data.data(), data.size(), mip.data(),
                                    mip.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

std::optional<BlockFormat> ktx2_astc_format(ImageFields in) {
  // The numbers of the linear formats. The sRGB one follows each.
  constexpr std::array<std::uint32_t, 6> codes{157, 161, 165, 171, 179, 183};
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (in.le32(12) != codes[i] && in.le32(12) != codes[i] + 1) continue;
    return static_cast<BlockFormat>(static_cast<std::size_t>(BlockFormat::astc_4x4) + i);
  }
  return std::nullopt;
}

std::optional<BlockFormat> bc_format_of(const TexelFormat& format) {
  using enum BlockFormat;
  constexpr std::array<std::optional<BlockFormat>, 8> by_number{
      {{}, bc1, {}, bc3, bc4, bc5, {}, bc7}};
  return format.number == TexelFormat::Number::unorm ? by_number[format.bc] : std::nullopt;
}

/// As the header states it.
std::uint32_t stated_mips(const Image& image, ImageFields in) {
  if (image.type == ImageType::ktx2) return std::max(in.le32(40), 1U);
  // The slices of a volume lie between its mips.
  const bool is_volume =
      (in.le32(112) & 0x200000U) != 0 || (in.has(84, "DX10") && in.le32(132) == 4);
  return is_volume ? 1 : std::max(in.le32(28), 1U);
}

/// The first `bytes` of `texture.data`, once decompressed. Empty if it does not hold them.
Bytes stored_mip(const Image& image, const GpuTexture& texture, std::size_t bytes) {
  if (texture.scheme != 0) {
    Buffer<char> mip(bytes);
    return decompress_mip(texture, mip) ? std::move(mip).share().bytes() : Bytes();
  }
  if (texture.data.size() < bytes) return {};
  const char* file = as_text(image.data.span()).data();
  return image.data.slice(static_cast<std::size_t>(texture.data.data() - file), bytes);
}

}  // namespace

std::optional<GpuTexture> gpu_texture_of(const Image& image) {
  const ImageFields in{as_text(image.data.span())};
  std::optional<GpuTexture> texture;
  if (image.type == ImageType::dds) texture = dds_texture(in);
  if (image.type == ImageType::ktx2) texture = ktx2_texture(in, vulkan_format(in.le32(12)));
  if (!texture) return texture;
  texture->stored.linear = texture->format.is_real();
  texture->stored.two_channels = texture->format.has_two_channels();
  return texture;
}

Result<void> decode_gpu_texture(const Image& image, const Limits& limits, Canvas& canvas) {
  std::optional<GpuTexture> texture = gpu_texture_of(image);
  if (!texture) return fail_to_load(image, "its texel format is not supported");
  if (texture->is_cut_short(canvas.size())) {
    return fail_to_load(image, "it ends before its last texel");
  }
  Buffer<char> mip;
  if (texture->scheme != 0) {
    const std::uint64_t bytes = texture->format.bytes_for(canvas.size());
    MESHKILN_CHECK(check_limit("decoded_bytes", bytes, limits.decoded_bytes));
    mip = Buffer<char>(bytes);
    if (!decompress_mip(*texture, mip)) return fail_to_load(image, "its ktx2 data is damaged");
    texture->data = {mip.data(), mip.size()};
  }
  decode_texels(texture->data, texture->format, texture->swizzle, texture->stored, canvas);
  return {};
}

std::optional<StoredBlocks> stored_blocks_of(const Image& image, ImageSize size) {
  const ImageFields in{as_text(image.data.span())};
  const bool is_ktx2 = image.type == ImageType::ktx2;
  std::optional<BlockFormat> format = is_ktx2 ? ktx2_astc_format(in) : std::nullopt;
  std::optional<GpuTexture> texture =
      format ? ktx2_texture(in, TexelFormat{}) : gpu_texture_of(image);
  if (texture && !format) format = bc_format_of(texture->format);
  if (!texture || !format) return std::nullopt;
  const StoredAs& as = texture->stored;
  const bool is_plain =
      texture->swizzle == "rgba" || (texture->swizzle == "rgb1" && format == BlockFormat::bc1);
  if (!is_plain || as.premultiplied || as.right_to_left || as.bottom_up) return std::nullopt;

  StoredBlocks blocks{.format = *format};
  const auto chain = static_cast<std::uint32_t>(std::bit_width(std::max(size.width, size.height)));
  for (std::size_t level = 0; level < std::min(chain, stated_mips(image, in)); ++level) {
    if (is_ktx2) texture->data = in.part(in.le64(80 + 24 * level), in.le64(88 + 24 * level));
    const std::size_t bytes = BlockGrid(*format, mip_extent(size, level)).bytes();
    Bytes mip = stored_mip(image, *texture, bytes);
    if (mip.empty()) break;
    blocks.mips.push_back(std::move(mip));
    if (!is_ktx2) texture->data.remove_prefix(bytes);
  }
  return blocks.mips.empty() ? std::nullopt : std::optional(std::move(blocks));
}

}  // namespace meshkiln
