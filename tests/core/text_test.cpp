#include "core/text.hpp"

#include <cmath>
#include <limits>

#include "core/json_writer.hpp"
#include "core/number.hpp"
#include "core/paths.hpp"
#include "support/models.hpp"

namespace meshkiln::test {
namespace {

using namespace std::string_literals;
using testing::Pair;

std::string decoded(const std::string& bytes) {
  return std::string(as_text(decode_text(to_bytes(bytes)).span()));
}

/// The number, and the text after it.
std::pair<float, std::string> parsed(const std::string& text,
                                     DecimalComma comma = DecimalComma::yes) {
  float value = 0;
  const char* end = parse_number(text.data(), text.data() + text.size(), value, comma);
  return {value, end != nullptr ? end : "no number"};
}

TEST(Text, EveryUnicodeEncodingDecodesToTheSameUtf8) {
  EXPECT_EQ(decoded("\xEF\xBB\xBFo é"), "o é");
  EXPECT_EQ(decoded("\xFF\xFEo\0 \0\xE9\0"s), "o é");
  EXPECT_EQ(decoded("\xFE\xFF\0o\0 \0\xE9"s), "o é");
  EXPECT_EQ(decoded("o\0 \0\xE9\0"s), "o é");
  EXPECT_EQ(decoded("\0o\0 \0\xE9"s), "o é");
  EXPECT_EQ(decoded("\xFF\xFE\0\0o\0\0\0\x00\xF6\x01\0"s), "o😀");
  EXPECT_EQ(decoded("\xFF\xFE\x3D\xD8\x00\xDE"s), "😀");
  EXPECT_EQ(decoded("\xFF\xFE\x3D\xD8o\0"s), "\uFFFDo");
}

TEST(Text, EachWideUnitThatIsNoCharacterIsReplaced) {
  EXPECT_EQ(decoded("\xFF\xFE\x00\xDE\x3D\xD8\x3D\xD8\x00\xDE\x3D\xD8"s), "\uFFFD\uFFFD😀\uFFFD");
  EXPECT_EQ(decoded("\0\0\xFE\xFF\0\x11\0\0\0\0\xD8\x3D\0\0\xDE\0\0\0\0o"s), "\uFFFD\uFFFD\uFFFDo");
}

TEST(Text, OnlyTheFirstMarkAndAPartOfAUnitAreDropped) {
  EXPECT_EQ(decoded("\xFE\xFF\xFE\xFF\0\0\0o\0"s), "\uFEFF\0o"s);
  EXPECT_EQ(decoded("\xFF\xFE"), "");
}

TEST(Text, SurrogatePairsStayWholeInALargeFile) {
  std::string wide = "\xFF\xFEo\0"s;
  std::string expected = "o";
  for (int i = 0; i < 200'000; ++i) {
    wide += "\x3D\xD8\x00\xDE"s;
    expected += "😀";
  }
  EXPECT_TRUE(decoded(wide) == expected);
}

TEST(Text, TheBytesThatWindows1252LacksAreReadAsLatin1) {
  EXPECT_EQ(to_utf8("\x81\x8D\x8E\x8F\x90\x9F\x9D"), "\u0081\u008DŽ\u008F\u0090Ÿ\u009D");
}

TEST(Text, WhatIsNotUtf8IsReadAsWindows1252) {
  EXPECT_EQ(to_utf8("Tür €"), "Tür €");
  EXPECT_EQ(to_utf8("T\xFCr \x80"), "Tür €");
  for (const char* malformed : {"\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"}) {
    EXPECT_FALSE(is_utf8(malformed));
  }
}

TEST(Text, ControlCharactersAreEscaped) {
  EXPECT_EQ(printable("a\t\x7F\u009Bé"), "a\\x09\\x7f\\x9bé");
  EXPECT_EQ(printable(std::string{'a', '\xE2', '\x80', '\xAE'} + "b…"), "a\\u202eb…");
}

TEST(Text, OnlyWholePercentEscapesAreDecoded) {
  EXPECT_EQ(percent_decode("a%20b%C3%a9 100% %zz %4"), "a bé 100% %zz %4");
}

TEST(Text, EachKindOfLineEndCountsOnce) {
  std::string text;
  for (std::uint64_t line = 4; line < 1000; line += 3) {
    text += "a\r\nb\rc\n";
    EXPECT_EQ(line_at(text + 'd', text.size()), line);
  }
}

TEST(Paths, AreTakenApartAndNormalised) {
  EXPECT_EQ(folder_of("a/b/c.obj"), "a/b");
  EXPECT_EQ(folder_of("/c.obj"), "/");
  EXPECT_EQ(stem_of("a.b/c.d.obj"), "c.d");
  EXPECT_EQ(extension_of("a/C.OBJ"), ".obj");
  EXPECT_EQ(extension_of("a.b/.hidden"), "");
  EXPECT_EQ(join_paths("a", "C:/b"), "C:/b");
  EXPECT_EQ(normalize_path("./a//b/../../../c"), "../c");
  EXPECT_EQ(normalize_path("/../a/"), "/a");
}

TEST(Numbers, EveryUsualSpellingIsRead) {
  EXPECT_THAT(parsed("+1.5 x"), Pair(1.5f, " x"));
  EXPECT_THAT(parsed(".5"), Pair(0.5f, ""));
  EXPECT_THAT(parsed("2."), Pair(2.0f, ""));
  EXPECT_THAT(parsed("1E+002"), Pair(100.0f, ""));
  EXPECT_THAT(parsed("x"), Pair(0.0f, "no number"));
}

TEST(Numbers, ACommaIsADecimalMarkOnlyWhereAllowed) {
  EXPECT_THAT(parsed("-1,25e1"), Pair(-12.5f, ""));
  EXPECT_THAT(parsed("-,5"), Pair(-0.5f, ""));
  EXPECT_THAT(parsed("1.5,2"), Pair(1.5f, ",2"));
  EXPECT_THAT(parsed("1,25", DecimalComma::no), Pair(1.0f, ",25"));
}

TEST(Numbers, TheCRuntimesSpecialValuesAreRead) {
  for (const char* text : {"nan", "-nan(ind)", "NaN", "1.#QNAN0", "-1.#IND00", "1,#QNAN"}) {
    EXPECT_THAT(parsed(text), Pair(testing::IsNan(), "")) << text;
  }
  constexpr float infinity = std::numeric_limits<float>::infinity();
  EXPECT_THAT(parsed("-1.#INF00"), Pair(-infinity, ""));
  EXPECT_THAT(parsed("1e99"), Pair(infinity, ""));
}

TEST(Numbers, AHugeIntegerIsClamped) {
  const std::string text = "-99999999999999999999999/2";
  std::int64_t value = 0;
  EXPECT_STREQ(parse_integer(text.data(), text.data() + text.size(), value), "/2");
  EXPECT_EQ(value, INT64_MIN);
}

TEST(Json, ValuesAreWrittenShortAndValid) {
  JsonWriter json;
  json.begin_object().field("a", std::vector{0.1f, NAN}).field("b", true).key("c").begin_array();
  json.begin_object().end_object().value("\\").value(-3).end_array().end_object();
  EXPECT_EQ(json.take(), R"({"a":[0.1,null],"b":true,"c":[{},"\\",-3]})");
}

TEST(EditDistance, ASwapOfNeighboursIsOneEdit) {
  EXPECT_EQ(edit_distance("weld", "weld"), 0);
  EXPECT_EQ(edit_distance("", "weld"), 4);
  EXPECT_EQ(edit_distance("weld", ""), 4);
  EXPECT_EQ(edit_distance("kitten", "sitting"), 3);
  EXPECT_EQ(edit_distance("covnert", "convert"), 1);
  EXPECT_EQ(edit_distance("badc", "abcd"), 2);
}

TEST(Json, IndentingKeepsListsOfNumbersOnALine) {
  JsonWriter json(true);
  json.begin_object().field("a", std::vector{1, 2}).field("b", 3).end_object();
  EXPECT_EQ(json.take(), "{\n  \"a\": [1, 2],\n  \"b\": 3\n}");
}

}  // namespace
}  // namespace meshkiln::test
