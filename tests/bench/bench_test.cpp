#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stdexcept>

#include "peer_weld.hpp"
#include "support/noisy_texels.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;

class Bench : public testing::Test {
 protected:
  static Outcome bench(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), MESHKILN_BENCH);
    return run_program(arguments);
  }

  /// Runs one outside program, named "p", and nothing else.
  [[nodiscard]] Outcome bench_peer(const std::string& command, int runs = 1) const {
    return bench({"--json", "--runs", std::to_string(runs), "--only", "p", "--peer", "p=" + command,
                  triangle});
  }

  Scratch scratch;
  std::string triangle = scratch.write("it's a {}.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
};

TEST_F(Bench, CancelModeReportsADelayOrWhyTheFileDoesNotLoad) {
  const Outcome outcome = bench({"--cancel", "--json", triangle});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, MatchesRegex(R"(.*"load":[0-9].*"delay":[0-9].*)"));
  EXPECT_EQ(bench({"--cancel", scratch / "gone.obj"}).status, 1);
}

TEST_F(Bench, TexturesModeGivesTheGainOfTheChosenEncoders) {
  const std::string image = scratch.write("a.png", png_file(16, noisy_texels(16, 16)));
  const Outcome outcome = bench({"--textures", "--runs", "1", "--only", "bc7", image, image});
  EXPECT_THAT(outcome.out, ContainsRegex("mean\n.*\n  bc7 +[0-9.]+ +\\+[1-9]")) << outcome.err;
  EXPECT_THAT(outcome.out, Not(HasSubstr("astc")));
  EXPECT_EQ(bench({"--textures", "--only", "bc9", image}).status, 2);
  EXPECT_EQ(bench({"--textures", triangle}).status, 1);
}

TEST_F(Bench, SerialModeFindsASmallFileWhollySerial) {
  const Outcome outcome = bench({"--serial", "--json", triangle});
  EXPECT_THAT(outcome.out, HasSubstr(R"("serial":1,"bound":1})")) << outcome.err;
}

TEST_F(Bench, WebModeMeasuresTheFileOfEachContender) {
  const std::string robot = source_path("samples/robot.glb");
  const Outcome outcome =
      bench({"--web", "--json", "--runs", "1", "--peer", "copy=cp {} {out}", robot});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  const std::string size = std::to_string(read_file(robot).size());
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr(R"("copy","bytes":)" + size + R"(,"position":0,"pose":0,)"),
                    ContainsRegex(R"("meshkiln","bytes":[0-9]+,"position":[^,]+,"pose":0\.00)")));
}

TEST_F(Bench, RuntimeModeOpensAStaticModelPosesARigAndOpensACatalog) {
  const Outcome outcome =
      bench({"--runtime", "--json", "--runs", "1", triangle, source_path("samples/robot.fbx")});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, MatchesRegex(R"(.*"import":.*"assimp-load":.*\{"meshkiln":[^,]*\}.)"));
}

TEST_F(Bench, CompressionModeReportsSizesAndErrorsAndTimesCookingAndSampling) {
  const Outcome outcome =
      bench({"--compression", "--json", "--runs", "1", source_path("samples/robot.glb")});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, MatchesRegex(R"(.*"clip_error":0\.000[0-9].*("compressed":.*){2})"));
}

TEST_F(Bench, JsonHoldsTheSecondsOfTheLoadersThatReadTheFormat) {
  const Outcome outcome = bench({"--json", "--runs", "1", triangle});
  EXPECT_THAT(outcome.out,
              ContainsRegex(R"("assimp": ?[0-9.e-]+, ?"tinyobjloader": ?[0-9.e-]+\})"));
  EXPECT_THAT(outcome.out + outcome.err, AllOf(HasSubstr("meshkiln"), Not(HasSubstr("tinygltf"))));
}

TEST_F(Bench, EveryStepRunsAndNormalsAndTangentsAreComparedWithAssimp) {
  const Outcome outcome = bench({"--steps", "--triangles", "2000", "--runs", "1"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, AllOf(ContainsRegex("normals( +[0-9.]+x?){5}\n"),
                                 ContainsRegex("tangents( +[0-9.]+x?){5}\n"),
                                 ContainsRegex("flatten( +[0-9.]+x?){3} *\n")));
}

TEST_F(Bench, TheTableShowsMillisecondsAndTheFloor) {
  const Outcome outcome = bench({"--only", "touch", "--peer", "slow=echo 1.5 #", triangle});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, AllOf(ContainsRegex("touch +[0-9.]+"), ContainsRegex("slow +1500.00"),
                                 Not(HasSubstr("assimp"))));
}

TEST_F(Bench, MemoryOfAnOutsideProgramsChildrenIsCounted) {
  // It holds its memory until more than a full pipe has been read, and each read takes a sample.
  const std::string hog =
      "hog=/usr/bin/python3 -c 'b = b\"x\" * 100_000_000; print(\" \" * 2_000_000)'; echo 1";
  const Outcome outcome = bench({"--runs", "1", "--only", "hog", "--peer", hog, triangle});
  EXPECT_THAT(outcome.out, ContainsRegex("hog +1000.00 +- +1[0-2][0-9]\\.[0-9]"));
}

TEST_F(Bench, ContendersTakeTurnsAndTheBestRunCounts) {
  const std::string log = scratch / "log";
  scratch.write("times", "0.5\n9\n0.25\n9\n0.75\n9\n");
  const std::string next =
      " >>" + log + "; sed -n $(wc -l <" + log + ")p " + scratch / "times" + " #";
  const Outcome outcome = bench({"--json", "--runs", "3", "--only", "a,b", "--peer",
                                 "a=echo a" + next, "--peer", "b=echo b" + next, triangle});
  EXPECT_EQ(scratch.read("log"), "a\nb\na\nb\na\nb\n");
  EXPECT_THAT(outcome.out, MatchesRegex(R"(\{"a": ?0.25, ?"b": ?9(.0)?\}.)"));
}

TEST_F(Bench, ThePathReachesAPeerAsOneArgument) {
  EXPECT_THAT(bench_peer("grep -c ^v").out, ContainsRegex(": ?3"));
  EXPECT_THAT(bench_peer("cat {} {} | grep -c ^v").out, ContainsRegex(": ?6"));
}

TEST_F(Bench, SecondsAreFoundAmongOtherOutput) {
  for (const std::string output :
       {"0.25", "2.5e-1", "250 ms", "250ms", "v 1.2: 90 faces in 0.25 s.", "1920 0.25 7.5",
        R"({"mb": 1.5, "seconds": 0.25})", "parser 0.23.0 read 3.5.obj: 0.25", "1.5\n0.25\nbye"}) {
    const std::string file = scratch.write("output", output);
    EXPECT_THAT(bench_peer("cat " + file + " #").out, ContainsRegex(": ?0.25\\}")) << output;
  }
}

TEST_F(Bench, AFailingPeerIsReportedAndNotTimed) {
  for (const auto& [command, reason] : {std::pair{"echo 0.1; exit 3 #", "exit status 3"},
                                        {"echo done #", "printed no seconds"},
                                        {"kill -KILL $$ #", "signal 9"}}) {
    const Outcome outcome = bench_peer(command);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out, "{}\n");
    EXPECT_THAT(outcome.err, HasSubstr(reason));
  }
}

TEST_F(Bench, AnUnreadableModelTimesNoLoader) {
  const Outcome outcome = bench({"--json", scratch.write("broken.glb", "glTF and no more")});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, "{}\n");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("meshkiln: not timed"), HasSubstr("assimp: not timed"),
                                 HasSubstr("tinygltf: not timed")));
}

TEST_F(Bench, BadInputAndWrongUsageHaveTheirOwnStatus) {
  EXPECT_EQ(bench({scratch / "missing.obj"}).status, 1);
  EXPECT_THAT(bench({Scratch().path()}).err, HasSubstr("holds no models"));
  EXPECT_EQ(bench({}).status, 2);
  EXPECT_EQ(bench({"--runs", "0", triangle}).status, 2);
  EXPECT_EQ(bench({"--only", "nobody", triangle}).status, 2);
  EXPECT_EQ(bench({"--peer", "nameless", triangle}).status, 2);
  EXPECT_EQ(bench({"--peer", "assimp=echo 1", triangle}).status, 2);
}

TEST_F(Bench, CookModeTimesEachKindOfCookOnACopy) {
  const Outcome outcome =
      bench({"--cook", scratch.text(), "--copies", "2", "--json", "--runs", "2"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(
      outcome.out,
      MatchesRegex(R"(.*"meshkiln":.*"unchanged":.*"one-changed":.*"bc-cached":.*"assimp":.*)"));
  EXPECT_THAT(scratch.files(), testing::SizeIs(1));
}

TEST_F(Bench, CookedSizeModeGivesSizeTimeAndMemoryOfACopy) {
  scratch.write("empty.obj", "");
  const Outcome outcome = bench({"--cooked-size", scratch.path().string(), "--json", "--runs=1"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(
      outcome.out,
      ContainsRegex(
          R"("sources":2,"failed":1,"cooked_bytes":[1-9][0-9]+,"saved_bytes":0,"seconds":.*"peak_bytes":)"));
  EXPECT_THAT(scratch.files(), testing::SizeIs(2));
}

TEST_F(Bench, AnotherImporterReadsEveryGeneratedWorkload) {
  ASSERT_EQ(
      run_program({source_path("bench/make-workloads"), scratch / "w", "--scale", "0.002"}).err,
      "");
  for (const std::string name :
       {"scan.obj", "city.obj", "scan.glb", "city.gltf", "embedded.gltf", "scan.fbx", "city.fbx",
        "crowd.fbx", "ascii.fbx", "scan.dae", "scan.stl", "scan.ply"}) {
    const Outcome outcome = bench({"--json", "--runs=1", "--only=assimp", scratch / ("w/" + name)});
    EXPECT_EQ(outcome.status, 0) << name << outcome.err;
  }
}

TEST(PeerWeld, CornersShareAVertexOnlyWithinAPrimitive) {
  const std::vector<float> positions{1, 2, 3, 4, 5, 6};
  const std::vector<float> uvs{7, 8, 9, 10};
  bench::PeerWeld weld(positions, uvs, {}, 0);
  const std::vector<std::uint32_t> indices{weld.add({0, 0}), weld.add({1, 1}), weld.add({0, 1}),
                                           weld.add({0, 0}), weld.add({0, 1})};
  EXPECT_THAT(indices, ElementsAre(0, 1, 2, 0, 2));
  EXPECT_THAT(weld.vertices()[1], ElementsAre(4, 5, 6, 0, 0, 0, 9, 10));

  weld.start_primitive();
  EXPECT_EQ(weld.add({1, 1}), 0);
  EXPECT_EQ(weld.vertices().size(), 4);
  EXPECT_THROW(weld.add({2, 0}), std::out_of_range);
}

TEST_F(Bench, CorpusModeTimesEachFormatAndGivesAPeerTheFilesThatLoad) {
  scratch.write("deep/b.obj", scratch.read("it's a {}.obj"));
  scratch.write("bad.obj", "<html>\n");
  scratch.write("c.glb", read_file(source_path("samples/robot.glb")));
  const Outcome outcome = bench({"--corpus", scratch.text(), "--json", "--runs", "1", "--only",
                                 "meshkiln,equal-work,list", "--peer", "obj:lines=wc -l <"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out,
              MatchesRegex(R"(.*"equal-work":[0-9][^}]*"list":[^,]*\}.*"lines":2\}.*)"));
  EXPECT_EQ(bench({"--corpus", scratch.text(), "--peer", "lines=wc -l"}).status, 2);
}

}  // namespace
}  // namespace meshkiln::test
