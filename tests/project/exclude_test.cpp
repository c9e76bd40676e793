// The setting "exclude", and the overrides of a project file.

#include "meshkiln/project/parts.hpp"
#include "project/cook_lines.hpp"
#include "project/files/path_patterns.hpp"
#include "project/settings/defaults.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST(PathPatterns, FitNamesFoldersAndAnyDepth) {
  struct Case {
    std::vector<std::string> patterns;
    std::vector<std::string> in, out;
  };
  for (const Case& each : std::vector<Case>{
           {{"old/**"}, {"old/a.obj", "Old/b/c.obj"}, {"old", "older/a.obj", "b/old/a.obj"}},
           {{"*.fbx"}, {"a.fbx", "b/c/A.FBX"}, {"a.fbx.obj"}},
           {{"fbx"}, {"fbx/a.obj", "kit/fbx/b/a.obj"}, {"a.fbx"}},
           {{"a.obj/"}, {"b/a.obj/c.obj"}, {"a.obj"}},
           {{"/a.obj", "./b.obj"}, {"a.obj", "b.obj"}, {"c/a.obj", "c/b.obj"}},
           {{"kit/*.obj"}, {"kit/a.obj"}, {"kit/b/a.obj"}},
           {{"kit\\**\\?.obj"}, {"kit/é.obj", "kit/b/c/a.obj"}, {"kit/ab.obj"}},
           {{"kit", "!door*", "door2.obj"}, {"kit/a.obj", "kit/door2.obj"}, {"kit/door.obj"}}}) {
    const PathPatterns patterns(each.patterns);
    for (const std::string& path : each.in) EXPECT_TRUE(patterns.match(path)) << path;
    for (const std::string& path : each.out) EXPECT_FALSE(patterns.match(path)) << path;
  }
}

class Excluding : public testing::Test {
 protected:
  Excluding() {
    project.write("house.obj", obj_text({{"Door"}}));
    project.write("old/shed.obj", obj_text({{"Roof", 2}}));
    exclude("");
  }

  void exclude(const std::string& patterns) const {
    project.write("meshkiln.json",
                  R"({"settings": {"strict": true, "exclude": [)" + patterns + "]}}");
  }
  [[nodiscard]] std::string catalog() const { return project.read(".cooked/catalog.json"); }

  const SmallProject project;
};

TEST_F(Excluding, ANewSourceGetsNoSidecarAndCannotFail) {
  project.write("old/broken.fbx", "nonsense");
  project.write("old/meshkiln.json", "{}");
  exclude(R"("old/**")");

  EXPECT_THAT(project.import().excluded, ElementsAre("old/broken.fbx", "old/shed.obj"));
  EXPECT_THAT(project.import({}, "house.obj").excluded, IsEmpty());
  EXPECT_THAT(stale_of(project.cook()), ElementsAre("house.obj: not cooked before"));
  EXPECT_EQ(project.contents(".meta.json").size(), 1);
  EXPECT_THAT(problems_of(project), IsEmpty());
  EXPECT_THAT(run_meshkiln({"cook", project.text()}).out, HasSubstr("2 excluded"));
}

TEST_F(Excluding, ItsPackLeavesInSilenceAndItsIdsReturn) {
  project.cook();
  const std::string before = catalog();
  const auto sidecars = project.contents(".meta.json");

  exclude(R"("old/**")");
  EXPECT_THAT(problems_of(project), ElementsAre(HasSubstr("the source is excluded")));
  const CookReport report = project.cook();
  EXPECT_THAT(stale_of(report), IsEmpty());
  EXPECT_THAT(report.warnings, IsEmpty());
  EXPECT_EQ(report.pruned, 1);
  EXPECT_THAT(catalog(), Not(HasSubstr("shed")));
  EXPECT_THAT(problems_of(project), IsEmpty());
  EXPECT_THAT(project.import({.mode = ImportMode::check}).warnings, IsEmpty());
  EXPECT_THAT(
      error_of(lookup(project.ids("old/shed.obj").at("mesh:Roof"), {.project = project.path()}))
          .message,
      HasSubstr("excluded"));

  exclude("");
  EXPECT_THAT(stale_of(project.cook()), ElementsAre("old/shed.obj: not cooked before"));
  EXPECT_EQ(catalog(), before);
  EXPECT_EQ(project.contents(".meta.json"), sidecars);
}

TEST_F(Excluding, WorksForAFolderAndForEverything) {
  project.cook();
  exclude(R"("old/**")");
  EXPECT_EQ(value_of(cook(project / "old")).pruned, 1);
  EXPECT_THAT(catalog(), HasSubstr("house"));
  exclude(R"("*")");
  EXPECT_EQ(project.cook().pruned, 1);
}

TEST_F(Excluding, ItsSidecarIsNotGivenToTheSameModelInAnotherPlace) {
  project.cook();
  const Ids ids = project.ids("old/shed.obj");
  exclude(R"("old/**")");
  project.copy("old/shed.obj", "shed.obj");
  project.copy("old/shed.obj", "barn.obj");
  project.copy("old/shed.obj.meta.json", "barn.obj.meta.json");

  EXPECT_EQ(project.cook().first_error(), nullptr);
  EXPECT_EQ(project.ids("old/shed.obj"), ids);
  EXPECT_NE(project.ids("shed.obj"), ids);
  EXPECT_NE(project.ids("barn.obj"), ids);
}

TEST_F(Excluding, ABackupTakesNothingFromARenamedSource) {
  exclude(R"("old/**")");
  project.cook();
  const Ids ids = project.ids("house.obj");
  for (const std::string ending : {".obj", ".obj.meta.json"}) {
    project.copy("house" + ending, "old/house" + ending);
    project.move("house" + ending, "home" + ending);
  }

  EXPECT_THAT(project.cook().warnings, IsEmpty());
  EXPECT_EQ(project.ids("home.obj"), ids);
}

TEST_F(Excluding, ASourceThatIsMovedThereOrDeletedThereIsNotMissed) {
  project.cook();
  exclude(R"("old/**")");
  project.remove("old/shed.obj");
  project.move("house.obj", "old/house.obj");
  project.move("house.obj.meta.json", "old/house.obj.meta.json");

  const CookReport report = project.cook();
  EXPECT_THAT(report.sources, IsEmpty());
  EXPECT_THAT(report.warnings, IsEmpty());
  EXPECT_EQ(report.pruned, 2);
}

TEST_F(Excluding, ItsPartIsEmptyAndAMergeRetiresNothing) {
  project.import();
  const Scratch build;
  const std::vector<std::filesystem::path> parts{build / "shed"};
  const auto cook_and_merge = [&] {
    const CookReport part = value_of(
        cook_part(project / "old/shed.obj", {.out = parts[0], .depfile = build / "shed.d"}));
    EXPECT_THAT(part.warnings, IsEmpty());
    const MergeReport merged = value_of(merge_parts(parts, {.out = build / "all"}));
    EXPECT_THAT(merged.warnings, IsEmpty());
    return merged.packs;
  };
  EXPECT_EQ(cook_and_merge(), 1);
  exclude(R"("shed.*")");
  EXPECT_EQ(cook_and_merge(), 0);
  EXPECT_THAT(build.read("shed.d"), HasSubstr("meshkiln.json"));
  exclude("");
  EXPECT_EQ(cook_and_merge(), 1);
}

TEST_F(Excluding, NamingItImportsNothing) {
  exclude(R"("old/**")");
  EXPECT_THAT(project.import({}, "old/shed.obj").excluded, ElementsAre("old/shed.obj"));
  EXPECT_EQ(error_of(import_sources(project / "old/shed.obj", {.adopt = "gone.obj"})).code,
            Code::invalid_argument);
  EXPECT_THAT(project.contents(".meta.json"), IsEmpty());
}

TEST_F(Excluding, AWatchFollowsTheSetting) {
  std::vector<std::size_t> pruned;
  const auto on_cook = [&](const Result<CookReport>& report) {
    pruned.push_back(report ? report->pruned : 9);
    exclude(R"("old")");
  };
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  const auto is_done = [&] { return pruned.size() == 2 || std::chrono::steady_clock::now() > end; };
  EXPECT_TRUE(watch(project.path(), {}, {on_cook, is_done, std::chrono::milliseconds(5)}));
  EXPECT_THAT(pruned, ElementsAre(0, 1));
}

TEST(ProjectOverrides, LieBetweenTheDefaultsAndTheSidecarAndRecookOnlyWhatTheyFit) {
  const SmallProject project;
  for (const char* name : {"a.obj", "props/b.obj", "props/c.obj"})
    project.write(name, obj_text({{name}}));
  project.write("meshkiln.json", R"({"settings": {"lods": {"levels": 1}}})");
  project.cook();
  project.write("meshkiln.json", R"({"settings": {"lods": {"levels": 1}}, "overrides": [
      {"files": ["props"], "settings": {"lods": {"ratio": 0.25}, "drop": {"patterns": ["x"]}}},
      {"files": ["c.*"], "settings": {"drop": null}}]})");

  const ProjectFiles files(project.text(), 1000);
  const Defaults defaults(files);
  EXPECT_EQ(canonical_text(defaults.settings_of("props/c.obj")),
            R"({"drop":null,"lods":{"levels":1,"ratio":0.25}})");
  EXPECT_THAT(stale_of(project.cook()),
              ElementsAre("props/b.obj: settings changed", "props/c.obj: settings changed"));

  project.set("props/b.obj", R"({"lods": {"ratio": 0.5}})");
  project.cook();
  project.edit("meshkiln.json", "0.25", "0.75");
  EXPECT_THAT(stale_of(project.cook()), ElementsAre("props/c.obj: settings changed"));
}

TEST(ProjectOverrides, ReachImageFilesByTheirOwnPaths) {
  const SmallProject project;
  project.write_textured("crate", "map_Kd ui/wood.png");
  project.write("ui/wood.png", png_text(1));
  project.write("ui/meshkiln.json", "{}");
  project.cook();
  project.write(
      "ui/meshkiln.json",
      R"({"overrides": [{"files": ["/wood.png"], "settings": {"textures": {"mips": false}}}]})");
  EXPECT_EQ(project.cook().textures_cooked, 1);
}

TEST(ProjectOverrides, AFaultIsRefusedWhereItStands) {
  const std::map<std::string, std::string> cases{
      {R"({"settings": {"exclude": "old"}})", "/settings/exclude"},
      {R"({"settings": {"exclude": ["a", "../b"]}})", "/settings/exclude/1"},
      {R"({"settings": {"assimp": ["!"]}})", "/settings/assimp/0"},
      {R"({"overrides": {}})", "/overrides"},
      {R"({"overrides": [{"settings": {}}]})", "/overrides/0"},
      {R"({"overrides": [{"files": null, "settings": {}}]})", "/overrides/0/files"},
      {R"({"overrides": [{"files": [""], "settings": {}}]})", "/overrides/0/files/0"},
      {R"({"overrides": [{"files": [], "weld": true}]})", "/overrides/0/weld"},
      {R"({"overrides": [{"files": [], "settings": {"weld": 1}}]})", "/overrides/0/settings/weld"},
      {R"({"overrides": [{"files": [], "settings": {"exclude": []}}]})",
       "/overrides/0/settings/exclude"}};
  for (const auto& [text, pointer] : cases)
    EXPECT_EQ(error_of(read_project_file(to_bytes(text), "f")).where.pointer, pointer) << text;
  EXPECT_THAT(error_of(read_settings(Json::parse(R"({"exclude": ["*"]})"), "f")).hint,
              HasSubstr("meshkiln.json"));
}

}  // namespace
}  // namespace meshkiln::test
