#pragma once

#include <array>

#include "formats/usd/schemas/import.hpp"
#include "formats/usd/schemas/matrix.hpp"

namespace meshkiln::usd {

/// A signal without curves for one of a node's translation, rotation and scale. `magnified` is the
/// length in metres of a unit of its parent.
[[nodiscard]] Signal signal_for(ChannelTarget target, double magnified);

/// The arrays from which joints and the instances of a PointInstancer each take an element.
struct PlacementTracks {
  /// Translations, rotations and scales.
  std::array<const Track*, 3> parts;

  [[nodiscard]] bool is_constant() const;
  [[nodiscard]] Placement at_start(std::size_t element) const;
  void animate(Import& import, NodeIndex node, std::size_t element, double magnified) const;
};

/// Makes the node's `visible` follow a prim's `visibility`.
void follow_visibility(Import& import, const Prim& prim, NodeIndex node);

/// Bakes the motions, if the stage has time samples.
void add_clip(Import& import);

}  // namespace meshkiln::usd
