#include <fmt/core.h>

#include <chrono>

#include "meshkiln/project/lookup.hpp"
#include "project/cook_lines.hpp"
#include "project/output/catalog.hpp"
#include "project/small_project.hpp"

namespace meshkiln::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

/// Two models that share an image, and one alone, all cooked.
class Cooked : public testing::Test {
 protected:
  void SetUp() override {
    project.write("wood.png", png_text(1));
    project.write_textured("chair", "map_Kd wood.png", 1);
    project.write_textured("props/table", "map_Kd ../wood.png", 2);
    project.write("rock.obj", obj_text({{"Rock", 3}}));
    first = project.cook();
  }

  [[nodiscard]] std::vector<std::string> recook() const { return stale_of(project.cook()); }
  [[nodiscard]] Guid id(const std::string& source, const std::string& key) const {
    return project.ids(source).at(key);
  }
  [[nodiscard]] Lookup look_up(const Guid& guid) const {
    return value_of(lookup(guid, {.project = project.path()}));
  }
  [[nodiscard]] std::string rock_pack() const { return ".cooked/" + first.sources[2].pack; }

  SmallProject project;
  CookReport first;
};

TEST_F(Cooked, EachModelAndSharedImageHasAPackAndAReceipt) {
  EXPECT_THAT(stale_of(first),
              ElementsAre("chair.obj: new", "props/table.obj: new", "rock.obj: new"));
  EXPECT_EQ(first.textures_cooked, 1);
  EXPECT_THAT(project.contents(".pack"), SizeIs(4));
  EXPECT_THAT(project.contents(".receipt.json"), SizeIs(4));
  EXPECT_THAT(problems_of(project), IsEmpty());
  EXPECT_EQ(project.import({.mode = ImportMode::check}).first_error(), nullptr);
}

TEST_F(Cooked, NothingIsRebuiltForNewTimesOrNewNeighbours) {
  const auto packs = project.contents(".pack");
  project.write("rock.obj", project.read("rock.obj"));
  project.write("notes.txt", "not a side file");
  EXPECT_THAT(recook(), IsEmpty());
  EXPECT_EQ(project.contents(".pack"), packs);
  project.write_textured("stool", "map_Kd wood.png", 4);
  const CookReport report = project.cook();
  EXPECT_THAT(stale_of(report), ElementsAre("stool.obj: new"));
  EXPECT_EQ(report.textures_cooked, 0);
}

TEST_F(Cooked, EachInputMakesItsUsersStaleWithAReason) {
  project.edit("rock.obj", "v 3", "v 4");
  EXPECT_THAT(recook(), ElementsAre("rock.obj: the source changed"));
  project.edit("chair.mtl", "Kd 1", "Kd 0");
  EXPECT_THAT(recook(), ElementsAre("chair.obj: chair.mtl changed"));
  project.write("wood.png", png_text(2));
  EXPECT_THAT(recook(),
              ElementsAre("chair.obj: wood.png changed", "props/table.obj: wood.png changed"));
  project.set("rock.obj", R"({"weld": true})");
  EXPECT_THAT(recook(), ElementsAre("rock.obj: settings changed"));
  project.write("meshkiln.json", R"({"settings": {"weld": true}})");
  EXPECT_THAT(recook(),
              ElementsAre("chair.obj: settings changed", "props/table.obj: settings changed"));
  project.set("wood.png", R"({"textures": {"mips": false}})");
  EXPECT_THAT(recook(), Contains("chair.obj: wood.png: settings changed"));
  project.edit("rock.obj.meta.json", to_string(id("rock.obj", "mesh:Rock")), to_string(new_guid()));
  EXPECT_THAT(recook(), ElementsAre("rock.obj: IDs changed"));
  project.move("rock.obj", "props/rock.obj");
  EXPECT_THAT(recook(), ElementsAre("props/rock.obj: moved from rock.obj"));

  EXPECT_THAT(project.contents(".pack"), SizeIs(4));
  EXPECT_THAT(problems_of(project), IsEmpty());
}

TEST_F(Cooked, AnotherCookersOutputIsStale) {
  const std::string name = rock_pack().substr(0, rock_pack().size() - pack_suffix.size());
  Receipt receipt = value_of(parse_receipt(to_bytes(project.read(name + ".receipt.json")), name));
  receipt.inputs.cooker = "meshkiln 0.0.1 r1";
  receipt.name = receipt.inputs.output_name();
  project.remove(name + ".receipt.json");
  project.move(rock_pack(), ".cooked/" + receipt.pack_file());
  project.write(".cooked/" + receipt.receipt_file(), to_string(receipt));
  EXPECT_THAT(recook(), ElementsAre("rock.obj: last cooked by meshkiln 0.0.1 r1"));
}

TEST_F(Cooked, AFileThatWasLookedForMakesItsSourceStaleWhenItAppears) {
  project.write("a.obj", obj_text({{"A"}}, "a.mtl"));
  project.write("b.obj", obj_text({{"B"}}, "b.mtl"));
  static_cast<void>(project.cook());
  project.write("a.mtl", "newmtl Paint\nKd 1 0 0\n");
  project.write("B.MTL", "newmtl Paint\nKd 0 1 0\n");
  EXPECT_THAT(recook(), ElementsAre("a.obj: a.mtl appeared", "b.obj: other files match b.mtl"));
}

TEST_F(Cooked, AnEditThatKeepsSizeAndModificationTimeIsSeen) {
  // The next cook stores only settled stamps.
  project.settle();
  EXPECT_THAT(recook(), IsEmpty());
  const auto time = std::filesystem::last_write_time(project / "rock.obj");
  project.edit("rock.obj", "v 3", "v 4");
  std::filesystem::last_write_time(project / "rock.obj", time);
  EXPECT_THAT(recook(), SizeIs(1));
}

TEST_F(Cooked, ASourceRewrittenDuringTheCookIsNotRecordedAsCurrent) {
  project.edit("rock.obj", "v 3", "v 4");
  static_cast<void>(project.cook({.progress = [&](const CookedSource&, std::size_t, std::size_t) {
    project.edit("rock.obj", "v 4", "v 5");
    return true;
  }}));
  EXPECT_THAT(recook(), ElementsAre("rock.obj: the source changed"));
}

TEST_F(Cooked, TheOutputOfDeletedSourcesIsPrunedAndNothingElse) {
  project.write(".cooked/mine.pack", "not a cook's");
  project.remove("chair.obj");
  EXPECT_EQ(project.cook().pruned, 1);
  project.remove("props");
  EXPECT_EQ(project.cook().pruned, 2);
  EXPECT_THAT(project.contents(".pack"),
              ElementsAre(testing::Key(".cooked/mine.pack"), testing::Key(rock_pack())));
  EXPECT_THAT(value_of(read_catalog(project / ".cooked/catalog.json")), SizeIs(1));
}

TEST_F(Cooked, AFailedSourceKeepsItsLastPackWhileTheOthersGoOn) {
  const std::string image = project.read("wood.png");
  const Ids wood = project.ids("wood.png");
  const auto packs = project.contents(".pack");
  const std::string sidecar = project.read("chair.obj.meta.json");
  project.write("wood.png", image.substr(0, image.size() - 30));
  project.edit("chair.obj", "o Body", "o Seat");
  project.write("new.obj", obj_text({{"New", 9}}));

  const CookReport report = project.cook();
  EXPECT_EQ(report.count(CookOutcome::failed), 2);
  EXPECT_EQ(report.count(CookOutcome::cooked), 1);
  EXPECT_EQ(report.first_error()->code, Code::texture_load_failed);
  EXPECT_THAT(project.contents(".pack"), testing::IsSupersetOf(packs));
  EXPECT_EQ(project.read("chair.obj.meta.json"), sidecar);
  const Guid body = id("chair.obj", "mesh:Body");
  EXPECT_EQ(look_up(body).asset.cook, CookState::stale);
  EXPECT_EQ(look_up(body).asset.artifact, CheckState::passed);

  project.write("wood.png", image);
  EXPECT_THAT(recook(), ElementsAre("chair.obj: the source changed"));
  EXPECT_EQ(id("chair.obj", "mesh:Seat"), body);
  EXPECT_EQ(project.ids("wood.png"), wood);
  EXPECT_THAT(problems_of(project), IsEmpty());
}

TEST_F(Cooked, ASourceWithAnUnreadableSidecarKeepsItsLastPack) {
  project.write("rock.obj.meta.json", "{");
  const CookReport report = project.cook();
  EXPECT_EQ(failure_of(report).code, Code::syntax_error);
  EXPECT_EQ(report.sources[2].pack, first.sources[2].pack);
  EXPECT_THAT(project.files(), Contains(rock_pack()));
}

TEST_F(Cooked, FrozenWritesNoSidecar) {
  project.write("wood.png", png_text(2));
  const auto sidecars = project.contents(".meta.json");
  EXPECT_EQ(project.cook({.frozen = true}).count(CookOutcome::cooked), 2);

  project.write("new.obj", obj_text({{"New"}}));
  EXPECT_EQ(detail_of<MetaMissing>(failure_of(project.cook({.frozen = true}))).outdated, "");
  project.remove("new.obj");
  project.write("rock.obj", obj_text({{"Rock", 3}, {"Pebble"}}));
  EXPECT_THAT(detail_of<MetaMissing>(failure_of(project.cook({.frozen = true}))).outdated,
              HasSubstr("mesh:Pebble"));
  EXPECT_EQ(project.contents(".meta.json"), sidecars);
}

TEST_F(Cooked, OutputIsTheSameForAnyThreadCountAndLocation) {
  for (const std::string name : {"kiln.glb", "robot.glb"}) {
    project.write(name, read_file(source_path("samples/" + name)));
  }
  project.write("meshkiln.json", R"({"settings": {"lods": true, "textures": {"encoding": "bc"}}})");
  const ThreadExecutor one(1);
  const ThreadExecutor many(5);
  EXPECT_EQ(project.cook({.executor = &one}).count(CookOutcome::cooked), 5);

  const SmallProject elsewhere;
  for (const auto& [name, text] : project.contents()) {
    if (!name.starts_with(".cooked")) elsewhere.write(name, text);
  }
  EXPECT_EQ(elsewhere.cook({.frozen = true, .executor = &many}).count(CookOutcome::cooked), 5);
  EXPECT_TRUE(elsewhere.contents(".pack") == project.contents(".pack"));
  EXPECT_EQ(elsewhere.read(".cooked/catalog.json"), project.read(".cooked/catalog.json"));
}

TEST_F(Cooked, ACancelledCookPublishesNothingAndItsWorkIsKept) {
  const std::string catalog = project.read(".cooked/catalog.json");
  project.write("wood.png", png_text(2));
  const ThreadExecutor one(1);
  const auto stop = [](const CookedSource&, std::size_t, std::size_t) { return false; };
  EXPECT_EQ(error_of(cook(project.path(), {.progress = stop, .executor = &one})).code,
            Code::cancelled);
  EXPECT_EQ(project.read(".cooked/catalog.json"), catalog);
  EXPECT_THAT(recook(), SizeIs(1));
  EXPECT_THAT(problems_of(project), IsEmpty());
}

TEST_F(Cooked, DamageToAnyOutputIsMendedByTheNextCook) {
  const auto sound = project.contents();
  for (const auto& [name, text] : sound) {
    if (!name.starts_with(".cooked/")) continue;
    project.write(name, text.substr(0, text.size() / 2));
    EXPECT_EQ(project.cook().first_error(), nullptr);
    EXPECT_THAT(problems_of(project), IsEmpty()) << name;
    EXPECT_TRUE(name.ends_with(".stamps") || project.read(name) == text) << name;
  }
}

TEST_F(Cooked, OneFlippedByteAnywhereInAPackFailsVerify) {
  const std::string pack = project.read(rock_pack());
  const Guid rock = id("rock.obj", "mesh:Rock");
  for (std::size_t at = 0; at < pack.size(); at += 13) {
    std::string damaged = pack;
    damaged[at] ^= 1;
    project.write(rock_pack(), damaged);
    const Verification result = value_of(verify(rock, {.project = project.path()}));
    ASSERT_EQ(result.assets[0].package, CheckState::failed) << at;
    ASSERT_THAT(result.problems, Not(IsEmpty())) << at;
  }
  EXPECT_THAT(recook(), ElementsAre("rock.obj: its pack is missing or damaged"));
}

TEST_F(Cooked, LookupTellsEachCookState) {
  const Guid rock = id("rock.obj", "mesh:Rock");
  const AssetStatus status = look_up(rock).asset;
  EXPECT_TRUE(status.is_sound());
  EXPECT_EQ(status.kind, AssetKind::mesh);
  EXPECT_EQ(status.source, "rock.obj");

  const AssetStatus shipped =
      value_of(lookup(rock, {.catalog = project / ".cooked/catalog.json"})).asset;
  EXPECT_EQ(shipped.cook, CookState::unknown);
  EXPECT_EQ(shipped.artifact, CheckState::passed);

  project.write("rock.obj", obj_text({{"Rock", 3}, {"Pebble"}}));
  EXPECT_EQ(look_up(rock).asset.cook, CookState::stale);
  static_cast<void>(project.import());
  const AssetStatus pebble = look_up(id("rock.obj", "mesh:Pebble")).asset;
  EXPECT_EQ(pebble.cook, CookState::not_cooked);
  EXPECT_EQ(pebble.package, CheckState::not_checked);
  EXPECT_EQ(error_of(lookup(new_guid(), {.project = project.path()})).code, Code::unknown_guid);

  project.remove(rock_pack());
  EXPECT_EQ(look_up(rock).asset.package, CheckState::failed);
  EXPECT_THAT(codes_of(look_up(rock).problems), Contains(Code::pack_missing));
}

TEST_F(Cooked, LookupNamesThoseWhoReferToAnAsset) {
  std::vector<Guid> users;
  for (const AssetName& user : look_up(id("wood.png", "texture:color")).referrers)
    users.push_back(user.guid);
  EXPECT_THAT(users, ElementsAre(id("chair.obj", "material:Paint"),
                                 id("props/table.obj", "material:Paint")));
}

TEST_F(Cooked, VerifyFailsForAModelThatWasNeverImportedOrIsGone) {
  project.write("new.obj", obj_text({{"New"}}));
  project.remove("rock.obj");
  EXPECT_THAT(problems_of(project),
              ElementsAre(HasSubstr("the source is gone"), HasSubstr("meta-missing")));
}

TEST_F(Cooked, TheStandardMaterialAndRemapsBecomeRefs) {
  const Guid standard = id("chair.obj", "material:Paint");
  project.write("meshkiln.json", fmt::format(R"({{"settings": {{"standardMaterialGuid": "{}"}}}})",
                                             to_string(standard)));
  project.set("props/table.obj",
              fmt::format(R"({{"materialRemaps": {{"Paint": "{}"}}}})", to_string(standard)));
  EXPECT_THAT(project.cook().warnings, IsEmpty());
  EXPECT_THAT(look_up(id("props/table.obj", "material:Paint")).asset.refs, Contains(standard));
  EXPECT_THAT(look_up(id("props/table.obj", "mesh:Body")).asset.refs, ElementsAre(standard));
  EXPECT_THAT(look_up(standard).asset.refs, Not(Contains(standard)));

  project.remove("chair.obj");
  EXPECT_THAT(codes_of(project.cook().warnings), Contains(Code::dangling_reference));
  EXPECT_THAT(problems_of(project), Contains(HasSubstr("dangling-reference")));
}

TEST_F(Cooked, ASettingThatNamesAMeshAsAMaterialFailsVerify) {
  const std::string rock = to_string(id("rock.obj", "mesh:Rock"));
  for (const std::string& settings : {R"({"standardMaterialGuid": ")" + rock + "\"}",
                                      R"({"materialRemaps": {"Paint": ")" + rock + "\"}}"}) {
    project.set("chair.obj", settings);
    EXPECT_THAT(codes_of(project.cook().warnings), ElementsAre(Code::dangling_reference));
    EXPECT_THAT(problems_of(project), ElementsAre(HasSubstr("is a mesh and not a material")));
  }
}

TEST_F(Cooked, AMoveThatAFrozenCookSawFirstIsStillRecorded) {
  project.move("rock.obj", "stone.obj");
  project.move("rock.obj.meta.json", "stone.obj.meta.json");
  EXPECT_EQ(project.cook({.frozen = true}).count(CookOutcome::cooked), 1);
  EXPECT_EQ(project.sidecar("stone.obj").path, "rock.obj");
  EXPECT_THAT(recook(), IsEmpty());
  EXPECT_EQ(project.sidecar("stone.obj").path, "stone.obj");
}

TEST_F(Cooked, LookupSaysWhatTheGuidOfADeletedSourceWas) {
  project.remove("rock.obj");
  EXPECT_THAT(recook(), IsEmpty());
  EXPECT_THAT(error_of(lookup(id("rock.obj", "mesh:Rock"), {.project = project.path()})).message,
              HasSubstr("'mesh:Rock', whose source is gone"));
}

TEST_F(Cooked, AnImageInTwoUsesHasATextureForEach) {
  const Guid color = id("wood.png", "texture:color");
  project.write_textured("shield", "norm wood.png", 5);
  EXPECT_EQ(project.cook().textures_cooked, 1);
  EXPECT_EQ(id("wood.png", "texture:color"), color);
  EXPECT_TRUE(look_up(id("wood.png", "texture:normal")).asset.is_sound());
}

TEST_F(Cooked, WatchingCooksAgainAfterAChange) {
  std::vector<std::vector<std::string>> cooks;
  const auto on_cook = [&](const Result<CookReport>& report) {
    cooks.push_back(stale_of(value_of(report)));
    if (cooks.size() == 1) project.edit("chair.mtl", "Kd 1", "Kd 0");
    if (cooks.size() == 2) project.write("new/new.obj", obj_text({{"New"}}));
  };
  const auto done = [&] { return cooks.size() == 3; };
  value_of(watch(project.path(), {}, {on_cook, done, std::chrono::milliseconds(5)}));
  EXPECT_THAT(cooks, ElementsAre(IsEmpty(), ElementsAre("chair.obj: chair.mtl changed"),
                                 ElementsAre("new/new.obj: new")));
}

}  // namespace
}  // namespace meshkiln::test
