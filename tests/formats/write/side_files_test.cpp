// What `save` may replace and remove, and what it must leave alone.

#include "formats/gltf/side_file_member.hpp"
#include "formats/write/fixtures.hpp"
#include "save/side_file_list.hpp"

namespace meshkiln::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

/// Each of its side files differs with `version`.
Scene painted_scene(std::uint8_t version, const std::string& image = "wood") {
  Scene scene = triangle_scene();
  const auto share = static_cast<float>(version) / 256;
  set(only_primitive(scene), Semantic::uv, std::vector<Vec2>(3, {share, 0}));
  assign_material(scene, {.roughness = share,
                          .textures = {binding_of(scene, TextureSlot::base_color,
                                                  png_image(image, {version, 0, 0, 255}))}});
  return scene;
}

struct SideFileFormat {
  std::string model;
  std::string companion;
};

class SaveAgain : public testing::TestWithParam<SideFileFormat> {
 protected:
  Saved write(std::uint8_t version, const SaveOptions& options = {}) {
    return value_of(save(painted_scene(version), folder / model, options));
  }

  /// Expects that the file loads with all that `write(version)` gave it.
  void expect_version(const std::string& name, std::uint8_t version) {
    const Model loaded = value_of(load(folder / name));
    EXPECT_THAT(loaded.warnings, IsEmpty());
    Scene scene = loaded.scene;
    const auto share = static_cast<float>(version) / 256;
    EXPECT_EQ(only_primitive(scene).uvs()[0].x, share) << name;
    EXPECT_EQ(scene.materials.at(0).roughness, share) << name;
    EXPECT_EQ(texel_of(scene.images.at(0))[0], version) << name;
  }

  void make_read_only(const std::string& name) {
    fs::permissions(folder / name, fs::perms::owner_read);
  }

  Scratch folder;
  const std::string model = "a" + GetParam().model;
  const std::string companion = "a" + GetParam().companion;
  const std::string second_companion = "a-2" + GetParam().companion;
  const std::string other_model = "b" + GetParam().model;
};

INSTANTIATE_TEST_SUITE_P(, SaveAgain,
                         testing::Values(SideFileFormat{".gltf", ".bin"},
                                         SideFileFormat{".obj", ".mtl"}),
                         [](const auto& test) { return test.param.model.substr(1); });

TEST_P(SaveAgain, LeavesOneSetOfFilesWithTheBytesOfAFirstSave) {
  for (std::uint8_t version = 1; version <= 4; ++version) write(version);
  write(4);
  EXPECT_THAT(folder.files(), UnorderedElementsAre(model, companion, "a_wood.png"));
  expect_version(model, 4);

  const Scratch fresh;
  value_of(save(painted_scene(4), fresh / model));
  for (const std::string& name : folder.files()) EXPECT_EQ(folder.read(name), fresh.read(name));
}

TEST_P(SaveAgain, RemovesItsOwnFilesThatAreNoLongerUsed) {
  write(1);
  const Saved saved = value_of(save(painted_scene(1, "stone"), folder / model));
  EXPECT_THAT(saved.removed, ElementsAre(folder / "a_wood.png"));
  EXPECT_THAT(folder.files(), UnorderedElementsAre(model, companion, "a_stone.png"));
  value_of(save(Scene(), folder / model));
  EXPECT_THAT(folder.files(), ElementsAre(model));
}

TEST_P(SaveAgain, KeepsARepaintedTextureEvenByForce) {
  write(1);
  std::string repainted = folder.read("a_wood.png");
  repainted[repainted.size() / 2] ^= 1;
  folder.write("a_wood.png", repainted);
  for (std::uint8_t version = 1; version <= 3; ++version) write(version, {.force = true});

  EXPECT_EQ(folder.read("a_wood.png"), repainted);
  EXPECT_THAT(folder.files(), UnorderedElementsAre(model, companion, "a_wood.png", "a_wood-2.png"));
  expect_version(model, 3);
}

TEST_P(SaveAgain, KeepsTheFilesOfAModelWithoutAList) {
  write(1);
  std::string text = folder.read(model);
  folder.write(model, text.replace(text.find("meshkilnSideFiles"), 8, "whatever"));
  const std::string before = folder.read(companion) + folder.read("a_wood.png");
  write(2);
  write(3);

  EXPECT_EQ(folder.read(companion) + folder.read("a_wood.png"), before);
  EXPECT_THAT(folder.files(), UnorderedElementsAre(model, companion, "a_wood.png", second_companion,
                                                   "a_wood-2.png"));
  expect_version(model, 3);
}

TEST_P(SaveAgain, SharesButNeverClaimsAFileWithTheSameBytes) {
  const std::string original(as_text(painted_scene(1).images[0].data.span()));
  folder.write("a_wood.png", original);
  EXPECT_THAT(write(1).kept, ElementsAre(folder / "a_wood.png"));
  expect_version(model, 1);
  write(2);
  value_of(save(Scene(), folder / model));
  EXPECT_EQ(folder.read("a_wood.png"), original);
}

TEST_P(SaveAgain, KeepsWhatAnotherModelUsesUntilThatIsGone) {
  write(1);
  fs::copy_file(folder / model, folder / other_model);
  write(2);
  write(3);
  expect_version(other_model, 1);
  expect_version(model, 3);
  EXPECT_EQ(folder.files().size(), 6);

  fs::remove(folder / other_model);
  write(4);
  EXPECT_THAT(folder.files(), UnorderedElementsAre(model, companion, "a_wood.png"));
}

TEST_P(SaveAgain, FindsAUseAnywhereInALargeFile) {
  for (const std::size_t offset : {65024 - 3, 65536 - 3, 200000}) {
    fs::remove(folder / "b.fbx");
    write(1);
    const std::string texture = folder.read("a_wood.png");
    folder.write("b.fbx", std::string(offset, '\0') + "C:\\gone\\A_WOOD.PNGxy");
    write(2);
    EXPECT_EQ(folder.read("a_wood.png"), texture) << offset;
  }
}

TEST_P(SaveAgain, IsNotHeldUpBySimilarNamesOrALinkToTheModel) {
  write(1);
  folder.write("textures/a_wood.png", "another file");
  folder.write("b.mtl", "map_Kd textures/a_wood.png\nmap_Ke sofa_wood.png\n");
  make_link(model, folder / other_model);
  EXPECT_THAT(write(2).files,
              ElementsAre(folder / model, folder / companion, folder / "a_wood.png"));
}

TEST_P(SaveAgain, KeepsItsOwnFilesThatTheInputReads) {
  write(1);
  const std::string texture = folder.read("a_wood.png");
  write(2, {.inputs = {folder / "./a_wood.png"}, .force = true});
  EXPECT_EQ(folder.read("a_wood.png"), texture);
  expect_version(model, 2);
}

TEST_P(SaveAgain, ACopiedOrForgedListGivesNoRightToOtherFiles) {
  const std::string checksum = checksum_of(std::vector{to_bytes("mine")});
  SideFileList list;
  for (const char* name : {"b.bin", "ab.bin", "a.blend", "a_/../b.png", "a_/b.png"}) {
    folder.write(name, "mine");
    list[name] = checksum;
  }
  folder.write(model, as_comments(list));
  ASSERT_EQ(read_side_file_list(folder / model), list);
  EXPECT_THAT(write(1).removed, IsEmpty());
}

TEST_P(SaveAgain, LinksAndNamesInAnotherCaseAreLeftAlone) {
  write(1);
  fs::rename(folder / "a_wood.png", folder / "shared.png");
  make_link("shared.png", folder / "a_wood.png");
  make_link("nowhere", folder / "a_wood-2.png");
  folder.write("A_Wood-3.PNG", "the artist's");

  EXPECT_EQ(write(2).files.back(), folder / "a_wood-4.png");
  EXPECT_TRUE(fs::is_symlink(folder / "a_wood.png") && fs::is_symlink(folder / "a_wood-2.png"));
  EXPECT_EQ(texel_of(value_of(load(folder / model)).scene.images.at(0))[0], 2);
}

TEST_P(SaveAgain, AReadOnlyFileIsReplacedOnlyByForce) {
  for (const std::string& name : {model, companion}) {
    write(1);
    make_read_only(name);
    const Diagnostic error = error_of(save(painted_scene(2), folder / model));
    EXPECT_EQ(error.code, Code::file_read_only);
    EXPECT_EQ(error.where.file, folder / name);
    expect_version(model, 1);

    write(2, {.force = true});
    expect_version(model, 2);
    EXPECT_EQ(folder.files().size(), 3);
  }
}

TEST_P(SaveAgain, AReadOnlyFileThatNeedsNoChangeIsNoObstacle) {
  write(1);
  make_read_only("a_wood.png");
  EXPECT_THAT(write(1).kept, ElementsAre(folder / "a_wood.png"));
  EXPECT_THAT(value_of(save(painted_scene(1, "stone"), folder / model)).removed, IsEmpty());
}

TEST(SideFiles, TwoOutputsThatShareAnImageDoNotPileUpCopies) {
  const Scratch folder;
  for (std::uint8_t version = 1; version <= 6; ++version) {
    for (const char* name : {"a.gltf", "a.obj"})
      value_of(save(painted_scene(version), folder / name));
  }
  EXPECT_THAT(folder.files(),
              ElementsAre("a.bin", "a.gltf", "a.mtl", "a.obj", "a_wood-2.png", "a_wood.png"));
}

TEST(SideFiles, AnEditedLibraryKeepsItsImages) {
  const Scratch folder;
  value_of(save(painted_scene(1), folder / "a.obj"));
  const std::string edited = folder.read("a.mtl") + "Ke 1 0 0\n";
  const std::string texture = folder.read("a_wood.png");
  folder.write("a.mtl", edited);
  value_of(save(painted_scene(2), folder / "a.obj"));
  EXPECT_EQ(folder.read("a.mtl"), edited);
  EXPECT_EQ(folder.read("a_wood.png"), texture);
}

TEST(SideFiles, TheListIsNoPartOfTheScene) {
  for (const char* extras : {"", R"({"author":"Ada","nested":{"a":1}})"}) {
    const fs::path path = validated_folder() / "a.gltf";
    Scene scene = painted_scene(1);
    scene.source.metadata.extras = extras;
    value_of(save(scene, path, {.strict = true}));
    EXPECT_EQ(read_side_file_list(path.string()).size(), 2);
    EXPECT_EQ(value_of(load(path)).scene.source.metadata.extras, extras);
  }
  EXPECT_EQ(gltf::without_side_file_list(R"({"a":1, "meshkilnSideFiles": {"x":"y"}})"),
            R"({"a":1})");
  for (const char* other : {R"({"meshkilnSideFiles":{"}":1}})", R"({"meshkilnSideFiles":1})",
                            R"({"meshkilnSideFiles":{"a":{}}})", R"(["meshkilnSideFiles",{}])"}) {
    EXPECT_EQ(gltf::without_side_file_list(other), other);
  }
}

TEST(SideFiles, AssetExtrasThatAreNoObjectMoveAside) {
  const fs::path path = validated_folder() / "a.gltf";
  Scene scene = painted_scene(1);
  scene.source.metadata.extras = "[1]";
  EXPECT_THAT(messages_of(value_of(save(scene, path)).warnings), say({"extras.value"}));
  EXPECT_EQ(value_of(load(path)).scene.source.metadata.extras, R"({"value":[1]})");
}

}  // namespace
}  // namespace meshkiln::test
