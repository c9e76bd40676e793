#pragma once

#include <span>
#include <vector>

#include "meshkiln/scene.hpp"

namespace meshkiln {

/// The nodes that are nobody's child, in order.
[[nodiscard]] std::vector<NodeIndex> parentless_nodes(const Scene& scene);

/// `roots` and everything below them, each node before its children.
[[nodiscard]] std::vector<NodeIndex> depth_first(const Scene& scene,
                                                 std::span<const NodeIndex> roots);

/// Each node's transform to the world, given one to its parent for each.
[[nodiscard]] std::vector<Mat4> world_transforms(const Scene& scene,
                                                 std::span<const Transform> local);

/// `roots`, in groups that the same root lists hold, and so are always drawn together.
[[nodiscard]] std::vector<std::vector<NodeIndex>> group_by_root_lists(
    const Scene& scene, std::span<const NodeIndex> roots);

}  // namespace meshkiln
