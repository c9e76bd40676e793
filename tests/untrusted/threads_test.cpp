// `make tsan` runs these under ThreadSanitizer.

#include <atomic>
#include <thread>

#include "meshkiln/file_system.hpp"
#include "meshkiln/runtime/runtime.hpp"
#include "meshkiln/save.hpp"
#include "project/files/project_files.hpp"
#include "project/small_project.hpp"
#include "untrusted/models.hpp"

namespace meshkiln::test {
namespace {

const ThreadExecutor three_threads(3);

/// Runs `work(0)` to `work(count - 1)`, each on a thread of its own.
void at_once(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    threads.emplace_back([&work, i] { EXPECT_NO_THROW(work(i)); });
  }
  for (std::thread& thread : threads) thread.join();
}

std::string glb_of(const Model& model, const Executor& executor) {
  return std::string(as_text(value_of(to_glb(model.scene, {.executor = &executor})).bytes.span()));
}

void add_small_models(const SmallProject& project) {
  for (const Files& files : textured_models("", "WOOD.png")) write_all(project, files);
  project.write("wood.png", png_text(1));
  for (const std::string name :
       {"robot.fbx", "robot.glb", "kiln.fbx", "kiln_bricks.png", "kiln_bricks_normal.png"}) {
    project.write(name, read_file(source_path("samples/" + name)));
  }
}

TEST(Threads, LoadsOfEveryFormatAtOnceGiveWhatOneThreadGives) {
  const SmallProject folder;
  add_small_models(folder);
  // Long enough for the readers to start threads of their own.
  write_all(folder, strips(40'000));
  const ThreadExecutor one_thread(1);
  for (const std::string& name : folder.files()) {
    if (!is_supported(name)) continue;
    std::vector<std::string> results(2);
    at_once(2, [&](std::size_t i) {
      // Not atomic, since the callback is called on one thread at a time.
      int calls = 0;
      const Executor& executor = i == 0 ? one_thread : three_threads;
      const LoadOptions options{.progress = [&](float) { return ++calls > 0; },
                                .executor = &executor};
      results[i] = glb_of(value_of(load(folder / name, options)), executor);
    });
    EXPECT_TRUE(results[0] == results[1]) << name;
  }
}

/// How often a load hands work to its executor, which takes the tasks in reverse.
int executor_runs(const Files::value_type& file, std::size_t triangles) {
  struct Counting final : Executor {
    mutable int runs = 0;
    [[nodiscard]] unsigned concurrency() const override { return 16; }
    void run(std::size_t count, const std::function<void(std::size_t)>& task) const override {
      ++runs;
      while (count-- > 0) task(count);
    }
  } executor;
  const Model model = load_text(file.first, file.second, {.executor = &executor});
  EXPECT_EQ(first_primitive(model).triangle_count(), triangles) << file.first;
  return executor.runs;
}

TEST(Threads, TheCallersExecutorGetsLargeFilesAndNotSmallOnes) {
  for (const auto& file : strips(2000)) EXPECT_EQ(executor_runs(file, 4000), 0) << file.first;
  for (const auto& file : strips(40'000)) EXPECT_GT(executor_runs(file, 80'000), 0) << file.first;
}

TEST(Threads, ALoadThatIsStoppedLeavesItsNeighboursAlone) {
  for (const auto& file : strips(20'000)) {
    const Bytes bytes = to_bytes(file.second);
    at_once(3, [&](std::size_t i) {
      LoadOptions options{.executor = &three_threads};
      int calls = 0;
      if (i == 1) options.progress = [&](float done) { return ++calls < 5 && done < 1; };
      if (i == 2) options.limits.memory_bytes = 200'000;
      const Result<Model> model = load(bytes, file.first, options);
      if (i == 0) {
        EXPECT_EQ(first_primitive(value_of(model)).triangle_count(), 40'000);
      } else {
        EXPECT_EQ(error_of(model).code, i == 1 ? Code::cancelled : Code::limit_exceeded);
      }
    });
  }
}

TEST(Threads, CooksOfOneProjectAtOnceCookEachSourceOnce) {
  const SmallProject project;
  add_small_models(project);
  write_all(project, strips(10));
  std::vector<CookReport> reports(2);
  at_once(2, [&](std::size_t i) { reports[i] = project.cook({.executor = &three_threads}); });
  EXPECT_EQ(reports[0].first_error(), nullptr);
  EXPECT_EQ(reports[1].first_error(), nullptr);
  EXPECT_EQ(reports[0].count(CookOutcome::cooked) + reports[1].count(CookOutcome::cooked),
            reports[0].sources.size());
}

TEST(Threads, TheRegistryServesManyThreadsWhileItIsReloaded) {
  const SmallProject project;
  add_small_models(project);
  runtime::Registry registry = value_of(runtime::Registry::open(project.cook().catalog.string()));
  const Guid robot = value_of(registry.default_scene("robot.glb"));
  at_once(4, [&](std::size_t i) {
    for (int round = 0; round < 5; ++round) {
      if (i == 0) {
        project.write_textured("new", "map_Kd wood.png", round + 1);
        project.cook({.executor = &three_threads});
        value_of(registry.reload());
        continue;
      }
      for (const runtime::CatalogEntry& entry : value_of(registry.entries())) {
        // A pack that was superseded is pruned before the reload.
        if (entry.source == "new.obj") continue;
        EXPECT_EQ(value_of(registry.load(entry.guid, entry.kind))->guid, entry.guid);
      }
      runtime::Instance instance =
          value_of(registry.load<runtime::SceneAsset>(robot).and_then(runtime::instantiate));
      instance.play("Wave");
      instance.update();
      EXPECT_FALSE(instance.draws().empty());
    }
  });
  EXPECT_TRUE(registry.default_scene("new.obj"));
}

/// Runs tasks in order, and `interlude` just before the one with the given number.
class Interrupted final : public Executor {
 public:
  Interrupted(int tasks, std::function<void()> interlude)
      : tasks_left_(tasks), interlude_(std::move(interlude)) {}

  [[nodiscard]] unsigned concurrency() const override { return 2; }
  void run(std::size_t count, const std::function<void(std::size_t)>& task) const override {
    for (std::size_t i = 0; i < count; ++i) {
      if (tasks_left_-- == 0) interlude_();
      task(i);
    }
  }
  [[nodiscard]] bool has_happened() const { return tasks_left_ < 0; }

 private:
  mutable int tasks_left_;
  std::function<void()> interlude_;
};

/// A cook into the usual folder must end with what a cook from nothing makes.
void expect_nothing_stale_is_kept(const SmallProject& project) {
  EXPECT_EQ(project.cook().first_error(), nullptr);
  std::map<std::string, std::string> kept = project.contents(".pack");
  project.remove(".cooked");
  project.cook();
  EXPECT_TRUE(project.contents(".pack") == kept);
}

/// Each file keeps its size.
void write_version(const SmallProject& project, int version) {
  project.write_textured("a", "map_Kd wood.png\nPr 0." + std::to_string(version), version);
  project.write_textured("b", "map_Kd wood.png", version);
  project.write("wood.png", png_text(1) + static_cast<char>(version));
}

TEST(RewrittenDuringACook, AtAnyTaskASourceIsNotRecordedAsCurrent) {
  int moment = 0;
  for (bool happened = true; happened; ++moment) {
    const SmallProject project;
    write_version(project, 1);
    const Interrupted executor(moment, [&] { write_version(project, 2); });
    project.cook({.executor = &executor});
    happened = executor.has_happened();
    expect_nothing_stale_is_kept(project);
  }
  EXPECT_GT(moment, 2);
}

TEST(RewrittenDuringACook, BetweenTwoLoadsOfOneSourceItIsRecordedAsChanging) {
  const SmallProject project;
  write_version(project, 1);
  ProjectFiles files(project.text(), UINT64_MAX);
  const Recorder first(files);
  const Recorder second(files);
  for (const char* path : {"a.obj", "b.obj"}) value_of(first.read(path));
  project.write("a.obj", "v 0 0 0\n");
  for (const char* path : {"a.obj", "b.obj", "wood.png"}) value_of(second.read(path));

  first.check_against(second);
  const std::vector<Input> inputs = first.inputs();
  ASSERT_EQ(inputs.size(), 2U);
  EXPECT_EQ(inputs[0].state, "changing");
  EXPECT_EQ(inputs[1].state, to_string(digest_of(project.read("b.obj"))));
}

TEST(RewrittenDuringACook, ByAnotherThreadASourceIsNotRecordedAsCurrent) {
  const SmallProject project;
  write_version(project, 1);
  project.import();
  for (int round = 0; round < 10; ++round) {
    std::atomic<bool> cooking = true;
    std::thread exporter([&] {
      for (int i = 0; cooking; ++i) write_version(project, 1 + i % 2);
    });
    // A file that is caught half written may fail.
    const Result<CookReport> report = cook(project.path(), {.executor = &three_threads});
    cooking = false;
    exporter.join();
    ASSERT_TRUE(report) << report.error();
    expect_nothing_stale_is_kept(project);
  }
}

TEST(Threads, AListIsLoadedSideBySideAndHandedOverOneAtATime) {
  const std::vector<std::filesystem::path> paths(12, source_path("samples/kiln.fbx"));
  std::size_t calls = 0;
  std::size_t loaded = 0;
  value_of(load_many(paths,
                     {.progress = [&](float) { return ++calls != 0; }, .executor = &three_threads},
                     [&](std::size_t, const Result<Model>& model) { loaded += model ? 1 : 0; }));
  EXPECT_EQ(loaded, 12U);
}

}  // namespace
}  // namespace meshkiln::test
