#include "formats/usd/compose/composer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/budget.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"

namespace meshkiln::usd {
namespace {

/// A step is a look at one site or layer.
constexpr std::size_t steps_per_arc = 256;
constexpr std::size_t most_steps = steps_per_arc << 15;

/// Two references are the same if they lead to the same file, each from its own layer.
void anchor_assets(ListEdits& edits, const Layer& layer) {
  Tokens& tokens = layer.paths().tokens;
  for (ListItem& item : edits.items) {
    const std::string_view asset = tokens[item.word];
    if (asset.empty()) continue;
    count_derived(layer.file().size() + asset.size());
    item.identity = tokens.intern(normalize_path(join_paths(folder_of(layer.file()), asset)));
  }
}

Path default_prim_of(const Layer& layer) {
  Paths& paths = layer.paths();
  const Token name = layer.word(layer.field(layer.root(), "defaultPrim"_t));
  return paths.parse(paths.tokens[name], Path::root).value_or(Path::none);
}

}  // namespace

Composer::Composer(Files& files) : files_(files), paths_(files.paths()) { read_choices(); }

const LayerStack& Composer::stack_of(const Layer& root) {
  std::unique_ptr<LayerStack>& stack = stacks_[&root];
  if (!stack) stack = std::make_unique<LayerStack>(root, files_);
  return *stack;
}

PrimIndex Composer::root_index() {
  PrimIndex index{{.stack = &stack_of(files_.root())}};
  index[0].find_specs();
  return index;
}

PrimIndex Composer::child_index(const PrimIndex& parent, Token name) {
  PrimIndex index = descend(parent, name);
  prim_ = index[0].path;
  steps_ = 0;
  expand(index, nullptr, true);
  count_derived(steps_ / 4 + parent.size() * sizeof(Site));
  return index;
}

void Composer::spend(std::size_t steps) {
  if ((steps_ += steps) <= most_steps) return;
  Diagnostic error =
      diagnose(Code::invalid_hierarchy,
               fmt::format("the arcs of <{}> multiply to tens of thousands", paths_.text_of(prim_)),
               place_of({.stack = &stack_of(files_.root()), .path = prim_}));
  error.hint = "remove the references, payloads or classes that it has many times over";
  stop_with(std::move(error));
}

Location Composer::place_of(const Site& site) const {
  for (const StackedLayer& each : site.stack->layers()) {
    if (const Spec* spec = each.layer->find(site.path)) return each.layer->where(spec->offset);
  }
  return {.file = site.stack->root().file()};
}

std::vector<Listed> Composer::list_at(const Site& site, Token field) {
  std::vector<Listed> list;
  const std::vector<StackedLayer>& layers = site.stack->layers();
  spend(layers.size());
  for (std::size_t i = layers.size(); i-- > 0;) {
    const Layer& layer = *layers[i].layer;
    const Spec* spec = layer.find(site.path);
    const Rep value = spec != nullptr ? layer.field(*spec, field) : Rep();
    if (!value) continue;
    ListEdits edits = layer.list(value);
    if (layers.size() > 1 && (field == "references"_t || field == "payload"_t))
      anchor_assets(edits, layer);
    apply_edits(list, edits, i);
  }
  return list;
}

void Composer::expand(PrimIndex& index, const Frame* frame, bool with_variants) {
  // Variants come last, since any site may hold their selection.
  std::uint32_t next = 0;
  do {
    for (; next < index.size(); ++next) {
      if (!std::exchange(index[next].is_expanded, true)) add_authored_arcs(index, next, frame);
      if (std::exchange(index[next].is_unannounced, false)) announce_class(index, next, frame);
    }
  } while (with_variants && add_next_variant(index, frame));
}

void Composer::add_authored_arcs(PrimIndex& index, std::uint32_t site, const Frame* frame) {
  const Site here = index[site];
  if (here.is_inert) return;
  if (const Path source = here.stack->source_of(here.path); source != Path::none)
    add_arc(index, site, {.stack = here.stack, .path = source, .arc = Arc::relocate}, frame);
  if (!here.has_arcs) return;

  for (const Arc arc : {Arc::reference, Arc::payload}) {
    for (const Listed& each : list_at(here, arc == Arc::payload ? "payload"_t : "references"_t))
      add_reference(index, site, arc, each, frame);
  }
  for (const Arc arc : {Arc::inherit, Arc::specialize}) {
    for (const Listed& each :
         list_at(here, arc == Arc::inherit ? "inheritPaths"_t : "specializes"_t)) {
      const Path path = paths_[each.item.path].plain;
      if (path <= Path::root || paths_[path].kind != PathKind::prim) continue;
      add_arc(
          index, site,
          {.stack = here.stack, .path = path, .arc = arc, .map = {path, paths_[here.path].plain}},
          frame);
    }
  }
  index[site].has_variant_sets = !list_at(here, "variantSetNames"_t).empty();
}

void Composer::add_reference(PrimIndex& index, std::uint32_t site, Arc arc, const Listed& reference,
                             const Frame* frame) {
  const Site here = index[site];
  const StackedLayer& author = here.stack->layers()[reference.source];
  const Spec& spec = *author.layer->find(here.path);
  const ListItem& item = reference.item;
  const bool is_internal = item.word == Token::empty;
  const Layer* layer = is_internal ? author.layer : files_.open(*author.layer, spec, item.word);
  if (layer == nullptr) return;
  const LayerStack& stack = is_internal ? *here.stack : stack_of(*layer);
  const Path path =
      paths_[item.path != Path::none ? item.path : default_prim_of(stack.root())].plain;

  const std::size_t first = index.size();
  if (path > Path::root && paths_[path].kind == PathKind::prim) {
    add_arc(index, site,
            {.stack = &stack,
             .path = path,
             .arc = arc,
             .map = {path, paths_[here.path].plain, is_internal},
             .time = author.time.after(time_between(*author.layer, *layer, item.time))},
            frame);
  }
  if (std::ranges::any_of(std::span(index).subspan(first), &Site::has_specs)) return;
  const std::string target = fmt::format("@{}@<{}>", to_utf8(paths_.tokens[item.word]),
                                         path == Path::none ? "defaultPrim" : paths_.text_of(path));
  files_.context().warn(diagnose(InvalidReference{"prim", target.substr(is_internal ? 2 : 0)},
                                 author.layer->where(spec.offset)));
}

bool Composer::is_cycle(const PrimIndex& index, std::uint32_t site, const Site& target,
                        const Frame* frame) {
  Path path = target.path;
  for (const PrimIndex* within = &index;; frame = frame->up) {
    for (; site != Site::none; site = (*within)[site].parent) {
      const Site& above = (*within)[site];
      const Path other = paths_[above.path].plain;
      spend(1);
      if (above.stack == target.stack &&
          (paths_.starts_with(path, other) || paths_.starts_with(other, path))) {
        return true;
      }
    }
    if (frame == nullptr) return false;
    // The frame's index may not have come down to its target yet.
    path = paths_.moved(frame->target.path, within->front().path, path);
    within = &frame->outer;
    site = frame->parent;
  }
}

std::uint32_t Composer::add_arc(PrimIndex& index, std::uint32_t site, Site target,
                                const Frame* frame) {
  if (!target.is_inert && is_cycle(index, site, target, frame)) {
    const auto is_implied = [](const Site& each) {
      return each.rank != 0 || each.arc == Arc::relocate;
    };
    while (frame != nullptr && !is_implied(frame->target)) frame = frame->up;
    if (frame != nullptr || is_implied(target)) return Site::none;
    Diagnostic error =
        diagnose(Code::invalid_hierarchy,
                 fmt::format("the arc from <{}> to <{}> closes a cycle",
                             paths_.text_of(index[site].path), paths_.text_of(target.path)),
                 place_of(index[site]));
    error.hint = "remove one reference, payload or class of the cycle";
    stop_with(std::move(error));
  }
  const Frame inner{index, site, target, frame, frame == nullptr ? 1 : frame->depth + 1};
  std::size_t nesting = std::max<std::size_t>(inner.depth, paths_[target.path].depth);
  for (std::uint32_t above = site; above != 0; above = index[above].parent) ++nesting;
  or_stop(check_limit("nesting", nesting, files_.context().options().limits.nesting));
  spend(steps_per_arc);

  // The target has opinions from the arcs of its ancestors too.
  PrimIndex branch{{.stack = target.stack}};
  std::vector<Token> names;
  for (Path above = target.path; !target.is_inert && above != Path::root;
       above = paths_[above].parent)
    names.push_back(paths_[above].name);
  for (; !names.empty(); names.pop_back()) {
    spend(branch.size());
    branch = descend(branch, names.back());
    expand(branch, &inner, names.size() > 1);
  }

  Site& top = branch.front();
  top.path = target.path;
  top.arc = target.arc;
  top.map = target.map;
  top.time = target.time;
  top.rank = target.rank;
  top.depth = paths_[index[site].path].depth;
  top.is_inert = top.is_inert || target.is_inert;
  top.is_expanded = true;
  for (Site& each : branch)
    each.is_unannounced = each.is_class() && (&each == &top || each.parent == 0);
  const auto added = static_cast<std::uint32_t>(index.size());
  spend(graft(index, site, branch) + branch.size());
  return added;
}

// A class is live in every stronger layer stack: there, the class of the same name counts too.
void Composer::announce_class(PrimIndex& index, std::uint32_t site, const Frame* frame) {
  for (; index[site].is_class() && index[site].parent != 0; site = index[site].parent) {
    const std::uint32_t holder = index[site].parent;
    // The classes of a class go along with it.
    if (!index[holder].is_class() || levels_above(index, holder) != levels_above(index, site))
      imply_class(index, site, holder, index[holder].parent, frame);
  }
}

/// Repeats the class `origin` below `under`, with the paths that the arc of `across` gives it.
void Composer::imply_class(PrimIndex& index, std::uint32_t origin, std::uint32_t across,
                           std::uint32_t under, const Frame* frame) {
  const Site original = index[origin];
  const LayerStack& stack = *index[under].stack;
  const PathMap transfer{index[across].map.from, index[across].map.to};
  const Path path = transfer.apply(original.path, stack);
  const Path instance = paths_[index[under].path].plain;
  if (path == Path::none) return;

  std::uint32_t implied = index[under].first_child;
  for (; implied != Site::none; implied = index[implied].next_sibling) {
    spend(1);
    if (index[implied].arc == original.arc && index[implied].path == path) break;
  }
  if (implied == Site::none) {
    PathMap map{transfer.apply(original.map.from, stack), transfer.apply(original.map.to, stack)};
    if (map.from == Path::none || map.to == Path::none || map.apply(path, stack) != instance)
      map = {path, instance};
    // A site that is there already gets a stand-in, which passes the class on.
    const bool is_known = (&stack == original.stack && path == original.path) || path == instance;
    implied = add_arc(index, under,
                      {.stack = &stack,
                       .path = path,
                       .arc = original.arc,
                       .map = map,
                       .rank = 1,
                       .is_inert = is_known},
                      frame);
    if (implied == Site::none) return;
  }
  for (std::uint32_t i = index[origin].first_child; i != Site::none; i = index[i].next_sibling) {
    if (index[i].is_class()) imply_class(index, i, across, implied, frame);
  }
}

}  // namespace meshkiln::usd
