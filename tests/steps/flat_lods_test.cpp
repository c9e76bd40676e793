// Levels of detail for meshes whose every edge is hard.

#include <cmath>
#include <map>
#include <tuple>

#include "meshes.hpp"
#include "meshkiln/shapes.hpp"
#include "steps/flip_slivers.hpp"

namespace meshkiln::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

constexpr LodOptions lenient{.max_error = 0.1f};

/// 960 flat triangles of radius 1, in four bands of latitude. `turn` is about its axis.
Mesh faceted_ball(float turn = 0) {
  Primitive ball = value_of(make_sphere({.radius = 1})).primitives[0];
  std::vector<Vec3> positions = to_vector(ball.positions());
  const float cos = std::cos(turn);
  const float sin = std::sin(turn);
  for (Vec3& p : positions) p = {cos * p.x + sin * p.z, p.y, cos * p.z - sin * p.x};
  ball.set(attribute_of(Semantic::position, positions));
  // One UV for each pole leaves a single seam, down the back.
  std::vector<Vec2> uvs = to_vector(ball.uvs());
  for (Vec2& uv : uvs) uv.x = uv.y == 0 || uv.y == 1 ? 0.5f : uv.x;
  ball.set(attribute_of(Semantic::uv, uvs));
  const Primitive flat = processed(ball, {.normals = {Generate::recompute, 0}});
  const Array<std::uint32_t> all = flat.index_stream.to_array<std::uint32_t>();
  Mesh mesh{.name = "Ball"};
  const std::vector<std::size_t> cuts{0, 224, 480, 736, 960};
  for (std::size_t i = 0; i < 4; ++i) {
    mesh.primitives.push_back(flat);
    mesh.primitives[i].index_stream =
        Stream::of(all.slice(3 * cuts[i], 3 * (cuts[i + 1] - cuts[i])));
  }
  return mesh;
}

std::vector<Primitive> at_level(Mesh mesh, const std::vector<LodChain>& chains, std::size_t level) {
  for (std::size_t i = 0; i < chains.size(); ++i) {
    if (!chains[i].empty()) value_of(use_lod(mesh.primitives[i], chains[i].at(level)));
  }
  return mesh.primitives;
}

/// Edges that are not run through as often one way as the other.
std::size_t count_open_edges(const std::vector<Primitive>& primitives) {
  using Point = std::tuple<float, float, float>;
  std::map<std::pair<Point, Point>, int> balance;
  for (const Primitive& primitive : primitives) {
    const std::vector<Vec3> corners = by_corner(primitive, primitive.positions());
    const auto point = [&](std::size_t i) {
      return Point{corners[i].x, corners[i].y, corners[i].z};
    };
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const std::size_t next = i % 3 == 2 ? i - 2 : i + 1;
      ++balance[{point(i), point(next)}];
      --balance[{point(next), point(i)}];
    }
  }
  return std::erase_if(balance, [](const auto& edge) { return edge.second != 0; });
}

TEST(FlatLods, EachLevelIsReachedWithoutCracksBetweenPrimitives) {
  const Mesh mesh = faceted_ball();
  const std::vector<LodChain> chains = value_of(build_lods(mesh, lenient));

  ASSERT_THAT(chains, Each(SizeIs(3)));
  for (std::size_t level = 0; level < 3; ++level) {
    const std::vector<Primitive> parts = at_level(mesh, chains, level);
    std::size_t count = 0;
    for (const Primitive& part : parts) count += part.triangle_count();
    EXPECT_NEAR(static_cast<double>(count), 480 >> level, 6);
    EXPECT_EQ(count_open_edges(parts), 0);
    EXPECT_THAT(chains[0][level].error, testing::AllOf(testing::Gt(0), testing::Le(0.2f)));
  }
}

/// The cosine between `face` and the nearest normal that the primitive's triangles have at a
/// corner.
float best_fit(const Primitive& primitive, Vec3 position, Vec2 uv, Vec3 face) {
  float best = -1;
  for (const std::uint32_t i : primitive.index_stream.to_array<std::uint32_t>()) {
    if (primitive.positions()[i] == position && primitive.uvs()[i] == uv)
      best = std::max(best, dot(primitive.normals()[i], face));
  }
  return best;
}

TEST(FlatLods, EachCornerTakesTheNormalNearestToItsNewFace) {
  const Mesh mesh = faceted_ball();
  const Primitive part = at_level(mesh, value_of(build_lods(mesh, lenient)), 2).at(1);
  const std::vector<Vec3> corners = by_corner(part, part.positions());
  const std::vector<Vec3> normals = by_corner(part, part.normals());
  const std::vector<Vec2> uvs = by_corner(part, part.uvs());
  ASSERT_FALSE(corners.empty());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const std::size_t a = i - i % 3;
    const Vec3 face = normalize(cross(corners[a + 1] - corners[a], corners[a + 2] - corners[a]));
    EXPECT_NEAR(dot(normals[i], face), best_fit(mesh.primitives[1], corners[i], uvs[i], face),
                1e-5);
  }
}

void expect_no_steep_or_smeared_triangle(const Primitive& part) {
  const std::vector<Vec3> corners = by_corner(part, part.positions());
  const std::vector<Vec3> normals = by_corner(part, part.normals());
  const std::vector<Vec2> uvs = by_corner(part, part.uvs());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const std::size_t a = i - i % 3;
    const Vec3 face = normalize(cross(corners[a + 1] - corners[a], corners[a + 2] - corners[a]));
    EXPECT_GT(dot(normals[i], face), 0.5f);
    EXPECT_LE(std::abs(uvs[i].x - uvs[a].x), 0.5f);
  }
}

// A ball has many equal edges, so rounding decides which go. Each turn rounds in another way.
TEST(FlatLods, NormalsFollowTheNewFacesAndNoTriangleCrossesTheUvSeam) {
  for (int turn = 0; turn < 12; ++turn) {
    const Mesh mesh = faceted_ball(0.37f * static_cast<float>(turn));
    const std::vector<LodChain> chains = value_of(build_lods(mesh, lenient));
    for (std::size_t level = 0; level < 3; ++level) {
      SCOPED_TRACE(testing::Message() << "turn " << turn << ", level " << level);
      for (const Primitive& part : at_level(mesh, chains, level))
        expect_no_steep_or_smeared_triangle(part);
    }
  }
}

TEST(FlatLods, ASliverIsFlippedUnlessThatFoldsItsQuadOver) {
  // The sliver 0 1 2 stands on its edge from 0 to 1. Vertex 2 is above that edge, or past its end.
  const auto flipped = [](Vec3 tip) {
    const std::vector<Vec3> positions{{0, 0, 0}, {4, 0, 0}, tip, {2, -4, 0}, {9, 1, 0}, {0, 9, 0}};
    // The full surface faces both up and down at each vertex, so a fold would fit it too.
    std::vector<std::uint32_t> full;
    for (std::uint32_t vertex = 0; vertex < 4; ++vertex)
      full.insert(full.end(), {vertex, 4, 5, vertex, 5, 4});
    std::vector<std::uint32_t> simplified{0, 1, 2, 1, 0, 3};
    step::flip_slivers(simplified, full, positions);
    return simplified;
  };
  EXPECT_THAT(flipped({2, 0, 0.1f}), ElementsAre(2, 0, 3, 3, 1, 2));
  EXPECT_THAT(flipped({6, 0, 0.1f}), ElementsAre(0, 1, 2, 1, 0, 3));
}

TEST(FlatLods, AThinPartStaysIfItsLossWouldExceedTheError) {
  Mesh mesh = faceted_ball();
  mesh.primitives.push_back(triangles({{0, 1, 0}, {0.01f, 1, 0}, {0, 1, 0.01f}, {0, 2, 0}},
                                      {0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0}));
  const Primitive spike = at_level(mesh, value_of(build_lods(mesh, lenient)), 2).back();

  EXPECT_THAT(to_vector(spike.positions()), testing::Contains(Vec3{0, 2, 0}));
}

TEST(FlatLods, ALevelThatCannotBeReachedIsReported) {
  Scene scene = scene_of(faceted_ball());
  EXPECT_THAT(value_of(process(scene, {.lods = lenient})).warnings, IsEmpty());

  const Processed held = value_of(process(scene, {.lods = LodOptions{.keep_edges = true}}));
  EXPECT_THAT(held.lods.at(0), Each(IsEmpty()));
  ASSERT_THAT(codes_of(held.warnings), ElementsAre(Code::feature_approximated));
  EXPECT_THAT(held.warnings[0].message, HasSubstr("LOD 3 of mesh 'Ball', with 120 of its 960"));
  EXPECT_EQ(held.warnings[0].where.pointer, "/meshes/0");
}

}  // namespace
}  // namespace meshkiln::test
