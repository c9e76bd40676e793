#pragma once

// What is valid in any format, yet goes wrong in a renderer.

#include <cstddef>
#include <vector>

#include "meshkiln/scene.hpp"

namespace meshkiln {

/// The most joints that 8-bit joint numbers reach.
inline constexpr std::size_t usual_joint_limit = 256;

/// A `missing_uv_set` for each slot that samples a set which its triangles lack.
[[nodiscard]] std::vector<Diagnostic> find_missing_uv_sets(const Scene& scene);

/// Those, and `transmission_with_blend`, `too_many_joints`, `unnamed_joint` and `empty_scene`.
[[nodiscard]] std::vector<Diagnostic> find_hazards(const Scene& scene,
                                                   std::size_t max_joints = usual_joint_limit);

}  // namespace meshkiln
