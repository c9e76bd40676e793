#include <array>
#include <cmath>
#include <map>
#include <numbers>

#include "meshkiln/checks.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/flat.hpp"
#include "meshkiln/pose.hpp"
#include "meshkiln/shapes.hpp"
#include "support/models.hpp"
#include "vertex_data/meshes.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct Solid {
  Mesh mesh;
  Vec3 size;
  double volume;
};

std::vector<Solid> solids() {
  constexpr double pi = std::numbers::pi;
  return {{value_of(make_cube()), {1, 1, 1}, 1},
          {value_of(make_cube({{0.3f, 2, 5}, 7})), {0.3f, 2, 5}, 3},
          {value_of(make_sphere({2, 48, 24})), {4, 4, 4}, pi * 32 / 3},
          {value_of(make_cylinder({2, 3, 32, 3})), {4, 3, 4}, pi * 12},
          {value_of(make_cone()), {1, 1, 1}, pi / 12},
          {value_of(make_cone({2, 3, 32, 3})), {4, 3, 4}, pi * 4}};
}

void expect_closed(const FlatMesh& welded) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> edges;
  const auto& indices = welded.indices;
  for (std::size_t i = 0; i < indices.size(); ++i)
    ++edges[{indices[i], indices[i / 3 * 3 + (i + 1) % 3]}];
  for (const auto& [edge, uses] : edges) {
    ASSERT_EQ(uses, 1);
    ASSERT_TRUE(edges.contains({edge.second, edge.first}));
  }
  EXPECT_EQ(welded.vertex_count() + indices.size() / 3, edges.size() / 2 + 2);
}

double volume_of(const Primitive& primitive) {
  const std::vector<Vec3> p = by_corner(primitive, primitive.positions());
  double volume = 0;
  for (std::size_t i = 0; i < p.size(); i += 3) volume += dot(p[i], cross(p[i + 1], p[i + 2])) / 6;
  return volume;
}

/// Each corner's frame must be orthonormal, and follow the triangle: the normal its front, the
/// tangent growing u, and the bitangent shrinking v, as glTF's normal maps assume.
void expect_frames_follow_uvs(const Primitive& primitive) {
  const auto p = by_corner(primitive, primitive.positions());
  const auto uv = by_corner(primitive, primitive.uvs());
  const auto normals = by_corner(primitive, primitive.normals());
  const auto tangents = by_corner(primitive, primitive.tangents());
  for (std::size_t i = 0; i < p.size(); ++i) {
    const std::size_t first = i / 3 * 3;
    const Vec3 e1 = p[first + 1] - p[first];
    const Vec3 e2 = p[first + 2] - p[first];
    const Vec2 d1 = uv[first + 1] - uv[first];
    const Vec2 d2 = uv[first + 2] - uv[first];
    const float scale = 1 / (d1.x * d2.y - d2.x * d1.y);
    const Vec3 tangent{tangents[i].x, tangents[i].y, tangents[i].z};
    const Vec3 bitangent = cross(normals[i], tangent) * tangents[i].w;
    ASSERT_NEAR(length(normals[i]) * length(tangent), length(bitangent), 1e-5);
    ASSERT_NEAR(length(bitangent), 1, 1e-5);
    ASSERT_GT(dot(normals[i], normalize(cross(e1, e2))), 0.98f);
    ASSERT_GT(dot(tangent, normalize((e1 * d2.y - e2 * d1.y) * scale)), 0.98f);
    ASSERT_LT(dot(bitangent, normalize((e2 * d1.x - e1 * d2.x) * scale)), -0.95f);
    ASSERT_TRUE(uv[i].x >= 0 && uv[i].x <= 1 && uv[i].y >= 0 && uv[i].y <= 1);
  }
}

TEST(Shapes, TheSolidsAreClosedWoundOutwardAndOfTheirSize) {
  for (const Solid& solid : solids()) {
    SCOPED_TRACE(solid.mesh.name);
    const Scene scene = scene_of(solid.mesh);
    value_of(validate(scene));
    expect_closed(value_of(to_flat(scene, FlatLayout::position)));
    EXPECT_NEAR(volume_of(solid.mesh.primitives[0]) / solid.volume, 1, 0.01);
    EXPECT_THAT(local_bounds(solid.mesh).max, near(solid.size * 0.5f));
    EXPECT_THAT(local_bounds(solid.mesh).min, near(solid.size * -0.5f));
    expect_frames_follow_uvs(solid.mesh.primitives[0]);
  }
}

TEST(Shapes, TheFewestSegmentsStillMakeASolid) {
  for (const auto& mesh :
       {make_sphere({1, 3, 2}), make_cylinder({1, 1, 3}), make_cone({1, 1, 3})}) {
    expect_closed(value_of(to_flat(scene_of(value_of(mesh)), FlatLayout::position)));
  }
}

TEST(Shapes, ThePlaneFacesUp) {
  const Mesh plane = value_of(make_plane({{4, 2}, 3}));
  EXPECT_EQ(local_bounds(plane), (Bounds{{-2, 0, -1}, {2, 0, 1}}));
  EXPECT_EQ(plane.primitives[0].triangle_count(), 18);
  EXPECT_EQ(plane.primitives[0].normals()[0], (Vec3{0, 1, 0}));
  expect_frames_follow_uvs(plane.primitives[0]);
}

TEST(Shapes, ABadOptionIsNamed) {
  const auto named = [](const Result<Mesh>& mesh) {
    return detail_of<InvalidArgument>(error_of(mesh)).name;
  };
  EXPECT_EQ(named(make_cube({.size = {1, 0, 1}})), "size");
  EXPECT_EQ(named(make_plane({.segments = UINT32_MAX})), "segments");
  EXPECT_EQ(named(make_sphere({.radius = NAN})), "radius");
  EXPECT_EQ(named(make_sphere({.rings = 1})), "rings");
  EXPECT_EQ(named(make_cylinder({.segments = 2})), "segments");
  EXPECT_EQ(named(make_cone({.height = -1})), "height");
}

std::vector<Diagnostic> checked(const Scene& scene) { return value_of(check_scene(scene)); }

std::vector<Diagnostic> checked(std::vector<Primitive> primitives) {
  return checked(scene_of({.name = "Part", .primitives = std::move(primitives)}));
}

/// The triangles from `first` on, `count` of them, each the other way round and without normals.
Primitive reversed(Primitive primitive, std::size_t first = 0, std::size_t count = SIZE_MAX / 3) {
  std::vector<std::uint32_t> indices = to_vector(primitive.indices());
  indices.erase(indices.begin(), indices.begin() + static_cast<std::ptrdiff_t>(3 * first));
  indices.resize(std::min(indices.size(), 3 * count));
  std::ranges::reverse(indices);
  primitive.index_stream = Stream::of(std::move(indices));
  primitive.attributes.resize(1);
  return primitive;
}

Primitive cube() { return value_of(make_cube()).primitives[0]; }

TEST(Checks, GoodModelsGetNoWarning) {
  for (const Solid& solid : solids()) EXPECT_THAT(checked(scene_of(solid.mesh)), IsEmpty());
  EXPECT_THAT(checked(Scene()), IsEmpty());
  Scene mirrored = scene_of(value_of(make_cube()));
  mirrored.nodes[0].transform.scale = {-1, 1, 1};
  EXPECT_THAT(checked(mirrored), IsEmpty());
}

TEST(Checks, AClosedMeshWoundInwardIsFoundAcrossItsPrimitives) {
  const auto warnings = checked({reversed(cube(), 0, 5), reversed(cube(), 5)});
  ASSERT_THAT(codes_of(warnings), ElementsAre(Code::inward_winding));
  EXPECT_EQ(warnings[0].severity, Severity::warning);
  EXPECT_EQ(warnings[0].where.pointer, "/meshes/0");
  EXPECT_NEAR(detail_of<InwardWinding>(warnings[0]).volume, -1, 1e-6);
}

TEST(Checks, ASeamThatRoundingOpenedStillCountsAsClosed) {
  Primitive box = reversed(cube());
  std::vector<Vec3> positions = to_vector(box.positions());
  positions[0].x += 1e-7f;
  box.set(attribute(Semantic::position, positions));
  EXPECT_THAT(codes_of(checked({box})), ElementsAre(Code::inward_winding));
}

TEST(Checks, ARoomAHollowSolidAndATwoSidedSheetAreNotInsideOut) {
  EXPECT_THAT(checked({reversed(cube(), 2)}), IsEmpty());
  EXPECT_THAT(checked({value_of(make_cube({{2, 2, 2}})).primitives[0], reversed(cube())}),
              IsEmpty());
  EXPECT_THAT(checked({triangle(), reversed(triangle())}), IsEmpty());
}

TEST(Checks, NormalsThatOpposeTheWindingAreCounted) {
  const Primitive backward = triangle({thrice(Semantic::normal, Vec3{0, 0, -1})});
  const auto warnings = checked({triangle({}, 1), backward});
  ASSERT_THAT(codes_of(warnings), ElementsAre(Code::normals_oppose_winding));
  EXPECT_EQ(warnings[0].detail_json, R"({"mesh":0,"name":"Part","opposed":1,"triangles":2})");

  // Foliage has normals bent into its plane, and a large model has a stray fold.
  EXPECT_THAT(checked({triangle({thrice(Semantic::normal, Vec3{0, 1, -0.2f})})}), IsEmpty());
  EXPECT_THAT(checked({value_of(make_plane({{20, 20}})).primitives[0], backward}), IsEmpty());
}

TEST(Checks, TrianglesWithoutAreaAreCountedButTinyOnesAreNot) {
  const auto warnings = checked({primitive_of({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, 1e-30f, 0}},
                                              {0, 1, 2, 0, 1, 1, 0, 1, 3})});
  ASSERT_THAT(codes_of(warnings), ElementsAre(Code::degenerate_triangles));
  EXPECT_EQ(detail_of<DegenerateTriangles>(warnings[0]).degenerate, 2);
}

TEST(Checks, TrianglesWithoutAreaComeOnceForASceneAndNotForATrace) {
  const std::vector<Vec3> line{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}};
  Scene scene = scene_of({.primitives = {cube(), primitive_of(line, {0, 1, 2})}});
  scene.add(Mesh{.name = "Worst", .primitives = {primitive_of(line, {0, 1, 2, 2, 1, 0})}});
  const auto warnings = checked(scene);
  ASSERT_THAT(codes_of(warnings), ElementsAre(Code::degenerate_triangles));
  EXPECT_EQ(warnings[0].detail_json, R"({"mesh":1,"name":"Worst","degenerate":3,"triangles":15})");

  scene.add(value_of(make_sphere({1, 32, 16})));
  EXPECT_THAT(checked(scene), IsEmpty());
}

TEST(Checks, ATriangleThatAMorphOpensIsNotDegenerate) {
  Mesh mesh{.primitives = {primitive_of({{0, 0, 0}, {1, 0, 0}, {1, 0, 0}}, {0, 1, 2, 0, 1, 1})},
            .morphs = {{"open"}}};
  mesh.primitives[0].targets = {{{attribute<Vec3>(Semantic::position, {{}, {}, {0, 1, 0}})}}};
  EXPECT_EQ(detail_of<DegenerateTriangles>(checked(scene_of(mesh)).at(0)).degenerate, 1);
}

TEST(Checks, ATexturedPrimitiveWithoutUvsIsFound) {
  Scene scene = scene_of({.primitives = {triangle()}});
  scene.materials[0].set({.texture = scene.add(Texture())});
  EXPECT_THAT(codes_of(checked(scene)), ElementsAre(Code::missing_uv_set));
}

TEST(Checks, ASizeThatSuggestsOtherUnitsComesWithAScale) {
  const auto suggested = [](float size, bool states_space) {
    Scene scene = scene_of(value_of(make_cube()));
    scene.nodes[0].transform.scale = {size, size, size};
    scene.source.states_space = states_space;
    const auto warnings = checked(scene);
    return warnings.empty() ? 1 : detail_of<SuspiciousSize>(warnings[0]).suggested_scale;
  };
  EXPECT_EQ(suggested(180, true), 1);
  EXPECT_EQ(suggested(180, false), 0.01f);
  EXPECT_EQ(suggested(1800, true), 0.001f);
  EXPECT_EQ(suggested(0.01f, true), 1);
  EXPECT_EQ(suggested(0.0005f, true), 1000);
  EXPECT_EQ(error_of(check_scene(Scene(), {.min_size = NAN})).code, Code::invalid_argument);
}

Scene box_without_unit(Vec3 size) {
  Scene scene = scene_of(value_of(make_cube({size})));
  scene.source.states_space = false;
  return scene;
}

TEST(Checks, AnStlIsTakenForMillimetres) {
  const auto checked_stl = [](float size) {
    return value_of(check_scene(box_without_unit({size, size, 1}), {.format = "stl"}));
  };
  for (const float size : {20.0f, 150.0f, 20000.0f}) {
    const Diagnostic warning = checked_stl(size).at(0);
    EXPECT_EQ(detail_of<SuspiciousSize>(warning).suggested_scale, 0.001f);
    EXPECT_THAT(warning.hint, testing::HasSubstr("--unit 0.001"));
  }
  EXPECT_THAT(checked_stl(1.5f), IsEmpty());
}

TEST(Checks, ATownIsAsLargeAsItSeemsButAFigureIsNot) {
  EXPECT_THAT(checked(box_without_unit({524, 400, 40})), IsEmpty());
  Scene towers = box_without_unit({524, 300, 400});
  towers.meshes.resize(30, value_of(make_cube()));
  EXPECT_THAT(checked(towers), IsEmpty());
  EXPECT_THAT(codes_of(checked(box_without_unit({50, 180, 30}))),
              ElementsAre(Code::suspicious_size));
}

TEST(Checks, ALargeMeshGivesTheSameOnAnyNumberOfThreads) {
  const Scene scene =
      scene_of({.primitives = {reversed(value_of(make_sphere({1, 256, 160})).primitives[0])}});
  const ThreadExecutor one(1);
  const ThreadExecutor three(3);
  EXPECT_EQ(to_json(value_of(check_scene(scene, {.executor = &one})).at(0)),
            to_json(value_of(check_scene(scene, {.executor = &three})).at(0)));
}

}  // namespace
}  // namespace meshkiln::test
