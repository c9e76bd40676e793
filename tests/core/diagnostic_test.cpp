#include <set>
#include <sstream>

#include "core/codes.hpp"
#include "core/guard.hpp"
#include "core/warnings.hpp"
#include "support/models.hpp"
#include "support/regex.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

Diagnostic bad_corner(std::int64_t index, std::uint64_t line) {
  return diagnose(FaceIndexOutOfRange{index, 88}, {.file = "robot.obj", .line = line});
}

TEST(Codes, EachHasADistinctKebabCaseNameAndItsTexts) {
  std::set<std::string_view> names;
  for (const Code code : all_codes()) {
    EXPECT_THAT(std::string(name_of(code)), matches_regex("[a-z]+(-[a-z][a-z0-9]*)*"));
    EXPECT_TRUE(names.insert(name_of(code)).second) << name_of(code);
    EXPECT_FALSE(info_of(code).expected.empty() || info_of(code).hint.empty()) << name_of(code);
  }
}

TEST(Codes, TheTableHasARowForEachEnumerator) {
  std::istringstream header(read_file(source_path("include/meshkiln/code.hpp")));
  std::vector<std::string> declared;
  for (std::string line; std::getline(header, line);) {
    if (!line.starts_with("  ") || line.starts_with("  /")) continue;
    std::ranges::replace(line, '_', '-');
    declared.push_back(line.substr(2, line.find(',') - 2));
  }
  std::vector<std::string> listed;
  for (const Code code : all_codes()) listed.emplace_back(name_of(code));
  EXPECT_EQ(listed, declared);
}

TEST(Codes, TheManualListsEachAndNoOther) {
  std::istringstream page(read_file(source_path("docs/errors.md")));
  std::multiset<std::string> documented;
  bool past_introduction = false;
  for (std::string line; std::getline(page, line);) {
    past_introduction = past_introduction || line.starts_with("## ");
    if (past_introduction && line.starts_with("| `"))
      documented.insert(line.substr(3, line.find('`', 3) - 3));
  }
  std::multiset<std::string> names;
  for (const Code code : all_codes()) names.emplace(name_of(code));
  EXPECT_EQ(documented, names);
}

TEST(Diagnostics, TheDetailIsTypedByTheCode) {
  const Diagnostic error = bad_corner(90, 812);
  EXPECT_EQ(detail_of<FaceIndexOutOfRange>(error).index, 90);
  EXPECT_EQ(error.detail_as<Truncated>(), nullptr);
}

TEST(Diagnostics, RepeatsMergeIntoTheFirstAndPrintTheirCount) {
  Warnings warnings;
  warnings.add({bad_corner(90, 812), bad_corner(91, 813), bad_corner(95, 900)});
  const std::vector<Diagnostic> merged = warnings.take();
  ASSERT_THAT(merged, SizeIs(1));
  EXPECT_EQ(to_string(merged[0]),
            "robot.obj:812: warning[face-index-out-of-range]: corner names vertex 90, the file has "
            "88 (3 times)\n  hint: the corners were dropped; export the model again");
}

TEST(Diagnostics, WarningsAboutDifferentThingsStayApartUpToACap) {
  Warnings warnings;
  for (int i = 0; i < 250; ++i) warnings.add(diagnose(MaterialMissing{std::to_string(i)}));
  warnings.add(diagnose(MaterialMissing{"0"}));
  const std::vector<Diagnostic> merged = warnings.take();
  ASSERT_THAT(merged, SizeIs(Warnings::max_per_code));
  EXPECT_EQ(merged.front().count, 2);
  EXPECT_EQ(merged.back().count, 151);
}

TEST(Diagnostics, EachKindOfLocationPrints) {
  EXPECT_EQ(to_string(Location{.file = "a.glb", .offset = 12}), "a.glb: byte 12");
  EXPECT_EQ(to_string(Location{.file = "a.gltf", .pointer = "/nodes/3"}), "a.gltf: /nodes/3");
  EXPECT_EQ(to_string(Location{.line = 4}), "line 4");
}

TEST(Diagnostics, TextFromAFileStaysText) {
  const Diagnostic error = diagnose(MaterialMissing{"a\x1b[2J\"\n\xE9"});
  EXPECT_THAT(to_string(error), HasSubstr("'a\\x1b[2J\"\\x0aé'"));
  EXPECT_THAT(to_json(error), HasSubstr(R"("detail":{"material":"a\u001b[2J\"\u000aé"})"));
}

TEST(Diagnostics, AnExceptionBecomesAnError) {
  const auto code_for = [](const auto& exception) {
    return error_of(guarded([&]() -> Result<void> { throw exception; })).code;
  };
  EXPECT_THAT(
      (std::vector{code_for(std::bad_alloc()), code_for(std::runtime_error("no")), code_for(7)}),
      ElementsAre(Code::out_of_memory, Code::internal_error, Code::internal_error));
}

}  // namespace
}  // namespace meshkiln::test
