#include "meshkiln/project/decompress_texture.hpp"

#include "core/budget.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "project/pack/texture_formats.hpp"

namespace meshkiln {

Result<runtime::TextureAsset> decompress_texture(const runtime::TextureAsset& texture,
                                                 const Limits& limits) {
  return within_budget(limits, [&]() -> Result<runtime::TextureAsset> {
    if (texture.format == runtime::TextureFormat::rgba8) return texture;
    const std::optional<BlockFormat> format = block_format(texture.format);
    if (!format) return fail(InvalidArgument{"the texture", "a KTX2 file", "in a block format"});
    runtime::TextureAsset plain = texture;
    plain.format = runtime::TextureFormat::rgba8;
    for (runtime::Mip& mip : plain.mips) {
      const ImageSize size{mip.width, mip.height};
      MESHKILN_CHECK(check_image_limits(size, 4, limits));
      if (mip.data.empty() || mip.data.size() != BlockGrid(*format, size).bytes()) {
        return fail(InvalidArgument{"a mip", "of the wrong size", "as large as its blocks"});
      }
      Pixels pixels = decompress_blocks(as_text(mip.data.span()), size, *format, texture.srgb);
      mip.data = std::move(pixels.rgba).share().bytes();
    }
    return plain;
  });
}

}  // namespace meshkiln
