#include <fmt/core.h>

#include "meshkiln/details.hpp"
#include "meshkiln/load.hpp"
#include "meshkiln/png.hpp"
#include "meshkiln/process.hpp"
#include "meshkiln/save.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class SetMaterials : public testing::Test {
 protected:
  SetMaterials() {
    write_shell("Kd 0.5 0.5 0.5\nd 0.25\nmap_Kd -s 2 2 1 gone.png\n");
    write_png("old.png", 10);
    write_png("bricks.png", 200);
  }

  void write_shell(const std::string& library) const {
    folder.write("shell.obj",
                 "mtllib shell.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl ns:Shell.001\n"
                 "f 1/1 2/1 3/1\n");
    folder.write("shell.mtl", "newmtl ns:Shell.001\n" + library);
  }

  void write_png(const std::string& file, std::uint8_t red) const {
    const std::vector<std::uint8_t> texel{red, 0, 0, 255};
    const Bytes png = value_of(encode_png(texel, 1, 1));
    folder.write(file, {reinterpret_cast<const char*>(png.span().data()), png.size()});
  }

  [[nodiscard]] Model shell() const { return value_of(load(folder / "shell.obj")); }
  [[nodiscard]] MaterialChanges bricks() const {
    return {{name, {.textures = {{TextureSlot::base_color, folder / "bricks.png"}}}}};
  }

  const Scratch folder;
  const std::string name = "ns:Shell.001";
};

TEST_F(SetMaterials, ATextureTakesThePlaceOfAMissingOneAndOfItsWarning) {
  Model model = shell();
  ASSERT_THAT(codes_of(model.warnings), ElementsAre(Code::texture_missing));

  ASSERT_TRUE(set_materials(model, bricks()));

  const Material& material = model.scene.materials.at(0);
  const TextureBinding& binding = material.textures.at(0);
  EXPECT_EQ(model.scene[model.scene[binding.texture].image].name, "bricks");
  EXPECT_EQ(binding.transform.scale, (Vec2{2, 2}));
  EXPECT_EQ(material.base_color, (Vec4{1, 1, 1, 0.25f}));
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_THAT(model.files, testing::Contains(folder / "bricks.png"));
  EXPECT_TRUE(validate(model.scene));
}

TEST_F(SetMaterials, AReplacedImageIsNotWrittenUnlessAnotherSlotHasIt) {
  for (const auto& [maps, images] :
       {std::pair{"map_Kd old.png\n", 1U}, {"map_Kd old.png\nmap_Ke old.png\n", 2U}}) {
    write_shell(maps);
    Scene scene = shell().scene;
    value_of(process(scene, {.materials = bricks()}));
    value_of(save(scene, folder / "out.glb", {.strict = true}));
    EXPECT_THAT(value_of(load(folder / "out.glb")).scene.images, SizeIs(images));
  }
}

TEST_F(SetMaterials, ValuesComeAfterTheTexturesAndAnEmptyPathEmptiesASlot) {
  Model model = shell();
  const MaterialChange change{
      .values = {{"emissive", {0, 1, 0}}, {"ior", {2}}, {"normalScale", {3}}},
      .textures = {{TextureSlot::base_color, ""},
                   {TextureSlot::emissive, folder / "old.png"},
                   {TextureSlot::normal, folder / "old.png"}},
      .alpha_mode = AlphaMode::mask,
      .double_sided = true};

  ASSERT_TRUE(set_materials(model, {{name, change}}));

  const Material& material = model.scene.materials.at(0);
  ASSERT_THAT(material.textures, SizeIs(2));
  EXPECT_EQ(material.textures[0].strength, 3);
  EXPECT_EQ(material.emissive, (Vec3{0, 1, 0}));
  EXPECT_EQ(material.ior, 2);
  EXPECT_EQ(material.alpha_mode, AlphaMode::mask);
  EXPECT_TRUE(material.double_sided);
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST_F(SetMaterials, AMistakeIsNamedAndChangesNothing) {
  Model model = shell();
  const std::vector<Material> before = model.scene.materials;
  const auto error_for = [&](const std::string& material, const MaterialChange& change) {
    return to_string(error_of(set_materials(model, {{material, change}})));
  };

  EXPECT_THAT(error_for("Shell", {}), HasSubstr("name one that it has: 'ns:Shell.001'"));
  EXPECT_THAT(error_for(name, {.values = {{"roughness", {2}}}}), HasSubstr("001.roughness"));
  EXPECT_THAT(error_for(name, {.values = {{"baseColor", {1}}}}), HasSubstr("3 or 4 numbers"));
  EXPECT_THAT(error_for(name, {.values = {{"shine", {1}}}}), HasSubstr("001.shine"));
  EXPECT_THAT(error_for(name, {.textures = {{TextureSlot::base_color, folder / "old.png"},
                                            {TextureSlot::normal, folder / "no.png"}}}),
              HasSubstr("001.textures.normal"));
  EXPECT_EQ(model.scene.materials, before);
}

TEST_F(SetMaterials, AMissThatWasMergedIntoTheWarningOfAReplacedOneStillShows) {
  std::string obj = "mtllib shell.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n";
  std::string library;
  MaterialChanges changes;
  for (int i = 0; i < 102; ++i) {
    obj += fmt::format("usemtl m{}\nf 1 2 3\n", i);
    library += fmt::format("newmtl m{0}\nmap_Kd gone{0}.png\n", i);
    if (i < 101) changes[fmt::format("m{}", i)].textures[TextureSlot::base_color] = "";
  }
  folder.write("shell.obj", obj);
  folder.write("shell.mtl", library);
  Model model = shell();

  ASSERT_TRUE(set_materials(model, changes));

  ASSERT_THAT(model.warnings, SizeIs(1));
  EXPECT_EQ(detail_of<TextureMissing>(model.warnings[0]).path, "gone101.png");
}

}  // namespace
}  // namespace meshkiln::test
