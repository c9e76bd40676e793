// The one file that includes RapidCheck, which is slow to compile.

#include <rapidcheck.h>

#include "support/random_scene.hpp"

namespace meshkiln::test {

// `rc::check` takes its seed only from the environment, so this drives the generator itself.
void for_random_scenes(const std::function<testing::AssertionResult(const Scene&)>& property) {
  const rc::Gen<SceneRecipe> recipes = rc::gen::exec([] {
    return SceneRecipe{.seed = *rc::gen::noShrink(rc::gen::arbitrary<std::uint32_t>()),
                       .meshes = *rc::gen::inRange(1U, 4U),
                       .cells = *rc::gen::inRange(1U, 7U)};
  });
  const auto fails = [&](const SceneRecipe& recipe) { return !property(random_scene(recipe)); };
  constexpr int runs = 60;
  rc::Random random(20'240'229);
  for (int run = 0; run < runs; ++run) {
    const auto drawn = recipes(random.split(), run * rc::kNominalSize / (runs - 1));
    if (!fails(drawn.value())) continue;
    const SceneRecipe least = rc::shrinkable::findLocalMin(drawn, fails).first;
    FAIL() << "seed " << least.seed << ", meshes " << least.meshes << ", cells " << least.cells
           << ": " << property(random_scene(least)).message();
  }
}

}  // namespace meshkiln::test
