#pragma once

#include <cstddef>
#include <cstdint>

#include "meshkiln/executor.hpp"
#include "meshkiln/steps.hpp"

namespace meshkiln::step {

struct Goal {
  float ratio = 1;
  /// In the units of the positions.
  float max_error = 0;
  bool lock_borders = false;
};

/// A surface of twice as many triangles or more is simplified in regions of about this size.
inline constexpr std::size_t region_triangles = 128'000;

/// Fewer triangles over the same vertices, or else the same ones. Vertices with equal positions
/// form a seam, which stays closed and is only shortened along itself.
[[nodiscard]] Lod simplify(const Array<std::uint32_t>& triangles, const Stream& positions,
                           Goal goal, const Executor& executor);

/// The simplifier's estimate can be a fifth of the truth where a thin part, such as an ear,
/// vanishes. This measures how far each vertex lies from the result, keeps that within the goal
/// too, and includes it in the error. A surface of more than one region keeps the estimate.
[[nodiscard]] Lod simplify_measured(const Array<std::uint32_t>& triangles, const Stream& positions,
                                    Goal goal, const Executor& executor);

/// A level that saves almost nothing is not worth its memory.
[[nodiscard]] bool is_worth_a_level(std::size_t before, std::size_t after, float ratio);

}  // namespace meshkiln::step
