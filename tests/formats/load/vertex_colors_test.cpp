// Every value of `LoadOptions::vertex_colors`, in every format.

#include "support/models.hpp"

namespace meshkiln::test {
namespace {

using testing::IsEmpty;

constexpr Vec4 as_written{0.2f, 0.4f, 1, 1};
constexpr Vec4 made_linear{0.033105f, 0.132868f, 1, 1};

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

Files painted_ply(const std::string& type, const std::string& color) {
  std::string text =
      "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\n";
  for (const char* name : {" red\n", " green\n", " blue\n"})
    text.append("property ").append(type).append(name);
  return {{"a.ply", text + "end_header\n0 0 " + color + "\n"}};
}

/// Two facets that share an edge. The first has the header's colour, and the second is black.
Files painted_stl() {
  std::string header = "COLOR=\x33\x66\xFF\xFF";
  header.resize(80, ' ');
  return {{"a.stl", header + bytes_of<std::uint32_t>({2}) +
                        bytes_of<float>({0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0}) +
                        bytes_of<std::uint16_t>({0x8000}) +
                        bytes_of<float>({0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 0}) +
                        bytes_of<std::uint16_t>({0})}};
}

/// Two meshes that share a colour in bytes. A morph of the first adds 0.2 to its red.
Files painted_gltf() {
  return {{"a.gltf", R"({"asset": {"version": "2.0"},
      "buffers": [{"uri": "a.bin", "byteLength": 16}],
      "bufferViews": [{"buffer": 0, "byteLength": 16}],
      "accessors": [{"type": "VEC3", "componentType": 5126, "count": 1},
        {"type": "VEC4", "componentType": 5121, "normalized": true, "count": 1, "bufferView": 0},
        {"type": "VEC3", "componentType": 5126, "count": 1, "bufferView": 0, "byteOffset": 4}],
      "meshes": [{"primitives": [{"mode": 0, "attributes": {"POSITION": 0, "COLOR_0": 1},
                                  "targets": [{"COLOR_0": 2}]}]},
                 {"primitives": [{"mode": 0, "attributes": {"POSITION": 0, "COLOR_0": 1}}]}]})"},
          {"a.bin", "\x33\x66\xFF\xFF" + bytes_of<float>({0.2f, 0, 0})}};
}

Files painted_obj(const std::string& color) { return {{"a.obj", "v 0 0 0 " + color + "\np 1\n"}}; }

std::vector<Files> srgb_files() {
  return {painted_obj("0.2 0.4 1"), painted_ply("uchar", "51 102 255"),
          painted_ply("float", "0.2 0.4 1"), painted_stl()};
}

Vec4 first_color(const Files& files, VertexColors colors) {
  const Model model = load_files(files, {.vertex_colors = colors});
  const Primitive& primitive = first_primitive(model);
  return by_corner(primitive, primitive.colors()).at(0);
}

TEST(VertexColorOption, OutsideGltfTheDefaultIsSrgb) {
  for (const Files& files : srgb_files()) {
    SCOPED_TRACE(files[0].first);
    EXPECT_THAT(first_color(files, VertexColors::automatic), near(made_linear));
    EXPECT_THAT(first_color(files, VertexColors::srgb), near(made_linear));
    EXPECT_THAT(first_color(files, VertexColors::linear), near(as_written));
  }
}

TEST(VertexColorOption, GltfIsLinearUnlessSaidOtherwise) {
  EXPECT_THAT(first_color(painted_gltf(), VertexColors::automatic), near(as_written));
  EXPECT_THAT(first_color(painted_gltf(), VertexColors::linear), near(as_written));
  EXPECT_THAT(first_color(painted_gltf(), VertexColors::srgb), near(made_linear));
}

TEST(VertexColorOption, AMorphStillReachesItsColourAndSharedStreamsStayShared) {
  const Model model = load_files(painted_gltf(), {.vertex_colors = VertexColors::srgb});
  const Primitive& morphed = first_primitive(model);
  EXPECT_THAT(find(morphed.targets.at(0).attributes, Semantic::color)->stream.view<Vec3>()[0],
              near(Vec3{made_linear.y - made_linear.x, 0, 0}));
  EXPECT_EQ(morphed.find(Semantic::color)->stream.bytes.data(),
            model.scene.meshes.at(1).primitives.at(0).find(Semantic::color)->stream.bytes.data());
}

TEST(VertexColorOption, DroppedColoursLeaveNoTrace) {
  std::vector<Files> all = srgb_files();
  all.insert(all.end(), {painted_gltf(), painted_obj("1.5 0 0"), painted_ply("float", "1.5 0 0")});
  const LoadOptions drop{.vertex_colors = VertexColors::drop};
  for (const Files& files : all) {
    const Model model = load_files(files, drop);
    EXPECT_THAT(model.warnings, IsEmpty()) << files[0].first;
    for (const Mesh& mesh : model.scene.meshes) EXPECT_TRUE(mesh.primitives.at(0).colors().empty());
  }
  EXPECT_THAT(first_primitive(load_files(painted_gltf(), drop)).targets.at(0).attributes,
              IsEmpty());
  EXPECT_EQ(first_primitive(load_files(painted_stl())).vertex_count(), 6);
  EXPECT_EQ(first_primitive(load_files(painted_stl(), drop)).vertex_count(), 4);
}

TEST(VertexColorOption, RoundingPastWhiteIsNoWarning) {
  EXPECT_THAT(load_files(painted_obj("1.000001 0 -1e-7")).warnings, IsEmpty());
  EXPECT_THAT(load_files(painted_ply("float", "1.000001 0 -1e-7")).warnings, IsEmpty());
  EXPECT_THAT(codes_of(load_files(painted_ply("float", "1.01 0 0")).warnings),
              testing::ElementsAre(Code::color_out_of_range));
}

}  // namespace
}  // namespace meshkiln::test
