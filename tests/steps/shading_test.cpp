// Normals and tangents.

#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>

#include "meshes.hpp"
#include "support/random_scene.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::Each;
using testing::IsEmpty;

constexpr float pi = std::numbers::pi_v<float>;
const ProcessOptions recompute_normals{.normals = {.mode = Generate::recompute}};
const ProcessOptions recompute_tangents{.tangents = {.mode = Generate::recompute}};

TEST(Normals, ACubeKeepsSixFlatFaces) {
  const Primitive flat = processed(cube(), {.normals = {}});

  ASSERT_EQ(flat.vertex_count(), 24);
  EXPECT_EQ(flat.find(Semantic::normal)->origin, Origin::generated);
  for (std::size_t i = 0; i < 24; ++i) {
    const Vec3 centre = (flat.positions()[i / 4 * 4] + flat.positions()[i / 4 * 4 + 2]) * 0.5f;
    EXPECT_EQ(flat.normals()[i], centre);
  }
}

TEST(Normals, AWeldedCubeIsSplitAtItsEdgesUnlessSmoothingIsAskedFor) {
  EXPECT_EQ(processed(cube(), {.weld = WeldOptions(), .normals = {}}).vertex_count(), 24);

  const Primitive smooth = processed(processed(cube(), {.normals = {}}),
                                     {.weld = WeldOptions(), .normals = {Generate::recompute, pi}});
  ASSERT_EQ(smooth.vertex_count(), 8);
  for (std::size_t i = 0; i < 8; ++i) {
    EXPECT_GT(dot(smooth.normals()[i], normalize(smooth.positions()[i])), 0.9f);
  }
}

/// Two slopes that share the edge x = 0 and nothing else. The left one is three times as large,
/// and the right one is `gap` away.
std::vector<Primitive> roof(float gap) {
  return {triangles({{0, 0, 0}, {0, 1, 0}, {-3, 0, -0.75f}}, {0, 1, 2}),
          triangles({{gap, 1, 0}, {gap, 0, 0}, {1, 0, -0.25f}}, {0, 1, 2})};
}

Vec3 ridge_normal(float gap, const NormalOptions& options) {
  Mesh mesh{.primitives = roof(gap)};
  value_of(generate_normals(mesh, options));
  return mesh.primitives[0].normals()[0];
}

TEST(Normals, AreWeightedByAreaAndJoinedAcrossPrimitivesWithinTheTolerance) {
  const auto joined = near(normalize(Vec3{-0.5f, 0, 4}), 1e-3f);
  const auto apart = near(normalize(Vec3{-1, 0, 4}));

  EXPECT_THAT(ridge_normal(0, {.tolerance = 0}), joined);
  EXPECT_THAT(ridge_normal(3e-5f, {}), joined) << "the diagonal is 4.2";
  EXPECT_THAT(ridge_normal(5e-5f, {}), apart);
  EXPECT_THAT(ridge_normal(5e-5f, {.tolerance = 1e-4f}), joined);
  EXPECT_THAT(ridge_normal(0, {.crease_angle = 0.45f}), apart) << "it bends by 0.49";
}

TEST(Normals, AUvSeamDoesNotShow) {
  const Primitive ball = processed(globe(12), recompute_normals);

  for (std::size_t i = 0; i < ball.vertex_count(); ++i) {
    if (std::abs(ball.positions()[i].y) == 1) continue;
    EXPECT_THAT(ball.normals()[i], near(ball.positions()[i], 0.07f)) << i;
  }
  EXPECT_EQ(ball.normals()[6 * 25], ball.normals()[6 * 25 + 24]);
}

TEST(Normals, DetailsSmallerThanTheToleranceStillFaceTheRightWay) {
  const Primitive speck = processed(
      triangles({{0, 0, 0}, {1e-7f, 0, 0}, {0, 1e-7f, 0}, {5, 0, 0}, {5, 1, 0}, {5, 0, 1}},
                {0, 1, 2, 3, 4, 5}),
      recompute_normals);

  EXPECT_THAT(speck.normals()[0], near(Vec3{0, 0, 1}));
}

TEST(Normals, AFarAwayTriangleDoesNotBlurAFineSurface) {
  const Primitive far = triangles({{1e9f, 0, 0}, {1e9f, 1, 0}, {1e9f, 0, 1}}, {0, 1, 2});
  Mesh mesh{.primitives = {globe(12), far}};

  value_of(generate_normals(mesh, {.mode = Generate::recompute}));

  const std::size_t on_equator = 6 * 25 + 3;
  EXPECT_THAT(mesh.primitives[0].normals()[on_equator],
              near(globe(12).normals()[on_equator], 0.01f));
}

TEST(Normals, LoadingJoinsASeamWhoseSidesDifferByRounding) {
  const Model model = load_text("roof.obj",
                                "v 0 0 0\nv 0 1 0\nv -4 0 -1\nv 1e-6 1 0\nv 1e-6 0 0\nv 4 0 -1\n"
                                "f 1 2 3\nf 4 5 6\n");

  EXPECT_THAT(first_primitive(model).normals()[0], near(Vec3{0, 0, 1}));
}

TEST(Normals, KeepFillAndRecomputeDifferInWhatTheyReplace) {
  Primitive odd = square();
  odd.set(attribute_of<Vec3>(Semantic::normal, {{2, 0, 0}, {}, {NAN, 0, 0}, {0, 1, 0}}));
  const Vec3 up{0, 0, 1};

  EXPECT_THAT(processed(cube(), {}).normals(), IsEmpty());
  EXPECT_THAT(processed(odd, {.normals = {}}).normals(),
              testing::ElementsAre(Vec3{2, 0, 0}, up, up, Vec3{0, 1, 0}));
  EXPECT_THAT(processed(odd, recompute_normals).normals(), Each(up));
}

/// A square whose morph turns it about the Y axis to face -X, with offsets that are all wrong.
Primitive turning_square() {
  Primitive turning = square();
  turning.set(attribute_of(Semantic::tangent, std::vector<Vec4>(4, {0.6f, 0, 0.8f, -1})));
  turning.targets = {{{attribute_of<Vec3>(Semantic::position, {{}, {-1, 0, 1}, {-1, 0, 1}, {}}),
                       attribute_of(Semantic::normal, std::vector<Vec3>(4, {9, 9, 9})),
                       attribute_of(Semantic::tangent, std::vector<Vec3>(4, {9, 9, 9}))}}};
  return turning;
}

TEST(Normals, TangentsAndMorphTargetsFollowRecomputedOnes) {
  const Primitive result = processed(turning_square(), recompute_normals);

  EXPECT_THAT(result.tangents(), Each(near(Vec4{1, 0, 0, -1})));
  EXPECT_THAT(result.targets[0].attributes[1].stream.view<Vec3>(), Each(near(Vec3{-1, 0, -1})));
}

TEST(Normals, MorphTargetsWithoutOffsetsGetThemForComputedOnes) {
  Primitive turning = turning_square();
  turning.targets[0].attributes.resize(1);
  const Primitive result = processed(turning, recompute_normals);

  EXPECT_THAT(result.targets[0].attributes.at(1).stream.view<Vec3>(), Each(near(Vec3{-1, 0, -1})));
}

TEST(Tangents, MorphTargetsFollowRecomputedOnes) {
  const Primitive result = processed(turning_square(), {.normals = {.mode = Generate::recompute},
                                                        .tangents = {.mode = Generate::recompute}});

  EXPECT_THAT(result.targets[0].attributes[2].stream.view<Vec3>(), Each(near(Vec3{-1, 0, 1})));
}

TEST(Tangents, PointRightWithABitangentUpThePictureAsInGltf) {
  EXPECT_THAT(processed(square(), recompute_tangents).tangents(), Each(Vec4{1, 0, 0, 1}));
}

TEST(Tangents, VerticesAreSplitWhereThePictureIsMirrored) {
  Primitive folded = square();
  folded.set(attribute_of<Vec2>(Semantic::uv, {{0, 1}, {1, 1}, {1, 0}, {1, 1}}));

  const Primitive result = processed(folded, recompute_tangents);

  EXPECT_EQ(result.vertex_count(), 6);
  const Vec4 right{1, 0, 0, 1};
  const Vec4 up{0, 1, 0, -1};
  EXPECT_THAT(by_corner(result, result.tangents()),
              testing::ElementsAre(right, right, right, up, up, up));
}

TEST(Tangents, FillKeepsAuthoredOnesAndMendsTheBroken) {
  Primitive partly = square();
  const Vec4 authored{0, 1, 0, -1};
  partly.set(attribute_of<Vec4>(Semantic::tangent, {authored, {}, {NAN, 0, 0, 1}, authored}));

  EXPECT_THAT(processed(partly, {.tangents = {}}).tangents(),
              testing::ElementsAre(authored, Vec4{1, 0, 0, 1}, Vec4{1, 0, 0, 1}, authored));
}

TEST(Tangents, UselessUvsStillGiveUnitVectorsAcrossTheNormal) {
  for (const float value : {0.0f, NAN, 1e30f}) {
    Primitive ball = globe(4);
    std::vector<Vec2> uvs(ball.vertex_count());
    for (std::size_t i = 0; i < uvs.size(); ++i) uvs[i] = ball.uvs()[i] * value;
    ball.set(attribute_of(Semantic::uv, uvs));

    const Primitive result = processed(ball, recompute_tangents);

    for (std::size_t i = 0; i < result.vertex_count(); ++i) {
      const auto [x, y, z, w] = result.tangents()[i];
      EXPECT_THAT((Vec3{length({x, y, z}), dot({x, y, z}, result.normals()[i]), std::abs(w)}),
                  near(Vec3{1, 0, 1}));
    }
  }
}

TEST(Tangents, FollowTheUvSetOfTheNormalMapAndCanSkipWhatHasNone) {
  Primitive two_sets = square();
  two_sets.set(attribute_of<Vec2>(Semantic::uv, {{0, 0}, {0, 1}, {1, 1}, {1, 0}}, 1));
  Scene scene = scene_with({two_sets, two_sets, cube()});
  const MaterialIndex bumpy =
      scene.add(Material{.textures = {{TextureSlot::normal, scene.add(Texture()), 1}}});
  scene.nodes[0].materials = {bumpy, {}, bumpy};

  value_of(generate_tangents(scene, {.only_where_needed = true}));

  const std::vector<Primitive>& primitives = scene.meshes[0].primitives;
  EXPECT_EQ(primitives[0].tangents()[0], (Vec4{0, 1, 0, 1}));
  EXPECT_THAT(primitives[1].tangents(), IsEmpty());
  EXPECT_THAT(primitives[2].tangents(), IsEmpty()) << "it has no UVs";
}

template <class T>
void append(std::string& bytes, const std::vector<T>& values) {
  bytes += as_text(std::as_bytes(std::span(values)));
}

/// Each corner's tangent from npm's mikktspace, which wants V to run up the picture.
std::vector<Vec4> reference_tangents(const Primitive& primitive) {
  std::vector<Vec2> uvs = by_corner(primitive, primitive.uvs());
  for (Vec2& uv : uvs) uv.y = -uv.y;
  std::string input;
  append(input, by_corner(primitive, primitive.positions()));
  append(input, by_corner(primitive, primitive.normals()));
  append(input, uvs);

  const Scratch scratch;
  const Outcome outcome = run_program({"node", source_path("tests/steps/mikktspace.mjs"),
                                       scratch.write("in", input), scratch / "out"});
  if (outcome.status != 0) end_test("run `npm ci` in tests/reference first: " + outcome.err);
  const std::string output = scratch.read("out");
  std::vector<Vec4> tangents(output.size() / sizeof(Vec4));
  std::memcpy(static_cast<void*>(tangents.data()), output.data(), output.size());
  return tangents;
}

void expect_mikktspace(const Primitive& primitive) {
  const Primitive result = processed(primitive, recompute_tangents);
  const std::vector<Vec4> found = by_corner(result, result.tangents());
  const std::vector<Vec4> expected = reference_tangents(primitive);

  ASSERT_EQ(found.size(), expected.size());
  std::size_t compared = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    // What it gives a corner that no usable triangle touches.
    if (expected[i] == Vec4{1, 0, 0, -1} && found[i] != expected[i]) continue;
    ASSERT_THAT(found[i], near(expected[i], 2e-4f)) << "corner " << i;
    ++compared;
  }
  EXPECT_GT(compared, found.size() * 9 / 10);
}

TEST(MikkTSpace, AgreesOnASphereWithASeamAndDegeneratePoles) { expect_mikktspace(globe(24)); }

TEST(MikkTSpace, AgreesOnRandomSheetsWithMirroredUvsAndRepeatedVertices) {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
  std::vector<Vec2> uvs;
  for (const Mesh& mesh : random_scene({.seed = 7, .meshes = 12, .cells = 9}).meshes) {
    for (const Primitive& sheet : mesh.primitives) {
      if (sheet.triangle_count() == 0 || sheet.normals().empty() || sheet.uvs().empty()) continue;
      for (const std::uint32_t vertex : sheet.indices()) {
        positions.push_back(sheet.positions()[vertex]);
        normals.push_back(sheet.normals()[vertex]);
        uvs.push_back(sheet.uvs()[vertex]);
      }
    }
  }
  std::vector<std::uint32_t> indices(positions.size());
  std::iota(indices.begin(), indices.end(), 0U);
  Primitive soup = triangles(positions, indices);
  soup.set(attribute_of(Semantic::normal, normals));
  soup.set(attribute_of(Semantic::uv, uvs));

  ASSERT_GT(soup.triangle_count(), 1000);
  expect_mikktspace(soup);
}

TEST(MikkTSpace, AgreesWhereSomeTrianglesHaveNoUvArea) {
  Primitive ball = globe(16);
  std::vector<Vec2> uvs = to_vector(ball.uvs());
  for (Vec2& uv : uvs) uv.x = std::abs(uv.x - 0.5f);
  for (std::size_t i = 40; i < uvs.size(); i += 7) uvs[i] = uvs[i - 1];
  ball.set(attribute_of(Semantic::uv, uvs));

  expect_mikktspace(ball);
}

TEST(MikkTSpace, AgreesAtTheTipOfAConeOfManyTriangles) {
  constexpr std::uint32_t sides = 100;
  std::vector<Vec3> positions{{0, 0, 1}};
  std::vector<Vec2> uvs{{0, 0}};
  std::vector<std::uint32_t> indices;
  for (std::uint32_t i = 0; i < sides; ++i) {
    const float angle = 2 * pi * (static_cast<float>(i) + 0.3f) / sides;
    positions.push_back({std::cos(angle), 2 * std::sin(angle), 0});
    uvs.push_back({std::abs(positions.back().x), positions.back().y});
    indices.insert(indices.end(), {0, 1 + i * 37 % sides, 1 + (i * 37 + 1) % sides});
  }
  Primitive cone = triangles(positions, indices);
  cone.set(attribute_of(Semantic::uv, uvs));

  expect_mikktspace(processed(cone, {.normals = {.crease_angle = pi}}));
}

}  // namespace
}  // namespace meshkiln::test
