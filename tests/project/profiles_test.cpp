#include "project/settings/profiles.hpp"

#include <fmt/core.h>

#include "meshkiln/project/lookup.hpp"
#include "meshkiln/project/parts.hpp"
#include "meshkiln/runtime/runtime.hpp"
#include "project/settings/defaults.hpp"
#include "project/small_project.hpp"

namespace meshkiln::test {
namespace {

class Profiles : public testing::Test {
 protected:
  Profiles() {
    project.write_textured("door", "map_Kd wood.png");
    project.write("wood.png", png_text(1));
  }

  CookReport cook_for(const std::string& profile) const {
    CookReport report = project.cook({.profile = profile});
    if (report.first_error() != nullptr) end_test(to_string(*report.first_error()));
    return report;
  }

  template <class T>
  runtime::Handle<T> load_from(const CookReport& report, const std::string& source,
                               const std::string& key) const {
    const auto registry = value_of(runtime::Registry::open(report.catalog.string()));
    return value_of(registry.load<T>(project.ids(source).at(key)));
  }

  runtime::Handle<runtime::TextureAsset> wood_for(const std::string& profile) const {
    return load_from<runtime::TextureAsset>(cook_for(profile), "wood.png", "texture:color");
  }

  Settings settings_for(const std::string& path, const std::string& profile) const {
    const ProjectFiles files(project.path().generic_string(), Limits().file_bytes);
    return value_of(read_settings(Defaults(files).settings_of(path, profile), path));
  }

  const SmallProject project{};
};

TEST_F(Profiles, TheBuiltInOnesChooseFormatsWithNoSettings) {
  EXPECT_EQ(wood_for("")->format, runtime::TextureFormat::rgba8);
  EXPECT_EQ(wood_for("desktop")->format, runtime::TextureFormat::bc7);
  EXPECT_EQ(wood_for("mobile")->format, runtime::TextureFormat::astc_6x6);
  EXPECT_FALSE(settings_for("door.obj", "desktop").pack.quantize);
  EXPECT_TRUE(settings_for("door.obj", "mobile").pack.quantize);
  for (const char* name : {"desktop", "mobile"})
    EXPECT_TRUE(settings_for("door.obj", name).pack.compress_clips);
  EXPECT_TRUE(settings_for("door.obj", "desktop").process.optimize);
  EXPECT_EQ(settings_for("wood.png", "desktop").pack.textures.max_size, 0);
  EXPECT_EQ(settings_for("wood.png", "mobile").pack.textures.max_size, 1024);
}

TEST_F(Profiles, OutputsLiveSideBySide) {
  const std::vector<std::string> names{"desktop", "", "mobile"};
  for (const std::string& name : names) EXPECT_EQ(cook_for(name).count(CookOutcome::cooked), 1);
  const auto packs = project.contents(".pack");
  for (const std::string& name : names) {
    const CookReport again = cook_for(name);
    EXPECT_EQ(again.count(CookOutcome::current), 1);
    EXPECT_TRUE(std::filesystem::equivalent(again.catalog,
                                            project.path() / ".cooked" / name / "catalog.json"));
    EXPECT_THAT(value_of(verify({.project = project.path(), .profile = name})).problems,
                testing::IsEmpty());
    EXPECT_THAT(value_of(verify({project.path(), again.catalog})).problems, testing::IsEmpty());
  }
  EXPECT_TRUE(project.contents(".pack") == packs);

  project.write("meshkiln.json", R"({"profiles": {"mobile": {"settings": {"lods": true}}}})");
  EXPECT_THAT(value_of(verify({.project = project.path(), .profile = "mobile"})).problems,
              testing::SizeIs(1));
  EXPECT_EQ(cook_for("desktop").count(CookOutcome::current), 1);
}

TEST_F(Profiles, VerifyHintsAtTheCookThatWouldHelp) {
  const auto hint_for = [&](const std::string& profile) {
    return value_of(verify({.project = project.path(), .profile = profile})).problems.at(0).hint;
  };
  cook_for("desktop");
  EXPECT_EQ(hint_for("mobile"), "run meshkiln cook --profile mobile");
  project.write("wood.png", png_text(2));
  EXPECT_EQ(hint_for(""), "run meshkiln cook --profile desktop");
  EXPECT_THAT(error_of(verify({.catalog = project.path()})).hint, testing::HasSubstr("--project"));
}

TEST_F(Profiles, SidecarsAreTheSameUnderEachAlsoWhereStepsRunBeforeTheIds) {
  project.write("robot.glb", read_file(source_path("samples/robot.glb")));
  project.write("meshkiln.json", R"({"settings": {"degenerates": true, "space": {"unit": 0.5}},
      "profiles": {"mobile": {"settings": {"collision": true, "influences": {"maxInfluences": 1}}}}})");
  const CookReport mobile = cook_for("mobile");
  const auto sidecars = project.contents(".meta.json");
  const CookReport plain = cook_for("");
  EXPECT_EQ(project.cook({.frozen = true, .profile = "desktop"}).first_error(), nullptr);
  EXPECT_EQ(project.contents(".meta.json"), sidecars);

  using runtime::MeshAsset;
  using runtime::SceneAsset;
  EXPECT_THAT(load_from<SceneAsset>(mobile, "door.obj", "scene:default")->shapes,
              testing::SizeIs(1));
  EXPECT_THAT(load_from<SceneAsset>(plain, "door.obj", "scene:default")->shapes,
              testing::IsEmpty());
  EXPECT_EQ(load_from<MeshAsset>(mobile, "door.obj", "mesh:Body")->bounds.max,
            load_from<MeshAsset>(plain, "door.obj", "mesh:Body")->bounds.max);
}

TEST_F(Profiles, ALostSidecarComesBackFromTheOutputOfAnother) {
  cook_for("desktop");
  const auto sidecars = project.contents(".meta.json");
  project.remove("door.obj.meta.json");
  project.import();
  EXPECT_EQ(project.contents(".meta.json"), sidecars);
  project.remove("door.obj.meta.json");
  project.remove("wood.png.meta.json");
  cook_for("mobile");
  EXPECT_EQ(project.contents(".meta.json"), sidecars);
}

TEST_F(Profiles, TheMoreSpecificSettingWins) {
  project.write("meshkiln.json", R"({
      "settings": {"optimize": false, "textures": {"encoding": "bc3", "maxSize": 1}},
      "overrides": [{"files": ["ui"], "settings": {"textures": {"encoding": "rgba8", "maxSize": 3}}}],
      "profiles": {
        "mobile": {"settings": {"lods": true}},
        "watch": {"extends": "mobile", "settings": {"textures": {"maxSize": 2}},
                  "overrides": [{"files": ["ui/b.png"], "settings": {"textures": {"maxSize": 4}}}]}}})");
  project.write("kit/meshkiln.json", "{}");
  EXPECT_FALSE(settings_for("a.obj", "mobile").process.optimize);
  EXPECT_FALSE(settings_for("a.obj", "desktop").process.lods);
  EXPECT_TRUE(settings_for("a.obj", "watch").process.lods);
  EXPECT_NE(settings_for("a.png", "watch").pack.textures.encoding, TextureEncoding::bc3);
  EXPECT_EQ(settings_for("ui/a.png", "watch").pack.textures.encoding, TextureEncoding::rgba8);
  EXPECT_EQ(settings_for("a.png", "mobile").pack.textures.max_size, 1);
  EXPECT_EQ(settings_for("a.png", "watch").pack.textures.max_size, 2);
  EXPECT_EQ(settings_for("kit/a.png", "watch").pack.textures.max_size, 2);
  EXPECT_EQ(settings_for("ui/a.png", "watch").pack.textures.max_size, 3);
  EXPECT_EQ(settings_for("ui/b.png", "watch").pack.textures.max_size, 4);

  project.import();
  project.set("wood.png", R"({"textures": {"encoding": "rgba8", "maxSize": 8}})");
  EXPECT_EQ(wood_for("watch")->format, runtime::TextureFormat::rgba8);
  EXPECT_EQ(wood_for("watch")->mips.at(0).width, 8);
}

TEST_F(Profiles, AnUnknownOneNamesTheKnownAndWritesNothing) {
  project.write("meshkiln.json", R"({"profiles": {"console": {}}})");
  const auto before = project.contents();
  for (const Diagnostic& error :
       {error_of(cook(project.path(), {.profile = "../phone"})),
        error_of(watch(project.path(), {.profile = "phone"}, {})),
        error_of(cook_part(project / "door.obj", {.out = project / "part", .profile = "phone"})),
        error_of(verify({.project = project.path(), .profile = "phone"}))}) {
    EXPECT_EQ(error.code, Code::invalid_argument);
    EXPECT_THAT(error.message, testing::HasSubstr("console, desktop, mobile"));
  }
  EXPECT_TRUE(project.contents() == before);
}

TEST_F(Profiles, AFaultyOneIsRefusedWhereItStands) {
  for (const auto& [text, pointer] : std::map<std::string, std::string>{
           {R"("a/b": {})", "/a~1b"},
           {R"("a": 1)", "/a"},
           {R"("a": {"lods": true})", "/a/lods"},
           {R"("a": {"extends": "b"})", "/a/extends"},
           {R"("a": {"extends": "b"}, "b": {"extends": "a"})", "/a/extends"},
           {R"("a": {"settings": {"lods": 3}})", "/a/settings/lods"},
           {R"("a": {"settings": {"clips": []}})", "/a/settings/clips"},
           {R"("a": {"overrides": [{"files": ["*"], "settings": {"use": "data"}}]})",
            "/a/overrides/0/settings/use"}}) {
    const Bytes file = to_bytes(fmt::format(R"({{"profiles": {{{}}}}})", text));
    EXPECT_EQ(error_of(read_project_file(file, "f")).where.pointer, "/profiles" + pointer);
  }
}

TEST_F(Profiles, TheSchemaHasWhatAProfileMayHold) {
  const Json all = Json::parse(run_meshkiln({"schema"}).out).at("properties");
  const Json& profile = all.at("profiles").at("additionalProperties").at("properties");
  const Json& settings = profile.at("settings").at("properties");
  for (const auto& setting : all.at("settings").at("properties").items())
    EXPECT_EQ(settings.contains(setting.key()), varies_by_profile(setting.key())) << setting.key();
  EXPECT_EQ(profile.at("overrides").at("items").at("properties").at("settings").at("properties"),
            settings);
}

TEST_F(Profiles, PartsOfOneMergeAsItCooksAndThoseOfTwoDoNot) {
  project.write("wall.obj", obj_text({{"Wall"}}));
  cook_for("mobile");
  const Scratch build;
  const std::vector<std::filesystem::path> parts{build / "door", build / "wall"};
  value_of(cook_part(project / "door.obj", {.out = parts[0], .profile = "mobile"}));
  value_of(cook_part(project / "wall.obj", {.out = parts[1], .profile = "desktop"}));
  EXPECT_THAT(error_of(merge_parts(parts, {build / "out"})).message, testing::HasSubstr("desktop"));

  value_of(cook_part(project / "wall.obj", {.out = parts[1], .profile = "mobile"}));
  const MergeReport merged = value_of(merge_parts(parts, {build / "out"}));
  EXPECT_EQ(build.read("out/catalog.json"), project.read(".cooked/mobile/catalog.json"));
  EXPECT_THAT(value_of(verify({project.path(), merged.catalog})).problems, testing::IsEmpty());
}

TEST_F(Profiles, TheCommandAndCMakeTakeOne) {
  EXPECT_EQ(run_meshkiln({"cook", project.path().string(), "--profile", "mobile"}).status, 0);
  EXPECT_EQ(run_meshkiln({"verify", "--project", project.path().string()}).status, 0);
  const Scratch game;
  game.write("CMakeLists.txt",
             fmt::format(R"(
      cmake_minimum_required(VERSION 3.25)
      project(game LANGUAGES NONE)
      add_executable(meshkiln::cli IMPORTED)
      set_target_properties(meshkiln::cli PROPERTIES IMPORTED_LOCATION "{}")
      include("{}")
      meshkiln_add_assets(game "{}" PROFILE mobile))",
                         built_path("meshkiln"), source_path("cmake/meshkiln_add_assets.cmake"),
                         project.path().generic_string()));
  ASSERT_EQ(run_program({"cmake", "-G", "Ninja", "-S", game / ".", "-B", game / "out"}).status, 0);
  ASSERT_EQ(run_program({"ninja", "-C", game / "out"}).status, 0);
  EXPECT_EQ(game.read("out/game.cooked/catalog.json"), project.read(".cooked/mobile/catalog.json"));
}

}  // namespace
}  // namespace meshkiln::test
