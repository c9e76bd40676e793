#include "formats/write/fixtures.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Scene textured_scene(const std::vector<Image>& images) {
  Scene scene = triangle_scene();
  set(only_primitive(scene), Semantic::uv, std::vector<Vec2>(3));
  for (const Image& image : images) {
    assign_material(scene, {.textures = {binding_of(scene, TextureSlot::base_color, image)}});
  }
  return scene;
}

std::vector<std::string> names_of(const Saved& saved) {
  std::vector<std::string> names;
  names.reserve(saved.files.size());
  for (const auto& file : saved.files) names.push_back(file.filename().string());
  return names;
}

TEST(Save, AGlbIsOneFileWithTheBytesOfToGlb) {
  const Scratch scratch;
  const Scene scene = textured_scene({png_image("wood", {})});
  value_of(save(scene, scratch / "new/Crate.GLB"));

  EXPECT_THAT(scratch.files(), ElementsAre("new/Crate.GLB"));
  EXPECT_EQ(scratch.read("new/Crate.GLB"), as_text(value_of(to_glb(scene)).bytes.span()));
}

TEST(Save, AGltfFindsItsBufferAndImagesBesideIt) {
  const std::filesystem::path path = validated_folder() / u8"café #1.gltf";
  const Saved saved = value_of(save(textured_scene({tga_image("wood", {1, 2, 3, 4})}), path));
  const Model model = value_of(load(path));

  EXPECT_THAT(names_of(saved), ElementsAre("café #1.gltf", "café_1.bin", "café_1_wood.png"));
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_EQ(texel_of(model.scene.images.at(0)), (Texel{1, 2, 3, 4}));
}

TEST(Save, ImageNamesNeverLeaveTheFolderOrCollide) {
  const Scratch scratch;
  Image authored = png_image("ignored", {});
  authored.authored_path = R"(C:\art\Old Wood.tga)";
  const Scene scene = textured_scene({png_image("../../up", {}), png_image("UP", {}), authored,
                                      png_image("\n", {}), png_image(std::string(300, 'x'), {})});

  EXPECT_THAT(names_of(value_of(save(scene, scratch / "a.gltf"))),
              ElementsAre("a.gltf", "a.bin", "a_up.png", "a_UP-2.png", "a_Old_Wood.png",
                          "a_image.png", "a_" + std::string(80, 'x') + ".png"));
}

TEST(Save, UnrelatedFilesAreKeptAndItsOwnAreReplaced) {
  const Scratch scratch;
  scratch.write("a.bin", "another model's buffer");
  scratch.write("a_wood.png", "the artist's texture");
  const auto expected = ElementsAre("a.gltf", "a-2.bin", "a_wood-2.png");
  Scene scene = textured_scene({png_image("wood", {})});
  EXPECT_THAT(names_of(value_of(save(scene, scratch / "a.gltf"))), expected);

  scene = textured_scene({png_image("wood", {9, 9, 9, 9})});
  set(only_primitive(scene), Semantic::uv, std::vector<Vec2>(3, {1, 1}));
  EXPECT_THAT(names_of(value_of(save(scene, scratch / "a.gltf"))), expected);
  EXPECT_EQ(scratch.read("a.bin"), "another model's buffer");
  EXPECT_EQ(scratch.read("a_wood.png"), "the artist's texture");
  EXPECT_EQ(texel_of(value_of(load(scratch / "a.gltf")).scene.images[0]), (Texel{9, 9, 9, 9}));
}

TEST(Save, AWarningNamesTheOutputAndTheFirstObjectAndCountsTheOthers) {
  const Scratch scratch;
  Scene scene = triangle_scene();
  scene.materials = {{}, {.roughness = 2}, {.roughness = 3}};
  const Saved saved = value_of(save(scene, scratch / "a.glb"));

  ASSERT_THAT(codes_of(saved.warnings), ElementsAre(Code::repaired_for_gltf));
  EXPECT_EQ(saved.warnings[0].where.file, scratch / "a.glb");
  EXPECT_EQ(saved.warnings[0].where.pointer, "/materials/1");
  EXPECT_EQ(saved.warnings[0].count, 2);
}

TEST(Save, AFailureLeavesNoFile) {
  const Scratch scratch;
  Scene scene = textured_scene({png_image("wood", {})});
  scene.materials[0].roughness = 2;
  EXPECT_EQ(error_of(save(scene, scratch / "a.gltf", {.strict = true})).code,
            Code::repaired_for_gltf);
  EXPECT_EQ(error_of(to_glb(scene, {.strict = true})).code, Code::repaired_for_gltf);
  EXPECT_EQ(error_of(save(scene, "")).code, Code::empty_path);

  const Diagnostic unknown = error_of(save(scene, scratch / "a.fbx"));
  EXPECT_EQ(detail_of<UnknownFormat>(unknown).extension, ".fbx");
  EXPECT_THAT(unknown.hint, HasSubstr(".glb"));

  scene.nodes[0].mesh = MeshIndex(5);
  EXPECT_EQ(error_of(save(scene, scratch / "a.glb")).code, Code::invalid_scene);
  EXPECT_EQ(error_of(to_glb(scene)).code, Code::invalid_scene);
  EXPECT_THAT(scratch.files(), IsEmpty());
}

TEST(Save, ATruncatedImageIsReportedByEveryWriterAndLeftOut) {
  Scene scene = textured_scene({png_image("wood", {})});
  scene.materials[0].alpha_mode = AlphaMode::blend;
  Bytes& png = scene.images[0].data;
  png = png.slice(0, png.size() - 22);
  for (const char* name : {"a.glb", "a.gltf", "a.obj"}) {
    const Scratch folder;
    EXPECT_EQ(error_of(save(scene, folder / name, {.strict = true})).code,
              Code::texture_load_failed);
    EXPECT_THAT(folder.files(), IsEmpty());
    EXPECT_THAT(messages_of(value_of(save(scene, folder / name)).warnings),
                say({"cut short", "without a usable image"}));
    for (const std::string& file : folder.files()) {
      EXPECT_THAT(folder.read(file), testing::Not(HasSubstr("IHDR"))) << file;
    }
  }
}

TEST(Save, AnImageThatLacksOnlyItsEndIsReportedAndKept) {
  Scene scene = textured_scene({png_image("wood", {7, 0, 0, 255})});
  Bytes& png = scene.images[0].data;
  png = png.slice(0, png.size() - 3);
  const RoundTrip back = round_trip(scene);
  EXPECT_THAT(back.warnings, say({"cut short"}));
  EXPECT_EQ(texel_of(back.scene.images.at(0))[0], 7);
}

TEST(Save, TheValidatorRejectsABadFile) {
  const Scratch scratch;
  const std::string bad = scratch.write("bad.gltf", R"({"asset":{"version":"2.0"},"scene":3})");
  const Outcome outcome =
      run_program({"node", source_path("tests/reference/validate_gltf.js"), bad});

  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("/scene"));
}

}  // namespace
}  // namespace meshkiln::test
