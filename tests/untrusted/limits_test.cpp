#include <fmt/core.h>

#include <atomic>
#include <thread>

#include "core/buffer.hpp"
#include "core/guard.hpp"
#include "core/limit_fields.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "meshkiln/file_system.hpp"
#include "project/small_project.hpp"
#include "untrusted/failing_allocations.hpp"
#include "untrusted/models.hpp"

namespace meshkiln::test {
namespace {

using testing::HasSubstr;

constexpr std::size_t megabyte = 1 << 20;

const Files& long_strips() {
  static const Files files = strips(20'000);
  return files;
}

/// Loads through a format whose reader does `work`.
Result<Model> load_doing(const std::function<Result<void>(ReadContext&)>& work,
                         LoadOptions options) {
  const Format format{.extensions = {".mine"}, .read = [&](ReadContext& context) {
                        return work(context).map([] { return Scene(); });
                      }};
  options.formats = {&format};
  return load(to_bytes("?"), "a.mine", options);
}

std::string limit_of(const Result<Model>& model) {
  return detail_of<LimitExceeded>(error_of(model)).limit;
}

TEST(MemoryLimit, HoldsForEveryFormatOnAnyThreadCountAndLeaksNothing) {
  for (const auto& [name, contents] : long_strips()) {
    const Bytes bytes = to_bytes(contents);
    EXPECT_EQ(value_of(load(bytes, name, {.limits = {.memory_bytes = 100 * megabyte}}))
                  .scene.meshes.size(),
              1);
    for (const unsigned threads : {1U, 4U}) {
      const ThreadExecutor executor(threads);
      const std::int64_t before = live_allocations();
      EXPECT_EQ(
          limit_of(load(bytes, name, {.limits = {.memory_bytes = 200'000}, .executor = &executor})),
          "memory_bytes")
          << name;
      EXPECT_EQ(live_allocations(), before) << name;
    }
  }
}

TEST(MemoryLimit, CountsWhatIsHeldAtOnceAndWhatIsReserved) {
  const LoadOptions options{.limits = {.memory_bytes = 10 * megabyte}};
  const auto one_by_one = [](ReadContext&) -> Result<void> {
    for (int i = 0; i < 20; ++i) Buffer<char>(6 * megabyte)[0] = 1;
    return {};
  };
  EXPECT_TRUE(load_doing(one_by_one, options));

  const auto together = [](ReadContext& context) {
    const Buffer<char> held(6 * megabyte);
    return context.reserve(5 * megabyte);
  };
  const auto excess = detail_of<LimitExceeded>(error_of(load_doing(together, options)));
  EXPECT_EQ(excess.needed, 11 * megabyte);
  EXPECT_EQ(excess.allowed, 10 * megabyte);

  const auto wrapping = [](ReadContext& context) -> Result<void> {
    MESHKILN_CHECK(context.reserve(2));
    return context.reserve(UINT64_MAX);
  };
  EXPECT_EQ(limit_of(load_doing(wrapping, options)), "memory_bytes");
}

TEST(MemoryLimit, CountsSmallBlocksInTasksButNothingAfterTheLoad) {
  const ThreadExecutor executor(4);
  const auto in_tasks = [](ReadContext& context) -> Result<void> {
    std::vector<Buffer<char>> held(4000);
    parallel_for(context.executor(), held.size(),
                 [&](std::size_t i) { held[i] = Buffer<char>(1000); });
    return {};
  };
  EXPECT_EQ(
      limit_of(load_doing(in_tasks, {.limits = {.memory_bytes = megabyte}, .executor = &executor})),
      "memory_bytes");
  EXPECT_EQ(Buffer<char>(2 * megabyte).size(), 2 * megabyte);
}

TEST(MemoryLimit, IsTheErrorEvenIfAReaderCatchesIt) {
  const auto catching = [](ReadContext&) -> Result<void> {
    EXPECT_FALSE(guarded([]() -> Result<std::size_t> { return Buffer<char>(megabyte).size(); }));
    return {};
  };
  EXPECT_EQ(limit_of(load_doing(catching, {.limits = {.memory_bytes = 1000}})), "memory_bytes");
}

TEST(MemoryLimit, CountsAFileThatIsCopiedButNotOneThatIsMapped) {
  const Scratch scratch;
  const std::string path = scratch.write("a.mine", std::string(megabyte, '?'));
  const Format format{.extensions = {".mine"}, .read = [](ReadContext&) { return Scene(); }};
  LoadOptions options{.limits = {.memory_bytes = megabyte / 2}, .formats = {&format}};
  EXPECT_EQ(limit_of(load(path, options)), "memory_bytes");
  const DiskFileSystem mapping(ReadMode::map);
  options.file_system = &mapping;
  EXPECT_TRUE(load(path, options));
}

TEST(MemoryLimit, CountsTheTriangulationOfAHugePolygon) {
  std::string text = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf";
  for (int i = 0; i < 100'000; ++i) text += " 1 2 3";
  const Bytes bytes = to_bytes(text);
  EXPECT_EQ(limit_of(load(bytes, "a.obj", {.limits = {.memory_bytes = 25 * megabyte}})),
            "memory_bytes");
  EXPECT_TRUE(load(bytes, "a.obj", {.limits = {.memory_bytes = 60 * megabyte}}));
}

TEST(FailedAllocation, AtAnyPointIsAnErrorAndLeaksNothing) {
  std::vector<Files> models = textured_models("", "wood.png");
  for (const auto& file : strips(2)) models.push_back({file});
  for (const Files& files : models) {
    MemoryFileSystem memory;
    for (const auto& [name, contents] : files) memory.add(name, to_bytes(contents));
    memory.add("wood.png", to_bytes(png_text(1)));
    const std::filesystem::path path = files[0].first;
    const LoadOptions options{.file_system = &memory};
    const std::size_t images = value_of(load(path, options)).scene.images.size();

    std::int64_t failures = 0;
    for (bool failed = true; failed; ++failures) {
      const std::int64_t before = live_allocations();
      {
        fail_allocation_after(failures);
        const Result<Model> model = load(path, options);
        failed = allocation_failed();
        // Sorting, for one, can do without the memory that it asks for.
        if (model) {
          ASSERT_EQ(model->scene.images.size(), images) << path << failures;
        } else {
          ASSERT_EQ(model.error().code, Code::out_of_memory) << model.error();
        }
      }
      ASSERT_EQ(live_allocations(), before) << path << failures;
    }
    EXPECT_GT(failures, 10) << path;
  }
}

TEST(Cancelling, StopsBetweenTasksThatNeverReportProgress) {
  constexpr std::size_t tasks = 1'000'000;
  for (const unsigned threads : {1U, 4U}) {
    const ThreadExecutor executor(threads);
    std::atomic<std::size_t> done = 0;
    std::atomic<bool> asked = false;
    const auto silent = [&](ReadContext& context) -> Result<void> {
      parallel_for(context.executor(), tasks, [&](std::size_t) {
        if (++done > 100) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      });
      return {};
    };
    const auto progress = [&](float) {
      EXPECT_FALSE(asked.exchange(done >= 100)) << "asked again after cancelling";
      return !asked;
    };
    EXPECT_EQ(error_of(load_doing(silent, {.progress = progress, .executor = &executor})).code,
              Code::cancelled);
    EXPECT_GE(done, 100);
    EXPECT_LT(done, tasks);
  }
}

TEST(Cancelling, AtAnyPointOfAnyFormatLeaksNothing) {
  const ThreadExecutor executor(3);
  for (const auto& [name, contents] : long_strips()) {
    const Bytes bytes = to_bytes(contents);
    int calls_left = INT32_MAX;
    const LoadOptions options{.progress = [&](float) { return calls_left-- > 0; },
                              .executor = &executor};
    value_of(load(bytes, name, options));
    const int calls = INT32_MAX - calls_left;
    for (int allowed = 0; allowed < calls; allowed += 1 + calls / 8) {
      const std::int64_t before = live_allocations();
      {
        calls_left = allowed;
        const Result<Model> model = load(bytes, name, options);
        // How often it asks depends on timing.
        if (calls_left < 0) {
          EXPECT_EQ(error_of(model).code, Code::cancelled) << name;
        }
      }
      EXPECT_EQ(live_allocations(), before) << name;
    }
  }
}

TEST(Cancelling, StopsWhileAFileIsCopiedOrTranscoded) {
  const Scratch scratch;
  const DiskFileSystem copying(ReadMode::copy);
  const auto calls_for = [&](const std::string& contents, int allowed) {
    int calls = 0;
    // Nothing recognises the file, so no reader asks.
    const Result<Model> model =
        load(scratch.write("a.unknown", contents),
             {.progress = [&](float) { return ++calls <= allowed; }, .file_system = &copying});
    EXPECT_EQ(error_of(model).code, Code::cancelled);
    return calls;
  };
  EXPECT_EQ(calls_for(std::string(17 * megabyte, '?'), 3), 4);

  std::string wide_blanks(3 * megabyte, '\0');
  for (std::size_t i = 0; i < wide_blanks.size(); i += 2) wide_blanks[i] = ' ';
  EXPECT_EQ(calls_for(wide_blanks, 3), 4);
}

TEST(Cancelling, TheCallbackMayLoadAnotherModel) {
  const Bytes bytes = to_bytes(long_strips()[0].second);
  const auto progress = [&](float) {
    return load(to_bytes("v 0 0 0\np 1\n"), "b.obj").has_value() &&
           !Buffer<char>(200 * megabyte).empty();
  };
  EXPECT_TRUE(
      load(bytes, "a.obj", {.limits = {.memory_bytes = 100 * megabyte}, .progress = progress}));
}

TEST(FileLimit, RefusesBeforeReadingAModelOrItsSideFile) {
  const Scratch scratch;
  // Copying the file would run into the other limit.
  const LoadOptions options{.limits = {.file_bytes = megabyte, .memory_bytes = megabyte}};
  scratch.write("large.png", png_text(1) + std::string(2 * megabyte, ' '));
  EXPECT_EQ(limit_of(load(scratch / "large.png", options)), "file_bytes");
  for (const Files& files : textured_models("", scratch / "large.png")) {
    const Result<Model> model = load(write_all(scratch, files), options);
    EXPECT_EQ(limit_of(model), "file_bytes") << files[0].first;
    EXPECT_EQ(model.error().where.file, scratch / "large.png");
  }
}

TEST(FileLimit, HoldsForSidecarsAndTheProjectFile) {
  for (const char* name : {"a.obj.meta.json", "meshkiln.json"}) {
    const Scratch scratch;
    scratch.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    scratch.write(name, std::string(3000, ' ') + "{}");
    const Outcome cooked = run_meshkiln({"cook", scratch / "", "--limit", "file_bytes=2k"});
    EXPECT_THAT(cooked.err, testing::HasSubstr(std::string(name) + ": error[limit-exceeded]"));
  }
}

TEST(DepthLimit, CountsTheLongestWayFromARootToALeaf) {
  const std::string forked = R"({"asset": {"version": "2.0"}, "nodes": [
      {}, {"children": [0]}, {"children": [3, 1, 4]}, {}, {}, {}]})";
  EXPECT_TRUE(try_load({{"a.gltf", forked}}, {.limits = {.depth = 3}}));
  const Diagnostic error = load_error("a.gltf", forked, {.limits = {.depth = 2}});
  EXPECT_EQ(detail_of<LimitExceeded>(error).needed, 3);
  EXPECT_THAT(error.hint, HasSubstr("--limit depth="));
  for (const auto& file : strips(1)) {
    EXPECT_EQ(limit_of(try_load({file}, {.limits = {.depth = 0}})), "depth") << file.first;
  }
}

TEST(LimitSettings, TakeUnitsAndRefuseNonsense) {
  const auto memory_after = [](const char* setting) {
    Limits limits;
    value_of(set_limit(limits, setting));
    return limits.memory_bytes;
  };
  EXPECT_EQ(memory_after("memory_bytes=0"), 0);
  EXPECT_EQ(memory_after("memory-bytes=2k"), 2000);
  EXPECT_EQ(memory_after("MEMORY_BYTES = 500 MB"), 500'000'000);
  EXPECT_EQ(memory_after("memory_bytes=1.5GiB"), 1536 * megabyte);
  EXPECT_EQ(memory_after("memory_bytes=18446744073709551615"), UINT64_MAX);
  for (const char* setting :
       {"", "nodes", "nodes=", "knots=1", "nodes=-1", "nodes=1.000", "nodes=1,5M", "nodes=1e9",
        "nodes=2MM", "nodes=20000000T", "nodes=18446744073709551616", "elements=3G"}) {
    Limits limits;
    EXPECT_EQ(error_of(set_limit(limits, setting)).code, Code::invalid_argument) << setting;
  }
}

TEST(LimitFlag, ReachesEveryCommand) {
  const SmallProject project;
  const std::string model = project.write("a.obj", obj_text({{"A"}, {"B", 2}}));
  for (std::vector<std::string> words :
       std::vector<std::vector<std::string>>{{"inspect", model},
                                             {"convert", model, project / ".out/a.glb"},
                                             {"import", model},
                                             {"cook", project.text()}}) {
    words.insert(words.end(), {"--limit", "keys=1", "--limit", "nodes=1"});
    const Outcome refused = run_meshkiln(words);
    EXPECT_EQ(refused.status, 1) << words[0];
    EXPECT_THAT(refused.err, HasSubstr("--limit nodes="));
    words.back() = "nodes=many";
    EXPECT_EQ(run_meshkiln(words).status, 2) << words[0];
    words.back() = "nodes=2";
    EXPECT_EQ(run_meshkiln(words).status, 0) << words[0];
  }
}

TEST(LimitFlag, ReachesTheDecodersOfAWriterAndTheCook) {
  const SmallProject project;
  project.write("wood.png", png_text(1));
  project.write_textured("a", "map_Pr wood.png");
  const auto with_side = [](std::vector<std::string> words, int side) {
    words.insert(words.end(), {"--limit", fmt::format("image_side={}", side)});
    return run_meshkiln(words).err;
  };
  for (const std::vector<std::string>& words : std::vector<std::vector<std::string>>{
           {"convert", project / "a.obj", project / ".out/a.glb"}, {"cook", project.text()}}) {
    EXPECT_THAT(with_side(words, 7), HasSubstr("image_side")) << words[0];
    EXPECT_EQ(with_side(words, 8), "") << words[0];
  }
}

TEST(LimitDocs, ListEveryLimit) {
  const std::string page = read_file(source_path("docs/untrusted-input.md"));
  for (const LimitField& field : limit_fields) {
    const std::string start = fmt::format("| `{}` | ", field.name);
    const std::size_t row = page.find(start);
    ASSERT_NE(row, std::string::npos) << field.name;
    const std::string rest = page.substr(row + start.size());
    if (field.member == &Limits::memory_bytes) {
      EXPECT_THAT(rest, testing::StartsWith("Half the machine's memory |"));
      continue;
    }
    Limits stated{};
    stated.*field.member = 0;
    value_of(set_limit(stated, fmt::format("{}={}", field.name, rest.substr(0, rest.find('|')))));
    EXPECT_EQ(stated.*field.member, Limits().*field.member) << field.name;
  }
}

}  // namespace
}  // namespace meshkiln::test
