#include "mesh/used_vertices.hpp"

#include <algorithm>

#include "core/buffer.hpp"
#include "mesh/vertex_remap.hpp"

namespace meshkiln {
namespace {

/// For few corners among many vertices: the time does not depend on their number.
Array<std::uint32_t> renumber_by_sorting(std::span<std::uint32_t> indices) {
  Buffer<std::uint32_t> used(indices.size());
  std::ranges::copy(indices, used.begin());
  std::ranges::sort(used);
  used.truncate(static_cast<std::size_t>(std::unique(used.begin(), used.end()) - used.begin()));
  for (std::uint32_t& index : indices) {
    index = static_cast<std::uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
  }
  return std::move(used).share();
}

Array<std::uint32_t> renumber_by_table(std::span<std::uint32_t> indices, std::size_t vertex_count) {
  Buffer<std::uint32_t> numbers(vertex_count, 0);
  for (const std::uint32_t index : indices) numbers[index] = 1;
  Buffer<std::uint32_t> used(static_cast<std::size_t>(std::ranges::count(numbers, 1U)));
  std::uint32_t next = 0;
  for (std::uint32_t vertex = 0; vertex < vertex_count; ++vertex) {
    if (numbers[vertex] == 0) continue;
    numbers[vertex] = next;
    used[next++] = vertex;
  }
  for (std::uint32_t& index : indices) index = numbers[index];
  return std::move(used).share();
}

}  // namespace

Array<std::uint32_t> renumber(std::span<std::uint32_t> indices, std::size_t vertex_count) {
  return vertex_count / 32 > indices.size() ? renumber_by_sorting(indices)
                                            : renumber_by_table(indices, vertex_count);
}

void keep_only(Primitive& primitive, Buffer<std::uint32_t> indices) {
  const Array<std::uint32_t> used = renumber(indices.span(), primitive.vertex_count());
  if (used.size() != primitive.vertex_count()) gather_vertices(primitive, used.span());
  primitive.index_stream = make_index_stream(std::move(indices), used.size());
}

Buffer<std::uint32_t> copy_indices(const Stream& stream) {
  const Array<std::uint32_t> wide = stream.to_array<std::uint32_t>();
  Buffer<std::uint32_t> copy(wide.size());
  std::ranges::copy(wide, copy.begin());
  return copy;
}

void trim_shared_vertices(Primitive& primitive) {
  if (primitive.vertex_count() <= primitive.index_stream.count) return;
  keep_only(primitive, copy_indices(primitive.index_stream));
}

}  // namespace meshkiln
