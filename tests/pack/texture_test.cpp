#include "codecs/mips.hpp"
#include "pack/cooked.hpp"
#include "support/images.hpp"

namespace meshkiln::test {
namespace {

using runtime::TextureFormat;
using testing::Each;
using testing::ElementsAre;
using testing::SizeIs;
using Loaded = runtime::Handle<runtime::TextureAsset>;

/// Its first material holds this file in one slot.
Scene scene_with(const std::string& file, TextureSlot slot) {
  Scene scene = every_kind_scene();
  scene.images[0] = image_of("image", file);
  scene.materials[0].textures[0].slot = slot;
  return scene;
}

Loaded texture_of(const Cooked& cooked) {
  return cooked.load<runtime::MaterialAsset>("material:Wood")->textures.at(0).texture;
}

Loaded cook_texture(const std::string& file, TextureSlot slot, const TextureOptions& options = {}) {
  return texture_of(Cooked(scene_with(file, slot), {.pack = {.textures = options}}));
}

std::vector<int> bytes_of(const runtime::Mip& mip) {
  std::vector<int> values;
  for (const std::byte value : mip.data) values.push_back(static_cast<int>(value));
  return values;
}

Texels halved(std::uint32_t width, const Texels& texels, Averaging averaging) {
  return texels_of(half_size(pixels_of(width, texels), averaging));
}

TEST(Mips, ColoursAreAveragedInLinearLightAndDataAsStored) {
  EXPECT_THAT(halved(2, {grey(0), grey(255)}, Averaging::srgb), ElementsAre(grey(188)));
  EXPECT_THAT(halved(2, {grey(0), grey(254)}, Averaging::plain), ElementsAre(grey(127)));
}

TEST(Mips, AFlatColourStaysAsItIs) {
  for (int value = 0; value < 256; ++value) {
    for (const std::uint32_t side : {2U, 3U}) {
      const Texel texel{value, 255 - value, value, value % 2 == 0 ? 255 : value / 2};
      ASSERT_THAT(halved(side, Texels(side * side, texel), Averaging::srgb), ElementsAre(texel));
    }
  }
}

TEST(Mips, InvisibleColoursDoNotBleed) {
  const Texel mean = halved(2, {{255, 0, 0, 255}, {0, 255, 0, 0}}, Averaging::srgb).at(0);
  EXPECT_THAT(mean, ElementsAre(255, testing::Lt(16), 0, 128));
}

TEST(Mips, AnOddSideLosesNoTexel) {
  EXPECT_THAT(halved(5, {grey(0), grey(0), grey(100), grey(0), grey(250)}, Averaging::plain),
              ElementsAre(grey(20), grey(120)));
  EXPECT_THAT(halved(1, {grey(0), grey(0), grey(240)}, Averaging::plain), ElementsAre(grey(80)));
}

TEST(Mips, NormalsStayOfUnitLength) {
  EXPECT_THAT(halved(2, {{218, 128, 218, 255}, {37, 128, 218, 255}}, Averaging::normal),
              ElementsAre(Texel{128, 128, 255, 255}));
}

TEST(PackTextures, TheUseDecidesTheColourSpace) {
  const std::string file = png_file(2, {grey(0), grey(254)});
  const Loaded color = cook_texture(file, TextureSlot::emissive);
  const Loaded data = cook_texture(file, TextureSlot::occlusion);
  EXPECT_TRUE(color->srgb);
  EXPECT_FALSE(data->srgb);
  EXPECT_THAT(bytes_of(color->mips.at(1)), ElementsAre(187, 187, 187, 255));
  EXPECT_THAT(bytes_of(data->mips.at(1)), ElementsAre(127, 127, 127, 255));
  EXPECT_EQ(vulkan_format(*color), 43);
  EXPECT_EQ(gl_internal_format(*data), 0x8058);
}

TEST(PackTextures, TheChainRunsDownToOneTexelUnlessToldOtherwise) {
  const std::string file = png_file(10, Texels(30, grey(9)));
  const auto sizes = [&](const TextureOptions& options) {
    const Loaded texture = cook_texture(file, TextureSlot::base_color, options);
    std::string text;
    for (const runtime::Mip& mip : texture->mips) {
      text += std::to_string(mip.width) + "x" + std::to_string(mip.height) + " ";
    }
    return text;
  };
  EXPECT_EQ(sizes({}), "10x3 5x1 2x1 1x1 ");
  EXPECT_EQ(sizes({.mips = false}), "10x3 ");
  EXPECT_EQ(sizes({.encoding = TextureEncoding::bc3, .max_size = 4}), "2x1 1x1 ");
}

TEST(PackTextures, BcChoosesTheFormatThatKeepsWhatIsUsed) {
  const auto format = [](const Texel& texel, TextureSlot slot) {
    return cook_texture(png_file(1, {texel}), slot, {TextureEncoding::bc})->format;
  };
  EXPECT_EQ(format(grey(9), TextureSlot::base_color), TextureFormat::bc1);
  EXPECT_EQ(format({9, 9, 9, 9}, TextureSlot::base_color), TextureFormat::bc3);
  EXPECT_EQ(format(grey(9), TextureSlot::occlusion), TextureFormat::bc4);
  EXPECT_EQ(format({1, 2, 3, 255}, TextureSlot::metallic_roughness), TextureFormat::bc1);
  EXPECT_EQ(format({128, 128, 255, 255}, TextureSlot::normal), TextureFormat::bc5);
}

TEST(PackTextures, BlocksRunInRowsAndHoldTheirTexels) {
  // Five by five: a first block of one colour, and a last row and column of another.
  Texels texels(25, {0, 200, 255, 40});
  for (std::size_t i = 0; i < 16; ++i) texels[i / 4 * 5 + i % 4] = {255, 0, 0, 90};
  const auto blocks = [&](TextureEncoding encoding) {
    return bytes_of(cook_texture(png_file(5, texels), TextureSlot::occlusion, {encoding})->mips[0]);
  };
  // A block of one value starts with that value: a byte, or red as the RGB565 0xf800.
  const std::vector<int> bc1 = blocks(TextureEncoding::bc1);
  ASSERT_THAT(bc1, SizeIs(32));
  EXPECT_THAT((std::array{bc1[0], bc1[1], bc1[9] >> 3}), ElementsAre(0x00, 0xf8, 0));
  const std::vector<int> bc3 = blocks(TextureEncoding::bc3);
  ASSERT_THAT(bc3, SizeIs(64));
  EXPECT_THAT((std::array{bc3[0], bc3[9], bc3[16], bc3[48]}), ElementsAre(90, 0xf8, 40, 40));
  const std::vector<int> bc4 = blocks(TextureEncoding::bc4);
  ASSERT_THAT(bc4, SizeIs(32));
  EXPECT_THAT((std::array{bc4[0], bc4[8], bc4[16]}), ElementsAre(255, 0, 0));
  const std::vector<int> bc5 = blocks(TextureEncoding::bc5);
  ASSERT_THAT(bc5, SizeIs(64));
  EXPECT_THAT((std::array{bc5[0], bc5[8], bc5[32], bc5[40]}), ElementsAre(255, 0, 0, 200));
}

TEST(PackTextures, AColourInAFormatWithoutSrgbIsMadeLinear) {
  const Loaded texture =
      cook_texture(png_file(1, {grey(188)}), TextureSlot::emissive, {TextureEncoding::bc4});
  EXPECT_FALSE(texture->srgb);
  EXPECT_EQ(bytes_of(texture->mips[0])[0], 128);
}

TEST(PackTextures, AKtx2FileIsCarriedAsItIs) {
  std::string file("\xabKTX 20\xbb\r\n\x1a\n");
  file.resize(120);
  file[20] = 16;
  file[24] = 8;
  const Loaded texture = cook_texture(file, TextureSlot::base_color, {TextureEncoding::bc});
  EXPECT_EQ(texture->format, TextureFormat::ktx2);
  ASSERT_THAT(texture->mips, SizeIs(1));
  EXPECT_EQ(texture->mips[0].width, 16);
  EXPECT_EQ(as_text(texture->mips[0].data.span()), file);
}

TEST(PackTextures, AKtx2FileOfFloatsIsDecodedForItsSlot) {
  std::string file("\xabKTX 20\xbb\r\n\x1a\n");
  file.resize(106);
  file[12] = 76;  // One half float, which is 0.25.
  file[20] = 1;
  file[80] = 104;
  file[88] = 2;
  file[105] = 0x34;
  const auto texel_in = [&](TextureSlot slot) {
    return bytes_of(cook_texture(file, slot, {TextureEncoding::rgba8})->mips.at(0));
  };
  EXPECT_THAT(texel_in(TextureSlot::base_color), ElementsAre(137, 137, 137, 255));
  EXPECT_THAT(texel_in(TextureSlot::occlusion), ElementsAre(64, 64, 64, 255));
}

TEST(PackTextures, AKtx2FileThatIsCutShortIsAPlaceholder) {
  std::string file("\xabKTX 20\xbb\r\n\x1a\n");
  file.resize(120);
  file[20] = 16;
  file[80] = 104;  // Its level starts here, and takes one byte more than is left.
  file[88] = 17;
  const CookedScene result = value_of(cook_scene(scene_with(file, TextureSlot::base_color)));
  EXPECT_THAT(codes_of(result.warnings), ElementsAre(Code::texture_load_failed));
  EXPECT_TRUE(texture_of(Cooked(result.pack))->placeholder);
}

TEST(PackTextures, ARecipeIsCarriedOut) {
  Scene scene = scene_with(png_file(1, {grey(55)}), TextureSlot::metallic_roughness);
  TextureRecipe recipe;
  recipe.channels[1] = {.image = ImageIndex(0), .scale = -1, .offset = 1};
  scene.textures[0] = {.recipe = recipe};
  EXPECT_THAT(bytes_of(texture_of(Cooked(scene))->mips[0]), ElementsAre(255, 200, 255, 255));
}

TEST(PackTextures, AnImageThatCannotBeDecodedIsAWarningAndAPlaceholder) {
  const Scene scene = scene_with(png_file(1, {grey(9)}).substr(0, 40), TextureSlot::occlusion);
  const CookedScene result = value_of(cook_scene(scene));
  ASSERT_THAT(codes_of(result.warnings), ElementsAre(Code::texture_load_failed));
  EXPECT_EQ(result.warnings[0].severity, Severity::warning);
  const Loaded texture = texture_of(Cooked(result.pack));
  EXPECT_TRUE(texture->placeholder);
  EXPECT_THAT(bytes_of(texture->mips[0]), Each(255));

  EXPECT_EQ(error_of(cook_scene(scene, {.process = {.strict = true}})).code,
            Code::texture_load_failed);
}

TEST(PackTextures, AnImagePastTheLimitsIsAPlaceholderToo) {
  const CookedScene result =
      value_of(cook_scene(every_kind_scene(), {.limits = {.image_side = 1}}));
  EXPECT_THAT(codes_of(result.warnings), ElementsAre(Code::texture_load_failed));
  EXPECT_TRUE(texture_of(Cooked(result.pack))->placeholder);
}

}  // namespace
}  // namespace meshkiln::test
