#include <algorithm>

#include "meshkiln/executor.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;

std::string triangles(int count) {
  std::string text = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
  for (int i = 0; i < count; ++i) text += "f 1 2 3\n";
  return text;
}

class LoadMany : public testing::Test {
 protected:
  void add(const std::string& text) {
    paths.emplace_back(folder.write(std::to_string(paths.size()) + ".obj", text));
  }

  Scratch folder;
  ThreadExecutor threads{3};
  std::vector<std::filesystem::path> paths;
};

TEST_F(LoadMany, EachPathGetsItsOwnOutcomeInOrder) {
  for (int count = 1; count <= 20; ++count) add(count == 7 ? "<html>\n" : triangles(count));
  const std::vector<Result<Model>> models = value_of(load_many(paths, {.executor = &threads}));
  ASSERT_EQ(models.size(), 20U);
  for (std::size_t i = 0; i < models.size(); ++i) {
    if (i != 6) {
      EXPECT_EQ(indices_of(value_of(models[i])).size(), 3 * (i + 1));
    }
  }
  EXPECT_EQ(error_of(models[6]).code, Code::unrecognised_content);
  EXPECT_EQ(error_of(models[6]).where.file, folder / "6.obj");
  EXPECT_TRUE(value_of(load_many({})).empty());
}

TEST_F(LoadMany, AFolderIsListedOnceForEachCall) {
  folder.write("a.mtl", "newmtl red\nKd 1 0 0\n");
  for (int i = 0; i < 2; ++i) add("mtllib a.mtl\nusemtl red\n" + triangles(1));
  std::vector<std::size_t> images;
  const auto add_gloss_map = [&](std::size_t, const Result<Model>& model) {
    images.push_back(value_of(model).scene.images.size());
    folder.write("red_gloss_1.png", read_file(source_path("samples/kiln_bricks.png")));
  };
  const ThreadExecutor one(1);
  for (int call = 0; call < 2; ++call)
    value_of(load_many(paths, {.executor = &one}, add_gloss_map));
  EXPECT_THAT(images, ElementsAre(0, 0, 1, 1));
}

TEST_F(LoadMany, ProgressCountsFilesAndCancelsTheRest) {
  for (int i = 0; i < 40; ++i) add(triangles(1));
  std::vector<float> told;
  const auto until_half = [&](float done) {
    told.push_back(done);
    return done < 0.5f;
  };
  int taken = 0;
  const Result<void> outcome = load_many(paths, {.progress = until_half, .executor = &threads},
                                         [&](std::size_t, const Result<Model>& model) {
                                           EXPECT_TRUE(model);
                                           ++taken;
                                         });
  EXPECT_EQ(error_of(outcome).code, Code::cancelled);
  EXPECT_EQ(taken, 20);
  EXPECT_TRUE(std::ranges::is_sorted(told));
}

TEST_F(LoadMany, FilesThatFitOnlyAloneAllLoadAndOneThatNeverFitsFails) {
  const std::string text = triangles(100'000);
  for (int i = 0; i < 4; ++i) add(text);
  add(triangles(400'000));
  LoadOptions options{.limits = {.memory_bytes = 1 << 20}, .executor = &threads};
  while (!load(paths[0], options)) options.limits.memory_bytes += options.limits.memory_bytes / 4;

  std::vector<bool> loaded(paths.size());
  value_of(load_many(paths, options, [&](std::size_t i, const Result<Model>& model) {
    loaded[i] = model.has_value();
    if (!model) {
      EXPECT_EQ(model.error().code, Code::limit_exceeded);
    }
  }));
  EXPECT_THAT(loaded, ElementsAre(true, true, true, true, false));
}

}  // namespace
}  // namespace meshkiln::test
