#pragma once

#include <cstdint>
#include <span>

#include "meshkiln/scene.hpp"

namespace meshkiln::step {

/// Triangles over points, each of which is used and differs from the others.
struct Shell {
  Array<Vec3> positions{};
  Array<std::uint32_t> indices{};
};

/// The triangles of a node's mesh in the node's own space, without morphs or instances. A skinned
/// one is in the rest pose, for which `world` has each node's transform.
[[nodiscard]] Shell surface_of(const Scene& scene, NodeIndex node, std::span<const Mat4> world);

/// Welds equal points, and drops unused ones and the triangles that welding collapses.
[[nodiscard]] Shell welded_shell(std::span<const Vec3> positions,
                                 std::span<const std::uint32_t> indices);

[[nodiscard]] Bounds bounds_around(std::span<const Vec3> points);

}  // namespace meshkiln::step
