#include <fmt/core.h>

#include <algorithm>

#include "core/paths.hpp"
#include "core/platform/windows/system.hpp"
#include "meshkiln/runtime/registry.hpp"
#include "meshkiln/runtime/scene.hpp"
#include "project/team.hpp"

namespace meshkiln::test {
namespace {

std::string with_backslashes(std::string path) {
  std::ranges::replace(path, '/', '\\');
  return path;
}

/// The same file by way of the share that Windows keeps of each drive.
std::string on_share(const std::string& path) {
  return fmt::format("//localhost/{}${}", path[0], path.substr(2));
}

TEST(WindowsPaths, ADriveAndAShareAreRoots) {
  EXPECT_EQ(normalize_path("C:/a/../../b"), "C:/b");
  EXPECT_EQ(normalize_path("//host/share/a/../../b"), "//host/share/b");
  EXPECT_EQ(folder_of("C:/a"), "C:/");
  EXPECT_EQ(relative_path("C:/", "C:/a"), "a");
  EXPECT_EQ(relative_path("C:/a", "D:/a"), "D:/a");
  EXPECT_EQ(relative_path("//host/one/a", "//host/one/b"), "../b");
  EXPECT_EQ(relative_path("//host/one/a", "//host/two/a"), "//host/two/a");
  EXPECT_TRUE(platform::long_path("C:/a/..") == LR"(\\?\C:\)");
  EXPECT_TRUE(platform::long_path(R"(\\host\share\a\..\aux.obj)") ==
              LR"(\\?\UNC\host\share\aux.obj)");
}

TEST(WindowsPaths, EveryWayToNameAProjectCooksTheSame) {
  const TeamProject project;
  const CookedFiles expected = cooked_alone(project);
  const std::string plain = project / ".";
  const std::string other_case = static_cast<char>(plain[0] ^ 0x20) + plain.substr(1);
  for (const std::string& name : {plain, other_case, on_share(plain), "//?/" + plain,
                                  plain.substr(2), plain.substr(0, 2) + "."}) {
    const Outcome cooked =
        run_program({built_program("meshkiln"), "cook", with_backslashes(name)}, plain);
    EXPECT_EQ(cooked.err, "") << name;
    EXPECT_EQ(cooked_files(project), expected) << name;
    project.remove(".cooked");
  }
  EXPECT_EQ(run_program({built_program("meshkiln"), "cook", plain.substr(2)}, plain).err, "");
}

TEST(WindowsPaths, AModelAndACacheMayLieOnAShare) {
  const SmallProject project;
  project.write("textures/wood.png", png_text(1));
  project.write_textured("models/a", R"(map_Kd ..\textures\wood.png)");
  const Model model = value_of(load(with_backslashes(on_share(project / "models/a.obj"))));
  EXPECT_THAT(model.warnings, testing::IsEmpty());
  EXPECT_EQ(as_text(model.scene.images.at(0).data.span()), png_text(1));

  const Scratch shared;
  const CookOptions options{.cache = cache_at(with_backslashes(on_share(shared / "new/cache")))};
  EXPECT_EQ(outcomes_of(project.cook(options)), "cooked");
  EXPECT_EQ(outcomes_of(Checkout(project).cook(options)), "cached");
}

TEST(WindowsPaths, ModelsThatAreNamedWithBackslashesConvertIntoTheFolder) {
  const Scratch folder;
  const std::string model = folder.write("art/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  const Outcome run =
      run_meshkiln({"convert", with_backslashes(model), with_backslashes(folder / "out/")});
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(folder.files(), testing::ElementsAre("art/a.obj", "out/a.glb"));
}

TEST(WindowsPaths, ARegistryTakesBackslashes) {
  const TeamProject project;
  project.cook();
  const auto registry =
      value_of(runtime::Registry::open(with_backslashes(project / ".cooked/catalog.json")));
  EXPECT_TRUE(registry.load<runtime::SceneAsset>(value_of(registry.default_scene("rock.obj"))));
}

TEST(WindowsPaths, ADepfileNamesThemWithTheirDrive) {
  const TeamProject project;
  const Outcome cooked = run_meshkiln({"cook", with_backslashes(project / "rock.obj"), "--out",
                                       project / ".part", "--depfile", project / ".d"});
  EXPECT_EQ(cooked.err, "");
  EXPECT_THAT(project.read(".d"), testing::HasSubstr("\n  " + project / "rock.obj \\\n"));
}

TEST(WindowsPaths, AModelCannotHaveAShareLookedAt) {
  const SmallProject project;
  const Scratch elsewhere;
  project.write_textured("a", "map_Kd " + on_share(elsewhere.write("wood.png", png_text(1))));
  // Had it been seen there, it would have been refused.
  EXPECT_THAT(codes_of(value_of(load(project / "a.obj")).warnings),
              testing::ElementsAre(Code::texture_missing));
}

}  // namespace
}  // namespace meshkiln::test
