#pragma once

#include <vector>

#include "formats/usd/schemas/meshes.hpp"
#include "formats/usd/schemas/motion.hpp"

namespace meshkiln::usd {

/// Walks the stage, and fills the scene with its nodes and all that they hold.
class Hierarchy {
 public:
  explicit Hierarchy(Import& import)
      : import_(import),
        materials_(import),
        skeletons_(import),
        meshes_(import, materials_, skeletons_) {}

  void build();

 private:
  /// What a prim takes over from the way to it.
  struct Place {
    NodeIndex parent{};
    /// The length in metres of a unit of the parent.
    double magnified = 1;
    bool is_hidden = false;
    /// False for the purposes `guide` and `proxy`.
    bool is_drawn = true;
    /// Which use of a PointInstancer's prototype this is within. Zero for none.
    std::size_t copy = 0;
    std::size_t depth = 0;
  };

  /// The instances of one prototype.
  struct Crowd {
    const Prim* prototype = nullptr;
    std::vector<std::uint32_t> members{};
  };

  // In hierarchy.cpp.
  void visit(const Prim& prim, Place place);
  void add_contents(const Prim& prim, const Place& place);
  void add_resource(const Prim& prim, NodeIndex parent);

  // In instancers.cpp.
  void add_instancer(const Prim& prim, const Place& place);
  std::vector<Crowd> crowds_of(const Prim& prim, std::size_t count);
  NodeIndex add_copy(const Crowd& crowd, Place place);
  bool share_copy(NodeIndex holder, std::size_t first_use, const Crowd& crowd,
                  const PlacementTracks& tracks);

  Import& import_;
  Materials materials_;
  Skeletons skeletons_;
  Meshes meshes_;
  /// Materials and the like, which have no place in space, and the nodes above them.
  std::vector<std::pair<const Prim*, NodeIndex>> resources_;
  std::size_t copies_ = 0;
  std::size_t copied_nodes_ = 0;
};

}  // namespace meshkiln::usd
