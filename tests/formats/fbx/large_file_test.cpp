// The paths that only large files take: parsing in pieces, and numbers in vectors.

#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <random>

#include "binary_writer.hpp"
#include "fixture.hpp"
#include "formats/fbx/syntax/arrays.hpp"
#include "meshkiln/executor.hpp"

namespace meshkiln::test {
namespace {

std::string random_digits(std::mt19937& random, std::size_t count) {
  std::string digits;
  while (digits.size() < count) digits += static_cast<char>('0' + random() % 10);
  return digits;
}

std::vector<std::string> random_words(bool integers) {
  std::mt19937 random(11);
  std::vector<std::string> words;
  while (words.size() < 20000) {
    std::string word = random() % 2 == 0 ? "-" : "";
    word += integers || random() % 2 == 0 ? random_digits(random, 1 + random() % 18) : "0";
    if (!integers && random() % 8 != 0) {
      word += "." + std::string(random() % 4 == 0 ? random() % 20 : 0, '0');
      word += random_digits(random, random() % 20);
    }
    if (!integers && random() % 50 == 0) word += "e-" + random_digits(random, 1);
    words.push_back(word);
  }
  if (integers) return words;
  // The first three become ties between two floats if they are rounded to a double first.
  for (const char* odd : {"8.000000476837159", "1.0000000596046448", "0.5000000298023224",
                          "9007199254740993", "16777217", "-0", "+1.5", ".5", "-.25", "2."}) {
    words.insert(words.begin() + 100, odd);
  }
  return words;
}

template <class T, class Parse>
void expect_exact(const Parse& parse) {
  const std::vector<std::string> words = random_words(std::is_integral_v<T>);
  constexpr std::array separators{",\n", ", ", ",\r\n\t", " ; 1,2\n", ";\r", "\f"};
  std::mt19937 random(3);
  std::string text;
  for (const std::string& word : words) {
    text += word + (random() % 20 == 0 ? separators[random() % separators.size()] : ",");
  }
  for (const bool allow_simd : {false, true}) {
    std::vector<T> numbers(words.size() + 1);
    const char* at = text.data();
    const char* end = at + text.size();
    ASSERT_EQ(fbx::read_numbers(at, end, std::span(numbers), allow_simd), words.size());
    EXPECT_EQ(at, end);
    for (std::size_t i = 0; i < words.size(); ++i) {
      const T expected = static_cast<T>(parse(words[i].c_str()));
      ASSERT_EQ(numbers[i], expected) << words[i];
      ASSERT_EQ(std::signbit(numbers[i]), std::signbit(expected)) << words[i];
    }
  }
}

TEST(FbxNumberLists, BothPathsRoundAsTheCLibraryDoes) {
  const auto integer = [](const char* word) { return std::strtoll(word, nullptr, 10); };
  expect_exact<double>([](const char* word) { return std::strtod(word, nullptr); });
  expect_exact<float>([](const char* word) { return std::strtof(word, nullptr); });
  expect_exact<std::int64_t>(integer);
  expect_exact<std::uint32_t>(integer);
}

template <class T>
void expect_stop_at(const std::string& word) {
  std::string text;
  for (int i = 0; i < 50; ++i) text += "12,";
  text += word + "," + text;
  for (const bool allow_simd : {false, true}) {
    for (const std::size_t room : {30, 200}) {
      std::vector<T> numbers(room);
      const char* at = text.data();
      const std::size_t count =
          fbx::read_numbers(at, at + text.size(), std::span(numbers), allow_simd);
      EXPECT_EQ(count, std::min<std::size_t>(room, 50)) << word;
      EXPECT_EQ(at - text.data(), 3 * count) << word;
    }
  }
}

TEST(FbxNumberLists, BothPathsStopWhenFullOrAtAWordThatIsNoNumber) {
  for (const char* word :
       {"-", ".", "-.", "1.2.3", "1-2", "--1", "1x", "x1", "1:", "1/", "1\xb5"}) {
    expect_stop_at<float>(word);
    expect_stop_at<std::uint32_t>(word);
  }
}

constexpr int model_count = 30000;

/// A chain of models, indented as exporters do. `inside` goes into every hundredth.
std::string indented_chain(const std::string& inside) {
  std::string objects;
  std::string connections;
  for (int i = 1; i <= model_count; ++i) {
    const std::string id = std::to_string(i);
    objects += fmt::format("\tModel: {0}, \"Model::M{0}\", \"Null\" {{\n\t\tVersion: 232\n", id);
    objects += (i % 100 == 0 ? inside : "") + "\t}\n";
    connections += "\tC: \"OO\"," + id + "," + std::to_string(i - 1) + "\n";
  }
  return "; FBX 7.4.0 project file\nObjects: {\n" + objects + "}\nConnections: {\n" + connections +
         "}\n";
}

std::string binary_chain(BinaryStyle style) {
  BinaryWriter out(style);
  out.begin("Objects");
  for (int i = 1; i <= model_count; ++i) {
    out.begin("Model").id(i).text("M" + std::to_string(i)).text("Null");
    out.begin("Version").id(232).end().end();
  }
  out.end().begin("Connections");
  for (int i = 1; i <= model_count; ++i) out.begin("C").text("OO").id(i).id(i - 1).end();
  return out.end().finish();
}

void expect_whole_chain(const std::string& file) {
  const ThreadExecutor many(4);
  const Scene scene = load_text("a.fbx", file, {.executor = &many}).scene;
  ASSERT_EQ(scene.nodes.size(), model_count);
  for (int i = 1; i < model_count; ++i) {
    ASSERT_EQ(scene.nodes[i].name, "M" + std::to_string(i + 1));
    ASSERT_THAT(scene.nodes[i - 1].children, testing::ElementsAre(NodeIndex(i)));
  }
}

TEST(FbxPieces, NoRecordIsLostOrReordered) {
  expect_whole_chain(binary_chain({7400}));
  expect_whole_chain(binary_chain({7500, true}));
  expect_whole_chain(indented_chain(""));
}

TEST(FbxPieces, LinesThatOnlyLookLikeObjectsAreNotTakenForThem) {
  std::string decoys;
  for (int i = 0; i < 300; ++i) decoys += "\tModel: 99999 {}\n";
  expect_whole_chain(indented_chain("Note: \"\n" + decoys + "\"\n"));
  expect_whole_chain(indented_chain("Note: {\n" + decoys + "}\n"));
}

TEST(FbxPieces, TheFirstErrorIsFoundWithAnyNumberOfThreads) {
  std::string text = indented_chain("");
  std::string binary = binary_chain({});
  const std::size_t in_text = text.find("232", text.size() / 3);
  const std::size_t in_binary = binary.find("Version", binary.size() / 3) + 7;
  text[in_text] = text[text.rfind("232\n\t}")] = '?';
  binary[in_binary] = binary[binary.rfind("Version") + 7] = '?';
  std::string deep = indented_chain("");
  deep.insert(deep.find("Version", deep.size() / 2), "A: { B: { } }\n");

  for (const unsigned threads : {1, 4}) {
    const ThreadExecutor executor(threads);
    EXPECT_EQ(load_error("a.fbx", text, {.executor = &executor}).where.line,
              1 + std::count(text.data(), text.data() + in_text, '\n'));
    EXPECT_EQ(load_error("a.fbx", binary, {.executor = &executor}).where.offset, in_binary);
    LoadOptions shallow{.executor = &executor};
    shallow.limits.nesting = 3;
    EXPECT_EQ(detail_of<LimitExceeded>(load_error("a.fbx", deep, shallow)).limit, "nesting");
  }
}

}  // namespace
}  // namespace meshkiln::test
