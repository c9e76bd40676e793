#include <limits>

#include "meshes.hpp"
#include "meshkiln/executor.hpp"
#include "support/random_scene.hpp"

namespace meshkiln::test {
namespace {

using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

Scene after(Scene scene, const ProcessOptions& options) {
  value_of(process(scene, options));
  return scene;
}

struct NamedOptions {
  const char* name;
  ProcessOptions options;
};

void PrintTo(const NamedOptions& named, std::ostream* out) { *out << named.name; }

const ProcessOptions everything{.assume = {.up = Axis::z, .unit = 0.5f},
                                .drop = {{"fur"}},
                                .min_roughness = 0.04f,
                                .influences = InfluenceOptions{3},
                                .weld = WeldOptions{0.01f},
                                .degenerates = DegenerateOptions(),
                                .normals = {.mode = Generate::recompute},
                                .tangents = {.mode = Generate::recompute},
                                .space = {Axis::x, Handedness::left, 0.01f, UvOrigin::bottom_left},
                                .optimize = OptimizeOptions(),
                                .lods = LodOptions()};

using KeepsTheSurface = testing::TestWithParam<NamedOptions>;

TEST_P(KeepsTheSurface, AtRestAndPosed) {
  for_random_scenes(
      [](const Scene& scene) { return draws_the_same(scene, after(scene, GetParam().options)); });
}

INSTANTIATE_TEST_SUITE_P(
    Steps, KeepsTheSurface,
    testing::Values(NamedOptions{"weld", {.weld = WeldOptions()}},
                    NamedOptions{"optimize", {.optimize = OptimizeOptions()}},
                    NamedOptions{"fill_normals", {.normals = {}}},
                    NamedOptions{"recompute_normals", {.normals = {Generate::recompute, 0.4f}}},
                    NamedOptions{"fill_tangents", {.tangents = {}}},
                    NamedOptions{"recompute_tangents", {.tangents = {Generate::recompute}}}),
    testing::PrintToStringParamName());

using KeepsTheSceneValid = testing::TestWithParam<NamedOptions>;

TEST_P(KeepsTheSceneValid, WhateverItHolds) {
  for_random_scenes([](const Scene& scene) { return is_valid(after(scene, GetParam().options)); });
}

INSTANTIATE_TEST_SUITE_P(
    Steps, KeepsTheSceneValid,
    testing::Values(NamedOptions{"coarse_weld", {.weld = WeldOptions{10}}},
                    NamedOptions{"degenerates", {.degenerates = DegenerateOptions()}},
                    NamedOptions{"all_degenerate", {.degenerates = DegenerateOptions{100}}},
                    NamedOptions{"influences", {.influences = InfluenceOptions{1}}},
                    NamedOptions{"drop_all", {.drop = {{"*"}}}},
                    NamedOptions{"guess", {.assume = {.guess_up = true}}},
                    NamedOptions{"everything", everything}),
    testing::PrintToStringParamName());

TEST(StepProperties, AChangeOfSpaceAndBackKeepsTheSurface) {
  unsigned turn = 0;
  for_random_scenes([&](const Scene& scene) {
    ++turn;
    const Space other{static_cast<Axis>(turn % 3), static_cast<Handedness>(turn / 3 % 2),
                      turn % 5 == 0 ? 1 : 0.0254f, static_cast<UvOrigin>(turn / 6 % 2)};
    Scene changed = after(scene, {.space = other});
    if (auto valid = is_valid(changed); !valid) return valid;
    value_of(change_space(changed, {.from = other}));
    return draws_the_same(scene, changed, 2e-4f);
  });
}

TEST(StepProperties, APoseInAnotherSpaceIsTheSamePoseWithItsAxesSwapped) {
  for_random_scenes([](const Scene& scene) {
    const Scene changed = after(scene, {.space = {Axis::z, Handedness::left, 0.5f}});
    Surface expected = drawn_surface(scene, pose_at(scene, scene.clips[0], 0.3f));
    for (DrawnTriangle& triangle : expected) {
      std::swap(triangle.corners[1], triangle.corners[2]);
      for (DrawnCorner& corner : triangle.corners) {
        corner.position = Vec3{corner.position.x, corner.position.z, corner.position.y} * 2;
      }
    }
    return same_surface(expected, drawn_surface(changed, pose_at(changed, changed.clips[0], 0.3f)),
                        2e-4f);
  });
}

/// Where the first node with a camera or a light is, looks and has its top, in that order.
std::array<Vec3, 3> frame_of(const Scene& scene, bool camera) {
  const Pose pose = pose_at(scene, scene.clips[0], 0.3f);
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    if (camera ? !scene.nodes[i].camera : !scene.nodes[i].light) continue;
    return {transform_point(pose.world[i], {}), transform_vector(pose.world[i], {0, 0, -1}),
            transform_vector(pose.world[i], {0, 1, 0})};
  }
  end_test("it is gone");
}

TEST(StepProperties, CamerasAndLightsKeepTheirAimInAnotherSpace) {
  unsigned turn = 0;
  for_random_scenes([&](const Scene& scene) -> AssertionResult {
    const bool camera = ++turn % 2 == 0;
    const auto handedness = static_cast<Handedness>(turn / 2 % 2);
    const auto before = frame_of(scene, camera);
    const auto found = frame_of(after(scene, {.space = {Axis::z, handedness}}), camera);
    for (std::size_t i = 0; i < 3; ++i) {
      const auto [x, y, z] = before[i];
      const Vec3 expected{x, handedness == Handedness::left ? z : -z, y};
      if (length(found[i] - expected) > 1e-4f) return AssertionFailure() << "vector " << i;
    }
    return AssertionSuccess();
  });
}

TEST(StepProperties, DroppingRemovesExactlyWhatIsDrawnWithAMatchingMaterial) {
  for_random_scenes([](const Scene& scene) {
    const Scene dropped = after(scene, {.drop = {{"fur", "eye*"}}});
    Surface expected = drawn_surface(scene, rest_pose(scene));
    std::erase_if(expected, [](const DrawnTriangle& triangle) {
      return triangle.material == MaterialIndex(1) || triangle.material == MaterialIndex(3);
    });
    if (auto valid = is_valid(dropped); !valid) return valid;
    return same_surface(expected, drawn_surface(dropped, rest_pose(dropped)));
  });
}

TEST(StepProperties, ALimitThatNoVertexReachesKeepsThePosedSurface) {
  for_random_scenes([](const Scene& scene) {
    return draws_the_same(scene, after(scene, {.influences = InfluenceOptions{8}}), 1e-4f);
  });
}

TEST(StepProperties, EveryLodIsAValidPrimitiveWithFewerTriangles) {
  std::size_t levels = 0;
  for_random_scenes([&](Scene scene) -> AssertionResult {
    const Processed result = value_of(process(scene, {.lods = LodOptions{.max_error = 0.5f}}));
    const std::vector<LodChain>& chains = result.lods.at(0);
    std::size_t longest = 0;
    for (const LodChain& chain : chains) longest = std::max(longest, chain.size());
    Scene simpler = scene;
    for (std::size_t level = 0; level < longest; ++level) {
      std::size_t before = 0;
      std::size_t after = 0;
      for (std::size_t i = 0; i < chains.size(); ++i) {
        if (level >= chains[i].size()) continue;
        Primitive& primitive = simpler.meshes[0].primitives[i];
        before += primitive.triangle_count();
        primitive = scene.meshes[0].primitives[i];
        value_of(use_lod(primitive, chains[i][level]));
        after += primitive.triangle_count();
      }
      if (after >= before) return AssertionFailure() << "it is no simpler";
      if (auto valid = is_valid(simpler); !valid) return valid;
      ++levels;
    }
    return AssertionSuccess();
  });
  EXPECT_GT(levels, 20);
}

/// Every stream of the scene's meshes, as it is stored.
std::string mesh_bytes(const Scene& scene) {
  std::string bytes;
  const auto add = [&](const Stream& stream) {
    for (std::size_t i = 0; i < stream.count; ++i) {
      bytes += as_text(stream.bytes.span().subspan(i * stream.stride, stream.format.size()));
    }
  };
  for (const Mesh& mesh : scene.meshes) {
    for (const Primitive& primitive : mesh.primitives) {
      add(primitive.index_stream);
      for (const Attribute& attribute : primitive.attributes) add(attribute.stream);
    }
  }
  return bytes;
}

TEST(Process, TheResultIsTheSameOnAnyNumberOfThreads) {
  Scene scene = random_scene({.seed = 5, .meshes = 3, .cells = 30});
  scene.add(Mesh{.primitives = {globe(130)}});
  const ThreadExecutor one(1);
  const ThreadExecutor many(5);
  ProcessOptions options = everything;
  options.executor = &one;
  const std::string serial = mesh_bytes(after(scene, options));
  options.executor = &many;

  EXPECT_TRUE(mesh_bytes(after(scene, options)) == serial);
}

TEST(Process, TheDefaultOptionsShareEveryStream) {
  Scene scene = random_scene({.seed = 2});
  Scene same = after(scene, {});

  EXPECT_EQ(first_of(same).index_stream.bytes.data(), first_of(scene).index_stream.bytes.data());
  EXPECT_TRUE(mesh_bytes(same) == mesh_bytes(scene));
  EXPECT_FALSE(same.source.states_space);
}

TEST(Process, EmptyBracesSwitchAStepOnWithItsDefaults) {
  const ProcessOptions none{};
  EXPECT_FALSE(none.influences || none.weld || none.degenerates || none.optimize || none.lods);

  const ProcessOptions all{
      .influences = {}, .weld = {}, .degenerates = {}, .optimize = {}, .lods = {}};
  ASSERT_TRUE(all.influences && all.weld && all.degenerates && all.optimize && all.lods);
  EXPECT_EQ(all.influences->max_influences, 4);
  EXPECT_EQ((*all.lods).levels, 3);

  Scene scene =
      scene_with({triangles({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 1, 0}}, {0, 1, 2, 1, 0, 3})});
  EXPECT_EQ(value_of(process(scene, {.weld = {}})).welded_vertices, 1);
}

TEST(Process, AStepThatMayBeOffIsUsedLikeAnOptional) {
  ProcessOptions options{.weld = std::nullopt, .lods = {{.levels = 2}}};
  EXPECT_TRUE(options.weld == std::nullopt);
  EXPECT_EQ(options.lods.value().levels, 2);

  options.weld.emplace().tolerance = 2;
  const std::optional<WeldOptions> copy = options.weld;
  options.weld = {};
  EXPECT_EQ(options.weld.value().tolerance, 0);
  options.weld = copy;
  EXPECT_EQ(options.weld.value().tolerance, 2);
  options.weld = WeldOptions{3};
  EXPECT_EQ(options.weld.value().tolerance, 3);

  options.weld = std::optional<WeldOptions>();
  options.lods.reset();
  options.optimize = OptimizeOptions();
  options.optimize = std::nullopt;
  EXPECT_FALSE(options.weld.has_value() || options.lods.has_value() ||
               options.optimize.has_value());
}

TEST(Process, ABadOptionIsNamedAndLeavesTheSceneUnchanged) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  const std::vector<NamedOptions> cases{
      {"assume.unit", {.assume = {.unit = 0}}},
      {"assume.up", {.assume = {.up = static_cast<Axis>(3)}}},
      {"drop.patterns", {.drop = {{"fur", ""}}}},
      {"min_roughness", {.min_roughness = 2}},
      {"influences.max_influences", {.influences = InfluenceOptions{0}}},
      {"weld.tolerance", {.weld = WeldOptions{-1}}},
      {"degenerates.max_area", {.degenerates = DegenerateOptions{nan}}},
      {"normals.crease_angle", {.normals = {.crease_angle = 60}}},
      {"normals.tolerance", {.normals = {.tolerance = nan}}},
      {"tangents.mode", {.tangents = {.mode = static_cast<Generate>(9)}}},
      {"space.unit", {.space = {.unit = -1}}},
      {"optimize.overdraw_threshold", {.optimize = OptimizeOptions{.overdraw_threshold = 0.5f}}},
      {"lods.levels", {.lods = LodOptions{.levels = 33}}},
      {"lods.ratio", {.lods = LodOptions{.ratio = 1}}},
      {"lods.max_error", {.lods = LodOptions{.max_error = -1}}}};
  Scene scene = random_scene({.seed = 3, .meshes = 2});
  const std::string before = mesh_bytes(scene);

  for (NamedOptions bad : cases) {
    bad.options.space.up = Axis::z;
    EXPECT_EQ(detail_of<InvalidArgument>(error_of(process(scene, bad.options))).name, bad.name);
    EXPECT_EQ(error_of(validate(bad.options)).code, Code::invalid_argument);
    EXPECT_TRUE(mesh_bytes(scene) == before) << bad.name;
  }
}

TEST(Process, EachStepOnItsOwnChecksItsOptions) {
  Scene scene = scene_with({square()});
  Mesh& mesh = scene.meshes[0];
  const std::vector errors{error_of(generate_normals(mesh, {.crease_angle = -1})),
                           error_of(generate_tangents(scene, {.mode = static_cast<Generate>(3)})),
                           error_of(weld(mesh, {-1})),
                           error_of(remove_degenerates(scene, {-1})),
                           error_of(drop_by_material(scene, {{""}})),
                           error_of(limit_influences(mesh, {0})),
                           error_of(optimize(mesh, {.overdraw_threshold = 0})),
                           error_of(build_lods(mesh, {.ratio = 0})),
                           error_of(use_lod(mesh.primitives[0], {Array(std::vector{0U, 1U, 4U})})),
                           error_of(change_space(scene, {.from = {.unit = 0}})),
                           error_of(assume_space(scene, {.unit = 0}))};

  EXPECT_THAT(codes_of(errors), testing::Each(Code::invalid_argument));
}

TEST(Process, AFailureInALateStepUndoesTheEarlyOnes) {
  Scene scene = scene_with({triangles({{0, 0, 0}, {1e35f, 0, 0}, {0, 1, 0}}, {0, 1, 2})});

  const Diagnostic error = error_of(process(scene, {.normals = {}, .space = {.unit = 1e-6f}}));

  EXPECT_EQ(error.code, Code::invalid_argument);
  EXPECT_TRUE(first_of(scene).normals().empty());
  EXPECT_EQ(first_of(scene).positions()[1].x, 1e35f);
}

TEST(Process, StrictTurnsAGuessIntoAnError) {
  Scene scene = scene_with({cube()});

  EXPECT_EQ(error_of(process(scene, {.assume = {.guess_up = true}, .strict = true})).code,
            Code::up_axis_guessed);
  EXPECT_FALSE(scene.source.states_space);
}

TEST(Process, RaisesRoughnessToTheMinimum) {
  Scene scene = scene_with({cube()});
  scene.materials = {{.roughness = 0}, {.roughness = 0.5f}};

  value_of(process(scene, {.min_roughness = 0.04f}));

  EXPECT_EQ(scene.materials[0].roughness, 0.04f);
  EXPECT_EQ(scene.materials[1].roughness, 0.5f);
}

}  // namespace
}  // namespace meshkiln::test
