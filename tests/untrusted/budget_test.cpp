// What all calls share: the rule for `decoded_bytes`, and the way to stop.

#include "core/budget.hpp"

#include <latch>
#include <thread>

#include "core/share_memory.hpp"
#include "meshkiln/process.hpp"
#include "meshkiln/project/cook_scene.hpp"
#include "meshkiln/save.hpp"
#include "meshkiln/shapes.hpp"
#include "project/small_project.hpp"
#include "untrusted/models.hpp"

namespace meshkiln::test {
namespace {

Result<void> after_100_bytes_of_input(const std::function<void()>& work) {
  return within_budget({.decoded_bytes = 1000}, [&] {
    count_input(100);
    work();
    return Result<void>();
  });
}

std::uint64_t needed_for(const std::function<void()>& work) {
  const auto excess = detail_of<LimitExceeded>(error_of(after_100_bytes_of_input(work)));
  EXPECT_EQ(excess.limit, "decoded_bytes");
  return excess.needed;
}

/// Runs `call` once to its end, and then cancels it at each time that it asked.
void cancel_everywhere(const std::function<Result<void>(const ProgressCallback&)>& call,
                       const std::function<void()>& after_cancelling) {
  std::vector<float> shares;
  ASSERT_TRUE(call([&](float done) { return shares.emplace_back(done) <= 1; }));
  ASSERT_GE(shares.size(), 2);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_EQ(shares.back(), 1);
  for (std::size_t last = 1; last <= shares.size(); ++last) {
    std::size_t calls = 0;
    EXPECT_EQ(error_of(call([&](float) { return ++calls < last; })).code, Code::cancelled);
    EXPECT_EQ(calls, last);
    after_cancelling();
  }
}

TEST(DecodedLimit, TheTotalMayBeTheLimitPlusSixteenTimesTheInput) {
  const auto all_of_it = [] {
    count_decoded(250, 4);
    count_derived(1600);
  };
  EXPECT_TRUE(after_100_bytes_of_input(all_of_it));
  EXPECT_EQ(needed_for([&] { all_of_it(), count_derived(1); }), 1001);
  EXPECT_EQ(needed_for([&] { all_of_it(), expect_derived(5000); }), 6000);
}

TEST(DecodedLimit, APieceThatTheFileDoesNotStoreMustFitByItself) {
  EXPECT_EQ(needed_for([] { count_decoded(1200); }), 1200);
  EXPECT_EQ(needed_for([] { count_decoded(UINT64_MAX / 2, 4); }), UINT64_MAX);
}

TEST(DecodedLimit, RefusesNoOrdinaryFileForItsSizeAlone) {
  for (const auto& [name, contents] : strips(2000)) {
    const Result<Model> model = load(to_bytes(contents), name, {.limits = {.decoded_bytes = 1000}});
    // An archive's document is one piece that the file does not store.
    EXPECT_EQ(model.has_value(), !name.ends_with(".zae") && !name.ends_with(".3mf")) << name;
  }
}

TEST(Stopping, NothingCarriesOverFromOneLoadToTheNext) {
  std::string text = "v 0 0 0\nv 2 0 0\nv 3 1 0\nv 1 3 0\nv -1 1 0\n";
  for (int i = 0; i < 8000; ++i) text += "f 1 2 3 4 5\n";
  const ThreadExecutor one(1);
  std::vector<int> calls(4);
  for (int& count : calls) {
    const LoadOptions options{.progress = [&](float) { return ++count > 0; }, .executor = &one};
    ASSERT_TRUE(load(to_bytes(text), "a.obj", options));
  }
  EXPECT_THAT(calls, testing::Each(calls[0]));
}

TEST(Stopping, AReaderThatIsCalledOutsideALoadReturnsTheStop) {
  const auto& obj = *std::ranges::find(formats(), "obj", &Format::name);
  const auto code_with = [&](const LoadOptions& options) {
    ReadContext context(to_bytes("v 0 0 0\np 1\n"), "a.obj", options);
    return error_of(obj.read(context)).code;
  };
  EXPECT_EQ(code_with({.progress = [](float) { return false; }}), Code::cancelled);
  EXPECT_EQ(code_with({.limits = {.memory_bytes = 1}}), Code::limit_exceeded);
}

TEST(Stopping, ACallersReaderGetsItAsAResultOnAThreadOfItsOwn) {
  Result<void> advanced;
  const auto read = [&](ReadContext& context) {
    std::thread([&] { advanced = context.advance(0.5f); }).join();
    return Scene();
  };
  const Format format{.extensions = {".mine"}, .read = read};
  const LoadOptions options{.progress = [](float done) { return done == 0; }, .formats = {&format}};
  EXPECT_EQ(error_of(load(to_bytes("?"), "a.mine", options)).code, Code::cancelled);
  EXPECT_EQ(error_of(advanced).code, Code::cancelled);
}

TEST(Stopping, ProcessLeavesTheSceneAsItWas) {
  const Scene original = scene_of(value_of(make_sphere({})));
  const ThreadExecutor one(1);
  ProcessOptions options{.space = {.up = Axis::z}, .optimize = {}, .executor = &one};
  Scene scene;
  const auto expect_unchanged = [&] {
    EXPECT_EQ(scene.meshes[0].primitives[0].index_stream.bytes.data(),
              original.meshes[0].primitives[0].index_stream.bytes.data());
  };
  cancel_everywhere(
      [&](const ProgressCallback& progress) {
        options.progress = progress;
        return process(scene = original, options).map([](const Processed&) {});
      },
      expect_unchanged);

  options.progress = {};
  options.limits.memory_bytes = 1000;
  EXPECT_EQ(detail_of<LimitExceeded>(error_of(process(scene, options))).limit, "memory_bytes");
  expect_unchanged();
}

TEST(Stopping, SaveLeavesNoFile) {
  const Scene scene = scene_of(value_of(make_sphere({})));
  const ThreadExecutor one(1);
  for (const char* name : {"a.glb", "a.gltf", "a.obj"}) {
    std::optional<Scratch> scratch;
    cancel_everywhere(
        [&](const ProgressCallback& progress) {
          return save(scene, scratch.emplace() / name, {.executor = &one, .progress = progress})
              .map([](const Saved&) {});
        },
        [&] { EXPECT_TRUE(std::filesystem::is_empty(*scratch / ".")) << name; });
  }
}

TEST(Stopping, EncodingAndCookingInMemoryCanBeCancelled) {
  const Scene scene = scene_of(value_of(make_sphere({})));
  const ThreadExecutor one(1);
  cancel_everywhere(
      [&](const ProgressCallback& progress) {
        return to_glb(scene, {.executor = &one, .progress = progress}).map([](const Encoded&) {});
      },
      [] {});
  cancel_everywhere(
      [&](const ProgressCallback& progress) {
        return cook_scene(scene, {.process = {.executor = &one, .progress = progress}})
            .map([](const CookedScene&) {});
      },
      [] {});
}

TEST(Stopping, ReachesTheSourcesThatAreBeingWorkedOn) {
  std::latch both_have_begun(2);
  const auto attempt = [&](std::size_t i) {
    both_have_begun.arrive_and_wait();
    if (i == 0) return;
    for (;; std::this_thread::yield()) checkpoint();
  };
  int finished = 0;
  const auto cancel = [&](std::size_t /*i*/) -> Result<void> {
    ++finished;
    return fail(Code::cancelled, "enough");
  };
  EXPECT_EQ(error_of(share_memory(1 << 20, ThreadExecutor(2), 2, attempt, cancel)).code,
            Code::cancelled);
  EXPECT_EQ(finished, 1);
}

}  // namespace
}  // namespace meshkiln::test
