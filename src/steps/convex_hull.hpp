#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "steps/node_surface.hpp"

namespace meshkiln::step {

inline constexpr std::uint32_t most_hull_vertices = 4096;

/// A closed hull, wound outward, over at most `max_vertices` of the points: the outermost are taken
/// first. Empty if the points enclose no volume.
[[nodiscard]] std::optional<Shell> convex_hull(std::span<const Vec3> points,
                                               std::uint32_t max_vertices);

}  // namespace meshkiln::step
