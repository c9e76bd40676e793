#include <algorithm>
#include <numbers>
#include <random>

#include "fixture.hpp"
#include "meshkiln/pose.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::SizeIs;

constexpr float degree = std::numbers::pi_v<float> / 180;

Mat4 move(Vec3 by) { return to_matrix({.translation = by}); }
Mat4 grow(Vec3 by) { return to_matrix({.scale = by}); }

/// `axes` names them in the order in which they turn.
Mat4 turn(Vec3 degrees, std::string_view axes = "XYZ") {
  Mat4 matrix;
  for (const char axis : axes) {
    const Vec3 along{axis == 'X' ? 1.f : 0.f, axis == 'Y' ? 1.f : 0.f, axis == 'Z' ? 1.f : 0.f};
    const float half = dot(degrees, along) * degree / 2;
    const Vec3 v = along * std::sin(half);
    matrix = to_matrix({.rotation = {v.x, v.y, v.z, std::cos(half)}}) * matrix;
  }
  return matrix;
}

std::string triple(const std::string& name, Vec3 v) {
  return property(name,
                  std::to_string(v.x) + "," + std::to_string(v.y) + "," + std::to_string(v.z));
}

/// Up, front and right, each as an axis number and a sign.
std::string axes(const std::array<int, 6>& numbers) {
  const std::array names{"UpAxis",        "UpAxisSign", "FrontAxis",
                         "FrontAxisSign", "CoordAxis",  "CoordAxisSign"};
  std::string text;
  for (std::size_t i = 0; i < 6; ++i) text += property(names[i], std::to_string(numbers[i]));
  return text;
}

const std::string z_up = axes({2, 1, 1, -1, 0, 1});

Vec3 origin_of(const Scene& scene, const std::string& node) {
  return transform_point(world_of(scene, node), {});
}

TEST(FbxTransforms, AnyChainOfPivotsOrdersAndAxesMatchesTheMatrixProduct) {
  const std::array orders{"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};
  std::mt19937 random(3);
  for (int round = 0; round < 60; ++round) {
    Fbx file;
    file.settings = property("UnitScaleFactor", "50") + (round % 2 == 0 ? z_up : "");
    Mat4 world = grow({0.5f, 0.5f, 0.5f}) * turn({round % 2 == 0 ? -90.f : 0.f, 0, 0});
    std::vector<Mat4> expected;
    for (int depth = 0, parent = 0; depth < 3; ++depth) {
      std::string text;
      const auto pick = [&](const std::string& name, float most) {
        const auto any = [&] { return (float(random() % 64) - 31.5f) / 32 * most; };
        const Vec3 v{any(), any(), any()};
        text += triple(name, v);
        return v;
      };
      const std::size_t order = random() % 6;
      const Vec3 pivot = pick("RotationPivot", 1);
      const Vec3 centre = pick("ScalingPivot", 1);
      const std::array chain{move(pick("Lcl Translation", 2)),
                             move(pick("RotationOffset", 1)),
                             move(pivot),
                             turn(pick("PreRotation", 180)),
                             turn(pick("Lcl Rotation", 180), orders[order]),
                             *inverse(turn(pick("PostRotation", 180))),
                             move(-pivot),
                             move(pick("ScalingOffset", 1)),
                             move(centre),
                             grow(pick("Lcl Scaling", 2)),
                             move(-centre)};
      for (const Mat4& step : chain) world = world * step;
      const std::array geometric{move(pick("GeometricTranslation", 1)),
                                 turn(pick("GeometricRotation", 180)),
                                 grow(pick("GeometricScaling", 2))};
      expected.push_back(world * geometric[0] * geometric[1] * geometric[2]);
      text += property("RotationOrder", std::to_string(order)) + property("RotationActive", "1");
      parent = file.mesh(std::to_string(depth), triangle(), text, parent);
    }

    const Scene scene = file.load().scene;
    ASSERT_THAT(scene.nodes, SizeIs(3));
    for (std::size_t i = 0; i < 3; ++i) {
      const auto at = [&](Vec3 p) { return near(transform_point(expected[i], p), 1e-4f); };
      EXPECT_THAT(world_corners(scene, std::to_string(i)),
                  testing::UnorderedElementsAre(at({0, 0, 0}), at({1, 0, 0}), at({0, 1, 0})));
    }
  }
}

TEST(FbxTransforms, PreRotationCountsOnlyWhileRotationIsActive) {
  Fbx file;
  file.mesh("A", triangle(), property("PreRotation", "0,0,90") + property("RotationActive", "0"));

  EXPECT_THAT(world_corners(file.load().scene, "A")[1], near(Vec3{1, 0, 0}));
}

TEST(FbxTransforms, EachInheritModeTakesTheScaleItsOwnWay) {
  struct Case {
    const char* mode;
    Vec3 scale;
    float angle;
    Mat4 expected;
    std::size_t nodes;
  };
  const Vec3 uneven{2, 3, 4};
  const Vec3 even{2, 2, 2};
  for (const Case& c :
       {Case{"1", uneven, 30, grow(uneven) * turn({0, 0, 30}), 2},
        Case{"0", uneven, 30, turn({0, 0, 30}) * grow(uneven), 3},
        Case{"2", uneven, 30, turn({0, 0, 30}), 3},
        Case{"0", uneven, 90, turn({0, 0, 90}) * grow(uneven), 2},
        Case{"2", even, 30, turn({0, 0, 30}), 2}, Case{"2", {0, 0, 0}, 30, turn({0, 0, 30}), 2}}) {
    SCOPED_TRACE(std::string(c.mode) + " at " + std::to_string(c.angle));
    Fbx file;
    file.settings += z_up;
    file.mesh("Child", triangle(),
              property("InheritType", c.mode) + triple("Lcl Rotation", {0, 0, c.angle}) +
                  triple("Lcl Translation", {1, 0, 0}),
              file.model("Parent", triple("Lcl Scaling", c.scale)));

    const Scene scene = file.load().scene;
    const Mat4 world = turn({-90, 0, 0}) * move({c.scale.x, 0, 0}) * c.expected;
    EXPECT_THAT(world_corners(scene, "Child"),
                ElementsAre(near(transform_point(world, {0, 0, 0})),
                            near(transform_point(world, {1, 0, 0})),
                            near(transform_point(world, {0, 1, 0}))));
    EXPECT_THAT(scene.nodes, SizeIs(c.nodes));
  }
}

TEST(FbxSpace, UnitsAndAxesAreBakedIntoTheMesh) {
  Fbx file;
  file.settings = property("UnitScaleFactor", "2.54") + z_up;
  file.mesh("A", fold(), property("Lcl Translation", "0,0,100"));

  const Scene scene = file.load().scene;
  EXPECT_EQ(scene.nodes[0].transform, (Transform{.translation = {0, 2.54f, 0}}));
  EXPECT_THAT(local_bounds(scene.meshes[0]).max, near(Vec3{0.0254f, 0.0254f, 0}));
}

TEST(FbxSpace, ALeftHandedFileKeepsItsFrontFaces) {
  Fbx file;
  file.settings += axes({1, 1, 2, -1, 0, 1});
  file.mesh("A", triangle(), property("Lcl Translation", "0,0,5"));

  const std::vector<Vec3> p = world_corners(file.load().scene, "A");
  EXPECT_THAT(p[0], near(Vec3{0, 0, -5}));
  EXPECT_THAT(cross(p[1] - p[0], p[2] - p[0]), near(Vec3{0, 0, -1}));
}

TEST(FbxSpace, AnExportersCompensationIsCancelledAndAnAuthorsTransformIsNot) {
  const std::string blender = "Creator: \"Blender (stable FBX IO) - 3.4.1\"\n";
  const auto load = [](const std::string& header, const std::string& top) {
    Fbx file;
    file.header = header;
    file.settings = "";
    file.model("Child", property("Lcl Translation", "0,0,2"), file.mesh("Top", fold(), top));
    return file.load().scene;
  };
  const std::string compensation =
      property("Lcl Rotation", "-90.0000093,0,0") + property("Lcl Scaling", "100,100,100");

  const Scene cancelled = load(blender, compensation);
  EXPECT_EQ(cancelled.nodes[0].transform, Transform());
  EXPECT_THAT(local_bounds(cancelled.meshes[0]).max, near(Vec3{1, 1, 0}));
  EXPECT_THAT(cancelled.nodes[1].transform.translation, near(Vec3{0, 2, 0}));

  const Scene authored = load("", compensation);
  EXPECT_EQ(authored.nodes[0].transform.scale, (Vec3{100, 100, 100}));
  EXPECT_THAT(origin_of(authored, "Child"), near(Vec3{0, 2, 0}));

  const Scene applied = load(blender, "");
  EXPECT_EQ(applied.nodes[0].transform, Transform());
  EXPECT_THAT(origin_of(applied, "Child"), near(Vec3{0, 0, 0.02f}));
}

TEST(FbxCameras, ACameraLooksDownItsXAndALightDownItsNegativeY) {
  Fbx file;
  const int camera = file.model("Camera", property("Lcl Rotation", "0,180,0"));
  file.add("NodeAttribute", "", "Camera", "", "", camera);
  file.model("Child", property("Lcl Translation", "1,0,0"), camera);
  file.add("NodeAttribute", "", "Light", "", "", file.model("Light"));

  const Scene scene = file.load().scene;
  EXPECT_THAT(scene.nodes, SizeIs(3));
  EXPECT_THAT(transform_vector(world_of(scene, "Camera"), {0, 0, -1}), near(Vec3{-1, 0, 0}));
  EXPECT_THAT(transform_vector(world_of(scene, "Camera"), {0, 1, 0}), near(Vec3{0, 1, 0}));
  EXPECT_THAT(origin_of(scene, "Child"), near(Vec3{-1, 0, 0}));
  EXPECT_THAT(transform_vector(world_of(scene, "Light"), {0, 0, -1}), near(Vec3{0, -1, 0}));
}

Scene with_attribute(const std::string& type, const std::string& properties) {
  Fbx file;
  file.settings = "";
  file.add("NodeAttribute", "", type, properties, "", file.model("A"));
  return file.load().scene;
}

Vec3 axis_of(const Scene& scene, const std::string& node, Vec3 axis) {
  return normalize(transform_vector(world_of(scene, node), axis));
}

TEST(FbxCameras, CamerasAndLightsFaceTheirTargetsUnderAnyParent) {
  for (const char* type : {"Camera", "Light"}) {
    Fbx file;
    const int parent = file.model("Rig", property("Lcl Translation", "1,3,4") +
                                             property("Lcl Rotation", "10,70,30") +
                                             property("Lcl Scaling", "1,-2,3"));
    const int eye = file.model("Eye", property("Lcl Rotation", "5,6,7"), parent);
    file.add("NodeAttribute", "", type, "", "", eye);
    file.connect(file.model("Goal", property("Lcl Translation", "1,0,0")), eye, "LookAtProperty");

    const Model model = file.load();
    EXPECT_THAT(axis_of(model.scene, "Eye", {0, 0, -1}), near(Vec3{0, -0.6f, -0.8f})) << type;
    EXPECT_THAT(model.warnings, SizeIs(0));
  }
}

TEST(FbxCameras, AnAimedCamerasTopFollowsItsUpNodeAndItsRoll) {
  const auto top = [](const std::string& goal, const std::string& roll, const std::string& up) {
    Fbx file;
    const int eye = file.model("Eye");
    file.add("NodeAttribute", "", "Camera", property("Roll", roll), "", eye);
    file.connect(file.model("Goal", property("Lcl Translation", goal)), eye, "LookAtProperty");
    if (!up.empty()) {
      file.connect(file.model("Up", property("Lcl Translation", up)), eye, "UpVectorProperty");
    }
    return axis_of(file.load().scene, "Eye", {0, 1, 0});
  };
  EXPECT_THAT(top("0,-3,-4", "0", ""), near(Vec3{0, 0.8f, -0.6f}));
  EXPECT_THAT(top("0,0,-1", "90", ""), near(Vec3{1, 0, 0}));
  EXPECT_THAT(top("0,0,-1", "0", "-2,0,-1"), near(Vec3{-1, 0, 0}));
  EXPECT_THAT(top("0,-1,0", "0", ""), near(Vec3{-1, 0, 0}));
  EXPECT_THAT(top("0,0,0", "0", ""), near(Vec3{0, 1, 0}));
}

TEST(FbxCameras, AFixedSideStatesTheOtherAsAShareOfIt) {
  const auto aspect = [](const char* mode, const char* width, const char* height) {
    return with_attribute("Camera", property("AspectRatioMode", mode) + property("GateFit", "2") +
                                        property("AspectWidth", width) +
                                        property("AspectHeight", height))
        .cameras.at(0)
        .aspect_ratio;
  };
  EXPECT_FLOAT_EQ(aspect("3", "1920", "0.5625"), 16.0f / 9);
  EXPECT_FLOAT_EQ(aspect("4", "1.5", "1080"), 1.5f);
  EXPECT_FLOAT_EQ(aspect("2", "1920", "1080"), 16.0f / 9);
}

TEST(FbxCameras, TheTargetOfAnotherKindOfNodeIsAWarningAndNoChild) {
  Fbx file;
  const int camera = file.model("Camera");
  file.connect(file.model("Target"), camera, "LookAtProperty");

  const Model model = file.load();
  EXPECT_TRUE(model.scene[node_named(model.scene, "Camera")].children.empty());
  EXPECT_THAT(model.warnings, testing::Contains(testing::Field(&Diagnostic::message,
                                                               testing::HasSubstr("target"))));
}

TEST(FbxCameras, TheFieldOfViewFollowsTheApertureModeAndTheGateFit) {
  const std::string film = property("FilmWidth", "2") + property("FilmHeight", "1") +
                           property("AspectWidth", "400") + property("AspectHeight", "100") +
                           property("FocalLength", "25.4") + property("FieldOfView", "90");
  const auto half_height = [&](const char* mode, const char* fit) {
    const Scene scene =
        with_attribute("Camera", film + property("ApertureMode", mode) + property("GateFit", fit));
    return std::tan(scene.cameras.at(0).vertical_fov / 2);
  };
  EXPECT_FLOAT_EQ(half_height("2", "0"), 1);
  EXPECT_FLOAT_EQ(half_height("1", "0"), 0.5f);
  EXPECT_FLOAT_EQ(half_height("3", "1"), 0.5f);
  EXPECT_FLOAT_EQ(half_height("3", "2"), 0.25f);
  EXPECT_FLOAT_EQ(half_height("3", "3"), 0.25f);
  EXPECT_FLOAT_EQ(half_height("3", "4"), 0.5f);
}

TEST(FbxCameras, OrthographicSizesAndPlanesAreInMetres) {
  const Scene scene = with_attribute(
      "Camera", property("CameraProjectionType", "1") + property("OrthoZoom", "10") +
                    property("AspectWidth", "200") + property("AspectHeight", "100") +
                    property("NearPlane", "50") + property("FarPlane", "900"));

  const Camera& camera = scene.cameras.at(0);
  EXPECT_EQ(camera.projection, Projection::orthographic);
  EXPECT_THAT(camera.half_size, near(Vec2{1.5f, 0.75f}));
  EXPECT_THAT((Vec2{camera.near_plane, camera.far_plane}), near(Vec2{0.5f, 9}));
}

TEST(FbxLights, ASpotsWholeAnglesBecomeHalfAngles) {
  const Scene scene =
      with_attribute("Light", property("LightType", "2") + property("InnerAngle", "20") +
                                  property("OuterAngle", "60") + property("Intensity", "250") +
                                  property("Color", "1,0.5,0"));

  const Light& light = scene.lights.at(0);
  EXPECT_EQ(light.type, LightType::spot);
  EXPECT_THAT((Vec2{light.inner_cone, light.outer_cone}), near(Vec2{10 * degree, 30 * degree}));
  EXPECT_EQ(light.intensity, 2.5f);
  EXPECT_EQ(light.color, (Vec3{1, 0.5f, 0}));
}

void expect_same_bounds(const Bounds& found, const Bounds& expected) {
  EXPECT_THAT(found.min, near(expected.min, 3e-4f));
  EXPECT_THAT(found.max, near(expected.max, 3e-4f));
}

void expect_same_pose(const Scene& fbx, const Pose& found, const Scene& glb, const Pose& expected) {
  expect_same_bounds(world_bounds(fbx, found), world_bounds(glb, expected));
  for (const NodeIndex joint : glb.skins.at(0).joints) {
    EXPECT_THAT(transform_point(found.world[node_named(fbx, glb[joint].name).value], {}),
                near(transform_point(expected.world[joint.value], {}), 3e-4f))
        << glb[joint].name;
  }
}

TEST(FbxSample, TheRobotHasThePosesAndMeshBoundsOfItsGlb) {
  const Model model = load_sample("robot.fbx");
  const Scene& fbx = model.scene;
  const Scene glb = load_sample("robot.glb").scene;
  EXPECT_THAT(model.warnings, testing::IsEmpty());

  for (const NodeIndex root : fbx[fbx.default_roots].nodes) {
    EXPECT_EQ(fbx[root].transform, Transform());
  }
  ASSERT_THAT(fbx.meshes, SizeIs(glb.meshes.size()));
  for (const Node& node : glb.nodes) {
    if (!node.mesh) continue;
    expect_same_bounds(local_bounds(fbx[fbx[node_named(fbx, node.name)].mesh]),
                       local_bounds(glb[node.mesh]));
  }
  expect_same_pose(fbx, rest_pose(fbx), glb, rest_pose(glb));

  ASSERT_THAT(glb.clips, SizeIs(3));
  for (const Clip& clip : glb.clips) {
    const auto twin = std::ranges::find(fbx.clips, clip.name, &Clip::name);
    ASSERT_NE(twin, fbx.clips.end()) << clip.name;
    EXPECT_THAT(twin->duration(), FloatNear(clip.duration(), 1e-4f));
    for (int frame = 0; frame <= 30; frame += 3) {
      SCOPED_TRACE(clip.name + " at frame " + std::to_string(frame));
      const float time = float(frame) / 30;
      expect_same_pose(fbx, pose_at(fbx, *twin, time), glb, pose_at(glb, clip, time));
    }
  }
}

}  // namespace
}  // namespace meshkiln::test
