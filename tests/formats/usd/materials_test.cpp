#include <cmath>

#include "formats/usd/stages.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

/// A triangle with two UV sets, whose material has a surface shader and further nodes.
Model load_shaded(const std::string& surface, const std::string& nodes = {},
                  const std::string& id = "UsdPreviewSurface") {
  static const std::string png = read_file(source_path("samples/kiln_bricks.png"));
  return load_files(
      {{"a.usda", layer(R"(def Mesh "A" { rel material:binding = </M> )" + triangle + R"(
      texCoord2f[] primvars:light = [(0, 0), (0, 0), (0, 0.25)] (interpolation = "vertex")
      texCoord2f[] primvars:st = [(0, 0), (1, 0), (0, 1)] (interpolation = "vertex") }
    def Material "M" { token outputs:surface.connect = </M/S.outputs:surface>
      def Shader "S" { token info:id = ")" +
                        id + "\"\n" + surface + "}\n" + nodes + "}")},
       {"map.png", png}});
}

std::string texture(const std::string& inputs = {}) {
  return "def Shader 'T' { token info:id = 'UsdUVTexture'; asset inputs:file = @map.png@\n" +
         inputs + "}\n";
}

TEST(UsdMaterials, ATextureTakesItsUvSetTransformWrappingAndScale) {
  const Model model =
      load_shaded("color3f inputs:diffuseColor.connect = </M/T.outputs:rgb>",
                  texture("float2 inputs:st.connect = </M/X.outputs:result>; token inputs:wrapS = "
                          "'mirror'; float4 inputs:scale = (.5, 1, 1, 1)") +
                      R"(
      string inputs:set = "light"
      def Shader "X" { token info:id = "UsdTransform2d"; float2 inputs:in.connect = </M/R.outputs:result>
        float inputs:rotation = 90; float2 inputs:scale = (2, 3); float2 inputs:translation = (10, 20) }
      def Shader "R" { token info:id = "UsdPrimvarReader_float2"; string inputs:varname.connect = </M.inputs:set> })");
  EXPECT_THAT(model.warnings, IsEmpty());
  const Material& material = model.scene.materials.at(0);
  const TextureBinding& binding = material.textures.at(0);
  EXPECT_EQ(material.base_color, (Vec4{0.5f, 1, 1, 1}));
  EXPECT_EQ(model.scene[model.scene[binding.texture].sampler].wrap_u, Wrap::mirror);
  ASSERT_EQ(binding.uv_set, 1);

  // In USD, (0, 0.25) is scaled to (0, 0.75), turned to (-0.75, 0) and moved to (9.25, 20).
  const Vec2 uv = by_corner(first_primitive(model), first_primitive(model).uvs(1)).back();
  const auto [offset, angle, scale] = binding.transform;
  const Vec2 scaled{uv.x * scale.x, uv.y * scale.y};
  const Vec2 turned{scaled.x * std::cos(angle) + scaled.y * std::sin(angle),
                    scaled.y * std::cos(angle) - scaled.x * std::sin(angle)};
  EXPECT_THAT(turned + offset, near(Vec2{9.25f, 1 - 20}));
}

TEST(UsdMaterials, ChannelsAreRepackedOnlyIfTheyLieElsewhereOrHaveABias) {
  const std::string packed =
      "float inputs:roughness.connect = </M/T.outputs:g>; float inputs:metallic.connect = "
      "</M/T.outputs:b>";
  const Scene kept = load_shaded(packed, texture("float4 inputs:scale = (1, .5, .25, 1)")).scene;
  EXPECT_FALSE(kept.textures.at(0).recipe);
  EXPECT_EQ(kept.materials.at(0).roughness, 0.5f);
  EXPECT_EQ(kept.materials.at(0).metallic, 0.25f);

  const Scene moved =
      load_shaded("float inputs:roughness.connect = </M/T.outputs:a>",
                  texture("float4 inputs:scale = (1, 1, 1, -1); float4 inputs:bias = (0, 0, 0, 1)"))
          .scene;
  EXPECT_EQ(moved.textures.at(0).recipe.value_or(TextureRecipe()).channels[1],
            (ChannelSource{ImageIndex(0), ImageChannel::alpha, -1, 1}));
  EXPECT_EQ(moved.materials.at(0).roughness, 1);
}

TEST(UsdMaterials, ANormalMapsScaleIsItsStrengthAndMayTurnItsGreen) {
  const Scene scene =
      load_shaded(
          "normal3f inputs:normal.connect = </M/T.outputs:rgb>",
          texture("float4 inputs:scale = (1, -1, 2, 1); float4 inputs:bias = (-.5, .5, -1, 0)"))
          .scene;
  const TextureBinding& binding = scene.materials.at(0).textures.at(0);
  EXPECT_EQ(binding.strength, 0.5f);
  EXPECT_EQ(scene[binding.texture].recipe.value_or(TextureRecipe()).channels[1].scale, -1);
}

TEST(UsdMaterials, OpacityBlendsUnlessItHasAThreshold) {
  const Material glass = load_shaded("float inputs:opacity = .25").scene.materials.at(0);
  EXPECT_EQ(glass.alpha_mode, AlphaMode::blend);
  EXPECT_EQ(glass.base_color, (Vec4{0.18f, 0.18f, 0.18f, 0.25f}));
  const Material leaf =
      load_shaded(
          "float inputs:opacity.connect = </M/T.outputs:a>; float inputs:opacityThreshold = .75",
          texture())
          .scene.materials.at(0);
  EXPECT_EQ(leaf.alpha_mode, AlphaMode::mask);
  EXPECT_EQ(leaf.alpha_cutoff, 0.75f);
}

TEST(UsdMaterials, MaterialXAndMdlGiveTheirPlainValuesAndMapsWithAWarning) {
  const Model standard = load_shaded(
      "color3f inputs:base_color.connect = </M/I.outputs:out>; float inputs:metalness = 1",
      "def Shader 'I' { token info:id = 'ND_image_color3'; asset inputs:file = @map.png@ }",
      "ND_standard_surface_surfaceshader");
  const Model mdl = load_shaded(
      "asset inputs:diffuse_texture = @map.png@; float inputs:metallic_constant = 1", "", "");
  for (const Model* model : {&standard, &mdl}) {
    EXPECT_THAT(codes_of(model->warnings), ElementsAre(Code::feature_approximated));
    EXPECT_EQ(model->scene.materials.at(0).metallic, 1);
    EXPECT_EQ(model->scene.materials.at(0).emissive, Vec3{});
    EXPECT_NE(model->scene.materials.at(0).texture(TextureSlot::base_color), nullptr);
  }
}

TEST(UsdMaterials, TheNearestBindingCountsUnlessAnOuterOneIsStronger) {
  const auto bound = [](const std::string& outer) {
    const Model model =
        load_stage("def Material 'Inner' {} def Material 'Outer' {} def Xform 'A' { " + outer +
                   "\n def Cube 'B' { rel material:binding = </Inner> } def Cube 'C' {} }");
    std::string names;
    for (const char* node : {"B", "C"}) {
      const MaterialIndex material = material_of(model.scene, node_of(model, node), 0);
      names += material ? model.scene[material].name : "None";
    }
    return names;
  };
  EXPECT_EQ(bound("rel material:binding = </Outer>"), "InnerOuter");
  EXPECT_EQ(bound("rel material:binding = </Outer> (bindMaterialAs = 'strongerThanDescendants')"),
            "OuterOuter");
  const std::string collection =
      "rel material:binding:collection:some = [</A.collection:some>, </Outer>]; rel "
      "collection:some:includes = </A>";
  EXPECT_EQ(bound(collection), "InnerOuter");
  EXPECT_EQ(bound(collection + "; rel collection:some:excludes = </A/C>"), "InnerDefault");
}

TEST(UsdMaterials, CopiesOfAnAssetShareItsMeshAndMaterial) {
  const Model model = load_stage(
      "class 'Part' { def Material 'M' {} def Mesh 'Shape' { rel material:binding = <../M> " +
      triangle + "} } def 'A' (references = </Part>) {} def 'B' (references = </Part>) {}");
  EXPECT_THAT(model.scene.meshes, SizeIs(1));
  EXPECT_THAT(model.scene.materials, SizeIs(1));
}

TEST(UsdMaterials, ACollectionMayBindASubset) {
  const Model model = load_stage(R"(def Xform "A" { def Material "M" {}
    rel collection:c:includes = <B/Part>
    rel material:binding:collection:c = [</A.collection:c>, <M>]
    def Mesh "B" { def GeomSubset "Part" { int[] indices = [0] })" +
                                 triangle + "} }");
  ASSERT_THAT(model.scene.materials, SizeIs(1));
  EXPECT_EQ(first_primitive(model).material, MaterialIndex(0));
}

TEST(UsdMaterials, ACollectionByPatternIsReported) {
  const Model model = load_stage(R"(def Cube "A" { def Material "M" {}
    pathExpression collection:c:membershipExpression = "//A*"
    rel material:binding:collection:c = [</A.collection:c>, <M>] })");
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::feature_dropped));
}

TEST(UsdMaterials, ALongCollectionIsReadOnce) {
  std::string members;
  std::string prims;
  for (int i = 0; i < 400; ++i) {
    members.append("<C").append(std::to_string(i)).append(">,");
    prims.append("def Cube 'C").append(std::to_string(i)).append("' {}\n");
  }
  LoadOptions options;
  options.limits.decoded_bytes = 2 << 20;
  const Model model = load_stage(
      "def 'A' { def Material 'M' {} rel material:binding:collection:c = [</A.collection:c>, <M>]\n"
      "rel collection:c:includes = [" +
          members + "]\n" + prims + "}",
      options);
  EXPECT_THAT(model.scene.materials, SizeIs(1));
}

TEST(UsdMaterials, TheIndexOfAConstantColourChoosesIt) {
  const Model model = load_stage(R"(def Cube "A" {
    color3f[] primvars:displayColor = [(1, 0, 0), (0, 1, 0)]; int[] primvars:displayColor:indices = [1]
    float[] primvars:displayOpacity = [1, 0.5]; int[] primvars:displayOpacity:indices = [1] })");
  EXPECT_EQ(model.scene.materials.at(0).base_color, (Vec4{0, 1, 0, 0.5f}));
}

TEST(UsdMaterials, AColourForEachInstanceIsReported) {
  const Model model = load_stage(R"(def PointInstancer "A" { def Cube "C" {} rel prototypes = <C>
    int[] protoIndices = [0]; point3f[] positions = [(0, 0, 0)]
    color3f[] primvars:displayColor = [(1, 0, 0)] (interpolation = "vertex") })");
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::feature_dropped));
}

}  // namespace
}  // namespace meshkiln::test
