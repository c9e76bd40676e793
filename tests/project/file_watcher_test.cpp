#include "meshkiln/project/file_watcher.hpp"

#include <gmock/gmock.h>

#include "project/small_project.hpp"

namespace meshkiln::test {
namespace {

class FileWatching : public testing::Test {
 protected:
  FileWatching() {
    folder.settle();
    watcher.watch(file);
  }

  /// What three polls say, once the files have settled.
  template <class... Paths>
  std::string polls(const Paths&... paths) {
    folder.settle();
    std::string answers;
    for (int i = 0; i < 3; ++i) answers += watcher.poll(paths...) ? 'y' : 'n';
    return answers;
  }

  SmallProject folder;
  std::string file = folder.write("a.obj", "one");
  FileWatcher watcher;
};

TEST_F(FileWatching, AChangeIsToldOnceWhenItHasComeToRest) {
  EXPECT_EQ(polls(), "nnn");
  folder.write("a.obj", "half");
  EXPECT_FALSE(watcher.poll());
  folder.write("a.obj", "half and the rest");
  EXPECT_EQ(polls(), "nyn");
}

TEST_F(FileWatching, AnEditThatKeepsSizeAndModificationTimeIsAChange) {
  const auto time = std::filesystem::last_write_time(file);
  folder.write("a.obj", "two");
  std::filesystem::last_write_time(file, time);
  watcher.watch(file);
  EXPECT_EQ(polls(), "nyn");
}

TEST_F(FileWatching, AFileMayAppearOrVanishUntilItIsCleared) {
  watcher.watch(folder / "a.mtl");
  folder.write("a.mtl", "");
  EXPECT_EQ(polls(), "nyn");
  folder.remove("a.obj");
  EXPECT_EQ(polls(), "nyn");
  watcher.clear();
  folder.remove("a.mtl");
  EXPECT_EQ(polls(), "nnn");
}

TEST_F(FileWatching, APathThatJoinsOrLeavesTheListIsAChange) {
  EXPECT_EQ(polls(std::vector{file}), "nnn");
  EXPECT_EQ(polls(std::vector{file, folder / "absent"}), "nyn");
  EXPECT_EQ(polls(std::vector{file}), "nyn");
}

}  // namespace
}  // namespace meshkiln::test
