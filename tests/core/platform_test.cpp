#include <gmock/gmock.h>

#include "core/paths.hpp"
#include "core/platform/process.hpp"
#include "core/platform/shared.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using Words = std::vector<std::string>;

TEST(Child, AllItsOutputComesBeforeItsStatus) {
  const auto child = platform::start_child(
      Words{built_program("tests/support/greet"), "--noisy", "a \"b\" 木"}, {});
  ASSERT_NE(child, nullptr);
  std::string output;
  std::optional<platform::ChildEnd> end;
  while (!end) end = child->step(output);
  EXPECT_TRUE(output == std::string(300'000, '\0') + "a \"b\" 木|");
  EXPECT_FALSE(end->crashed);
  EXPECT_EQ(end->number, 7);
}

TEST(Programs, OnlyAFileThatMayBeRunIsOne) {
  const Scratch folder;
  const std::string tool = std::string("tool") + program_ending;
  folder.write("text", "");
  folder.write("folder/text", "");
  std::filesystem::permissions(folder.write(tool, ""), std::filesystem::perms::owner_all);
  EXPECT_EQ(platform::program_in(folder.text(), "tool"), folder / tool);
  EXPECT_EQ(platform::program_in(folder.text(), "text"), std::nullopt);
  EXPECT_EQ(platform::program_in(folder.text(), "folder"), std::nullopt);
}

TEST(Programs, AnEmptyEntryOfPathIsNoFolder) {
  EXPECT_THAT(platform::split_list(":a b::c:", ':'), testing::ElementsAre("a b", "c"));
}

TEST(WindowsCommandLine, BackslashesAreDoubledOnlyBeforeAQuote) {
  EXPECT_EQ(platform::windows_command_line(Words{R"(C:\a b\)", "", R"(x\"y)", R"(")"}),
            R"("C:\a b\\" "" "x\\\"y" "\"")");
}

TEST(WindowsCommandLine, IsSplitAsTheCRuntimeDoes) {
  const Words words{R"(C:\a b\)", "", R"(x\"y)", R"(")", R"(\\host\\)"};
  EXPECT_EQ(platform::split_windows_command_line(platform::windows_command_line(words)), words);
  EXPECT_EQ(platform::split_windows_command_line(R"( a\\\b  d"e f"g "a""b" a\\\\"b c" )"),
            (Words{R"(a\\\b)", "de fg", R"(a"b)", R"(a\\b c)"}));
}

TEST(Paths, TheWayBetweenTwoClimbsToTheFolderThatHoldsBoth) {
  EXPECT_EQ(relative_path("/a/b", "/a/b"), "");
  EXPECT_EQ(relative_path("/a/b", "/a/bc/d"), "../bc/d");
  EXPECT_EQ(relative_path("/a/b", "/"), "../..");
  EXPECT_EQ(relative_path("/", "/a"), "a");
}

TEST(Paths, ThoseOfWindowsLoseTheirPrefix) {
  EXPECT_EQ(from_windows_path(R"(\\?\C:\a)"), "C:/a");
  EXPECT_EQ(from_windows_path(R"(\\?\UNC\host\share\a)"), "//host/share/a");
}

}  // namespace
}  // namespace meshkiln::test
