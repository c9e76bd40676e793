// Containers, JSON and buffers.

#include <locale>
#include <random>

#include "formats/gltf/fixture.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

void expect_the_triangle(const Model& model) {
  EXPECT_THAT(to_vector(first_primitive(model).positions()),
              ElementsAre(Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{0, 1, 0}));
}

std::string with_word(std::string glb, std::size_t offset, std::uint32_t value) {
  return glb.replace(offset, 4, bytes_of<std::uint32_t>({value}));
}

TEST(GltfFile, AGlbIsUsedInPlace) {
  const Bytes file = to_bytes(GltfFile().glb(one_mesh()));
  const Model model = value_of(load(file, "model.glb", as_stored()));
  EXPECT_EQ(model.format, "gltf");
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_EQ(first_primitive(model).attributes[0].stream.bytes.data(), file.end() - 36);
}

TEST(GltfFile, ContentDecidesWhateverTheExtension) {
  expect_the_triangle(load_text("model.gltf", GltfFile().glb(one_mesh())));
  expect_the_triangle(load_text("model.GLB", GltfFile().embedded(one_mesh())));
  expect_the_triangle(load_text("download", GltfFile().embedded(one_mesh())));
  EXPECT_TRUE(is_supported("avatar.vrm"));
}

TEST(GltfFile, ASideBufferIsFoundHoweverItsNameIsSpelled) {
  const GltfFile file;
  for (const char* uri : {"my%20data+1.bin", "my data+1.bin", "./My Data+1.BIN",
                          "C:\\\\work\\\\my data+1.bin", "my\\u0020data+1.bin"}) {
    expect_the_triangle(load_files(
        {{"a/model.gltf", file.json(one_mesh(), uri)}, {"a/my data+1.bin", file.binary()}}));
  }
}

TEST(GltfFile, AMissingBufferIsNamed) {
  const Diagnostic error = load_error("model.gltf", GltfFile().json(one_mesh(), "gone.bin"));
  EXPECT_EQ(detail_of<BufferMissing>(error).uri, "gone.bin");
  EXPECT_EQ(error.where.pointer, "/buffers/0/uri");
}

TEST(GltfFile, AShortBufferOrALongViewIsOutOfBounds) {
  const std::string json = GltfFile().json(one_mesh(), "a.bin");
  const auto cut = detail_of<BufferOutOfBounds>(
      error_of(try_load({{"a.gltf", json}, {"a.bin", std::string(20, '\0')}})));
  EXPECT_EQ(std::tuple(cut.what, cut.end, cut.available), std::tuple("buffer 0", 36U, 20U));

  const Diagnostic error = load_error(
      "a.gltf", replaced(GltfFile().embedded(one_mesh()), "\"byteOffset\":0", "\"byteOffset\":8"));
  EXPECT_EQ(detail_of<BufferOutOfBounds>(error).end, 44U);
  EXPECT_EQ(error.where.pointer, "/bufferViews/0");
}

TEST(GltfFile, DataUrisAreReadAsSerialisersWriteThem) {
  // The extra view puts "++++////" into the base64.
  GltfFile file;
  file.view("\xFB\xEF\xBE\xFF\xFF\xFF");
  const std::string text = file.embedded(one_mesh());
  for (const char* spelling : {"\\u002B+++\\/\\///", "++++\\r\\n////", "----____", "%2B+++////"}) {
    expect_the_triangle(load_text("a.gltf", replaced(text, "++++////", spelling)));
  }
  expect_the_triangle(load_text("a.gltf", replaced(text, "=\"", "\"")));
}

TEST(GltfFile, ABrokenDataUriHasItsOwnCode) {
  for (const char* uri :
       {"data:;base64,AA*A", "data:;base64,AAAAA", "data:nothing", "data:,AAAA"}) {
    const Diagnostic error = load_error("a.gltf", GltfFile().json(one_mesh(), uri));
    EXPECT_THAT(detail_of<InvalidDataUri>(error).reason, testing::Not(IsEmpty()));
    EXPECT_EQ(error.where.pointer, "/buffers/0/uri");
  }
}

TEST(GltfFile, AMalformedGlbHeaderNamesTheField) {
  const std::string glb = GltfFile().glb(one_mesh());
  const auto field = [](const std::string& bytes) {
    return detail_of<MalformedGlbHeader>(load_error("a.glb", bytes)).field;
  };
  EXPECT_EQ(field(with_word(glb, 0, 0x58585858)), "magic");
  EXPECT_EQ(field(glb.substr(0, 10)), "file size");
  EXPECT_EQ(field(with_word(glb, 8, 24)), "length");
  EXPECT_EQ(field(with_word(glb, 12, UINT32_MAX)), "chunk length");
  EXPECT_EQ(field(with_word(glb, 16, 0)), "chunk type");
  EXPECT_EQ(detail_of<Truncated>(load_error("a.glb", glb.substr(0, glb.size() - 8))).declared,
            glb.size());
  expect_the_triangle(load_text("a.glb", glb + "padding"));
}

TEST(GltfFile, AnOverstatedLengthIsAWarningWhileNoDataIsMissing) {
  const std::string glb = GltfFile().glb(one_mesh());
  const std::string padded = GltfFile().view("x").glb(one_mesh());
  for (const std::string& file : {with_word(glb, 8, 1'000'000), with_word(glb, glb.size() - 44, 44),
                                  padded.substr(0, padded.size() - 3)}) {
    const Model model = load_text("a.glb", file);
    expect_the_triangle(model);
    EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::value_repaired));
  }
  for (const std::size_t missing : {1, 36, 40, 44}) {
    EXPECT_EQ(load_error("a.glb", glb.substr(0, glb.size() - missing)).code, Code::truncated);
  }
}

TEST(GltfFile, OtherVersionsAreRefusedAsSuch) {
  const auto version = [](const std::string& text) {
    return detail_of<UnsupportedVersion>(load_error("a.gltf", text)).version;
  };
  EXPECT_EQ(version(R"({"accessors":{"a":{}},"asset":{"version":"1.0"}})"), "1.0");
  EXPECT_EQ(version(R"({"asset":{"version":"2.1","minVersion":"2.1"}})"), "2.1");
  EXPECT_EQ(version(with_word(GltfFile().glb(""), 4, 1)), "1");
  EXPECT_EQ(load_text("a.gltf", R"({"asset":{"version":"2.1"}})").scene.source.version, "2.1");
}

TEST(GltfFile, AnUnknownRequiredExtensionIsNamed) {
  const Diagnostic error =
      GltfFile().error("'nodes':7,'extensionsRequired':['KHR_materials_sheen','ACME_magic']");
  EXPECT_EQ(detail_of<UnsupportedRequiredExtension>(error).extension, "ACME_magic");
  EXPECT_EQ(error.where.pointer, "/extensionsRequired/1");
}

TEST(GltfFile, OtherJsonIsNotAModel) {
  EXPECT_EQ(load_error("a.gltf", R"({"error":"not found"})").code, Code::unrecognised_content);
  EXPECT_EQ(load_error("a.gltf", "<html></html>").code, Code::unrecognised_content);
}

std::string as_utf16(const std::u16string& text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

const std::string door = one_mesh() + ",'nodes':[{'name':'Tür','mesh':0,'scale':[1.5,2.5e-1,3]}]";

void expect_the_door(const Model& model) {
  expect_the_triangle(model);
  EXPECT_EQ(model.scene.nodes.at(0).name, "Tür");
  EXPECT_EQ(model.scene.nodes.at(0).transform.scale, (Vec3{1.5f, 0.25f, 3}));
}

TEST(GltfSaved, AnyEncodingLineEndAndPathGivesTheSameScene) {
  const GltfFile file;
  const std::string clean = file.json(door, "ä b.bin");
  const auto spaced = [&](const std::string& space) {
    std::string text = space;
    for (const char c : clean) {
      const bool is_mark = std::string_view("{}[],:\n").find(c) != std::string_view::npos;
      if (is_mark) text += space;
      if (c != '\n') text += c;
      if (is_mark) text += space;
    }
    return text;
  };
  const std::string windows = replaced(replaced(clean, "ü", "\xFC"), "ä", "\xE4");
  std::u16string wide;
  for (const char c : windows) wide += static_cast<unsigned char>(c);

  for (const std::string& text :
       {clean, "\xEF\xBB\xBF" + clean, spaced(""), spaced("\r\n\t"), spaced("\r"), spaced("\n    "),
        windows, as_utf16(u"\uFEFF" + wide, false), as_utf16(u"\uFEFF" + wide, true),
        as_utf16(wide, false), replaced(clean, "ä b", "%C3%A4%20b"),
        replaced(clean, "ä", "\\u00e4")}) {
    const Model model =
        load_files({{"my módels/TÜR 1.GLTF", text}, {"my módels/ä b.BIN", file.binary()}});
    expect_the_door(model);
    EXPECT_EQ(model.warnings.size(), text == windows ? 1U : 0U);
  }
}

TEST(GltfSaved, ALocaleWithADecimalCommaChangesNothing) {
  const std::string text = GltfFile().embedded(door);
  std::locale german;
  try {
    german = std::locale("de_DE.UTF-8");
  } catch (const std::runtime_error&) {
    GTEST_SKIP() << "the locale de_DE.UTF-8 is not installed";
  }
  const std::locale before = std::locale::global(german);
  Result<Model> model = try_load({{"a.gltf", text}});
  std::locale::global(before);
  expect_the_door(value_of(std::move(model)));
}

TEST(GltfJson, WhatViewersTolerateLoads) {
  std::string text = "\xEF\xBB\xBF \r\n" + GltfFile().embedded(one_mesh("", "'material':null"));
  text = replaced(text, "\"count\":3", "\"count\":3.0");
  text = replaced(text, "5126", "5.126e3");
  text = replaced(text, "\"POSITION\"", "\"POSIT\\u0049ON\"");
  const Model model = load_text("a.gltf", text + std::string(3, '\0'));
  expect_the_triangle(model);
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(GltfJson, NamesBecomeUtf8) {
  const auto name = [](const std::string& written) {
    return GltfFile().load("'nodes':[{'name':'" + written + "'}]").scene.nodes[0].name;
  };
  EXPECT_EQ(name("T\\u00fcr \\'A\\'"), "Tür \"A\"");
  EXPECT_EQ(name("T\xFCr"), "Tür");
  EXPECT_EQ(GltfFile().load("'extras':['T\xFCr']").scene.metadata.extras, "[\"Tür\"]");
}

TEST(GltfJson, ASyntaxErrorGivesItsLine) {
  for (const char* third_line :
       {R"("nodes":[{"name":"a" "mesh":0}])", R"("nodes":[{},])", "\"nodes\":[{\"name\":\"a\tb\"}]",
        R"("nodes":[]} {"a":1)", R"("other":,"a":1)", R"("other":[1,\"a"])",
        R"("nodes":[{"mesh":0]])", "\"other\":[\"a\tb\"]"}) {
    const Diagnostic error = load_error(
        "a.gltf", std::string("{\n\"asset\":{\"version\":\"2.0\"},\n") + third_line + "\n}");
    EXPECT_EQ(error.code, Code::syntax_error) << third_line;
    EXPECT_EQ(error.where.line, 3U) << third_line;
  }
}

TEST(GltfJson, AWrongValueGivesItsPointer) {
  const Diagnostic error = GltfFile().error("'nodes':[{},{'scale':[1,'big',1]}]");
  EXPECT_EQ(error.code, Code::invalid_value);
  EXPECT_EQ(error.where.pointer, "/nodes/1/scale/1");
  EXPECT_THAT(error.message, HasSubstr("\"big\""));
  EXPECT_EQ(GltfFile().error("'nodes':[{'mesh':0.5}]").where.pointer, "/nodes/0/mesh");
  EXPECT_EQ(GltfFile().error("'nodes':[{'scale':[1,1]}]").where.pointer, "/nodes/0/scale");
  EXPECT_EQ(GltfFile().error("'nodes':[{'scale':[1,NaN,1]}]").code, Code::invalid_value);
}

TEST(GltfJson, EmptyListsAreAbsentAndZeroAndOneAreBooleans) {
  const Model model = GltfFile().load(
      "'nodes':[{'matrix':[],'scale':[],'rotation':[],'translation':[1,2,3]}],"
      "'materials':[{'doubleSided':1},{'doubleSided':0}]," +
      one_mesh());
  EXPECT_EQ(model.scene.nodes[0].transform.translation, (Vec3{1, 2, 3}));
  EXPECT_EQ(model.scene.nodes[0].transform.scale, (Vec3{1, 1, 1}));
  EXPECT_TRUE(model.scene.materials[0].double_sided);
  EXPECT_FALSE(model.scene.materials[1].double_sided);
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(GltfJson, ExtrasAndUnknownExtensionsAreKeptAsJson) {
  const Model model = GltfFile().load(
      "'extras':7,'nodes':[{'extras':{ 'a b' : [1, null] },'name':'n',"
      "'extensions':{'ACME_glow':{'on':true} }}]," +
      one_mesh());
  EXPECT_EQ(model.scene.metadata.extras, "7");
  EXPECT_EQ(model.scene.nodes[0].metadata.extras, R"({"a b":[1,null]})");
  EXPECT_THAT(model.scene.nodes[0].metadata.extensions,
              ElementsAre(UnknownExtension{"ACME_glow", R"({"on":true})"}));
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(GltfJson, AnUnknownExtensionThatMayNameWhatTheSceneLacksIsOutdated) {
  const auto is_outdated = [](const std::string& extension, const std::string& more = "",
                              const LoadOptions& options = {}) {
    const GltfFile file = GltfFile().floats("SCALAR", {1});
    const Model model = file.load(one_mesh() + more + ",'extensions':{" + extension + "}", options);
    return model.scene.metadata.extensions.at(0).outdated;
  };
  // Nothing else uses accessor 1.
  EXPECT_TRUE(is_outdated("'ACME_wind':{'gusts':[0,1]}"));
  EXPECT_FALSE(is_outdated("'ACME_wind':{'node':0,'speed':1.5,'tilt':-1,'name':'a \\' 1'}"));
  EXPECT_FALSE(is_outdated("'VRM':{'node':1}"));
  EXPECT_TRUE(is_outdated("'ACME_wind':{'skin':0}", ",'skins':[{}]"));
  EXPECT_TRUE(is_outdated("'VRM':{'material':0}", ",'materials':[{}]", {.materials = false}));
}

TEST(GltfJson, BrokenExtrasAreDroppedAndDeepOnesRefused) {
  const Model model = GltfFile().load("'extras':{'a':NaN}," + one_mesh());
  EXPECT_THAT(model.scene.metadata.extras, IsEmpty());
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::feature_dropped));
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  EXPECT_EQ(detail_of<LimitExceeded>(GltfFile().error("'extras':" + deep)).limit, "nesting");
}

/// `try_load` fails the test if a damaged file loads as a scene that is not valid.
TEST(GltfDamage, ACutFileIsRefusedAndAChangedOneIsValidOrRefused) {
  GltfFile file;
  file.bytes("SCALAR", {0, 1, 2})
      .floats("SCALAR", {0, 1, 2})
      .bytes("VEC4", std::vector<std::uint8_t>(12));
  file.floats("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
  const std::string glb = file.glb(
      one_mesh("'JOINTS_0':3,'WEIGHTS_0':4",
               "'indices':1,'material':0,'targets':[{'POSITION':0}]") +
      ",'nodes':[{'children':[1]},{'mesh':0,'skin':0,'extras':{'a':[1]}}],'skins':[{'joints':[0]}],"
      "'scenes':[{'nodes':[0]}],'materials':[{}],'animations':[{'samplers':[{'input':2,'output':0}]"
      ","
      "'channels':[{'sampler':0,'target':{'node':1,'path':'scale'}}]}]");
  ASSERT_TRUE(try_load({{"a.glb", glb}}));
  const std::string json = glb.substr(20, glb.rfind("}]}]}") - 15);
  for (std::size_t size = 1; size < json.size(); ++size) {
    EXPECT_FALSE(try_load({{"a.glb", to_glb_file(json.substr(0, size), file.binary())}})) << size;
  }
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    constexpr std::string_view replacements = "0123456789{}[],:\"- \xFF";
    std::string damaged = glb;
    damaged[random() % glb.size()] = replacements[random() % replacements.size()];
    const Result<Model> model = try_load({{"a.glb", damaged}});
    EXPECT_TRUE(model || model.error().code != Code::internal_error) << model.error();
  }
}

TEST(GltfOptions, ProgressRisesAndCanCancel) {
  std::string nodes = "'nodes':[{}";
  for (int i = 0; i < 10'000; ++i) nodes += ",{}";
  nodes += "]";
  std::vector<float> reports;
  const auto record = [&](float done) { return reports.emplace_back(done) <= 1; };
  EXPECT_EQ(GltfFile().load(nodes, {.progress = record}).scene.nodes.size(), 10'001U);
  EXPECT_TRUE(std::ranges::is_sorted(reports));
  EXPECT_THAT(reports, testing::Contains(testing::AllOf(testing::Gt(0), testing::Lt(0.5f))));
  EXPECT_EQ(GltfFile().error(nodes, {.progress = [](float done) { return done == 0; }}).code,
            Code::cancelled);
  EXPECT_EQ(detail_of<LimitExceeded>(GltfFile().error(nodes, {.limits = {.nodes = 9}})).limit,
            "nodes");
}

}  // namespace
}  // namespace meshkiln::test
