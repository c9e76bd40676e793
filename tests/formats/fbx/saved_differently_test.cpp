#include <clocale>

#include "core/native_path.hpp"
#include "fixture.hpp"
#include "meshkiln/save.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

/// With fractions, and a name that is not ASCII but is in Windows-1252.
std::string clean_text() {
  Fbx file;
  const int model = file.mesh(
      "Caf\xc3\xa9",
      array("Vertices", "0,0,0.25,\n1.5,0,0,\n0,1e-1,0") + array("PolygonVertexIndex", "0,1,-3"),
      property("Lcl Translation", "0.5,0,0") + "P: \"mass\", \"Number\", \"\", \"U\",1.5\n");
  file.add("Material", "Red", "", property("DiffuseColor", "0.75,0,0"), "", model);
  return file.text();
}

/// UTF-16 or UTF-32 from Latin-1.
std::string widened(const std::string& text, std::size_t width, bool big_endian) {
  const std::string zeros(width - 1, '\0');
  std::string wide;
  for (const char c : text) wide += big_endian ? zeros + c : c + zeros;
  return wide;
}

std::string as_glb(Model model) {
  EXPECT_THAT(model.warnings, testing::IsEmpty());
  model.scene.name.clear();
  return std::string(as_text(value_of(to_glb(model.scene)).bytes.span()));
}

TEST(FbxSavedDifferently, EncodingsAndLineEndsGiveTheSameScene) {
  const std::string text = clean_text();
  const std::string latin = replaced_all(text, "\xc3\xa9", "\xe9");
  const std::string expected = as_glb(load_text("a.fbx", text));
  int number = 0;
  for (const std::string& variant :
       {"\xef\xbb\xbf" + text, latin, "\xff\xfe" + widened(latin, 2, false),
        "\xfe\xff" + widened(latin, 2, true), widened(latin, 2, false), widened(latin, 2, true),
        std::string("\xff\xfe\0\0", 4) + widened(latin, 4, false), replaced_all(text, "\n", "\r\n"),
        replaced_all(text, "\n", "\r"), replaced_all(text, "\n", "\r\r\n"),
        replaced_all(text, "\n", " \t\n\n"), "\n\n" + text, text.substr(0, text.size() - 1),
        text + '\x1a'}) {
    EXPECT_TRUE(as_glb(load_text("a.fbx", variant, {.encoding = "windows-1252"})) == expected)
        << "variant " << number;
    ++number;
  }
}

TEST(FbxSavedDifferently, AnyPathGivesTheSameScene) {
  const Scratch folder;
  const std::string expected = as_glb(load_text("a.fbx", clean_text()));
  for (const char* name : {"A.FBX", "my models/a b.Fbx", "mod\xc3\xa8les/\xe6\xa4\x85.fbx"}) {
    EXPECT_TRUE(as_glb(value_of(load(to_native(folder.write(name, clean_text()))))) == expected)
        << name;
  }
}

TEST(FbxSavedDifferently, ADecimalCommaLocaleChangesNothing) {
  const std::string expected = as_glb(load_text("a.fbx", clean_text()));
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs.
  if (std::setlocale(LC_ALL, "de_DE.UTF-8") == nullptr) GTEST_SKIP() << "no German locale";
  const Result<Model> model = try_load({{"a.fbx", clean_text()}});
  ASSERT_NE(std::setlocale(LC_ALL, "C"), nullptr);
  // NOLINTEND(concurrency-mt-unsafe)

  EXPECT_TRUE(as_glb(value_of(model)) == expected);
}

}  // namespace
}  // namespace meshkiln::test
