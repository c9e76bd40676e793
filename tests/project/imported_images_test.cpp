// Images that are cooked although no model uses them.

#include "meshkiln/project/parts.hpp"
#include "meshkiln/runtime/runtime.hpp"
#include "project/cook_lines.hpp"
#include "project/team.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class ImportedImages : public testing::Test {
 protected:
  ImportedImages() {
    project.write("meshkiln.json", "{}");
    project.write(icon, png_text(1));
    project.write("unused.png", png_text(2));
    project.import({}, icon);
  }

  [[nodiscard]] runtime::Registry registry() const {
    return value_of(runtime::Registry::open(project / ".cooked/catalog.json"));
  }
  [[nodiscard]] Guid id(const std::string& key = "texture:color") const {
    return project.ids(icon).at(key);
  }

  const SmallProject project;
  const std::string icon = "ui/icon.png";
};

TEST_F(ImportedImages, LoadByGuidWithTheUseAndSettingsOfTheirSidecar) {
  EXPECT_THAT(problems_of(project), ElementsAre(HasSubstr("not been cooked")));
  EXPECT_THAT(stale_of(project.cook()), ElementsAre("ui/icon.png: not cooked before"));
  EXPECT_TRUE(value_of(registry().load<runtime::TextureAsset>(id()))->srgb);
  EXPECT_THAT(value_of(registry().entries()), SizeIs(1));
  EXPECT_THAT(stale_of(project.cook()), IsEmpty());

  project.set(icon, R"({"use": "data", "textures": {"mips": false}})");
  EXPECT_EQ(failure_of(project.cook({.frozen = true})).code, Code::meta_missing);
  project.cook();

  const auto texture = value_of(registry().load<runtime::TextureAsset>(id("texture:data")));
  EXPECT_FALSE(texture->srgb);
  EXPECT_THAT(texture->mips, SizeIs(1));
  EXPECT_THAT(problems_of(project), IsEmpty());
  project.write(icon, png_text(3));
  EXPECT_EQ(value_of(lookup(id("texture:data"), {.project = project.path()})).asset.cook,
            CookState::stale);
}

TEST_F(ImportedImages, ShareTheirTextureWithModelsAndOutlastThem) {
  const Guid guid = id();
  project.write_textured("box", "map_Kd ui/icon.png");
  EXPECT_EQ(project.cook().textures_cooked, 1);
  project.edit("box.mtl", "map_Kd ui/icon.png", "");
  project.cook();
  EXPECT_TRUE(registry().load<runtime::TextureAsset>(guid));

  project.set(icon, "{}");
  project.cook();
  EXPECT_FALSE(registry().load<runtime::TextureAsset>(guid));
}

TEST_F(ImportedImages, KeepTheirPackWhenTheyFailOrAnotherFolderIsCooked) {
  const Guid guid = id();
  project.write_textured("props/box", "");
  project.cook();
  value_of(cook(project / "props"));
  EXPECT_TRUE(registry().load<runtime::TextureAsset>(guid));

  project.write(icon, "junk");
  EXPECT_EQ(failure_of(project.cook()).code, Code::texture_load_failed);
  project.edit(sidecar_path(icon), "\"color\"", "\"colour\"");
  EXPECT_THAT(failure_of(project.cook()).message, HasSubstr("color, data, normal"));
  project.edit(sidecar_path(icon), "{", "");
  EXPECT_EQ(failure_of(project.cook()).code, Code::syntax_error);
  EXPECT_TRUE(registry().load<runtime::TextureAsset>(guid));
}

TEST_F(ImportedImages, KeepTheirIdThroughAMoveAndALostSidecar) {
  const Guid guid = id();
  project.cook();
  project.remove(sidecar_path(icon));
  EXPECT_EQ(outcomes_of(project.cook()).substr(0, 6), "cooked");
  project.move(icon, "hud/sign.png");
  EXPECT_THAT(stale_of(project.cook()), ElementsAre("hud/sign.png: moved from ui/icon.png"));
  EXPECT_TRUE(registry().load<runtime::TextureAsset>(guid));
}

TEST_F(ImportedImages, CookAloneMergeAndComeFromTheCache) {
  const Scratch work;
  const CookOptions cached{.cache = cache_at(work / "cache")};
  EXPECT_EQ(outcomes_of(project.cook(cached)), "cooked");
  EXPECT_EQ(outcomes_of(Checkout(project).cook(cached)), "cached");

  const PartOptions part{.out = work / "part", .depfile = work / "icon.d"};
  EXPECT_EQ(outcomes_of(value_of(cook_part(project / icon, part))), "cooked");
  EXPECT_EQ(outcomes_of(value_of(cook_part(project / icon, part))), "current");
  EXPECT_THAT(work.read("icon.d"), HasSubstr("icon.png.meta.json"));
  value_of(merge_parts({&part.out, 1}, {.out = work / "all"}));
  EXPECT_EQ(cooked_files(work.path() / "all"), cooked_files(project));
  EXPECT_EQ(failure_of(value_of(cook_part(project / "unused.png", {.out = work / "other"}))).code,
            Code::meta_missing);
}

TEST_F(ImportedImages, AFolderIsImportedOnlyWithAUse) {
  project.import();
  EXPECT_THAT(project.contents(".meta.json"), SizeIs(1));
  EXPECT_EQ(project.shell("meshkiln import . --use normal").status, 0);
  EXPECT_EQ(project.sidecar("unused.png").settings.at("use"), "normal");
  EXPECT_EQ(error_of(import_sources(project / icon, {.use = "colour"})).code,
            Code::invalid_argument);
}

TEST_F(ImportedImages, APatternImportsThemAndExcludeLeavesThemOut) {
  project.write("meshkiln.json", R"({"settings": {"exclude": ["ui"]},
      "overrides": [{"files": ["unused.*"], "settings": {"use": "data"}}]})");
  EXPECT_THAT(stale_of(project.cook()), ElementsAre("unused.png: new"));
  const Scratch work;
  EXPECT_THAT(value_of(cook_part(project / icon, {.out = work / "part"})).excluded, SizeIs(1));
}

TEST_F(ImportedImages, AnotherProjectDoesNotReplaceTheirOutput) {
  project.cook();
  const SmallProject other;
  other.write_textured("box", "");
  EXPECT_EQ(error_of(cook(other.path(), {.out = project / ".cooked"})).code,
            Code::overwrite_refused);
}

TEST(UseOfAModel, IsRefusedInItsOwnSidecarAlone) {
  const SmallProject project;
  project.write("box.obj", obj_text({{"Box"}}));
  project.write("meshkiln.json",
                R"({"overrides": [{"files": ["*"], "settings": {"use": "data"}}]})");
  EXPECT_EQ(project.cook().count(CookOutcome::failed), 0);

  project.set("box.obj", R"({"use": "color"})");
  const Diagnostic error = failure_of(project.cook());
  EXPECT_EQ(error.code, Code::unknown_setting);
  EXPECT_EQ(error.where.pointer, "/settings/use");
}

}  // namespace
}  // namespace meshkiln::test
