// Sources that the bridge to Assimp reads.

#include <fmt/core.h>

#include "meshkiln/project/parts.hpp"
#include "meshkiln/runtime/runtime.hpp"
#include "project/cook_lines.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string sail_text(int size, const std::string& texture = "cloth.png") {
  return fmt::format(R"(xof 0303txt 0032
Frame Root {{ Mesh Sail {{ 3; 0;0;0;, 0;{};0;, 1;0;0;; 1; 3;0, 1, 2;;
MeshTextureCoords {{ 3; 0;0;, 0;1;, 1;1;; }} MeshMaterialList {{ 1; 1; 0;;
Material Red {{ 1;0;0;1;; 8; 0;0;0;; 0;0;0;; TextureFilename {{ "{}"; }} }} }} }} }}
)",
                     size, texture);
}

std::string off_text(int size) {
  return fmt::format("OFF\n3 1 0\n0 0 0\n{} 0 0\n0 1 0\n3 0 1 2\n", size);
}

/// The test program has no bridge beside it, so that calls with default options have none.
class BridgedSources : public testing::Test {
 protected:
  BridgedSources() {
    project.write("meshkiln.json", R"({"settings": {"assimp": ["ships/**"]}})");
    project.write("ships/sail.x", sail_text(1));
    project.write("art/cloth.png", png_text(1));
  }

  CookReport cook() const { return project.cook({.assimp = bridge}); }

  const SmallProject project;
  const AssimpOptions bridge{.program = built_path("meshkiln-assimp")};
};

TEST_F(BridgedSources, StrayFilesAreLeftAlone) {
  project.write("meshkiln.json", "{}");
  EXPECT_THAT(cook().warnings.at(0).hint, HasSubstr(R"("assimp": ["*.x"])"));

  project.write("house.obj", obj_text({{"Door"}}));
  for (const char* name : {"a.raw", "b.md2", "c.blend", "d.mesh.xml"}) project.write(name, "?");
  project.write("c.blend.meta.json", R"({"another": "tool"})");
  const CookReport report = cook();
  EXPECT_THAT(stale_of(report), ElementsAre("house.obj: new"));
  EXPECT_THAT(report.warnings, IsEmpty());
  EXPECT_EQ(project.contents(".meta.json").size(), 2);
}

TEST_F(BridgedSources, KeepTheirIdsAndShareTheirImages) {
  project.write_textured("art/tent", "map_Kd cloth.png");
  const CookReport first = cook();
  EXPECT_THAT(stale_of(first), ElementsAre("art/tent.obj: new", "ships/sail.x: new"));
  EXPECT_EQ(first.textures_cooked, 1);
  const Ids ids = project.ids("ships/sail.x");
  EXPECT_EQ(ids.count("mesh:Root") + ids.count("material:Red"), 2);
  EXPECT_THAT(stale_of(cook()), IsEmpty());

  project.write("ships/sail.x", sail_text(2));
  EXPECT_THAT(stale_of(cook()), ElementsAre("ships/sail.x: the source changed"));
  project.write("art/cloth.png", png_text(2));
  EXPECT_THAT(stale_of(cook()), testing::Contains("ships/sail.x: art/cloth.png changed"));
  EXPECT_EQ(project.ids("ships/sail.x"), ids);
  EXPECT_THAT(problems_of(project), IsEmpty());
}

TEST_F(BridgedSources, DependOnTheFilesThatAssimpReadsOrMisses) {
  project.write("meshkiln.json", R"({"settings": {"assimp": ["*.lws"]}})");
  project.write("ships/fleet.lws",
                "LWSC\n3\n\nLoadObjectLayer 1 hull.off\nShowObject 6 3\n"
                "LoadObjectLayer 1 mast.off\nShowObject 6 3\n");
  project.write("ships/hull.off", off_text(1));
  EXPECT_THAT(stale_of(cook()), ElementsAre("ships/fleet.lws: new"));
  project.write("ships/hull.off", off_text(2));
  EXPECT_THAT(stale_of(cook()), ElementsAre("ships/fleet.lws: ships/hull.off changed"));
  project.write("ships/mast.off", off_text(3));
  EXPECT_THAT(stale_of(cook()), ElementsAre("ships/fleet.lws: ships/mast.off appeared"));

  const Scratch build;
  value_of(cook_part(project / "ships/fleet.lws",
                     {.out = build / "part", .depfile = build / "d", .assimp = bridge}));
  EXPECT_THAT(build.read("d"), HasSubstr("ships/hull.off"));
}

TEST_F(BridgedSources, OneThatIsImportedByNameStaysASourceWhenItMovesOrLosesItsSidecar) {
  project.write("meshkiln.json", "{}");
  project.write("other.x", sail_text(5));
  ASSERT_EQ(run_meshkiln({"import", project / "ships/sail.x"}).status, 0);
  const Ids ids = project.ids("ships/sail.x");
  EXPECT_THAT(stale_of(cook()), ElementsAre("ships/sail.x: not cooked before"));

  project.move("ships/sail.x", "jib.x");
  EXPECT_THAT(stale_of(cook()), ElementsAre("jib.x: moved from ships/sail.x"));
  project.remove("jib.x.meta.json");
  EXPECT_THAT(stale_of(cook()), ElementsAre("jib.x: its sidecar was lost"));
  EXPECT_EQ(project.ids("jib.x"), ids);

  project.edit("jib.x.meta.json", "{", "{{");
  EXPECT_EQ(cook().pruned, 0);
}

TEST_F(BridgedSources, AMachineWithoutTheBridgeKeepsThemAndTakesThemFromACache) {
  const Scratch shared;
  project.cook({.cache = {.location = shared / "cache"}, .assimp = bridge});
  const auto cooked = project.contents(".pack");
  EXPECT_EQ(project.cook().count(CookOutcome::current), 1);
  EXPECT_EQ(project.cook({.out = shared / "out", .cache = {.location = shared / "cache"}})
                .count(CookOutcome::cached),
            1);

  project.write("ships/sail.x", sail_text(2));
  const CookReport report = project.cook({.cache = {.location = shared / "cache"}});
  EXPECT_EQ(failure_of(report).code, Code::feature_disabled);
  EXPECT_THAT(report.warnings, IsEmpty());
  EXPECT_EQ(project.contents(".pack"), cooked);
}

TEST_F(BridgedSources, ACrashOrAChangeDuringTheReadFailsOnlyThatSource) {
  project.write("house.obj", obj_text({{"Door"}}));
  const Scratch folder;
  const auto failure_with = [&](const std::string& script) {
    const std::string program = folder.write("child", "#!/bin/sh\n" + script + "\n");
    std::filesystem::permissions(program, std::filesystem::perms::owner_all);
    return failure_of(project.cook({.assimp = {.program = program}})).code;
  };
  EXPECT_EQ(failure_with("exit 3"), Code::assimp_crashed);
  EXPECT_EQ(failure_with(fmt::format(R"('{}' "$@"; echo >> "$1/$2")", bridge.program.string())),
            Code::file_changed);
}

TEST_F(BridgedSources, RootMotionGoesByTheAssumedSpaceAndShiftsNoMeshFingerprint) {
  project.write("box.obj", obj_text({{"Box"}}));
  project.write("walk.bvh", R"(HIERARCHY
ROOT Hips
{
OFFSET 0 0 1
CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
End Site
{
OFFSET 0 0 0.5
}
}
MOTION
Frames: 3
Frame Time: 0.5
0 0 1 0 0 0
0 -1 1.2 0 0 0
0 -2 1.1 0 0 0
)");
  project.write("meshkiln.json", R"({"settings": {"assimp": ["*.bvh"], "assume": {"up": "z"}}})");
  cook();
  const std::vector<Entry> before = project.sidecar("box.obj").assets;
  project.edit("meshkiln.json", R"("assume")",
               R"("clips": [{"name": "Go", "rootMotion": "extract"}], "assume")");
  ASSERT_EQ(cook().count(CookOutcome::failed), 0);

  const auto registry = value_of(runtime::Registry::open(project / ".cooked/catalog.json"));
  const auto clip =
      value_of(registry.load<runtime::ClipAsset>(project.ids("walk.bvh").at("clip:Go")));
  EXPECT_THAT(runtime::root_motion_between(*clip, 0, 0.5f).translation, near(Vec3{0, 0, 1}));
  EXPECT_EQ(project.sidecar("box.obj").assets, before);
}

}  // namespace
}  // namespace meshkiln::test
