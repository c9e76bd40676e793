#include <array>
#include <limits>

#include "meshkiln/executor.hpp"
#include "support/bulk.hpp"
#include "support/damage.hpp"

namespace meshkiln::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;

struct Facet {
  std::array<Vec3, 3> corners;
  std::uint16_t word = 0;
};

std::string binary(std::string header, const std::vector<Facet>& facets) {
  header.resize(80, ' ');
  const auto count = static_cast<std::uint32_t>(facets.size());
  header.append(reinterpret_cast<const char*>(&count), 4);
  for (const Facet& facet : facets) {
    header.append(12, '\0').append(reinterpret_cast<const char*>(facet.corners.data()), 36);
    header.append(reinterpret_cast<const char*>(&facet.word), 2);
  }
  return header;
}

constexpr std::array<Vec3, 3> lower{{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}}};
constexpr std::array<Vec3, 3> upper{{{0, 0, 0}, {1, 1, 0}, {0, 1, 0}}};
constexpr std::array<Vec3, 3> wall{{{1, 0, 0}, {0, 0, 0}, {0, 0, -1}}};

const std::string facet =
    "facet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 1 1 0\nendloop\nendfacet\n";

std::vector<Vec3> corners_in(const Model& model) {
  return by_corner(first_primitive(model), first_primitive(model).positions());
}

std::vector<Vec4> facet_colors(const std::string& file) {
  const Model model = load_text("a.stl", file);
  const std::vector<Vec4> all = by_corner(first_primitive(model), first_primitive(model).colors());
  return {all.at(0), all.at(3)};
}

TEST(StlText, EachSolidIsANamedNode) {
  const Model model =
      load_text("a.stl", "solid Left arm\n" + facet + "endsolid Left arm\nsolid\nendsolid\n" +
                             "solid B\n" + facet + facet + "endsolid\n");
  ASSERT_EQ(model.scene.nodes.size(), 2);
  EXPECT_EQ(model.scene.nodes[0].name, "Left arm");
  EXPECT_EQ(model.scene.meshes[1].primitives[0].triangle_count(), 2);
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(StlText, ANamePaddedWithZerosDoesNotMakeTheFileBinary) {
  const Model model =
      load_text("a.stl", "solid part" + std::string(70, '\0') + "\n" + facet + "endsolid\n");
  EXPECT_EQ(model.scene.nodes.at(0).name, "part");
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(StlText, CapitalsCommasAndOneLineLoad) {
  const Model model = load_text(
      "no extension",
      "\xEF\xBB\xBFSOLID x FACET NORMAL nan nan nan OUTER LOOP VERTEX 0 0 0 VERTEX +1,5E+000 0 0 "
      "VERTEX 1 1 0 END LOOP END FACET END SOLID x");
  EXPECT_THAT(corners_in(model), ElementsAre(Vec3{}, Vec3{1.5f, 0, 0}, Vec3{1, 1, 0}));
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(StlText, FaultsCarryTheirLine) {
  const Diagnostic error =
      load_error("a.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 x 0\n");
  EXPECT_EQ(error.code, Code::syntax_error);
  EXPECT_EQ(error.where.line, 4);
  EXPECT_EQ(load_error("a.stl", "solid\n" + facet.substr(0, 43)).code, Code::syntax_error);
  EXPECT_EQ(load_error("a.stl", "<html>Not found</html>").code, Code::unrecognised_content);
  EXPECT_THAT(codes_of(load_text("a.stl", "solid\n" + facet).warnings),
              ElementsAre(Code::syntax_error));
}

TEST(StlBinary, AHeaderMayStartWithSolid) {
  const std::string file = binary("solid facet normal", {{lower}, {upper}});
  for (const std::string& bytes : {file, file + "\r\n"}) {
    const Model model = load_text("a.stl", bytes);
    EXPECT_THAT(indices_of(model), ElementsAre(0, 1, 2, 0, 2, 3));
    EXPECT_THAT(to_vector(first_primitive(model).normals()), Each(near(Vec3{0, 0, 1})));
    EXPECT_EQ(first_primitive(model).find(Semantic::color), nullptr);
  }
}

TEST(StlBinary, TheCreaseAngleDecidesWhichEdgesAreSharp) {
  const std::string file = binary("", {{lower}, {wall}});
  EXPECT_EQ(first_primitive(load_text("a.stl", file)).vertex_count(), 6);
  EXPECT_EQ(first_primitive(load_text("a.stl", file, {.crease_angle = 2})).vertex_count(), 4);
  const Model bare = load_text("a.stl", file, {.fill_normals = false, .materials = false});
  EXPECT_EQ(first_primitive(bare).attributes.size(), 1);
  EXPECT_THAT(bare.scene.materials, IsEmpty());
}

TEST(StlBinary, BothColourConventionsAreRead) {
  EXPECT_THAT(facet_colors(binary("VisCAM", {{lower, 0x801F}, {upper, 0x001F}})),
              ElementsAre(near(Vec4{0, 0, 1, 1}), near(Vec4{1, 1, 1, 1})));
  const std::string magics("COLOR=\0\x80\0\xFF", 10);
  const auto green = near(Vec4{0, 0.21586f, 0, 1});
  EXPECT_THAT(facet_colors(binary(magics, {{lower, 0x001F}, {upper, 0x8000}})),
              ElementsAre(near(Vec4{1, 0, 0, 1}), green));
  EXPECT_THAT(facet_colors(binary(magics, {{lower}, {upper}})), Each(green));
}

TEST(StlBinary, TheCountIsCheckedAgainstTheBytes) {
  std::string file = binary("", {{lower}, {upper}});
  const Diagnostic error = load_error("a.stl", file.replace(80, 4, "\xFF\xFF\xFF\0", 4));
  EXPECT_EQ(detail_of<Truncated>(error).present, 100);
  const Model streamed = load_text("a.stl", file.replace(80, 4, 4, '\0'));
  EXPECT_EQ(first_primitive(streamed).triangle_count(), 2);
  EXPECT_THAT(codes_of(streamed.warnings), ElementsAre(Code::value_repaired));
  EXPECT_EQ(load_error("a.stl", file, {.limits = {.elements = 5}}).code, Code::limit_exceeded);
}

TEST(StlBinary, AFacetThatIsNotFiniteIsDropped) {
  Facet bad{upper};
  bad.corners[1].x = std::numeric_limits<float>::quiet_NaN();
  const Model model = load_text("a.stl", binary("", {{lower}, bad}));
  EXPECT_THAT(corners_in(model), testing::ElementsAreArray(lower));
  ASSERT_THAT(codes_of(model.warnings), ElementsAre(Code::non_finite_value));
  EXPECT_EQ(model.warnings[0].where.offset, 134);
}

TEST(StlBinary, ALargeMeshIsWeldedAcrossItsRuns) {
  std::vector<Facet> facets;
  std::vector<Vec3> corners;
  for (int i = 0; i < 2 * 50 * 250; ++i) {
    const int row = i / 100;
    Facet& added = facets.emplace_back(Facet{i % 2 == 0 ? lower : upper});
    for (Vec3& corner : added.corners)
      corners.push_back(corner += {static_cast<float>(i / 2 % 50), static_cast<float>(row), 0});
  }
  const ThreadExecutor threads(3);
  const Model model = load_text("a.stl", binary("", facets), {.executor = &threads});
  EXPECT_EQ(first_primitive(model).vertex_count(), 51 * 251);
  EXPECT_EQ(corners_in(model), corners);
}

TEST(StlLimits, ElementsNodesAndMemoryAreBounded) {
  const std::string text = "solid\n" + repeated(facet, 1000) + "endsolid\n";
  EXPECT_EQ(limit_hit("a.stl", text, {.elements = 2999}), "elements");
  EXPECT_EQ(limit_hit("a.stl", binary("", {{lower}, {upper}}), {.elements = 5}), "elements");
  EXPECT_EQ(limit_hit("a.stl", text + text + text, {.nodes = 2}), "nodes");
  EXPECT_EQ(limit_hit("a.stl", text, {.memory_bytes = 30'000}), "memory_bytes");
  EXPECT_EQ(load_text("a.stl", text + "solid\nendsolid", {.limits = {.elements = 3000, .nodes = 1}})
                .scene.nodes.size(),
            1);
}

TEST(StlLimits, LongTextIsRefusedOrCancelledBeforeItsEnd) {
  const std::string text = "solid\n" + repeated(facet, 20'000) + "facet vertex broken";
  EXPECT_EQ(limit_hit("a.stl", text, {.elements = 100}), "elements");
  EXPECT_EQ(cancelled_early("a.stl", text), Code::cancelled);
}

TEST(StlBulk, AllMayStandInOneLineAndAtOnePosition) {
  const std::string point = "facet normal 0 0 0 vertex 1 1 1 vertex 1 1 1 vertex 1 1 1 endloop ";
  const Model model = load_text("a.stl", "solid a " + repeated(point, many) + "endsolid");
  EXPECT_EQ(first_primitive(model).triangle_count(), many);
}

TEST(StlBulk, SolidsMayShareOneName) {
  EXPECT_EQ(
      load_text("a.stl", repeated("solid a\n" + facet + "endsolid\n", 20'000)).scene.nodes.size(),
      20'000);
}

TEST(Stl, DamagedFilesLoadOrAreRefused) {
  expect_survives_damage("a.stl", "solid a\n" + facet + facet + "endsolid\n");
  expect_survives_damage("a.stl", binary("COLOR=abcd", {{lower, 5}, {upper}, {wall, 0x8000}}));
}

}  // namespace
}  // namespace meshkiln::test
