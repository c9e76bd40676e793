// The fast paths against the plain ones that they stand in for.

#include <fmt/core.h>

#include <random>

#include "formats/obj/census.hpp"
#include "formats/obj/quick_lines.hpp"
#include "meshkiln/executor.hpp"
#include "support/models.hpp"

namespace meshkiln::test {
namespace {

using Random = std::mt19937;

/// Fragments of statements in any order, most of which make no sense.
std::string scrambled_text(Random& random, std::size_t pieces) {
  const std::vector<std::string> fragments{"\nv ",
                                           "\nvt ",
                                           "\nvn ",
                                           "\nf ",
                                           "\nf ",
                                           "\nl ",
                                           "\n",
                                           "\r\n",
                                           "\r",
                                           " ",
                                           " ",
                                           " ",
                                           "\t",
                                           "1",
                                           "2",
                                           "1 2 3",
                                           "1.5 ",
                                           "-",
                                           "/",
                                           "/",
                                           "#",
                                           "v",
                                           "f",
                                           "\\",
                                           "0.25 1 -3.5",
                                           "1/1/1 2/1/1 3/1/1",
                                           "99999999999",
                                           "\ng a",
                                           "\no ",
                                           "\np ",
                                           ".",
                                           "-1",
                                           "12345678",
                                           "e2",
                                           "\ns 1",
                                           "\xE9",
                                           std::string(70, ' ')};
  std::string text;
  while (pieces-- > 0) text += fragments[random() % fragments.size()];
  return text;
}

std::string all_data(const Scene& scene) {
  std::string data;
  for (const Mesh& mesh : scene.meshes) {
    for (const Primitive& primitive : mesh.primitives) {
      data += as_text(primitive.index_stream.bytes.span());
      for (const Attribute& attribute : primitive.attributes)
        data += as_text(attribute.stream.bytes.span());
    }
  }
  return data;
}

/// A vertical tab before each line keeps it off the fast path.
std::string indented(const std::string& text) {
  std::string out;
  for (const char c : text) out += c == '\n' ? "\n\v" : c == '\r' ? "\r\v" : std::string(1, c);
  return out;
}

/// Room for one line's values, in a file with more vertices than a test could write.
class OneLine {
 public:
  /// What the line gives, as bits. Empty if it is declined.
  std::vector<std::uint32_t> parse(const std::string& line, bool scalar) {
    const std::string text = std::string(16, '\n') + line + "\n#" + std::string(300, ' ');
    const obj::Chunk chunk{.text = text, .has_colors = true};
    obj::Counts next = line.find('f') != std::string::npos
                           ? obj::Counts{total / 2, total / 3, total / 4}
                           : obj::Counts{};
    std::ranges::fill(*memory_, 0);
    const char* start = text.data() + 16;
    const char* end = scalar ? obj::quick_lines_scalar(start, chunk, document_, next)
                             : obj::quick_lines(start, chunk, document_, next, shapes_);
    if (end == start) return {};
    EXPECT_EQ(*end, '#');
    return {memory_->begin(), memory_->end()};
  }

  static constexpr std::size_t total = 60'000'000;

 private:
  template <class T>
  Buffer<T> list(std::size_t at) {
    return {{memory_, &(*memory_)[at]}, total};
  }

  std::shared_ptr<std::array<std::uint32_t, 64>> memory_ =
      std::make_shared<std::array<std::uint32_t, 64>>();
  obj::Document document_{
      .original = {},
      .text = {},
      .landmarks = {},
      .vertices = {list<Vec3>(0), list<Vec3>(3), {}, list<Vec2>(6), list<Vec3>(8)},
      .corners = {list<std::uint32_t>(16), list<std::uint32_t>(32), list<std::uint32_t>(48)},
      .face_starts = list<std::uint32_t>(12),
      .line_corners = {},
      .points = {},
      .statements = {}};
  obj::CornerShapes shapes_;
};

std::string random_digits(Random& random, std::size_t least, std::size_t most) {
  std::string digits(least + random() % (most - least + 1), '0');
  for (char& digit : digits) digit = static_cast<char>('0' + random() % 10);
  return digits;
}

std::string random_vertex(Random& random) {
  const auto [keyword, numbers] = std::array<std::pair<const char*, int>, 5>{
      {{"v", 3}, {"v ", 6}, {"vt", 2}, {"vt", 3}, {"vn", 3}}}[random() % 5];
  std::string line = keyword;
  for (int i = 0; i < numbers; ++i) {
    line += (random() % 2 == 0 ? " " : " -") + random_digits(random, 1, random() % 4 == 0 ? 9 : 3);
    if (random() % 8 != 0) line += '.' + random_digits(random, 0, random() % 8 == 0 ? 18 : 8);
    if (random() % 40 == 0) line += "e-05";
  }
  return line;
}

std::string random_face(Random& random) {
  const auto index = [&] {
    const bool back = random() % 4 == 0;
    const std::size_t number = random() % (OneLine::total / (back ? 4 : 1));
    return (back ? "-" : "") +
           std::to_string(1 + (number >> (random() % 2 == 0 ? 0 : random() % 26)));
  };
  std::string line = "f";
  for (std::size_t corners = 3 + random() % 3; corners > 0; --corners) {
    line += ' ' + index();
    const auto form = random() % 4;
    if (form != 0) line += form == 1 ? "/" : '/' + index();
    if (form % 2 != 0) line += '/' + index();
  }
  return line;
}

TEST(ObjQuickLines, TheVectorCodeReadsWhatTheScalarCodeReads) {
  Random random(4);
  OneLine parser;
  for (int i = 0; i < 20'000; ++i) {
    std::string line = i % 2 == 0 ? random_vertex(random) : random_face(random);
    const std::vector<std::uint32_t> scalar = parser.parse(line, true);
    ASSERT_FALSE(scalar.empty()) << line;
    ASSERT_EQ(parser.parse(line, false), scalar) << line;

    // The scalar code alone declines a corner that ends in a slash.
    line[1 + random() % (line.size() - 1)] = "-./ 09x\xB1"[random() % 8];
    if ((line + ' ').find("/ ") != std::string::npos) continue;
    ASSERT_EQ(parser.parse(line, false).empty(), parser.parse(line, true).empty()) << line;
    if (const std::vector<std::uint32_t> damaged = parser.parse(line, true); !damaged.empty()) {
      ASSERT_EQ(parser.parse(line, false), damaged) << line;
    }
  }
}

TEST(ObjQuickLines, TabsIndentsAndRunsOfSpacesStayOnTheFastPath) {
  OneLine parser;
  for (const bool scalar : {false, true}) {
    for (const auto& [plain, spaced] : {std::pair{"v 1.5 -2 3", "\t  v\t1.5 \t-2\t3\t "},
                                        {"vt 0.25 1", " vt\t0.25\t1"},
                                        {"f 1/2/3 4/5/6 7/8/9", "  f  1/2/3\t4/5/6 \t7/8/9\t"}}) {
      const std::vector<std::uint32_t> expected = parser.parse(plain, scalar);
      ASSERT_FALSE(expected.empty());
      EXPECT_EQ(parser.parse(spaced, scalar), expected) << spaced;
    }
  }
}

TEST(ObjCensus, TheVectorCountEqualsTheScalarOne) {
  Random random(1);
  for (std::size_t pieces = 0; pieces < 600; ++pieces) {
    const std::string text = scrambled_text(random, pieces);
    ASSERT_TRUE(obj::count_statements(text) == obj::count_statements_scalar(text)) << text;
  }
}

TEST(ObjLines, ScrambledTextGivesTheSameValidSceneOnBothPaths) {
  Random random(3);
  for (int round = 0; round < 150; ++round) {
    std::string text =
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\nf 1 2 3\n" + scrambled_text(random, 400);
    // Indenting would come between the CR and LF of a continuation.
    if (round % 2 == 0) std::erase(text, '\r');
    if (round % 2 != 0) std::erase(text, '\\');
    const Model quick = load_text("a.obj", text);
    const Model general = load_text("a.obj", indented(text));
    ASSERT_TRUE(all_data(quick.scene) == all_data(general.scene)) << text;
    ASSERT_EQ(codes_of(quick.warnings), codes_of(general.warnings)) << text;
  }
}

TEST(ObjChunks, LinesAreNumberedAcrossChunksWhateverEndsThem) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    std::string text = "v 0 0 0" + end;
    for (int i = 0; i < 300'000; ++i) text += "v 1 2 3" + end;
    EXPECT_EQ(load_text("a.obj", text + "f 1 2 3 0").warnings.at(0).where.line, 300'002);
  }
}

TEST(ObjChunks, AFileOfManyChunksIsTheSameOnAnyNumberOfThreads) {
  constexpr int strips = 24'000;
  std::string text;
  for (int i = 0; i < strips; ++i) {
    if (i % 1000 == 0) text += fmt::format("o part{}\n", i / 1000);
    text += fmt::format(
        "v {0}.000000 0.000000 0.000000\nv {0}.000000 1.000000 0.000000\nv {0}.500000 1.000000 "
        "0.000000\n",
        i);
    text += i % 7000 == 6999 ? "f -3 -1 -2 999999 # slack\n" : "f -3 -1 -2\n";
  }
  const ThreadExecutor one(1);
  const ThreadExecutor five(5);
  const Model serial = load_text("a.obj", text, {.executor = &one});
  const Model parallel = load_text("a.obj", text, {.executor = &five});
  EXPECT_TRUE(all_data(serial.scene) == all_data(parallel.scene));

  ASSERT_EQ(parallel.scene.meshes.size(), 24);
  const Primitive& last = parallel.scene.meshes.back().primitives.at(0);
  EXPECT_EQ(last.triangle_count(), 1000);
  EXPECT_EQ(by_corner(last, last.positions()).back(), (Vec3{strips - 1, 1, 0}));
  EXPECT_EQ(parallel.warnings.at(0).count, 3);
  EXPECT_EQ(parallel.warnings.at(0).where.line, 7000 * 4 + 7);
}

}  // namespace
}  // namespace meshkiln::test
