// Files that someone writes to during a load or after it.

#include <fmt/core.h>

#include <atomic>
#include <chrono>
#include <fstream>
#include <thread>

#include "core/platform/files.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/file_system.hpp"
#include "meshkiln/save.hpp"
#include "models.hpp"

namespace meshkiln::test {
namespace {

namespace fs = std::filesystem;

/// Several of the pieces in which a file is read.
constexpr std::size_t several_pieces = std::size_t{9} << 20;

void overwrite_last_byte(const std::string& path) {
  std::fstream file(path, std::ios::binary | std::ios::in | std::ios::out);
  file.seekp(-1, std::ios::end).put('\n');
}

/// Loads `model`, and calls `change` whenever the load asks whether to go on.
Result<Model> load_amid(const std::string& model, const std::function<void()>& change) {
  // File times can be as coarse as the system's tick, so a change could go unseen in a new file.
  for (const auto& file : fs::directory_iterator(fs::path(model).parent_path()))
    fs::last_write_time(file, file.last_write_time() - std::chrono::hours(1));
  return load(model, {.progress = [&](float) {
                change();
                return true;
              }});
}

TEST(ChangingFiles, ALoadedSceneOwnsItsBytes) {
  const Scratch scratch;
  const auto [name, text] = strips(20'000)[0];
  const Model original = load_text(name, text);
  for (const char* saved : {"m.glb", "m.gltf"}) {
    ASSERT_TRUE(save(original.scene, scratch / saved));
    const Model model = value_of(load(scratch / saved));
    for (const std::string& file : scratch.files()) {
      std::ofstream(scratch / file, std::ios::trunc) << "another export";
    }
    EXPECT_TRUE(to_vector(first_primitive(model).positions()) ==
                to_vector(first_primitive(original).positions()));
    EXPECT_TRUE(indices_of(model) == indices_of(original));
  }
}

TEST(ChangingFiles, AModelThatIsCutWhileItIsParsedLoadsAsItWas) {
  const Scratch scratch;
  for (const auto& [name, text] : strips(20'000)) {
    const std::string path = scratch.write(name, text);
    const Model model = value_of(load(path, {.progress = [&](float done) {
                                        if (done > 0) fs::resize_file(path, 0);
                                        return true;
                                      }}));
    EXPECT_EQ(fs::file_size(path), 0) << name;
    EXPECT_TRUE(to_vector(first_primitive(model).positions()) ==
                to_vector(first_primitive(load_text(name, text)).positions()))
        << name;
  }
}

TEST(ChangingFiles, AModelThatIsWrittenToWhileItIsReadFails) {
  const Scratch scratch;
  const std::string path = scratch / "a.obj";
  const std::vector<std::function<void()>> changes{
      [&] { fs::resize_file(path, 100); }, [&] { fs::resize_file(path, fs::file_size(path) + 1); },
      [&] { overwrite_last_byte(path); },
      [&] {
        const auto time = fs::last_write_time(path);
        overwrite_last_byte(path);
        fs::last_write_time(path, time);
      }};
  for (const std::size_t size : {several_pieces / 64, several_pieces}) {
    for (const auto& change : changes) {
      scratch.write("a.obj", "v 0 0 0\np 1\n" + std::string(size, ' '));
      const Diagnostic error = error_of(load_amid(path, change));
      EXPECT_EQ(error.code, Code::file_changed);
      EXPECT_EQ(error.where.file, path);
    }
  }
}

TEST(ChangingFiles, ASideFileThatIsWrittenToFailsTheLoadEvenIfItIsOptional) {
  const Scratch scratch;
  std::vector<std::pair<Files, std::string>> cases{
      {{{"buffer.gltf", gltf_with_buffer("side.bin")}}, "side.bin"},
      {{{"library.obj", "mtllib side.mtl\nusemtl a\nv 0 0 0\np 1\n"}}, "side.mtl"}};
  for (const Files& files : textured_models("", "side.png")) cases.emplace_back(files, "side.png");
  for (const auto& [files, name] : cases) {
    const std::string side = scratch.write(name, std::string(several_pieces / 64, ' '));
    const Diagnostic error = error_of(load_amid(
        write_all(scratch, files), [&] { fs::resize_file(side, fs::file_size(side) + 1); }));
    EXPECT_EQ(error.code, Code::file_changed) << files[0].first;
    EXPECT_EQ(error.where.file, side);
  }
}

TEST(ChangingFiles, AModelThatAnotherReplacesIsStillWhole) {
  const Scratch scratch;
  const std::string path = scratch.write("a.obj", "v 1 2 3\np 1\n" + std::string(1 << 18, ' '));
  const Model model = value_of(load_amid(path, [&] {
    value_of(platform::replace_file(scratch.write("new", "v 0 0 0\np 1\n"), path));
  }));
  EXPECT_THAT(first_primitive(model).positions(), testing::ElementsAre(Vec3{1, 2, 3}));
}

TEST(ChangingFiles, ThreadsThatReadOneFileAskTheCallbackInTurn) {
  const Scratch scratch;
  const ThreadExecutor threads(3);
  std::atomic<int> inside = 0;
  std::atomic<int> calls = 0;
  const auto progress = [&](float) {
    EXPECT_EQ(++inside, 1);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    --inside;
    return ++calls < 2;
  };
  const std::string path = scratch.write("a.unknown", std::string(several_pieces, '?'));
  EXPECT_EQ(error_of(load(path, {.progress = progress, .executor = &threads})).code,
            Code::cancelled);
  EXPECT_EQ(calls, 2);
}

TEST(ChangingFiles, TheCommandMapsOnlyWhenAsked) {
  const Scratch scratch;
  scratch.write("a.bin", std::string(several_pieces, '\0'));
  std::vector<std::string> words{"inspect", scratch.write("a.gltf", gltf_with_buffer("a.bin")),
                                 "--limit", "memory_bytes=4MiB"};
  EXPECT_THAT(run_meshkiln(words).err, testing::HasSubstr("memory_bytes"));
  words.emplace_back("--mmap");
  EXPECT_EQ(run_meshkiln(words).status, 0);
}

}  // namespace
}  // namespace meshkiln::test
