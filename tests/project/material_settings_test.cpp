// The setting "materials", its flag, and what it and "materialRemaps" excuse.

#include <fmt/core.h>

#include "meshkiln/load.hpp"
#include "meshkiln/project/parts.hpp"
#include "meshkiln/runtime/runtime.hpp"
#include "meshkiln/save.hpp"
#include "project/cook_lines.hpp"
#include "project/team.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class MaterialSettings : public testing::Test {
 protected:
  MaterialSettings() {
    project.write("meshkiln.json", "{}");
    project.write_textured("props/box", "map_Kd old.png");
    project.write("props/old.png", png_text(1));
    project.write("art/bricks.png", png_text(2));
    project.import();
  }

  void give(const std::string& path, const std::string& material = "Paint") const {
    project.set(box, fmt::format(R"({{"strict": true, "materials": {{"{}": {{"roughness": 0.25,
                                     "textures": {{"baseColor": "{}"}}}}}}}})",
                                 material, path));
  }

  [[nodiscard]] runtime::Handle<runtime::MaterialAsset> cooked(
      const std::string& key = "material:Paint") const {
    const CookReport report = project.cook();
    if (report.first_error() != nullptr) end_test(to_string(*report.first_error()));
    return value_of(value_of(runtime::Registry::open(report.catalog.string()))
                        .load<runtime::MaterialAsset>(project.ids(box).at(key)));
  }

  void expect_color_from(const std::string& image) const {
    const Guid used = cooked()->textures.at(0).texture->guid;
    EXPECT_EQ(used, project.ids(image).at("texture:color"));
  }

  const SmallProject project;
  const std::string box = "props/box.obj";
};

TEST_F(MaterialSettings, GiveValuesAndTheImagesOwnTextureAndChangeNoEntry) {
  project.write_textured("wall", "map_Kd art/bricks.png", 2);
  const std::vector<Entry> before = project.sidecar(box).assets;
  give("bricks.png");

  expect_color_from("art/bricks.png");

  EXPECT_EQ(cooked()->values.roughness, 0.25f);
  EXPECT_EQ(project.sidecar(box).assets, before);
  EXPECT_EQ(project.cook().textures_current, 1);
  EXPECT_THAT(problems_of(project), IsEmpty());
  EXPECT_EQ(cooked_files(project), cooked_alone(project));
}

TEST_F(MaterialSettings, APathGoesFromTheModelAndThenFromTheProjectFile) {
  project.write("props/bricks.png", png_text(3));
  give("art/bricks.png");
  expect_color_from("art/bricks.png");
  project.write("props/art/bricks.png", png_text(4));
  expect_color_from("props/art/bricks.png");
  give("../art/bricks.png");
  expect_color_from("art/bricks.png");
}

TEST_F(MaterialSettings, TheImageIsAnInputOfTheCook) {
  const Scratch elsewhere;
  const CookOptions cached{.cache = cache_at(elsewhere / "cache")};
  give("bricks.png");
  project.import();
  EXPECT_EQ(outcomes_of(project.cook(cached)), "cooked");
  EXPECT_EQ(outcomes_of(Checkout(project).cook(cached)), "cached");
  project.write("art/bricks.png", png_text(9));
  EXPECT_EQ(outcomes_of(Checkout(project).cook(cached)), "cooked");
  EXPECT_THAT(stale_of(project.cook()), ElementsAre("props/box.obj: art/bricks.png changed"));

  value_of(cook_part(project / box, {.out = elsewhere / "part", .depfile = elsewhere / "box.d"}));
  EXPECT_THAT(elsewhere.read("box.d"), HasSubstr("art/bricks.png.meta.json"));
}

TEST_F(MaterialSettings, FollowARenamedImageAndARenamedMaterial) {
  give("bricks.png");
  const Guid texture = cooked()->textures.at(0).texture->guid;
  project.set(box, R"({"materials": {"Paint": {"textures": {"baseColor": "bricks.png"}}}})");
  project.move("art/bricks.png", "art/wall.png");
  project.edit(box, "Paint", "Coat");
  project.edit("props/box.mtl", "Paint", "Coat");

  EXPECT_EQ(cooked("material:Coat")->textures.at(0).texture->guid, texture);
  EXPECT_TRUE(project.sidecar(box).settings.at("materials").contains("Coat"));
  EXPECT_THAT(stale_of(Checkout(project).cook({.frozen = true})),
              ElementsAre(HasSubstr("not cooked")));
}

TEST_F(MaterialSettings, AnImageThatCannotBeHadFailsTheSourceAndNamesTheSetting) {
  project.write(".secret/key.png", png_text(5));
  project.write("notes.png", "no picture");
  for (const auto& [path, code] : {std::pair{"none.png", Code::texture_missing},
                                   {".secret/key.png", Code::side_file_refused},
                                   {"notes.png", Code::texture_load_failed}}) {
    give(path);
    const auto sidecars = project.contents(".meta.json");
    const Diagnostic error = failure_of(project.cook());
    EXPECT_EQ(error.code, code);
    EXPECT_THAT(error.message, HasSubstr("materials.Paint.textures.baseColor"));
    EXPECT_EQ(project.contents(".meta.json"), sidecars);
  }
}

TEST_F(MaterialSettings, ANameWithoutAMaterialIsAnErrorInASidecarButNotForAllSources) {
  project.write("meshkiln.json", R"({"settings": {"materials": {
      "Other": {"textures": {"normal": "none.png"}}, "material:Paint": {"unlit": true}}}})");
  EXPECT_TRUE(cooked()->values.unlit);
  EXPECT_THAT(project.cook().standing_warnings(), IsEmpty());

  give("bricks.png", "Pant");
  const Diagnostic error = failure_of(project.import());
  EXPECT_EQ(error.code, Code::invalid_reference);
  EXPECT_THAT(error.hint, HasSubstr("'Paint'"));
}

TEST_F(MaterialSettings, ANameWithoutAMaterialIsAnErrorInAnOverrideThatNamesTheFile) {
  const auto misspell_for = [&](const std::string& files) {
    project.write("meshkiln.json", R"({"overrides": [{"files": [")" + files +
                                       R"("], "settings": {"materials": {"Pant": {}}}}]})");
    return project.import();
  };
  for (const char* files : {"props/box.obj", "Box.obj"}) {
    const Diagnostic error = failure_of(misspell_for(files));
    EXPECT_EQ(error.code, Code::invalid_reference);
    EXPECT_THAT(error.where.file, testing::EndsWith("meshkiln.json"));
    EXPECT_EQ(error.where.pointer, "/overrides/0/settings/materials");
  }
  for (const char* files : {"props", "props/", "*.obj", "props/bo?.obj", "other/box.obj"}) {
    misspell_for(files);
    EXPECT_EQ(project.cook().count(CookOutcome::failed), 0) << files;
  }
}

TEST_F(MaterialSettings, OtherToolsNamesForTheBaseColorLeadToIt) {
  for (const std::string slot : {"diffuse", "albedo", "diffuseMap"}) {
    project.set(box, R"({"materials": {"Paint": {"textures": {")" + slot + R"(": "a.png"}}}})");
    EXPECT_EQ(failure_of(project.import()).hint, "did you mean 'baseColor'?") << slot;
  }
  project.set(box, R"({"materials": {"Paint": {"textures": {"diffuseTrans": "a.png"}}}})");
  EXPECT_EQ(failure_of(project.import()).hint, "did you mean 'diffuseTransmission'?");
}

TEST_F(MaterialSettings, AreOfferedForAMissingTexture) {
  project.remove("props/old.png");
  const Diagnostic error = failure_of(project.cook());

  EXPECT_EQ(error.code, Code::texture_missing);
  EXPECT_THAT(error.hint, HasSubstr(R"("materials")"));
}

TEST_F(MaterialSettings, AReplacedOrRemappedTextureThatIsGoneOrBrokenIsNoFault) {
  project.write_textured("plain", "", 2);
  project.cook();
  const std::string remap =
      fmt::format(R"({{"strict": true, "materialRemaps": {{"Paint": "{}"}}}})",
                  to_string(project.ids("plain.obj").at("material:Paint")));
  for (const std::string& contents :
       {std::string("junk"), png_text(1).substr(0, 60), std::string()}) {
    project.write("props/old.png", contents);
    if (contents.empty()) project.remove("props/old.png");
    project.set(box, "{}");
    EXPECT_NE(project.cook().first_error(), nullptr);
    give("bricks.png");
    EXPECT_THAT(stale_of(project.cook()), ElementsAre(testing::StartsWith(box + ": ")));
    project.set(box, remap);
    const CookReport report = project.cook();
    EXPECT_THAT(stale_of(report), ElementsAre(box + ": settings changed"));
    EXPECT_THAT(report.sources.at(1).warnings, IsEmpty());
  }
}

TEST_F(MaterialSettings, AMaterialThatIsRemappedToItselfStillNeedsItsTexture) {
  project.set(box, fmt::format(R"({{"materialRemaps": {{"Paint": "{}"}}}})",
                               to_string(project.ids(box).at("material:Paint"))));
  project.remove("props/old.png");
  EXPECT_EQ(failure_of(project.cook()).code, Code::texture_missing);
}

TEST_F(MaterialSettings, AnEmbeddedTextureKeepsItsIdWhenItIsReplaced) {
  value_of(save(value_of(load(project / box)).scene, project / "packed.glb"));
  project.cook();
  const Ids before = project.ids("packed.glb");
  project.set("packed.glb", R"({"strict": true,
      "materials": {"Paint": {"textures": {"baseColor": "bricks.png"}}}})");

  const CookReport report = project.cook();

  EXPECT_THAT(stale_of(report), ElementsAre("packed.glb: settings changed"));
  EXPECT_THAT(report.warnings, IsEmpty());
  EXPECT_EQ(project.ids("packed.glb"), before);
}

TEST_F(MaterialSettings, TheFlagSetsMembersAndNamesAMistake) {
  project.remove("props/old.png");
  project.edit(box, "Paint", "a:Paint.1");
  project.edit("props/box.mtl", "Paint", "a:Paint.1");
  const auto convert = [&](const std::string& flags) {
    return project.shell("meshkiln convert props/box.obj out.glb --strict --material " + flags);
  };

  const Outcome done = convert(
      "a:Paint.1:textures.baseColor=art/bricks.png --material a:Paint.1:baseColor=1,0.5,0 "
      "--material a:Paint.1:doubleSided=true --material a:Paint.1:metallic=0.5");

  ASSERT_EQ(done.err, "");
  const Material material = value_of(load(project / "out.glb")).scene.materials.at(0);
  EXPECT_EQ(material.base_color, (Vec4{1, 0.5f, 0, 1}));
  EXPECT_EQ(material.metallic, 0.5f);
  EXPECT_TRUE(material.double_sided);
  EXPECT_NE(material.texture(TextureSlot::base_color), nullptr);
  EXPECT_THAT(convert("a:Paint.1:metallic=0").err, HasSubstr("error[texture-missing]"));
  EXPECT_THAT(convert("Paint:metallic=0").err, HasSubstr("error[invalid-reference]"));
  EXPECT_THAT(convert("Paint:metalic=0").err, HasSubstr(", metallic, "));
  EXPECT_THAT(convert("Paint:metallic=2").err, HasSubstr("from 0 to 1"));
  EXPECT_THAT(convert("Paint").err, HasSubstr("NAME:MEMBER=VALUE"));
}

}  // namespace
}  // namespace meshkiln::test
