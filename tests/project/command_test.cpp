#include <fmt/core.h>

#include "meshkiln/project/lookup.hpp"
#include "project/small_project.hpp"

namespace meshkiln::test {
namespace {

using testing::Each;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

/// The member of a command's JSON output at this path, as JSON text.
std::string field(const Outcome& outcome, std::initializer_list<std::string_view> path) {
  const Json root = value_of(parse_json(to_bytes(outcome.out), "stdout"));
  const Json* at = &root;
  for (const std::string_view name : path) {
    at = find_member(*at, name);
    if (at == nullptr) end_test(fmt::format("no {} in {}", name, outcome.out));
  }
  return at->is_string() ? string_or_empty(at) : canonical_text(*at);
}

std::string counts_of(const Outcome& cook) {
  return fmt::format("{} {} {} {}", field(cook, {"cooked"}), field(cook, {"current"}),
                     field(cook, {"cached"}), field(cook, {"failed"}));
}

class Commands : public testing::Test {
 protected:
  Outcome shell(const std::string& script) const { return project.shell(script); }

  void write_models(int count, int size) const {
    project.write("wood.png", png_text(static_cast<std::uint8_t>(size)));
    for (int i = 0; i < count; ++i) {
      project.write_textured(fmt::format("m{}", i), "map_Kd wood.png", size + i);
    }
  }

  /// Whatever is current or not, every sidecar must parse and all that the catalog names be whole.
  void expect_no_damage() const {
    for (const auto& [name, text] : project.contents(".meta.json")) {
      value_of(parse_sidecar(to_bytes(text), name));
    }
    for (const AssetStatus& asset : value_of(verify({.project = project.path()})).assets) {
      EXPECT_NE(asset.cook, CookState::unknown);
      EXPECT_NE(asset.package, CheckState::failed);
      EXPECT_NE(asset.artifact, CheckState::failed);
    }
  }

  void expect_recovery(std::size_t packs) const {
    EXPECT_EQ(shell("meshkiln cook . && meshkiln verify").status, 0);
    EXPECT_THAT(project.contents(".pack"), SizeIs(packs));
    EXPECT_THAT(project.files(), Each(Not(EndsWith(".tmp"))));
  }

  SmallProject project;
};

TEST_F(Commands, ImportPrintsWhatChangesAndItsHintSettlesAConflict) {
  project.write("my house.obj", obj_text({{"Door", 1}, {"Roof", 2}}));
  const Outcome missing = shell("meshkiln import . --check --json");
  EXPECT_EQ(missing.status, 1);
  EXPECT_EQ(field(missing, {"error", "code"}), "meta-missing");
  EXPECT_EQ(shell("meshkiln import . && meshkiln import . --check").status, 0);
  const Guid door = project.ids("my house.obj").at("mesh:Door");

  project.write("my house.obj", obj_text({{"Gate", 1}, {"Roof", 2}}));
  EXPECT_THAT(shell("meshkiln import . --dry-run").out,
              HasSubstr("renamed  mesh:Door -> mesh:Gate"));

  project.write("my house.obj", obj_text({{"Left", 1}, {"Right", 1}, {"Roof", 2}}));
  const Outcome conflict = shell("meshkiln import . --json");
  EXPECT_EQ(conflict.status, 1);
  EXPECT_EQ(field(conflict, {"error", "detail", "key"}), "mesh:Door");
  EXPECT_EQ(shell(field(conflict, {"error", "detail", "command"})).status, 0);
  EXPECT_EQ(project.ids("my house.obj").at("mesh:Left"), door);
}

TEST_F(Commands, CookCountsModelsAndLookupJoinsTheEvidence) {
  write_models(3, 1);
  EXPECT_EQ(counts_of(shell("meshkiln cook . --json")), "3 0 0 0");
  project.write("m1.obj", "");
  const Outcome broken = shell("meshkiln cook . --json");
  EXPECT_EQ(broken.status, 1);
  EXPECT_EQ(counts_of(broken), "0 2 0 1");
  EXPECT_EQ(field(broken, {"error", "code"}), "empty-file");

  const std::string guid = to_string(project.ids("m0.obj").at("mesh:Body"));
  EXPECT_THAT(shell("meshkiln lookup --json --guid " + guid).out,
              testing::StartsWith(
                  fmt::format(R"({{"guid":"{}","kind":"mesh","key":"mesh:Body","source":"m0.obj",)"
                              R"("cook":"ready/current","package":"passed","artifact":"passed")",
                              guid)));
  EXPECT_EQ(shell("meshkiln verify --guid " + guid).status, 0);
  EXPECT_EQ(shell("meshkiln verify").status, 1);
}

TEST_F(Commands, OutputCanLieElsewhereAndBeCheckedWithoutSources) {
  write_models(1, 1);
  EXPECT_EQ(
      shell("meshkiln cook . --out out && meshkiln verify --project . --catalog out/catalog.json")
          .status,
      0);
  EXPECT_THAT(project.files(), Each(Not(testing::StartsWith(".cooked"))));
  const std::string guid = to_string(project.ids("m0.obj").at("mesh:Body"));
  const Outcome alone = shell("meshkiln verify --json --catalog out/catalog.json --guid " + guid);
  EXPECT_EQ(alone.status, 1);
  EXPECT_EQ(field(alone, {"cook"}), "unknown");
  EXPECT_EQ(field(alone, {"package"}), "passed");
}

TEST_F(Commands, WrongUsageExitsWith2AndBadInputWith1) {
  write_models(1, 1);
  for (const char* usage : {"lookup", "lookup --guid 12", "cook . --out .", "import m0.obj --map a",
                            "import . --map mesh:A=none", "cook m0.obj"}) {
    EXPECT_EQ(shell(fmt::format("meshkiln {}", usage)).status, 2) << usage;
  }
  for (const char* bad : {"import absent.obj", "import m0.mtl", "cook absent",
                          "cook absent --watch", "cook absent.obj --project . --out part",
                          "verify --project absent", "verify --catalog absent.json"}) {
    const Outcome outcome = shell(fmt::format("meshkiln {} --json", bad));
    EXPECT_EQ(outcome.status, 1) << bad;
    EXPECT_THAT(field(outcome, {"error", "hint"}), Not(IsEmpty())) << bad;
  }
  EXPECT_THAT(project.files(), SizeIs(3));
}

TEST_F(Commands, ACookKilledAtAnyMomentLeavesNoDamage) {
  constexpr int models = 40;
  // Each round waits for the output to grow by more files before it kills, however fast the
  // machine.
  for (int round = 0; round < 8; ++round) {
    write_models(models, 1 + round);
    static_cast<void>(shell(fmt::format(
        R"(count() {{ set -- .cooked/*; n=$#; }}; count; goal=$((n + {}));
           meshkiln cook . --threads 2 >/dev/null & pid=$!; tries=0
           while count; [ $n -lt $goal ] && [ $((tries += 1)) -lt 20000 ]; do :; done
           kill -9 $pid; wait $pid)",
        2 + round * 11)));
    expect_no_damage();
    if (round % 3 == 2) expect_recovery(models + 1);
  }
  project.write(".m0.obj.meta.json.77-0.tmp", "{");
  project.write(".cooked/.catalog.json.77-0.tmp", "{");
  expect_recovery(models + 1);
}

TEST_F(Commands, AFullDiskLeavesNoDamage) {
  write_models(12, 1);
  expect_recovery(13);
  const Ids ids = project.ids("m0.obj");
  // Writes fail past this many blocks: at first every sidecar and pack, and at last the catalog.
  for (const int blocks : {0, 1, 2, 8}) {
    write_models(12, 2 + blocks);
    const Outcome full = shell(fmt::format(
        "(trap '' XFSZ; ulimit -f {}; meshkiln cook . 2>&1; echo status $?) | cat", blocks));
    EXPECT_THAT(full.out, testing::AllOf(HasSubstr("write-failed"), EndsWith("status 1\n")))
        << blocks;
    expect_no_damage();
  }
  expect_recovery(13);
  EXPECT_EQ(project.ids("m0.obj"), ids);
}

TEST_F(Commands, CooksAtOnceAgreeOnEveryId) {
  write_models(30, 1);
  EXPECT_EQ(shell("meshkiln cook . >.a & a=$!; meshkiln cook . >.b & b=$!; "
                  "meshkiln cook . --out .other >.c && wait $a && wait $b")
                .status,
            0);
  EXPECT_EQ(project.read(".cooked/catalog.json"), project.read(".other/catalog.json"));
  EXPECT_THAT(project.read(".a") + project.read(".b"),
              testing::AllOf(HasSubstr("30 cooked, 0 current"), HasSubstr("0 cooked, 30 current")));
  EXPECT_EQ(shell("meshkiln verify").status, 0);
}

TEST_F(Commands, WatchPrintsALineForEachCookAndEndsOnASignal) {
  write_models(2, 1);
  const Outcome outcome = shell(R"(
      : >.log; meshkiln cook . --watch --json >>.log & pid=$!
      await() { n=0; until [ $(wc -l <.log) -ge $1 ] || [ $((n += 1)) -gt 1200 ]; do sleep 0.05; done; }
      await 1; echo '# edited' >>m1.obj; await 2; kill $pid; wait $pid && tail -n 1 .log)");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(counts_of(outcome), "1 1 0 0");
}

}  // namespace
}  // namespace meshkiln::test
