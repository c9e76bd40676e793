#include "material/split_tiles.hpp"

#include "codecs/recipes.hpp"
#include "material/tile_paths.hpp"
#include "meshkiln/file_system.hpp"
#include "support/images.hpp"
#include "support/models.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

/// Triangles in the tiles 1012, 1002 and 1012, in that order, with the material "skin".
Model load_tiled(const std::string& maps, Files images) {
  images.insert(
      images.begin(),
      {{"a.obj",
        "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 1 0\nvt 2 0\nvt 1 1\nvt 2 1\n"
        "vt 1 2\nusemtl skin\nf 1/3 2/4 3/5\nf 1/1 2/2 3/3\nf 1/3 2/4 4/5\n"},
       {"a.mtl", "newmtl skin\n" + maps}});
  return load_files(images);
}

Texel tile_texel(const Model& model, std::size_t primitive, TextureSlot slot) {
  const Scene& scene = model.scene;
  const Material& material = scene[scene.meshes.at(0).primitives.at(primitive).material];
  return texels_of(value_of(texture_pixels(scene, scene[material.texture(slot)->texture], {})))
      .at(0);
}

const Files skin_tiles{{"skin.1001.png", png_file(1, {grey(1)})},
                       {"skin.1002.png", png_file(1, {grey(2)})},
                       {"skin.1012.png", png_file(1, {grey(12)})}};

TEST(UvTiles, EachPlaceholderIsFilledIn) {
  EXPECT_EQ(path_of_tile("<UDIM>/a.<udim>.%(UDIM)d.%3cUDIM%3E", 1013), "1013/a.1013.1013.1013");
  EXPECT_EQ(path_of_tile("<UVTILE> u<U>_v<V> u<u>_v<v>", 1013), "u3_v2 u3_v2 u2_v1");
  EXPECT_FALSE(names_tiles("a<b>100%.<UDIM"));
}

TEST(UvTiles, EachTileGetsAPrimitiveAndAMaterialAndTheLowestKeepsTheName) {
  const Model model = load_tiled("map_Kd C:\\old\\skin.<UDIM>.png\n", skin_tiles);
  const Scene& scene = model.scene;
  EXPECT_THAT(model.warnings, IsEmpty());
  ASSERT_THAT(scene.meshes[0].primitives, SizeIs(2));
  ASSERT_THAT(scene.materials, SizeIs(2));
  EXPECT_EQ(scene.materials[0].name, "skin");
  EXPECT_EQ(scene.materials[1].name, "skin.1012");
  EXPECT_THAT(scene.images, SizeIs(2));
  EXPECT_EQ(tile_texel(model, 0, TextureSlot::base_color), grey(2));
  EXPECT_EQ(tile_texel(model, 1, TextureSlot::base_color), grey(12));

  const Primitive& lower = first_primitive(model);
  EXPECT_THAT(by_corner(lower, lower.uvs()), ElementsAre(Vec2{1, 1}, Vec2{2, 1}, Vec2{1, 0}));
  EXPECT_EQ(lower.vertex_count(), 3U);
  EXPECT_EQ(scene.meshes[0].primitives[1].triangle_count(), 2U);
}

TEST(UvTiles, ARecipeMixesATilesImageWithAPlainOne) {
  Files images(skin_tiles.begin() + 1, skin_tiles.end());
  images.emplace_back("metal.png", png_file(1, {grey(99)}));
  const Model model = load_tiled("map_Pr skin.<UDIM>.png\nmap_Pm metal.png\n", images);
  EXPECT_EQ(tile_texel(model, 0, TextureSlot::metallic_roughness), (Texel{255, 2, 99, 255}));
  EXPECT_EQ(tile_texel(model, 1, TextureSlot::metallic_roughness), (Texel{255, 12, 99, 255}));
}

TEST(UvTiles, AClampedImageIsMovedOntoItsTile) {
  const Model model = load_tiled("map_Kd -clamp on skin.<UDIM>.png\n", skin_tiles);
  EXPECT_EQ(model.scene.materials.at(1).textures.at(0).transform.offset, (Vec2{-1, 1}));
}

TEST(UvTiles, AMissingTileIsNamedAndDoesNotGlow) {
  const Model model = load_tiled("map_Ke skin.<UDIM>.png\n", {skin_tiles[1]});
  ASSERT_THAT(model.warnings, SizeIs(1));
  EXPECT_EQ(detail_of<TextureMissing>(model.warnings[0]).path, "skin.1012.png");
  EXPECT_EQ(model.scene.materials.at(0).emissive, (Vec3{1, 1, 1}));
  EXPECT_EQ(model.scene.materials.at(1).emissive, Vec3{});
}

TEST(UvTiles, ASetIsNotCompletedFromAnotherFolder) {
  for (const char* other : {"orc/skin.1012.png", "textures/skin.1012.png"}) {
    const Model model =
        load_tiled("map_Kd skin.<UDIM>.png\n", {skin_tiles[1], {other, skin_tiles[2].second}});
    ASSERT_THAT(model.warnings, SizeIs(1));
    EXPECT_EQ(detail_of<TextureMissing>(model.warnings[0]).path, "skin.1012.png");
  }
}

TEST(UvTiles, EachTileMayHaveAFolderOfItsOwn) {
  const Model model = load_tiled(
      "map_Kd <UDIM>/skin.png\n",
      {{"1002/skin.png", skin_tiles[1].second}, {"1012/skin.png", skin_tiles[2].second}});
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_EQ(tile_texel(model, 1, TextureSlot::base_color), grey(12));
}

TEST(UvTiles, EachSubstitutedFileIsReportedOnce) {
  const Model model = load_tiled("map_Kd skin.<UDIM>.tif\n", {skin_tiles[1], skin_tiles[2]});
  ASSERT_THAT(model.warnings, SizeIs(2));
  EXPECT_EQ(model.warnings[0].message, "took 'skin.1002.png' for 'skin.<UDIM>.tif'");
  EXPECT_EQ(model.warnings[1].message, "took 'skin.1012.png' for 'skin.1012.tif'");
}

TEST(UvTiles, ASetWithoutFilesIsOneMissingTexture) {
  const Model model = load_tiled("map_Kd skin.<UDIM>.png\n", {});
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::texture_missing));
  EXPECT_THAT(model.scene.meshes[0].primitives, SizeIs(1));
}

TEST(UvTiles, ANodesOwnMaterialsAreSplitToo) {
  Scene scene = load_tiled("map_Kd skin.1001.png\n", skin_tiles).scene;
  scene.images.at(0).authored_path = "skin.<UDIM>.png";
  scene.nodes.at(0).materials = {std::exchange(scene.meshes[0].primitives[0].material, {})};
  MemoryFileSystem files;
  for (const auto& [name, contents] : skin_tiles) files.add(name, to_bytes(contents));
  const LoadOptions options{.file_system = &files};
  ReadContext context({}, "a.obj", options);
  split_uv_tiles(scene, context);
  EXPECT_TRUE(validate(scene));
  EXPECT_THAT(scene.nodes[0].materials, ElementsAre(MaterialIndex(0), MaterialIndex(1)));
}

}  // namespace
}  // namespace meshkiln::test
