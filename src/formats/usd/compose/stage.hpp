#pragma once

// The composed prims and their values. A prim's children are composed when they are asked for.

#include <deque>
#include <span>
#include <vector>

#include "core/budget.hpp"
#include "formats/usd/compose/composer.hpp"

namespace meshkiln::usd {

/// One layer's spec of a prim.
struct Opinion {
  const StackedLayer* source;
  const Spec* spec;
  const Route* route;

  [[nodiscard]] const Layer& layer() const { return *source->layer; }
};

struct Prim {
  Path path = Path::root;
  Token name = Token::empty;
  Token type = Token::empty;
  Specifier specifier = Specifier::over;
  const Prim* parent = nullptr;
  /// The strongest first.
  std::vector<Opinion> opinions{};
  /// For whoever reads the stage to keep what it has found out.
  mutable std::uint8_t notes = 0;

  // The stage's own. The index is kept until the children are composed.
  mutable bool are_children_findable = false;
  mutable PrimIndex index{};
  mutable std::vector<Prim> children{};
};

/// A value that has not been read, which may be a list of time samples.
struct Value {
  const Opinion* opinion = nullptr;
  const Spec* spec = nullptr;
  Rep rep{};

  explicit operator bool() const { return opinion != nullptr; }
  [[nodiscard]] const Layer& layer() const { return opinion->layer(); }
  [[nodiscard]] Location where() const { return layer().where(spec->offset); }
  [[nodiscard]] bool is_sampled() const { return rep.type() == Type::time_samples; }

  // As those of `Layer`. Without a value they give nothing.
  [[nodiscard]] Array<float> floats() const;
  [[nodiscard]] std::vector<double> doubles() const;
  [[nodiscard]] Array<std::uint32_t> indices() const;
  [[nodiscard]] std::vector<Token> words() const;
  [[nodiscard]] Token word() const;
  [[nodiscard]] double number(double otherwise) const;
};

class Stage {
 public:
  explicit Stage(Files& files);

  [[nodiscard]] const Prim& root() const { return root_; }
  /// The active ones, also those that are abstract or not defined.
  std::span<const Prim> children(const Prim& prim);
  /// Null if there is no such prim.
  const Prim* find(Path path);

  /// About how many prims are shown, without composing them all. Stops with `limit_exceeded` if
  /// they are too many.
  std::size_t count_prims();
  void report_unused_choices() const { composer_.report_unused_choices(); }

 private:
  Prim make_prim(PrimIndex index, const Prim* parent);
  void add_opinions(Prim& prim, std::uint32_t site);
  std::uint64_t count_below(const Prim& prim, IdTable& known, std::uint64_t& distinct);

  Files& files_;
  Composer composer_;
  std::deque<Route> routes_{Route()};
  std::vector<std::uint32_t> order_;
  Poller poller_{std::size_t{1} << 10};
  Prim root_;
  std::vector<const Prim*> findable_;
  IdTable places_;
};

/// An attribute's strongest value. Empty if it has none, or is blocked.
[[nodiscard]] Value attribute_of(const Prim& prim, Token name);
/// The strongest opinion of a prim's own metadata, or of that of one of its properties.
[[nodiscard]] Value metadata_of(const Prim& prim, Token field);
[[nodiscard]] Value metadata_of(const Prim& prim, Token property, Token field);
/// The names of its properties, each once, in the order of their text.
[[nodiscard]] std::vector<Token> properties_of(const Prim& prim, bool (*wanted)(std::string_view));

/// A relationship's targets, or with "connectionPaths" an attribute's sources, as the stage knows
/// them. Those that lie outside what was referenced are none.
[[nodiscard]] std::vector<Path> targets_of(const Prim& prim, Token property,
                                           Token field = "targetPaths"_t);

}  // namespace meshkiln::usd
