#include <cmath>
#include <numbers>
#include <sstream>

#include "formats/write/fixtures.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/shapes.hpp"
#include "support/random_scene.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

RoundTrip compressed(const Scene& scene, const CompressOptions& options = {}) {
  return round_trip(scene, {.compress = options});
}

std::vector<float> floats_in(const Array<float>& array) { return {array.begin(), array.end()}; }

/// The triangle, with a morph and instances, and a key of each kind on two nodes.
Scene busy_scene() {
  Scene scene = triangle_scene();
  set<Vec3>(only_primitive(scene), Semantic::position, {{0.1f, 0, 0}, {1, 0.3f, 0}, {0, 1, 0.7f}});
  scene.meshes[0].morphs = {{.name = "Smile"}};
  only_primitive(scene).targets = {
      {.attributes = {{.stream = Stream::of<Vec3>({{0.3f, 0, 0}, {}, {0, 0.1f, 0}})}}}};
  Node crowd{.name = "Crowd", .mesh = MeshIndex(0), .metadata = {.extras = R"({"team":2})"}};
  crowd.instances.transforms = Array<Transform>(
      std::vector<Transform>{{.translation = {-2.1f, 0, 0}}, {.scale = {3, 3, 3}}});
  const NodeIndex child = scene.add(std::move(crowd));
  scene.nodes[0].children = {child};

  Channel spline = channel_of(ChannelTarget::translation, {0, 1},
                              {0, 0, 0, 0.1f, 0, 0, 1.3f, 0, 0, 0, 0.7f, 0, 0, 0.1f, 0, 0, 0, 0});
  spline.interpolation = Interpolation::cubic;
  Channel steps = channel_of(ChannelTarget::scale, {0, 0.5f}, {1, 1, 1, 1.1f, 1.2f, 0.3f});
  steps.interpolation = Interpolation::step;
  steps.node = child;
  scene.add(Clip{
      .name = "All",
      .channels = {spline, steps, channel_of(ChannelTarget::weights, {0, 1}, {0.1f, 0.9f}),
                   channel_of(ChannelTarget::rotation, {0, 1}, {0, 0, 0, 1, 0.6f, 0, 0, 0.8f})}});
  return scene;
}

TEST(GltfCompress, ThreeJsGivesTheSamePosesWithinTheStatedError) {
  const Scratch folder;
  std::vector<std::string> command{"node", source_path("tests/reference/compare_poses.mjs")};
  std::vector<CompressionLoss> stated;
  const auto add = [&](const Scene& scene, const CompressOptions& options) {
    const RoundTrip web = compressed(scene, options);
    const std::string name = std::to_string(stated.size());
    command.push_back(folder.write(name + ".glb", round_trip(scene).glb));
    command.push_back(folder.write(name + "-web.glb", web.glb));
    stated.push_back(web.loss);
  };
  const Scene robot = load_sample("robot.glb").scene;
  add(robot, {});
  add(robot, {.position_bits = 12, .key_bits = 8});
  add(load_sample("kiln.glb").scene, {});
  add(busy_scene(), {});

  const Outcome outcome = run_program(command);
  ASSERT_EQ(outcome.status, 0) << "after `npm ci` in tests/reference: " << outcome.err;
  std::istringstream lines(outcome.out);
  for (const CompressionLoss& loss : stated) {
    double at_rest = 0;
    double in_clips = 0;
    ASSERT_TRUE(lines >> at_rest >> in_clips) << outcome.out;
    EXPECT_LE(at_rest, loss.position + 1e-6);
    EXPECT_LE(in_clips, loss.pose + 1e-6);
    EXPECT_GT(in_clips, loss.pose / 5) << "the bound says too little";
  }
  EXPECT_LT(stated[0].pose, 0.003);
}

TEST(GltfCompress, RandomScenesDrawTheSameWithinTheStatedError) {
  for_random_scenes([](const Scene& scene) {
    const bool wide = scene.nodes.size() % 2 == 0;
    const RoundTrip web = compressed(scene, {.wide_weights = wide, .keep_unused = true});
    const double error = std::max({web.loss.pose, web.loss.uv, 2 * web.loss.color});
    // Random joints tear a vertex metres apart, so a 255th of its weight moves it far.
    if (wide && error > 0.05) return testing::AssertionFailure() << "the stated error is " << error;
    return draws_the_same(scene, web.scene, static_cast<float>(error) + 1e-4f);
  });
}

TEST(GltfCompress, NamesExtrasAndTheHierarchyAreKept) {
  Scene scene = busy_scene();
  add_root(scene, {.name = "Empty", .transform = {.translation = {0.123456f, 0, 0}}});
  assign_material(scene, {.name = "Paint", .metadata = {.extras = R"({"wet":true})"}});
  scene.add(Material{.name = "Spare"});
  const Scene web = compressed(scene).scene;
  ASSERT_THAT(web.nodes, SizeIs(3));
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(web.nodes[i].name, scene.nodes[i].name);
    EXPECT_EQ(web.nodes[i].children, scene.nodes[i].children);
    EXPECT_EQ(web.nodes[i].mesh, scene.nodes[i].mesh);
    EXPECT_EQ(web.nodes[i].metadata, scene.nodes[i].metadata);
    EXPECT_EQ(to_matrix(web.nodes[i].transform), to_matrix(scene.nodes[i].transform));
  }
  EXPECT_EQ(web.meshes.at(0).name, "Mesh");
  EXPECT_EQ(web.meshes.at(0).morphs.at(0).name, "Smile");
  EXPECT_EQ(web.materials.at(0).metadata.extras, R"({"wet":true})");
  EXPECT_EQ(web.materials.at(1).name, "Spare");
  EXPECT_EQ(web.clips.at(0).name, "All");
}

TEST(GltfCompress, ASphereShrinksAndItsNormalsStayWithinTheStatedAngle) {
  const Scene scene = scene_of(value_of(make_sphere()));
  EXPECT_LT(compressed(scene).glb.size() * 3, round_trip(scene).glb.size());
  for (const auto& [bits, degrees] : {std::pair{8U, 1.2}, {12U, 0.06}}) {
    RoundTrip web = compressed(scene, {.position_bits = 22, .normal_bits = bits});
    EXPECT_LT(web.loss.normal, degrees * std::numbers::pi / 180);
    const Primitive& ball = only_primitive(web.scene);
    for (std::size_t i = 0; i < ball.vertex_count(); ++i) {
      ASSERT_LE(length(normalize(ball.normals()[i]) - normalize(ball.positions()[i])),
                web.loss.normal + 1e-4);
    }
  }
}

TEST(GltfCompress, EqualVerticesMeshesAndImagesAreStoredOnce) {
  Scene scene = triangle_scene();
  Primitive& twice = only_primitive(scene);
  set<Vec3>(twice, Semantic::position, {{}, {1, 0, 0}, {0, 1, 0}, {0, 1, 0}, {1, 0, 0}, {1, 1, 0}});
  set(twice, Semantic::normal, std::vector<Vec3>(6, {0, 0, 1}));
  twice.index_stream = Stream::of<std::uint16_t>({0, 1, 2, 3, 4, 5});
  EXPECT_EQ(compressed(scene).scene.meshes.at(0).primitives.at(0).vertex_count(), 4U);

  Scene balls = scene_of(value_of(make_sphere()));
  const std::size_t one = compressed(balls).glb.size();
  add_root(balls, {.mesh = balls.add(value_of(make_sphere()))});
  EXPECT_LT(compressed(balls).glb.size(), one + 200);

  for (const char* name : {"a", "b"}) {
    scene.add(Texture{.image = scene.add(png_image(name, {1, 2, 3, 255}))});
  }
  const RoundTrip web = compressed(scene);
  EXPECT_EQ(web.glb.find("IHDR"), web.glb.rfind("IHDR"));
  EXPECT_EQ(web.scene.images.at(1).name, "b");
}

TEST(GltfCompress, UvsThatNoMaterialReadsGoUnlessAskedFor) {
  Scene scene = triangle_scene();
  set<Vec2>(only_primitive(scene), Semantic::uv, {{0, 1}, {1, 1}, {0.3f, 0}});
  set<Vec2>(only_primitive(scene), Semantic::uv, {{0, 1}, {1, 1}, {0, 0}}, 1);
  assign_material(scene).set(
      binding_of(scene, TextureSlot::base_color, png_image("a", {1, 2, 3, 255})));
  RoundTrip web = compressed(scene);
  EXPECT_EQ(web.loss.unused_attributes, 1U);
  EXPECT_TRUE(only_primitive(web.scene).uvs(1).empty());
  EXPECT_THAT(to_vector(only_primitive(web.scene).uvs()),
              testing::UnorderedElementsAre(Vec2{0, 1}, Vec2{1, 1}, Vec2{1229.0f / 4096, 0}));
  EXPECT_NEAR(web.loss.uv, 0.2 / 4096, 1e-7);

  web = compressed(scene, {.keep_unused = true});
  EXPECT_FALSE(only_primitive(web.scene).uvs(1).empty());
}

TEST(GltfCompress, KeysOnALineGoAndAClipKeepsItsLength) {
  Scene scene = triangle_scene();
  scene.add(Clip{
      .channels = {channel_of(ChannelTarget::translation, {0, 1, 2}, {0, 0, 0, 1, 0, 0, 2, 0, 0}),
                   channel_of(ChannelTarget::scale, {0, 2}, {1, 1, 1, 1, 1, 1})}});
  scene.add(
      Clip{.channels = {channel_of(ChannelTarget::rotation, {0, 5}, {0, 0, 0, 1, 0, 0, 0, 1})}});
  const Scene web = compressed(scene).scene;
  ASSERT_THAT(web.clips.at(0).channels, SizeIs(1));
  EXPECT_THAT(floats_in(web.clips[0].channels[0].values), ElementsAre(0, 0, 0, 2, 0, 0));
  EXPECT_EQ(web.clips.at(1).duration(), 5);
}

TEST(GltfCompress, AChannelThatRestsStaysIfAnotherClipMovesItsNode) {
  Scene scene = triangle_scene();
  const Channel grows = channel_of(ChannelTarget::scale, {0, 1}, {1, 1, 1, 2, 2, 2});
  scene.add(Clip{.channels = {channel_of(ChannelTarget::translation, {0, 1}, {0, 0, 0, 1, 0, 0}),
                              channel_of(ChannelTarget::scale, {0, 1}, {1, 1, 1, 1, 1, 1})}});
  scene.add(Clip{.channels = {grows}});
  const Scene web = compressed(scene).scene;
  ASSERT_THAT(web.clips.at(0).channels, SizeIs(2));
  EXPECT_THAT(floats_in(web.clips[0].channels[1].values), ElementsAre(1, 1, 1));
}

TEST(GltfCompress, ASceneWithoutGeometryOrSizeIsWritten) {
  EXPECT_THAT(compressed(Scene{}).warnings, IsEmpty());
  Scene dot = triangle_scene();
  set(only_primitive(dot), Semantic::position, std::vector<Vec3>(3, {0.1f, 0, 0}));
  dot.nodes[0].transform.scale = {0, 0, 0};
  EXPECT_EQ(compressed(dot).loss.pose, 0);
}

TEST(GltfCompress, TheBytesAreTheSameOnAnyNumberOfThreads) {
  const Scene scene = load_sample("robot.glb").scene;
  const ThreadExecutor one(1);
  const ThreadExecutor three(3);
  EXPECT_TRUE(round_trip(scene, {.executor = &one, .compress = {}}).glb ==
              round_trip(scene, {.executor = &three, .compress = {}}).glb);
}

TEST(GltfCompress, BitsOutOfRangeAreRefused) {
  const Diagnostic error =
      error_of(to_glb(triangle_scene(), {.compress = CompressOptions{.key_bits = 17}}));
  EXPECT_EQ(error.code, Code::invalid_argument);
  EXPECT_THAT(error.message, HasSubstr("17"));
}

}  // namespace
}  // namespace meshkiln::test
