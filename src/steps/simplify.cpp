#include "steps/simplify.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "mesh/corner_lists.hpp"
#include "mesh/has_hub.hpp"
#include "mesh/match_vertices.hpp"
#include "mesh/used_vertices.hpp"
#include "mesh/vertex_remap.hpp"
#include "steps/flip_slivers.hpp"
#include "steps/surface_distance.hpp"

namespace meshkiln::step {
namespace {

/// Some triangles, with only the positions that they use.
struct Patch {
  Patch(const Array<std::uint32_t>& triangles, const Stream& all_positions)
      : indices(copy_indices(Stream::of(triangles))),
        sources(renumber(indices.span(), all_positions.count)),
        positions(gather(all_positions, sources.span()).to_array<Vec3>()) {}

  /// The first `count` indices, over the primitive's vertices again.
  [[nodiscard]] Array<std::uint32_t> restored(std::size_t count) const {
    Buffer<std::uint32_t> result(count);
    for (std::size_t i = 0; i < count; ++i) result[i] = sources[indices[i]];
    return std::move(result).share();
  }

  Buffer<std::uint32_t> indices;
  Array<std::uint32_t> sources;
  Array<Vec3> positions;
};

/// The points where a seam ends, such as a pole. Newer releases of meshoptimizer move one along its
/// seam, which joins the seam's two sides in a triangle and smears the whole texture over that.
std::vector<Vec3> seam_ends(const Patch& patch) {
  const Buffer<std::uint32_t> firsts = first_equal_positions(patch.positions.span());
  std::vector<bool> is_split(firsts.size());
  for (std::size_t i = 0; i < firsts.size(); ++i) {
    if (firsts[i] != i) is_split[i] = is_split[firsts[i]] = true;
  }
  // A whole vertex, the point of a split neighbour, and which of that point's vertices it is.
  std::vector<std::array<std::uint32_t, 3>> edges;
  for (std::size_t i = 0; i < patch.indices.size(); ++i) {
    const std::uint32_t from = patch.indices[i];
    const std::uint32_t to = patch.indices[i % 3 == 2 ? i - 2 : i + 1];
    if (is_split[from] == is_split[to]) continue;
    edges.push_back(is_split[to] ? std::array{from, firsts[to], to}
                                 : std::array{to, firsts[from], from});
  }
  std::ranges::sort(edges);
  // An edge that is listed twice lies between two triangles, and so on no seam.
  std::vector<std::array<std::uint32_t, 3>> open;
  for (const auto& edge : edges) {
    if (!open.empty() && open.back() == edge) {
      open.pop_back();
    } else {
      open.push_back(edge);
    }
  }
  std::vector<Vec3> ends;
  for (std::size_t i = 1; i < open.size(); ++i) {
    if (open[i][0] == open[i - 1][0] && open[i][1] == open[i - 1][1])
      ends.push_back(patch.positions[open[i][0]]);
  }
  return ends;
}

/// Gives the triangles back as they are where they would vanish, have no size or take minutes.
Lod simplify_whole(const Array<std::uint32_t>& triangles, const Stream& positions, Goal goal,
                   std::vector<Vec3> pins = {}) {
  Patch patch(triangles, positions);
  std::ranges::copy(seam_ends(patch), std::back_inserter(pins));
  if (!pins.empty()) {
    // meshoptimizer 0.18 takes no list of vertices to hold, but it holds a point that three share.
    std::vector<Vec3> padded(patch.positions.begin(), patch.positions.end());
    for (const Vec3 pin : pins) padded.insert(padded.end(), 2, pin);
    patch.positions = Array<Vec3>(std::move(padded));
  }
  const float* points = &patch.positions.front().x;
  const float size = meshopt_simplifyScale(points, patch.positions.size(), sizeof(Vec3));
  if (!(size > 0) || !std::isfinite(size)) return {triangles};
  if (has_hub(patch.indices.span(), patch.positions.size())) return {triangles};

  const double wanted = std::max(1.0, static_cast<double>(triangles.size()) / 3 * goal.ratio);
  // The simplifier's own: edges and collapses for each corner, quadrics and tables for each vertex.
  const auto working_memory = count_memory(triangles.size() * 24 + patch.positions.size() * 96);
  float error = 0;
  const std::size_t count = meshopt_simplify(
      patch.indices.data(), patch.indices.data(), triangles.size(), points, patch.positions.size(),
      sizeof(Vec3), 3 * static_cast<std::size_t>(wanted), goal.max_error / size,
      goal.lock_borders ? unsigned{meshopt_SimplifyLockBorder} : 0U, &error);
  if (count == 0) return {triangles};
  meshopt_optimizeVertexCache(patch.indices.data(), patch.indices.data(), count,
                              patch.positions.size());
  return {patch.restored(count), error * size};
}

TriangleTree tree_over(const Array<std::uint32_t>& indices, View<Vec3> positions) {
  Buffer<TriangleTree::Triangle> triangles(indices.size() / 3);
  for (std::size_t i = 0; i < indices.size(); ++i) triangles[i / 3][i % 3] = positions[indices[i]];
  return TriangleTree(std::move(triangles));
}

/// Returns how far the farthest point of `full` is from `surface`. Of those beyond `limit`, it pins
/// the farthest one in each neighbourhood.
float pin_strays(const Patch& full, const TriangleTree& surface, float limit,
                 std::vector<Vec3>& pins) {
  const Array<Vec3>& points = full.positions;
  constexpr std::size_t most_new_pins = 256;
  std::vector<std::pair<float, std::size_t>> strays;
  float farthest = 0;
  Poller poller(1024);
  for (std::size_t i = 0; i < points.size(); ++i) {
    poller.reach(i);
    const float distance = surface.distance_to(points[i], std::min(farthest, limit));
    farthest = std::max(farthest, distance);
    if (distance > limit) strays.emplace_back(-distance, i);
  }
  if (strays.empty()) return farthest;
  std::ranges::sort(strays);
  const CornerLists corners(full.indices.span(), points.size());
  const std::size_t known = pins.size();
  for (std::size_t i = 0; i < strays.size() && pins.size() < known + most_new_pins; ++i) {
    const Vec3 point = points[strays[i].second];
    const auto is_near = [&](Vec3 pin) { return length(pin - point) <= limit / 2; };
    if (std::ranges::any_of(std::span(pins).subspan(known), is_near)) continue;
    if (std::ranges::find(pins, point) == pins.end()) {
      pins.push_back(point);
      continue;
    }
    // It held still, but its triangles collapsed. One that is held at every corner cannot.
    const std::size_t triangle = corners[strays[i].second].front() / 3;
    for (std::size_t k = 0; k < 3; ++k) pins.push_back(points[full.indices[3 * triangle + k]]);
  }
  return farthest;
}

}  // namespace

/// Once its tables outgrow the processor's cache, the simplifier takes several times as long for
/// each triangle. So a large surface is cut into regions, whose borders hold still for this level.
Lod simplify(const Array<std::uint32_t>& triangles, const Stream& positions, Goal goal,
             const Executor& executor) {
  const std::size_t count = triangles.size() / 3;
  if (count < 2 * region_triangles) return simplify_whole(triangles, positions, goal);

  Patch all(triangles, positions);
  std::shared_ptr<void> sort_memory = count_memory(triangles.size() * 16);
  meshopt_spatialSortTriangles(all.indices.data(), all.indices.data(), triangles.size(),
                               &all.positions.front().x, all.positions.size(), sizeof(Vec3));
  sort_memory.reset();
  const Array<std::uint32_t> sorted = all.restored(triangles.size());
  goal.lock_borders = true;
  std::vector<Lod> regions(count / region_triangles);
  parallel_for(executor, regions.size(), [&](std::size_t i) {
    const std::size_t begin = count * i / regions.size();
    const std::size_t end = count * (i + 1) / regions.size();
    regions[i] = simplify_whole(sorted.slice(3 * begin, 3 * (end - begin)), positions, goal);
  });

  std::size_t kept = 0;
  for (const Lod& region : regions) kept += region.indices.size();
  Buffer<std::uint32_t> joined(kept);
  std::uint32_t* out = joined.data();
  for (const Lod& region : regions) out = std::ranges::copy(region.indices, out).out;
  return {std::move(joined).share(), std::ranges::max(regions, {}, &Lod::error).error};
}

Lod simplify_measured(const Array<std::uint32_t>& triangles, const Stream& positions, Goal goal,
                      const Executor& executor) {
  if (triangles.size() / 3 > region_triangles)
    return simplify(triangles, positions, goal, executor);
  const Patch full(triangles, positions);
  const Array<Vec3> points = positions.to_array<Vec3>();
  const float limit = goal.max_error;
  std::vector<Vec3> pins;
  for (int attempt = 0; attempt < 8; ++attempt) {
    Lod lod = simplify_whole(triangles, positions, goal, pins);
    if (lod.indices.size() == triangles.size()) break;
    Buffer<std::uint32_t> indices = copy_indices(Stream::of(lod.indices));
    flip_slivers(indices.span(), triangles.span(), points.span());
    lod.indices = std::move(indices).share();
    const float farthest =
        pin_strays(full, tree_over(lod.indices, positions.view<Vec3>()), limit, pins);
    if (farthest <= limit) return {lod.indices, std::max(lod.error, farthest)};
    // Where pins only move the error elsewhere, more triangles must stay.
    if (attempt >= 3) goal.max_error = 0.7f * lod.error;
  }
  return {triangles};
}

bool is_worth_a_level(std::size_t before, std::size_t after, float ratio) {
  return static_cast<double>(after) <=
         std::max(0.9, (1.0 + ratio) / 2) * static_cast<double>(before);
}

}  // namespace meshkiln::step
