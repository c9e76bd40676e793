#include <algorithm>

#include "support/bulk.hpp"
#include "support/damage.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;

const std::string xyz = "property float x\nproperty float y\nproperty float z\n";
const std::string index_list = "property list uchar int vertex_indices\n";

std::string ascii(const std::string& header, const std::string& body) {
  return "ply\nformat ascii 1.0\n" + header + "end_header\n" + body;
}

/// The unit square's corners, then whatever `header` declares.
std::string square(const std::string& header, const std::string& body) {
  return ascii("element vertex 4\n" + xyz + header, "0 0 0\n1 0 0\n1 1 0\n0 1 0\n" + body);
}

/// Mixed types in an odd order, after an element to skip. The second face is a quad or a triangle.
std::string binary(bool big_endian, bool quad) {
  std::string file =
      std::string("ply\r\nformat binary_") + (big_endian ? "big" : "little") +
      "_endian 1.0\r\nelement camera 1\r\nproperty short zoom\r\nelement vertex 4\r\n"
      "property double z\r\nproperty uint id\r\nproperty short y\r\nproperty float x\r\n"
      "element face 2\r\nproperty list ushort char vertex_index\r\nend_header\r\n";
  const auto put = [&](auto value) {
    std::string bytes(reinterpret_cast<const char*>(&value), sizeof value);
    if (big_endian) std::ranges::reverse(bytes);
    file += bytes;
  };
  put(std::int16_t{10});
  for (std::uint32_t i = 0; i < 4; ++i) {
    put(0.5);
    put(0x7F000001 + i);
    put(static_cast<std::int16_t>(i < 2 ? -300 : 0));
    put(i == 1 || i == 2 ? 1.0f : 0.0f);
  }
  for (const std::string& face :
       {std::string("\0\1\2", 3), std::string("\0\2\3\1", quad ? 4 : 3)}) {
    put(static_cast<std::uint16_t>(face.size()));
    file += face;
  }
  return file;
}

TEST(PlyBinary, AnyTypesInEitherByteOrder) {
  for (const int variant : {0, 1, 2, 3}) {
    const bool quad = variant >= 2;
    const Model model = load_text("a.ply", binary(variant % 2 == 1, quad), {.fill_normals = false});
    const Primitive& primitive = first_primitive(model);
    EXPECT_EQ(primitive.triangle_count(), quad ? 3 : 2);
    EXPECT_EQ(primitive.positions()[1], (Vec3{1, -300, 0.5f}));
    EXPECT_EQ(primitive.find("id")->stream.view<std::uint32_t>()[2], 0x7F000003);
    EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::feature_dropped));
  }
}

TEST(PlyBinary, ACountIsCheckedAgainstTheBytes) {
  const Diagnostic error =
      load_error("a.ply", "ply\nformat binary_little_endian 1.0\nelement vertex 2000000000\n" +
                              xyz + "end_header\nabc");
  EXPECT_EQ(detail_of<Truncated>(error).declared, 24'000'000'000);
  EXPECT_EQ(load_error("a.ply", binary(false, false), {.limits = {.elements = 5}}).code,
            Code::limit_exceeded);
}

TEST(PlyVertices, APointCloudKeepsNormalsColoursUvsAndUnknownProperties) {
  const Model model = load_text(
      "a.ply",
      ascii(
          "comment from a scanner\nelement vertex 2\n" + xyz +
              "property float nx\nproperty float ny\nproperty float nz\nproperty uchar red\n"
              "property uchar green\nproperty uchar blue\nproperty uchar alpha\nproperty float s\n"
              "property float t\nproperty float scalar_Intensity\nelement face 0\n" +
              index_list,
          "nan 0 0 0 0 1 0 0 0 0 0 0 0\n1 2 3 0 1 0 255 128 0 51 0.5 0.25 7.5\n"));
  const Primitive& cloud = first_primitive(model);
  EXPECT_EQ(cloud.topology, Topology::points);
  EXPECT_THAT(to_vector(cloud.positions()), ElementsAre(Vec3{1, 2, 3}));
  EXPECT_EQ(cloud.normals()[0], (Vec3{0, 1, 0}));
  EXPECT_THAT(cloud.colors()[0], near(Vec4{1, 0.21586f, 0, 0.2f}));
  EXPECT_EQ(cloud.uvs()[0], (Vec2{0.5f, 0.75f}));
  EXPECT_EQ(cloud.find("scalar_Intensity")->stream.view<float>()[0], 7.5f);
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::non_finite_value));
  EXPECT_THAT(model.scene.source.metadata.extras, testing::HasSubstr("from a scanner"));
}

TEST(PlyVertices, FloatColoursUpTo255AreLevels) {
  const Model model = load_text(
      "a.ply", ascii("element vertex 1\n" + xyz +
                         "property float red\nproperty float green\nproperty float blue\n",
                     "0 0 0 255 128.25 0\n"));
  EXPECT_THAT(first_primitive(model).colors()[0], near(Vec4{1, 0.21586f, 0, 1}));
}

TEST(PlyVertices, CoordinatesThatFloatsCannotHoldAreReportedIfTheyGetNoOrigin) {
  const auto warnings_of = [](const std::string& body) {
    return codes_of(
        load_text("a.ply", ascii("element vertex 2\nproperty double x\nproperty double y\n", body),
                  {.local_origins = false})
            .warnings);
  };
  EXPECT_THAT(warnings_of("500000.01 5400000.1\n500009.01 5400009.2\n"),
              ElementsAre(Code::feature_approximated));
  EXPECT_THAT(warnings_of("0.01 0.1\n500009.01 5400009.2\n"), IsEmpty());
}

TEST(PlyFaces, EdgeEndsMayBeNumberedFromZeroOrOne) {
  for (const char* ends :
       {"property int v0\nproperty int v1\n", "property int v1\nproperty int v2\n"}) {
    const Model model = load_text("a.ply", square(std::string("element edge 1\n") + ends, "0 2\n"));
    const Primitive& lines = first_primitive(model);
    EXPECT_THAT(by_corner(lines, lines.positions()), ElementsAre(Vec3{}, Vec3{1, 1, 0})) << ends;
  }
}

TEST(PlyVertices, SplatsGetTheirBaseColour) {
  const Model model = load_text(
      "a.ply", ascii("element vertex 1\n" + xyz +
                         "property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n",
                     "0 0 0 9 0 -9\n"));
  EXPECT_THAT(first_primitive(model).colors()[0], near(Vec4{1, 0.21404f, 0, 1}));
  EXPECT_NE(first_primitive(model).find("f_dc_2"), nullptr);
}

TEST(PlyFaces, PolygonsGetNormalsAndTheirOwnColour) {
  const Model model = load_text(
      "a.ply", square("element face 1\n" + index_list +
                          "property float red\nproperty float green\nproperty float blue\n",
                      "4 0 1 2 3 0.5 0 1\n"));
  EXPECT_THAT(indices_of(model), ElementsAre(0, 1, 2, 0, 2, 3));
  EXPECT_THAT(to_vector(first_primitive(model).normals()), Each(near(Vec3{0, 0, 1})));
  EXPECT_THAT(first_primitive(model).colors()[3], near(Vec4{0.21404f, 0, 1, 1}));
}

const std::string textured =
    square("comment TextureFile wall 1.png\ncomment TextureFile gone.png\nelement face 2\n" +
               index_list + "property list uchar float texcoord\nproperty int texnumber\n",
           "3 0 1 2 6 0 0 1 0 1 1 1\n3 0 2 3 6 0.5 0 1 0.25 0 1 0\n");

TEST(PlyFaces, EachTextureFileIsAMaterialWithPerFaceUvs) {
  const std::string png = read_file(source_path("docs/images/samples.png"));
  const Model model = load_files({{"a.ply", textured}, {"wall 1.png", png}});
  ASSERT_EQ(model.scene.meshes[0].primitives.size(), 2);
  const Primitive& wall = first_primitive(model);
  EXPECT_THAT(by_corner(wall, wall.uvs()), ElementsAre(Vec2{0.5f, 1}, Vec2{1, 0.75f}, Vec2{0, 0}));
  const TextureBinding* binding = model.scene[wall.material].texture(TextureSlot::base_color);
  ASSERT_NE(binding, nullptr);
  EXPECT_EQ(model.scene[model.scene[binding->texture].image].data.size(), png.size());
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::texture_missing));
  EXPECT_THAT(load_text("a.ply", textured, {.materials = false}).scene.images, IsEmpty());
}

TEST(PlyFaces, StripsAndEdgesBecomeLists) {
  const Model model =
      load_text("a.ply", square("element tristrips 1\nproperty list int int vertex_indices\n"
                                "element edge 1\nproperty int vertex1\nproperty int vertex2\n",
                                "8 0 1 3 2 -1 1 2 3\n0 2\n"));
  EXPECT_THAT(indices_of(model), ElementsAre(0, 1, 3, 3, 1, 2, 1, 2, 3));
  const Primitive& lines = model.scene.meshes[0].primitives.at(1);
  EXPECT_THAT(by_corner(lines, lines.positions()), ElementsAre(Vec3{}, Vec3{1, 1, 0}));
}

TEST(PlyFaces, ACornerPastTheLastVertexIsDroppedAndReportedWithItsLine) {
  const Model model =
      load_text("a.ply", square("element face 2\n" + index_list, "2 0 1\n4 0 1 2 -9\n"));
  EXPECT_THAT(indices_of(model), ElementsAre(0, 1, 2));
  ASSERT_THAT(codes_of(model.warnings),
              ElementsAre(Code::face_index_out_of_range, Code::incomplete_face));
  EXPECT_EQ(detail_of<FaceIndexOutOfRange>(model.warnings[0]).index, -9);
  EXPECT_EQ(model.warnings[0].where.line, 15);
}

TEST(PlyText, RecordsMayBeWrappedOrShareLines) {
  const Model model = load_text("a.ply", ascii("element vertex 2\n" + xyz, "1 2\n3,5 4 5 6"));
  EXPECT_THAT(to_vector(first_primitive(model).positions()),
              ElementsAre(Vec3{1, 2, 3.5f}, Vec3{4, 5, 6}));
}

TEST(PlyText, FaultsCarryTheirLine) {
  EXPECT_EQ(load_error("a.ply", ascii("element vertex 2\n" + xyz, "1 2\n4 5 6\n")).where.line, 8);
  EXPECT_EQ(load_error("a.ply", ascii("element vertex 1\nproperty real x\n", "1\n")).where.line, 4);
  EXPECT_EQ(load_error("a.ply", ascii("element vertex 99999999999\n" + xyz, "1 2 3")).code,
            Code::syntax_error);
  EXPECT_EQ(load_error("a.ply", "<html>").code, Code::unrecognised_content);
}

TEST(PlyLimits, ACountIsRefusedBeforeItsRecordsAreRead) {
  const std::string text = ascii("element vertex 5\n" + xyz, "these are no numbers");
  EXPECT_EQ(limit_hit("a.ply", text, {.elements = 4}), "elements");
  EXPECT_EQ(limit_hit("a.ply", binary(false, true), {.elements = 6}), "elements");
  const std::string boastful = ascii("element vertex 2000000000\n" + xyz, "0 0 0\n");
  EXPECT_EQ(load_error("a.ply", boastful, {.limits = {.memory_bytes = 100'000}}).code,
            Code::syntax_error);
}

TEST(PlyLimits, HeadersAndTextCountAsMemoryAndCanBeCancelled) {
  EXPECT_EQ(limit_hit("a.ply", "ply\n" + repeated("a\n", many), {.memory_bytes = 1'000'000}),
            "memory_bytes");
  const std::string text = ascii("element vertex 200001\n" + xyz, repeated("1 1 1\n", 200'000));
  EXPECT_EQ(limit_hit("a.ply", text, {.memory_bytes = 1'000'000}), "memory_bytes");
  EXPECT_EQ(cancelled_early("a.ply", text), Code::cancelled);
}

TEST(PlyLimits, FacesCannotMultiplyPropertiesWithoutBound) {
  const std::string text = ascii(
      "element vertex 3\n" + xyz + numbered("property float p@\n", 500) + "element face 1000\n" +
          index_list + "property float nx\nproperty float ny\nproperty float nz\n",
      repeated(repeated("0 ", 503) + "\n", 3) + numbered("3 0 1 2 @ 1 0\n", 1000));
  EXPECT_EQ(limit_hit("a.ply", text, {.decoded_bytes = 1'000'000}), "decoded_bytes");
}

TEST(PlyBulk, APolygonMayHaveManyCorners) {
  const std::string count = std::to_string(many);
  const std::string text = ascii("element vertex " + count + "\n" + xyz +
                                     "element face 1\nproperty list int int vertex_indices\n",
                                 cog_points(many) + count + numbered(" @", many));
  EXPECT_EQ(first_primitive(load_text("a.ply", text)).triangle_count(), many - 2);
}

TEST(PlyBulk, PropertiesMayBeMany) {
  const Model model =
      load_text("a.ply", ascii("element vertex 1\n" + xyz + numbered("property float p@\n", many),
                               repeated("1 ", many + 3)));
  EXPECT_EQ(first_primitive(model).attributes.size(), many + 1);
}

TEST(PlyBulk, AllMayStandInOneLineAndAtOnePosition) {
  const std::string text =
      ascii("element vertex 100000\n" + xyz + "element face 100000\n" + index_list,
            repeated("1 1 1 ", many) + numbered("3 0 1 @ ", many));
  EXPECT_EQ(first_primitive(load_text("a.ply", text)).triangle_count(), many);
}

TEST(Ply, DamagedFilesLoadOrAreRefused) {
  for (const std::string& file : {textured, binary(false, false), binary(true, true)})
    expect_survives_damage("a.ply", file);
}

}  // namespace
}  // namespace meshkiln::test
