#include "steps/step.hpp"

#include <numeric>

#include "core/parallel.hpp"

namespace meshkiln::step {

std::size_t sum_over_primitives(std::span<Mesh> meshes, const Executor& executor,
                                const std::function<std::size_t(Primitive&)>& task) {
  std::vector<Primitive*> primitives;
  std::vector<std::size_t> sizes;
  for (Mesh& mesh : meshes) {
    for (Primitive& primitive : mesh.primitives) {
      primitives.push_back(&primitive);
      sizes.push_back(primitive.index_stream.count);
    }
  }
  std::vector<std::size_t> counts(primitives.size());
  run_sized(executor, sizes, TaskKind::serial,
            [&](std::size_t i) { counts[i] = task(*primitives[i]); });
  return std::accumulate(counts.begin(), counts.end(), std::size_t{0});
}

}  // namespace meshkiln::step
