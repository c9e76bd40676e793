#include "support/models.hpp"
#include "support/regex.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

TEST(Convert, EachOutputFormatLoadsAgain) {
  const Scratch folder;
  for (const char* name : {"out.glb", "out.GLTF", "out.obj"}) {
    const Outcome run = run_meshkiln({"convert", source_path("samples/kiln.obj"), folder / name});
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_THAT(run.out, HasSubstr("wrote " + folder / name));
    const Model model = value_of(load(folder / name));
    EXPECT_THAT(model.warnings, testing::IsEmpty());
    EXPECT_EQ(model.scene.materials.size(), load_sample("kiln.obj").scene.materials.size());
  }
}

TEST(Convert, CompressingStatesItsErrorAndAFlagOfItsOwnImpliesIt) {
  const Scratch folder;
  const std::string robot = source_path("samples/robot.glb");
  const Outcome run = run_meshkiln({"convert", robot, folder / "a.glb", "--compress"});
  EXPECT_THAT(run.out, contains_regex("largest error: positions .* m, in clips 0.00"));
  EXPECT_EQ(run_meshkiln({"convert", robot, folder / "b.gltf", "--key-bits", "16"}).status, 0);
  EXPECT_THAT(folder.read("b.gltf"), HasSubstr("EXT_meshopt_compression"));
  EXPECT_THAT(value_of(load(folder / "b.gltf")).warnings, testing::IsEmpty());
}

TEST(Convert, WrongFlagsForTheWebExitWithTwoAndWriteNothing) {
  const Scratch folder;
  const std::string model = folder.write("a.obj", triangle);
  for (const auto& [output, flag] : {std::pair{"out.obj", "--compress"},
                                     {"out.obj", "--texture-size=64"},
                                     {"out.glb", "--position-bits=40"},
                                     {"out.glb", "--texture-size=-1"},
                                     {"out.glb", "--texture-format=gif"},
                                     {"out.glb", "--texture-quality=50"}}) {
    EXPECT_EQ(run_meshkiln({"convert", model, folder / output, flag}).status, 2) << flag;
  }
  EXPECT_THAT(folder.files(), ElementsAre("a.obj"));
}

TEST(Convert, BadInputExitsWithOneAndLeavesNoOutput) {
  const Scratch folder;
  const Outcome run =
      run_meshkiln({"convert", folder.write("page.obj", "<html>\n"), folder / "out.glb"});
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.out, "");
  EXPECT_THAT(run.err, HasSubstr("page.obj:1: error[unrecognised-content]"));
  EXPECT_THAT(run.err, AllOf(HasSubstr("hint: "), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(folder.files(), ElementsAre("page.obj"));
}

TEST(Convert, WarningsGoToStderrAndFailOnlyWhenStrict) {
  const Scratch folder;
  const std::string model = folder.write("a.obj", triangle + "f 1 2 9\n");
  EXPECT_EQ(run_meshkiln({"convert", "--strict", model, folder / "out.glb"}).status, 1);
  EXPECT_THAT(folder.files(), ElementsAre("a.obj"));

  const Outcome run = run_meshkiln({"convert", model, folder / "out.glb"});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("a.obj:5: warning[face-index-out-of-range]"));
}

TEST(Convert, NormalsWithoutADirectionAreRepairedWithAWarning) {
  const Scratch folder;
  // An accessor without a view holds zeros.
  const std::string model = folder.write("a.gltf", R"({"asset": {"version": "2.0"},
      "accessors": [{"type": "VEC3", "componentType": 5126, "count": 3}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 0}}]}]})");
  const Outcome run = run_meshkiln({"convert", model, folder / "out.glb"});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, AllOf(HasSubstr("warning[repaired-for-gltf]"), HasSubstr("normal")));
}

TEST(Convert, SearchPathsAreLookedIn) {
  const Scratch folder;
  folder.write("elsewhere/a.mtl", "newmtl m\n");
  const std::string model = folder.write("models/a.obj", "mtllib a.mtl\nusemtl m\n" + triangle);
  EXPECT_EQ(
      run_meshkiln({"convert", "--search-path", folder / "elsewhere", model, folder / "out.glb"})
          .err,
      "");
}

TEST(Convert, TheInputsSideFilesSurviveAnOutputOfTheirName) {
  const Scratch folder;
  const std::string library = "newmtl m\nKd 1 0 0\nnewmtl other\n";
  folder.write("a.mtl", library);
  folder.write("a.obj", "mtllib a.mtl\nusemtl other\n" + triangle);
  const std::string high = folder.write("high.obj", "mtllib a.mtl\nusemtl m\n" + triangle);
  for (int i = 0; i < 2; ++i)
    EXPECT_EQ(run_meshkiln({"convert", high, folder / "a.obj"}).status, 0);
  EXPECT_EQ(folder.read("a.mtl"), library);
  EXPECT_THAT(folder.files(), ElementsAre("a-2.mtl", "a.mtl", "a.obj", "high.obj"));
}

TEST(Convert, ABufferThatWeWroteSurvivesIfTheInputReadsIt) {
  const Scratch folder;
  const std::string kiln = folder / "kiln.gltf";
  ASSERT_EQ(run_meshkiln({"shape", "cube", kiln}).status, 0);
  const std::string buffer = folder.read("kiln.bin");
  std::string text = folder.read("kiln.gltf");
  const std::string night =
      folder.write("sub/night.gltf", text.insert(text.rfind("kiln.bin"), "../"));

  const Outcome run =
      run_meshkiln({"convert", night, kiln, "--to-unit", "2", "--allow-root", folder / ""});
  EXPECT_THAT(run.out, HasSubstr("kiln-2.bin")) << run.err;
  EXPECT_EQ(folder.read("kiln.bin"), buffer);
}

TEST(Convert, WritingOverTheInputByAnyNameNeedsForce) {
  const Scratch folder;
  const std::string model = folder.write("a.obj", triangle);
  make_link("a.obj", folder / "link.obj");
  std::filesystem::create_hard_link(model, folder / "hard.obj");
  make_link(".", folder / "here");
  for (const char* name :
       {"a.obj", "./a.obj", "link.obj", "hard.obj", "here/a.obj", "new/../a.obj"}) {
    const Outcome run = run_meshkiln({"convert", model, folder / name});
    EXPECT_EQ(run.status, 1) << name;
    EXPECT_THAT(run.err, AllOf(HasSubstr("error[overwrite-refused]"), HasSubstr("--force")));
  }
  EXPECT_EQ(folder.read("a.obj"), triangle);
  EXPECT_EQ(run_meshkiln({"convert", model, model, "--force"}).status, 0);
  EXPECT_THAT(folder.read("a.obj"), HasSubstr("# meshkiln"));
}

TEST(Convert, WritingOverAFileThatTheInputReadsNeedsForce) {
  const Scratch folder;
  const std::string library = folder.write("a.mtl", "newmtl m\n");
  std::filesystem::create_hard_link(library, folder / "out.glb");
  const std::string model = folder.write("a.obj", "mtllib a.mtl\nusemtl m\n" + triangle);
  EXPECT_THAT(value_of(load(model)).files, ElementsAre(model, library));
  EXPECT_THAT(run_meshkiln({"convert", model, folder / "out.glb"}).err,
              AllOf(HasSubstr("error[overwrite-refused]"), HasSubstr("a.mtl")));
}

TEST(Convert, ItsOwnOutputIsConvertedInPlaceToOneSetOfFiles) {
  const Scratch folder;
  const std::string model = folder / "a.gltf";
  ASSERT_EQ(run_meshkiln({"shape", "cube", model}).status, 0);
  const std::string buffer = folder.read("a.bin");
  EXPECT_EQ(run_meshkiln({"convert", model, model, "--force", "--to-unit", "2"}).status, 0);
  EXPECT_THAT(folder.files(), ElementsAre("a.bin", "a.gltf"));
  EXPECT_NE(folder.read("a.bin"), buffer);
}

TEST(Convert, AReadOnlyOutputNeedsForceAsItDoesForShape) {
  const Scratch folder;
  const std::string model = folder.write("a.obj", triangle);
  for (const auto& [command, input] : {std::pair{"convert", model}, {"shape", "cube"}}) {
    const std::string name = std::string(command) + ".glb";
    const std::string output = folder.write(name, "checked in");
    std::filesystem::permissions(output, std::filesystem::perms::owner_read);
    const Outcome run = run_meshkiln({command, input, output});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, HasSubstr("error[file-read-only]"));
    EXPECT_EQ(folder.read(name), "checked in");
    EXPECT_EQ(run_meshkiln({command, input, output, "--force"}).status, 0);
    EXPECT_THAT(folder.read(name), testing::StartsWith("glTF"));
  }
}

}  // namespace
}  // namespace meshkiln::test
