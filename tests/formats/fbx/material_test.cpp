#include <algorithm>

#include "binary_writer.hpp"
#include "codecs/pixels.hpp"
#include "fixture.hpp"

namespace meshkiln::test {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;
using testing::FloatEq;
using testing::IsEmpty;
using testing::SizeIs;

std::string png(std::uint8_t grey) {
  Pixels pixels({1, 1});
  std::ranges::fill(pixels.rgba, grey);
  return std::string(as_text(encode_png(pixels).span()));
}

/// A triangle with two UV sets and one material, beside the images a.png and maps/b.png.
struct Dressed : Fbx {
  explicit Dressed(const std::string& properties, const std::string& shading = "phong") {
    const std::string uvs = array("UV", "0,0");
    const std::string sets = element("UV", "AllSame", "Direct", uvs) +
                             element("UV", "AllSame", "Direct", "Name: \"detail\"\n" + uvs);
    material = add("Material", "Paint", "", properties, "ShadingModel: \"" + shading + "\"\n",
                   mesh("A", triangle() + sets));
  }

  int texture(const std::string& path, const std::string& properties = "") {
    return add("Texture", "", "", properties, "RelativeFilename: \"" + path + "\"\n");
  }
  void map(const std::string& input, const std::string& path, const std::string& properties = "") {
    connect(texture(path, properties), material, input);
  }

  /// Loads, and returns the material.
  const Material& read() {
    model = load_files({{"a.fbx", text()}, {"a.png", png(1)}, {"maps/b.png", png(2)}});
    return model.scene.materials.at(0);
  }

  /// Of the last `read`.
  [[nodiscard]] const Texture& texture_in(TextureSlot slot) const {
    const TextureBinding* binding = model.scene.materials[0].texture(slot);
    if (binding == nullptr) end_test("the slot is empty");
    return model.scene[binding->texture];
  }
  [[nodiscard]] std::string path_in(TextureSlot slot) const {
    return model.scene[texture_in(slot).image].path;
  }

  int material = 0;
  Model model;
};

/// Names and values, with a vendor's prefix.
std::string inputs(const std::string& prefix,
                   const std::vector<std::pair<std::string, std::string>>& values) {
  std::string text;
  for (const auto& [name, value] : values) text += property(prefix + name, value);
  return text;
}

TEST(FbxMaterials, PhongIsColourTimesFactorWithItsExponentAsRoughness) {
  const std::string values = inputs("", {{"DiffuseColor", "1,0.5,0"},
                                         {"DiffuseFactor", "0.5"},
                                         {"ShininessExponent", "30"},
                                         {"EmissiveColor", "1,0,0"},
                                         {"EmissiveFactor", "4"},
                                         {"TransparentColor", "1,1,1"},
                                         {"TransparencyFactor", "0.25"}});
  Dressed file(values);

  const Material& phong = file.read();
  EXPECT_EQ(phong.name, "Paint");
  EXPECT_EQ(phong.base_color, (Vec4{0.5f, 0.25f, 0, 0.75f}));
  EXPECT_EQ(phong.alpha_mode, AlphaMode::blend);
  EXPECT_EQ(phong.emissive * phong.emissive_strength, (Vec3{4, 0, 0}));
  EXPECT_EQ(phong.metallic, 0);
  EXPECT_THAT(phong.roughness, FloatEq(0.5f));
  EXPECT_EQ(Dressed(values, "lambert").read().roughness, 1);
  EXPECT_THAT(file.load({.materials = false}).scene.materials, IsEmpty());
}

TEST(FbxMaterials, BlenderLeavesAFullMetalToTheTemplate) {
  Dressed file(inputs("", {{"Shininess", "49"}}));
  file.header = "Creator: \"Blender (stable FBX IO) - 3.4.1\"\n";
  file.definitions =
      "ObjectType: \"Material\" { PropertyTemplate: \"FbxSurfacePhong\" { Properties70: {\n" +
      inputs("", {{"ReflectionFactor", "1"}}) + "} } }\n";
  EXPECT_EQ(file.read().metallic, 1);
}

TEST(FbxMaterials, BlendersPhongHoldsMetalnessAndRoughness) {
  Dressed file(inputs("", {{"Shininess", "49"}, {"ReflectionFactor", "0.8"}, {"Opacity", "0.5"}}));
  file.header = "Creator: \"Blender (stable FBX IO) - 4.0.2 - 5.8.13\"\n";

  const Material material = file.read();
  EXPECT_THAT((Vec3{material.metallic, material.roughness, material.base_color.w}),
              near(Vec3{0.8f, 0.3f, 0.5f}));

  file.map("ShininessExponent", "a.png");
  EXPECT_EQ(file.read().roughness, 1);
  EXPECT_EQ(file.texture_in(TextureSlot::metallic_roughness).recipe.value().channels[1].scale, 1);
}

TEST(FbxMaterials, VendorShadersGiveTheirOwnValues) {
  const std::string max = "3dsMax|Parameters|";
  const std::string pbr = "3dsMax|main|";
  const std::string half = "0.4,0.2,0.1";
  const std::string full = "0.8,0.4,0.2";
  for (const std::string& shader : {
           inputs("Maya|", {{"base", "0.5"},
                            {"baseColor", full},
                            {"metalness", "0.6"},
                            {"specularRoughness", "0.25"}}),
           inputs("Maya|", {{"baseWeight", "0.5"},
                            {"baseColor", full},
                            {"baseMetalness", "0.6"},
                            {"specularRoughness", "0.25"}}),
           inputs("Maya|", {{"use_color_map", "0"},
                            {"base_color", half},
                            {"metallic", "0.6"},
                            {"roughness", "0.25"}}),
           inputs(max, {{"base_weight", "0.5"},
                        {"base_color", full},
                        {"base_metalness", "0.6"},
                        {"specular_roughness", "0.25"}}),
           inputs(max, {{"base_weight", "0.5"},
                        {"base_color", full},
                        {"metalness", "0.6"},
                        {"roughness", "0.75"},
                        {"roughness_inv", "1"}}),
           inputs(pbr, {{"norm_map", ""},
                        {"baseColor", half},
                        {"metalness", "0.6"},
                        {"roughness", "0.25"},
                        {"useGlossiness", "2"}}),
           inputs(pbr, {{"norm_map", ""},
                        {"baseColor", half},
                        {"metalness", "0.6"},
                        {"roughness", "0.75"},
                        {"useGlossiness", "1"}}),
           inputs(pbr, {{"ambientOcclusion", "1"},
                        {"baseColor", half},
                        {"metalness", "0.6"},
                        {"roughness", "0.25"}}),
       }) {
    const Material material = Dressed(property("DiffuseColor", "1,1,1") + shader).read();
    EXPECT_THAT(material.base_color, near(Vec4{0.4f, 0.2f, 0.1f, 1})) << shader;
    EXPECT_THAT((Vec2{material.metallic, material.roughness}), near(Vec2{0.6f, 0.25f})) << shader;
  }
}

TEST(FbxMaterials, StandardSurfaceKeepsItsLayers) {
  const Material material = Dressed(inputs("Maya|", {{"specularRoughness", "0"},
                                                     {"specularIOR", "1.25"},
                                                     {"coat", "0.5"},
                                                     {"coatRoughness", "0.125"},
                                                     {"sheen", "0.5"},
                                                     {"sheenColor", "1,0,0"},
                                                     {"transmission", "0.75"}}))
                                .read();

  EXPECT_EQ(
      (Vec4{material.ior, material.clearcoat, material.clearcoat_roughness, material.transmission}),
      (Vec4{1.25f, 0.5f, 0.125f, 0.75f}));
  EXPECT_EQ(material.sheen_color, (Vec3{0.5f, 0, 0}));
}

TEST(FbxTextures, AMapTakesTheValuesPlaceUnlessItIsSwitchedOff) {
  const std::string max = "3dsMax|Parameters|";
  Dressed file(inputs(max, {{"base_weight", "0.5"},
                            {"base_color", "0,0,0"},
                            {"roughness", "0"},
                            {"roughness_inv", "1"},
                            {"metalness_map_on", "0"}}));
  file.map(max + "base_color_map", "a.png");
  file.map(max + "roughness_map", "maps\\b.png");
  file.map(max + "metalness_map", "a.png");

  const Material& material = file.read();
  EXPECT_EQ(material.base_color, (Vec4{0.5f, 0.5f, 0.5f, 1}));
  EXPECT_EQ((Vec2{material.metallic, material.roughness}), (Vec2{0, 1}));
  EXPECT_EQ(file.texture_in(TextureSlot::metallic_roughness).recipe.value().channels[1].scale, -1);
  EXPECT_THAT(file.model.warnings, IsEmpty());
}

TEST(FbxTextures, EachSlotResolvesOnItsOwn) {
  Dressed file("");
  file.map("DiffuseColor", "gone.png");
  file.connect(file.add("Texture", "", "", "", "FileName: \"C:\\work\\maps\\b.png\"\n"),
               file.material, "NormalMap");

  file.read();
  EXPECT_EQ(file.path_in(TextureSlot::normal), "maps/b.png");
  ASSERT_THAT(file.model.warnings, SizeIs(1));
  EXPECT_EQ(detail_of<TextureMissing>(file.model.warnings[0]).path, "gone.png");
}

TEST(FbxTextures, PlacementComesOverInCanonicalUvs) {
  Dressed file("");
  file.map("DiffuseColor", "a.png",
           inputs("", {{"Translation", "0.25,0.5,0"}, {"Scaling", "2,4,1"}, {"WrapModeV", "1"}}) +
               "P: \"UVSet\", \"KString\", \"\", \"\", \"detail\"\n");

  const TextureBinding binding = file.read().textures.at(0);
  EXPECT_EQ(binding.uv_set, 1);
  EXPECT_EQ(binding.transform, (UvTransform{.offset = {0.25f, -3.5f}, .scale = {2, 4}}));
  const Sampler& sampler = file.model.scene[file.texture_in(TextureSlot::base_color).sampler];
  EXPECT_THAT((std::array{sampler.wrap_u, sampler.wrap_v}), ElementsAre(Wrap::repeat, Wrap::clamp));
}

TEST(FbxTextures, ALayeredTextureGivesItsFirstLayerEvenThroughACycle) {
  Dressed file("");
  const int layers = file.add("LayeredTexture", "", "", "");
  file.connect(layers, file.material, "DiffuseColor");
  file.connect(file.texture("maps/b.png"), layers);
  file.connect(file.texture("a.png"), layers);
  const int loop = file.texture("");
  file.connect(loop, loop);
  file.connect(loop, file.material, "NormalMap");

  file.read();
  EXPECT_EQ(file.path_in(TextureSlot::base_color), "maps/b.png");
  EXPECT_THAT(codes_of(file.model.warnings),
              ElementsAre(Code::feature_approximated, Code::feature_dropped));
}

TEST(FbxTextures, TextEmbedsAnImageOnceInPiecesOfBase64) {
  Dressed file("");
  const std::string path = "RelativeFilename: \"lost.gif\"\n";
  file.add("Video", "", "Clip", "", path + "Content: ,\n\"Rw==\",\n\"SUY4OWE=\"\n");
  const int texture = file.texture("lost.gif");
  file.add("Video", "", "Clip", "", path + "Content: \n", texture);
  file.connect(texture, file.material, "DiffuseColor");

  file.read();
  ASSERT_THAT(file.model.scene.images, SizeIs(1));
  EXPECT_EQ(as_text(file.model.scene.images[0].data.span()), "GIF89a");
}

TEST(FbxTextures, BinaryEmbedsAnImageAsItIs) {
  BinaryWriter out({});
  out.begin("Objects").begin("Material").id(1).text("M\0\1Material"sv).text("").end();
  out.begin("Texture").id(2).text("T\0\1Texture"sv).text("").end();
  out.begin("Video").id(3).text("V\0\1Video"sv).text("Clip");
  out.begin("Content").text(png(9), 'R').end().end().end().begin("Connections");
  out.begin("C").text("OO").id(3).id(2).end();
  out.begin("C").text("OP").id(2).id(1).text("NormalMap").end().end();

  const Scene scene = load_text("a.fbx", out.finish()).scene;
  EXPECT_EQ(scene.materials.at(0).textures.at(0).slot, TextureSlot::normal);
  EXPECT_EQ(as_text(scene.images.at(0).data.span()), png(9));
}

TEST(FbxTextures, Version6KeepsAUvSetWithTheInputThatSamplesIt) {
  const auto set = [](const std::string& kind, const std::string& name, const std::string& uv) {
    return element(kind, "AllSame", "Direct", "Name: \"" + name + "\" UV: " + uv + "\n");
  };
  const std::string text = old_fbx(
      R"(Model: "Model::A", "Mesh" { Vertices: 0,0,0,1,0,0,0,1,0  PolygonVertexIndex: 0,1,-3
           LayerElementEmissive_Textures: 0 { TextureId: 0 } )" +
          set("UV", "paint", "0,0") + set("BumpUV", "paint", "0,0") +
          set("EmissiveUV", "glow", "1,1") + R"( }
         Material: "Material::Lamp", "" { }
         Texture: "Texture::Glow", "" {
           FileName: "a.png"  Properties60: { Property: "UVSet", "KString", "", "glow" }
         })",
      R"(Connect: "OO", "Material::Lamp", "Model::A"  Connect: "OO", "Texture::Glow", "Model::A")");

  const Model model = load_files({{"a.fbx", text}, {"a.png", png(1)}});
  EXPECT_EQ(
      std::ranges::count(first_primitive(model).attributes, Semantic::uv, &Attribute::semantic), 2);
  EXPECT_EQ(model.scene.materials.at(0).textures.at(0).uv_set, 1U);
}

TEST(FbxTextures, AMapThatNoSlotTakesIsAWarning) {
  Dressed file("");
  file.map("DisplacementColor", "a.png");
  const int shared = file.texture("maps/b.png");
  file.connect(shared, file.material, "DiffuseColor");
  file.connect(shared, file.material, "AmbientColor");

  EXPECT_THAT(file.read().textures, SizeIs(1));
  ASSERT_THAT(file.model.warnings, SizeIs(1));
  EXPECT_THAT(file.model.warnings[0].message, testing::HasSubstr("DisplacementColor"));
}

TEST(FbxTextures, Version6LaysTexturesOnPolygons) {
  const std::string text = old_fbx(R"(
      Model: "Model::A", "Mesh" {
        Vertices: 0,0,0,1,0,0,0,1,0,0,0,1
        PolygonVertexIndex: 0,1,-3,0,2,-4
        LayerElementMaterial: 0 { MappingInformationType: "ByPolygon" Materials: 0,1 }
        LayerElementTexture: 0 { MappingInformationType: "ByPolygon" TextureId: -1,0 }
      }
      Material: "Material::Plain", "" { }
      Material: "Material::Wood", "" { }
      Texture: "Texture::Grain", "" { FileName: "a.png" })",
                                   R"(
      Connect: "OO", "Material::Plain", "Model::A"
      Connect: "OO", "Material::Wood", "Model::A"
      Connect: "OO", "Texture::Grain", "Model::A")");

  const Scene scene = load_files({{"a.fbx", text}, {"a.png", png(1)}}).scene;
  EXPECT_THAT(scene.materials.at(0).textures, IsEmpty());
  EXPECT_EQ(scene.materials.at(1).textures.at(0).slot, TextureSlot::base_color);
}

TEST(FbxTextures, ALayeredTextureSkipsLayersWhoseImageIsGone) {
  Dressed file("");
  const int layers = file.add("LayeredTexture", "", "", "");
  file.connect(layers, file.material, "DiffuseColor");
  file.connect(file.texture("gone.png"), layers);
  file.read();
  EXPECT_THAT(codes_of(file.model.warnings), ElementsAre(Code::texture_missing));

  file.connect(file.texture("a.png"), layers);
  file.map("NormalMap", "lost.png");
  file.map("NormalMap", "maps/b.png");
  file.read();
  EXPECT_EQ(file.path_in(TextureSlot::base_color), "a.png");
  EXPECT_EQ(file.path_in(TextureSlot::normal), "maps/b.png");
  EXPECT_THAT(codes_of(file.model.warnings),
              testing::UnorderedElementsAre(Code::feature_approximated, Code::feature_dropped));
}

TEST(FbxTextures, Version6SkipsLayersWhoseImageIsGoneToo) {
  const std::string text = old_fbx(R"(
      Model: "Model::A", "Mesh" {
        Vertices: 0,0,0,1,0,0,0,1,0
        PolygonVertexIndex: 0,1,-3
        LayerElementTexture: 0 { TextureId: 0 }
        LayerElementTexture: 1 { TextureId: 1 }
      }
      Material: "Material::Wood", "" { }
      Texture: "Texture::Lost", "" { FileName: "gone.png" }
      Texture: "Texture::Grain", "" { FileName: "a.png" })",
                                   R"(
      Connect: "OO", "Material::Wood", "Model::A"
      Connect: "OO", "Texture::Lost", "Model::A"
      Connect: "OO", "Texture::Grain", "Model::A")");

  const Scene scene = load_files({{"a.fbx", text}, {"a.png", png(1)}}).scene;
  ASSERT_THAT(scene.images, SizeIs(1));
  EXPECT_EQ(scene.images[0].path, "a.png");
}

TEST(FbxTextures, AHardwareShadersMapsAreKnownByTheirNames) {
  Dressed file(inputs("Maya|", {{"g_bDoubleSided", "1"},
                                {"UseDiffuseTextureAlpha", "1"},
                                {"UseEmissiveTexture", "0"}}),
               "unknown");
  file.map("Maya|DiffuseTexture", "a.png");
  file.map("Maya|g_NormalMap", "maps/b.png");
  file.map("Maya|EmissiveTexture", "off.png");
  file.map("Maya|FalloffTexture", "ramp.png");

  const Material& material = file.read();
  EXPECT_THAT(material.textures, SizeIs(2));
  EXPECT_EQ(file.path_in(TextureSlot::base_color), "a.png");
  EXPECT_EQ(file.path_in(TextureSlot::normal), "maps/b.png");
  EXPECT_EQ(material.base_color, (Vec4{1, 1, 1, 1}));
  EXPECT_EQ(material.alpha_mode, AlphaMode::blend);
  EXPECT_TRUE(material.double_sided);
  ASSERT_THAT(file.model.warnings, SizeIs(1));
  EXPECT_THAT(file.model.warnings[0].message, testing::HasSubstr("Maya|FalloffTexture"));
}

TEST(FbxTextures, AVendorsMapThatNoSlotTakesIsAWarningUnlessItsImageIsUsed) {
  Dressed file(property("Maya|specularRoughness", "0"));
  file.map("Maya|baseColor", "a.png");
  file.map("DiffuseColor", "a.png");
  file.map("Maya|subsurfaceColor", "maps/b.png");

  file.read();
  ASSERT_THAT(file.model.warnings, SizeIs(1));
  EXPECT_THAT(file.model.warnings[0].message, testing::HasSubstr("subsurfaceColor"));
}

TEST(FbxMaterials, GlassTakesItsTransmissionColour) {
  const std::string tint = "0.2,0.9,0.4";
  for (const std::string& shader : {
           inputs("Maya|", {{"specularRoughness", "0"},
                            {"base", "0"},
                            {"transmission", "1"},
                            {"transmissionColor", tint}}),
           inputs("Maya|", {{"baseMetalness", "0"},
                            {"baseWeight", "0"},
                            {"transmissionWeight", "1"},
                            {"transmissionColor", tint}}),
           inputs("3dsMax|Parameters|", {{"base_weight", "1"},
                                         {"base_color", "0.5,0.5,0.5"},
                                         {"transparency", "1"},
                                         {"trans_color", tint}}),
       }) {
    const Material material = Dressed(shader).read();
    EXPECT_THAT(material.base_color, near(Vec4{0.2f, 0.9f, 0.4f, 1})) << shader;
    EXPECT_EQ(material.transmission, 1);
  }
}

TEST(FbxMaterials, ABareTransparencyFactorCountsUnlessItIsMayasOne) {
  EXPECT_FLOAT_EQ(Dressed(property("TransparencyFactor", "0.6")).read().base_color.w, 0.4f);
  EXPECT_EQ(Dressed(property("TransparencyFactor", "1")).read().base_color.w, 1);
  const std::string black = property("TransparentColor", "0,0,0");
  EXPECT_EQ(Dressed(black + property("TransparencyFactor", "0.6")).read().base_color.w, 1);
}

TEST(FbxMaterials, AModelThatWouldBeInvisibleIsOpaque) {
  Dressed file(property("Opacity", "0"));
  EXPECT_EQ(file.read().base_color.w, 1);
  EXPECT_THAT(codes_of(file.model.warnings), ElementsAre(Code::value_repaired));
}

TEST(FbxMaterials, SketchUpsColoursAreSrgb) {
  Dressed file(property("DiffuseColor", "0.5,1,0"));
  file.header = "Creator: \"SketchUp\"\n";
  EXPECT_THAT(file.read().base_color, near(Vec4{0.214041f, 1, 0, 1}));
}

const std::string by_blender = "Creator: \"Blender (stable FBX IO) - 3.4.1\"\n";

TEST(FbxMaterials, AnOpacityMapMultipliesTheOpacityExceptInBlender) {
  Dressed file(property("Opacity", "0.5"));
  file.map("TransparencyFactor", "a.png");
  EXPECT_EQ(file.read().base_color.w, 0.5f);
  file.header = by_blender;
  EXPECT_EQ(file.read().base_color.w, 1);
}

TEST(FbxFromBlender, AMappingsScaleIsInvertedAndItsAngleInNegatedRadians) {
  Dressed file("");
  file.header = by_blender;
  file.map(
      "DiffuseColor", "a.png",
      inputs("",
             {{"Translation", "0.25,0.1,0"}, {"Rotation", "0,0,-0.5"}, {"Scaling", "0.25,0.5,1"}}));

  const UvTransform transform = file.read().textures.at(0).transform;
  EXPECT_EQ(transform.scale, (Vec2{4, 2}));
  EXPECT_EQ(transform.rotation, 0.5f);
  EXPECT_THAT(transform.offset, near(Vec2{-0.708851f, -0.855165f}));
}

TEST(FbxFromBlender, TheSpecularFactorIsAQuarterByDefault) {
  const auto reflectance = [](const std::string& factor) {
    Dressed file(property("SpecularFactor", factor));
    file.header = by_blender;
    const Material& material = file.read();
    return Vec2{material.specular, material.specular_color.x};
  };
  EXPECT_EQ(reflectance("0"), (Vec2{0, 1}));
  EXPECT_EQ(reflectance("0.25"), (Vec2{1, 1}));
  EXPECT_EQ(reflectance("0.5"), (Vec2{1, 2}));
}

TEST(FbxFromBlender, AMapOfTheEmissionsStrengthKeepsItsColour) {
  Dressed file(property("EmissiveColor", "1,0,0"));
  file.header = by_blender;
  file.map("EmissiveFactor", "a.png");
  EXPECT_EQ(file.read().emissive, (Vec3{1, 0, 0}));
}

TEST(FbxFromBlender, LightsAreInWattsFrom280On) {
  Fbx file;
  file.add("NodeAttribute", "", "Light", property("Intensity", "100000"), "", file.model("Bulb"));
  file.add("NodeAttribute", "", "Light", inputs("", {{"Intensity", "300"}, {"LightType", "1"}}), "",
           file.model("Sun"));
  file.header = by_blender;
  const Scene scene = file.load().scene;
  EXPECT_NEAR(scene.lights.at(0).intensity, 54351.4, 0.1);
  EXPECT_FLOAT_EQ(scene.lights.at(1).intensity, 2049);

  file.header = "Creator: \"Blender (stable FBX IO) - 2.79 (sub 0)\"\n";
  EXPECT_EQ(file.load().scene.lights.at(1).intensity, 3);
}

TEST(FbxFromBlender, AHiddenParentHidesOnlyItself) {
  Fbx file;
  const std::string hidden = property("Visibility", "0");
  const int cage = file.mesh("Cage", triangle(), hidden, file.model("Rig", hidden));
  file.add("Material", "Wire", "", "", "", cage);
  file.mesh("Bird", triangle(), "", cage);
  file.mesh("Spare", triangle(), hidden);
  const auto hidden_in = [](const Scene& scene) {
    std::vector<std::string> names;
    for (const Node& node : scene.nodes) {
      if (!node.visible) names.push_back(node.name);
    }
    return names;
  };
  EXPECT_THAT(hidden_in(file.load().scene), ElementsAre("Rig", "Cage", "Spare"));

  file.header = by_blender;
  const Scene scene = file.load().scene;
  EXPECT_THAT(hidden_in(scene), ElementsAre("Spare", "Cage.geometry"));
  EXPECT_FALSE(scene[node_named(scene, "Cage")].mesh);
  EXPECT_EQ(scene[material_of(scene, scene[node_named(scene, "Cage.geometry")], 0)].name, "Wire");
}

}  // namespace
}  // namespace meshkiln::test
