#include "assimp/child.hpp"
#include "meshkiln/assimp.hpp"
#include "project/small_project.hpp"
#include "untrusted/models.hpp"

namespace meshkiln::test {
namespace {

using testing::Contains;

/// In this process, or in the child.
class Bridged : public testing::TestWithParam<bool> {
 protected:
  [[nodiscard]] Result<Model> load_text(const std::string& name, const std::string& text,
                                        LoadOptions options = {}) const {
    const Format format =
        GetParam() ? assimp::child_format({built_path("meshkiln-assimp")}) : assimp_format();
    options.formats = {&format};
    return load(around.write("models/" + name, text), options);
  }

  const Scratch around;
};

std::string x_with_texture(const std::string& path) {
  return "xof 0303txt 0032\nFrame Root { Mesh Sail { 3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0, 1, 2;;\n"
         "MeshTextureCoords { 3; 0;0;, 0;1;, 1;1;; } MeshMaterialList { 1; 1; 0;;\n"
         "Material Red { 1;0;0;1;; 8; 0;0;0;; 0;0;0;; TextureFilename { \"" +
         path + "\"; } } } } }\n";
}

std::size_t image_bytes(const Model& model) {
  std::size_t bytes = 0;
  for (const Image& image : model.scene.images) bytes += image.data.size();
  return bytes;
}

TEST_P(Bridged, TexturesAreConfined) {
  const std::string text = x_with_texture(around.write("private/photo.png", png_text(1)));
  const Model refused = value_of(load_text("a.x", text));
  EXPECT_THAT(codes_of(refused.warnings), Contains(Code::side_file_refused));
  EXPECT_EQ(image_bytes(refused), 0);
  EXPECT_EQ(image_bytes(value_of(load_text("a.x", text, {.allowed_roots = {around / "private"}}))),
            png_text(1).size());
}

TEST_P(Bridged, FilesThatAssimpOpensItselfAreConfined) {
  around.write("private/part.obj", obj_text({{"A"}}));
  const std::string scene =
      "LWSC\n3\n\nLoadObjectLayer 1 " + around / "private/part.obj" + "\nShowObject 6 3\n";
  const Result<Model> refused = load_text("a.lws", scene);
  EXPECT_TRUE(!refused || refused->scene.meshes.empty());
  EXPECT_EQ(value_of(load_text("a.lws", scene, {.allowed_roots = {around / "private"}}))
                .scene.meshes.size(),
            1);
}

TEST_P(Bridged, HiddenFilesAndOtherKindsAreRefused) {
  const auto meshes_from = [&](const std::string& name) {
    const std::string part =
        around.write("models/" + name, "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    const Result<Model> model =
        load_text("a.lws", "LWSC\n3\n\nLoadObjectLayer 1 " + part + "\nShowObject 6 3\n");
    return model ? model->scene.meshes.size() : 0;
  };
  EXPECT_EQ(meshes_from("part.off"), 1);
  EXPECT_EQ(meshes_from(".private/part.off"), 0);
  EXPECT_EQ(meshes_from("notes.txt"), 0);

  around.write("models/id_rsa", "the private words");
  const Model model = value_of(load_text("a.x", x_with_texture("id_rsa")));
  EXPECT_THAT(codes_of(model.warnings), Contains(Code::side_file_refused));
  EXPECT_EQ(image_bytes(model), 0);
}

TEST_P(Bridged, LimitsHold) {
  around.write("models/wood.png", png_text(1) + std::string(5000, ' '));
  const std::string text = x_with_texture("wood.png");
  const Diagnostic error = error_of(load_text("a.x", text, {.limits = {.file_bytes = 4000}}));
  EXPECT_EQ(error.code, Code::limit_exceeded);
  EXPECT_THAT(error.message, testing::EndsWith(std::to_string(png_text(1).size() + 5000)));
}

INSTANTIATE_TEST_SUITE_P(Untrusted, Bridged, testing::Bool());

}  // namespace
}  // namespace meshkiln::test
