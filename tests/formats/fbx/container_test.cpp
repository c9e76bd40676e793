#include <algorithm>
#include <random>

#include "binary_writer.hpp"
#include "fixture.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/save.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A row of triangles in centimetres, with enough numbers to fill whole blocks.
std::string binary_strip(BinaryStyle style, int triangles = 100) {
  std::vector<double> positions;
  std::vector<std::int32_t> corners;
  std::vector<double> uvs;
  for (int i = 0; i < triangles; ++i) {
    const double x = 100.0 * i;
    positions.insert(positions.end(), {x, 0, 0, x + 100, 0, 0, x, 100, 0});
    corners.insert(corners.end(), {3 * i, 3 * i + 1, ~(3 * i + 2)});
    uvs.insert(uvs.end(), {x, 0, x, 0.25, x, 1});
  }
  const bool is_old = style.version < 7000;
  BinaryWriter out(style);
  out.begin("Objects").begin("Model");
  if (!is_old) out.id(-5);
  out.text("Strip\0\1Model"sv).text("Mesh");
  if (!is_old)
    out.end().begin("Geometry").id(std::int64_t{1} << 40).text("\0\1Geometry"sv).text("Mesh");
  out.begin("Vertices").reals(positions).end();
  out.begin("PolygonVertexIndex").integers(corners).end();
  out.begin("LayerElementUV").begin("MappingInformationType").text("ByPolygonVertex").end();
  out.begin("UV").reals(uvs).end().end();
  out.end().end().begin("Connections");
  if (!is_old) out.begin("C").text("OO").id(std::int64_t{1} << 40).id(-5).end();
  return out.end().finish();
}

std::string text_triangle() {
  Fbx file;
  file.mesh("Tri", triangle());
  return file.text();
}

std::uint64_t line_of(const std::string& text, const std::string& part) {
  return 1 + std::count(text.begin(), text.begin() + std::ptrdiff_t(text.find(part)), '\n');
}

TEST(FbxContainers, EveryBinaryVariantGivesTheSameMesh) {
  for (const std::uint32_t version : {6100, 7100, 7400, 7500, 7700}) {
    for (const int variant : {0, 1, 2, 3}) {
      SCOPED_TRACE(std::to_string(version) + " variant " + std::to_string(variant));
      const Model model =
          load_text("strip.bin", binary_strip({version, (variant & 1) != 0, (variant & 2) != 0}));

      const Primitive& primitive = first_primitive(model);
      EXPECT_EQ(model.format, "fbx");
      EXPECT_EQ(model.scene.source.version, std::to_string(version));
      ASSERT_EQ(primitive.triangle_count(), 100);
      EXPECT_EQ(world_corners(model.scene, "Strip")[298], (Vec3{100, 0, 0}));
      EXPECT_EQ(by_corner(primitive, primitive.uvs())[151], (Vec2{5000, 0.75f}));
      EXPECT_THAT(model.warnings, IsEmpty());
    }
  }
}

TEST(FbxContainers, ARecordWithoutChildrenMayLeaveItsEndAtZero) {
  std::string file = binary_strip({});
  file.replace(file.find("Vertices") - 13, 4, 4, '\0');

  EXPECT_EQ(first_primitive(load_text("a.fbx", file)).triangle_count(), 100);
}

TEST(FbxContainers, TextLoadsHoweverItWasSaved) {
  const std::string text = text_triangle();
  std::string wide = "\xff\xfe";
  for (const char c : text) wide += {c, '\0'};
  for (const std::string& variant :
       {replaced_all(text, "\n", "\r\n"), replaced_all(text, "\n", "\r"), "\xef\xbb\xbf" + text,
        wide, replaced_all(text, "\n", " ; a comment with } and \"\n"),
        replaced_all(text, ",", " ,\n\t"), text.substr(text.find("FBXHeader")), text + '\0'}) {
    const Model model = load_text("a.fbx", variant);
    EXPECT_THAT(world_corners(model.scene, "Tri"),
                ElementsAre(Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{0, 1, 0}));
    EXPECT_THAT(model.warnings, IsEmpty());
  }
}

TEST(FbxContainers, ArraysReadEverySpellingOfANumber) {
  std::mt19937 random(5);
  std::vector<std::string> numbers{"-0", "+1", ".5", "2.", "1e-3", "1.5E+2", "123456789.25", "007"};
  while (numbers.size() < 900) {
    std::string number =
        (random() % 2 == 0 ? "-" : "") + std::to_string(random() % 1000 / 100) + ".";
    for (std::size_t digits = 1 + random() % 30; digits > 0; --digits)
      number += char('0' + random() % 10);
    numbers.push_back(number);
  }
  std::string list = numbers[0];
  std::string corners = "0";
  for (std::size_t i = 1; i < numbers.size(); ++i) list += "," + numbers[i];
  for (int i = 1; i < 300; ++i) corners += "," + std::to_string(i % 3 == 2 ? ~i : i);
  Fbx file;
  file.mesh("A", array("Vertices", list) + array("PolygonVertexIndex", corners));

  const std::vector<Vec3> found = world_corners(file.load().scene, "A");
  const auto at = [&](std::size_t i) { return static_cast<float>(std::stod(numbers[i])); };
  ASSERT_EQ(found.size(), 300);
  for (std::size_t i = 0; i < 300; ++i)
    EXPECT_EQ(found[i], (Vec3{at(3 * i), at(3 * i + 1), at(3 * i + 2)}));
}

TEST(FbxContainers, NamesAreUnescapedAndKeepTheirColons) {
  Fbx file;
  file.model("rig::Say &quot;hi&quot; & go");
  file.model("Caf\xe9");

  const Scene scene = file.load().scene;
  EXPECT_EQ(scene.nodes[0].name, "rig::Say \"hi\" & go");
  EXPECT_EQ(scene.nodes[1].name, "Caf\xc3\xa9");
}

TEST(FbxContainers, AnOldVersionIsRefusedWithWhatToDo) {
  for (const std::string& file :
       {binary_strip({.version = 5800}), std::string("; FBX 5.8.0 project file\nnot parsed {")}) {
    const Diagnostic error = load_error("a.fbx", file);
    EXPECT_EQ(detail_of<UnsupportedVersion>(error).version, "5800");
    EXPECT_THAT(error.hint, HasSubstr("export it again"));
  }
}

TEST(FbxContainers, AHeaderWhoseZerosBecameSpacesIsDamaged) {
  std::string file = binary_strip({.version = 7400});
  std::ranges::replace(file, '\0', ' ');
  const Diagnostic error = load_error("a.fbx", file);

  EXPECT_EQ(error.code, Code::corrupt_data);
  EXPECT_EQ(error.message, "the FBX header is damaged");
  EXPECT_EQ(load_error("a.fbx", binary_strip({.version = 8000})).code, Code::unsupported_version);
}

TEST(FbxContainers, OtherContentIsNotMistakenForABrokenFile) {
  EXPECT_EQ(load_error("a.fbx", "<html>Not found</html>").code, Code::unrecognised_content);
}

TEST(FbxContainers, ABadNumberIsAnErrorOnItsLine) {
  for (const auto& [good, bad] : {std::pair("1,0,0,", "1,0x,0,"), std::pair(",100", ",1.0.0")}) {
    const std::string text = replaced_all(text_triangle(), good, bad);
    const Diagnostic error = load_error("a.fbx", text);
    EXPECT_EQ(error.code, Code::syntax_error);
    EXPECT_EQ(error.where.line, line_of(text, bad));
  }
}

TEST(FbxContainers, AnOverstatedArrayCountIsAWarningAndAllocatesNothing) {
  for (const char* count : {"*4000000000000", "*10"}) {
    const std::string text = replaced_all(text_triangle(), "*9", count);
    const Model model = load_text("a.fbx", text);
    EXPECT_EQ(first_primitive(model).triangle_count(), 1);
    ASSERT_THAT(codes_of(model.warnings), ElementsAre(Code::value_repaired));
    EXPECT_EQ(model.warnings[0].where.line, line_of(text, "Vertices"));
  }
}

TEST(FbxContainers, AnArrayWithMoreNumbersThanItDeclaresIsRefused) {
  const std::string text = replaced(text_triangle(), "1,0,0,", "1,5,0,0,");
  const Diagnostic error = load_error("a.fbx", text);

  EXPECT_EQ(error.code, Code::corrupt_data);
  EXPECT_EQ(error.message, "the array 'Vertices' declares 9 numbers and holds 10");
  EXPECT_THAT(error.hint, HasSubstr("decimal commas"));
  EXPECT_EQ(error.where.line, line_of(text, "Vertices"));
}

TEST(FbxContainers, ABinaryCountThatTheBytesDoNotBackIsAnError) {
  std::string file = binary_strip({.deflated = true});
  const std::size_t name = file.find("Vertices");
  file.replace(name + 9, 4, "\xff\xff\xff\x7f");

  const Diagnostic error = load_error("a.fbx", file);
  EXPECT_EQ(error.code, Code::corrupt_data);
  EXPECT_EQ(error.where.offset, name);
}

TEST(FbxContainers, LimitsAreKept) {
  const auto limit_hit = [](const std::string& file, const Limits& limits) {
    return detail_of<LimitExceeded>(load_error("a.fbx", file, {.limits = limits})).limit;
  };
  const std::string strip = binary_strip({.deflated = true});
  EXPECT_EQ(limit_hit(strip, {.decoded_bytes = 1000}), "decoded_bytes");
  EXPECT_EQ(limit_hit(strip, {.elements = 299}), "elements");
  EXPECT_EQ(limit_hit(strip, {.nodes = 0}), "nodes");
  EXPECT_EQ(limit_hit(strip, {.nesting = 2}), "nesting");
  std::string deep = text_triangle();
  for (int i = 0; i < 100000; ++i) deep += "A: {";
  EXPECT_EQ(limit_hit(deep, {}), "nesting");
}

TEST(FbxContainers, EveryTruncationIsALocatedError) {
  const std::string text = text_triangle();
  for (const std::string& whole :
       {binary_strip({7400, false, true}, 2), binary_strip({7500, true, false}, 2),
        binary_strip({6100}, 2), text.substr(0, text.size() - 1)}) {
    for (std::size_t size = 1; size < whole.size(); ++size) {
      const Diagnostic error = load_error("a.fbx", whole.substr(0, size));
      EXPECT_TRUE(error.where.offset || error.where.line != 0) << size << ": " << error;
    }
  }
}

TEST(FbxContainers, FlippedBytesGiveAValidSceneOrALocatedError) {
  std::mt19937 random(7);
  int errors = 0;
  for (const auto& [whole, rounds] :
       {std::pair(binary_strip({7400, false, true}, 3), 500),
        std::pair(binary_strip({7500}, 3), 500), std::pair(text_triangle(), 500),
        std::pair(read_file(source_path("samples/robot.fbx")), 30)}) {
    for (int round = 0; round < rounds; ++round) {
      std::string file = whole;
      for (int flip = 0; flip <= round % 3; ++flip) {
        file[random() % file.size()] ^= static_cast<char>(1 << random() % 8);
      }
      const Result<Model> model = try_load({{"a.fbx", file}});
      if (model) continue;
      ++errors;
      EXPECT_NE(model.error().code, Code::internal_error) << model.error();
      EXPECT_TRUE(model.error().where.offset || model.error().where.line != 0) << model.error();
    }
  }
  EXPECT_GT(errors, 300);
}

TEST(FbxContainers, TheResultDoesNotDependOnThreads) {
  const ThreadExecutor one(1);
  const ThreadExecutor many(5);
  for (const std::string& file :
       {binary_strip({}, 10000), read_file(source_path("samples/robot.fbx"))}) {
    const auto glb = [&](const Executor& executor) {
      const Model model = load_text("a.fbx", file, {.executor = &executor});
      return std::string(as_text(value_of(to_glb(model.scene)).bytes.span()));
    };
    EXPECT_TRUE(glb(one) == glb(many));
  }
}

TEST(FbxContainers, ProgressCanCancel) {
  const LoadOptions options{.progress = [](float done) { return done < 0.5f; }};
  EXPECT_EQ(load_error("a.fbx", text_triangle(), options).code, Code::cancelled);
}

TEST(FbxObjects, TemplatesGiveDefaultsAndTheLaterOfTwoPropertiesCounts) {
  Fbx file;
  file.definitions = R"(ObjectType: "Model" { PropertyTemplate: "FbxNode" { Properties70: {)" +
                     property("Lcl Scaling", "2,2,2") + "} } }\n";
  file.model("A", property("Lcl Translation", "1,0,0") + property("Lcl Translation", "5,0,0"));

  EXPECT_EQ(file.load().scene.nodes[0].transform,
            (Transform{.translation = {5, 0, 0}, .scale = {2, 2, 2}}));
}

TEST(FbxObjects, UserPropertiesVisibilityAndTheGeneratorAreKept) {
  Fbx file;
  file.header = "Creator: \"Modeller 2\"\n";
  file.model("A", property("Visibility", "0") + R"(
      P: "health", "Integer", "", "A+U",7,0,10
      P: "tag", "KString", "", "U", "door&lf;red"
      P: "solid", "Bool", "", "A+U",1
      P: "wind", "Vector", "", "A+U",0.5,0,1
      P: "size", "Enum", "", "A+U",1, "S~M~L"
      P: "currentUVSet", "KString", "", "U", "map1"
  )");

  const Scene scene = file.load().scene;
  EXPECT_FALSE(scene.nodes[0].visible);
  EXPECT_EQ(scene.nodes[0].metadata.extras,
            R"({"health":7,"tag":"door\u000ared","solid":true,"wind":[0.5,0,1],"size":"M"})");
  EXPECT_EQ(scene.source.generator, "Modeller 2");
  EXPECT_TRUE(scene.source.states_space);
}

TEST(FbxObjects, ALodGroupShowsItsFirstLevelWhicheverTheExporterShowed) {
  Fbx file;
  const int low = file.mesh("Low", triangle(), "", -1);
  const int group = file.add("Model", "Tree", "LodGroup", "", "", 0);
  file.add("NodeAttribute", "", "LodGroup", "", "", group);
  file.mesh("High", fold(), property("Visibility", "0"), group);
  file.connect(low, group);

  const Scene scene = file.load().scene;
  EXPECT_THAT(scene[node_named(scene, "Tree")].children,
              ElementsAre(node_named(scene, "High"), node_named(scene, "Low")));
  EXPECT_TRUE(scene[node_named(scene, "High")].visible);
  EXPECT_EQ(scene[node_named(scene, "High")].lod_level, 0);
  EXPECT_FALSE(scene[node_named(scene, "Low")].visible);
  EXPECT_EQ(scene[node_named(scene, "Low")].lod_level, 1);
}

TEST(FbxObjects, WhatIsLeftOutIsNamedAndTheRestLoads) {
  Fbx file;
  const int model = file.mesh("Tri", triangle());
  file.add("Geometry", "", "NurbsSurface", "", "", file.model("Vase"));
  file.add("Constraint", "Aim", "Aim", "");
  file.add("Deformer", "Cache", "VertexCacheDeformer", "", "", model + 1);

  const Model loaded = file.load();
  std::vector<std::string> features;
  for (const Diagnostic& warning : loaded.warnings) {
    features.push_back(detail_of<FeatureDropped>(warning).feature);
  }
  EXPECT_THAT(features,
              ElementsAre(HasSubstr("NURBS"), HasSubstr("constraint"), HasSubstr("cache")));
  EXPECT_EQ(first_primitive(loaded).triangle_count(), 1);
}

TEST(FbxObjects, AModelThatIsItsOwnAncestorIsAnError) {
  Fbx file;
  const int first = file.model("A", "", -1);
  file.connect(first, file.model("B", "", first));

  EXPECT_EQ(load_error("a.fbx", file.text()).code, Code::invalid_hierarchy);
}

}  // namespace
}  // namespace meshkiln::test
