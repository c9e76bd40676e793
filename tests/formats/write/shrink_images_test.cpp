#include <algorithm>
#include <cstdlib>

#include "codecs/pixels.hpp"
#include "formats/write/fixtures.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Gradients under a little noise, which PNG stores badly. Alpha falls from left to right.
Pixels photo() {
  Pixels pixels({64, 32});
  std::uint32_t noise = 1;
  for (std::size_t i = 0; i < pixels.rgba.size(); ++i) {
    noise = noise * 1664525U + 1013904223U;
    const std::size_t x = i / 4 % 64;
    const std::size_t shade = 40 + x + i / 256 * (i % 4) + (noise >> 29U);
    pixels.rgba[i] = static_cast<std::uint8_t>(i % 4 == 3 ? 255 - x : shade);
  }
  return pixels;
}

Scene scene_showing(const Pixels& pixels, AlphaMode mode = AlphaMode::opaque,
                    TextureSlot slot = TextureSlot::base_color) {
  Scene scene = triangle_scene();
  set<Vec2>(only_primitive(scene), Semantic::uv, {{0, 1}, {1, 1}, {0, 0}});
  const Image image{.name = "Photo", .type = ImageType::png, .data = encode_png(pixels)};
  assign_material(scene, {.alpha_mode = mode}).set(binding_of(scene, slot, image));
  return scene;
}

Image written_image(const Scene& scene, const SavedImageOptions& options) {
  return round_trip(scene, {.textures = options}).scene.images.at(0);
}

int largest_change(const Image& image, const Pixels& from, std::size_t channel) {
  const Pixels pixels = value_of(decode_image(image, {}));
  if (pixels.size != from.size) end_test("the size changed");
  int worst = 0;
  for (std::size_t i = channel; i < pixels.rgba.size(); i += 4) {
    worst = std::max(worst, std::abs(pixels.rgba[i] - from.rgba[i]));
  }
  return worst;
}

TEST(ShrinkImages, WebpKeepsAlphaExactlyAndAtTheTopQualityEverything) {
  const Scene scene = scene_showing(photo(), AlphaMode::blend);
  const RoundTrip web = round_trip(scene, {.textures = {.format = SavedImageFormat::webp}});
  EXPECT_THAT(web.glb, HasSubstr(R"("extensionsRequired":["EXT_texture_webp"])"));
  const Image& image = web.scene.images.at(0);
  EXPECT_EQ(image.name, "Photo");
  EXPECT_LT(image.data.size() * 4, scene.images[0].data.size());
  EXPECT_LT(largest_change(image, photo(), 1), 12);
  EXPECT_EQ(largest_change(image, photo(), 3), 0);

  const Image exact = written_image(scene, {.format = SavedImageFormat::webp, .quality = 100});
  EXPECT_EQ(exact.type, ImageType::webp);
  EXPECT_EQ(largest_change(exact, photo(), 0), 0);
}

TEST(ShrinkImages, JpegIsUsedOnlyWhereNoMaterialReadsAlpha) {
  const SavedImageOptions jpeg{.format = SavedImageFormat::jpeg};
  const Image opaque = written_image(scene_showing(photo()), jpeg);
  EXPECT_EQ(opaque.type, ImageType::jpeg);
  EXPECT_LT(largest_change(opaque, photo(), 1), 12);
  for (const Scene& scene : {scene_showing(photo(), AlphaMode::mask),
                             scene_showing(photo(), AlphaMode::opaque, TextureSlot::specular)}) {
    EXPECT_EQ(largest_change(written_image(scene, jpeg), photo(), 3), 0);
  }
}

TEST(ShrinkImages, AnImageThatWouldGrowKeepsItsBytes) {
  Pixels flat({2, 2});
  std::ranges::fill(flat.rgba, std::uint8_t{255});
  const Scene scene = scene_showing(flat);
  const Image image = written_image(scene, {.format = SavedImageFormat::jpeg, .max_size = 2});
  EXPECT_EQ(as_text(image.data.span()), as_text(scene.images[0].data.span()));
}

TEST(ShrinkImages, TheLongestSideFitsAndColoursAreAveragedAsLight) {
  const Image fitted = written_image(scene_showing(photo()), {.max_size = 24});
  EXPECT_EQ(fitted.type, ImageType::png);
  EXPECT_EQ(value_of(decode_image(fitted, {})).size, (ImageSize{24, 12}));

  Pixels stripes({3, 1});
  std::ranges::fill(stripes.rgba, std::uint8_t{255});
  std::fill_n(stripes.rgba.begin(), 3, std::uint8_t{0});
  EXPECT_THAT(texel_of(written_image(scene_showing(stripes), {.max_size = 1})),
              ElementsAre(213, 213, 213, 255));
  const Scene data = scene_showing(stripes, AlphaMode::opaque, TextureSlot::occlusion);
  EXPECT_THAT(texel_of(written_image(data, {.max_size = 1})), ElementsAre(170, 170, 170, 255));
}

}  // namespace
}  // namespace meshkiln::test
