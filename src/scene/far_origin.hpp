#pragma once

// Map coordinates are too large for floats, which lie half a metre apart at 5,000 km. Such points
// are kept relative to an origin, which a float holds exactly. Each `unit` here is the length in
// metres of the numbers that go with it.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/number.hpp"
#include "meshkiln/pose.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

/// Metres. Below `far_distance`, a float is never further than `noticeable_rounding` off.
inline constexpr double far_distance = 16384;
inline constexpr double noticeable_rounding = 5e-4;
/// Without a unit, a part of a model around zero must be this far out to count. Nearer ones are
/// mostly in millimetres or centimetres.
inline constexpr double remote_distance = 8 * far_distance;

constexpr Vec3d to_vec3d(Vec3 v) { return {v.x, v.y, v.z}; }
inline Vec3 to_vec3(Vec3d v) { return {to_float(v.x), to_float(v.y), to_float(v.z)}; }
/// The size of the largest coordinate.
inline double reach_of(Vec3d v) {
  return std::max(std::max(std::abs(v.x), std::abs(v.y)), std::abs(v.z));
}
/// How far a float is from it.
inline double rounding_of(Vec3d v) { return reach_of(v - to_vec3d(to_vec3(v))); }

/// The box around some points.
struct Extent {
  Vec3d min{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Vec3d max{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  /// The most that floats would move one of them.
  double rounding = 0;

  void add(Vec3d point);
  void add(const Extent& other);

  /// The largest coordinate as seen from `origin`. Zero if there are no points.
  [[nodiscard]] double reach_from(Vec3d origin) const;
  /// Whether it is far, and along that axis further from zero than it is long. A large model around
  /// zero is not.
  [[nodiscard]] bool is_away(double unit = 1) const;
  /// Round numbers near its middle, which floats hold exactly.
  [[nodiscard]] Vec3d center() const;
  /// The centre if it is away and floats would move it noticeably, else zero.
  [[nodiscard]] Vec3d origin(double unit = 1) const;
};

/// The positions of a mesh.
struct MeshExtent {
  Extent all{};
  /// Those beyond `remote_distance`, and by how many they outnumber the rest.
  Extent remote{};
  std::int64_t remote_lead = 0;

  /// Leaves out zero, which scanners write for none, and what is beyond any map.
  void add(Vec3d position);
  /// That of all. If they reach to zero, but most lie together far from it, that of those.
  [[nodiscard]] Vec3d origin(double unit = 1) const;
};

/// An origin for each part of a file without a unit. Parts share one where it is near enough.
[[nodiscard]] std::vector<Vec3d> choose_origins(std::span<const MeshExtent> parts);

inline constexpr std::size_t far_samples = 256;

/// Whether the positions' doubles are worth reading, by at most `far_samples` of them.
[[nodiscard]] bool may_be_far(std::span<const Vec3> positions, double unit = 1);

/// A position as the file has it, by its number.
using ExactPosition = std::function<Vec3d(std::size_t)>;

[[nodiscard]] MeshExtent extent_of(std::size_t count, const ExactPosition& exact);
/// Makes the positions relative to `origin`. Those that are not finite stay so.
void subtract_origin(std::span<Vec3> positions, const ExactPosition& exact, Vec3d origin);

/// Column-major, like `Mat4`. The last row is ignored.
using Affine = std::array<double, 16>;

/// `rotation` is a quaternion of any length.
[[nodiscard]] Affine compose_affine(Vec3d place, const std::array<double, 4>& rotation,
                                    Vec3d scale);
[[nodiscard]] Affine to_affine(const Transform& transform);
[[nodiscard]] Vec3d transform_point(const Affine& matrix, Vec3d point);
inline Vec3d translation_of(const Affine& matrix) { return {matrix[12], matrix[13], matrix[14]}; }
[[nodiscard]] Affine with_translation(Affine matrix, Vec3d translation);
/// What is left of `matrix` for `Decomposed::outer`.
[[nodiscard]] Affine without_inner(const Affine& matrix, const std::optional<Transform>& inner);

/// Whether any node's own translation is far.
[[nodiscard]] bool has_far_nodes(const Scene& scene, double unit = 1);
/// Each node's transform to its parent.
[[nodiscard]] std::vector<Affine> local_affines(const Scene& scene);
/// Turns those into transforms to the world.
[[nodiscard]] std::vector<Affine> world_affines(const Scene& scene, std::vector<Affine> local);

/// The rest pose, with each node's `world` relative to an origin of its own.
struct PoseByOrigins {
  Pose pose;
  /// One for each node, or none if nothing is far. Joints and skinned nodes all have the same.
  std::vector<Vec3d> origins{};
};

[[nodiscard]] PoseByOrigins rest_pose_by_origins(const Scene& scene);

}  // namespace meshkiln
