// A project as release 0.1.0 left it. Its files never change: later releases must cope with them.

#include <fmt/core.h>

#include <functional>

#include "meshkiln/runtime/runtime.hpp"
#include "project/cook_lines.hpp"
#include "project/team.hpp"
#include "support/images.hpp"

namespace meshkiln::test {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

class Released : public testing::Test {
 protected:
  void SetUp() override {
    const std::string fixture = source_path("tests/project/fixtures/release-0.1.0");
    const auto whole = std::filesystem::copy_options::recursive;
    std::filesystem::copy(fixture + "/sources", project.path(), whole);
    std::filesystem::copy(fixture + "/cooked", project / ".cooked", whole);
    released = assets();
  }

  /// Loads each asset of the catalog, and says what it is. That goes by its place in the pack,
  /// and not by its key, which a corrected reader may change.
  [[nodiscard]] std::map<Guid, std::string> assets() const {
    const auto registry =
        value_of(runtime::Registry::open(project / ".cooked/catalog.json", {.verify = true}));
    std::map<Guid, std::string> found;
    for (const runtime::CatalogEntry& entry : value_of(registry.entries())) {
      const auto asset = value_of(registry.load(entry.guid, entry.kind));
      const auto place = asset->pack->find(entry.guid) - asset->pack->assets().data();
      found[entry.guid] =
          entry.source + " " + std::string(name_of(entry.kind)) + std::to_string(place);
    }
    return found;
  }

  void expect_same_guids(const CookReport& report) const {
    EXPECT_EQ(report.count(CookOutcome::cooked), 11) << testing::PrintToString(stale_of(report));
    EXPECT_THAT(warnings_of(report, Code::id_retired), IsEmpty());
    EXPECT_EQ(assets(), released);
    EXPECT_THAT(problems_of(project), IsEmpty());
  }

  SmallProject project;
  std::map<Guid, std::string> released;
};

TEST_F(Released, EveryAssetOfItsPacksLoads) {
  std::size_t stored = 0;
  for (const auto& [name, text] : project.contents(".meta.json")) {
    for (const Entry& entry : value_of(parse_sidecar(to_bytes(text), name)).assets) {
      EXPECT_TRUE(released.contains(entry.guid)) << name << ' ' << entry.key;
      ++stored;
    }
  }
  EXPECT_THAT(released, SizeIs(stored));
  EXPECT_GT(stored, 30);
}

TEST_F(Released, ACookKeepsEveryGuidAndEverySidecar) {
  const auto sidecars = project.contents(".meta.json");
  expect_same_guids(project.cook());
  EXPECT_EQ(project.contents(".meta.json"), sidecars);
}

TEST_F(Released, AFrozenCookOfAFreshCheckoutKeepsEveryGuid) {
  project.remove(".cooked");
  expect_same_guids(project.cook({.frozen = true}));
}

TEST_F(Released, ItsReceiptsGiveBackTheIdsOfDeletedSidecars) {
  for (const auto& sidecar : project.contents(".meta.json")) project.remove(sidecar.first);
  const CookReport report = project.cook();
  expect_same_guids(report);
  EXPECT_THAT(warnings_of(report, Code::ids_recovered), SizeIs(12));
}

TEST_F(Released, NamesakesThatDifferInColourKeepTheirIdsThroughAnEditAndAMove) {
  const Ids bolts = project.ids("bolts.dae");
  project.edit("bolts.dae", "0.1 0.5 0.1", "0.1 0.9 0.1");
  const Ids flag = project.ids("painted.obj");
  project.move("painted.obj", "props/flag.obj");
  EXPECT_EQ(project.cook().first_error(), nullptr);
  EXPECT_EQ(project.ids("bolts.dae"), bolts);
  EXPECT_EQ(project.ids("props/flag.obj"), flag);
}

TEST(ReleasedFingerprints, GeoreferencedNamesakesKeepTheirIdsAndTheirSidecar) {
  const SmallProject project;
  std::string text;
  for (const char* x : {"4500000", "4500020", "4500040"}) {
    text += replaced_all("o house\nv X.1 0 0\nv X.9 0 0\nv X.1 1 0\nf -3 -2 -1\n", "X", x);
  }
  project.write("street.obj", text);
  project.write("meshkiln.json", R"({"version": 1, "settings": {"localOrigins": false}})");
  project.import();
  const auto sidecars = project.contents(".meta.json");

  project.edit("meshkiln.json", "false", "true");
  EXPECT_EQ(project.cook({.frozen = true}).count(CookOutcome::cooked), 1);
  project.import();
  EXPECT_EQ(project.contents(".meta.json"), sidecars);
}

/// Sources whose materials 0.1.0 read wrongly, with the sidecars of that reading.
class ReleasedMaterials : public testing::Test {
 protected:
  void SetUp() override {
    std::filesystem::copy(source_path("tests/project/fixtures/materials-0.1.0"), project.path());
  }

  SmallProject project;
};

TEST_F(ReleasedMaterials, CorrectedValuesLeaveTheSidecarAlone) {
  const std::string sidecar = project.read("shed.obj.meta.json");
  EXPECT_EQ(project.cook().first_error(), nullptr);
  EXPECT_EQ(project.read("shed.obj.meta.json"), sidecar);
}

TEST_F(ReleasedMaterials, KeepTheirIdsThroughRenamesBeforeTheFirstCook) {
  const Ids shed = project.ids("shed.obj");
  const Ids toon = project.ids("toon.fbx");
  for (const char* file : {"shed.obj", "shed.mtl"}) project.edit(file, "Roof", "Tiles");
  project.edit("toon.fbx", "Material::Skin", "Material::Cheek");
  project.move("toon.fbx", "hero.fbx");

  EXPECT_EQ(project.cook().first_error(), nullptr);
  EXPECT_EQ(project.ids("shed.obj").at("material:Tiles"), shed.at("material:Roof"));
  const Ids hero = project.ids("hero.fbx");
  EXPECT_EQ(hero.at("material:Cheek"), toon.at("material:Skin"));
  EXPECT_EQ(hero.at("mesh:Face"), toon.at("mesh:Face"));
  EXPECT_TRUE(hero.contains("texture:skin"));
}

/// A glTF material with both maps of specular-glossiness, and a fallback that `edit` completes.
std::string glossy_gltf(const std::string& images) {
  return R"({"asset": {"version": "2.0"}, "images": [)" + images + R"(],
    "textures": [{"source": 0}, {"source": 1}, {"source": 2}, {"source": 3}],
    "materials": [{"name": "M",
      "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "unread": {"index": 1}},
      "extensions": {"KHR_materials_pbrSpecularGlossiness":
        {"diffuseTexture": {"index": 2}, "specularGlossinessTexture": {"index": 3}}}}]})";
}

/// Cooks before and after an edit that makes the model read as the upgrade does.
void expect_ids_to_outlive(const SmallProject& project, const std::function<void()>& edit) {
  const auto open = [&] {
    return value_of(runtime::Registry::open(project / ".cooked/catalog.json"));
  };
  project.cook();
  std::map<Guid, AssetKind> before;
  for (const auto& entry : value_of(open().entries())) before[entry.guid] = entry.kind;
  edit();
  const CookReport report = project.cook();
  EXPECT_EQ(report.first_error(), nullptr);
  EXPECT_THAT(warnings_of(report, Code::id_retired), IsEmpty());
  for (const auto& [guid, kind] : before) EXPECT_TRUE(open().load(guid, kind)) << to_string(guid);
  project.remove(".cooked");
  EXPECT_EQ(project.cook({.frozen = true}).first_error(), nullptr);
}

TEST(SupersededTextures, ThoseOfSpecularGlossinessStillLoadWhereTheFallbackWins) {
  const SmallProject project;
  for (std::uint8_t i = 0; i < 4; ++i)
    project.write(std::to_string(i) + ".png", png_file(1, {grey(i)}));
  project.write(
      "a.gltf",
      glossy_gltf(R"({"uri": "0.png"}, {"uri": "1.png"}, {"uri": "2.png"}, {"uri": "3.png"})"));
  expect_ids_to_outlive(project,
                        [&] { project.edit("a.gltf", "unread", "metallicRoughnessTexture"); });
  EXPECT_TRUE(project.ids("a.gltf").contains("texture:M/metallic_roughness"));
}

TEST(SupersededTextures, EmbeddedOnesStillLoad) {
  const SmallProject project;
  std::string images;
  std::string views;
  std::string buffers;
  for (std::uint8_t i = 0; i < 4; ++i) {
    const std::string png = png_file(1, {grey(i)});
    project.write(std::to_string(i) + ".bin", png);
    const char* comma = i == 0 ? "" : ",";
    images += fmt::format(R"({}{{"bufferView": {}, "mimeType": "image/png"}})", comma, i);
    views += fmt::format(R"({}{{"buffer": {}, "byteLength": {}}})", comma, i, png.size());
    buffers += fmt::format(R"({}{{"uri": "{}.bin", "byteLength": {}}})", comma, i, png.size());
  }
  project.write("a.gltf", glossy_gltf(images + R"(], "bufferViews": [)" + views +
                                      R"(], "buffers": [)" + buffers));
  expect_ids_to_outlive(project,
                        [&] { project.edit("a.gltf", "unread", "metallicRoughnessTexture"); });
}

TEST(ReleasedProjects, AKmzOfPlacemarksIsStillNoSource) {
  using namespace std::string_literals;
  // A zip archive of one empty file, doc.kml.
  const std::string local = "PK\3\4\n"s + std::string(21, '\0') + "\7\0\0\0doc.kml"s;
  const std::string listed =
      "PK\1\2\n\0\n"s + std::string(21, '\0') + "\7" + std::string(17, '\0') + "doc.kml";
  const SmallProject project;
  project.write("map.kmz", local + listed + "PK\5\6\0\0\0\0\1\0\1\0\x35\0\0\0\x25\0\0\0\0\0"s);
  project.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  EXPECT_EQ(project.cook().first_error(), nullptr);
  EXPECT_THAT(project.contents(".meta.json"), SizeIs(1));
}

}  // namespace
}  // namespace meshkiln::test
