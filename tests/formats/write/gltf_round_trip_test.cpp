// What glTF can hold comes back from `load` unchanged, and without a warning from the writer.

#include "formats/gltf/schema.hpp"
#include "formats/write/fixtures.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/pose.hpp"
#include "save/gltf/write.hpp"
#include "support/random_scene.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

RoundTrip faithful_round_trip(const Scene& scene) {
  RoundTrip result = round_trip(scene);
  EXPECT_THAT(result.warnings, IsEmpty());
  return result;
}

Scene mapped_scene() {
  Scene scene = triangle_scene();
  set<Vec2>(only_primitive(scene), Semantic::uv, {{0, 1}, {1, 1}, {0, 0}});
  return scene;
}

/// Long enough that a second copy of it would show in a file's size.
Stream many_positions() { return Stream::of(std::vector<Vec3>(10'000, {1, 2, 3})); }

TEST(GltfRoundTrip, AnEmptySceneIsValid) {
  const RoundTrip result = faithful_round_trip({});
  EXPECT_THAT(result.scene.nodes, IsEmpty());
  EXPECT_THAT(result.glb, Not(HasSubstr("BIN")));
}

TEST(GltfRoundTrip, NodesKeepTheirTreeTransformsAndRootLists) {
  Scene scene = triangle_scene();
  const Transform transform{{1, 2, 3}, {0, 0.6f, 0, 0.8f}, {-1, 2, 1e-9f}};
  const NodeIndex child =
      scene.add(Node{.name = "a \"b\"\n\\ é", .transform = transform, .visible = false});
  scene.nodes[0].children = {child};
  scene.default_roots = scene.add(RootList{.name = "Other", .nodes = {scene.add(Node{})}});
  const Scene back = faithful_round_trip(scene).scene;

  EXPECT_THAT(back.nodes[0].children, ElementsAre(child));
  EXPECT_EQ(back[child].name, scene[child].name);
  EXPECT_EQ(back[child].transform, transform);
  EXPECT_FALSE(back[child].visible);
  ASSERT_THAT(back.root_lists, SizeIs(2));
  EXPECT_EQ(back[back.default_roots].name, "Other");
}

TEST(GltfRoundTrip, InstancesKeepTheirTransformsAndAttributes) {
  Scene scene = triangle_scene();
  const std::vector<Transform> transforms{{{1, 0, 0}, {1, 0, 0, 0}}, {.scale = {2, 3, 4}}};
  scene.nodes[0].instances = {Array<Transform>(transforms),
                              {{.semantic = Semantic::custom,
                                .stream = Stream::of(std::vector<float>{7, 8}),
                                .name = "_ID"}}};
  const Instances back = faithful_round_trip(scene).scene.nodes[0].instances;

  EXPECT_THAT(back.transforms, ElementsAreArray(transforms));
  EXPECT_THAT(to_vector(back.attributes.at(0).stream.view<float>()), ElementsAre(7, 8));
}

TEST(GltfRoundTrip, EveryMaterialFactorAndSlotSurvives) {
  Scene scene = mapped_scene();
  Material material{.name = "All", .alpha_mode = AlphaMode::mask, .double_sided = true};
  float value = 0;
  for (const MaterialFactor& factor : material_factors()) {
    for (float& component : components_of(material, factor)) {
      component = std::max(factor.min, 0.0f) + (value += 0.013f);
    }
  }
  for (const MaterialSlot& slot : material_textures()) {
    TextureBinding binding = binding_of(scene, slot.slot, png_image("a", {}));
    binding.transform = {{0.25f, 0.5f}, 1, {2, 3}};
    if (!slot.strength_key.empty()) binding.strength = 0.5f;
    material.set(binding);
  }
  assign_material(scene, material);
  scene.add(Material{.unlit = true, .ior = 0});

  EXPECT_TRUE(faithful_round_trip(scene).scene.materials == scene.materials);
}

TEST(GltfRoundTrip, SamplersCamerasAndLightsSurvive) {
  Scene scene = triangle_scene();
  scene.add(Sampler{Wrap::clamp, Wrap::mirror, Filter::nearest, Filter::linear, MipFilter::none});
  scene.add(Sampler{.name = "Plain"});
  scene.nodes[0].camera = scene.add(Camera{.vertical_fov = 1, .aspect_ratio = 2});
  scene.add(Camera{.projection = Projection::orthographic, .half_size = {3, 4}, .far_plane = 5});
  scene.nodes[0].light = scene.add(
      Light{.type = LightType::spot, .color = {1, 0.5f, 0}, .range = 6, .inner_cone = 0.25f});
  const Scene back = faithful_round_trip(scene).scene;

  EXPECT_TRUE(back.samplers == scene.samplers);
  EXPECT_EQ(back[back.nodes[0].camera].aspect_ratio, 2);
  EXPECT_EQ(back.cameras[0].far_plane, 0);
  EXPECT_EQ(back.cameras[1].half_size, (Vec2{3, 4}));
  EXPECT_EQ(back[back.nodes[0].light].color, (Vec3{1, 0.5f, 0}));
  EXPECT_EQ(back.lights[0].range, 6);
  EXPECT_EQ(back.lights[0].inner_cone, 0.25f);
}

TEST(GltfRoundTrip, ExtrasXmpAndCopyrightSurvive) {
  Scene scene = triangle_scene();
  const Metadata metadata{.extras = R"({"mass":2})", .xmp = scene.add(XmpPacket{R"({"a":1})"})};
  scene.nodes[0].metadata = scene.meshes[0].metadata = scene.source.metadata = metadata;
  scene.metadata.extras = "[1]";
  scene.source.copyright = "CC0";
  const Scene back = faithful_round_trip(scene).scene;

  EXPECT_EQ(back.nodes[0].metadata, metadata);
  EXPECT_EQ(back.meshes[0].metadata, metadata);
  EXPECT_EQ(back.source.metadata, metadata);
  EXPECT_EQ(back.metadata.extras, "[1]");
  EXPECT_EQ(back.xmp_packets.at(0).json, R"({"a":1})");
  EXPECT_EQ(back.source.copyright, "CC0");
}

TEST(GltfRoundTrip, QuantizedStreamsKeepTheirFormatAndAreAligned) {
  Scene scene = triangle_scene();
  const StreamFormat shorts{ComponentType::i16, 3, true};
  const StreamFormat bytes{ComponentType::i8, 3, true};
  only_primitive(scene).attributes = {
      {Semantic::position, 0, stream_of<std::int16_t>({0, 0, -5, 32767, 0, 0, 0, 99, 0}, shorts)},
      {Semantic::normal, 0, stream_of<std::int8_t>({0, 0, 127, 0, 0, 127, 0, -127, 0}, bytes)}};
  RoundTrip result = faithful_round_trip(scene);

  const Primitive& primitive = only_primitive(result.scene);
  EXPECT_EQ(primitive.find(Semantic::position)->stream.format, shorts);
  EXPECT_EQ(to_vector(primitive.positions()), to_vector(only_primitive(scene).positions()));
  EXPECT_EQ(primitive.normals()[2], (Vec3{0, -1, 0}));
  EXPECT_THAT(result.glb, HasSubstr(R"("extensionsRequired":["KHR_mesh_quantization"])"));
}

TEST(GltfRoundTrip, MorphsKeepTheirNamesAndTakeRoomOnlyWhereTheyMove) {
  Scene scene = triangle_scene();
  Primitive& primitive = only_primitive(scene);
  primitive.attributes = {{Semantic::position, 0, many_positions()}};
  std::vector<Vec3> offsets(primitive.vertex_count());
  offsets[2] = {0, -2, 5};
  primitive.targets = {{{{Semantic::position, 0, Stream::of(offsets)}}}, {}};
  scene.meshes[0].morphs = {{"Smile", 0.5f}, {"Still", 0}};
  scene.meshes[0].metadata.extras = R"({"targetNames":["Old"],"lod":1})";
  scene.nodes[0].morph_weights = {1, 0};
  RoundTrip result = faithful_round_trip(scene);

  const Mesh& mesh = result.scene.meshes[0];
  EXPECT_EQ(mesh.morphs[0].name, "Smile");
  EXPECT_EQ(mesh.morphs[0].weight, 0.5f);
  EXPECT_THAT(mesh.metadata.extras, HasSubstr(R"("lod":1)"));
  EXPECT_EQ(world_bounds(result.scene), (Bounds{{1, 0, 3}, {1, 2, 8}}));
  EXPECT_LT(result.glb.size(), many_positions().bytes.size() * 11 / 10);
}

TEST(GltfRoundTrip, MaterialOverridesCopyTheMeshButNotItsVertices) {
  Scene scene = triangle_scene();
  only_primitive(scene).attributes = {{Semantic::position, 0, many_positions()},
                                      {Semantic::normal, 0, many_positions()}};
  assign_material(scene, {.name = "Own"});
  const MaterialIndex red = scene.add(Material{.name = "Red"});
  only_primitive(scene).variants = {{scene.add(MaterialVariant{"Festive"}), red}};
  for (const MaterialIndex material : {red, red, MaterialIndex()}) {
    add_root(scene, {.mesh = MeshIndex(0), .materials = {material}});
  }
  const RoundTrip result = round_trip(scene);

  std::vector<std::string> assigned;
  for (const Node& node : result.scene.nodes) {
    assigned.push_back(result.scene[material_of(result.scene, node, 0)].name);
  }
  EXPECT_THAT(assigned, ElementsAre("Own", "Red", "Red", "Own"));
  EXPECT_THAT(result.scene.meshes, SizeIs(2));
  EXPECT_EQ(result.scene.meshes[0].primitives[0].variants.at(0).material, red);
  EXPECT_EQ(result.scene.variants.at(0).name, "Festive");
  // The repaired normals are shared too.
  EXPECT_LT(result.glb.size(), many_positions().bytes.size() * 21 / 10);
}

TEST(GltfRoundTrip, BulkDataIsNotCopied) {
  Scene scene = triangle_scene();
  const Stream positions = many_positions();
  only_primitive(scene).attributes = {{Semantic::position, 0, positions}};
  WriteLog log("");
  const std::vector<Bytes> pieces = value_of(gltf::glb_pieces(scene, {}, log));

  EXPECT_EQ(std::ranges::count(pieces, positions.bytes.data(), &Bytes::data), 1);
}

TEST(GltfRoundTrip, ChannelsKeepTheirKeysAndShareTheirTimes) {
  Scene scene = triangle_scene();
  Channel spline = channel_of(ChannelTarget::translation, {0, 2},
                              {0, 0, 0, 1, 2, 3, 4, 4, 4, 5, 5, 5, 6, 7, 8, 0, 0, 0});
  spline.interpolation = Interpolation::cubic;
  Channel steps = channel_of(ChannelTarget::scale, {}, {1, 1, 1, 2, 2, 2});
  steps.interpolation = Interpolation::step;
  steps.times = spline.times;
  scene.add(Clip{.name = "Hop", .channels = {spline, steps}});
  const RoundTrip result = faithful_round_trip(scene);

  const std::vector<Channel>& channels = result.scene.clips.at(0).channels;
  EXPECT_EQ(channels.at(0).interpolation, Interpolation::cubic);
  EXPECT_THAT(channels.at(0).values, ElementsAreArray(spline.values));
  EXPECT_EQ(channels.at(1).interpolation, Interpolation::step);
  EXPECT_EQ(channels.at(0).times.data(), channels.at(1).times.data());
}

TEST(GltfRoundTrip, WhatAPointerNamesIsWrittenEvenAtItsDefault) {
  Scene scene = mapped_scene();
  assign_material(scene,
                  {.textures = {binding_of(scene, TextureSlot::emissive, png_image("a", {}))}});
  Channel blink = pointer_channel("/nodes/0/extensions/KHR_node_visibility/visible", {1, 0});
  blink.interpolation = Interpolation::step;
  const Channel scroll = pointer_channel(
      "/materials/0/emissiveTexture/extensions/KHR_texture_transform/offset", {0, 0, 1, 1});
  const Channel coat =
      pointer_channel("/materials/0/extensions/KHR_materials_clearcoat/clearcoatFactor", {0, 1});
  scene.add(Clip{.channels = {blink, scroll, coat}});
  const RoundTrip result = faithful_round_trip(scene);

  const std::vector<Channel>& channels = result.scene.clips.at(0).channels;
  EXPECT_THAT(channels.at(0).values, ElementsAre(1, 0));
  EXPECT_EQ(channels.at(1).pointer, scroll.pointer);
  EXPECT_EQ(channels.at(1).width(), 2);
  EXPECT_THAT(result.glb, HasSubstr(R"("KHR_node_visibility":{"visible":true})"));
  EXPECT_THAT(result.glb, HasSubstr(R"("KHR_texture_transform":{})"));
  EXPECT_THAT(result.glb, HasSubstr(R"("KHR_materials_clearcoat":{})"));
}

TEST(GltfRoundTrip, PngKeepsItsBytesAndTgaAndRecipesBecomePng) {
  Scene scene = mapped_scene();
  const Image png = png_image("kept", {1, 2, 3, 4});
  const ChannelSource gloss{scene.add(png_image("gloss", {55, 55, 55, 255})), ImageChannel::red, -1,
                            1};
  const Texture packed{.recipe = TextureRecipe{.channels = {{{}, gloss, {}, {}}}}};
  assign_material(
      scene,
      {.textures = {binding_of(scene, TextureSlot::base_color, png),
                    {TextureSlot::metallic_roughness, scene.add(packed)},
                    {TextureSlot::occlusion, scene.add(packed)},
                    binding_of(scene, TextureSlot::emissive, tga_image("t", {9, 8, 7, 6}))}});
  const Scene back = faithful_round_trip(scene).scene;

  const auto image = [&](TextureSlot slot) { return image_in(back, back.materials[0], slot); };
  EXPECT_THAT(image(TextureSlot::base_color).data, ElementsAreArray(png.data));
  EXPECT_EQ(texel_of(image(TextureSlot::metallic_roughness)), (Texel{255, 200, 255, 255}));
  EXPECT_EQ(image(TextureSlot::emissive).type, ImageType::png);
  EXPECT_EQ(texel_of(image(TextureSlot::emissive)), (Texel{9, 8, 7, 6}));
  EXPECT_THAT(back.images, SizeIs(3));
}

TEST(GltfRoundTrip, WebpIsRequiredOnlyWithoutAFallback) {
  using namespace std::string_literals;
  const std::string one_texel =
      "RIFF\x1a\0\0\0WEBPVP8L\x0d\0\0\0\x2f\0\0\0\x10\x07\x10\x11\x11\x88\x88\xfe\x07\0"s;
  Scene scene;
  const ImageIndex webp = scene.add(Image{.type = ImageType::webp, .data = to_bytes(one_texel)});
  scene.add(Texture{.image = scene.add(png_image("a", {})), .alternatives = {webp}});
  const RoundTrip with_fallback = faithful_round_trip(scene);
  scene.images[1].data = {};
  const RoundTrip alone = faithful_round_trip(scene);

  EXPECT_THAT(with_fallback.scene.textures[0].alternatives, ElementsAre(webp));
  EXPECT_THAT(with_fallback.glb, Not(HasSubstr("extensionsRequired")));
  EXPECT_EQ(as_text(alone.scene[alone.scene.textures[0].image].data.span()), one_texel);
  EXPECT_THAT(alone.glb, HasSubstr(R"("extensionsRequired":["EXT_texture_webp"])"));
}

TEST(GltfRoundTrip, RandomScenesDrawTheSame) {
  for_random_scenes(
      [](const Scene& scene) { return draws_the_same(scene, round_trip(scene).scene, 1e-4f); });
}

TEST(GltfRoundTrip, TheSamplesKeepTheirPosesAndReachAFixedPoint) {
  for (const char* name : {"robot.glb", "kiln.glb"}) {
    const Scene scene = load_sample(name).scene;
    const RoundTrip first = faithful_round_trip(scene);
    EXPECT_EQ(world_bounds(first.scene), world_bounds(scene));
    for (std::size_t i = 0; i < scene.clips.size(); ++i) {
      EXPECT_EQ(pose_at(first.scene, first.scene.clips.at(i), 0.4f).world,
                pose_at(scene, scene.clips[i], 0.4f).world);
    }
    const ThreadExecutor three(3);
    const Encoded second = value_of(to_glb(first.scene, {.executor = &three}));
    EXPECT_TRUE(as_text(second.bytes.span()) == first.glb) << name;
  }
}

}  // namespace
}  // namespace meshkiln::test
