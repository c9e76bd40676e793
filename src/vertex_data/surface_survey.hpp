#pragma once

// The measurements behind the checks of a mesh's triangles.

#include <cstdint>

#include "meshkiln/executor.hpp"
#include "meshkiln/mesh.hpp"

namespace meshkiln {

struct SurfaceSurvey {
  std::uint64_t triangles = 0;
  std::uint64_t degenerate = 0;
  /// Triangles whose three normals all point well out of their back.
  std::uint64_t opposed = 0;
  double area = 0;
  double opposed_area = 0;
  /// Negative if wound inward. It means something only for a closed surface.
  double volume = 0;
  Bounds bounds{};
};

/// Of the triangles of all the mesh's primitives, in one pass.
[[nodiscard]] SurfaceSurvey survey_surface(const Mesh& mesh, const Executor& executor);

/// Whether every edge is also walked the other way, whatever seams and materials split it.
/// `bounds` are the survey's.
[[nodiscard]] bool is_closed(const Mesh& mesh, const Bounds& bounds, const Executor& executor);

}  // namespace meshkiln
