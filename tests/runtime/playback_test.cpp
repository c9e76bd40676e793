// Loop marks, root motion and layers.

#include <cmath>
#include <numbers>

#include "pack/cooked.hpp"
#include "runtime/allocations.hpp"

namespace meshkiln::test {
namespace {

using namespace runtime;

/// Hips ─ Arm, and clips of one second. Walk and Run travel 1 and 3 m along +Z, and Turn goes 1 m
/// and turns left. Walk and Point set Arm's x to 1 and 5; Nod takes its y from 7 to 9.
Instance playback_figure() {
  const float half = std::numbers::sqrt2_v<float> / 2;
  const auto move = [](std::size_t node, std::vector<float> values) {
    return channel_of(NodeIndex(node), ChannelTarget::translation, {0, 1}, std::move(values));
  };
  Scene scene;
  scene.nodes = {{.name = "Hips", .children = {NodeIndex(1)}}, {.name = "Arm"}};
  scene.clips = {
      {"Walk", {move(0, {0, 0, 0, 0, 0, 1}), move(1, {1, 0, 0, 1, 0, 0})}},
      {"Run", {move(0, {0, 0, 0, 0, 0, 3})}},
      {"Turn",
       {move(0, {0, 0, 0, 0, 0, 1}),
        channel_of(NodeIndex(0), ChannelTarget::rotation, {0, 1}, {0, 0, 0, 1, 0, half, 0, half})}},
      {"Point", {move(0, {0, 4, 0, 0, 4, 0}), move(1, {5, 0, 0, 5, 0, 0})}},
      {"Nod", {move(1, {0, 7, 0, 0, 9, 0})}}};
  CookSceneOptions options;
  options.process.clips = {{.name = "Walk", .loop = true, .root_motion = RootMotion::extract},
                           {.name = "Run", .root_motion = RootMotion::extract},
                           {.name = "Turn", .root_motion = RootMotion::extract},
                           {.name = "Point", .loop = false}};
  Instance figure = Cooked(scene, options).instance();
  figure.follow_root_motion(true);
  return figure;
}

constexpr std::uint32_t figure_hips = 1;
constexpr std::uint32_t figure_arm = 2;

Layer& new_layer(Instance& instance, LayerOptions options) {
  return instance.layer(value_of(instance.add_layer(std::move(options))));
}

TEST(LoopMarks, DecideUnlessPlayDoes) {
  Instance figure = playback_figure();
  const auto time_after = [&](const char* clip, const PlayOptions& options) {
    figure.play(clip, options);
    figure.update(1.25f);
    return figure.time();
  };

  EXPECT_EQ(time_after("Walk", {}), 0.25f);
  EXPECT_EQ(time_after("Run", {}), 0.25f);
  EXPECT_EQ(time_after("Point", {}), 1);
  EXPECT_EQ(time_after("Point", {.loop = true}), 0.25f);
  EXPECT_EQ(time_after("Walk", {.loop = false}), 1);
}

TEST(RootMotionPlayback, IsReportedAcrossLoopsInBothDirections) {
  Instance figure = playback_figure();
  figure.follow_root_motion(false);
  figure.play("Walk");
  for (const float seconds : {0.75f, 0.5f, 3.5f, 0.25f, -0.25f, -2.875f, 0.0f}) {
    figure.update(seconds);
    EXPECT_THAT(figure.root_motion().translation, near(Vec3{0, 0, seconds}));
    EXPECT_THAT(transform_point(figure.world()[figure_hips], {}), near(Vec3{}));
  }
  figure.play("Run", {.loop = false, .speed = -2});
  figure.update(5);
  EXPECT_THAT(figure.root_motion().translation, near(Vec3{0, 0, -3}));
}

TEST(RootMotionPlayback, TurnsAddUpAtAnyFrameRate) {
  for (const int updates : {1, 7, 100}) {
    Instance figure = playback_figure();
    figure.root().scale = {2, 2, 2};
    figure.play("Turn");
    for (int i = 0; i < updates; ++i) figure.update(7.0f / static_cast<float>(updates));
    // Once round a square, and three more sides.
    EXPECT_THAT(transform_point(figure.world()[figure_hips], {}), near(Vec3{2, 0, 0}, 1e-3f));
    EXPECT_THAT(rotate(figure.root().rotation, {0, 0, 1}), near(Vec3{-1, 0, 0}, 1e-3f));
    figure.update(-7);
    EXPECT_THAT(figure.root().translation, near(Vec3{}, 1e-3f));
  }
}

TEST(RootMotionPlayback, AFadeBlendsThePaceAtAnyFrameRate) {
  for (const int updates : {1, 3, 60}) {
    Instance figure = playback_figure();
    figure.play("Walk");
    figure.play("Run", {.fade = 1});
    for (int i = 0; i < updates; ++i) figure.update(2.0f / static_cast<float>(updates));
    EXPECT_THAT(figure.root().translation, near(Vec3{0, 0, 2 + 3}, 1e-4f));
  }
}

TEST(RootMotionPlayback, AFadeThatIsCutShortKeepsItsPace) {
  Instance figure = playback_figure();
  figure.play("Walk");
  figure.play("Run", {.fade = 1});
  figure.update(0.5f);  // 1.5 m/s on average.
  figure.stop(2);
  figure.update(1);
  figure.update(3);

  EXPECT_THAT(figure.root().translation, near(Vec3{0, 0, 0.75f + 1.5f}));
}

TEST(Layers, ReplaceByWeightAndMask) {
  Instance figure = playback_figure();
  Layer& upper = new_layer(figure, {.mask = mask_below(*figure.scene(), figure_arm)});
  figure.play("Walk");
  upper.play("Point");
  figure.update(0.5f);
  EXPECT_THAT(figure.posed(figure_arm).translation, near(Vec3{5, 0, 0}));
  EXPECT_THAT(transform_point(figure.world()[figure_hips], {}), near(Vec3{0, 0, 0.5f}));

  upper.weight() = 0.5f;
  upper.mask()[figure_hips] = 0.5f;
  figure.update();
  EXPECT_THAT(figure.posed(figure_arm).translation, near(Vec3{3, 0, 0}));
  EXPECT_THAT(figure.posed(figure_hips).translation, near(Vec3{0, 1, 0}));
  EXPECT_EQ(error_of(figure.add_layer({.mask = {1}})).code, Code::invalid_argument);
}

TEST(Layers, BlendRootMotionUnlessMasked) {
  Instance figure = playback_figure();
  new_layer(figure, {.weight = 0.25f}).play("Run");
  new_layer(figure, {.mask = mask_below(*figure.scene(), figure_arm)}).play("Turn");
  new_layer(figure, {}).play("Nod");
  figure.play("Walk");
  figure.update(1);

  EXPECT_THAT(figure.root_motion().translation, near(Vec3{0, 0, 1.5f}));
}

TEST(Layers, AddTheChangeSinceTheFirstFrame) {
  Instance figure = playback_figure();
  new_layer(figure, {.weight = 0.5f, .additive = true}).play("Nod");
  figure.play("Walk");
  figure.update(0.5f);
  EXPECT_THAT(figure.posed(figure_arm).translation, near(Vec3{1, 0.5f, 0}));

  Instance body = Cooked(every_kind_scene()).instance();
  const std::uint32_t node = body.find("Body").value();
  body.play("Jump");
  body.update(0.5f);
  const float alone = body.draws()[0].morph_weights[0];
  ASSERT_EQ(body.draws()[0].node, node);
  new_layer(body, {.additive = true}).play("Jump", {.start = 1});
  body.update();
  EXPECT_FLOAT_EQ(body.draws()[0].morph_weights[0], alone + 0.5f);
}

TEST(Layers, FadeInAndOutWithoutJumpsOrAllocations) {
  Instance figure = playback_figure();
  Layer& top = new_layer(figure, {});
  const auto arm_after = [&](float seconds) {
    figure.update(seconds);
    return figure.posed(figure_arm).translation.x;
  };
  const std::size_t before = allocation_count();
  figure.play("Walk");
  top.play("Point", {.fade = 1});
  const float half_in = arm_after(0.5f);
  top.stop(1);
  const std::array out{arm_after(0), arm_after(0.5f), arm_after(0.5f)};

  EXPECT_EQ(allocation_count(), before);
  EXPECT_EQ(half_in, 3);
  EXPECT_THAT(out, testing::ElementsAre(3, 2, 1));
}

TEST(Layers, AreNotAddedTwiceWhenAFadeBelowIsCutShort) {
  Instance figure = playback_figure();
  new_layer(figure, {.additive = true}).play("Nod");
  figure.play("Walk", {.fade = 1});
  figure.update(0.5f);
  figure.play("Run", {.fade = 1});
  figure.update();

  EXPECT_THAT(figure.posed(figure_arm).translation, near(Vec3{0.5f, 1, 0}));
}

}  // namespace
}  // namespace meshkiln::test
