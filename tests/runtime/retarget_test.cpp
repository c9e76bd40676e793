// One motion, made for rigs that differ in one way or another. The clip of each must move the other
// as that one's own clip does, through `add_clips` and through `bind_clip` alike.

#include <array>
#include <numbers>

#include "meshkiln/add_clips.hpp"
#include "meshkiln/load.hpp"
#include "meshkiln/pose.hpp"
#include "meshkiln/process.hpp"
#include "meshkiln/save.hpp"
#include "pack/cooked.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct BodyPart {
  const char* name;
  int parent;
  /// From the parent, in a T pose that faces +Z.
  Vec3 offset;
};

constexpr std::array<BodyPart, 18> body_parts{{{"Hips", -1, {0, 1, 0}},
                                               {"Spine", 0, {0, 0.1f, -0.01f}},
                                               {"Chest", 1, {0, 0.2f, 0}},
                                               {"Head", 2, {0, 0.25f, 0.02f}},
                                               {"ArmL", 2, {0.2f, 0.1f, 0}},
                                               {"ElbowL", 4, {0.3f, 0, 0}},
                                               {"HandL", 5, {0.25f, 0, 0}},
                                               {"ArmR", 2, {-0.2f, 0.1f, 0}},
                                               {"ElbowR", 7, {-0.3f, 0, 0}},
                                               {"HandR", 8, {-0.25f, 0, 0}},
                                               {"LegL", 0, {0.1f, -0.1f, 0}},
                                               {"KneeL", 10, {0, -0.4f, 0}},
                                               {"FootL", 11, {0, -0.4f, 0}},
                                               {"ToeL", 12, {0, -0.1f, 0.1f}},
                                               {"LegR", 0, {-0.1f, -0.1f, 0}},
                                               {"KneeR", 14, {0, -0.4f, 0}},
                                               {"FootR", 15, {0, -0.4f, 0}},
                                               {"ToeR", 16, {0, -0.1f, 0.1f}}}};

Quat turned(Vec3 axis, float degrees) {
  const float half = degrees * std::numbers::pi_v<float> / 360;
  const Vec3 part = normalize(axis) * std::sin(half);
  return {part.x, part.y, part.z, std::cos(half)};
}

Quat undone(Quat q) { return {-q.x, -q.y, -q.z, q.w}; }

enum class RestPose : std::uint8_t { t, a, first_frame };

struct Build {
  std::string prefix{};
  /// Zero gives joints the world's axes, and each other number a set of its own.
  float axes = 0;
  float size = 1;
  float arms = 1;
  /// Below a node that turns Z up and centimetres into the world's.
  bool wrapped = false;
  bool faces_back = false;
  RestPose rest = RestPose::t;
};

/// A rig with its own clip of the motion.
class Figure {
 public:
  explicit Figure(Build build) : build_(std::move(build)) {
    Clip clip{"Move"};
    for (std::size_t i = 0; i < body_parts.size(); ++i) {
      scene.add(Node{.name = build_.prefix + body_parts[i].name, .transform = at_rest(i)});
      if (i != 0) scene.nodes[parent_of(i)].children.emplace_back(i);
      std::vector<float> turns;
      std::vector<float> moves;
      for (const float time : {0.0f, 0.5f, 1.0f}) {
        const auto [move, turn, scale] = moving(i, time);
        turns.insert(turns.end(), {turn.x, turn.y, turn.z, turn.w});
        moves.insert(moves.end(), {move.x, move.y, move.z});
      }
      const NodeIndex node(i);
      clip.channels.push_back(channel_of(node, ChannelTarget::rotation, {0, 0.5f, 1}, turns));
      clip.channels.push_back(channel_of(node, ChannelTarget::translation, {0, 0.5f, 1}, moves));
    }
    NodeIndex top(0);
    if (build_.wrapped) {
      top = scene.add(Node{.name = "Armature",
                           .transform = {.rotation = wrapper(), .scale = {0.01f, 0.01f, 0.01f}},
                           .children = {top}});
    }
    scene.default_roots = scene.add(RootList{.nodes = {top}});
    scene.add(clip);
  }

  Scene scene;

 private:
  static std::size_t parent_of(std::size_t i) {
    return static_cast<std::size_t>(body_parts[i].parent);
  }
  [[nodiscard]] Quat wrapper() const { return turned({1, 0, 0}, build_.wrapped ? 90 : 0); }
  [[nodiscard]] Quat axes_of(std::size_t i) const {
    const auto n = static_cast<float>(i + 1);
    return turned({std::sin(n), std::cos(3 * n), 0.5f}, build_.axes * (20 + 7 * n));
  }

  /// `bend` and `shift` are in the axes of the T pose.
  [[nodiscard]] Transform local(std::size_t i, Quat bend, Vec3 shift = {}) const {
    const Quat outer = i != 0 ? undone(axes_of(parent_of(i)))
                              : undone(wrapper()) * turned({0, 1, 0}, build_.faces_back ? 180 : 0);
    const bool is_arm = i == 5 || i == 6 || i == 8 || i == 9;
    const float size = build_.size * (is_arm ? build_.arms : 1) * (build_.wrapped ? 100 : 1);
    return {rotate(outer, body_parts[i].offset + shift) * size, outer * bend * axes_of(i)};
  }

  [[nodiscard]] Transform moving(std::size_t i, float time) const {
    const auto n = static_cast<float>(i);
    const Quat bend = turned({std::cos(n), time, std::sin(2 * n)}, i == 0 ? 70 : 25 + 30 * time);
    return local(i, bend, i == 0 ? Vec3{0.1f, -0.3f, 0.2f + 2 * time} : Vec3{});
  }

  [[nodiscard]] Transform at_rest(std::size_t i) const {
    if (build_.rest == RestPose::first_frame) return moving(i, 0);
    const bool droops = build_.rest == RestPose::a && (i == 4 || i == 7);
    return local(i, droops ? turned({0, 0, 1}, i == 4 ? -45 : 45) : Quat{});
  }

  Build build_;
};

/// The furthest that a joint is from its place, or with `reach` a point that far along its axes.
float worst_gap(std::span<const Mat4> got, std::span<const Mat4> wanted, float reach) {
  float worst = 0;
  for (std::size_t i = 0; i < body_parts.size(); ++i) {
    const float unit = reach / length(transform_vector(wanted[i], {1, 0, 0}));
    for (const Vec3 point : {Vec3{}, Vec3{unit, 0, 0}, Vec3{0, unit, 0}}) {
      const float gap = length(transform_point(got[i], point) - transform_point(wanted[i], point));
      if (!(gap <= worst)) worst = gap;
    }
  }
  return worst;
}

std::vector<Mat4> played(const Scene& scene, const runtime::BoundClip& bound, float time) {
  runtime::Instance instance = value_of(runtime::instantiate(bound.scene.lock()));
  instance.play(bound, {.loop = false, .start = time});
  instance.update();
  std::vector<Mat4> world;
  for (const Node& node : scene.nodes) world.push_back(instance.world()[*instance.find(node.name)]);
  return world;
}

runtime::Handle<runtime::ClipAsset> cooked_clip(const Scene& scene) {
  return Cooked(scene).scene->clips.at(0).clip;
}

void expect_own_motion(const Scene& from, Scene to, float reach = 0.2f,
                       const BindOptions& options = {}) {
  const Cooked cooked(to);
  const runtime::BoundClip bound = value_of(bind_clip(cooked_clip(from), cooked.scene, options));
  value_of(add_clips(to, {{"moves.glb", from}}, options));
  value_of(validate(to));
  for (const float time : {0.0f, 0.2f, 0.5f, 0.9f}) {
    const std::vector<Mat4> own = pose_at(to, to.clips[0], time).world;
    EXPECT_LT(worst_gap(pose_at(to, to.clips[1], time).world, own, reach), 1e-3f) << time;
    EXPECT_LT(worst_gap(played(to, bound, time), own, reach), 1e-3f) << time;
  }
}

void expect_both_ways(const Build& a, const Build& b) {
  expect_own_motion(Figure(a).scene, Figure(b).scene);
  expect_own_motion(Figure(b).scene, Figure(a).scene);
}

TEST(Retarget, JointAxesMayDiffer) { expect_both_ways({.axes = 1}, {.axes = 2}); }

TEST(Retarget, UnitsWrappersAndNamespacesMayDiffer) {
  expect_both_ways({.prefix = "mixamorig:", .wrapped = true}, {.axes = 1});
  expect_both_ways({.prefix = "mixamorig_", .wrapped = true}, {.prefix = "a:b:"});
}

TEST(Retarget, TheHipsTravelByTheLegsAndBonesKeepTheirLength) {
  expect_both_ways({.axes = 1, .size = 0.4f, .arms = 1.7f}, {.size = 3});
  expect_both_ways({.arms = 1.7f}, {});
}

TEST(Retarget, ATPoseMeetsAnAPose) {
  expect_both_ways({.rest = RestPose::a}, {});
  expect_both_ways({.axes = 1, .size = 2, .rest = RestPose::a}, {.axes = 2, .wrapped = true});
}

TEST(Retarget, ARigWalksTheWayThatItFaces) {
  expect_both_ways({.axes = 1, .faces_back = true}, {});
  expect_both_ways({.axes = 1, .faces_back = true}, {.rest = RestPose::a});
}

TEST(Retarget, AFileMayRestInItsFirstFrame) {
  const Scene posed = Figure({.wrapped = true, .rest = RestPose::first_frame}).scene;
  expect_own_motion(posed, Figure({.wrapped = true}).scene);
  expect_own_motion(posed, Figure({.size = 2}).scene);
  expect_own_motion(posed, Figure({.axes = 1, .size = 2}).scene);
  // Nothing tells this one's twists, but each joint is in its place.
  expect_own_motion(Figure({.axes = 2, .rest = RestPose::first_frame}).scene,
                    Figure({.axes = 1}).scene, 0);
}

TEST(Retarget, AJointWithoutKeysTakesThePoseThatItHasInTheClipsFile) {
  Scene from = Figure({.axes = 1, .rest = RestPose::a}).scene;
  Scene to = Figure({}).scene;
  const auto is_arm = [](const Channel& channel) { return channel.node == NodeIndex(4); };
  std::erase_if(from.clips[0].channels, is_arm);
  std::erase_if(to.clips[0].channels, is_arm);
  const Quat down = turned({0, 0, 1}, -45);
  to.clips[0].channels.push_back(
      channel_of(NodeIndex(4), ChannelTarget::rotation, {0}, {down.x, down.y, down.z, down.w}));
  expect_own_motion(from, to);
}

TEST(Retarget, TheMotionOfARootThatTheRigLacksMovesItsHips) {
  Scene from = Figure({.axes = 1}).scene;
  const NodeIndex root = from.add(Node{.name = "Root", .children = {NodeIndex(0)}});
  from.root_lists[0].nodes = {root};
  const Quat spin = turned({0, 1, 0}, 90);
  from.clips[0].channels.push_back(
      channel_of(root, ChannelTarget::rotation, {0, 1}, {0, 0, 0, 1, 0, spin.y, 0, spin.w}));
  from.clips[0].channels.push_back(
      channel_of(root, ChannelTarget::translation, {0, 1}, {0, 0, 0, 3, 0, 0}));
  Scene to = Figure({.size = 2}).scene;
  const std::vector<Diagnostic> warnings = value_of(add_clips(to, {{"moves.glb", from}}));
  ASSERT_THAT(codes_of(warnings), ElementsAre(Code::feature_dropped));
  EXPECT_THAT(warnings[0].message, HasSubstr("'Root'"));
  for (const float time : {0.25f, 1.0f}) {
    const Vec3 own = transform_point(pose_at(from, from.clips[0], time).world[6], {});
    EXPECT_THAT(transform_point(pose_at(to, to.clips[1], time).world[6], {}), near(own * 2, 5e-3f));
  }
}

TEST(Retarget, LegsMayHangFromTheSpine) {
  Scene from = Figure({.axes = 1}).scene;
  // A spine that starts at the hips and stays with them, as in a Biped.
  const NodeIndex base = from.add(Node{.name = "Base", .children = from.nodes[0].children});
  from.nodes[0].children = {base};
  Scene to = Figure({.axes = 2}).scene;
  const NodeIndex upper = to.add(Node{.name = "Base", .children = {NodeIndex(1)}});
  to.nodes[0].children[0] = upper;
  expect_own_motion(from, to);
}

/// Gives each key a tangent that follows from its neighbours, so that it turns with the axes.
void make_cubic(Channel& channel) {
  const std::size_t width = channel.width();
  std::vector<float> values;
  for (std::size_t i = 0; i < 3 * channel.values.size(); ++i) {
    const std::size_t c = i % width;
    const float slope = channel.values[2 * width + c] - channel.values[c];
    values.push_back(i / width % 3 == 1 ? channel.values[i / (3 * width) * width + c] : 2 * slope);
  }
  channel.values = Array<float>(std::move(values));
  channel.interpolation = Interpolation::cubic;
}

TEST(Retarget, CubicKeysKeepTheirShape) {
  Scene from = Figure({.axes = 1, .wrapped = true}).scene;
  Scene to = Figure({.axes = 2, .size = 2}).scene;
  std::ranges::for_each(from.clips[0].channels, make_cubic);
  std::ranges::for_each(to.clips[0].channels, make_cubic);
  expect_own_motion(from, to);
}

TEST(Retarget, AScaleStretchesTheSameWayInOtherAxes) {
  Scene from = Figure({}).scene;
  from.clips[0].channels = {channel_of(NodeIndex(3), ChannelTarget::scale, {0}, {1, 3, 1})};
  from.clips[0].channels.push_back(
      channel_of(NodeIndex(0), ChannelTarget::translation, {0}, {1, 1, 0}));
  Scene to = Figure({}).scene;
  to.nodes[3].transform.rotation = turned({0, 0, 1}, 90);
  value_of(add_clips(to, {{"moves.glb", from}}));
  EXPECT_THAT(transform_vector(pose_at(to, to.clips[1], 0).world[3], {1, 0, 0}),
              near(Vec3{0, 3, 0}, 1e-3f));
}

TEST(Retarget, RootMotionGoesAsTheHipsWouldAndTheLoopMarkStays) {
  Scene from = Figure({.axes = 1}).scene;
  from.clips[0].loop = true;
  from.clips[0].root_motion = {
      channel_of({}, ChannelTarget::translation, {0, 1}, {0, 0, 0, 1, 0, 2})};
  Scene to = Figure({.size = 3, .faces_back = true}).scene;
  const Cooked cooked(to);
  const runtime::BoundClip bound = value_of(bind_clip(cooked_clip(from), cooked.scene));
  EXPECT_EQ(bound.clip->loop, true);
  EXPECT_THAT(root_motion_between(*bound.clip, 0, 0.5f).translation,
              near(Vec3{-1.5f, 0, -3}, 1e-3f));

  value_of(add_clips(to, {{"moves.glb", from}}));
  EXPECT_EQ(to.clips[1].loop, true);
  EXPECT_NEAR(to.clips[1].root_motion.at(0).values.back(), -6, 1e-3f);
}

void expect_own_motion_in(const Space& space, Scene from, Scene to) {
  const Cooked clips(from, {.process = {.space = space}});
  const Cooked cooked(to, {.process = {.space = space}});
  const runtime::BoundClip bound = value_of(bind_clip(clips.scene->clips.at(0).clip, cooked.scene));
  const runtime::BoundClip from_y = value_of(bind_clip(cooked_clip(from), cooked.scene));
  value_of(change_space(from, {.to = space}));
  value_of(change_space(to, {.to = space}));
  value_of(add_clips(to, {{"moves.glb", from}}, {}, space.up));
  const std::vector<Mat4> own = pose_at(to, to.clips[0], 0.7f).world;
  EXPECT_LT(worst_gap(pose_at(to, to.clips[1], 0.7f).world, own, 0.2f), 1e-3f);
  EXPECT_LT(worst_gap(played(to, bound, 0.7f), own, 0.2f), 1e-3f);
  if (space.handedness == Handedness::left) return;
  EXPECT_LT(worst_gap(played(to, from_y, 0.7f), own, 0.2f), 1e-3f);
}

TEST(Retarget, AnyAxisMayBeUp) {
  for (const Space& space : {Space{Axis::z}, Space{Axis::x}, Space{Axis::z, Handedness::left}}) {
    expect_own_motion_in(space, Figure({.axes = 1, .size = 0.4f, .arms = 1.7f}).scene,
                         Figure({.size = 3, .wrapped = true, .faces_back = true}).scene);
    expect_own_motion_in(space, Figure({.rest = RestPose::first_frame}).scene,
                         Figure({.axes = 1, .size = 2}).scene);
  }
}

TEST(Retarget, AJointSlidesByTheSameShareOfItsBone) {
  Scene from = Figure({.axes = 1}).scene;
  const auto [x, y, z] = from.nodes[5].transform.translation * 1.5f;
  from.clips[0].channels[11] = channel_of(NodeIndex(5), ChannelTarget::translation, {0}, {x, y, z});
  Scene to = Figure({.size = 4, .arms = 0.25f}).scene;
  value_of(add_clips(to, {{"moves.glb", from}}));
  const std::vector<Mat4> world = pose_at(to, to.clips[1], 0).world;
  EXPECT_NEAR(length(transform_point(world[5], {}) - transform_point(world[4], {})), 0.45f, 1e-3f);
}

TEST(Retarget, AStandingRigScalesTheHipsByTheirHeights) {
  // Short legs on thick soles, which start above the hips.
  Scene from = Figure({}).scene;
  from.nodes[0].transform.translation.y = 0.4f;
  for (const std::size_t leg : {10U, 14U}) {
    from.nodes[leg].transform.translation.y = 0.1f;
    from.nodes[leg + 1].transform.translation.y = -0.15f;
    from.nodes[leg + 2].transform.translation.y = -0.15f;
  }
  // The second clip starts in the rest pose.
  from.clips.clear();
  for (const float first : {0.3f, 0.4f}) {
    from.add(Clip{
        "Sit",
        {channel_of(NodeIndex(0), ChannelTarget::translation, {0, 1}, {0, first, 0, 0, 0.1f, 0})}});
  }
  Scene to = Figure({.axes = 1}).scene;
  value_of(add_clips(to, {{"moves.glb", from}}));
  const auto hips = [&](std::size_t clip, float time) {
    return transform_point(pose_at(to, to.clips[clip], time).world[0], {}).y;
  };
  EXPECT_NEAR(hips(1, 0), 0.75f, 1e-3f);
  EXPECT_NEAR(hips(1, 1), 0.25f, 1e-3f);
  EXPECT_NEAR(hips(2, 0), 1, 1e-3f);
}

Scene through_glb(const Scene& scene) {
  const Scratch scratch;
  value_of(save(scene, scratch / "saved.glb"));
  return value_of(load(scratch / "saved.glb")).scene;
}

TEST(Retarget, RootMotionSurvivesAGlb) {
  Scene walk = Figure({.axes = 1}).scene;
  const ProcessOptions extract{.clips = {{.root_motion = RootMotion::extract}}};
  value_of(process(walk, extract));
  Scene saved = through_glb(walk);
  Scene to = Figure({.size = 3}).scene;
  EXPECT_THAT(value_of(add_clips(to, {{"walk.glb", saved}})), IsEmpty());
  const float way = walk.clips[0].root_motion.at(0).values.back();
  ASSERT_GT(way, 1);
  EXPECT_NEAR(to.clips[1].root_motion.at(0).values.back(), 3 * way, 1e-2f);

  value_of(process(saved, extract));
  EXPECT_EQ(saved.clips[0].root_motion.at(0).values.back(), way);
  const Scene again = through_glb(saved);
  EXPECT_EQ(std::ranges::count(again.nodes, "RootMotion", &Node::name), 1);
  EXPECT_EQ(again.clips[0].channels.size(), walk.clips[0].channels.size() + 2);
}

TEST(Retarget, AnAddedClipIsNotNamedAfterTheCharactersFile) {
  Scene from = Figure({}).scene;
  from.clips[0].name = "mixamo.com";
  Scene to = Figure({}).scene;
  to.name = "hero";
  to.clips.clear();
  value_of(add_clips(to, {{"Waving.glb", from}}));
  value_of(process(to, {.name_clip_after_file = true}));
  EXPECT_EQ(to.clips.at(0).name, "Waving");
}

TEST(Retarget, AClipOnItsOwnRigKeepsItsKeys) {
  const Scene scene = Figure({.axes = 1, .wrapped = true}).scene;
  const runtime::Handle<runtime::ClipAsset> clip = cooked_clip(scene);
  const Cooked other(Figure({.prefix = "hero:", .axes = 1, .wrapped = true}).scene);
  EXPECT_EQ(value_of(bind_clip(clip, other.scene)).clip, clip);
}

TEST(Retarget, ARetargetedClipBindsAgainFromItsOriginal) {
  const Scene last = Figure({.axes = 2}).scene;
  const Cooked first(Figure({.size = 3}).scene);
  const Cooked second(last);
  const auto once = value_of(bind_clip(cooked_clip(Figure({.axes = 1}).scene), first.scene));
  EXPECT_LT(worst_gap(played(last, value_of(bind_clip(once.clip, second.scene)), 0.3f),
                      pose_at(last, last.clips[0], 0.3f).world, 0.2f),
            1e-3f);
}

TEST(Retarget, AClipOfTheFrozenPackFindsItsRestPose) {
  const Cooked frozen(to_bytes(read_file(source_path("tests/pack/fixtures/version1.pack"))));
  Scene giant = every_kind_scene();
  for (Node& node : giant.nodes) node.transform.translation = node.transform.translation * 3;
  const Cooked cooked(giant);
  runtime::Instance instance = cooked.instance();
  instance.play(value_of(bind_clip(frozen.scene->find_clip("Jump")->clip, cooked.scene)));
  instance.update(1);
  EXPECT_THAT(transform_point(instance.world()[*instance.find("Hips")], {}), near(Vec3{0, 6, 0}));
}

TEST(Retarget, ATablePairsNamesAndWhatIsLeftIsReported) {
  Scene from = Figure({.prefix = "rig:", .axes = 1}).scene;
  from.nodes[0].name = "rig:pelvis";
  from.nodes[5].name = "rig:lowerarm_l";
  const Scene to = Figure({.prefix = "hero:"}).scene;
  expect_own_motion(from, to, 0.2f, {{{"pelvis", "Hips"}, {"rig:lowerarm_l", "hero:ElbowL"}}});

  const Cooked cooked(to);
  const BindOptions partial{{{"pelvis", "Hips"}, {"Head", ""}}};
  EXPECT_THAT(value_of(bind_clip(cooked_clip(from), cooked.scene, partial)).missing,
              ElementsAre("rig:pelvis/rig:Spine/rig:Chest/rig:Head",
                          "rig:pelvis/rig:Spine/rig:Chest/rig:ArmL/rig:lowerarm_l"));
}

TEST(Retarget, BindingNothingAndABadTableAreErrorsThatChangeNothing) {
  const Scene good = Figure({}).scene;
  const Scene strange = Figure({.prefix = "x"}).scene;
  Scene to = good;
  const Cooked cooked(to);
  EXPECT_EQ(error_of(bind_clip(cooked_clip(strange), cooked.scene)).code, Code::invalid_reference);
  const Diagnostic error = error_of(add_clips(to, {{"good.glb", good}, {"odd.glb", strange}}));
  EXPECT_EQ(error.code, Code::invalid_reference);
  EXPECT_EQ(error.where.file, "odd.glb");

  const auto refused = [&](const BindOptions& options) {
    return detail_of<InvalidArgument>(error_of(add_clips(to, {{"a.glb", good}}, options))).name;
  };
  EXPECT_EQ(refused({{{"Head", "Haed"}}}), "joints.Head");
  EXPECT_EQ(refused({{{"Chest", "Head"}, {"Head", "Head"}}}), "joints.Head");
  EXPECT_EQ(to.clips.size(), 1);
}

TEST(Retarget, AddedClipsTakeTheirFilesNamesWhereTheirOwnClashOrSayNothing) {
  Scene to = Figure({}).scene;
  const auto file = [&](const char* path, const std::vector<std::string>& names) {
    ClipFile result{path, to};
    result.scene.clips.clear();
    for (const std::string& name : names) result.scene.add(Clip{name, to.clips[0].channels});
    return result;
  };
  EXPECT_THAT(
      value_of(add_clips(to, {file("a/Run.fbx", {"mixamo.com"}), file("b/Run.fbx", {"Take 001"}),
                              file("Sad.glb", {"Move", "Sigh"}), file("Hop.glb", {"Move"})})),
      IsEmpty());
  std::vector<std::string> names;
  for (const Clip& clip : to.clips) names.push_back(clip.name);
  EXPECT_THAT(names, ElementsAre("Move", "Run", "Run 2", "Sad Move", "Sigh", "Hop"));
}

}  // namespace
}  // namespace meshkiln::test
