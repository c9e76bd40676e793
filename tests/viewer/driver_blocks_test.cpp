// The OpenGL driver is a decoder of BC7 and ASTC that shares nothing with ours.

#include <epoxy/gl.h>
#include <gmock/gmock.h>

#include <bit>
#include <cstdlib>
#include <set>

#include "codecs/block_compression.hpp"
#include "context.hpp"
#include "core/parallel.hpp"
#include "project/pack/texture_formats.hpp"
#include "support/models.hpp"
#include "support/noisy_texels.hpp"

namespace meshkiln::test {
namespace {

class DriverBlocks : public testing::Test {
 protected:
  /// Of any channel of any texel, between the driver's reading of the blocks and ours.
  [[nodiscard]] int largest_difference(const Bytes& blocks, BlockFormat format, bool srgb) const {
    runtime::TextureAsset texture;
    texture.format = runtime_format(format);
    texture.srgb = srgb;
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, gl_internal_format(texture), width, height, 0,
                           static_cast<GLsizei>(blocks.size()), blocks.span().data());
    std::vector<std::uint8_t> theirs(source.rgba.size());
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, theirs.data());
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});

    const Pixels ours = decompress_blocks(as_text(blocks.span()), source.size, format, srgb);
    int largest = 0;
    for (std::size_t i = 0; i < theirs.size(); ++i) {
      largest = std::max(largest, std::abs(theirs[i] - ours.rgba[i]));
    }
    return largest;
  }

  // No block's side divides these.
  static constexpr int width = 67;
  static constexpr int height = 49;
  const std::shared_ptr<void> context = value_of(viewer::open_headless_context());
  const Pixels source = pixels_of(width, noisy_texels(width, height, true));
};

TEST_F(DriverBlocks, EveryModeOfBc7GivesTheSameTexels) {
  std::set<int> modes;
  for (const BlockEffort effort : {BlockEffort::fast, BlockEffort::balanced, BlockEffort::best}) {
    const Bytes blocks =
        BlockCompressor({BlockFormat::bc7, effort}).compress(source, serial_executor());
    EXPECT_EQ(largest_difference(blocks, BlockFormat::bc7, false), 0);
    for (std::size_t i = 0; i < blocks.size(); i += 16) {
      modes.insert(std::countr_zero(static_cast<unsigned>(blocks[i])));
    }
  }
  EXPECT_THAT(modes, testing::ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
}

TEST_F(DriverBlocks, EverySizeOfAstcGivesTheSameTexelsButForRounding) {
  if (!epoxy_has_gl_extension("GL_KHR_texture_compression_astc_ldr")) {
    GTEST_SKIP() << "the driver lacks ASTC";
  }
  using enum BlockFormat;
  for (const BlockFormat format :
       {astc_4x4, astc_5x5, astc_6x6, astc_8x8, astc_10x10, astc_12x12}) {
    for (const bool srgb : {false, true}) {
      const Bytes blocks =
          BlockCompressor({format, BlockEffort::fast, srgb}).compress(source, serial_executor());
      EXPECT_LE(largest_difference(blocks, format, srgb), 1) << static_cast<int>(format);
    }
  }
}

}  // namespace
}  // namespace meshkiln::test
