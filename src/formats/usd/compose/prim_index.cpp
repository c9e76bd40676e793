#include "formats/usd/compose/prim_index.hpp"

#include <algorithm>
#include <tuple>

#include "core/budget.hpp"
#include "formats/usd/compose/list_edits.hpp"

namespace meshkiln::usd {
namespace {

/// Returns the copy's place, or none if it is of no use.
std::uint32_t copy_for_child(const PrimIndex& from, std::uint32_t site, std::uint32_t parent,
                             Token child, PrimIndex& to) {
  const auto place = static_cast<std::uint32_t>(to.size());
  Site copy = from[site];
  const LayerStack& stack = *copy.stack;
  copy.path = stack.root().paths().add(copy.path, child);
  copy.parent = parent;
  copy.first_child = copy.next_sibling = Site::none;
  copy.has_variant_sets = copy.is_expanded = false;
  if (stack.is_source(copy.path)) {
    if (parent != Site::none) return Site::none;
    copy.is_inert = true;
  }
  copy.find_specs();
  to.push_back(copy);

  // A prim that is moved here takes the place of whatever the arcs above would bring.
  const bool is_replaced = stack.source_of(copy.path) != Path::none;
  std::uint32_t last = Site::none;
  for (std::uint32_t i = from[site].first_child; i != Site::none; i = from[i].next_sibling) {
    if (is_replaced && from[i].arc != Arc::variant) continue;
    const std::uint32_t added = copy_for_child(from, i, place, child, to);
    if (added == Site::none) continue;
    (last == Site::none ? to[place].first_child : to[last].next_sibling) = added;
    last = added;
  }
  if (parent == Site::none || last != Site::none || copy.has_specs || stack.relocates())
    return place;
  to.pop_back();
  return Site::none;
}

/// What a prim specializes is weaker than all else, so those sites are only noted.
void add_in_order(const PrimIndex& index, std::uint32_t site, std::vector<std::uint32_t>& order,
                  std::vector<std::uint32_t>& specialized) {
  order.push_back(site);
  for (std::uint32_t i = index[site].first_child; i != Site::none; i = index[i].next_sibling) {
    if (index[i].arc == Arc::specialize) specialized.push_back(i);
  }
  for (std::uint32_t i = index[site].first_child; i != Site::none; i = index[i].next_sibling) {
    if (index[i].arc != Arc::specialize) add_in_order(index, i, order, specialized);
  }
}

class ChildNames {
 public:
  void relocate(const Site& site) {
    const Paths& paths = site.stack->root().paths();
    count_derived(site.stack->relocations().size() * sizeof(Path));
    for (const auto& [source, target] : site.stack->relocations()) {
      if (paths[source].parent == site.path) gone_.push_back(paths[source].name);
      if (paths[target].parent == site.path) add(paths[target].name);
    }
  }

  void add(const Layer& layer, const Spec& spec) {
    const std::span<const Member> children = layer.members(spec, PathKind::prim);
    // The binary syntax sorts its specs, and keeps the author's order beside them.
    if (children.size() > 1) {
      for (const Token name : layer.words(layer.field(spec, "primChildren"_t))) add(name);
    }
    for (const Member& child : children) add(child.name);
    if (const Rep order = layer.field(spec, "primOrder"_t))
      reorder(names_, layer.words(order), [](Token name) { return name; });
  }

  std::vector<Token> take() {
    std::ranges::sort(gone_);
    std::erase_if(names_, [&](Token name) { return std::ranges::binary_search(gone_, name); });
    return std::move(names_);
  }

 private:
  void add(Token name) {
    if (names_.empty()) return names_.push_back(first_ = name);
    const auto next = static_cast<std::uint32_t>(names_.size());
    if (name != first_ && places_.find_or_add(static_cast<std::uint64_t>(name), next) == next)
      names_.push_back(name);
  }

  std::vector<Token> names_;
  Token first_ = Token::empty;
  /// Of all but the first, so that an only child needs no table.
  IdTable places_;
  std::vector<Token> gone_;
};

}  // namespace

Path PathMap::apply(Path path, const LayerStack& into) const {
  Paths& paths = into.root().paths();
  if (paths.starts_with(path, from)) return into.relocated(paths.moved(path, from, to));
  return keeps_others ? into.relocated(path) : Path::none;
}

Path PathMap::undo(Path path, const LayerStack& into) const {
  Paths& paths = into.root().paths();
  path = into.unrelocated(path);
  if (paths.starts_with(path, to)) return paths.moved(path, to, from);
  return keeps_others ? path : Path::none;
}

void Site::find_specs() {
  has_specs = has_arcs = false;
  if (is_inert) return;
  for (const StackedLayer& each : stack->layers()) {
    if (const Spec* spec = each.layer->find(path)) {
      has_specs = true;
      has_arcs = has_arcs || spec->has_arcs;
    }
  }
}

PrimIndex descend(const PrimIndex& index, Token child) {
  PrimIndex result;
  result.reserve(std::min<std::size_t>(index.size() + 1, 4));
  copy_for_child(index, 0, Site::none, child, result);
  return result;
}

std::size_t graft(PrimIndex& index, std::uint32_t parent, const PrimIndex& branch) {
  const auto top = static_cast<std::uint32_t>(index.size());
  for (Site site : branch) {
    for (std::uint32_t* link : {&site.parent, &site.first_child, &site.next_sibling}) {
      if (*link != Site::none) *link += top;
    }
    index.push_back(site);
  }
  const auto weakness = [&](std::uint32_t i) {
    return std::tuple(index[i].arc, ~index[i].depth, index[i].rank);
  };
  std::size_t passed = 0;
  std::uint32_t* link = &index[parent].first_child;
  for (; *link != Site::none && weakness(*link) <= weakness(top); ++passed)
    link = &index[*link].next_sibling;
  index[top].parent = parent;
  index[top].next_sibling = std::exchange(*link, top);
  return passed;
}

void order_by_strength(const PrimIndex& index, std::uint32_t top,
                       std::vector<std::uint32_t>& order) {
  order.clear();
  std::vector<std::uint32_t> specialized;
  add_in_order(index, top, order, specialized);
  for (std::size_t i = 0; i < specialized.size(); ++i)
    add_in_order(index, specialized[i], order, specialized);
}

std::uint32_t levels_above(const PrimIndex& index, std::uint32_t site) {
  const Site& parent = index[index[site].parent];
  return parent.stack->root().paths()[parent.path].depth - index[site].depth;
}

std::vector<Token> child_names(const PrimIndex& index, const std::vector<std::uint32_t>& order) {
  ChildNames names;
  for (std::size_t i = order.size(); i-- > 0;) {
    const Site& site = index[order[i]];
    if (site.is_inert) continue;
    if (site.stack->relocates()) names.relocate(site);
    const std::vector<StackedLayer>& layers = site.stack->layers();
    for (auto each = layers.rbegin(); site.has_specs && each != layers.rend(); ++each) {
      if (const Spec* spec = each->layer->find(site.path)) names.add(*each->layer, *spec);
    }
  }
  return names.take();
}

}  // namespace meshkiln::usd
