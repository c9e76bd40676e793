#include <gmock/gmock.h>

#include <sstream>

#include "core/platform/process.hpp"
#include "meshkiln/version.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Words = std::vector<std::string>;

/// Each line up to its tab.
Words candidates_in(const std::string& text) {
  Words words;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    words.push_back(line.substr(0, line.find('\t')));
  }
  return words;
}

/// A copy of the command with no viewer and no bridge beside it, and one plugin on PATH.
class LoneCommand : public testing::Test {
 protected:
  void SetUp() override {
    folder.write("path/meshkiln-notes.txt", "");
    std::filesystem::copy_file(built_program("meshkiln"), folder / "meshkiln" + program_ending);
    std::filesystem::copy_file(built_program("tests/support/greet"),
                               folder / "path/meshkiln-greet" + program_ending);
    set_variable("PATH", folder / "path");
  }

  void TearDown() override { set_variable("PATH", usual_path); }

  [[nodiscard]] Outcome run(Words words) const {
    words.insert(words.begin(), folder / "meshkiln" + program_ending);
    return run_program(words);
  }

  [[nodiscard]] Words complete(Words words) const {
    words.insert(words.begin(), "--complete");
    return candidates_in(run(words).out);
  }

  Scratch folder;
  std::string usual_path = platform::environment_variable("PATH").value_or("");
};

TEST(Command, WrongUsageExitsWithTwo) {
  EXPECT_EQ(run_meshkiln({}).status, 2);
  EXPECT_EQ(run_meshkiln({"convert", "a.obj"}).status, 2);
  EXPECT_EQ(run_meshkiln({"convert", "a.obj", "a.png"}).status, 2);
  EXPECT_EQ(run_meshkiln({"convert", "a.obj", "a.glb", "--fast"}).status, 2);
  EXPECT_EQ(run_meshkiln({"--help"}).status, 0);
}

TEST(Command, FormatsAreListed) { EXPECT_THAT(run_meshkiln({"formats"}).out, HasSubstr(".glb")); }

TEST(Command, TheVersionIsTheLibrarys) {
  EXPECT_EQ(run_meshkiln({"--version"}).out, "meshkiln " + std::string(version()) + "\n");
}

TEST_F(LoneCommand, EveryCommandHasExamplesAndASectionInTheManual) {
  const std::string manual = read_file(source_path("docs/commands.md"));
  Words names = complete({""});
  ASSERT_EQ(std::erase(names, "greet") + std::erase(names, "view"), 2);
  ASSERT_THAT(names, Contains("cook"));
  for (const std::string& name : names) {
    const std::string help = run({name, "--help"}).out;
    const std::size_t examples = help.find("Examples:\n  ");
    ASSERT_NE(examples, std::string::npos) << help;
    EXPECT_THAT(help.substr(examples), HasSubstr("meshkiln " + name));
    EXPECT_THAT(manual, HasSubstr("    meshkiln " + name));
  }
}

TEST_F(LoneCommand, AnUnknownNameRunsThePluginOfThatName) {
  const Outcome greeted = run({"greet", "a b", "--help"});
  EXPECT_EQ(greeted.out, "a b|--help|");
  EXPECT_EQ(greeted.status, 7);

  const Outcome unknown = run({"frown"});
  EXPECT_THAT(unknown.err, AllOf(HasSubstr("frown"), Not(HasSubstr("did you mean"))));
  EXPECT_EQ(unknown.status, 2);
}

TEST_F(LoneCommand, HelpListsThePluginsFound) {
  EXPECT_THAT(run({"--help"}).out, AllOf(HasSubstr("Plugins:\n  greet\n\n"), HasSubstr("  view ")));
  EXPECT_THAT(run({"cook", "--help"}).out, Not(HasSubstr("greet")));
  EXPECT_THAT(run_meshkiln({"--help"}).out, Not(HasSubstr("  assimp")));
}

TEST_F(LoneCommand, AMistypedCommandOrFlagGetsASuggestion) {
  for (const auto& [typed, meant] : {std::pair{"covnert", "convert"},
                                     {"insp", "inspect"},
                                     {"COOK", "cook"},
                                     {"gret", "greet"},
                                     {"veiw", "view"},
                                     {"help", "--help"}}) {
    const Outcome outcome = run({typed, "a.obj"});
    EXPECT_THAT(outcome.err, HasSubstr("did you mean '" + std::string(meant) + "'?"));
    EXPECT_EQ(outcome.status, 2);
  }
  EXPECT_THAT(run({"cook", "assets", "--forzen"}).err, HasSubstr("Did you mean --frozen?"));
  EXPECT_THAT(run({"shape", "shpere", "a.glb"}).err, HasSubstr("Did you mean sphere?"));
}

TEST_F(LoneCommand, WhatTheBuildLacksFailsWithACode) {
  const std::string model = folder.write("ship.3DS", "MM\x10");
  const Outcome viewed = run({"view", model});
  EXPECT_THAT(viewed.err, AllOf(HasSubstr("error[feature-disabled]"), HasSubstr("_VIEWER")));
  EXPECT_EQ(viewed.status, 1);

  const Outcome read = run({"inspect", model});
  EXPECT_THAT(read.err, AllOf(HasSubstr("3DS: error[feature-disabled]"), HasSubstr("_ASSIMP")));
  EXPECT_EQ(read.status, 1);
  EXPECT_THAT(run({"inspect", folder.write("a.max", "MM\x10")}).err, HasSubstr("unknown-format"));
}

TEST_F(LoneCommand, CompletionFollowsTheParsersTables) {
  EXPECT_THAT(complete({"in"}), ElementsAre("inspect"));
  EXPECT_THAT(complete({"gr"}), ElementsAre("greet"));
  EXPECT_THAT(complete({"cook", "--fro"}), ElementsAre("--frozen"));
  EXPECT_THAT(complete({"cook", "--frozen", ""}), ElementsAre(":files"));
  EXPECT_THAT(complete({"cook", "--out", ""}), ElementsAre(":folders"));
  EXPECT_THAT(complete({"cook", "--threads", ""}), IsEmpty());
  EXPECT_THAT(complete({"cook", "--limit", ""}), IsEmpty());
  EXPECT_THAT(complete({"shape", "--size", "2", "c"}), ElementsAre("cube", "cylinder", "cone"));
  EXPECT_THAT(complete({"shape", "--size", "=", "2", "cube", ""}), ElementsAre(":files"));
  EXPECT_THAT(complete({"shape", "cube", "a.glb", ""}), Contains("--size"));
  EXPECT_THAT(complete({"greet", ""}), ElementsAre(":files"));
}

TEST(Completion, TheViewerAnswersForItself) {
  if (!std::filesystem::exists(built_program("meshkiln-view"))) GTEST_SKIP();
  EXPECT_THAT(candidates_in(run_meshkiln({"--complete", "view", "--turn"}).out),
              ElementsAre("--turntable"));
}

class Shell : public testing::TestWithParam<const char*> {};

TEST_P(Shell, TabCompletesCommandsFlagsChoicesFoldersAndFiles) {
  const Scratch folder;
  folder.write("old ship.obj", "");
  folder.write("old-props/a.obj", "");
  const Outcome typed = run_program({source_path("tests/cli/type_in_shell.py"), GetParam(),
                                     built_path(""), folder.text(), "meshkiln sha\tsph\t--seg\t",
                                     "meshkiln cook --out old\t", "meshkiln inspect old\\ \t"});
  EXPECT_THAT(candidates_in(typed.out),
              ElementsAre("shape|sphere|--segments|", testing::StartsWith("cook|--out|old-props"),
                          "inspect|old ship.obj|"))
      << typed.err;
}

INSTANTIATE_TEST_SUITE_P(Completion, Shell, testing::Values("bash", "zsh", "fish"));

}  // namespace
}  // namespace meshkiln::test
