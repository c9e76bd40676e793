#pragma once

#include <vector>

#include "formats/fbx/geometry/geometry.hpp"
#include "formats/fbx/geometry/mesh_source.hpp"
#include "formats/fbx/geometry/skins.hpp"
#include "formats/fbx/import.hpp"

namespace meshkiln::fbx {

/// A geometry on its way to being a mesh.
struct MeshJob {
  MeshSource source;
  /// The bytes that the file spends on it, as a measure of the work.
  std::size_t size = 0;
  /// The most materials that an instance has, even if none were asked for, so that the primitives
  /// are the same.
  std::size_t slot_count = 0;
  Matrix baked{1};
  /// Whether `baked` includes the geometric transform, which all instances then share.
  bool shares_geometric = true;
  /// Polygons that are flagged as holes get a job of their own, for a hidden mesh.
  bool is_for_holes = false;
  bool has_holes = false;
  Mesh mesh{};
  /// What was subtracted from its positions, after `baked`.
  Vec3d origin{};
  SkinSource skin{};
};

/// A job for each geometry that a model draws. What the file's counts and connections say that
/// they will cost is checked against the limits here, before any is built.
[[nodiscard]] Result<std::vector<MeshJob>> find_jobs(Import& import);

/// The geometry's triangles, and then its lines and points, as one primitive for each slot.
/// Corners without a usable position are dropped, with a warning. `reversed` turns the polygons
/// round, as a baked mirror needs.
[[nodiscard]] std::vector<BuiltPrimitive> to_primitives(const Geometry& geometry, bool reversed,
                                                        const BuildOptions& options,
                                                        const Executor& executor);

}  // namespace meshkiln::fbx
