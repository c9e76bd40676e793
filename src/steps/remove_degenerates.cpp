#include "core/parallel.hpp"
#include "mesh/is_degenerate.hpp"
#include "mesh/used_vertices.hpp"
#include "steps/remove_primitives.hpp"
#include "steps/step.hpp"

namespace meshkiln {
namespace {

std::size_t remove_from(Primitive& primitive, float max_area) {
  const std::size_t before = primitive.triangle_count();
  if (before == 0) return 0;
  const IsDegenerate is_degenerate(primitive, max_area);
  Buffer<std::uint32_t> indices = copy_indices(primitive.index_stream);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    if (is_degenerate(indices[i], indices[i + 1], indices[i + 2])) continue;
    for (std::size_t corner = i; corner < i + 3; ++corner) indices[kept++] = indices[corner];
  }
  if (kept == indices.size()) return 0;
  indices.truncate(kept);
  keep_only(primitive, std::move(indices));
  return before - kept / 3;
}

}  // namespace

std::size_t step::remove_degenerates(Scene& scene, const DegenerateOptions& options,
                                     const Executor& executor) {
  const std::size_t removed = sum_over_primitives(
      scene.meshes, executor,
      [&](Primitive& primitive) { return remove_from(primitive, options.max_area); });
  remove_empty_primitives(scene);
  return removed;
}

Result<std::size_t> remove_degenerates(Scene& scene, const DegenerateOptions& options,
                                       const Executor* executor) {
  return step::atomically<std::size_t>(scene, {.degenerates = options}, [&](Scene& copy) {
    return step::remove_degenerates(copy, options, executor_or_default(executor));
  });
}

}  // namespace meshkiln
