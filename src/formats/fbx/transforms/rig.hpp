#pragma once

// The hierarchy of models, and how each one's FBX transform becomes a canonical one.
//
// Every node has a basis: the change of axes and unit that is baked into what it holds. Its local
// transform becomes `parent's basis * FBX transform * inverse(own basis)`, so that world positions
// are the file's in canonical space, whichever bases are chosen.

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/fbx/objects/graph.hpp"
#include "formats/fbx/objects/settings.hpp"
#include "formats/fbx/transforms/algebra.hpp"

namespace meshkiln::fbx {

/// The properties that place a model, any of which may be animated.
enum Part : std::uint8_t {
  translation,
  rotation,
  scaling,
  pre_rotation,
  post_rotation,
  rotation_offset,
  rotation_pivot,
  scaling_offset,
  scaling_pivot,
  part_count,
};

inline constexpr std::array<std::string_view, part_count> part_names{
    "Lcl Translation", "Lcl Rotation",  "Lcl Scaling",   "PreRotation", "PostRotation",
    "RotationOffset",  "RotationPivot", "ScalingOffset", "ScalingPivot"};

using Parts = std::array<Vector, part_count>;

/// How a model takes on its parent's scale, numbered as the InheritType property is.
enum class Inherit : std::uint8_t {
  /// RrSs: along its own axes, so it never shears.
  along_own_axes,
  /// RSrs: as in glTF.
  plainly,
  /// Rrs, Maya's segment scale compensation: only what the parent itself inherited.
  without_parent_scale,
};

/// A uniform scale, and axes that are swapped or negated.
struct Basis {
  Basis() = default;
  Basis(const glm::dmat3& swapped, double factor);

  [[nodiscard]] Matrix matrix() const { return Matrix(axes * scale); }
  [[nodiscard]] Matrix inverse() const { return Matrix(glm::transpose(axes) / scale); }
  /// Puts a scale's factors in the order of these axes.
  [[nodiscard]] Vector reorder(Vector factors) const { return axes * factors / (axes * Vector(1)); }

  glm::dmat3 axes{1};
  double scale = 1;
  /// The axes as a rotation: negated first if they mirror.
  Rotation turn = no_rotation;
};

/// A model. It has the same index as its node in the scene.
struct Placement {
  ObjectId object;
  /// What makes it a camera or a light. In version 6 that is the model itself.
  ObjectId attribute;
  NodeIndex parent;
  Parts rest{};
  RotationOrder order = RotationOrder::xyz;
  /// False where the file has switched the order and the pre and post rotation off.
  bool rotation_active = true;
  /// Of the rest values of these parts, which are seldom animated.
  Rotation pre_turn = no_rotation;
  Rotation post_turn = no_rotation;
  Inherit inherit = Inherit::plainly;
  /// Applies to its mesh alone.
  Matrix geometric{1};
  Basis basis;
  bool visible = true;
  /// The user's properties as JSON, until the node takes them.
  std::string extras;

  /// Whether it has a child that does not inherit plainly.
  bool is_divided_by = false;
  /// Ancestors whose uneven scale reaches it through its parent, unless it inherits plainly.
  std::vector<NodeIndex> uneven_above;
  /// A node above it that takes its translation and undoes that scale, if there is no other way.
  NodeIndex helper;
};

/// A node's "Lcl Scaling" at the moment in question.
using ScalingOf = std::function<Vector(NodeIndex)>;

/// Models that are worth a task of their own.
inline constexpr std::size_t models_per_task = 512;

struct Rig {
  std::vector<Placement> nodes;
  /// Parents come before their children.
  std::vector<NodeIndex> top_down;
  /// For each object, its node or none.
  std::vector<NodeIndex> node_of;
  /// From the file's world to the canonical one.
  Basis world;

  [[nodiscard]] const Placement& operator[](NodeIndex node) const { return nodes[node.value]; }
  [[nodiscard]] const Placement& of(ObjectId model) const { return (*this)[node_of[model.value]]; }
  [[nodiscard]] const Basis& basis_above(NodeIndex node) const {
    return (*this)[node].parent ? (*this)[(*this)[node].parent].basis : world;
  }

  // The canonical local transform. With a helper, the translation is the helper's.
  [[nodiscard]] Vector local_translation(NodeIndex node, const Parts& parts) const;
  [[nodiscard]] Rotation local_rotation(NodeIndex node, const Parts& parts) const;
  [[nodiscard]] Vector local_scale(NodeIndex node, const ScalingOf& scaling_of) const;
  [[nodiscard]] Vector helper_scale(NodeIndex node, const ScalingOf& scaling_of) const;

  /// The nodes whose scaling the two functions above ask for, the node itself first.
  [[nodiscard]] std::vector<NodeIndex> scale_sources(NodeIndex node) const;
};

/// Fails if a model is its own ancestor.
[[nodiscard]] Result<Rig> read_rig(const Graph& graph, const Settings& settings,
                                   const Executor& executor);

/// The rotation within the parent, in the file's own axes.
[[nodiscard]] Rotation file_rotation(const Placement& node, const Parts& parts);

/// Gives the world and each node its basis. Meshes come out upright and in metres, an exporter's
/// compensation on the top nodes is cancelled, and cameras and lights look down -Z.
void choose_bases(const Graph& graph, const Settings& settings, Rig& rig);

}  // namespace meshkiln::fbx
