#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "formats/usd/schemas/geometry.hpp"

namespace meshkiln::usd {

/// What a collection includes, or what it excludes.
struct CollectionList {
  /// Sorted.
  std::vector<Path> prims{};
  std::vector<Path> collections{};
};

struct Collection {
  CollectionList includes{};
  CollectionList excludes{};
  /// Whether a prim brings along those below it.
  bool expands = true;
};

/// Those that have been read, by their paths.
using Collections = std::map<Path, Collection>;

/// The material that is bound to a prim, or null. Bindings count without MaterialBindingAPI too.
[[nodiscard]] const Prim* bound_material(Import& import, Collections& known, const Prim& prim);

/// A material prim, apart from any geometry.
struct Look {
  /// Its UV sets are places in `uv_names`.
  Material material{};
  std::vector<std::string> uv_names{};
  /// The primvars that give its base colour and its opacity, if any do.
  Token color_primvar = Token::empty;
  Token opacity_primvar = Token::empty;
};

/// What a geometry shows without a material: its display colour and opacity.
[[nodiscard]] Look plain_look();
[[nodiscard]] Look read_look(Import& import, const Prim& material);

/// Adds a scene's materials, each distinct one once.
class Materials {
 public:
  explicit Materials(Import& import) : import_(import) {}

  /// Gives the geometry its subsets and colours, and returns the material of each slot.
  std::vector<MaterialIndex> dress(Geometry& geometry);
  /// For a material that nothing uses.
  void add(const Prim& material);
  /// One that looks as no material does.
  MaterialIndex add_default() { return add_distinct({.name = "Default"}); }

 private:
  const Look& look_of(const Prim* material);
  MaterialIndex add_slot(const Look& look, Geometry& geometry);
  bool tint(const Look& look, Geometry& geometry, Material& material);
  MaterialIndex add_distinct(Material material);

  Import& import_;
  const Look plain_ = plain_look();
  Collections collections_;
  std::map<const Prim*, Look> looks_;
  std::map<std::pair<std::string, std::array<float, 4>>, std::vector<MaterialIndex>> added_;
};

}  // namespace meshkiln::usd
