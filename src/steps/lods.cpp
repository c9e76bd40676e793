#include <fmt/core.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "mesh/has_hub.hpp"
#include "mesh/match_vertices.hpp"
#include "mesh/used_vertices.hpp"
#include "mesh/vertex_remap.hpp"
#include "meshkiln/details.hpp"
#include "steps/step.hpp"

namespace meshkiln {
namespace {

/// The primitive's indices with equal vertices merged, because the simplifier takes any repeated
/// position for a seam.
Array<std::uint32_t> welded_indices(Primitive primitive) {
  Buffer<std::uint32_t> indices = copy_indices(primitive.index_stream);
  const Array<std::uint32_t> used = renumber(indices.span(), primitive.vertex_count());
  if (used.size() != primitive.vertex_count()) gather_vertices(primitive, used.span());
  const Buffer<std::uint32_t> firsts = first_equal(all_streams(primitive), used.size());
  for (std::uint32_t& index : indices) index = used[firsts[index]];
  return std::move(indices).share();
}

struct Goal {
  float ratio = 1;
  /// In the units of the positions.
  float max_error = 0;
  bool lock_borders = false;
};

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

/// Gives the triangles back as they are where they would vanish, have no size or take minutes.
Lod simplify_whole(const Array<std::uint32_t>& triangles, const Stream& positions, Goal goal) {
  Patch patch(triangles, positions);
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

/// Once its tables outgrow the processor's cache, the simplifier takes several times as long for
/// each triangle. So a large surface is cut into regions, whose borders hold still for this level.
Lod simplify(const Array<std::uint32_t>& triangles, const Stream& positions, Goal goal,
             const Executor& executor) {
  constexpr std::size_t region_triangles = 128'000;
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

Goal goal_of(const Mesh& mesh, const LodOptions& options) {
  Bounds bounds;
  std::size_t surfaces = 0;
  for (const Primitive& primitive : mesh.primitives) {
    if (primitive.topology != Topology::triangles) continue;
    ++surfaces;
    const View<Vec3> positions = primitive.positions();
    for (const std::uint32_t index : primitive.indices()) bounds.add(positions[index]);
  }
  const Vec3 size = bounds.size();
  return {options.ratio, options.max_error * std::max({size.x, size.y, size.z}), surfaces > 1};
}

/// Each level is made from the one before, so that the whole chain costs about twice its first
/// level. Their errors add up.
LodChain build_chain(const Primitive& primitive, std::size_t levels, Goal goal,
                     const Executor& executor) {
  if (primitive.topology != Topology::triangles || levels == 0) return {};
  const Stream& positions = primitive.find(Semantic::position)->stream;
  // A level that saves almost nothing is not worth its memory.
  const double most_kept = std::max(0.9, (1.0 + goal.ratio) / 2);

  LodChain chain;
  Lod last{welded_indices(primitive)};
  while (chain.size() < levels) {
    Goal rest = goal;
    rest.max_error -= last.error;
    const Lod next = simplify(last.indices, positions, rest, executor);
    const auto before = static_cast<double>(last.indices.size());
    if (static_cast<double>(next.indices.size()) > most_kept * before) break;
    last = {next.indices, std::min(last.error + next.error, goal.max_error)};
    chain.push_back(last);
  }
  return chain;
}

}  // namespace

std::vector<std::vector<LodChain>> step::build_lods(std::span<const Mesh> meshes,
                                                    const LodOptions& options,
                                                    const Executor& executor) {
  struct Job {
    const Primitive* primitive;
    LodChain* chain;
    Goal goal;
  };
  std::vector<std::vector<LodChain>> chains(meshes.size());
  std::vector<Job> jobs;
  std::vector<std::size_t> sizes;
  for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
    const std::vector<Primitive>& primitives = meshes[mesh].primitives;
    const Goal goal = goal_of(meshes[mesh], options);
    chains[mesh].resize(primitives.size());
    for (std::size_t i = 0; i < primitives.size(); ++i) {
      jobs.push_back({&primitives[i], &chains[mesh][i], goal});
      sizes.push_back(primitives[i].index_stream.count);
    }
  }
  run_sized(executor, sizes, TaskKind::parallel, [&](std::size_t i) {
    *jobs[i].chain = build_chain(*jobs[i].primitive, options.levels, jobs[i].goal, executor);
  });
  return chains;
}

Result<std::vector<LodChain>> build_lods(const Mesh& mesh, const LodOptions& options,
                                         const Executor* executor) {
  return guarded([&]() -> Result<std::vector<LodChain>> {
    MESHKILN_CHECK(validate({.lods = options}));
    return std::move(step::build_lods({&mesh, 1}, options, executor_or_default(executor)).front());
  });
}

Result<void> use_lod(Primitive& primitive, const Lod& lod) {
  return guarded([&]() -> Result<void> {
    if (primitive.topology != Topology::triangles || lod.indices.empty() ||
        lod.indices.size() % 3 != 0 || std::ranges::max(lod.indices) >= primitive.vertex_count()) {
      return fail(InvalidArgument{.name = "lod",
                                  .value = fmt::format("{} indices", lod.indices.size()),
                                  .allowed = "whole triangles over the primitive's vertices"});
    }
    Primitive simpler = primitive;
    keep_only(simpler, copy_indices(Stream::of(lod.indices)));
    primitive = std::move(simpler);
    return {};
  });
}

}  // namespace meshkiln
