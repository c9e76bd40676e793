#pragma once

// From a file of any format to an array of floats and an array of indices, in one call.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/load_options.hpp"
#include "meshkiln/result.hpp"
#include "meshkiln/scene.hpp"
#include "meshkiln/space.hpp"

namespace meshkiln {

/// What one vertex holds, in order. The value is its number of floats.
enum class FlatLayout : std::uint8_t { position = 3, position_uv = 5, position_uv_normal = 8 };

struct FlatOptions {
  UvOrigin uv_origin = UvOrigin::top_left;
  /// Fails with `attribute_missing`, instead of computing normals, if any triangle has none in
  /// the file. Only a layout with normals looks at it.
  bool require_authored_normals = false;
  /// Its `materials`, `clips` and `fill_normals` are ignored: only what the layout needs is read.
  LoadOptions load{};
  /// Gives the positions of a georeferenced model relative to `FlatMesh::origin`. In world space,
  /// floats would ruin its shape.
  bool local_origin = false;
};

/// Triangles in world space, counter-clockwise from the front.
struct FlatMesh {
  /// No two vertices are equal, and each is used. A mesh without UVs has (0, 0).
  std::vector<float> vertices{};
  /// Three for each triangle.
  std::vector<std::uint32_t> indices{};
  std::size_t floats_per_vertex = 3;
  /// Those of loading, and one each if points or lines were left out or far positions rounded.
  std::vector<Diagnostic> warnings{};
  /// Where the positions' zero lies in the world. Zero without `FlatOptions::local_origin`.
  Vec3d origin{};

  [[nodiscard]] std::size_t vertex_count() const { return vertices.size() / floats_per_vertex; }
};

/// Loads the triangles that a model draws in its rest pose. No material or image is read. Safe on
/// any thread. Fails as `load` and `flatten` do, or with `empty_mesh` if there is no triangle.
[[nodiscard]] MESHKILN_API Result<FlatMesh> load_flat(const std::filesystem::path& path,
                                                      FlatLayout layout,
                                                      const FlatOptions& options = {});

/// The same from memory. `path` serves as it does for `load`.
[[nodiscard]] MESHKILN_API Result<FlatMesh> load_flat(Bytes bytes,
                                                      const std::filesystem::path& path,
                                                      FlatLayout layout,
                                                      const FlatOptions& options = {});

/// The same from a scene that is loaded already.
[[nodiscard]] MESHKILN_API Result<FlatMesh> to_flat(const Scene& scene, FlatLayout layout,
                                                    const FlatOptions& options = {});

}  // namespace meshkiln
