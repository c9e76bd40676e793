#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "formats/collada/effect.hpp"
#include "formats/collada/meshes.hpp"

namespace meshkiln::collada {

/// Binds materials to instances. One that is bound to other UV sets, or to a double-sided
/// geometry, becomes a material of its own.
class MaterialTable {
 public:
  MaterialTable(ReadContext& context, Scene& scene, Log& log);

  /// A material or none for each slot. `instance` is null for a mesh that no node draws.
  [[nodiscard]] std::vector<MaterialIndex> bind(Element instance, Element geometry,
                                                const std::vector<Slot>& slots);

  /// Adds the materials that nothing was bound to, and mends a model that would be invisible.
  void finish();

 private:
  MaterialIndex add(Element material, const UvBindings& uv_sets, bool double_sided);

  Scene& scene_;
  Log& log_;
  bool is_wanted_;
  TextureTable textures_;
  EffectReader effects_;
  std::vector<Element> library_;
  std::map<std::string_view, Element> by_name_;
  std::map<std::tuple<Element, UvBindings, bool>, MaterialIndex> known_;
  std::map<Element, MaterialIndex> first_of_;
};

}  // namespace meshkiln::collada
