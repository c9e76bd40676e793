// A load gives back the parts of a file that it is done with. Its result must not show that.

#include "input/private_copy.hpp"

#include <fmt/core.h>

#include <cstring>

#include "meshkiln/format.hpp"
#include "models.hpp"

namespace meshkiln::test {
namespace {

constexpr std::size_t spent_page = std::size_t{2} << 20;

/// Objects with a missing material each, which lie far apart, under all kinds of line end.
std::string obj_of_many_pages() {
  std::string text;
  for (int i = 0; i < 15; ++i) {
    const char* end = std::array{"\n", "\r\n", "\r"}[i % 3];
    text += fmt::format("o part{}{}# {}{}{}", i, end, std::string(spent_page / 4, '-'), end, end);
    for (int j = 0; j < 50; ++j) {
      text += fmt::format("v {0} {1} 0{2}v 1 {1} 1{2}\tv 2 2 2 {2}f -1 -2 -3{2}", i, j, end);
    }
    text += fmt::format("usemtl paint{}{}f -1 -2 -3{}", i, end, end);
    if (i == 3) text += fmt::format("mtllib absent.mtl{}mtllib there.mtl{}", end, end);
    if (i == 13) text += "nonsense\n";
  }
  return text;
}

TEST(SpentText, AnObjKeepsItsNamesAndTheLinesOfItsWarnings) {
  const Scratch scratch;
  const std::string text = obj_of_many_pages();
  const std::string path = scratch.write("a.obj", text);
  scratch.write("there.mtl", "newmtl other\n");
  const auto facts_of = [](const Model& model) {
    std::vector<std::string> facts;
    for (const Node& node : model.scene.nodes) facts.push_back(node.name);
    for (const Material& material : model.scene.materials) facts.push_back(material.name);
    for (const Diagnostic& warning : model.warnings) facts.push_back(to_string(warning));
    return facts;
  };
  const Model model = value_of(load(path));
  EXPECT_EQ(facts_of(model), facts_of(value_of(load(to_bytes(text), path))));
  ASSERT_EQ(model.warnings.size(), 17);
  EXPECT_EQ(model.warnings.back().where.line, 15 * 205 + 2);
}

TEST(SpentText, ADataUriMayTurnIrregularAfterMuchOfItIsGone) {
  const Scratch scratch;
  const std::string zeros(4 * spent_page, 'A');
  for (const char* last : {"AACAPwAAAEAAAEBA", "AACAP\\nwAAAEAAAEB%41"}) {
    const std::string json = fmt::format(
        R"({{"asset": {{"version": "2.0"}}, "nodes": [{{"mesh": 0}}],
        "buffers": [{{"byteLength": {0}, "uri": "data:;base64,{1}{2}"}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "mode": 0}}]}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": {3}, "type": "VEC3"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": {0}}}]}})",
        3 * spent_page + 12, zeros, last, spent_page / 4 + 1);
    const Model model = value_of(load(scratch.write("a.gltf", json)));
    std::vector<Vec3> expected(spent_page / 4);
    expected.push_back({1, 2, 3});
    EXPECT_TRUE(to_vector(first_primitive(model).positions()) == expected);
  }
}

TEST(SpentText, ACallersFormatStillSeesTheWholeFile) {
  const Scratch scratch;
  const std::string text = obj_of_many_pages();
  const Format wrapper{.extensions = {".mine"}, .read = [&](ReadContext& context) {
                         Result<Scene> scene =
                             std::ranges::find(formats(), "obj", &Format::name)->read(context);
                         EXPECT_TRUE(as_text(context.bytes().span()).substr(5) == text);
                         return scene;
                       }};
  const std::string path = scratch.write("a.mine", "mine\n" + text);
  EXPECT_EQ(value_of(load(path, {.formats = {&wrapper}})).scene.meshes.size(), 15);
}

#ifdef __linux__
TEST(SpentText, APageGoesOnceAllOfItIsSpent) {
  const Bytes file = as_private_copy(copy_bytes(to_bytes(std::string(3 * spent_page, 'x')).span()));
  const std::string_view text = as_text(file.span());
  EXPECT_FALSE(SpentText(file, text).is_active());
  allow_spending(file);
  SpentText spent(file, text);
  const std::size_t page = -reinterpret_cast<std::uintptr_t>(text.data()) % spent_page;
  spent.add(text.substr(page + 1, spent_page));
  EXPECT_EQ(text.find('\0'), std::string_view::npos);
  spent.add(text.substr(page, 1));
  EXPECT_EQ(text.find('\0'), page);
  EXPECT_EQ(text.find('x', page), page + spent_page);
}
#endif

TEST(PrivateCopies, ASceneKeepsOnlyWhatItUsesOfALargeFile) {
  const Scratch scratch;
  constexpr std::size_t far = 1'003'500;
  const std::array<Vec3, 3> points{{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}};
  std::string buffer(far + 24, '\0');
  std::memcpy(&buffer[8], points.data(), 12);
  std::memcpy(&buffer[far], &points[1], 24);
  scratch.write("a.bin", buffer);
  const std::string json = fmt::format(
      R"({{"asset": {{"version": "2.0"}}, "nodes": [{{"mesh": 0}}],
      "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "mode": 0}},
        {{"attributes": {{"POSITION": 1}}, "mode": 0}},
        {{"attributes": {{"POSITION": 1}}, "mode": 1}}]}}],
      "accessors": [
        {{"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 1, "type": "VEC3"}},
        {{"bufferView": 0, "byteOffset": {1}, "componentType": 5126, "count": 2, "type": "VEC3"}}],
      "bufferViews": [{{"buffer": 0, "byteLength": {0}}}],
      "buffers": [{{"byteLength": {0}, "uri": "a.bin"}}]}})",
      buffer.size(), far);
  const Model model = value_of(load(scratch.write("a.gltf", json)));
  const std::vector<Primitive>& primitives = model.scene.meshes.at(0).primitives;
  const auto start_of = [&](std::size_t i) {
    return primitives.at(i).find(Semantic::position)->stream.bytes.data();
  };
  EXPECT_THAT(primitives[0].positions(), testing::ElementsAre(points[0]));
  EXPECT_THAT(primitives[1].positions(), testing::ElementsAre(points[1], points[2]));
  EXPECT_EQ(start_of(1) - start_of(0), 4096 + far % 4096 - 8);
  EXPECT_EQ(start_of(2), start_of(1));
}

}  // namespace
}  // namespace meshkiln::test
