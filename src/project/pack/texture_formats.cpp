#include "project/pack/texture_formats.hpp"

#include <algorithm>
#include <array>

namespace meshkiln {
namespace {

/// By `BlockFormat`.
constexpr auto runtime_formats = [] {
  using enum runtime::TextureFormat;
  return std::array{bc1,      bc3,      bc4,      bc5,        bc7,       astc_4x4,
                    astc_5x5, astc_6x6, astc_8x8, astc_10x10, astc_12x12};
}();

bool is_grey(const Pixels& pixels) {
  for (std::size_t i = 0; i < pixels.rgba.size(); i += 4) {
    if (pixels.rgba[i] != pixels.rgba[i + 1] || pixels.rgba[i] != pixels.rgba[i + 2]) return false;
  }
  return true;
}

BlockFormat small_bc_format(TextureUse use, const Pixels& pixels) {
  if (use == TextureUse::normal) return BlockFormat::bc5;
  if (!is_opaque(pixels)) return BlockFormat::bc3;
  return use == TextureUse::data && is_grey(pixels) ? BlockFormat::bc4 : BlockFormat::bc1;
}

/// Whether a GPU reads from these blocks what decoding them gave.
bool serves_as_it_is(BlockFormat source, TextureUse use, const Pixels& pixels) {
  if (source == BlockFormat::bc1) return is_opaque(pixels);
  if (source == BlockFormat::bc4) return use == TextureUse::data;
  return source == BlockFormat::bc5 ? use != TextureUse::color : !is_astc(source);
}

BlockFormat high_bc_format(TextureUse use, const Pixels& pixels,
                           std::optional<BlockFormat> source) {
  // No format could give back what the source has lost.
  if (source && serves_as_it_is(*source, use, pixels)) return *source;
  const BlockFormat format = small_bc_format(use, pixels);
  return format == BlockFormat::bc1 || format == BlockFormat::bc3 ? BlockFormat::bc7 : format;
}

BlockFormat astc_format(AstcBlock block, TextureUse use, const Pixels& pixels,
                        std::optional<BlockFormat> source) {
  if (block != AstcBlock::automatic) {
    return static_cast<BlockFormat>(static_cast<int>(BlockFormat::astc_4x4) +
                                    static_cast<int>(block) - static_cast<int>(AstcBlock::side_4));
  }
  if (source && is_astc(*source)) return *source;
  if (use == TextureUse::normal) return BlockFormat::astc_4x4;
  return is_opaque(pixels) ? BlockFormat::astc_6x6 : BlockFormat::astc_5x5;
}

}  // namespace

std::optional<BlockFormat> choose_format(const TextureOptions& options, TextureUse use,
                                         const Pixels& pixels, std::optional<BlockFormat> source) {
  switch (options.encoding) {
    case TextureEncoding::rgba8:
      break;
    case TextureEncoding::bc:
      return small_bc_format(use, pixels);
    case TextureEncoding::bc1:
      return BlockFormat::bc1;
    case TextureEncoding::bc3:
      return BlockFormat::bc3;
    case TextureEncoding::bc4:
      return BlockFormat::bc4;
    case TextureEncoding::bc5:
      return BlockFormat::bc5;
    case TextureEncoding::bc7:
      return BlockFormat::bc7;
    case TextureEncoding::bc_high:
      return high_bc_format(use, pixels, source);
    case TextureEncoding::astc:
      return astc_format(options.astc_block, use, pixels, source);
  }
  return std::nullopt;
}

runtime::TextureFormat runtime_format(std::optional<BlockFormat> blocks) {
  return blocks ? runtime_formats[static_cast<std::size_t>(*blocks)]
                : runtime::TextureFormat::rgba8;
}

std::optional<BlockFormat> block_format(runtime::TextureFormat format) {
  const auto found = std::ranges::find(runtime_formats, format);
  if (found == runtime_formats.end()) return std::nullopt;
  return static_cast<BlockFormat>(found - runtime_formats.begin());
}

}  // namespace meshkiln
