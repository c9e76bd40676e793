#pragma once

// What `edit_clips` does to keys.

#include "meshkiln/clip_steps.hpp"

namespace meshkiln::step {

/// The part of `take` between two times, moved to start at zero. 0 <= start <= end <= duration.
[[nodiscard]] Clip cut_clip(const Clip& take, float start, float end);

/// The hips, as a rule: the highest node that `take` moves or turns, or the top joint of its
/// skeleton if that node does not travel. None if it animates no node's place.
[[nodiscard]] NodeIndex find_root_joint(const Scene& scene, const Clip& take);

/// Holds `joint` where `take` starts, in `clip`, which is `take` or a cut of it. The edit says
/// which parts of its motion go, and whether to `Clip::root_motion`.
[[nodiscard]] Result<void> remove_root_motion(const Scene& scene, const Clip& take, NodeIndex joint,
                                              const ClipEdit& edit, Clip& clip);

}  // namespace meshkiln::step
