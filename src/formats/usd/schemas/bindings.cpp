// Which material a prim has.

#include <algorithm>

#include "formats/usd/schemas/materials.hpp"

namespace meshkiln::usd {
namespace {

/// The depth of the deepest path of a collection's list that covers `path`, or -1.
int deepest_cover(Import& import, Path collection, std::string_view list, Path path, int nesting);

bool is_in_collection(Import& import, Path collection, Path path, int nesting) {
  return deepest_cover(import, collection, ":includes", path, nesting) >
         deepest_cover(import, collection, ":excludes", path, nesting);
}

int deepest_cover(Import& import, Path collection, std::string_view list, Path path, int nesting) {
  constexpr int deepest_nesting = 3;
  const Paths& paths = import.paths;
  const Prim* owner = import.stage.find(paths[collection].parent);
  if (owner == nullptr || nesting > deepest_nesting) return -1;
  checkpoint();
  const std::string name(import.text(paths[collection].name));
  const bool expands = import.word(*owner, name + ":expansionRule") != "explicitOnly";
  int deepest =
      list == ":includes" && import.number(*owner, name + ":includeRoot", 0) != 0 ? 0 : -1;
  for (const Path each : targets_of(*owner, import.token(name + std::string(list)))) {
    if (each == Path::none) continue;
    if (paths[each].kind == PathKind::property) {
      if (is_in_collection(import, each, path, nesting + 1)) deepest = std::max(deepest, 0);
    } else if (each == path || (expands && paths.starts_with(path, each))) {
      deepest = std::max(deepest, static_cast<int>(paths[each].depth));
    }
  }
  return deepest;
}

struct Binding {
  const Prim* holder = nullptr;
  Token name = Token::empty;
  Path material = Path::none;
};

constexpr std::string_view collection_binding = "material:binding:collection:";

/// What `holder` binds to `prim` for a purpose, which is empty for all of them.
Binding binding_at(Import& import, const Prim& holder, const Prim& prim, std::string_view purpose) {
  const auto is_collection = [](std::string_view name) {
    return name.starts_with(collection_binding);
  };
  for (const Token name : properties_of(holder, is_collection)) {
    const std::string_view rest = import.text(name).substr(collection_binding.size());
    const std::size_t colon = rest.find(':');
    if (rest.substr(0, colon == std::string_view::npos ? 0 : colon) != purpose) continue;
    const std::vector<Path> targets = targets_of(holder, name);
    if (targets.size() == 2 && is_in_collection(import, targets[0], prim.path, 0))
      return {&holder, name, targets[1]};
  }
  const Token name = import.token(purpose.empty() ? std::string("material:binding")
                                                  : "material:binding:" + std::string(purpose));
  const std::vector<Path> targets = targets_of(holder, name);
  return targets.empty() ? Binding() : Binding{&holder, name, targets.front()};
}

}  // namespace

const Prim* bound_material(Import& import, const Prim& prim) {
  for (const std::string_view purpose : {"preview", "", "full"}) {
    const Prim* material = nullptr;
    for (const Prim* holder = &prim; holder != nullptr; holder = holder->parent) {
      if (!import.has(*holder, Trait::binding)) continue;
      const Binding binding = binding_at(import, *holder, prim, purpose);
      if (binding.holder == nullptr) continue;
      const Token strength = metadata_of(*holder, binding.name, "bindMaterialAs"_t).word();
      if (material != nullptr && import.text(strength) != "strongerThanDescendants") continue;
      const Prim* found = import.stage.find(binding.material);
      if (found != nullptr && found->type == "Material"_t) {
        material = found;
      } else {
        const bool is_outside = binding.material == Path::none;
        import.warn(*holder, diagnose(InvalidReference{
                                 "material", is_outside ? "outside the referenced prim"
                                                        : import.paths.text_of(binding.material)}));
      }
    }
    if (material != nullptr) return material;
  }
  return nullptr;
}

}  // namespace meshkiln::usd
