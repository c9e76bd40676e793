// Which variant of each set a prim takes.

#include <fmt/core.h>

#include <algorithm>

#include "core/budget.hpp"
#include "core/text.hpp"
#include "formats/usd/compose/composer.hpp"

namespace meshkiln::usd {
namespace {

/// A path as the parent of `site` knows it.
Path path_above(const PrimIndex& index, std::uint32_t site, Path path) {
  const Site& parent = index[index[site].parent];
  const Paths& paths = parent.stack->root().paths();
  if (path == paths[index[site].path].plain) return paths[parent.path].plain;
  return index[site].map.apply(path, *parent.stack);
}

/// The reverse.
Path path_below(const PrimIndex& index, std::uint32_t site, Path path) {
  const Site& parent = index[index[site].parent];
  const Paths& paths = parent.stack->root().paths();
  if (path == paths[parent.path].plain) return paths[index[site].path].plain;
  if (path == Path::none || index[site].arc == Arc::variant) return path;
  return index[site].map.undo(path, *parent.stack);
}

bool has_variant_of(const PrimIndex& index, std::uint32_t site, Token set) {
  for (std::uint32_t i = index[site].first_child; i != Site::none; i = index[i].next_sibling) {
    if (index[i].variant_set == set && levels_above(index, i) == 0) return true;
  }
  return false;
}

Site variant_site(const Site& owner, Token set, Token variant) {
  Paths& paths = owner.stack->root().paths();
  const Path prim = paths[owner.path].plain;
  Site site{.stack = owner.stack,
            .path = paths.add_variant(owner.path, paths.tokens[set], paths.tokens[variant]),
            .arc = Arc::variant,
            .map = {prim, prim},
            .depth = paths[prim].depth,
            .variant_set = set,
            .variant = variant};
  site.find_specs();
  return site;
}

}  // namespace

void Composer::read_choices() {
  for (const std::string& text : files_.context().options().variants) {
    const std::size_t equals = text.find('=');
    const bool has_prim = text.starts_with('/');
    const std::size_t start = has_prim ? text.find(':') + 1 : 0;
    const std::optional<Path> prim =
        paths_.parse(std::string_view(text).substr(0, start == 0 ? 0 : start - 1), Path::root);
    if (equals == std::string::npos || start >= equals || (has_prim && start == 0) || !prim) {
      stop_with(diagnose(InvalidArgument{"variants", fmt::format("'{}'", to_utf8(text)),
                                         "SET=NAME or /PRIM:SET=NAME"}));
    }
    choices_.push_back({text, *prim, paths_.tokens.intern(text.substr(start, equals - start)),
                        paths_.tokens.intern(text.substr(equals + 1))});
  }
}

void Composer::report_unused_choices() const {
  for (const Choice& choice : choices_) {
    // A project's setting reaches its plain layers too.
    if (choice.is_used || !has_variant_sets_) continue;
    Diagnostic warning = diagnose(InvalidReference{"variant", to_utf8(choice.text)});
    warning.hint = R"(check the spelling of --variant or "variants"; letter case counts)";
    files_.context().warn(std::move(warning));
  }
}

bool Composer::add_next_variant(PrimIndex& index, const Frame* frame) {
  if (std::ranges::none_of(index, &Site::has_variant_sets)) return false;
  has_variant_sets_ = true;
  std::vector<std::uint32_t> order;
  order_by_strength(index, 0, order);
  spend(order.size());
  for (const std::uint32_t site : order) {
    if (!index[site].has_variant_sets) continue;
    const std::vector<Listed> sets = list_at(index[site], "variantSetNames"_t);
    spend(sets.size() * sets.size() / 8);
    for (std::uint32_t i = 0; i < sets.size(); ++i) {
      const Token set = sets[i].item.word;
      if (set == Token::empty || has_variant_of(index, site, set)) continue;
      const std::optional<Token> variant = selection_of(index, set, frame);
      if (!variant) continue;
      Site added = variant_site(index[site], set, *variant);
      added.rank = i;
      spend(graft(index, site, {added}));
      return true;
    }
  }
  return false;
}

std::optional<Token> Composer::selection_of(const PrimIndex& index, Token set, const Frame* frame) {
  // The prim may be an ancestor of an arc's target, which the sites above that arc may know too.
  std::vector<Scope> scopes{{&index, 0, index.front().path}};
  for (; frame != nullptr && scopes.back().site == 0; frame = frame->up) {
    Scope scope{&frame->outer, frame->parent,
                frame->target.map.apply(scopes.back().path, *frame->outer[frame->parent].stack)};
    if (scope.path == Path::none) break;
    while (scope.site != 0) {
      const Path above = path_above(frame->outer, scope.site, scope.path);
      if (above == Path::none) break;
      scope = {scope.index, frame->outer[scope.site].parent, above};
    }
    scopes.push_back(scope);
  }
  const bool is_on_stage = frame == nullptr && scopes.back().site == 0;
  if (const std::optional<Token> variant =
          chosen_by_caller(index, set, is_on_stage ? scopes.back().path : Path::none)) {
    return variant;
  }
  // A selection that has been made holds for all sites.
  for (const bool among_made : {true, false}) {
    for (std::size_t i = scopes.size(); i-- > 0;) {
      if (const std::optional<Token> variant = search_scope(scopes[i], set, among_made))
        return variant;
    }
  }
  return std::nullopt;
}

std::optional<Token> Composer::chosen_by_caller(const PrimIndex& index, Token set, Path prim) {
  std::optional<Token> variant;
  for (Choice& choice : choices_) {
    if (choice.set != set || (choice.prim != Path::none && choice.prim != prim)) continue;
    const auto offers = [&](const Site& site) {
      return site.has_variant_sets && variant_site(site, set, choice.variant).has_specs;
    };
    if (std::ranges::none_of(index, offers)) continue;
    choice.is_used = true;
    variant = choice.variant;
  }
  return variant;
}

std::optional<Token> Composer::search_scope(const Scope& scope, Token set, bool among_made) {
  const PrimIndex& index = *scope.index;
  std::vector<std::uint32_t> order;
  order_by_strength(index, scope.site, order);
  spend(index.size());
  std::vector<Path> known_as(index.size());
  for (const std::uint32_t i : order) {
    const Site& site = index[i];
    known_as[i] = i == scope.site ? scope.path : path_below(index, i, known_as[site.parent]);
    if (known_as[i] == Path::none) continue;
    if (among_made) {
      if (site.variant_set == set && site.map.from == known_as[i]) return site.variant;
    } else if (const std::optional<Token> variant = authored_selection(site, known_as[i], set)) {
      return variant;
    }
  }
  return std::nullopt;
}

std::optional<Token> Composer::authored_selection(const Site& site, Path path, Token set) {
  if (site.is_inert) return std::nullopt;
  // The site's variants go back into the path.
  Path shared = site.path;
  while (!paths_.starts_with(path, paths_[shared].plain)) shared = paths_[shared].parent;
  path = paths_.moved(path, paths_[shared].plain, shared);
  spend(site.stack->layers().size());
  for (const StackedLayer& each : site.stack->layers()) {
    const Layer& layer = *each.layer;
    const Spec* spec = layer.find(path);
    if (spec == nullptr) continue;
    for (const Field& entry : layer.entries(layer.field(*spec, "variantSelection"_t))) {
      if (entry.name == set)
        return paths_.tokens.intern(files_.evaluate(layer, layer.word(entry.value)));
    }
  }
  return std::nullopt;
}

}  // namespace meshkiln::usd
