#include "meshkiln/material_steps.hpp"

#include <cmath>

#include "codecs/recipes.hpp"
#include "support/images.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class MaterialSteps : public testing::Test {
 protected:
  /// A material whose roughness texture has a smooth and a rough texel.
  MaterialIndex add_textured(float roughness) {
    if (scene.textures.empty()) {
      const std::string file = png_file(2, {{1, 0, 3, 255}, {4, 200, 6, 255}});
      scene.add(Texture{.image = scene.add(image_of("a.png", file))});
    }
    return scene.add(Material{
        .roughness = roughness,
        .textures = {{.slot = TextureSlot::metallic_roughness, .texture = TextureIndex(0)}}});
  }

  Texels texels(MaterialIndex material) {
    const Texture& texture = scene[scene[material].textures.at(0).texture];
    return texels_of(value_of(texture_pixels(scene, texture, {})));
  }

  Scene scene;
  Scratch scratch;
};

TEST_F(MaterialSteps, AnAssignedTextureFillsItsSlotAndShowsAsItIs) {
  const MaterialIndex material = scene.add(Material{.base_color = {1, 0, 0, 0.5f}});
  const std::string path = scratch.write("moss.png", png_file(1, {grey(9)}));
  const TextureIndex texture = value_of(
      assign_texture(scene, material, path, {.uv_set = 1, .sampler = {.wrap_u = Wrap::clamp}}));

  EXPECT_THAT(scene[material].textures,
              ElementsAre(TextureBinding{.texture = texture, .uv_set = 1}));
  EXPECT_THAT(texels(material), ElementsAre(grey(9)));
  EXPECT_EQ(scene[material].base_color, (Vec4{1, 1, 1, 0.5f}));
  EXPECT_EQ(scene[scene[texture].sampler].wrap_u, Wrap::clamp);
  EXPECT_EQ(scene[scene[texture].image].name, "moss");
  EXPECT_TRUE(validate(scene));
}

TEST_F(MaterialSteps, AssigningReplacesTheTextureOfThatMaterialAloneAndCanKeepTheFactor) {
  const MaterialIndex first = add_textured(0.5f);
  const MaterialIndex second = add_textured(0.5f);
  const std::string path = scratch.write("new.png", png_file(1, {grey(9)}));
  value_of(assign_texture(scene, first, path,
                          {.slot = TextureSlot::metallic_roughness, .keep_factor = true}));
  EXPECT_THAT(texels(first), ElementsAre(grey(9)));
  EXPECT_EQ(texels(second).size(), 2U);
  EXPECT_EQ(scene[first].roughness, 0.5f);
}

TEST_F(MaterialSteps, AFailedAssignmentLeavesTheSceneUnchanged) {
  const MaterialIndex material = scene.add(Material{.base_color = {1, 0, 0, 1}});
  const Material before = scene[material];
  const std::string png = png_file(1, {grey(9)});
  const std::string good = scratch.write("good.png", png);
  const auto code = [&](const std::string& path, const AssignTextureOptions& options = {}) {
    return error_of(assign_texture(scene, material, path, options)).code;
  };

  EXPECT_EQ(code(""), Code::empty_path);
  EXPECT_EQ(code(scratch / "gone.png"), Code::file_not_found);
  EXPECT_EQ(code(scratch.write("a.pvr", "PVR |")), Code::unsupported_image_type);
  EXPECT_EQ(code(scratch.write("cut.png", png.substr(0, 20))), Code::texture_load_failed);
  EXPECT_EQ(code(good, {.limits = {.file_bytes = 10}}), Code::limit_exceeded);
  EXPECT_EQ(code(good, {.transform = {.rotation = NAN}}), Code::invalid_argument);
  EXPECT_EQ(error_of(assign_texture(scene, MaterialIndex(1), good)).code, Code::invalid_argument);
  EXPECT_EQ(scene[material], before);
  EXPECT_THAT(scene.images, IsEmpty());
  EXPECT_THAT(scene.textures, IsEmpty());
}

TEST_F(MaterialSteps, TheMinimumRaisesOnlyLowerRoughness) {
  const MaterialIndex mirror = scene.add(Material{.roughness = 0});
  const MaterialIndex matte = scene.add(Material{.roughness = 0.5f});
  EXPECT_EQ(value_of(apply_minimum_roughness(scene)), 1U);
  EXPECT_EQ(scene[mirror].roughness, 0.04f);
  EXPECT_EQ(scene[matte].roughness, 0.5f);
}

TEST_F(MaterialSteps, TheMinimumHoldsForEachTexelTimesItsFactor) {
  const MaterialIndex full = add_textured(1);
  const MaterialIndex twin = add_textured(1);
  const MaterialIndex half = add_textured(0.5f);
  const MaterialIndex zero = add_textured(0);
  EXPECT_EQ(value_of(apply_minimum_roughness(scene, {.minimum = 0.25f})), 4U);

  EXPECT_THAT(texels(full), ElementsAre(Texel{1, 64, 3, 255}, Texel{4, 200, 6, 255}));
  EXPECT_THAT(texels(half), ElementsAre(Texel{1, 128, 3, 255}, Texel{4, 200, 6, 255}));
  EXPECT_THAT(texels(zero), ElementsAre(Texel{1, 255, 3, 255}, Texel{4, 255, 6, 255}));
  EXPECT_EQ(scene[zero].roughness, 0.25f);
  EXPECT_EQ(scene[twin].textures, scene[full].textures);
  EXPECT_TRUE(validate(scene));
  EXPECT_EQ(value_of(apply_minimum_roughness(scene, {.minimum = 0.25f})), 0U) << "a second time";
}

TEST_F(MaterialSteps, AMinimumOutOfRangeIsRefusedAndZeroChangesNothing) {
  add_textured(0);
  for (const float minimum : {-0.1f, 1.5f, NAN}) {
    EXPECT_EQ(error_of(apply_minimum_roughness(scene, {minimum})).code, Code::invalid_argument);
  }
  EXPECT_EQ(value_of(apply_minimum_roughness(scene, {0})), 0U);
  EXPECT_EQ(scene.materials[0].roughness, 0);
  EXPECT_EQ(scene.textures.size(), 1U);
}

}  // namespace
}  // namespace meshkiln::test
