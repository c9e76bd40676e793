#pragma once

#include "meshkiln/scene.hpp"

namespace meshkiln::bench {

/// The largest errors, all in the world.
struct Difference {
  /// Of a vertex at rest, in metres.
  double position = 0;
  double normal_degrees = 0;
  /// As the material's first texture sees it.
  double uv = 0;
  /// Of a vertex or a named node, over some hundred moments of the clips, in metres.
  double pose = 0;
};

/// Compares each vertex of `copy` with the most similar of those near it in `source`, so neither
/// their order nor the way that they are stored matters. Clips are matched by name; the copy rests
/// during one that it lacks.
[[nodiscard]] Difference difference_of(const Scene& source, const Scene& copy);

}  // namespace meshkiln::bench
