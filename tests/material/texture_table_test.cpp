#include <filesystem>

#include "reading.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const ImageUse use{.material = "Hull", .slot = "base_color", .where = {.line = 7}};

class Textures : public testing::Test, public Reading {};

TEST(TextureSearch, FindsAFileWhereverTheAuthoredPathHasLeftIt) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"hull.png", "art/ship/hull.png"},
      {R"(.\maps\\hull.png)", "art/ship/maps/hull.png"},
      {R"(..\common\hull.png)", "art/common/hull.png"},
      {"/shared/hull.png", "/shared/hull.png"},
      {R"(C:\Users\me\ship\hull.png)", "art/ship/hull.png"},
      {R"(\\server\work\ship\maps\old\hull.png)", "art/ship/maps/old/hull.png"},
      {"/home/me/MAPS/hull.png", "art/ship/maps/hull.png"},
      {"../../../gone/hull.png", "art/ship/hull.png"},
      {"MAPS/Old/HULL.PNG", "art/ship/Maps/old/Hull.png"},
      {"../COMMON/hull.png", "art/common/hull.png"},
      {"/SHARED/Hull.png", "/shared/hull.png"},
      {"ÉCLAIR ŁÓDŹ КОРПУС.png", "art/ship/éclair łódź корпус.png"},
      {"café.png", "art/ship/caf\xE9.png"},
      {"my%20hull%231.png", "art/ship/my hull#1.png"},
      {"100%25.png", "art/ship/100%25.png"},
      {"maps%5Chull.png", "art/ship/maps/hull.png"},
      {"file:///shared/my%20hull.png", "/shared/my hull.png"},
      {"file://localhost/shared/hull.png", "/shared/hull.png"},
      {"FILE:///C:/ship/hull.png", "art/ship/hull.png"},
      {"file://maps/hull.png", "art/ship/maps/hull.png"},
      {" \"my hull.png\" ", "art/ship/my hull.png"},
      {"hull.png", "art/ship/Textures/hull.png"},
      {"hull.png", "art/textures/hull.png"},
      {R"(D:\hull.png)", "art/ship/ship.fbm/hull.png"},
      {"maps/hull.png", "library/maps/hull.png"},
      {R"(C:\x\HULL.png)", "library/hull.png"},
  };
  for (const auto& [authored, place] : cases) {
    Reading reading;
    reading.put(place);
    EXPECT_EQ(reading.table.find_file(authored).path, place) << authored;
  }
}

TEST(TextureSearch, PrefersTheNamingFolderThenTheModelsThenSearchPathsThenGuesses) {
  const std::array places{"art/ship/textures/a.png", "art/ship/a.png", "library/maps/a.png",
                          "art/ship/maps/a.png", "art/ship/mtl/maps/a.png"};
  for (std::size_t best = 0; best < places.size(); ++best) {
    Reading reading;
    for (std::size_t i = 0; i <= best; ++i) reading.put(places[i]);
    EXPECT_EQ(reading.table.find_file("maps/a.png", "art/ship/mtl").path, places[best]);
  }
}

TEST(TextureSearch, LooksBesideALibraryThatLiesInTheCurrentFolder) {
  const Model model = load_files(
      {{"models/a.obj", "mtllib ../a.mtl\nusemtl A\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"},
       {"a.mtl", "newmtl A\nmap_Kd HULL.png\n"},
       {"hull.png", png_file(1, {grey(1)})}},
      {.allowed_roots = {"."}});
  EXPECT_EQ(model.scene.images.at(0).path, "hull.png");
}

TEST_F(Textures, TheExactSpellingWinsOverAnotherCaseOrDecoding) {
  for (const char* name : {"A%20b.png", "a%20b.png", "a b.png"})
    put(std::string("art/ship/") + name);
  EXPECT_EQ(table.find_file("a%20b.png").path, "art/ship/a%20b.png");
}

TEST_F(Textures, AnAccentMatchesWhetherItIsApartOrNot) {
  put("art/ship/Gru\u0308n.png");
  put("art/ship/\u0439.png");
  EXPECT_EQ(table.find_file("GR\u00DCN.png").path, "art/ship/Gru\u0308n.png");
  EXPECT_EQ(table.find_file("\u0418\u0306.png").path, "art/ship/\u0439.png");
  EXPECT_EQ(table.find_file("grun.png").path, "");
}

TEST_F(Textures, FoldersThatDifferOnlyInCaseAreBothSearched) {
  put("art/ship/MAPS/a.png");
  put("art/ship/maps/b.png");
  EXPECT_EQ(table.find_file("Maps/a.png").path, "art/ship/MAPS/a.png");
  EXPECT_EQ(table.find_file("Maps/b.png").path, "art/ship/maps/b.png");
}

TEST_F(Textures, APathThatNamesNoFileFindsNothing) {
  put("art/ship/maps/a.png");
  for (const std::string& path :
       std::vector<std::string>{"", " ", "\"\"", ".", "..", "/", "C:", "file:", "maps",
                                "maps/a.png%00.txt", std::string(100000, 'a')}) {
    EXPECT_EQ(table.find_file(path).path, "") << path;
  }
}

TEST(TextureSearch, OnDiskTheParentOfALinkedFolderIsItsTargets) {
  const Scratch scratch;
  scratch.write("real/models/ship.obj", "");
  scratch.write("real/Maps/a.png", "first");
  scratch.write("real/models/Skins/B.png", "second");
  make_link(scratch / "real/models", scratch / "link");
  const LoadOptions options;
  ReadContext context({}, scratch / "link/ship.obj", options);
  Scene scene;
  TextureTable table(context, scene);

  EXPECT_EQ(read_file(table.find_file("../Maps/a.png").path), "first");
  EXPECT_EQ(read_file(table.find_file("skins\\b.PNG").path), "second");
}

TEST_F(Textures, AFileAtItsAuthoredPlaceCostsOneReadAndNoListing) {
  put("art/ship/maps/hull.png");
  const ImageIndex image = table.add_file(R"(maps\hull.png)", use);
  EXPECT_EQ(table.add_file("./maps/hull.png", use), image);
  EXPECT_EQ(table.read_image("maps/hull.png", use).data.data(), scene[image].data.data());

  EXPECT_THAT(files.reads, ElementsAre("art/ship/maps/hull.png"));
  EXPECT_THAT(files.listings, IsEmpty());
  EXPECT_EQ(scene[image].name, "hull");
  EXPECT_EQ(scene[image].authored_path, R"(maps\hull.png)");
  EXPECT_EQ(scene[image].path, "art/ship/maps/hull.png");
  EXPECT_EQ(scene[image].type, ImageType::png);
  EXPECT_THAT(context.take_warnings(), IsEmpty());
}

TEST_F(Textures, EachFolderIsListedOnceHoweverManyFilesAreSought) {
  for (int i = 0; i < 300; ++i) put("art/ship/textures/t" + std::to_string(i) + ".png");
  for (int i = 0; i < 300; ++i) {
    EXPECT_TRUE(table.is_usable(table.add_file("T" + std::to_string(i) + ".PNG", use)));
  }
  EXPECT_THAT(files.listings, ElementsAre("art/ship", "library", "art/ship/textures"));
}

TEST_F(Textures, AMissNamesTheMaterialTheSlotThePathAndThePlacesTried) {
  const ImageIndex image = table.add_file(R"(maps\gone.png)", use);
  EXPECT_EQ(table.add_file(R"(maps\gone.png)", {.material = "Deck", .slot = "normal"}), image);
  EXPECT_FALSE(table.is_usable(image));
  EXPECT_EQ(scene[image].path, "");

  const std::vector<Diagnostic> warnings = context.take_warnings();
  ASSERT_EQ(warnings.size(), 1U);
  const auto miss = detail_of<TextureMissing>(warnings[0]);
  EXPECT_EQ(miss.material, "Hull");
  EXPECT_EQ(miss.slot, "base_color");
  EXPECT_EQ(miss.path, R"(maps\gone.png)");
  EXPECT_EQ(miss.tried.at(0), "art/ship/maps/gone.png");
  EXPECT_THAT(miss.tried, Contains("library/textures/gone.png"));
  EXPECT_EQ(warnings[0].where.line, 7U);
  EXPECT_EQ(warnings[0].message, "material 'Hull', base_color: 'gone.png' was not found");
}

TEST(TextureSearch, FindsAnImageByNameOrStemInTheAllowedFoldersAndBelow) {
  const std::vector<std::pair<std::string, bool>> places{{"art/ship/a/b/HULL.psd", true},
                                                         {"art/ship/hull.png", true},
                                                         {"art/texture/hull.jpg", true},
                                                         {"Textures/Mouth/hull.psd", true},
                                                         {"art/materials/textures/hull.psd", true},
                                                         {"art/images/hull.psd", true},
                                                         {"library/a/hull.tga", true},
                                                         {"art/Images/hull.psd", false},
                                                         {"images/hull.psd", false},
                                                         {"art/boat/hull.psd", false},
                                                         {"art/ship/.old/hull.psd", false},
                                                         {"art/ship/hull.txt", false}};
  for (const auto& [place, is_found] : places) {
    Reading reading;
    reading.put(place);
    EXPECT_EQ(reading.table.read_image(R"(C:\work\hull.psd)", use).path, is_found ? place : "");
    EXPECT_THAT(codes_of(reading.context.take_warnings()),
                ElementsAre(is_found ? Code::texture_substituted : Code::texture_missing))
        << place;
  }
}

TEST(TextureSearch, TakesTheNearestAndGuessesNoTie) {
  const auto found_among = [](const std::vector<std::pair<std::string, int>>& pictures) {
    Reading reading;
    for (const auto& [path, shade] : pictures) reading.put("art/" + path, grey(shade));
    return reading.table.read_image("C:/Red/hull.png", use).path;
  };
  EXPECT_EQ(found_among({{"ship/a/b/hull.png", 1}, {"ship/c/hull.png", 2}}), "art/ship/c/hull.png");
  EXPECT_EQ(found_among({{"ship/a/b/hull.png", 1}, {"tex/hull.png", 2}}), "art/ship/a/b/hull.png");
  EXPECT_EQ(found_among({{"ship/hull.jpg", 1}, {"tex/hull.png", 2}}), "art/ship/hull.jpg");
  EXPECT_EQ(found_among({{"ship/hull.jpg", 1}, {"ship/a/hull.png", 2}}), "art/ship/a/hull.png");
  EXPECT_EQ(found_among({{"tex/blue/hull.png", 1}, {"tex/red/hull.png", 2}}),
            "art/tex/red/hull.png");
  EXPECT_EQ(found_among({{"tex/a/hull.png", 1}, {"tex/b/hull.png", 1}}), "art/tex/a/hull.png");
  EXPECT_EQ(found_among({{"tex/a/hull.png", 1}, {"tex/b/hull.png", 2}, {"tex/c/d/hull.png", 1}}),
            "");
}

TEST_F(Textures, OnlyAnImagesExtensionIsStrippedAndAFolderIsNotSought) {
  put("art/tex/hull.png");
  for (const char* path : {"hull.tx", "hull.XCF"}) {
    EXPECT_EQ(table.find_anywhere(path).path, "art/tex/hull.png") << path;
  }
  for (const char* path : {"hull.001", "hull", R"(C:\art\hull\)", "\"hull.tga/\"", "hull.tga%2F"}) {
    EXPECT_EQ(table.find_anywhere(path).path, "") << path;
  }
}

TEST(TextureSearch, ANameThatIsUtf8ByChanceIsSoughtInTheCodePageToo) {
  WatchedFiles files;
  files.memory.add("ship/a/b/木头.png", to_bytes(png_file(1, {grey(1)})));
  const LoadOptions options{.file_system = &files, .encoding = "gbk"};
  ReadContext context({}, "ship/ship.obj", options);
  Scene scene;
  EXPECT_EQ(TextureTable(context, scene).find_anywhere("C:/x/\xC4\xBE\xCD\xB7.png").path,
            "ship/a/b/木头.png");
}

TEST_F(Textures, ASetOfTilesIsFoundByNameToo) {
  put("art/tex/skin/hull.1002.png");
  EXPECT_EQ(table.read_image("C:/hull.<UDIM>.png", use).path, "art/tex/skin/hull.1002.png");
}

TEST_F(Textures, AHugeFolderIsSearchedInPartAndHidesNoOther) {
  for (int i = 0; i < 6000; ++i) files.memory.add("art/ship/" + std::to_string(i) + "/x.txt", {});
  put("art/ship/999/deep/far.png");
  put("art/tex/near.png");
  EXPECT_EQ(table.read_image("far.png", use).path, "");
  EXPECT_EQ(table.read_image("near.png", use).path, "art/tex/near.png");
  EXPECT_LT(files.listings.size(), 5000U);
}

TEST(TextureSearch, FollowsNoLinkToAFolder) {
  const Scratch scratch;
  scratch.write("private/hull.png", png_file(1, {grey(1)}));
  scratch.write("art/ship/ship.obj", "");
  for (const char* link : {"art/ship/door", "art/maps"}) {
    make_link(scratch / "private", scratch / link);
  }
  const LoadOptions options;
  ReadContext context({}, scratch / "art/ship/ship.obj", options);
  Scene scene;
  EXPECT_EQ(TextureTable(context, scene).find_anywhere("hull.png").path, "");
}

TEST_F(Textures, AFileThatIsNoUsableImageSaysWhy) {
  const auto warning_for = [&](const std::string& name, const std::string& contents) {
    files.memory.add("art/ship/" + name, to_bytes(contents));
    EXPECT_FALSE(table.is_usable(table.add_file(name, use)));
    return context.take_warnings().at(0);
  };
  const auto reason_for = [&](const std::string& name, const std::string& contents) {
    return detail_of<TextureLoadFailed>(warning_for(name, contents)).reason;
  };
  EXPECT_THAT(reason_for("a.png", ""), HasSubstr("empty"));
  EXPECT_THAT(reason_for("b.png", "version https://git-lfs.github.com/spec/v1"), HasSubstr("LFS"));
  EXPECT_THAT(reason_for("c.jpg", "<html>"), HasSubstr("jpeg"));
  EXPECT_EQ(detail_of<UnsupportedImageType>(warning_for("d.PVR", "PVR |")).type, ".pvr");
  EXPECT_EQ(as_text(scene.images.back().data.span()), "PVR |") << "a caller may decode it";

  options.limits.file_bytes = 10;
  EXPECT_THAT(reason_for("e.png", png_file(1, {grey(1)})), HasSubstr("file_bytes"));
}

TEST_F(Textures, EqualEmbeddedImagesAreOne) {
  const auto embed = [&](int value) {
    return table.add_embedded(to_bytes(png_file(1, {grey(value)})), "C:\\a.png", use);
  };
  EXPECT_EQ(embed(1), embed(1));
  EXPECT_NE(embed(1), embed(2));
  EXPECT_EQ(scene.images.size(), 2U);
  EXPECT_EQ(scene.images[0].path, "");
}

TEST_F(Textures, EqualTexturesAndSamplersAreOne) {
  const ImageIndex image = scene.add(Image{});
  const Sampler clamp{.wrap_u = Wrap::clamp};
  TextureRecipe recipe;
  recipe.channels[1].image = image;
  TextureRecipe inverted = recipe;
  inverted.channels[1].scale = -1;
  for (int pass = 0; pass < 2; ++pass) {
    EXPECT_EQ(table.add_texture(image, {}), TextureIndex(0));
    EXPECT_EQ(table.add_texture(image, clamp), TextureIndex(1));
    EXPECT_EQ(table.add_texture(recipe, clamp), TextureIndex(2));
    EXPECT_EQ(table.add_texture(inverted, clamp), TextureIndex(3));
  }
  EXPECT_FALSE(scene.textures[0].sampler);
  EXPECT_EQ(scene.samplers.size(), 1U);
}

}  // namespace
}  // namespace meshkiln::test
