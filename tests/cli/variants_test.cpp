#include "support/models.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::HasSubstr;

/// A car in two layers.
std::string write_car(const Scratch& folder) {
  folder.write("parts/body.usda", R"(#usda 1.0
    def "Body" (variantSets = "shape"; variants = { string shape = "boxy" }) {
      variantSet "shape" = { "boxy" { def Cube "Boxy" {} } "flat" { def Plane "Flat" {} } } })");
  return folder.write("car.usda",
                      "#usda 1.0\ndef \"Car\" (references = @parts/body.usda@</Body>) {}");
}

TEST(Variants, TheFlagSelectsOne) {
  const Scratch folder;
  const Outcome done = run_meshkiln(
      {"convert", write_car(folder), folder / "car.glb", "--variant", "/Car:shape=flat"});
  ASSERT_EQ(done.status, 0) << done.err;
  EXPECT_EQ(value_of(load(folder / "car.glb")).scene.meshes.at(0).name, "Flat");
}

TEST(Variants, TheSettingSelectsOneAndACookFollowsEachLayer) {
  const Scratch folder;
  write_car(folder);
  folder.write("meshkiln.json",
               R"({"settings": {"variants": ["shape=flat"], "exclude": ["parts/**"]}})");
  const auto cook = [&] { return run_meshkiln({"cook", folder.path().string(), "--json"}).out; };
  EXPECT_THAT(cook(), HasSubstr(R"("cooked":1)"));
  EXPECT_THAT(folder.read("car.usda.meta.json"), HasSubstr("Flat"));
  EXPECT_THAT(cook(), HasSubstr(R"("cooked":0)"));
  folder.write("parts/body.usda", replaced(folder.read("parts/body.usda"), "Plane", "Sphere"));
  EXPECT_THAT(cook(), HasSubstr(R"("cooked":1)"));
}

}  // namespace
}  // namespace meshkiln::test
