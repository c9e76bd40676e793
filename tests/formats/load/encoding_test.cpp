#include "core/code_page.hpp"
#include "support/images.hpp"
#include "support/models.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// "表" in Shift_JIS. Its second byte is a backslash.
const std::string sjis_name = "\x95\x5C";
const std::string obj_triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

/// Each has one node of that name.
Files models_naming(const std::string& name) {
  return {{"a.obj", "o " + name + "\n" + obj_triangle},
          {"a.stl", "solid " + name +
                        "\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
                        "vertex 0 1 0\nendloop\nendfacet\nendsolid\n"},
          {"a.gltf", R"({"asset":{"version":"2.0"},"nodes":[{"name":")" + name + "\"}]}"},
          {"a.fbx", "; FBX 7.4.0 project file\nObjects: {\nModel: 1, \"Model::" + name +
                        "\", \"Null\" {\n}\n}\nConnections: {\nC: \"OO\",1,0\n}\n"},
          {"a.dae", "<COLLADA><library_visual_scenes><visual_scene><node name='" + name +
                        "'/></visual_scene></library_visual_scenes></COLLADA>"}};
}

/// Some of those models draw nothing.
std::vector<Code> codes_about_text(const Model& model) {
  std::vector<Code> codes = codes_of(model.warnings);
  std::erase(codes, Code::empty_scene);
  return codes;
}

TEST(Encoding, NamesAreReadInTheCodePageUnlessTheyAreUtf8) {
  for (const std::string& written : {sjis_name, std::string("表")}) {
    for (const auto& [path, text] : models_naming(written)) {
      const Model model = load_text(path, text, {.encoding = "Shift-JIS"});
      EXPECT_EQ(model.scene.nodes.at(0).name, "表") << path;
      EXPECT_THAT(codes_about_text(model), IsEmpty()) << path;
    }
  }
}

TEST(Encoding, WithoutOneAWarningNamesTheFlag) {
  for (const auto& [path, text] : models_naming("T\xFCr")) {
    const Model model = load_text(path, text);
    EXPECT_EQ(model.scene.nodes.at(0).name, "Tür") << path;
    ASSERT_THAT(codes_about_text(model), ElementsAre(Code::text_not_utf8)) << path;
    EXPECT_THAT(model.warnings[0].hint, HasSubstr("--encoding"));
  }
  EXPECT_THAT(load_text("a.obj", "# \xA9 2004\n" + obj_triangle).warnings, IsEmpty());
}

TEST(Encoding, SideFilesAreFoundByTheirDecodedPaths) {
  const std::string picture = "art\\" + sjis_name + ".png\n";
  const Files::value_type obj{
      "a.obj", "mtllib " + sjis_name + ".mtl\nusemtl " + sjis_name + "\n" + obj_triangle};
  const Files::value_type ply{
      "a.ply", "ply\nformat ascii 1.0\ncomment TextureFile " + picture +
                   "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
                   "property float s\nproperty float t\nelement face 1\n"
                   "property list uchar int vertex_indices\nend_header\n"
                   "0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 1\n3 0 1 2\n"};
  const std::string library = "newmtl " + sjis_name + "\nmap_Kd " + picture;
  for (const auto& file : {obj, ply}) {
    const Files files{file, {"表.mtl", library}, {"art/表.png", png_file(1, {grey(9)})}};
    const Model model = load_files(files, {.encoding = "cp932"});
    EXPECT_THAT(model.warnings, IsEmpty());
    EXPECT_EQ(model.scene.images.at(0).path, "art/表.png");
    EXPECT_EQ(load_files(files).warnings.at(0).code, Code::text_not_utf8);
  }
}

TEST(Encoding, AFileWhoseOwnNameIsInTheCodePageIsFound) {
  const Model model = load_files({{"a.obj", "mtllib \xCE\xDD.mtl\nusemtl m\n" + obj_triangle},
                                  {"\xCE\xDD.mtl", "newmtl m\nKd 1 0 0\n"}},
                                 {.encoding = "gbk"});
  EXPECT_EQ(model.scene.materials.at(0).base_color, (Vec4{1, 0, 0, 1}));
}

TEST(Encoding, APathThatIsAlsoUtf8IsStillFound) {
  const Model model = load_files({{"a.obj", "mtllib \xC4\xBE.mtl\nusemtl m\n" + obj_triangle},
                                  {"木.mtl", "newmtl m\nKd 1 0 0\n"}},
                                 {.encoding = "gbk"});
  EXPECT_EQ(model.scene.materials.at(0).base_color, (Vec4{1, 0, 0, 1}));
}

TEST(Encoding, AMaterialWhoseNameIsAlsoUtf8IsStillFound) {
  // "木" in GBK, and "ľ" in UTF-8.
  const std::string obj = "mtllib a.mtl\nusemtl \xC4\xBE\n" + obj_triangle;
  const std::string mtl = "newmtl \xC4\xBE\nKd 1 0 0\n";
  const std::string comment = "# \xCE\xDD\n";
  for (const Files& files : {Files{{"a.obj", comment + obj}, {"a.mtl", mtl}},
                             Files{{"a.obj", obj}, {"a.mtl", comment + mtl}}}) {
    EXPECT_EQ(load_files(files, {.encoding = "gbk"}).scene.materials.at(0).base_color,
              (Vec4{1, 0, 0, 1}));
  }
}

TEST(Encoding, AnFbxNameThatIsAlsoUtf8FollowsTheOthers) {
  const std::string text = replaced(models_naming("\xC4\xBE").at(3).second, "}\n}\n",
                                    "}\nMaterial: 2, \"Material::\xCE\xDD\", \"\" {\n}\n}\n");
  EXPECT_EQ(load_text("a.fbx", text, {.encoding = "gbk"}).scene.nodes.at(0).name, "木");
}

TEST(Encoding, ALongFileIsNotCutInsideACharacter) {
  std::string written = "x";
  std::string wanted = "x";
  for (int i = 0; i < 100'000; ++i) {
    written += sjis_name + sjis_name + " ";
    wanted += "表表 ";
  }
  EXPECT_TRUE(to_utf8(written, find_code_page("sjis")) == wanted);
}

TEST(Encoding, TheSystemHasEveryCodePageAndKeepsAscii) {
  for (const CodePage& page : code_pages()) {
    EXPECT_EQ(convert_to_utf8("a\\~b", page.encoding), "a\\~b") << page.names;
  }
}

TEST(Encoding, AnUnknownOneIsRefusedWithTheChoices) {
  const Diagnostic error = load_error("a.obj", obj_triangle, {.encoding = "klingon"});
  EXPECT_EQ(error.code, Code::invalid_argument);
  EXPECT_THAT(to_string(error), HasSubstr("shift_jis"));
  EXPECT_THAT(load_text("a.obj", obj_triangle, {.encoding = "UTF-8"}).warnings, IsEmpty());
}

}  // namespace
}  // namespace meshkiln::test
