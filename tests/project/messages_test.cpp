// What the commands print about a project with many faults.

#include <fmt/core.h>

#include "project/small_project.hpp"

namespace meshkiln::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::size_t times_in(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

/// Twelve empty files, one Git LFS pointer, and eight models with a bad corner each.
void write_faulty_models(const SmallProject& project) {
  for (int i = 0; i < 12; ++i) project.write(fmt::format("empty{:02}.obj", i), "");
  project.write("large.obj", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n");
  for (int i = 0; i < 8; ++i) {
    project.write(fmt::format("odd{}.obj", i), obj_text({{"Odd", i + 1}}) + "f 1 2 3 99\n");
  }
}

TEST(ProjectMessages, FailuresComeLastByCauseEachWithOneRemedy) {
  for (const std::string command : {"meshkiln cook .", "meshkiln import ."}) {
    const SmallProject project;
    write_faulty_models(project);
    const Outcome brief = project.shell(command);
    EXPECT_EQ(brief.status, 1);
    EXPECT_THAT(brief.err, AllOf(HasSubstr("empty-file: 12 errors in 12 files\n"),
                                 HasSubstr("and 7 more (--all lists them)\n  hint: export or copy"),
                                 HasSubstr("large.obj: error[git-lfs-pointer]"),
                                 HasSubstr("face-index-out-of-range: 8 warnings in 8 files\n")));
    EXPECT_EQ(times_in(brief.err, "hint: "), 3);
    EXPECT_LT(brief.err.rfind("warning["), brief.err.find("error["));
  }
}

TEST(ProjectMessages, EveryDetailIsStillReachable) {
  const SmallProject project;
  write_faulty_models(project);
  project.cook();
  for (const std::string command : {"meshkiln cook .", "meshkiln import ."}) {
    const std::string all = project.shell(command + " --all").err;
    EXPECT_EQ(times_in(all, "error[empty-file]"), 12);
    EXPECT_EQ(times_in(all, "warning[face-index-out-of-range]"), 8);
    // The first failure stands at the top too.
    EXPECT_EQ(times_in(project.shell(command + " --json").out, R"("code":"empty-file")"), 13);
  }
}

TEST(ProjectMessages, VerifyGroupsItsProblems) {
  const SmallProject project;
  for (const int size : {1, 20}) {
    project.cook();
    for (int i = 0; i < 7; ++i)
      project.write(fmt::format("m{}.obj", i), obj_text({{"M", size + i}}));
  }
  const std::string brief = project.shell("meshkiln verify").err;
  EXPECT_THAT(brief, HasSubstr("not-cooked: 7 errors in 7 files\n"));
  EXPECT_EQ(times_in(brief, "hint: "), 1);
  EXPECT_EQ(times_in(project.shell("meshkiln verify --all").err, "error[not-cooked]"), 7);
}

TEST(ProjectMessages, RetiredIdsAreNeverLeftOut) {
  const SmallProject project;
  std::vector<Part> parts;
  for (int size = 1; size <= 9; ++size) parts.push_back({fmt::format("P{}", size), size});
  project.write("a.obj", obj_text(parts));
  project.cook();
  project.write("a.obj", obj_text({parts[0]}));
  EXPECT_EQ(times_in(project.shell("meshkiln cook .").err, "warning[id-retired]"), 8);
}

TEST(ProjectMessages, HintsNameSettingsAndNotWhatOnlyOtherCallsHave) {
  const auto printed_with = [](const std::string& settings) {
    const SmallProject project;
    project.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 90\nvt 5 5\nf 1/1 2/1 3/1\n");
    project.write("meshkiln.json", R"({"settings": )" + settings + "}");
    return project.shell("meshkiln cook .").err;
  };
  EXPECT_THAT(
      printed_with(R"({"vertexLayout": [{"attribute": "uv", "encoding": "unorm8"}]})"),
      AllOf(HasSubstr("value-does-not-fit"), HasSubstr("vertexLayout"), Not(HasSubstr("clamp"))));
  EXPECT_THAT(printed_with(R"({"vertexLayout": [{"attribute": "uv"}, {"attribute": "uv"}]})"),
              AllOf(HasSubstr("invalid-layout"), Not(HasSubstr("make_layout"))));
  EXPECT_THAT(
      printed_with(R"({"assume": {"guessUp": true}})"),
      AllOf(HasSubstr("up-axis-guessed"), HasSubstr("assume"), Not(HasSubstr("--up-axis"))));
}

}  // namespace
}  // namespace meshkiln::test
