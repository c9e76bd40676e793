#include "meshkiln/project/bundle.hpp"

#include <cstring>
#include <set>

#include "meshkiln/project/lookup.hpp"
#include "meshkiln/runtime/runtime.hpp"
#include "project/small_project.hpp"
#include "runtime/bundle.hpp"

namespace meshkiln::test {
namespace {

using runtime::Registry;
using testing::HasSubstr;

class Bundles : public testing::Test {
 protected:
  std::string bundle_of(const std::string& folder, const BundleOptions& options = {}) const {
    value_of(write_bundle(folder, out, options));
    return project.read("game.bundle");
  }

  /// Of a bundle in memory, which is loaded from at its path `out`.
  Result<Registry> open(const std::string& bundle, const Limits& limits = {}) {
    memory.add(out, copy_bytes(std::as_bytes(std::span(bundle))));
    return Registry::open(out, {&memory, true, limits});
  }

  /// Each asset's source and key, with its data.
  static std::map<std::string, std::string> load_all(const Registry& registry) {
    std::map<std::string, std::string> all;
    for (const runtime::CatalogEntry& entry : value_of(registry.entries())) {
      const auto asset = value_of(registry.load(entry.guid, entry.kind));
      const runtime::PackEntry& stored =
          asset->shared_pack ? *asset->shared_pack->shared_data() : *asset->pack->find(entry.guid);
      all[entry.source + ' ' + entry.key].append(as_text(stored.body)).append(as_text(stored.data));
    }
    return all;
  }

  [[nodiscard]] std::vector<std::string> names_in_bundle() const {
    std::vector<std::string> names;
    for (const auto& item : load_all(value_of(Registry::open(out)))) names.push_back(item.first);
    return names;
  }

  const std::string released = source_path("tests/project/fixtures/release-0.1.0/cooked");
  const Guid box = *parse_guid("ec4de75d-fece-5fda-9090-68275c1f6695");
  const SmallProject project{};
  const std::string out = project / "game.bundle";
  MemoryFileSystem memory;
};

TEST_F(Bundles, HoldAllOfAFolderThatTheLastReleaseCooked) {
  const auto expected = load_all(value_of(Registry::open(released + "/catalog.json")));
  const std::size_t plain = bundle_of(released).size();
  EXPECT_EQ(load_all(value_of(Registry::open(out))), expected);
  EXPECT_LT(bundle_of(released, {.compress = true}).size(), plain / 2);
  EXPECT_EQ(load_all(value_of(Registry::open(out))), expected);
  EXPECT_THAT(value_of(verify({.catalog = out})).problems, testing::IsEmpty());
}

TEST_F(Bundles, AreTheSameOnAnyNumberOfThreads) {
  const ThreadExecutor one(1);
  const ThreadExecutor four(4);
  const std::string first = bundle_of(released, {.compress = true, .executor = &one});
  EXPECT_EQ(bundle_of(released, {.compress = true, .executor = &four}), first);
}

TEST_F(Bundles, TheFrozenOnesOfVersion1Load) {
  const auto cooked = value_of(Registry::open(released + "/catalog.json"));
  for (const std::string name : {"version1.bundle", "version1-stored.bundle"}) {
    const Registry registry =
        value_of(Registry::open(source_path("tests/project/fixtures/" + name), {.verify = true}));
    const auto mesh = value_of(registry.load<runtime::MeshAsset>(box));
    EXPECT_EQ(as_text(mesh->vertices.span()),
              as_text(value_of(cooked.load<runtime::MeshAsset>(box))->vertices.span()));
    EXPECT_EQ(mesh->slots.at(0)->textures.at(0).texture->key, "texture:color");
    EXPECT_EQ(load_all(registry).size(), 3);
  }
}

TEST_F(Bundles, UncompressedDataIsUsedInPlaceAndAligned) {
  const Registry registry = value_of(open(bundle_of(released)));
  const Bytes file = value_of(memory.read(out));
  const auto mesh = value_of(registry.load<runtime::MeshAsset>(box));
  const std::ptrdiff_t offset = mesh->vertices.data() - file.data();
  EXPECT_THAT(offset, testing::AllOf(testing::Gt(0), testing::Lt(std::ssize(file))));
  EXPECT_EQ(offset % 64, 0);
}

TEST_F(Bundles, ASelectionHasOnlyWhatItNeeds) {
  const std::string bundle = bundle_of(released, {.guids = {box}});
  EXPECT_THAT(names_in_bundle(),
              testing::ElementsAre("props/crate.obj material:Wood", "props/crate.obj mesh:Box",
                                   "wood.png texture:color"));
  EXPECT_THAT(bundle, testing::Not(HasSubstr("Lid")));
  EXPECT_EQ(error_of(value_of(Registry::open(out)).default_scene("props/crate.obj")).code,
            Code::invalid_argument);
  EXPECT_EQ(error_of(write_bundle(released, out, {.guids = {derive_guid({}, "x")}})).code,
            Code::unknown_guid);
}

TEST_F(Bundles, AliasesAndSourcesSelectTooAndAliasesStillLoad) {
  project.write("a.obj", obj_text({{"Door"}, {"Gate", 2}}));
  project.write("b.obj", obj_text({{"Wall"}}));
  project.import();
  const Guid door = project.ids("a.obj").at("mesh:Door");
  const Guid alias = derive_guid({}, "alias");
  Sidecar sidecar = project.sidecar("a.obj");
  sidecar.aliases[alias] = door;
  project.write("a.obj.meta.json", to_string(sidecar));
  project.cook();

  bundle_of(project / ".cooked", {.guids = {alias, project.sidecar("b.obj").guid}});
  EXPECT_THAT(names_in_bundle(),
              testing::ElementsAre("a.obj mesh:Door", "b.obj mesh:Wall", "b.obj scene:default"));
  EXPECT_EQ(value_of(value_of(Registry::open(out)).load<runtime::MeshAsset>(alias))->guid, door);
}

TEST_F(Bundles, KeepEveryAliasWhateverTheOrderOfTheGuids) {
  project.write("robot.glb", read_file(source_path("samples/robot.glb")));
  project.import();
  Sidecar sidecar = project.sidecar("robot.glb");
  for (const Entry& entry : sidecar.assets)
    sidecar.aliases[derive_guid({}, entry.key)] = entry.guid;
  project.write("robot.glb.meta.json", to_string(sidecar));
  project.cook();

  bundle_of(project / ".cooked");
  const Registry registry = value_of(Registry::open(out));
  ASSERT_GT(sidecar.assets.size(), 8);
  for (const Entry& entry : sidecar.assets)
    EXPECT_EQ(value_of(registry.load(derive_guid({}, entry.key), entry.kind))->guid, entry.guid);
}

TEST_F(Bundles, AClipWithoutItsSceneIsRetargetedAsBefore) {
  project.write("a.glb", read_file(source_path("samples/robot.glb")));
  project.copy("a.glb", "b.glb");
  project.write("meshkiln.json",
                R"({"overrides": [{"files": ["a.glb"], "settings": {"space": {"up": "z"}}}]})");
  const Registry whole = value_of(Registry::open(project.cook().catalog.string()));
  const Guid wave = project.ids("a.glb").at("clip:Wave");
  const Guid other = value_of(whole.default_scene("b.glb"));
  const auto pose_from = [&](const Registry& registry) {
    auto robot = value_of(registry.load<runtime::SceneAsset>(other).and_then(runtime::instantiate));
    robot.play(
        value_of(bind_clip(value_of(registry.load<runtime::ClipAsset>(wave)), robot.scene())));
    robot.update(0.4f);
    return std::string(as_text(std::as_bytes(robot.world())));
  };

  bundle_of(project / ".cooked", {.guids = {wave, other}});
  EXPECT_EQ(pose_from(value_of(Registry::open(out))), pose_from(whole));
  EXPECT_THAT(names_in_bundle(), testing::Contains(testing::StartsWith("a.glb")).Times(1));
}

TEST_F(Bundles, SharedPacksComeOnceAndOnlyIfTheyAreNeeded) {
  project.write("a.glb", read_file(source_path("samples/robot.glb")));
  project.copy("a.glb", "b.glb");
  const CookReport cooked = project.cook();
  const auto expected = load_all(value_of(Registry::open(cooked.catalog.string())));
  const Guid a = project.ids("a.glb").at("mesh:Robot");
  const Guid b = project.ids("b.glb").at("mesh:Robot");
  for (const bool compress : {false, true}) {
    const BundleReport all =
        value_of(write_bundle(project / ".cooked", out, {.compress = compress}));
    EXPECT_EQ(all.packs, project.contents(".pack").size());
    const Registry registry = value_of(Registry::open(out, {.verify = true}));
    EXPECT_TRUE(load_all(registry) == expected);
    const auto first = value_of(registry.load<runtime::MeshAsset>(a));
    ASSERT_NE(first->shared_pack, nullptr);
    EXPECT_EQ(value_of(registry.load<runtime::MeshAsset>(b))->vertices.data(),
              first->vertices.data());
  }

  const Guid wave = project.ids("a.glb").at("clip:Wave");
  EXPECT_LE(value_of(write_bundle(project / ".cooked", out, {.guids = {wave}})).packs, 2);
  EXPECT_THAT(names_in_bundle(), testing::ElementsAre("a.glb clip:Wave"));

  // A pack from outside the bundle finds the shared packs that lie beside it.
  Registry modded = value_of(Registry::open(out));
  const std::string pack = project / (".cooked/" + cooked.sources.at(1).pack);
  value_of(modded.add_pack(value_of(DiskFileSystem().read(pack)), pack));
  const runtime::ContentId vertices = value_of(modded.load<runtime::MeshAsset>(b))->content;

  project.write(".cooked/new", "no pack");
  project.move(".cooked/new", ".cooked/" + runtime::shared_pack_name(vertices));
  EXPECT_EQ(error_of(write_bundle(project / ".cooked", out)).code, Code::pack_damaged);
}

TEST_F(Bundles, AChangeToAnyByteIsFound) {
  for (const bool compress : {false, true}) {
    const std::string whole = bundle_of(released, {.guids = {box}, .compress = compress});
    for (std::size_t at = 6; at < whole.size(); at += at < 64 ? 1 : 23) {
      std::string bytes = whole;
      ++bytes[at];
      const Result<Registry> registry = open(bytes);
      const bool loads = registry && registry->load<runtime::MeshAsset>(box);
      EXPECT_FALSE(loads) << at;
      project.write("game.bundle", bytes);
      const Result<Verification> checked = verify({.catalog = out});
      EXPECT_THAT((checked ? checked->problems.at(0) : checked.error()).code,
                  testing::AnyOf(Code::pack_damaged, Code::pack_too_new));
    }
    EXPECT_EQ(error_of(open(whole.substr(0, whole.size() - 1))).code, Code::pack_damaged);
    project.remove("game.bundle");
  }
}

TEST_F(Bundles, AForgedIndexIsRefused) {
  const std::string whole = bundle_of(released, {.guids = {box}, .compress = true});
  const auto error_after = [&](const std::function<void(runtime::BundleRecord&)>& forge) {
    std::string bytes = whole;
    runtime::BundleHeader header;
    runtime::BundleRecord record;
    std::memcpy(&header, bytes.data(), sizeof header);
    const std::span<char> index = std::span(bytes).last(header.index_size);
    std::memcpy(&record, index.data(), sizeof record);
    forge(record);
    std::memcpy(index.data(), &record, sizeof record);
    header.checksum = runtime::index_checksum(header, std::as_bytes(index));
    std::memcpy(bytes.data(), &header, sizeof header);
    const auto load = [&](const Registry& registry) {
      return registry.load<runtime::MeshAsset>(box);
    };
    return error_of(open(bytes).and_then(load)).code;
  };
  EXPECT_EQ(error_after([](auto& record) { record.size = UINT64_MAX; }), Code::pack_damaged);
  EXPECT_EQ(error_after([](auto& record) { record.size += 64; }), Code::pack_damaged);
  EXPECT_EQ(error_after([](auto& record) { record.stored_size = UINT64_MAX; }), Code::pack_damaged);
  EXPECT_EQ(error_after([](auto& record) { record.name_size = UINT32_MAX; }), Code::pack_damaged);
  EXPECT_EQ(error_after([](auto& record) { record.method = {}; }), Code::pack_damaged);
}

TEST_F(Bundles, WhatIsDecompressedMustFitTheLimits) {
  const std::string bundle = bundle_of(released, {.guids = {box}, .compress = true});
  const Registry registry = value_of(open(bundle, {.decoded_bytes = 900}));
  EXPECT_EQ(detail_of<LimitExceeded>(error_of(registry.load<runtime::MeshAsset>(box))).limit,
            "decoded_bytes");
  EXPECT_EQ(error_of(open(bundle, {.decoded_bytes = 100})).code, Code::limit_exceeded);
}

TEST_F(Bundles, ReloadReportsWhatANewBundleChanges) {
  const auto publish = [&](int size) {
    project.write("a.obj", obj_text({{"Door", size}}));
    project.write("b.obj", obj_text({{"Wall"}}));
    project.cook();
    bundle_of(project / ".cooked");
  };
  publish(1);
  Registry registry = value_of(Registry::open(out));
  const auto door =
      value_of(registry.load<runtime::MeshAsset>(project.ids("a.obj").at("mesh:Door")));
  const auto wall =
      value_of(registry.load<runtime::MeshAsset>(project.ids("b.obj").at("mesh:Wall")));
  publish(2);
  EXPECT_THAT(value_of(registry.reload()), testing::ElementsAre(door->guid));
  EXPECT_EQ(value_of(registry.load<runtime::MeshAsset>(door->guid))->bounds.max.x, 2);
  EXPECT_EQ(door->bounds.max.x, 1);
}

TEST_F(Bundles, AFailureLeavesAllFilesAsTheyWere) {
  project.write("a.obj", obj_text({{"Door"}}));
  const std::string pack = ".cooked/" + project.cook().sources.at(0).pack;
  bundle_of(project / ".cooked");
  const auto code_of = [&](const std::string& target, const BundleOptions& options = {}) {
    const auto before = project.contents();
    const Code code = error_of(write_bundle(project / ".cooked", project / target, options)).code;
    EXPECT_TRUE(project.contents() == before) << target;
    return code;
  };
  for (const char* other : {"a.obj", "new/../a.obj", ".cooked", ".cooked/catalog.json"})
    EXPECT_EQ(code_of(other), Code::overwrite_refused);
  EXPECT_EQ(code_of("game.bundle", {.level = 20}), Code::invalid_argument);
  EXPECT_EQ(code_of("game.bundle", {.progress = [](float done) { return done < 1; }}),
            Code::cancelled);
  std::string bytes = project.read(pack);
  ++bytes.back();
  project.write(pack, bytes);
  EXPECT_EQ(code_of("game.bundle"), Code::pack_damaged);
  project.remove(pack);
  EXPECT_EQ(code_of("game.bundle"), Code::pack_missing);
}

TEST_F(Bundles, TheCommandsWriteCheckAndLookIntoOne) {
  const std::string file = project / "new/box.bundle";
  const Outcome made =
      run_meshkiln({"bundle", released, file, "--compress", "--guid", to_string(box), "--json"});
  EXPECT_THAT(made.out, HasSubstr(R"("assets":3,"packs":2)")) << made.err;
  const Outcome checked = run_meshkiln({"verify", file});
  EXPECT_EQ(checked.status, 0);
  EXPECT_THAT(checked.out, HasSubstr("3 assets in 2 packs: all passed"));
  EXPECT_THAT(
      run_meshkiln({"lookup", "--catalog", file, "--guid", "e08443c8-9840-5501-8ea1-4d300ebbd0ac"})
          .out,
      HasSubstr("mesh:Box in props/crate.obj"));
  EXPECT_EQ(run_meshkiln({"bundle", released, file, "--guid", "box"}).status, 2);
}

}  // namespace
}  // namespace meshkiln::test
