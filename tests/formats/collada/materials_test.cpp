#include "formats/collada/documents.hpp"
#include "support/images.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

std::string material(const std::string& id, const std::string& technique,
                     const std::string& parameters = "") {
  return tag("library_effects",
             tag("effect", tag("profile_COMMON", parameters + tag("technique", technique)),
                 "id='" + id + "'")) +
         tag("library_materials",
             tag("material", "<instance_effect url='#" + id + "'/>", "id='" + id + "'"));
}

std::string draw_with(const std::string& id, const std::string& bindings = "") {
  const std::string binding =
      tag("instance_material", bindings, "symbol='slot' target='#" + id + "'");
  return tag("instance_geometry", tag("bind_material", tag("technique_common", binding)),
             "url='#shape'");
}

std::string color(const std::string& property, const std::string& numbers,
                  const std::string& attributes = "") {
  return tag(property, tag("color", numbers), attributes);
}

std::string number(const std::string& property, const std::string& value) {
  return tag(property, tag("float", value));
}

std::string extra(const std::string& contents) { return tag("extra", tag("technique", contents)); }

const std::string picture_library =
    tag("library_images", tag("image", "<init_from>my%20map.png</init_from>", "id='picture'"));
const std::string picture = "<texture texture='picture' texcoord='UV'/>";

Model load_material(const std::string& technique, const std::string& libraries = picture_library,
                    const std::string& parameters = "") {
  const std::string text =
      document(libraries + material("paint", technique, parameters) + geometry(),
               node("thing", draw_with("paint")));
  return load_files({{"model.dae", text}, {"my map.png", png_file(1, {grey(9)})}});
}

Material material_from(const std::string& technique,
                       const std::string& libraries = picture_library) {
  return load_material(technique, libraries).scene.materials.at(0);
}

float alpha_of(const std::string& properties, const std::string& tool = "") {
  const std::string asset = tag("asset", tag("contributor", tag("authoring_tool", tool)));
  return material_from(tag("phong", properties), asset).base_color.w;
}

TEST(ColladaMaterials, PhongValuesBecomeMetallicRoughness) {
  const Material m =
      material_from(tag("phong", color("emission", "0 0.5 0 1") + color("diffuse", "0,25 0,5 1 1") +
                                     color("specular", "1 1 1 1") + number("shininess", "30") +
                                     number("index_of_refraction", "1.25")));
  EXPECT_EQ(m.name, "paint");
  EXPECT_EQ(m.base_color, (Vec4{0.25, 0.5, 1, 1}));
  EXPECT_EQ(m.emissive, (Vec3{0, 0.5, 0}));
  EXPECT_FLOAT_EQ(m.roughness, 0.5f);
  EXPECT_EQ(m.metallic, 0);
  EXPECT_EQ(m.ior, 1.25f);
  EXPECT_EQ(m.alpha_mode, AlphaMode::opaque);

  EXPECT_EQ(material_from(tag("phong", color("specular", "0 0 0 1") + number("shininess", "30")))
                .roughness,
            1);
  EXPECT_EQ(material_from(tag("blinn", number("shininess", "0.25"))).roughness, 0.5f);
}

TEST(ColladaMaterials, AConstantShaderIsUnlitAndShowsItsEmission) {
  const Material m = material_from(tag("constant", color("emission", "1 0 0 1")));
  EXPECT_TRUE(m.unlit);
  EXPECT_EQ(m.base_color, (Vec4{1, 0, 0, 1}));
  EXPECT_EQ(m.emissive, Vec3{});
}

TEST(ColladaMaterials, EachTransparencyModeFollowsItsEquation) {
  const auto in_mode = [](const std::string& mode) {
    return alpha_of(color("transparent", "0.5 0.5 0.5 0.8", "opaque='" + mode + "'") +
                    number("transparency", "0.5"));
  };
  EXPECT_FLOAT_EQ(in_mode("A_ONE"), 0.4f);
  EXPECT_FLOAT_EQ(in_mode("A_ZERO"), 0.6f);
  EXPECT_FLOAT_EQ(in_mode("RGB_ZERO"), 0.75f);
  EXPECT_FLOAT_EQ(in_mode("RGB_ONE"), 0.25f);
  EXPECT_FLOAT_EQ(alpha_of(number("transparency", "0.3")), 0.3f);
}

TEST(ColladaMaterials, ExportersThatInvertTransparencyDoNotMakeModelsInvisible) {
  const std::string white = color("transparent", "1 1 1 1");
  EXPECT_FLOAT_EQ(alpha_of(white + number("transparency", "0.2"), "FBX COLLADA exporter"), 0.8f);
  const Model unknown = load_material(tag("phong", white + number("transparency", "0")));
  EXPECT_EQ(unknown.scene.materials[0].alpha_mode, AlphaMode::opaque);
  EXPECT_THAT(codes_of(unknown.warnings), ElementsAre(Code::value_repaired));
}

TEST(ColladaMaterials, AParameterCanBeSetByTheMaterial) {
  const std::string text =
      document(material("paint", tag("lambert", "<diffuse><param ref='tint'/></diffuse>"),
                        "<newparam sid='tint'><float4>1 0 0 1</float4></newparam>") +
                   geometry(),
               node("thing", draw_with("paint")));
  EXPECT_EQ(load_dae(text).scene.materials[0].base_color, (Vec4{1, 0, 0, 1}));
  const std::string set = replaced(
      text, "url='#paint'/>",
      "url='#paint'><setparam ref='tint'><float4>0 0 1 1</float4></setparam></instance_effect>");
  EXPECT_EQ(load_dae(set).scene.materials[0].base_color, (Vec4{0, 0, 1, 1}));
}

TEST(ColladaMaterials, EachInstanceBindsItsOwn) {
  const Scene scene =
      load_dae(document(material("red", "<lambert/>") + material("blue", "<lambert/>") + geometry(),
                        node("a", draw_with("red")) + node("b", draw_with("blue")) +
                            node("c", draw_shape)))
          .scene;
  const auto name_on = [&](const char* name) {
    return scene[material_of(scene, scene[node_named(scene, name)], 0)].name;
  };
  EXPECT_THAT(scene.meshes, SizeIs(1));
  EXPECT_EQ(name_on("a"), "red");
  EXPECT_EQ(name_on("b"), "blue");
  EXPECT_EQ(name_on("c"), "");
}

TEST(ColladaTextures, AnImageIsFoundThroughTheSamplerOfEitherVersion) {
  const std::string technique = tag("phong", "<diffuse><texture texture='sampler'/></diffuse>");
  const std::string settings =
      "<wrap_s>CLAMP</wrap_s><wrap_t>MIRROR</wrap_t><magfilter>NEAREST</magfilter>";
  const auto sampler = [&](const std::string& link) {
    return tag("newparam", tag("sampler2D", link + settings), "sid='sampler'");
  };
  const std::string surface =
      "<newparam sid='s'><surface><init_from>picture</init_from></surface></newparam>";
  const std::string newer =
      replaced(picture_library, "my%20map.png", "<ref>file://my%20map.png</ref>");
  for (const Model& model :
       {load_material(technique, picture_library, surface + sampler("<source>s</source>")),
        load_material(technique, newer, sampler("<instance_image url='#picture'/>"))}) {
    const Scene& scene = model.scene;
    ASSERT_THAT(scene.textures, SizeIs(1));
    EXPECT_EQ(scene[scene.textures[0].image].type, ImageType::png);
    EXPECT_EQ(scene[scene.textures[0].sampler],
              (Sampler{Wrap::clamp, Wrap::mirror, Filter::nearest}));
  }
}

TEST(ColladaTextures, AnImageMayBeEmbeddedAsHex) {
  std::string hex;
  for (const char byte : png_file(1, {grey(9)})) {
    const auto value = static_cast<unsigned char>(byte);
    hex += {"0123456789ABCDEF"[value / 16], "0123456789abcdef"[value % 16], ' '};
  }
  const Scene scene =
      load_material(tag("phong", tag("diffuse", picture)),
                    replaced(picture_library, "my%20map.png", tag("hex", hex, "format='PNG'")))
          .scene;
  EXPECT_EQ(as_text(scene.images.at(0).data.span()), png_file(1, {grey(9)}));
}

TEST(ColladaTextures, ABindingChoosesTheUvSetByTheFilesNumber) {
  const std::string triangle = tag(
      "triangles",
      corner_input + input("TEXCOORD", "uv", 0, 1) + input("TEXCOORD", "uv", 0, 2) + "<p>0 1 2</p>",
      "material='slot'");
  const auto on_set = [](const std::string& set) {
    return draw_with("paint", "<bind_vertex_input semantic='UV' input_set='" + set + "'/>");
  };
  const Scene scene =
      load_dae(document(picture_library + material("paint", tag("phong", tag("diffuse", picture))) +
                            geometry(three_points, source("uv", "0 0 1 0 0 1", "ST") + triangle),
                        node("a", on_set("1")) + node("b", on_set("2"))))
          .scene;
  ASSERT_THAT(scene.materials, SizeIs(2));
  EXPECT_EQ(scene[material_of(scene, scene.nodes[0], 0)].textures.at(0).uv_set, 0);
  EXPECT_EQ(scene[material_of(scene, scene.nodes[1], 0)].textures.at(0).uv_set, 1);
}

TEST(ColladaTextures, AColourMapThatIsAlsoTheTransparentMapBlends) {
  const Model model = load_material(
      tag("phong", tag("diffuse", picture) + tag("transparent", picture, "opaque='RGB_ZERO'")));
  EXPECT_EQ(model.scene.materials[0].alpha_mode, AlphaMode::blend);
  EXPECT_FALSE(model.scene.textures.at(0).recipe);
}

TEST(ColladaExtras, BumpMapsPlacementAndDoubleSidedAreRead) {
  const std::string tiled =
      tag("texture", extra("<repeatU>3</repeatU><amount>0.5</amount>"), "texture='picture'");
  const Model model =
      load_material("<phong/>" + extra(tag("bump", tiled) + "<double_sided>1</double_sided>"));
  const Material& m = model.scene.materials[0];
  EXPECT_TRUE(m.double_sided);
  ASSERT_NE(m.texture(TextureSlot::normal), nullptr);
  EXPECT_EQ(m.textures[0].transform, (UvTransform{.scale = {3, 1}}));
  EXPECT_EQ(m.textures[0].strength, 0.5f);
  EXPECT_TRUE(model.scene.textures[0].recipe);

  const Model normal =
      load_material("<phong/>" + extra(tag("bump", picture, "bumptype='NORMALMAP'")));
  EXPECT_FALSE(normal.scene.textures.at(0).recipe);
}

TEST(ColladaExtras, ADoubleSidedGeometryMakesItsMaterialSo) {
  const std::string text =
      document(material("paint", "<phong/>") + geometry(), node("thing", draw_with("paint")));
  EXPECT_FALSE(load_dae(text).scene.materials.at(0).double_sided);
  const std::string both =
      replaced(text, "</mesh>", "</mesh>" + extra("<double_sided>true</double_sided>"));
  EXPECT_TRUE(load_dae(both).scene.materials.at(0).double_sided);
  EXPECT_THAT(load_dae(both, {.materials = false}).scene.materials, IsEmpty());
}

std::string written_by(const std::string& tool) {
  return tag("asset", tag("contributor", tag("authoring_tool", tool)));
}

TEST(ColladaMaterials, SketchUpsColoursAreSrgb) {
  const std::string paint = tag("lambert", color("diffuse", "0.5 1 0 1"));
  EXPECT_THAT(material_from(paint, written_by("SketchUp 17.3.116")).base_color,
              near(Vec4{0.214041f, 1, 0, 1}));
  EXPECT_EQ(material_from(paint, written_by("Blender 3.4.1")).base_color.x, 0.5f);
}

TEST(ColladaMaterials, BlendersReflectivityIsMetalnessOnlyWithNodes) {
  const std::string blender = written_by("Blender 3.4.1");
  const std::string half = number("reflectivity", "0.5");
  const Material nodeless = material_from(tag("lambert", half), blender);
  EXPECT_EQ((Vec2{nodeless.metallic, nodeless.roughness}), (Vec2{0, 0.5f}));
  const std::string principled = tag("lambert", half + number("index_of_refraction", "1.45"));
  EXPECT_EQ(material_from(principled, blender).metallic, 0.5f);
}

TEST(ColladaMaterials, AModelThatWouldBeInvisibleIsOpaqueWhateverItsMode) {
  const Model model = load_material(
      tag("phong", color("transparent", "1 1 1 1", "opaque='A_ONE'") + number("transparency", "0")),
      material("unused", "<phong/>"));
  EXPECT_EQ(model.scene.materials.at(0).base_color.w, 1);
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::value_repaired));
}

TEST(ColladaTextures, TheTransparencyMultipliesItsMap) {
  const Material m =
      material_from(tag("phong", tag("transparent", picture) + number("transparency", "0.5")));
  EXPECT_EQ(m.base_color.w, 0.5f);
  EXPECT_THAT(m.textures, SizeIs(1));
}

TEST(ColladaTextures, TheFirstLayerThatResolvesIsUsedAndOtherMapsAreReported) {
  const std::string gone = "<texture texture='gone'/>";
  const Model model =
      load_material(tag("phong", tag("diffuse", gone + picture) + tag("ambient", picture)) +
                        extra(tag("specularLevel", gone)),
                    picture_library + tag("library_images",
                                          tag("image", tag("init_from", "gone.png"), "id='gone'")));
  EXPECT_EQ(model.scene.images.at(0).path, "my map.png");
  EXPECT_THAT(codes_of(model.warnings),
              ElementsAre(Code::feature_dropped, Code::feature_dropped, Code::missing_uv_set));
}

TEST(ColladaLights, BlendersAreInWatts) {
  const auto intensity_of = [](const std::string& kind, const std::string& rgb) {
    const std::string light =
        tag("light", tag("technique_common", tag(kind, tag("color", rgb))), "id='lamp'");
    return load_dae(document(written_by("Blender 3.4.1") + tag("library_lights", light),
                             node("lamp", "<instance_light url='#lamp'/>")))
        .scene.lights.at(0)
        .intensity;
  };
  EXPECT_NEAR(intensity_of("point", "1000 500 250"), 54351.4, 0.1);
  EXPECT_FLOAT_EQ(intensity_of("directional", "3 3 3"), 2049);
}

}  // namespace
}  // namespace meshkiln::test
