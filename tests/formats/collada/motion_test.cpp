#include <algorithm>

#include "formats/collada/documents.hpp"
#include "support/robot.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

const std::string stack =
    "<matrix sid='pose'>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix><translate sid='place'>0 0 "
    "0</translate>"
    "<rotate sid='turn'>0 0 1 0</rotate><scale sid='size'>1 1 1</scale>";

Model load_animated(const std::string& animations, const LoadOptions& options = {}) {
  return load_dae(document(geometry() + animations, node("thing", stack + draw_shape)), options);
}

/// Where the point (1, 0, 0) is.
Vec3 tip_at(const std::string& animations, float time) {
  const Model model = load_animated(animations);
  return points_at(model.scene, time)[1];
}

/// The lower joint rests one unit further along X than it was bound.
std::string skeleton(const std::string& id, const std::string& place = "0 0 0") {
  return tag("node",
             tag("translate", place) + "<node sid='lower'><translate>1 1 0</translate></node>",
             "id='" + id + "' sid='upper'");
}

std::string draw_skin(const std::string& root) {
  return tag("instance_controller", tag("skeleton", "#" + root), "url='#skin'");
}

TEST(ColladaSkins, WeightsAreNormalisedAndTheBindShapeComesFirst) {
  const std::string doubled = "2 0 0 0 0 2 0 0 0 0 2 0 0 0 0 1";
  const Scene scene =
      load_dae(document(geometry() + skin("shape", "1 2 1", "0 0  0 0 1 1  1 0", doubled),
                        skeleton("rig") + node("thing", draw_skin("rig"))))
          .scene;
  EXPECT_THAT(rest_points(scene),
              ElementsAre(near(Vec3{}), near(Vec3{2.75, 0, 0}), near(Vec3{1, 2, 0})));
  EXPECT_THAT(scene.skins.at(0).joints, SizeIs(2));
}

TEST(ColladaSkins, AWeightThatRoundingMadeNegativeIsNoWarning) {
  const std::string text = document(geometry() + skin("shape", "1 2 1", "0 0  0 0 1 1  1 0"),
                                    skeleton("rig") + node("thing", draw_skin("rig")));
  EXPECT_THAT(load_dae(replaced(text, ">1 3<", ">1 -3e-8<")).warnings, IsEmpty());
  EXPECT_THAT(codes_of(load_dae(replaced(text, ">1 3<", ">1 -0.1<")).warnings),
              ElementsAre(Code::value_repaired));
}

TEST(ColladaSkins, UnweightedVerticesAndJointMinusOneStayInTheBindShape) {
  const Scene scene =
      load_dae(document(geometry() + skin("shape", "1 0 1", "1 0  -1 0"),
                        skeleton("rig") +
                            node("thing", "<translate>0 0 9</translate>" + draw_skin("rig"))))
          .scene;
  EXPECT_THAT(rest_points(scene),
              ElementsAre(near(Vec3{1, 0, 0}), near(Vec3{1, 0, 0}), near(Vec3{0, 1, 0})));
}

TEST(ColladaSpace, ACompensatingTurnAndScaleAreCancelledAndTheWorldStays) {
  const std::string libraries = "<asset><unit meter='0.01'/></asset>" + geometry() +
                                skin("shape", "1 0 1", "1 0  -1 0") +
                                animation("a", "top/place.X", "0 1", "0 300");
  const std::string top =
      "<translate sid='place'>0 200 0</translate><rotate>1 0 0 -90</rotate><scale>100 100 "
      "100</scale>";
  const Scene scene =
      load_dae(document(libraries, node("top", top + draw_shape + skeleton("rig") +
                                                   node("thing", draw_skin("rig")))))
          .scene;
  const Transform& transform = scene[node_named(scene, "top")].transform;
  EXPECT_THAT(transform.scale, near(Vec3{1, 1, 1}));
  EXPECT_NEAR(transform.rotation.x, 0, 1e-6);
  EXPECT_THAT(rest_points(scene, "top")[2], near(Vec3{0, 2, -1}));
  EXPECT_THAT(points_at(scene, 1, 0, "top")[2], near(Vec3{3, 2, -1}));
  EXPECT_THAT(rest_points(scene),
              ElementsAre(near(Vec3{1, 2, 0}), near(Vec3{0.01f, 0, 0}), near(Vec3{0, 0.01f, 0})));
}

TEST(ColladaSkins, EachInstanceFindsTheJointsOfItsOwnSkeleton) {
  const std::string libraries = geometry() + skin("shape", "1 1 1", "0 0 0 0 0 0");
  const Scene two =
      load_dae(document(libraries, skeleton("near") + skeleton("far", "0 0 7") +
                                       node("a", draw_skin("near")) + node("b", draw_skin("far"))))
          .scene;
  EXPECT_EQ(rest_points(two, "a")[0].z, 0);
  EXPECT_EQ(rest_points(two, "b")[0].z, 7);

  const std::string figure =
      tag("library_nodes", node("figure", skeleton("rig") + draw_skin("rig")));
  const std::string use = "<instance_node url='#figure'/>";
  const Scene copies =
      load_dae(document(libraries + figure,
                        node("a", use) + node("b", "<translate>0 0 4</translate>" + use)))
          .scene;
  EXPECT_EQ(world_bounds(copies), (Bounds{{0, 0, 0}, {1, 1, 4}}));
}

TEST(ColladaMorphs, BothMethodsGiveOffsetsThatAClipCanWeigh) {
  for (const char* method : {"NORMALIZED", "RELATIVE"}) {
    const Model model =
        load_dae(document(geometry() + morph(method) + animation("a", "amounts(0)", "0 2", "0 1"),
                          node("thing", "<instance_controller url='#morph'/>")));
    ASSERT_THAT(model.scene.meshes, SizeIs(1));
    EXPECT_EQ(model.scene.meshes[0].morphs.at(0).name, "raised");
    EXPECT_THAT(rest_points(model.scene)[2], near(Vec3{0, 1, 0.5}));
    EXPECT_THAT(points_at(model.scene, 1.5f)[2], near(Vec3{0, 1, 1.5}));
  }
}

TEST(ColladaMorphs, BlendersShapeKeysApplyThoughNothingInstantiatesThem) {
  const auto scene_from = [](const std::string& tool) {
    const std::string asset = tag("asset", tag("contributor", tag("authoring_tool", tool)));
    return load_dae(document(asset + geometry() + morph(), node("thing", draw_shape))).scene;
  };
  EXPECT_THAT(rest_points(scene_from("Blender 3.4.1"))[2], near(Vec3{0, 1, 0.5}));
  EXPECT_THAT(rest_points(scene_from("Maya"))[2], near(Vec3{0, 1, 0}));
}

TEST(ColladaMorphs, ATargetsNormalsAreKeptAndASkinComesAfterIt) {
  const auto with_normal = [](const std::string& text, const std::string& normal) {
    return replaced(text, one_triangle,
                    source("n", normal) + tag("triangles", corner_input + input("NORMAL", "n", 1) +
                                                               "<p>0 0 1 0 2 0</p>"));
  };
  const Model model =
      load_dae(document(with_normal(geometry(), "0 0 1") + with_normal(morph(), "0 -1 0") +
                            skin("morph", "1 1 1", "0 0 0 0 1 0"),
                        skeleton("rig") + node("thing", draw_skin("rig"))));
  EXPECT_THAT(rest_points(model.scene)[2], near(Vec3{1, 1, 0.5}));
  const Attribute* normals =
      find(first_primitive(model).targets.at(0).attributes, Semantic::normal);
  ASSERT_NE(normals, nullptr);
  EXPECT_EQ(normals->stream.view<Vec3>()[0], (Vec3{0, -1, -1}));
}

TEST(ColladaAnimation, CurvesOnSingleNumbersCombineThroughTheStack) {
  const std::string both = animation("a", "thing/place.Y", "0 4", "0 8") +
                           animation("b", "thing/size", "1 3", "1 1 1 5 1 1");
  EXPECT_THAT(tip_at(both, 2), near(Vec3{3, 4, 0}, 1e-3f));
  EXPECT_THAT(tip_at(animation("a", "thing/place(2)", "0 1", "0 6"), 0.5), near(Vec3{1, 0, 3}));
}

TEST(ColladaAnimation, WholeTurnsBetweenTwoKeysAreKept) {
  const std::string spin = animation("a", "thing/turn.ANGLE", "0 8", "0 720");
  EXPECT_THAT(tip_at(spin, 1), near(Vec3{0, 1, 0}, 1e-3f));
  EXPECT_THAT(tip_at(spin, 7), near(Vec3{0, -1, 0}, 1e-3f));
}

TEST(ColladaAnimation, MatrixKeysTurnWithoutShrinking) {
  const Model model =
      load_animated(animation("a", "thing/pose", "0 1",
                              "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1  0 -1 0 0 1 0 0 0 0 0 1 2 0 0 0 1"));
  EXPECT_THAT(points_at(model.scene, 0.5)[1], near(Vec3{std::sqrt(0.5f), std::sqrt(0.5f), 1}));
  EXPECT_THAT(model.scene.clips[0].channels, SizeIs(2));
  EXPECT_THAT(model.scene.clips[0].channels[1].times, SizeIs(2));
}

TEST(ColladaAnimation, AMatrixElementMayBeNamedColumnFirstOrRowFirst) {
  for (const char* target : {"thing/pose(3)(1)", "thing/pose(1)(3)"}) {
    EXPECT_THAT(tip_at(animation("a", target, "0 1", "0 4"), 0.5), near(Vec3{1, 2, 0})) << target;
  }
}

TEST(ColladaAnimation, AMatrixNamedRowFirstLeavesOtherStepsAlone) {
  const std::string curves = animation("a", "thing/pose(1)(3)", "0 1", "0 4") +
                             animation("b", "thing/turn.ANGLE", "0 1", "0 90");
  EXPECT_THAT(tip_at(curves, 1), near(Vec3{0, 5, 0}));
}

TEST(ColladaAnimation, BlenderMayAnimateTheStepsThatAMatrixWasMadeFrom) {
  const std::string turned = "<matrix sid='transform'>0 -2 0 1 2 0 0 0 0 0 2 0 0 0 0 1</matrix>";
  const std::string curves = animation("a", "thing/location.Z", "0 1", "0 4") +
                             animation("b", "thing/rotationX.ANGLE", "0 1", "0 90");
  const Model model = load_dae(document(geometry() + curves, node("thing", turned + draw_shape)));
  EXPECT_THAT(points_at(model.scene, 1),
              ElementsAre(near(Vec3{1, 0, 4}), near(Vec3{1, 2, 4}), near(Vec3{1, 0, 6})));
}

TEST(ColladaAnimation, StepsHoldAndCubicsFollowTheirTangents) {
  const std::string steps = animation("a", "thing/place.Z", "0 1 2", "0 5 7", "STEP");
  EXPECT_EQ(tip_at(steps, 0.99f).z, 0);
  EXPECT_EQ(tip_at(steps, 1).z, 5);
  EXPECT_EQ(tip_at(steps, 2).z, 7);

  const auto cubic = [](const char* shape, const char* in, const char* out) {
    return animation("a", "thing/place.Z", "0 3", "0 1", shape,
                     source("in", in, "V") + source("out", out, "V"),
                     input("IN_TANGENT", "in") + input("OUT_TANGENT", "out"));
  };
  // Level tangents give 3s^2 - 2s^3.
  EXPECT_NEAR(tip_at(cubic("BEZIER", "-1 0 2 1", "1 0 4 1"), 0.75).z, 0.15625, 1e-4);
  EXPECT_NEAR(tip_at(cubic("BEZIER", "0 1", "0 1"), 0.75).z, 0.15625, 1e-4);
  EXPECT_NEAR(tip_at(cubic("HERMITE", "0 0", "2 0"), 1.5).z, 0.75, 1e-4);
  // Both handles at the end time put s = 1/2 at 7/8 of the way.
  EXPECT_NEAR(tip_at(cubic("BEZIER", "0 0 3 1", "3 0 3 1"), 2.625).z, 0.5, 1e-4);
}

TEST(ColladaAnimation, ClipsCutTheirRangeAndStartAtZero) {
  const std::string use = "<instance_animation url='#a'/>";
  const std::string text =
      animation("a", "thing/place.Z", "0 10", "0 10") +
      tag("library_animation_clips", tag("animation_clip", use, "name='Middle' start='2' end='5'") +
                                         tag("animation_clip", use, "id='Rest' start='6'"));
  const Scene scene = load_animated(text).scene;
  ASSERT_THAT(scene.clips, SizeIs(2));
  EXPECT_EQ(scene.clips[0].name, "Middle");
  EXPECT_EQ(scene.clips[0].duration(), 3);
  EXPECT_EQ(scene.clips[1].duration(), 4);
  EXPECT_FLOAT_EQ(points_at(scene, 1, 1)[0].z, 7);
  EXPECT_THAT(load_animated(text, {.clips = false}).scene.clips, IsEmpty());
  EXPECT_EQ(load_error("m.dae", document(geometry() + text, node("thing", stack)),
                       {.limits = {.keys = 3}})
                .code,
            Code::limit_exceeded);
}

TEST(ColladaAnimation, RivalAnimationsOfOneValueBecomeSeparateClips) {
  const Scene scene = load_animated(animation("a", "thing/place.Z", "0 1", "0 1") +
                                    animation("b", "thing/place.Z", "0 1", "0 -1"))
                          .scene;
  EXPECT_EQ(points_at(scene, 1, 0)[0].z, 1);
  EXPECT_EQ(points_at(scene, 1, 1)[0].z, -1);
}

TEST(ColladaAnimation, WhatCannotBeAnimatedIsReported) {
  for (const std::string& text : {animation("a", "lamp/color.R", "0 1", "0 1"),
                                  animation("a", "thing/place(7)", "0 1", "0 1"),
                                  animation("a", "thing/place.X", "1 0", "0 1")}) {
    const Model model = load_animated(text);
    EXPECT_THAT(model.scene.clips, IsEmpty());
    EXPECT_EQ(model.warnings.back().code, Code::feature_dropped);
  }
}

TEST(ColladaSample, TheRobotFromBlenderHasThePosesOfItsGlb) {
  const Model zae =
      load_text("robot.zae", read_file(source_path("tests/formats/collada/robot.zae")));
  const Scene glb = load_sample("robot.glb").scene;
  EXPECT_THAT(zae.warnings, IsEmpty());
  expect_same_pose(zae.scene, rest_pose(zae.scene), glb, rest_pose(glb));
  ASSERT_THAT(zae.scene.clips, SizeIs(3));
  for (const Clip& clip : glb.clips) {
    const auto twin = std::ranges::find(zae.scene.clips, clip.name, &Clip::name);
    ASSERT_NE(twin, zae.scene.clips.end());
    EXPECT_NEAR(twin->duration(), clip.duration(), 1e-4);
    for (const float share : {0.0f, 0.2f, 0.47f, 0.83f}) {
      SCOPED_TRACE(clip.name + " at " + std::to_string(share));
      const float time = share * clip.duration();
      expect_same_pose(zae.scene, pose_at(zae.scene, *twin, time), glb, pose_at(glb, clip, time));
    }
  }
  for (const Material& wanted : glb.materials) {
    const auto twin = std::ranges::find(zae.scene.materials, wanted.name, &Material::name);
    ASSERT_NE(twin, zae.scene.materials.end());
    EXPECT_THAT(twin->base_color, near(wanted.base_color));
    EXPECT_EQ(twin->metallic, wanted.metallic);
  }
}

}  // namespace
}  // namespace meshkiln::test
