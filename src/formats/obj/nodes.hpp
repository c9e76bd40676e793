#pragma once

#include <string>
#include <vector>

#include "formats/obj/outline.hpp"

namespace meshkiln::obj {

/// What a scene holds beside its geometry and materials, so that it can be made at the same time.
struct Hierarchy {
  /// Their meshes are still numbered as the outline's parts.
  std::vector<Node> nodes;
  std::vector<std::string> mesh_names;
};

/// An object is a node. It holds its mesh if it has one group, and else a child for each.
/// Groups outside any object are roots.
[[nodiscard]] Hierarchy hierarchy_of(const Outline& outline);

/// Adds the nodes, and those of the parts' meshes that draw anything, to a scene that has neither.
/// `origins` is empty, or has what was subtracted from each part.
void add_hierarchy(Scene& scene, Hierarchy hierarchy, std::vector<Mesh> meshes,
                   const std::vector<Vec3d>& origins);

}  // namespace meshkiln::obj
