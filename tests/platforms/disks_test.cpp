// What Windows and macOS do otherwise than Linux. The results are the same on all of them.

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "core/native_path.hpp"
#include "core/output_file.hpp"
#include "core/paths.hpp"
#include "core/platform/process.hpp"
#include "core/platform/stamps.hpp"
#include "project/team.hpp"

namespace meshkiln::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::SizeIs;

Bytes mapping_of(const std::string& path) {
  return value_of(DiskFileSystem(ReadMode::map).read(path));
}

TEST(FilesInUse, OneIsReplacedAndItsReaderKeepsTheOldBytes) {
  const Scratch folder;
  const std::string old(1 << 20, 'x');
  const Bytes mapped = mapping_of(folder.write("big", old));
  for (const char* text : {"new", "newer"}) {
    value_of(write_files({{{folder / "big", {to_bytes(text)}}}}));
    EXPECT_EQ(folder.read("big"), text);
  }
  EXPECT_TRUE(as_text(mapped.span()) == old);
}

TEST(FilesInUse, ACookGoesOnAndTheirPacksAreGoneAfterTheNext) {
  const SmallProject project;
  // Large enough for its pack to be mapped.
  std::string model;
  for (int i = 0; i < 8000; ++i)
    model += fmt::format("v {0} 0 0\nv {0} 1 0\nv {0} 0 1\nf -3 -2 -1\n", i);
  project.write("a.obj", model);
  project.cook();
  {
    const auto packs = project.contents(".pack");
    const auto [name, bytes] =
        *std::ranges::max_element(packs, {}, [](const auto& pack) { return pack.second.size(); });
    const Bytes held = mapping_of(project / name);
    // Without its receipt, the pack is written again under the same name.
    project.remove(project.contents(".receipt.json").begin()->first);
    EXPECT_EQ(outcomes_of(project.cook()), "cooked");
    const Bytes held_too = mapping_of(project / name);
    project.write("a.obj", model + "f 1 2 6\n");
    EXPECT_EQ(outcomes_of(project.cook()), "cooked");
    EXPECT_TRUE(as_text(held.span()) == bytes && as_text(held_too.span()) == bytes);
  }
  EXPECT_EQ(outcomes_of(project.cook()), "current");
  EXPECT_TRUE(cooked_files(project) == cooked_alone(project));
  EXPECT_THAT(project.files(), Each(Not(EndsWith(".tmp"))));
}

TEST(FolderLocks, HoldOffOnlyTheirFolderAndLeaveNoFile) {
  using enum platform::LockMode;
  const Scratch top;
  top.write("a/file", "");
  top.write("b/file", "");
  platform::FolderLock first = platform::lock_folder(top / "a", shared, {});
  ASSERT_NE(first, nullptr);
  const auto never = [] { end_test("it waited"); };
  EXPECT_NE(platform::lock_folder(top / "a", shared, never), nullptr);
  EXPECT_NE(platform::lock_folder(top / "b", exclusive, never), nullptr);
  const platform::FolderLock second =
      platform::lock_folder(top / "b/../a", exclusive, [&] { first.reset(); });
  EXPECT_TRUE(first == nullptr && second != nullptr);
  EXPECT_THAT(top.files(), ElementsAre("a/file", "b/file"));
}

TEST(FolderLocks, CooksAtOnceCookEachModelOnce) {
  const TeamProject project;
  auto other = std::async(std::launch::async, [&] { return project.shell("meshkiln cook ."); });
  const std::string said = project.shell("meshkiln cook .").out;
  EXPECT_THAT(said + other.get().out,
              testing::AllOf(HasSubstr("3 cooked, 0 current"), HasSubstr("0 cooked, 3 current")));
}

TEST(FolderLocks, AKilledCookLeavesNeitherLockNorDamage) {
  const SmallProject project;
  for (int i = 1; i <= 20; ++i) project.write(fmt::format("m{}.obj", i), obj_text({{"Body", i}}));
  {
    const auto cook = platform::start_child(
        std::vector<std::string>{built_program("meshkiln"), "cook", project / ""}, {});
    for (std::string said; DiskFileSystem().list(project / ".cooked").size() < 4;)
      if (cook->step(said)) break;
  }
  EXPECT_EQ(project.shell("meshkiln cook . && meshkiln verify").status, 0);
  EXPECT_THAT(project.contents(".pack"), SizeIs(20));
}

/// The parameter is a model's path without its extension.
class AwkwardName : public testing::TestWithParam<std::string> {};

TEST_P(AwkwardName, IsConvertedAndCooked) {
  const SmallProject project;
  const std::string& name = GetParam();
  const std::string image = std::string(file_name_of(name)) + ".png";
  project.write(name + ".png", png_text(1));
  project.write_textured(name, "map_Kd " + image);
  EXPECT_THAT(DiskFileSystem().list(project / std::string(folder_of(name))), Contains(image));

  const std::string output = "out/" + name + ".gltf";
  const Outcome converted = project.shell(fmt::format("meshkiln convert {}.obj .{}", name, output));
  EXPECT_EQ(converted.err, "");
  EXPECT_THAT(converted.out, HasSubstr(output + "\n"));
  const Model model = value_of(load(to_native(project / ("." + output))));
  EXPECT_EQ(as_text(model.scene.images.at(0).data.span()), png_text(1));

  EXPECT_EQ(project.shell("meshkiln cook . && meshkiln verify").err, "");
  EXPECT_EQ(project.sidecar(name + ".png").path, name + ".png");
  EXPECT_EQ(outcomes_of(project.cook()), "current");

  const Outcome bundled = project.shell(fmt::format(
      "meshkiln cook . --out .a/{0} --cache .b/{0} && meshkiln bundle .a/{0} .c/{0}.bundle", name));
  EXPECT_EQ(bundled.err, "");
  EXPECT_THAT(project.files(), Contains(".c/" + name + ".bundle"));
}

INSTANTIATE_TEST_SUITE_P(Each, AwkwardName,
                         testing::Values("aux", "con/nul", "com1.x", "Tür/木箱-😀",
                                         fmt::format("{0}/{0}/{0}/a", std::string(100, 'x'))));

TEST(LetterCase, AFileThatModelsSpellOtherwiseKeepsItsOwnNameAndOneId) {
  const SmallProject project;
  project.write("Maps/Wood.png", png_text(1));
  project.write_textured("a", "map_Kd maps/WOOD.PNG");
  project.write_textured("b", "map_Kd Maps/Wood.png");
  EXPECT_EQ(project.cook().textures_cooked, 1);
  EXPECT_THAT(project.files(), Contains("Maps/Wood.png.meta.json"));
  EXPECT_EQ(project.sidecar("Maps/Wood.png").path, "Maps/Wood.png");
  EXPECT_EQ(outcomes_of(project.cook()), "current current");
}

TEST(LetterCase, ARenameThatChangesNothingElseKeepsTheIds) {
  const SmallProject project;
  project.write("rock.obj", obj_text({{"Rock"}}));
  project.cook();
  const Ids ids = project.ids("rock.obj");
  project.move("rock.obj", "between");
  project.move("between", "Rock.obj");
  EXPECT_EQ(project.shell("meshkiln cook . && meshkiln verify").err, "");
  EXPECT_EQ(project.ids("Rock.obj"), ids);
  EXPECT_THAT(project.contents(".meta.json"), ElementsAre(testing::Key("Rock.obj.meta.json")));
}

TEST(LineEnds, SidecarsAndSettingsWithCrLfCookTheSameAndStayAsTheyAre) {
  const TeamProject original;
  original.write("meshkiln.json", "{\n\"settings\": {\"weld\": true}\n}\n");
  const Checkout project(original);
  for (const auto& [name, text] : project.contents(".json"))
    project.write(name, replaced_all(text, "\n", "\r\n"));
  const auto checked_out = project.contents(".meta.json");
  EXPECT_EQ(project.shell("meshkiln import . --check && meshkiln import .").err, "");
  project.cook();
  EXPECT_EQ(project.contents(".meta.json"), checked_out);
  EXPECT_EQ(cooked_files(project), cooked_alone(original));
}

}  // namespace
}  // namespace meshkiln::test
