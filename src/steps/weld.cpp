#include "core/parallel.hpp"
#include "mesh/match_vertices.hpp"
#include "mesh/used_vertices.hpp"
#include "steps/step.hpp"

namespace meshkiln {
namespace {

Buffer<std::uint32_t> first_matching(const Primitive& primitive, float tolerance) {
  std::vector<Stream> streams = all_streams(primitive);
  if (tolerance == 0) return first_equal(streams, primitive.vertex_count());

  const Attribute* positions = primitive.find(Semantic::position);
  streams.erase(streams.begin() + (positions - primitive.attributes.data()));
  const Buffer<std::uint32_t> classes = first_equal(streams, primitive.vertex_count());
  return first_nearby(positions->stream.to_array<Vec3>().span(), tolerance, classes.span());
}

std::size_t weld_primitive(Primitive& primitive, float tolerance) {
  const std::size_t before = primitive.vertex_count();
  trim_shared_vertices(primitive);
  const Buffer<std::uint32_t> firsts = first_matching(primitive, tolerance);
  Buffer<std::uint32_t> indices = copy_indices(primitive.index_stream);
  for (std::uint32_t& index : indices) index = firsts[index];
  keep_only(primitive, std::move(indices));
  return before - primitive.vertex_count();
}

}  // namespace

std::size_t step::weld(std::span<Mesh> meshes, const WeldOptions& options,
                       const Executor& executor) {
  return sum_over_primitives(meshes, executor, [&](Primitive& primitive) {
    // Exact matches are much cheaper to find, and usually most of them.
    const std::size_t exact = weld_primitive(primitive, 0);
    return exact + (options.tolerance > 0 ? weld_primitive(primitive, options.tolerance) : 0);
  });
}

Result<std::size_t> weld(Mesh& mesh, const WeldOptions& options, const Executor* executor) {
  return step::atomically<std::size_t>(mesh, {.weld = options}, [&](Mesh& copy) {
    return step::weld({&copy, 1}, options, executor_or_default(executor));
  });
}

}  // namespace meshkiln
