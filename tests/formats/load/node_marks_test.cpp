#include <string>
#include <vector>

#include "meshkiln/flatten.hpp"
#include "meshkiln/save.hpp"
#include "support/models.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

/// An OBJ with a triangle for each name.
Scene objects_named(const std::vector<std::string>& names) {
  std::string text = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
  for (const std::string& name : names) text.append("o ").append(name).append("\nf 1 2 3\n");
  return load_text("a.obj", text).scene;
}

std::vector<std::string> drawn_names(const Scene& scene) {
  std::vector<std::string> names;
  const FlatScene flat = value_of(flatten(scene));
  for (const FlatPart& part : flat.parts) names.push_back(scene[part.node].name);
  return names;
}

const Node& named(const Scene& scene, const std::string& name) {
  return scene[node_named(scene, name)];
}

Scene through_glb(const Scene& scene) {
  return value_of(load(value_of(to_glb(scene)).bytes, "a.glb")).scene;
}

TEST(NodeMarks, OnlyTheFinestLevelOfEachObjectIsDrawn) {
  const Scene scene =
      objects_named({"Wall_LOD1", "Wall_LOD0.001", "wall_lod2", "Door_LOD2", "Door_LOD1"});

  EXPECT_THAT(drawn_names(scene), ElementsAre("Wall_LOD0.001", "Door_LOD1"));
  EXPECT_THAT(scene.meshes, SizeIs(5));
  EXPECT_EQ(named(scene, "Wall_LOD0.001").lod_level, 0);
  EXPECT_EQ(named(scene, "wall_lod2").lod_level, 2);
}

TEST(NodeMarks, ANumberAfterTheLevelTellsObjectsApartAndAWordDoesNot) {
  const Scene scene = objects_named(
      {"Bldg_lod1_17", "Bldg_lod2_18", "Bldg_lod2_17", "Tree_LOD0_Bark", "Tree_LOD1"});
  EXPECT_THAT(drawn_names(scene), ElementsAre("Bldg_lod1_17", "Bldg_lod2_18", "Tree_LOD0_Bark"));
}

TEST(NodeMarks, RootsOfDifferentScenesAreNoLevelsOfOneObject) {
  Scene scene = objects_named({"A", "B"});
  scene.nodes.at(0).name = "Rock_LOD0";
  scene.nodes.at(1).name = "Rock_LOD1";
  scene.root_lists = {{.nodes = {NodeIndex(1)}}, {.nodes = {NodeIndex(0)}}};
  EXPECT_THAT(drawn_names(through_glb(scene)), ElementsAre("Rock_LOD1"));
}

TEST(NodeMarks, ANameWithoutANumberIsTheFinestLevel) {
  const Scene scene = objects_named({"Rock_LOD1", "Rock"});
  EXPECT_THAT(drawn_names(scene), ElementsAre("Rock"));
  EXPECT_EQ(named(scene, "Rock").lod_level, 0);
}

TEST(NodeMarks, AnObjectsOnlyLevelAndOtherNamesAreLeftAlone) {
  const std::vector<std::string> names{"Rock_LOD0",  "Tree_LOD1",  "Clod0",
                                       "Clod1",      "A1LOD0",     "A2LOD1",
                                       "Hut_LOD101", "Hut_LOD102", "MyUCX_Box"};
  const Scene scene = objects_named(names);

  EXPECT_EQ(drawn_names(scene), names);
  for (const Node& node : scene.nodes) EXPECT_FALSE(node.lod_level) << node.name;
}

TEST(NodeMarks, CollisionMeshesAreKeptMarkedAndHidden) {
  const Scene scene = objects_named(
      {"Hut", "UCX_Hut_01", "UBX_Hut", "USP_Hut", "UCP_Hut", "Hut-colonly", "Hut-convcolonly.001"});
  std::vector<Collision> shapes;
  for (const Node& node : scene.nodes) shapes.push_back(node.collision);

  using enum Collision;
  EXPECT_THAT(shapes, ElementsAre(none, convex, box, sphere, capsule, mesh, convex));
  EXPECT_THAT(drawn_names(scene), ElementsAre("Hut"));
}

TEST(NodeMarks, AFileOfCollisionMeshesAloneShowsThem) {
  const Scene scene = objects_named({"UCX_Hut"});
  EXPECT_EQ(scene.nodes.at(0).collision, Collision::convex);
  EXPECT_THAT(drawn_names(scene), ElementsAre("UCX_Hut"));
}

TEST(NodeMarks, WhatHangsFromACollisionMeshIsStillDrawn) {
  Scene source = objects_named({"Body", "Lid"});
  source.nodes[0].name = "Body-colonly";
  source.nodes[0].children = {NodeIndex(1)};
  source.root_lists[0].nodes = {NodeIndex(0)};

  for (const Scene& scene : {through_glb(source), through_glb(through_glb(source))}) {
    EXPECT_THAT(drawn_names(scene), ElementsAre("Lid"));
    ASSERT_THAT(scene.nodes, SizeIs(3));
    EXPECT_EQ(scene.nodes[2].collision, Collision::mesh);
    EXPECT_EQ(scene.nodes[2].mesh, MeshIndex(0));
  }
}

TEST(NodeMarks, AGlbKeepsMarksWhateverTheNamesAndTheLevelThatWasChosen) {
  Scene scene = objects_named({"A_LOD0", "A_LOD1", "UBX_A"});
  scene.nodes[0].visible = false;
  scene.nodes[1].visible = true;
  scene.nodes[2].name = "Box";
  scene.nodes[2].metadata.extras = R"({"mass":3})";
  const Scene back = through_glb(scene);

  EXPECT_THAT(drawn_names(back), ElementsAre("A_LOD1"));
  EXPECT_EQ(back.nodes[1].lod_level, 1);
  EXPECT_THAT(back.nodes[1].metadata.extras, IsEmpty());
  EXPECT_EQ(back.nodes[2].collision, Collision::box);
  EXPECT_EQ(back.nodes[2].metadata.extras, R"({"mass":3})");
}

}  // namespace
}  // namespace meshkiln::test
