// Materials, textures and images.

#include "codecs/pixels.hpp"
#include "formats/gltf/fixture.hpp"

namespace meshkiln::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

std::string tiny_png() {
  Pixels pixels(ImageSize{1, 1});
  std::ranges::fill(pixels.rgba, std::uint8_t{128});
  return std::string(as_text(encode_png(pixels).span()));
}

/// A file whose texture 0 is a PNG in view 1, and whose mesh uses `material` and has UV set 0.
Model with_material(const std::string& material, const LoadOptions& options = {}) {
  return GltfFile()
      .view(tiny_png())
      .floats("VEC2", std::vector<float>(6))
      .load(one_mesh("'TEXCOORD_0':1", "'material':0") + ",'materials':[{" + material +
                "}],'textures':[{'source':0}],'images':[{'bufferView':1,'mimeType':'image/png'}]",
            options);
}

Material material_of(const std::string& material) {
  return with_material(material).scene.materials.at(0);
}

std::string with_image(const std::string& image) {
  return one_mesh() + ",'materials':[{'name':'Oak','normalTexture':{'index':0}}]," +
         "'textures':[{'source':0}],'images':[{" + image + "}]";
}

TEST(GltfMaterials, AnEmptyOneHasTheDefaults) { EXPECT_EQ(material_of(""), Material{}); }

TEST(GltfMaterials, EveryFactorReachesItsMember) {
  const Model model = with_material(R"(
      'name':'All','alphaMode':'MASK','alphaCutoff':0.3,'doubleSided':true,'emissiveFactor':[1,0.5,0],
      'pbrMetallicRoughness':{'baseColorFactor':[0.1,0.2,0.3,0.4],'metallicFactor':0.5,
                              'roughnessFactor':0.6},
      'extensions':{
        'KHR_materials_unlit':{},
        'KHR_materials_anisotropy':{'anisotropyStrength':0.11,'anisotropyRotation':1.2},
        'KHR_materials_clearcoat':{'clearcoatFactor':0.13,'clearcoatRoughnessFactor':0.14},
        'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':0.15,
                                              'diffuseTransmissionColorFactor':[0,1,0]},
        'KHR_materials_dispersion':{'dispersion':0.16},
        'KHR_materials_emissive_strength':{'emissiveStrength':17},
        'KHR_materials_ior':{'ior':1.8},
        'KHR_materials_iridescence':{'iridescenceFactor':0.19,'iridescenceIor':2,
            'iridescenceThicknessMinimum':210,'iridescenceThicknessMaximum':220},
        'KHR_materials_sheen':{'sheenColorFactor':[0,0,1],'sheenRoughnessFactor':0.23},
        'KHR_materials_specular':{'specularFactor':0.24,'specularColorFactor':[2,0,0]},
        'KHR_materials_transmission':{'transmissionFactor':0.25},
        'KHR_materials_volume':{'thicknessFactor':26,'attenuationDistance':27,
                                'attenuationColor':[1,1,0]}})");
  const Material expected{.name = "All",
                          .base_color = {0.1f, 0.2f, 0.3f, 0.4f},
                          .metallic = 0.5f,
                          .roughness = 0.6f,
                          .emissive = {1, 0.5f, 0},
                          .emissive_strength = 17,
                          .alpha_mode = AlphaMode::mask,
                          .alpha_cutoff = 0.3f,
                          .double_sided = true,
                          .unlit = true,
                          .ior = 1.8f,
                          .dispersion = 0.16f,
                          .anisotropy = 0.11f,
                          .anisotropy_rotation = 1.2f,
                          .clearcoat = 0.13f,
                          .clearcoat_roughness = 0.14f,
                          .diffuse_transmission = 0.15f,
                          .diffuse_transmission_color = {0, 1, 0},
                          .iridescence = 0.19f,
                          .iridescence_ior = 2,
                          .iridescence_thickness_min = 210,
                          .iridescence_thickness_max = 220,
                          .sheen_color = {0, 0, 1},
                          .sheen_roughness = 0.23f,
                          .specular = 0.24f,
                          .specular_color = {2, 0, 0},
                          .transmission = 0.25f,
                          .thickness = 26,
                          .attenuation_distance = 27,
                          .attenuation_color = {1, 1, 0}};
  EXPECT_EQ(model.scene.materials[0], expected);
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(GltfMaterials, EverySlotKeepsItsOwnUvSet) {
  // Each texture's UV set is the number of its slot.
  std::string json = R"(
      'pbrMetallicRoughness':{'baseColorTexture':@,'metallicRoughnessTexture':@},
      'normalTexture':@,'occlusionTexture':@,'emissiveTexture':@,
      'extensions':{
        'KHR_materials_anisotropy':{'anisotropyTexture':@},
        'KHR_materials_clearcoat':{'clearcoatTexture':@,'clearcoatRoughnessTexture':@,
                                   'clearcoatNormalTexture':@},
        'KHR_materials_diffuse_transmission':{'diffuseTransmissionTexture':@,
                                              'diffuseTransmissionColorTexture':@},
        'KHR_materials_iridescence':{'iridescenceTexture':@,'iridescenceThicknessTexture':@},
        'KHR_materials_sheen':{'sheenColorTexture':@,'sheenRoughnessTexture':@},
        'KHR_materials_specular':{'specularTexture':@,'specularColorTexture':@},
        'KHR_materials_transmission':{'transmissionTexture':@},
        'KHR_materials_volume':{'thicknessTexture':@}})";
  constexpr std::size_t slots = static_cast<std::size_t>(TextureSlot::thickness) + 1;
  for (std::size_t i = 0; i < slots; ++i) {
    json = replaced(json, "@", "{'index':0,'texCoord':" + std::to_string(i) + "}");
  }
  const Material material = material_of(json);
  ASSERT_EQ(material.textures.size(), slots);
  for (const TextureBinding& binding : material.textures) {
    EXPECT_EQ(binding.uv_set, static_cast<std::uint32_t>(binding.slot));
  }
}

TEST(GltfMaterials, ATransformMayChooseAnotherUvSet) {
  const Model model = with_material(
      "'name':'Oak','normalTexture':{'extensions':{'KHR_texture_transform':{'offset':[1,2],"
      "'rotation':3,'scale':[4,5],'texCoord':2}},'index':0,'texCoord':1,'scale':0.5}");
  EXPECT_THAT(model.scene.materials[0].textures,
              ElementsAre(TextureBinding{TextureSlot::normal, TextureIndex(0), 2,
                                         UvTransform{{1, 2}, 3, {4, 5}}, 0.5f}));
  const auto missing = detail_of<MissingUvSet>(model.warnings.at(0));
  EXPECT_EQ(std::tuple(missing.material, missing.slot, missing.requested),
            std::tuple("Oak", "normal", 2U));
  EXPECT_THAT(missing.available, ElementsAre(0));
}

TEST(GltfMaterials, SloppyValuesAreRepairedWithWarnings) {
  const Model model = with_material(
      "'alphaMode':'SHINY','pbrMetallicRoughness':{'baseColorFactor':[1,0,0]},"
      "'normalTexture':{'index':5}");
  EXPECT_EQ(model.scene.materials[0], (Material{.base_color = {1, 0, 0, 1}}));
  EXPECT_THAT(codes_of(model.warnings),
              ElementsAre(Code::value_repaired, Code::value_repaired, Code::invalid_reference));
}

TEST(GltfMaterials, TransmissionWithBlendIsAWarning) {
  const Model model = with_material(
      "'alphaMode':'BLEND','extensions':{'KHR_materials_transmission':{'transmissionFactor':1}}");
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::transmission_with_blend));
}

TEST(GltfMaterials, CanBeSkipped) {
  const Model model = with_material("'normalTexture':{'index':0}", {.materials = false});
  EXPECT_THAT(model.scene.materials, IsEmpty());
  EXPECT_THAT(model.scene.images, IsEmpty());
  EXPECT_FALSE(first_primitive(model).material);
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(GltfMaterials, VariantsMapToMaterials) {
  const Model model = GltfFile().load(
      one_mesh("",
               "'extensions':{'KHR_materials_variants':{'mappings':[{'variants':[0,1],"
               "'material':1}]}}") +
      ",'materials':[{},{}],'extensions':{'KHR_materials_variants':{'variants':[{'name':'Day'},"
      "{'name':'Night'}]}}");
  const VariantMaterial second = first_primitive(model).variants.at(1);
  EXPECT_EQ(model.scene[second.variant].name, "Night");
  EXPECT_EQ(second.material, MaterialIndex(1));
}

Material from_specular_glossiness(const std::string& members) {
  return material_of(
      "'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'texCoord':7}},"
      "'extensions':{'KHR_materials_pbrSpecularGlossiness':{" +
      members + "}}");
}

TEST(GltfSpecularGlossiness, PlasticAndGoldComeOutAsThemselves) {
  const Material plastic = from_specular_glossiness(
      "'diffuseFactor':[0.8,0.1,0.1,0.5],'specularFactor':[0.04,0.04,0.04],'glossinessFactor':0."
      "75");
  EXPECT_THAT(plastic.base_color, near(Vec4{0.8f, 0.1f, 0.1f, 0.5f}, 1e-3f));
  EXPECT_NEAR(plastic.metallic, 0, 1e-3);
  EXPECT_EQ(plastic.roughness, 0.25f);
  EXPECT_THAT(plastic.textures, IsEmpty());

  const Material gold =
      from_specular_glossiness("'diffuseFactor':[0,0,0,1],'specularFactor':[1,0.766,0.336]");
  EXPECT_THAT(gold.base_color, near(Vec4{1, 0.766f, 0.336f, 1}, 1e-3f));
  EXPECT_NEAR(gold.metallic, 1, 1e-3);
}

TEST(GltfSpecularGlossiness, TheGlossinessTextureBecomesARoughnessRecipe) {
  const Model model = with_material(
      "'extensions':{'KHR_materials_pbrSpecularGlossiness':{'glossinessFactor':0.5,"
      "'diffuseTexture':{'index':0},'specularGlossinessTexture':{'index':0}}}");
  const Material& material = model.scene.materials[0];
  EXPECT_EQ(std::tuple(material.metallic, material.roughness), std::tuple(0.0f, 1.0f));
  EXPECT_THAT(material.specular_color, near(Vec3{25, 25, 25}));
  ASSERT_EQ(material.textures.size(), 3U);
  EXPECT_EQ(material.texture(TextureSlot::base_color)->texture, TextureIndex(0));
  EXPECT_EQ(material.texture(TextureSlot::specular_color)->texture, TextureIndex(0));
  const Texture& roughness =
      model.scene[material.texture(TextureSlot::metallic_roughness)->texture];
  EXPECT_EQ(roughness.recipe.value().channels[1],
            (ChannelSource{ImageIndex(0), ImageChannel::alpha, -0.5f, 1}));
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::feature_approximated));
}

TEST(GltfSpecularGlossiness, AFallbackWithItsOwnMapsIsPreferred) {
  const Model model = with_material(
      "'pbrMetallicRoughness':{'baseColorTexture':{'index':0},'metallicFactor':0.5,"
      "'metallicRoughnessTexture':{'index':0}},'extensions':{'KHR_materials_pbrSpecularGlossiness':"
      "{'diffuseTexture':{'index':0},'specularGlossinessTexture':{'index':0}}}");
  const Material& material = model.scene.materials[0];
  EXPECT_EQ(std::tuple(material.metallic, material.specular_color),
            std::tuple(0.5f, Vec3{1, 1, 1}));
  EXPECT_EQ(material.texture(TextureSlot::metallic_roughness)->texture, TextureIndex(0));
  EXPECT_EQ(material.texture(TextureSlot::specular_color), nullptr);
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(GltfTextures, ARequiredExtensionThatOnlyNamesAnImageIsAWarning) {
  const GltfFile file = GltfFile().view(tiny_png());
  const std::string members = one_mesh() +
                              ",'extensionsRequired':['ACME_picture'],'images':[{'bufferView':1}],"
                              "'textures':[{'extensions':{'ACME_picture':{'source':0}}}]";
  const Model model = file.load(members);
  EXPECT_EQ(model.scene.textures.at(0).image, ImageIndex(0));
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::unsupported_required_extension));
  EXPECT_EQ(file.load(members, {.materials = false}).scene.meshes.size(), 1U);
}

TEST(GltfTextures, SamplersAndAlternativeImagesAreKept) {
  const std::string ktx2 = "\xABKTX 20\xBB\r\n\x1A\n" + std::string(68, '\1');
  const Model model =
      GltfFile()
          .view(tiny_png())
          .view(ktx2)
          .load(
              one_mesh() +
              ",'images':[{'bufferView':1},{'bufferView':2,'name':'Small'}],'samplers':[{'wrapS':"
              "33071,"
              "'wrapT':33648,'magFilter':9728,'minFilter':9985}],'textures':[{'sampler':0,'source':"
              "0,"
              "'extensions':{'KHR_texture_basisu':{'source':1}}},{'extensions':{'EXT_texture_webp':"
              "{'source':1}}}]");
  const Scene& scene = model.scene;
  EXPECT_EQ(scene[scene.textures[0].sampler], (Sampler{Wrap::clamp, Wrap::mirror, Filter::nearest,
                                                       Filter::linear, MipFilter::nearest}));
  EXPECT_THAT(scene.textures[0].alternatives, ElementsAre(ImageIndex(1)));
  EXPECT_EQ(scene.textures[1].image, ImageIndex(1));
  EXPECT_EQ(std::tuple(scene.images[0].name, scene.images[1].name), std::tuple("", "Small"));
  EXPECT_EQ(scene.images[1].type, ImageType::ktx2);
  EXPECT_EQ(as_text(scene.images[1].data.span()), ktx2);
}

TEST(GltfImages, ComeFromFilesAndDataUris) {
  const Model beside = load_files({{"a.glb", GltfFile().glb(with_image("'uri':'oak%20bark.png'"))},
                                   {"oak bark.png", tiny_png()}});
  EXPECT_EQ(as_text(beside.scene.images[0].data.span()), tiny_png());
  const Model within =
      GltfFile().load(with_image("'uri':'data:image/png;base64," + to_base64(tiny_png()) + "'"));
  EXPECT_EQ(as_text(within.scene.images[0].data.span()), tiny_png());
}

TEST(GltfImages, OnesThatCannotBeHadAreWarnings) {
  const auto warnings = [](const std::string& image) {
    return GltfFile().load(with_image(image)).warnings;
  };
  const Diagnostic missing = warnings("'uri':'gone.png'").at(0);
  EXPECT_EQ(detail_of<TextureMissing>(missing).material, "Oak");
  EXPECT_EQ(detail_of<TextureMissing>(missing).slot, "normal");
  EXPECT_EQ(missing.where.pointer, "/images/0");
  EXPECT_THAT(codes_of(warnings("'uri':'data:;base64,*'")), Contains(Code::texture_load_failed));
  EXPECT_THAT(codes_of(warnings("'bufferView':9")), Contains(Code::texture_load_failed));
  EXPECT_THAT(codes_of(warnings("'bufferView':0")), Contains(Code::unsupported_image_type));
}

}  // namespace
}  // namespace meshkiln::test
