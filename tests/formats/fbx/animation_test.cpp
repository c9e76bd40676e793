#include <bit>
#include <cmath>

#include "fixture.hpp"
#include "meshkiln/pose.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::IsEmpty;
using testing::SizeIs;

constexpr std::uint32_t held = 0x2;
constexpr std::uint32_t held_next = 0x102;
constexpr std::uint32_t linear = 0x4;
constexpr std::uint32_t automatic = 0x108;
constexpr std::uint32_t tcb = 0x208;
constexpr std::uint32_t user = 0x408;
constexpr std::uint32_t spline = 0x2108;
constexpr std::uint32_t clamped = 0x3108;
constexpr std::uint32_t progressive = 0x6108;
constexpr std::uint32_t weighted = 0x3000408;

struct Key {
  double time;
  float value;
  std::uint32_t flags = linear;
  std::array<float, 3> data{};
};

std::string ticks(double seconds) { return std::to_string(std::llround(seconds * 46186158000.0)); }

std::string curve_records(const std::vector<Key>& keys) {
  std::array<std::string, 5> lists;
  for (const Key& key : keys) {
    lists[0] += "," + ticks(key.time);
    lists[1] += "," + std::to_string(key.value);
    lists[2] += "," + std::to_string(key.flags);
    for (const float part : key.data) {
      lists[3] += "," + std::to_string(std::bit_cast<std::int32_t>(part));
    }
    lists[3] += ",0";
    lists[4] += ",1";
  }
  return array("KeyTime", lists[0].substr(1)) + array("KeyValueFloat", lists[1].substr(1)) +
         array("KeyAttrFlags", lists[2].substr(1)) + array("KeyAttrDataFloat", lists[3].substr(1)) +
         array("KeyAttrRefCount", lists[4].substr(1));
}

/// A file at 30 frames a second, with one stack and the model "A".
struct Animated : Fbx {
  explicit Animated(double stop, const std::string& properties = "", double start = 0)
      : node(model("A", properties)),
        stack(add("AnimationStack", "Walk", "",
                  property("LocalStart", ticks(start)) + property("LocalStop", ticks(stop)))) {
    add_layer("");
  }

  void add_layer(const std::string& properties) {
    layer = add("AnimationLayer", "", "", properties, "", stack);
  }

  /// In the last layer. `axis` is such as "d|X".
  void animate(int object, const std::string& name, const std::string& axis,
               const std::vector<Key>& keys, const std::string& records = "") {
    const int curves = add("AnimationCurveNode", "", "", "", "", layer);
    connect(curves, object, name);
    connect(add("AnimationCurve", "", "", "", curve_records(keys) + records), curves, axis);
  }

  int node;
  int stack;
  int layer = 0;
};

float x_at(const Scene& scene, float time) { return world_of(scene, "A", time).m[12]; }

Scene slide(double stop, const std::vector<Key>& keys, const std::string& records = "") {
  Animated file(stop);
  file.animate(file.node, "Lcl Translation", "d|X", keys, records);
  return file.load().scene;
}

std::vector<float> times_of(const Scene& scene) {
  const Array<float>& times = scene.clips.at(0).channels.at(0).times;
  return {times.begin(), times.end()};
}

auto about(float value) { return FloatNear(value, 1e-4f); }

TEST(FbxClips, LinearKeysAreCopiedAndRedundantOnesRemoved) {
  const Scene scene = slide(4, {{0, 0}, {1, 1}, {2, 2}, {3, 0}, {4, 0}});

  EXPECT_EQ(scene.clips.at(0).name, "Walk");
  EXPECT_THAT(scene.clips[0].channels, SizeIs(1));
  EXPECT_THAT(times_of(scene), ElementsAre(0, 2, 3, 4));
  EXPECT_THAT(scene.meshes, IsEmpty());
}

TEST(FbxClips, AChannelThatStaysAtRestIsKeptOnlyInAFileWithoutMeshes) {
  Animated file(1, property("Lcl Rotation", "90,0,0"));
  file.animate(file.node, "Lcl Translation", "d|X", {{0, 0}, {1, 1}});
  file.animate(file.node, "Lcl Rotation", "d|X", {{0, 90}, {1, 90}});
  const Clip alone = file.load().scene.clips.at(0);
  ASSERT_THAT(alone.channels, SizeIs(2));
  EXPECT_THAT(alone.channels[1].values,
              ElementsAre(about(0.7071f), about(0), about(0), about(0.7071f)));

  file.mesh("Body", triangle());
  EXPECT_THAT(file.load().scene.clips.at(0).channels, SizeIs(1));
}

TEST(FbxClips, AClipStartsAtZeroAndLastsAsLongAsItsStack) {
  Animated file(4, "", 1);
  file.animate(file.node, "Lcl Translation", "d|X", {{0, 0}, {2, 10}});
  const Scene scene = file.load().scene;
  EXPECT_THAT(x_at(scene, 0), about(5));
  EXPECT_EQ(scene.clips[0].duration(), 3);

  EXPECT_EQ(slide(2, {{0, 0}, {1, 0}}).clips.at(0).duration(), 2);
  EXPECT_THAT(x_at(slide(0, {{5, 0}, {7, 4}}), 1), about(2));
  EXPECT_THAT(file.load({.clips = false}).scene.clips, IsEmpty());
  EXPECT_THAT(Animated(1).load().scene.clips, IsEmpty());
}

TEST(FbxClips, ConstantKeysJump) {
  const Scene steps = slide(3, {{0, 1, held}, {1, 2, held_next}, {2, 3, held}});
  EXPECT_EQ(steps.clips[0].channels[0].interpolation, Interpolation::step);
  EXPECT_THAT((std::array{x_at(steps, 0.999f), x_at(steps, 1), x_at(steps, 1.001f)}),
              ElementsAre(1, 2, 3));

  const Scene mixed = slide(2, {{0, 1, held}, {1, 2}, {2, 4}});
  EXPECT_THAT((std::array{x_at(mixed, 0.999f), x_at(mixed, 1), x_at(mixed, 1.5f)}),
              ElementsAre(1, about(2), about(3)));
}

TEST(FbxClips, ACubicIsWithinTheStatedErrorAtEveryFrame) {
  const Scene scene = slide(10, {{0, 0, user, {0.1f, 0}}, {10, 0, user}});

  for (int frame = 0; frame <= 300; ++frame) {
    const float s = float(frame) / 300;
    EXPECT_NEAR(x_at(scene, 10 * s), s * (1 - s) * (1 - s), 2e-5f) << frame;
  }
  EXPECT_LT(times_of(scene).size(), 290);
}

TEST(FbxClips, WeightsMoveTheHandlesInTime) {
  // Both handles are flat, and reach the whole way and none of it: x = 1 - (1 - t)^3.
  const auto weights = std::bit_cast<float>(std::uint32_t{1} << 16 | 9999);
  const Scene scene = slide(8, {{0, 0, weighted, {0, 0, weights}}, {8, 1, user}});

  EXPECT_NEAR(x_at(scene, 7), 0.5f, 1e-3f);
}

TEST(FbxClips, AutomaticKeysGetTheirSlopesFromTheirNeighbours) {
  // Half way through a last segment of 2 s that ends flat, a slope m adds m / 4 to the mean.
  const auto slope = [](float before, Key middle, float after) {
    const Scene scene = slide(3, {{0, before, user}, middle, {3, after, user}});
    return 4 * (x_at(scene, 2) - (middle.value + after) / 2);
  };
  const auto is = [](float value) { return FloatNear(value, 1e-3f); };
  EXPECT_THAT(slope(0, {1, 4, spline}, 6), is(2));
  EXPECT_THAT(slope(0, {1, 4, automatic}, 6), is(2.5f));
  EXPECT_THAT(slope(0, {1, 4, automatic, {100}}, 6), is(1));
  EXPECT_THAT(slope(0, {1, 4, automatic, {-50}}, 6), is(3.25f));
  EXPECT_THAT(slope(0, {1, 0, automatic, {-600}}, 0), is(-40));
  EXPECT_THAT(slope(0, {1, 4, automatic, {-600}}, 6), is(2.5f + 9 + 40));
  EXPECT_THAT(slope(4, {1, 4, clamped}, 6), is(0));
  EXPECT_THAT(slope(0, {1, 4, progressive}, 3), is(0));
  EXPECT_THAT(slope(0, {1, 10, progressive}, 11), is(1.5f));
}

TEST(FbxClips, TcbKeysWeighTheChordsOnEitherSide) {
  const Scene scene =
      slide(3, {{0, 0, tcb}, {1, 4, tcb, {0.5f, 0.5f, -0.5f}}, {3, 6, tcb, {1, 0, 0}}});

  const float slope = 0.5f * (1.5f * 0.5f * 4 + 0.5f * 1.5f * 1) / 2;
  EXPECT_THAT(x_at(scene, 2), about(5 + slope / 4));
}

std::string extrapolated(const std::string& type, int cycles = -1) {
  const std::string body =
      "-Extrapolation: { Type: " + type + " Repetition: " + std::to_string(cycles) + " }\n";
  return "Pre" + body + "Post" + body;
}

TEST(FbxClips, CurvesGoOnPastTheirKeys) {
  const auto beyond = [](const std::string& records) {
    const Scene scene = slide(6, {{2, 1}, {3, 2}}, records);
    return std::array{x_at(scene, 0.25f), x_at(scene, 1.25f), x_at(scene, 3.25f),
                      x_at(scene, 4.25f)};
  };
  const auto are = [](float a, float b, float c, float d) {
    return ElementsAre(about(a), about(b), about(c), about(d));
  };
  EXPECT_THAT(beyond(extrapolated("C")), are(1, 1, 2, 2));
  EXPECT_THAT(beyond(extrapolated("K")), are(-0.75f, 0.25f, 2.25f, 3.25f));
  EXPECT_THAT(beyond(extrapolated("R")), are(1.25f, 1.25f, 1.25f, 1.25f));
  EXPECT_THAT(beyond(extrapolated("M")), are(1.25f, 1.75f, 1.75f, 1.25f));
  EXPECT_THAT(beyond(extrapolated("A")), are(-0.75f, 0.25f, 2.25f, 3.25f));
  EXPECT_THAT(beyond(extrapolated("M", 1)), are(2, 1.75f, 1.75f, 1));
}

TEST(FbxClips, WholeTurnsAreNotCutShort) {
  Animated file(4, property("RotationPivot", "1,0,0"));
  file.animate(file.node, "Lcl Rotation", "d|Z", {{0, 0}, {4, 1440}});

  const Scene scene = file.load().scene;
  for (int frame = 0; frame <= 120; frame += 5) {
    const float angle = float(frame) / 30 * 6.2831853f;
    EXPECT_THAT(transform_point(world_of(scene, "A", float(frame) / 30), {2, 0, 0}),
                near(Vec3{1 + std::cos(angle), std::sin(angle), 0}, 2e-4f));
  }
  EXPECT_LT(scene.clips[0].channels.at(1).times.size(), 20);
}

TEST(FbxClips, KeysAreBoundedForCurvesThatRunForHours) {
  const std::vector<Key> wave{{0, 0, user}, {1, 1, user}};
  Animated file(36000);
  file.animate(file.node, "Lcl Translation", "d|X", wave, extrapolated("M"));

  const Model model = file.load();
  EXPECT_LE(times_of(model.scene).size(), 32768 + 4);
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::feature_approximated));
  EXPECT_THAT(times_of(slide(36000, {{0, 0}, {36000, 1}})), SizeIs(2));
  EXPECT_LT(times_of(slide(36000, {{0, 0, user}, {36000, 1, user}})).size(), 1000);
  EXPECT_EQ(load_error("a.fbx", file.text(), {.limits = {.keys = 100}}).code, Code::limit_exceeded);
}

TEST(FbxLayers, ALayerAddsReplacesMixesOrIsMuted) {
  const auto layered = [](const std::string& name, const std::string& properties) {
    Animated file(1);
    file.animate(file.node, name, "d|X", {{0, 4}});
    file.add_layer(property("Weight", "50") + properties);
    file.animate(file.node, name, "d|X", {{0, 9}});
    return world_of(file.load().scene, "A", 0);
  };
  EXPECT_THAT(layered("Lcl Translation", "").m[12], about(8.5f));
  EXPECT_THAT(layered("Lcl Translation", property("BlendMode", "1")).m[12], about(9));
  EXPECT_THAT(layered("Lcl Translation", property("BlendMode", "2")).m[12], about(6.5f));
  EXPECT_THAT(layered("Lcl Translation", property("Mute", "1")).m[12], about(4));
  EXPECT_THAT(layered("Lcl Scaling", "").m[0], about(12));
  EXPECT_THAT(layered("Lcl Scaling", property("BlendMode", "2")).m[0], about(6));
  EXPECT_THAT(layered("Lcl Scaling", property("ScaleAccumulationMode", "1")).m[0], about(8.5f));
}

TEST(FbxLayers, RotationsComposeOrAddByAngleAndWeightsMayMove) {
  for (const auto& [mode, expected] :
       {std::pair("0", Vec3{0, 0, 1}), std::pair("1", Vec3{0, 1, 0})}) {
    Animated file(1);
    file.animate(file.node, "Lcl Rotation", "d|X", {{0, 90}});
    file.add_layer(property("RotationAccumulationMode", mode));
    file.animate(file.node, "Lcl Rotation", "d|Z", {{0, 90}});
    file.animate(file.layer, "Weight", "d|Weight", {{0, 0}, {1, 100}});

    const Scene scene = file.load().scene;
    EXPECT_THAT(transform_vector(world_of(scene, "A", 0), {1, 0, 0}), near(Vec3{1, 0, 0}));
    EXPECT_THAT(transform_vector(world_of(scene, "A", 1), {1, 0, 0}), near(expected));
  }
}

TEST(FbxClips, AChildThatIgnoresItsParentsScaleKeepsItsShapeWhileThatMoves) {
  Animated file(1);
  file.mesh("Child", triangle(),
            property("InheritType", "2") + property("Lcl Translation", "1,0,0") +
                property("Lcl Rotation", "0,0,45"),
            file.node);
  file.animate(file.node, "Lcl Scaling", "d|X", {{0, 1}, {1, 3}});

  const float side = std::sqrt(0.5f);
  EXPECT_THAT(world_corners(file.load().scene, "Child", 0.5f)[1],
              near(Vec3{2 + side, side, 0}, 2e-4f));
}

TEST(FbxClips, ABlendShapeSliderPassesThroughItsInBetween) {
  Animated file(1);
  const int deformer =
      file.add("Deformer", "", "BlendShape", "", "", file.geometry(triangle(), file.node));
  const int channel = file.add("Deformer", "Bend", "BlendShapeChannel", "",
                               array("FullWeights", "50,100"), deformer);
  file.add("Geometry", "", "Shape", "", array("Indexes", "0") + array("Vertices", "0,0,1"),
           channel);
  file.add("Geometry", "", "Shape", "", array("Indexes", "0") + array("Vertices", "1,0,0"),
           channel);
  file.animate(channel, "DeformPercent", "d|DeformPercent", {{0, 0}, {1, 100}});

  const Scene scene = file.load().scene;
  EXPECT_THAT(times_of(scene), ElementsAre(0, 0.5f, 1));
  EXPECT_THAT(world_corners(scene, "A", 0.75f)[0], near(Vec3{0.5f, 0, 0.5f}));
}

TEST(FbxClips, VisibilityBecomesAPointerAndOtherPropertiesAWarning) {
  Animated file(2);
  file.animate(file.node, "Visibility", "d|Visibility", {{0, 1, held}, {1, 0, held}});
  file.animate(file.node, "health", "d|health", {{0, 1}, {1, 0}});
  file.animate(file.node, "locked", "d|locked", {{0, 1}, {1, 1}});

  const Model model = file.load();
  const Channel& channel = model.scene.clips.at(0).channels.at(0);
  EXPECT_EQ(channel.pointer, "/nodes/0/extensions/KHR_node_visibility/visible");
  EXPECT_THAT(channel.times, ElementsAre(0, about(1), 2));
  EXPECT_THAT(channel.values, ElementsAre(1, 0, 0));
  ASSERT_THAT(model.warnings, SizeIs(1));
  EXPECT_THAT(model.warnings[0].message, testing::HasSubstr("health"));
}

TEST(FbxClips, ChannelsShareEqualKeyTimes) {
  Animated file(2);
  file.animate(file.node, "Lcl Translation", "d|X", {{0, 0}, {1, 1}, {2, 0}});
  file.animate(file.model("B"), "Lcl Scaling", "d|Y", {{0, 1}, {1, 2}, {2, 1}});

  const Clip clip = file.load().scene.clips.at(0);
  EXPECT_EQ(clip.channels.at(0).times.data(), clip.channels.at(1).times.data());
}

TEST(FbxClips, EachTakeOfVersion6IsAClip) {
  const auto take = [](const std::string& name, const std::string& keys) {
    return "Take: \"" + name + "\" { LocalTime: 0," + ticks(3) + R"(
        Model: "Model::A" { Channel: "Transform" { Channel: "T" {
          Channel: "X" { Default: 0 Key: )" +
           keys + R"( }
          Channel: "Y" { Default: 7 } } } } }
    )";
  };
  const std::string keys = "0,0,U,s,8,0,a,0.333333,0.333333," + ticks(1) + ",0,C,s," + ticks(2) +
                           ",2,L," + ticks(3) + ",4,U,a,n";
  const Scene scene = load_text("a.fbx", old_fbx(R"(Model: "Model::A", "Null" { })", "",
                                                 take("Hop", keys) + take("Stand", "0,5,L")))
                          .scene;

  ASSERT_THAT(scene.clips, SizeIs(2));
  EXPECT_EQ(scene.clips[1].name, "Stand");
  EXPECT_THAT((std::array{x_at(scene, 0.5f), x_at(scene, 1.9f), x_at(scene, 2.5f)}),
              ElementsAre(about(1), about(0), about(3)));
  EXPECT_EQ(world_of(scene, "A", 0).m[13], 7);
}

TEST(FbxClips, AutomaticKeysOfVersion6AreFlat) {
  const std::string take = "Take: \"Hop\" { LocalTime: 0," + ticks(2) + R"(
      Model: "Model::A" { Channel: "Transform" { Channel: "T" { Channel: "X" {
        Key: 0,0,U,a,n,)" + ticks(2) +
                           ",32,U,a,n } } } } }\n";
  const Scene scene =
      load_text("a.fbx", old_fbx(R"(Model: "Model::A", "Null" { })", "", take)).scene;

  EXPECT_THAT((std::array{x_at(scene, 0.5f), x_at(scene, 1), x_at(scene, 1.5f)}),
              ElementsAre(about(5), about(16), about(27)));
}

TEST(FbxClips, ACameraKeepsFacingItsTargetWhicheverMoves) {
  for (const bool moves_camera : {false, true}) {
    Animated file(2);
    const int rig = file.model("Rig");
    const int goal = file.model("Goal", property("Lcl Translation", "0,0,-4"), rig);
    file.add("NodeAttribute", "", "Camera", "", "", file.node);
    file.connect(goal, file.node, "LookAtProperty");
    file.animate(file.node, "Lcl Rotation", "d|Y", {{0, 0}, {2, 90}});
    const float way = moves_camera ? -1 : 1;
    file.animate(moves_camera ? file.node : rig, "Lcl Translation", "d|X",
                 {{0, -3 * way}, {2, 9 * way}});

    const Scene scene = file.load().scene;
    for (const float time : {0.0f, 0.5f, 1.0f, 1.7f, 2.0f}) {
      EXPECT_THAT(transform_vector(world_of(scene, "A", time), {0, 0, -1}),
                  near(normalize(Vec3{6 * time - 3, 0, -4}), 2e-4f))
          << time;
    }
  }
}

TEST(FbxClips, ANewerHeaderMayAskForCoarserTicks) {
  Animated file(2);
  file.header = "FBXHeaderVersion: 1004\nOtherFlags: { TCDefinition: 0 }\n";
  file.animate(file.node, "Lcl Translation", "d|X", {{0, 0}, {2, 1}});

  EXPECT_FLOAT_EQ(file.load().scene.clips.at(0).duration(), 2 * 46186158000.f / 141120000);
}

TEST(FbxClips, ACurveWithMoreTimesThanValuesIsAnErrorOnItsLine) {
  Animated file(1);
  const int curves = file.add("AnimationCurveNode", "", "", "", "", file.layer);
  file.connect(curves, file.node, "Lcl Translation");
  file.connect(
      file.add("AnimationCurve", "", "", "", array("KeyTime", "0,1") + array("KeyValueFloat", "1")),
      curves, "d|X");

  const Diagnostic error = load_error("a.fbx", file.text());
  EXPECT_EQ(error.code, Code::corrupt_data);
  EXPECT_NE(error.where.line, 0);
}

}  // namespace
}  // namespace meshkiln::test
