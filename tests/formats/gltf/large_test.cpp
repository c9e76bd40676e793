// Files that are large enough for threads, and the tuned code that reads them.

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <random>

#include "core/base64.hpp"
#include "formats/gltf/fixture.hpp"
#include "formats/gltf/read/json_scan.hpp"
#include "formats/gltf/read/outline.hpp"
#include "formats/gltf/read/scan.hpp"
#include "meshkiln/executor.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;

std::string random_bytes(std::size_t size, std::mt19937& random) {
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

TEST(GltfLarge, ThreadsFindAFaultInTheLastPieceOfALargeEmbeddedFile) {
  const ThreadExecutor threads(3);
  const LoadOptions options{.fill_normals = false, .executor = &threads};
  std::vector<float> positions(3 * 600'000, 0.5f);
  positions.back() = 7;
  const std::string mesh = "'meshes':[{'primitives':[{'attributes':{'POSITION':1}}]}]";
  const std::string text = GltfFile().floats("VEC3", positions).embedded(mesh);
  const Model model = load_text("a.gltf", text, options);
  EXPECT_EQ(first_primitive(model).positions()[599'999], (Vec3{0.5f, 0.5f, 7}));

  positions.back() = std::numeric_limits<float>::infinity();
  EXPECT_EQ(GltfFile().floats("VEC3", positions).error(mesh, options).code,
            Code::malformed_accessor);
}

/// Over a megabyte of nodes and meshes, one a line, with brackets and escapes in their names.
std::string many_objects(const std::string& last_node) {
  std::string nodes = "'nodes':[";
  std::string meshes = "'meshes':[";
  for (int i = 0; i < 10'000; ++i) {
    const std::string number = std::to_string(i);
    nodes +=
        fmt::format(R"({{'name':'\'}},{{ {0} ]\\','translation':[1,2,3],'mesh':{0}}},)", number) +
        '\n';
    meshes += "{'primitives':[{'attributes':{'POSITION':0,'NORMAL':0},'extras':" + number + "}]},";
  }
  meshes.back() = ']';
  return GltfFile().embedded(nodes + last_node + "]," + meshes + ",'scenes':[{'nodes':[7]}]");
}

TEST(GltfLarge, ListsThatAreParsedInPiecesComeOutWhole) {
  const ThreadExecutor threads(3);
  const Model model = load_text("a.gltf", many_objects("{'skin':-1}"), {.executor = &threads});
  const Scene& scene = model.scene;
  ASSERT_EQ(scene.nodes.size(), 10'001U);
  for (std::size_t i = 0; i < 10'000; ++i) {
    ASSERT_EQ(scene.nodes[i].name, "\"},{ " + std::to_string(i) + " ]\\");
    ASSERT_EQ(scene[scene.nodes[i].mesh].primitives.at(0).metadata.extras, std::to_string(i));
  }
  EXPECT_THAT(scene.root_lists[0].nodes, ElementsAre(NodeIndex(7)));
  EXPECT_EQ(model.warnings.at(0).where.pointer, "/nodes/10000/skin");
}

TEST(GltfLarge, AFaultInAPieceIsReportedAsInASmallFile) {
  const Diagnostic error = load_error("a.gltf", many_objects("{'mesh' 0}"));
  EXPECT_EQ(std::tuple(error.code, error.where.line), std::tuple(Code::syntax_error, 10'005U));
  EXPECT_EQ(load_text("a.gltf", many_objects("{'name':'\xFC'}")).scene.nodes.back().name, "ü");
}

TEST(GltfLarge, WhatIsNotAnObjectIsRefusedInAnyPiece) {
  for (const char* last : {"null", "[]", "7,{}"}) {
    const Diagnostic error = load_error("a.gltf", many_objects(last));
    EXPECT_EQ(std::tuple(error.code, error.where.pointer),
              std::tuple(Code::invalid_value, "/nodes/10000"));
  }
  const std::string text = many_objects("{}");
  EXPECT_EQ(load_error("a.gltf", text.substr(0, text.size() - 100)).code, Code::syntax_error);
}

/// Each primitive has accessors of its own, and every hundredth is a strip without normals.
TEST(GltfLarge, EachPrimitiveAndNodeGetsItsOwnDataOnAnyNumberOfThreads) {
  constexpr int count = 6000;
  GltfFile file;
  std::string meshes = "'meshes':[";
  std::string nodes = "'nodes':[";
  for (int i = 0; i < count; ++i) {
    const auto x = static_cast<float>(i);
    file.floats("VEC3", {x, 0, 0, x, 1, 0, x, 0, 1}).shorts("SCALAR", {0, 2, 1});
    meshes += fmt::format(
        "{{'primitives':[{{'indices':{},'attributes':{{{}'POSITION':{}}},'mode':{}}}]}},",
        2 * i + 2, i % 100 == 0 ? "" : "'NORMAL':0,", 2 * i + 1, i % 100 == 0 ? 5 : 4);
    nodes += fmt::format(
        "{{'mesh':{},'extensions':{{'EXT_mesh_gpu_instancing':{{'attributes':{{'TRANSLATION':{}}}}}"
        "}}}},",
        i, 2 * i + 1);
  }
  meshes.back() = nodes.back() = ']';
  for (const unsigned threads : {1U, 5U}) {
    const ThreadExecutor executor(threads);
    const Scene scene =
        file.load(fmt::format("{},{}", meshes, nodes), {.executor = &executor}).scene;
    ASSERT_EQ(scene.meshes.size(), std::size_t{count});
    for (int i = 0; i < count; ++i) {
      const auto x = static_cast<float>(i);
      const Primitive& primitive = scene.meshes[i].primitives.at(0);
      ASSERT_THAT(by_corner(primitive, primitive.positions()),
                  ElementsAre(Vec3{x, 0, 0}, Vec3{x, 0, 1}, Vec3{x, 1, 0}));
      ASSERT_EQ(primitive.attributes[0].semantic, Semantic::position);
      ASSERT_EQ(by_corner(primitive, primitive.normals())[2],
                (Vec3{i % 100 == 0 ? -1.0f : 1.0f, 0, 0}));
      ASSERT_EQ(scene.nodes[i].instances.transforms[0].translation.x, x);
    }
  }
}

TEST(GltfKernels, BothOutlinersCutAListOnlyAtItsObjects) {
  using gltf::read::ListOutline;
  std::mt19937 random(4);
  std::vector<std::size_t> starts;
  std::string json = R"({"a":{"list":[{}]}, "list" : [)";
  const std::size_t bracket = json.size() - 1;
  for (int i = 0; i < 500; ++i) {
    constexpr std::array parts{"\\\\", "\\\"", "},{", "]", "x"};
    std::string text;
    for (std::size_t n = random() % 60; n > 0; --n) text += parts[random() % parts.size()];
    starts.push_back(json.size());
    json += R"({"b":[{},{}],"c":")" + text + "\"}" + (i < 499 ? "," : "]}");
  }
  const ThreadExecutor threads(3);
  for (const std::size_t section : {1, 63, 64, 200, 5000}) {
    const auto lists = gltf::read::outline_of(json, threads, {section, true}).lists;
    ASSERT_EQ(lists.size(), 1U);
    const std::vector<ListOutline::Piece>& pieces = lists[0].pieces;
    EXPECT_EQ(std::tuple(pieces[0].start, lists[0].count, lists[0].end),
              std::tuple(bracket, 500U, json.size() - 1));
    EXPECT_GE(pieces.size(), std::min<std::size_t>(200, json.size() / section / 2));
    for (std::size_t i = 1; i < pieces.size(); ++i) {
      EXPECT_EQ(pieces[i].start, starts.at(pieces[i].first));
    }
    EXPECT_EQ(gltf::read::outline_of(json, threads, {section, false}).lists.at(0).pieces, pieces);
  }
}

TEST(GltfKernels, EverySkipperStopsAtTheSameCharacters) {
  using namespace gltf::read;
  for (int c = 0; c < 256; ++c) {
    const bool is_space = c == ' ' || c == '\t' || c == '\n' || c == '\r';
    const bool is_plain = c >= ' ' && c < 0x80 && c != '"' && c != '\\';
    for (std::size_t position = 0; position < 45; ++position) {
      const auto stops = [&](auto skip, char filler) {
        std::vector<char> text(45, filler);
        text[position] = static_cast<char>(c);
        const char* const stop = skip(text.data(), text.data() + text.size());
        EXPECT_TRUE(stop == &text[position] || stop == text.data() + text.size());
        return stop == &text[position];
      };
      ASSERT_EQ(stops([](auto... text) { return skip_space(text...); }, ' '), !is_space) << c;
      ASSERT_EQ(stops(skip_space_scalar, ' '), !is_space) << c;
      ASSERT_EQ(stops([](auto... text) { return skip_plain_characters(text...); }, '#'), !is_plain)
          << c;
      ASSERT_EQ(stops(skip_plain_characters_scalar, '#'), !is_plain) << c;
      ASSERT_EQ(stops(skip_numbers, '1'), c == '"' || c >= '@') << c;
    }
  }
}

TEST(GltfKernels, BothBase64DecodersInvertTheEncoder) {
  std::mt19937 random(2);
  for (std::size_t size = 0; size < 200; ++size) {
    const std::string bytes = random_bytes(size, random);
    std::string text = to_base64(bytes);
    std::erase(text, '=');
    for (const auto decode : {decode_base64, decode_base64_scalar}) {
      std::vector<std::byte> out(base64_size(text.size()));
      EXPECT_TRUE(decode(text, out.data()));
      EXPECT_EQ(as_text(out), bytes);
    }
  }
}

TEST(GltfKernels, BothBase64DecodersAcceptTheSame64Characters) {
  std::vector<std::byte> out(75);
  for (std::size_t position : {0, 17, 31, 63, 99}) {
    int accepted = 0;
    for (int c = 0; c < 256; ++c) {
      std::string text(100, 'A');
      text[position] = static_cast<char>(c);
      const bool valid = decode_base64(text, out.data());
      EXPECT_EQ(valid, decode_base64_scalar(text, out.data())) << c;
      accepted += valid ? 1 : 0;
    }
    EXPECT_EQ(accepted, 64);
  }
}

TEST(GltfKernels, BothScansFindTheSameLargestValueInAnyLayout) {
  std::mt19937 random(3);
  for (int round = 0; round < 3000; ++round) {
    const StreamFormat format{static_cast<ComponentType>(random() % 6),
                              static_cast<std::uint8_t>(1 + random() % 16)};
    const std::size_t count = 1 + random() % 30;
    const std::size_t stride = format.size() + (round % 2 == 0 ? 0 : random() % 40);
    const std::string bytes = random_bytes((count - 1) * stride + format.size(), random);
    const gltf::read::Elements elements{reinterpret_cast<const std::byte*>(bytes.data()), count,
                                        stride, format};
    ASSERT_EQ(gltf::read::largest_bits(elements), gltf::read::largest_bits_scalar(elements))
        << round;
  }
}

}  // namespace
}  // namespace meshkiln::test
