#include "mesh/polygons/polygon_mesh.hpp"

#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "core/parallel.hpp"
#include "support/models.hpp"

namespace meshkiln::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::SizeIs;
using Indices = std::vector<std::uint32_t>;

/// A floor of area 2 and a wall of area 1 that meet at a right angle, along positions 0 and 1.
struct Fold {
  std::vector<Vec3> positions{{0, 0, 0}, {1, 0, 0}, {0, 0, 2}, {1, 0, 2}, {0, 1, 0}, {1, 1, 0}};
  Indices corners{0, 2, 3, 1, 0, 1, 5, 4};
  Indices starts{0, 4, 8};
  PolygonMesh mesh{.positions = positions, .corners = corners, .starts = starts};

  [[nodiscard]] std::vector<BuiltPrimitive> build(BuildOptions options = {}) const {
    return build_primitives(mesh, options, serial_executor());
  }
  [[nodiscard]] std::size_t vertices(float crease_angle = 0) const {
    return build({.crease_angle = crease_angle}).at(0).primitive.vertex_count();
  }
};

TEST(PolygonNormals, TheCreaseAngleSplitsOrBlendsByArea) {
  const Fold fold;
  EXPECT_EQ(fold.vertices(1.5f), 8);
  const Primitive smooth = fold.build({.crease_angle = 1.6f})[0].primitive;
  EXPECT_EQ(smooth.vertex_count(), 6);
  EXPECT_THAT(smooth.normals()[0], near(normalize(Vec3{0, 2, 1})));
  EXPECT_EQ(smooth.find(Semantic::normal)->origin, Origin::generated);
}

TEST(PolygonNormals, SmoothingGroupsOverruleTheAngle) {
  Fold fold;
  const auto vertices_with = [&](const Indices& groups, bool masks) {
    fold.mesh.smoothing_groups = groups;
    fold.mesh.groups_are_masks = masks;
    return fold.vertices(groups[0] == 0 ? 3 : 0);
  };
  EXPECT_EQ(vertices_with({5, 5}, false), 6);
  EXPECT_EQ(vertices_with({1, 3}, false), 8);
  EXPECT_EQ(vertices_with({1, 3}, true), 6);
  EXPECT_EQ(vertices_with({1, 2}, true), 8);
  EXPECT_EQ(vertices_with({0, 0}, false), 8);
}

TEST(PolygonNormals, OnlyHardEdgesSplit) {
  Fold fold;
  std::vector<std::uint8_t> hard{1, 1, 1, 0, 0, 1, 1, 1};
  fold.mesh.hard_edges = hard;
  EXPECT_EQ(fold.vertices(), 6);
  hard[3] = hard[4] = 1;
  EXPECT_EQ(fold.vertices(), 8);
}

TEST(PolygonNormals, AuthoredOnesAreKeptBesideFilledOnes) {
  Fold fold;
  const std::vector<float> values{0, 5, 0, NAN, 0, 0};
  const Indices indices{0, 0, 0, 0, 1, 1, no_value, no_value};
  fold.mesh.channels = {
      {.semantic = Semantic::normal, .components = 3, .values = values, .indices = indices}};
  const Primitive filled = fold.build()[0].primitive;
  EXPECT_THAT(to_vector(filled.normals()), Contains(Vec3{0, 5, 0}).Times(4));
  EXPECT_THAT(to_vector(filled.normals()), Contains(Vec3{0, 0, 1}).Times(4));
  EXPECT_TRUE(fold.build({.fill_normals = false})[0].primitive.normals().empty());
}

TEST(PolygonWeld, EqualValuesShareAVertexWhateverTheirIndex) {
  Fold fold;
  std::vector<float> uvs{0, 0, 0, 1, 1, 1, 1, 0, -0.0f, 0, 1, 0, 1, 2, 0, 2};
  fold.mesh.channels = {{.values = uvs}};
  EXPECT_EQ(fold.vertices(3), 6);
  uvs[8] = 0.5f;
  const std::vector<BuiltPrimitive> built = fold.build({.crease_angle = 3, .keep_sources = true});
  EXPECT_THAT(built[0].sources.span(), ElementsAre(0, 1, 2, 3, 4, 5, 0));
  EXPECT_THAT(to_vector(built[0].primitive.indices()),
              ElementsAre(0, 2, 3, 0, 3, 1, 6, 1, 5, 6, 5, 4));
}

TEST(PolygonWeld, ThousandsOfVerticesAtOnePositionAreStillFound) {
  constexpr std::uint32_t distinct = 35'000;
  std::vector<float> values(2 * distinct);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i % distinct);
  const std::vector<Vec3> positions(1);
  const Indices corners(values.size());
  const PolygonMesh mesh{
      .topology = Topology::points,
      .positions = positions,
      .corners = corners,
      .channels = {{.semantic = Semantic::custom, .name = "n", .components = 1, .values = values}}};
  const Primitive points = build_primitives(mesh, {}, serial_executor())[0].primitive;
  EXPECT_EQ(points.vertex_count(), distinct);
  EXPECT_TRUE(by_corner(points, points.find("n")->stream.view<float>()) == values);
}

TEST(PolygonWeld, ALargeMeshGetsEachVertexOnceOnAnyNumberOfThreads) {
  std::vector<Vec3> positions(90'000);
  for (std::size_t i = 0; i < positions.size(); ++i) positions[i].x = static_cast<float>(i);
  // The last UV repeats the first.
  const std::vector<float> uvs{0, 0, 1, 0, 2, 0, 0, 0};
  std::mt19937 random(1);
  Indices corners(210'000);
  Indices uv_indices(corners.size());
  std::vector<Vec3> expected_positions;
  std::vector<Vec2> expected_uvs;
  std::set<std::pair<std::uint32_t, std::uint32_t>> distinct;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    corners[i] = static_cast<std::uint32_t>(random() % positions.size());
    uv_indices[i] = random() % 4;
    expected_positions.push_back(positions[corners[i]]);
    expected_uvs.push_back({uvs[2 * uv_indices[i]], 0});
    distinct.emplace(corners[i], uv_indices[i] % 3);
  }
  const PolygonMesh mesh{.positions = positions,
                         .corners = corners,
                         .channels = {{.values = uvs, .indices = uv_indices}}};
  const BuildOptions options{.fill_normals = false};
  const Primitive serial = build_primitives(mesh, options, serial_executor())[0].primitive;
  for (const unsigned threads : {3U, 5U}) {
    const Primitive parallel =
        build_primitives(mesh, options, ThreadExecutor(threads))[0].primitive;
    EXPECT_EQ(parallel.vertex_count(), distinct.size());
    EXPECT_TRUE(by_corner(parallel, parallel.positions()) == expected_positions);
    EXPECT_TRUE(by_corner(parallel, parallel.uvs()) == expected_uvs);
    EXPECT_TRUE(to_vector(parallel.indices()) == to_vector(serial.indices()));
  }
}

TEST(PolygonSlots, EachGetsAPrimitiveWithItsOwnVerticesAndChannels) {
  Fold fold;
  const Indices slots{7, 2};
  const std::vector<float> uv{0.5f, 0.25f};
  const Indices uv_indices{0, 0, 0, 0, no_value, no_value, no_value, no_value};
  fold.mesh.slots = slots;
  fold.mesh.channels = {{.values = uv, .indices = uv_indices}};
  const std::vector<BuiltPrimitive> built = fold.build({.keep_sources = true});
  ASSERT_THAT(built, SizeIs(2));
  EXPECT_EQ(built[0].slot, 2);
  EXPECT_THAT(built[0].sources.span(), ElementsAre(0, 1, 4, 5));
  EXPECT_TRUE(built[0].primitive.uvs().empty());
  EXPECT_THAT(to_vector(built[1].primitive.uvs()),
              testing::AllOf(SizeIs(4), Each(Vec2{0.5f, 0.25f})));
}

TEST(PolygonSlots, AFewFarApartPositionsKeepTheirOrder) {
  std::vector<Vec3> positions(10'000);
  positions[9'999] = {1, 0, 0};
  positions[500] = {0, 1, 0};
  const Indices corners{3, 9'999, 500, 3, 500};
  const Indices starts{0, 3, 3, 5};
  const std::vector<BuiltPrimitive> built =
      build_primitives({.positions = positions, .corners = corners, .starts = starts},
                       {.keep_sources = true}, serial_executor());
  EXPECT_THAT(built.at(0).sources.span(), ElementsAre(3, 500, 9'999));
  EXPECT_THAT(to_vector(built[0].primitive.indices()), ElementsAre(0, 2, 1));
}

}  // namespace
}  // namespace meshkiln::test
