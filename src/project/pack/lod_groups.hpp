#pragma once

#include <span>
#include <vector>

#include "meshkiln/scene.hpp"

namespace meshkiln {

/// As `runtime::LodGroup`, with the nodes of a scene.
struct MeasuredGroup {
  NodeIndex anchor{};
  Bounds bounds{};
  std::vector<std::vector<NodeIndex>> levels{};
  /// One for each level.
  std::vector<float> errors{};
};

/// Sorts the nodes with a `lod_level` at or below `roots` into groups, and measures them at rest.
/// A group whose finest level has no triangles is left out.
[[nodiscard]] std::vector<MeasuredGroup> measure_lod_groups(const Scene& scene,
                                                            std::span<const NodeIndex> roots);

}  // namespace meshkiln
