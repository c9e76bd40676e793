// Weld, degenerate triangles, influences, dropping by material, optimisation and LODs.

#include <algorithm>
#include <deque>
#include <numeric>
#include <set>

#include "meshes.hpp"

namespace meshkiln::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

Primitive points_on_x(const std::vector<float>& xs) {
  std::vector<Vec3> positions;
  std::vector<std::uint32_t> indices;
  for (const float x : xs) {
    indices.push_back(static_cast<std::uint32_t>(positions.size()));
    positions.push_back({x, 0, 0});
  }
  Primitive points = triangles(positions, indices);
  points.topology = Topology::points;
  return points;
}

TEST(Weld, MergesEqualVerticesAndCountsThem) {
  Mesh mesh{.primitives = {cube()}};
  const Mesh copy = mesh;

  EXPECT_EQ(value_of(weld(mesh)), 16);
  EXPECT_EQ(mesh.primitives[0].vertex_count(), 8);
  EXPECT_EQ(copy.primitives[0].vertex_count(), 24);
}

TEST(Weld, ZeroEqualsNegativeZero) {
  EXPECT_THAT(processed(points_on_x({0.0f, -0.0f}), {.weld = WeldOptions()}).indices(),
              ElementsAre(0, 0));
}

TEST(Weld, KeepsVerticesApartThatDifferInAnAttributeOrAMorph) {
  Primitive points = points_on_x({1, 1, 1, 1});
  points.set(attribute_of<Vec2>(Semantic::uv, {{}, {1, 0}, {}, {}}));
  points.targets = {{{attribute_of<Vec3>(Semantic::position, {{}, {}, {0, 1, 0}, {}})}}};

  for (const float tolerance : {0.0f, 5.0f}) {
    EXPECT_THAT(processed(points, {.weld = WeldOptions{tolerance}}).indices(),
                ElementsAre(0, 1, 2, 0));
  }
}

TEST(Weld, AToleranceDoesNotChainAlongARowOfPoints) {
  const Primitive welded = processed(points_on_x({0, 0.9f, 1.8f, 2.7f}), {.weld = WeldOptions{1}});

  EXPECT_THAT(welded.indices(), ElementsAre(0, 0, 1, 1));
}

TEST(Weld, FindsClosePairsWhereverTheyLie) {
  std::vector<Vec3> positions;
  std::vector<std::uint32_t> indices;
  for (std::uint32_t i = 0; i < 2000; ++i) {
    const Vec3 p = Vec3{0.0371f, -0.0173f, 0.0291f} * static_cast<float>(i);
    positions.insert(positions.end(), {p, p + Vec3{5e-4f, 5e-4f, -5e-4f}});
    indices.insert(indices.end(), {2 * i, 2 * i + 1, 0});
  }
  const auto left = [&](float tolerance) {
    return processed(triangles(positions, indices), {.weld = WeldOptions{tolerance}})
        .vertex_count();
  };

  EXPECT_EQ(left(1e-3f), 2000);
  EXPECT_EQ(left(8e-4f), 4000);
  EXPECT_EQ(left(1e-40f), 4000);
}

TEST(Weld, KeepsOnlyThePartOfASharedBufferThatAPrimitiveDraws) {
  Primitive part = globe(16);
  part.index_stream = Stream::of(std::vector{100U, 300U, 200U});

  const Primitive welded = processed(part, {.weld = WeldOptions()});

  EXPECT_EQ(welded.vertex_count(), 3);
  EXPECT_EQ(by_corner(welded, welded.uvs()), by_corner(part, part.uvs()));
}

/// A proper triangle, then one whose corners 3 and 4 coincide.
Primitive with_a_sliver() {
  return triangles({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {2, 2, 2}, {2, 2, 2}}, {0, 1, 2, 0, 3, 4});
}

TEST(Degenerates, RepeatedCoincidentAndCollinearCornersGo) {
  Scene scene =
      scene_with({triangles({{0, 0, 0}, {1e-30f, 0, 0}, {0, 1e-30f, 0}, {0, 0, 0}, {5, 0, 0}},
                            {0, 0, 1, 0, 1, 2, 0, 3, 2, 0, 1, 4})});

  EXPECT_EQ(value_of(remove_degenerates(scene)), 3);
  EXPECT_THAT(first_of(scene).indices(), ElementsAre(0, 1, 2));
  EXPECT_EQ(first_of(scene).vertex_count(), 3);
}

TEST(Degenerates, ATriangleThatAMorphOrASkinOpensStays) {
  Primitive morphing = with_a_sliver();
  morphing.targets = {{{attribute_of<Vec3>(Semantic::position, {{}, {}, {}, {}, {0, 1, 0}})}}};
  Primitive skinned = with_a_sliver();
  skinned.set(attribute_of<Joints>(Semantic::joints, {{}, {}, {}, {}, {1}}));
  skinned.set(attribute_of(Semantic::weights, std::vector<Vec4>(5, {1, 0, 0, 0})));
  const ProcessOptions options{.degenerates = DegenerateOptions()};

  EXPECT_EQ(processed(morphing, options).triangle_count(), 2);
  EXPECT_EQ(processed(skinned, options).triangle_count(), 2);
  skinned.set(attribute_of<Joints>(Semantic::joints, {{}, {}, {}, {1}, {1}}));
  EXPECT_EQ(processed(skinned, options).triangle_count(), 1);
}

TEST(Degenerates, APrimitiveOfSmallTrianglesGoesWithItsEntryInMaterialLists) {
  Scene scene = scene_with({square(), cube()});
  scene.nodes[0].materials = {scene.add(Material()), scene.add(Material())};

  EXPECT_EQ(value_of(remove_degenerates(scene, {.max_area = 0.5f})), 2);
  EXPECT_EQ(first_of(scene).triangle_count(), 12);
  EXPECT_THAT(scene.nodes[0].materials, ElementsAre(MaterialIndex(1)));
}

Mesh mesh_with_seven_joints() {
  Primitive point = points_on_x({0, 1});
  point.set(attribute_of<Joints>(Semantic::joints, {{1, 2, 3, 4}, {9, 0, 0, 0}}, 0));
  point.set(attribute_of<Joints>(Semantic::joints, {{5, 6, 7, 1}, {}}, 1));
  point.set(attribute_of<Vec4>(Semantic::weights, {{0.15f, 0.05f, 0.2f, 0.05f}, {}}, 0));
  point.set(attribute_of<Vec4>(Semantic::weights, {{0.25f, 0.1f, 0.05f, 0.15f}, {}}, 1));
  return {.primitives = {point}};
}

TEST(Influences, TheHeaviestJointsOfAllSetsStayAndSumToOne) {
  Mesh mesh = mesh_with_seven_joints();

  EXPECT_EQ(value_of(limit_influences(mesh, {3})), 1);

  const Primitive& limited = mesh.primitives[0];
  EXPECT_THAT(limited.joints(), ElementsAre(Joints{1, 5, 3, 0}, Joints{9, 0, 0, 0}));
  EXPECT_THAT(limited.weights(), ElementsAre(near(Vec4{0.4f, 1 / 3.0f, 0.8f / 3, 0}), Vec4()));
  EXPECT_THAT(limited.attributes, SizeIs(3));
}

TEST(Influences, MoreThanFourFillASecondSet) {
  Mesh mesh = mesh_with_seven_joints();

  value_of(limit_influences(mesh, {6}));

  EXPECT_EQ(mesh.primitives[0].joints(1)[0], (Joints{2, 4, 0, 0}));
  EXPECT_THAT(mesh.primitives[0].weights(1)[0], near(Vec4{1 / 19.0f, 1 / 19.0f, 0, 0}));
}

bool drops(const std::string& pattern, const std::string& name) {
  Scene scene = scene_with({square()});
  first_of(scene).material = scene.add(Material{.name = name});
  return value_of(drop_by_material(scene, {{pattern}})) == 2;
}

TEST(DropByMaterial, APlainPatternMatchesAPartAndAWildcardTheWholeName) {
  EXPECT_TRUE(drops("fur", "Body_FUR_01"));
  EXPECT_TRUE(drops("Eye*", "eyelash"));
  EXPECT_TRUE(drops("*a*b", "aabab"));
  EXPECT_TRUE(drops("tr?ne", "Träne"));
  EXPECT_TRUE(drops("*", ""));
  EXPECT_FALSE(drops("fur*", "body_fur"));
  EXPECT_FALSE(drops("fu.", "fur"));
  EXPECT_FALSE(drops("*a*a*a*a*a*a*a*a*a*a*b", std::string(200, 'a')));
}

TEST(DropByMaterial, OnlyTheNodeThatUsesTheMaterialLosesThePrimitive) {
  Scene scene = scene_with({square(), cube()});
  const MaterialIndex skin = scene.add(Material{.name = "skin"});
  scene.add(Node{.mesh = MeshIndex(0), .materials = {scene.add(Material{.name = "fur"}), skin}});

  EXPECT_EQ(value_of(drop_by_material(scene, {{"fur"}})), 2);

  EXPECT_THAT(scene[scene.nodes[0].mesh].primitives, SizeIs(2));
  EXPECT_THAT(scene[scene.nodes[1].mesh].primitives, SizeIs(1));
  EXPECT_THAT(scene.nodes[1].materials, ElementsAre(skin));
}

TEST(DropByMaterial, AnEmptiedMeshGoesAndItsNodeStays) {
  Scene scene = scene_with({square()});
  first_of(scene).material = scene.add(Material{.name = "tear"});
  scene.add(Node{.mesh = scene.add(Mesh{.name = "head", .primitives = {cube()}})});

  value_of(drop_by_material(scene, {{"tear"}}));

  EXPECT_FALSE(scene.nodes[0].mesh);
  ASSERT_THAT(scene.meshes, SizeIs(1));
  EXPECT_EQ(scene[scene.nodes[1].mesh].name, "head");
}

TEST(DropByMaterial, ChannelsGoWithTheirMeshOrFollowItToItsNewIndex) {
  Scene scene = scene_with({square()});
  first_of(scene).material = scene.add(Material{.name = "tear"});
  scene.add(Mesh{.primitives = {cube()}});
  scene.add(Clip{.channels = {pointer_channel("/meshes/0/weights", {1}),
                              pointer_channel("/nodes/0/weights/0", {1}),
                              pointer_channel("/meshes/1/weights", {1})}});

  value_of(drop_by_material(scene, {{"tear"}}));

  ASSERT_THAT(scene.clips[0].channels, SizeIs(1));
  EXPECT_EQ(scene.clips[0].channels[0].pointer, "/meshes/0/weights");
}

/// Vertices shaded for each triangle, with a cache of the last 16.
double misses_per_triangle(const Primitive& primitive) {
  std::deque<std::uint32_t> cache(16, UINT32_MAX);
  double misses = 0;
  for (const std::uint32_t index : primitive.indices()) {
    if (std::ranges::find(cache, index) != cache.end()) continue;
    cache.pop_front();
    cache.push_back(index);
    ++misses;
  }
  return misses / static_cast<double>(primitive.triangle_count());
}

TEST(Optimize, ShadesFewerVerticesAndFetchesThemInOrder) {
  const Primitive optimized = processed(globe(32), {.optimize = OptimizeOptions()});

  EXPECT_GT(misses_per_triangle(globe(32)), 1);
  EXPECT_LT(misses_per_triangle(optimized), 0.8);
  std::uint32_t unseen = 0;
  for (const std::uint32_t index : optimized.indices()) {
    ASSERT_LE(index, unseen);
    if (index == unseen) ++unseen;
  }
}

TEST(Optimize, DrawsWhatHidesOtherTrianglesFirst) {
  const Primitive layers = triangles(
      {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}}, {0, 1, 2, 3, 4, 5});
  const auto first_depth = [&](const OptimizeOptions& options) {
    return processed(layers, {.optimize = options}).positions()[0].z;
  };

  EXPECT_EQ(first_depth({}), 1);
  EXPECT_EQ(first_depth({.overdraw = false}), 0);
}

TEST(Lods, EachLevelHalvesTheTrianglesAndStatesItsErrorInMetres) {
  const Primitive ball = processed(globe(40), {.space = {.unit = 0.1f}});
  const LodChain chain = value_of(build_lods({.primitives = {ball}})).at(0);

  ASSERT_THAT(chain, SizeIs(3));
  Lod before{ball.index_stream.to_array<std::uint32_t>(), 0};
  for (const Lod& lod : chain) {
    EXPECT_NEAR(
        static_cast<double>(lod.indices.size()) / static_cast<double>(before.indices.size()), 0.5,
        0.05);
    EXPECT_GT(lod.error, before.error);
    float deepest = 0;
    for (std::size_t i = 0; i < lod.indices.size(); i += 3) {
      const auto corner = [&](std::size_t k) { return ball.positions()[lod.indices[i + k]]; };
      deepest = std::max(deepest, 10 - length(corner(0) + corner(1) + corner(2)) / 3);
    }
    EXPECT_THAT(lod.error / deepest, testing::AllOf(testing::Gt(0.3), testing::Lt(3)));
    before = lod;
  }
}

TEST(Lods, TheChainEndsAtTheErrorLimit) {
  const LodChain chain =
      value_of(build_lods({.primitives = {globe(40)}}, {.levels = 32, .max_error = 0.01f})).at(0);

  EXPECT_THAT(chain, SizeIs(testing::AllOf(testing::Ge(2), testing::Le(6))));
  EXPECT_THAT(chain, Each(testing::Field(&Lod::error, testing::Le(0.02f))));
}

TEST(Lods, AnUnweldedMeshSimplifiesToo) {
  const Primitive ball = globe(16);
  std::vector<std::uint32_t> indices(ball.index_stream.count);
  std::iota(indices.begin(), indices.end(), 0U);
  const Mesh soup{.primitives = {triangles(by_corner(ball, ball.positions()), indices)}};

  EXPECT_THAT(value_of(build_lods(soup, {.levels = 2})).at(0), SizeIs(2));
}

TEST(Lods, TheBorderBetweenTwoPrimitivesKeepsEveryVertex) {
  Primitive north = globe(20);
  const Array<std::uint32_t> all = north.index_stream.to_array<std::uint32_t>();
  Primitive south = north;
  north.index_stream = Stream::of(all.slice(0, all.size() / 2));
  south.index_stream = Stream::of(all.slice(all.size() / 2, all.size() / 2));

  for (const LodChain& chain : value_of(build_lods({.primitives = {north, south}}))) {
    ASSERT_THAT(chain, testing::Not(IsEmpty()));
    const std::set<std::uint32_t> used(chain.back().indices.begin(), chain.back().indices.end());
    for (std::uint32_t equator = 10 * 41; equator < 11 * 41; ++equator) {
      EXPECT_TRUE(used.contains(equator)) << equator;
    }
  }
}

TEST(Lods, ALargeSurfaceHasNoCracksBetweenTheRegionsThatItIsSimplifiedIn) {
  const Primitive ball = globe(260);
  const LodChain chain = value_of(build_lods({.primitives = {ball}}, {.levels = 1})).at(0);

  ASSERT_THAT(chain, SizeIs(1));
  const Array<std::uint32_t>& indices = chain[0].indices;
  EXPECT_NEAR(static_cast<double>(indices.size()), 3 * 260 * 520, 3000);
  // An edge's ends, mixed in one order and then the other, cancel if its twin exists. The vertices
  // of a pole, and those on both sides of the seam, are one point.
  std::uint64_t open_edges = 0;
  const auto point_at = [&](std::size_t corner) -> std::uint64_t {
    const std::uint32_t row = indices[corner] / 521;
    return row * 521 + (row % 260 == 0 ? 0 : indices[corner] % 521 % 520);
  };
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const std::uint64_t a = point_at(i);
    const std::uint64_t b = point_at(i % 3 == 2 ? i - 2 : i + 1);
    open_edges += a * a * a * b - b * b * b * a;
  }
  EXPECT_EQ(open_edges, 0);
}

TEST(Lods, PointsHaveNone) {
  EXPECT_THAT(value_of(build_lods({.primitives = {points_on_x({1, 2})}})), ElementsAre(IsEmpty()));
}

}  // namespace
}  // namespace meshkiln::test
