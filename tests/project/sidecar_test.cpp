#include "project/settings/settings.hpp"
#include "project/small_project.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

TEST(Sidecar, AHandEditedOneIsReadAndLeftAsItIs) {
  const SmallProject project;
  project.write("house.obj", obj_text({{"Door"}}));
  static_cast<void>(project.import());
  project.edit("house.obj.meta.json", "{\n", "\xef\xbb\xbf{\r\n\t\"owner\": \"art\",\r\n");
  const auto files = project.contents();
  EXPECT_EQ(project.import().sources[0].outcome, ImportOutcome::unchanged);
  EXPECT_EQ(project.contents(), files);

  project.write("house.obj", obj_text({{"Gate"}}));
  static_cast<void>(project.import());
  EXPECT_THAT(project.read("house.obj.meta.json"), HasSubstr(R"("owner": "art")"));
}

TEST(Sidecar, LargeNumbersOfOtherToolsSurviveRewriting) {
  const std::string text = "[18446744073709551615,-9007199254740993,1.8446744073709552e+19]";
  EXPECT_EQ(canonical_text(value_of(parse_json(to_bytes(text), "a.json"))), text);
}

TEST(Sidecar, OtherToolsMembersKeepTheirOrderAndSettingsTheirSpelling) {
  const std::string text = R"({"z": {"b": 1.0, "a": "\n"}, "version": 1, "a": [100000, null],
      "guid": "01a2ace0-cc4d-789b-9cc7-a9d24ece7185", "settings": {"weld": true, "lods": {}}})";
  EXPECT_THAT(to_string(value_of(parse_sidecar(to_bytes(text), "a.json"))), HasSubstr(R"(
  "settings": {
    "lods": {},
    "weld": true
  },
  "z": {
    "a": "\u000a",
    "b": 1
  },
  "a": [1e+05, null],
)"));
}

TEST(Sidecar, ABrokenOneIsLocatedAndNeverReplaced) {
  struct Case {
    const char* from;
    const char* to;
    Code code;
    const char* place;
  };
  for (const Case& broken :
       {Case{"\"obj\",", "\"obj\"", Code::syntax_error, "json:5"},
        Case{"  \"importer", "<<<<<<< HEAD\n\"importer", Code::syntax_error, "json:4"},
        Case{"\"version\": 1", "\"version\": 2", Code::unsupported_version, "/version"},
        Case{"\"mesh\"", "\"mash\"", Code::invalid_value, "/assets/0/kind"}}) {
    const SmallProject project;
    project.write("house.obj", obj_text({{"Door"}}));
    static_cast<void>(project.import());
    project.edit("house.obj.meta.json", broken.from, broken.to);
    const auto files = project.contents();
    const Diagnostic error = failure_of(project.import());
    EXPECT_EQ(error.code, broken.code);
    EXPECT_THAT(to_string(error.where), HasSubstr(broken.place));
    EXPECT_EQ(project.contents(), files);
  }
}

TEST(Sidecar, TheFrozenVersion1StillMatchesItsModel) {
  const SmallProject project;
  for (const std::string name : {"cart.obj", "cart.mtl", "cart.obj.meta.json"}) {
    project.write(name, read_file(source_path("tests/project/fixtures/" + name)));
  }
  const Ids before = project.ids("cart.obj");
  EXPECT_EQ(project.import().sources[0].outcome, ImportOutcome::unchanged);
  EXPECT_THAT(project.sidecar("cart.obj").removed, SizeIs(1));

  // Only the stored fingerprints can follow these.
  project.edit("cart.obj", "o Bed", "o Tray");
  project.edit("cart.obj", "usemtl Wood", "usemtl Oak");
  project.edit("cart.mtl", "newmtl Wood", "newmtl Oak");
  static_cast<void>(project.import());
  EXPECT_EQ(project.ids("cart.obj").at("mesh:Tray"), before.at("mesh:Bed"));
  EXPECT_EQ(project.ids("cart.obj").at("material:Oak"), before.at("material:Wood"));
}

Result<Settings> settings_from(const std::string& defaults, const std::string& overrides = "{}") {
  const auto parse = [](const std::string& text) {
    return value_of(parse_json(to_bytes(text), ""));
  };
  return read_settings(merge_settings(parse(defaults), parse(overrides)), "file");
}

TEST(Settings, OverridesMergeIntoTheDefaults) {
  const Settings settings = value_of(settings_from(
      R"({"lods": {"levels": 5, "ratio": 0.25}, "weld": true, "optimize": true, "maxJoints": 64,
          "space": {"up": "z", "handedness": "left"}, "textures": {"encoding": "bc3"}})",
      R"({"lods": {"levels": 2}, "weld": false, "maxJoints": null, "allow": ["missing-uv-set"],
          "normals": {"mode": "recompute", "creaseAngle": 90},
          "vertexLayout": [{"attribute": "position"}, {"attribute": "uv", "encoding": "float16", "set": 1}]})"));
  EXPECT_EQ(settings.process.lods->levels, 2);
  EXPECT_EQ(settings.process.lods->ratio, 0.25f);
  EXPECT_FALSE(settings.process.weld);
  EXPECT_TRUE(settings.process.optimize);
  EXPECT_EQ(settings.max_joints, 256);
  EXPECT_EQ(settings.process.space, (Space{Axis::z, Handedness::left}));
  EXPECT_EQ(settings.process.normals.mode, Generate::recompute);
  EXPECT_NEAR(settings.process.normals.crease_angle, 1.5708f, 1e-4f);
  EXPECT_EQ(settings.pack.textures.encoding, TextureEncoding::bc3);
  EXPECT_THAT(settings.allow, ElementsAre(Code::missing_uv_set));
  EXPECT_EQ(settings.pack.vertex_layout.at(1),
            (VertexAttribute{Semantic::uv, {Encoding::float16, 2}, 1}));
}

TEST(Settings, AnUnknownOneSuggestsTheNearestName) {
  const auto nearest = [](const std::string& text) {
    return detail_of<UnknownSetting>(error_of(settings_from(text))).nearest;
  };
  EXPECT_EQ(nearest(R"({"standardMaterialGiud": 1})"), "standardMaterialGuid");
  EXPECT_EQ(nearest(R"({"standardMaterial": 1})"), "standardMaterialGuid");
  EXPECT_EQ(nearest(R"({"optimise": true})"), "optimize");
  EXPECT_EQ(nearest(R"({"lods": {"max_error": 1}})"), "maxError");
}

TEST(Settings, ABadValueIsRefusedWhereItStands) {
  const std::map<std::string, std::string> cases{
      {R"({"weld": 1})", "/settings/weld"},
      {R"({"lods": {"maxError": 7}})", "/settings/lods/maxError"},
      {R"({"lods": {"levels": 1.5}})", "/settings/lods/levels"},
      {R"({"minRoughness": 1e300})", "/settings/minRoughness"},
      {R"({"space": {"up": "w"}})", "/settings/space/up"},
      {R"({"allow": ["truncated"]})", "/settings/allow/0"},
      {R"({"materialRemaps": {"a/b": "none"}})", "/settings/materialRemaps/a~1b"},
      {R"({"vertexLayout": [{"attribute": "uv"}, {"attribute": "uv"}]})",
       "/settings/vertexLayout"}};
  for (const auto& [text, pointer] : cases)
    EXPECT_EQ(error_of(settings_from(text)).where.pointer, pointer);
}

TEST(Settings, AFaultInTheProjectFileStopsEverything) {
  const SmallProject project;
  project.write("props/house.obj", obj_text({{"Door"}}));
  project.write("meshkiln.json", R"({"settings": {"wield": true}})");
  const Diagnostic error = error_of(import_sources(project / "props/house.obj"));
  EXPECT_EQ(detail_of<UnknownSetting>(error).nearest, "weld");
  EXPECT_THAT(error.where.file, testing::EndsWith("meshkiln.json"));

  project.write("meshkiln.json", R"({"weld": true})");
  EXPECT_THAT(error_of(import_sources(project.path())).hint, HasSubstr(R"({"settings": )"));
}

}  // namespace
}  // namespace meshkiln::test
