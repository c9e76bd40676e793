#pragma once

// The parts of `compress`, and what they share.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "save/gltf/compress/compress.hpp"

namespace meshkiln::gltf {

/// The largest power of two that is at most `step`. Zero, which asks for no rounding, if there is
/// none.
[[nodiscard]] inline double grid_within(double step) {
  return step > 0 && std::isfinite(step) ? std::ldexp(1.0, std::ilogb(step)) : 0;
}

/// The nearest multiple of `grid` that a float holds, and never -0.
[[nodiscard]] inline float snap(float value, double grid) {
  const double snapped = grid > 0 ? std::floor(value / grid + 0.5) * grid : value;
  return std::abs(snapped) <= std::numeric_limits<float>::max() ? static_cast<float>(snapped)
                                                                : value;
}

/// The sizes that precision is measured against.
struct Extents {
  struct OfMesh {
    Bounds box{};
    /// Of the vertices that follow each joint. Empty if it is not skinned.
    std::vector<Bounds> joint_boxes{};
    /// The most that any use of it is enlarged, at rest or in a clip.
    double scale = 0;
  };
  struct OfNode {
    /// The most that its parent is enlarged, at rest or in a clip.
    double parent_scale = 1;
    /// How far from it, in metres, anything lies that it moves.
    double reach = 0;
    /// The reach of the highest animated node above it, or its own.
    double rig_reach = 0;
    /// Whether it moves a camera or a light, whose effect reaches far.
    bool aims = false;
  };

  std::vector<OfMesh> meshes{};
  std::vector<OfNode> nodes{};
  /// The longest side of the box around all meshes, each at its scale but not moved. In metres.
  double size = 0;
};

[[nodiscard]] Extents extents_of(const Scene& scene);

/// The most that the matrix lengthens a vector by, or a little more if it shears.
[[nodiscard]] double stretch_of(const Mat4& matrix);

/// What rounding did to some vertices, in their own space.
struct VertexLoss {
  struct OfMorph {
    double error = 0;
    double longest_offset = 0;
  };
  /// Vertices where weight has passed between their heaviest joint and others.
  struct Slip {
    Bounds box{};
    double weight = 0;
  };

  double position = 0;
  /// The distance between unit vectors.
  double direction = 0;
  double uv = 0;
  double color = 0;
  std::vector<OfMorph> morphs{};
  /// By the heaviest joint, and one of the others.
  std::map<std::pair<std::uint16_t, std::uint16_t>, Slip> slips{};
};

/// Rounds the components of each element to `grids`, and returns the longest way that one moved.
double snap_stream(Stream& stream, std::span<const double> grids);
/// These return the same. Normals and tangents become the input of the octahedral filter.
double pack_directions(Stream& stream, std::uint32_t bits);
double pack_colors(Stream& stream, bool wide);
/// Rounds the weights so that they still sum to 1, and puts the heaviest first.
void pack_influences(Primitive& primitive, bool wide, VertexLoss& loss);

/// Drops, rounds, welds and reorders. Returns the loss of each mesh, and adds to `out.loss`.
[[nodiscard]] std::vector<VertexLoss> compress_meshes(Compressed& out, const Extents& extents,
                                                      const CompressOptions& options,
                                                      const Executor& executor);

/// Removes the keys and channels that change nothing, and rounds the others.
void compress_clips(Compressed& out, const Extents& extents, const CompressOptions& options,
                    const Executor& executor);

/// Sets `position` and `pose` of `out.loss`.
void bound_pose_error(Compressed& out, const Scene& source, const Extents& extents,
                      std::span<const VertexLoss> losses, const Executor& executor);

}  // namespace meshkiln::gltf
