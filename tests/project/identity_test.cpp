#include <fmt/core.h>

#include <set>

#include "project/history.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

std::vector<std::string> keys_of(const Scene& scene) {
  std::vector<std::string> keys;
  for (const AssetId& id : History().import(scene)) keys.push_back(id.key);
  return keys;
}

TEST(Keys, AnUnnamedMeshTakesItsNodesNameAndDuplicatesTheShortestPath) {
  EXPECT_THAT(
      keys_of(scene_of({{"Door"},
                        {"", 2, "Roof"},
                        {"Wheel", 3, "Wheel", "Left"},
                        {"Wheel", 4, "Hub", "Front"},
                        {"Wheel", 5, "Hub", "Back"},
                        {"Wheel", 6},
                        {"", 7},
                        {"", 8}})),
      ElementsAre("mesh:Door", "mesh:Roof", "mesh:Left/Wheel", "mesh:Front/Hub/Wheel",
                  "mesh:Back/Hub/Wheel", "mesh:/Wheel", "mesh:#1", "mesh:#2", "scene:default"));
}

TEST(Keys, NamesThatLookLikePathsOrLabelsStillGiveDistinctKeys) {
  EXPECT_THAT(
      keys_of(scene_of({{"A/W"}, {"W", 2, "A"}, {"W", 3, "B"}, {"X#1"}, {"X", 4}, {"X", 5}})),
      ElementsAre("mesh:A/W", "mesh:W#1", "mesh:B/W", "mesh:X#1", "mesh:X#2", "mesh:X#3",
                  "scene:default"));
}

TEST(Keys, AnUnnamedImageTakesItsMaterialAndSlotAndEachUseIsATexture) {
  Scene scene;
  const auto texture = [&](std::string name, std::uint8_t shade) {
    const ImageIndex image =
        scene.add(Image{.name = std::move(name), .data = to_bytes(png_text(shade))});
    return scene.add(Texture{.image = image});
  };
  const TextureIndex nameless = texture("", 1);
  const TextureIndex named = texture("grain", 2);
  const TextureIndex same_image = scene.add(Texture{.image = scene[nameless].image});
  scene.add(Material{.name = "Wood",
                     .textures = {{TextureSlot::base_color, nameless},
                                  {TextureSlot::normal, named},
                                  {TextureSlot::occlusion, named},
                                  {TextureSlot::emissive, same_image}}});
  EXPECT_THAT(keys_of(scene),
              ElementsAre("material:Wood", "texture:Wood/base_color", "texture:Wood/normal/grain",
                          "texture:Wood/occlusion/grain"));
}

TEST(Keys, SkinsWithJointsInCommonShareASkeleton) {
  Scene scene;
  const NodeIndex arm = scene.add(Node{.name = "Arm"});
  const NodeIndex hips = scene.add(Node{.name = "Hips", .children = {arm}});
  const NodeIndex tail = scene.add(Node{.name = "Tail"});
  scene.skins = {
      {"Body", {arm, hips}, {{}, {}}}, {"Cat", {tail}, {{}}}, {"Coat", {hips, arm}, {{}, {}}}};
  const AssetList list = list_assets(scene);
  EXPECT_THAT(list.skeleton_of_skin, ElementsAre(0, 1, 0));
  EXPECT_THAT(list.skeletons[0].joints, ElementsAre(hips, arm));
  EXPECT_THAT(keys_of(scene),
              ElementsAre("skeleton:Hips", "skeleton:Tail", "skin:Body", "skin:Cat", "skin:Coat"));
}

TEST(Keys, ALongChainOfEqualNamesGetsShortKeys) {
  Scene scene = scene_of(std::vector<Piece>(300, {"Link"}));
  for (std::size_t i = 1; i < scene.nodes.size(); ++i) scene.nodes[i - 1].children = {NodeIndex(i)};
  scene.root_lists[0].nodes = {NodeIndex(0)};
  const std::vector<std::string> keys = keys_of(scene);
  EXPECT_THAT(std::set(keys.begin(), keys.end()), SizeIs(301));
  EXPECT_THAT(keys, testing::Each(SizeIs(testing::Lt(200))));
}

TEST(Matching, ANewGuidFollowsFromTheSourceAndTheKey) {
  History history;
  EXPECT_EQ(history.guids({{"Door"}})[0], derive_guid(history.sidecar().guid, "mesh:Door"));
}

TEST(Matching, ANewcomerUnderARenamedAssetsOldNameGetsAGuidOfItsOwn) {
  History history;
  const Guid door = history.guids({{"Door", 1}})[0];
  EXPECT_EQ(history.guids({{"Gate", 1}})[0], door);
  EXPECT_THAT(history.guids({{"Door", 2}, {"Gate", 1}}), ElementsAre(testing::Ne(door), door));
}

TEST(Matching, ANamesakeDoesNotTakeTheGuid) {
  History history;
  const Guid wheel = history.guids({{"Wheel", 1, "Wheel", "Car"}})[0];
  EXPECT_THAT(history.guids({{"Wheel", 1}, {"Wheel", 1, "Wheel", "Car"}}),
              ElementsAre(testing::Ne(wheel), wheel));
}

TEST(Matching, ADifferentMeshInARemovedOnesPlaceIsNew) {
  for (const Piece& other : {Piece{"Window", 2, "Slot"}, Piece{"Window", 1, "Slot", "", 0, 20}}) {
    History history;
    const Guid door = history.guids({{"Door", 1, "Slot"}})[0];
    EXPECT_NE(history.guids({other})[0], door);
    EXPECT_THAT(history.sidecar().removed, SizeIs(1));
  }
  History nameless;
  const std::vector<Guid> before = nameless.guids({{"", 1}, {"", 2}});
  EXPECT_THAT(nameless.guids({{"", 1}, {"", 3}}), ElementsAre(before[0], testing::Ne(before[1])));
}

TEST(Matching, AMeshRenamedAndEditedAtOnceIsKnownByItsPlaceAndFaces) {
  History history;
  const Guid door = history.guids({{"Door", 1, "Slot", "", 0, 20, true}})[0];
  EXPECT_EQ(history.guids({{"Gate", 2, "Slot", "", 0, 20, true}})[0], door);
}

TEST(Matching, AnEqualNumberOfFacesIsNoEvidence) {
  History history;
  const Guid door = history.guids({{"Door", 1, "Slot", "", 0, 20}})[0];
  EXPECT_NE(history.guids({{"Window", 2, "Slot", "", 0, 20}})[0], door);
}

TEST(Matching, TheOnlyUnnamedMeshSurvivesAnyEdit) {
  History history;
  const Guid scan = history.guids({{"", 1}})[0];
  EXPECT_EQ(history.guids({{"", 2, "", "", 0, 5}})[0], scan);
}

TEST(Matching, LabelsAreNotUsedToMatch) {
  History history;
  const std::vector<Guid> before = history.guids({{"", 1}, {"", 2}});
  const std::vector<AssetId> after = history.import(scene_of({{"", 3}, {"", 2}, {"", 1}}));
  EXPECT_EQ(after[0].key, "mesh:#3");
  EXPECT_EQ(after[1].key, "mesh:#2");
  EXPECT_EQ(after[1].guid, before[1]);
  EXPECT_EQ(after[2].guid, before[0]);
}

TEST(Matching, IdenticalAssetsMatchInOrder) {
  History history;
  const std::vector<Piece> bolts(12, {"Bolt"});
  const std::vector<Guid> before = history.guids(bolts);
  EXPECT_EQ(history.guids(bolts), before);
  EXPECT_THAT(history.guids({{"Bolt"}, {"Bolt"}}), ElementsAre(before[0], before[1]));
  EXPECT_EQ(history.guids(bolts), before);
}

TEST(Matching, AnIdWithSeveralCandidatesIsAmbiguousUntilMapped) {
  History history;
  const Guid door = history.guids({{"Wall", 2}, {"Door", 1}})[1];
  const std::vector<Piece> twins{{"Wall", 2}, {"Left", 1}, {"Right", 1}};

  const auto conflict = detail_of<AmbiguousSourceKey>(
      error_of(history.attempt(scene_of(twins), {.typed_path = "my house.fbx"})));
  EXPECT_EQ(conflict.key, "mesh:Door");
  ASSERT_THAT(conflict.conflicts, SizeIs(2));
  EXPECT_EQ(conflict.conflicts[1].name, "Right");
  EXPECT_EQ(conflict.conflicts[1].source_index, 2);
#ifdef _WIN32
  const std::string file = R"("my house.fbx")";
#else
  const std::string file = "'my house.fbx'";
#endif
  EXPECT_EQ(conflict.command,
            fmt::format("meshkiln import {} --map {}=mesh@1", file, to_string(door)));

  const std::vector<IdMapping> mappings{{"mesh:Door", "mesh:Right"}};
  EXPECT_EQ(history.guids(twins, {.mappings = mappings})[2], door);
}

TEST(Matching, DuplicatesThatAreAllEditedAreAmbiguous) {
  History history;
  static_cast<void>(history.guids({{"Bolt", 1}, {"Bolt", 2}}));
  EXPECT_EQ(error_of(history.attempt(scene_of({{"Bolt", 3}, {"Bolt", 4}}))).code,
            Code::ambiguous_source_key);
}

TEST(Matching, AMappingComesBeforeTheKeyAndMustMakeSense) {
  History history;
  const std::vector<Piece> pieces{{"A", 1}, {"B", 2}};
  const std::vector<Guid> before = history.guids(pieces);
  for (const std::vector<IdMapping>& bad :
       std::vector<std::vector<IdMapping>>{{{"mesh:C", "mesh:A"}},
                                           {{"mesh:A", "mesh@7"}},
                                           {{"mesh:A", "scene:default"}},
                                           {{"mesh:A", "mesh:B"}, {"mesh:B", "mesh@1"}}}) {
    EXPECT_EQ(error_of(history.attempt(scene_of(pieces), {.mappings = bad})).code,
              Code::invalid_argument);
  }
  const std::vector<IdMapping> swap{{to_string(before[0]), "mesh@1"}, {"mesh:B", "mesh:A"}};
  EXPECT_THAT(history.guids(pieces, {.mappings = swap}), ElementsAre(before[1], before[0]));
}

TEST(Matching, AKeyOnTwoLinesIsRefusedUntilOneIsChosen) {
  History history;
  const Guid door = history.guids({{"Door"}})[0];
  Entry merged = history.sidecar().assets[0];
  merged.guid = derive_guid({}, "another branch");
  history.sidecar().assets.insert(history.sidecar().assets.begin() + 1, merged);

  const auto conflict =
      detail_of<DuplicateSourceKey>(error_of(history.attempt(scene_of({{"Door"}}))));
  EXPECT_EQ(conflict.key, "mesh:Door");
  EXPECT_THAT(conflict.guids, ElementsAre(door, merged.guid));
  EXPECT_THAT(conflict.command, HasSubstr(to_string(door) + "=mesh@0"));
  const std::vector<IdMapping> choose{{to_string(door), "mesh@0"}};
  EXPECT_THAT(value_of(history.attempt(scene_of({{"Door"}}), {.mappings = choose})).sidecar.aliases,
              ElementsAre(testing::Pair(merged.guid, door)));

  const std::vector<IdMapping> retire{{to_string(merged.guid), "none"}};
  EXPECT_EQ(history.guids({{"Door"}}, {.mappings = retire})[0], door);
}

TEST(Matching, StrictRefusesRepeatedNamesWithTheSmallestSet) {
  const Scene scene = scene_of({{"A", 1}, {"A", 2}, {"A", 3}, {"B", 4}, {"C", 5}, {"B", 6}});
  const auto conflict =
      detail_of<DuplicateSourceKey>(error_of(History().attempt(scene, {.strict = true})));
  EXPECT_EQ(conflict.key, "mesh:B");
  ASSERT_THAT(conflict.conflicts, SizeIs(2));
  EXPECT_EQ(conflict.conflicts[1].source_index, 5);
}

}  // namespace
}  // namespace meshkiln::test
