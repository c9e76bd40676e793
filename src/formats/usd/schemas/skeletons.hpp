#pragma once

// UsdSkel: joints, skins and blend shapes. Bindings count without SkelBindingAPI too.

#include <map>
#include <vector>

#include "formats/usd/schemas/geometry.hpp"
#include "formats/usd/schemas/matrix.hpp"

namespace meshkiln::usd {

/// How a geometry is skinned.
struct SkinBinding {
  /// Null if it is not.
  const Prim* skeleton = nullptr;
  Affine bind{};
};

class Skeletons {
 public:
  explicit Skeletons(Import& import) : import_(import) {}

  /// Adds the joints below the skeleton's node. `copy` tells apart the uses of a prototype.
  void add(const Prim& skeleton, NodeIndex node, std::size_t copy, double magnified);
  /// How many have been added.
  [[nodiscard]] std::size_t size() const { return rigs_.size(); }

  /// Gives the geometry its influences.
  SkinBinding bind(Geometry& geometry);
  /// Once all skeletons are added. None if the binding's has no node.
  SkinIndex skin_for(const SkinBinding& binding, std::size_t copy, bool needs_spare_joint);

 private:
  struct Joints {
    std::vector<Token> paths;
    std::map<Token, std::uint32_t> places;
  };
  struct Rig {
    NodeIndex node;
    std::vector<NodeIndex> joints{};
    std::vector<Matrix> binds{};
    std::map<std::pair<Affine, bool>, SkinIndex> skins{};
  };

  const Joints& joints_of(const Prim& prim);
  [[nodiscard]] std::uint32_t parent_of(const Joints& joints, std::uint32_t joint) const;
  std::vector<Matrix> matrices_of(const Prim& skeleton, Name name, std::size_t count);

  Import& import_;
  std::map<const Prim*, Joints> joints_;
  std::map<std::pair<const Prim*, std::size_t>, Rig> rigs_;
};

/// The target of the nearest such relationship at or above the prim, or null.
[[nodiscard]] const Prim* inherited_target(Import& import, const Prim& prim, Name relationship,
                                           Token type);
/// The skeleton that a prim within a SkelRoot is bound to, or null.
[[nodiscard]] const Prim* skeleton_of(Import& import, const Prim& prim);

/// Gives the geometry a morph for each blend shape, in-between, time sample of its points and
/// size that changes, and the node their weights.
void add_morphs(Import& import, Geometry& geometry, NodeIndex node);

}  // namespace meshkiln::usd
