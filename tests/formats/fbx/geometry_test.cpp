#include <tuple>

#include "fixture.hpp"
#include "meshkiln/pose.hpp"

namespace meshkiln::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::FloatEq;
using testing::IsEmpty;
using testing::SizeIs;

Model load_mesh(const std::string& records, const std::string& properties = "",
                const LoadOptions& options = {}) {
  Fbx file;
  file.mesh("Mesh", records, properties);
  return file.load(options);
}

std::vector<Vec3> corner_normals(const Model& model) {
  return by_corner(first_primitive(model), first_primitive(model).normals());
}

TEST(FbxGeometry, EveryMappingAndReferenceModeReachesTheRightCorners) {
  using Case = std::tuple<std::string, std::string, std::vector<float>>;
  const std::string values = array("UV", "0,1, 1,1, 2,1, 3,1, 4,1, 5,1");
  for (const auto& [mapping, indices, expected] : {
           Case{"ByPolygonVertex", "", {0, 1, 2, 3, 4, 5}},
           Case{"ByPolygonVertex", "5,4,3,2,1,0", {5, 4, 3, 2, 1, 0}},
           Case{"ByVertice", "", {0, 1, 2, 0, 2, 3}},
           Case{"ByControlPoint", "3,2,1,0", {3, 2, 1, 3, 1, 0}},
           Case{"ByPolygon", "4,2", {4, 4, 4, 2, 2, 2}},
           Case{"AllSame", "3", {3, 3, 3, 3, 3, 3}},
           Case{"AllSame", "", {0, 0, 0, 0, 0, 0}},
           Case{"", "", {0, 1, 2, 3, 4, 5}},
       }) {
    SCOPED_TRACE(mapping);
    const Model model =
        load_mesh(fold() + (indices.empty() ? element("UV", mapping, "Direct", values)
                                            : element("UV", mapping, "IndexToDirect",
                                                      values + array("UVIndex", indices))));

    std::vector<float> found;
    const Primitive& primitive = first_primitive(model);
    for (const Vec2 uv : by_corner(primitive, primitive.uvs())) found.push_back(uv.x + uv.y);
    EXPECT_THAT(found, ElementsAreArray(expected));
    EXPECT_THAT(model.warnings, IsEmpty());
  }
}

TEST(FbxGeometry, AllUvAndColourSetsAreKeptInTheOrderOfTheirNumbers) {
  const auto set = [](const std::string& head, const std::string& name, const std::string& values) {
    return head + " { Name: \"" + name + "\" MappingInformationType: \"AllSame\" " + values + "}\n";
  };
  const Model model = load_mesh(triangle() + set("LayerElementUV: 1", "light", array("UV", "2,1")) +
                                set("LayerElementUV: 0", "main", array("UV", "1,1")) +
                                set("LayerElementColor: 0", "tint", array("Colors", "1,0,0,0.5")) +
                                set("LayerElementColor: 1", "wind", array("Colors", "0,1,0,1")));

  const Primitive& primitive = first_primitive(model);
  EXPECT_EQ(primitive.uvs(0)[0], (Vec2{1, 0}));
  EXPECT_EQ(primitive.uvs(1)[0], (Vec2{2, 0}));
  EXPECT_EQ(primitive.colors(0)[0], (Vec4{1, 0, 0, 0.5f}));
  EXPECT_EQ(primitive.colors(1)[0], (Vec4{0, 1, 0, 1}));
  EXPECT_EQ(primitive.find(Semantic::uv, 1)->name, "light");
}

TEST(FbxGeometry, APolygonThatIsAHoleMovesToAHiddenChild) {
  const Model model =
      load_mesh(fold() + element("Hole", "ByPolygon", "Direct", array("Hole", "1,0")));

  EXPECT_THAT(world_corners(model.scene, "Mesh"),
              ElementsAre(Vec3{0, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}));
  EXPECT_THAT(world_corners(model.scene, "Mesh.holes"),
              ElementsAre(Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{0, 1, 0}));
  EXPECT_TRUE(model.scene[node_named(model.scene, "Mesh")].visible);
  EXPECT_FALSE(model.scene[node_named(model.scene, "Mesh.holes")].visible);
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(FbxGeometry, ColoursBecomeLinearButAlphaStays) {
  const std::string mesh =
      triangle() + element("Color", "AllSame", "Direct", array("Colors", "0.5,0.2,1,0.5"));
  EXPECT_THAT(first_primitive(load_mesh(mesh)).colors()[2],
              near(Vec4{0.214041f, 0.033105f, 1, 0.5f}));
  EXPECT_EQ(
      first_primitive(load_mesh(mesh, "", {.vertex_colors = VertexColors::linear})).colors()[2],
      (Vec4{0.5f, 0.2f, 1, 0.5f}));
  EXPECT_TRUE(
      first_primitive(load_mesh(mesh, "", {.vertex_colors = VertexColors::drop})).colors().empty());
}

TEST(FbxGeometry, ATangentsSignComesFromItsBinormalOrElseFromItsW) {
  const std::string base =
      triangle() + element("Normal", "AllSame", "Direct", array("Normals", "0,0,1"));
  const std::string along_x = array("Tangents", "1,0,0, 1,0,0, 1,0,0");
  for (const std::string& records :
       {element("Tangent", "ByPolygonVertex", "Direct", along_x) +
            element("Binormal", "ByVertice", "Direct", array("Binormals", "0,1,0, 0,-1,0, 0,1,0")),
        element("Tangent", "ByPolygonVertex", "Direct", along_x + array("TangentsW", "1,-1,1"))}) {
    const Model model = load_mesh(base + records);
    EXPECT_THAT(by_corner(first_primitive(model), first_primitive(model).tangents()),
                ElementsAre(Vec4{1, 0, 0, 1}, Vec4{1, 0, 0, -1}, Vec4{1, 0, 0, 1}));
  }
}

TEST(FbxGeometry, SmoothingDecidesMissingNormals) {
  const auto groups = [](const std::string& masks) {
    return element("Smoothing", "ByPolygon", "Direct", array("Smoothing", masks));
  };
  const auto edges = [](const std::string& smooth) {
    return array("Edges", "0,1,2,4,5") +
           element("Smoothing", "ByEdge", "Direct", array("Smoothing", smooth));
  };
  const Vec3 between = normalize(Vec3{1, 0, 1});
  EXPECT_THAT(corner_normals(load_mesh(fold() + groups("3,6")))[0], near(between));
  EXPECT_THAT(corner_normals(load_mesh(fold() + edges("0,0,1,0,0")))[0], near(between));

  const LoadOptions all_smooth{.crease_angle = 3};
  for (const std::string& hard : {groups("1,2"), groups("0,0"), edges("1,1,0,1,1")}) {
    EXPECT_THAT(corner_normals(load_mesh(fold() + hard, "", all_smooth))[0], near(Vec3{0, 0, 1}));
  }
  EXPECT_THAT(corner_normals(load_mesh(fold(), "", all_smooth))[0], near(between));
  EXPECT_THAT(first_primitive(load_mesh(fold(), "", {.fill_normals = false})).normals(), IsEmpty());
}

TEST(FbxGeometry, AConcavePolygonIsFilledWithinItsOutline) {
  const Model model = load_mesh(array("Vertices", "2,1,0, 1,1,0, 1,2,0, 0,2,0, 0,0,0, 2,0,0") +
                                array("PolygonVertexIndex", "0,1,2,3,4,-6"));

  const std::vector<Vec3> p = world_corners(model.scene, "Mesh");
  float area = 0;
  for (std::size_t i = 0; i < p.size(); i += 3) {
    area += length(cross(p[i + 1] - p[i], p[i + 2] - p[i])) / 2;
  }
  EXPECT_THAT(area, FloatEq(3));
}

TEST(FbxGeometry, LinesComeFromLineGeometryAndFromShortPolygons) {
  Fbx file;
  const std::string points = "0,0,0, 1,0,0, 0,1,0, 0,0,1";
  file.add("Geometry", "", "Line", "",
           array("Points", points) + array("PointsIndex", "0,1,-3,0,-4"), file.model("Wire"));
  file.mesh("Loose", array("Vertices", points) + array("PolygonVertexIndex", "0,1,-3, 0,-4, -2"));

  const Scene scene = file.load().scene;
  ASSERT_THAT(scene.meshes, SizeIs(2));
  EXPECT_EQ(scene.meshes[0].primitives[0].topology, Topology::lines);
  EXPECT_THAT(to_vector(scene.meshes[0].primitives[0].indices()), ElementsAre(0, 1, 1, 2, 0, 3));
  ASSERT_THAT(scene.meshes[1].primitives, SizeIs(3));
  EXPECT_EQ(scene.meshes[1].primitives[1].topology, Topology::lines);
  EXPECT_EQ(scene.meshes[1].primitives[2].topology, Topology::points);
}

TEST(FbxGeometry, BadCornersAndIndicesAreDroppedAndReported) {
  const Model model = load_mesh(array("Vertices", "0,0,0, 1,0,0, 0,1,0, 1.#INF,0,0") +
                                array("PolygonVertexIndex", "0,1,9,3,2") +
                                element("UV", "ByPolygonVertex", "IndexToDirect",
                                        array("UV", "0,1, 1,1") + array("UVIndex", "0,1,0,0,7")));

  EXPECT_THAT(world_corners(model.scene, "Mesh"),
              ElementsAre(Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{0, 1, 0}));
  EXPECT_THAT(codes_of(model.warnings),
              testing::UnorderedElementsAre(Code::face_index_out_of_range, Code::non_finite_value,
                                            Code::attribute_index_out_of_range));
}

TEST(FbxGeometry, AMirrorThatIsBakedKeepsFacesAndNormalsOutward) {
  const Model model =
      load_mesh(triangle() + element("Normal", "AllSame", "Direct", array("Normals", "0,0,1")),
                property("GeometricScaling", "2,1,-3"));

  const std::vector<Vec3> p = world_corners(model.scene, "Mesh");
  EXPECT_THAT(cross(p[1] - p[0], p[2] - p[0]), near(Vec3{0, 0, -2}));
  EXPECT_THAT(corner_normals(model), Each(near(Vec3{0, 0, -1})));
}

TEST(FbxInstances, AMeshIsStoredOnceAndEachInstanceKeepsItsMaterials) {
  Fbx file;
  const int first = file.mesh(
      "A", fold() + element("Material", "ByPolygon", "IndexToDirect", array("Materials", "1,0")));
  const int second = file.model("B");
  file.connect(first + 1, second);
  file.connect(file.add("Material", "Red", "", "", "", first), second);
  file.add("Material", "Green", "", "", "", first);
  file.add("Material", "Blue", "", "", "", second);

  const Scene scene = file.load().scene;
  ASSERT_THAT(scene.meshes, SizeIs(1));
  const auto assigned = [&](std::size_t node, std::size_t primitive) {
    return scene[material_of(scene, scene.nodes[node], primitive)].name;
  };
  EXPECT_THAT((std::array{assigned(0, 0), assigned(0, 1), assigned(1, 0), assigned(1, 1)}),
              ElementsAre("Red", "Green", "Red", "Blue"));
  EXPECT_EQ(world_corners(scene, "A")[2], (Vec3{0, 0, 1}));
}

TEST(FbxInstances, DifferentGeometricTransformsStillShareTheMesh) {
  Fbx file;
  const int first = file.mesh("A", triangle());
  file.connect(first + 1, file.model("B", property("GeometricTranslation", "0,0,4")));

  const Scene scene = file.load().scene;
  EXPECT_THAT(scene.meshes, SizeIs(1));
  EXPECT_THAT(scene.nodes, SizeIs(3));
  EXPECT_EQ(world_corners(scene, "A")[1], (Vec3{1, 0, 0}));
  EXPECT_EQ(world_corners(scene, "B")[1], (Vec3{1, 0, 4}));
}

TEST(FbxInstances, Version6RepeatsTheGeometryUnderOneName) {
  const std::string body = R"(", "Mesh" { Vertices: 0,0,0,1,0,0,0,1,0
      PolygonVertexIndex: 0,1,-3 NodeAttributeName: "Geometry::Tri" })";
  const Scene scene =
      load_text("a.fbx", old_fbx("Model: \"Model::A" + body + "\nModel: \"Model::B" + body, ""))
          .scene;

  EXPECT_THAT(scene.meshes, SizeIs(1));
  EXPECT_EQ(scene.nodes.at(1).mesh, MeshIndex(0));
}

std::string moved_by(const std::string& offset) {
  return array("Transform", "1,0,0,0, 0,1,0,0, 0,0,1,0, " + offset + ",1");
}

TEST(FbxSkins, VerticesFollowTheirJointsFromTheBindPoseAndTheRestFollowTheMesh) {
  Fbx file;
  file.settings = "";
  const int mesh = file.mesh("Mesh", triangle(), property("Lcl Translation", "0,0,300"));
  const int skin = file.add("Deformer", "", "Skin", "", "", mesh + 1);
  const int cluster =
      file.add("Deformer", "", "Cluster", "",
               array("Indexes", "0,1") + array("Weights", "1,0.5") + moved_by("0,-100,0"), skin);
  file.connect(file.model("Bone", property("Lcl Translation", "0,100,0") +
                                      property("Lcl Rotation", "0,0,90")),
               cluster);

  EXPECT_THAT(world_corners(file.load().scene, "Mesh"),
              ElementsAre(near(Vec3{1, 1, 0}), near(Vec3{1, 1.01f, 0}), near(Vec3{0, 0.01f, 3})));
}

TEST(FbxSkins, AWeightThatRoundingMadeNegativeIsNoWarning) {
  const auto warnings_of = [](const std::string& weights) {
    Fbx file;
    const int skin = file.add("Deformer", "", "Skin", "", "", file.mesh("Mesh", triangle()) + 1);
    const std::string cluster =
        array("Indexes", "0,1") + array("Weights", weights) + moved_by("0,0,0");
    file.connect(file.model("Bone", ""), file.add("Deformer", "", "Cluster", "", cluster, skin));
    return codes_of(file.load().warnings);
  };
  EXPECT_THAT(warnings_of("1,-3e-8"), testing::IsEmpty());
  EXPECT_THAT(warnings_of("1,-0.1"), ElementsAre(Code::value_repaired));
}

TEST(FbxSkins, AClusterWithoutABindMatrixIsBoundAsItRests) {
  Fbx file;
  const int skin = file.add("Deformer", "", "Skin", "", "", file.mesh("Mesh", triangle()) + 1);
  file.connect(
      file.model("Bone", property("Lcl Translation", "0,5,0")),
      file.add("Deformer", "", "Cluster", "", array("Indexes", "1") + array("Weights", "1"), skin));

  const Model model = file.load();
  EXPECT_THAT(world_corners(model.scene, "Mesh")[1], near(Vec3{1, 0, 0}));
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::value_repaired));
}

TEST(FbxSkins, EveryInfluenceIsKeptHeaviestFirst) {
  Fbx file;
  const int skin = file.add("Deformer", "", "Skin", "", "SkinningType: \"DualQuaternion\"\n",
                            file.mesh("Mesh", triangle()) + 1);
  for (int i = 1; i <= 6; ++i) {
    const std::string n = std::to_string(i);
    const std::string records =
        array("Indexes", "0,1,2") + array("Weights", n + ",1,1") + moved_by("0,0,0");
    const int cluster = file.add("Deformer", "", "Cluster", "", records, skin);
    file.connect(file.model("Bone" + n, property("Lcl Translation", "0,0," + n)), cluster);
  }

  const Model model = file.load();
  EXPECT_THAT(first_primitive(model).joints(0)[0], ElementsAre(5, 4, 3, 2));
  EXPECT_THAT(first_primitive(model).weights(1)[0], near(Vec4{2 / 21.f, 1 / 21.f, 0, 0}));
  EXPECT_THAT(world_corners(model.scene, "Mesh")[0], near(Vec3{0, 0, 91 / 21.f}));
  ASSERT_THAT(model.warnings, SizeIs(1));
  EXPECT_EQ(detail_of<FeatureApproximated>(model.warnings[0]).feature, "dual-quaternion skinning");
}

TEST(FbxMorphs, InBetweensShareTheSliderAndItsDefault) {
  for (const auto& [percent, expected] :
       {std::pair("25", Vec3{1, 0, 1}), std::pair("75", Vec3{1, 2, 1}),
        std::pair("150", Vec3{1, 8, -2}), std::pair("-50", Vec3{1, 0, -2})}) {
    Fbx file;
    const int deformer =
        file.add("Deformer", "Face", "BlendShape", "", "", file.mesh("Mesh", triangle()) + 1);
    const int channel =
        file.add("Deformer", "Face.Smile", "BlendShapeChannel", property("DeformPercent", percent),
                 array("FullWeights", "50,100"), deformer);
    const std::string corner = array("Indexes", "1");
    file.add("Geometry", "Half", "Shape", "", corner + array("Vertices", "0,0,2"), channel);
    file.add("Geometry", "Smile", "Shape", "", corner + array("Vertices", "0,4,0"), channel);

    const Scene scene = file.load().scene;
    ASSERT_THAT(scene.meshes[0].morphs, SizeIs(2));
    EXPECT_EQ(scene.meshes[0].morphs[1].name, "Smile");
    EXPECT_THAT(world_corners(scene, "Mesh")[1], near(expected)) << percent;
  }
}

TEST(FbxMorphs, FilledNormalsTurnWithTheShapeAndStayJoinedAcrossASeam) {
  Fbx file;
  const int mesh = file.mesh("Mesh", array("Vertices", "0,0,0, 1,0,0, 0,1,0, -1,0,0") +
                                         array("PolygonVertexIndex", "0,1,-3, 0,2,-4") +
                                         element("UV", "ByPolygonVertex", "Direct",
                                                 array("UV", "0,0,0,0,0,0, 1,1,1,1,1,1")));
  const int deformer = file.add("Deformer", "Key", "BlendShape", "", "", mesh + 1);
  file.add("Geometry", "Fold", "Shape", "", array("Indexes", "3") + array("Vertices", "1,0,1"),
           file.add("Deformer", "Fold", "BlendShapeChannel", "", "", deformer));

  const Primitive primitive = first_primitive(file.load());
  const Attribute* offsets = find(primitive.targets.at(0).attributes, Semantic::normal);
  ASSERT_NE(offsets, nullptr);
  const auto halfway = near(normalize(Vec3{1, 0, 1}) - Vec3{0, 0, 1});
  EXPECT_THAT(by_corner(primitive, offsets->stream.view<Vec3>()),
              ElementsAre(halfway, Vec3{}, halfway, halfway, halfway, near(Vec3{1, 0, -1})));
}

TEST(FbxMorphs, BlendersVertexGroupMasksAShapeKey) {
  Fbx file;
  const int deformer =
      file.add("Deformer", "Key", "BlendShape", "", "", file.mesh("Mesh", triangle()) + 1);
  const int channel =
      file.add("Deformer", "Lift", "BlendShapeChannel", property("DeformPercent", "100"),
               array("FullWeights", "0,25,100"), deformer);
  file.add("Geometry", "Lift", "Shape", "",
           array("Indexes", "0,1,2") + array("Vertices", "0,0,4, 0,0,4, 0,0,4"), channel);

  EXPECT_THAT(world_corners(file.load().scene, "Mesh"),
              ElementsAre(near(Vec3{0, 0, 0}), near(Vec3{1, 0, 1}), near(Vec3{0, 1, 4})));
}

TEST(FbxMorphs, RepeatedConnectionsCountOnce) {
  Fbx file;
  const int geometry = file.mesh("Mesh", triangle()) + 1;
  const int deformer = file.add("Deformer", "Face", "BlendShape", "");
  const int channel = file.add("Deformer", "Smile", "BlendShapeChannel", "");
  const int shape = file.add("Geometry", "Smile", "Shape", "",
                             array("Indexes", "1") + array("Vertices", "0,4,0"));
  for (int repeat = 0; repeat < 10; ++repeat) {
    file.connect(deformer, geometry);
    file.connect(channel, deformer);
    file.connect(shape, channel);
  }

  EXPECT_EQ(file.load().scene.meshes.at(0).morphs.size(), 1U);
}

TEST(FbxInstances, Version6ModelsWithOtherPolygonsAreNoInstancesEvenIfNoVersionIsStated) {
  const auto model = [](const std::string& name, const std::string& polygons) {
    return "Model: \"Model::" + name + R"(", "Mesh" { NodeAttributeName: "Geometry::Shape"
        Vertices: 0,0,0,1,0,0,0,1,0  PolygonVertexIndex: )" +
           polygons + " }\n";
  };
  const std::string text = old_fbx(model("Front", "0,1,-3") + model("Back", "0,2,-2"),
                                   R"(Connect: "OO", "Model::Front", "Model::Scene")");

  EXPECT_THAT(load_text("a.fbx", text).scene.meshes, SizeIs(2));
  EXPECT_THAT(load_text("a.fbx", text.substr(text.find("Objects"))).scene.meshes, SizeIs(2));
}

TEST(FbxMorphs, Version6KeepsShapesAndTheirSlidersInTheModel) {
  const Scene scene = load_text("a.fbx", old_fbx(R"(
    Model: "Model::Mesh", "Mesh" {
      Properties60: { Property: "Up", "Number", "A+N",50 }
      Vertices: 0,0,0,1,0,0,0,1,0
      PolygonVertexIndex: 0,1,-3
      Shape: "Up" { Indexes: 2  Vertices: 0,2,0 }
    })",
                                                 "", R"(
    Take: "Rise" {
      LocalTime: 0,46186158000
      Model: "Model::Mesh" { Channel: "Up" { Key: 0,0,L,46186158000,100,L } }
    })"))
                          .scene;

  EXPECT_THAT(world_corners(scene, "Mesh")[2], near(Vec3{0, 2, 0}));
  EXPECT_THAT(world_corners(scene, "Mesh", 0.75f)[2], near(Vec3{0, 2.5f, 0}));
}

}  // namespace
}  // namespace meshkiln::test
