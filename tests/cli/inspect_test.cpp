#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/regex.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

constexpr const char* quad = "v 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n";

std::string gltf(const std::string& members) {
  return R"({"asset":{"version":"2.0"},)" + members + "}";
}

class Inspect : public testing::Test {
 protected:
  static std::string tables(const std::string& path, const std::vector<std::string>& flags = {}) {
    std::vector<std::string> arguments{"inspect", path};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    const Outcome outcome = run_meshkiln(arguments);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
    return outcome.out;
  }

  static json report(const std::string& path) { return json::parse(tables(path, {"--json"})); }

  /// A quad with a 4 by 2 colour map in two slots, and a normal map that is missing.
  std::string textured_quad() {
    const std::string header{0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 2, 0, 24, 0};
    scratch.write("wood.tga", header + std::string(24, 'x'));
    scratch.write("a.mtl", "newmtl Wood\nmap_Kd wood.tga\nmap_Ke wood.tga\nnorm gone.png\n");
    return scratch.write("a.obj", std::string("mtllib a.mtl\no Board\nusemtl Wood\n") + quad);
  }

  Scratch scratch;
};

TEST_F(Inspect, JsonHasTheFixedFields) {
  const json facts = report(textured_quad());

  EXPECT_EQ(facts["format"], "obj");
  EXPECT_EQ(facts["triangles"], 2);
  EXPECT_EQ(facts["vertices"], 4);
  EXPECT_EQ(facts["bounds"], json::parse(R"({"min":[0,0,0],"max":[2,3,0]})"));
  ASSERT_EQ(facts["warnings"].size(), 1);
  EXPECT_EQ(facts["warnings"][0]["code"], "texture-missing");
}

TEST_F(Inspect, AnImageCountsOnceWithItsMips) {
  const json facts = report(textured_quad());

  EXPECT_EQ(facts["gpu_bytes"]["textures"], (8 + 2 + 1) * 4);
  EXPECT_EQ(facts["materials"][0]["textures"][0]["width"], 4);
  EXPECT_EQ(facts["materials"][0]["textures"][1]["gpu_bytes"], 0);
}

TEST_F(Inspect, NodesShowTheirLevelOfDetailAndCollisionShape) {
  const json nodes =
      report(scratch.write("a.obj",
                           "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
                           "o A\nf 1 2 3\no A_LOD1\nf 1 2 3\no UBX_A\nf 1 2 3\n"))["nodes"];

  EXPECT_EQ(nodes[1]["lod_level"], 1);
  EXPECT_EQ(nodes[1]["collision"], "none");
  EXPECT_TRUE(nodes[2]["lod_level"].is_null());
  EXPECT_EQ(nodes[2]["collision"], "box");
}

TEST_F(Inspect, CountsAreAsStoredAndBoundsAsDrawn) {
  const std::vector<float> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
  scratch.write("a.bin", std::string(reinterpret_cast<const char*>(corners.data()), 36));
  const json facts = report(scratch.write("a.gltf", gltf(R"(
    "scenes":[{"nodes":[0,1]}],
    "nodes":[{"mesh":0},{"mesh":0,"translation":[0,0,4]},{"mesh":0,"translation":[9,9,9]}],
    "meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
    "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],
    "bufferViews":[{"buffer":0,"byteLength":36}],
    "buffers":[{"uri":"a.bin","byteLength":36}])")));

  EXPECT_EQ(facts["triangles"], 1);
  EXPECT_EQ(facts["meshes"][0]["instances"], 2);
  EXPECT_EQ(facts["nodes"][2]["in_default_scene"], false);
  EXPECT_EQ(facts["size"], json::parse("[1,1,4]"));
  // Positions, filled normals, and three indices of either width.
  EXPECT_THAT(facts["gpu_bytes"]["geometry"].get<int>(), testing::AnyOf(72 + 6, 72 + 12));
}

TEST_F(Inspect, TablesShowSizeTexturesAndWarnings) {
  const std::string out = tables(textured_quad());

  EXPECT_THAT(out, HasSubstr("2 triangles, 4 vertices"));
  EXPECT_THAT(out, HasSubstr("2 × 3 × 0 m (the format states no unit)"));
  EXPECT_THAT(out, contains_regex("Wood +base_color +4 × 2 +44 B +wood.tga\n"));
  EXPECT_THAT(out, contains_regex("normal +gone.png \\(missing\\)\n"));
  EXPECT_THAT(out, HasSubstr("warning[texture-missing]"));
  EXPECT_THAT(out, Not(HasSubstr("Clips")));
}

TEST_F(Inspect, TablesShowSkinsAndClips) {
  const std::string out = tables(source_path("samples/robot.glb"));

  EXPECT_THAT(out, contains_regex("Skins \\(1\\)\n.*Joints.*\n.* 16 "));
  EXPECT_THAT(out, contains_regex("Wave +2.00 s"));
}

TEST_F(Inspect, TheTreeIsAlignedWhateverTheNamesHold) {
  const std::string out = tables(scratch.write("a.gltf", gltf(R"(
    "nodes":[{"name":"Rig","children":[1,3]},{"name":"ドア","camera":0,"children":[2]},
             {"name":"é","camera":0},{"extensions":{"KHR_lights_punctual":{"light":0}}}],
    "cameras":[{"name":"a\u001b[2J\nb","type":"perspective","perspective":{"yfov":1,"znear":0.5}}],
    "extensions":{"KHR_lights_punctual":{"lights":[{"name":"Sun","type":"directional"}]}})")));

  EXPECT_THAT(out, contains_regex("  Rig\n"
                                  "  ├ ドア  camera a.*b\n"
                                  "  │ └ é   camera a.*b\n"
                                  "  └ #3    light Sun\n"));
  EXPECT_THAT(out, contains_regex("perspective +57.3° high +0.5 m +none\n"));
  EXPECT_THAT(out, contains_regex("Sun +directional .* 1 lx\n"));
  EXPECT_THAT(out, Not(HasSubstr("\x1b")));
}

TEST_F(Inspect, ADeepTreeIsCutUnlessAllIsAskedFor) {
  std::string nodes =
      R"("cameras":[{"type":"perspective","perspective":{"yfov":1,"znear":1}}],"nodes":[)";
  for (int i = 1; i < 100'000; ++i) nodes += R"({"children":[)" + std::to_string(i) + "]},";
  const std::string path = scratch.write("deep.gltf", gltf(nodes + R"({"name":"Leaf"}])"));

  const std::string cut = tables(path);
  EXPECT_THAT(cut, HasSubstr("and 99,960 more"));
  EXPECT_LT(std::ranges::count(cut, '\n'), 60);
  const std::string whole = tables(path, {"--all"});
  EXPECT_NE(whole.find("(depth 99999) Leaf"), std::string::npos);
  EXPECT_LT(whole.size(), 100 * 100'000);
}

TEST_F(Inspect, ChecksAreAmongTheWarnings) {
  const std::string path = scratch.write("a.obj", "v 0 0 0\nv 9000 0 0\nv 0 9000 0\nf 1 2 3\n");

  EXPECT_EQ(report(path)["warnings"][0]["code"], "suspicious-size");
  EXPECT_EQ(run_meshkiln({"inspect", path, "--strict"}).status, 1);
}

TEST_F(Inspect, AFailureIsJsonOnStdoutOnlyIfAskedFor) {
  const Outcome as_json = run_meshkiln({"inspect", scratch / "none.glb", "--json"});
  const json error = json::parse(as_json.out)["error"];
  EXPECT_EQ(as_json.status, 1);
  EXPECT_EQ(error["code"], "file-not-found");
  EXPECT_TRUE(error.contains("expected") && error.contains("hint") && error.contains("detail"));

  const Outcome as_text = run_meshkiln({"inspect", scratch / "none.glb"});
  EXPECT_EQ(as_text.status, 1);
  EXPECT_EQ(as_text.out, "");
  EXPECT_THAT(as_text.err, HasSubstr("error[file-not-found]"));
}

}  // namespace
}  // namespace meshkiln::test
