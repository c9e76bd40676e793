#include <fmt/core.h>

#include <cstring>
#include <map>
#include <thread>

#include "core/parallel.hpp"
#include "meshkiln/project/cook.hpp"
#include "meshkiln/shapes.hpp"
#include "pack/cooked.hpp"
#include "project/identity/reconcile.hpp"
#include "project/pack/pack_writer.hpp"
#include "runtime/format.hpp"
#include "support/images.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using runtime::Handle;
using runtime::MaterialAsset;
using runtime::MeshAsset;
using runtime::Registry;
using runtime::SceneAsset;
using testing::Contains;
using testing::Each;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

/// Packs and their catalog in a file system that counts its reads.
class RuntimeRegistry : public testing::Test, public FileSystem {
 protected:
  Result<Bytes> read(const std::string& path) const override {
    ++reads[path];
    // A fresh copy, so that its life can be watched.
    return files.read(path).map([&](const Bytes& bytes) {
      Bytes copy = copy_bytes(bytes.span());
      last_read = copy.owner();
      return copy;
    });
  }
  FileKind kind(const std::string& path) const override { return files.kind(path); }
  std::vector<std::string> list(const std::string& folder) const override {
    return files.list(folder);
  }

  /// Cooks a source under its scene's name, and rewrites the catalog.
  AssetIds publish(const Scene& scene, const Guid& standard_material = {},
                   std::vector<Guid> remaps = {}) {
    const AssetList assets = list_assets(scene);
    AssetIds ids = first_ids(scene, assets, derive_guid({}, scene.name));
    ids.standard_material = standard_material;
    ids.material_remaps = std::move(remaps);
    const WrittenPack pack =
        value_of(write_pack(scene, assets, ids, {}, {PackOptions{}, Limits{}, serial_executor()}));
    std::string& bytes = contents[scene.name] = "";
    for (const Bytes& piece : pack.pieces) bytes += as_text(piece.span());
    files.add("out/" + scene.name + ".pack", to_bytes(bytes));

    std::string listed;
    for (const PackedAsset& asset : pack.assets) {
      listed +=
          fmt::format(R"({}{{"guid":"{}","kind":"{}","key":"{}"}})", listed.empty() ? "" : ",",
                      to_string(asset.guid), name_of(asset.kind), asset.key);
    }
    lines[scene.name] =
        fmt::format(R"({{"source":"{0}.glb","pack":"{0}.pack","digest":"{1}","assets":[{2}]}})",
                    scene.name, std::hash<std::string>()(bytes), listed);
    write_catalog();
    return ids;
  }

  void write_catalog() {
    std::string packs;
    for (const auto& [name, line] : lines) packs += (packs.empty() ? "" : ",") + line;
    files.add(catalog, to_bytes(R"({"version":1,"later":true,"packs":[)" + packs + "]}"));
  }

  [[nodiscard]] Registry open() const { return value_of(Registry::open(catalog, {.files = this})); }

  static Scene cube(const std::string& name, Material material = {.name = "Paint"}) {
    Scene scene = scene_of(value_of(make_cube()), std::move(material));
    scene.name = name;
    return scene;
  }

  static Guid first(const AssetIds& ids, AssetKind kind) { return ids.of(kind).at(0).guid; }

  const std::string catalog = "out/catalog.json";
  MemoryFileSystem files;
  std::map<std::string, std::string> contents;
  std::map<std::string, std::string> lines;
  mutable std::map<std::string, int> reads;
  mutable std::weak_ptr<const void> last_read;
};

TEST_F(RuntimeRegistry, APackIsOpenedOnceAndFreedWithItsLastHandle) {
  const AssetIds ids = publish(cube("door"));
  const Registry registry = open();
  EXPECT_EQ(reads["out/door.pack"], 0);

  Handle<SceneAsset> scene = value_of(registry.load<SceneAsset>(first(ids, AssetKind::scene)));
  Handle<MeshAsset> mesh = value_of(registry.load<MeshAsset>(first(ids, AssetKind::mesh)));
  EXPECT_EQ(scene->nodes[1].mesh, mesh);
  EXPECT_EQ(reads["out/door.pack"], 1);

  scene.reset();
  Bytes vertices = mesh->vertices;
  mesh.reset();
  EXPECT_FALSE(last_read.expired());
  vertices = {};
  EXPECT_TRUE(last_read.expired());
  EXPECT_EQ(value_of(registry.load<MeshAsset>(first(ids, AssetKind::mesh)))->vertex_count, 24);
}

TEST_F(RuntimeRegistry, ASceneWithClipsDoesNotKeepItselfAlive) {
  const Guid guid = first(publish(every_kind_scene()), AssetKind::scene);
  EXPECT_EQ(value_of(open().load<SceneAsset>(guid))->clips.size(), 2);
  EXPECT_TRUE(last_read.expired());
}

TEST_F(RuntimeRegistry, ThreadsThatLoadAtOnceShareOneAsset) {
  const Guid guid = first(publish(every_kind_scene()), AssetKind::scene);
  Registry registry = open();
  std::vector<Handle<SceneAsset>> scenes(6);
  std::vector<std::thread> threads;
  threads.reserve(scenes.size());
  for (Handle<SceneAsset>& scene : scenes) {
    threads.emplace_back([&] {
      for (int i = 0; i < 50 && registry.reload(); ++i) {
        scene = nullptr;
        scene = registry.load<SceneAsset>(guid).value_or(nullptr);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_THAT(scenes, Each(value_of(registry.load<SceneAsset>(guid))));
}

TEST_F(RuntimeRegistry, EachWayToFailHasItsOwnCode) {
  const Guid mesh = first(publish(cube("door")), AssetKind::mesh);
  const Guid stranger = derive_guid({}, "stranger");
  EXPECT_EQ(detail_of<runtime::UnknownGuid>(error_of(open().load<MeshAsset>(stranger))).guid,
            stranger);
  EXPECT_EQ(detail_of<runtime::WrongAssetKind>(error_of(open().load<SceneAsset>(mesh))).found,
            AssetKind::mesh);

  const auto error_with = [&](std::size_t position) {
    std::string bytes = contents["door"];
    ++bytes[position];
    files.add("out/door.pack", to_bytes(bytes));
    return error_of(value_of(Registry::open(catalog, {this, true})).load<MeshAsset>(mesh));
  };
  EXPECT_EQ(error_with(8).code, Code::pack_too_new);
  EXPECT_EQ(error_with(100).code, Code::pack_damaged);
  EXPECT_EQ(error_with(contents["door"].size() - 1).code, Code::pack_damaged);
  EXPECT_TRUE(open().load<MeshAsset>(mesh)) << "blobs are hashed only on request";

  files = {};
  write_catalog();
  const Diagnostic missing = error_of(open().load<MeshAsset>(mesh));
  EXPECT_EQ(detail_of<runtime::PackMissing>(missing).source, "door.glb");
  EXPECT_EQ(missing.where.file, "out/door.pack");
}

TEST_F(RuntimeRegistry, ThePackOfAnotherSourceIsNotTakenForTheListedOne) {
  const Guid mesh = first(publish(cube("door")), AssetKind::mesh);
  publish(cube("wall"));
  files.add("out/door.pack", to_bytes(contents["wall"]));
  EXPECT_EQ(error_of(open().load<MeshAsset>(mesh)).code, Code::pack_damaged);
}

TEST_F(RuntimeRegistry, ABadCatalogIsAnError) {
  const auto code_for = [&](const std::string& text) {
    files.add(catalog, to_bytes(text));
    return error_of(Registry::open(catalog, {.files = this})).code;
  };
  EXPECT_EQ(error_of(Registry::open(catalog, {.files = this})).code, Code::file_not_found);
  EXPECT_EQ(code_for(R"({"version":2})"), Code::pack_too_new);
  for (const char* text : {"", "[", "[]", R"({"version":1})", R"({"version":1,"packs":[3]})",
                           R"({"version":1,"packs":[{"pack":"a","assets":[{"guid":"x"}]}]})"}) {
    EXPECT_EQ(code_for(text), Code::pack_damaged) << text;
  }
}

TEST_F(RuntimeRegistry, AMaterialResolvesThroughItsParentInAnotherPack) {
  Scene library = every_kind_scene();
  library.materials[0].roughness = 0.25f;
  const Guid standard = first(publish(library), AssetKind::material);
  const AssetIds door = publish(cube("door", {.name = "Paint", .metallic = 0.5f}), standard);

  const auto paint = value_of(open().load<MaterialAsset>(first(door, AssetKind::material)));
  EXPECT_EQ(paint->parent->name, "Wood");
  EXPECT_THAT(std::vector(paint->refs.begin(), paint->refs.end()), UnorderedElementsAre(standard));
  EXPECT_EQ(paint->values.metallic, 0.5f);
  EXPECT_EQ(paint->values.roughness, 0.25f);
  EXPECT_EQ(paint->pass, runtime::Pass::mask);
  EXPECT_EQ(paint->texture(TextureSlot::base_color)->texture,
            paint->parent->textures.at(0).texture);
}

TEST_F(RuntimeRegistry, TheStandardMaterialIsNotItsOwnParentAndALoopIsAnError) {
  const Guid a = first(publish(cube("a")), AssetKind::material);
  publish(cube("a"), a);
  EXPECT_EQ(value_of(open().load<MaterialAsset>(a))->parent, nullptr);
  publish(cube("a"), first(publish(cube("b"), a), AssetKind::material));
  EXPECT_THAT(error_of(open().load<MaterialAsset>(a)).message, testing::HasSubstr("loop"));
}

TEST_F(RuntimeRegistry, ARefThatIsGoneOrOfAnotherKindIsNamed) {
  const Guid gone = derive_guid({}, "gone");
  const Guid mesh = first(publish(cube("door"), {}, {gone}), AssetKind::mesh);
  const auto unknown = detail_of<runtime::UnknownGuid>(error_of(open().load<MeshAsset>(mesh)));
  EXPECT_EQ(unknown.guid, gone);
  EXPECT_EQ(unknown.needed_by, mesh);

  publish(cube("door"), {}, {first(publish(cube("wall")), AssetKind::mesh)});
  EXPECT_EQ(error_of(open().load<MeshAsset>(mesh)).code, Code::wrong_asset_kind);
}

TEST_F(RuntimeRegistry, ReloadOutdatesWhatChangedAndWhatRefersToIt) {
  const Guid paint = first(publish(cube("paints")), AssetKind::material);
  const Guid door = first(publish(cube("door"), {}, {paint}), AssetKind::mesh);
  const Guid wall = first(publish(cube("wall")), AssetKind::mesh);
  Registry registry = open();
  const auto old_door = value_of(registry.load<MeshAsset>(door));
  const auto old_wall = value_of(registry.load<MeshAsset>(wall));
  EXPECT_THAT(value_of(registry.reload()), IsEmpty());

  publish(cube("paints", {.name = "Paint", .roughness = 0.5f}));
  EXPECT_THAT(value_of(registry.reload()), UnorderedElementsAre(paint, door));
  EXPECT_EQ(value_of(registry.load<MeshAsset>(door))->slots[0]->values.roughness, 0.5f);
  EXPECT_EQ(old_door->slots[0]->values.roughness, 1);
  EXPECT_EQ(value_of(registry.load<MeshAsset>(wall)), old_wall);
  EXPECT_EQ(reads["out/door.pack"], 1);

  files.add(catalog, to_bytes("{"));
  EXPECT_FALSE(registry.reload());
  EXPECT_EQ(value_of(registry.load<MeshAsset>(wall)), old_wall);

  lines.erase("wall");
  write_catalog();
  EXPECT_THAT(value_of(registry.reload()), Contains(wall));
  EXPECT_EQ(error_of(registry.load<MeshAsset>(wall)).code, Code::unknown_guid);
}

TEST_F(RuntimeRegistry, ARefThatNoFieldNamesLivesWithItsAssetAndOutdatesNothing) {
  const Guid paint = first(publish(cube("paints")), AssetKind::material);
  const Guid door = first(publish(cube("door"), {}, {paint}), AssetKind::mesh);

  // Empties the mesh's slot, and leaves its refs.
  std::string& text = contents["door"];
  const runtime::Pack pack = value_of(runtime::Pack::open(to_bytes(text)));
  const std::span<const std::byte> body = pack.find(door)->body;
  const std::size_t slot = as_text(body).find(as_text(std::as_bytes(std::span(&paint, 1))));
  ASSERT_NE(slot, std::string::npos);
  const auto start = static_cast<std::size_t>(body.data() - pack.bytes().data());
  text.replace(start + slot, sizeof paint, sizeof paint, '\0');
  runtime::PackHeader header;
  std::memcpy(&header, text.data(), sizeof header);
  header.checksum = runtime::header_checksum(
      header, std::as_bytes(std::span(text).subspan(sizeof header, header.tables_size)));
  std::memcpy(text.data(), &header, sizeof header);
  files.add("out/door.pack", to_bytes(text));

  Registry registry = open();
  const auto mesh = value_of(registry.load<MeshAsset>(door));
  EXPECT_EQ(mesh->slots.at(0), runtime::default_material());
  EXPECT_THAT(value_of(registry.reload()), IsEmpty());
  EXPECT_TRUE(registry.load<MaterialAsset>(paint));
  EXPECT_EQ(reads["out/paints.pack"], 1);
}

TEST_F(RuntimeRegistry, APackFromMemoryComesBeforeTheCatalogAndCanBeReplaced) {
  const Guid paint = first(publish(cube("door")), AssetKind::material);
  Registry registry = open();
  const std::size_t listed = value_of(registry.entries()).size();
  const auto before = value_of(registry.load<MaterialAsset>(paint));
  for (const float roughness : {0.5f, 0.25f}) {
    const Guid scene = value_of(
        registry.add_pack(pack_of(cube("door", {.name = "Paint", .roughness = roughness})), "mod"));
    EXPECT_EQ(value_of(registry.load<MaterialAsset>(paint))->values.roughness, roughness);
    EXPECT_EQ(value_of(registry.default_scene("mod")), scene);
  }
  EXPECT_EQ(before->values.roughness, 1);
  EXPECT_EQ(value_of(registry.entries()).size(), listed);
  EXPECT_EQ(error_of(registry.default_scene("nothing.glb")).code, Code::invalid_argument);
}

TEST(RuntimeProject, ACookedProjectLoadsAndARecookedTextureReloads) {
  const Scratch project;
  project.write("a/wall.obj",
                "mtllib wall.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
                "usemtl Brick\nf 1/1 2/1 3/1\n");
  project.write("a/wall.mtl", "newmtl Brick\nmap_Kd brick.png\n");
  // Large enough for its pack to be mapped.
  project.write("a/brick.png", png_file(512, Texels(512 * 512, grey(10))));
  const auto recook = [&] {
    const CookReport report = value_of(cook(project.path()));
    if (report.first_error() != nullptr) end_test(to_string(*report.first_error()));
    return report.catalog.string();
  };
  Registry registry = value_of(Registry::open(recook()));
  const Guid guid = value_of(registry.default_scene("a/wall.obj"));
  const auto last_texel = [](const runtime::Instance& wall) {
    return static_cast<int>(wall.draws()[0].material->textures.at(0).texture->mips.back().data[0]);
  };
  const auto wall = value_of(runtime::instantiate(value_of(registry.load<SceneAsset>(guid))));
#ifdef __linux__
  EXPECT_THAT(read_file("/proc/self/maps"), testing::HasSubstr("/.cooked/"));
#endif

  project.write("a/brick.png", png_file(1, {grey(200)}));
  recook();
  EXPECT_THAT(value_of(registry.reload()), Contains(guid));
  EXPECT_EQ(last_texel(value_of(registry.load<SceneAsset>(guid).and_then(runtime::instantiate))),
            200);
  EXPECT_EQ(last_texel(wall), 10);
  EXPECT_THAT(value_of(registry.reload()), Not(Contains(guid)));
}

}  // namespace
}  // namespace meshkiln::test
