// The steps as flags of `meshkiln convert`.

#include "meshes.hpp"
#include "meshkiln/pose.hpp"
#include "meshkiln/save.hpp"
#include "support/random_scene.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

/// Two triangles that bend by 45 degrees at the edge they share.
const std::string bent = "v 0 0 0\nv 0 1 0\nv -1 0 0\nv 1 0 -1\nf 1 2 3\nf 2 1 4\n";

/// The same with a gap of half a millimetre along that edge.
const std::string cracked =
    "v 0 0 0\nv 0 1 0\nv -1 0 0\nv 0.0005 0 0\nv 0.0005 1 0\nv 1 0 -1\nf 1 2 3\nf 5 4 6\n";

class ConvertFlags : public testing::Test {
 protected:
  /// Converts, which must succeed, and loads what was written as it is.
  Scene convert(const std::string& input, std::vector<std::string> flags,
                const std::string& output = "out.glb") {
    flags.insert(flags.begin(), {"convert", input, scratch / output});
    outcome = run_meshkiln(flags);
    if (outcome.status != 0) end_test(outcome.err);
    return value_of(load(scratch / output, {.fill_normals = false})).scene;
  }

  std::string obj(const std::string& text) { return scratch.write("in.obj", text); }

  std::string glb(const Scene& scene) {
    return scratch.write("in.glb", std::string(as_text(value_of(to_glb(scene)).bytes.span())));
  }

  Scratch scratch;
  Outcome outcome;
};

TEST_F(ConvertFlags, MissingNormalsAreFilledAtTheCreaseAngleOrLeftOut) {
  EXPECT_EQ(first_of(convert(obj(bent), {})).normals().size(), 4);
  EXPECT_EQ(first_of(convert(obj(bent), {"--crease-angle", "30"})).normals().size(), 6);
  EXPECT_EQ(first_of(convert(obj(bent), {"--normals", "keep"})).normals().size(), 0);
}

TEST_F(ConvertFlags, AClipFlagHoldsTheOptionsOfOneEdit) {
  const std::string robot = source_path("samples/robot.fbx");
  const Scene scene = convert(robot, {"--clip", "name=Raise,from=Wave,endFrame=15,loop", "--clip",
                                      "from=Walk,rootMotion=extract,rootTurn=false"});

  EXPECT_EQ(scene.clips.back().name, "Raise");
  EXPECT_FLOAT_EQ(scene.clips.back().duration(), 0.5f);
  EXPECT_EQ(scene.clips.back().metadata.extras, R"({"loop":true})");
  EXPECT_EQ(scene.nodes.back().name, "RootMotion");
  for (const std::string bad : {"end=soon", "end=-1", "loop=2", "rootMotion=yes", "lenght=1"}) {
    const Outcome refused = run_meshkiln({"convert", robot, scratch / "no.glb", "--clip", bad});
    EXPECT_THAT(refused.err, HasSubstr("invalid-argument]: --clip cannot be '" + bad));
  }
}

TEST_F(ConvertFlags, ClipFilesGoOnOneCharacterUnderTheirFilesNames) {
  const std::string robot = source_path("samples/robot.glb");
  const Scene own = value_of(load(robot)).scene;
  Scene moves = own;
  moves.clips = {own.clips[0]};
  moves.clips[0].name = "mixamo.com";
  Node& joint = moves[moves.clips[0].channels[0].node];
  const std::string pair = "odd=" + std::exchange(joint.name, "odd");
  value_of(save(moves, scratch / "Stroll.glb"));
  value_of(save(moves, scratch / "Amble.glb"));

  const Scene all = convert(robot, {"--add-clips", scratch / "Stroll.glb", "--add-clips",
                                    scratch / "Amble.glb", "--joint", pair, "--strict"});
  ASSERT_EQ(all.clips.size(), own.clips.size() + 2);
  EXPECT_EQ(all.clips[own.clips.size()].name, "Stroll");
  EXPECT_EQ(all.clips.back().name, "Amble");
  EXPECT_EQ(pose_at(all, all.clips.back(), 0.3f).world, pose_at(all, all.clips[0], 0.3f).world);

  const auto error = [&](const std::string& output, const std::string& flag) {
    return run_meshkiln(
               {"convert", robot, scratch / output, "--add-clips", scratch / "Amble.glb", flag})
        .err;
  };
  EXPECT_THAT(error("no.glb", "--strict"), HasSubstr("'odd'"));
  EXPECT_THAT(error("no.glb", "--joint=odd"), HasSubstr("--joint"));
  EXPECT_THAT(error("Amble.glb", "--joint=" + pair), HasSubstr("overwrite-refused"));
  EXPECT_THAT(scratch.files(), testing::ElementsAre("Amble.glb", "Stroll.glb", "out.glb"));
}

TEST_F(ConvertFlags, FillObeysSmoothingGroupsAndRecomputeDoesNot) {
  EXPECT_EQ(first_of(convert(obj("s off\n" + bent), {})).normals().size(), 6);
  EXPECT_EQ(first_of(convert(obj("s off\n" + bent), {"--normals", "recompute"})).normals().size(),
            4);
}

TEST_F(ConvertFlags, FilledNormalsJoinWithinTheTolerance) {
  const Primitive apart = first_of(convert(obj(cracked), {}));
  const Primitive joined = first_of(convert(obj(cracked), {"--normal-tolerance", "0.001"}));

  EXPECT_NE(by_corner(apart, apart.normals())[0], by_corner(apart, apart.normals())[4]);
  EXPECT_EQ(by_corner(joined, joined.normals())[0], by_corner(joined, joined.normals())[4]);
}

TEST_F(ConvertFlags, NormalsThatAreYetToBeComputedDoNotKeepACrackOpen) {
  EXPECT_EQ(first_of(convert(obj(cracked), {"--weld-tolerance", "0.001"})).normals().size(), 4);

  const std::string authored = glb(convert(obj(cracked), {}));
  std::vector<std::string> flags{"--weld-tolerance", "0.001"};
  EXPECT_EQ(first_of(convert(authored, flags)).normals().size(), 6);
  flags.insert(flags.end(), {"--normals", "recompute"});
  EXPECT_EQ(first_of(convert(authored, flags)).normals().size(), 4);
  EXPECT_THAT(outcome.out, HasSubstr("removed by welding: 2\n"));
  EXPECT_EQ(first_of(convert(glb(scene_with({cube()})), flags)).normals().size(), 24);
  EXPECT_THAT(outcome.out, HasSubstr("removed by welding: 0\n"));
}

TEST_F(ConvertFlags, CornersThatWereWrittenOnOneLineAreDegenerateDespiteRounding) {
  convert(obj("v .1 .2 .3\nv .2 .4 .6\nv .3 .6 .9\nv .3 .6 .9001\nf 1 2 3\nf 1 2 4\n"),
          {"--remove-degenerates"});

  EXPECT_THAT(outcome.out, HasSubstr("degenerate triangles removed: 1\n"));
}

TEST_F(ConvertFlags, TangentsThatCannotBeMadeAreReported) {
  convert(obj(bent), {"--tangents", "fill"});

  EXPECT_THAT(outcome.out, HasSubstr("that tangents need: 1\n"));
}

TEST_F(ConvertFlags, AZUpObjInCentimetresIsTurnedAndAGlbIsNot) {
  const std::vector<std::string> flags{"--up-axis", "z", "--unit", "0.01"};

  EXPECT_THAT(world_bounds(convert(obj(bent), flags)).min, near(Vec3{-0.01f, -0.01f, -0.01f}));
  EXPECT_THAT(outcome.err, IsEmpty());
  EXPECT_EQ(world_bounds(convert(glb(scene_with({square()})), flags)).max, (Vec3{1, 1, 0}));
  EXPECT_THAT(outcome.out, HasSubstr("states its own axes"));
}

TEST_F(ConvertFlags, AGuessIsReported) {
  convert(obj(bent), {"--up-axis", "guess"});

  EXPECT_THAT(outcome.err, HasSubstr("warning[up-axis-guessed]: guessed that y is up"));
}

TEST_F(ConvertFlags, AGlbInAnotherSpaceHoldsThoseNumbersAndWarns) {
  const Scene scene =
      convert(glb(scene_with({square()})), {"--to-up-axis", "z", "--to-handedness", "left",
                                            "--to-unit", "0.01", "--to-uv-origin", "bottom-left"});

  EXPECT_EQ(first_of(scene).positions()[2], (Vec3{100, 0, 100}));
  EXPECT_EQ(first_of(scene).uvs()[2], (Vec2{1, 1}));
  EXPECT_THAT(outcome.err, HasSubstr("warning[nonstandard-space]"));
}

TEST_F(ConvertFlags, AnObjKeepsItsOwnUvOrigin) {
  const Scene scene = convert(glb(scene_with({square()})),
                              {"--to-up-axis", "z", "--to-uv-origin", "bottom-left"}, "out.obj");

  const Primitive expected = square();
  EXPECT_EQ(by_corner(first_of(scene), first_of(scene).uvs()), by_corner(expected, expected.uvs()));
  EXPECT_THAT(outcome.err, IsEmpty());
}

TEST_F(ConvertFlags, ALodTakesThePlaceOfTheMesh) {
  const Scene scene = convert(glb(scene_with({globe(20)})), {"--lod", "2", "--optimize"});

  EXPECT_NEAR(static_cast<double>(first_of(scene).triangle_count()), 400, 10);
  EXPECT_LT(first_of(scene).vertex_count(), 300);
  EXPECT_THAT(outcome.out, HasSubstr("simplified 1600 triangles to "));
}

TEST_F(ConvertFlags, ACollisionShapeIsWrittenAsAHiddenChild) {
  const Scene scene = convert(glb(scene_with({cube()})), {"--collision", "convex"});

  const Node& hull = scene[scene.nodes.at(0).children.at(0)];
  EXPECT_EQ(hull.collision, Collision::convex);
  EXPECT_FALSE(hull.visible);
  EXPECT_EQ(scene[hull.mesh].primitives.at(0).vertex_count(), 8);
}

TEST_F(ConvertFlags, AHugeFanIsOptimizedWholeAndNotSimplified) {
  constexpr std::uint32_t count = 20'000;
  std::vector<Vec3> positions{{0, 1, 0}, {0, 0, 0}};
  std::vector<std::uint32_t> indices;
  for (std::uint32_t i = 1; i <= count; ++i) {
    positions.push_back({static_cast<float>(i), 0, 0});
    indices.insert(indices.end(), {0, i, i + 1});
  }

  const Scene scene = convert(glb(scene_with({triangles(positions, indices)})),
                              {"--normals", "keep", "--optimize", "--lod", "1"});

  EXPECT_EQ(first_of(scene).triangle_count(), count);
  EXPECT_EQ(first_of(scene).vertex_count(), count + 2);
}

TEST_F(ConvertFlags, CleaningFlagsSayWhatTheyRemoved) {
  Scene input = scene_with({cube(), globe(4), square()});
  input.meshes[0].primitives[2].material = input.add(Material{.name = "Fur"});
  first_of(input).material = input.add(Material{.roughness = 0});

  const Scene scene = convert(glb(input), {"--normals", "keep", "--weld", "--remove-degenerates",
                                           "--drop-material", "fur", "--min-roughness", "0.25"});

  EXPECT_THAT(outcome.out, HasSubstr("triangles dropped by material: 2\n"
                                     "vertices removed by welding: 16\n"
                                     "degenerate triangles removed: 16\n"));
  EXPECT_EQ(scene[first_of(scene).material].roughness, 0.25f);
}

TEST_F(ConvertFlags, TangentsAreAddedEverywhereOrOnlyWhereNeeded) {
  const std::string input = glb(scene_with({square()}));

  EXPECT_EQ(first_of(convert(input, {"--tangents", "fill"})).tangents().size(), 4);
  EXPECT_EQ(first_of(convert(input, {"--tangents", "needed"})).tangents().size(), 0);
}

TEST_F(ConvertFlags, TheSampleRobotMovesTheSameAfterTheLosslessSteps) {
  const std::string robot = source_path("samples/robot.glb");
  const Scene plain = convert(robot, {}, "plain.glb");

  EXPECT_TRUE(draws_the_same(
      plain,
      convert(robot, {"--weld", "--optimize", "--normals", "recompute", "--max-influences", "4"}),
      1e-5f));
}

TEST_F(ConvertFlags, AnAreaRemovesSmallTriangles) {
  // Their areas are 0.5 and 0.71.
  EXPECT_EQ(first_of(convert(obj(bent), {"--degenerate-area", "0.6"})).triangle_count(), 1);
}

TEST_F(ConvertFlags, TangentsComeFromTheUvSetThatIsNamed) {
  const std::string input = glb(scene_with({square()}));

  EXPECT_EQ(first_of(convert(input, {"--tangent-uv-set", "0"})).tangents().size(), 4);
  EXPECT_EQ(first_of(convert(input, {"--tangent-uv-set", "1"})).tangents().size(), 0);
}

TEST_F(ConvertFlags, EachPartOfOptimizingCanBeLeftOut) {
  const std::string input = glb(scene_with({globe(16)}));
  const auto indices_of = [](const Scene& scene) {
    const auto indices = scene.meshes[0].primitives[0].indices();
    return std::vector<std::uint32_t>(indices.begin(), indices.end());
  };
  const std::vector<std::pair<std::vector<std::string>, OptimizeOptions>> cases{
      {{"--optimize-no-cache"}, {.cache = false}},
      {{"--optimize-no-overdraw"}, {.overdraw = false}},
      {{"--optimize-no-fetch"}, {.fetch = false}},
      {{"--overdraw-threshold", "3"}, {.overdraw_threshold = 3}}};
  const auto usual = indices_of(convert(input, {"--optimize"}));

  for (const auto& [flags, options] : cases) {
    Scene expected = convert(input, {});
    value_of(process(expected, {.optimize = options}));
    EXPECT_EQ(indices_of(convert(input, flags)), indices_of(expected)) << flags[0];
    EXPECT_NE(indices_of(expected), usual) << flags[0];
  }
}

TEST_F(ConvertFlags, AToleranceOrLevelOfZeroAsksForNothing) {
  convert(obj(bent), {"--weld-tolerance", "0", "--lod", "0"});

  EXPECT_THAT(outcome.out, testing::StartsWith("wrote "));
}

TEST_F(ConvertFlags, ABadValueNamesItsFlagBeforeAnythingIsLoaded) {
  const std::vector<std::pair<std::string, std::string>> cases{{"--unit", "0"},
                                                               {"--drop-material", ""},
                                                               {"--min-roughness", "2"},
                                                               {"--max-influences", "0"},
                                                               {"--weld-tolerance", "-1"},
                                                               {"--normal-tolerance", "2"},
                                                               {"--crease-angle", "181"},
                                                               {"--to-unit", "nan"},
                                                               {"--lod", "99"},
                                                               {"--lod-ratio", "0.3"},
                                                               {"--normals", "smooth"},
                                                               {"--degenerate-area", "-1"},
                                                               {"--overdraw-threshold", "0.5"}};

  for (const auto& [flag, value] : cases) {
    outcome = run_meshkiln({"convert", scratch / "absent.obj", scratch / "out.glb", flag, value});
    EXPECT_EQ(outcome.status, 2) << flag;
    EXPECT_THAT(outcome.err, HasSubstr(flag));
  }
}

}  // namespace
}  // namespace meshkiln::test
