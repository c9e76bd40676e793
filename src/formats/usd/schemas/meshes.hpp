#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "formats/usd/schemas/materials.hpp"
#include "formats/usd/schemas/skeletons.hpp"

namespace meshkiln::usd {

/// Gathers the geometry that nodes draw, and then builds each distinct one once.
class Meshes {
 public:
  struct Use {
    NodeIndex node;
    std::uint32_t geometry;
    /// For each slot.
    std::vector<MaterialIndex> materials;
    /// A place in the list of bindings, or `no_value`.
    std::uint32_t binding;
    std::size_t copy;
  };

  Meshes(Import& import, Materials& materials, Skeletons& skeletons)
      : import_(import), materials_(materials), skeletons_(skeletons) {}

  /// `copy` is as for `Skeletons::add`.
  void add(const Prim& prim, NodeIndex node, std::size_t copy);
  [[nodiscard]] const std::vector<Use>& uses() const { return uses_; }

  /// Adds the meshes and skins to the scene.
  void build();

 private:
  std::vector<BuiltGeometry> build_all();
  MeshIndex add_mesh(const Geometry& geometry, BuiltGeometry& built, const Use& first);

  Import& import_;
  Materials& materials_;
  Skeletons& skeletons_;
  std::vector<Geometry> geometries_;
  std::unordered_map<std::string, std::uint32_t> by_key_;
  std::vector<SkinBinding> bindings_;
  std::vector<Use> uses_;
};

}  // namespace meshkiln::usd
