#pragma once

// How far a change to a node or to a mesh carries in the world. It turns errors in stored numbers
// into distances.

#include <vector>

#include "meshkiln/project/pack_options.hpp"
#include "project/pack/node_tree.hpp"

namespace meshkiln {

struct NodeReach {
  /// In its own space, around its origin and all vertices that it holds or pulls as a joint, with
  /// their morphs. Without vertices, it is around the node's tip.
  Bounds box{};
  /// The most that its own scale, and that all scales down to it, lengthen anything in any clip.
  double own_stretch = 0;
  double stretch = 0;
  /// How far from it in the world its box, or one below, can be.
  double radius = 0;
};

struct MeshReach {
  /// The most that a node, instance or joint lengthens it. 1 if none draws it.
  double stretch = 0;
  /// The longest offset of each morph, in the mesh's space.
  std::vector<double> morphs{};
};

struct SceneReach {
  std::vector<NodeReach> nodes{};
  std::vector<MeshReach> meshes{};
};

/// Empty unless the options quantise or compress. Boxes, radii and morphs are only for the latter.
/// `unit` is the length of one of the scene's in metres.
[[nodiscard]] SceneReach reach_of(const Scene& scene, const NodeTree& tree,
                                  const PackOptions& options, float unit);

}  // namespace meshkiln
