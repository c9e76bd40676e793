#pragma once

// What `edit_clips` does to keys.

#include "meshkiln/clip_steps.hpp"

namespace meshkiln::step {

/// The part of `take` between two times, moved to start at zero. 0 <= start <= end <= duration.
[[nodiscard]] Clip cut_clip(const Clip& take, float start, float end);

/// Of the nodes that `take` moves, or else turns, or else animates, the one with the most below it.
/// None if it animates no node's place.
[[nodiscard]] NodeIndex find_root_joint(const Scene& scene, const Clip& take);

/// Holds `joint` where `take` starts, in `clip`, which is `take` or a cut of it. The edit says
/// which parts of its motion go, and whether to `Clip::root_motion`.
[[nodiscard]] Result<void> remove_root_motion(const Scene& scene, const Clip& take, NodeIndex joint,
                                              const ClipEdit& edit, Clip& clip);

}  // namespace meshkiln::step
