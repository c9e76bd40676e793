#include <cstring>
#include <map>

#include "meshkiln/executor.hpp"
#include "meshkiln/shapes.hpp"
#include "pack/cooked.hpp"
#include "runtime/format.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using namespace runtime;
using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;
using testing::UnorderedElementsAre;

std::string text_of(const Bytes& bytes) { return std::string(as_text(bytes.span())); }

/// Runs on a pack that is cooked now, and on one from each released version of the format.
class PackContents : public testing::TestWithParam<std::string> {
 protected:
  Bytes bytes =
      GetParam() == "fresh"
          ? pack_of(every_kind_scene())
          : to_bytes(read_file(source_path("tests/pack/fixtures/" + GetParam() + ".pack")));
  Cooked cooked{bytes};

  [[nodiscard]] const SceneNode& node(std::string_view name) const {
    return cooked.scene->nodes[cooked.scene->find_node(name).value()];
  }
};

INSTANTIATE_TEST_SUITE_P(Versions, PackContents, testing::Values("fresh", "version1", "version2"),
                         [](const auto& version) { return version.param; });

TEST_P(PackContents, ListsEveryKindOfAssetWithItsRefs) {
  const Pack pack = value_of(Pack::open(bytes));
  value_of(pack.verify());
  std::vector<AssetKind> kinds;
  for (const PackEntry& asset : pack.assets()) kinds.push_back(asset.kind);
  using enum AssetKind;
  EXPECT_THAT(kinds, ElementsAre(mesh, mesh, material, material, texture, scene, skeleton, skin,
                                 clip, clip));

  const auto refs_of = [&](const Guid& guid) {
    return std::vector<Guid>(pack.find(guid)->refs.begin(), pack.find(guid)->refs.end());
  };
  EXPECT_THAT(
      refs_of(cooked.guid_of("mesh:Crate")),
      UnorderedElementsAre(cooked.guid_of("material:Wood"), cooked.guid_of("material:Glass")));
  EXPECT_THAT(refs_of(pack.default_scene()), SizeIs(6));
  EXPECT_EQ(pack.find(derive_guid({}, "another")), nullptr);
}

TEST_P(PackContents, EachMeshTextureAndClipHasAContentIdOfItsOwn) {
  const Pack pack = value_of(Pack::open(bytes));
  std::map<ContentId, int> users;
  for (const PackEntry& asset : pack.assets()) ++users[asset.content];
  EXPECT_THAT(users, SizeIs(6));
  EXPECT_EQ(users[ContentId()], 5);
}

TEST_P(PackContents, AMeshIsOnePairOfAlignedBuffersUsedInPlace) {
  const auto mesh = cooked.load<MeshAsset>("mesh:Crate");
  EXPECT_EQ(mesh->layout.stride, 32);
  EXPECT_EQ(mesh->vertex_count, 9);
  EXPECT_THAT(to_vector(mesh->indices.view<std::uint32_t>()),
              ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8));
  EXPECT_EQ(read_attribute(mesh->vertices.span().subspan(4 * 32), mesh->layout.attributes[0]),
            (Vec4{1, 0, 2, 1}));
  EXPECT_EQ(mesh->bounds, (Bounds{{0, 0, 1}, {1, 1, 3}}));
  for (const Bytes& blob : {mesh->vertices, mesh->indices.bytes}) {
    EXPECT_TRUE(blob.begin() > bytes.begin() && blob.end() <= bytes.end());
    EXPECT_EQ((blob.data() - bytes.data()) % 64, 0);
  }

  ASSERT_THAT(mesh->submeshes, SizeIs(3));
  EXPECT_EQ(mesh->submeshes[2].first_index, 6);
  EXPECT_EQ(mesh->submeshes[2].slot, 0);
  ASSERT_THAT(mesh->slots, SizeIs(2));
  EXPECT_EQ(mesh->slots[1]->name, "Glass");
}

TEST_P(PackContents, ASkinnedMeshKeepsItsMorphsAndTheDefaultMaterial) {
  const auto mesh = cooked.load<MeshAsset>("mesh:Body");
  EXPECT_TRUE(mesh->submeshes[0].skinned);
  EXPECT_THAT(mesh->slots, ElementsAre(default_material()));
  ASSERT_THAT(mesh->morphs, SizeIs(1));
  EXPECT_EQ(mesh->morphs[0].name, "Smile");
  EXPECT_EQ(mesh->morphs[0].offsets.at(0).stream.view<Vec3>()[2], (Vec3{0, 0, 1}));
}

TEST_P(PackContents, MaterialsKeepTheirValuesPassesAndSlots) {
  const auto glass = cooked.load<MaterialAsset>("material:Glass");
  Material expected = every_kind_scene().materials[1];
  expected.name.clear();
  EXPECT_EQ(glass->values, expected);
  EXPECT_EQ(glass->pass, Pass::transmission);
  EXPECT_EQ(glass->parent, nullptr);

  const auto wood = cooked.load<MaterialAsset>("material:Wood");
  EXPECT_EQ(wood->pass, Pass::mask);
  EXPECT_EQ(wood->values.base_color, (Vec4{1, 0.5f, 0.25f, 1}));
  EXPECT_EQ(wood->extras, R"({"sound":"knock"})");
  const MaterialTexture* slot = wood->texture(TextureSlot::base_color);
  ASSERT_NE(slot, nullptr);
  EXPECT_EQ(slot->sampler, (Sampler{.wrap_u = Wrap::clamp, .magnify = Filter::nearest}));
  EXPECT_EQ(slot->transform.offset, (Vec2{0.5f, 0}));
  EXPECT_TRUE(slot->texture->srgb);
  ASSERT_THAT(slot->texture->mips, SizeIs(2));
  EXPECT_EQ(text_of(slot->texture->mips[1].data), "\xbc\xbc\xbc\xff");
}

TEST(PackMarks, LevelsOfDetailAndCollisionMeshesAreMarkedAndNotDrawn) {
  const Cooked cooked(load_text("a.obj",
                                "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
                                "o A_LOD0\nf 1 2 3\no A_LOD1\nf 1 2 3\no UCX_A\nf 1 2 3\n")
                          .scene);
  const auto node = [&](std::string_view name) {
    return cooked.scene->nodes[cooked.scene->find_node(name).value()];
  };

  EXPECT_EQ(node("A_LOD0").lod_level, 0);
  EXPECT_EQ(node("A_LOD1").lod_level, 1);
  EXPECT_EQ(node("UCX_A").collision, Collision::convex);
  EXPECT_TRUE(node("UCX_A").mesh);
  EXPECT_EQ(cooked.instance().draws().size(), 1U);
}

TEST_P(PackContents, NodesKeepWhatTheyHold) {
  EXPECT_FALSE(node("Crate").lod_level);
  EXPECT_EQ(node("Crate").collision, Collision::none);
  EXPECT_EQ(node("Crate").transform.translation, (Vec3{5, 0, 0}));
  EXPECT_EQ(node("Crate").extras, R"({"hp":3})");
  EXPECT_THAT(node("Crate").materials, IsEmpty());
  EXPECT_THAT(node("Crates").materials,
              ElementsAre(nullptr, cooked.load<MaterialAsset>("material:Wood"), nullptr));
  EXPECT_EQ(node("Crates").instances.transforms[1].translation, (Vec3{0, 20, 0}));
  EXPECT_THAT(to_vector(find(node("Crates").instances.attributes, "_ID")->stream.view<float>()),
              ElementsAre(7, 8));
  EXPECT_EQ(cooked.scene->cameras.at(node("Eye").camera).far_plane, 90);
  EXPECT_EQ(cooked.scene->lights.at(node("Lamp").light).type, LightType::spot);
  EXPECT_FALSE(node("Lamp").visible);
}

TEST_P(PackContents, SkinsHaveJointPathsAndClipsHaveKeys) {
  const SkinAsset& skin = *cooked.scene->skins.at(node("Body").skin).skin;
  EXPECT_EQ(skin.joint_path(1), "Rig/Hips/Leg");
  EXPECT_EQ(skin.joint_path(2), "Rig/Hips/Leg#2");
  EXPECT_EQ(skin.inverse_bind[2], to_matrix({{1, 0, 0}}));
  EXPECT_THAT(skin.skeleton->joints, SizeIs(4));
  EXPECT_EQ(skin.skeleton->rest[skin.joints[2]].translation, (Vec3{-1, 0, 0}));

  const ClipAsset& clip = *cooked.scene->find_clip("Jump")->clip;
  EXPECT_EQ(clip.duration, 2);
  EXPECT_EQ(path_of(clip.nodes, clip.channels.at(0).node.value), "Rig/Hips");
  EXPECT_THAT(clip.channels.at(1).times, ElementsAre(0, 2));
  EXPECT_THAT(clip.channels.at(1).values, ElementsAre(0, 1));
}

TEST(PackMaterials, EachValueIsStoredUnderANumberOfItsOwn) {
  Scene scene = every_kind_scene();
  Material& material = scene.materials[1];
  material = {"Glass",
              {0.1f, 0.2f, 0.3f, 0.4f},
              0.11f,
              0.12f,
              {1, 2, 3},
              4,
              AlphaMode::blend,
              0.13f,
              true,
              true,
              1.1f,
              0.14f,
              0.15f,
              0.16f,
              0.17f,
              0.18f,
              0.19f,
              {0.5f, 0.6f, 0.7f},
              0.21f,
              1.2f,
              5,
              6,
              {0.8f, 0.9f, 1},
              0.22f,
              0.23f,
              {7, 8, 9},
              0.24f,
              0.25f,
              10,
              {0, 0.3f, 0.6f}};
  const auto loaded = Cooked(scene).load<MaterialAsset>("material:Glass");
  material.name.clear();
  EXPECT_EQ(loaded->values, material);
}

TEST(PackMeshes, LevelsOfDetailShareTheMeshsBuffers) {
  Mesh balls = value_of(make_sphere());
  balls.primitives.push_back(value_of(make_sphere({.radius = 2})).primitives[0]);
  const Cooked cooked(scene_of(balls), {.process = {.lods = LodOptions{.levels = 2}}});
  const MeshAsset& mesh = *cooked.scene->nodes[1].mesh;
  ASSERT_THAT(mesh.lods, SizeIs(2));
  EXPECT_GT(mesh.lods[0].error, 0);
  EXPECT_GE(mesh.lods[1].error, mesh.lods[0].error);

  const runtime::Submesh& part = mesh.lods[1].submeshes.at(1);
  EXPECT_LT(part.index_count, mesh.submeshes[1].index_count / 2);
  for (std::uint32_t i = 0; i < part.index_count; ++i) {
    const std::uint32_t vertex = mesh.indices.view<std::uint32_t>()[part.first_index + i];
    const Vec4 p = read_attribute(mesh.vertices.span().subspan(vertex * mesh.layout.stride),
                                  mesh.layout.attributes[0]);
    ASSERT_NEAR(length({p.x, p.y, p.z}), 2, 1e-5);
  }
}

TEST(PackMeshes, AChosenLayoutHoldsWhatEachMeshHasOfIt) {
  const std::vector<VertexAttribute> wanted{{Semantic::position, {Encoding::float16, 4}},
                                            {Semantic::joints, {Encoding::uint8, 4}},
                                            {Semantic::weights, {Encoding::unorm8, 4}}};
  const Cooked cooked(every_kind_scene(), {.pack = {.vertex_layout = wanted}});
  EXPECT_EQ(cooked.load<MeshAsset>("mesh:Crate")->layout.stride, 8);
  EXPECT_EQ(cooked.load<MeshAsset>("mesh:Body")->layout.stride, 16);
  EXPECT_THAT(
      to_vector(value_of(to_primitive(*cooked.load<MeshAsset>("mesh:Crate"), 1)).positions()),
      ElementsAre(Vec3{0, 0, 2}, Vec3{1, 0, 2}, Vec3{0, 1, 2}));
}

TEST(PackMeshes, AValueThatTheLayoutCannotHoldFailsWithTheMeshsKey) {
  const Diagnostic error = error_of(cook_scene(
      every_kind_scene(), {.pack = {.vertex_layout = {{Semantic::position, {Encoding::unorm8}}}}}));
  EXPECT_EQ(error.code, Code::value_does_not_fit);
  EXPECT_THAT(error.message, testing::HasSubstr("mesh:Crate"));
}

TEST(PackMeshes, AMeshWithoutPrimitivesIsPackedAndDrawsNothing) {
  const Cooked cooked(scene_of(Mesh{.name = "Nothing", .morphs = {{"Unused"}}}));
  EXPECT_THAT(cooked.load<MeshAsset>("mesh:Nothing")->submeshes, IsEmpty());
  EXPECT_TRUE(cooked.instance().draws().empty());
}

TEST(PackMeshes, AnAttributeWithoutAVertexFormatIsReported) {
  Scene scene = every_kind_scene();
  scene.meshes[0].primitives[0].set(
      {Semantic::custom, 0, Stream::of(std::vector<Mat4>(3)), Origin::authored, "_FRAME"});
  EXPECT_THAT(codes_of(value_of(cook_scene(scene)).warnings), Contains(Code::feature_dropped));
}

TEST(CookScene, RefusesAnInvalidSceneAndFindsRootsWhereNoneAreListed) {
  EXPECT_EQ(error_of(cook_scene({.nodes = {{.mesh = MeshIndex(3)}}})).code, Code::invalid_scene);
  EXPECT_TRUE(Cooked(Scene{.nodes = {{.name = "Lone"}}}).scene->find_node("Lone"));
}

TEST(CookScene, GivesTheSameBytesForAnyThreadCount) {
  const Scene scene = load_sample("kiln.glb").scene;
  const auto with_threads = [&](unsigned threads) {
    const ThreadExecutor executor(threads);
    return text_of(pack_of(scene, {.process = {.lods = LodOptions{}, .executor = &executor},
                                   .pack = {.textures = {TextureEncoding::bc}}}));
  };
  const std::string serial = with_threads(1);
  EXPECT_TRUE(serial == with_threads(2));
  EXPECT_TRUE(serial == with_threads(7));
}

TEST(PackDamage, AnyFlippedBitFailsAndOnlyThoseInBlobsWaitForVerify) {
  const std::string good = text_of(pack_of(every_kind_scene()));
  const Pack whole = value_of(Pack::open(to_bytes(good)));
  const auto first_blob =
      static_cast<std::size_t>(whole.assets()[0].data.data() - whole.bytes().data());
  for (std::size_t i = 0; i < good.size(); ++i) {
    std::string bad = good;
    bad[i] = static_cast<char>(bad[i] ^ (1 << i % 8));
    const Result<Pack> pack = Pack::open(to_bytes(bad));
    ASSERT_EQ(pack.has_value(), i >= first_blob) << i;
    if (pack) {
      ASSERT_TRUE(detail_of<PackDamaged>(error_of(pack->verify())).asset) << i;
    }
  }
}

TEST(PackDamage, AShorterOrLongerFileIsDamaged) {
  const std::string good = text_of(pack_of(every_kind_scene()));
  for (const std::string& bad : {std::string(), good.substr(0, 31), good.substr(0, 200),
                                 good.substr(0, good.size() - 1), good + '\0'}) {
    const Diagnostic error = error_of(Pack::open(to_bytes(bad), "a.pack"));
    EXPECT_EQ(error.code, Code::pack_damaged);
    EXPECT_EQ(error.where.file, "a.pack");
  }
}

TEST(PackDamage, ALaterVersionHasItsOwnCode) {
  std::string later = text_of(pack_of(every_kind_scene()));
  later[8] = pack_version + 1;
  EXPECT_EQ(detail_of<PackTooNew>(error_of(Pack::open(to_bytes(later)))).version, pack_version + 1);
}

TEST(PackDamage, MisalignedMemoryIsCopied) {
  const Bytes shifted = to_bytes(" " + text_of(pack_of(every_kind_scene())));
  EXPECT_THAT(Cooked(shifted.slice(1, shifted.size() - 1)).scene->clips, SizeIs(2));
}

/// Loads, plays and skins whatever the pack holds.
Result<Bounds> use_fully(const Bytes& pack) {
  Registry registry;
  return registry.add_pack(pack)
      .and_then([&](const Guid& scene) { return registry.load<SceneAsset>(scene); })
      .and_then(instantiate)
      .and_then([](Instance instance) {
        for (const BoundClip& clip : instance.scene()->clips) {
          instance.play(clip, {.fade = 1});
          instance.update(0.4f);
        }
        instance.set_variant("Winter");
        instance.update();
        for (const Draw& draw : instance.draws()) {
          static_cast<void>(meshlet_indices(*draw.mesh, draw.mesh->meshlets_of(draw.submesh)));
        }
        return posed_bounds(instance);
      });
}

// What a faulty writer would make. The sanitizer build shows that nothing is read out of bounds.
void expect_wrong_contents_refused_or_harmless(const std::string& good, std::size_t step) {
  PackHeader header;
  std::memcpy(&header, good.data(), sizeof header);
  std::size_t refused = 0;
  for (std::size_t i = sizeof header; i < good.size(); i += step) {
    std::string bad = good;
    bad[i] = static_cast<char>(bad[i] ^ (1 << (i + i / 8) % 8));
    header.checksum = header_checksum(
        header, std::as_bytes(std::span(bad).subspan(sizeof header, header.tables_size)));
    std::memcpy(bad.data(), &header, sizeof header);
    const Result<Bounds> result = use_fully(to_bytes(bad));
    if (result) continue;
    ++refused;
    ASSERT_THAT(result.error().code,
                testing::AnyOf(Code::pack_damaged, Code::unknown_guid, Code::wrong_asset_kind))
        << i << ": " << result.error();
  }
  EXPECT_GT(refused, header.tables_size / 4 / step);
}

TEST(PackDamage, WrongContentsUnderARightChecksumAreRefusedOrHarmless) {
  expect_wrong_contents_refused_or_harmless(text_of(pack_of(every_kind_scene())), 1);
}

TEST(PackDamage, SoAreWrongQuantisationsMeshletsAndPackedKeys) {
  expect_wrong_contents_refused_or_harmless(
      text_of(pack_of(compressible_scene(),
                      {.pack = {.quantize = {}, .meshlets = {}, .compress_clips = {}}})),
      3);
}

}  // namespace
}  // namespace meshkiln::test
