// Quantised vertices and meshlets.

#include <cmath>

#include "meshkiln/shapes.hpp"
#include "pack/cooked.hpp"
#include "support/random_scene.hpp"

namespace meshkiln::test {
namespace {

using namespace runtime;
using testing::IsEmpty;
using testing::SizeIs;

const CookSceneOptions quantizing{.pack = {.quantize = {}}};

Scene globe(float radius = 0.5f) { return scene_of(value_of(make_sphere({.radius = radius}))); }

Handle<MeshAsset> mesh_cooked_from(const Scene& scene, const CookSceneOptions& options) {
  return Cooked(scene, options).scene->nodes[1].mesh;
}

Encoding encoding_in(const MeshAsset& mesh, Semantic semantic) {
  return mesh.layout.find(semantic)->format.encoding;
}

/// The furthest that the attribute's first three components lie from those of `exact`.
float measured_error(const MeshAsset& exact, const MeshAsset& mesh, Semantic semantic) {
  float most = 0;
  for (std::size_t i = 0; i < exact.vertex_count; ++i) {
    const Vec4 a = exact.read(*exact.layout.find(semantic), i);
    const Vec4 b = mesh.read(*mesh.layout.find(semantic), i);
    const Vec3 gap{a.x - b.x, a.y - b.y, a.z - b.z};
    most = std::max(
        most, semantic == Semantic::uv ? std::max(std::abs(gap.x), std::abs(gap.y)) : length(gap));
    EXPECT_EQ(a.w, b.w);
  }
  return most;
}

TEST(Quantize, IsOffByDefaultAsAreMeshletsAndCompressedClips) {
  const Cooked cooked(every_kind_scene());
  const auto mesh = cooked.load<MeshAsset>("mesh:Crate");
  EXPECT_THAT(mesh->quantization, IsEmpty());
  EXPECT_THAT(mesh->meshlets_of(0), IsEmpty());
  EXPECT_THAT(cooked.scene->clips[0].clip->packed_channels, IsEmpty());
}

TEST(Quantize, EachAttributeStatesItsTrueError) {
  Scene scene = globe();
  Primitive& part = scene.meshes[0].primitives[0];
  std::vector<Vec4> tangents = to_vector(part.tangents());
  for (std::size_t i = 0; i < tangents.size(); i += 2) tangents[i].w = -tangents[i].w;
  part.set({Semantic::tangent, 0, Stream::of(tangents)});
  const auto exact = mesh_cooked_from(scene, {});
  const auto mesh = mesh_cooked_from(scene, quantizing);

  EXPECT_EQ(exact->layout.stride, 48);
  EXPECT_EQ(mesh->layout.stride, 20);
  for (const auto& [semantic, bound] : {std::pair{Semantic::position, 1.4e-5f},
                                        {Semantic::uv, 8e-6f},
                                        {Semantic::normal, 7e-5f},
                                        {Semantic::tangent, 1.1e-4f}}) {
    const float stated = mesh->quantization_of(*mesh->layout.find(semantic)).error;
    EXPECT_NEAR(measured_error(*exact, *mesh, semantic), stated, 2e-7f);
    EXPECT_GT(stated, 0);
    EXPECT_LT(stated, bound);
  }
}

TEST(Quantize, TheAssetHoldsWhatAShaderNeeds) {
  const auto mesh =
      mesh_cooked_from(scene_of(value_of(make_cube({.size = {2, 4, 6}}))), quantizing);
  const Quantization position = mesh->quantization_of(*mesh->layout.find(Semantic::position));
  EXPECT_EQ(position.mapping, Mapping::bounds);
  EXPECT_EQ(position.offset, (Vec3{-1, -2, -3}));
  EXPECT_EQ(position.scale, (Vec3{2, 4, 6}));
  EXPECT_EQ(position.error, 0);
  EXPECT_THAT(dequantize({Mapping::octahedral}, {1, 1}), near(Vec4{0, 0, -1, 1}));
  EXPECT_THAT(dequantize({Mapping::signed_octahedral}, {0, -1}), near(Vec4{0, 1, 0, -1}));
}

TEST(Quantize, PositionsStayFloatsWhereTheWorldWouldShowTheError) {
  const auto encoding = [](const Scene& scene, const CookSceneOptions& options = quantizing) {
    return encoding_in(*mesh_cooked_from(scene, options), Semantic::position);
  };
  EXPECT_EQ(encoding(globe(10)), Encoding::unorm16);
  EXPECT_EQ(encoding(globe(100)), Encoding::float32);
  EXPECT_EQ(encoding(globe(100), {.pack = {.quantize = QuantizeOptions{.position_error = 0.01f}}}),
            Encoding::unorm16);

  Scene enlarged = globe(10);
  enlarged.nodes[0].transform.scale = {1, 10, 1};
  EXPECT_EQ(encoding(enlarged), Encoding::float32);
  CookSceneOptions centimetres = quantizing;
  centimetres.process.space.unit = 0.01f;
  EXPECT_EQ(encoding(globe(10), centimetres), Encoding::unorm16);
}

TEST(Quantize, WidelyTiledUvsAndBrightColoursStayFloats) {
  Scene scene = globe();
  Primitive& part = scene.meshes[0].primitives[0];
  std::vector<Vec2> uvs = to_vector(part.uvs());
  uvs[0] = {500, 0};
  part.set({Semantic::uv, 0, Stream::of(uvs)});
  part.set({Semantic::color, 0, Stream::of(std::vector(uvs.size(), Vec4{3, 0, 0, 1}))});
  const auto mesh = mesh_cooked_from(scene, quantizing);
  EXPECT_EQ(encoding_in(*mesh, Semantic::uv), Encoding::float32);
  EXPECT_EQ(encoding_in(*mesh, Semantic::color), Encoding::float32);
  EXPECT_EQ(encoding_in(*mesh, Semantic::normal), Encoding::snorm16);
}

TEST(Quantize, AnOptionOutOfRangeIsRefused) {
  for (const PackOptions& options :
       {PackOptions{.quantize = QuantizeOptions{.uv_error = -1}},
        PackOptions{.meshlets = MeshletOptions{.max_vertices = 256}},
        PackOptions{.compress_clips = ClipCompression{.max_error = std::nanf("")}}}) {
    EXPECT_EQ(error_of(cook_scene(globe(), {.pack = options})).code, Code::invalid_argument);
  }
}

TEST(Quantize, RandomScenesStayInPlaceWhenSkinnedAndMorphed) {
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    const Scene scene = random_scene({.seed = seed, .meshes = 2});
    EXPECT_LT(furthest_apart(Cooked(scene), Cooked(scene, quantizing), 3), 0.001f) << seed;
  }
}

using Corners = std::array<std::uint32_t, 3>;

/// Sorted, each starting at its lowest corner.
std::vector<Corners> triangle_set(std::span<const std::uint32_t> indices) {
  std::vector<Corners> triangles;
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    Corners& corners = triangles.emplace_back(Corners{indices[i], indices[i + 1], indices[i + 2]});
    std::rotate(corners.begin(), std::ranges::min_element(corners), corners.end());
  }
  std::ranges::sort(triangles);
  return triangles;
}

TEST(Meshlets, HoldEveryTriangleOfEachSubmeshAndLevelWithinTheLimits) {
  Scene scene = globe();
  scene.meshes[0].primitives.push_back(value_of(make_cube({.segments = 3})).primitives[0]);
  const auto mesh = mesh_cooked_from(
      scene, {.process = {.lods = {}}, .pack = {.meshlets = MeshletOptions{24, 22}}});
  ASSERT_THAT(mesh->lods, testing::Not(IsEmpty()));
  const std::vector<std::uint32_t> all = to_vector(mesh->indices.view<std::uint32_t>());
  for (std::uint32_t lod = 0; lod <= mesh->lods.size(); ++lod) {
    for (std::uint32_t i = 0; i < 2; ++i) {
      const Submesh part = Draw{.mesh = mesh.get(), .submesh = i, .lod = lod}.part();
      EXPECT_EQ(triangle_set(value_of(meshlet_indices(*mesh, mesh->meshlets_of(i, lod)))),
                triangle_set(std::span(all).subspan(part.first_index, part.index_count)));
    }
  }
  EXPECT_LE(std::ranges::max(mesh->meshlets, {}, &Meshlet::vertex_count).vertex_count, 24);
  EXPECT_EQ(std::ranges::max(mesh->meshlets, {}, &Meshlet::triangle_count).triangle_count, 20);
}

void expect_bounds_hold(const MeshAsset& mesh, const Meshlet& meshlet, Vec3 eye) {
  std::vector<Vec3> corners;
  for (const std::uint32_t index : value_of(meshlet_indices(mesh, {&meshlet, 1}))) {
    const Vec4 position = mesh.read(*mesh.layout.find(Semantic::position), index);
    corners.push_back({position.x, position.y, position.z});
    EXPECT_LE(length(corners.back() - meshlet.center), meshlet.radius);
  }
  for (std::size_t i = 0; i < corners.size() && meshlet.faces_away_from(eye); i += 3) {
    const Vec3 front = cross(corners[i + 1] - corners[i], corners[i + 2] - corners[i]);
    EXPECT_LE(dot(front, eye - corners[i]), 0);
  }
}

TEST(Meshlets, BoundsHoldTheQuantisedVerticesAndCullOnlyBacks) {
  const auto mesh =
      mesh_cooked_from(globe(), {.pack = {.quantize = {}, .meshlets = MeshletOptions{16, 16}}});
  for (const Vec3 eye : {Vec3{0, 0, 3}, Vec3{-1, 0.5f, 0}, Vec3{5, -40, 2}}) {
    std::size_t culled = 0;
    for (const Meshlet& meshlet : mesh->meshlets) {
      expect_bounds_hold(*mesh, meshlet, eye);
      culled += meshlet.faces_away_from(eye) ? 1U : 0U;
    }
    EXPECT_GT(culled, mesh->meshlets.size() / 5);
  }
}

TEST(Meshlets, OfAMeshThatDeformsAreNeverCulledByTheirCones) {
  const Cooked cooked(every_kind_scene(), {.pack = {.meshlets = {}}});
  const auto body = cooked.load<MeshAsset>("mesh:Body");
  const auto crate = cooked.load<MeshAsset>("mesh:Crate");
  ASSERT_THAT(body->meshlets_of(0), SizeIs(1));
  EXPECT_FALSE(body->meshlets_of(0)[0].faces_away_from({0, 0, -9}));
  EXPECT_TRUE(crate->meshlets_of(0)[0].faces_away_from({0, 0, -9}));
}

}  // namespace
}  // namespace meshkiln::test
