#include <numbers>

#include "formats/collada/documents.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

const std::string square = "0 0 0  1 0 0  1 1 0  0 1 0";

Model load_primitive(const std::string& positions, const std::string& kind,
                     const std::string& lists) {
  return load_dae(document(geometry(positions, tag(kind, corner_input + lists))));
}

/// The area that faces +Z, and the area that faces away.
Vec2 areas_of(const Model& model) {
  const std::vector<Vec3> p = by_corner(first_primitive(model), first_primitive(model).positions());
  Vec2 areas;
  for (std::size_t i = 0; i < p.size(); i += 3) {
    const float area = cross(p[i + 1] - p[i], p[i + 2] - p[i]).z / 2;
    (area > 0 ? areas.x : areas.y) += std::abs(area);
  }
  return areas;
}

Vec3 second_point_under(const std::string& transforms) {
  return rest_points(
      load_dae(document(geometry(), node("thing", transforms + draw_shape))).scene)[1];
}

TEST(ColladaPrimitives, EveryKindOfSurfaceCoversTheSquareFacingForward) {
  for (const auto& [kind, lists] : {std::pair("triangles", "<p>0 1 2</p><p>0 2 3</p>"),
                                    {"polylist", "<vcount>4</vcount><p>0 1 2 3</p>"},
                                    {"polygons", "<p>0 1 2</p><p>0 2 3</p>"},
                                    {"tristrips", "<p>0 1 3 2</p>"},
                                    {"tristrips", "<p>0 1 3</p><p>1 2 3</p>"},
                                    {"trifans", "<p>1 2 3 0</p>"}}) {
    const Model model = load_primitive(square, kind, lists);
    EXPECT_EQ(areas_of(model), (Vec2{1, 0})) << kind;
    EXPECT_THAT(model.warnings, IsEmpty()) << kind;
  }
}

TEST(ColladaPrimitives, LinesAndLineStripsBecomeLines) {
  const Model lines = load_primitive(square, "lines", "<p>0 1 2 3</p>");
  EXPECT_EQ(first_primitive(lines).topology, Topology::lines);
  EXPECT_THAT(indices_of(lines), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(indices_of(load_primitive(square, "linestrips", "<p>0 1 2</p><p>3 0</p>")),
              ElementsAre(0, 1, 1, 2, 3, 0));
}

TEST(ColladaPrimitives, AGridOfHolesInEitherWindingStaysOpen) {
  std::string positions = "0 0 0  9 0 0  9 9 0  0 9 0 ";
  std::string holes;
  for (int i = 0; i < 16; ++i) {
    std::string corners;
    for (int c = 0; c < 4; ++c) {
      positions += std::to_string(1 + i % 4 * 2 + (c == 1 || c == 2 ? 1 : 0)) + " " +
                   std::to_string(1 + i / 4 * 2 + c / 2) + " 0 ";
      corners += std::to_string(4 + 4 * i + (i % 3 == 0 ? c : 3 - c)) + " ";
    }
    holes += tag("h", corners);
  }
  const Model model = load_primitive(positions, "polygons", tag("ph", "<p>0 1 2 3</p>" + holes));
  EXPECT_EQ(areas_of(model), (Vec2{81 - 16, 0}));
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_EQ(areas_of(load_primitive(positions, "polygons", tag("ph", "<p>3 2 1 0</p>" + holes))),
            (Vec2{0, 81 - 16}));
}

TEST(ColladaInputs, OffsetsMayComeInAnyOrderBeSharedAndLeaveGaps) {
  const std::string sources =
      source("near", "0 0  0.5 0.25", "ST") + source("far", "9 1 1  9 0.75 0", "-ST") +
      source("tint", "1 0 0 0.5  0 1 0 1", "RGBA") + source("up", "0 0.6 0.8");
  const std::string inputs = input("TEXCOORD", "far", 0, 7) + input("VERTEX", "vertices", 3) +
                             input("COLOR", "tint", 0) + input("TEXCOORD", "near", 4, 2) +
                             input("NORMAL", "up", 2);
  const std::string corners = "<p>0 99 0 0 1  1 99 0 1 0  1 99 0 2 1</p>";
  const Model model =
      load_dae(document(geometry(three_points, sources + tag("triangles", inputs + corners))));
  const Primitive& p = first_primitive(model);
  EXPECT_THAT(by_corner(p, p.uvs(0)), ElementsAre(Vec2{0.5, 0.75}, Vec2{0, 1}, Vec2{0.5, 0.75}));
  EXPECT_THAT(by_corner(p, p.uvs(1)), ElementsAre(Vec2{1, 0}, Vec2{0.75, 1}, Vec2{0.75, 1}));
  EXPECT_EQ(p.colors()[0], (Vec4{1, 0, 0, 0.5}));
  EXPECT_EQ(p.normals()[2], (Vec3{0, 0.6f, 0.8f}));
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(ColladaInputs, InputsOfTheVerticesFollowThePositions) {
  const std::string text = replaced(
      document(geometry(three_points, source("tint", "1 0 0 0 1 0 0 0 1", "RGB") + one_triangle)),
      "</vertices>", input("COLOR", "tint") + "</vertices>");
  EXPECT_EQ(first_primitive(load_dae(text)).colors()[2], (Vec4{0, 0, 1, 1}));
}

TEST(ColladaInputs, ColoursBecomeLinearButAlphaAndOtherUsesOfTheirSourceStay) {
  const std::string inputs =
      input("VERTEX", "vertices") + input("COLOR", "tint", 1) + input("NORMAL", "tint", 1);
  const std::string text =
      document(geometry(three_points, source("tint", "0.5 0.2 1 0.5", "RGBA") +
                                          tag("triangles", inputs + "<p>0 0 1 0 2 0</p>")));
  const Model model = load_dae(text);
  EXPECT_THAT(first_primitive(model).colors()[2], near(Vec4{0.214041f, 0.033105f, 1, 0.5f}));
  EXPECT_EQ(first_primitive(model).normals()[2], (Vec3{0.5f, 0.2f, 1}));
  EXPECT_EQ(first_primitive(load_dae(text, {.vertex_colors = VertexColors::linear})).colors()[2],
            (Vec4{0.5f, 0.2f, 1, 0.5f}));
  EXPECT_TRUE(
      first_primitive(load_dae(text, {.vertex_colors = VertexColors::drop})).colors().empty());
}

TEST(ColladaInputs, TheBinormalGivesTheTangentItsSign) {
  const std::string sources = source("n", "0 0 1") + source("t", "1 0 0") + source("b", "0 -1 0");
  const std::string inputs = corner_input + input("NORMAL", "n", 1) + input("TEXTANGENT", "t", 1) +
                             input("TEXBINORMAL", "b", 1);
  const Model model = load_dae(
      document(geometry(three_points, sources + tag("triangles", inputs + "<p>0 0 1 0 2 0</p>"))));
  EXPECT_EQ(first_primitive(model).tangents()[0], (Vec4{1, 0, 0, -1}));
  EXPECT_THAT(first_primitive(model).attributes, SizeIs(3));
}

TEST(ColladaRepairs, BadCornersAreDroppedAndReportedWithTheirLine) {
  const Model model = load_dae(document(geometry(
      square, "\n\n" + tag("polylist", corner_input + "<vcount>4</vcount><p>0 1 9 3</p>"))));
  EXPECT_EQ(areas_of(model), (Vec2{0.5, 0}));
  ASSERT_THAT(model.warnings, SizeIs(1));
  EXPECT_EQ(detail_of<FaceIndexOutOfRange>(model.warnings[0]).index, 9);
  EXPECT_EQ(model.warnings[0].where.line, 4);

  const Model nan = load_primitive("0 0 0 1 0 0 1 1 0 NaN 1 0", "triangles", "<p>0 1 2 0 2 3</p>");
  EXPECT_THAT(indices_of(nan), SizeIs(3));
  EXPECT_THAT(codes_of(nan.warnings), ElementsAre(Code::non_finite_value));

  const Model few =
      load_primitive(square, "polylist", "<vcount>3 4000000000</vcount><p>0 1 2 3</p>");
  EXPECT_THAT(indices_of(few), SizeIs(3));
  EXPECT_THAT(codes_of(few.warnings), ElementsAre(Code::incomplete_face));
}

TEST(ColladaRepairs, AnAttributeIndexOutOfRangeLeavesTheCornerItsPosition) {
  const std::string triangle =
      tag("triangles", corner_input + input("TEXCOORD", "uv", 1) + "<p>0 0 1 5 2 -1</p>");
  const Model model =
      load_dae(document(geometry(three_points, source("uv", "1 0", "ST") + triangle)));
  EXPECT_THAT(to_vector(first_primitive(model).uvs()), ElementsAre(Vec2{1, 1}, Vec2{}, Vec2{}));
  ASSERT_THAT(codes_of(model.warnings), ElementsAre(Code::attribute_index_out_of_range));
  EXPECT_EQ(model.warnings[0].count, 1);
}

TEST(ColladaSpace, UnitAndUpAxisAreBakedIntoMeshesAndNodes) {
  const auto load_with = [](const std::string& asset) {
    return load_dae(document(tag("asset", asset) + geometry("0 0 0  1 2 3  0 1 0"),
                             node("thing", "<translate>0 0 10</translate>" + draw_shape)));
  };
  const Model z_up = load_with("<unit meter='0,5'/><up_axis>Z_UP</up_axis>");
  EXPECT_EQ(first_primitive(z_up).positions()[1], (Vec3{0.5, 1.5, -1}));
  EXPECT_EQ(z_up.scene.nodes[0].transform, (Transform{.translation = {0, 5, 0}}));
  EXPECT_TRUE(z_up.scene.source.states_space);
  EXPECT_EQ(first_primitive(load_with("<up_axis>X_UP</up_axis>")).positions()[1], (Vec3{-2, 1, 3}));
  EXPECT_THAT(codes_of(load_with("<unit meter='0'/>").warnings), ElementsAre(Code::value_repaired));
}

TEST(ColladaRepairs, PolygonsWithoutSizesShareTheirListEvenly) {
  for (const char* kind : {"polylist", "polygons"}) {
    const Model model = load_dae(
        document(geometry(square, tag(kind, corner_input + "<p>0 1 2 0 2 3</p>", "count='2'"))));
    EXPECT_EQ(first_primitive(model).triangle_count(), 2) << kind;
    EXPECT_EQ(areas_of(model), (Vec2{1, 0})) << kind;
    EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::value_repaired)) << kind;
  }
}

TEST(ColladaRepairs, AnAccessorThatDescribesTooLittleStillGivesWholePositions) {
  const std::string array = tag("float_array", "0 0 0  1 2 3  0 1 0");
  for (const char* accessor :
       {"", "<accessor count='3'/>", "<accessor stride='3'><param name='XYZ'/></accessor>"}) {
    const Model model =
        load_dae(replaced(document(geometry()), source("points", three_points),
                          tag("source", array + tag("technique_common", accessor), "id='points'")));
    EXPECT_EQ(first_primitive(model).positions()[1], (Vec3{1, 2, 3})) << accessor;
  }
}

TEST(ColladaNodes, LibraryNodesWithoutASceneAreReported) {
  const Model model =
      load_dae(document(geometry() + tag("library_nodes", node("part", draw_shape)), ""));
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::feature_dropped));
}

TEST(ColladaNodes, TransformsApplyFromTheLastToTheFirst) {
  EXPECT_THAT(second_point_under(
                  "<translate>0 0 5</translate><rotate>0 0 2 90</rotate><scale>3 1 1</scale>"),
              near(Vec3{0, 3, 5}));
  EXPECT_THAT(second_point_under("<matrix>0 -1 0 7  1 0 0 8  0 0 1 9  0 0 0 1</matrix>"),
              near(Vec3{7, 9, 9}));
  EXPECT_THAT(second_point_under("<lookat>4 0 0  0 0 0  0 1 0</lookat>"), near(Vec3{4, 0, -1}));
  EXPECT_THAT(second_point_under("<skew>45  1 0 0  0 1 0</skew>"), near(Vec3{1, 1, 0}));
  EXPECT_THAT(second_point_under("<scale>1 4 1</scale><rotate>0 0 1 30</rotate>"),
              near(Vec3{std::sqrt(0.75f), 2, 0}));
}

TEST(ColladaNodes, InstancedNodesAreCopiedAndShareTheirMesh) {
  const std::string library =
      tag("library_nodes",
          node("leaf", draw_shape) +
              node("branch", "<translate>0 2 0</translate><instance_node url='#leaf'/>"));
  const std::string use = "<instance_node url='#branch'/>";
  const Scene scene =
      load_dae(document(geometry() + library,
                        node("a", use) + node("b", "<translate>5 0 0</translate>" + use)))
          .scene;
  EXPECT_THAT(scene.nodes, SizeIs(6));
  EXPECT_THAT(scene.meshes, SizeIs(1));
  EXPECT_EQ(world_bounds(scene), (Bounds{{0, 2, 0}, {6, 3, 0}}));
}

TEST(ColladaNodes, SeveralGeometriesOnOneNodeBecomeChildren) {
  const Scene scene =
      load_dae(document(geometry() + geometry("0 0 0 4 0 0 0 4 0", one_triangle, "big"),
                        node("thing", draw_shape + "<instance_geometry url='#big'/>")))
          .scene;
  EXPECT_THAT(scene.nodes[0].children, SizeIs(2));
  EXPECT_EQ(rest_points(scene, "shape")[1].x, 1);
  EXPECT_EQ(rest_points(scene, "big")[1].x, 4);
}

TEST(ColladaNodes, AFileWithoutNodesShowsItsGeometries) {
  EXPECT_EQ(world_bounds(load_dae(tag("COLLADA", geometry())).scene).max, (Vec3{1, 1, 0}));
}

TEST(ColladaNodes, CamerasAndLightsKeepTheirAimWhenZIsUp) {
  const std::string lens =
      "<xfov>90</xfov><aspect_ratio>2</aspect_ratio><znear>10</znear><zfar>500</zfar>";
  const std::string spot = "<color>4 2 0</color><falloff_angle>60</falloff_angle>";
  const std::string libraries =
      "<asset><unit meter='0.01'/><up_axis>Z_UP</up_axis></asset>" +
      tag("library_cameras",
          tag("camera", tag("optics", tag("technique_common", tag("perspective", lens))),
              "id='c'")) +
      tag("library_lights", tag("light", tag("technique_common", tag("spot", spot)), "id='l'"));
  const Scene scene = load_dae(document(libraries, node("eye", "<instance_camera url='#c'/>") +
                                                       node("lamp", "<instance_light url='#l'/>")))
                          .scene;
  EXPECT_FLOAT_EQ(scene.cameras.at(0).vertical_fov, 2 * std::atan(0.5f));
  EXPECT_FLOAT_EQ(scene.cameras[0].aspect_ratio, 2);
  EXPECT_FLOAT_EQ(scene.cameras[0].far_plane, 5);
  EXPECT_EQ(scene.lights.at(0).color, (Vec3{1, 0.5, 0}));
  EXPECT_EQ(scene.lights[0].intensity, 4);
  EXPECT_FLOAT_EQ(scene.lights[0].outer_cone, std::numbers::pi_v<float> / 6);
  for (const Mat4& world : world_transforms(scene)) {
    EXPECT_THAT(transform_vector(world, {0, 0, -1}), near(Vec3{0, -1, 0}));
  }
}

TEST(ColladaNumbers, ALongListOfMixedSpellingsKeepsEachValueInItsPlace) {
  const std::array<std::pair<std::string, float>, 7> spellings{{{"-0.125", -0.125f},
                                                                {"12", 12},
                                                                {"0.1234567", 0.1234567f},
                                                                {"2.5e-3", 2.5e-3f},
                                                                {"-0.002821624", -0.002821624f},
                                                                {"1,5", 1.5f},
                                                                {"345.75", 345.75f}}};
  std::string text;
  std::string corners;
  std::vector<Vec3> expected(300);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    std::size_t turn = i;
    for (float* value : {&expected[i].x, &expected[i].y, &expected[i].z}) {
      turn = turn * 5 + 1;
      const auto& [word, number] = spellings[turn % (i % 2 == 0 ? 3 : 7)];
      text += word + (turn % 4 == 0 ? "\r\n\t" : " ");
      *value = number;
    }
    corners += std::to_string(i) + ' ';
  }
  const Model model =
      load_dae(document(geometry(text, tag("triangles", corner_input + tag("p", corners)))));
  EXPECT_EQ(by_corner(first_primitive(model), first_primitive(model).positions()), expected);
}

}  // namespace
}  // namespace meshkiln::test
