#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "meshkiln/save.hpp"
#include "project/small_project.hpp"

namespace meshkiln::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Key;
using testing::Not;
using testing::SizeIs;

std::vector<std::string> changes_of(const ImportReport& report) {
  std::vector<std::string> lines;
  for (const AssetChange& change : report.sources.at(0).changes) {
    if (change.kind == AssetKind::scene) continue;
    lines.push_back(fmt::format("{} {}", name_of(change.change), change.key));
  }
  return lines;
}

/// The kiln sample, which tests edit and export again.
class Reexport : public testing::Test {
 protected:
  void SetUp() override {
    static_cast<void>(reimport());
    before = project.ids("kiln.glb");
  }

  ImportReport reimport() const {
    value_of(save(scene, project / "kiln.glb"));
    return project.import();
  }

  [[nodiscard]] std::string key(std::size_t mesh) const {
    return "mesh:" + scene.meshes[mesh].name;
  }

  void remove_last_mesh() {
    scene.meshes.pop_back();
    for (Node& node : scene.nodes) {
      if (node.mesh.value == scene.meshes.size()) node.mesh = {};
    }
  }

  SmallProject project;
  Scene scene = load_sample("kiln.glb").scene;
  Ids before;
};

TEST_F(Reexport, InsertingAPartChangesNoGuid) {
  scene.meshes.insert(scene.meshes.begin(),
                      load_text("a.obj", obj_text({{"Sign"}})).scene.meshes[0]);
  for (Node& node : scene.nodes) {
    if (node.mesh) ++node.mesh.value;
  }
  scene[scene.default_roots].nodes.push_back(scene.add(Node{.name = "Sign", .mesh = MeshIndex(0)}));
  EXPECT_THAT(changes_of(reimport()), ElementsAre("added mesh:Sign"));
  EXPECT_THAT(project.ids("kiln.glb"), IsSupersetOf(before));
}

TEST_F(Reexport, ReorderingLeavesTheSidecarAsItIs) {
  const std::string text = project.read("kiln.glb.meta.json");
  std::ranges::reverse(scene.meshes);
  std::ranges::reverse(scene.materials);
  for (Node& node : scene.nodes) {
    std::ranges::reverse(node.children);
    if (node.mesh) node.mesh = MeshIndex(scene.meshes.size() - 1 - node.mesh.value);
  }
  for (Mesh& mesh : scene.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      primitive.material = MaterialIndex(scene.materials.size() - 1 - primitive.material.value);
    }
  }
  EXPECT_EQ(reimport().sources[0].outcome, ImportOutcome::unchanged);
  EXPECT_EQ(project.read("kiln.glb.meta.json"), text);
}

TEST_F(Reexport, RenamingEverythingKeepsEveryGuid) {
  for (Mesh& mesh : scene.meshes) mesh.name += "_v2";
  for (Material& material : scene.materials) material.name += "_v2";
  for (Image& image : scene.images) image.name += "_v2";
  for (Node& node : scene.nodes) node.name += "_v2";
  scene.root_lists[0].name = "Yard";
  EXPECT_THAT(changes_of(reimport()), testing::Each(testing::StartsWith("renamed")));
  const Ids after = project.ids("kiln.glb");
  ASSERT_THAT(after, SizeIs(before.size()));
  for (const auto& [name, guid] : before) {
    EXPECT_EQ(after.at(name.starts_with("scene:") ? "scene:Yard" : name + "_v2"), guid);
  }
}

TEST_F(Reexport, WhenTwoPartsSwapNamesTheGuidsStayWithTheNames) {
  std::swap(scene.meshes[0].name, scene.meshes[1].name);
  EXPECT_THAT(changes_of(reimport()),
              testing::UnorderedElementsAre("changed " + key(0), "changed " + key(1)));
  EXPECT_EQ(project.ids("kiln.glb"), before);
}

TEST_F(Reexport, ARemovedPartRegainsItsGuid) {
  const Scene whole = scene;
  const std::string last = key(scene.meshes.size() - 1);
  remove_last_mesh();
  EXPECT_THAT(changes_of(reimport()), ElementsAre("removed " + last));
  EXPECT_EQ(project.sidecar("kiln.glb").removed.at(0).guid, before.at(last));

  scene = whole;
  EXPECT_THAT(changes_of(reimport()), ElementsAre("restored " + last));
  EXPECT_EQ(project.ids("kiln.glb"), before);
  EXPECT_THAT(project.sidecar("kiln.glb").removed, IsEmpty());
}

TEST_F(Reexport, AModelMovedWithItsSidecarKeepsItsIds) {
  project.move("kiln.glb", "yard/oven.glb");
  project.move("kiln.glb.meta.json", "yard/oven.glb.meta.json");
  EXPECT_EQ(project.import().sources[0].outcome, ImportOutcome::moved);
  EXPECT_EQ(project.ids("yard/oven.glb"), before);
}

TEST_F(Reexport, AModelMovedWithoutItsSidecarFetchesIt) {
  project.move("kiln.glb", "yard/oven.glb");
  project.write("other.obj", obj_text({{"Other"}}));
  EXPECT_EQ(project.import().sources[1].origin, "kiln.glb");
  EXPECT_EQ(project.ids("yard/oven.glb"), before);
  EXPECT_THAT(project.files(), Not(Contains("kiln.glb.meta.json")));
}

TEST_F(Reexport, AModelMovedAndEditedAtOnceFetchesItsSidecar) {
  project.remove("kiln.glb");
  remove_last_mesh();
  value_of(save(scene, project / "yard/oven.glb"));
  static_cast<void>(project.import());
  EXPECT_THAT(before, IsSupersetOf(project.ids("yard/oven.glb")));
}

TEST_F(Reexport, TwoHeirsToOneSidecarAreAmbiguous) {
  project.copy("kiln.glb", "a.glb");
  project.move("kiln.glb", "b.glb");
  const auto conflict = detail_of<AmbiguousSourceKey>(project.import().sources[0].error.value());
  EXPECT_THAT(conflict.conflicts, SizeIs(2));
  EXPECT_THAT(project.files(), ElementsAre("a.glb", "b.glb", "kiln.glb.meta.json"));
}

TEST_F(Reexport, ACopyWithItsSidecarGetsNewIdsAndKeepsItsSettings) {
  project.set("kiln.glb", R"({"weld": true})");
  for (const std::string copy : {"a.glb", "a/kiln.glb"}) {
    project.copy("kiln.glb", copy);
    project.copy("kiln.glb.meta.json", copy + ".meta.json");
    EXPECT_TRUE(
        detail_of<DuplicateGuid>(failure_of(project.import({.mode = ImportMode::check}))).copied);

    // Importing the copy alone finds the original too.
    EXPECT_EQ(project.import({}, copy).sources[0].outcome, ImportOutcome::copied);
    EXPECT_EQ(project.ids("kiln.glb"), before);
    EXPECT_NE(project.sidecar(copy).guid, project.sidecar("kiln.glb").guid);
    for (const auto& [name, guid] : project.ids(copy)) EXPECT_NE(guid, before.at(name));
    EXPECT_EQ(to_string(project.sidecar(copy).settings), R"({"weld":true})");
  }
}

TEST(Import, TheSamplesHaveAssetsOfEveryKind) {
  const SmallProject project;
  std::set<AssetKind> kinds;
  for (const char* name : {"robot.glb", "kiln.glb"}) {
    project.write(name, read_file(source_path(std::string("samples/") + name)));
    static_cast<void>(project.import());
    for (const Entry& entry : project.sidecar(name).assets) kinds.insert(entry.kind);
  }
  EXPECT_THAT(kinds, testing::ElementsAreArray(all_asset_kinds));
  EXPECT_THAT(project.ids("robot.glb"), Contains(Key("clip:Walk")));
}

TEST(Import, KeysDoNotComeFromTheFilesName) {
  const SmallProject project;
  project.write("boulder.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  static_cast<void>(project.import());
  EXPECT_THAT(project.ids("boulder.obj"), ElementsAre(Key("mesh:#1"), Key("scene:default")));
}

TEST(Import, AnImageFileIsOneTextureWithItsOwnSidecarAndFollowsAMove) {
  const SmallProject project;
  project.write("wood.png", png_text(1));
  project.write_textured("chair", "map_Kd wood.png");
  project.write_textured("props/table", "map_Kd ../wood.png", 2);
  EXPECT_THAT(project.import().images, SizeIs(1));
  const Ids wood = project.ids("wood.png");
  EXPECT_THAT(wood, ElementsAre(Key("texture:color")));
  EXPECT_THAT(project.ids("chair.obj"),
              ElementsAre(Key("material:Paint"), Key("mesh:Body"), Key("scene:default")));

  const auto check = [&] { return project.import({.mode = ImportMode::check}).sources[0].error; };
  project.remove("wood.png");
  EXPECT_EQ(check().value().code, Code::dangling_reference);
  project.write("oak.png", png_text(1));
  EXPECT_EQ(check().value().code, Code::meta_missing);
  project.edit("chair.mtl", "wood", "oak");
  project.edit("props/table.mtl", "wood", "oak");
  EXPECT_EQ(project.import().images.at(0).outcome, ImportOutcome::moved);
  EXPECT_EQ(project.ids("oak.png"), wood);
}

TEST(Import, ACopiedImageGetsNewIdsEvenBeforeAModelUsesIt) {
  const SmallProject project;
  project.write("wood.png", png_text(1));
  project.write_textured("chair", "map_Kd wood.png");
  static_cast<void>(project.import());
  const Guid wood = project.sidecar("wood.png").guid;
  project.copy("wood.png", "oak.png");
  project.copy("wood.png.meta.json", "oak.png.meta.json");
  EXPECT_EQ(project.import({.mode = ImportMode::check}).images.at(0).error.value().code,
            Code::duplicate_guid);
  EXPECT_EQ(project.import().images.at(0).outcome, ImportOutcome::copied);
  EXPECT_EQ(project.sidecar("wood.png").guid, wood);
  EXPECT_NE(project.sidecar("oak.png").guid, wood);
}

TEST(Import, ADryRunAndACheckWriteNothing) {
  const SmallProject project;
  project.write("house.obj", obj_text({{"Door", 1}, {"Roof", 2}, {"Wall", 3}}));
  EXPECT_EQ(failure_of(project.import({.mode = ImportMode::check})).code, Code::meta_missing);
  EXPECT_EQ(project.import({.mode = ImportMode::dry_run}).sources[0].outcome,
            ImportOutcome::created);
  EXPECT_THAT(project.files(), SizeIs(1));

  static_cast<void>(project.import());
  EXPECT_EQ(project.import({.mode = ImportMode::check}).first_error(), nullptr);
  project.write("house.obj", obj_text({{"Gate", 1}, {"Roof", 4}, {"Well", 5}}));
  const auto files = project.contents();
  EXPECT_THAT(changes_of(project.import({.mode = ImportMode::dry_run})),
              ElementsAre("renamed mesh:Gate", "changed mesh:Roof", "removed mesh:Wall",
                          "added mesh:Well"));
  EXPECT_THAT(
      detail_of<MetaMissing>(failure_of(project.import({.mode = ImportMode::check}))).outdated,
      HasSubstr("mesh:Gate"));
  EXPECT_EQ(project.contents(), files);
}

TEST(Import, AMoveIntoASubfolderIsRecordedSoThatACopyInTheOldPlaceIsOne) {
  const SmallProject project;
  project.write("meshkiln.json", "{}");
  project.write("rock.obj", obj_text({{"Rock"}}));
  project.import();
  const Ids ids = project.ids("rock.obj");
  for (const std::string name : {"rock.obj", "rock.obj.meta.json"}) {
    project.move(name, "props/" + name);
  }
  EXPECT_EQ(project.import().sources.at(0).outcome, ImportOutcome::moved);
  for (const std::string name : {"rock.obj", "rock.obj.meta.json"}) {
    project.copy("props/" + name, name);
  }
  project.import();
  EXPECT_EQ(project.ids("props/rock.obj"), ids);
  EXPECT_NE(project.ids("rock.obj"), ids);
}

TEST(Import, AConflictLeavesTheSidecarUntouched) {
  const SmallProject project;
  project.write("house.obj", obj_text({{"Door"}}));
  static_cast<void>(project.import());
  project.write("house.obj", obj_text({{"Left"}, {"Right"}}));
  const auto files = project.contents();
  EXPECT_EQ(failure_of(project.import()).code, Code::ambiguous_source_key);
  EXPECT_EQ(project.contents(), files);
}

TEST(Import, ACheckFindsRepeatedGuidsAndDanglingReferences) {
  const SmallProject project;
  project.write_textured("a", "", 1);
  project.write_textured("b", "", 2);
  static_cast<void>(project.import());
  const auto check = [&] { return project.import({.mode = ImportMode::check}); };
  const auto parent = [](const Guid& guid) {
    return fmt::format(R"({{"standardMaterialGuid": "{}"}})", to_string(guid));
  };
  project.set("a.obj", parent(project.ids("b.obj").at("material:Paint")));
  EXPECT_EQ(check().first_error(), nullptr);
  project.set("a.obj", parent(project.ids("b.obj").at("mesh:Body")));
  EXPECT_EQ(detail_of<DanglingReference>(failure_of(check())).from, "standardMaterialGuid");

  project.set("a.obj", "{}");
  project.edit("a.obj.meta.json", to_string(project.ids("a.obj").at("mesh:Body")),
               to_string(project.ids("b.obj").at("mesh:Body")));
  EXPECT_EQ(detail_of<DuplicateGuid>(failure_of(check())).owner, "b.obj");
}

TEST(Import, ALineThatAMergeHasDoubledIsADuplicateKey) {
  const SmallProject project;
  project.write("a.obj", obj_text({{"Door"}}));
  static_cast<void>(project.import());
  const std::string sound = project.read("a.obj.meta.json");
  const std::string door = to_string(project.ids("a.obj").at("mesh:Door"));
  project.edit("a.obj.meta.json", R"("assets": [)",
               R"("assets": [{"key": "mesh:Door", "kind": "mesh", "guid": ")" + door + "\"},");
  const auto conflict = detail_of<DuplicateSourceKey>(failure_of(project.import()));
  EXPECT_THAT(conflict.command, HasSubstr(door + "=none"));

  EXPECT_EQ(project.import({.mappings = {{door, "none"}}}, "a.obj").first_error(), nullptr);
  EXPECT_EQ(project.read("a.obj.meta.json"), sound);
}

TEST(Import, ASidecarLeftBehindByAMoveDoesNotTakeTheIdsBack) {
  const SmallProject project;
  project.write("a.obj", obj_text({{"Door"}}));
  static_cast<void>(project.import());
  const Ids before = project.ids("a.obj");
  const std::filesystem::path left = project / "a.obj.meta.json";
  std::filesystem::last_write_time(left,
                                   std::filesystem::last_write_time(left) - std::chrono::hours(1));
  project.move("a.obj", "z.obj");
  project.copy("a.obj.meta.json", "z.obj.meta.json");
  static_cast<void>(project.import());

  project.write("a.obj", obj_text({{"Window", 2}}));
  EXPECT_EQ(project.import().sources[0].outcome, ImportOutcome::copied);
  EXPECT_EQ(project.ids("z.obj"), before);
}

TEST(Import, ARemapFollowsItsRenamedMaterial) {
  const SmallProject project;
  project.write_textured("a", "");
  static_cast<void>(project.import());
  project.set("a.obj",
              fmt::format(R"({{"materialRemaps": {{"Paint": "{}"}}}})", to_string(new_guid())));
  project.edit("a.obj", "Paint", "Lacquer");
  project.edit("a.mtl", "Paint", "Lacquer");
  static_cast<void>(project.import());
  EXPECT_THAT(to_string(project.sidecar("a.obj").settings), HasSubstr(R"({"Lacquer":)"));
}

}  // namespace
}  // namespace meshkiln::test
