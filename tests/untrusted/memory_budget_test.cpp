// One memory budget for whole cooks, imports and conversions.

#include <fmt/core.h>

#include <latch>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/guard.hpp"
#include "core/parallel.hpp"
#include "core/platform/machine.hpp"
#include "core/share_memory.hpp"
#include "meshkiln/project/cook_scene.hpp"
#include "meshkiln/save.hpp"
#include "meshkiln/shapes.hpp"
#include "project/files/digest.hpp"
#include "project/small_project.hpp"
#include "support/images.hpp"

namespace meshkiln::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::uint64_t kib = 1 << 10;
constexpr std::uint64_t mib = 1 << 20;

/// Holds a few of the textures below, and not twelve.
const Limits few_textures{.memory_bytes = 1500 * kib};

/// 256 KiB of texels, and a third more with their mips.
std::string flat_png(int shade) {
  return png_file(256, Texels(std::size_t{256} * 256, grey(shade)));
}

/// NAME.obj, with a material and an image file for each number from `first` to before `end`.
void write_painted(const SmallProject& project, const std::string& name, int first, int end) {
  std::string model = fmt::format("mtllib {}.mtl\nv 0 0 0\nv 1 0 0\nv 0 {} 0\nvt 0 0\n", name, end);
  std::string library;
  for (int i = first; i < end; ++i) {
    project.write(fmt::format("{}.png", i), flat_png(i));
    model += fmt::format("usemtl {}\nf 1/1 2/1 3/1\n", i);
    library += fmt::format("newmtl {0}\nmap_Kd {0}.png\n", i);
  }
  project.write(name + ".mtl", library);
  project.write(name + ".obj", model);
}

const Scene& twelve_textures() {
  static const Scene scene = [] {
    const SmallProject folder;
    write_painted(folder, "a", 0, 12);
    return value_of(load(folder / "a.obj")).scene;
  }();
  return scene;
}

std::string glb_of(const Scene& scene) {
  return std::string(as_text(value_of(to_glb(scene)).bytes.span()));
}

/// A small file, whose meshes each become 20 KB of a pack.
std::string glb_sharing_accessors(std::size_t meshes) {
  Scene scene = scene_of(value_of(make_sphere({.segments = 20, .rings = 16})));
  while (scene.meshes.size() < meshes) {
    const MeshIndex mesh = scene.add(Mesh(scene.meshes[0]));
    scene[mesh].name = std::to_string(mesh.value);
    scene.root_lists[0].nodes.push_back(scene.add(Node{.mesh = mesh}));
  }
  return glb_of(scene);
}

std::map<std::string, std::string> output_of(const SmallProject& project) {
  std::map<std::string, std::string> files = project.contents();
  std::erase_if(files, [](const auto& file) {
    return !file.first.starts_with(".cooked/") || file.first.ends_with(".stamps");
  });
  return files;
}

/// On any number of threads, the output is that of a cook which held each pack whole.
void expect_same_output_within(const SmallProject& project, const Limits& limits) {
  ASSERT_EQ(project.cook().first_error(), nullptr);
  const auto expected = output_of(project);
  std::size_t size = 0;
  for (const auto& file : expected) size += file.second.size();
  ASSERT_GT(size, 2 * limits.memory_bytes);

  for (const unsigned threads : {1U, 12U}) {
    std::filesystem::remove_all(project / ".cooked");
    const ThreadExecutor executor(threads);
    const CookReport report = project.cook({.limits = limits, .executor = &executor});
    ASSERT_EQ(report.first_error(), nullptr) << *report.first_error();
    EXPECT_TRUE(output_of(project) == expected) << threads;
  }
}

void expect_memory_refusal(const Diagnostic& error, const Limits& limits) {
  ASSERT_EQ(error.code, Code::limit_exceeded) << error;
  EXPECT_EQ(detail_of<LimitExceeded>(error).limit, "memory_bytes");
  EXPECT_EQ(detail_of<LimitExceeded>(error).allowed, limits.memory_bytes);
}

TEST(MemoryBudget, NestedBudgetsShareOneCountAndGiveAllOfItBack) {
  const Limits limits{.memory_bytes = 10 * mib};
  Budget budget(limits);
  const Budget::Entry entry(&budget);
  const auto outer = within_budget(limits, [&]() -> Result<void> {
    const Buffer<char> held(6 * mib);
    EXPECT_TRUE(within_budget(limits, [] {
      reserve_memory(mib);
      return Result<void>();
    }));
    for (int i = 0; i < 20'000; ++i) Buffer<char>(1000)[0] = 1;
    EXPECT_EQ(budget.used(), 7 * mib);
    // The refusal counts although its result is dropped.
    static_cast<void>(
        within_budget(limits, [] { return Result<std::size_t>(Buffer<char>(4 * mib).size()); }));
    return {};
  });
  EXPECT_EQ(detail_of<LimitExceeded>(error_of(outer)).needed, 11 * mib);
  EXPECT_EQ(budget.used(), 0);
}

TEST(MemoryBudget, SmallBlocksThatWereFreedDoNotAddUpToARefusal) {
  constexpr std::uint64_t limit = 8 << 20;
  Budget budget({.memory_bytes = limit});
  const Budget::Entry entry(&budget);
  budget.batch_small_blocks();
  for (int i = 0; i < 1000; ++i) static_cast<void>(budget.allocate(32 << 10));
  EXPECT_LT(budget.used(), limit / 4);
}

TEST(MemoryBudget, TheTablesOfManyTinyMeshesAreCounted) {
  Scene scene = load_text("a.obj", obj_text({{"A"}})).scene;
  const Limits limits{.memory_bytes = 4 << 20};
  value_of(to_glb(scene, {.limits = limits}));
  scene.meshes.resize(4000, Mesh(scene.meshes[0]));
  expect_memory_refusal(error_of(to_glb(scene, {.limits = limits})), limits);
  expect_memory_refusal(error_of(cook_scene(scene, {.limits = limits})), limits);
}

TEST(MemoryBudget, TasksThatCrowdEachOtherOutAreRepeatedAlone) {
  const std::vector<std::uint64_t> sizes{6 * mib, 6 * mib, 11 * mib, 10 * mib, mib};
  std::vector<int> fitted(sizes.size());
  std::vector<int> attempts(sizes.size());
  std::vector<int> finished(sizes.size());
  std::latch both_have_asked(2);
  const auto attempt = [&](std::size_t i) {
    const auto held =
        guarded([&] { return Result<std::shared_ptr<void>>(count_memory(sizes[i])); });
    fitted[i] = held ? 1 : 0;
    if (++attempts[i] == 1 && i < 2) both_have_asked.arrive_and_wait();
  };
  EXPECT_TRUE(share_memory(10 * mib, ThreadExecutor(2), sizes.size(), attempt, [&](std::size_t i) {
    ++finished[i];
    return Result<void>();
  }));
  EXPECT_GE(attempts[0] + attempts[1], 3);
  EXPECT_THAT(fitted, ElementsAre(1, 1, 0, 1, 1));
  EXPECT_THAT(finished, Each(1));
}

TEST(MemoryBudget, TwelveEmbeddedTexturesAreWrittenAsTheyAreMade) {
  const SmallProject project;
  project.write("a.glb", glb_of(twelve_textures()));
  expect_same_output_within(project, few_textures);
}

TEST(MemoryBudget, TwelveImageFilesCookInOneModelOrInTwelve) {
  const SmallProject one;
  write_painted(one, "a", 0, 12);
  expect_same_output_within(one, few_textures);

  const SmallProject twelve;
  for (int i = 0; i < 12; ++i) write_painted(twelve, fmt::format("m{}", i), i, i + 1);
  // There is room for one at a time.
  expect_same_output_within(twelve, {.memory_bytes = 600 * kib});
}

TEST(MemoryBudget, MeshesThatShareAccessorsAreWrittenAsTheyAreMade) {
  const SmallProject project;
  project.write("a.glb", glb_sharing_accessors(120));
  expect_same_output_within(project, {.memory_bytes = mib});
}

TEST(MemoryBudget, StepsThatMultiplySharedDataAreRefused) {
  const SmallProject project;
  project.write("a.glb", glb_sharing_accessors(200));
  project.write("meshkiln.json", R"({"version": 1, "settings": {"optimize": {}}})");
  const Limits limits{.memory_bytes = mib};
  expect_memory_refusal(failure_of(project.cook({.limits = limits})), limits);

  std::vector<std::string> convert{"convert", project / "a.glb",   project / "out/b.glb",
                                   "--limit", "memory_bytes=1MiB", "--optimize"};
  const Outcome refused = run_meshkiln(convert);
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err,
              HasSubstr("a.glb: error[limit-exceeded]: the limit 'memory_bytes' is 1048576"));
  EXPECT_FALSE(std::filesystem::exists(project / "out/b.glb"));
  convert.pop_back();
  EXPECT_EQ(run_meshkiln(convert).status, 0);
}

TEST(MemoryBudget, ATextureThatCannotFitFailsItsSourceAloneAndBecomesNoPlaceholder) {
  const SmallProject project;
  write_painted(project, "large", 0, 1);
  project.write("small.obj", obj_text({{"Lid"}}));
  project.write("meshkiln.json",
                R"({"version": 1, "settings": {"allow": ["texture-load-failed"]}})");
  const Limits limits{.memory_bytes = 300 * kib};
  const CookReport report = project.cook({.limits = limits});
  expect_memory_refusal(failure_of(report), limits);
  EXPECT_THAT(failure_of(report).where.file, HasSubstr("large.obj"));
  EXPECT_EQ(project.contents(".pack").size(), 1);
  EXPECT_THAT(project.contents(".tmp"), IsEmpty());
}

TEST(MemoryBudget, AnImportOfSourcesThatFitOnlyOneAtATimeSucceeds) {
  const SmallProject project;
  const std::string comment = "# " + std::string(600 * kib, '-') + "\n";
  for (int i = 1; i <= 8; ++i) {
    project.write(fmt::format("{}.obj", i), comment + obj_text({{"Lid", i}}));
  }
  const ThreadExecutor executor(8);
  const ImportReport report =
      project.import({.limits = {.memory_bytes = mib}, .executor = &executor});
  EXPECT_EQ(report.first_error(), nullptr);
  EXPECT_EQ(std::ranges::count(report.sources, ImportOutcome::created, &ImportedSource::outcome),
            8);
}

TEST(MemoryBudget, CheckingASourceAndItsPackHoldsNeitherInMemory) {
  const SmallProject project;
  const std::string text = "# " + std::string(600 * kib, '-') + "\n" + obj_text({{"Lid"}});
  EXPECT_EQ(digest_of_file(project.write("a.obj", text)), digest_of(text));
  EXPECT_EQ(digest_of_file(project / "absent"), std::nullopt);
  write_painted(project, "b", 0, 1);

  ASSERT_EQ(project.cook().count(CookOutcome::cooked), 2);
  std::filesystem::remove(project / ".cooked/.stamps");
  const auto again =
      within_budget({.memory_bytes = 100 * kib}, [&] { return cook(project.path()); });
  EXPECT_EQ(value_of(again).count(CookOutcome::current), 2);
}

TEST(MemoryBudget, ASourceThatIsCookedTwiceStillTellsOfItsRecoveredIds) {
  const SmallProject project;
  write_painted(project, "a", 0, 1);
  ASSERT_EQ(project.cook().first_error(), nullptr);
  const Ids ids = project.ids("a.obj");
  project.remove("a.obj.meta.json");
  project.write("0.png", flat_png(99));

  // The texture needs more than three quarters of this.
  const CookReport report = project.cook({.limits = {.memory_bytes = 400 * kib}});
  ASSERT_EQ(report.first_error(), nullptr) << *report.first_error();
  EXPECT_EQ(report.textures_cooked, 1);
  EXPECT_THAT(codes_of(report.sources[0].warnings), ElementsAre(Code::ids_recovered));
  EXPECT_EQ(project.ids("a.obj"), ids);
}

TEST(MemoryBudget, ACookInMemoryIsRefusedWhereThePackCannotFit) {
  expect_memory_refusal(error_of(cook_scene(twelve_textures(), {.limits = few_textures})),
                        few_textures);
  EXPECT_GT(
      value_of(cook_scene(twelve_textures(), {.limits = {.memory_bytes = 9 * mib}})).pack.size(),
      4 * mib);
}

TEST(MemoryBudget, AWriterBakesImagesOneAtATimeOrIsRefused) {
  Scene scene = twelve_textures();
  for (Texture& texture : scene.textures) {
    texture.recipe.emplace().channels[0] = {.image = std::exchange(texture.image, {}),
                                            .scale = 0.5f};
  }
  const ThreadExecutor executor(12);
  const Encoded encoded = value_of(to_glb(scene, {.limits = few_textures, .executor = &executor}));
  EXPECT_TRUE(as_text(encoded.bytes.span()) == glb_of(scene));

  const Scratch folder;
  const Limits limits{.memory_bytes = 400 * kib};
  expect_memory_refusal(error_of(save(scene, folder / "a.glb", {.limits = limits})), limits);
  EXPECT_FALSE(std::filesystem::exists(folder / "a.glb"));
}

TEST(MemoryBudget, ADecodersOwnCopyIsCounted) {
  using namespace std::string_literals;
  const std::string header = "\0\0\2\0\0\0\0\0\0\0\0\0\0\1\0\1\x20\0"s;
  const Image tga = image_of("a.tga", header + std::string(256 * kib, 'x'));
  const auto decode = [&](const Image& image, const Limits& limits) {
    return within_budget(limits,
                         [&] { return decode_image(image, limits).map([](const Pixels&) {}); });
  };
  const Limits limits{.memory_bytes = 400 * kib};
  EXPECT_TRUE(decode(image_of("a.png", flat_png(1)), limits));
  expect_memory_refusal(error_of(decode(tga, limits)), limits);
  EXPECT_TRUE(decode(tga, {.memory_bytes = mib}));
}

TEST(MemoryBudget, TheCacheIsSharedBetweenBudgetsAndPassesNoPackThatExceedsOne) {
  const SmallProject project;
  project.write("a.glb", glb_of(twelve_textures()));
  const Scratch shared;
  const auto cook_anew = [&](const Limits& limits) {
    std::filesystem::remove_all(project / ".cooked");
    return project.cook(
        {.cache = {.location = shared / "cache", .timeout = std::chrono::minutes(5)},
         .limits = limits});
  };
  EXPECT_EQ(cook_anew({}).count(CookOutcome::cooked), 1);
  EXPECT_EQ(cook_anew({.memory_bytes = 9 * mib}).count(CookOutcome::cached), 1);

  // Its shared packs pass one at a time.
  EXPECT_EQ(cook_anew(few_textures).count(CookOutcome::cached), 1);

  project.write("a.glb", glb_sharing_accessors(120));
  EXPECT_EQ(cook_anew({}).count(CookOutcome::cooked), 1);
  const CookReport tight = cook_anew(few_textures);
  EXPECT_EQ(tight.count(CookOutcome::cooked), 1);
  EXPECT_THAT(codes_of(tight.warnings), ElementsAre(Code::cache_unavailable));
}

TEST(DefaultMemoryLimit, IsHalfOfWhatTheMachineHas) {
  EXPECT_LT(platform::machine_memory(), UINT64_MAX);
  EXPECT_EQ(Limits().memory_bytes, platform::machine_memory() / 2);
}

TEST(DefaultMemoryLimit, FollowsTheLowestControlGroupOfEitherVersion) {
  const Scratch mount;
  const auto limit_for = [&](const std::string& membership) {
    return platform::cgroup_memory_limit(mount.write("self", membership), mount / "groups");
  };
  EXPECT_EQ(limit_for("0::/ci/job\n"), UINT64_MAX);
  mount.write("groups/ci/job/memory.max", "max\n");
  mount.write("groups/ci/memory.max", "5000\n");
  mount.write("groups/memory.max", "7000\n");
  EXPECT_EQ(limit_for("0::/ci/job\n"), 5000);
  EXPECT_EQ(limit_for("0::/\n"), 7000);

  mount.write("groups/memory/memory.limit_in_bytes", "3000\n");
  EXPECT_EQ(limit_for("5:cpu,cpuacct:/ci\n4:memory:/not/mounted\n"), 3000);
}

}  // namespace
}  // namespace meshkiln::test
