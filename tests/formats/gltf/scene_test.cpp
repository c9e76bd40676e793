// Nodes, scenes, instances, cameras, lights, skins and clips.

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "formats/gltf/fixture.hpp"

namespace meshkiln::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

Model with_mesh(const std::string& members) { return GltfFile().load(one_mesh() + "," + members); }

/// Where `point` of each drawn mesh lands.
std::vector<Vec3> placements(const Scene& scene, Vec3 point = {}) {
  const std::vector<Mat4> world = world_transforms(scene);
  std::vector<Vec3> points;
  for (const NodeIndex node : default_nodes(scene)) {
    if (scene[node].mesh) points.push_back(transform_point(world[node.value], point));
  }
  return points;
}

TEST(GltfNodes, KeepTheirOrderAndTransforms) {
  const Model model = with_mesh(
      "'scene':1,'scenes':[{},{'name':'Main','nodes':[1]}],'nodes':["
      "{'name':'Child','mesh':0,'matrix':[-2,0,0,0, 0,2,0,0, 0,0,2,0, 1,0,0,1]},"
      "{'children':[0],'translation':[0,5,0],'rotation':[0,0,1,0],'scale':[1,1,3],"
      "'extensions':{'KHR_node_visibility':{'visible':false}}}]");
  const Scene& scene = model.scene;
  EXPECT_EQ(scene.nodes[0].name, "Child");
  EXPECT_FALSE(scene.nodes[1].visible);
  EXPECT_EQ(scene[scene.default_roots].name, "Main");
  EXPECT_THAT(placements(scene, {1, 1, 1}), ElementsAre(near(Vec3{1, 3, 6})));
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(GltfNodes, AShearedMatrixGetsAHelperAboveIt) {
  const Model model = with_mesh(
      "'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0,'matrix':[1,0,0,0, 1,1,0,0, 0,0,1,0, "
      "0,0,4,1]}]");
  EXPECT_EQ(model.scene.nodes.size(), 2U);
  EXPECT_TRUE(model.scene.nodes[0].mesh);
  EXPECT_THAT(placements(model.scene, {0, 1, 0}), ElementsAre(near(Vec3{1, 1, 4})));
}

TEST(GltfNodes, ALongRotationIsNormalized) {
  const Model model = with_mesh("'nodes':[{'rotation':[0,0,2,0]}]");
  EXPECT_EQ(model.scene.nodes[0].transform.rotation, (Quat{0, 0, 1, 0}));
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::value_repaired));
}

TEST(GltfNodes, WrongIndicesAreErrorsOnlyWhereGeometryDependsOnThem) {
  const Diagnostic error = GltfFile().error("'nodes':[{},{'mesh':4}]");
  EXPECT_EQ(detail_of<InvalidReference>(error).target, "4");
  EXPECT_EQ(error.where.pointer, "/nodes/1");
  EXPECT_EQ(GltfFile().error("'nodes':[{'children':[1]}]").code, Code::invalid_reference);

  const Model model = with_mesh("'scene':3,'nodes':[{'mesh':0,'camera':0,'skin':-1}]");
  EXPECT_EQ(placements(model.scene).size(), 1U);
  EXPECT_THAT(codes_of(model.warnings),
              ElementsAre(Code::value_repaired, Code::invalid_reference, Code::invalid_reference));
}

TEST(GltfHierarchy, ACycleIsAnError) {
  EXPECT_EQ(GltfFile().error("'nodes':[{'children':[0]}]").code, Code::invalid_hierarchy);
  EXPECT_EQ(GltfFile().error("'nodes':[{'children':[1]},{'children':[2]},{'children':[1]}]").code,
            Code::invalid_hierarchy);
}

TEST(GltfHierarchy, ANodeWithTwoParentsIsDrawnUnderBoth) {
  const Model model = with_mesh(
      "'nodes':[{'children':[2,2],'translation':[1,0,0]},{'children':[2],'translation':[2,0,0]},"
      "{'children':[3]},{'mesh':0}]");
  EXPECT_THAT(placements(model.scene), ElementsAre(Vec3{1, 0, 0}, Vec3{2, 0, 0}));
}

TEST(GltfHierarchy, SharingThatDoublesAtEachLevelIsRefused) {
  std::string nodes = "'nodes':[";
  for (int level = 1; level <= 40; ++level) {
    nodes +=
        fmt::format("{{'children':[{0},{1}]}},{{'children':[{0},{1}]}},", 2 * level, 2 * level + 1);
  }
  EXPECT_EQ(detail_of<LimitExceeded>(GltfFile().error(nodes + "{},{}]")).limit, "instances");
}

TEST(GltfHierarchy, ASceneThatListsAChildShowsItOnceWhereItsParentPutsIt) {
  const std::string nodes =
      "'nodes':[{'children':[1,2],'translation':[0,0,9]},{'mesh':0,'translation':[1,0,0]},"
      "{'mesh':0,'translation':[2,0,0]}],";
  for (const char* listed : {"0,1,2", "2,1", "0,0"}) {
    const Model model = with_mesh(nodes + "'scenes':[{'nodes':[" + listed + "]}]");
    EXPECT_THAT(placements(model.scene), ElementsAre(Vec3{1, 0, 9}, Vec3{2, 0, 9})) << listed;
    EXPECT_EQ(model.scene.nodes.size(), 3U);
    EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::value_repaired));
  }
  EXPECT_THAT(placements(with_mesh(nodes + "'scenes':[{'nodes':[2]}]").scene),
              ElementsAre(near(Vec3{2, 0, 9})));
}

std::string instanced(const std::string& attributes) {
  return one_mesh() +
         ",'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{" +
         attributes + "}}}}]";
}

TEST(GltfInstancing, GivesTransformsAndCustomValues) {
  GltfFile file;
  file.floats("VEC4", {0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 1}).floats("SCALAR", {5, 6, 7});
  const Model model = file.load(instanced("'TRANSLATION':0,'ROTATION':1,'_ID':2"));
  const Instances& instances = model.scene.nodes[0].instances;
  ASSERT_EQ(instances.transforms.size(), 3U);
  EXPECT_EQ(instances.transforms[1], (Transform{{1, 0, 0}, {0, 1, 0, 0}, {1, 1, 1}}));
  EXPECT_EQ(find(instances.attributes, "_ID")->stream.view<float>()[2], 7);
}

TEST(GltfInstancing, DifferentCountsAreAnError) {
  const auto mismatch = detail_of<InstancingCountMismatch>(
      GltfFile().floats("VEC3", {1, 1, 1}).error(instanced("'TRANSLATION':0,'SCALE':1")));
  EXPECT_EQ(std::tuple(mismatch.node, mismatch.attribute, mismatch.count, mismatch.wanted),
            std::tuple(0U, "SCALE", 1U, 3U));
}

TEST(GltfCameras, BothTypesAreRead) {
  const Model model = GltfFile().load(
      "'cameras':[{'name':'Eye','perspective':{'yfov':0.5,'znear':0.25,'aspectRatio':2},"
      "'type':'perspective'},{'orthographic':{'xmag':3,'ymag':4,'znear':0,'zfar':9},"
      "'type':'orthographic'}],'nodes':[{'camera':1}]");
  const Camera& eye = model.scene.cameras[0];
  EXPECT_EQ(std::tuple(eye.name, eye.vertical_fov, eye.aspect_ratio, eye.near_plane, eye.far_plane),
            std::tuple("Eye", 0.5f, 2.0f, 0.25f, 0.0f));
  const Camera& plan = model.scene[model.scene.nodes[0].camera];
  EXPECT_EQ(std::tuple(plan.projection, plan.half_size, plan.far_plane),
            std::tuple(Projection::orthographic, Vec2{3, 4}, 9.0f));
}

TEST(GltfExtensions, LightsAndXmpPacketsAreLinked) {
  const Model model = GltfFile().load(
      "'nodes':[{'extensions':{'KHR_lights_punctual':{'light':1},'KHR_xmp_json_ld':{'packet':0}}}],"
      "'extensions':{'KHR_xmp_json_ld':{'packets':[{'dc:title':'Lamp'}]},'KHR_lights_punctual':"
      "{'lights':[{'type':'directional'},{'type':'spot','color':[1,0.5,0],'intensity':30,'range':8,"
      "'spot':{'innerConeAngle':0.25,'outerConeAngle':0.5}}]}}");
  const Scene& scene = model.scene;
  const Light& light = scene[scene.nodes[0].light];
  EXPECT_EQ(std::tuple(light.type, light.color, light.intensity, light.range, light.inner_cone,
                       light.outer_cone),
            std::tuple(LightType::spot, Vec3{1, 0.5f, 0}, 30.0f, 8.0f, 0.25f, 0.5f));
  EXPECT_EQ(scene[scene.nodes[0].metadata.xmp].json, R"({"dc:title":"Lamp"})");
  EXPECT_THAT(model.warnings, IsEmpty());
}

/// Accessors 1 and 2 are joints and weights. The first vertex has `joint` second, with `weight`.
GltfFile skinned_file(std::uint8_t joint, float weight) {
  return GltfFile()
      .bytes("VEC4", {0, joint, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0})
      .floats("VEC4", {0.25f, weight, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
}

std::string skinned(const std::string& attributes, const std::string& skin = "") {
  return one_mesh(attributes) + ",'nodes':[{'mesh':0,'skin':0},{'name':'Hip'},{'name':'Knee'}]," +
         "'skins':[{'joints':[2,1]" + skin + "}]";
}

const std::string one_set = "'JOINTS_0':1,'WEIGHTS_0':2";

TEST(GltfSkins, KeepEverySetAndTheWeightsAsWritten) {
  std::vector<float> matrices(32);
  matrices[16 + 12] = -3;
  const Model model = skinned_file(1, 0.125f)
                          .floats("MAT4", matrices)
                          .load(skinned(one_set + ",'JOINTS_1':1,'WEIGHTS_1':2",
                                        ",'inverseBindMatrices':3,'skeleton':1"),
                                as_stored());
  const Skin& skin = model.scene.skins[0];
  EXPECT_THAT(skin.joints, ElementsAre(NodeIndex(2), NodeIndex(1)));
  EXPECT_EQ(skin.skeleton, NodeIndex(1));
  EXPECT_EQ(skin.inverse_bind[1].m[12], -3);
  EXPECT_EQ(first_primitive(model).joints(1)[0], (Joints{0, 1, 0, 0}));
  EXPECT_EQ(first_primitive(model).weights(1)[0], (Vec4{0.25f, 0.125f, 0, 0}));
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(GltfSkins, WeightsThatAreNotFiniteAreZero) {
  const Model model = skinned_file(1, NAN).load(skinned(one_set), as_stored());
  EXPECT_EQ(first_primitive(model).weights()[0], (Vec4{0.25f, 0, 0, 0}));
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::non_finite_value));
}

TEST(GltfSkins, AJointPastTheSkinBecomesTheFirstWithoutWeight) {
  const Model weighted = skinned_file(2, 0.75f).load(skinned(one_set), as_stored());
  EXPECT_EQ(first_primitive(weighted).joints()[0], Joints{});
  EXPECT_EQ(first_primitive(weighted).weights()[0], (Vec4{0.25f, 0, 0, 0}));
  EXPECT_THAT(codes_of(weighted.warnings), ElementsAre(Code::value_repaired));
  const Model model = skinned_file(255, 0).load(skinned(one_set), as_stored());
  EXPECT_EQ(first_primitive(model).joints()[0], Joints{});
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::value_repaired));
}

TEST(GltfSkins, JointsWithoutWeightsAndASkinWithTooFewMatricesAreDropped) {
  const Model model = skinned_file(1, 1).load(skinned(one_set + ",'JOINTS_1':1"));
  EXPECT_THAT(first_primitive(model).joints(1), IsEmpty());
  EXPECT_EQ(first_primitive(model).joints(0).size(), 3U);
  const GltfFile file = skinned_file(1, 1).floats("MAT4", std::vector<float>(16));
  const Model rigid = file.load(skinned(one_set, ",'inverseBindMatrices':3"));
  EXPECT_THAT(rigid.scene.skins, IsEmpty());
  EXPECT_EQ(detail_of<MalformedAccessor>(rigid.warnings.at(0)).semantic, "inverseBindMatrices");
}

TEST(GltfSkins, ManyOrUnnamedJointsAreWarnings) {
  std::string nodes = "'nodes':[{}";
  std::string joints = "0";
  for (int i = 1; i <= 256; ++i) {
    nodes += ",{'name':'j'}";
    joints += "," + std::to_string(i);
  }
  const Model model = GltfFile().load(nodes + "],'skins':[{'joints':[" + joints + "]}]");
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::too_many_joints, Code::unnamed_joint));
}

/// A clip of one channel, whose times are accessor 1 and whose values are accessor 2.
std::string clip(const std::string& target, const std::string& interpolation = "LINEAR") {
  return one_mesh("", "'targets':[{'POSITION':0},{'POSITION':0}]") +
         ",'nodes':[{'mesh':0}],'materials':[{}],'animations':[{'name':'Go','samplers':[{'input':1,"
         "'output':2,'interpolation':'" +
         interpolation + "'}],'channels':[{'sampler':0,'target':{" + target + "}}]}]";
}

std::string pointing_at(const std::string& pointer) {
  return "'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'" + pointer + "'}}";
}

GltfFile two_keys() { return GltfFile().floats("SCALAR", {0, 2}); }

float value_halfway(const Model& model) {
  const Channel& channel = model.scene.clips.at(0).channels.at(0);
  std::vector<float> value(channel.width());
  sample(channel, 1, value);
  return value[0];
}

TEST(GltfClips, AllThreeInterpolationsAreRead) {
  const std::string target = "'node':0,'path':'translation'";
  const GltfFile file = two_keys().floats("VEC3", {2, 0, 0, 4, 0, 0});
  EXPECT_EQ(value_halfway(file.load(clip(target, "STEP"))), 2);
  EXPECT_EQ(value_halfway(file.load(clip(target, "LINEAR"))), 3);
  const GltfFile cubic =
      two_keys().floats("VEC3", {0, 0, 0, 2, 0, 0, 4, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0});
  EXPECT_FLOAT_EQ(value_halfway(cubic.load(clip(target, "CUBICSPLINE"))), 4);
  EXPECT_THAT(file.load(clip(target), {.clips = false}).scene.clips, IsEmpty());
}

TEST(GltfClips, NormalizedWeightsBecomeFloats) {
  const Model model = two_keys()
                          .bytes("SCALAR", {0, 255, 255, 0}, "'normalized':true")
                          .load(clip("'node':0,'path':'weights'"));
  EXPECT_THAT(model.scene.clips[0].channels[0].values, ElementsAre(0, 1, 1, 0));
}

TEST(GltfClips, AFaultySamplerCostsOnlyItsChannel) {
  GltfFile file = two_keys().floats("VEC3", {2, 0, 0, 4, 0, 0});
  file.floats("SCALAR", {2, 0}).floats("VEC3", {1, 1, 1}).floats("SCALAR", {0, NAN});
  const auto warning_for = [&](const std::string& sampler, const std::string& index = "0") {
    const Model model = file.load(
        one_mesh() + ",'nodes':[{'mesh':0}],'animations':[{'samplers':[{" + sampler +
        "},{'input':1,'output':2}],'channels':[{'sampler':" + index +
        ",'target':{'node':0,'path':'scale'}},{'sampler':1,'target':{'node':0,'path':'scale'}}]}]");
    EXPECT_EQ(value_halfway(model), 3) << sampler;
    EXPECT_EQ(model.warnings.size(), 1U) << sampler;
    return model.warnings.at(0);
  };
  EXPECT_EQ(detail_of<MalformedAccessor>(warning_for("'input':3,'output':2")).semantic, "input");
  EXPECT_EQ(detail_of<MalformedAccessor>(warning_for("'input':5,'output':2")).semantic, "input");
  EXPECT_EQ(detail_of<MalformedAccessor>(warning_for("'input':1,'output':4")).semantic, "output");
  EXPECT_EQ(warning_for("'input':1,'output':1").code, Code::accessor_type_mismatch);
  EXPECT_EQ(warning_for("'input':-1,'output':-1").where.pointer, "/animations/0/samplers/0");
  EXPECT_EQ(warning_for("", "-1").code, Code::invalid_reference);
}

/// A node with four morphs, whose first channel moves morph 1 and whose second moves morph 2.
std::string two_morph_channels(const std::string& first, const std::string& second) {
  return one_mesh("", "'targets':[{'POSITION':0},{'POSITION':0},{'POSITION':0},{'POSITION':0}]") +
         ",'nodes':[{'mesh':0,'weights':[0.25,0,0,0.5]}],'animations':[{'samplers':[{" + first +
         "},{" + second + "}],'channels':[{'sampler':0,'target':{" +
         pointing_at("/nodes/0/weights/1") + "}},{'sampler':1,'target':{" +
         pointing_at("/nodes/0/weights/2") + "}}]}]";
}

TEST(GltfClips, PointersToSingleWeightsBecomeOneMorphChannel) {
  const std::vector<Channel> curves{
      {.target = ChannelTarget::weights,
       .interpolation = Interpolation::step,
       .times = Array<float>({0.5f, 1.5f}),
       .values = Array<float>({1.0f, 3.0f})},
      {.target = ChannelTarget::weights,
       .times = Array<float>({0.0f, 1.0f, 1.0f, 2.0f}),
       .values = Array<float>({0.0f, 1.0f, 4.0f, 2.0f})},
      {.target = ChannelTarget::weights,
       .interpolation = Interpolation::cubic,
       .times = Array<float>({0.25f, 1.75f}),
       .values = Array<float>({9.0f, 0.0f, 2.0f, -3.0f, 1.0f, 9.0f})}};
  GltfFile file;
  for (const Channel& curve : curves) {
    file.floats("SCALAR", {curve.times.begin(), curve.times.end()});
    file.floats("SCALAR", {curve.values.begin(), curve.values.end()});
  }
  const std::array samplers{"'input':1,'output':2,'interpolation':'STEP'", "'input':3,'output':4",
                            "'input':5,'output':6,'interpolation':'CUBICSPLINE'"};
  for (std::size_t pair = 0; pair < 9; ++pair) {
    const Model model = file.load(two_morph_channels(samplers[pair / 3], samplers[pair % 3]));
    ASSERT_EQ(model.scene.clips[0].channels.size(), 1U);
    const Channel& joined = model.scene.clips[0].channels[0];
    EXPECT_EQ(std::tuple(joined.target, joined.node),
              std::tuple(ChannelTarget::weights, NodeIndex(0)));
    for (const float time :
         {0.0f, 0.1f, 0.4f, 0.7f, 0.99f, 1.0f, 1.2f, 1.49f, 1.5f, 1.6f, 1.9f, 3.0f}) {
      Vec4 wanted{0.25f, 0, 0, 0.5f};
      sample(curves[pair / 3], time, {&wanted.y, 1});
      sample(curves[pair % 3], time, {&wanted.z, 1});
      std::array<float, 4> found{};
      sample(joined, time, found);
      EXPECT_THAT((Vec4{found[0], found[1], found[2], found[3]}), near(wanted))
          << pair << " at " << time;
    }
  }
}

TEST(GltfClips, APointerIsKeptUnlessAnOrdinaryChannelCanSayIt) {
  const GltfFile file = two_keys().floats("VEC3", {0, 0, 0, 1, 1, 1});
  const std::string glow = "/materials/0/emissiveFactor";
  const Channel pointer = file.load(clip(pointing_at(glow))).scene.clips[0].channels.at(0);
  EXPECT_EQ(std::tuple(pointer.target, pointer.pointer, pointer.width()),
            std::tuple(ChannelTarget::pointer, glow, 3U));
  const Channel plain =
      file.load(clip(pointing_at("/nodes/0/scale"))).scene.clips[0].channels.at(0);
  EXPECT_EQ(std::tuple(plain.target, plain.node), std::tuple(ChannelTarget::scale, NodeIndex(0)));
}

TEST(GltfClips, AChannelWithoutATargetIsDroppedWithAWarning) {
  const GltfFile file = two_keys().floats("VEC3", {0, 0, 0, 1, 1, 1});
  for (const std::string& target :
       {pointing_at("/materials/1/emissiveFactor"), pointing_at("/nodes/0/weights/2"),
        pointing_at("/materials/0/extensions/KHR_materials_pbrSpecularGlossiness/specularFactor"),
        std::string("'path':'scale'"), std::string("'node':0,'path':'x'")}) {
    const Model model = file.load(clip(target));
    EXPECT_THAT(model.scene.clips[0].channels, IsEmpty());
    EXPECT_THAT(codes_of(model.warnings), Contains(Code::feature_dropped));
  }
}

}  // namespace
}  // namespace meshkiln::test
