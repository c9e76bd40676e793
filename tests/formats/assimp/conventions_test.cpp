#include "codecs/pixels.hpp"
#include "meshkiln/assimp.hpp"
#include "support/models.hpp"

namespace meshkiln::test {
namespace {

using testing::Contains;
using testing::ElementsAre;

Model bridged(const Files& files) {
  const Format bridge = assimp_format();
  return load_files(files, {.formats = {&bridge}});
}

/// The mesh on its own has this corner, and no node moves it.
void expect_baked(const Model& model, Vec3 corner) {
  EXPECT_THAT(to_vector(first_primitive(model).positions()), Contains(near(corner)));
  for (const Mat4& world : world_transforms(model.scene))
    EXPECT_THAT(transform_point(world, corner), near(corner));
}

/// The world matrix of the first node that has this member.
template <class T>
Mat4 world_of(const Scene& scene, Index<T> Node::*member) {
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    if (scene.nodes[i].*member) return world_transforms(scene)[i];
  }
  end_test("no such node");
}

Vec3 forward_of(const Mat4& world) {
  return transform_point(world, {0, 0, -1}) - transform_point(world, {});
}

TEST(AssimpSpace, ATurnOfTheRootIsBaked) {
  expect_baked(bridged({{"a.dxf",
                         "0\nSECTION\n2\nENTITIES\n0\n3DFACE\n8\n0\n10\n0\n20\n0\n30\n0\n"
                         "11\n1\n21\n0\n31\n0\n12\n0\n22\n2\n32\n3\n13\n0\n23\n2\n33\n3\n"
                         "0\nENDSEC\n0\nEOF\n"}}),
               {0, 3, -2});
}

TEST(AssimpSpace, SmdIsUprightWithItsBindMatricesAndKeys) {
  const Model model = bridged({{"a.smd", R"(version 1
nodes
0 "hip" -1
1 "head" 0
end
skeleton
time 0
0 0 0 1 0 0 0
1 0 0 2 0 0 0
time 1
0 0 0 1 0 0 0
1 0 0 5 0 0 0
end
triangles
skin.png
1 0 0 0 0 -1 0 0 0 1 1 1
1 1 0 0 0 -1 0 1 0 1 1 1
1 0 0 3 0 -1 0 0 1 1 1 1
end
)"}});
  const Scene& scene = model.scene;
  EXPECT_THAT(to_vector(first_primitive(model).positions()), Contains(near(Vec3{0, 3, 0})));
  EXPECT_THAT(first_primitive(model).normals()[0], near(Vec3{0, 0, 1}));
  const NodeIndex head = node_named(scene, "head");
  EXPECT_THAT(transform_point(world_transforms(scene)[head.value], {}), near(Vec3{0, 3, 0}));
  ASSERT_EQ(scene.skins.at(0).joints.at(0), head);
  EXPECT_THAT(transform_point(scene.skins[0].inverse_bind[0], {0, 3, 0}), near(Vec3{}));
  std::array<float, 3> last{};
  for (const Channel& channel : scene.clips.at(0).channels) {
    if (channel.node == head && channel.target == ChannelTarget::translation)
      sample(channel, 9, last);
  }
  EXPECT_THAT(last, ElementsAre(0, 5, 0));
}

TEST(AssimpSpace, OpenGexStatesItsAxisAndUnit) {
  const std::string model = R"(
GeometryNode $node { Name {string {"a"}} ObjectRef {ref {$mesh}} }
GeometryObject $mesh { Mesh (primitive = "triangles") {
  VertexArray (attrib = "position") { float[3] { {0.0, 0.0, 0.0}, {1.0, 0.0, 0.0}, {0.0, 2.0, 4.0} } }
  IndexArray { unsigned_int32[3] { {0, 1, 2} } } } }
)";
  expect_baked(bridged({{"a.ogex", R"(Metric (key = "distance") {float {0.5}})" + model}}),
               {0, 2, -1});
  expect_baked(bridged({{"a.ogex", R"(Metric (key = "up") {string {"y"}})" + model}}), {0, 2, 4});
}

TEST(AssimpBridge, TakesAnExtensionOfTwoParts) {
  expect_baked(bridged({{"a.Mesh.xml", R"(<mesh><submeshes>
<submesh material="m" usesharedvertices="false" operationtype="triangle_list">
<faces count="1"><face v1="0" v2="1" v3="2"/></faces>
<geometry vertexcount="3"><vertexbuffer positions="true">
<vertex><position x="0" y="0" z="0"/></vertex><vertex><position x="1" y="0" z="0"/></vertex>
<vertex><position x="0" y="2" z="3"/></vertex>
</vertexbuffer></geometry></submesh></submeshes></mesh>)"}}),
               {0, 2, 3});
  const Format bridge = assimp_format();
  EXPECT_FALSE(is_supported("a.xml", {.formats = {&bridge}}));
  EXPECT_TRUE(is_supported("a.x3db", {.formats = {&bridge}}));
  EXPECT_TRUE(is_supported("a.md5camera", {.formats = {&bridge}}));
}

/// +Z is up. The camera and the light stand at y = -5, 2 high, and face +Y.
const std::string stage_ase = R"(*3DSMAX_ASCIIEXPORT 200
*MATERIAL_LIST { *MATERIAL_COUNT 1
  *MATERIAL 0 { *MATERIAL_NAME "tiles"
    *MAP_DIFFUSE { *MAP_CLASS "Bitmap" *BITMAP "tiles.png"
      *UVW_U_OFFSET 0.25 *UVW_V_OFFSET 0.5 *UVW_U_TILING 2 *UVW_V_TILING 3 } } }
*GEOMOBJECT { *NODE_NAME "wall"
  *MESH { *MESH_NUMVERTEX 3 *MESH_NUMFACES 1
    *MESH_VERTEX_LIST { *MESH_VERTEX 0 0 0 0 *MESH_VERTEX 1 1 0 0 *MESH_VERTEX 2 0 0 3 }
    *MESH_FACE_LIST {
      *MESH_FACE 0: A: 0 B: 1 C: 2 AB: 1 BC: 1 CA: 1 *MESH_SMOOTHING 1 *MESH_MTLID 0
    }
    *MESH_NUMTVERTEX 3
    *MESH_TVERTLIST { *MESH_TVERT 0 0 0 0 *MESH_TVERT 1 1 0 0 *MESH_TVERT 2 0 1 0 }
    *MESH_NUMTVFACES 1 *MESH_TFACELIST { *MESH_TFACE 0 0 1 2 } }
  *MATERIAL_REF 0 }
*CAMERAOBJECT { *NODE_NAME "eye"
  *NODE_TM { *NODE_NAME "eye" *TM_ROW0 1 0 0 *TM_ROW1 0 0 1 *TM_ROW2 0 -1 0 *TM_ROW3 0 -5 2 }
  *CAMERA_SETTINGS { *CAMERA_NEAR 0.5 *CAMERA_FAR 80 *CAMERA_FOV 0.6 } }
*LIGHTOBJECT { *NODE_NAME "lamp" *LIGHT_TYPE Target
  *NODE_TM { *NODE_NAME "lamp" *TM_ROW0 1 0 0 *TM_ROW1 0 0 1 *TM_ROW2 0 -1 0 *TM_ROW3 0 -5 2 }
  *LIGHT_SETTINGS { *LIGHT_COLOR 1 0.5 0 *LIGHT_INTENS 4 *LIGHT_HOTSPOT 30 *LIGHT_FALLOFF 60 } }
)";

TEST(AssimpValues, ACameraKeepsItsPlaceAimAndLens) {
  const Scene scene = bridged({{"a.ase", stage_ase}}).scene;
  const Mat4 world = world_of(scene, &Node::camera);
  EXPECT_THAT(transform_point(world, {0, 1, 0}), near(Vec3{0, 3, 5}));
  EXPECT_THAT(forward_of(world), near(Vec3{0, 0, -1}));
  const Camera& camera = scene.cameras.at(0);
  EXPECT_THAT((Vec3{camera.vertical_fov, camera.near_plane, camera.far_plane}),
              near(Vec3{0.6f, 0.5f, 80}));
}

template <class T>
std::string raw(const T& value) {
  return std::string(as_text(std::as_bytes(std::span(&value, 1))));
}

/// A chunk of a 3DS file.
std::string chunk(std::uint16_t id, const std::string& content) {
  return raw(id) + raw(static_cast<std::uint32_t>(content.size() + 6)) + content;
}

TEST(AssimpValues, A3dsCameraIsPlacedOnce) {
  const std::string name("eye\0", 4);
  const std::string place = raw(Vec3{1, 2, 3});
  const std::string camera = chunk(0x4700, place + raw(Vec3{}) + raw(Vec2{0, 35}));
  const std::string one_key = std::string(10, '\0') + raw(1) + std::string(6, '\0') + place;
  const std::string node = chunk(0xb010, name + raw(0) + "\xff\xff") + chunk(0xb020, one_key);
  const std::string mesh =
      chunk(0x4110, raw<std::uint16_t>(3) + raw(std::array<Vec3, 3>{{{}, {1, 0, 0}, {0, 1, 0}}})) +
      chunk(0x4120, raw(std::array<std::uint16_t, 5>{1, 0, 1, 2, 0}));
  const std::string objects =
      chunk(0x4000, name + camera) + chunk(0x4000, "a" + name + chunk(0x4100, mesh));
  const std::string nodes =
      chunk(0xb003, node) + chunk(0xb002, chunk(0xb010, "a" + name + raw(0) + "\xff\xff"));
  const Model model =
      bridged({{"a.3ds", chunk(0x4d4d, chunk(0x3d3d, objects) + chunk(0xb000, nodes))}});
  EXPECT_THAT(transform_point(world_of(model.scene, &Node::camera), {}), near(Vec3{1, 3, -2}));
}

TEST(AssimpValues, ASpotLightKeepsItsPlaceAimColourAndCone) {
  const Scene scene = bridged({{"a.ase", stage_ase}}).scene;
  const Mat4 world = world_of(scene, &Node::light);
  EXPECT_THAT(transform_point(world, {}), near(Vec3{0, 2, 5}));
  EXPECT_THAT(forward_of(world), near(Vec3{0, 0, -1}));
  const Light& light = scene.lights.at(0);
  EXPECT_EQ(light.type, LightType::spot);
  EXPECT_THAT(light.color, near(Vec3{1, 0.5f, 0}));
  constexpr float degree = std::numbers::pi_v<float> / 180;
  EXPECT_THAT((Vec3{light.intensity, light.inner_cone, light.outer_cone}),
              near(Vec3{4, 15 * degree, 30 * degree}));
}

TEST(AssimpValues, AUvTransformHasItsOriginTopLeft) {
  const Model model = bridged({{"a.ase", stage_ase}});
  const TextureBinding* map =
      model.scene[first_primitive(model).material].texture(TextureSlot::base_color);
  ASSERT_NE(map, nullptr);
  EXPECT_THAT(map->transform.scale, near(Vec2{2, 3}));
  // The top left corner, (0, 1) in the file, goes to (0.25, 3.5) there.
  EXPECT_THAT(map->transform.offset, near(Vec2{0.25f, -2.5f}));
}

TEST(AssimpValues, EmbeddedTexelsBecomeAnImage) {
  // One channel to a texture, two texels wide: red is 255, 0; green 128, 0; blue 0, 64.
  const Model model = bridged({{"a.amf", R"(<?xml version="1.0" encoding="UTF-8"?>
<amf unit="meter">
<texture id="1" width="2" height="1" depth="1" type="grayscale" tiled="true">/wA=</texture>
<texture id="2" width="2" height="1" depth="1" type="grayscale" tiled="true">gAA=</texture>
<texture id="3" width="2" height="1" depth="1" type="grayscale" tiled="true">AEA=</texture>
<texture id="4" width="2" height="1" depth="1" type="grayscale" tiled="true">//8=</texture>
<object id="5"><mesh><vertices>
<vertex><coordinates><x>0</x><y>0</y><z>0</z></coordinates></vertex>
<vertex><coordinates><x>1</x><y>0</y><z>0</z></coordinates></vertex>
<vertex><coordinates><x>0</x><y>1</y><z>0</z></coordinates></vertex>
</vertices><volume><triangle><v1>0</v1><v2>1</v2><v3>2</v3>
<texmap rtexid="1" gtexid="2" btexid="3" atexid="4"><utex1>0</utex1><utex2>1</utex2><utex3>0</utex3>
<vtex1>0</vtex1><vtex2>0</vtex2><vtex3>1</vtex3></texmap></triangle></volume></mesh></object></amf>
)"}});
  const Pixels pixels = value_of(decode_image(model.scene.images.at(0), {}));
  EXPECT_THAT(std::vector(pixels.rgba.data(), pixels.rgba.data() + pixels.rgba.size()),
              ElementsAre(255, 128, 0, 255, 0, 0, 64, 255));
}

// `load` never gives glTF to the bridge, but it is the shortest way to make Assimp report morphs.
TEST(AssimpValues, MorphsKeepTheirOffsetsWeightsAndKeys) {
  const std::string text = R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
"nodes": [{"name": "face", "mesh": 0}],
"meshes": [{"weights": [0.25], "primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}]}]}],
"animations": [{"samplers": [{"input": 1, "output": 1}],
  "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
  {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "SCALAR"}],
"bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36,
  "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAEAAAAAA"}]})";
  const LoadOptions options;
  ReadContext context(to_bytes(std::string(text)), "a.gltf", options);
  const Scene scene = value_of(assimp_format().read(context));
  value_of(validate(scene));
  EXPECT_EQ(scene.meshes.at(0).morphs.at(0).weight, 0.25f);
  const Primitive& face = scene.meshes[0].primitives.at(0);
  EXPECT_THAT(by_corner(face, face.targets.at(0).attributes.at(0).stream.view<Vec3>()),
              ElementsAre(Vec3{}, Vec3{1, 0, 0}, Vec3{0, 2, 0}));
  const Channel& channel = scene.clips.at(0).channels.at(0);
  ASSERT_EQ(channel.target, ChannelTarget::weights);
  EXPECT_TRUE(scene[channel.node].mesh);
  std::array<float, 1> weight{};
  sample(channel, 0.5f, weight);
  EXPECT_FLOAT_EQ(weight[0], 0.5f);
}

}  // namespace
}  // namespace meshkiln::test
