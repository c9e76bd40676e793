#include <atomic>
#include <thread>

#include "core/arena.hpp"
#include "core/budget.hpp"
#include "core/output_file.hpp"
#include "core/parallel.hpp"
#include "meshkiln/file_system.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

TEST(Parallel, EachTaskRunsOnce) {
  std::vector<int> runs(1000);
  parallel_ranges(ThreadExecutor(4), runs.size(), 7, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) ++runs[i];
  });
  EXPECT_THAT(runs, Each(1));
}

TEST(Parallel, NestedWorkStaysOnItsTasksThread) {
  const ThreadExecutor executor(4);
  std::atomic<int> moved = 0;
  parallel_for(executor, 4, [&](std::size_t) {
    const std::thread::id outer = std::this_thread::get_id();
    parallel_for(executor, 1000,
                 [&](std::size_t) { moved += std::this_thread::get_id() != outer; });
  });
  EXPECT_EQ(moved, 0);
}

TEST(Parallel, TheLowestFailureWinsAndAnExceptionReachesTheCaller) {
  const auto fail_some = [](std::size_t i) -> Result<void> {
    if (i % 10 == 7) return fail(Code::corrupt_data, std::to_string(i));
    return {};
  };
  EXPECT_EQ(error_of(parallel_try(ThreadExecutor(4), 500, fail_some)).message, "7");
  EXPECT_THROW(parallel_for(ThreadExecutor(4), 9, [](std::size_t) { throw std::bad_alloc(); }),
               std::bad_alloc);
}

TEST(Arena, BuffersDoNotOverlapAndOutliveIt) {
  std::vector<Buffer<std::size_t>> buffers;
  {
    Arena arena;
    for (std::size_t i = 0; i < 30; ++i) {
      std::ranges::fill(buffers.emplace_back(make_buffer<std::size_t>(i * 10'001 + 1, &arena)), i);
    }
  }
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    EXPECT_EQ(std::ranges::count(buffers[i], i), buffers[i].size());
  }
}

TEST(DiskFiles, ACopySurvivesTheFileBeingCut) {
  const Scratch folder;
  const std::string contents(1 << 20, 'x');
  const std::string path = folder.write("big", contents);
  EXPECT_TRUE(as_text(value_of(DiskFileSystem(ReadMode::map).read(path)).span()) == contents);

  const Bytes copy = value_of(DiskFileSystem().read(path));
  folder.write("big", "");
  EXPECT_TRUE(as_text(copy.span()) == contents);
}

TEST(DiskFiles, OnlyRegularFilesAreRead) {
  const Scratch folder;
  const DiskFileSystem disk;
  EXPECT_EQ(error_of(disk.read(folder / "")).code, Code::read_failed);
  EXPECT_EQ(error_of(disk.read(folder / "absent")).code, Code::file_not_found);
}

TEST(DiskFiles, APipeIsNotRead) {
  const Scratch folder;
  make_pipe(folder / "pipe");
  const DiskFileSystem disk;
  EXPECT_EQ(error_of(disk.read(folder / "pipe")).code, Code::read_failed);
  EXPECT_EQ(disk.kind(folder / "pipe"), FileKind::other);
}

TEST(DiskFiles, AListHasEveryNameButTheTwoDots) {
  const Scratch folder;
  for (const char* path : {".hidden", "..more", "Tür.png", "inner/a"}) folder.write(path, "");
  const DiskFileSystem disk;
  EXPECT_THAT(disk.list(folder / ""),
              UnorderedElementsAre(".hidden", "..more", "Tür.png", "inner"));
  EXPECT_THAT(disk.list(folder / "absent"), ElementsAre());
  EXPECT_THAT(disk.list(folder / "inner/a"), ElementsAre());
  EXPECT_THAT(disk.list(""), testing::UnorderedElementsAreArray(disk.list(".")));
}

TEST(MemoryFiles, FoldersExistWhereFilesLie) {
  MemoryFileSystem files;
  for (const char* path : {"a/b/c", "a/b/d", "a/e", "ab"}) files.add(path, to_bytes(path));
  EXPECT_THAT(files.list("a"), UnorderedElementsAre("b", "e"));
  EXPECT_THAT(files.list(""), UnorderedElementsAre("a", "ab"));
  EXPECT_EQ(files.kind("a/b"), FileKind::folder);
  EXPECT_EQ(files.kind("a/x"), FileKind::missing);
  EXPECT_EQ(as_text(value_of(files.read("./a/b/../e")).span()), "a/e");
}

TEST(OutputFiles, PiecesAreJoinedAndFoldersMade) {
  const Scratch folder;
  const std::string large(100'000, 'b');
  value_of(write_files({{{folder / "new/out", {to_bytes("a"), to_bytes(large), to_bytes("c")}}}}));
  EXPECT_THAT(folder.files(), ElementsAre("new/out"));
  EXPECT_TRUE(folder.read("new/out") == "a" + large + "c");
}

TEST(OutputFiles, OneFailureLeavesEveryTargetAsItWas) {
  const Scratch folder;
  folder.write("first", "old");
  const std::vector<OutputFile> files{{folder / "first", {to_bytes("new")}},
                                      {folder / "first/second", {}}};
  EXPECT_EQ(error_of(write_files(files)).code, Code::write_failed);
  EXPECT_THAT(folder.files(), ElementsAre("first"));
  EXPECT_EQ(folder.read("first"), "old");
}

TEST(OutputFiles, AStopRemovesTheFoldersThatWereMadeAndSaysWhy) {
  const Scratch folder;
  std::filesystem::create_directory(folder / "old");
  const auto write = [&] {
    return write_files({{{folder / "old/new/deep/out", {to_bytes("a")}}}});
  };
  const Diagnostic error = error_of(within_budget({}, write, [](float done) { return done < 1; }));
  EXPECT_EQ(error.code, Code::cancelled);
  EXPECT_TRUE(std::filesystem::is_empty(folder / "old"));
  EXPECT_EQ(Stopped(error).what(), error.message);
}

}  // namespace
}  // namespace meshkiln::test
