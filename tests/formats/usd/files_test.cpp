#include <random>

#include "formats/usd/stages.hpp"
#include "meshkiln/save.hpp"
#include "support/scratch.hpp"
#include "support/zip.hpp"

namespace meshkiln::test {
namespace {

std::string seed(const std::string& ending) {
  return read_file(source_path("fuzz/inputs/usd/seed-stage" + ending));
}

std::string glb_of(const Model& model) {
  return std::string(as_text(value_of(to_glb(model.scene)).bytes.span()));
}

TEST(UsdFiles, BothSyntaxesGiveTheSameScene) {
  const Model text = load_text("stage.usd", seed(".usda"));
  const Model crate = load_text("stage.usd", seed("-0.11.0.usdc"));
  EXPECT_THAT(codes_of(crate.warnings), ElementsAre(Code::texture_missing));
  EXPECT_THAT(names_of(text), testing::IsSupersetOf({"Shade", "Bulb", "Top", "Cloth"}));
  EXPECT_EQ(names_of(crate), names_of(text));
  EXPECT_TRUE(glb_of(crate) == glb_of(text));
}

TEST(UsdFiles, OlderBinaryVersionsGiveTheSameScene) {
  const std::string text =
      replaced(replaced(seed(".usda"), "relocates", "# relocates"), "payload", "references");
  const std::string wanted = glb_of(load_text("stage.usd", text));
  for (const std::string version : {"0.0.1", "0.4.0", "0.7.0"}) {
    std::string ending = "-";
    const Model model = load_text("stage.usd", seed(ending.append(version).append(".usdc")));
    EXPECT_EQ(model.scene.source.version, version);
    EXPECT_TRUE(glb_of(model) == wanted) << version;
  }
}

TEST(UsdFiles, TextMayHaveCommentsEscapesAndAnyLineEnds) {
  const std::string text = layer(R"(# A comment with a " and a [
    def Mesh 'A' ( """Notes ) } """ ) { /* } */ custom string note = "a\"\x41\n"
      point3f[] points = [ (0, 0, 0), # ]
         (1e0, -0, 0), (0, +1., 0), ]; int[] faceVertexCounts = [3]; int[] faceVertexIndices = [0,1,2] })");
  for (const std::string& saved : {text, "\xEF\xBB\xBF" + replaced_all(text, "\n", "\r\n")}) {
    const Model model = load_text("a.usda", saved);
    EXPECT_EQ(node_of(model, "A").metadata.extras, R"({"note":"a\"A\u000a"})");
    EXPECT_THAT(to_vector(first_primitive(model).positions()),
                ElementsAre(Vec3{}, Vec3{1, 0, 0}, Vec3{0, 1, 0}));
  }
}

TEST(UsdFiles, TheOldestNamesOfTypesAreKnown) {
  const std::string old = replaced(replaced(triangle, "point3f", "PointFloat"), "int[] faceVertexI",
                                   "PointIndex[] faceVertexI");
  const Model model = load_stage(
      "def Mesh 'A' { Vec3d xformOp:scale = (2, 3, 4); token[] xformOpOrder = ['xformOp:scale']" +
      old + "}");
  EXPECT_THAT(world_bounds(model.scene).max, near(Vec3{2, 3, 0}));
}

TEST(UsdFiles, AFaultIsReportedWithItsPlace) {
  const Diagnostic word =
      load_error("a.usda", layer("def Mesh \"A\" {" + replaced(triangle, "(1, 0", "(1, x") + "}"));
  EXPECT_EQ(word.code, Code::syntax_error);
  EXPECT_EQ(word.where.line, 4);
  const Diagnostic cut = load_error("a.usdc", seed("-0.11.0.usdc").substr(0, 500));
  EXPECT_EQ(cut.code, Code::truncated);
  EXPECT_EQ(cut.where.offset, 500);
  EXPECT_EQ(load_error("a.usdc", seed("-0.11.0.usdc").replace(9, 1, "c")).code,
            Code::unsupported_version);
  EXPECT_EQ(load_error("a.usdz", zip_of({{"a.txt", "a"}})).code, Code::unrecognised_content);
}

TEST(UsdFiles, DamageGivesAValidSceneOrAnErrorWithItsPlace) {
  std::mt19937 random(7);
  for (const std::string& whole : {seed(".usda"), seed("-0.11.0.usdc")}) {
    for (int round = 0; round < 200; ++round) {
      std::string damaged = whole;
      const std::size_t place = 1 + random() % (whole.size() - 1);
      damaged[place] = static_cast<char>(round % 2 == 0 ? random() : '0' + random() % 10);
      if (round % 8 == 0) damaged.resize(place);
      const Result<Model> model = try_load({{"a.usd", damaged}});
      if (model || model.error().code == Code::limit_exceeded) continue;
      EXPECT_TRUE(model.error().where.line != 0 || model.error().where.offset) << model.error();
    }
  }
}

TEST(UsdFiles, APackageHoldsItsLayersAndImagesAlsoWithinAnother) {
  const std::string png = read_file(source_path("samples/kiln_bricks.png"));
  const std::string inner = zip_of(
      {{"chair.usda", layer("", "subLayers = [@parts/seat.usda@]")},
       {"parts/seat.usda", layer(R"(def Mesh "Seat" { rel material:binding = <M> )" + triangle + R"(
        def Material "M" { token outputs:surface.connect = <S.outputs:surface>
          def Shader "S" { token info:id = "UsdPreviewSurface"; color3f inputs:diffuseColor.connect = <../T.outputs:rgb> }
          def Shader "T" { token info:id = "UsdUVTexture"; asset inputs:file = @../wood.png@ } } })")},
       {"wood.png", png}});
  const std::string room = layer(R"(def "A" (references = @chair.usdz@</Seat>) {}
    def "B" (references = @chair.usdz[parts/seat.usda]@</Seat>) {})");
  for (const Files& files :
       {Files{{"room.usda", room}, {"chair.usdz", inner}},
        Files{{"room.usdz", zip_of({{"room.usda", room}, {"chair.usdz", inner}})}}}) {
    const Model model = load_files(files);
    EXPECT_THAT(model.scene.meshes, SizeIs(1));
    EXPECT_EQ(node_of(model, "A").mesh, node_of(model, "B").mesh);
    ASSERT_THAT(model.scene.images, SizeIs(1));
    EXPECT_EQ(model.scene.images[0].data.size(), png.size());
    EXPECT_EQ(model.scene.images[0].path, "");
  }
}

TEST(UsdFiles, APackageGivesEachUvTileItsImage) {
  const std::string png = read_file(source_path("samples/kiln_bricks.png"));
  const std::string stage = layer("def Mesh 'A' { rel material:binding = <M> " + triangle + R"(
    texCoord2f[] primvars:st = [(1.1, .1), (1.9, .1), (1.1, .9)] (interpolation = "vertex")
    def Material "M" { token outputs:surface.connect = <S.outputs:surface>
      def Shader "S" { token info:id = "UsdPreviewSurface"; color3f inputs:diffuseColor.connect = <../T.outputs:rgb> }
      def Shader "T" { token info:id = "UsdUVTexture"; asset inputs:file = @a.<UDIM>.png@ } } })");
  const Model model = load_text(
      "a.usdz", zip_of({{"a.usda", stage}, {"a.1001.png", png}, {"a.1002.png", png + "2"}}));
  const Scene& scene = model.scene;
  const TextureIndex texture = scene[first_primitive(model).material].textures.at(0).texture;
  EXPECT_EQ(scene[scene[texture].image].data.size(), png.size() + 1);
}

TEST(UsdFiles, ALayerOutsideTheAllowedFoldersIsRefused) {
  const Files files{{"shop/a.usda", layer("", "subLayers = [@../other/b.usda@]")},
                    {"other/b.usda", layer("def \"B\" {}")}};
  EXPECT_THAT(codes_of(load_files(files).warnings),
              ElementsAre(Code::side_file_refused, Code::empty_scene));
  EXPECT_THAT(names_of(load_files(files, {.allowed_roots = {"other"}})), ElementsAre("B"));
}

TEST(UsdFiles, AnAssetPathMayUseTheStagesVariables) {
  EXPECT_THAT(
      names_of(load_files({{"a.usda", layer("", R"(expressionVariables = { string SHOT = "b" }
    subLayers = [@`"./${SHOT}.usda"`@])")},
                           {"b.usda", layer("def \"B\" {}")}})),
      ElementsAre("B"));
}

TEST(UsdFiles, APackageThatIsReferredToHasAllItsTiles) {
  const std::string png = read_file(source_path("samples/kiln_bricks.png"));
  const std::string part = layer("def Mesh 'A' { rel material:binding = <M> " + triangle + R"(
    texCoord2f[] primvars:st = [(1.1, .1), (1.9, .1), (1.1, .9)] (interpolation = "vertex")
    def Material "M" { token outputs:surface.connect = <S.outputs:surface>
      def Shader "S" { token info:id = "UsdPreviewSurface"; color3f inputs:diffuseColor.connect = <../T.outputs:rgb> }
      def Shader "T" { token info:id = "UsdUVTexture"; asset inputs:file = @a.<UDIM>.png@ } } })");
  const auto package = [&](const std::string& mark) {
    return zip_of({{"a.usda", part}, {"a.1001.png", png}, {"a.1002.png", png + mark}});
  };
  const Model model = load_files({{"set.usda", layer(R"(
    def "P" (references = @p.usdz@</A>) {}
    def "Q" (references = @q.usdz@</A>) {}
    def "R" (references = @r.usda@</A>) {})")},
                                  {"p.usdz", package("p")},
                                  {"q.usdz", package("qq")},
                                  {"r.usda", part},
                                  {"a.1001.png", png},
                                  {"a.1002.png", png + "rrr"}});
  const Scene& scene = model.scene;
  std::vector<std::size_t> marks;
  for (const Mesh& mesh : scene.meshes) {
    const TextureIndex texture = scene[mesh.primitives.at(0).material].textures.at(0).texture;
    marks.push_back(scene[scene[texture].image].data.size() - png.size());
  }
  EXPECT_THAT(marks, ElementsAre(1, 2, 3));
}

}  // namespace
}  // namespace meshkiln::test
