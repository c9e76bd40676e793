// Cooked folders from version 2 on, which have shared packs. tests/project has that of version 1.

#include <fmt/core.h>

#include "meshkiln/project/parts.hpp"
#include "meshkiln/runtime/runtime.hpp"
#include "pack/balls.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

/// Runs on a folder that is cooked now, and on one from each version of the format.
class CookedFolder : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "fresh") return cook_ball_variants(folder);
    std::filesystem::copy(source_path("tests/pack/fixtures/" + GetParam()), folder);
  }

  [[nodiscard]] runtime::Registry open_folder() const {
    return value_of(runtime::Registry::open(folder + "/catalog.json", {.verify = true}));
  }

  Scratch scratch;
  std::string folder = scratch / "cooked";
};

INSTANTIATE_TEST_SUITE_P(Versions, CookedFolder, testing::Values("fresh", "version2"),
                         [](const auto& version) { return version.param; });

runtime::Instance posed_ball(const runtime::Registry& registry, const std::string& name) {
  const Guid scene = value_of(registry.default_scene(name + ".glb"));
  runtime::Instance ball =
      value_of(runtime::instantiate(value_of(registry.load<runtime::SceneAsset>(scene))));
  EXPECT_TRUE(ball.play(name));
  ball.update(10.5f);
  return ball;
}

const runtime::TextureAsset& texture_of_ball(const runtime::Instance& ball) {
  return *ball.draws()[0].material->texture(TextureSlot::base_color)->texture;
}

TEST_P(CookedFolder, EveryWayToStoreAModelGivesTheSameModel) {
  const runtime::Registry registry = open_folder();
  const bool is_older =
      GetParam() != "fresh" && GetParam() != fmt::format("version{}", runtime::pack_version);
  for (const BallVariant& variant : ball_variants()) {
    SCOPED_TRACE(variant.name);
    if (is_older && !registry.default_scene(variant.name + ".glb")) continue;
    const runtime::Instance ball = posed_ball(registry, variant.name);
    const Bounds bounds = value_of(runtime::posed_bounds(ball));
    EXPECT_LT(length(bounds.center() - Vec3{31.5f, 32.5f, 33.5f}), 0.005f);
    EXPECT_LT(length(bounds.size() - Vec3{1, 1, 1}), 0.005f);

    const runtime::TextureAsset& texture = texture_of_ball(ball);
    EXPECT_EQ(texture.format, variant.format);
    ASSERT_THAT(texture.mips, testing::SizeIs(6));
    EXPECT_EQ(texture.mips[0].width, 32);
  }
}

TEST_P(CookedFolder, TwinsAreTheSameData) {
  const runtime::Registry registry = open_folder();
  const runtime::Instance plain = posed_ball(registry, "plain");
  const runtime::Instance twin = posed_ball(registry, "twin");
  EXPECT_TRUE(texture_of_ball(plain).content);
  EXPECT_EQ(texture_of_ball(plain).content, texture_of_ball(twin).content);
  EXPECT_EQ(texture_of_ball(twin).mips[0].data[0], std::byte{128});
  EXPECT_EQ(plain.draws()[0].mesh->vertices.data(), twin.draws()[0].mesh->vertices.data());
}

TEST_P(CookedFolder, ItsReceiptsNameAllThatAMergeMustCopy) {
  const std::vector<std::filesystem::path> parts{folder};
  folder = scratch / "merged";
  value_of(merge_parts(parts, {.out = folder}));
  const runtime::Registry registry = open_folder();
  const std::vector<runtime::CatalogEntry> entries = value_of(registry.entries());
  EXPECT_GE(entries.size(), 15);
  for (const runtime::CatalogEntry& entry : entries) {
    EXPECT_TRUE(registry.load(entry.guid, entry.kind)) << entry.source << ' ' << entry.key;
  }
}

}  // namespace
}  // namespace meshkiln::test
