#include <cmath>

#include "meshkiln/executor.hpp"
#include "meshkiln/project/cook.hpp"
#include "meshkiln/save.hpp"
#include "meshkiln/shapes.hpp"
#include "pack/cooked.hpp"
#include "runtime/arc.hpp"
#include "support/random_scene.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using namespace runtime;
using testing::IsEmpty;
using testing::SizeIs;

CookSceneOptions compressing(float max_error = 0.001f) {
  return {.pack = {.compress_clips = ClipCompression{.max_error = max_error}}};
}

Quat turned_by(float angle) {
  const Vec3 axis = Vec3{0.6f, 0, 0.8f} * std::sin(angle / 2);
  return {axis.x, axis.y, axis.z, std::cos(angle / 2)};
}

/// A chain of six nodes that sway for two seconds. The last holds a pole.
Scene whip(float pole_length, Interpolation interpolation = Interpolation::linear) {
  Scene scene = scene_of(value_of(make_cube({.size = {0.1f, pole_length, 0.1f}})));
  Clip clip{"Sway"};
  NodeIndex top(0);
  for (int joint = 0; joint < 6; ++joint) {
    scene[top].transform.translation = {0, 0.3f, 0};
    top = scene.add(Node{.name = "Joint" + std::to_string(joint), .children = {top}});
    std::vector<float> times;
    std::vector<float> values;
    for (int key = 0; key <= 60; ++key) {
      times.push_back(static_cast<float>(key) / 30);
      const auto [x, y, z, w] = turned_by(std::sin(times.back() * 2 + static_cast<float>(joint)));
      const bool cubic = interpolation == Interpolation::cubic;
      if (cubic) values.insert(values.end(), {0.3f, 0, -y, x});
      values.insert(values.end(), {x, y, z, w});
      if (cubic) values.insert(values.end(), {z, 0.2f, 0, 0});
    }
    clip.channels.push_back(channel_of(top, ChannelTarget::rotation, times, values));
    clip.channels.back().interpolation = interpolation;
  }
  scene.root_lists[0].nodes = {top};
  scene.add(clip);
  return scene;
}

const ClipAsset& first_clip(const Cooked& cooked) { return *cooked.scene->clips.at(0).clip; }

std::size_t clip_bytes(const Cooked& cooked) {
  const PackEntry& entry = *cooked.scene->pack->find(first_clip(cooked).guid);
  return entry.body.size() + entry.data.size();
}

TEST(CompressedClips, KeepTheErrorAtVerticesFarDownALimb) {
  for (const float pole_length : {0.1f, 40.0f}) {
    const Scene scene = whip(pole_length);
    const Cooked exact(scene);
    for (const float max_error : {0.01f, 0.001f}) {
      const Cooked cooked(scene, compressing(max_error));
      const float error = furthest_apart(exact, cooked, 100);
      EXPECT_LE(error, max_error);
      EXPECT_GT(error, max_error / 5);
      EXPECT_NEAR(first_clip(cooked).error, error, max_error / 4);
      EXPECT_LT(clip_bytes(cooked), clip_bytes(exact) / 3);
    }
  }
}

TEST(CompressedClips, KeepTheErrorInMetresInAnotherUnit) {
  CookSceneOptions options = compressing();
  options.process.space.unit = 0.01f;
  const float centimetres =
      furthest_apart(Cooked(whip(1), {.process = options.process}), Cooked(whip(1), options), 50);
  EXPECT_LE(centimetres, 0.1f);
  EXPECT_GT(centimetres, 0.02f);
}

TEST(CompressedClips, StepAndCubicKeysKeepTheirKindAndUnpackToWhatIsSampled) {
  for (const Interpolation kind :
       {Interpolation::step, Interpolation::linear, Interpolation::cubic}) {
    const Cooked cooked(whip(1, kind), compressing());
    EXPECT_LE(furthest_apart(Cooked(whip(1, kind)), cooked, 100), 0.001f);
    ASSERT_THAT(first_clip(cooked).packed_channels, SizeIs(6));
    const PackedChannel& packed = first_clip(cooked).packed_channels[2];
    EXPECT_EQ(packed.interpolation, kind);
    for (const float time : {-1.0f, 0.0f, 0.71f, 2.0f, 9.0f}) {
      std::array<float, 4> in_place{};
      std::array<float, 4> unpacked{};
      sample(packed, time, in_place);
      sample(unpack(packed), time, unpacked);
      EXPECT_THAT(in_place, testing::Pointwise(testing::FloatNear(1e-5f), unpacked)) << time;
    }
  }
}

TEST(CompressedClips, TwoKeysAtOneTimeStayAJump) {
  Scene scene = scene_of(value_of(make_cube()));
  scene.add(Clip{"Blink",
                 {channel_of(NodeIndex(0), ChannelTarget::translation, {0, 1, 1, 2},
                             {0, 0, 0, 1, 0, 0, 8, 0, 0, 8, 0, 0})}});
  const Cooked cooked(scene, compressing());
  std::array<float, 3> place{};
  for (const auto& [time, x] : {std::pair{0.999f, 0.999f}, {1.0f, 8.0f}}) {
    sample(first_clip(cooked).packed_channels.at(0), time, place);
    EXPECT_NEAR(place[0], x, 0.001f);
  }
}

TEST(CompressedClips, RandomScenesAndTheRobotKeepTheErrorWhenSkinnedAndMorphed) {
  std::vector<Scene> scenes{load_sample("robot.glb").scene};
  for (std::uint32_t seed = 0; seed < 20; ++seed) scenes.push_back(random_scene({.seed = seed}));
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    const Cooked cooked(scenes[i], compressing());
    EXPECT_THAT(first_clip(cooked).channels, IsEmpty()) << i;
    EXPECT_LE(furthest_apart(Cooked(scenes[i]), cooked, 7), 0.001f) << i;
  }
}

TEST(CompressedClips, AClipThatCannotKeepTheErrorStaysExact) {
  for (const float max_error : {0.0f, 1e-9f}) {
    const Cooked cooked(whip(1), compressing(max_error));
    EXPECT_THAT(first_clip(cooked).channels, SizeIs(6));
    EXPECT_EQ(first_clip(cooked).error, 0);
  }
}

TEST(CompressedClips, RootMotionStaysExact) {
  Scene scene = scene_of(value_of(make_cube()));
  scene.add(Clip{
      "Walk",
      {channel_of(NodeIndex(0), ChannelTarget::translation, {0, 1}, {0, 0, 0, 0, 1, 1.2345f})}});
  CookSceneOptions options = compressing(0.1f);
  options.process.clips = {{.name = "Walk", .root_motion = RootMotion::extract}};
  const Cooked cooked(scene, options);
  EXPECT_THAT(first_clip(cooked).channels, IsEmpty());
  EXPECT_EQ(first_clip(cooked).root_motion.at(0).values[5], 1.2345f);
}

TEST(CompressedClips, ARetargetedCopyDoesNotPassForTheSameKeys) {
  Scene turned = whip(1);
  for (Node& node : turned.nodes) node.transform.rotation = turned_by(0.2f);
  const Cooked source(whip(1), compressing());
  const BoundClip bound = value_of(bind_clip(source.scene->clips[0].clip, Cooked(turned).scene));
  ASSERT_NE(bound.clip->original, nullptr);
  EXPECT_NE(bound.clip->original->content, ContentId());
  EXPECT_EQ(bound.clip->content, ContentId());
}

TEST(CompressedClips, PlayOnAnotherRigAndInAnAdditiveLayer) {
  Scene taller = whip(1);
  for (Node& node : taller.nodes) node.transform.rotation = turned_by(0.2f);
  const Cooked target(taller);
  const auto tip_with = [&](const Cooked& source, bool additive) {
    const BoundClip bound = value_of(bind_clip(source.scene->clips[0].clip, target.scene));
    Instance instance = target.instance();
    EXPECT_TRUE(instance.layer(value_of(instance.add_layer({.additive = additive}))).play(bound));
    instance.update(0.8f);
    return transform_point(instance.world().back(), {});
  };
  for (const bool additive : {false, true}) {
    const Vec3 exact = tip_with(Cooked(whip(1)), additive);
    EXPECT_GT(length(exact - transform_point(target.instance().world().back(), {})), 0.1f);
    EXPECT_THAT(tip_with(Cooked(whip(1), compressing()), additive), near(exact, 0.002f));
  }
}

TEST(CompressedClips, TheBlendOfRotationsFollowsTheArc) {
  for (int tenths = 1; tenths < 32; ++tenths) {
    const float angle = static_cast<float>(tenths) / 10;
    for (const float share : {0.1f, 0.21f, 0.5f, 0.85f}) {
      const Quat q = along_arc({}, turned_by(angle), share);
      EXPECT_NEAR(2 * std::atan2(length({q.x, q.y, q.z}), q.w), angle * share, 1e-5f);
    }
  }
}

const PackOptions every_encoding{.quantize = {}, .meshlets = {}, .compress_clips = {}};

TEST(CompressedPacks, HaveTheSameBytesOnAnyNumberOfThreads) {
  const auto bytes_on = [](unsigned threads) {
    const ThreadExecutor executor(threads);
    const Bytes pack = pack_of(random_scene({.seed = 3, .meshes = 4}),
                               {.process = {.executor = &executor}, .pack = every_encoding});
    return std::string(as_text(pack.span()));
  };
  EXPECT_EQ(bytes_on(1), bytes_on(4));
}

/// Its mesh and its clip are large enough for shared packs even when compressed.
Scene hopping_globe(float radius) {
  Scene scene = scene_of(value_of(make_sphere({.radius = radius, .segments = 48, .rings = 32})));
  std::vector<float> times;
  std::vector<float> places;
  for (int key = 0; key < 800; ++key) {
    times.push_back(static_cast<float>(key) / 60);
    places.insert(places.end(), {0, static_cast<float>(key * key % 997) / 997, 0});
  }
  scene.add(Clip{"Hop", {channel_of(NodeIndex(0), ChannelTarget::translation, times, places)}});
  return scene;
}

TEST(CompressedPacks, ShareTheirDataWhileEachMeshKeepsItsScale) {
  const Scratch project;
  project.write("meshkiln.json", R"({"settings": {"quantize": true, "compressClips": true}})");
  value_of(save(hopping_globe(1), project / "a.glb"));
  value_of(save(hopping_globe(2), project / "b.glb"));
  ASSERT_EQ(value_of(cook(project.path())).first_error(), nullptr);
  const Registry registry = value_of(Registry::open(project / ".cooked/catalog.json"));
  const auto hopping = [&](const char* source) {
    const Guid scene = value_of(registry.default_scene(source));
    Instance instance = value_of(instantiate(value_of(registry.load<SceneAsset>(scene))));
    instance.play("Hop");
    instance.update(0.5f);
    return instance;
  };
  const Instance a = hopping("a.glb");
  const Instance b = hopping("b.glb");

  EXPECT_EQ(a.draws()[0].mesh->vertices.data(), b.draws()[0].mesh->vertices.data());
  EXPECT_EQ(a.playing()->packed_channels.at(0).keys, b.playing()->packed_channels.at(0).keys);
  EXPECT_THAT(value_of(posed_bounds(a)).max, near(Vec3{1, 1 + 900.0f / 997, 1}, 0.001f));
  EXPECT_THAT(value_of(posed_bounds(b)).max, near(Vec3{2, 2 + 900.0f / 997, 2}, 0.001f));
}

TEST(CompressedPacks, TheFrozenOneDrawsAndPlaysAsItsSource) {
  const Cooked frozen(
      to_bytes(read_file(source_path("tests/pack/fixtures/version2-compressed.pack"))));
  EXPECT_LE(furthest_apart(Cooked(compressible_scene()), frozen, 20), 0.001f);
  const auto crate = frozen.load<MeshAsset>("mesh:Crate");
  EXPECT_EQ(crate->layout.stride, 20);
  EXPECT_THAT(value_of(meshlet_indices(*crate, crate->meshlets_of(1))),
              testing::ElementsAre(3, 4, 5));
  EXPECT_THAT(crate->read(*crate->layout.find(Semantic::tangent), 0),
              near(Vec4{0.6f, 0.8f, 0, -1}, 1e-4f));
  EXPECT_THAT(frozen.load<ClipAsset>("clip:Shake")->packed_channels, SizeIs(5));
}

}  // namespace
}  // namespace meshkiln::test
