// Names that are read differently, and sources that are more than one plain file.

#include <fmt/core.h>

#include "project/cook_lines.hpp"
#include "project/small_project.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Meshes and materials that only their names tell apart.
std::string twins_named(const std::vector<std::string>& names) {
  std::string text = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
  for (const std::string& name : names) text += fmt::format("o {0}\nusemtl {0}\nf 1 2 3\n", name);
  return text;
}

TEST(Spelling, SettingOrCorrectingTheEncodingKeepsEveryGuid) {
  const SmallProject project;
  // The last two names are also valid UTF-8.
  project.write("a.obj", twins_named({"\xCE\xDD\xB6\xA5", "\xB4\xB0", "\xC7\xBD", "\xC4\xBE"}));
  project.import();
  const Ids before = project.ids("a.obj");
  for (const std::string encoding : {"gbk", "windows-1251", "shift_jis", "gbk"}) {
    project.set("a.obj", R"({"encoding": ")" + encoding + "\"}");
    ASSERT_FALSE(project.import().sources.at(0).error) << encoding;
    EXPECT_THAT(project.sidecar("a.obj").removed, IsEmpty()) << encoding;
  }
  const Ids after = project.ids("a.obj");
  EXPECT_EQ(after.at("mesh:屋顶"), before.at("mesh:ÎÝ¶¥"));
  EXPECT_EQ(after.at("material:屋顶"), before.at("material:ÎÝ¶¥"));
  EXPECT_EQ(after.at("material:墙"), before.at("material:ǽ"));
  EXPECT_EQ(after.at("material:木"), before.at("material:ľ"));
}

TEST(Spelling, ASidecarWithEscapedNamesKeepsItsGuids) {
  const SmallProject project;
  const auto materials = [](const std::string& space) {
    return "<COLLADA><library_effects><effect id='e'><profile_COMMON/></effect></library_effects>"
           "<library_materials><material name='A" +
           space + "1'><instance_effect url='#e'/></material><material name='A" + space +
           "2'><instance_effect url='#e'/></material></library_materials></COLLADA>";
  };
  project.write("a.dae", materials("FBXASC032"));
  project.import();
  const Ids before = project.ids("a.dae");
  // As 0.1.0 wrote it.
  project.write("a.dae.meta.json",
                replaced_all(project.read("a.dae.meta.json"), "A ", "AFBXASC032"));
  ASSERT_TRUE(project.ids("a.dae").contains("material:AFBXASC0322"));

  ASSERT_FALSE(project.import().sources.at(0).error);
  EXPECT_EQ(project.ids("a.dae"), before);
}

TEST(Cook, ACompressedModelIsASource) {
  const SmallProject project;
  project.write("a.obj", obj_text({{"Seat"}}));
  project.shell("gzip a.obj");
  EXPECT_THAT(stale_of(project.cook()), ElementsAre("a.obj.gz: new"));
  EXPECT_TRUE(project.ids("a.obj.gz").contains("mesh:Seat"));
}

TEST(Cook, AFileThatColladaRefersToIsADependency) {
  const SmallProject project;
  project.write("a.dae",
                "<COLLADA><library_visual_scenes><visual_scene><node><instance_node "
                "url='b.dae#n'/></node></visual_scene></library_visual_scenes></COLLADA>");
  project.cook();
  project.write("b.dae", "<COLLADA><library_nodes><node id='n'/></library_nodes></COLLADA>");
  EXPECT_EQ(project.cook().count(CookOutcome::cooked), 2);
  project.edit("b.dae", "id='n'", "id='n' name='bolt'");
  EXPECT_EQ(project.cook().count(CookOutcome::cooked), 2);
  EXPECT_THAT(stale_of(project.cook()), IsEmpty());
}

}  // namespace
}  // namespace meshkiln::test
