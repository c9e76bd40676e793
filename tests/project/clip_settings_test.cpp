// The IDs of clips that settings cut, rename and drop.

#include "meshkiln/runtime/runtime.hpp"
#include "meshkiln/save.hpp"
#include "project/small_project.hpp"

namespace meshkiln::test {
namespace {

class ClipSettings : public testing::Test {
 protected:
  void SetUp() override {
    export_robot(0);
    first = cook_with("{}");
  }

  /// Each `version` has other keys.
  void export_robot(int version, std::size_t clips = 3) const {
    Scene scene = load_sample("robot.glb").scene;
    scene.clips.resize(clips);
    for (Clip& clip : scene.clips)
      clip.channels.resize(clip.channels.size() - std::size_t(version));
    project.write("robot.glb", std::string(as_text(value_of(to_glb(scene)).bytes.span())));
  }

  Ids cook_with(const std::string& settings) const {
    if (!first.empty()) project.set("robot.glb", settings);
    EXPECT_EQ(project.cook().count(CookOutcome::failed), 0) << settings;
    return project.ids("robot.glb");
  }

  SmallProject project;
  Ids first;
};

TEST_F(ClipSettings, ACutKeepsItsIdThroughANewRangeExportAndName) {
  const Ids cut =
      cook_with(R"({"clips": [{"name": "Raise", "from": "Wave", "start": 0, "end": 0.5}]})");
  Ids others = cut;
  ASSERT_EQ(others.erase("clip:Raise"), 1);
  EXPECT_EQ(others, first);

  export_robot(1);
  EXPECT_EQ(cook_with(R"({"clips": [{"name": "Raise", "from": "Wave", "end": 1}]})"), cut);
  export_robot(2);
  const Guid guid = cut.at("clip:Raise");
  EXPECT_EQ(cook_with(R"({"clips": [{"name": "Lift", "from": "Wave", "end": 1, "loop": false}]})")
                .at("clip:Lift"),
            guid);

  const auto registry = value_of(runtime::Registry::open(project / ".cooked/catalog.json"));
  const auto clip = value_of(registry.load<runtime::ClipAsset>(guid));
  EXPECT_EQ(clip->name, "Lift");
  EXPECT_EQ(clip->duration, 1);
  EXPECT_EQ(clip->loop, false);
}

TEST_F(ClipSettings, ARenamedTakeKeepsItsIdWhateverElseChanges) {
  export_robot(1);
  EXPECT_EQ(cook_with(R"({"clips": [{"name": "Go", "from": "Walk", "rootMotion": "extract"}]})")
                .at("clip:Go"),
            first.at("clip:Walk"));
  export_robot(2);
  EXPECT_EQ(cook_with("{}"), first);
}

TEST_F(ClipSettings, ADroppedTakeGetsItsIdBack) {
  const Ids dropped = cook_with(
      R"({"clips": [{"from": "Wave", "drop": true}, {"name": "Raise", "from": "Wave", "end": 1}]})");
  EXPECT_FALSE(dropped.contains("clip:Wave"));
  EXPECT_NE(dropped.at("clip:Raise"), first.at("clip:Wave"));

  export_robot(1);
  EXPECT_EQ(cook_with("{}"), first);
}

TEST_F(ClipSettings, TheOnlyClipKeepsItsIdUnderTheNameOfItsFile) {
  export_robot(1, 1);
  EXPECT_EQ(cook_with(R"({"nameClipAfterFile": true})").at("clip:robot"), first.at("clip:Idle"));
}

TEST_F(ClipSettings, ABadOneChangesNoId) {
  project.set("robot.glb", R"({"clips": [{"name": "Raise", "from": "Wav", "end": 1}]})");
  const Diagnostic error = failure_of(project.cook());

  EXPECT_EQ(error.message, "clips[0].from cannot be 'Wav'");
  EXPECT_THAT(error.hint, testing::HasSubstr("'Idle', 'Walk', 'Wave'"));
  EXPECT_EQ(project.ids("robot.glb"), first);
}

}  // namespace
}  // namespace meshkiln::test
