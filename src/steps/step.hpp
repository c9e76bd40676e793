#pragma once

// What the steps share, and their bodies as `process` calls them. A body works in place on options
// that have passed `validate`, and may throw.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "core/guard.hpp"
#include "core/try.hpp"
#include "mesh/space/change_space.hpp"
#include "mesh/tasks.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/process.hpp"

namespace meshkiln::step {

/// A public step: checks the options, runs `body` on a copy of `target`, and keeps the copy only
/// if that succeeds.
template <class Value, class Target, class Body>
Result<Value> atomically(Target& target, const ProcessOptions& options, const Body& body) {
  return guarded([&]() -> Result<Value> {
    MESHKILN_CHECK(validate(options));
    Target copy = target;
    Result<Value> result = body(copy);
    if (result) target = std::move(copy);
    return result;
  });
}

/// Calls `task` on every primitive, in parallel, and adds up what it returns.
std::size_t sum_over_primitives(std::span<Mesh> meshes, const Executor& executor,
                                const std::function<std::size_t(Primitive&)>& task);

using Warned = Result<std::vector<Diagnostic>>;

[[nodiscard]] Warned assume_space(Scene& scene, const AssumeOptions& options,
                                  const Executor& executor);
[[nodiscard]] Result<void> edit_clips(Scene& scene, const std::vector<ClipEdit>& edits);
/// Notes its `origin` too.
void rename_clip(Clip& clip, const std::string& name);
std::size_t drop_by_material(Scene& scene, const DropOptions& options);
std::size_t limit_influences(std::span<Mesh> meshes, const InfluenceOptions& options,
                             const Executor& executor);
std::size_t weld(std::span<Mesh> meshes, const WeldOptions& options, const Executor& executor);
std::size_t remove_degenerates(Scene& scene, const DegenerateOptions& options,
                               const Executor& executor);
void generate_normals(std::span<Mesh> meshes, const NormalOptions& options,
                      const Executor& executor);
void generate_tangents(Scene& scene, const TangentOptions& options, const Executor& executor);
/// `mode` is `fill` or `recompute`.
void generate_tangents(Primitive& primitive, Generate mode, std::uint32_t uv_set,
                       const Executor& executor);
void optimize(std::span<Mesh> meshes, const OptimizeOptions& options, const Executor& executor);
[[nodiscard]] std::vector<std::vector<LodChain>> build_lods(std::span<const Mesh> meshes,
                                                            const LodOptions& options,
                                                            const Executor& executor);
/// A warning for each mesh whose last level has clearly more triangles than were asked for.
[[nodiscard]] std::vector<Diagnostic> unreached_lods(const Scene& scene,
                                                     std::span<const std::vector<LodChain>> lods,
                                                     const LodOptions& options);
[[nodiscard]] NodeShapes build_collision(const Scene& scene, const CollisionOptions& options,
                                         const Executor& executor);

}  // namespace meshkiln::step
