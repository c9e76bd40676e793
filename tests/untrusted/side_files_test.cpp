#include <set>

#include "meshkiln/format.hpp"
#include "project/small_project.hpp"
#include "support/zip.hpp"
#include "untrusted/models.hpp"

namespace meshkiln::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string secret = "the private words";

/// Models go into "shop/chair/models". Private files lie around them.
class Confined : public testing::Test {
 protected:
  Confined() {
    for (const char* name : {"private/photo.png", "shop/chair/photo.png", "textures/photo.png",
                             "shop/chair/models-2/photo.png", "shop/chair/textures.png"}) {
      around.write(name, private_image);
    }
    around.write("private/key.bin", secret);
    std::filesystem::create_directories(around / folder);
  }

  void link(const std::string& name, const std::string& target) const {
    make_link(target, around / name);
  }

  /// What every format makes of the texture: its bytes if it is read, else the warning's code.
  [[nodiscard]] std::string outcome_for(const std::string& texture,
                                        const LoadOptions& options = {}) const {
    std::set<std::string> outcomes;
    for (const Files& files : textured_models(folder, texture)) {
      // An archive counts as a folder, so its models lie one level further down.
      if (files[0].first.ends_with(".zae") && texture.starts_with("../../")) continue;
      const Model model = value_of(load(write_all(around, files), options));
      const Image& image = model.scene.images.at(0);
      EXPECT_EQ(image.path.empty(), image.data.empty()) << files[0].first;
      outcomes.emplace(image.data.empty() ? name_of(model.warnings.at(0).code)
                                          : as_text(image.data.span()));
    }
    EXPECT_EQ(outcomes.size(), 1) << texture;
    return *outcomes.begin();
  }

  [[nodiscard]] Result<Model> load_buffer(const std::string& uri,
                                          const LoadOptions& options = {}) const {
    return load(around.write(folder + "b.gltf", gltf_with_buffer(uri)), options);
  }

  const SmallProject around;
  const std::string folder = "shop/chair/models/";
  const std::string private_image = png_text(1) + secret;
  const std::string refused = "side-file-refused";
};

TEST_F(Confined, NoSpellingOfAPathLeadsOutOfTheModelsFolder) {
  link(folder + "linked.png", around / "private/photo.png");
  link(folder + "linked.bin", around / "private/key.bin");
  link(folder + "door", "../../../private");
  link(folder + "here", ".");
  for (const std::string& path : std::vector<std::string>{
           "../photo.png", "../models-2/photo.png", "../textures.png", "../../../private/photo.png",
           "../../../textures/photo.png", "../../../PRIVATE/Photo.png", "..%2Fphoto.png",
           "..%5Cphoto.png", around / "private/photo.png", "file://" + around / "private/photo.png",
           "linked.png", "door/photo.png"}) {
    EXPECT_EQ(outcome_for(path), refused) << path;
  }
  for (const std::string& uri : std::vector<std::string>{
           "../../../private/key.bin", "%2E%2E/../../private/key.bin", around / "private/key.bin",
           "file://" + around / "private/key.bin", "door/key.bin", "linked.bin"}) {
    EXPECT_EQ(error_of(load_buffer(uri)).code, Code::side_file_refused) << uri;
  }
  // The system would follow the link and then go up. A URI drops both parts first.
  EXPECT_EQ(error_of(load_buffer("here/../photo.png")).code, Code::buffer_missing);
}

TEST_F(Confined, LinksThatLeadFurtherThanAPathMayBeLongAreRefused) {
  // Each link is short, but together they pass the 4096 bytes that the system can resolve.
  const std::string deep(250, 'd');
  std::string way = folder;
  for (int i = 0; i < 18; ++i) {
    std::filesystem::create_directory(around / (way + deep));
    link(way + "s", deep);
    way += "s/";
  }
  link(way + "out.bin", around / "private/key.bin");
  ASSERT_EQ(around.read(way + "out.bin"), secret);
  EXPECT_EQ(error_of(load_buffer(way.substr(folder.size()) + "out.bin")).code,
            Code::side_file_refused);

  // The whole cannot be removed by its long name.
  std::filesystem::remove(around / (way + "out.bin"));
  for (; way != folder; way.resize(way.size() - 2)) {
    const std::string parent = way.substr(0, way.size() - 2);
    std::filesystem::remove(around / (parent + "s"));
    std::filesystem::remove(around / (parent + deep));
  }
}

TEST_F(Confined, FilesAndLinksWithinTheFolderAreRead) {
  around.write(folder + "skins/wood.png", png_text(2));
  link(folder + "alias.png", "skins/wood.png");
  for (const std::string& path :
       std::vector<std::string>{"../models/skins/wood.png", around / (folder + "skins/wood.png"),
                                around / (folder + "alias.png")}) {
    EXPECT_EQ(outcome_for(path), png_text(2)) << path;
  }
  link("shortcut", around / folder);
  around.write(folder + "point.bin", std::string(12, '\0'));
  around.write(folder + "b.gltf", gltf_with_buffer("point.bin"));
  EXPECT_TRUE(load(around / "shortcut/b.gltf"));
}

TEST_F(Confined, ACopyInTheFolderIsTakenForAnOriginalOutside) {
  around.write(folder + "textures/photo.png", png_text(2));
  EXPECT_EQ(outcome_for("../../../private/photo.png"), png_text(2));
}

TEST_F(Confined, TextureFoldersOneOrTwoLevelsUpGiveImagesOnly) {
  for (const std::string path : {"../textures/a.png", "../Maps/old/b.png", "../../tex/c.dat"}) {
    around.write(folder + path, png_text(2));
    EXPECT_EQ(outcome_for(path), png_text(2)) << path;
  }
  const std::string surface = std::string("DDS |\0\0\0", 8) + "texels";
  around.write("shop/chair/textures/d.dds", surface);
  EXPECT_EQ(outcome_for("../textures/d.dds"), surface);

  around.write("shop/chair/textures/words.png", secret);
  around.write("shop/chair/textures/start.png", "\x89PNG\r\n\x1A\n" + secret);
  link("shop/chair/textures/linked.png", around / "private/photo.png");
  link("shop/materials", around / "private");
  for (const char* path : {"../textures/words.png", "../textures/start.png",
                           "../textures/linked.png", "../../materials/photo.png"}) {
    EXPECT_EQ(outcome_for(path), refused) << path;
  }
  around.write("shop/chair/textures/words.bin", secret);
  EXPECT_EQ(error_of(load_buffer("../textures/words.bin")).code, Code::side_file_refused);
}

TEST_F(Confined, AnAllowedRootOrASearchPathOpensItsFolderAlone) {
  const std::string photo = around / "private/photo.png";
  EXPECT_EQ(outcome_for(photo, {.allowed_roots = {around / "private/"}}), private_image);
  EXPECT_EQ(outcome_for(photo, {.search_paths = {around / "private"}}), private_image);
  EXPECT_EQ(outcome_for(photo, {.allowed_roots = {around.path().root_path().string()}}),
            private_image);
  // The search would take these instead, which are allowed.
  around.remove("shop/chair/photo.png");
  around.remove("shop/chair/models-2");
  EXPECT_EQ(outcome_for(photo, {.allowed_roots = {around / "priv", around / "shop"}}), refused);
  EXPECT_TRUE(load_buffer(around / "private/key.bin", {.allowed_roots = {around / "private"}}));
}

TEST_F(Confined, HiddenFilesAndFoldersGiveNothing) {
  for (const std::string type : {".png", ".bin"}) {
    for (const char* name : {".photo", ".private/one", "skins/.old/two", "../textures/.three"}) {
      around.write(folder + name + type, private_image);
    }
    around.write(folder + "open" + type, private_image);
    link(folder + "linked" + type, ".photo" + type);
    link(folder + ".alias" + type, "open" + type);
  }
  link(folder + "door", ".private");
  for (const std::string name :
       {".photo", "%2Ephoto", ".private/one", ".PRIVATE/One", "skins/.old/two",
        "../textures/.three", "door/one", "linked", ".alias"}) {
    EXPECT_EQ(outcome_for(name + ".png"), refused) << name;
    EXPECT_EQ(outcome_for(name + ".png", {.allowed_roots = {around.path().root_path().string()}}),
              refused)
        << name;
    EXPECT_EQ(error_of(load_buffer(name + ".bin")).code, Code::side_file_refused) << name;
  }
  EXPECT_THAT(error_of(load_buffer(".photo.bin")).message, HasSubstr("hidden"));

  around.write(folder + "one.png", png_text(2));
  const Model model =
      value_of(load(write_all(around, textured_models(folder, ".private/one.png")[0])));
  EXPECT_EQ(as_text(model.scene.images.at(0).data.span()), png_text(2));
}

TEST_F(Confined, AHiddenFolderThatTheCallerNamesIsOpen) {
  const std::string hidden = around / (folder + ".cache");
  around.write(folder + ".cache/one.png", png_text(2));
  around.write(folder + ".cache/.deeper/two.png", private_image);
  EXPECT_EQ(outcome_for(".cache/one.png", {.allowed_roots = {hidden}}), png_text(2));
  EXPECT_EQ(outcome_for("one.png", {.search_paths = {hidden}}), png_text(2));
  EXPECT_EQ(outcome_for(".cache/.deeper/two.png", {.allowed_roots = {hidden}}), refused);

  around.write(".store/chair/skins/wood.png", png_text(3));
  around.write(".store/textures/wood.png", png_text(3));
  link(".shortcut", ".store");
  for (const char* place : {".store/chair/", ".shortcut/chair/"}) {
    for (const std::string& texture : std::vector<std::string>{
             "skins/wood.png", "../textures/wood.png", around / ".store/chair/skins/wood.png"}) {
      for (const Files& files : textured_models(place, texture)) {
        const Model model = value_of(load(write_all(around, files)));
        EXPECT_EQ(as_text(model.scene.images.at(0).data.span()), png_text(3)) << files[0].first;
      }
    }
  }
}

TEST_F(Confined, AFileOfAnotherKindIsNoBufferImageOrLibrary) {
  const std::string notes = secret + "\nnewmtl Paint\nKd " + secret + "\n";
  for (const char* name : {"notes.txt", "secrets.json", "id_rsa"})
    around.write(folder + name, notes);
  for (const char* name : {"key.bin", "key.png", "key.mtl"}) link(folder + name, "id_rsa");
  for (const char* name :
       {"notes.txt", "secrets.json", "id_rsa", "key.bin", "key.png", "key.mtl"}) {
    EXPECT_EQ(outcome_for(name), refused) << name;
    EXPECT_EQ(error_of(load_buffer(name)).code, Code::side_file_refused) << name;
    const Model model = value_of(load(around.write(folder + "b.obj", obj_text({{"A"}}, name))));
    EXPECT_THAT(codes_of(model.warnings),
                ElementsAre(Code::side_file_refused, Code::material_missing))
        << name;
  }
  EXPECT_THAT(error_of(load_buffer("notes.txt")).hint, HasSubstr(".bin"));
}

TEST_F(Confined, BuffersAreKnownByNameAndLibrariesByContentToo) {
  for (const char* name : {"a.bin", "b.glbin", "c.GLBUF"}) {
    around.write(folder + name, std::string(12, '\0'));
    EXPECT_TRUE(load_buffer(name)) << name;
  }
  link(folder + "alias.bin", "b.glbin");
  EXPECT_TRUE(load_buffer("alias.bin"));

  around.write(folder + "paints.txt", "# by hand\n\nnewmtl Paint\nKd 0 1 0\n");
  const Model model =
      value_of(load(around.write(folder + "b.obj", obj_text({{"A"}}, "paints.txt"))));
  EXPECT_EQ(model.scene.materials.at(0).base_color, (Vec4{0, 1, 0, 1}));
}

TEST_F(Confined, AFormatOfOnesOwnTakesTheUsualKindsAndThoseThatItLists) {
  const Format mine{.extensions = {".mine"}, .side_file_endings = {".bones"}};
  const LoadOptions options{.formats = {&mine}};
  const ReadContext context({}, around / (folder + "a.mine"), options);
  const auto can_read = [&](const char* name, SideFileKind kind = SideFileKind::any) {
    return context.read_side_file(around.write(folder + name, secret), kind).has_value();
  };
  for (const char* name : {"a.Bones", "b.mine", "c.fbx", "d.bin", "e.mtl", "f.avif"}) {
    EXPECT_TRUE(can_read(name)) << name;
  }
  for (const char* name : {"notes.txt", "id_rsa", ".a.bones"}) EXPECT_FALSE(can_read(name)) << name;
  EXPECT_FALSE(can_read("a.bones", SideFileKind::buffer));
}

TEST_F(Confined, ARefusedLibraryIsAWarning) {
  around.write("private/a.mtl", "newmtl Paint\nKd 0 1 0\n");
  const std::string path =
      around.write(folder + "b.obj", obj_text({{"A"}}, "../../../private/a.mtl"));
  const Model model = value_of(load(path));
  EXPECT_THAT(codes_of(model.warnings), Contains(Code::side_file_refused));
  EXPECT_THAT(model.warnings[0].hint, HasSubstr("--allow-root"));
  EXPECT_NE(model.scene.materials.at(0).base_color, (Vec4{0, 1, 0, 1}));
  EXPECT_EQ(
      value_of(load(path, {.allowed_roots = {around.text()}})).scene.materials.at(0).base_color,
      (Vec4{0, 1, 0, 1}));
}

TEST_F(Confined, APipeIsRefused) {
  make_pipe(around / (folder + "pipe.png"));
  EXPECT_EQ(outcome_for(around / (folder + "pipe.png")), refused);
  make_pipe(around / (folder + "pipe.bin"));
  EXPECT_EQ(error_of(load_buffer("pipe.bin")).code, Code::side_file_refused);
  EXPECT_EQ(error_of(load(around / (folder + "pipe.png"))).code, Code::read_failed);
}

TEST_F(Confined, AUrlIsOnlyAFileName) {
  for (const Files& files : textured_models("", "https://example.invalid/wood.png")) {
    EXPECT_THAT(codes_of(load_files(files).warnings), ElementsAre(Code::texture_missing));
  }
}

TEST_F(Confined, AnArchiveReachesItsEntriesAndItsFolderAndNoFurther) {
  const auto image_of = [&](const std::string& texture, Files entries) {
    entries.emplace_back("deep/er/a.dae", textured_models("", texture).at(3).at(0).second);
    const Model model = value_of(load(around.write(folder + "a.zae", zip_of(entries))));
    return std::string(as_text(model.scene.images.at(0).data.span()));
  };
  around.write(folder + "beside.png", png_text(3));
  link(folder + "linked.png", around / "private/photo.png");
  EXPECT_EQ(image_of("../../other/wood.png", {{"other/wood.png", png_text(2)}}), png_text(2));
  EXPECT_EQ(image_of("../../../beside.png", {{"../beside.png", png_text(2)}}), png_text(3));
  EXPECT_EQ(image_of("../../../../photo.png", {}), "");
  EXPECT_EQ(image_of("../../../linked.png", {}), "");
}

TEST(ConfinedInMemory, TheRuleHoldsForAnyFileSystem) {
  const auto can_read = [](const std::string& model, const std::string& uri,
                           const std::string& place) {
    return try_load({{model, gltf_with_buffer(uri)}, {place, std::string(12, '\0')}}).has_value();
  };
  EXPECT_TRUE(can_read("a.gltf", "b/c.bin", "b/c.bin"));
  EXPECT_TRUE(can_read("../a.gltf", "c.bin", "../c.bin"));
  EXPECT_FALSE(can_read("a.gltf", "../c.bin", "../c.bin"));
  EXPECT_FALSE(can_read("a.gltf", "/c.bin", "/c.bin"));
  EXPECT_FALSE(can_read("../a.gltf", "../c.bin", "../../c.bin"));
  EXPECT_FALSE(can_read("a/a.gltf", "../ab/c.bin", "ab/c.bin"));
}

TEST_F(Confined, NoWriterPicksUpWhatWasRefused) {
  const std::string model = write_all(around, textured_models(folder, "../photo.png")[0]);
  for (const char* name : {"a.glb", "a.gltf", "a.obj"}) {
    const Scratch out;
    const Outcome outcome = run_meshkiln({"convert", model, out / name});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr(refused));
    for (const std::string& file : out.files()) {
      EXPECT_THAT(out.read(file), testing::AllOf(Not(HasSubstr(secret)), Not(HasSubstr("photo"))));
    }
  }
  const std::string glb = around / "out.glb";
  EXPECT_EQ(run_meshkiln({"convert", model, glb, "--allow-root", around / "shop"}).err, "");
  EXPECT_THAT(read_file(glb), HasSubstr(secret));
  EXPECT_EQ(run_meshkiln({"convert", model, glb, "--allow-root", around / "typo"}).status, 2);
}

TEST_F(Confined, TheRootOfACookIsTheProject) {
  around.write_textured(folder + "a", "map_Kd ../photo.png");
  EXPECT_EQ(value_of(cook(around / "shop")).textures_cooked, 1);

  // The project has no file of this name for the search to take instead.
  around.write("private/portrait.png", private_image);
  link(folder + "linked.png", around / "private/photo.png");
  for (const char* path : {"../../../private/portrait.png", "linked.png"}) {
    around.write_textured(folder + "a", std::string("map_Kd ") + path);
    EXPECT_EQ(failure_of(value_of(cook(around / "shop"))).code, Code::side_file_refused) << path;
  }
  around.set(folder + "a.obj", R"({"allow": ["side-file-refused"]})");
  const CookReport allowed = value_of(cook(around / "shop"));
  EXPECT_EQ(allowed.count(CookOutcome::cooked), 1);
  EXPECT_EQ(allowed.textures_cooked + allowed.textures_current, 0);
  EXPECT_THAT(around.ids(folder + "a.obj"), Each(testing::Key(Not(HasSubstr("texture:")))));
  EXPECT_THAT(around.files(), Not(Contains(folder + "linked.png.meta.json")));

  around.set(folder + "a.obj", "{}");
  const Outcome opened =
      run_meshkiln({"cook", around / "shop", "--allow-root", around / "private"});
  EXPECT_EQ(opened.status, 0) << opened.err;
  EXPECT_THAT(opened.out, HasSubstr("1 shared texture cooked"));
}

TEST_F(Confined, ACookTakesNoHiddenOrForeignFileOfItsProject) {
  for (const std::string name : {".env", ".private/key.bin", "docs/notes.txt"}) {
    around.write("shop/" + name, secret);
    around.write(folder + "b.gltf", gltf_with_buffer("../../" + name));
    EXPECT_EQ(failure_of(value_of(cook(around / "shop"))).code, Code::side_file_refused) << name;
  }
  around.write(folder + "b.gltf", gltf_with_buffer("key.bin"));
  around.write("shop/meshkiln.json", R"({"settings": {"searchPaths": [".private"]}})");
  EXPECT_EQ(failure_of(value_of(cook(around / "shop"))).code, Code::buffer_missing);
  EXPECT_THAT(around.contents(".pack"), IsEmpty());
}

TEST_F(Confined, ASearchPathInSettingsOpensNothing) {
  around.write(folder + "b.gltf", gltf_with_buffer("key.bin"));
  around.write("shop/meshkiln.json", R"({"settings": {"searchPaths": ["../private"]}})");
  EXPECT_EQ(failure_of(value_of(cook(around / "shop"))).code, Code::buffer_missing);
  EXPECT_THAT(around.contents(".pack"), IsEmpty());
  EXPECT_EQ(value_of(cook(around / "shop", {.allowed_roots = {around / "private"}}))
                .count(CookOutcome::cooked),
            1);

  around.write("shop/common/key.bin", "twelve bytes");
  around.write("shop/meshkiln.json", R"({"settings": {"searchPaths": ["common"]}})");
  EXPECT_EQ(value_of(cook(around / "shop")).count(CookOutcome::cooked), 1);
}

}  // namespace
}  // namespace meshkiln::test
