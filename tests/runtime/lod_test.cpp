// Levels of detail and collision shapes, from the cook to an instance.

#include <numbers>

#include "meshkiln/shapes.hpp"
#include "pack/cooked.hpp"
#include "runtime/allocations.hpp"

namespace meshkiln::test {
namespace {

using namespace runtime;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

/// A rock whose levels lie 0.1 and 0.4 before its finest, and a bush whose second lies 2 before.
Scene rock_and_bush() {
  std::string text;
  for (const auto& [name, z] : {std::pair{"Rock_LOD0", "0"},
                                {"Bush_LOD0", "0"},
                                {"Rock_LOD1", "0.1"},
                                {"Rock_LOD2", "0.4"},
                                {"Bush_LOD1", "2"}}) {
    text += replaced(replaced_all("o @\nv -3 -4 #\nv 3 -4 #\nv 3 4 #\nf -3 -2 -1\n", "#", z), "@",
                     name);
  }
  return load_text("a.obj", text).scene;
}

/// A pixel is a thousandth of the distance.
LodView seen_from(float z) {
  return {.eye = {0, 0, z}, .vertical_fov = std::numbers::pi_v<float> / 2, .viewport_height = 2000};
}

std::vector<std::string_view> drawn_names(const Instance& instance) {
  std::vector<std::string_view> names;
  for (const Draw& draw : instance.draws())
    names.push_back(instance.scene()->nodes[draw.node].name);
  return names;
}

std::vector<float> level_errors(const LodGroup& group) {
  std::vector<float> errors;
  for (const LodLevel& level : group.levels) errors.push_back(level.error);
  return errors;
}

TEST(AuthoredLods, EachObjectIsAGroupWithMeasuredErrors) {
  const Cooked cooked(rock_and_bush());

  ASSERT_THAT(cooked.scene->lod_groups, SizeIs(2));
  EXPECT_THAT(level_errors(cooked.scene->lod_groups[0]), ElementsAre(0, 2));
  EXPECT_THAT(level_errors(cooked.scene->lod_groups[1]),
              ElementsAre(0, testing::FloatNear(0.1f, 1e-6f), testing::FloatNear(0.4f, 1e-6f)));
  EXPECT_EQ(cooked.scene->lod_count(), 3);
}

TEST(AuthoredLods, LevelsMayHaveAnyNameAndPlaceAndMayBeEmpty) {
  Scene scene = scene_of(value_of(make_cube()));
  scene.nodes = {{.name = "High", .children = {NodeIndex(3)}, .lod_level = 0},
                 {.name = "Low", .mesh = MeshIndex(0), .visible = false, .lod_level = 1},
                 {.name = "Gone", .visible = false, .lod_level = 2},
                 {.name = "Body", .transform = {.scale = {2, 2, 2}}, .mesh = MeshIndex(0)}};
  scene.nodes[1].transform = {.translation = {0.5f, 0, 0}, .scale = {2, 2, 2}};
  scene.root_lists[0].nodes = {NodeIndex(0), NodeIndex(1), NodeIndex(2)};
  const Cooked cooked(scene);

  const LodGroup& group = cooked.scene->lod_groups.at(0);
  EXPECT_EQ(cooked.scene->nodes[group.anchor].name, "Body");
  EXPECT_THAT(level_errors(group), ElementsAre(0, 0.25f, std::sqrt(3.0f)));
}

TEST(AuthoredLods, AnInstanceDrawsTheCoarsestLevelThatErrsByLessThanAPixel) {
  Instance instance = Cooked(rock_and_bush()).instance();
  const auto drawn_from = [&](float z) {
    instance.select_lods(seen_from(z));
    return drawn_names(instance);
  };

  EXPECT_THAT(drawn_names(instance), ElementsAre("Rock_LOD0", "Bush_LOD0"));
  // The sphere around the rock has a radius of 5.
  EXPECT_THAT(drawn_from(104), ElementsAre("Rock_LOD0", "Bush_LOD0"));
  EXPECT_THAT(drawn_from(106), ElementsAre("Bush_LOD0", "Rock_LOD1"));
  EXPECT_THAT(drawn_from(3000), ElementsAre("Rock_LOD2", "Bush_LOD1"));
  EXPECT_THAT(drawn_from(0), ElementsAre("Rock_LOD0", "Bush_LOD0"));
  instance.root().scale = {10, 10, 10};
  instance.update();
  EXPECT_THAT(drawn_from(3000), ElementsAre("Bush_LOD0", "Rock_LOD1"));
  EXPECT_EQ(instance.draws()[1].world, instance.world()[root_node]);

  instance.set_visible(instance.find("Rock_LOD0").value(), false);
  EXPECT_THAT(drawn_from(3000), ElementsAre("Bush_LOD0"));
}

TEST(AuthoredLods, ChoosingAllocatesNothing) {
  Instance instance = Cooked(rock_and_bush()).instance();
  const std::size_t before = allocation_count();
  instance.select_lods(seen_from(3000));
  instance.update();
  instance.set_lod(1);
  EXPECT_EQ(allocation_count(), before);
  EXPECT_THAT(drawn_names(instance), ElementsAre("Rock_LOD1", "Bush_LOD1"));
}

TEST(GeneratedLods, ADrawNamesItsLevelAndKeepsItAcrossUpdates) {
  Instance instance =
      Cooked(scene_of(value_of(make_sphere())), {.process = {.lods = LodOptions{.levels = 2}}})
          .instance();
  const MeshAsset& mesh = *instance.draws()[0].mesh;
  EXPECT_EQ(instance.draws()[0].part().index_count, 3 * 960);

  const float between = (mesh.lods.at(0).error + mesh.lods.at(1).error) / 2;
  instance.select_lods({.viewport_height = 100, .orthographic_height = 100 * between});
  instance.set_variant("");
  instance.update();
  ASSERT_THAT(instance.draws(), SizeIs(1));
  EXPECT_EQ(instance.draws()[0].lod, 1);
  EXPECT_THAT(value_of(posed_vertices(instance.draws()[0])).indices,
              SizeIs(mesh.lods[0].submeshes[0].index_count));
  instance.set_lod(9);
  EXPECT_EQ(instance.draws()[0].lod, 2);
}

/// Cubes of two metres: one to draw, and a box and a hull that belong to nothing.
Scene crate_and_shapes() {
  Scene scene = scene_of(value_of(make_cube({.size = {2, 2, 2}})));
  for (const Collision kind : {Collision::box, Collision::convex}) {
    scene.root_lists[0].nodes.push_back(scene.add(Node{.name = "Shape",
                                                       .transform = {{5, 0, 0}},
                                                       .mesh = MeshIndex(0),
                                                       .visible = false,
                                                       .collision = kind}));
  }
  return scene;
}

TEST(CookedShapes, ComeApartFromTheDrawsWhateverTheLayout) {
  const Cooked cooked(crate_and_shapes(), {.pack = {.vertex_layout = {{Semantic::normal}}}});
  const Instance instance = cooked.instance();

  EXPECT_THAT(instance.draws(), SizeIs(1));
  ASSERT_THAT(instance.shapes(), SizeIs(2));
  const SceneShape& box = instance.shapes()[0];
  EXPECT_EQ(box.kind, Collision::box);
  EXPECT_EQ(box.half_extents, (Vec3{1, 1, 1}));
  EXPECT_EQ(transform_point(instance.world()[box.node], box.placement.translation),
            (Vec3{5, 0, 0}));
  const SceneShape& hull = instance.shapes()[1];
  EXPECT_THAT(hull.indices, SizeIs(36));
  EXPECT_THAT(hull.positions, testing::Contains(Vec3{1, -1, 1}));
  EXPECT_FALSE(hull.generated);
}

TEST(CookedShapes, AGeneratedOneAddsNoNodeOrAsset) {
  const Cooked plain(crate_and_shapes());
  const Cooked cooked(crate_and_shapes(), {.process = {.collision = {}}});

  const SceneShape& hull = cooked.scene->shapes.at(0);
  EXPECT_TRUE(hull.generated);
  EXPECT_EQ(hull.node, cooked.instance().draws()[0].node);
  EXPECT_THAT(hull.positions, SizeIs(8));
  EXPECT_EQ(cooked.scene->nodes.size(), plain.scene->nodes.size());
  EXPECT_EQ(cooked.scene->pack->assets().size(), plain.scene->pack->assets().size());
}

struct ShapeListener final : SceneVisitor<int> {
  int node(const SceneNode& /*node*/, const int* /*parent*/) override { return count++; }
  void mesh(int entity, const SceneNode& /*node*/) override { meshes.push_back(entity); }
  void shape(int entity, const SceneShape& /*shape*/) override { shapes.push_back(entity); }
  void lod_group(const LodGroup& group, std::span<const int> entities) override {
    coarsest.push_back(entities[group.levels.back().nodes[0]]);
  }

  int count = 0;
  std::vector<int> meshes;
  std::vector<int> shapes;
  std::vector<int> coarsest;
};

TEST(CookedShapes, AVisitorIsToldOfShapesAndGroups) {
  ShapeListener crate;
  spawn(*Cooked(crate_and_shapes()).scene, crate);
  EXPECT_THAT(crate.meshes, ElementsAre(1));
  EXPECT_THAT(crate.shapes, ElementsAre(2, 3));

  ShapeListener rock;
  spawn(*Cooked(rock_and_bush()).scene, rock);
  EXPECT_THAT(rock.coarsest, ElementsAre(5, 4));
  EXPECT_THAT(rock.shapes, IsEmpty());
}

}  // namespace
}  // namespace meshkiln::test
