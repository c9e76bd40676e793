#include "core/json.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

namespace meshkiln::test {
namespace {

TEST(JsonTree, NestingIsBounded) {
  const auto nested = [](std::size_t depth) {
    return parse_json_text(std::string(depth, '[') + "0" + std::string(depth, ']'));
  };
  EXPECT_TRUE(nested(31));
  for (const std::size_t depth : {32, 1'000'000}) {
    ASSERT_FALSE(nested(depth));
    EXPECT_EQ(nested(depth).error().message, "the JSON is nested 32 or more levels deep");
  }
}

TEST(JsonTree, ANumberThatWouldBeLostIsRefused) {
  const Result<Json> integer = parse_json_text("[18446744073709551616]");
  ASSERT_FALSE(integer);
  EXPECT_EQ(integer.error().message, "the integer 18446744073709551616 does not fit in 64 bits");
  const Result<Json> real = parse_json_text("[\n1e999]");
  ASSERT_FALSE(real);
  EXPECT_EQ(real.error().message, "a number is too large");
  EXPECT_EQ(real.error().where.line, 2);
}

TEST(JsonText, NothingMayStandAroundTheValue) {
  for (const std::string& text : std::vector<std::string>{"", "{} x", {"{}\0x", 4}, "\uFEFF{}"}) {
    EXPECT_FALSE(is_json(text)) << text;
    EXPECT_FALSE(parse_json_text(text)) << text;
  }
}

TEST(JsonText, CompactingKeepsEveryTokenAsItIsWritten) {
  EXPECT_EQ(compact_json(R"( { "a \" é" : [ 1.50 , "\\" , "\u0041 " ] } )"),
            R"({"a \" é":[1.50,"\\","\u0041 "]})");
  EXPECT_EQ(compact_json("[1 2]"), "");
}

TEST(JsonText, EscapesAreResolvedUnlessOneIsMalformed) {
  EXPECT_EQ(unescape_json(R"(a\/\ud83d\ude00)"), "a/\U0001F600");
  EXPECT_EQ(unescape_json(R"(\ud83d)"), std::nullopt);
  EXPECT_EQ(unescape_json(R"(c:\models)"), std::nullopt);
}

}  // namespace
}  // namespace meshkiln::test
