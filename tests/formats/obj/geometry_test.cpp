#include "support/models.hpp"

namespace meshkiln::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

const std::string square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
/// Two triangles that meet at a right angle, as "f 1 2 3" and "f 2 1 4".
const std::string fold = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";

Model load_obj(const std::string& text, const LoadOptions& options = {}) {
  return load_text("model.obj", text, options);
}

std::vector<Vec3> corners_of(const Model& model) {
  return by_corner(first_primitive(model), first_primitive(model).positions());
}

std::vector<std::string> node_names(const Scene& scene) {
  std::vector<std::string> names;
  for (const Node& node : scene.nodes) names.push_back(node.name);
  return names;
}

TEST(ObjFaces, TheFourCornerFormsMixInOneFace) {
  const Model model = load_obj(square + "vt 0.25 0.25\nvn 0 0.6 0.8\nf 1 2/1 3//1 4/1/1\n");
  const Primitive& quad = first_primitive(model);
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_THAT(indices_of(model), ElementsAre(0, 1, 2, 0, 2, 3));
  EXPECT_THAT(to_vector(quad.uvs()),
              ElementsAre(Vec2{}, Vec2{0.25f, 0.75f}, Vec2{}, Vec2{0.25f, 0.75f}));
  EXPECT_THAT(to_vector(quad.normals()),
              ElementsAre(Vec3{0, 0, 1}, Vec3{0, 0, 1}, Vec3{0, 0.6f, 0.8f}, Vec3{0, 0.6f, 0.8f}));
}

TEST(ObjFaces, NegativeIndicesCountBackFromTheirOwnLine) {
  const Model model = load_obj(square + "f -4 -3 -2\nv 9 9 9\nf -1 1 6\nv 7 7 0\n");
  EXPECT_THAT(corners_of(model), ElementsAre(Vec3{}, Vec3{1, 0, 0}, Vec3{1, 1, 0}, Vec3{9, 9, 9},
                                             Vec3{}, Vec3{7, 7, 0}));
}

TEST(ObjFaces, ACornerPastTheLastVertexIsDroppedAndReportedWithItsLine) {
  const Model model = load_obj(square + "f 1 2 3 9\nf 0 -5 1\nf 1 3 4\n");
  EXPECT_THAT(indices_of(model), ElementsAre(0, 1, 2, 0, 2, 3));
  ASSERT_THAT(model.warnings, SizeIs(1));
  EXPECT_EQ(detail_of<FaceIndexOutOfRange>(model.warnings[0]).index, 9);
  EXPECT_EQ(model.warnings[0].where.line, 5);
  EXPECT_EQ(model.warnings[0].count, 3);
}

TEST(ObjFaces, ACornerWithAMissingUvOrNormalKeepsItsPosition) {
  const Model model = load_obj(square + "f 1/5/5 2/5/5 3/5/5\n");
  EXPECT_THAT(indices_of(model), ElementsAre(0, 1, 2));
  EXPECT_TRUE(first_primitive(model).uvs().empty());
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::attribute_index_out_of_range));
}

TEST(ObjFaces, AConcavePolygonKeepsItsWinding) {
  const Model model =
      load_obj("v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nf 2 3 4 5 6 1\n");
  const std::vector<Vec3> c = corners_of(model);
  ASSERT_THAT(c, SizeIs(12));
  for (std::size_t i = 0; i < c.size(); i += 3)
    EXPECT_GT(cross(c[i + 1] - c[i], c[i + 2] - c[i]).z, 0);
}

TEST(ObjElements, LinesAndPointsGetPrimitivesOfTheirOwn) {
  const Model model = load_obj(square + "l 1 2 3\np 4 1\nf 1 2 3\nf 1 2\nl 1\n");
  const std::vector<Primitive>& primitives = model.scene.meshes.at(0).primitives;
  ASSERT_THAT(primitives, SizeIs(3));
  EXPECT_EQ(primitives[1].topology, Topology::lines);
  EXPECT_THAT(to_vector(primitives[1].indices()), ElementsAre(0, 1, 1, 2));
  EXPECT_THAT(by_corner(primitives[2], primitives[2].positions()),
              ElementsAre(Vec3{0, 1, 0}, Vec3{}));
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::incomplete_face));
}

TEST(ObjElements, VerticesAloneAreAPointCloud) {
  const Model model = load_obj(square);
  EXPECT_EQ(first_primitive(model).topology, Topology::points);
  EXPECT_THAT(indices_of(model), SizeIs(4));
}

TEST(ObjElements, WhatCannotBeReadIsReportedAndTheRestLoads) {
  const Model model = load_obj(square + "cstype bezier\ncurv 0 1 1 2\nwobble 3\nf 1 2 3\n");
  EXPECT_THAT(indices_of(model), SizeIs(3));
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::feature_dropped, Code::syntax_error));
}

TEST(ObjVertices, AWeightIsIgnoredAndColoursBecomeLinear) {
  const Model model = load_obj("v 0 0 0 2\nv 1 0 0 1 0.5 0\nv 0 1 0\nf 1 2 3\n");
  EXPECT_THAT(corners_of(model), ElementsAre(Vec3{}, Vec3{1, 0, 0}, Vec3{0, 1, 0}));
  EXPECT_THAT(to_vector(first_primitive(model).colors()),
              ElementsAre(Vec4{1, 1, 1, 1}, near(Vec4{1, 0.214041f, 0, 1}), Vec4{1, 1, 1, 1}));
}

TEST(ObjVertices, ColoursStayAsWrittenOnRequest) {
  const Model model =
      load_text("a.obj", "v 0 0 0 0.5 0.25 1 0.5\n", {.vertex_colors = VertexColors::linear});
  EXPECT_EQ(first_primitive(model).colors()[0], (Vec4{0.5f, 0.25f, 1, 0.5f}));
}

TEST(ObjVertices, CloseColoursStayApartAndHugeOnesFinite) {
  const Model model = load_obj("v 0 0 0 0.5 0.501 0.5\nv 1 0 0 1e30 -0.1292 1\n");
  const View<Vec4> colors = first_primitive(model).colors();
  EXPECT_THAT(colors[0], near(Vec4{0.214041f, 0.214968f, 0.214041f, 1}));
  EXPECT_THAT(colors[1], near(Vec4{std::numeric_limits<float>::max(), -0.01f, 1, 1}));
}

TEST(ObjVertices, ASeventhNumberIsAlpha) {
  const Model model = load_obj("v 0 0 0 255 0 0 51\nv 1 0 0 0 255 0\nv 0 1 0\nf 1 2 3\n");
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_THAT(to_vector(first_primitive(model).colors()),
              ElementsAre(Vec4{1, 0, 0, 0.2f}, Vec4{0, 1, 0, 1}, Vec4{1, 1, 1, 1}));
}

TEST(ObjVertices, ColoursUpTo255AreScaled) {
  const Model model = load_obj("v 0 0 0 255 0 51\nv 1 0 0 1 0 0\nv 0 1 0\nf 1 2 3\n");
  EXPECT_THAT(to_vector(first_primitive(model).colors()),
              ElementsAre(near(Vec4{1, 0, 0.033105f, 1}), near(Vec4{0.000304f, 0, 0, 1}),
                          near(Vec4{1, 1, 1, 1})));
}

TEST(ObjVertices, ZBrushPaintColoursTheVerticesBeforeItsBlock) {
  const Model model = load_obj(
      "v 0 0 0\nv 1 0 0\nv 1 1 0\n#MRGB ffff0000\n#MRGB 0000FF33\n"
      "v 0 1 0\n#MRGB ff0000ffff00\nf 1 2 3 4\n");
  EXPECT_THAT(to_vector(first_primitive(model).colors()),
              ElementsAre(Vec4{1, 1, 1, 1}, Vec4{1, 0, 0, 1}, near(Vec4{0, 1, 0.033105f, 1}),
                          Vec4{0, 0, 1, 1}));
  EXPECT_THAT(indices_of(load_obj("#MRGB ff000000\n" + square + "f 1 2 3\n")), SizeIs(3));
}

TEST(ObjVertices, ANonFinitePositionKeepsItsNumberButNoCorner) {
  const Model model = load_obj("v nan 0 1.#INF\n" + square + "f 1 2 3 4\nl 1 2\n");
  EXPECT_THAT(corners_of(model), ElementsAre(Vec3{}, Vec3{1, 0, 0}, Vec3{1, 1, 0}));
  EXPECT_THAT(model.scene.meshes[0].primitives, SizeIs(1));
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::non_finite_value));
}

TEST(ObjNormals, AuthoredOnesAreKeptExactlyAndNonFiniteOnesFilled) {
  const Model model = load_obj(square + "vn 1.#QNAN 0 0\nvn 0.1 0.2 3\nf 1//1 2//2 3//2\n");
  EXPECT_THAT(to_vector(first_primitive(model).normals()),
              ElementsAre(Vec3{0, 0, 1}, Vec3{0.1f, 0.2f, 3}, Vec3{0.1f, 0.2f, 3}));
}

TEST(ObjNormals, SmoothingGroupsComeBeforeTheCreaseAngle) {
  const auto vertices = [](const std::string& first, const std::string& second,
                           float crease_angle) {
    return first_primitive(load_obj(fold + first + "\nf 1 2 3\n" + second + "\nf 2 1 4\n",
                                    {.crease_angle = crease_angle}))
        .vertex_count();
  };
  EXPECT_EQ(vertices("", "", 1), 6);
  EXPECT_EQ(vertices("", "", 2), 4);
  EXPECT_EQ(vertices("s 1", "", 1), 4);
  EXPECT_EQ(vertices("s 1", "s 2", 2), 6);
  EXPECT_EQ(vertices("s off", "", 2), 6);
}

TEST(ObjNormals, ASmoothSurfaceHasNoSeamBetweenGroups) {
  const Model model = load_obj(fold + "s 1\ng a\nf 1 2 3\ng b\nf 2 1 4\n");
  EXPECT_THAT(to_vector(first_primitive(model).normals()),
              Contains(near(normalize(Vec3{0, 1, 1}))).Times(2));
}

TEST(ObjNormals, FillingCanBeTurnedOff) {
  EXPECT_TRUE(
      first_primitive(load_obj(fold + "f 1 2 3\n", {.fill_normals = false})).normals().empty());
}

TEST(ObjNodes, ObjectsAreNodesAndSeveralGroupsTheirChildren) {
  const Scene scene = load_obj(square +
                               "g loose\nf 1 2 3\n"
                               "o Front door\ng leaf\nf 1 2 3\ng knob\nf 1 2 3\ng leaf\nf 1 3 4\n"
                               "o Lamp #2 # a comment\nf 1 2 3\no Marker\n")
                          .scene;
  EXPECT_THAT(node_names(scene),
              ElementsAre("loose", "Front door", "leaf", "knob", "Lamp #2", "Marker"));
  EXPECT_THAT(scene[scene.default_roots].nodes, SizeIs(4));
  EXPECT_THAT(scene.nodes[1].children, ElementsAre(NodeIndex(2), NodeIndex(3)));
  EXPECT_THAT(to_vector(scene[scene.nodes[2].mesh].primitives.at(0).indices()),
              ElementsAre(0, 1, 2, 0, 2, 3));
  EXPECT_EQ(scene[scene.nodes[4].mesh].name, "Lamp #2");
}

TEST(ObjNodes, AnObjectThatDrawsNothingHasNoMesh) {
  const Scene scene = load_obj(square + "o a\nf 1 2\no b\nf 1 2 3\n").scene;
  EXPECT_FALSE(scene.nodes.at(0).mesh);
  ASSERT_THAT(scene.meshes, SizeIs(1));
  EXPECT_EQ(scene[scene.nodes.at(1).mesh].name, "b");
}

TEST(ObjNodes, ANumberAfterALoneHashBelongsToTheName) {
  const Model model = load_obj(square + "o Post # 1\nf 1 2 3\no Post # 2 of them\nf 1 2 3\n");
  EXPECT_THAT(node_names(model.scene), ElementsAre("Post # 1", "Post"));
}

TEST(ObjSaving, ALongPreambleDoesNotHideTheFormat) {
  std::string text;
  while (text.size() < 80'000) text += "# All rights reserved.\n";
  EXPECT_EQ(load_text("scan", text + square + "f 1 2 3\n").format, "obj");
}

TEST(ObjSaving, EveryWayOfSavingGivesTheSameScene) {
  const std::string clean = "o Tür\nv 0.5 0 0\nv 1.5 0 0\nv 0 1.25 0\nf 1 2 3\n";
  std::string utf16 = "\xFF\xFE";
  for (const char c : replaced_all(clean, "ü", "\xFC")) utf16 += {c, '\0'};
  for (const std::string& text :
       {"\xEF\xBB\xBF" + clean, utf16, replaced_all(clean, "ü", "\xFC"),
        replaced_all(clean, "\n", "\r\n"), replaced_all(clean, "\n", "\r"),
        replaced_all(clean, " ", "\t "), replaced_all(clean, "\n", " # 1 2 3\n  "),
        replaced_all(clean, ".", ","), replaced_all(clean, " 0", " \\\r\n0"),
        replaced_all(clean, " 0", "\u00A00"), "# from C:\\models\\\n" + clean,
        clean.substr(0, clean.size() - 1), clean + std::string("\x1A\0\0", 3),
        replaced_all(clean, " ", "\u00A0"), replaced_all(clean, "\nv", "\n\uFEFFv"),
        replaced_all(clean, " 0", "\\\n0")}) {
    SCOPED_TRACE(text);
    const Model model = load_text("a.obj", text, {.encoding = "windows-1252"});
    EXPECT_THAT(model.warnings, IsEmpty());
    EXPECT_THAT(node_names(model.scene), ElementsAre("Tür"));
    EXPECT_THAT(corners_of(model),
                ElementsAre(Vec3{0.5f, 0, 0}, Vec3{1.5f, 0, 0}, Vec3{0, 1.25f, 0}));
  }
}

TEST(ObjSaving, LineNumbersCountContinuedLines) {
  EXPECT_EQ(load_obj("v 0 \\\r\n0 0\r\nf 1 1 2\r\n").warnings.at(0).where.line, 3);
}

TEST(ObjSaving, AFileOfZeroBytesThatACrashLeftIsRefused) {
  EXPECT_EQ(load_error("model.obj", std::string(64, '\0')).code, Code::unrecognised_content);
}

TEST(ObjLimits, TooManyElementsAreRefused) {
  const Diagnostic error = load_error("model.obj", square, {.limits = {.elements = 3}});
  EXPECT_EQ(detail_of<LimitExceeded>(error).limit, "elements");
}

}  // namespace
}  // namespace meshkiln::test
