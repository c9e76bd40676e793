// Which extensions a written file carries and requires.

#include "formats/write/fixtures.hpp"
#include "meshkiln/process.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST(GltfExtensionWriting, InstancingStaysRequiredOrOptional) {
  const std::string required = R"("extensionsRequired":["EXT_mesh_gpu_instancing"])";
  Scene scene = triangle_scene();
  scene.nodes[0].instances.transforms = Array<Transform>({{}, {.translation = {2, 0, 0}}});
  EXPECT_THAT(round_trip(round_trip(scene).scene).glb, HasSubstr(required));
  scene.nodes[0].instances.optional = true;
  EXPECT_THAT(round_trip(round_trip(scene).scene).glb, Not(HasSubstr(required)));
}

TEST(GltfExtensionWriting, UnknownOnesAreCarriedAndDeclared) {
  const UnknownExtension avatar{"VRMC_vrm", R"({"humanoid":{"humanBones":{"hips":{"node":0}}}})"};
  const UnknownExtension toon{"VRMC_materials_mtoon", R"({"a":{"extensions":{"ACME_inner":{}}}})"};
  Scene scene = triangle_scene();
  scene.add(Light{});
  scene.metadata.extensions = {avatar};
  assign_material(scene, {.unlit = true}).metadata.extensions = {toon};
  const RoundTrip result = round_trip(scene);

  EXPECT_THAT(result.scene.metadata.extensions, ElementsAre(avatar));
  EXPECT_THAT(result.scene.materials[0].metadata.extensions, ElementsAre(toon));
  EXPECT_TRUE(result.scene.materials[0].unlit);
  EXPECT_THAT(result.glb, HasSubstr(R"("extensionsUsed":["ACME_inner",)"));
  EXPECT_THAT(result.warnings, IsEmpty());
}

TEST(GltfExtensionWriting, AttributesKeepTheNamesThatTheirExtensionGivesThem) {
  const std::string name = "KHR_gaussian_splatting:OPACITY";
  Scene scene = triangle_scene();
  Primitive& splats = only_primitive(scene);
  splats.topology = Topology::points;
  splats.set(
      {.semantic = Semantic::custom, .stream = Stream::of<float>({0, 0.5f, 1}), .name = name});
  EXPECT_NE(round_trip(scene).scene.meshes[0].primitives[0].find("_" + name), nullptr);

  // The validator is older than such names, so this file is not passed to it.
  splats.metadata.extensions = {{"KHR_gaussian_splatting", R"({"kernel":"ellipse"})"}};
  const Scratch scratch;
  EXPECT_THAT(value_of(save(scene, scratch / "a.glb")).warnings, IsEmpty());
  const Model model = value_of(load(scratch / "a.glb"));
  EXPECT_EQ(first_primitive(model).metadata, splats.metadata);
  ASSERT_NE(first_primitive(model).find(name), nullptr);
  EXPECT_EQ(first_primitive(model).find(name)->stream.view<float>()[1], 0.5f);
}

TEST(GltfExtensionWriting, OneThatNamesDataOrIsMisplacedIsDroppedEverywhere) {
  Scene scene = triangle_scene();
  scene.metadata.extensions = {{"ACME_ies", R"({"lights":[{"bufferView": 0}]})"},
                               {"ACME_sound", R"({"uri":"hum.ogg"})"}};
  scene.nodes[0].metadata.extensions = {{"ACME_ies", R"({"light":0})"},
                                        {"KHR_materials_unlit", "{}"}};
  const RoundTrip result = round_trip(scene);

  EXPECT_THAT(result.glb, Not(HasSubstr("extensions")));
  EXPECT_THAT(result.warnings, say({"ACME_ies", "ACME_sound", "KHR_materials_unlit"}));
}

/// Extensions that hold the indices 0 and 1.
Scene scene_with_indices() {
  Scene scene = triangle_scene();
  scene.metadata.extensions = {{"ACME_first", R"({"of":0})"}, {"ACME_second", R"({"of":1})"}};
  return scene;
}

void expect_only_the_first(const Scene& scene) {
  const RoundTrip result = round_trip(scene);
  EXPECT_THAT(result.scene.metadata.extensions,
              ElementsAre(UnknownExtension{"ACME_first", R"({"of":0})"}));
  EXPECT_THAT(result.warnings, testing::Contains(HasSubstr("ACME_second")));
}

TEST(GltfExtensionWriting, OneIsDroppedIfTheWriterMovesAnIndexThatItMayHold) {
  Scene meshes = scene_with_indices();
  meshes.add(Mesh{});
  expect_only_the_first(meshes);

  Scene images = scene_with_indices();
  images.images = {png_image("a", {}), {.name = "missing"}, png_image("b", {})};
  expect_only_the_first(images);
}

TEST(GltfExtensionWriting, OneIsDroppedIfAStepMovesAnIndexOrChangesTheSpace) {
  Scene scene = scene_with_indices();
  Primitive flat = triangle();
  set(flat, Semantic::position, std::vector<Vec3>(3));
  scene.add(Mesh{.primitives = {flat}});
  ASSERT_TRUE(process(scene, {.degenerates = DegenerateOptions{}}));
  expect_only_the_first(scene);

  ASSERT_TRUE(process(scene, {.space = {.unit = 0.01f}}));
  EXPECT_THAT(round_trip(scene).scene.metadata.extensions, IsEmpty());
}

}  // namespace
}  // namespace meshkiln::test
