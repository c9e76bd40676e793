#pragma once

// Which curves drive which properties: version 7's animation stacks and version 6's takes in one
// form. The curves themselves stay in the file.

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/fbx/animation/takes.hpp"
#include "formats/fbx/objects/graph.hpp"

namespace meshkiln::fbx {

struct Layer {
  /// Numbered as the BlendMode property is.
  enum class Blend : std::uint8_t { additive, replace, mix };

  /// None in version 6.
  ObjectId object{};
  Blend blend = Blend::additive;
  /// Percent.
  double weight = 100;
  /// Whether rotations blend as rotations, and not angle by angle.
  bool composes_rotation = true;
  /// Whether scales multiply, and do not add.
  bool multiplies_scale = true;
};

/// One layer's curves for one property.
struct Binding {
  ObjectId object;
  std::string_view property;
  std::uint32_t layer = 0;
  /// For X, Y and Z, or for the only value. None where the layer leaves it constant.
  std::array<Record, 3> curves{};
  /// The curve node that holds those constants. In version 6 each of `curves` holds its own.
  Record node{};
};

struct Take {
  std::string name;
  Record record;
  std::string extras{};
  /// In ticks.
  double start = 0;
  double stop = 0;
  /// From the bottom up, without muted ones.
  std::vector<Layer> layers{};
  /// Sorted by object, property and layer.
  std::vector<Binding> bindings{};

  [[nodiscard]] std::span<const Binding> bindings_of(ObjectId object) const;
  [[nodiscard]] std::span<const Binding> bindings_of(ObjectId object,
                                                     std::string_view property) const;
};

/// Which of a property's values a curve of this name drives, as in "d|Y" or "Y".
[[nodiscard]] std::size_t component_of(std::string_view name);

/// Those that have any keys, in the file's order.
[[nodiscard]] Result<std::vector<Take>> read_takes(const Graph& graph);

/// A take for each animation stack of version 7, with its bindings not yet sorted. A curve node
/// that is in several stacks or layers is copied for each, within `Limits::instances`.
[[nodiscard]] Result<std::vector<Take>> read_stacks(const Graph& graph);

}  // namespace meshkiln::fbx
