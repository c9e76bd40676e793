#include "codecs/pixels.hpp"
#include "formats/write/fixtures.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/flatten.hpp"
#include "support/regex.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class ObjWriter : public testing::Test {
 protected:
  /// Returns the writer's warnings.
  std::vector<std::string> write(const SaveOptions& options = {}) {
    return messages_of(value_of(save(scene, scratch / "a.obj", options)).warnings);
  }

  /// Without the comment in its first line.
  [[nodiscard]] std::string text(const std::string& name = "a.obj") const {
    const std::string all = scratch.read(name);
    return all.substr(all.find('\n') + 1);
  }

  [[nodiscard]] Texel texel(const std::string& name) const {
    return texel_of({.type = ImageType::png, .data = to_bytes(scratch.read(name))});
  }

  [[nodiscard]] Model reload() const { return value_of(load(scratch / "a.obj")); }

  Scene scene = triangle_scene();
  Scratch scratch;
};

TEST_F(ObjWriter, EachKindOfValueIsWrittenOnceWithUvsFromTheBottom) {
  set<Vec2>(only_primitive(scene), Semantic::uv, {{0, 1}, {0.5f, 0.25f}, {0, 1}});

  EXPECT_THAT(write(), IsEmpty());
  EXPECT_THAT(scratch.files(), ElementsAre("a.obj"));
  EXPECT_EQ(text(),
            "o Node\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 0.5 0.75\nvn 0 0 1\n"
            "f 1/1/1 2/2/1 3/1/1\n");
}

TEST_F(ObjWriter, InstancesAreInWorldSpaceAndMirroredOnesFaceOutward) {
  scene.nodes[0].transform.translation = {0, 0, 5};
  scene.nodes[0].instances.transforms = Array<Transform>({{}, {.scale = {-2, 1, 1}}});
  write();

  EXPECT_EQ(text(),
            "o Node\nv 0 0 5\nv 1 0 5\nv 0 1 5\nv -2 0 5\nvn 0 0 1\n"
            "f 1//1 2//1 3//1\nf 1//1 3//1 4//1\n");
}

TEST_F(ObjWriter, LinesPointsAndColorsAreWritten) {
  Primitive lines{.topology = Topology::lines,
                  .index_stream = Stream::of(std::vector<std::uint16_t>{0, 1})};
  set<Vec3>(lines, Semantic::position, {{1, 2, 3}, {4, 5, 6}});
  Primitive points = lines;
  points.topology = Topology::points;
  set<Vec4>(points, Semantic::color, {{1, 0, 0, 1}, {0, 0.5f, 0, 0.5f}});
  scene.meshes[0].primitives = {lines, points};

  EXPECT_THAT(write(), say({"alpha"}));
  // Half the light is 0.73535698 in sRGB.
  EXPECT_EQ(text(),
            "o Node\nv 1 2 3\nv 4 5 6\nl 1 2\nv 1 2 3 1 0 0\nv 4 5 6 0 0.735357 0\np 3\np 4\n");
}

TEST_F(ObjWriter, VertexColorsComeBackAsTheyWere) {
  const std::vector<Vec4> colors{{0, 0.001f, 0.01f, 1}, {0.2f, 0.5f, 0.8f, 1}, {1, 1, 1, 1}};
  set(only_primitive(scene), Semantic::color, colors);
  write();

  const FlatScene back = value_of(flatten(reload().scene));
  ASSERT_EQ(back.colors.size(), colors.size());
  for (std::size_t i = 0; i < colors.size(); ++i) {
    EXPECT_NEAR(back.colors[i].x, colors[i].x, 1e-5);
    EXPECT_NEAR(back.colors[i].y, colors[i].y, 1e-5);
    EXPECT_NEAR(back.colors[i].z, colors[i].z, 1e-5);
  }
}

TEST_F(ObjWriter, NamesCannotBecomeStatementsAndStayDistinct) {
  scene.nodes[0].name = "a\nv 9 # \\";
  assign_material(scene, {.name = "default"});
  add_root(scene, {.mesh = MeshIndex(0), .materials = {scene.add(Material{.name = "default"})}});
  add_root(scene, {.mesh = scene.add(Mesh{.name = "Mesh", .primitives = {triangle()}})});
  write();

  const Model model = reload();
  std::vector<std::string> names;
  for (const Node& node : model.scene.nodes) names.push_back(node.name);
  for (const Material& material : model.scene.materials) names.push_back(material.name);
  EXPECT_THAT(names, ElementsAre(matches_regex("a_[a-zA-Z0-9]+v_9____"), "Mesh", "Mesh_2",
                                 "default", "default_2", "default_3"));
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST_F(ObjWriter, MaterialValuesComeBack) {
  assign_material(scene, {.name = "Paint",
                          .base_color = {0.25f, 0.5f, 1, 0.75f},
                          .metallic = 0.25f,
                          .roughness = 0.5f,
                          .emissive = {1, 0.5f, 0},
                          .emissive_strength = 4,
                          .alpha_mode = AlphaMode::blend,
                          .ior = 1.25f,
                          .clearcoat = 0.5f,
                          .clearcoat_roughness = 0.125f,
                          .sheen_color = {0.5f, 0.5f, 0.5f}});
  EXPECT_THAT(write(), IsEmpty());

  const Material back = reload().scene.materials.at(0);
  EXPECT_THAT(text("a.mtl"), HasSubstr("\nNs 30\n"));
  EXPECT_EQ(back.base_color, (Vec4{0.25f, 0.5f, 1, 0.75f}));
  EXPECT_EQ(back.metallic, 0.25f);
  EXPECT_EQ(back.roughness, 0.5f);
  EXPECT_EQ(back.emissive * back.emissive_strength, (Vec3{4, 2, 0}));
  EXPECT_EQ(back.ior, 1.25f);
  EXPECT_EQ(back.clearcoat_roughness, 0.125f);
  EXPECT_EQ(back.sheen_color.x, 0.5f);
}

TEST_F(ObjWriter, KsIsTheSpecularLevelAndComesBack) {
  assign_material(scene);
  write();
  EXPECT_THAT(text("a.mtl"), HasSubstr("\nKs 0.5 0.5 0.5\n"));
  EXPECT_EQ(reload().scene.materials.at(0).specular, 1);

  scene.materials[0].specular = 0.5f;
  scene.materials[0].specular_color = {1, 0.5f, 0};
  scene.materials[0].unlit = true;
  EXPECT_THAT(write(), IsEmpty());
  const Material back = reload().scene.materials.at(0);
  EXPECT_EQ(back.specular_color * back.specular, (Vec3{0.5f, 0.25f, 0}));
  EXPECT_TRUE(back.unlit);
}

TEST_F(ObjWriter, ANormalMapStatesItsStrengthEvenIfThatIsOne) {
  set(only_primitive(scene), Semantic::uv, std::vector<Vec2>(3));
  assign_material(scene).set(binding_of(scene, TextureSlot::normal, tga_image("dents", {})));
  write();
  EXPECT_THAT(text("a.mtl"), HasSubstr("\nmap_Bump -bm 1 a_dents.tga\n"));
  EXPECT_THAT(reload().warnings, IsEmpty());
}

TEST_F(ObjWriter, MapOptionsAndTheMaterialsUvSetComeBack) {
  set(only_primitive(scene), Semantic::uv, std::vector<Vec2>(3));
  set(only_primitive(scene), Semantic::uv, std::vector<Vec2>(3, {0.5f, 0.25f}), 1);
  TextureBinding binding = binding_of(scene, TextureSlot::normal, tga_image("dents", {}));
  binding.uv_set = 1;
  binding.transform = {.offset = {0.5f, 0.25f}, .scale = {2, 4}};
  binding.strength = 0.5f;
  scene.textures[0].sampler = scene.add(Sampler{Wrap::clamp, Wrap::clamp});
  assign_material(scene).set(binding);
  EXPECT_THAT(write(), say({"UV sets"}));

  const Model model = reload();
  EXPECT_THAT(text("a.mtl"),
              EndsWith("map_Bump -o 0.5 -3.25 0 -s 2 4 1 -clamp on -bm 0.5 a_dents.tga\n"
                       "norm -o 0.5 -3.25 0 -s 2 4 1 -clamp on -bm 0.5 a_dents.tga\n"));
  EXPECT_EQ(model.scene.materials.at(0).textures.at(0).transform, binding.transform);
  EXPECT_EQ(first_primitive(model).uvs()[0], (Vec2{0.5f, 0.25f}));
}

TEST_F(ObjWriter, PackedChannelsBecomeGreyMapsWithTheirFactors) {
  const Image packed = png_image("orm", {1, 200, 80, 255});
  assign_material(scene,
                  {.roughness = 0.5f,
                   .textures = {binding_of(scene, TextureSlot::metallic_roughness, packed)}});
  write();

  EXPECT_THAT(text("a.mtl"), EndsWith("map_Pr a_orm_packed.png\nmap_Pm a_orm_packed-2.png\n"));
  EXPECT_EQ(texel("a_orm_packed.png"), (Texel{100, 100, 100, 255}));
  EXPECT_EQ(texel("a_orm_packed-2.png"), (Texel{80, 80, 80, 255}));
}

TEST_F(ObjWriter, OnlyAnImageWithAlphaBecomesTheOpacityMap) {
  assign_material(
      scene, {.alpha_mode = AlphaMode::blend,
              .textures = {binding_of(scene, TextureSlot::base_color, png_image("leaf", {}))}});
  write();
  EXPECT_THAT(text("a.mtl"), EndsWith("map_Kd a_leaf.png\nmap_d a_leaf.png\n"));

  scene.images[0] = png_image("leaf", {9, 9, 9, 255});
  write();
  EXPECT_THAT(text("a.mtl"), Not(HasSubstr("map_d")));
  EXPECT_THAT(scratch.files(), ElementsAre("a.mtl", "a.obj", "a_leaf.png"));
}

TEST_F(ObjWriter, TheAlphaFactorGoesIntoTheOpacityMap) {
  const Image leaf = png_image("leaf", {9, 9, 9, 200});
  assign_material(scene, {.base_color = {1, 1, 1, 0.5f},
                          .alpha_mode = AlphaMode::blend,
                          .textures = {binding_of(scene, TextureSlot::base_color, leaf)}});
  write();

  EXPECT_THAT(text("a.mtl"), HasSubstr("\nd 1\n"));
  EXPECT_THAT(text("a.mtl"), EndsWith("map_Kd a_leaf.png\nmap_d a_leaf_packed.png\n"));
  EXPECT_EQ(texel("a_leaf_packed.png"), (Texel{100, 100, 100, 100}));
}

TEST_F(ObjWriter, ImagesBakedFromOneAddUpAndAlphaPastALimitIsReported) {
  Pixels pixels({64, 64});
  std::ranges::fill(pixels.rgba, 200);
  const TextureBinding leaf =
      binding_of(scene, TextureSlot::base_color,
                 {.name = "leaf", .type = ImageType::png, .data = encode_png(pixels)});
  std::vector<Primitive>& primitives = scene.meshes.at(0).primitives;
  primitives.resize(20, primitives.at(0));
  float alpha = 1;
  for (Primitive& primitive : primitives) {
    primitive.material = scene.add(Material{.base_color = {1, 1, 1, alpha *= 0.9f},
                                            .alpha_mode = AlphaMode::blend,
                                            .textures = {leaf}});
  }
  const auto saved_with = [&](const Limits& limits) {
    Saved saved = value_of(save(scene, scratch / "a.obj", {.limits = limits}));
    EXPECT_THAT(codes_of(saved.warnings), testing::Contains(Code::limit_exceeded));
    return saved.files.size();
  };

  // The model, the library and the image; then four copies, and two that the limit pays for.
  EXPECT_EQ(saved_with({.image_side = 0}), 3);
  EXPECT_EQ(saved_with({.decoded_bytes = 2 * pixels.rgba.size()}), 9);
}

TEST_F(ObjWriter, AMapThatItsColourBlacksOutStaysBlack) {
  const Image image = png_image("lamp", {9, 9, 9, 255});
  assign_material(scene, {.base_color = {0, 0, 0, 1},
                          .textures = {binding_of(scene, TextureSlot::base_color, image),
                                       binding_of(scene, TextureSlot::emissive, image)}});
  write();

  const Material material = reload().scene.materials.at(0);
  EXPECT_EQ(material.base_color, (Vec4{0, 0, 0, 1}));
  EXPECT_EQ(material.emissive, Vec3{});
}

TEST_F(ObjWriter, AnotherModelsLibraryIsKept) {
  scratch.write("a.mtl", "newmtl theirs\n");
  assign_material(scene);
  write();

  EXPECT_EQ(scratch.read("a.mtl"), "newmtl theirs\n");
  EXPECT_THAT(text(), HasSubstr("mtllib a-2.mtl\n"));
}

TEST_F(ObjWriter, WhatObjCannotHoldIsReported) {
  scene.nodes[0].visible = false;
  scene.add(Mesh{});
  scene.add(Clip{});
  scene.add(Camera{});
  scene.add(Light{});
  assign_material(scene,
                  {.alpha_mode = AlphaMode::mask,
                   .transmission = 1,
                   .textures = {binding_of(scene, TextureSlot::base_color, {}),
                                binding_of(scene, TextureSlot::occlusion, png_image("ao", {}))}});

  EXPECT_THAT(write(), say({"hidden", "does not draw", "clips", "cameras", "lights", "transmission",
                            "masking", "occlusion", "usable image"}));
}

TEST_F(ObjWriter, AnEmptySceneLoadsAgain) {
  scene = {};
  write();
  EXPECT_THAT(codes_of(reload().warnings), ElementsAre(Code::empty_scene));
}

TEST_F(ObjWriter, ALargeSkinnedSceneKeepsEveryCornerOnAnyThreadCount) {
  scene = load_sample("robot.glb").scene;
  std::vector<Transform> crowd(20'000);
  for (std::size_t i = 0; i < crowd.size(); ++i) crowd[i].translation.x = static_cast<float>(i);
  add_root(scene, {.mesh = scene.add(Mesh{.primitives = {triangle()}}),
                   .instances = {Array<Transform>(crowd)}});
  const ThreadExecutor one(1);
  const ThreadExecutor three(3);
  write({.executor = &one});
  const std::string first = text();
  write({.executor = &three});
  EXPECT_TRUE(text() == first);

  const auto corners_in = [](const Scene& source) {
    const FlatScene flat = value_of(flatten(source));
    std::vector<Vec3> corners;
    for (const std::uint32_t index : flat.triangles) corners.push_back(flat.positions[index]);
    return corners;
  };
  EXPECT_TRUE(corners_in(reload().scene) == corners_in(scene));
}

}  // namespace
}  // namespace meshkiln::test
