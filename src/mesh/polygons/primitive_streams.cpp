#include "mesh/polygons/primitive_streams.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <vector>

#include "core/hints.hpp"
#include "core/prefetch.hpp"
#include "core/spread.hpp"
#include "mesh/polygons/triangulate.hpp"
#include "mesh/vertex_remap.hpp"

namespace meshkiln {
namespace {

using Indices = std::span<const std::uint32_t>;

constexpr std::size_t stream_grain = std::size_t{1} << 15;

/// Returns how many values were absent.
template <std::size_t Components>
std::size_t gather_range(const PolygonMesh& mesh, const PolygonChannel& channel, Indices corners,
                         float* out) {
  // Copies, because the compiler must assume that `memcpy` changes whatever a reference leads to.
  const std::uint32_t* keys = channel.mapping == Mapping::position ? mesh.corners.data() : nullptr;
  const std::uint32_t* indices = channel.indices.empty() ? nullptr : channel.indices.data();
  const std::span<const float> values = channel.values;
  std::size_t absent = 0;
  const std::uint32_t* by_corner = keys != nullptr ? keys : indices;
  constexpr std::size_t ahead = 24;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (by_corner != nullptr && i + ahead < corners.size())
      prefetch(by_corner + corners[i + ahead]);
    std::size_t value = corners[i];
    if (keys != nullptr) value = keys[value];
    if (indices != nullptr) value = indices[value];
    if (value != no_value) {
      std::memcpy(out, &values[value * Components], Components * sizeof(float));
    } else {
      std::fill_n(out, Components, channel.semantic == Semantic::color ? 1.0f : 0.0f);
      ++absent;
    }
    out += Components;
  }
  return absent;
}

/// Writes the vertices of one polygon's triangles, and returns their end.
template <class Index>
MESHKILN_FLATTEN Index* cut_polygon(std::span<const Vec3> positions, Indices v,
                                    std::vector<std::uint32_t>& scratch, Poller& poller,
                                    Index* out) {
  const auto put = [&](auto... corners) { ((*out++ = static_cast<Index>(v[corners])), ...); };
  if (v.size() == 3) {
    put(0, 1, 2);
  } else if (v.size() > 4) {
    triangulate(positions, v, scratch, poller);
    for (const std::uint32_t corner : scratch) put(corner);
  } else if (needs_other_diagonal(positions[v[0]], positions[v[1]], positions[v[2]],
                                  positions[v[3]])) {
    put(0, 1, 3, 1, 2, 3);
  } else {
    put(0, 1, 2, 0, 2, 3);
  }
  return out;
}

/// A polygon's place in the output follows from its start.
template <class Index>
Stream cut_polygons(Indices starts, Indices vertices, std::span<const Vec3> positions, Arena* arena,
                    const Executor& executor) {
  const std::size_t polygons = starts.size() - 1;
  Buffer<Index> indices = make_buffer<Index>(3 * (vertices.size() - 2 * polygons), arena);
  spread_ranges(executor, polygons, stream_grain, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint32_t> scratch;
    Poller poller(triangulation_steps_per_poll);
    Index* out = &indices[3 * (starts[begin] - 2 * begin)];
    for (std::size_t i = begin; i < end; ++i)
      out = cut_polygon(positions, vertices.subspan(starts[i], starts[i + 1] - starts[i]), scratch,
                        poller, out);
  });
  return Stream::of(std::move(indices).share());
}

}  // namespace

// Told from their bits, without a branch.
bool all_have_direction(std::span<const float> normals) {
  const auto size_at = [&](std::size_t i) { return std::bit_cast<std::uint32_t>(normals[i]) << 1; };
  constexpr std::uint32_t infinite = 0xFF000000;
  std::uint32_t worst = 0;
  for (std::size_t i = 0; i + 2 < normals.size(); i += 3) {
    // Zero wraps round to the top.
    worst = std::max(worst, std::max(std::max(size_at(i), size_at(i + 1)), size_at(i + 2)) - 1);
  }
  return worst < infinite - 1;
}

Gathered gather_channel(const PolygonMesh& mesh, const PolygonChannel& channel, Indices corners,
                        Arena* arena, const Executor& executor) {
  constexpr std::array by_width{gather_range<1>, gather_range<2>, gather_range<3>, gather_range<4>};
  const std::size_t width = channel.components;
  Buffer<float> values = make_buffer<float>(corners.size() * width, arena);
  std::atomic<std::size_t> absent = 0;
  std::atomic<bool> lacks_direction = false;
  spread_ranges(executor, corners.size(), stream_grain, [&](std::size_t begin, std::size_t end) {
    const std::span<float> out = values.span().subspan(begin * width, (end - begin) * width);
    const std::size_t missing =
        by_width.at(width - 1)(mesh, channel, corners.subspan(begin, end - begin), out.data());
    if (missing != 0) absent += missing;
    if (channel.semantic == Semantic::normal && !all_have_direction(out)) lacks_direction = true;
  });
  return {{std::move(values).share().bytes(),
           {ComponentType::f32, channel.components},
           corners.size(),
           width * sizeof(float)},
          absent,
          lacks_direction};
}

Stream triangulate_all(const PolygonMesh& mesh, Buffer<std::uint32_t> vertices,
                       std::span<const Vec3> positions, Arena* arena, const Executor& executor) {
  if (mesh.starts.empty() || vertices.size() == 3 * mesh.polygon_count())
    return make_index_stream(std::move(vertices), positions.size(), arena);
  // The widths are those of `make_index_stream`.
  const auto cut =
      positions.size() > UINT16_MAX ? cut_polygons<std::uint32_t> : cut_polygons<std::uint16_t>;
  return cut(mesh.starts, vertices.span(), positions, arena, executor);
}

}  // namespace meshkiln
