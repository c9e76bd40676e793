#include <fmt/core.h>

#include "support/images.hpp"
#include "support/models.hpp"
#include "support/seeds.hpp"
#include "support/zip.hpp"

namespace meshkiln::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

const std::string one_triangle = "<triangle v1='0' v2='1' v3='2'/>";
const std::string first_item = "<item objectid='1'/>";

std::string object_of(const std::string& triangles, const std::string& attributes = "id='1'") {
  return fmt::format(
      "<object {}><mesh><vertices><vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/>"
      "<vertex x='0' y='2' z='3'/></vertices>\n<triangles>{}</triangles></mesh></object>",
      attributes, triangles);
}

std::string model_of(const std::string& resources, const std::string& items = first_item) {
  return fmt::format("<model unit='meter'><resources>{}</resources><build>{}</build></model>",
                     resources, items);
}

std::string package_of(const std::string& model, Files parts = {}) {
  parts.emplace(parts.begin(), "3D/3dmodel.model", model);
  keep_seed(parts);
  return zip_of(parts);
}

Model load_3mf(const std::string& model, const Files& parts = {}, const LoadOptions& options = {}) {
  return load_text("a.3mf", package_of(model, parts), options);
}

/// One triangle with these attributes.
Model with_properties(const std::string& groups, const std::string& attributes,
                      const Files& parts = {}) {
  return load_3mf(
      model_of(groups + object_of("<triangle v1='0' v2='1' v3='2' " + attributes + "/>")), parts);
}

const Material& first_material(const Model& model) {
  return model.scene[first_primitive(model).material];
}

std::vector<Vec4> corner_colors(const Model& model) {
  return by_corner(first_primitive(model), first_primitive(model).colors());
}

Vec3 top_corner(const Model& model) {
  return by_corner(first_primitive(model), first_primitive(model).positions()).at(2);
}

const std::string plain = model_of(object_of(one_triangle));
const std::string bases =
    "<basematerials id='5'><base name='Red' displaycolor='#FF0000'/>"
    "<base name='Blue' displaycolor='#0000ff'/></basematerials>";
const std::string colors =
    "<m:colorgroup id='6'><m:color color='#808080'/><m:color color='#00FF0033'/></m:colorgroup>";
const std::string texture =
    "<m:texture2d id='7' path='/3D/Maps/wood%20a.png' tilestyleu='mirror' tilestylev='none'/>"
    "<m:texture2dgroup id='8' texid='7'><m:tex2coord u='0' v='0'/><m:tex2coord u='2' v='0.25'/>"
    "</m:texture2dgroup>";

Files wood() { return {{"3D/maps/Wood A.png", png_file(1, {grey(9)})}}; }

TEST(ThreeMf, UnitsBecomeMetresAndZUpBecomesYUp) {
  for (const auto& [unit, metres] : {std::pair("unit='meter'", 1.0f),
                                     {"", 1e-3f},
                                     {"unit='micron'", 1e-6f},
                                     {"unit='centimeter'", 0.01f},
                                     {"unit='inch'", 0.0254f},
                                     {"unit='foot'", 0.3048f}}) {
    const Model model = load_3mf(replaced(plain, "unit='meter'", unit));
    EXPECT_THAT(top_corner(model), near(Vec3{0, 3, -2} * metres, metres * 1e-5f)) << unit;
    EXPECT_TRUE(model.scene.source.states_space);
    EXPECT_THAT(model.warnings, IsEmpty());
  }
}

TEST(ThreeMf, EncodingsPrefixesAndTheFilesNameDoNotMatter) {
  std::string utf16 = "\xFF\xFE";
  for (const char c : plain) utf16 += {c, '\0'};
  const std::string prefixed = replaced_all(replaced_all(plain, "<", "<c:"), "<c:/", "</c:");
  for (const std::string& text :
       {utf16, "\xEF\xBB\xBF" + plain, prefixed, replaced(plain, "y='2'", "y=' +20E-1 '"),
        replaced(plain, "y='2'", "y='2,0' other:y='9'")}) {
    EXPECT_THAT(top_corner(load_3mf(text)), near(Vec3{0, 3, -2}));
  }
  EXPECT_EQ(load_text("renamed.zip", package_of(plain)).format, "3mf");
}

TEST(ThreeMf, TheRelationshipsNameTheRootModel) {
  const std::string links =
      "<Relationships><Relationship Type='a/thumbnail' Target='/3D/3dmodel.model'/>"
      "<Relationship Type='a/3dmodel' Target='/Parts/Main.part'/></Relationships>";
  const Model model = load_3mf("<model/>", {{"_rels/.rels", links}, {"parts/main.part", plain}});
  EXPECT_THAT(model.scene.meshes, SizeIs(1));
}

TEST(ThreeMf, ComponentsOfOtherPartsShareOneMeshAndKeepTheirOwnGroups) {
  const std::string assembly =
      "<basematerials id='5'><base name='Wrong'/></basematerials><object id='1' name='Pair'>"
      "<components><component objectid='1' p:path='/3D/b.model'/><component objectid='1' "
      "p:path='/3D/b.model' transform='1 0 0 1 1 0 0 0 -1 4 5 6'/></components></object>";
  const std::string other = model_of(bases + object_of(one_triangle, "id='1' pid='5' pindex='1'"));
  const Model model = load_3mf(model_of(assembly), {{"3D/b.model", other}});

  EXPECT_THAT(model.scene.meshes, SizeIs(1));
  EXPECT_EQ(first_material(model).name, "Blue");
  EXPECT_THAT(model.scene[node_named(model.scene, "Pair")].children, SizeIs(2));
  // (0, 2, 3) is sheared and mirrored to (2, 2, -3), and moved to (6, 7, 3).
  EXPECT_THAT(transform_point(world_transforms(model.scene).back(), top_corner(model)),
              near(Vec3{6, 3, -7}, 1e-4f));
}

TEST(ThreeMf, APartInAnotherUnitIsReported) {
  const Model model = load_3mf(model_of("", "<item objectid='1' p:path='/3D/b.model'/>"),
                               {{"3D/b.model", replaced(plain, "meter", "inch")}});
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::feature_approximated));
}

TEST(ThreeMf, MetadataBecomesExtras) {
  const Model model = load_3mf(
      replaced(model_of(object_of(one_triangle, "id='1' type='support' partnumber='7'"),
                        "<item objectid='1' partnumber='8'><metadatagroup><metadata "
                        "name='a'>1</metadata></metadatagroup>"
                        "</item>"),
               "<resources>", "<metadata name='Application'>Maker &amp; co</metadata><resources>"));
  EXPECT_EQ(model.scene.source.generator, "Maker & co");
  EXPECT_EQ(model.scene.source.metadata.extras, R"({"Application":"Maker & co"})");
  EXPECT_EQ(model.scene.nodes[0].metadata.extras, R"({"a":"1","partnumber":"8","type":"support"})");
}

TEST(ThreeMfMaterials, ABaseMaterialBlendsUnlessItsAlphaIsOneOrZero) {
  for (const auto& [alpha, mode] :
       {std::pair("FF", AlphaMode::opaque), {"80", AlphaMode::blend}, {"00", AlphaMode::opaque}}) {
    const Model model = with_properties(replaced(bases, "#FF0000", std::string("#FF8000") + alpha),
                                        "pid='5' p1='0'");
    EXPECT_NEAR(first_material(model).base_color.y, 0.21586f, 1e-5f);
    EXPECT_EQ(first_material(model).alpha_mode, mode) << alpha;
    EXPECT_EQ(first_material(model).metallic, 0);
  }
}

TEST(ThreeMfMaterials, ColoursAreLinearAndOneIndexServesTheWholeTriangle) {
  const Vec4 grey{0.21586f, 0.21586f, 0.21586f, 1};
  EXPECT_THAT(corner_colors(with_properties(colors, "pid='6' p1='0' p2='1' p3='0'")),
              ElementsAre(near(grey), near(Vec4{0, 1, 0, 0.2f}), near(grey)));
  EXPECT_THAT(corner_colors(with_properties(colors, "pid='6' p1='0' p2='1'")), Each(near(grey)));
}

TEST(ThreeMfMaterials, ATextureIsEmbeddedWhateverTheCaseAndEscapesOfItsName) {
  const Model model = with_properties(texture, "pid='8' p1='0' p2='1' p3='0'", wood());
  EXPECT_THAT(by_corner(first_primitive(model), first_primitive(model).uvs()),
              ElementsAre(near(Vec2{0, 1}), near(Vec2{2, 0.75f}), near(Vec2{0, 1})));
  const Texture& map = model.scene[first_material(model).textures.at(0).texture];
  EXPECT_EQ(model.scene[map.image].type, ImageType::png);
  EXPECT_EQ(model.scene[map.sampler].wrap_u, Wrap::mirror);
  EXPECT_EQ(model.scene[map.sampler].wrap_v, Wrap::clamp);
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_THAT(codes_of(with_properties(texture, "pid='8' p1='0'").warnings),
              ElementsAre(Code::texture_missing));
}

TEST(ThreeMfMaterials, ACompositeMixesItsBasesByTheirShares) {
  const Model model = with_properties(bases +
                                          "<m:compositematerials id='9' matid='5' matindices='0 1'>"
                                          "<m:composite values='0.1 0.3'/></m:compositematerials>",
                                      "pid='9' p1='0'");
  EXPECT_THAT(first_material(model).base_color, near(Vec4{0.25f, 0, 0.75f, 1}));
}

TEST(ThreeMfMaterials, LayersAreBlendedAndOnlyAMixedTextureIsApproximated) {
  const auto layered = [](const std::string& attributes) {
    return with_properties(fmt::format("<m:multiproperties id='9' {}><m:multi pindices='0 1'/>"
                                       "</m:multiproperties>{}{}{}",
                                       attributes, bases, colors, texture),
                           "pid='9' p1='0'", wood());
  };
  EXPECT_THAT(corner_colors(layered("pids='5 6'")), Each(near(Vec4{0.8f, 0.2f, 0, 1})));
  const Material under = first_material(layered("pids='5 6'"));
  EXPECT_EQ(under.name, "Red");
  EXPECT_EQ(under.base_color, (Vec4{1, 1, 1, 1}));
  const Model tinted = layered("pids='6 8' blendmethods='multiply'");
  EXPECT_THAT(corner_colors(tinted), Each(near(Vec4{0.21586f, 0.21586f, 0.21586f, 1})));
  EXPECT_THAT(first_material(tinted).textures, SizeIs(1));
  EXPECT_THAT(tinted.warnings, IsEmpty());
  EXPECT_THAT(codes_of(layered("pids='6 8'").warnings), ElementsAre(Code::feature_approximated));
}

TEST(ThreeMfMaterials, DisplayPropertiesGiveMetalnessAndRoughness) {
  const Model model = with_properties(
      "<m:pbmetallicdisplayproperties id='2'><m:pbmetallic/><m:pbmetallic metallicness='1' "
      "roughness='0.25'/></m:pbmetallicdisplayproperties>" +
          replaced(bases, "id='5'", "id='5' m:displaypropertiesid='2'"),
      "pid='5' p1='1'");
  EXPECT_EQ(first_material(model).metallic, 1);
  EXPECT_EQ(first_material(model).roughness, 0.25f);
}

TEST(ThreeMfSlicers, PrusasVolumesAreNamedNodesAndAModifierIsHidden) {
  const std::string settings =
      "<config><object id='1'><metadata key='name' value='Boat'/>"
      "<volume firstid='0' lastid='1'><metadata key='name' value='Hull'/></volume>"
      "<volume firstid='2' lastid='2'><metadata key='name' value='Infill'/>"
      "<metadata key='volume_type' value='ParameterModifier'/></volume></object></config>";
  const Files parts{{"Metadata/Slic3r_PE_model.config", settings}};
  const Scene scene =
      load_3mf(model_of(object_of(one_triangle + one_triangle + one_triangle)), parts).scene;
  EXPECT_THAT(scene[node_named(scene, "Boat")].children, SizeIs(2));
  const Node& hull = scene[node_named(scene, "Hull")];
  EXPECT_TRUE(hull.visible);
  EXPECT_EQ(scene[hull.mesh].primitives[0].triangle_count(), 2);
  EXPECT_FALSE(scene[node_named(scene, "Infill")].visible);
  // Settings that no longer fit the mesh only name it.
  EXPECT_EQ(load_3mf(plain, parts).scene.meshes.at(0).name, "Boat");
}

TEST(ThreeMfSlicers, BambusPartsAreNamedAndANegativeOneIsHidden) {
  const std::string settings =
      "<config><object id='1'><part id='3' subtype='modifier_part'/>"
      "<part id='2' subtype='normal_part'><metadata key='name' value='Lid'/>"
      "</part><part id='2' subtype='negative_part'><metadata key='name' value='Hole'/></part>"
      "</object></config>";
  const Model model =
      load_3mf(model_of(object_of("<triangle v1='0' v2='1' v3='2' paint_color='8'/>", "id='2'") +
                        "<object id='1'><components><component objectid='2'/>"
                        "<component objectid='2'/></components></object>"),
               {{"Metadata/model_settings.config", settings}});
  EXPECT_TRUE(model.scene[node_named(model.scene, "Lid")].visible);
  EXPECT_FALSE(model.scene[node_named(model.scene, "Hole")].visible);
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::feature_dropped));
}

TEST(ThreeMfFaults, OneBrokenPartCostsOnlyThatPart) {
  const auto after = [](const std::string& triangle) {
    return model_of(colors + object_of(one_triangle + triangle));
  };
  for (const auto& [text, code] :
       {std::pair(after("<triangle v1='0' v2='1' v3='3'/>"), Code::face_index_out_of_range),
        {after("<triangle v1='0' v2='1' v3='2' pid='6' p1='2'/>"),
         Code::attribute_index_out_of_range},
        {after("<triangle v1='0' v2='1' v3='2' pid='4' p1='0'/>"), Code::invalid_reference},
        {replaced(after("<triangle v1='0' v2='1' v3='3'/>"), "</vertices>",
                  "<vertex x='nan'/></vertices>"),
         Code::non_finite_value},
        {replaced(plain, "</build>", "<item objectid='2'/></build>"), Code::invalid_reference},
        {replaced(plain, "<item ", "<item transform='1 0' "), Code::value_repaired},
        {replaced(plain, "</mesh>", "<b:beamlattice/></mesh>"), Code::feature_dropped}}) {
    const Model model = load_3mf(text);
    ASSERT_THAT(codes_of(model.warnings), ElementsAre(code)) << text;
    EXPECT_EQ(to_string(model.warnings[0].where), "a.3mf/3D/3dmodel.model:2");
    EXPECT_THAT(top_corner(model), near(Vec3{0, 3, -2}));
  }
}

TEST(ThreeMfFaults, ABrokenFileIsRefusedWithItsPlace) {
  const std::string whole = package_of(plain);
  const Diagnostic malformed = load_error("a.3mf", package_of(replaced(plain, "</mesh>", "")));
  EXPECT_EQ(malformed.code, Code::syntax_error);
  EXPECT_EQ(to_string(malformed.where), "a.3mf/3D/3dmodel.model:2");
  EXPECT_EQ(load_error("a.3mf", whole.substr(0, whole.size() / 2)).code, Code::corrupt_data);
  EXPECT_EQ(load_error("a.3mf", replaced(whole, "meter", "metre")).code, Code::corrupt_data);
  EXPECT_EQ(load_error("a.3mf", zip_of({{"a.txt", "a"}})).code, Code::unrecognised_content);
}

TEST(ThreeMfFaults, CyclesAndExplosiveComponentsAreRefusedBeforeAnyIsPlaced) {
  const auto twice = [](int id, int inner) {
    return fmt::format(
        "<object id='{0}'><components><component objectid='{1}'/>"
        "<component objectid='{1}'/></components></object>",
        id, inner);
  };
  EXPECT_EQ(load_error("a.3mf", package_of(model_of(twice(1, 2) + twice(2, 1)))).code,
            Code::invalid_hierarchy);
  std::string doubling = object_of(one_triangle, "id='100'");
  for (int id = 1; id < 100; ++id) doubling += twice(id, id + 1);
  const Diagnostic error = load_error("a.3mf", package_of(model_of(doubling)));
  EXPECT_EQ(detail_of<LimitExceeded>(error).limit, "instances");
  EXPECT_THAT(error.where.file, HasSubstr("3dmodel.model"));
}

}  // namespace
}  // namespace meshkiln::test
