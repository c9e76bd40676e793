#include "meshkiln/project/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "meshkiln/format.hpp"
#include "meshkiln/runtime/runtime.hpp"
#include "project/team.hpp"

namespace meshkiln::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class Parts : public testing::Test {
 protected:
  [[nodiscard]] fs::path folder_for(const std::string& model) const {
    return build.path() / fs::path(model).stem();
  }

  Result<CookReport> cook(const std::string& model, const CacheOptions& cache = {}) const {
    return cook_part(project / model, {.project = project.path(),
                                       .out = folder_for(model),
                                       .depfile = build / "inputs.d",
                                       .cache = cache});
  }

  /// Cooks each, and returns the folders.
  [[nodiscard]] std::vector<fs::path> parts(const std::vector<std::string>& models) const {
    std::vector<fs::path> folders;
    for (const std::string& model : models) {
      EXPECT_EQ(value_of(cook(model)).first_error(), nullptr) << model;
      folders.push_back(folder_for(model));
    }
    return folders;
  }

  Result<MergeReport> merge(const std::vector<fs::path>& folders) const {
    return merge_parts(folders, {.out = build / "merged"});
  }

  /// Makes the material of each the parent of the other's.
  void close_loop() const {
    const auto inherit = [&](const std::string& child, const std::string& parent) {
      project.set(child, fmt::format(R"({{"standardMaterialGuid": "{}"}})",
                                     to_string(project.ids(parent).at("material:Paint"))));
    };
    inherit(all[0], all[1]);
    inherit(all[1], all[0]);
  }

  const std::vector<std::string> all{"chair.obj", "my props/table.obj", "rock.obj"};
  TeamProject project;
  SmallProject build;
};

TEST_F(Parts, MergedTheyAreAWholeCook) {
  const auto sources = project.contents();
  std::vector<fs::path> folders = parts(all);
  EXPECT_EQ(project.contents(), sources);
  EXPECT_EQ(value_of(merge(folders)).copied, 4);
  EXPECT_EQ(cooked_files(build / "merged"), cooked_alone(project));

  std::ranges::reverse(folders);
  EXPECT_EQ(value_of(merge(folders)).copied, 0);
  EXPECT_EQ(cooked_files(build / "merged"), cooked_alone(project));
  EXPECT_EQ(value_of(merge({folder_for("rock.obj")})).pruned, 3);
}

TEST_F(Parts, ACookIsFrozenAndAFailureLeavesThePartAlone) {
  EXPECT_EQ(outcomes_of(value_of(cook("rock.obj"))), "cooked");
  EXPECT_EQ(outcomes_of(value_of(cook("rock.obj"))), "current");
  const auto before = build.contents();
  project.edit("rock.obj", "o Rock", "o Stone");
  EXPECT_EQ(failure_of(value_of(cook("rock.obj"))).code, Code::meta_missing);
  project.remove("dark wood.png.meta.json");
  EXPECT_EQ(failure_of(value_of(cook("chair.obj"))).code, Code::meta_missing);
  EXPECT_EQ(build.contents(), before);
}

TEST_F(Parts, TheDepfileNamesJustWhatTheCookNeeds) {
  static_cast<void>(parts({"my props/table.obj"}));
  // The folder is searched for a gloss map named after the material.
  const std::vector<std::string> needed{"dark wood.png",
                                        "dark wood.png.meta.json",
                                        "meshkiln.json",
                                        "my props",
                                        "my props/table.mtl",
                                        "my props/table.obj",
                                        "my props/table.obj.meta.json"};
  std::string rule = build / "table/catalog.json:";
  std::string empty_rules;
  const SmallProject sandbox;
  for (std::string name : needed) {
    if (name != "my props") sandbox.write(name, project.read(name));
    if (const auto space = name.find(' '); space != std::string::npos) name.insert(space, "\\");
    rule += " \\\n  " + project / name;
    empty_rules += project / name + ":\n";
  }
  EXPECT_EQ(build.read("inputs.d"), rule + "\n" + empty_rules);

  value_of(cook_part(sandbox / "my props/table.obj", {.out = sandbox / "out"}));
  EXPECT_EQ(cooked_files(sandbox / "out"), cooked_files(build / "table"));
}

TEST_F(Parts, ACacheCooksTheirSharedTextureOnce) {
  const CacheOptions cache = cache_at(build / "cache");
  EXPECT_EQ(value_of(cook(all[0], cache)).textures_cooked, 1);
  EXPECT_EQ(value_of(cook(all[1], cache)).textures_cached, 1);
  EXPECT_EQ(outcomes_of(project.cook({.cache = cache})), "cached cached cooked");
}

TEST_F(Parts, WrongPlacesAreRefused) {
  const auto code_for = [&](const std::string& model, const PartOptions& options) {
    return error_of(cook_part(project / model, options)).code;
  };
  project.cook();
  const CookedFiles whole = cooked_files(project);
  EXPECT_EQ(code_for("rock.obj", {}), Code::invalid_argument);
  EXPECT_EQ(code_for("rock.obj", {.out = project / ".cooked"}), Code::invalid_argument);
  EXPECT_EQ(code_for("rock.obj", {.project = project / "my props", .out = build / "out"}),
            Code::invalid_argument);
  EXPECT_EQ(code_for("none.obj", {.out = build / "out"}), Code::file_not_found);
  EXPECT_EQ(cooked_files(project), whole);
}

TEST_F(Parts, AMergeRefusesPartsThatDisagreeOrAreDamaged) {
  std::vector<fs::path> folders = parts(all);
  value_of(merge({folders[0]}));
  const std::string catalog = build.read("merged/catalog.json");

  project.copy("rock.obj", "copy.obj");
  project.copy("rock.obj.meta.json", "copy.obj.meta.json");
  EXPECT_EQ(error_of(merge(parts({"rock.obj", "copy.obj"}))).code, Code::duplicate_guid);
  project.write("dark wood.png", png_text(2));
  EXPECT_THAT(error_of(merge({folders[0], parts({all[1]})[0]})).message,
              HasSubstr("different cooks of dark wood.png"));
  build.write("rock/" + value_of(cook("rock.obj")).sources[0].pack, "damaged");
  EXPECT_EQ(error_of(merge({folders[2]})).code, Code::pack_damaged);
  EXPECT_EQ(error_of(merge({build / "none"})).code, Code::file_not_found);
  EXPECT_EQ(build.read("merged/catalog.json"), catalog);
}

TEST_F(Parts, ALoopOfMaterialParentsFailsAMergeAndAWholeCook) {
  project.cook();
  close_loop();
  EXPECT_EQ(error_of(merge(parts(all))).code, Code::invalid_hierarchy);
  EXPECT_THAT(codes_of(value_of(merge(parts({all[0]}))).warnings),
              ElementsAre(Code::dangling_reference));
  const CookReport report = project.cook();
  EXPECT_EQ(outcomes_of(report), "failed failed current");
  EXPECT_EQ(report.first_error()->code, Code::invalid_hierarchy);
  project.set(all[1], "{}");
  EXPECT_EQ(outcomes_of(project.cook()), "cooked current current");
}

TEST_F(Parts, TheCommandsTakeAModelAndManyParts) {
  for (const std::string& model : all) {
    EXPECT_EQ(run_meshkiln({"cook", project / model, "--out", folder_for(model).string()}).status,
              0);
  }
  const Outcome merged = run_meshkiln({"merge", build / "chair", build / "table", "--list",
                                       build.write("list", build / "rock\r\n\r\n"), "--out",
                                       build / "merged", "--json"});
  EXPECT_THAT(merged.out, HasSubstr(R"("packs":4)")) << merged.err;
  EXPECT_EQ(run_meshkiln({"merge", "--out", build / "merged"}).status, 2);
  const Outcome folder = run_meshkiln({"cook", project.text(), "--depfile", "d"});
  EXPECT_EQ(folder.status, 2);
  EXPECT_THAT(folder.err, HasSubstr("--depfile cannot be given for a folder"));
  EXPECT_THAT(run_meshkiln({"cook", project / all[0]}).err, HasSubstr("--out cannot be left out"));
}

/// A game's CMake project, built by Ninja. Its own path has spaces.
class AddAssets : public testing::Test {
 protected:
  void configure(const std::string& before = {}) const {
    fs::create_directories(game / "my game");
    make_link(project.text(), game / "my game/the assets");
    game.write("my game/CMakeLists.txt",
               fmt::format(R"(
      cmake_minimum_required(VERSION 3.25)
      project(game LANGUAGES NONE)
      add_executable(meshkiln::cli IMPORTED)
      set_target_properties(meshkiln::cli PROPERTIES IMPORTED_LOCATION "{}")
      include("{}")
      {}
      meshkiln_add_assets(game "the assets")
      file(GENERATE OUTPUT where CONTENT $<TARGET_PROPERTY:game,MESHKILN_CATALOG>)
      )",
                           built_path("meshkiln"), source_path("cmake/meshkiln_add_assets.cmake"),
                           before));
    const Outcome configured =
        run_program({"cmake", "-G", "Ninja", "-S", game / "my game", "-B", game / "my build"});
    ASSERT_EQ(configured.status, 0) << configured.err;
  }

  /// The models that Ninja ran a cook for, sorted.
  std::vector<std::string> build(int expected_status = 0) const {
    const Outcome built = run_program({"ninja", "-C", game / "my build", "-k", "0"});
    EXPECT_EQ(built.status, expected_status) << built.out;
    std::vector<std::string> models;
    std::istringstream lines(built.out);
    for (std::string line; std::getline(lines, line);) {
      const std::size_t at = line.find("] Cooking ");
      if (at != std::string::npos) models.push_back(line.substr(at + 10));
    }
    std::ranges::sort(models);
    // The next change must be later than this build.
    await_next_file_time();
    return models;
  }

  void expect_whole_cook() const {
    EXPECT_EQ(cooked_files(game / "my build/game.cooked"), cooked_alone(project));
    EXPECT_THAT(run_program({"ninja", "-C", game / "my build"}).out, HasSubstr("no work to do"));
  }

  TeamProject project;
  SmallProject game;
};

TEST_F(AddAssets, ExcludedModelsLeaveTheOutputAndComeBack) {
  configure();
  build();

  project.write("old/broken.obj", "");
  project.write("meshkiln.json", R"({"settings": {"exclude": ["old/**", "my props"]}})");
  const Outcome built = run_program({"ninja", "-C", game / "my build"});
  EXPECT_EQ(built.status, 0) << built.out;
  EXPECT_THAT(built.out, testing::Not(HasSubstr("warning")));
  EXPECT_THAT(game.read("my build/game.cooked/catalog.json"), testing::Not(HasSubstr("table")));
  expect_whole_cook();

  await_next_file_time();
  project.write("meshkiln.json", R"({"settings": {"exclude": ["old/**"]}})");
  build();
  EXPECT_THAT(game.read("my build/game.cooked/catalog.json"), HasSubstr("table"));
  expect_whole_cook();
}

TEST_F(AddAssets, AFileOfTheBridgeIsCookedOnceItIsImported) {
  if (!fs::exists(built_path("meshkiln-assimp"))) GTEST_SKIP();
  project.write("heights.raw", "not a model");
  project.write("gem.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
  configure();
  EXPECT_THAT(build(), SizeIs(3));

  ASSERT_EQ(run_meshkiln({"import", project / "gem.off"}).status, 0);
  EXPECT_THAT(build(), testing::Contains("gem.off"));
  EXPECT_THAT(game.read("my build/game.cooked/catalog.json"), HasSubstr("gem.off"));

  project.remove("gem.off");
  build();
  EXPECT_THAT(game.read("my build/game.cooked/catalog.json"), testing::Not(HasSubstr("gem.off")));
}

TEST_F(AddAssets, AChangeRebuildsOnlyWhatUsesIt) {
  configure();
  EXPECT_THAT(build(), SizeIs(3));
  expect_whole_cook();

  project.write("dark wood.png", png_text(2));
  EXPECT_THAT(build(), ElementsAre("chair.obj", "my props/table.obj"));
  expect_whole_cook();
  project.write("my props/table.mtl", project.read("my props/table.mtl"));
  EXPECT_THAT(build(), ElementsAre("my props/table.obj"));
  project.set("rock.obj", R"({"optimize": true})");
  EXPECT_THAT(build(), ElementsAre("rock.obj"));
  // A new file could be a map of the models beside it.
  project.write("my props/notes.txt", "no side file");
  EXPECT_THAT(build(), ElementsAre("my props/table.obj"));
  project.write("meshkiln.json", "{}");
  EXPECT_THAT(build(), SizeIs(3));
  expect_whole_cook();

  const auto registry =
      value_of(runtime::Registry::open(game.read("my build/where"), {.verify = true}));
  const std::vector<runtime::CatalogEntry> entries = value_of(registry.entries());
  EXPECT_EQ(std::ranges::count(entries, AssetKind::scene, &runtime::CatalogEntry::kind), 3);
  for (const runtime::CatalogEntry& entry : entries)
    value_of(registry.load(entry.guid, entry.kind));
}

TEST_F(AddAssets, ModelsAndSideFilesComeAndGo) {
  project.write("new/notes.txt", "");
  configure("add_custom_target(game ALL)");
  EXPECT_THAT(build(), SizeIs(3));

  project.write_textured("new/stool", "map_Kd moss.png");
  project.move("new/stool.obj", "new/Stool.OBJ");
  project.write("new/.hidden/old.obj", "");
  EXPECT_THAT(build(1), ElementsAre("new/Stool.OBJ"));
  project.import();
  project.set("new/Stool.OBJ", R"({"allow": ["texture-missing"]})");
  EXPECT_THAT(build(), ElementsAre("new/Stool.OBJ"));
  EXPECT_THAT(build(), IsEmpty());

  project.write("new/moss.png", png_text(3));
  EXPECT_THAT(build(1), ElementsAre("new/Stool.OBJ"));
  project.import();
  EXPECT_THAT(build(), ElementsAre("new/Stool.OBJ"));
  expect_whole_cook();

  project.remove("new/Stool.OBJ");
  EXPECT_THAT(build(), IsEmpty());
  expect_whole_cook();
}

TEST_F(AddAssets, EveryBuiltInExtensionIsAModel) {
  std::vector<std::string> extensions;
  for (const Format& format : formats()) {
    extensions.insert(extensions.end(), format.extensions.begin(), format.extensions.end());
  }
  for (const std::string& extension : extensions) project.write("empty" + extension, "");
  configure();
  EXPECT_THAT(build(1), SizeIs(3 + extensions.size()));
}

}  // namespace
}  // namespace meshkiln::test
