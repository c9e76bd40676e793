#include "project/pack/shared_packs.hpp"

#include <fmt/core.h>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "meshkiln/project/cook_scene.hpp"
#include "meshkiln/project/parts.hpp"
#include "meshkiln/project/sizes.hpp"
#include "meshkiln/runtime/runtime.hpp"
#include "pack/balls.hpp"
#include "project/cook_lines.hpp"
#include "project/pack/pack_writer.hpp"
#include "project/team.hpp"
#include "support/images.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

std::string plain_png(int shade, std::uint32_t width = 32, std::size_t texels = 1024) {
  return png_file(width, Texels(texels, grey(shade)));
}

/// The models a and b are alike but for their names, and c has another texture.
class SharedData : public testing::Test {
 protected:
  void SetUp() override {
    write_ball("a", 10);
    write_ball("b", 10);
    write_ball("c", 200);
    ASSERT_EQ(outcomes_of(project.cook()), "cooked cooked cooked");
  }

  void write_ball(const std::string& name, int shade) const {
    project.write(name + ".glb", ball_file(name, shade));
  }

  [[nodiscard]] runtime::Registry open(bool verify = true) const {
    return value_of(runtime::Registry::open(catalog, {.verify = verify}));
  }

  [[nodiscard]] Guid guid_of(const std::string& source, AssetKind kind) const {
    const Sidecar sidecar = project.sidecar(source);
    return std::ranges::find(sidecar.assets, kind, &Entry::kind)->guid;
  }

  template <class T>
  [[nodiscard]] runtime::Handle<T> load_from(const runtime::Registry& registry,
                                             const std::string& source) const {
    return value_of(registry.load<T>(guid_of(source, T::asset_kind)));
  }

  [[nodiscard]] std::string texture_file(const std::string& source) const {
    return runtime::shared_pack_name(load_from<runtime::TextureAsset>(open(), source)->content);
  }

  [[nodiscard]] std::size_t count_shared() const {
    std::size_t count = 0;
    for (const auto& file : cooked_files(project))
      count += parse_shared_pack_name(file.first) ? 1U : 0U;
    return count;
  }

  [[nodiscard]] std::vector<std::filesystem::path> cook_parts(
      const CacheOptions& cache = {}) const {
    std::vector<std::filesystem::path> parts;
    for (const std::string name : {"c", "b", "a"}) {
      parts.emplace_back(elsewhere / name);
      EXPECT_EQ(
          value_of(cook_part(project / (name + ".glb"), {.out = parts.back(), .cache = cache}))
              .first_error(),
          nullptr);
    }
    return parts;
  }

  SmallProject project;
  SmallProject elsewhere;
  std::string catalog = project / ".cooked/catalog.json";
};

TEST_F(SharedData, EqualAssetsHaveOneIdAndOneAddress) {
  EXPECT_EQ(count_shared(), 4);
  const runtime::Registry registry = open();
  const auto texture = load_from<runtime::TextureAsset>(registry, "a.glb");
  const auto same = load_from<runtime::TextureAsset>(registry, "b.glb");
  const auto other = load_from<runtime::TextureAsset>(registry, "c.glb");
  EXPECT_NE(texture->guid, same->guid);
  EXPECT_EQ(texture->content, same->content);
  EXPECT_EQ(texture->mips[0].data.data(), same->mips[0].data.data());
  EXPECT_NE(texture->content, other->content);
  EXPECT_EQ(same->mips[0].data[0], std::byte{10});
  EXPECT_EQ(other->mips[0].data[0], std::byte{200});

  const auto mesh = load_from<runtime::MeshAsset>(registry, "a.glb");
  const auto twin = load_from<runtime::MeshAsset>(registry, "c.glb");
  EXPECT_EQ(mesh->content, twin->content);
  EXPECT_EQ(mesh->vertices.data(), twin->vertices.data());
  EXPECT_EQ(twin->slots[0]->name, "c");
  EXPECT_FALSE(twin->slots[0]->content);

  const auto clip = load_from<runtime::ClipAsset>(registry, "a.glb");
  const auto renamed = load_from<runtime::ClipAsset>(registry, "b.glb");
  EXPECT_EQ(clip->content, renamed->content);
  EXPECT_EQ(clip->shared_pack, renamed->shared_pack);
  EXPECT_EQ(renamed->name, "b");
  EXPECT_EQ(renamed->duration, 299);
  EXPECT_THAT(problems_of(project), IsEmpty());
}

TEST_F(SharedData, ImageFilesShareWithEmbeddedImagesButNotAcrossShapesUsesOrSettings) {
  const auto content_of_file = [&](const std::string& name, const std::string& png,
                                   const std::string& settings) {
    project.write(name, png);
    project.import({}, name);
    project.set(name, settings);
    EXPECT_EQ(project.cook().first_error(), nullptr);
    const std::string key =
        settings.find("data") != std::string::npos ? "texture:data" : "texture:color";
    return runtime::shared_pack_name(
        value_of(open().load<runtime::TextureAsset>(project.ids(name).at(key)))->content);
  };
  const std::string flat = R"({"use": "color", "textures": {"mips": false}})";
  EXPECT_EQ(content_of_file("1.png", plain_png(10), R"({"use": "color"})"), texture_file("a.glb"));
  EXPECT_NE(content_of_file("2.png", plain_png(10), R"({"use": "data"})"), texture_file("a.glb"));
  const std::string square = content_of_file("3.png", plain_png(10), flat);
  EXPECT_NE(square, texture_file("a.glb"));
  EXPECT_NE(content_of_file("4.png", plain_png(10, 64), flat), square);
}

TEST_F(SharedData, APackInMemoryHoldsItsOwnDataUnderTheSameId) {
  const Bytes bytes = value_of(cook_scene(value_of(load(project / "a.glb")).scene)).pack;
  EXPECT_THAT(value_of(runtime::Pack::open(bytes)).shared_needs(), IsEmpty());
  runtime::Registry registry;
  const auto scene =
      value_of(registry.load<runtime::SceneAsset>(value_of(registry.add_pack(bytes))));
  EXPECT_EQ(scene->clips[0].clip->shared_pack, nullptr);
  EXPECT_EQ(scene->clips[0].clip->content, load_from<runtime::ClipAsset>(open(), "a.glb")->content);
}

TEST_F(SharedData, AnAddedPackFindsItAmongAddedPacksOrBesideItsPathOrTheCatalog) {
  const std::string file = ".cooked/" + project.cook().sources[0].pack;
  const auto load_added = [&](runtime::Registry registry, const std::string& name) {
    return registry.load<runtime::SceneAsset>(
        value_of(registry.add_pack(to_bytes(project.read(file)), name)));
  };
  EXPECT_EQ(error_of(load_added(runtime::Registry(), "")).code, Code::pack_missing);
  EXPECT_TRUE(load_added(runtime::Registry(), project / file));
  EXPECT_TRUE(load_added(open(), "a mod"));

  runtime::Registry all({.verify = true});
  for (const auto& pack : project.contents(".pack")) {
    value_of(value_of(runtime::Pack::open(to_bytes(pack.second))).verify());
    value_of(all.add_pack(to_bytes(pack.second)));
  }
  EXPECT_EQ(load_from<runtime::TextureAsset>(all, "c.glb")->mips[0].data[0], std::byte{200});
}

TEST_F(SharedData, ItStaysWhileAnyPackNeedsIt) {
  const std::string file = ".cooked/" + texture_file("a.glb");
  project.remove("a.glb");
  project.write("b.glb", "broken");
  EXPECT_EQ(project.cook().pruned, 1);
  EXPECT_EQ(".cooked/" + texture_file("b.glb"), file);

  project.write(".cooked/shared-data-notes.pack", "mine");
  write_ball("b", 200);
  EXPECT_EQ(project.cook().pruned, 1);
  EXPECT_FALSE(std::filesystem::exists(project / file));
  EXPECT_EQ(count_shared(), 3);
  project.remove(".cooked/shared-data-notes.pack");
  EXPECT_TRUE(cooked_files(project) == cooked_alone(project));
}

TEST_F(SharedData, AfterAReloadWhatDidNotChangeIsStillInPlace) {
  runtime::Registry registry = open();
  const auto mesh = load_from<runtime::MeshAsset>(registry, "a.glb");
  write_ball("a", 99);
  EXPECT_EQ(outcomes_of(project.cook()), "cooked current current");
  EXPECT_THAT(value_of(registry.reload()), testing::Contains(mesh->guid));
  const auto again = load_from<runtime::MeshAsset>(registry, "a.glb");
  EXPECT_NE(again, mesh);
  EXPECT_EQ(again->vertices.data(), mesh->vertices.data());
  EXPECT_EQ(load_from<runtime::TextureAsset>(registry, "a.glb")->mips[0].data[0], std::byte{99});
}

TEST_F(SharedData, DamageHasACodeAndTheNextCookMendsIt) {
  const CookedFiles sound = cooked_files(project);
  const std::string name = texture_file("a.glb");
  const auto expect_mended = [&](Code code) {
    const Diagnostic error =
        error_of(open().load(guid_of("b.glb", AssetKind::scene), AssetKind::scene));
    EXPECT_EQ(error.code, code);
    EXPECT_THAT(error.where.file, HasSubstr(name));
    EXPECT_THAT(codes_of(value_of(verify({.project = project.path()})).problems),
                ElementsAre(code, code));
    const Lookup found =
        value_of(lookup(guid_of("a.glb", AssetKind::texture), {.project = project.path()}));
    EXPECT_EQ(found.asset.package, CheckState::failed);
    EXPECT_EQ(found.asset.artifact, CheckState::failed);
    EXPECT_EQ(outcomes_of(project.cook()), "cooked cooked current");
    EXPECT_TRUE(cooked_files(project) == sound);
  };
  project.remove(".cooked/" + name);
  EXPECT_EQ(error_of(measure_sizes(catalog)).code, Code::pack_missing);
  expect_mended(Code::pack_missing);

  std::string flipped = sound.at(name);
  flipped.back() = 1;
  for (const std::string& bad :
       {flipped, sound.at(name).substr(64), sound.at(texture_file("c.glb"))}) {
    project.settle();
    project.write(".cooked/" + name, bad);
    expect_mended(Code::pack_damaged);
  }
}

TEST_F(SharedData, ThreadsAndMergedPartsGiveTheSameBytes) {
  const CookedFiles whole = cooked_files(project);
  for (const unsigned threads : {1U, 5U}) {
    project.remove(".cooked");
    const ThreadExecutor executor(threads);
    project.cook({.executor = &executor});
    EXPECT_TRUE(cooked_files(project) == whole) << threads;
  }
  const std::vector<std::filesystem::path> parts = cook_parts();
  const MergeOptions options{.out = elsewhere / "merged"};
  value_of(merge_parts(parts, options));
  EXPECT_TRUE(cooked_files(options.out) == whole);

  const std::string name = texture_file("c.glb");
  elsewhere.remove("merged/" + name);
  EXPECT_EQ(value_of(merge_parts(parts, options)).copied, 1);
  EXPECT_TRUE(cooked_files(options.out) == whole);

  value_of(merge_parts(std::span(parts).subspan(1), options));
  EXPECT_FALSE(cooked_files(options.out).contains(name));
  elsewhere.write("c/" + name, "damaged");
  EXPECT_EQ(error_of(merge_parts(parts, options)).code, Code::pack_damaged);
}

TEST_F(SharedData, ACacheHoldsItOnceAndReplacesItWhenDamaged) {
  const CacheOptions cache = cache_at(elsewhere / "cache");
  static_cast<void>(cook_parts(cache));
  const std::string texture = cooked_files(project).at(texture_file("a.glb"));
  std::vector<std::string> copies;
  for (const auto& [name, text] : elsewhere.contents()) {
    if (name.starts_with("cache/") && text.find(texture) != std::string::npos)
      copies.push_back(name);
  }
  ASSERT_THAT(copies, SizeIs(1));

  const ThreadExecutor executor(1);
  const auto cook_checkout = [&] {
    const Checkout checkout(project);
    const CookReport report = checkout.cook({.cache = cache, .executor = &executor});
    EXPECT_TRUE(cooked_files(checkout) == cooked_files(project));
    return fmt::format("{} cached, {} warnings", report.count(CookOutcome::cached),
                       report.warnings.size());
  };
  EXPECT_EQ(cook_checkout(), "3 cached, 0 warnings");
  elsewhere.write(copies[0], std::string(texture.size(), 'x'));
  EXPECT_EQ(cook_checkout(), "2 cached, 1 warnings");
  EXPECT_EQ(cook_checkout(), "3 cached, 0 warnings");
}

TEST_F(SharedData, SizesAddUpToTheFilesAndCountItOnce) {
  std::uint64_t shipped = 0;
  for (const auto& [name, text] : cooked_files(project)) {
    if (!name.ends_with(".receipt.json")) shipped += text.size();
  }
  const SizeReport sizes = value_of(measure_sizes(catalog, {.largest = 4}));
  EXPECT_EQ(sizes.bytes, shipped);
  EXPECT_EQ(sizes.files, 8);
  std::uint64_t sum = sizes.index_bytes;
  for (const KindSize& kind : sizes.kinds) sum += kind.bytes;
  EXPECT_EQ(sum, shipped);
  EXPECT_EQ(sizes.kinds[0].kind, AssetKind::mesh);
  EXPECT_EQ(sizes.kinds[0].assets, 3);

  std::vector<std::string> lines;
  for (const AssetSize& asset : sizes.largest) {
    lines.push_back(fmt::format("{} {} {}", name_of(asset.kind), asset.source, asset.users));
  }
  ASSERT_THAT(lines,
              ElementsAre("mesh a.glb 3", "texture a.glb 2", "texture c.glb 1", "clip a.glb 3"));
  const std::uint64_t buffers =
      load_from<runtime::MeshAsset>(open(), "a.glb")->shared_pack->shared_data()->data.size();
  EXPECT_EQ(sizes.saved_bytes, 2 * buffers + sizes.largest[1].bytes + 2 * sizes.largest[3].bytes);

  EXPECT_THAT(run_meshkiln({"cook", project.path().string(), "--sizes"}).out,
              testing::AllOf(HasSubstr(" in 8 files; sharing saves "), HasSubstr("mesh:a ")));
  EXPECT_THAT(run_meshkiln({"cook", project.path().string(), "--sizes", "--json"}).out,
              HasSubstr(fmt::format(R"("sizes":{{"bytes":{},"files":8,)", shipped)));
}

TEST(SharedPackNames, OnlyTheExactNameIsOne) {
  const ContentId id{0xabc, 1};
  const std::string name = runtime::shared_pack_name(id);
  EXPECT_EQ(parse_shared_pack_name(name), id);
  for (const std::string& other :
       {name + ".bak", name + "/a", name.substr(0, 12), name.substr(1)}) {
    EXPECT_EQ(parse_shared_pack_name(other), std::nullopt) << other;
  }
}

TEST(SharedTextures, OneThatTheCookHasMadeIsNotEvenDecodedAgain) {
  const Scratch folder;
  Stamps stamps;
  SharedPacks shared(folder.path().string(), stamps);
  const std::string png = plain_png(7, 256, 65536);
  const auto cook_within = [&](const Limits& limits, TextureUse use,
                               const PackOptions& options = {}) {
    return within_budget(limits, [&] {
      return write_texture_pack(
          image_of("a.png", png), {use}, new_guid(), {new_guid(), "texture:a"},
          {.options = options, .limits = limits, .executor = serial_executor(), .shared = &shared});
    });
  };
  const Limits no_texels{.memory_bytes = 100'000};
  const std::vector<ContentId> first = value_of(cook_within({}, TextureUse::color)).shared;
  EXPECT_THAT(first, SizeIs(1));
  EXPECT_EQ(value_of(cook_within(no_texels, TextureUse::color)).shared, first);
  EXPECT_FALSE(cook_within(no_texels, TextureUse::data));
  EXPECT_FALSE(cook_within(no_texels, TextureUse::color, {.textures = {.mips = false}}));
}

}  // namespace
}  // namespace meshkiln::test
