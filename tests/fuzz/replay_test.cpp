#include <algorithm>
#include <functional>
#include <random>

#include "fuzz/bundle.hpp"
#include "fuzz/targets.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

namespace fs = std::filesystem;

/// Cuts the file, and flips bits of it, at seeded places.
void damage(const std::string& whole, int rounds, const std::function<void(std::string)>& check) {
  std::mt19937 random(9);
  for (int round = 0; round < rounds; ++round) {
    SCOPED_TRACE(round);
    check(whole.substr(0, random() % whole.size()));
    std::string flipped = whole;
    for (int flips = 0; flips <= round % 3; ++flips) {
      char& byte = flipped[random() % flipped.size()];
      byte = static_cast<char>(byte ^ 1 << random() % 8);
    }
    check(flipped);
  }
}

const fuzz::Target& target_named(std::string_view name) {
  return *std::ranges::find(fuzz::targets(), name, &fuzz::Target::name);
}

void expect_survives_damage(const fuzz::Target& target, const std::string& whole) {
  EXPECT_TRUE(target.check(whole));
  damage(whole, 60, [&](const std::string& input) { EXPECT_NO_THROW(target.check(input)); });
}

TEST(Fuzz, KeptInputsPassAndSeedsSurviveDamage) {
  for (const fuzz::Target& target : fuzz::targets()) {
    std::size_t seeds = 0;
    for (const fs::directory_entry& entry :
         fs::directory_iterator(fs::path(source_path("fuzz/inputs")) / target.name)) {
      const fs::path& file = entry.path();
      SCOPED_TRACE(file.string());
      const std::string input = read_file(file.string());
      EXPECT_NO_THROW(target.check(input));
      if (!file.filename().string().starts_with("seed-")) continue;
      expect_survives_damage(target, input);
      ++seeds;
    }
    EXPECT_GT(seeds, 0) << target.name;
  }
}

TEST(Fuzz, FixturesSurviveDamage) {
  for (const auto& [target, path] : {std::pair("pack", "tests/pack/fixtures/version1.pack"),
                                     {"pack", "tests/pack/fixtures/version2.pack"},
                                     {"pack", "tests/pack/fixtures/version2-compressed.pack"},
                                     {"bundle", "tests/project/fixtures/version1.bundle"},
                                     {"obj", "tests/project/fixtures/cart.obj"},
                                     {"mtl", "tests/project/fixtures/cart.mtl"},
                                     {"mtl", "samples/kiln.mtl"},
                                     {"sidecar", "tests/project/fixtures/cart.obj.meta.json"},
                                     {"sidecar", "samples/kiln.glb.meta.json"}}) {
    SCOPED_TRACE(path);
    expect_survives_damage(target_named(target), read_file(source_path(path)));
  }
}

// These are beyond the fuzz targets' limits. `try_load` validates whatever loads.
TEST(Fuzz, SamplesSurviveDamage) {
  for (const char* path :
       {"samples/kiln.fbx", "samples/kiln.glb", "samples/kiln.obj", "samples/robot.fbx",
        "samples/robot.glb", "tests/formats/collada/robot.zae", "tests/formats/usd/robot.usdz"}) {
    SCOPED_TRACE(path);
    damage(read_file(source_path(path)), 6, [&](const std::string& input) {
      const Result<Model> model = try_load({{path, input}});
      if (model) return;
      EXPECT_THAT(model.error().code,
                  testing::Not(testing::AnyOf(Code::internal_error, Code::out_of_memory)));
    });
  }
}

TEST(Fuzz, ABundleHoldsAModelAndItsSideFiles) {
  const fuzz::Bundle files{{"", "mtllib a.mtl\n"}, {"a.mtl", ""}, {"maps/b.png", {"\0\n", 2}}};
  EXPECT_EQ(fuzz::split_bundle(fuzz::join_bundle(files)), files);
  EXPECT_EQ(fuzz::split_bundle("a\n==> b"), (fuzz::Bundle{{"", "a\n==> b"}}));
}

}  // namespace
}  // namespace meshkiln::test
