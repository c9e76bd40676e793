#pragma once

// What the parts that turn a stage into a scene share.

#include <deque>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "formats/usd/compose/stage.hpp"
#include "formats/usd/schemas/track.hpp"
#include "mesh/space/far_parts.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::usd {

/// A token, or its text.
struct Name {
  Name(Token known) : token(known) {}
  Name(std::string_view words) : text(words) {}
  Name(const char* words) : text(words) {}
  Name(const std::string& words) : text(words) {}

  Token token = Token::empty;
  std::string_view text;
};

/// Kinds of property, which most prims lack.
enum class Trait : std::uint8_t {
  known = 1,
  binding = 2,
  /// A relationship or primvar of UsdSkel.
  skel = 4,
  /// Any primvar but `st`.
  primvar = 8,
  custom = 16,
};

/// A channel that has yet to be baked.
struct Motion {
  NodeIndex node;
  /// A pointer stands for the node's visibility.
  ChannelTarget target;
  Signal signal;
};

class Import {
 public:
  Import(Files& stage_files, Stage& composed, Scene& target);

  [[nodiscard]] Token token(Name name) const {
    return name.text.empty() ? name.token : paths.tokens.find(name.text);
  }
  [[nodiscard]] std::string_view text(Token word) const { return paths.tokens[word]; }
  /// As valid UTF-8.
  [[nodiscard]] std::string label(Token word);
  [[nodiscard]] bool has(const Prim& prim, Trait trait);

  /// From the root layer's metadata.
  [[nodiscard]] double stage_number(Name name, double otherwise) const;

  /// With its time samples.
  [[nodiscard]] Value attribute(const Prim& prim, Name name);
  /// It lives as long as the import.
  const Track& keep_track(const Value& attribute);

  // At the start of the clip. They warn if the value changes later.
  [[nodiscard]] Value at_start(const Value& attribute);
  [[nodiscard]] Value value(const Prim& prim, Name name) { return at_start(attribute(prim, name)); }
  [[nodiscard]] std::string_view word(const Prim& prim, Name name) {
    return text(value(prim, name).word());
  }
  /// Leaves `out` alone unless there are enough finite numbers.
  bool read(const Value& attribute, std::span<double> out);
  [[nodiscard]] double number(const Prim& prim, Name name, double otherwise);

  /// The first target of a relationship. Null if it has none, or after a warning if it is missing.
  const Prim* target(const Prim& prim, Name relationship, const char* kind);

  void warn(const Prim& prim, Diagnostic warning);
  void dropped(const Prim& prim, std::string feature);
  void approximated(const Prim& prim, std::string feature, std::string replacement);

  /// Without a parent it is a root.
  NodeIndex add_node(std::string name, NodeIndex parent);

  Files& files;
  Stage& stage;
  Scene& scene;
  Paths& paths;
  const LoadOptions& options;
  Clock clock;
  /// In metres.
  double unit = 0.01;

  std::vector<Motion> motions;
  /// Of the last time sample that has been seen, in seconds. Negative without any.
  double last_time = -1;
  /// The transforms before rounding.
  FarParts exact;

 private:
  void note_samples(const Value& attribute, const Track& track, bool is_followed);

  std::deque<Track> tracks_;
  /// For each token that has been a property's name.
  std::vector<std::uint8_t> traits_;
  Poller poller_{std::size_t{1} << 10};
};

}  // namespace meshkiln::usd
