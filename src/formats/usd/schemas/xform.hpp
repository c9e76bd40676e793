#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "formats/usd/schemas/import.hpp"
#include "formats/usd/schemas/matrix.hpp"

namespace meshkiln::usd {

/// If the placement has an `inner`, the node gets a parent of its own, directly before it.
NodeIndex add_placed_node(Import& import, std::string name, NodeIndex parent,
                          const Placement& placement);

/// A prim's transform operations.
class Xform {
 public:
  Xform() = default;
  Xform(Import& import, const Prim& prim);

  /// Whether the prim ignores its parent's transform.
  [[nodiscard]] bool resets() const { return resets_; }
  [[nodiscard]] Placement at(double time) const;

  /// Adds a node that it places and moves, with a parent of its own if it ever shears. `magnified`
  /// is the length in metres of a unit of `parent`, and becomes that of the new node.
  NodeIndex add_node(Import& import, std::string name, NodeIndex parent, double& magnified) const;

 private:
  enum class Kind : std::uint8_t { translate, scale, rotate, orient, transform };

  struct Operation {
    Kind kind;
    /// Such as "X" or "ZXY". Empty for all at once.
    std::string_view axes;
    bool is_inverted = false;
    std::array<double, 16> numbers{};
    /// Null unless it changes.
    const Track* track = nullptr;

    [[nodiscard]] std::size_t width() const;
    [[nodiscard]] std::array<double, 16> numbers_at(double time) const;
    /// Not for a matrix.
    [[nodiscard]] Placement placement_at(double time) const;
    [[nodiscard]] Matrix matrix_at(double time) const;
  };

  void add_operation(Import& import, const Prim& prim, Token name);
  [[nodiscard]] bool ever_shears() const;
  void animate(Import& import, NodeIndex outer, NodeIndex inner, double magnified) const;

  std::vector<Operation> operations_;
  bool resets_ = false;
  /// Without a matrix, or a scale outside a rotation, the parts combine each by itself.
  bool is_plain_ = true;
  bool has_scale_ = false;
};

}  // namespace meshkiln::usd
