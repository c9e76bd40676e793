#pragma once

// A prim's index: the tree of the sites that have opinions of it, joined by composition arcs.

#include <cstdint>
#include <vector>

#include "formats/usd/compose/layer_stack.hpp"

namespace meshkiln::usd {

/// From the strongest to the weakest.
enum class Arc : std::uint8_t { root, inherit, variant, relocate, reference, payload, specialize };

/// Takes the paths below an arc's target to those of the site that has the arc.
struct PathMap {
  Path from = Path::root;
  Path to = Path::root;
  /// Whether paths outside `from` stay as they are. Otherwise they lead nowhere.
  bool keeps_others = true;

  /// `into` is the stack of the site that has the arc. None if the path leads nowhere.
  [[nodiscard]] Path apply(Path path, const LayerStack& into) const;
  [[nodiscard]] Path undo(Path path, const LayerStack& into) const;
};

/// The arcs from a site to the stage.
struct Route {
  PathMap map{};
  const LayerStack* into = nullptr;
  /// Null at the stage itself.
  const Route* next = nullptr;
  /// All the way.
  TimeMap time{};
};

/// A path in a layer stack, and the arc that led there.
struct Site {
  static constexpr std::uint32_t none = UINT32_MAX;

  const LayerStack* stack = nullptr;
  Path path = Path::root;
  Arc arc = Arc::root;
  PathMap map{};
  TimeMap time{};
  /// Of its parent's path when the arc was added. A deeper arc is stronger than one of its kind.
  std::uint32_t depth = 0;
  /// Orders arcs of one kind and depth: the place of a variant's set, or 1 for an implied class.
  std::uint32_t rank = 0;
  Token variant_set = Token::empty;
  Token variant = Token::empty;
  /// Its own opinions do not count.
  bool is_inert = false;

  std::uint32_t parent = none;
  /// Siblings are in order of strength.
  std::uint32_t first_child = none;
  std::uint32_t next_sibling = none;
  const Route* route = nullptr;

  // These hold for one prim, and not for those below it.
  bool has_specs = false;
  bool has_arcs = false;
  bool has_variant_sets = false;
  bool is_expanded = false;
  /// A class that the stronger layer stacks have not been told of.
  bool is_unannounced = false;

  [[nodiscard]] bool is_class() const { return arc == Arc::inherit || arc == Arc::specialize; }
  /// Sets `has_specs` and `has_arcs`.
  void find_specs();
};

/// The root comes first, and each site before its children.
using PrimIndex = std::vector<Site>;

/// The index that a child starts from, without the sites that have nothing to say of it.
[[nodiscard]] PrimIndex descend(const PrimIndex& index, Token child);

/// Puts `branch` below a site, and returns how many siblings it passed to find its place.
std::size_t graft(PrimIndex& index, std::uint32_t parent, const PrimIndex& branch);

/// `top` and the sites below it, from the strongest to the weakest.
void order_by_strength(const PrimIndex& index, std::uint32_t top,
                       std::vector<std::uint32_t>& order);

/// How many levels above the prim a site's arc was authored. Not for the root.
[[nodiscard]] std::uint32_t levels_above(const PrimIndex& index, std::uint32_t site);

/// The names of the prim's children. `order` is that of strength.
[[nodiscard]] std::vector<Token> child_names(const PrimIndex& index,
                                             const std::vector<std::uint32_t>& order);

}  // namespace meshkiln::usd
