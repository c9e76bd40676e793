// How a cook finds a model's textures, and what it does about those that are nowhere.

#include <fmt/core.h>

#include "meshkiln/load.hpp"
#include "meshkiln/project/parts.hpp"
#include "meshkiln/save.hpp"
#include "project/cook_lines.hpp"
#include "project/team.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::Pair;
using testing::SizeIs;

class ProjectTextures : public testing::Test {
 protected:
  ProjectTextures() { project.write_textured("props/chair/chair", R"(map_Kd D:\old\wood.png)"); }

  /// The warnings of a cook of the project that must succeed, and agree with one of a checkout.
  [[nodiscard]] std::vector<std::string> warnings() const {
    const CookReport report = project.cook();
    if (report.first_error() != nullptr) end_test(to_string(*report.first_error()));
    EXPECT_EQ(cooked_files(project), cooked_alone(project));
    EXPECT_THAT(stale_of(project.cook()), IsEmpty());
    std::vector<std::string> messages;
    for (const Diagnostic& warning : report.sources.at(0).warnings) {
      messages.push_back(warning.message);
    }
    return messages;
  }

  static std::vector<std::string> took(const std::string& path) {
    return {fmt::format("took '{}' for 'wood.png'", path)};
  }

  [[nodiscard]] SideFileRecord record() const { return project.sidecar(chair).side_files; }

  /// Leaves the sidecar as release 0.1.0 wrote it.
  void forget_record() const {
    Sidecar sidecar = project.sidecar(chair);
    sidecar.side_files = {};
    project.write(sidecar_path(chair), to_string(sidecar));
  }

  const SmallProject project;
  const std::string chair = "props/chair/chair.obj";
  const std::vector<std::string> not_found{
      "material 'Paint', base_color: 'wood.png' was not found"};
};

TEST_F(ProjectTextures, EachBetterMatchMakesTheSourceStaleAndPassesTheCacheBy) {
  const Scratch cache;
  const CookOptions cached{.cache = cache_at(cache.text())};
  EXPECT_EQ(warnings(), not_found);
  std::uint8_t shade = 0;
  for (const char* better :
       {"art/wood.jpg", "art/a/b/WOOD.png", "art/wood.png", "props/a/b/c/wood.png",
        "props/chair/wood.jpg", "props/chair/a/wood.png"}) {
    EXPECT_EQ(outcomes_of(Checkout(project).cook(cached)), "cooked");
    EXPECT_EQ(outcomes_of(Checkout(project).cook(cached)), "cached");
    project.write(better, png_text(++shade));
    EXPECT_EQ(outcomes_of(Checkout(project).cook(cached)), "cooked") << better;
    EXPECT_EQ(warnings(), took(better));
    project.edit(chair, "o Body", "o Body ");
    project.import();
  }
  project.cook();
  project.write("farther/wood.png", png_text(99));
  EXPECT_THAT(stale_of(project.cook()), IsEmpty());
}

TEST_F(ProjectTextures, ATieIsNotGuessedUntilThePicturesAreTheSame) {
  project.write("a/wood.png", png_text(1));
  project.write("b/wood.png", png_text(2));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("'a/wood.png' and 'b/wood.png' are equally near")));
  project.write("b/wood.png", png_text(1));
  EXPECT_EQ(warnings(), took("a/wood.png"));
}

TEST_F(ProjectTextures, RenamingTheWrongPictureEndsATie) {
  project.write("a/wood.png", png_text(1));
  project.write("b/wood.png", png_text(2));
  project.cook();
  project.move("b/wood.png", "b/oak.png");
  EXPECT_EQ(warnings(), took("a/wood.png"));
}

TEST_F(ProjectTextures, AFolderOrOneModelIsCookedWithTheWholeIndex) {
  project.write("meshkiln.json", "{}");
  project.write("art/wood.png", png_text(1));
  project.write("empty/.keep", "");
  EXPECT_EQ(outcomes_of(value_of(cook(project / "props"))), "cooked");
  EXPECT_EQ(warnings(), took("art/wood.png"));

  const Scratch part;
  value_of(cook_part(project / chair, {.out = part / "out", .depfile = part / "inputs.d"}));
  EXPECT_EQ(cooked_files(part.path() / "out"), cooked_files(project));
  EXPECT_THAT(part.read("inputs.d"), HasSubstr("/empty:"));
}

TEST_F(ProjectTextures, AProjectWithinAnotherSearchesOnlyItself) {
  project.write("props/meshkiln.json", "{}");
  project.write("art/wood.png", png_text(1));
  project.write("props/.old/wood.png", png_text(1));
  EXPECT_EQ(warnings(), not_found);
}

TEST_F(ProjectTextures, ARecordedTextureThatTurnsUpMustThenStay) {
  EXPECT_EQ(warnings(), not_found);
  EXPECT_THAT(record().missing.value(), ElementsAre(R"(D:\old\wood.png)"));
  project.edit("props/chair/chair.mtl", R"(D:\old)", "/home/new");
  EXPECT_EQ(warnings(), not_found);

  project.write("art/wood.png", png_text(1));
  EXPECT_EQ(warnings(), took("art/wood.png"));
  EXPECT_THAT(record().missing.value(), IsEmpty());
  project.remove("art");
  project.import();
  EXPECT_EQ(failure_of(project.cook()).code, Code::texture_missing);
  EXPECT_EQ(failure_of(Checkout(project).cook()).code, Code::texture_missing);
}

TEST_F(ProjectTextures, OnlyTheFirstImportExcusesATextureAndNeverUnderStrict) {
  project.import();
  project.set(chair, R"({"strict": true})");
  EXPECT_EQ(failure_of(project.cook()).code, Code::texture_missing);
  project.set(chair, "{}");
  project.edit("props/chair/chair.mtl", "Kd 1 1 1", "map_Ke glow.png");
  EXPECT_THAT(failure_of(project.cook()).message, HasSubstr("glow.png"));
}

TEST_F(ProjectTextures, AMissAmongHundredsOfRecordedOnesStillFails) {
  std::string library;
  std::string model = "mtllib chair.mtl\n";
  for (int i = 0; i < 120; ++i) {
    library += fmt::format("newmtl M{0}\nmap_Kd t{0}.png\n", i);
    model += fmt::format("usemtl M{}\n{}", i, obj_text({{"Body", i + 1}}));
  }
  project.write("props/chair/chair.mtl", library);
  project.write(chair, model);
  project.write("props/chair/t119.png", png_text(1));
  EXPECT_EQ(project.cook().first_error(), nullptr);
  project.remove("props/chair/t119.png");
  EXPECT_THAT(failure_of(project.cook()).message, HasSubstr("t119.png"));
}

TEST_F(ProjectTextures, AGltfMayLackNone) {
  project.write("props/chair/wood.png", png_text(1));
  const Model model = value_of(load(project / chair));
  ASSERT_TRUE(save(model.scene, project / "chair.gltf"));
  project.remove("props");
  for (const auto& image : project.contents(".png")) project.remove(image.first);
  EXPECT_EQ(failure_of(project.cook()).code, Code::texture_missing);
}

TEST_F(ProjectTextures, AnOldSidecarGetsARecordIfItsSourceHasNeverHadTheTexture) {
  project.import();
  forget_record();
  const Ids ids = project.ids(chair);
  EXPECT_EQ(failure_of(project.cook({.frozen = true})).code, Code::meta_missing);
  EXPECT_EQ(warnings(), not_found);
  EXPECT_THAT(record().missing.value(), SizeIs(1));
  EXPECT_EQ(project.ids(chair), ids);
}

TEST_F(ProjectTextures, AnOldSidecarDoesNotExcuseATextureThatDisappears) {
  project.write("props/chair/wood.png", png_text(1));
  project.import();
  forget_record();
  project.cook();
  project.remove("props/chair/wood.png");
  EXPECT_EQ(failure_of(Checkout(project).cook()).code, Code::texture_missing);
  project.remove("props/chair/wood.png.meta.json");
  EXPECT_EQ(failure_of(project.cook()).code, Code::texture_missing);
}

TEST_F(ProjectTextures, AnotherModelsPictureDoesNotStandInForADeletedOne) {
  project.write("props/chair/wood.png", png_text(1));
  project.write("props/table/wood.png", png_text(2));
  project.cook();
  project.remove("props/chair/wood.png");
  EXPECT_THAT(failure_of(project.cook()).hint, HasSubstr("props/table/wood.png"));
  project.remove("props/chair/wood.png.meta.json");
  EXPECT_EQ(warnings(), took("props/table/wood.png"));
}

TEST_F(ProjectTextures, NorForADeletedOneThatWasFoundByName) {
  project.write("meshkiln.json", "{}");
  project.write("props/chair/maps/wood.png", png_text(1));
  project.write_textured("props/table/table", "map_Kd wood.png", 2);
  project.write("props/table/wood.png", png_text(2));
  project.cook();
  project.remove("props/chair/maps/wood.png");
  EXPECT_THAT(failure_of(project.cook()).hint, HasSubstr("props/table/wood.png"));
  project.remove("props/chair/maps/wood.png.meta.json");
  EXPECT_EQ(warnings(), took("props/table/wood.png"));
}

TEST_F(ProjectTextures, AFartherDeletedPictureIsOfNoConcern) {
  project.write("props/chair/maps/wood.png", png_text(1));
  project.write_textured("props/table/table", "map_Kd wood.png", 2);
  project.write("props/table/wood.png", png_text(2));
  project.import();
  project.edit("props/table/table.mtl", "map_Kd wood.png", "");
  project.remove("props/table/wood.png");
  EXPECT_EQ(warnings(), took("props/chair/maps/wood.png"));
}

TEST_F(ProjectTextures, ALibraryMayMoveButNoOtherStandsInForIt) {
  project.write("props/chair/chair.mtl", "newmtl Paint\nKd 0 1 0\n");
  project.write("old/chair.mtl", "newmtl Paint\nKd 1 0 0\n");
  project.cook();
  project.move("props/chair/chair.mtl", "chair.txt");
  EXPECT_THAT(failure_of(project.cook()).message, HasSubstr("'old/chair.mtl' has its name"));

  project.move("chair.txt", "props/libraries/chair.mtl");
  EXPECT_THAT(warnings(), ElementsAre("took 'props/libraries/chair.mtl' for 'chair.mtl'"));
  project.edit("props/libraries/chair.mtl", "0 1 0", "0 0 1");
  EXPECT_EQ(project.cook().sources.at(0).warnings.at(0).hint,
            "check that it is the right material library");
  project.remove("props/libraries");
  EXPECT_EQ(failure_of(project.cook()).code, Code::material_library_missing);
  EXPECT_EQ(failure_of(Checkout(project).cook()).code, Code::material_library_missing);
}

TEST_F(ProjectTextures, TheRecordOutlivesAChangeOfEncoding) {
  project.write("props/chair/chair.mtl",
                "newmtl Paint\nmap_Kd \xC3\xBB\xD3\xD0.png\nmap_Ke \xB2\xC4\xD6\xCA.png\n");
  project.write("props/chair/²ÄÖÊ.png", png_text(1));
  project.cook();
  project.move("props/chair/²ÄÖÊ.png", "art/glow.png");
  project.cook();
  project.set(chair, R"({"encoding": "gbk"})");
  EXPECT_THAT(warnings(), SizeIs(2));
  EXPECT_THAT(record().missing.value(), ElementsAre("没有.png"));
  EXPECT_THAT(record().renamed, ElementsAre(Pair("材质.png", "art/glow.png")));
}

TEST_F(ProjectTextures, TheRestOfARecordedSetOfTilesStaysRecorded) {
  project.write("props/chair/chair.mtl", "newmtl Paint\nmap_Kd wood.<UDIM>.png\n");
  project.write(chair,
                "mtllib chair.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\nvt 1 0\nvt 1 1\n"
                "vt 2 0\nusemtl Paint\nf 1/1 2/2 3/3\nf 1/2 2/4 4/3\n");
  project.cook();
  project.write("props/chair/wood.1001.png", png_text(1));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("'wood.1002.png' was not found")));
  EXPECT_THAT(record().missing.value(), ElementsAre("wood.1002.png"));
  project.remove("props/chair/wood.1001.png");
  EXPECT_EQ(failure_of(project.cook()).code, Code::texture_missing);
}

TEST_F(ProjectTextures, WhatARecordedLibraryLacksIsRecordedWhenItTurnsUp) {
  project.move("props/chair/chair.mtl", "chair.txt");
  project.cook();
  project.move("chair.txt", "props/chair/chair.mtl");
  EXPECT_EQ(warnings(), not_found);
  EXPECT_THAT(record().missing.value(), ElementsAre(R"(D:\old\wood.png)"));
}

TEST_F(ProjectTextures, ARenamedTextureIsFollowedByItsContentAndKeepsItsId) {
  project.write("props/chair/wood.png", png_text(1));
  project.write("props/table/wood.png", png_text(2));
  project.cook();
  const Ids ids = project.ids("props/chair/wood.png");

  project.move("props/chair/wood.png", "art/oak.png");
  project.remove(".cooked");
  EXPECT_EQ(warnings(), took("art/oak.png"));
  project.move("art/oak.png", "art/ash.png");
  project.move("art/oak.png.meta.json", "art/ash.png.meta.json");
  EXPECT_EQ(failure_of(project.cook({.frozen = true})).code, Code::meta_missing);
  EXPECT_EQ(warnings(), took("art/ash.png"));
  project.write("art/ash.png", png_text(3));
  EXPECT_EQ(warnings(), took("art/ash.png"));
  EXPECT_EQ(project.ids("art/ash.png"), ids);
  EXPECT_THAT(record().renamed, ElementsAre(Pair(R"(D:\old\wood.png)", "art/ash.png")));

  project.edit("props/chair/chair.mtl", R"(D:\old\wood.png)", "../../art/ash.png");
  EXPECT_THAT(warnings(), IsEmpty());
  EXPECT_THAT(record().renamed, IsEmpty());
}

TEST_F(ProjectTextures, AMovedTextureNeedsNoRecord) {
  project.write("props/chair/wood.png", png_text(1));
  project.cook();
  project.move("props/chair/wood.png", "art/wood.png");
  EXPECT_EQ(warnings(), took("art/wood.png"));
  EXPECT_THAT(record().renamed, IsEmpty());
}

TEST_F(ProjectTextures, AnImageInAPackedMapIsFollowedThroughTheLastCook) {
  project.edit("props/chair/chair.mtl", "map_Kd", "map_Pr");
  project.write("props/chair/wood.png", png_text(1));
  project.cook();
  ASSERT_THAT(project.contents(".png.meta.json"), IsEmpty());
  project.move("props/chair/wood.png", "art/rough.png");
  EXPECT_EQ(warnings(), took("art/rough.png"));
}

TEST_F(ProjectTextures, ALibraryIsRecordedAndThenFoundUnlessItIsAnotherModels) {
  project.remove("props/chair/chair.mtl");
  project.write_textured("stools/chair", "", 2);
  EXPECT_THAT(warnings(), ElementsAre("material library 'chair.mtl' was not found"));
  EXPECT_THAT(record().missing.value(), ElementsAre("chair.mtl"));
  project.write("art/libraries/chair.mtl", "newmtl Paint\nKd 1 0 0\n");
  EXPECT_THAT(warnings(), ElementsAre("took 'art/libraries/chair.mtl' for 'chair.mtl'"));
  project.remove("art");
  EXPECT_EQ(failure_of(project.cook()).code, Code::material_library_missing);
}

TEST_F(ProjectTextures, TheRecordIsRecoveredFromAReceipt) {
  project.cook();
  project.remove(sidecar_path(chair));
  project.remove(".cooked/.sidecars");
  EXPECT_EQ(project.cook().first_error(), nullptr);
  EXPECT_THAT(record().missing.value(), ElementsAre(R"(D:\old\wood.png)"));
}

TEST_F(ProjectTextures, AStrayLineOrAMissingTextureNeedsNoUvs) {
  project.write(chair, project.read(chair) + "l 1 2\n");
  project.write("props/chair/wood.png", png_text(1));
  project.write_textured("stool", "map_Kd gone.png", 2);
  project.edit("stool.obj", "f -3/1 -2/2 -1/3", "f 1 2 3");
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(ProjectTextures, WritersDoNotWarnOfAMissingTextureAgain) {
  for (const char* name : {"out.glb", "out.obj"}) {
    const Outcome run = project.shell(fmt::format("meshkiln convert {} {}", chair, name));
    EXPECT_THAT(run.err, HasSubstr("texture-missing"));
    EXPECT_THAT(run.err, Not(HasSubstr("feature-dropped")));
  }
}

}  // namespace
}  // namespace meshkiln::test
