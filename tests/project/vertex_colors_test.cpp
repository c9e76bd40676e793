#include "project/small_project.hpp"

namespace meshkiln::test {
namespace {

/// Two meshes that nothing but their colour tells apart.
const std::string painted_twins = R"({"asset": {"version": "2.0"},
    "buffers": [{"uri": "twins.bin", "byteLength": 8}],
    "bufferViews": [{"buffer": 0, "byteLength": 8}],
    "accessors": [{"type": "VEC3", "componentType": 5126, "count": 1},
      {"type": "VEC4", "componentType": 5121, "normalized": true, "count": 1, "bufferView": 0},
      {"type": "VEC4", "componentType": 5121, "normalized": true, "count": 1, "bufferView": 0,
       "byteOffset": 4}],
    "meshes": [{"primitives": [{"mode": 0, "attributes": {"POSITION": 0, "COLOR_0": 1}}]},
               {"primitives": [{"mode": 0, "attributes": {"POSITION": 0, "COLOR_0": 2}}]}],
    "nodes": [{"mesh": 0}, {"mesh": 1}]})";

TEST(VertexColorSetting, ChangesThePacksAndNoSidecar) {
  const SmallProject project;
  project.write("twins.gltf", painted_twins);
  project.write("twins.bin", "abcdefgh");
  project.write("mask.obj", "v 0 0 0 0.5 0.5 0.5\np 1\n");
  ASSERT_EQ(project.cook().first_error(), nullptr);
  const auto sidecars = project.contents(".meta.json");

  for (const std::string value : {"linear", "drop", "srgb", "auto"}) {
    project.write("meshkiln.json", R"({"settings": {"vertexColors": ")" + value + R"("}})");
    EXPECT_EQ(project.cook({.frozen = true}).count(CookOutcome::cooked), 2) << value;
    project.import();
    EXPECT_EQ(project.contents(".meta.json"), sidecars) << value;
  }
}

TEST(VertexColorSetting, AndTheFlagReachTheReader) {
  const SmallProject project;
  project.write("mask.obj", "v 0 0 0 0.3 0.3 0.3\np 1\n");
  const float grey = 0.3f;
  const std::string as_written(reinterpret_cast<const char*>(&grey), sizeof grey);
  const auto pack_holds_it = [&] {
    project.cook();
    return project.contents(".pack").begin()->second.find(as_written) != std::string::npos;
  };
  EXPECT_FALSE(pack_holds_it());
  project.set("mask.obj", R"({"vertexColors": "linear"})");
  EXPECT_TRUE(pack_holds_it());

  ASSERT_EQ(project.shell("meshkiln convert mask.obj .a.glb --vertex-colors linear").status, 0);
  EXPECT_EQ(first_primitive(value_of(load(project / ".a.glb"))).colors()[0].x, grey);
  EXPECT_EQ(project.shell("meshkiln inspect mask.obj --vertex-colors grey").status, 2);
}

}  // namespace
}  // namespace meshkiln::test
