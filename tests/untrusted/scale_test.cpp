// Inputs so large that quadratic work would run into the timeout, and recursion out of stack.

#include "meshkiln/checks.hpp"
#include "meshkiln/project/cook_scene.hpp"
#include "meshkiln/runtime/runtime.hpp"
#include "meshkiln/save.hpp"
#include "project/small_project.hpp"
#include "save/summary.hpp"
#include "untrusted/many.hpp"

namespace meshkiln::test {
namespace {

/// With four vertices in each, a million lie at one position.
constexpr std::uint32_t pairs = many * 5 / 2;

const Scene& one_triangle() {
  static const Scene scene = load_text("a.obj", obj_text({{"Same"}})).scene;
  return scene;
}

/// Each node draws the one mesh, and is animated.
Scene chain() {
  Scene scene{.meshes = one_triangle().meshes};
  Clip clip{.name = "Same"};
  const Array<float> times({0, 1});
  const Array<float> values({0, 0, 1, 0, 0, 2});
  for (std::uint32_t i = 0; i < many; ++i) {
    scene.add(Node{.name = "Same", .transform = {{0, 0, 1}}, .mesh = MeshIndex(0)});
    if (i != 0) scene.nodes[i - 1].children = {NodeIndex(i)};
    clip.channels.push_back({.node = NodeIndex(i), .times = times, .values = values});
  }
  scene.add(std::move(clip));
  return scene;
}

/// Roots with a mesh and a material each, which only their order tells apart.
Scene equal_names() {
  Scene scene;
  for (std::uint32_t i = 0; i < many; ++i) {
    Mesh mesh = one_triangle().meshes[0];
    mesh.primitives[0].material = scene.add(Material{.name = "Same"});
    scene.add(Node{.name = "Same", .mesh = scene.add(std::move(mesh))});
  }
  return scene;
}

/// One mesh, with a material for each triangle.
Scene materials() {
  Scene scene;
  Mesh mesh;
  for (std::uint32_t i = 0; i < many; ++i) {
    mesh.primitives.push_back(one_triangle().meshes[0].primitives[0]);
    mesh.primitives.back().material =
        scene.add(Material{.name = std::to_string(i), .roughness = static_cast<float>(i) / many});
  }
  scene.add(Node{.mesh = scene.add(std::move(mesh))});
  return scene;
}

/// Triangles of their own that all meet in one point, and as many again that lie wholly in it.
Scene one_position() {
  std::vector<Vec3> positions;
  std::vector<Vec2> uvs;
  std::vector<std::uint32_t> indices;
  for (std::uint32_t i = 0; i < pairs; ++i) {
    const float angle = static_cast<float>(i);
    const Vec3 out{std::cos(angle), std::sin(angle), angle / pairs};
    positions.insert(positions.end(), {{}, out, {out.y, out.z, out.x}, {}, {}, {}});
    uvs.insert(uvs.end(), {{}, {1, 0}, {0, 1}, {angle, 0}, {angle, 1}, {angle, 2}});
  }
  for (std::uint32_t i = 0; i < positions.size(); ++i) indices.push_back(i);
  Scene scene;
  const Primitive primitive{
      .attributes = {{.semantic = Semantic::position, .stream = Stream::of(Array<Vec3>(positions))},
                     {.semantic = Semantic::uv, .stream = Stream::of(Array<Vec2>(uvs))}},
      .index_stream = Stream::of(Array<std::uint32_t>(indices))};
  scene.add(Node{.mesh = scene.add(Mesh{.primitives = {primitive}})});
  return scene;
}

std::size_t drawn_triangles(const Scene& scene) {
  std::size_t triangles = 0;
  for (const MeshSummary& mesh : summarize(scene).meshes) {
    triangles += mesh.instances * mesh.geometry.triangles;
  }
  return triangles;
}

struct Shape {
  const char* name;
  Scene (*make)();
  std::size_t triangles;
};

class Awkward : public testing::TestWithParam<Shape> {
 protected:
  Scene scene = GetParam().make();
  const SmallProject folder{};
};

TEST_P(Awkward, GoesThroughTheGltfWriterAndInspect) {
  value_of(save(scene, folder / "a.gltf"));
  const Outcome inspected = run_meshkiln({"inspect", folder / "a.gltf", "--all"});
  EXPECT_EQ(inspected.status, 0) << inspected.err;
  EXPECT_LT(inspected.out.size(), 1000 * many);
  EXPECT_EQ(drawn_triangles(value_of(load(folder / "a.gltf")).scene), GetParam().triangles);
}

TEST_P(Awkward, GoesThroughTheObjWriter) {
  value_of(save(scene, folder / "a.obj"));
  EXPECT_EQ(drawn_triangles(value_of(load(folder / "a.obj")).scene), GetParam().triangles);
}

TEST_P(Awkward, GoesThroughEveryStep) {
  const Processed processed = value_of(process(scene, {.min_roughness = 0.5f,
                                                       .weld = WeldOptions{.tolerance = 1e-6f},
                                                       .normals = {.mode = Generate::recompute},
                                                       .tangents = {.mode = Generate::recompute},
                                                       .space = {.unit = 0.01f},
                                                       .optimize = OptimizeOptions{},
                                                       .lods = LodOptions{}}));
  EXPECT_EQ(processed.lods.size(), scene.meshes.size());
  EXPECT_EQ(drawn_triangles(scene), GetParam().triangles);
}

TEST_P(Awkward, IsCookedAndInstantiated) {
  const CookedScene cooked = value_of(cook_scene(scene));
  runtime::Registry registry;
  const Guid guid = value_of(registry.add_pack(cooked.pack));
  runtime::Instance instance =
      value_of(registry.load<runtime::SceneAsset>(guid).and_then(runtime::instantiate));
  if (!scene.clips.empty()) instance.play("Same");
  instance.update();
  std::size_t primitives = 0;
  for (const Node& node : scene.nodes) primitives += scene[node.mesh].primitives.size();
  EXPECT_EQ(instance.draws().size(), primitives);
}

TEST_P(Awkward, KeepsItsIdsWhenItIsExportedAgain) {
  value_of(save(scene, folder / "a.glb"));
  EXPECT_EQ(folder.import().first_error(), nullptr);
  const Ids before = folder.ids("a.glb");
  scene.add(Material{.name = "New", .metallic = 0.25f});
  scene.nodes[0].transform.translation.x = 1;
  value_of(save(scene, folder / "a.glb"));
  EXPECT_EQ(folder.import().first_error(), nullptr);
  Ids after = folder.ids("a.glb");
  EXPECT_EQ(after.erase("material:New"), 1);
  EXPECT_TRUE(after == before);
}

INSTANTIATE_TEST_SUITE_P(Scale, Awkward,
                         testing::Values(Shape{"chain", chain, many},
                                         Shape{"equal_names", equal_names, many},
                                         Shape{"materials", materials, many},
                                         Shape{"one_position", one_position, 2 * pairs}),
                         [](const auto& shape) { return shape.param.name; });

}  // namespace
}  // namespace meshkiln::test
