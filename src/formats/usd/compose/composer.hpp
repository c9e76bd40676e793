#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/usd/compose/list_edits.hpp"
#include "formats/usd/compose/prim_index.hpp"

namespace meshkiln::usd {

/// Follows composition arcs. It stops with `invalid_hierarchy` at a cycle, and at a prim whose arcs
/// multiply without measure.
class Composer {
 public:
  /// Stops with `invalid_argument` at a malformed entry of `LoadOptions::variants`.
  explicit Composer(Files& files);

  [[nodiscard]] PrimIndex root_index();
  [[nodiscard]] PrimIndex child_index(const PrimIndex& parent, Token name);

  /// Warns of each entry of `LoadOptions::variants` that has selected nothing.
  void report_unused_choices() const;

 private:
  /// An arc whose target is being composed, from its root prim down, in an index of its own.
  struct Frame {
    const PrimIndex& outer;
    std::uint32_t parent;
    const Site& target;
    const Frame* up;
    std::size_t depth;
  };

  /// An entry of `LoadOptions::variants`.
  struct Choice {
    std::string text;
    /// None for any.
    Path prim;
    Token set;
    Token variant;
    bool is_used = false;
  };

  /// Where to look for a selection: a prim as a site knows it, and all below that site.
  struct Scope {
    const PrimIndex* index;
    std::uint32_t site;
    Path path;
  };

  // In composer.cpp.
  const LayerStack& stack_of(const Layer& root);
  void spend(std::size_t steps);
  [[nodiscard]] Location place_of(const Site& site) const;
  [[nodiscard]] std::vector<Listed> list_at(const Site& site, Token field);
  void expand(PrimIndex& index, const Frame* frame, bool with_variants);
  void add_authored_arcs(PrimIndex& index, std::uint32_t site, const Frame* frame);
  void add_reference(PrimIndex& index, std::uint32_t site, Arc arc, const Listed& reference,
                     const Frame* frame);
  [[nodiscard]] bool is_cycle(const PrimIndex& index, std::uint32_t site, const Site& target,
                              const Frame* frame);
  /// The new site. None for a cycle that no author wrote.
  std::uint32_t add_arc(PrimIndex& index, std::uint32_t site, Site target, const Frame* frame);
  void announce_class(PrimIndex& index, std::uint32_t site, const Frame* frame);
  void imply_class(PrimIndex& index, std::uint32_t origin, std::uint32_t across,
                   std::uint32_t under, const Frame* frame);

  // In variants.cpp.
  void read_choices();
  bool add_next_variant(PrimIndex& index, const Frame* frame);
  std::optional<Token> selection_of(const PrimIndex& index, Token set, const Frame* frame);
  std::optional<Token> chosen_by_caller(const PrimIndex& index, Token set, Path prim);
  std::optional<Token> search_scope(const Scope& scope, Token set, bool among_made);
  std::optional<Token> authored_selection(const Site& site, Path path, Token set);

  Files& files_;
  Paths& paths_;
  std::map<const Layer*, std::unique_ptr<LayerStack>> stacks_;
  std::vector<Choice> choices_;
  bool has_variant_sets_ = false;
  /// The prim that is being composed, and the work that it has taken.
  Path prim_ = Path::root;
  std::size_t steps_ = 0;
};

}  // namespace meshkiln::usd
