#pragma once

#include <cstdint>
#include <span>

#include "meshkiln/math.hpp"

namespace meshkiln::step {

/// On a curved surface, the simplifier leaves thin triangles that stand on edge or lean over. This
/// flips an edge of each one that is 60 degrees or more off the faces that `full` has at one of
/// its corners, where that cures it. Only edges whose two triangles share their vertices are
/// flipped, so borders and seams stay.
void flip_slivers(std::span<std::uint32_t> simplified, std::span<const std::uint32_t> full,
                  std::span<const Vec3> positions);

}  // namespace meshkiln::step
