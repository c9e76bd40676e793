#include <fmt/core.h>

#include "meshkiln/save.hpp"
#include "project/cook_lines.hpp"
#include "project/small_project.hpp"

namespace meshkiln::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

TEST(Cook, NothingIsWrittenBesideAnImageOutsideTheProject) {
  const SmallProject around;
  around.write("textures/wood.png", png_text(1));
  around.write_textured("models/chair", "map_Kd ../textures/wood.png");
  const CookReport report = value_of(cook(around / "models"));
  EXPECT_THAT(stale_of(report), ElementsAre("chair.obj: new"));
  EXPECT_THAT(around.contents(".meta.json"), SizeIs(1));
  EXPECT_THAT(around.ids("models/chair.obj"),
              Contains(testing::Key(testing::StartsWith("texture:"))));
  EXPECT_THAT(report.outside_inputs, Contains(testing::EndsWith("textures/wood.png")));
}

TEST(Cook, AnyFileNameWillDo) {
  const SmallProject project;
  for (const char* name : {"caf\xe9.obj", "%41 'ü'.OBJ", "A.obj", "a.obj"})
    project.write(name, obj_text({{"A"}}));
  EXPECT_EQ(project.cook().count(CookOutcome::cooked), 4);
  EXPECT_THAT(stale_of(project.cook()), IsEmpty());
  EXPECT_THAT(problems_of(project), IsEmpty());
}

TEST(Cook, DroppedMeshesGetNoId) {
  const SmallProject project;
  project.write("meshkiln.json", R"({"settings": {"drop": {"patterns": ["fur"]}}})");
  project.write("cat.mtl", "newmtl Paint\nnewmtl Fur\n");
  project.write("cat.obj",
                obj_text({{"Body"}}, "cat.mtl") + "usemtl Fur\n" + obj_text({{"Hair", 2}}));
  EXPECT_THAT(stale_of(project.cook()), ElementsAre("cat.obj: new"));
  EXPECT_THAT(project.ids("cat.obj"), Not(Contains(testing::Key("mesh:Hair"))));
  EXPECT_THAT(problems_of(project), IsEmpty());
}

/// The one model of `project` fails with `code` and publishes nothing, until its settings allow it.
void expect_allowable(const SmallProject& project, const std::string& source, Code code) {
  SCOPED_TRACE(name_of(code));
  EXPECT_EQ(failure_of(project.cook()).code, code);
  EXPECT_THAT(project.contents(".pack"), IsEmpty());
  const Ids ids = project.ids(source);

  project.set(source, fmt::format(R"({{"allow": ["{}"]}})", name_of(code)));
  const CookReport report = project.cook();
  EXPECT_THAT(stale_of(report), ElementsAre(source + ": not cooked before"));
  EXPECT_THAT(codes_of(report.sources[0].warnings), Contains(code));
  EXPECT_EQ(project.ids(source), ids);
  EXPECT_THAT(stale_of(project.cook()), IsEmpty());
  EXPECT_THAT(problems_of(project), IsEmpty());
}

TEST(Cook, ABrokenTextureFailsItsSourceUnlessAllowed) {
  const std::string png = png_text(1);
  const std::map<Code, std::string> images{
      {Code::texture_load_failed, png.substr(0, png.size() - 30)},
      {Code::unsupported_image_type, "PVR " + std::string(200, '\1')}};
  for (const auto& [code, image] : images) {
    const SmallProject project;
    const std::string name = code == Code::unsupported_image_type ? "wood.pvr" : "wood.png";
    project.write_textured("chair", "map_Kd " + name);
    project.write(name, image);
    expect_allowable(project, "chair.obj", code);
  }
}

TEST(Cook, ATextureThatHasGoneFailsItsSourceUnlessAllowed) {
  const SmallProject project;
  project.write_textured("chair", "map_Kd wood.png");
  project.write("wood.png", png_text(1));
  project.import();
  project.remove("wood.png");
  expect_allowable(project, "chair.obj", Code::texture_missing);
}

TEST(Cook, AMissingUvSetFailsItsSourceUnlessAllowed) {
  const SmallProject project;
  project.write("wood.png", png_text(1));
  project.write_textured("chair", "map_Kd wood.png");
  project.edit("chair.obj", "f -3/1 -2/2 -1/3", "f 1 2 3");
  expect_allowable(project, "chair.obj", Code::missing_uv_set);
}

TEST(Cook, WhatTheSettingsDropIsNoHazard) {
  const SmallProject project;
  project.write("wood.png", png_text(1));
  project.write("chair.mtl", "newmtl Wood\nmap_Kd wood.png\n");
  project.write("chair.obj",
                "mtllib chair.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                "o Seat\nf 1 2 3\no Proxy\nusemtl Wood\nf 1 2 3\n");
  EXPECT_EQ(failure_of(project.cook()).code, Code::missing_uv_set);
  project.set("chair.obj", R"({"drop": {"patterns": ["Wood"]}})");
  const CookReport report = project.cook();
  EXPECT_EQ(report.count(CookOutcome::failed), 0);
  EXPECT_THAT(warnings_of(report, Code::missing_uv_set), IsEmpty());
}

TEST(Cook, TransmissionWithBlendFailsItsSourceUnlessAllowed) {
  const SmallProject project;
  Scene scene = load_text("glass.obj", obj_text({{"Glass"}})).scene;
  scene.meshes[0].primitives[0].material =
      scene.add(Material{.name = "Glass", .alpha_mode = AlphaMode::blend, .transmission = 1});
  value_of(save(scene, project / "glass.glb"));
  expect_allowable(project, "glass.glb", Code::transmission_with_blend);
}

TEST(Cook, MoreJointsThanTheLimitFailTheirSourceUnlessAllowed) {
  const SmallProject project;
  project.write("robot.glb", read_file(source_path("samples/robot.glb")));
  project.write("meshkiln.json", R"({"settings": {"maxJoints": 8}})");
  expect_allowable(project, "robot.glb", Code::too_many_joints);
}

}  // namespace
}  // namespace meshkiln::test
