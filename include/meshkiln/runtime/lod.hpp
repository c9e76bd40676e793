#pragma once

// Choosing a level of detail by how large its error is on the screen. Nothing here allocates.

#include <cstdint>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/runtime/mesh.hpp"

namespace meshkiln::runtime {

/// A camera, as far as levels of detail depend on it.
struct LodView {
  /// In the world.
  Vec3 eye{};
  /// In radians.
  float vertical_fov = 1;
  /// In pixels.
  float viewport_height = 1080;
  /// How many pixels a level may stray from the finest.
  float max_pixels = 1;
  /// Above zero, the camera is orthographic and sees this many world units from top to bottom.
  float orthographic_height = 0;
};

struct LodLevel {
  /// The largest distance that was measured between it and the finest level, either way. It never
  /// decreases from level to level.
  float error = 0;
  /// Siblings, each with all that is below it. Never empty.
  std::vector<std::uint32_t> nodes{};
};

/// The levels that an artist made of one object.
struct LodGroup {
  /// A node of the finest level, or below it. Errors and bounds are in the space of its mesh.
  std::uint32_t anchor = 0;
  /// Around the finest level.
  Bounds bounds{};
  /// The finest first. At least two.
  std::vector<LodLevel> levels{};
};

/// The error that covers `view.max_pixels` at the nearest point of the sphere around `bounds`, in
/// the units of `bounds`, which `world` places. Zero if the eye is inside that sphere.
[[nodiscard]] MESHKILN_API float allowed_error(const LodView& view, const Bounds& bounds,
                                               const Mat4& world);

/// The coarsest level whose error is below `allowed`, or else 0. Level n of a mesh is
/// `lods[n - 1]`.
[[nodiscard]] MESHKILN_API std::uint32_t pick_lod(const MeshAsset& mesh, float allowed);
[[nodiscard]] MESHKILN_API std::uint32_t pick_lod(const LodGroup& group, float allowed);

}  // namespace meshkiln::runtime
