#pragma once

#include <cstddef>
#include <vector>

#include "steps/simplify.hpp"

namespace meshkiln::step {

/// Whether some vertices differ only in their normals or tangents.
[[nodiscard]] bool has_hard_edges(const Mesh& mesh);

/// Simplifies all primitives of a mesh as one surface, and across hard edges. Borders between
/// primitives and seams in other attributes stay closed within a level, but differ between levels.
/// So the chains of all triangle primitives are equally long, but for those that no level changes.
[[nodiscard]] std::vector<LodChain> build_joined_lods(const Mesh& mesh, std::size_t levels,
                                                      Goal goal, const Executor& executor);

}  // namespace meshkiln::step
