#pragma once

// Finds what is valid, and yet renders wrong.

#include <cstdint>
#include <string>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/result.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

class Executor;

struct CheckOptions {
  /// The longest side of a believable scene lies between these, in metres.
  float min_size = 0.002f;
  float max_size = 1000;
  /// A lower ceiling for a scene with a skin, which is likely a character, and for one object in a
  /// file that states no unit. A scene that is spread flat or has many meshes is no object.
  float max_object_size = 100;
  /// Null means a thread for each core, and none for a small scene.
  const Executor* executor = nullptr;
  /// `Model::format`. An "stl" of over a tenth of `max_object_size` is taken for millimetres.
  std::string format{};
};

/// Returns warnings, none for a good model: `inward_winding`, `normals_oppose_winding`,
/// `degenerate_triangles`, `missing_uv_set` and `suspicious_size`. Takes about linear time.
///
/// Fails with `invalid_argument` if `min_size` is negative or above a ceiling.
[[nodiscard]] MESHKILN_API Result<std::vector<Diagnostic>> check_scene(
    const Scene& scene, const CheckOptions& options = {});

/// A closed mesh whose front faces look into it.
struct InwardWinding {
  static constexpr Code code = Code::inward_winding;
  MeshIndex mesh{};
  std::string name{};
  /// Negative, in the mesh's own space.
  double volume = 0;
};

/// Triangles whose normals all point out of their back.
struct NormalsOpposeWinding {
  static constexpr Code code = Code::normals_oppose_winding;
  MeshIndex mesh{};
  std::string name{};
  std::uint64_t opposed = 0;
  /// All of the mesh's.
  std::uint64_t triangles = 0;
};

/// More than 1 in 100 of a scene's triangles have no area.
struct DegenerateTriangles {
  static constexpr Code code = Code::degenerate_triangles;
  /// The mesh with the most of them.
  MeshIndex mesh{};
  std::string name{};
  /// Both count all meshes of the scene.
  std::uint64_t degenerate = 0;
  std::uint64_t triangles = 0;
};

struct SuspiciousSize {
  static constexpr Code code = Code::suspicious_size;
  /// The longest side of the world bounds, in metres.
  float size = 0;
  /// A factor that would make it believable, such as 0.001 for a model in millimetres.
  float suggested_scale = 1;
};

[[nodiscard]] MESHKILN_API Description describe(const InwardWinding& detail);
[[nodiscard]] MESHKILN_API Description describe(const NormalsOpposeWinding& detail);
[[nodiscard]] MESHKILN_API Description describe(const DegenerateTriangles& detail);
[[nodiscard]] MESHKILN_API Description describe(const SuspiciousSize& detail);

}  // namespace meshkiln
