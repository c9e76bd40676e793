// An image file has one texture for its colour, whatever the cutoffs of the models that use it.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "meshkiln/project/parts.hpp"
#include "meshkiln/runtime/runtime.hpp"
#include "project/cook_lines.hpp"
#include "project/team.hpp"
#include "support/images.hpp"

namespace meshkiln::test {
namespace {

class Cutoffs : public testing::Test {
 protected:
  Cutoffs() {
    // Lines that cover a quarter, and average to an alpha of 64.
    Texels texels(64, {0, 200, 0, 0});
    for (std::size_t i = 0; i < texels.size(); i += 4) texels[i][3] = 255;
    project.write("leaf.png", png_file(8, texels));
    write_model("bush.gltf", "MASK", 0.5);
    write_model("glow.gltf", "BLEND", 0.5);
    write_model("tree.gltf", "MASK", 0.75);
  }

  void write_model(const std::string& name, const char* mode, double cutoff) const {
    project.write(name, fmt::format(R"({{"asset": {{"version": "2.0"}},
      "scenes": [{{"nodes": [0]}}], "nodes": [{{"name": "{}"}}],
      "images": [{{"uri": "leaf.png"}}], "textures": [{{"source": 0}}],
      "materials": [{{"name": "Leaf", "alphaMode": "{}", "alphaCutoff": {},
                      "pbrMetallicRoughness": {{"baseColorTexture": {{"index": 0}}}}}}]}})",
                                    name, mode, cutoff));
  }

  /// In the mip of 2 by 2 texels.
  [[nodiscard]] int highest_alpha() const {
    const runtime::Registry registry =
        value_of(runtime::Registry::open(project / ".cooked/catalog.json"));
    const auto texture =
        value_of(registry.load<runtime::TextureAsset>(project.ids("leaf.png").at("texture:color")));
    const Bytes& mip = texture->mips.at(2).data;
    return static_cast<int>(std::max({mip[3], mip[7], mip[11], mip[15]}));
  }

  SmallProject project;
};

TEST_F(Cutoffs, TheHighestCountsAndEveryModelStaysCurrent) {
  ASSERT_EQ(project.cook().first_error(), nullptr);
  const Ids ids = project.ids("leaf.png");
  EXPECT_EQ(ids.size(), 1);
  EXPECT_EQ(highest_alpha(), 192 + 16);
  EXPECT_THAT(problems_of(project), testing::IsEmpty());
  const CookReport again = project.cook();
  for (const CookedSource& source : again.sources) {
    EXPECT_EQ(source.outcome, CookOutcome::current) << source.source;
  }

  write_model("tree.gltf", "OPAQUE", 0.75);
  project.cook();
  EXPECT_EQ(highest_alpha(), 128 + 16);
  project.remove("bush.gltf");
  project.cook();
  EXPECT_EQ(highest_alpha(), 64);
  EXPECT_EQ(project.ids("leaf.png"), ids);
}

TEST_F(Cutoffs, AnImportedImageFollowsTheModelsUnlessItsSettingsSay) {
  project.cook();
  project.set("leaf.png", R"({"use": "color"})");
  project.cook();
  EXPECT_EQ(highest_alpha(), 192 + 16);
  write_model("tree.gltf", "OPAQUE", 0.75);
  project.cook();
  EXPECT_EQ(highest_alpha(), 128 + 16);
  project.set("leaf.png", R"({"use": "color", "textures": {"alphaCutoff": 0}})");
  project.cook();
  EXPECT_EQ(highest_alpha(), 64);
}

TEST_F(Cutoffs, PartsMergeToAWholeCook) {
  project.cook();
  const Scratch build;
  std::vector<std::filesystem::path> parts;
  for (const char* model : {"tree.gltf", "glow.gltf", "bush.gltf"}) {
    parts.emplace_back(build / model);
    value_of(cook_part(project / model, {.project = project.path(), .out = parts.back()}));
  }
  value_of(merge_parts(parts, {.out = build / "merged"}));
  EXPECT_EQ(cooked_files(build / "merged"), cooked_files(project));
}

}  // namespace
}  // namespace meshkiln::test
