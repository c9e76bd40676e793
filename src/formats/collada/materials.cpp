#include "formats/collada/materials.hpp"

#include <algorithm>

#include "core/budget.hpp"
#include "core/text.hpp"
#include "formats/collada/numbers.hpp"
#include "material/invisible_model.hpp"

namespace meshkiln::collada {
namespace {

UvBindings uv_bindings(Element binding, const Slot& slot) {
  UvBindings bindings;
  if (slot.uv_sets.size() < 2) return bindings;
  for (const Element input : binding.children("bind_vertex_input")) {
    const auto found = std::ranges::find(slot.uv_sets, count_of(input, "input_set", 0));
    if (found == slot.uv_sets.end() || found == slot.uv_sets.begin()) continue;
    bindings.emplace(attribute_of(input, "semantic"),
                     static_cast<std::uint32_t>(found - slot.uv_sets.begin()));
  }
  return bindings;
}

}  // namespace

MaterialTable::MaterialTable(ReadContext& context, Scene& scene, Log& log)
    : scene_(scene),
      log_(log),
      is_wanted_(context.options().materials),
      textures_(context, scene),
      effects_(textures_, log),
      library_(log.document().library("library_materials", "material")) {
  for (const char* key : {"id", "name"}) {
    for (const Element material : library_) by_name_.emplace(attribute_of(material, key), material);
  }
  by_name_.erase("");
}

MaterialIndex MaterialTable::add(Element material, const UvBindings& uv_sets, bool double_sided) {
  const auto [entry, is_new] = known_.try_emplace({material, uv_sets, double_sided});
  if (!is_new) return entry->second;
  Material made = effects_.read(material, uv_sets);
  made.double_sided = made.double_sided || double_sided;
  MaterialIndex& first = first_of_[material];
  entry->second = first && scene_[first] == made ? first : scene_.add(std::move(made));
  if (!first) first = entry->second;
  return entry->second;
}

std::vector<MaterialIndex> MaterialTable::bind(Element instance, Element geometry,
                                               const std::vector<Slot>& slots) {
  count_derived(slots.size() * sizeof(Slot));
  std::vector<MaterialIndex> materials(slots.size());
  if (!is_wanted_) return materials;
  std::map<std::string_view, Element> bindings;
  for (const Element binding :
       instance.child("bind_material").child("technique_common").children("instance_material")) {
    bindings.emplace(attribute_of(binding, "symbol"), binding);
  }
  const bool double_sided = read_flag(extra_of(geometry, "double_sided")).value_or(false);

  for (std::size_t i = 0; i < slots.size(); ++i) {
    const std::string_view symbol = slots[i].symbol;
    const auto named = by_name_.find(symbol);
    auto bound = bindings.find(symbol);
    // Where symbols do not match, a mesh's only primitive takes its only binding.
    if (bound == bindings.end() && slots.size() == 1 && bindings.size() == 1)
      bound = bindings.begin();
    if (bound != bindings.end()) {
      const Element material = log_.follow(bound->second, "target", "material");
      if (material)
        materials[i] = add(material, uv_bindings(bound->second, slots[i]), double_sided);
    } else if (named != by_name_.end()) {
      materials[i] = add(named->second, {}, double_sided);
    } else if (instance && !symbol.empty() && !library_.empty()) {
      log_.warn(instance, diagnose(MaterialMissing{to_utf8(symbol)}));
    }
  }
  return materials;
}

void MaterialTable::finish() {
  for (const Element material : library_) {
    if (is_wanted_ && !first_of_.contains(material)) add(material, {}, false);
  }
  if (log_.document().options().materials_as_0_1) return;
  if (auto warning = reveal_invisible_model(scene_)) {
    log_.warn(log_.document().root().child("library_effects"), std::move(*warning));
  }
}

}  // namespace meshkiln::collada
