#include "codecs/recipes.hpp"

#include <spng.h>

#include <cstdlib>

#include "codecs/portable_image.hpp"
#include "material/slots.hpp"
#include "support/images.hpp"
#include "support/models.hpp"

namespace meshkiln::test {
namespace {

using testing::Each;
using testing::ElementsAre;

class Recipes : public testing::Test {
 protected:
  ImageIndex add(std::uint32_t width, const Texels& texels) {
    return scene.add(image_of("a.png", png_file(width, texels)));
  }

  [[nodiscard]] Texels baked(const TextureRecipe& recipe) const {
    return texels_of(value_of(bake_recipe(scene, recipe, {})).pixels);
  }

  Scene scene;
};

TextureRecipe bump(ImageIndex image) {
  return {.kind = TextureRecipe::Kind::bump,
          .channels = {{{.image = image, .channel = ImageChannel::luminance}}}};
}

std::string png_of_16_bits(const std::vector<std::uint16_t>& row) {
  spng_ctx* png = spng_ctx_new(SPNG_CTX_ENCODER);
  spng_set_option(png, SPNG_ENCODE_TO_BUFFER, 1);
  spng_ihdr header{.width = static_cast<std::uint32_t>(row.size()), .height = 1, .bit_depth = 16};
  spng_set_ihdr(png, &header);
  spng_encode_image(png, row.data(), row.size() * 2, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
  std::size_t size = 0;
  int error = 0;
  void* data = spng_get_png_buffer(png, &size, &error);
  std::string file(static_cast<const char*>(data), size);
  std::free(data);
  spng_ctx_free(png);
  return file;
}

TEST_F(Recipes, EachChannelIsScaledOffsetAndKeptInRange) {
  const ImageIndex image = add(2, {{10, 20, 30, 40}, {200, 150, 100, 50}});
  const TextureRecipe recipe{.channels = {{{.scale = 0, .offset = 0.2f},
                                           {image, ImageChannel::red, -1, 1},
                                           {image, ImageChannel::green, 2, 0},
                                           {image, ImageChannel::blue, 1, 0, 0.25f}}}};
  EXPECT_THAT(baked(recipe), ElementsAre(Texel{51, 245, 40, 64}, Texel{51, 55, 255, 100}));
}

TEST_F(Recipes, OpacityIsAlphaIfThereIsAnyAndElseLuminance) {
  TextureRecipe recipe;
  recipe.channels[3] = {add(2, {grey(77), {0, 255, 0, 255}}), ImageChannel::alpha_or_luminance};
  EXPECT_THAT(baked(recipe), ElementsAre(Texel{255, 255, 255, 77}, Texel{255, 255, 255, 182}));
  recipe.channels[3].image = add(2, {grey(77), {0, 0, 0, 9}});
  EXPECT_THAT(baked(recipe), ElementsAre(grey(255), Texel{255, 255, 255, 9}));
}

TEST_F(Recipes, SmallerSourcesAreStretchedToTheLargest) {
  TextureRecipe recipe;
  recipe.channels[0].image = add(4, {grey(1), grey(2), grey(3), grey(4)});
  recipe.channels[1].image = add(2, {grey(0), grey(200)});
  recipe.channels[2].image = add(1, {grey(7), grey(9)});
  const Texels texels = baked(recipe);
  ASSERT_EQ(texels.size(), 8U);
  EXPECT_EQ(texels[0], (Texel{1, 0, 7, 255}));
  EXPECT_EQ(texels[1], (Texel{2, 50, 7, 255}));
  EXPECT_EQ(texels[6], (Texel{3, 150, 9, 255}));
  EXPECT_EQ(texels[7], (Texel{4, 200, 9, 255}));
  EXPECT_EQ(error_of(bake_recipe(scene, recipe, {.decoded_bytes = 16})).code, Code::limit_exceeded);
}

TEST_F(Recipes, AMissingSourceLeavesItsChannelAtOneEvenIfInverted) {
  TextureRecipe recipe;
  recipe.channels[1] = {scene.add(Image{}), ImageChannel::green, -1, 1};
  EXPECT_TRUE(value_of(portable_image(scene, recipe, {})).data.empty());
  recipe.channels[2].image = add(1, {grey(9)});
  EXPECT_THAT(baked(recipe), ElementsAre(Texel{255, 255, 9, 255}));
}

TEST_F(Recipes, ADamagedSourceIsAnError) {
  const ImageIndex image = scene.add(image_of("a.png", png_file(1, {grey(1)}).substr(0, 45)));
  EXPECT_EQ(error_of(bake_recipe(scene, copy_recipe(image), {})).code, Code::texture_load_failed);
}

TEST_F(Recipes, OneThatChangesNothingKeepsTheSourceFile) {
  const ImageIndex image = add(1, {{1, 100, 3, 4}});
  TextureRecipe recipe = copy_recipe(image);
  recipe.channels[1].minimum = 0.1f;
  EXPECT_EQ(value_of(portable_image(scene, recipe, {})).data.data(), scene[image].data.data());

  recipe.channels[1].minimum = 0.5f;
  const Image changed = value_of(portable_image(scene, recipe, {}));
  EXPECT_THAT(texels_of(value_of(decode_image(changed, {}))), ElementsAre(Texel{1, 128, 3, 4}));
}

TEST_F(Recipes, ABumpMapThatHoldsNormalsKeepsItsFile) {
  const ImageIndex image = add(2, {{128, 128, 255, 255}, {204, 128, 230, 255}});
  EXPECT_EQ(value_of(portable_image(scene, bump(image), {})).data.data(), scene[image].data.data());
}

TEST_F(Recipes, NormalsLeanAwayFromAPeakWithGreenUp) {
  Texels heights(25, grey(0));
  heights[12] = grey(255);
  const Texels normals = baked(bump(add(5, heights)));

  // A slope of one half: (0.447, 0.894).
  EXPECT_EQ(normals[7], (Texel{128, 185, 242, 255})) << "above";
  EXPECT_EQ(normals[17], (Texel{128, 70, 242, 255})) << "below";
  EXPECT_EQ(normals[11], (Texel{70, 128, 242, 255})) << "left";
  EXPECT_EQ(normals[13], (Texel{185, 128, 242, 255})) << "right";
  EXPECT_EQ(normals[0], (Texel{128, 128, 255, 255}));
}

TEST_F(Recipes, AGentleSlopeIn16BitsHasNoTerraces) {
  // In 8 bits, this would step up once in eight texels.
  std::vector<std::uint16_t> ramp(2048);
  for (std::size_t i = 0; i < ramp.size(); ++i) ramp[i] = static_cast<std::uint16_t>(i * 32);
  const Texels normals = baked(bump(scene.add(image_of("a.png", png_of_16_bits(ramp)))));
  EXPECT_THAT(Texels(normals.begin() + 1, normals.end() - 1), Each(Texel{127, 128, 255, 255}));
}

TEST_F(Recipes, ATextureGivesItsTexelsWhetherImageOrRecipe) {
  const ImageIndex image = add(1, {grey(9)});
  EXPECT_THAT(texels_of(value_of(texture_pixels(scene, {.image = image}, {}))),
              ElementsAre(grey(9)));
  EXPECT_THAT(texels_of(value_of(texture_pixels(scene, {.recipe = bump(image)}, {}))),
              ElementsAre(Texel{128, 128, 255, 255}));
  EXPECT_TRUE(value_of(texture_pixels(scene, {.image = scene.add(Image{})}, {})).rgba.empty());
}

TEST(NormalMaps, AreToldFromHeightsAndColours) {
  const auto is_normal = [](const Texels& texels) { return is_normal_map(pixels_of(1, texels)); };
  const Texel flat{128, 128, 255, 255};
  EXPECT_TRUE(is_normal({flat}));
  EXPECT_TRUE(is_normal({{37, 128, 218, 255}, {218, 128, 218, 255}})) << "steep";
  EXPECT_TRUE(is_normal({flat, grey(0), grey(0), grey(0)})) << "an island on black";
  EXPECT_TRUE(is_normal({{20, 30, 255, 255}, {235, 225, 255, 255}})) << "blue filled in";

  for (int value = 0; value < 256; ++value) EXPECT_FALSE(is_normal({grey(value)})) << value;
  EXPECT_FALSE(is_normal({{220, 200, 180, 255}})) << "beige";
  EXPECT_FALSE(is_normal({{200, 90, 60, 255}, flat})) << "bricks and sky";
}

}  // namespace
}  // namespace meshkiln::test
