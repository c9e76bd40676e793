// Valid scenes that glTF forbids. Every GLB written here also goes through the Khronos validator.

#include <limits>
#include <numbers>

#include "formats/write/fixtures.hpp"
#include "meshkiln/pose.hpp"

namespace meshkiln::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatEq;
using testing::IsEmpty;
using testing::SizeIs;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
const std::vector<Vec2> corner_uvs{{0, 1}, {1, 1}, {0, 0}};

void influence(Primitive& primitive, Joints joints, Vec4 weights, std::uint32_t number = 0) {
  set(primitive, Semantic::joints, std::vector<Joints>(3, joints), number);
  set(primitive, Semantic::weights, std::vector<Vec4>(3, weights), number);
}

/// Node 0 is skinned to the joints 1 to 3, of which the first is the parent of the others.
Scene skinned_scene() {
  Scene scene = triangle_scene();
  add_root(scene, {.name = "Hip", .children = {NodeIndex(2), NodeIndex(3)}});
  scene.add(Node{.name = "Left", .transform = {.translation = {4, 0, 0}}});
  scene.add(Node{.name = "Right", .transform = {.translation = {0, 8, 0}}});
  scene.nodes[0].skin = scene.add(Skin{.joints = {NodeIndex(1), NodeIndex(2), NodeIndex(3)},
                                       .inverse_bind = std::vector<Mat4>(3)});
  influence(only_primitive(scene), {1, 2, 0, 0}, {0.5f, 0.5f, 0, 0});
  return scene;
}

TEST(GltfVertexRepairs, NormalsAndTangentsBecomeUnitVectors) {
  Scene scene = triangle_scene();
  set<Vec3>(only_primitive(scene), Semantic::normal, {{0, 0, 2}, {0, 0, 0}, {nan, 0, 1}});
  set<Vec4>(only_primitive(scene), Semantic::tangent,
            {{0, 0, 0, 0}, {0, 3, 0, -0.5f}, {1, 0, 0, 1}});
  RoundTrip result = round_trip(scene);

  const Primitive& primitive = only_primitive(result.scene);
  EXPECT_THAT(by_corner(primitive, primitive.normals()), Each(Vec3{0, 0, 1}));
  EXPECT_THAT(by_corner(primitive, primitive.tangents()),
              ElementsAre(Vec4{1, 0, 0, 1}, Vec4{0, 1, 0, -1}, Vec4{1, 0, 0, 1}));
  EXPECT_THAT(result.warnings, say({"without a direction", "normals were", "tangents were"}));
  EXPECT_EQ(only_primitive(scene).normals()[0], (Vec3{0, 0, 2}));
}

TEST(GltfVertexRepairs, RoundedAndBlendedValuesAreMendedWithoutAWarning) {
  Scene scene = triangle_scene();
  set<Vec3>(only_primitive(scene), Semantic::normal, {{0, 0, 1.02f}, {0, 0, 0.8f}, {0, 0, 1}});
  set(only_primitive(scene), Semantic::tangent, std::vector<Vec4>(3, {0.98f, 0, 0, 0.9999f}));
  set(only_primitive(scene), Semantic::color, std::vector<Vec3>(3, {1.000001f, -1e-7f, 0}));
  assign_material(scene, {.base_color = {1.000001f, 1, 1, 1}});
  RoundTrip result = round_trip(scene);

  const Primitive& primitive = only_primitive(result.scene);
  EXPECT_THAT(result.warnings, IsEmpty());
  EXPECT_THAT(to_vector(primitive.normals()), Each(near(Vec3{0, 0, 1})));
  EXPECT_THAT(primitive.tangents()[0], near(Vec4{1, 0, 0, 1}));
  EXPECT_EQ(primitive.colors()[0], (Vec4{1, 0, 0, 1}));
  EXPECT_EQ(result.scene.materials[0].base_color.x, 1);
}

TEST(GltfVertexRepairs, ColorsAreClampedAndOtherValuesMadeFinite) {
  Scene scene = triangle_scene();
  set(only_primitive(scene), Semantic::color, std::vector<Vec3>(3, {2, -1, 0.5f}));
  set(only_primitive(scene), Semantic::uv, std::vector<Vec2>(3, {nan, 7}));
  RoundTrip result = round_trip(scene);

  EXPECT_EQ(only_primitive(result.scene).colors()[0], (Vec4{1, 0, 0.5f, 1}));
  EXPECT_EQ(only_primitive(result.scene).uvs()[0], (Vec2{0, 7}));
  EXPECT_THAT(result.warnings, say({"clamped", "not finite"}));
}

TEST(GltfVertexRepairs, GapsBetweenSetsAreClosedWithoutChangingTheLook) {
  Scene scene = triangle_scene();
  set(only_primitive(scene), Semantic::uv, corner_uvs, 4'000'000'000);
  set(only_primitive(scene), Semantic::uv, std::vector<Vec2>(3, {5, 5}), 1);
  set(only_primitive(scene), Semantic::color, std::vector<Vec3>(3, {1, 0, 0}), 3);
  TextureBinding binding = binding_of(scene, TextureSlot::base_color, png_image("a", {}));
  binding.uv_set = 4'000'000'000;
  assign_material(scene).set(binding);
  RoundTrip result = round_trip(scene);

  const Primitive& primitive = only_primitive(result.scene);
  EXPECT_EQ(result.scene.materials[0].textures[0].uv_set, 2);
  EXPECT_EQ(to_vector(primitive.uvs(2)), corner_uvs);
  EXPECT_EQ(primitive.uvs(1)[0], (Vec2{5, 5}));
  EXPECT_EQ(primitive.colors(0)[0], (Vec4{1, 1, 1, 1}));
  EXPECT_EQ(primitive.colors(1)[0], (Vec4{1, 0, 0, 1}));
  EXPECT_THAT(result.warnings, say({"colour sets", "UV sets", "missing UV set"}));
}

TEST(GltfVertexRepairs, TheMaterialOfAVariantGetsItsUvs) {
  Scene scene = triangle_scene();
  const MaterialIndex textured = scene.add(
      Material{.textures = {binding_of(scene, TextureSlot::emissive, png_image("a", {}))}});
  const VariantIndex night = scene.add(MaterialVariant{"Night"});
  only_primitive(scene).variants = {{night, textured}, {night, textured}};
  RoundTrip result = round_trip(scene);

  EXPECT_THAT(to_vector(only_primitive(result.scene).uvs()), SizeIs(3));
  EXPECT_THAT(result.warnings, say({"names twice", "without UVs"}));
}

TEST(GltfVertexRepairs, AnisotropyGetsTangentsThatFollowTheUvs) {
  Scene scene = triangle_scene();
  assign_material(scene, {.anisotropy = 1});
  Primitive& primitive = only_primitive(scene);
  Primitive bare = primitive;
  bare.attributes.resize(1);
  Primitive dots = bare;
  dots.topology = Topology::points;
  set<Vec2>(primitive, Semantic::uv, {{0, 0}, {0, 1}, {1, 0}});
  scene.meshes[0].primitives.insert(scene.meshes[0].primitives.end(), {bare, dots});
  const RoundTrip result = round_trip(scene);

  const std::vector<Primitive>& primitives = result.scene.meshes[0].primitives;
  EXPECT_THAT(primitives[0].tangents()[0], near(Vec4{0, 1, 0, 1}));
  EXPECT_EQ(primitives[1].normals()[0], (Vec3{0, 0, 1}));
  EXPECT_EQ(primitives[2].tangents().size(), 3);
  EXPECT_THAT(result.warnings, say({"tangent space"}));
}

TEST(GltfVertexRepairs, AnisotropyThatOnlyAClipTurnsOnGetsTangentsToo) {
  Scene scene = triangle_scene();
  assign_material(scene);
  scene.add(
      Clip{.channels = {pointer_channel(
               "/materials/0/extensions/KHR_materials_anisotropy/anisotropyStrength", {0, 1})}});
  RoundTrip result = round_trip(scene);

  EXPECT_EQ(only_primitive(result.scene).tangents().size(), 3);
}

TEST(GltfVertexRepairs, CustomAttributesGetLegalNamesAndTypes) {
  Scene scene = triangle_scene();
  Primitive& primitive = only_primitive(scene);
  const auto add = [&](const char* name, Stream stream) {
    primitive.set({.semantic = Semantic::custom, .stream = std::move(stream), .name = name});
  };
  add("_heat", Stream::of(std::vector<float>{1, 2, 3}));
  add("heat", Stream::of(std::vector<std::uint32_t>{4, 5, 20'000'001}));
  add("_wide", stream_of<std::uint8_t>({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
                                       {ComponentType::u8, 5}));
  RoundTrip result = round_trip(scene);

  const auto values = [&](const char* name) {
    const Attribute* attribute = only_primitive(result.scene).find(name);
    return attribute != nullptr ? to_vector(attribute->stream.view<float>()) : std::vector<float>();
  };
  EXPECT_THAT(values("_heat"), ElementsAre(1, 2, 3));
  EXPECT_THAT(values("_heat_2"), ElementsAre(4, 5, 20'000'000));
  const Stream& exact = only_primitive(result.scene).find("_heat_2_uint32")->stream;
  EXPECT_EQ(exact.format, (StreamFormat{ComponentType::u16, 2}));
  EXPECT_EQ(exact.view<Vec2>()[2], (Vec2{20'000'001 % 65536, 20'000'001 >> 16}));
  EXPECT_THAT(values("_wide_1"), ElementsAre(5, 10, 15));
  EXPECT_THAT(result.warnings, say({"renamed", "split", "rounded"}));
}

TEST(GltfVertexRepairs, TheLargest16BitIndexIsWidened) {
  Scene scene = triangle_scene();
  only_primitive(scene) = {.index_stream = Stream::of(std::vector<std::uint16_t>{0, 1, 65535})};
  set(only_primitive(scene), Semantic::position, std::vector<Vec3>(65536));
  RoundTrip result = round_trip(scene);

  EXPECT_THAT(to_vector(only_primitive(result.scene).indices()), ElementsAre(0, 1, 65535));
  EXPECT_THAT(result.warnings, IsEmpty());
}

TEST(GltfVertexRepairs, OffsetsWithoutABaseAttributeAreDropped) {
  Scene scene = triangle_scene();
  scene.meshes[0].morphs = {{"Slide"}};
  scene.meshes[0].metadata.extras = "7";
  only_primitive(scene).targets = {{{{Semantic::uv, 0, Stream::of(corner_uvs)}}}};
  RoundTrip result = round_trip(scene);

  EXPECT_EQ(result.scene.meshes[0].morphs.at(0).name, "Slide");
  EXPECT_EQ(find(only_primitive(result.scene).targets[0].attributes, Semantic::uv), nullptr);
  EXPECT_THAT(result.warnings, say({"extras.value", "morph offsets"}));
}

TEST(GltfSkinRepairs, InfluencesAreMergedAndNormalisedAcrossSets) {
  Scene scene = skinned_scene();
  influence(only_primitive(scene), {1, 1, 900, 0}, {1, 1, 0, -3});
  influence(only_primitive(scene), {2, 1, 0, 0}, {1, 1, 0, 0}, 5);
  RoundTrip result = round_trip(scene);

  const Primitive& primitive = only_primitive(result.scene);
  EXPECT_EQ(primitive.joints(0)[2], (Joints{1, 0, 0, 0}));
  EXPECT_EQ(primitive.weights(0)[2], (Vec4{0.75f, 0, 0, 0}));
  EXPECT_EQ(primitive.joints(1)[2], (Joints{2, 0, 0, 0}));
  EXPECT_EQ(primitive.weights(1)[2], (Vec4{0.25f, 0, 0, 0}));
  EXPECT_THAT(result.warnings, say({"joint sets", "negative", "repeated", "sum to 1"}));
}

TEST(GltfSkinRepairs, RoundingInTheSumIsMendedWithoutAWarning) {
  Scene scene = skinned_scene();
  influence(only_primitive(scene), {0, 1, 2, 0}, {0.33333f, 0.33333f, 0.33333f, 0});
  EXPECT_THAT(round_trip(scene).warnings, IsEmpty());
}

TEST(GltfSkinRepairs, ShortDecimalsAndJointsWithoutWeightAreMendedWithoutAWarning) {
  Scene scene = skinned_scene();
  influence(only_primitive(scene), {0, 1, 2, 2}, {0.33f, 0.33f, 0.33f, -3e-8f});
  RoundTrip result = round_trip(scene);

  EXPECT_THAT(result.warnings, IsEmpty());
  EXPECT_EQ(only_primitive(result.scene).joints()[0], (Joints{0, 1, 2, 0}));
  EXPECT_THAT(only_primitive(result.scene).weights()[0], near(Vec4{1 / 3.f, 1 / 3.f, 1 / 3.f, 0}));
}

TEST(GltfSkinRepairs, AVertexWithoutWeightFollowsItsFirstJoint) {
  Scene scene = skinned_scene();
  influence(only_primitive(scene), {}, {});
  set<Joints>(only_primitive(scene), Semantic::joints, {{1, 0, 0, 0}, {900, 0, 0, 0}, {}});
  RoundTrip result = round_trip(scene);

  EXPECT_EQ(only_primitive(result.scene).weights()[0], (Vec4{1, 0, 0, 0}));
  EXPECT_EQ(world_bounds(result.scene), world_bounds(scene));
  EXPECT_THAT(result.warnings, say({"without weights"}));
}

TEST(GltfSkinRepairs, ScatteredJointsGetOneRootInTheScene) {
  Scene scene = skinned_scene();
  scene.nodes[1].children.clear();
  scene.root_lists[0].nodes = {NodeIndex(0)};
  Skin& skin = scene.skins[0];
  skin.joints[0] = skin.skeleton = NodeIndex(2);
  skin.inverse_bind[0].m[3] = 2;
  const RoundTrip result = round_trip(scene);

  EXPECT_EQ(world_bounds(result.scene), (Bounds{{2, 4, 0}, {3, 5, 0}}));
  EXPECT_THAT(result.warnings, say({"lists twice", "last row", "common root", "added to a scene"}));
  EXPECT_FALSE(result.scene.skins[0].skeleton);
}

TEST(GltfSkinRepairs, SkinsAndSkinnedMeshesAreMadeToAgree) {
  Scene scene = skinned_scene();
  scene.meshes[0].primitives.push_back(triangle());
  scene.meshes[0].morphs = {{"Smile"}};
  for (Primitive& primitive : scene.meshes[0].primitives) primitive.targets.resize(1);
  scene.nodes[0].transform.translation = {0, 0, 9};
  scene.add(Clip{.channels = {channel_of(ChannelTarget::weights, {0}, {1})}});
  const NodeIndex unskinned = add_root(scene, {.mesh = MeshIndex(0)});
  const NodeIndex meshless = add_root(scene, {.skin = SkinIndex(0)});
  const RoundTrip result = round_trip(scene);

  const Scene& written = result.scene;
  EXPECT_EQ(world_bounds(written), (Bounds{{0, 0, 0}, {3, 5, 9}}));
  EXPECT_TRUE(written[written[unskinned].mesh].primitives[0].joints().empty());
  EXPECT_FALSE(written[meshless].skin);
  EXPECT_THAT(written.clips[0].channels, SizeIs(2));
  EXPECT_THAT(result.warnings, say({"child node", "lost its joints", "lost its skin"}));
}

TEST(GltfClipRepairs, KeyTimesStartAtZeroAndIncrease) {
  Scene scene = triangle_scene();
  scene.add(Clip{.channels = {channel_of(ChannelTarget::translation, {-1, -1, 1, 1},
                                         {0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0}),
                              channel_of(ChannelTarget::scale, {0}, {2, 2, 2})}});
  const RoundTrip result = round_trip(scene);

  const Clip& clip = result.scene.clips[0];
  EXPECT_EQ(clip.channels[0].times[0], 0);
  EXPECT_EQ(clip.channels[1].times[0], 1);
  EXPECT_EQ(pose_at(result.scene, clip, 2).world[0].m[12], 3);
  EXPECT_THAT(result.warnings, say({"before time 0", "equal times"}));
}

TEST(GltfClipRepairs, OfRepeatedChannelsTheLastIsKeptWithUnitRotations) {
  Scene scene = triangle_scene();
  Channel spline = channel_of(ChannelTarget::rotation, {0}, {9, 9, 9, 9, 0, 2, 0, 0, 9, 9, 9, 9});
  spline.interpolation = Interpolation::cubic;
  scene.add(Clip{.channels = {channel_of(ChannelTarget::rotation, {0}, {0, 0, 0, 1}), spline}});
  const RoundTrip result = round_trip(scene);

  ASSERT_THAT(result.scene.clips[0].channels, SizeIs(1));
  EXPECT_THAT(result.scene.clips[0].channels[0].values, ElementsAre(0, 1, 0, 0));
  EXPECT_THAT(result.warnings, say({"one target", "step", "rotation keys"}));
}

TEST(GltfClipRepairs, PointersFollowTheirTargetsOrGoWithThem) {
  Scene scene = triangle_scene();
  scene.meshes.insert(scene.meshes.begin(), Mesh{});
  scene.nodes[0].mesh = MeshIndex(1);
  scene.meshes[1].morphs = {{}};
  scene.meshes[1].primitives[0].targets.resize(1);
  add_root(scene, {.mesh = MeshIndex(0)});
  scene.add(Material{.textures = {binding_of(scene, TextureSlot::normal, Image{})}});
  scene.add(Clip{.name = "Gone",
                 .channels = {pointer_channel("/materials/0/normalTexture/scale", {0, 1}),
                              pointer_channel("/meshes/0/weights", {0, 1}),
                              pointer_channel("/cameras/0/perspective/yfov", {1, 2})}});
  scene.add(Clip{.channels = {pointer_channel("/meshes/1/weights", {0, 1})}});
  const RoundTrip result = round_trip(scene);

  ASSERT_THAT(result.scene.clips, SizeIs(2));
  EXPECT_EQ(result.scene.clips[0].name, "Gone");
  EXPECT_THAT(result.glb, testing::HasSubstr(R"("pointer":"/meshes/0/weights")"));
  EXPECT_THAT(result.warnings,
              say({"usable image", "without primitives", "target", "without channels"}));
}

TEST(GltfValueRepairs, MaterialFactorsAreBroughtIntoRange) {
  Scene scene = triangle_scene();
  assign_material(scene, {.base_color = {2, 0.5f, -1, nan}, .emissive = {4, 2, 0}, .ior = 0.5f});
  const RoundTrip result = round_trip(scene);

  const Material& material = result.scene.materials[0];
  EXPECT_EQ(material.base_color, (Vec4{1, 0.5f, 0, 1}));
  EXPECT_EQ(material.emissive, (Vec3{1, 0.5f, 0}));
  EXPECT_EQ(material.emissive_strength, 4);
  EXPECT_EQ(material.ior, 1);
  EXPECT_THAT(result.warnings, say({"baseColorFactor", "ior"}));
}

TEST(GltfValueRepairs, CamerasLightsAndRotationsAreBroughtIntoRange) {
  constexpr float right_angle = std::numbers::pi_v<float> / 2;
  Scene scene = triangle_scene();
  scene.add(Camera{.vertical_fov = 0, .near_plane = 0, .far_plane = -1});
  scene.add(Camera{.projection = Projection::orthographic, .half_size = {0, 2}});
  scene.add(Light{.type = LightType::spot,
                  .color = {2, 1, 0},
                  .inner_cone = right_angle,
                  .outer_cone = right_angle});
  scene.nodes[0].transform.rotation = {0, 3, 0, 0};
  scene.nodes[0].instances.transforms = Array<Transform>({{.rotation = {0, 0, 0, 0}}, {}});
  add_root(scene, {.transform = {.rotation = {0, 0, 0, 1.001f}}});
  const RoundTrip result = round_trip(scene);

  EXPECT_GT(result.scene.cameras[1].far_plane, result.scene.cameras[1].near_plane);
  EXPECT_EQ(result.scene.lights[0].intensity, 2);
  EXPECT_THAT(result.scene.lights[0].inner_cone, FloatEq(right_angle));
  EXPECT_EQ(result.scene.nodes[0].transform.rotation, (Quat{0, 1, 0, 0}));
  EXPECT_THAT(result.warnings,
              say({"field of view", "near", "far", "size", "inner cone", "rotation"}));
}

TEST(GltfValueRepairs, BrokenJsonIsLeftOut) {
  Scene scene = triangle_scene();
  scene.nodes[0].metadata = {.extras = R"({},"mesh":7)", .extensions = {{"ACME_lod", "{"}}};
  scene.add(XmpPacket{"not json"});
  const RoundTrip result = round_trip(scene);

  EXPECT_EQ(result.scene.nodes[0].metadata, Metadata{});
  EXPECT_THAT(result.warnings, say({"not JSON", "XMP", "ACME_lod"}));
}

TEST(GltfTextureRepairs, SlotsWithoutAUsableImageAreEmptied) {
  Scene scene = triangle_scene();
  set(only_primitive(scene), Semantic::uv, corner_uvs);
  Image cut = tga_image("cut", {});
  cut.data = cut.data.slice(0, 19);
  assign_material(
      scene, {.textures = {binding_of(scene, TextureSlot::base_color, {.name = "missing"}),
                           binding_of(scene, TextureSlot::normal, cut),
                           binding_of(scene, TextureSlot::occlusion, {.data = to_bytes("DDS ")}),
                           binding_of(scene, TextureSlot::emissive, png_image("good", {}))}});
  const RoundTrip result = round_trip(scene);

  const Material& material = result.scene.materials[0];
  EXPECT_THAT(material.textures, SizeIs(1));
  EXPECT_EQ(image_in(result.scene, material, TextureSlot::emissive).name, "good");
  EXPECT_THAT(result.warnings, say({"cut", "usable image"}));
}

}  // namespace
}  // namespace meshkiln::test
