#pragma once

// What `flatten` will write, worked out before any of it is allocated.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "meshkiln/flatten.hpp"

namespace meshkiln {

/// The vertices that a primitive's indices name.
struct UsedVertices {
  /// Their numbers, ascending.
  Array<std::uint32_t> numbers{};
  /// The primitive's indices, as positions among them.
  Array<std::uint32_t> indices{};
};

struct PlannedPart {
  FlatPart part{};
  const Primitive* primitive = nullptr;
  /// Shared by all parts that draw the primitive.
  std::shared_ptr<const UsedVertices> used{};
};

struct FlatPlan {
  std::vector<PlannedPart> parts{};
  std::size_t vertices = 0;
  /// For points, lines and triangles.
  std::array<std::size_t, 3> indices{};
  /// Asked for, and held by some part.
  bool normals = false, tangents = false, uvs = false, colors = false;
};

/// The nodes that draw a mesh, in the order of `default_nodes`.
[[nodiscard]] std::vector<NodeIndex> drawn_nodes(const Scene& scene, bool with_hidden);

/// Fails with `limit_exceeded`.
[[nodiscard]] Result<FlatPlan> plan_flatten(const Scene& scene, const FlattenOptions& options);

}  // namespace meshkiln
