#pragma once

#include <optional>

#include "meshkiln/diagnostic.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

/// A warning if a triangle has no area and lies so far from its mesh's origin that floats are over
/// a centimetre apart. Only samples are looked at, unless they or the nodes are far.
[[nodiscard]] std::optional<Diagnostic> find_collapsed_triangles(const Scene& scene);

}  // namespace meshkiln
