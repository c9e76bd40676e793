#include "material/source_material.hpp"

#include <cmath>

#include "codecs/recipes.hpp"
#include "reading.hpp"
#include "support/models.hpp"

namespace meshkiln::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

class Conversion : public testing::Test, public Reading {
 protected:
  Material convert(const SourceMaterial& source) { return convert_material(source, table); }

  /// A map of one texel.
  SourceMap map(const Texel& texel) {
    const std::string name = std::to_string(scene.images.size()) + ".png";
    put("art/ship/" + name, texel);
    return {.image = table.add_file(name, {})};
  }

  SourceMap missing_map() { return {.image = table.add_file("gone.png", {})}; }

  const Texture& texture(const Material& material, TextureSlot slot) {
    if (material.texture(slot) == nullptr) end_test("the slot is empty");
    return scene[material.texture(slot)->texture];
  }

  Texel texel(const Material& material, TextureSlot slot) {
    return texels_of(value_of(texture_pixels(scene, texture(material, slot), {}))).at(0);
  }
};

TEST_F(Conversion, AMaterialThatStatesNothingIsRoughAndNotMetal) {
  const Material material = convert({.values = {.name = "Plain", .ior = 1.3f}});
  EXPECT_EQ(material, (Material{.name = "Plain", .metallic = 0, .roughness = 1, .ior = 1.3f}));
}

TEST_F(Conversion, RoughnessWinsThenGlossinessThenTheExponent) {
  EXPECT_EQ(convert({.roughness = 0.5f, .glossiness = 0.9f, .phong_exponent = 900}).roughness,
            0.5f);
  EXPECT_EQ(convert({.roughness = 0.0f, .phong_exponent = 1}).roughness, 0);
  EXPECT_EQ(convert({.glossiness = 0.75f, .phong_exponent = 900}).roughness, 0.25f);
  EXPECT_FLOAT_EQ(convert({.phong_exponent = 30}).roughness, 0.5f);
  EXPECT_FLOAT_EQ(convert({.phong_exponent = 510}).roughness, 0.25f);
  EXPECT_EQ(convert({.phong_exponent = -2}).roughness, 1);
}

TEST_F(Conversion, BlendersExponentGivesBackTheRoughnessItWasMadeFrom) {
  const auto roughness = [&](float exponent, float scale) {
    return convert({.phong_exponent = exponent, .blender_exponent_scale = scale}).roughness;
  };
  EXPECT_FLOAT_EQ(roughness(250, 1000), 0.5f);
  EXPECT_FLOAT_EQ(roughness(225, 900), 0.5f);
  EXPECT_NEAR(roughness(64, 100), 0.2f, 1e-6);
  EXPECT_EQ(roughness(2000, 1000), 0);
}

TEST_F(Conversion, ImpossibleValuesAreRepairedWithAWarning) {
  const Material material =
      convert({.values = {.base_color = {NAN, 0.5f, 0.5f, 100}}, .metallic = NAN, .roughness = -1});
  EXPECT_EQ(material.base_color, (Vec4{1, 0.5f, 0.5f, 1}));
  EXPECT_EQ(material.metallic, 0);
  EXPECT_EQ(material.roughness, 0);
  EXPECT_THAT(codes_of(context.take_warnings()), Contains(Code::value_repaired));
}

TEST_F(Conversion, OnlyAlphaBelowOneBlendsAndAMaskStaysAMask) {
  EXPECT_EQ(convert({.base_color_map = map({1, 2, 3, 4})}).alpha_mode, AlphaMode::opaque);
  Material values{.base_color = {1, 1, 1, 0.5f}};
  EXPECT_EQ(convert({.values = values}).alpha_mode, AlphaMode::blend);
  values.alpha_mode = AlphaMode::mask;
  EXPECT_EQ(convert({.values = values}).alpha_mode, AlphaMode::mask);
}

TEST_F(Conversion, AColourMapKeepsItsImageItsPlacementAndTheAuthoredColour) {
  SourceMap color = map({255, 0, 0, 255});
  color.uv_set = 1;
  color.transform.scale = {2, 3};
  color.sampler.wrap_u = Wrap::clamp;
  const Material material =
      convert({.values = {.base_color = {0.1f, 0.2f, 0.3f, 1}}, .base_color_map = color});

  EXPECT_EQ(material.base_color, (Vec4{0.1f, 0.2f, 0.3f, 1}));
  EXPECT_EQ(texture(material, TextureSlot::base_color).image, color.image);
  EXPECT_EQ(scene[texture(material, TextureSlot::base_color).sampler], color.sampler);
  EXPECT_EQ(material.textures[0].uv_set, 1U);
  EXPECT_EQ(material.textures[0].transform, color.transform);
}

TEST_F(Conversion, AnOpacityMapKeepsAFactorThatItDoesNotReplace) {
  SourceMaterial source{.values = {.base_color = {1, 1, 1, 0.5f}}, .opacity_map = map(grey(60))};
  EXPECT_EQ(convert(source).base_color.w, 0.5f);
  source.opacity_map_replaces = true;
  EXPECT_EQ(convert(source).base_color.w, 1);
}

TEST_F(Conversion, AnOpacityMapIsPackedIntoAlphaAndNeverMultipliedByZero) {
  SourceMaterial source{.values = {.base_color = {1, 1, 1, 0}}, .opacity_map = map(grey(60))};
  EXPECT_EQ(texel(convert(source), TextureSlot::base_color), (Texel{255, 255, 255, 60}));

  source.base_color_map = map({10, 20, 30, 255});
  source.opacity_map.inverted = true;
  const Material material = convert(source);
  EXPECT_EQ(texel(material, TextureSlot::base_color), (Texel{10, 20, 30, 195}));
  EXPECT_EQ(material.base_color.w, 1);
  EXPECT_EQ(material.alpha_mode, AlphaMode::blend);
}

TEST_F(Conversion, AColourMapThatIsAlsoTheOpacityMapNeedsNoRecipe) {
  const SourceMap leaf = map({0, 200, 0, 50});
  const Material material = convert({.base_color_map = leaf, .opacity_map = leaf});
  EXPECT_EQ(texture(material, TextureSlot::base_color).image, leaf.image);
  EXPECT_EQ(material.alpha_mode, AlphaMode::blend);
}

TEST_F(Conversion, RoughnessAndMetalnessMapsArePackedWithFactorOne) {
  const Material material = convert({.metallic = 0.0f,
                                     .roughness = 0.3f,
                                     .metallic_map = map(grey(200)),
                                     .roughness_map = map(grey(40)),
                                     .glossiness_map = map(grey(1))});
  EXPECT_EQ(texel(material, TextureSlot::metallic_roughness), (Texel{255, 40, 200, 255}));
  EXPECT_EQ(material.roughness, 1);
  EXPECT_EQ(material.metallic, 1);
  EXPECT_THAT(context.take_warnings(), IsEmpty());
}

TEST_F(Conversion, AGlossMapIsInvertedAndLeavesTheMetalnessFactor) {
  const Material material = convert({.metallic = 0.25f, .glossiness_map = map(grey(55))});
  EXPECT_EQ(texel(material, TextureSlot::metallic_roughness), (Texel{255, 200, 255, 255}));
  EXPECT_EQ(material.metallic, 0.25f);
}

TEST_F(Conversion, OneImageForRoughnessAndMetalnessIsTakenAsPackedUnlessChannelsAreGiven) {
  SourceMaterial source{.metallic_map = map({1, 2, 3, 255})};
  source.roughness_map = source.metallic_map;
  EXPECT_EQ(texture(convert(source), TextureSlot::metallic_roughness).image,
            source.metallic_map.image);
  source.metallic_map.channel = ImageChannel::red;
  EXPECT_EQ(texel(convert(source), TextureSlot::metallic_roughness), (Texel{255, 2, 1, 255}));
}

TEST_F(Conversion, MissingMapsLeaveTheAuthoredFactors) {
  const SourceMap color = map(grey(9));
  const Material material = convert({.metallic = 0.25f,
                                     .roughness = 0.5f,
                                     .base_color_map = color,
                                     .opacity_map = missing_map(),
                                     .metallic_map = missing_map(),
                                     .glossiness_map = missing_map(),
                                     .other_maps = {{TextureSlot::emissive, missing_map()}}});
  EXPECT_EQ(material.metallic, 0.25f);
  EXPECT_EQ(material.roughness, 0.5f);
  EXPECT_EQ(material.emissive, Vec3{});
  EXPECT_EQ(material.alpha_mode, AlphaMode::opaque);
  EXPECT_EQ(texture(material, TextureSlot::base_color).image, color.image);
}

TEST_F(Conversion, MapsThatShareATextureButNotTheirPlacementAreReported) {
  SourceMaterial source{.metallic_map = map(grey(1)), .roughness_map = map(grey(2))};
  source.roughness_map.uv_set = 1;
  EXPECT_EQ(convert(source).textures.at(0).uv_set, 1U);
  EXPECT_THAT(codes_of(context.take_warnings()), ElementsAre(Code::feature_approximated));
}

TEST_F(Conversion, AGlossImageBesideTheModelServesAMaterialWithoutARoughnessMap) {
  put("art/ship/Hull_gloss_1k.txt");
  put("art/ship/hull_Gloss_2k.png", grey(55));
  SourceMaterial source{.values = {.name = "Hull"}, .roughness = 0.5f};
  const Material material = convert(source);
  EXPECT_EQ(texel(material, TextureSlot::metallic_roughness)[1], 200);
  EXPECT_EQ(material.roughness, 1);

  EXPECT_THAT(convert({.values = {.name = "Hul"}}).textures, IsEmpty());
  source.roughness_map = map(grey(7));
  EXPECT_EQ(texel(convert(source), TextureSlot::metallic_roughness)[1], 7);
}

TEST_F(Conversion, ABumpMapServesWhereNoNormalMapWasFound) {
  SourceMaterial source{.normal_map = missing_map(), .bump_map = map(grey(90))};
  source.bump_map.strength = 0.5f;
  const Material material = convert(source);
  EXPECT_EQ(texel(material, TextureSlot::normal), (Texel{128, 128, 255, 255}));
  EXPECT_EQ(material.textures[0].strength, 0.5f);

  source.normal_map = map(grey(1));
  EXPECT_EQ(texture(convert(source), TextureSlot::normal).image, source.normal_map.image);
}

TEST_F(Conversion, OtherMapsReachTheChannelOfTheirSlotAndShow) {
  const SourceMap value = map(grey(70));
  const Material material = convert({.other_maps = {{TextureSlot::sheen_roughness, value},
                                                    {TextureSlot::clearcoat, value},
                                                    {TextureSlot::emissive, value}}});
  EXPECT_EQ(texel(material, TextureSlot::sheen_roughness)[3], 70);
  EXPECT_EQ(texture(material, TextureSlot::clearcoat).image, value.image);
  EXPECT_EQ(material.sheen_roughness, 1);
  EXPECT_EQ(material.clearcoat, 1);
  EXPECT_EQ(material.emissive, (Vec3{1, 1, 1}));

  const Material tinted =
      convert({.values = {.emissive = {1, 0, 0}}, .other_maps = {{TextureSlot::emissive, value}}});
  EXPECT_EQ(tinted.emissive, (Vec3{1, 0, 0}));
}

TEST_F(Conversion, DecodesNoImage) {
  const std::string png = png_file(1, {grey(1)});
  files.memory.add("art/ship/cut.png", to_bytes(png.substr(0, png.find("IDAT") + 4)));
  const SourceMap cut{.image = table.add_file("cut.png", {})};
  EXPECT_EQ(convert({.opacity_map = cut, .glossiness_map = cut, .bump_map = cut}).textures.size(),
            3U);
  EXPECT_THAT(context.take_warnings(), IsEmpty());
}

TEST(UvTransforms, FromBottomLeftReachesTheSameTexel) {
  const Vec2 offset{0.25f, -0.5f};
  const Vec2 scale{2, 3};
  const float angle = 0.7f;
  const UvTransform converted = from_bottom_left(offset, angle, scale);
  for (const Vec2 uv : {Vec2{0, 0}, Vec2{1, 0}, Vec2{0.3f, 0.8f}}) {
    const Vec2 scaled{uv.x * scale.x, uv.y * scale.y};
    const Vec2 source = offset + Vec2{std::cos(angle), std::sin(angle)} * scaled.x +
                        Vec2{-std::sin(angle), std::cos(angle)} * scaled.y;
    // As KHR_texture_transform applies it.
    const float c = std::cos(converted.rotation);
    const float s = std::sin(converted.rotation);
    const Vec2 canonical = converted.offset + Vec2{c, -s} * (uv.x * converted.scale.x) +
                           Vec2{s, c} * ((1 - uv.y) * converted.scale.y);
    EXPECT_THAT(canonical, near(Vec2{source.x, 1 - source.y}));
  }
  EXPECT_EQ(from_bottom_left({}, 0, {1, 1}), UvTransform{});
}

}  // namespace
}  // namespace meshkiln::test
