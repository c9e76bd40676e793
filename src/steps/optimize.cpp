#include <meshoptimizer.h>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "mesh/has_hub.hpp"
#include "mesh/used_vertices.hpp"
#include "mesh/vertex_remap.hpp"
#include "steps/step.hpp"

namespace meshkiln {
namespace {

void order_triangles(const Primitive& primitive, std::span<std::uint32_t> indices,
                     const OptimizeOptions& options) {
  const std::size_t vertices = primitive.vertex_count();
  // The optimisers' own: a copy of the indices, the triangles at each vertex, and scores.
  const auto working_memory = count_memory(indices.size() * 12 + vertices * 20);
  if (has_hub(indices, vertices)) {
    constexpr unsigned cache_size = 16;
    meshopt_optimizeVertexCacheFifo(indices.data(), indices.data(), indices.size(), vertices,
                                    cache_size);
  } else {
    meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), vertices);
  }
  if (!options.overdraw) return;
  const Array<Vec3> positions = primitive.find(Semantic::position)->stream.to_array<Vec3>();
  meshopt_optimizeOverdraw(indices.data(), indices.data(), indices.size(), &positions.front().x,
                           positions.size(), sizeof(Vec3), options.overdraw_threshold);
}

void order_vertices(Primitive& primitive, std::span<std::uint32_t> indices) {
  Buffer<std::uint32_t> places(primitive.vertex_count());
  Buffer<std::uint32_t> sources(meshopt_optimizeVertexFetchRemap(places.data(), indices.data(),
                                                                 indices.size(), places.size()));
  for (std::uint32_t& index : indices) {
    sources[places[index]] = index;
    index = places[index];
  }
  gather_vertices(primitive, sources.span());
}

void optimize_primitive(Primitive& primitive, const OptimizeOptions& options) {
  trim_shared_vertices(primitive);
  Buffer<std::uint32_t> indices = copy_indices(primitive.index_stream);
  if (options.cache) order_triangles(primitive, indices.span(), options);
  if (options.fetch) order_vertices(primitive, indices.span());
  primitive.index_stream = make_index_stream(std::move(indices), primitive.vertex_count());
}

}  // namespace

void step::optimize(std::span<Mesh> meshes, const OptimizeOptions& options,
                    const Executor& executor) {
  sum_over_primitives(meshes, executor, [&](Primitive& primitive) {
    if (primitive.topology == Topology::triangles) optimize_primitive(primitive, options);
    return std::size_t{0};
  });
}

Result<void> optimize(Mesh& mesh, const OptimizeOptions& options, const Executor* executor) {
  return step::atomically<void>(mesh, {.optimize = options}, [&](Mesh& copy) {
    step::optimize({&copy, 1}, options, executor_or_default(executor));
    return Result<void>();
  });
}

}  // namespace meshkiln
