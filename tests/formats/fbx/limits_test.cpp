// Small files that ask for much, and large ones on which quadratic work would not end in time.

#include "binary_writer.hpp"
#include "fixture.hpp"

namespace meshkiln::test {
namespace {

using testing::SizeIs;

constexpr int many = 100000;

std::string limit_hit(const std::string& file, const Limits& limits = {}) {
  return detail_of<LimitExceeded>(load_error("a.fbx", file, {.limits = limits})).limit;
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

/// From 1 to 2 in one second.
int add_curve(Fbx& file, const std::string& more = "") {
  return file.add("AnimationCurve", "", "", "",
                  array("KeyTime", "0,46186158000") + array("KeyValueFloat", "1,2") + more);
}

int add_stack(Fbx& file, const std::string& stop = "46186158000") {
  return file.add("AnimationStack", "", "", property("LocalStop", stop));
}

int add_layer(Fbx& file, int stack) { return file.add("AnimationLayer", "", "", "", "", stack); }

int animate(Fbx& file, int layer, int object, const std::string& name, int curve) {
  const int node = file.add("AnimationCurveNode", "", "", "", "", layer);
  file.connect(node, object, name);
  file.connect(curve, node, "d|X");
  return node;
}

/// A triangle for each material slot.
std::string one_triangle_per_slot(int slots) {
  std::string numbers = "0";
  for (int i = 1; i < slots; ++i) numbers += "," + std::to_string(i);
  return array("Vertices", "0,0,0, 1,0,0, 0,1,0") +
         array("PolygonVertexIndex", "0,1,-3" + repeated(",0,1,-3", slots - 1)) +
         element("Material", "ByPolygon", "IndexToDirect", array("Materials", numbers));
}

/// Returns the deformer, which is not yet connected.
int add_blend_shapes(Fbx& file, int count) {
  const int deformer = file.add("Deformer", "", "BlendShape", "");
  for (int i = 0; i < count; ++i) {
    const int channel = file.add("Deformer", "C", "BlendShapeChannel", "", "", deformer);
    file.add("Geometry", "S", "Shape", "", array("Indexes", "0") + array("Vertices", "0,0,1"),
             channel);
  }
  return deformer;
}

/// Each mesh has 24,000 bytes of positions, deflated to almost nothing.
std::string deflated_meshes(int count) {
  BinaryWriter out({.deflated = true});
  out.begin("Objects");
  for (int i = 1; i <= count; ++i) {
    out.begin("Model").id(i).text("M").text("Mesh").end();
    out.begin("Geometry").id(-i).text("G").text("Mesh");
    out.begin("Vertices").reals(std::vector<double>(3000)).end();
    out.begin("PolygonVertexIndex").integers({0, 1, ~2}).end().end();
  }
  out.end().begin("Connections");
  for (int i = 1; i <= count; ++i) out.begin("C").text("OO").id(-i).id(i).end();
  return out.end().finish();
}

TEST(FbxLimits, InflatedBytesAddUpOverTheFileBeforeAnyIsInflated) {
  const std::string file = deflated_meshes(10);
  const Diagnostic error = load_error("a.fbx", file, {.limits = {.decoded_bytes = 100000}});

  EXPECT_EQ(detail_of<LimitExceeded>(error).limit, "decoded_bytes");
  EXPECT_EQ(detail_of<LimitExceeded>(error).needed, 240120);
  EXPECT_EQ(error.where.offset, 0);
  EXPECT_THAT(load_text("a.fbx", file, {.limits = {.decoded_bytes = 240120}}).scene.meshes,
              SizeIs(10));
}

TEST(FbxLimits, ElementsAreCheckedBeforeAnArrayIsRead) {
  std::string file = deflated_meshes(1);
  file[file.find("Vertices") + 21] = '?';

  EXPECT_EQ(load_error("a.fbx", file).code, Code::corrupt_data);
  EXPECT_EQ(limit_hit(file, {.elements = 999}), "elements");
}

TEST(FbxLimits, TablesCountAsMemory) {
  Fbx file;
  for (int i = 0; i < 2000; ++i) file.model("A");

  EXPECT_EQ(limit_hit(file.text(), {.memory_bytes = 1 << 20}), "memory_bytes");
}

TEST(FbxLimits, ALayerInManyStacksIsRefusedBeforeItIsCopied) {
  Fbx file;
  const int layer = add_layer(file, -1);
  const int curve = add_curve(file);
  for (int i = 0; i < 20000; ++i) {
    animate(file, layer, file.model("A"), "Lcl Translation", curve);
    file.connect(layer, add_stack(file));
  }

  EXPECT_EQ(limit_hit(file.text()), "instances");
}

TEST(FbxLimits, ALayerInTwoStacksPlaysInBoth) {
  Fbx file;
  const int layer = add_layer(file, add_stack(file));
  file.connect(layer, add_stack(file));
  animate(file, layer, file.model("A"), "Lcl Translation", add_curve(file));

  const Scene scene = file.load({.limits = {.instances = 1}}).scene;
  ASSERT_THAT(scene.clips, SizeIs(2));
  for (const Clip& clip : scene.clips) EXPECT_EQ(clip.channels.at(0).values[3], 2);
  EXPECT_EQ(limit_hit(file.text(), {.instances = 0}), "instances");
}

TEST(FbxLimits, ACurveCountsEachTimeThatItIsReadAgain) {
  Fbx file;
  const int layer = add_layer(file, add_stack(file));
  const int curve = add_curve(file, array("KeyAttrFlags", "4" + repeated(",4", 5000)));
  animate(file, layer, file.model("A"), "Lcl Translation", curve);
  EXPECT_THAT(file.load({.limits = {.decoded_bytes = 1000}}).scene.clips, SizeIs(1));

  animate(file, layer, file.model("B"), "Lcl Translation", curve);
  EXPECT_EQ(limit_hit(file.text(), {.decoded_bytes = 1000}), "decoded_bytes");
}

TEST(FbxLimits, KeysAddUpOverTheFile) {
  Fbx file;
  const int layer = add_layer(file, add_stack(file));
  for (int i = 0; i < 100; ++i) {
    animate(file, layer, file.model("A"), "Lcl Translation", add_curve(file));
  }

  EXPECT_THAT(file.load({.limits = {.keys = 200}}).scene.clips.at(0).channels, SizeIs(100));
  EXPECT_EQ(limit_hit(file.text(), {.keys = 199}), "keys");
}

TEST(FbxLimits, FramesOfCurvesThatBendAreAddedUpBeforeAnyIsSampled) {
  const auto hour_of = [](const std::string& name, const std::string& more) {
    Fbx file;
    const int layer = add_layer(file, add_stack(file, "166270168800000"));
    for (int i = 0; i < 4000; ++i)
      animate(file, layer, file.model("A"), name, add_curve(file, more));
    return file.text();
  };

  // Baking would run into the limit on memory.
  const Limits limits{.memory_bytes = 30 << 20};
  EXPECT_EQ(limit_hit(hour_of("Lcl Translation", "Post-Extrapolation: { Type: M }\n"), limits),
            "keys");
  const std::string sloping = "Post-Extrapolation: { Type: K }\n";
  EXPECT_EQ(limit_hit(hour_of("Lcl Rotation", sloping), limits), "keys");
  for (const std::string& few_keys :
       {hour_of("Lcl Translation", sloping), hour_of("Lcl Rotation", "")}) {
    EXPECT_THAT(load_text("a.fbx", few_keys, {.limits = limits}).scene.clips.at(0).channels,
                SizeIs(4000));
  }
}

TEST(FbxLimits, ManyLayersOfRepeatingCurvesAreRefusedBeforeTheyAreSampled) {
  Fbx file;
  const int stack = add_stack(file, "461861580000000");
  const int model = file.model("A");
  for (int i = 0; i < 20000; ++i) {
    const std::string keys = array("KeyTime", "0," + std::to_string(46186158000 + 100000LL * i)) +
                             array("KeyValueFloat", "1,2") + "Post-Extrapolation: { Type: M }\n";
    animate(file, add_layer(file, stack), model, "Lcl Translation",
            file.add("AnimationCurve", "", "", "", keys));
  }

  EXPECT_EQ(limit_hit(file.text()), "keys");
}

TEST(FbxLimits, SparseShapesAddUpOverTheFile) {
  Fbx file;
  for (int i = 0; i < 100; ++i) {
    const int model = file.mesh("A", array("Vertices", "0,0,0" + repeated(",0,0,0", 9999)) +
                                         array("PolygonVertexIndex", "0,1,-3"));
    file.connect(add_blend_shapes(file, 200), model + 1);
  }

  EXPECT_EQ(limit_hit(file.text()), "decoded_bytes");
}

TEST(FbxLimits, OneDeformerOnManyGeometriesIsRefused) {
  Fbx file;
  const int deformer = add_blend_shapes(file, 5000);
  for (int i = 0; i < 5000; ++i) file.connect(deformer, file.mesh("A", triangle()) + 1);

  EXPECT_EQ(limit_hit(file.text(), {.decoded_bytes = 100 << 20}), "decoded_bytes");
}

TEST(FbxLimits, ExtraMeshesOfAModelAreInstancesAndNodes) {
  Fbx file;
  const int model = file.mesh("A", triangle());
  for (int i = 0; i < 3; ++i) file.connect(model + 1, model);

  EXPECT_THAT(file.load({.limits = {.nodes = 4, .instances = 3}}).scene.nodes, SizeIs(4));
  EXPECT_EQ(limit_hit(file.text(), {.instances = 2}), "instances");
  EXPECT_EQ(limit_hit(file.text(), {.nodes = 3}), "nodes");
}

TEST(FbxLimits, MaterialOverridesCount) {
  Fbx file;
  const int model = file.mesh("A", one_triangle_per_slot(1000));
  for (int i = 0; i < 1000; ++i) {
    const int material = file.add("Material", "M", "", "", "", model);
    const int instance = file.model("B");
    file.connect(model + 1, instance);
    file.connect(material, instance);
  }

  EXPECT_EQ(limit_hit(file.text(), {.decoded_bytes = 1 << 20}), "decoded_bytes");
}

TEST(FbxAwkwardFiles, AChainOfEqualNamesThatIgnoreTheirParentsScale) {
  Fbx file;
  int parent = 0;
  for (int i = 0; i < many; ++i) parent = file.model("A", property("InheritType", "2"), parent);
  const int leaf = file.mesh("Leaf", triangle(), "", parent);
  const int skin = file.add("Deformer", "", "Skin", "", "", leaf + 1);
  file.connect(parent, file.add("Deformer", "", "Cluster", "", "", skin));

  const Scene scene = file.load().scene;
  EXPECT_THAT(scene.nodes, SizeIs(many + 1));
  EXPECT_EQ(scene.skins.at(0).joints.at(0), NodeIndex(many - 1));
}

TEST(FbxAwkwardFiles, ManyMaterialsOnOneMeshWithManyInstances) {
  Fbx file;
  const int model = file.mesh("A", one_triangle_per_slot(many));
  const int texture = file.add("Texture", "", "", repeated(property("Unused", "1"), many / 10),
                               "FileName: \"a.png\"\n");
  for (int i = 0; i < many; ++i) {
    file.connect(texture, file.add("Material", "M", "", "", "", model), "DiffuseColor");
    file.connect(model + 1, file.model("Bare"));
  }

  const Scene scene = file.load().scene;
  EXPECT_THAT(scene.materials, SizeIs(many));
  EXPECT_THAT(scene.meshes.at(0).primitives, SizeIs(many));
  EXPECT_EQ(scene.nodes[0].materials.at(many - 1), MaterialIndex(many - 1));
}

TEST(FbxAwkwardFiles, ManyMeshesAndMaterialsOnOneModel) {
  Fbx file;
  const int model = file.model("A");
  const int material = file.add("Material", "M", "", "");
  for (int i = 0; i < many; ++i) {
    file.geometry(triangle(), model);
    file.connect(material, model);
  }

  const Scene scene = file.load().scene;
  EXPECT_THAT(scene.meshes, SizeIs(many));
  EXPECT_EQ(scene.meshes.back().primitives.at(0).material, MaterialIndex(0));
}

TEST(FbxAwkwardFiles, ManyStacksThatEachMoveOneOfManyBones) {
  Fbx file;
  const int curve = add_curve(file);
  int bone = 0;
  for (int i = 0; i < many; ++i) {
    bone = file.model("A", property("InheritType", "2"), bone);
    animate(file, add_layer(file, add_stack(file)), bone, "Lcl Translation", curve);
  }

  const Scene scene = file.load().scene;
  ASSERT_THAT(scene.clips, SizeIs(many));
  EXPECT_EQ(scene.clips.back().channels.at(0).node, NodeIndex(many - 1));
}

TEST(FbxAwkwardFiles, OneCurveNodeInManyLayers) {
  Fbx file;
  const int stack = add_stack(file);
  const int node = animate(file, -1, file.model("A"), "Lcl Translation", add_curve(file));
  for (int i = 0; i < many; ++i) file.connect(node, add_layer(file, stack));

  EXPECT_EQ(file.load().scene.clips.at(0).channels.at(0).values[3], 2 * many);
}

}  // namespace
}  // namespace meshkiln::test
