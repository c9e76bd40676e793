// Accessors, attributes, modes and morph targets.

#include <limits>

#include "formats/gltf/fixture.hpp"

namespace meshkiln::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;
using Fault = MalformedColorAccessor::Fault;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
const std::string normalized = "'normalized':true";

std::string mesh_of(const std::string& primitive) {
  return "'meshes':[{'primitives':[{" + primitive + "}]}]";
}

TEST(GltfModes, AllSevenBecomeLists) {
  const GltfFile file = GltfFile().floats("VEC3", std::vector<float>(18));
  const auto read = [&](int mode) {
    const Model model = file.load(
        mesh_of("'attributes':{'POSITION':1},'mode':" + std::to_string(mode)), as_stored());
    std::string text = std::to_string(corners_of(first_primitive(model).topology)) + ":";
    for (const std::uint32_t index : indices_of(model)) text += std::to_string(index);
    return text;
  };
  EXPECT_EQ(read(0), "1:012345");
  EXPECT_EQ(read(1), "2:012345");
  EXPECT_EQ(read(2), "2:011223344550");
  EXPECT_EQ(read(3), "2:0112233445");
  EXPECT_EQ(read(4), "3:012345");
  EXPECT_EQ(read(5), "3:012132234354");
  EXPECT_EQ(read(6), "3:120230340450");
  EXPECT_EQ(file.error(one_mesh("", "'mode':7")).code, Code::invalid_value);
}

TEST(GltfIndices, AllThreeWidthsAreRead) {
  GltfFile file;
  file.bytes("SCALAR", {2, 0, 1}).shorts("SCALAR", {2, 0, 1}).ints("SCALAR", {2, 0, 1});
  for (const std::string accessor : {"1", "2", "3"}) {
    EXPECT_THAT(indices_of(file.load(one_mesh("", "'indices':" + accessor), as_stored())),
                ElementsAre(2, 0, 1));
  }
}

TEST(GltfIndices, OnePastTheLastVertexIsAnError) {
  const Diagnostic error =
      GltfFile().shorts("SCALAR", {0, 1, 3}).error(one_mesh("", "'indices':1"));
  EXPECT_EQ(detail_of<MalformedAccessor>(error).semantic, "indices");
  EXPECT_EQ(error.where.pointer, "/accessors/1");
}

TEST(GltfIndices, LeftoverCornersAreDroppedWithAWarning) {
  const Model model = GltfFile().shorts("SCALAR", {0, 1, 2, 1}).load(one_mesh("", "'indices':1"));
  EXPECT_THAT(indices_of(model), ElementsAre(0, 1, 2));
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::incomplete_face));
}

TEST(GltfPrimitives, OnesWithNothingToDrawAreLeftOut) {
  const Model model =
      GltfFile()
          .floats("VEC3", {})
          .load(
              "'meshes':[{'primitives':[{'attributes':{}},{'attributes':{'POSITION':1}},"
              "{'attributes':{'POSITION':0},'extras':1},{'attributes':{'POSITION':0},'mode':0}]}]");
  ASSERT_EQ(model.scene.meshes[0].primitives.size(), 2U);
  EXPECT_EQ(first_primitive(model).metadata.extras, "1");
  EXPECT_EQ(first_primitive(model).normals().size(), 3U);
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::feature_dropped, Code::feature_dropped));
}

TEST(GltfAccessors, InterleavedDataMayEndWithItsLastValue) {
  // The NaN is padding, which nothing may look at.
  GltfFile file;
  file.view(
      bytes_of<float>({1, 2, 3, 0.1f, 0.2f, nan, 4, 5, 6, 0.3f, 0.4f, nan, 7, 8, 9, 0.5f, 0.6f}),
      "'byteStride':24");
  file.accessor("'bufferView':1,'componentType':5126,'count':3,'type':'VEC3'");
  file.accessor("'bufferView':1,'byteOffset':12,'componentType':5126,'count':3,'type':'VEC2'");
  const Model model = file.load(mesh_of("'attributes':{'TEXCOORD_0':2,'POSITION':1}"), as_stored());
  EXPECT_EQ(first_primitive(model).positions()[1], (Vec3{4, 5, 6}));
  EXPECT_EQ(first_primitive(model).uvs()[2], (Vec2{0.5f, 0.6f}));
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(GltfAccessors, QuantizedDataKeepsItsStorageAndReadsAsFloats) {
  GltfFile file;
  file.shorts("VEC3", {0, 0, 0, 300, 0, 0, 0, 300, 0});
  file.view(bytes_of<std::int8_t>({0, 0, 127, 0, 0, 0, -128, 0, 0, 0, 127, 0}), "'byteStride':4");
  file.accessor("'bufferView':2,'componentType':5120,'count':3,'type':'VEC3'," + normalized);
  const Model model = file.load("'extensionsRequired':['KHR_mesh_quantization']," +
                                mesh_of("'attributes':{'POSITION':1,'NORMAL':2}"));
  const Primitive& primitive = first_primitive(model);
  EXPECT_EQ(primitive.attributes[0].stream.format.type, ComponentType::u16);
  EXPECT_EQ(primitive.positions()[1], (Vec3{300, 0, 0}));
  EXPECT_EQ(primitive.normals()[1], (Vec3{0, 0, -1}));
}

GltfFile sparse_file(const std::string& base, std::uint8_t index) {
  GltfFile file;
  file.view(bytes_of<std::uint8_t>({index})).view(bytes_of<float>({7, 8, 9}));
  return file.accessor(base +
                       "'componentType':5126,'count':3,'type':'VEC3','sparse':{'count':1,'indices':"
                       "{'bufferView':1,'componentType':5121},'values':{'bufferView':2}}");
}

TEST(GltfAccessors, SparseValuesReplaceThoseOfTheViewOrZeros) {
  const std::string mesh = mesh_of("'attributes':{'POSITION':1}");
  const Model over_view = sparse_file("'bufferView':0,", 2).load(mesh, as_stored());
  EXPECT_THAT(to_vector(first_primitive(over_view).positions()),
              ElementsAre(Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{7, 8, 9}));
  const Model over_zeros = sparse_file("", 0).load(mesh, as_stored());
  EXPECT_THAT(to_vector(first_primitive(over_zeros).positions()),
              ElementsAre(Vec3{7, 8, 9}, Vec3{}, Vec3{}));
  EXPECT_EQ(sparse_file("", 3).error(mesh).code, Code::malformed_accessor);
}

TEST(GltfAccessors, ACountThatNoBytesBackAllocatesNothing) {
  const std::string mesh = mesh_of("'attributes':{'POSITION':1}");
  const auto claiming = [](const std::string& members) {
    return GltfFile().accessor(members + ",'componentType':5126,'type':'VEC3'");
  };
  EXPECT_EQ(claiming("'count':100000000").error(mesh).code, Code::malformed_accessor);
  EXPECT_EQ(claiming("'count':100000000,'bufferView':0").error(mesh).code,
            Code::buffer_out_of_bounds);
  EXPECT_EQ(claiming("'count':300").error(mesh, {.limits = {.decoded_bytes = 1000}}).code,
            Code::limit_exceeded);
  EXPECT_EQ(claiming("'count':300").error(mesh, {.limits = {.elements = 299}}).code,
            Code::limit_exceeded);
}

TEST(GltfAccessors, ManyUsesOfOneAccessorCannotMultiplyItWithoutEnd) {
  std::string meshes = "'meshes':[{'primitives':[";
  for (int i = 0; i < 100; ++i) meshes += "{'attributes':{'POSITION':0},'indices':1,'mode':5},";
  meshes.back() = ']';
  const GltfFile file = GltfFile().bytes("SCALAR", std::vector<std::uint8_t>(10'000));
  EXPECT_EQ(file.error(meshes + "}]", {.limits = {.decoded_bytes = 100'000}}).code,
            Code::limit_exceeded);
}

TEST(GltfAccessors, AWrongTypeNamesItsUse) {
  const auto mismatch = detail_of<AccessorTypeMismatch>(
      GltfFile().floats("VEC2", {0, 0, 0, 0, 0, 0}).load(one_mesh("'NORMAL':1")).warnings.at(0));
  EXPECT_EQ(std::tuple(mismatch.semantic, mismatch.accessor, mismatch.found),
            std::tuple("NORMAL", 1U, "VEC2 of floats"));
  const Diagnostic error =
      GltfFile().floats("SCALAR", {0, 1, 2}).error(one_mesh("", "'indices':1"));
  EXPECT_EQ(detail_of<AccessorTypeMismatch>(error).wanted, "SCALAR of unsigned integers");
}

TEST(GltfAttributes, AFaultyOneIsLeftOutWithAWarningThatNamesIt) {
  GltfFile file;
  file.floats("VEC2", {}).floats("VEC2", {0, 1, 2, 3, 4, 5});
  file.accessor("'bufferView':0,'componentType':5126,'count':3,'type':'VEC4'");
  const std::string mesh = one_mesh("'TEXCOORD_0':1,'TEXCOORD_1':2,'NORMAL':9,'TANGENT':3");
  const Model model = file.load(mesh);
  const Primitive& primitive = first_primitive(model);
  EXPECT_THAT(primitive.uvs(0), IsEmpty());
  EXPECT_EQ(primitive.uvs(1)[2], (Vec2{4, 5}));
  EXPECT_EQ(primitive.normals()[0], (Vec3{0, 0, 1}));
  ASSERT_THAT(
      codes_of(model.warnings),
      ElementsAre(Code::malformed_accessor, Code::malformed_accessor, Code::buffer_out_of_bounds));
  EXPECT_EQ(detail_of<MalformedAccessor>(model.warnings[0]).semantic, "TEXCOORD_0");
  EXPECT_EQ(detail_of<MalformedAccessor>(model.warnings[1]).accessor, 9U);
  EXPECT_EQ(file.error(mesh, {.strict = true}).code, Code::malformed_accessor);
}

TEST(GltfPrimitives, AFaultyOneIsLeftOutIfAnotherIsSound) {
  const Model model =
      GltfFile()
          .shorts("SCALAR", {0, 1, 3})
          .load(
              "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]},"
              "{'primitives':[{'attributes':{'POSITION':7}},{'attributes':{'POSITION':0}}]}]");
  EXPECT_THAT(model.scene.meshes[0].primitives, IsEmpty());
  EXPECT_EQ(model.scene.meshes[1].primitives.size(), 1U);
  EXPECT_THAT(codes_of(model.warnings),
              ElementsAre(Code::malformed_accessor, Code::malformed_accessor));
}

TEST(GltfMorphs, FaultyOffsetsAreLeftOutAndNonFiniteOnesAreZero) {
  const Model model =
      GltfFile()
          .floats("VEC3", {1, nan, 3, 0, 0, 0, 0, 0, 0})
          .floats("VEC3", {1, 2, 3})
          .load(one_mesh("", "'targets':[{'POSITION':1},{'POSITION':2}]"), as_stored());
  const std::vector<MorphTarget>& targets = first_primitive(model).targets;
  EXPECT_EQ(targets.at(0).attributes.at(0).stream.view<Vec3>()[0], (Vec3{1, 0, 3}));
  EXPECT_THAT(targets.at(1).attributes, IsEmpty());
  EXPECT_THAT(codes_of(model.warnings),
              ElementsAre(Code::non_finite_value, Code::malformed_accessor));
}

TEST(GltfAccessors, ThePaddingOfMatrixColumnsIsRemoved) {
  std::vector<std::uint8_t> stored;
  for (int i = 0; i < 3; ++i) stored.insert(stored.end(), {1, 2, 0, 0, 3, 4, 0, 0});
  GltfFile file;
  file.view(bytes_of(stored))
      .accessor("'bufferView':1,'componentType':5121,'count':3,'type':'MAT2'");
  const Model model = file.load(one_mesh("'_TURN':1"));
  EXPECT_THAT(to_vector(first_primitive(model).find("_TURN")->stream.view<Vec4>()),
              Each(Vec4{1, 2, 3, 4}));
}

TEST(GltfAttributes, EverySetIsKept) {
  GltfFile file;
  file.floats("VEC2", {0, 1, 2, 3, 4, 5}).floats("VEC4", {1, 0, 0, -1, 1, 0, 0, -1, 1, 0, 0, -1});
  const Model model = file.load(
      one_mesh("'TEXCOORD_11':1,'TEXCOORD_0':1,'COLOR_1':0,'TANGENT':2,'NORMAL':0,'_HEAT':1"));
  const Primitive& primitive = first_primitive(model);
  EXPECT_EQ(primitive.attributes.size(), 7U);
  EXPECT_EQ(primitive.uvs(11)[2], (Vec2{4, 5}));
  EXPECT_EQ(primitive.colors(1)[1], (Vec4{1, 0, 0, 1}));
  EXPECT_EQ(primitive.tangents()[0], (Vec4{1, 0, 0, -1}));
  EXPECT_EQ(primitive.find("_HEAT")->stream.view<Vec2>()[1], (Vec2{2, 3}));
}

TEST(GltfAttributes, NonFinitePositionsAreAnErrorAndUvsAreRepaired) {
  const Diagnostic error = GltfFile()
                               .floats("VEC3", {0, 0, 0, 1, 0, 0, 0, nan, 0})
                               .error(mesh_of("'attributes':{'POSITION':1}"));
  EXPECT_EQ(detail_of<MalformedAccessor>(error).semantic, "POSITION");

  const Model model =
      GltfFile().floats("VEC2", {1, nan, 2, 3, 4, 5}).load(one_mesh("'TEXCOORD_0':1"), as_stored());
  EXPECT_EQ(first_primitive(model).uvs()[0], (Vec2{1, 0}));
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::non_finite_value));
}

TEST(GltfNormals, MissingOnesAreFlatEvenAcrossAGentleFold) {
  GltfFile file;
  file.floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0.1f}).bytes("SCALAR", {0, 1, 2, 2, 1, 3});
  const std::string mesh = mesh_of("'attributes':{'POSITION':1},'indices':2");
  const Model model = file.load(mesh);
  const Primitive& primitive = first_primitive(model);
  const auto up = near(Vec3{0, 0, 1});
  const auto tilted = near(normalize(Vec3{-0.1f, -0.1f, 1}));
  EXPECT_THAT(by_corner(primitive, primitive.normals()),
              ElementsAre(up, up, up, tilted, tilted, tilted));
  EXPECT_EQ(primitive.find(Semantic::normal)->origin, Origin::generated);
  EXPECT_THAT(first_primitive(file.load(mesh, as_stored())).normals(), IsEmpty());
}

TEST(GltfNormals, AuthoredOnesStayAndNonFiniteOnesAreFilled) {
  const Model model =
      GltfFile().floats("VEC3", {0, 2, 0, nan, 0, 0, 0, 2, 0}).load(one_mesh("'NORMAL':1"));
  const Primitive& primitive = first_primitive(model);
  EXPECT_THAT(by_corner(primitive, primitive.normals()),
              ElementsAre(Vec3{0, 2, 0}, Vec3{0, 0, 1}, Vec3{0, 2, 0}));
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::non_finite_value));
}

TEST(GltfColors, ReadAsLinearRgbaWhateverTheirStorage) {
  GltfFile file;
  file.floats("VEC3", {0.2f, 0.4f, 1, 0, 0, 0, 0, 0, -0.0f});
  file.bytes("VEC3", {51, 102, 255, 0, 0, 0, 0, 0, 0}, normalized);
  file.shorts("VEC4", {13107, 26214, 65535, 65535, 0, 0, 0, 0, 0, 0, 0, 0}, normalized);
  for (const std::string accessor : {"1", "2", "3"}) {
    const Model model = file.load(one_mesh("'COLOR_0':" + accessor), as_stored());
    EXPECT_THAT(first_primitive(model).colors()[0], near(Vec4{0.2f, 0.4f, 1, 1}));
    EXPECT_THAT(model.warnings, IsEmpty());
  }
}

TEST(GltfColors, EachFaultIsAnErrorThatNamesTheAccessor) {
  const auto fault = [](const GltfFile& file) {
    const auto detail = detail_of<MalformedColorAccessor>(file.error(one_mesh("'COLOR_0':1")));
    EXPECT_EQ(std::tuple(detail.semantic, detail.accessor), std::tuple("COLOR_0", 1U));
    return detail.fault;
  };
  const std::string floats = "'bufferView':0,'componentType':5126,";
  EXPECT_EQ(fault(GltfFile().floats("VEC3", {1, 1, 1})), Fault::count);
  EXPECT_EQ(fault(GltfFile().accessor(floats + "'count':-3,'type':'VEC3'")), Fault::count);
  EXPECT_EQ(fault(GltfFile().accessor(floats + "'count':3,'type':'VEC4'")), Fault::bounds);
  EXPECT_EQ(fault(GltfFile().floats("VEC2", {1, 1, 1, 1, 1, 1})), Fault::type);
  EXPECT_EQ(fault(GltfFile().bytes("VEC4", std::vector<std::uint8_t>(12))), Fault::type);
  EXPECT_EQ(fault(GltfFile().floats("VEC3", std::vector<float>(9, nan))), Fault::non_finite);
  EXPECT_EQ(fault(GltfFile()), Fault::reference);
  EXPECT_EQ(GltfFile().error(one_mesh("'COLOR_0':-1")).code, Code::invalid_value);
}

TEST(GltfColors, ValuesOutsideTheUnitRangeAreKeptWithAWarning) {
  for (const float value : {1.5f, -0.25f}) {
    const Model model =
        GltfFile().floats("VEC3", {value, 0, 0, 0, 0, 0, 0, 0, 0}).load(one_mesh("'COLOR_0':1"));
    EXPECT_EQ(first_primitive(model).colors()[0].x, value);
    EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::color_out_of_range));
  }
}

TEST(GltfMorphs, HaveNamesWeightsAndATargetInEachPrimitive) {
  const Model model = GltfFile().load(
      "'meshes':[{'extras':{'targetNames':['Smile','Blink'],'mood':null},'weights':[0.25,1],"
      "'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':0},{'TANGENT':0}]},"
      "{'attributes':{'POSITION':0}}]}],'nodes':[{'mesh':0,'weights':[0.5,0]}]",
      as_stored());
  const Mesh& mesh = model.scene.meshes[0];
  ASSERT_EQ(mesh.morphs.size(), 2U);
  EXPECT_EQ(std::tuple(mesh.morphs[0].name, mesh.morphs[0].weight), std::tuple("Smile", 0.25f));
  EXPECT_EQ(mesh.morphs[1].name, "Blink");
  EXPECT_EQ(mesh.metadata.extras, R"({"mood":null})");
  EXPECT_EQ(mesh.primitives[0].targets[1].attributes[0].semantic, Semantic::tangent);
  EXPECT_EQ(mesh.primitives[1].targets.size(), 2U);
  EXPECT_THAT(model.scene.nodes[0].morph_weights, ElementsAre(0.5f, 0));
}

TEST(GltfMorphs, FlatNormalsAreFlatInEachTargetToo) {
  // The target folds the second of two triangles that lie in one plane.
  const Model model = GltfFile()
                          .floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, -1, 0, 0})
                          .shorts("SCALAR", {0, 1, 2, 0, 2, 3})
                          .floats("VEC3", {0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1})
                          .load(
                              "'meshes':[{'primitives':[{'attributes':{'POSITION':1},'indices':2,"
                              "'targets':[{'POSITION':3},{}]}]}]");
  const Primitive& primitive = first_primitive(model);
  const auto offsets = [&](std::size_t target) {
    return by_corner(primitive, primitive.targets.at(target).attributes.back().stream.view<Vec3>());
  };

  const Vec3 turned{1, 0, -1};
  EXPECT_THAT(offsets(0), testing::ElementsAre(Vec3{}, Vec3{}, Vec3{}, turned, turned, turned));
  EXPECT_THAT(offsets(1), testing::Each(Vec3{}));
}

}  // namespace
}  // namespace meshkiln::test
