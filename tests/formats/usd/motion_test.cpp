#include <algorithm>

#include "formats/usd/stages.hpp"
#include "support/robot.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

/// A node whose X is its own layer's time code, from 0 to 100.
const std::string slider = R"(def Xform "A" {
  double3 xformOp:translate.timeSamples = { 0: (0, 0, 0), 100: (100, 0, 0) }
  token[] xformOpOrder = ["xformOp:translate"] })";

TEST(UsdMotion, TheClipRunsFromTheStartTimeCodeToTheEnd) {
  const Model model = load_text("a.usda", layer(slider, "startTimeCode = 10; endTimeCode = 30"));
  EXPECT_THAT(place_of(model, "A"), near(Vec3{10, 0, 0}));
  EXPECT_THAT(place_of(model, "A", 5), near(Vec3{15, 0, 0}));
  EXPECT_EQ(model.scene.clips.at(0).duration(), 20);
  EXPECT_EQ(model.scene.clips.at(0).first_frame, 10);
  EXPECT_THAT(load_stage(slider, {.clips = false}).scene.clips, IsEmpty());
}

TEST(UsdMotion, LayerOffsetsAndRatesCombineFromTheInsideOut) {
  // The slider's time code t is 3 + 2 * (t / 4) in the middle layer, and 10 + 5 times that on
  // stage.
  const Model model = load_files(
      {{"a.usda", layer("", "subLayers = [@b.usda@ (offset = 10; scale = 5)]")},
       {"b.usda", layer("def 'A' (references = @c.usda@</A> (offset = 3; scale = 2)) {}")},
       {"c.usda", replaced(layer(slider), "timeCodesPerSecond = 1", "timeCodesPerSecond = 4")}});
  EXPECT_THAT(place_of(model, "A", 25), near(Vec3{}, 1e-4f));
  EXPECT_THAT(place_of(model, "A", 45), near(Vec3{8, 0, 0}, 1e-4f));
}

TEST(UsdMotion, AStrongerDefaultHidesWeakerSamples) {
  const Model model =
      load_stage(replaced(slider, "def", "class") +
                 "def 'B' (references = </A>) { double3 xformOp:translate = (7, 0, 0) }");
  EXPECT_THAT(place_of(model, "B"), near(Vec3{7, 0, 0}));
  EXPECT_THAT(model.scene.clips, IsEmpty());
}

TEST(UsdMotion, AWholeTurnBetweenTwoSamplesSurvives) {
  const Model model = load_stage(
      "def Xform 'A' { float xformOp:rotateZ.timeSamples = { 0: 0, 8: 360 }; token[] xformOpOrder "
      "= ['xformOp:rotateZ'] }");
  EXPECT_THAT(place_of(model, "A", 2, {1, 0, 0}), near(Vec3{0, 1, 0}));
  EXPECT_THAT(place_of(model, "A", 6, {1, 0, 0}), near(Vec3{0, -1, 0}));
}

TEST(UsdMotion, VisibilityIsAChannelAndOtherAnimationIsReported) {
  const Model model = load_stage(
      R"(def Camera "A" { token visibility.timeSamples = { 0: "inherited", 2: "invisible", 4: "inherited" }
    float focalLength.timeSamples = { 0: 10, 4: 20 }; float verticalAperture.timeSamples = { 0: 10, 4: 10 } })");
  const Channel& channel = model.scene.clips.at(0).channels.at(0);
  for (const auto& [time, wanted] :
       {std::pair(1.9f, 1.0f), {2.0f, 0.0f}, {3.9f, 0.0f}, {4.0f, 1.0f}}) {
    float shown = -1;
    sample(channel, time, {&shown, 1});
    EXPECT_EQ(shown, wanted) << time;
  }
  ASSERT_THAT(model.warnings, SizeIs(1));
  EXPECT_THAT(model.warnings[0].message, HasSubstr("focalLength"));
}

Vec3 top_at(const Model& model, float time) {
  return world_bounds(model.scene, pose_at(model.scene, model.scene.clips.at(0), time)).max;
}

TEST(UsdMotion, MovingPointsAreMorphs) {
  const Model model = load_stage(
      "def Points 'A' { point3f[] points.timeSamples = { 0: [(0, 0, 0)], 2: [(2, 0, 0)], 4: [(2, "
      "8, 0)] } }");
  EXPECT_THAT(top_at(model, 1), near(Vec3{1, 0, 0}));
  EXPECT_THAT(top_at(model, 3), near(Vec3{2, 4, 0}));
}

TEST(UsdMotion, ABlendShapePassesThroughItsInbetween) {
  const Model model = load_stage(
      R"(def SkelRoot "Root" { rel skel:skeleton = <Rig>; rel skel:animationSource = <Clip>
    def Skeleton "Rig" {}
    def SkelAnimation "Clip" { token[] blendShapes = ["other", "up"]; float[] blendShapeWeights.timeSamples = { 0: [1, 0], 4: [1, 1] } }
    def Mesh "A" { token[] skel:blendShapes = ["up"]; rel skel:blendShapeTargets = <Up> )" +
      triangle + R"(
      def BlendShape "Up" { int[] pointIndices = [2]; vector3f[] offsets = [(0, 0, 1)]
        vector3f[] inbetweens:half = [(0, 0, 5)] (weight = 0.5) } } })");
  EXPECT_EQ(model.scene.meshes.at(0).morphs.at(1).name, "up:half");
  for (const auto& [time, height] :
       {std::pair(1.0f, 2.5f), {2.0f, 5.0f}, {3.0f, 3.0f}, {4.0f, 1.0f}})
    EXPECT_THAT(top_at(model, time).z, FloatNear(height, 1e-4f)) << time;
}

TEST(UsdSample, TheRobotHasThePosesOfItsGlb) {
  const std::string package = read_file(source_path("tests/formats/usd/robot.usdz"));
  Scene glb = load_sample("robot.glb").scene;
  for (Node& node : glb.nodes) std::ranges::replace(node.name, '.', '_');
  const Model still = load_text("robot.usdz", package, {.fill_normals = false});
  EXPECT_THAT(still.warnings, IsEmpty());
  expect_same_pose(still.scene, rest_pose(still.scene), glb, rest_pose(glb));
  ASSERT_THAT(glb.clips, SizeIs(3));
  for (const Clip& clip : glb.clips) {
    const Scene usd =
        load_text("robot.usdz", package, {.fill_normals = false, .variants = {"clip=" + clip.name}})
            .scene;
    EXPECT_NEAR(usd.clips.at(0).duration(), clip.duration(), 1e-4);
    for (const float share : {0.2f, 0.47f, 0.83f}) {
      SCOPED_TRACE(clip.name + " at " + std::to_string(share));
      const float time = share * clip.duration();
      expect_same_pose(usd, pose_at(usd, usd.clips[0], time), glb, pose_at(glb, clip, time));
    }
  }
}

TEST(UsdSkeletons, AJointThatShearsAtRestKeepsItsPlace) {
  const Model model = load_stage(R"(def Skeleton "S" { token[] joints = ["a", "a/b"]
    matrix4d[] restTransforms = [((1, 0, 0, 0), (0.5, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)),
                                 ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 2, 0, 1))] })");
  EXPECT_THAT(place_of(model, "b").x, FloatNear(1, 1e-5f));
  EXPECT_THAT(place_of(model, "b").y, FloatNear(2, 1e-5f));
}

TEST(UsdMotion, PointsWhoseNumberChangesAreReported) {
  const Model model = load_stage(R"(def Points "P" {
    point3f[] points.timeSamples = { 0: [(0, 0, 0)], 1: [(1, 0, 0), (2, 0, 0)] } })");
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::feature_dropped));
  EXPECT_THAT(model.scene.meshes.at(0).morphs, IsEmpty());
}

TEST(UsdMotion, AShapeFollowsItsSizes) {
  const Model model = load_stage(R"(def Capsule "C" {
    double radius.timeSamples = { 0: 0, 2: 2, 3: 1 }; double height.timeSamples = { 0: 4, 4: 8 } })");
  EXPECT_THAT(model.warnings, IsEmpty());
  for (const auto& [time, top] : {std::pair(0.0f, 2.0f), {1.0f, 3.5f}, {2.0f, 5.0f}, {3.0f, 4.5f}})
    EXPECT_THAT(top_at(model, time).z, FloatNear(top, 1e-3f)) << time;
}

}  // namespace
}  // namespace meshkiln::test
