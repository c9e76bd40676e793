#pragma once

// From curves on single numbers of a transform stack to keys of translation, rotation and scale.

#include <span>
#include <vector>

#include "formats/collada/curve.hpp"
#include "formats/collada/hierarchy.hpp"
#include "formats/collada/instances.hpp"

namespace meshkiln::collada {

/// A curve, and the numbers that it sets.
struct Track {
  Curve curve;
  /// Which step of a node's stack. Morph weights have none.
  std::size_t step = 0;
  /// The first number, and how many. The curve and the target both have that many.
  std::size_t first = 0;
  std::size_t count = 1;
};

struct Baked {
  /// Without their node. A value that stays at rest has no channel.
  std::vector<Channel> channels{};
  /// Whether a shear was lost, and whether keys lie further apart than the tolerance asks.
  bool shears = false;
  bool coarse = false;
};

/// `metres` is the length in the world of one unit of the node's translation.
[[nodiscard]] Result<Baked> bake_transform(const Prototype& node, std::span<const Track> tracks,
                                           double duration, double metres, const Limits& limits);

[[nodiscard]] Result<Baked> bake_weights(std::span<const Morph> morphs,
                                         std::span<const Track> tracks, double duration,
                                         const Limits& limits);

/// Adds a clip for each `<animation_clip>`, or else one for all animations. `unit` is in metres.
[[nodiscard]] Result<void> add_clips(const Hierarchy& hierarchy, const MorphUsers& morph_users,
                                     double unit, ReadContext& context, Scene& scene, Log& log);

}  // namespace meshkiln::collada
