#pragma once

// The mathematics of retargeting.

#include <span>

#include "meshkiln/math.hpp"

namespace meshkiln::rig {

/// A transform with one scale for all axes. Mirrors are left out, so a mirrored rig plays mirrored.
struct Frame {
  Vec3 position{};
  Quat rotation{};
  float scale = 1;

  [[nodiscard]] static Frame of(const Transform& transform);
  /// Applies `inner`, then this.
  [[nodiscard]] Frame operator*(const Frame& inner) const;
  /// A point of the outer space in this frame's own.
  [[nodiscard]] Vec3 localize(Vec3 point) const;
};

[[nodiscard]] constexpr Quat inverted(Quat q) { return {-q.x, -q.y, -q.z, q.w}; }

/// These are in degrees.
[[nodiscard]] float angle_between(Vec3 a, Vec3 b);
[[nodiscard]] float angle_between(Quat a, Quat b);

/// The least rotation that turns one direction into another.
[[nodiscard]] Quat swing(Vec3 from, Vec3 to);

/// The way from a joint to its child in two rigs. Neither is zero.
struct Bone {
  Vec3 from;
  Vec3 to;
};

/// The mean angle between the `to`s and the turned `from`s, in degrees.
[[nodiscard]] float misfit(std::span<const Bone> bones, Quat turn = {});

/// Whether they are far enough from one line to fix a rotation.
[[nodiscard]] bool spread_out(std::span<const Bone> bones);

/// The rotation that takes the `from`s closest to the `to`s. Unless they are spread out, it is the
/// swing of the longest.
[[nodiscard]] Quat best_turn(std::span<const Bone> bones);

/// The nearest rotation that takes axes to axes.
[[nodiscard]] Quat squared_up(Quat turn);

}  // namespace meshkiln::rig
