#include <algorithm>

#include "support/models.hpp"
#include "support/regex.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class ManyModels : public testing::Test {
 protected:
  ManyModels() {
    folder.write("art/a.obj", face);
    folder.write("art/props/b.obj", face + "f 3 2 1\n");
    folder.write("art/.backup/old.obj", face);
    folder.write("art/notes.txt", "text");
  }

  /// A word that starts with "art" or "out" is a path in the folder.
  Outcome run(std::vector<std::string> words) const {
    for (std::string& word : words) {
      if (word.starts_with("art") || word.starts_with("out")) word = folder / word;
    }
    return run_meshkiln(std::move(words));
  }

  [[nodiscard]] std::vector<std::string> outputs() const {
    std::vector<std::string> files = folder.files();
    std::erase_if(files, [](const std::string& file) { return !file.starts_with("out"); });
    return files;
  }

  std::string face = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  Scratch folder;
};

TEST_F(ManyModels, InspectShowsARowForEachAndGoesOnPastAFailure) {
  folder.write("art/page.obj", "<html>\n");
  const Outcome outcome = run({"inspect", "art", "art/a.obj"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, AllOf(contains_regex("a.obj +1 +3 "), contains_regex("b.obj +2 "),
                                 HasSubstr("2 models, 3 triangles; 1 failed")));
  EXPECT_THAT(outcome.err, HasSubstr("page.obj:1: error[unrecognised-content]"));
}

TEST_F(ManyModels, JsonIsALineForEachInOrderOnAnyNumberOfThreads) {
  for (int i = 0; i < 30; ++i) folder.write("art/n" + std::to_string(i) + ".obj", face);
  const Outcome one = run({"inspect", "art", "--json", "--threads", "1"});
  EXPECT_EQ(one.status, 0) << one.err;
  EXPECT_EQ(std::ranges::count(one.out, '\n'), 32);
  EXPECT_TRUE(one.out.starts_with(R"({"file":")" + folder / "art/a.obj"));
  EXPECT_EQ(run({"inspect", "art", "--json", "--threads", "4"}).out, one.out);
}

TEST_F(ManyModels, AFolderWithoutModelsIsAnError) {
  folder.write("art/empty/notes.txt", "text");
  const Outcome outcome = run({"inspect", "art/empty"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("holds no model"));
}

TEST_F(ManyModels, ConvertKeepsSubfoldersAndTellsNamesakesApart) {
  folder.write("art/A.ply",
               "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\n"
               "property float y\nproperty float z\nend_header\n0 0 0\n");
  const Outcome outcome = run({"convert", "art", "out"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("converted 3 models"));
  EXPECT_THAT(outputs(), ElementsAre("out/A.ply.glb", "out/a.obj.glb", "out/props/b.glb"));
  EXPECT_EQ(run({"convert", "art/props/b.obj", "out/single.glb"}).status, 0);
  EXPECT_EQ(folder.read("out/single.glb"), folder.read("out/props/b.glb"));
}

TEST_F(ManyModels, ConvertReplacesOnlyItsOwnFilesAndNeverReadsThem) {
  for (const std::string format : {"glb", "gltf", "obj"}) {
    const std::string out = "art/" + format;
    const std::vector<std::string> words{"convert", "art/a.obj", "art/props", out, "--to", format};
    EXPECT_EQ(run(words).status, 0);
    EXPECT_EQ(run(words).status, 0);
    const std::string name = std::string(out).append("/a.").append(format);
    folder.write(name, "by hand");
    const Outcome refused = run(words);
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.err, HasSubstr("error[overwrite-refused]"));
    EXPECT_THAT(refused.out, HasSubstr("converted 1 model; 1 failed"));
    EXPECT_EQ(folder.read(name), "by hand");
    EXPECT_EQ(run({"convert", "art/a.obj", out, "--to", format, "--force"}).status, 0);
    EXPECT_NE(folder.read(name), "by hand");
  }
  for (int round = 0; round < 2; ++round) {
    EXPECT_THAT(run({"convert", "art/props", "art/props/made"}).out,
                HasSubstr("converted 1 model\n"));
  }
}

TEST_F(ManyModels, NeitherAWayThroughAMissingFolderNorForceHarmsAnotherFile) {
  folder.write("out/a.glb", "by hand");
  EXPECT_EQ(run({"convert", "art", "art/gone/../../out"}).status, 1);
  EXPECT_EQ(folder.read("out/a.glb"), "by hand");

  const std::string other = folder.read("out/props/b.glb");
  folder.write("art/props/b.obj", face);
  const Outcome outcome = run({"convert", "art", "out/props", "out", "--force"});
  EXPECT_THAT(outcome.err, HasSubstr("it is another input"));
  EXPECT_EQ(folder.read("out/props/b.glb"), other);
}

#ifdef __linux__
TEST_F(ManyModels, AtATerminalAPatternThatMatchesTwoModelsDoesNotReplaceTheSecond) {
  const auto typed = [&](const std::string& words) {
    return run_script("script -qec 'meshkiln convert " + words + "' /dev/null </dev/null",
                      folder.text());
  };
  folder.write("art/b.obj", face + "f 3 2 1\n");
  EXPECT_THAT(typed("art/*.obj").out,
              AllOf(HasSubstr("overwrite-refused"), HasSubstr("output folder")));
  EXPECT_EQ(folder.read("art/b.obj"), face + "f 3 2 1\n");

  EXPECT_EQ(typed("art/*.obj --force").status, 0);
  EXPECT_EQ(typed("art/*.obj").status, 0);
  folder.write("art/empty.obj", "");
  EXPECT_EQ(typed("art/a.obj art/empty.obj").status, 0);
}
#endif

TEST_F(ManyModels, WrongUsageWritesNothing) {
  folder.write("art/props/a.obj", face);
  const std::vector<std::string> before = folder.files();
  for (const std::vector<std::string>& words : std::vector<std::vector<std::string>>{
           {"convert", "art/a.obj"},
           {"convert", "art/a.obj", "art/props/b.obj", "art/props/a.obj"},
           {"convert", "art", "out.glb"},
           {"convert", "art", "art"},
           {"convert", "art", "out/../art"},
           {"convert", "art/a.obj", "art/props/b.obj", "out.fbx"},
           {"convert", "art/a.obj", "art/props/a.obj", "out"},
           {"convert", "art/a.obj", "out.glb", "--to", "obj"},
           {"convert", "art", "out", "--encoding", "klingon"}}) {
    const Outcome outcome = run(words);
    EXPECT_EQ(outcome.status, 2) << words.back();
    EXPECT_THAT(outcome.out, Not(HasSubstr("wrote")));
  }
  EXPECT_EQ(folder.files(), before);
  EXPECT_EQ(folder.read("art/props/a.obj"), face);
}

}  // namespace
}  // namespace meshkiln::test
