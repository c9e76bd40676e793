#pragma once

// Morphing and skinning on the CPU.

#include <span>
#include <utility>
#include <vector>

#include "meshkiln/animation.hpp"
#include "meshkiln/mesh.hpp"

namespace meshkiln {

/// The xyz of a position, normal or tangent stream with the morph targets added. Shares the stream
/// where no weight touches it, and is empty if the primitive lacks it.
[[nodiscard]] Array<Vec3> morphed(const Primitive& primitive, Semantic semantic,
                                  std::span<const float> weights);

/// `world(joint) * inverse_bind` for each joint. `world` has an entry for each node.
[[nodiscard]] std::vector<Mat4> joint_palette(const Skin& skin, std::span<const Mat4> world);

/// Blends a palette by a primitive's joints and weights. Both must outlive it.
class VertexSkinner {
 public:
  VertexSkinner(const Primitive& primitive, std::span<const Mat4> palette);

  /// False if the primitive has no joints or the palette is empty: it then follows its node.
  explicit operator bool() const { return !sets_.empty(); }

  /// From the bind pose to the world. Weights count by their share of the vertex's sum; a vertex
  /// without any follows its first joint.
  [[nodiscard]] Mat4 matrix(std::size_t vertex) const;

 private:
  std::vector<std::pair<View<Joints>, View<Vec4>>> sets_;
  std::span<const Mat4> palette_;
};

/// Sets the part of `transform` that a translation, rotation or scale channel animates.
void apply_channel(const Channel& channel, float time, Transform& transform);

}  // namespace meshkiln
