#include <cmath>
#include <numbers>

#include "meshkiln/pose.hpp"
#include "meshkiln/process.hpp"
#include "meshkiln/save.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Channel keyed(ChannelTarget target, Interpolation interpolation, std::vector<float> times,
              std::vector<float> values) {
  return {NodeIndex(1), target, interpolation, Array<float>(std::move(times)),
          Array<float>(std::move(values))};
}

/// Rig ─ Hips ─ Toe. In the 2 s of "Take", Hips goes from (1, 1, 0) to (1, 2, 4) and turns 90°.
Scene strolling_scene() {
  const float half = std::numbers::sqrt2_v<float> / 2;
  Scene scene{.name = "Stroll"};
  scene.nodes = {{.name = "Rig", .children = {NodeIndex(1)}},
                 {.name = "Hips", .children = {NodeIndex(2)}},
                 {.name = "Toe", .transform = {.translation = {0.1f, -1, 0.3f}}}};
  scene.add(Clip{.name = "Take",
                 .channels = {keyed(ChannelTarget::translation, Interpolation::linear, {0, 2},
                                    {1, 1, 0, 1, 2, 4}),
                              keyed(ChannelTarget::rotation, Interpolation::linear, {0, 2},
                                    {0, 0, 0, 1, 0, half, 0, half})}});
  return scene;
}

Scene with_clip_edits(Scene scene, const std::vector<ClipEdit>& edits) {
  if (const Result<void> done = edit_clips(scene, edits); !done) end_test(done.error().message);
  EXPECT_TRUE(validate(scene));
  return scene;
}

std::vector<std::string> clip_names(const Scene& scene) {
  std::vector<std::string> names;
  for (const Clip& clip : scene.clips) names.push_back(clip.name);
  return names;
}

Vec3 node_at(const Scene& scene, std::size_t clip, std::size_t node, float time) {
  return transform_point(pose_at(scene, scene.clips[clip], time).world[node], {});
}

Mat4 track_at(const Clip& clip, float time) {
  const Scene one{.nodes = {Node()}};
  Clip track{.channels = clip.root_motion};
  for (Channel& channel : track.channels) channel.node = NodeIndex(0);
  return pose_at(one, track, time).world[0];
}

void expect_exact_cut(const Scene& scene, float start, float end) {
  const Scene cut = with_clip_edits(scene, {{.name = "Cut", .start = start, .end = end}});
  EXPECT_FLOAT_EQ(cut.clips[1].duration(), end - start);
  for (int i = 0; i <= 32; ++i) {
    const float time = (end - start) * static_cast<float>(i) / 32;
    EXPECT_THAT(node_at(cut, 1, 2, time), near(node_at(scene, 0, 2, start + time)))
        << start << " to " << end << " at " << time;
  }
}

TEST(EditClips, ACutPlaysAsItsPartOfTheTakeWithAnyKeys) {
  for (const auto kind : {Interpolation::step, Interpolation::linear, Interpolation::cubic}) {
    const auto values = [&](std::size_t count) {
      std::vector<float> made(kind == Interpolation::cubic ? 3 * count : count);
      for (std::size_t i = 0; i < made.size(); ++i) made[i] = std::sin(static_cast<float>(i * i));
      return made;
    };
    Scene scene = strolling_scene();
    scene.clips[0].channels = {
        keyed(ChannelTarget::translation, kind, {0.5f, 1, 1, 1.5f}, values(12)),
        keyed(ChannelTarget::rotation, Interpolation::cubic, {0.25f, 2},
              {9, 9, 9, 9, 0, 0, 0, 1, 1, 0, 1, 0, 0, 1, 0, 0, 0.6f, 0, 0, 0.8f, 9, 9, 9, 9})};
    for (int start = 0; start <= 16; ++start) {
      for (int end = start; end <= 16; end += 3) {
        expect_exact_cut(scene, static_cast<float>(start) / 8, static_cast<float>(end) / 8);
      }
    }
  }
  expect_exact_cut(strolling_scene(), 0.5f, 1.25f);
}

TEST(EditClips, CutsFollowTheTakesWhichAreRenamedMarkedOrDropped) {
  const Scene scene = with_clip_edits(load_sample("robot.glb").scene,
                                      {{.name = "Raise", .from = "Wave", .end = 0.5f},
                                       {.from = "Wave", .drop = true},
                                       {.name = "Stand", .from = "#0", .loop = true},
                                       {.name = "Walk", .start = 0.5f}});

  ASSERT_THAT(clip_names(scene), ElementsAre("Stand", "Walk", "Raise"));
  EXPECT_EQ(scene.clips[0].loop, true);
  EXPECT_EQ(scene.clips[1].loop, std::nullopt);
  EXPECT_FLOAT_EQ(scene.clips[1].duration(), 0.5f);
  EXPECT_FLOAT_EQ(scene.clips[2].duration(), 0.5f);
}

TEST(EditClips, FramesAreThoseOfTheAuthorsTimeline) {
  EXPECT_EQ(load_sample("robot.fbx").scene.clips[0].frame_rate, 30);
  Scene scene = strolling_scene();
  const Scene given = with_clip_edits(scene, {{.start_frame = 5, .frame_rate = 10}});
  scene.clips[0].frame_rate = 24;
  scene.clips[0].first_frame = 100;
  const Scene stated = with_clip_edits(scene, {{.start_frame = 112, .end_frame = 136}});

  EXPECT_THAT(node_at(given, 0, 1, 0), near(Vec3{1, 1.25f, 1}));
  EXPECT_THAT(node_at(stated, 0, 1, 0), near(Vec3{1, 1.25f, 1}));
  EXPECT_FLOAT_EQ(stated.clips[0].duration(), 1);
}

TEST(EditClips, ABadEditIsNamedAndChangesNothing) {
  const std::vector<std::pair<ClipEdit, std::string>> cases{
      {{.from = "Tkae"}, "clips[1].from"},
      {{.name = "Again"}, "clips[1].from"},
      {{.name = "Cut", .end = 3}, "clips[1].end"},
      {{.name = "Cut", .start = 1, .end = 0.5f}, "clips[1].end"},
      {{.name = "Cut", .start = -1}, "clips.start"},
      {{.name = "Cut", .end_frame = 3}, "clips[1].frameRate"},
      {{.name = "Cut", .end = 1, .end_frame = 3}, "clips[1].endFrame"},
      {{.name = "Whole", .end = 1}, "clips[1].name"},
      {{.end = 1, .drop = true}, "clips[1].drop"},
      {{.loop = false, .drop = true}, "clips[1].drop"},
      {{.drop = true, .root_motion = RootMotion::extract}, "clips[1].drop"},
      {{.drop = true, .root_joint = "Hips"}, "clips[1].drop"},
      {{.drop = true, .root_turn = false}, "clips[1].drop"},
      {{.drop = true, .root_rise = true}, "clips[1].drop"},
      {{.root_motion = RootMotion::drop, .root_joint = "Nose"}, "clips[1].rootJoint"}};
  for (const auto& [edit, field] : cases) {
    Scene scene = strolling_scene();
    const Diagnostic error = error_of(edit_clips(scene, {{.name = "Whole"}, edit}));
    EXPECT_EQ(error.code, Code::invalid_argument);
    EXPECT_THAT(error.message, testing::StartsWith(field + " "));
    EXPECT_THAT(clip_names(scene), ElementsAre("Take"));
  }
}

TEST(EditClips, OnlyAnOnlyClipTakesTheNameOfItsFile) {
  Scene one = strolling_scene();
  Scene three = load_sample("robot.glb").scene;
  Scene none;
  for (Scene* scene : {&one, &none}) {
    EXPECT_TRUE(process(*scene, {.clips = {{.loop = true}}, .name_clip_after_file = true}));
  }
  EXPECT_TRUE(process(three, {.name_clip_after_file = true}));

  EXPECT_THAT(clip_names(one), ElementsAre("Stroll"));
  EXPECT_THAT(clip_names(three), ElementsAre("Idle", "Walk", "Wave"));
}

TEST(RootMotionStep, TheJointKeepsItsRiseAndLosesItsTravelAndTurn) {
  const Scene extracted =
      with_clip_edits(strolling_scene(), {{.root_motion = RootMotion::extract}});
  const Scene dropped = with_clip_edits(strolling_scene(), {{.root_motion = RootMotion::drop}});

  EXPECT_THAT(node_at(extracted, 0, 2, 2), near(Vec3{1.1f, 1, 0.3f}));
  EXPECT_THAT(node_at(dropped, 0, 2, 2), near(Vec3{1.1f, 1, 0.3f}));
  EXPECT_THAT(dropped.clips[0].root_motion, IsEmpty());
  const Mat4 track = track_at(extracted.clips[0], 2);
  EXPECT_THAT(transform_point(track, {1, 0, 0}), near(Vec3{1, 0, 4}));
  EXPECT_THAT(transform_vector(track, {0, 0, 1}), near(Vec3{1, 0, 0}));
}

TEST(RootMotionStep, TheUsualJointIsNotAPropThatTheHipsCarry) {
  Scene scene = strolling_scene();
  scene.clips[0].channels[0].node = NodeIndex(2);
  const Scene extracted = with_clip_edits(scene, {{.root_motion = RootMotion::extract}});

  const Mat4 track = track_at(extracted.clips[0], 2);
  EXPECT_THAT(transform_point(track, {}), near(Vec3{0, 0, 0}));
  EXPECT_THAT(transform_vector(track, {0, 0, 1}), near(Vec3{1, 0, 0}));
  EXPECT_THAT(node_at(extracted, 0, 2, 2), near(Vec3{1, 2, 4}));
}

TEST(RootMotionStep, TheUsualJointIsTheHipsThoughOnlyAnArmOrTheChestMoves) {
  Scene scene = load_sample("robot.glb").scene;
  for (const std::string& take : clip_names(scene)) {
    const ClipEdit edit{.from = take, .root_motion = RootMotion::extract, .root_joint = "Nose"};
    EXPECT_THAT(error_of(edit_clips(scene, {edit})).hint, HasSubstr("such as 'Hips'")) << take;
  }
  const Scene waving =
      with_clip_edits(scene, {{.from = "Wave", .root_motion = RootMotion::extract}});
  for (std::size_t node = 0; node < scene.nodes.size(); ++node)
    EXPECT_THAT(node_at(waving, 2, node, 0.5f), near(node_at(scene, 2, node, 0.5f))) << node;
}

TEST(RootMotionStep, TheTurnCanStayAndTheRiseCanGo) {
  const Scene scene = with_clip_edits(
      strolling_scene(),
      {{.root_motion = RootMotion::extract, .root_turn = false, .root_rise = true}});

  EXPECT_THAT(node_at(scene, 0, 2, 2), near(Vec3{1.3f, 0, -0.1f}));
  EXPECT_THAT(transform_point(track_at(scene.clips[0], 2), {1, 0, 0}), near(Vec3{1, 1, 4}));
}

TEST(RootMotionStep, TrackAndPoseAddUpToTheTakeUnderAnyParentAndInAnySpace) {
  for (const Transform& rig : {Transform{{3, 0, 1}, normalize(Quat{0.2f, 0.5f, 0, 1}), {2, 2, 2}},
                               Transform{.scale = {-1, 1, 1}}}) {
    Scene take = strolling_scene();
    take.nodes[0].transform = rig;
    Scene scene = with_clip_edits(take, {{.root_motion = RootMotion::extract}});
    const Space space{.up = Axis::z, .unit = 0.5f};
    ASSERT_TRUE(process(take, {.space = space}) && process(scene, {.space = space}));

    for (const float time : {0.0f, 0.41f, 1.3f, 2.0f}) {
      EXPECT_THAT(transform_point(track_at(scene.clips[0], time), node_at(scene, 0, 2, time)),
                  near(node_at(take, 0, 2, time), 2e-3f));
    }
  }
}

TEST(RootMotionStep, ACutStandsWhereItsTakeStarts) {
  const Scene scene =
      with_clip_edits(strolling_scene(), {{.start = 1, .root_motion = RootMotion::extract}});

  EXPECT_THAT(node_at(scene, 0, 2, 0), near(Vec3{1.1f, 0.5f, 0.3f}));
  EXPECT_THAT(transform_point(track_at(scene.clips[0], 0), {1, 2, 3}), near(Vec3{1, 2, 3}));
  // It has turned 45° by then, so the take's +Z lies between its own +Z and -X.
  EXPECT_THAT(transform_point(track_at(scene.clips[0], 1), {1, 0, 0}),
              near(Vec3{1 - std::sqrt(2.0f), 0, std::sqrt(2.0f)}));
}

TEST(RootMotionStep, GltfHasTheTrackOnANodeOfItsOwnAndTheLoopInExtras) {
  const Scene scene =
      with_clip_edits(strolling_scene(), {{.loop = true, .root_motion = RootMotion::extract}});
  const Scratch scratch;
  ASSERT_TRUE(save(scene, scratch / "out.glb"));
  const Scene saved = value_of(load(scratch / "out.glb")).scene;

  ASSERT_EQ(saved.nodes.back().name, "RootMotion");
  EXPECT_EQ(pose_at(saved, saved.clips[0], 2).world.back(), track_at(scene.clips[0], 2));
  EXPECT_THAT(saved.clips[0].metadata.extras, HasSubstr(R"("loop":true)"));
}

}  // namespace
}  // namespace meshkiln::test
