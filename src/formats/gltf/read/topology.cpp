#include "formats/gltf/read/topology.hpp"

#include <numeric>

#include "core/buffer.hpp"

namespace meshkiln::gltf::read {
namespace {

/// Which of a strip's, loop's or fan's `count` indices a corner of the list takes.
std::size_t source_of(Mode mode, std::size_t corner, std::size_t count) {
  if (topology_of(mode) == Topology::lines) return (corner + 1) / 2 % count;
  const std::size_t triangle = corner / 3;
  const std::size_t within = corner % 3;
  if (mode == Mode::triangle_fan) return within == 2 ? 0 : triangle + within + 1;
  // Every second triangle of a strip is turned over, to keep the winding.
  return triangle + (triangle % 2 == 0 || within == 0 ? within : 3 - within);
}

template <class T>
Stream list_of(Mode mode, const std::optional<Stream>& indices, std::size_t vertices) {
  Array<T> source;
  if (indices) {
    source = indices->to_array<T>();
  } else {
    Buffer<T> in_order(vertices);
    std::iota(in_order.begin(), in_order.end(), T{});
    source = std::move(in_order).share();
  }
  const std::size_t corners = corner_count(mode, source.size());
  if (is_list(mode)) return Stream::of(source.slice(0, corners));
  Buffer<T> list(corners);
  for (std::size_t i = 0; i < corners; ++i) list[i] = source[source_of(mode, i, source.size())];
  return Stream::of(std::move(list).share());
}

}  // namespace

bool is_ready(Mode mode, const Elements& indices) {
  const std::size_t size = indices.format.size();
  return is_list(mode) && size > 1 && indices.stride == size &&
         reinterpret_cast<std::uintptr_t>(indices.first) % size == 0 &&
         corner_count(mode, indices.count) == indices.count;
}

Topology topology_of(Mode mode) {
  if (mode == Mode::points) return Topology::points;
  return mode < Mode::triangles ? Topology::lines : Topology::triangles;
}

std::size_t corner_count(Mode mode, std::size_t indices) {
  const std::size_t corners = corners_of(topology_of(mode));
  if (is_list(mode)) return indices - indices % corners;
  if (indices < corners) return 0;
  return corners * (mode == Mode::line_loop ? indices : indices - corners + 1);
}

std::size_t index_size(const std::optional<Stream>& indices, std::size_t vertices) {
  const bool narrow = indices ? indices->format.size() <= 2 : vertices <= UINT16_MAX;
  return narrow ? 2 : 4;
}

Stream as_list(Mode mode, std::optional<Stream>&& indices, std::size_t vertices) {
  if (indices && is_ready(mode, elements_of(*indices))) return std::move(*indices);
  return index_size(indices, vertices) == 2 ? list_of<std::uint16_t>(mode, indices, vertices)
                                            : list_of<std::uint32_t>(mode, indices, vertices);
}

}  // namespace meshkiln::gltf::read
