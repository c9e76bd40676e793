#include <stdexcept>

#include "core/budget.hpp"
#include "core/native_path.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::Contains;
using testing::ElementsAre;

const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
const std::string empty_gltf = R"({"asset": {"version": "2.0"}})";

std::string large_obj() {
  std::string text = triangle;
  while (text.size() < 3'000'000) text += "# " + std::string(200, '.') + '\n';
  return text;
}

/// A user's format: ".tri" files hold the index of a triangle's last corner, as one digit.
Format tri_format() {
  const auto read = [](ReadContext& context) -> Result<Scene> {
    const char digit = as_text(context.bytes().span())[0];
    if (digit == '!') throw std::runtime_error("surprise");
    if (digit == '?') return fail(Custom{"no-digit", "a digit is missing"}, {.line = 1});
    Primitive primitive{.index_stream = Stream::of(std::vector<std::uint32_t>{
                            0, 1, static_cast<std::uint32_t>(digit - '0')})};
    primitive.set({.stream = Stream::of(std::vector<Vec3>{{}, {1, 0, 0}, {0, 1, 0}})});
    Scene scene;
    scene.add(Node{.mesh = scene.add(Mesh{.primitives = {primitive}})});
    return scene;
  };
  return {.name = "tri", .extensions = {".tri"}, .read = read};
}

TEST(Load, EachKindOfUnusableFileHasItsOwnError) {
  EXPECT_EQ(error_of(load("")).code, Code::empty_path);
  EXPECT_EQ(error_of(load(Scratch() / "absent.obj")).code, Code::file_not_found);
  EXPECT_EQ(load_error("a.obj", "").code, Code::empty_file);
  EXPECT_EQ(load_error("a.glb", "\xEF\xBB\xBF \r\n").code, Code::empty_file);
  EXPECT_EQ(load_error("a.glb",
                       "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n")
                .code,
            Code::git_lfs_pointer);
  EXPECT_EQ(load_error("a.obj", "<html>\n<p>Not found</p>\n</html>\n").code,
            Code::unrecognised_content);
  EXPECT_EQ(load_error("a.obj", triangle, {.limits = {.file_bytes = 8}}).code,
            Code::limit_exceeded);
  EXPECT_EQ(load_error("a.obj", triangle, {.crease_angle = -1}).code, Code::invalid_argument);

  const Diagnostic unknown = load_error("art/a.Blend", "BLENDER-v304");
  EXPECT_EQ(unknown.where.file, "art/a.Blend");
  EXPECT_EQ(detail_of<UnknownFormat>(unknown).extension, ".blend");
  EXPECT_THAT(detail_of<UnknownFormat>(unknown).supported, Contains(".obj"));
}

TEST(Load, ContentPicksTheFormatBeforeTheExtensionInAnyCase) {
  EXPECT_EQ(load_text("a.gltf", triangle).format, "obj");
  EXPECT_EQ(load_text("download", triangle).format, "obj");
  EXPECT_EQ(load_text("a.obj", empty_gltf).format, "gltf");
  EXPECT_EQ(load_text("A.OBJ", "unknown statement\n" + triangle).format, "obj");
}

TEST(Load, PathsAndBytesGiveASceneNamedAfterTheFile) {
  const Scratch folder;
  EXPECT_EQ(value_of(load(to_native(folder.write("Tür v1.2.obj", triangle)))).scene.name,
            "Tür v1.2");
  EXPECT_EQ(value_of(load(to_bytes(triangle), "props/crate.obj")).scene.name, "crate");
  EXPECT_EQ(value_of(load(to_bytes(triangle), "")).format, "obj");
}

TEST(Load, AFileWithNothingToDrawLoadsWithAWarning) {
  EXPECT_THAT(codes_of(load_text("a.obj", "# exported\nmtllib a.mtl\n").warnings),
              ElementsAre(Code::empty_scene));
  EXPECT_THAT(codes_of(load_text("a.gltf", empty_gltf).warnings), ElementsAre(Code::empty_scene));
}

TEST(Load, StrictTurnsTheFirstWarningIntoAnError) {
  const Diagnostic error = load_error("a.obj", triangle + "f 1 2 9\n", {.strict = true});
  EXPECT_EQ(error.code, Code::face_index_out_of_range);
  EXPECT_EQ(error.severity, Severity::error);
}

TEST(Load, SupportIsToldByExtension) {
  EXPECT_TRUE(is_supported("a/B.GLB"));
  EXPECT_FALSE(is_supported("a.obj/readme.txt"));
  for (const Format& format : formats()) EXPECT_TRUE(is_supported("a" + format.extensions.at(0)));
}

TEST(Load, ProgressRisesToOneAndCanCancel) {
  const std::string text = large_obj();
  std::vector<float> seen;
  const auto record = [&](float done) {
    seen.push_back(done);
    return true;
  };
  EXPECT_TRUE(try_load({{"a.obj", text}}, {.progress = record}));
  EXPECT_GT(seen.size(), 5);
  EXPECT_TRUE(std::ranges::is_sorted(seen));
  EXPECT_EQ(seen.back(), 1);

  int refusals = 0;
  const auto cancel = [&](float done) { return done < 0.3f || ++refusals == 0; };
  EXPECT_EQ(load_error("a.obj", text, {.progress = cancel}).code, Code::cancelled);
  EXPECT_EQ(refusals, 1);
}

TEST(Load, ACallersFormatGetsRootsNormalsAndAValidityCheck) {
  const Format tri = tri_format();
  const LoadOptions options{.formats = {&tri}};
  EXPECT_TRUE(is_supported("a.TRI", options));

  const Model model = load_text("a.tri", "2", options);
  EXPECT_EQ(model.format, "tri");
  EXPECT_THAT(model.scene[model.scene.default_roots].nodes, ElementsAre(NodeIndex(0)));
  EXPECT_EQ(first_primitive(model).normals()[0], (Vec3{0, 0, 1}));

  EXPECT_EQ(load_error("a.tri", "7", options).code, Code::invalid_scene);
  EXPECT_EQ(load_error("a.tri", "!", options).code, Code::internal_error);
  EXPECT_EQ(detail_of<Custom>(load_error("a.tri", "?", options)).name, "no-digit");
}

TEST(Load, ACallersFormatMayDeriveSixteenTimesItsInput) {
  const Format mine{.name = "mine", .extensions = {".mine"}, .read = [](ReadContext& context) {
                      count_derived(context.path().ends_with("more.mine") ? 1611 : 1610);
                      return Result<Scene>(Scene());
                    }};
  LoadOptions options{.formats = {&mine}};
  options.limits.decoded_bytes = 10;
  EXPECT_EQ(load_text("a.mine", std::string(100, 'x'), options).format, "mine");
  EXPECT_EQ(load_error("more.mine", std::string(100, 'x'), options).code, Code::limit_exceeded);
}

}  // namespace
}  // namespace meshkiln::test
