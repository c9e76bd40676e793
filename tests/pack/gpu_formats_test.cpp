// BC7 and ASTC in packs, blocks that are kept from DDS and KTX2, and the coverage of mips.

#include "codecs/block_compression.hpp"
#include "core/parallel.hpp"
#include "meshkiln/project/decompress_texture.hpp"
#include "pack/cooked.hpp"
#include "support/noisy_texels.hpp"

namespace meshkiln::test {
namespace {

using runtime::TextureChannels;
using runtime::TextureFormat;
using testing::ElementsAre;
using testing::SizeIs;
using Strings = std::vector<std::string>;

Scene scene_holding(const std::string& file, TextureSlot slot = TextureSlot::base_color) {
  Scene scene = every_kind_scene();
  scene.images[0] = image_of("image", file);
  scene.materials[0].textures[0].slot = slot;
  return scene;
}

runtime::TextureAsset packed(const Scene& scene, const TextureOptions& options = {}) {
  const Cooked cooked(scene, {.pack = {.textures = options}});
  return *cooked.load<runtime::MaterialAsset>("material:Wood")->textures.at(0).texture;
}

Strings mips_in(const runtime::TextureAsset& texture) {
  Strings mips;
  for (const runtime::Mip& mip : texture.mips) mips.emplace_back(as_text(mip.data.span()));
  return mips;
}

Texels texels_in(const runtime::TextureAsset& texture, std::size_t level) {
  const Bytes data = value_of(decompress_texture(texture)).mips.at(level).data;
  Texels texels(data.size() / 4);
  for (std::size_t i = 0; i < data.size(); ++i) texels[i / 4][i % 4] = static_cast<int>(data[i]);
  return texels;
}

TEST(GpuFormats, EachFamilyChoosesByUse) {
  using enum TextureFormat;
  const auto formats = [](const Texel& texel, TextureSlot slot) {
    const Scene scene = scene_holding(png_file(1, {texel}), slot);
    return std::array{packed(scene, {TextureEncoding::bc_high}).format,
                      packed(scene, {TextureEncoding::astc}).format};
  };
  EXPECT_THAT(formats(grey(9), TextureSlot::base_color), ElementsAre(bc7, astc_6x6));
  EXPECT_THAT(formats({9, 9, 9, 9}, TextureSlot::base_color), ElementsAre(bc7, astc_5x5));
  EXPECT_THAT(formats(grey(9), TextureSlot::occlusion), ElementsAre(bc4, astc_6x6));
  EXPECT_THAT(formats({1, 2, 3, 255}, TextureSlot::occlusion), ElementsAre(bc7, astc_6x6));
  EXPECT_THAT(formats({128, 128, 255, 255}, TextureSlot::normal), ElementsAre(bc5, astc_4x4));
}

TEST(GpuFormats, EachHasItsNumbersAndSize) {
  const Scene scene = scene_holding(png_file(41, Texels(std::size_t{41} * 13, grey(9))));
  const auto facts = [&](const TextureOptions& options) {
    const runtime::TextureAsset texture = packed(scene, options);
    EXPECT_THAT(texels_in(texture, 0), testing::Each(grey(9)));
    return std::array<std::size_t, 3>{vulkan_format(texture), gl_internal_format(texture),
                                      texture.mips[0].data.size() / 16};
  };
  const auto astc = [&](AstcBlock block) {
    return facts(
        {.encoding = TextureEncoding::astc, .quality = TextureQuality::fast, .astc_block = block});
  };
  EXPECT_THAT(facts({TextureEncoding::bc7}), ElementsAre(146, 0x8E8D, 11 * 4));
  EXPECT_THAT(astc(AstcBlock::side_4), ElementsAre(158, 0x93D0, 11 * 4));
  EXPECT_THAT(astc(AstcBlock::side_5), ElementsAre(162, 0x93D2, 9 * 3));
  EXPECT_THAT(astc(AstcBlock::side_6), ElementsAre(166, 0x93D4, 7 * 3));
  EXPECT_THAT(astc(AstcBlock::side_8), ElementsAre(172, 0x93D7, 6 * 2));
  EXPECT_THAT(astc(AstcBlock::side_10), ElementsAre(180, 0x93DB, 5 * 2));
  EXPECT_THAT(astc(AstcBlock::side_12), ElementsAre(184, 0x93DD, 4 * 2));
}

TEST(GpuFormats, ANormalMapSaysWhereItsXAndYAre) {
  const Scene scene = scene_holding(png_file(1, {{200, 60, 208, 255}}), TextureSlot::normal);
  const runtime::TextureAsset astc = packed(scene, {TextureEncoding::astc});
  EXPECT_EQ(astc.channels, TextureChannels::ra);
  EXPECT_EQ(vulkan_format(astc), 157);
  EXPECT_THAT(texels_in(astc, 0), ElementsAre(Texel{200, 200, 200, 60}));
  EXPECT_EQ(packed(scene, {TextureEncoding::bc_high}).channels, TextureChannels::rg);
  EXPECT_EQ(packed(scene, {TextureEncoding::bc7}).channels, TextureChannels::rgba);
}

TEST(GpuFormats, WhatIsNotBlocksOfTheRightSizeIsNotDecompressed) {
  runtime::TextureAsset texture;
  texture.mips = {{5, 4, to_bytes(std::string(16, 'x'))}};
  for (const TextureFormat format : {TextureFormat::ktx2, TextureFormat::bc7}) {
    texture.format = format;
    EXPECT_EQ(error_of(decompress_texture(texture)).code, Code::invalid_argument);
  }
}

std::string le_words(std::initializer_list<std::size_t> values) {
  std::string text;
  for (const std::size_t value : values) {
    for (unsigned shift = 0; shift < 32; shift += 8) text += static_cast<char>(value >> shift);
  }
  return text;
}

/// For 8 by 8 texels. Each level is another picture, so no filter would give it.
Strings unrelated_mips(BlockFormat format, std::size_t count = 4) {
  Strings mips;
  const BlockCompressor compressor({format, BlockEffort::fast});
  for (int side = 8; mips.size() < count; side /= 2) {
    const Pixels pixels = pixels_of(static_cast<std::uint32_t>(side), noisy_texels(side, side));
    mips.emplace_back(as_text(compressor.compress(pixels, serial_executor()).span()));
  }
  return mips;
}

std::string dds_holding(std::size_t dxgi, const Strings& mips, std::size_t alpha_mode = 0) {
  std::string file = "DDS " + le_words({124, 0x21007, 8, 8, 0, 0, mips.size()});
  file.resize(76);
  file += le_words({32, 4}) + "DX10";
  file.resize(128);
  file += le_words({dxgi, 3, 0, 1, alpha_mode});
  for (const std::string& mip : mips) file += mip;
  return file;
}

/// With `zlib`, each level is one stored block of a zlib stream.
std::string ktx2_holding(std::size_t format, const Strings& mips, bool zlib = false) {
  std::string file = "\xABKTX 20\xBB\r\n\x1A\n" +
                     le_words({format, 1, 8, 8, 0, 0, 1, mips.size(), zlib ? 3U : 0U});
  file.resize(80);
  std::string data;
  for (const std::string& mip : mips) {
    std::string level = mip;
    if (zlib) {
      std::size_t low = 1;
      std::size_t high = 0;
      for (const char byte : mip) high += low += static_cast<unsigned char>(byte);
      const std::string sum = le_words({high % 65521 << 16U | low % 65521});
      level.insert(0, "\x78\x01\x01" + le_words({~mip.size() << 16U | mip.size()}));
      level.append(sum.rbegin(), sum.rend());
    }
    file += le_words({80 + 24 * mips.size() + data.size(), 0, level.size(), 0, mip.size(), 0});
    data += level;
  }
  return file + data;
}

TEST(StoredBlocks, AFileInTheWantedFormatKeepsAllItsMips) {
  const Strings bc7 = unrelated_mips(BlockFormat::bc7);
  for (const std::string& file :
       {dds_holding(98, bc7), ktx2_holding(145, bc7), ktx2_holding(146, bc7, true)}) {
    const runtime::TextureAsset texture = packed(scene_holding(file), {TextureEncoding::bc7});
    EXPECT_EQ(mips_in(texture), bc7);
    EXPECT_TRUE(texture.srgb) << "the slot decides";
  }
  const Strings bc1 = unrelated_mips(BlockFormat::bc1);
  const Scene scene = scene_holding(dds_holding(71, bc1));
  EXPECT_EQ(mips_in(packed(scene, {TextureEncoding::bc})), bc1);
  EXPECT_EQ(mips_in(packed(scene, {TextureEncoding::bc_high})), bc1);
  EXPECT_EQ(packed(scene, {TextureEncoding::bc7}).format, TextureFormat::bc7);
}

TEST(StoredBlocks, TheSettingsChooseAmongTheMips) {
  const Strings mips = unrelated_mips(BlockFormat::bc7);
  const Scene scene = scene_holding(dds_holding(98, mips));
  EXPECT_THAT(mips_in(packed(scene, {TextureEncoding::bc7, false})), ElementsAre(mips[0]));
  const runtime::TextureAsset small = packed(scene, {TextureEncoding::bc7, true, 3});
  EXPECT_THAT(mips_in(small), ElementsAre(mips[2], mips[3]));
  EXPECT_EQ(small.mips[0].width, 2);
}

TEST(StoredBlocks, MipsThatAreMissingOrCutShortAreMadeFromTheLargest) {
  const Strings mips = unrelated_mips(BlockFormat::bc7, 3);
  const std::string whole = dds_holding(98, mips);
  const Scene cut = scene_holding(whole.substr(0, whole.size() - 1));
  const Strings made = mips_in(
      packed(scene_holding(png_file(8, texels_in(packed(cut), 0))), {TextureEncoding::bc7}));
  ASSERT_THAT(made, SizeIs(4));
  EXPECT_THAT(mips_in(packed(scene_holding(whole), {TextureEncoding::bc7})),
              ElementsAre(mips[0], mips[1], mips[2], made[3]));
  EXPECT_THAT(mips_in(packed(cut, {TextureEncoding::bc7})),
              ElementsAre(mips[0], mips[1], made[2], made[3]));
  EXPECT_THAT(mips_in(packed(cut, {TextureEncoding::bc7, true, 2})), ElementsAre(made[2], made[3]));
}

TEST(StoredBlocks, WhatAGpuWouldReadOtherwiseIsEncodedAgain) {
  const auto format = [](const std::string& file) {
    return packed(scene_holding(file), {TextureEncoding::bc_high}).format;
  };
  const Strings bc3 = unrelated_mips(BlockFormat::bc3);
  EXPECT_EQ(format(dds_holding(77, bc3)), TextureFormat::bc3);
  EXPECT_EQ(format(dds_holding(77, bc3, 2)), TextureFormat::bc7) << "premultiplied";
  const std::string clear = le_words({0, 0xFFFFFFFF});
  EXPECT_EQ(format(dds_holding(71, {clear + clear + clear + clear})), TextureFormat::bc7);
  const Strings bc4 = unrelated_mips(BlockFormat::bc4);
  EXPECT_EQ(format(dds_holding(80, bc4)), TextureFormat::bc7) << "BC4 has no sRGB form";
  EXPECT_NE(mips_in(packed(scene_holding(dds_holding(80, bc4)), {TextureEncoding::bc4}))[0],
            bc4[0]);
}

TEST(StoredBlocks, AnAstcFileIsUnwrappedForAstcAndElseCarried) {
  const Strings mips = unrelated_mips(BlockFormat::astc_8x8, 2);
  const Scene scene = scene_holding(ktx2_holding(171, mips), TextureSlot::normal);
  const runtime::TextureAsset kept = packed(scene, {TextureEncoding::astc});
  EXPECT_EQ(kept.format, TextureFormat::astc_8x8);
  EXPECT_EQ(kept.channels, TextureChannels::rgba);
  EXPECT_THAT(mips_in(kept), ElementsAre(mips[0], mips[1], SizeIs(16), SizeIs(16)));
  EXPECT_EQ(
      packed(scene, {.encoding = TextureEncoding::astc, .astc_block = AstcBlock::side_4}).format,
      TextureFormat::astc_4x4);
  EXPECT_EQ(packed(scene).format, TextureFormat::ktx2);
}

/// 32 by 32 texels, of which a quarter are opaque: scattered, or in thin lines.
Scene foliage(float cutoff, float factor = 1, bool in_lines = false) {
  Texels texels(1024, {20, 160, 40, 0});
  for (std::size_t i = 0; i < 256; ++i) texels[in_lines ? i * 4 : i * (i + 1) / 2 % 1024][3] = 255;
  Scene scene = scene_holding(png_file(32, texels));
  scene.materials[0].alpha_mode = AlphaMode::mask;
  scene.materials[0].alpha_cutoff = cutoff;
  scene.materials[0].base_color.w = factor;
  return scene;
}

/// The texels of each of the first five mips whose alpha is at least `least`.
std::vector<std::ptrdiff_t> passing(const runtime::TextureAsset& texture, int least) {
  std::vector<std::ptrdiff_t> counts;
  for (std::size_t level = 0; level < std::min<std::size_t>(texture.mips.size(), 5); ++level) {
    counts.push_back(std::ranges::count_if(texels_in(texture, level),
                                           [&](const Texel& t) { return t[3] >= least; }));
  }
  return counts;
}

const auto keeps_a_quarter = ElementsAre(256, 64, 16, 4, 1);

TEST(MipCoverage, ItIsKeptAtTheCutoffOverTheFactor) {
  EXPECT_THAT(passing(packed(foliage(0.5f)), 128), keeps_a_quarter);
  EXPECT_THAT(passing(packed(foliage(0.1f)), 26), keeps_a_quarter);
  EXPECT_THAT(passing(packed(foliage(1)), 255), keeps_a_quarter);
  EXPECT_THAT(passing(packed(foliage(0.45f, 0.5f)), 230), keeps_a_quarter);
  EXPECT_THAT(passing(packed(foliage(0.5f), {.max_size = 8}), 128), ElementsAre(16, 4, 1, 0));
}

TEST(MipCoverage, LinesThatAverageToOneAlphaSurviveEvenInBlocks) {
  EXPECT_THAT(passing(packed(foliage(0.5f, 1, true)), 128), keeps_a_quarter);
  EXPECT_THAT(passing(packed(foliage(0.5f, 1, true), {TextureEncoding::bc7}), 128),
              keeps_a_quarter);
}

TEST(MipCoverage, OnlyTheSmallerMipsOfAMaskedTextureChange) {
  Scene blended = foliage(0.5f);
  blended.materials[0].alpha_mode = AlphaMode::blend;
  const runtime::TextureAsset plain = packed(blended);
  EXPECT_EQ(passing(plain, 128).back(), 0);
  EXPECT_EQ(mips_in(packed(foliage(0.5f)))[0], mips_in(plain)[0]);
  EXPECT_EQ(mips_in(packed(foliage(0.5f), {.alpha_cutoff = 0.0f})), mips_in(plain));
  EXPECT_THAT(passing(packed(blended, {.alpha_cutoff = 0.5f}), 128), keeps_a_quarter);
}

TEST(MipCoverage, TheHighestCutoffOfThoseThatShareAnImageCounts) {
  Scene scene = foliage(0.1f);
  Material other = scene.materials[0];
  other.name = "Hedge";
  other.alpha_cutoff = 0.9f;
  scene.add(other);
  EXPECT_THAT(passing(packed(scene), 230), keeps_a_quarter);
}

}  // namespace
}  // namespace meshkiln::test
