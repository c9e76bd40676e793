#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "mesh/match_vertices.hpp"
#include "mesh/used_vertices.hpp"
#include "mesh/vertex_remap.hpp"
#include "meshkiln/details.hpp"
#include "steps/joined_lods.hpp"
#include "steps/simplify.hpp"
#include "steps/step.hpp"

namespace meshkiln {
namespace {

using step::Goal;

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

  LodChain chain;
  Lod last{welded_indices(primitive)};
  while (chain.size() < levels) {
    Goal rest = goal;
    rest.max_error -= last.error;
    const Lod next = step::simplify(last.indices, positions, rest, executor);
    if (!step::is_worth_a_level(last.indices.size(), next.indices.size(), goal.ratio)) break;
    last = {next.indices, std::min(last.error + next.error, goal.max_error)};
    chain.push_back(last);
  }
  return chain;
}

/// How near a mesh's last level is to what was asked for, in triangles.
struct LodReach {
  LodReach(const Mesh& mesh, std::span<const LodChain> chains, const LodOptions& options) {
    for (std::size_t i = 0; i < chains.size(); ++i) {
      const std::size_t own = mesh.primitives[i].triangle_count();
      full += own;
      kept += chains[i].empty() ? own : chains[i].back().indices.size() / 3;
      levels = std::max(levels, chains[i].size());
    }
    auto aim = static_cast<double>(full);
    for (std::uint32_t level = 0; level < options.levels; ++level) aim *= options.ratio;
    wanted = static_cast<std::size_t>(std::ceil(aim));
  }

  [[nodiscard]] bool is_short() const { return kept > wanted + wanted / 10 + 2; }

  std::size_t full = 0;
  std::size_t kept = 0;
  std::size_t wanted = 0;
  std::size_t levels = 0;
};

/// Hard edges and the borders between materials hold still for as long as that reaches the goal.
void join_if_short(const Mesh& mesh, const LodOptions& options, const Executor& executor,
                   std::vector<LodChain>& chains) {
  const LodReach apart(mesh, chains, options);
  if (options.keep_edges || !apart.is_short() || apart.full > UINT32_MAX / 3) return;
  // Borders that hold still let levels be mixed, which is worth some more triangles.
  if (apart.kept <= 2 * apart.wanted && !step::has_hard_edges(mesh)) return;
  std::vector<LodChain> joined =
      step::build_joined_lods(mesh, options.levels, goal_of(mesh, options), executor);
  if (LodReach(mesh, joined, options).kept < apart.kept) chains = std::move(joined);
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
  sizes.clear();
  for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
    const LodReach reach(meshes[mesh], chains[mesh], options);
    sizes.push_back(reach.is_short() ? 3 * reach.full : 0);
  }
  run_sized(executor, sizes, TaskKind::parallel,
            [&](std::size_t i) { join_if_short(meshes[i], options, executor, chains[i]); });
  return chains;
}

std::vector<Diagnostic> step::unreached_lods(const Scene& scene,
                                             std::span<const std::vector<LodChain>> lods,
                                             const LodOptions& options) {
  // Nobody misses the levels of a collision mesh, nor of one that is a level itself.
  std::vector<bool> is_marked(scene.meshes.size());
  for (const Node& node : scene.nodes) {
    if (node.mesh && (node.lod_level || node.collision != Collision::none)) {
      is_marked[node.mesh.value] = true;
    }
  }
  std::vector<Diagnostic> warnings;
  for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
    const LodReach reach(scene.meshes[i], lods[i], options);
    if (!reach.is_short() || is_marked[i]) continue;
    Diagnostic& warning = warnings.emplace_back(diagnose(
        FeatureApproximated{
            fmt::format("LOD {} of mesh '{}', with {} of its {} triangles, cannot be reached",
                        options.levels, scene.meshes[i].name, reach.wanted, reach.full),
            fmt::format("LOD {}, with {}", reach.levels, reach.kept)},
        {.pointer = fmt::format("/meshes/{}", i)}));
    warning.hint =
        "allow more error (lods.maxError, --lod-error), ask for fewer levels, or give the mesh "
        "fewer seams in its UVs and colours";
  }
  return warnings;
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
