#include "formats/usd/compose/stage.hpp"

#include <algorithm>

namespace meshkiln::usd {
namespace {

/// Whether an arc of the prim itself, and not only those of its ancestors, leads to the site.
bool is_direct(const PrimIndex& index, std::uint32_t site, bool only_inherits = false) {
  for (; site != 0; site = index[site].parent) {
    if (levels_above(index, site) == 0 && (!only_inherits || index[site].arc == Arc::inherit))
      return true;
  }
  return false;
}

/// What lies below an instance comes from its arcs alone.
void drop_local_opinions(PrimIndex& index) {
  std::vector<std::uint32_t> local;
  for (std::uint32_t i = 0; i < index.size(); ++i) {
    if (!is_direct(index, i)) local.push_back(i);
  }
  if (local.size() == index.size()) return;
  for (const std::uint32_t i : local) index[i].is_inert = true;
}

bool has_children(const Opinion& opinion) {
  return !opinion.layer().members(*opinion.spec, PathKind::prim).empty();
}

Path on_stage(const Route* route, Path path) {
  for (; route->next != nullptr && path != Path::none; route = route->next)
    path = route->map.apply(path, *route->into);
  return path;
}

}  // namespace

Array<float> Value::floats() const { return *this ? layer().floats(rep) : Array<float>(); }

std::vector<double> Value::doubles() const {
  return *this ? layer().doubles(rep) : std::vector<double>();
}

Array<std::uint32_t> Value::indices() const {
  return *this ? layer().indices(rep) : Array<std::uint32_t>();
}

std::vector<Token> Value::words() const {
  return *this ? layer().words(rep) : std::vector<Token>();
}

Token Value::word() const { return *this ? layer().word(rep) : Token::empty; }

double Value::number(double otherwise) const {
  return *this ? layer().number(rep, otherwise) : otherwise;
}

Stage::Stage(Files& files)
    : files_(files), composer_(files), root_(make_prim(composer_.root_index(), nullptr)) {}

void Stage::add_opinions(Prim& prim, std::uint32_t site) {
  Site& here = prim.index[site];
  if (site == 0) {
    here.route = &routes_.front();
  } else if (here.route == nullptr) {
    const Site& above = prim.index[here.parent];
    here.route = &routes_.emplace_back(
        Route{here.map, above.stack, above.route, above.route->time.after(here.time)});
    poller_.took(sizeof(Route));
  }
  if (!here.has_specs) return;
  for (const StackedLayer& each : here.stack->layers()) {
    if (const Spec* spec = each.layer->find(here.path))
      prim.opinions.push_back({&each, spec, here.route});
  }
}

Prim Stage::make_prim(PrimIndex index, const Prim* parent) {
  const Path path = index.front().path;
  Prim prim{
      .path = path, .name = files_.paths()[path].name, .parent = parent, .index = std::move(index)};
  order_by_strength(prim.index, 0, order_);
  prim.opinions.reserve(std::min<std::size_t>(order_.size(), 4));
  bool is_settled = false;
  for (const std::uint32_t site : order_) {
    const std::size_t first = prim.opinions.size();
    add_opinions(prim, site);
    for (const Opinion& opinion : std::span(prim.opinions).subspan(first)) {
      if (prim.type == Token::empty) prim.type = opinion.spec->type;
      if (is_settled || opinion.spec->specifier == Specifier::over) continue;
      // Inheriting from a class makes a class only of what nothing defines.
      prim.specifier = opinion.spec->specifier;
      is_settled = prim.specifier == Specifier::def || !is_direct(prim.index, site, true);
    }
  }
  poller_.took(sizeof(Prim) + prim.opinions.size() * (sizeof(Opinion) + sizeof(Site)));
  poller_.add(prim.index.size());
  const auto relocates = [](const Site& site) { return site.stack->relocates(); };
  if (std::ranges::none_of(prim.opinions, has_children) &&
      std::ranges::none_of(prim.index, relocates))
    prim.index = PrimIndex();
  return prim;
}

std::span<const Prim> Stage::children(const Prim& prim) {
  if (prim.index.empty()) return prim.children;
  PrimIndex index = std::exchange(prim.index, {});
  if (index.size() > 1 && metadata_of(prim, "instanceable"_t).number(0) != 0)
    drop_local_opinions(index);
  order_by_strength(index, 0, order_);
  const std::vector<Token> names = child_names(index, order_);
  if (names.empty()) return {};
  or_stop(check_limit("nesting", files_.paths()[prim.path].depth + 1,
                      files_.context().options().limits.nesting));
  prim.children.reserve(names.size());
  for (const Token name : names) {
    Prim child = make_prim(composer_.child_index(index, name), &prim);
    if (!child.opinions.empty() && metadata_of(child, "active"_t).number(1) != 0)
      prim.children.push_back(std::move(child));
  }
  return prim.children;
}

const Prim* Stage::find(Path path) {
  const Paths::Entry entry = files_.paths()[path];
  if (path <= Path::root) return path == Path::root ? &root_ : nullptr;
  if (entry.depth > files_.context().options().limits.nesting) return nullptr;
  std::uint32_t place = places_.find(static_cast<std::uint64_t>(path));
  if (place != IdTable::absent) return findable_[place];
  const Prim* parent = find(entry.parent);
  if (parent == nullptr || std::exchange(parent->are_children_findable, true)) return nullptr;
  for (const Prim& child : children(*parent)) {
    places_.find_or_add(static_cast<std::uint64_t>(child.path),
                        static_cast<std::uint32_t>(findable_.size()));
    findable_.push_back(&child);
  }
  place = places_.find(static_cast<std::uint64_t>(path));
  return place == IdTable::absent ? nullptr : findable_[place];
}

std::uint64_t Stage::count_below(const Prim& prim, IdTable& known, std::uint64_t& distinct) {
  // Prims whose children come from the same specs have as many below them.
  std::uint64_t key = 0;
  for (const Opinion& opinion : prim.opinions) {
    if (!has_children(opinion)) continue;
    key = (key ^ reinterpret_cast<std::uintptr_t>(opinion.spec)) * 0x9E3779B97F4A7C15;
  }
  if (key == 0) return 0;
  if (const std::uint32_t count = known.find(key); count != IdTable::absent) return count;
  std::uint64_t count = 0;
  for (const Prim& child : children(prim)) {
    if (child.specifier != Specifier::def) continue;
    ++distinct;
    count += 1 + count_below(child, known, distinct);
  }
  const Limits& limits = files_.context().options().limits;
  or_stop(check_limit("nodes", count, limits.nodes));
  or_stop(check_limit("instances", count - std::min(count, distinct), limits.instances));
  return known.find_or_add(key,
                           static_cast<std::uint32_t>(std::min<std::uint64_t>(count, INT32_MAX)));
}

std::size_t Stage::count_prims() {
  IdTable known;
  std::uint64_t distinct = 0;
  return static_cast<std::size_t>(count_below(root_, known, distinct));
}

Value attribute_of(const Prim& prim, Token name) {
  if (name == Token::empty) return {};
  for (const Opinion& opinion : prim.opinions) {
    const Layer& layer = opinion.layer();
    const Spec* spec = layer.find_property(*opinion.spec, name);
    if (spec == nullptr) continue;
    const Rep samples = layer.field(*spec, "timeSamples"_t);
    if (samples && !layer.samples(samples).empty()) return {&opinion, spec, samples};
    if (const Rep value = layer.field(*spec, "default"_t))
      return value.type() == Type::block ? Value() : Value{&opinion, spec, value};
  }
  return {};
}

Value metadata_of(const Prim& prim, Token field) {
  for (const Opinion& opinion : prim.opinions) {
    if (const Rep value = opinion.layer().field(*opinion.spec, field))
      return {&opinion, opinion.spec, value};
  }
  return {};
}

Value metadata_of(const Prim& prim, Token property, Token field) {
  for (const Opinion& opinion : prim.opinions) {
    const Spec* spec = opinion.layer().find_property(*opinion.spec, property);
    if (const Rep value = spec != nullptr ? opinion.layer().field(*spec, field) : Rep())
      return {&opinion, spec, value};
  }
  return {};
}

std::vector<Token> properties_of(const Prim& prim, bool (*wanted)(std::string_view)) {
  std::vector<Token> names;
  const Tokens& tokens = prim.opinions.front().layer().paths().tokens;
  for (const Opinion& opinion : prim.opinions) {
    for (const Member& each : opinion.layer().members(*opinion.spec, PathKind::property)) {
      if (wanted(tokens[each.name])) names.push_back(each.name);
    }
  }
  std::ranges::sort(names, {}, [&](Token name) { return tokens[name]; });
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

std::vector<Path> targets_of(const Prim& prim, Token property, Token field) {
  std::vector<Listed> list;
  for (std::size_t i = prim.opinions.size(); i-- > 0;) {
    const Opinion& opinion = prim.opinions[i];
    const Layer& layer = opinion.layer();
    const Spec* spec = layer.find_property(*opinion.spec, property);
    const Rep value = spec != nullptr ? layer.field(*spec, field) : Rep();
    if (!value) continue;
    ListEdits edits = layer.list(value);
    for (ListItem& item : edits.items)
      item.path = on_stage(opinion.route, layer.paths()[item.path].plain);
    apply_edits(list, edits, 0);
  }
  std::vector<Path> paths(list.size());
  std::ranges::transform(list, paths.begin(), [](const Listed& each) { return each.item.path; });
  return paths;
}

}  // namespace meshkiln::usd
