#include <numbers>

#include "formats/usd/stages.hpp"

namespace meshkiln::test {
namespace {

Model load_two_faces(const std::string& more) {
  return load_stage(R"(def Mesh "A" {
    point3f[] points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
    int[] faceVertexCounts = [3, 3]
    int[] faceVertexIndices = [0, 1, 2, 0, 2, 3]
    )" + more + "}");
}

std::vector<float> custom_by_corner(const std::string& values, const std::string& more = {}) {
  const Model model = load_two_faces("float[] primvars:x = " + values + "\n" + more);
  const Attribute* x = first_primitive(model).find("x");
  return x == nullptr ? std::vector<float>()
                      : by_corner(first_primitive(model), x->stream.view<float>());
}

TEST(UsdMeshes, APrimvarFollowsItsInterpolationAndIndices) {
  EXPECT_THAT(custom_by_corner("[5, 6] (interpolation = 'uniform')"),
              ElementsAre(5, 5, 5, 6, 6, 6));
  EXPECT_THAT(custom_by_corner("[5, 6, 7, 8] (interpolation = 'varying')"),
              ElementsAre(5, 6, 7, 5, 7, 8));
  EXPECT_THAT(custom_by_corner("[5, 6] (interpolation = 'vertex')",
                               "int[] primvars:x:indices = [1, 0, 0, 1]"),
              ElementsAre(6, 5, 5, 6, 5, 6));
  EXPECT_THAT(custom_by_corner("[1, 2, 3, 4, 5, 6] (interpolation = 'faceVarying')"),
              ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(custom_by_corner("[1, 2] (interpolation = 'faceVarying')"), IsEmpty());
}

TEST(UsdMeshes, PrimvarsStayWithTheirCornersPastHolesAndInALeftHandedMesh) {
  const std::string rest = "int[] holeIndices = [0]; token orientation = 'leftHanded'";
  EXPECT_THAT(custom_by_corner("[1, 2, 3, 4, 5, 6] (interpolation = 'faceVarying')", rest),
              ElementsAre(4, 6, 5));
  EXPECT_THAT(custom_by_corner("[5, 6] (interpolation = 'uniform')", rest), ElementsAre(6, 6, 6));
  EXPECT_THAT(first_primitive(load_two_faces(rest)).normals()[0], near(Vec3{0, 0, -1}));
}

TEST(UsdMeshes, AnIgnoredUvSetLeavesTheNextItsNumber) {
  const Model model = load_two_faces(
      "texCoord2f[] primvars:st = [(0, 0)] (interpolation = 'vertex')\n"
      "texCoord2f[] primvars:st1 = [(2, 1), (2, 1)] (interpolation = 'uniform')");
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::invalid_value));
  ASSERT_FALSE(first_primitive(model).uvs(1).empty());
  EXPECT_EQ(first_primitive(model).uvs(1)[0], (Vec2{2, 0}));
}

TEST(UsdMeshes, ABadFaceCostsOnlyItself) {
  const Model model = load_stage(R"(def Mesh "A" {
    point3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (nan, 0, 0)]
    int[] faceVertexCounts = [3, 3, 3, 4]
    int[] faceVertexIndices = [0, 1, 9, 0, 1, 3, 0, 1, 2, 0] })");
  EXPECT_THAT(indices_of(model), ElementsAre(0, 1, 2));
  EXPECT_THAT(
      codes_of(model.warnings),
      ElementsAre(Code::non_finite_value, Code::face_index_out_of_range, Code::incomplete_face));
  EXPECT_EQ(model.warnings[0].where.pointer, "/A");
}

TEST(UsdMeshes, DisplayColoursAreLinearAndAConstantOneIsAMaterial) {
  const Model varied = load_two_faces(
      R"(color3f[] primvars:displayColor = [(.5, 0, 0), (0, .5, 0)] (interpolation = "uniform")
    float[] primvars:displayOpacity = [1, 1, 1, .25] (interpolation = "vertex"))");
  const std::vector<Vec4> colors =
      by_corner(first_primitive(varied), first_primitive(varied).colors());
  EXPECT_EQ(colors.front(), (Vec4{0.5f, 0, 0, 1}));
  EXPECT_EQ(colors.back(), (Vec4{0, 0.5f, 0, 0.25f}));
  EXPECT_EQ(varied.scene.materials.at(0).alpha_mode, AlphaMode::blend);
  const Model inherited = load_stage(
      "def Xform 'A' { color3f[] primvars:displayColor = [(0, .5, 1)]; def Cube 'B' {} }");
  EXPECT_EQ(inherited.scene.materials.at(0).base_color, (Vec4{0, 0.5f, 1, 1}));
}

TEST(UsdMeshes, ShapesHaveTheirSizesAndFaceOutward) {
  const std::vector<std::pair<std::string, Vec3>> shapes{
      {"Cube 'A' { double size = 3 }", {3, 3, 3}},
      {"Sphere 'A' {}", {2, 2, 2}},
      {"Cylinder 'A' { double height = 5; token axis = 'X' }", {5, 2, 2}},
      {"Cone 'A' { double height = 5; token axis = 'Y' }", {2, 5, 2}},
      {"Capsule 'A' {}", {1, 1, 2}}};
  for (const auto& [shape, size] : shapes) {
    const Model model = load_stage("def " + shape);
    EXPECT_THAT(world_bounds(model.scene).size(), near(size)) << shape;
    const std::vector<Vec3> p =
        by_corner(first_primitive(model), first_primitive(model).positions());
    for (std::size_t i = 0; i < p.size(); i += 3)
      ASSERT_GT(dot(cross(p[i + 1] - p[i], p[i + 2] - p[i]), p[i]), 0) << shape;
  }
  const Model plane = load_stage("def Plane 'A' { double width = 4; token axis = 'Y' }");
  EXPECT_THAT(world_bounds(plane.scene).size(), near(Vec3{4, 0, 2}));
}

TEST(UsdMeshes, CurvesAreLinesAndPointsArePoints) {
  const std::string points = "point3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0)] }";
  const Model curve = load_stage(
      "def BasisCurves 'A' { token type = 'linear'; token wrap = 'periodic'; int[] "
      "curveVertexCounts = [3]; " +
      points);
  EXPECT_EQ(first_primitive(curve).topology, Topology::lines);
  EXPECT_THAT(indices_of(curve), ElementsAre(0, 1, 1, 2, 2, 0));
  const Model cloud = load_stage("def Points 'A' { " + points);
  EXPECT_EQ(first_primitive(cloud).topology, Topology::points);
  EXPECT_THAT(indices_of(cloud), ElementsAre(0, 1, 2));
}

TEST(UsdNodes, GuidesDrawNothingAndInvisiblePrimsAreHidden) {
  const Model model = load_stage(R"(def Scope "A" { token purpose = "proxy"; def Cube "Proxy" {} }
    def Cube "Hidden" { token visibility = "invisible" })");
  EXPECT_FALSE(node_of(model, "Proxy").mesh);
  EXPECT_TRUE(node_of(model, "Hidden").mesh);
  EXPECT_FALSE(node_of(model, "Hidden").visible);
}

TEST(UsdNodes, OperationsApplyFromTheLastAndMayShear) {
  const auto moved = [](const std::string& order) {
    return place_of(
        load_stage(
            R"(def Xform "Top" { double3 xformOp:translate = (0, 0, 7); token[] xformOpOrder = ["xformOp:translate"]
      def Xform "A" { float3 xformOp:translate:pivot = (1, 0, 0); float3 xformOp:rotateZXY = (90, 0, 90)
        float xformOp:rotateZ = 45; float3 xformOp:scale = (2, 1, 1); token[] xformOpOrder = [)" +
            order + "] } }"),
        "A", -1, {2, 0, 0});
  };
  EXPECT_THAT(moved("'xformOp:rotateZXY'"), near(Vec3{0, 0, 9}));
  EXPECT_THAT(
      moved("'xformOp:translate:pivot', 'xformOp:scale', '!invert!xformOp:translate:pivot'"),
      near(Vec3{3, 0, 7}));
  const float root = std::numbers::sqrt2_v<float>;
  EXPECT_THAT(moved("'!resetXformStack!', 'xformOp:scale', 'xformOp:rotateZ'"),
              near(Vec3{2 * root, root, 0}));
}

TEST(UsdNodes, AStageIsInCentimetresUnlessItSaysOtherwiseAndFarPlacesStayExact) {
  const std::string prim =
      "def Xform 'A' { double3 xformOp:translate = (100, 200, 300); token[] xformOpOrder = "
      "['xformOp:translate'] }";
  EXPECT_THAT(place_of(load_text("a.usda", "#usda 1.0\n(upAxis = 'Z')" + prim), "A"),
              near(Vec3{1, 3, -2}));
  const Model remote = load_stage(replaced(prim, "100", "5000000.125"));
  double x = 0;
  for (const Node& node : remote.scene.nodes) x += node.transform.translation.x;
  EXPECT_NEAR(x, 5000000.125, 1e-3);
}

const std::string grove = R"(def PointInstancer "Grove" {
  rel prototypes = <Tree>; int[] protoIndices = [0, 0, 0]; int64[] ids = [7, 8, 9]; int64[] invisibleIds = [8]
  point3f[] positions = [(0, 0, 0), (50, 0, 0), (10, 0, 0)]
  def Cube "Tree" { double3 xformOp:translate = (0, 5, 0); token[] xformOpOrder = ["xformOp:translate"] } })";

TEST(UsdInstances, APrototypeIsStoredOnceWithItsOwnTransform) {
  const Model model = load_stage(grove);
  EXPECT_THAT(model.scene.meshes, SizeIs(1));
  EXPECT_EQ(node_of(model, "Tree").instances.transforms.size(), 2);
  EXPECT_THAT(world_bounds(model.scene).max, near(Vec3{11, 6, 1}));
}

TEST(UsdInstances, MovingInstancesGetNodesThatShareTheMesh) {
  const Model model = load_stage(replaced(grove, "positions = [(0, 0, 0), (50, 0, 0), (10, 0, 0)]",
                                          "positions.timeSamples = { 0: [(0, 0, 0), (0, 0, 0), (0, "
                                          "0, 0)], 2: [(0, 0, 0), (50, 0, 0), (10, 0, 0)] }"));
  const Scene& scene = model.scene;
  EXPECT_THAT(scene.meshes, SizeIs(1));
  EXPECT_THAT(world_bounds(scene, pose_at(scene, scene.clips.at(0), 1)).max, near(Vec3{6, 6, 1}));
}

TEST(UsdCameras, LensesComeFromAperturesAndLengthsFromTheUnit) {
  const Scene scene = load_text("a.usda", R"(#usda 1.0
    def Camera "A" { float focalLength = 10; float horizontalAperture = 30; float verticalAperture = 20; float2 clippingRange = (50, 900) }
    def Camera "B" { token projection = "orthographic"; float horizontalAperture = 4000; float verticalAperture = 2000 })")
                          .scene;
  ASSERT_THAT(scene.cameras, SizeIs(2));
  EXPECT_FLOAT_EQ(scene.cameras[0].vertical_fov, std::numbers::pi_v<float> / 2);
  EXPECT_FLOAT_EQ(scene.cameras[0].aspect_ratio, 1.5f);
  EXPECT_FLOAT_EQ(scene.cameras[0].near_plane, 0.5f);
  EXPECT_FLOAT_EQ(scene.cameras[0].far_plane, 9);
  EXPECT_THAT(scene.cameras[1].half_size, near(Vec2{2, 1}));
}

TEST(UsdLights, LuminanceAndSizeBecomeCandelaOrLux) {
  const Model model = load_stage(R"(
    def SphereLight "A" { float inputs:intensity = 5; float inputs:exposure = 1; float inputs:radius = 2; color3f inputs:color = (1, .5, 0) }
    def SphereLight "B" { float intensity = 8; bool normalize = 1; float shaping:cone:angle = 30; float shaping:cone:softness = .5 }
    def RectLight "C" { float inputs:width = 2; float inputs:height = 3 }
    def DistantLight "D" { float inputs:intensity = 7; bool inputs:normalize = true }
    def DomeLight "E" {})");
  const std::vector<Light>& lights = model.scene.lights;
  constexpr float pi = std::numbers::pi_v<float>;
  ASSERT_THAT(lights, SizeIs(4));
  EXPECT_FLOAT_EQ(lights[0].intensity, 40 * pi);
  EXPECT_EQ(lights[0].color, (Vec3{1, 0.5f, 0}));
  EXPECT_EQ(lights[1].type, LightType::spot);
  EXPECT_FLOAT_EQ(lights[1].intensity, 2);
  EXPECT_FLOAT_EQ(lights[1].outer_cone, pi / 6);
  EXPECT_FLOAT_EQ(lights[1].inner_cone, pi / 12);
  EXPECT_FLOAT_EQ(lights[2].intensity, 6);
  EXPECT_EQ(lights[3].type, LightType::directional);
  EXPECT_FLOAT_EQ(lights[3].intensity, 7);
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::feature_dropped));
}

TEST(UsdNodes, CustomPropertiesAreExtras) {
  const Model model =
      load_stage(R"(def Xform "A" (customData = { dictionary game = { bool solid = true } }) {
    custom float2 userProperties:range = (0.1, 2); custom token[] tags = ["a"]; float other = 1 })");
  EXPECT_EQ(node_of(model, "A").metadata.extras,
            R"({"tags":["a"],"range":[0.1,2],"game":{"solid":true}})");
}

}  // namespace
}  // namespace meshkiln::test
