#include "meshkiln/assimp.hpp"

#include "assimp/child.hpp"
#include "core/platform/process.hpp"
#include "support/images.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

/// DirectX is left-handed, with its UV origin at the top left. The bone rises 2 in one second.
const std::string rigged_x = R"(xof 0303txt 0032
AnimTicksPerSecond { 10; }
Frame Root {
  FrameTransformMatrix { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1;; }
  Frame Bone { }
  Mesh Sail {
    3; 0;0;0;, 0;1;0;, 1;0;0;;
    1; 3;0, 1, 2;;
    MeshTextureCoords { 3; 0;0.25;, 0;0;, 1;1;; }
    MeshMaterialList { 1; 1; 0;;
      Material Red { 1;0;0;1;; 8; 0;0;0;; 0;0;0;; TextureFilename { "gone.png"; } } }
    SkinWeights { "Bone"; 2; 0, 1; 1, 1; 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1;; }
  }
}
AnimationSet Rise { Animation { { Bone } AnimationKey { 2; 2; 0;3;0, 0, 0;;, 10;3;0, 2, 0;;; } } }
)";

/// Two placements of one triangle that reaches 3 up the Z axis.
const std::string instanced_amf = R"(<?xml version="1.0" encoding="UTF-8"?>
<amf unit="feet"><object id="1"><mesh><vertices>
<vertex><coordinates><x>0</x><y>0</y><z>0</z></coordinates></vertex>
<vertex><coordinates><x>1</x><y>0</y><z>0</z></coordinates></vertex>
<vertex><coordinates><x>0</x><y>0</y><z>3</z></coordinates></vertex>
</vertices><volume><triangle><v1>0</v1><v2>1</v2><v3>2</v3></triangle></volume></mesh></object>
<constellation id="2"><instance objectid="1"><deltax>0</deltax></instance>
<instance objectid="1"><deltax>4</deltax></instance></constellation></amf>
)";

Model load_bridged(const std::string& name, const std::string& text) {
  const Format bridge = assimp_format();
  return load_text(name, text, {.formats = {&bridge}});
}

void expect_rigged_sail(const Model& model) {
  const Scene& scene = model.scene;
  EXPECT_EQ(model.format, "assimp");
  EXPECT_THAT(scene[node_named(scene, "Root")].transform.translation, near(Vec3{0, 0, -5}));
  const Primitive& sail = first_primitive(model);
  EXPECT_THAT(sail.normals()[0], near(Vec3{0, 0, 1}));
  EXPECT_THAT(to_vector(sail.uvs()), Contains(near(Vec2{0, 0.25f})));
  EXPECT_THAT(scene[sail.material].base_color, near(Vec4{1, 0, 0, 1}));
  EXPECT_THAT(codes_of(model.warnings), Contains(Code::texture_missing));

  ASSERT_EQ(scene.skins.size(), 1);
  EXPECT_EQ(scene.skins[0].joints.at(0), node_named(scene, "Bone"));
  EXPECT_THAT(to_vector(sail.joints()),
              UnorderedElementsAre(Joints{}, Joints{}, Joints{1, 0, 0, 0}));
  ASSERT_EQ(scene.clips.size(), 1);
  std::array<float, 3> halfway{};
  sample(scene.clips[0].channels.at(0), 0.5f, halfway);
  EXPECT_THAT(halfway, testing::ElementsAre(0, 1, 0));
}

TEST(AssimpBridge, KeepsSkinsAndClipsInTheCanonicalConventions) {
  expect_rigged_sail(load_bridged("no extension", rigged_x));
}

TEST(AssimpBridge, KeepsInstancesAndGivesPrintingFormatsUprightInMetres) {
  const Scene scene = load_bridged("pair.amf", instanced_amf).scene;
  ASSERT_EQ(scene.meshes.size(), 1);
  const std::vector<Mat4> world = world_transforms(scene);
  std::vector<Vec3> tips;
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    if (scene.nodes[i].mesh) tips.push_back(transform_point(world[i], {0, 0.9144f, 0}));
  }
  EXPECT_THAT(to_vector(scene.meshes[0].primitives[0].positions()),
              Contains(near(Vec3{0, 0.9144f, 0})));
  EXPECT_THAT(tips,
              UnorderedElementsAre(near(Vec3{0, 0.9144f, 0}), near(Vec3{1.2192f, 0.9144f, 0})));
}

TEST(AssimpBridge, MotionWithoutAMeshLoads) {
  const Model model = load_bridged(
      "walk.bvh",
      "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n"
      "End Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 2\nFrame Time: 0.5\n0 0 0\n1 0 0\n");
  EXPECT_TRUE(model.scene.meshes.empty());
  EXPECT_FLOAT_EQ(model.scene.clips.at(0).duration(), 0.5f);
}

TEST(AssimpBridge, NeverTakesABuiltInFormat) {
  for (const std::string& extension : assimp_format().extensions)
    EXPECT_FALSE(is_supported("a" + extension));
  EXPECT_EQ(load_bridged("misnamed.3ds", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").format, "obj");
}

TEST(AssimpChild, GivesTheSameSceneAndWarnings) {
  const Scratch scratch;
  const Format child = assimp::child_format({built_path("meshkiln-assimp")});
  expect_rigged_sail(value_of(load(scratch.write("sail.x", rigged_x), {.formats = {&child}})));
}

TEST(AssimpChild, SaysWhichSideFilesItRead) {
  const Scratch scratch;
  const Format child = assimp::child_format({built_path("meshkiln-assimp")});
  const std::string image = scratch.write("gone.png", png_file(1, {grey(9)}));
  const std::string model = scratch.write("sail.x", rigged_x);
  EXPECT_THAT(value_of(load(model, {.formats = {&child}})).files,
              UnorderedElementsAre(model, image));
}

/// The error of a load whose child is this shell script.
Diagnostic error_with(const std::string& script, assimp::ChildOptions child,
                      LoadOptions options = {}) {
  const Scratch scratch;
  child.program = scratch.write("child", "#!/bin/sh\n" + script + "\n");
  std::filesystem::permissions(child.program, std::filesystem::perms::owner_all);
  const Format format = assimp::child_format(child);
  options.formats = {&format};
  return load_error("a.3ds", "MM", options);
}

TEST(AssimpChild, ACrashOrAHangFailsWithACode) {
  EXPECT_EQ(error_with("kill -SEGV $$", {}).code, Code::assimp_crashed);
  EXPECT_EQ(error_with("echo nonsense", {}).code, Code::assimp_crashed);
  EXPECT_EQ(error_with("exec sleep 60", {.time = 100ms}).code, Code::assimp_timed_out);
  EXPECT_EQ(error_with("exec sleep 60 >&-", {.time = 100ms}).code, Code::assimp_timed_out);
  EXPECT_EQ(error_with("exec yes", {}, {.limits = {.file_bytes = 1000}}).code,
            Code::limit_exceeded);
}

TEST(AssimpChild, ItsMemoryIsLimited) {
  if (!platform::can_limit_memory()) GTEST_SKIP();
  EXPECT_THAT(error_with("exit $(($(ulimit -v) / 1024))", {.memory_bytes = 77 << 20}).message,
              HasSubstr("status 77"));
}

TEST(AssimpCommand, ConvertsListsAndRefuses) {
  const Scratch scratch;
  EXPECT_THAT(run_meshkiln({"formats"}).out, HasSubstr(".3ds"));
  EXPECT_EQ(
      run_meshkiln({"convert", scratch.write("a.amf", instanced_amf), scratch / "a.glb"}).status,
      0);
  EXPECT_EQ(first_primitive(value_of(load(scratch / "a.glb"))).triangle_count(), 1);
  const Outcome refused =
      run_meshkiln({"inspect", scratch.write("b.3ds", "not a model"), "--json"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.out, HasSubstr("assimp-refused"));
}

TEST(AssimpColors, FollowTheOptionInThisProcessAndInAChild) {
  const Scratch scratch;
  const std::string path = scratch.write("a.x", R"(xof 0303txt 0032
Mesh { 3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0, 1, 2;;
  MeshVertexColors { 3; 0;0.2;0.4;1;1;;, 1;0.2;0.4;1;1;;, 2;0.2;0.4;1;1;;; } }
)");
  for (const Format& format :
       {assimp_format(), assimp::child_format({built_path("meshkiln-assimp")})}) {
    const auto colors_as = [&](VertexColors colors) {
      const Model model = value_of(load(path, {.formats = {&format}, .vertex_colors = colors}));
      return to_vector(first_primitive(model).colors());
    };
    EXPECT_THAT(colors_as(VertexColors::automatic).at(0), near(Vec4{0.033105f, 0.132868f, 1, 1}));
    EXPECT_THAT(colors_as(VertexColors::srgb).at(0), near(Vec4{0.033105f, 0.132868f, 1, 1}));
    EXPECT_THAT(colors_as(VertexColors::linear).at(0), near(Vec4{0.2f, 0.4f, 1, 1}));
    EXPECT_THAT(colors_as(VertexColors::drop), testing::IsEmpty());
  }
}

}  // namespace
}  // namespace meshkiln::test
