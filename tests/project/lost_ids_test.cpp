// No ID is lost in silence.

#include <fmt/core.h>

#include "meshkiln/runtime/runtime.hpp"
#include "meshkiln/save.hpp"
#include "project/cook_lines.hpp"
#include "project/team.hpp"
#include "support/regex.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

/// The key of what a game gets for the GUID, or the code of its error.
std::string loaded_key(const SmallProject& project, const Guid& guid, AssetKind kind) {
  const auto registry = value_of(runtime::Registry::open(project / ".cooked/catalog.json"));
  const auto asset = registry.load(guid, kind);
  return std::string(asset ? (*asset)->key : name_of(asset.error().code));
}

void expect_all_alive(const SmallProject& project, const Sidecar& sidecar) {
  for (const Entry& entry : sidecar.assets) {
    EXPECT_THAT(loaded_key(project, entry.guid, entry.kind),
                testing::StartsWith(std::string(name_of(entry.kind)) + ":"))
        << entry.key;
    EXPECT_TRUE(value_of(lookup(entry.guid, {.project = project.path()})).asset.is_sound());
  }
}

class LostIds : public testing::Test {
 protected:
  void SetUp() override {
    project.set("rock.obj", R"({"weld": true})");
    project.cook();
    rock = project.ids("rock.obj").at("mesh:Rock");
  }

  TeamProject project;
  Guid rock;
};

TEST_F(LostIds, ADeletedOrEmptiedSidecarComesBackWhole) {
  const auto sidecars = project.contents(".meta.json");
  project.remove("rock.obj.meta.json");
  project.remove("dark wood.png.meta.json");
  project.write("chair.obj.meta.json", "");
  project.write("my props/table.obj.meta.json", "\r\n");
  EXPECT_THAT(project.cook({.frozen = true}).first_error()->hint, HasSubstr("recovers it"));
  EXPECT_THAT(warnings_of(project.cook(), Code::ids_recovered), SizeIs(4));
  EXPECT_EQ(project.contents(".meta.json"), sidecars);
  EXPECT_THAT(project.cook().standing_warnings(), IsEmpty());

  project.remove("rock.obj.meta.json");
  EXPECT_THAT(codes_of(project.import().sources[2].warnings), ElementsAre(Code::ids_recovered));
  EXPECT_EQ(project.contents(".meta.json"), sidecars);
}

TEST_F(LostIds, ItComesBackToAModelThatWasEditedOrMovedMeanwhile) {
  project.remove("rock.obj.meta.json");
  project.edit("rock.obj", "v 3", "v 4");
  project.cook();
  EXPECT_EQ(project.ids("rock.obj").at("mesh:Rock"), rock);
  project.remove("rock.obj.meta.json");
  project.move("rock.obj", "my props/stone.obj");
  project.cook();
  EXPECT_EQ(project.ids("my props/stone.obj").at("mesh:Rock"), rock);
}

TEST_F(LostIds, ItComesBackFromAnOutputThatAnImportDidNotKnow) {
  const Scratch out;
  const Sidecar first = project.sidecar("rock.obj");
  project.cook({.out = out.path()});
  project.remove(".cooked");
  project.remove("rock.obj.meta.json");
  project.import();
  const Guid meanwhile = project.ids("rock.obj").at("mesh:Rock");
  ASSERT_NE(meanwhile, rock);
  EXPECT_EQ(failure_of(project.cook({.out = out.path(), .frozen = true})).code, Code::meta_missing);
  EXPECT_THAT(warnings_of(project.cook({.out = out.path()}), Code::ids_recovered), SizeIs(1));
  const Sidecar joined = project.sidecar("rock.obj");
  EXPECT_EQ(joined.assets, first.assets);
  EXPECT_EQ(joined.settings, first.settings);
  EXPECT_EQ(joined.aliases.at(meanwhile), rock);
}

TEST_F(LostIds, TheCookOfOneModelSaysHowToRecoverThem) {
  const std::string cook = "meshkiln cook rock.obj --out .part";
  project.shell(cook);
  project.remove(".cooked");
  project.remove("rock.obj.meta.json");
  const std::string import = "meshkiln import rock.obj --out .part";
  EXPECT_THAT(project.shell(cook).err, HasSubstr(import));
  project.import();
  EXPECT_THAT(project.shell(cook).err, HasSubstr(import));
  EXPECT_THAT(project.shell(import).err, HasSubstr("ids-recovered"));
  EXPECT_EQ(project.ids("rock.obj").at("mesh:Rock"), rock);
}

TEST_F(LostIds, ItComesBackAfterCooksThatHadNoUseForIt) {
  const auto sidecars = project.contents(".meta.json");
  const auto files = project.contents();
  for (const char* name :
       {"chair.obj", "chair.obj.meta.json", "my props", "dark wood.png.meta.json"})
    project.remove(name);
  project.cook();
  project.cook();
  for (const auto& [name, text] : files) {
    if (!name.starts_with('.') && !name.ends_with(".meta.json")) project.write(name, text);
  }
  project.cook();
  EXPECT_EQ(project.contents(".meta.json"), sidecars);
}

TEST_F(LostIds, AnotherModelThatBringsItsOwnSidecarIsLeftAlone) {
  const SmallProject teammate;
  teammate.write("rock.obj", obj_text({{"Rock", 9}}));
  teammate.import();
  for (const auto& [name, text] : teammate.contents()) project.write(name, text);
  EXPECT_THAT(warnings_of(project.cook(), Code::id_retired), SizeIs(2));
  EXPECT_EQ(project.read("rock.obj.meta.json"), teammate.read("rock.obj.meta.json"));
}

TEST(LostIdsOutside, TheSidecarOfAnImageBesideTheProjectIsNotTakenForLost) {
  const SmallProject around;
  around.write("textures/wood.png", png_text(1));
  around.write_textured("game/chair", "map_Kd ../textures/wood.png");
  around.import();
  value_of(cook(around / "game"));
  around.set("textures/wood.png", R"({"textures": {"mips": false}})");
  const auto sidecars = around.contents(".meta.json");
  EXPECT_EQ(outcomes_of(value_of(cook(around / "game"))), "cooked");
  EXPECT_EQ(outcomes_of(value_of(cook(around / "game", {.frozen = true}))), "current");
  EXPECT_EQ(around.contents(".meta.json"), sidecars);
}

TEST_F(LostIds, TheCookOfOneModelAndAMergeNameThoseThatGo) {
  const std::string build =
      "meshkiln cook rock.obj --out .part && meshkiln merge .part --out .merged";
  EXPECT_EQ(project.shell(build).err, "");
  project.write("rock.obj", obj_text({{"Boulder", 8}}));
  project.import();
  EXPECT_THAT(project.shell(build).err,
              contains_regex(fmt::format("{0} is retired.*{0} is retired", to_string(rock))));
}

TEST_F(LostIds, TheHandOverIsOfferedEvenIfTheSidecarWentWithItsModel) {
  value_of(save(value_of(load(project / "rock.obj")).scene, project / "rock.glb"));
  project.cook();
  for (const char* name : {"rock.obj", "rock.obj.meta.json"}) project.remove(name);
  const Diagnostic retired = warnings_of(project.cook(), Code::id_retired).at(0);
  EXPECT_EQ(project.shell(detail_of<IdRetired>(retired).command).err, "");
  EXPECT_EQ(project.ids("rock.glb").at("mesh:Rock"), rock);
}

TEST_F(LostIds, ANewModelInThePlaceOfOneThatMovedGetsNewIds) {
  for (const std::string suffix : {"", ".meta.json"}) {
    project.move("rock.obj" + suffix, "stone.obj" + suffix);
  }
  project.write("rock.obj", obj_text({{"Rock", 8}}));
  EXPECT_EQ(project.cook().first_error(), nullptr);
  EXPECT_EQ(project.ids("stone.obj").at("mesh:Rock"), rock);
  EXPECT_NE(project.ids("rock.obj").at("mesh:Rock"), rock);
}

TEST_F(LostIds, ARetiredIdIsNamedWithTheCommandThatGivesItToItsHeir) {
  project.write("rock.obj", obj_text({{"Boulder", 8}}));
  const std::vector<Diagnostic> retired = warnings_of(project.cook(), Code::id_retired);
  ASSERT_THAT(retired, SizeIs(1));
  const auto detail = detail_of<IdRetired>(retired[0]);
  EXPECT_EQ(detail.guid, rock);
  EXPECT_EQ(detail.heir, "mesh:Boulder");
  EXPECT_EQ(loaded_key(project, rock, AssetKind::mesh), "unknown-guid");

  const Guid meanwhile = project.ids("rock.obj").at("mesh:Boulder");
  EXPECT_EQ(project.shell(detail.command).err, "");
  EXPECT_THAT(warnings_of(project.cook(), Code::id_retired), IsEmpty());
  EXPECT_EQ(project.ids("rock.obj").at("mesh:Boulder"), rock);
  EXPECT_EQ(loaded_key(project, meanwhile, AssetKind::mesh), "mesh:Boulder");
}

TEST_F(LostIds, UnderStrictItFailsUntilItsCommandIsRun) {
  project.set("rock.obj", R"({"strict": true})");
  project.write("rock.obj", obj_text({{"Rock", 3}, {"Pebble", 4}}));
  project.cook();
  const std::string sidecar = project.read("rock.obj.meta.json");
  project.write("rock.obj", obj_text({{"Boulder", 8}}));
  const auto detail = detail_of<IdRetired>(failure_of(project.cook()));
  EXPECT_EQ(project.read("rock.obj.meta.json"), sidecar);
  EXPECT_EQ(loaded_key(project, rock, AssetKind::mesh), "mesh:Rock");
  EXPECT_EQ(project.shell(detail.command).status, 0);
  EXPECT_EQ(project.cook().first_error(), nullptr);
}

TEST_F(LostIds, ThoseOfADeletedModelAreNamedAndUnderStrictKept) {
  project.set("chair.obj", R"({"strict": true})");
  const Guid body = project.ids("chair.obj").at("mesh:Body");
  for (const char* name : {"rock.obj", "rock.obj.meta.json", "chair.obj"}) project.remove(name);
  const CookReport report = project.cook();
  EXPECT_EQ(failure_of(report).code, Code::id_retired);
  EXPECT_EQ(loaded_key(project, body, AssetKind::mesh), "mesh:Body");
  const std::vector<Diagnostic> retired = warnings_of(report, Code::id_retired);
  ASSERT_THAT(retired, SizeIs(2));
  EXPECT_EQ(detail_of<IdRetired>(retired[0]).guid, rock);
  project.remove("chair.obj.meta.json");
  EXPECT_THAT(warnings_of(project.cook(), Code::id_retired), SizeIs(3));
}

TEST(LostIdsByName, ACaseOnlyOrDecomposingRenameWithAnEditKeepsThem) {
  const std::vector<std::pair<std::string, std::string>> renames{
      {"Door", "door"}, {"Caf\u00e9", "Cafe\u0301"}, {"\u30c9\u30a2", "\u30c8\u3099\u30a2"}};
  for (const auto& [from, to] : renames) {
    const SmallProject project;
    const auto write = [&](const std::string& name, int size) {
      project.write(fmt::format("{0}/{0}.png", name), png_text(static_cast<std::uint8_t>(size)));
      project.write(name + "/m.mtl", fmt::format("newmtl Paint\nmap_Kd {}.png\n", name));
      project.write(fmt::format("{0}/{0}.obj", name),
                    obj_text({{name, size}, {"Frame", size + 1}}, "m.mtl"));
      EXPECT_EQ(project.import().first_error(), nullptr);
      return std::pair(project.ids(fmt::format("{0}/{0}.obj", name)).at("mesh:" + name),
                       project.ids(fmt::format("{0}/{0}.png", name)));
    };
    const auto before = write(from, 1);
    for (const char* extension : {".obj", ".png"})
      project.remove(fmt::format("{0}/{0}{1}", from, extension));
    EXPECT_EQ(write(to, 5), before) << from;
  }
}

TEST_F(LostIds, AModelInAnotherFormatIsOfferedThoseOfTheOneThatItReplaces) {
  value_of(save(value_of(load(project / "chair.obj")).scene, project / "chair.glb"));
  project.cook();
  const Sidecar obj = project.sidecar("chair.obj");
  const Sidecar glb = project.sidecar("chair.glb");
  project.remove("chair.obj");
  const std::string command =
      detail_of<IdRetired>(warnings_of(project.cook(), Code::id_retired).at(0)).command;
  EXPECT_THAT(warnings_of(project.cook(), Code::file_not_found).at(0).hint, HasSubstr(command));

  EXPECT_EQ(project.shell(command).err, "");
  EXPECT_THAT(project.cook().warnings, IsEmpty());
  EXPECT_EQ(project.ids("chair.glb").at("mesh:Body"), obj.find("mesh:Body")->guid);
  expect_all_alive(project, obj);
  expect_all_alive(project, glb);
  EXPECT_THAT(project.files(), testing::Not(testing::Contains("chair.obj.meta.json")));
}

/// Two branches of a repository, each of which has added and imported the same model.
class TwoBranches : public testing::TestWithParam<const char*> {
 protected:
  void git(const std::string& arguments, int status = 0) const {
    const Outcome outcome = project.shell(
        fmt::format("GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 git -c user.name=test "
                    "-c user.email=test@example.com -c merge.conflictStyle={} {}",
                    GetParam(), arguments));
    EXPECT_EQ(outcome.status, status) << outcome.out << outcome.err;
  }

  /// Returns the sidecars of the model and its image. A model named after the branch uses its
  /// material.
  std::vector<Sidecar> add_on(const std::string& branch, const std::string& settings) const {
    git("checkout -q -b " + branch + " base");
    project.write("wood.png", png_text(1));
    project.write_textured("chair", "map_Kd wood.png");
    project.write_textured(branch, "", static_cast<int>(branch.size()));
    project.import();
    project.set("chair.obj", settings);
    project.set(branch + ".obj",
                fmt::format(R"({{"materialRemaps": {{"Paint": "{}"}}}})",
                            to_string(project.ids("chair.obj").at("material:Paint"))));
    git("add .");
    git("commit -q -m " + branch);
    return {project.sidecar("chair.obj"), project.sidecar("wood.png")};
  }

  void SetUp() override {
    git("init -q -b base");
    git("commit -q --allow-empty -m base");
  }

  SmallProject project;
};

TEST_P(TwoBranches, OneImportKeepsTheReferencesOfBoth) {
  const std::vector<Sidecar> left = add_on("left", R"({"weld": true})");
  const std::vector<Sidecar> right = add_on("right", R"({"optimize": true})");
  git("merge left", 1);
  EXPECT_THAT(project.cook().first_error()->hint, HasSubstr("run meshkiln import"));
  EXPECT_NE(project.import({.mode = ImportMode::check}).first_error(), nullptr);

  EXPECT_EQ(project.shell("meshkiln import . && meshkiln import . --check").err, "");
  EXPECT_EQ(to_string(project.sidecar("chair.obj").settings), R"({"optimize":true,"weld":true})");
  const CookReport report = project.cook({.frozen = true});
  EXPECT_EQ(report.first_error(), nullptr);
  EXPECT_THAT(report.warnings, IsEmpty());
  EXPECT_THAT(problems_of(project), IsEmpty());
  for (const auto* side : {&left, &right}) {
    for (const Sidecar& sidecar : *side) expect_all_alive(project, sidecar);
  }
  for (const char* user : {"left.obj", "right.obj"})
    expect_all_alive(project, project.sidecar(user));
}

TEST_P(TwoBranches, SettingsThatDisagreeAreLeftToTheUser) {
  add_on("left", R"({"weld": true})");
  add_on("right", R"({"weld": false})");
  git("merge left", 1);
  const std::string conflicted = project.read("chair.obj.meta.json");
  EXPECT_EQ(project.import().sources[0].error.value().where.pointer, "/settings/weld");
  EXPECT_EQ(project.read("chair.obj.meta.json"), conflicted);
}

INSTANTIATE_TEST_SUITE_P(Markers, TwoBranches, testing::Values("merge", "diff3"));

}  // namespace
}  // namespace meshkiln::test
