// So many textures that quadratic work would run into the timeout.

#include <fmt/core.h>

#include <cstdlib>

#include "meshkiln/file_system.hpp"
#include "meshkiln/save.hpp"
#include "project/small_project.hpp"
#include "untrusted/many.hpp"

namespace meshkiln::test {
namespace {

/// A disk can take many minutes to delete the 150,000 files of a cook, so temporary folders go into
/// memory where it has room.
class ManyTextures : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    std::error_code error;
    const std::uintmax_t room = std::filesystem::space("/dev/shm", error).available;
    is_in_memory = !error && room > std::uintmax_t{2} << 30;
    if (is_in_memory) set_variable("TMPDIR", "/dev/shm");
  }

  static inline bool is_in_memory = false;
};

TEST_F(ManyTextures, AreFoundInAnyLetterCaseAndWrittenOverTheirOldSelves) {
  constexpr std::size_t count = many / 2;
  MemoryFileSystem files;
  const Bytes png = to_bytes(png_text(1));
  std::string model = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n";
  std::string library;
  for (std::size_t i = 0; i < count; ++i) {
    files.add(fmt::format("Textures/Wood{}.png", i), png);
    model += fmt::format("usemtl {}\nf 1/1 2/1 3/1\n", i);
    library += fmt::format("newmtl {0}\nmap_Kd C:\\art\\WOOD{0}.PNG\nmap_Ke gone{0}.png\n", i);
  }
  files.add("a.mtl", to_bytes(library));
  const Scene scene = value_of(load(to_bytes(model), "a.obj", {.file_system = &files})).scene;
  EXPECT_EQ(std::ranges::count(scene.images, ImageType::png, &Image::type), count);

  const Scratch folder;
  const Saved first = value_of(save(scene, folder / "a.gltf"));
  EXPECT_EQ(first.files.size(), count + 2);
  EXPECT_TRUE(value_of(save(scene, folder / "a.gltf")).files == first.files);
}

void expect_cooked_and_then_current(std::size_t count) {
  const SmallProject project;
  const std::string png = png_text(1);
  std::string model = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n";
  std::string library;
  for (std::size_t i = 0; i < count; ++i) {
    project.write(fmt::format("textures/Wood{}.png", i), png);
    model += fmt::format("usemtl {}\nf 1/1 2/1 3/1\n", i);
    library += fmt::format("newmtl {0}\nmap_Kd WOOD{0}.PNG\n", i);
  }
  project.write("a.mtl", library);
  project.write("a.obj", model);

  EXPECT_EQ(project.cook().textures_cooked, count);
  const CookReport again = project.cook();
  EXPECT_EQ(again.textures_current, count);
  EXPECT_EQ(again.count(CookOutcome::current), 1);
}

TEST_F(ManyTextures, ATenthOfThemInOneFolderAreCookedAndThenCurrent) {
  expect_cooked_and_then_current(many / 20);
}

TEST_F(ManyTextures, InOneFolderAreCookedAndThenCurrent) {
  if (!is_in_memory) GTEST_SKIP() << "it needs 2 GiB free in /dev/shm";
  expect_cooked_and_then_current(many / 2);
}

}  // namespace
}  // namespace meshkiln::test
