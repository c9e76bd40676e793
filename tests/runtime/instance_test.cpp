#include <numbers>

#include "meshkiln/pose.hpp"
#include "pack/cooked.hpp"
#include "runtime/allocations.hpp"
#include "support/random_scene.hpp"

namespace meshkiln::test {
namespace {

using namespace runtime;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

/// Each corner that the instance draws, in order.
std::vector<Vec3> corners_of(const Instance& instance) {
  std::vector<Vec3> corners;
  for (const Draw& draw : instance.draws()) {
    if (draw.mesh->submeshes[draw.submesh].topology != Topology::triangles) continue;
    const PosedVertices posed = value_of(posed_vertices(draw));
    for (const std::uint32_t index : posed.indices) corners.push_back(posed.positions[index]);
  }
  return corners;
}

testing::AssertionResult draws_pose(const Instance& instance, const Scene& scene,
                                    const Pose& pose) {
  const std::vector<Vec3> corners = corners_of(instance);
  const Surface surface = drawn_surface(scene, pose);
  if (corners.size() != 3 * surface.size()) return testing::AssertionFailure() << "other triangles";
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const float distance = length(corners[i] - surface[i / 3].corners[i % 3].position);
    if (!(distance <= 1e-5f))
      return testing::AssertionFailure() << "a corner is off by " << distance;
  }
  const Bounds ours = value_of(posed_bounds(instance));
  const Bounds theirs = world_bounds(scene, pose);
  if (length(ours.size() - theirs.size()) + length(ours.center() - theirs.center()) > 1e-4f) {
    return testing::AssertionFailure() << "the bounds differ";
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult poses_as_imported(const Scene& scene) {
  const Cooked cooked(scene);
  Instance instance = cooked.instance();
  if (auto same = draws_pose(instance, scene, rest_pose(scene)); !same) return same << " at rest";
  for (const Clip& clip : scene.clips) {
    if (!instance.play(clip.name, {.loop = false})) return testing::AssertionFailure() << "no clip";
    for (const float share : {0.37f, 1.0f}) {
      const float time = share * clip.duration();
      instance.seek(time);
      instance.update();
      auto same = draws_pose(instance, scene, pose_at(scene, clip, time));
      if (!same) return same << " in " << clip.name << " at " << time;
    }
  }
  return testing::AssertionSuccess();
}

TEST(RuntimePoses, EqualThoseOfTheImportedSamples) {
  for (const char* name : {"robot.glb", "robot.fbx"}) {
    const Scene scene = load_sample(name).scene;
    ASSERT_THAT(scene.clips, SizeIs(3));
    EXPECT_TRUE(poses_as_imported(scene)) << name;
  }
}

TEST(RuntimePoses, EqualThoseOfRandomScenes) { for_random_scenes(poses_as_imported); }

TEST(RuntimePoses, FollowStepAndCubicKeys) {
  Scene scene = every_kind_scene();
  scene.clips[1].channels[0].interpolation = Interpolation::step;
  Channel& kick = scene.clips[0].channels[0];
  kick = channel_of(kick.node, ChannelTarget::scale, {0, 1},
                    {0, 0, 0, 1, 1, 1, 8, 0, 0, 0, 0, 0, 3, 3, 3, 0, 0, 0});
  kick.interpolation = Interpolation::cubic;
  EXPECT_TRUE(poses_as_imported(scene));

  Instance instance = Cooked(scene).instance();
  instance.play("Kick");
  instance.update(0.5f);
  EXPECT_THAT(instance.posed(*instance.find("Leg") + 1).scale, near(Vec3{3, 2, 2}));
}

TEST(RuntimePoses, JointsOutsideTheSceneStillMoveItsSkins) {
  Scene scene = every_kind_scene();
  scene.root_lists[0].nodes.erase(scene.root_lists[0].nodes.begin());
  EXPECT_TRUE(poses_as_imported(scene));
}

TEST(RuntimePoses, APrimitiveWithoutJointsFollowsItsNode) {
  Scene scene = every_kind_scene();
  Primitive rigid = scene.meshes[1].primitives[0];
  rigid.targets.resize(1);
  scene.meshes[0].primitives.push_back(rigid);
  scene[node_named(scene, "Body")].transform.translation = {0, 0, 7};
  EXPECT_TRUE(poses_as_imported(scene));
}

TEST(RuntimePoses, ThreeInstancesPlayThreeClipsIndependently) {
  const Scene scene = load_sample("robot.glb").scene;
  const Cooked cooked(scene);
  std::vector<Instance> robots;
  for (const Clip& clip : scene.clips) {
    robots.push_back(cooked.instance());
    robots.back().play(clip.name);
  }
  for (Instance& robot : robots) robot.update(0.25f);
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_TRUE(draws_pose(robots[i], scene, pose_at(scene, scene.clips[i], 0.25f)));
    EXPECT_FALSE(corners_of(robots[i]) == corners_of(robots[(i + 1) % 3]));
  }
}

class RuntimeInstance : public testing::Test {
 protected:
  [[nodiscard]] Vec3 place(std::uint32_t node) const {
    return transform_point(instance.world()[node], {});
  }
  [[nodiscard]] std::string materials_of(std::string_view node) const {
    std::string names;
    for (const Draw& draw : instance.draws()) {
      if (draw.node == instance.find(node)) names += std::string(draw.material->name) + " ";
    }
    return names;
  }

  Cooked cooked{every_kind_scene()};
  Instance instance = cooked.instance();
  std::uint32_t hips = instance.find("Hips").value();
  std::uint32_t left_leg = hips + 1;
  std::uint32_t right_leg = hips + 2;
};

TEST_F(RuntimeInstance, HasAnIdentityRootThatMovesEverything) {
  EXPECT_EQ(instance.root(), Transform{});
  EXPECT_EQ(cooked.scene->nodes[*instance.find("Rig")].parent, root_node);
  EXPECT_EQ(instance.find("Nobody"), std::nullopt);

  const float half = std::numbers::sqrt2_v<float> / 2;
  instance.root() = {.translation = {0, 1, 0}, .rotation = {0, half, 0, half}, .scale = {2, 2, 2}};
  instance.update();
  EXPECT_THAT(place(*instance.find("Crate")), near(Vec3{0, 1, -10}));
  const PosedVertices skinned = value_of(posed_vertices(instance.draws()[0]));
  EXPECT_THAT(skinned.positions[1], near(Vec3{0, 1, -2}));
  EXPECT_THAT(skinned.normals[1], near(Vec3{1, 0, 0}));
}

TEST_F(RuntimeInstance, JointsWithEqualNamesOrNoneBelongToOneInstance) {
  const Instance other = cooked.instance();
  instance.local(hips + 3).translation = {0, 0, 9};
  instance.play("Kick", {.loop = false});
  instance.update(1);
  EXPECT_THAT(value_of(posed_vertices(instance.draws()[0])).positions,
              ElementsAre(Vec3{0, 0, 9}, Vec3{1, 0, 0}, Vec3{2, 1, 0}));
  EXPECT_EQ(instance.palette(0)[2], to_matrix({{2, 0, 0}}));
  for (const Mat4& joint : other.palette(0)) EXPECT_EQ(joint, Mat4{});
}

TEST_F(RuntimeInstance, MaterialsComeFromSlotNodeVariantAndInstanceInTurn) {
  EXPECT_EQ(materials_of("Crate"), "Wood Glass Wood ");
  EXPECT_EQ(materials_of("Crates"), "Wood Wood Wood ");
  instance.set_variant("Winter");
  instance.update();
  EXPECT_EQ(materials_of("Crate"), "Glass Glass Wood ");

  const std::uint32_t crate = *instance.find("Crate");
  EXPECT_TRUE(instance.set_material(crate, 0, default_material()));
  EXPECT_FALSE(instance.set_material(crate, 2, default_material()));
  EXPECT_FALSE(instance.set_material(hips, 0, default_material()));
  instance.update();
  EXPECT_EQ(materials_of("Crate"), " Glass  ");
  EXPECT_EQ(cooked.instance().draws()[1].material->name, "Wood");

  instance.set_material(crate, 0, nullptr);
  instance.set_variant("");
  instance.update();
  EXPECT_EQ(materials_of("Crate"), "Wood Glass Wood ");
}

TEST_F(RuntimeInstance, HidingANodeHidesWhatIsBelowIt) {
  EXPECT_THAT(instance.draws(), SizeIs(7));
  instance.set_visible(*instance.find("Crates"), false);
  instance.update();
  EXPECT_THAT(instance.draws(), SizeIs(4));
  EXPECT_EQ(value_of(posed_bounds(instance)), (Bounds{{0, 0, 0}, {6, 1, 3}}));
  instance.set_visible(root_node, false);
  instance.update();
  EXPECT_TRUE(instance.draws().empty());
}

TEST_F(RuntimeInstance, ClipsLoopHoldAndRunBackwards) {
  instance.play("Jump");
  instance.update(4.5f);
  EXPECT_EQ(place(hips).y, 1);
  EXPECT_EQ(instance.draws()[0].morph_weights[0], 0.25f);

  instance.play("Jump", {.loop = false, .start = 1});
  instance.update(4.5f);
  EXPECT_EQ(instance.time(), 2);
  EXPECT_EQ(place(hips).y, 4);

  instance.play("Jump", {.speed = -2});
  instance.update(0.25f);
  EXPECT_EQ(place(hips).y, 3);

  EXPECT_FALSE(instance.play("Swim"));
  EXPECT_EQ(instance.playing()->name, "Jump");
}

TEST_F(RuntimeInstance, AClipPlayedOnceBackwardsStartsAtItsEnd) {
  instance.play("Jump", {.loop = false, .speed = -1});
  instance.update(0.5f);
  EXPECT_EQ(place(hips).y, 3);
  instance.update(9);
  EXPECT_EQ(place(hips).y, 0);
}

TEST_F(RuntimeInstance, ACrossFadeBlendsTwoRunningClips) {
  instance.play("Jump");
  instance.update(1);
  instance.play("Kick", {.loop = false, .fade = 2});
  instance.update(0.5f);
  EXPECT_THAT(place(hips), near(Vec3{0, 0.75f * 3, 0}));
  EXPECT_THAT(instance.posed(right_leg).translation, near(Vec3{-0.75f, 0, 0}));
  EXPECT_FLOAT_EQ(instance.draws()[0].morph_weights[0], 0.75f * 0.75f);
  instance.update(1.5f);
  EXPECT_EQ(place(right_leg), (Vec3{1, 0, 0}));
}

TEST_F(RuntimeInstance, AFadeThatIsCutShortDoesNotJump) {
  instance.play("Jump", {.fade = 2});
  instance.update(1);
  EXPECT_EQ(place(hips).y, 1);
  instance.stop(1);
  instance.root().translation.x = 8;
  instance.update(0);
  EXPECT_EQ(place(hips), (Vec3{8, 1, 0}));
  instance.update(0.75f);
  EXPECT_EQ(place(hips).y, 0.25f);
  EXPECT_EQ(instance.playing(), nullptr);
}

TEST_F(RuntimeInstance, AnAnimatedPoseCanBeAdjusted) {
  instance.play("Jump");
  instance.update(1);
  instance.posed(hips).translation.y += 1;
  instance.update_world();
  EXPECT_EQ(place(left_leg), (Vec3{1, 3, 0}));
}

TEST_F(RuntimeInstance, FramesAllocateNothing) {
  const std::size_t at_first = allocation_count();
  Instance moved = cooked.instance();
  instance = std::move(moved);
  const std::size_t before = allocation_count();
  ASSERT_GT(before, at_first);
  for (int frame = 0; frame < 100; ++frame) {
    if (frame % 7 == 0) instance.play(frame % 2 == 0 ? "Jump" : "Kick", {.fade = 0.2f});
    instance.root().translation.x += 1;
    instance.set_visible(root_node, frame % 5 != 0);
    instance.set_material(*instance.find("Crate"), 0, default_material());
    instance.update(0.02f);
  }
  EXPECT_EQ(allocation_count(), before);
  EXPECT_THAT(instance.draws(), SizeIs(7));
}

TEST_F(RuntimeInstance, CompressedClipsAllocateNothingEither) {
  instance = Cooked(compressible_scene(), {.pack = {.compress_clips = {}}}).instance();
  const std::size_t before = allocation_count();
  for (const char* clip : {"Shake", "Jump"}) {
    instance.play(clip, {.fade = 1});
    instance.update(0.5f);
  }
  EXPECT_EQ(allocation_count(), before);
  EXPECT_THAT(instance.playing()->packed_channels, SizeIs(2));
}

TEST_F(RuntimeInstance, AClipFromAnotherFileBindsByPathAndReportsWhatIsMissing) {
  Scene moves{.name = "moves"};
  const NodeIndex first = moves.add(Node{.name = "Leg"});
  const NodeIndex second = moves.add(Node{.name = "Leg"});
  const NodeIndex wing = moves.add(Node{.name = "Crate"});
  moves.add(Node{.name = "Armature", .children = {NodeIndex(4)}});
  moves.add(Node{.name = "Hips", .children = {wing, first, second}});
  using enum ChannelTarget;
  moves.add(Clip{
      "Stomp",
      {channel_of(second, translation, {0}, {0, -5, 0}),
       channel_of(wing, translation, {0}, {9, 9, 9}), channel_of(wing, scale, {0}, {9, 9, 9})}});
  const BoundClip foreign = Cooked(moves).scene->clips.at(0);
  EXPECT_FALSE(instance.play(foreign));

  const BoundClip bound = value_of(bind_clip(foreign.clip, cooked.scene));
  EXPECT_THAT(bound.missing, ElementsAre("Armature/Hips/Crate"));
  ASSERT_TRUE(instance.play(bound));
  instance.update();
  EXPECT_EQ(place(right_leg), (Vec3{0, -5, 0}));
  EXPECT_EQ(place(left_leg), (Vec3{1, 0, 0}));
  EXPECT_EQ(place(*instance.find("Crate")), (Vec3{5, 0, 0}));
}

TEST_F(RuntimeInstance, AClipBindsFromAFileOfTheSameNameAndToASceneWithoutAPack) {
  Scene moves{.name = every_kind_scene().name};
  const NodeIndex bare_hips = moves.add(Node{.name = "Hips"});
  moves.add(Clip{"Rise", {channel_of(bare_hips, ChannelTarget::translation, {0}, {0, 1, 0})}});
  const Handle<ClipAsset> rise = Cooked(moves).scene->clips.at(0).clip;
  EXPECT_THAT(value_of(bind_clip(rise, cooked.scene)).nodes, ElementsAre(hips));

  const auto handmade = std::make_shared<SceneAsset>();
  handmade->nodes = cooked.scene->nodes;
  EXPECT_THAT(value_of(bind_clip(rise, handmade)).nodes, ElementsAre(hips));
}

TEST_F(RuntimeInstance, WeightsForAnotherNumberOfMorphsAreReportedNotApplied) {
  Scene other = every_kind_scene();
  other.name = "other";
  other.meshes[0].morphs.emplace_back();
  other.meshes[0].primitives[0].targets.emplace_back();
  other.clips[1].channels[1].values = Array<float>(std::vector<float>{0, 0, 1, 1});
  const BoundClip bound =
      value_of(bind_clip(Cooked(other).scene->find_clip("Jump")->clip, cooked.scene));
  EXPECT_THAT(bound.missing, ElementsAre("Body"));
  EXPECT_THAT(cooked.scene->find_clip("Jump")->missing, IsEmpty());
}

TEST_F(RuntimeInstance, NullHandlesAndWrongSubmeshesAreErrors) {
  EXPECT_EQ(error_of(instantiate(nullptr)).code, Code::invalid_argument);
  EXPECT_EQ(error_of(bind_clip(nullptr, cooked.scene)).code, Code::invalid_argument);
  EXPECT_EQ(error_of(to_primitive(*instance.draws()[0].mesh, 1)).code, Code::invalid_argument);
}

TEST(RuntimeDepth, AVeryDeepChainCooksAndPlays) {
  constexpr std::uint32_t depth = 30'000;
  Scene scene{.nodes = std::vector<Node>(depth, {.name = "Link", .transform = {{0, 1, 0}}})};
  for (std::uint32_t i = 1; i < depth; ++i) scene.nodes[i - 1].children = {NodeIndex(i)};
  scene.add(
      Clip{"Nod", {channel_of(NodeIndex(depth - 1), ChannelTarget::translation, {0}, {3, 0, 0})}});
  Instance instance = Cooked(scene).instance();
  instance.play("Nod");
  instance.update();
  EXPECT_EQ(transform_point(instance.world().back(), {}), (Vec3{3, depth - 1, 0}));
  EXPECT_THAT(path_of(instance.playing()->nodes, depth), testing::StartsWith(".../Link/"));
}

/// Entities are numbered from 100, and each call leaves a line.
struct Recorder : SceneVisitor<int> {
  int node(const SceneNode& /*node*/, const int* parent) override {
    parents.push_back(parent != nullptr ? *parent : -1);
    return 99 + static_cast<int>(parents.size());
  }
  void mesh(int entity, const SceneNode& source) override { note(entity, source.mesh->key); }
  void skin(int entity, const Handle<SkinAsset>& asset, std::span<const int> entities) override {
    note(entity, asset->name);
    joints.assign(entities.begin(), entities.end());
  }
  void camera(int entity, const Camera& /*camera*/) override { note(entity, "camera"); }
  void light(int entity, const Light& /*light*/) override { note(entity, "light"); }
  void note(int entity, std::string_view what) {
    lines.push_back(std::to_string(entity) + " " + std::string(what));
  }

  std::vector<int> parents;
  std::vector<int> joints;
  std::vector<std::string> lines;
};

TEST_F(RuntimeInstance, SpawningGivesEachCopyJointsOfItsOwn) {
  Recorder recorder;
  EXPECT_THAT(spawn(*cooked.scene, recorder), SizeIs(11));
  EXPECT_THAT(recorder.parents, ElementsAre(-1, 100, 101, 102, 102, 102, 100, 100, 100, 100, 100));
  EXPECT_THAT(recorder.lines, ElementsAre("106 mesh:Body", "106 Bones", "107 mesh:Crate",
                                          "108 mesh:Crate", "109 camera", "110 light"));
  EXPECT_THAT(recorder.joints, ElementsAre(105, 103, 104, 102));
  EXPECT_EQ(spawn(*cooked.scene, recorder).front(), 111);
  EXPECT_THAT(recorder.joints, ElementsAre(116, 114, 115, 113));
}

}  // namespace
}  // namespace meshkiln::test
