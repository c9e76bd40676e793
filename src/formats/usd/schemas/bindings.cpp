// Which material a prim has.

#include <algorithm>

#include "core/budget.hpp"
#include "formats/usd/schemas/materials.hpp"

namespace meshkiln::usd {
namespace {

CollectionList read_collection_list(Import& import, const Prim& owner, const std::string& name) {
  CollectionList list;
  for (const Path each : targets_of(owner, import.token(name))) {
    if (each == Path::none) continue;
    (import.paths[each].kind == PathKind::property ? list.collections : list.prims).push_back(each);
  }
  reserve_memory((list.prims.size() + list.collections.size()) * sizeof(Path));
  std::ranges::sort(list.prims);
  return list;
}

Collection read_collection(Import& import, Path path) {
  const Prim* owner = import.stage.find(import.paths[path].parent);
  if (owner == nullptr) return {};
  const std::string name(import.text(import.paths[path].name));
  Collection collection{read_collection_list(import, *owner, name + ":includes"),
                        read_collection_list(import, *owner, name + ":excludes"),
                        import.word(*owner, name + ":expansionRule") != "explicitOnly"};
  std::vector<Path>& prims = collection.includes.prims;
  if (import.number(*owner, name + ":includeRoot", 0) != 0) prims.insert(prims.begin(), Path::root);
  if (prims.empty() && import.attribute(*owner, name + ":membershipExpression"))
    import.dropped(*owner, "a collection that is given by a pattern");
  return collection;
}

/// The depth of the deepest of `sorted` that covers `path`, or -1.
int deepest_cover(const Paths& paths, const std::vector<Path>& sorted, Path path, bool expands) {
  for (; path != Path::none; path = expands ? paths[path].parent : Path::none) {
    if (std::ranges::binary_search(sorted, path)) return static_cast<int>(paths[path].depth);
  }
  return -1;
}

bool is_in_collection(Import& import, Collections& known, Path collection, Path path, int nesting) {
  constexpr int deepest_nesting = 3;
  checkpoint();
  const auto [entry, is_new] = known.try_emplace(collection);
  if (is_new) entry->second = read_collection(import, collection);
  const bool expands = entry->second.expands;
  const auto cover = [&](const CollectionList& list) {
    const int deepest = deepest_cover(import.paths, list.prims, path, expands);
    if (deepest >= 0 || nesting == deepest_nesting) return deepest;
    count_derived(list.collections.size() * sizeof(Collection));
    const auto holds = [&](Path each) {
      return is_in_collection(import, known, each, path, nesting + 1);
    };
    return std::ranges::any_of(list.collections, holds) ? 0 : -1;
  };
  return cover(entry->second.includes) > cover(entry->second.excludes);
}

struct Binding {
  const Prim* holder = nullptr;
  Token name = Token::empty;
  Path material = Path::none;
};

constexpr std::string_view collection_binding = "material:binding:collection:";

/// What `holder` binds to `prim` for a purpose, which is empty for all of them.
Binding binding_at(Import& import, Collections& known, const Prim& holder, const Prim& prim,
                   std::string_view purpose) {
  const auto is_collection = [](std::string_view name) {
    return name.starts_with(collection_binding);
  };
  for (const Token name : properties_of(holder, is_collection)) {
    const std::string_view rest = import.text(name).substr(collection_binding.size());
    const std::size_t colon = rest.find(':');
    if (rest.substr(0, colon == std::string_view::npos ? 0 : colon) != purpose) continue;
    const std::vector<Path> targets = targets_of(holder, name);
    if (targets.size() == 2 && is_in_collection(import, known, targets[0], prim.path, 0))
      return {&holder, name, targets[1]};
  }
  const Token name = import.token(purpose.empty() ? std::string("material:binding")
                                                  : "material:binding:" + std::string(purpose));
  const std::vector<Path> targets = targets_of(holder, name);
  return targets.empty() ? Binding() : Binding{&holder, name, targets.front()};
}

}  // namespace

const Prim* bound_material(Import& import, Collections& known, const Prim& prim) {
  for (const std::string_view purpose : {"preview", "", "full"}) {
    const Prim* material = nullptr;
    for (const Prim* holder = &prim; holder != nullptr; holder = holder->parent) {
      if (!import.has(*holder, Trait::binding)) continue;
      const Binding binding = binding_at(import, known, *holder, prim, purpose);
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
