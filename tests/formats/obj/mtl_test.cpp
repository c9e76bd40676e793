#include <cmath>

#include "support/images.hpp"
#include "support/models.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

const std::string vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n";
const std::string face = "f 1/1 2/1 3/1\n";
const std::string png = png_file(1, {grey(128)});

/// A model whose one material, "m", has these statements.
Model with_statements(const std::string& statements, const std::string& header = "") {
  return load_files({{"model.obj", "mtllib model.mtl\n" + vertices + "usemtl m\n" + face},
                     {"model.mtl", header + "newmtl m\n" + statements},
                     {"a.png", png},
                     {"my map 2.png", png}});
}

Material material_with(const std::string& statements, const std::string& header = "") {
  const Model model = with_statements(statements, header);
  EXPECT_THAT(model.warnings, IsEmpty());
  return model.scene.materials.at(0);
}

std::vector<TextureSlot> slots_of(const Material& material) {
  std::vector<TextureSlot> slots;
  for (const TextureBinding& binding : material.textures) slots.push_back(binding.slot);
  return slots;
}

TEST(MtlLibraries, MaterialsAreNumberedByFirstUseAcrossLibraries) {
  const Model model =
      load_files({{"model.obj",
                   vertices + "usemtl Material #25\n" + face +
                       "mtllib warm tones.mtl cool.mtl\nusemtl unused\nusemtl rust #old\n" + face +
                       "mtllib MORE.mtl\nusemtl sky\n" + face + "usemtl Material #25\n" + face},
                  {"warm tones.mtl", "newmtl rust\nKd 1 0 0\nnewmtl unused\n"},
                  {"cool.mtl", "newmtl Material #25\nKd 0 1 0\nnewmtl rust\nKd 0 0 0\n"},
                  {"more.mtl", "\xEF\xBB\xBFnewmtl sky\rKd 0 0 \\\r1\r"}});
  EXPECT_THAT(model.warnings, IsEmpty());
  std::vector<std::pair<std::string, Vec4>> found;
  for (const Material& material : model.scene.materials)
    found.emplace_back(material.name, material.base_color);
  EXPECT_THAT(found, ElementsAre(testing::Pair("Material #25", Vec4{0, 1, 0, 1}),
                                 testing::Pair("rust", Vec4{1, 0, 0, 1}),
                                 testing::Pair("sky", Vec4{0, 0, 1, 1})));
  ASSERT_THAT(model.scene.meshes.at(0).primitives, SizeIs(3));
  EXPECT_EQ(first_primitive(model).triangle_count(), 2);
}

TEST(MtlLibraries, AMissingLibraryOrMaterialIsAWarningAndTheNameSurvives) {
  const std::string obj = "mtllib gone.mtl\n" + vertices + "usemtl m\n" + face;
  const Model no_library = load_text("model.obj", obj);
  ASSERT_THAT(no_library.warnings, SizeIs(1));
  EXPECT_EQ(detail_of<MaterialLibraryMissing>(no_library.warnings[0]).path, "gone.mtl");
  EXPECT_EQ(no_library.scene.materials.at(0).name, "m");
  EXPECT_EQ(no_library.scene.materials.at(0).metallic, 0);

  const Model no_material = load_files({{"model.obj", obj}, {"gone.mtl", "newmtl other\n"}});
  EXPECT_EQ(detail_of<MaterialMissing>(no_material.warnings.at(0)).material, "m");
  EXPECT_EQ(no_material.warnings.at(0).where.line, 6);
}

TEST(MtlLibraries, ALibraryRenamedWithItsModelIsFound) {
  const Model model = load_files({{"new.obj", "mtllib old.mtl\n" + vertices + "usemtl m\n" + face},
                                  {"new.mtl", "newmtl m\nKd 0.5\n"}});
  EXPECT_EQ(model.scene.materials.at(0).base_color, (Vec4{0.5f, 0.5f, 0.5f, 1}));
}

TEST(MtlLibraries, NoneIsOpenedWhenMaterialsAreNotWanted) {
  const Model model = load_text("model.obj", "mtllib gone.mtl\n" + vertices + "usemtl m\n" + face,
                                {.materials = false});
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_THAT(model.scene.materials, IsEmpty());
}

TEST(MtlValues, DissolveWinsOverTransparencyAndOnlyAlphaBelowOneBlends) {
  EXPECT_EQ(material_with("Tr 0.75\n").base_color.w, 0.25f);
  EXPECT_EQ(material_with("Tr 0.75\n").alpha_mode, AlphaMode::blend);
  EXPECT_EQ(material_with("d 1\nTr 1\n").alpha_mode, AlphaMode::opaque);
}

TEST(MtlValues, FullTransparencyAloneIsMeshLabsOpaque) {
  const Model model = with_statements("Tr 1.000000\n");
  EXPECT_EQ(model.scene.materials.at(0).base_color.w, 1);
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::value_repaired));
}

TEST(MtlValues, ASecondDefinitionInOneLibraryAmendsTheFirst) {
  EXPECT_EQ(material_with("Kd 1 0 0\nd 0.5\nnewmtl m\nKd 0 1 0\n").base_color,
            (Vec4{0, 1, 0, 0.5f}));
}

TEST(MtlValues, PbrStatementsAreKeptAndWinOverTheExponent) {
  const Material material = material_with(
      "Ns 30\nPr 0,5\nPm 0.25 # metal\nPs 0.1\nPc 0.7\nPcr 0.2\nNi 1.33\nKe 1 0.5 0\n");
  EXPECT_EQ(material.roughness, 0.5f);
  EXPECT_EQ(material.metallic, 0.25f);
  EXPECT_EQ(material.sheen_color, (Vec3{0.1f, 0.1f, 0.1f}));
  EXPECT_EQ(material.clearcoat, 0.7f);
  EXPECT_EQ(material.clearcoat_roughness, 0.2f);
  EXPECT_EQ(material.ior, 1.33f);
  EXPECT_EQ(material.emissive, (Vec3{1, 0.5f, 0}));
}

TEST(MtlValues, TheExponentFollowsWhoWroteIt) {
  EXPECT_FLOAT_EQ(material_with("Ns 30\n").roughness, 0.5f);
  EXPECT_FLOAT_EQ(material_with("Ns 250\n", "# Blender 3.4.1 MTL File: 'None'\n").roughness, 0.5f);

  const auto roughness_from = [](const std::string& version, const std::string& exponent) {
    const Model model =
        load_files({{"a.obj", "# Blender " + version + " OBJ File\nmtllib a.mtl\n" + vertices +
                                  "usemtl m\n" + face},
                    {"a.mtl", "# Blender MTL File: 'None'\nnewmtl m\nNs " + exponent}});
    return model.scene.materials.at(0).roughness;
  };
  EXPECT_FLOAT_EQ(roughness_from("v3.4.1", "250"), 0.5f);
  EXPECT_FLOAT_EQ(roughness_from("v2.93.1", "225"), 0.5f);
  EXPECT_FLOAT_EQ(roughness_from("v2.79 (sub 0)", "30"), 0.5f);
}

TEST(MtlValues, AValueThatIsNoNumberIsSkippedWithItsLine) {
  const Model model = with_statements("Ks 1 1 1\r\nKd red\r\n");
  ASSERT_THAT(codes_of(model.warnings), ElementsAre(Code::syntax_error));
  EXPECT_EQ(to_string(model.warnings[0].where), "model.mtl:3");
}

TEST(MtlMaps, OptionsStandBeforeOrAfterANameWithSpaces) {
  for (const char* statement :
       {"map_Kd -o 0.25 -0.5 -s 2 3 -clamp on my map 2.png\n",
        "MAP_KD my map 2.png -clamp on -s 2 3 1 -blendu off -o 0.25 -0.5 0 #note\n"}) {
    const Model model = with_statements(statement);
    const TextureBinding binding = model.scene.materials.at(0).textures.at(0);
    const Texture& texture = model.scene[binding.texture];
    EXPECT_EQ(model.scene[texture.image].path, "my map 2.png");
    EXPECT_EQ(model.scene[texture.sampler].wrap_v, Wrap::clamp);
    EXPECT_EQ(binding.transform, (UvTransform{.offset = {0.25f, -1.5f}, .scale = {2, 3}}));
  }
}

TEST(MtlMaps, AnOptionWithoutItsValueLeavesTheFileName) {
  for (const std::string option : {"-clamp", "-imfchan", "-type", "-boost 1.5"}) {
    EXPECT_EQ(with_statements("map_Kd " + option + " a.png\n").scene.images.at(0).path, "a.png");
  }
}

TEST(MtlMaps, QuotesAreNoPartOfAnImagesName) {
  EXPECT_EQ(with_statements("map_Kd \"my map 2.png\"\n").scene.images.at(0).name, "my map 2");
}

TEST(MtlMaps, AnImageWithADamagedHeaderIsAWarning) {
  const Model model = load_files({{"a.obj", "mtllib a.mtl\n" + vertices + "usemtl m\n" + face},
                                  {"a.mtl", "newmtl m\nmap_Kd a.png\n"},
                                  {"a.png", png.substr(0, 20)}});
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::texture_load_failed));
}

TEST(MtlMaps, AHashBeforeTheExtensionIsPartOfTheName) {
  const auto path_in = [](const std::string& argument) {
    return with_statements("map_Kd " + argument + "\n").scene.images.at(0).authored_path;
  };
  EXPECT_EQ(path_in("./Map #1.png # baked"), "./Map #1.png");
  EXPECT_EQ(path_in("v1.2/Map # 1.jpeg #baked"), "v1.2/Map # 1.jpeg");
  EXPECT_THAT(material_with("map_Kd # none\n").textures, IsEmpty());
}

TEST(MtlMaps, AFolderWithoutAFileDoesNotSwallowTheNextStatement) {
  const Material material = material_with("map_Kd C:\\maps\\\r\nKd 1 0 0\r\n");
  EXPECT_EQ(material.base_color, (Vec4{1, 0, 0, 1}));
  EXPECT_THAT(material.textures, IsEmpty());
  EXPECT_THAT(material_with("map_Kd -s 2 2\\\na.png\n").textures, SizeIs(1));
}

TEST(MtlMaps, EachMapReachesItsSlotWithAFactorThatShowsIt) {
  const Material material = material_with(
      "map_Pr a.png\nmap_Pm a.png\nnorm -bm 0.5 a.png\nmap_Ke a.png\nmap_Ps a.png\nmap_Pc a.png\n");
  EXPECT_THAT(slots_of(material),
              ElementsAre(TextureSlot::metallic_roughness, TextureSlot::normal,
                          TextureSlot::emissive, TextureSlot::clearcoat, TextureSlot::sheen_color));
  EXPECT_EQ(material.texture(TextureSlot::normal)->strength, 0.5f);
  EXPECT_THAT((std::vector{material.roughness, material.metallic, material.emissive.x,
                           material.clearcoat, material.sheen_color.x}),
              testing::Each(1));
}

TEST(MtlMaps, ANormalMapHasSeveralSpellings) {
  for (const std::string keyword : {"norm", "map_Norm", "map_normal", "map_Kn"})
    EXPECT_THAT(slots_of(material_with(keyword + " a.png\n")), ElementsAre(TextureSlot::normal));
}

TEST(MtlSaving, EveryWayOfSavingGivesTheSameMaterial) {
  const auto saved = [](std::string_view start, std::string_view end, std::string_view umlaut,
                        std::size_t unit) {
    std::string text(start);
    const std::string lines = "newmtl Gr?n\nKd 0.25 0.5 0.75\nmap_Kd gr?n 2.PNG\n";
    for (const char& c : lines) {
      for (const char byte : c == '\n' ? end : c == '?' ? umlaut : std::string_view(&c, 1))
        text += byte + std::string(unit - 1, '\0');
    }
    return text;
  };
  const std::string model_text = "mtllib Meine Tür.MTL\n" + vertices + "usemtl Grün\n" + face;
  for (const std::string& text :
       {saved("", "\n", "ü", 1), saved("\xEF\xBB\xBF", "\r\n", "ü", 1), saved("", "\r", "\xFC", 1),
        saved("", " \t\n\n", "ü", 1), saved("\xFF\xFE", "\r\n", "\xFC", 2),
        saved("", "\n", "\xFC", 2)}) {
    SCOPED_TRACE(text);
    const Model model = load_files({{"模型 1/TÜR.OBJ", model_text},
                                    {"模型 1/Meine Tür.MTL", text},
                                    {"模型 1/grün 2.PNG", png}},
                                   {.encoding = "windows-1252"});
    EXPECT_THAT(model.warnings, IsEmpty());
    const Material& material = model.scene.materials.at(0);
    EXPECT_EQ(material.name, "Grün");
    EXPECT_EQ(material.base_color, (Vec4{0.25f, 0.5f, 0.75f, 1}));
    EXPECT_THAT(slots_of(material), ElementsAre(TextureSlot::base_color));
  }
}

TEST(MtlMaps, AColourTintsItsMapExceptInBlenderOrWhenBlack) {
  EXPECT_EQ(material_with("Kd 0.5\nmap_Kd a.png\n").base_color.x, 0.5f);
  EXPECT_EQ(material_with("Kd 0.5\nmap_Kd a.png\n", "# Blender MTL File\n").base_color.x, 1);
  EXPECT_EQ(material_with("Kd 0 0 0\nmap_Kd a.png\n").base_color.x, 1);
}

TEST(MtlMaps, AMissingTextureNamesItsMaterialSlotPathAndLine) {
  const Model model = with_statements("map_Kd C:\\art\\gone.png\n");
  const auto missing = detail_of<TextureMissing>(model.warnings.at(0));
  EXPECT_EQ(missing.material, "m");
  EXPECT_EQ(missing.slot, "base_color");
  EXPECT_EQ(missing.path, "C:\\art\\gone.png");
  EXPECT_THAT(missing.tried, testing::Contains("gone.png"));
  EXPECT_EQ(to_string(model.warnings[0].where), "model.mtl:2");
}

TEST(MtlValues, AModelThatWouldBeInvisibleIsOpaqueButOneInvisiblePartStaysSo) {
  const Model model = with_statements("d 0\n");
  EXPECT_EQ(model.scene.materials.at(0).base_color.w, 1);
  EXPECT_EQ(model.scene.materials.at(0).alpha_mode, AlphaMode::opaque);
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::value_repaired));

  const Model mixed = load_files(
      {{"a.obj", "mtllib a.mtl\n" + vertices + "usemtl ghost\n" + face + "usemtl wall\n" + face},
       {"a.mtl", "newmtl ghost\nd 0\nTr 1\nnewmtl wall\n"}});
  EXPECT_EQ(mixed.scene.materials.at(0).base_color.w, 0);
  EXPECT_THAT(mixed.warnings, IsEmpty());

  const Model beside_bare_faces = load_files(
      {{"a.obj", "mtllib a.mtl\n" + vertices + face + "o trigger\nusemtl ghost\n" + face},
       {"a.mtl", "newmtl ghost\nd 0\n"}});
  EXPECT_EQ(beside_bare_faces.scene.materials.at(0).base_color.w, 0);
}

const std::string by_blender = "# Blender 3.4.1 MTL File: 'sketchup.blend'\n";
const std::string by_sketchup = "#\n## Alias OBJ Material File\n# Exported from SketchUp, (c)\n\n";

TEST(MtlValues, CadProgramsWriteSrgb) {
  for (const std::string& header :
       {by_sketchup, std::string("# WaveFront *.mtl file (generated by Autodesk ATF)\n")}) {
    EXPECT_THAT(material_with("Kd 0.5 1 0\nd 0.5\n", header).base_color,
                near(Vec4{0.214041f, 1, 0, 0.5f}));
  }
  for (const std::string& header : {by_blender, std::string("# rhino.mtl\n")}) {
    EXPECT_EQ(material_with("Kd 0.5\n", header).base_color.x, 0.5f);
  }
  EXPECT_EQ(material_with("Kd 0.5\nmap_Kd a.png\n", by_sketchup).base_color.x, 1);

  const Model model =
      load_files({{"a.obj", "# Rhino\r\n\r\nmtllib a.mtl\n" + vertices + "usemtl m\n" + face},
                  {"a.mtl", "newmtl m\nKd 0.5\n"}});
  EXPECT_NEAR(model.scene.materials.at(0).base_color.x, 0.214041, 1e-6);
}

TEST(MtlValues, IllumZeroIsUnlitExceptFromTinkercad) {
  EXPECT_TRUE(material_with("illum 0\n").unlit);
  EXPECT_FALSE(material_with("illum 1\n").unlit);
  EXPECT_FALSE(material_with("illum 0.0\n", "# Color definition for Tinkercad Obj File\n").unlit);
}

TEST(MtlValues, ABlackHighlightIsMatteUnlessTheRoughnessIsStated) {
  const Material matte = material_with("Ks 0 0 0\nNs 900\n");
  EXPECT_EQ((Vec2{matte.roughness, matte.specular}), (Vec2{1, 0}));
  const Material stated = material_with("Ks 0 0 0\nPr 0.25\n");
  EXPECT_EQ((Vec2{stated.roughness, stated.specular}), (Vec2{0.25f, 1}));
}

TEST(MtlValues, BlenderKeepsSpecularInKsAndTransmissionInTf) {
  const Material dull = material_with("Ns 250\nKa 0.7\nKs 0 0 0\nillum 1\n", by_blender);
  EXPECT_EQ((Vec3{dull.roughness, dull.specular, dull.metallic}), (Vec3{0.5f, 0, 0.7f}));
  const Material glass = material_with("Ks 0.5 0.5 0.5\nTf 0.4 0.4 0.4\n", by_blender);
  EXPECT_EQ((Vec2{glass.specular, glass.transmission}), (Vec2{1, 0.4f}));
  EXPECT_EQ(material_with("Tf 1 1 1\n").transmission, 0);
}

TEST(MtlMaps, DissolveMultipliesItsMapExceptInBlender) {
  EXPECT_EQ(material_with("d 0.5\nmap_d a.png\n").base_color.w, 0.5f);
  EXPECT_EQ(material_with("d 0.5\nmap_d a.png\n", by_blender).base_color.w, 1);
}

TEST(MtlMaps, AMapThatNoSlotTakesIsAWarningUnlessItsFileIsUsed) {
  EXPECT_THAT(material_with("map_Ka a.png\nmap_Kd a.png\nmap_refl\n").textures, SizeIs(1));
  for (const std::string keyword : {"map_Ka", "disp", "map_RMA", "bump"}) {
    const Model model = with_statements("norm a.png\n" + keyword + " my map 2.png\n");
    ASSERT_THAT(codes_of(model.warnings), ElementsAre(Code::feature_dropped)) << keyword;
    EXPECT_EQ(model.warnings[0].where.line, 3);
  }
}

}  // namespace
}  // namespace meshkiln::test
