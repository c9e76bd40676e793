#pragma once

// Cameras and lights that follow a target. They are turned in the finished scene, where every way
// to inherit and every layer of a clip has become a plain transform.

#include <cstdint>
#include <vector>

#include "formats/fbx/import.hpp"

namespace meshkiln::fbx {

struct Aim {
  NodeIndex node;
  NodeIndex target;
  /// The node that its top points at, or none for the world's up.
  NodeIndex up;
  /// Radians, clockwise as the camera sees it.
  double roll = 0;
};

/// Turns each node to its target at rest. The result is in the order in which to turn them.
[[nodiscard]] std::vector<Aim> aim_at_rest(Import& import);

/// Replaces the rotation channels of these nodes in every clip. `keys` is the file's count so far.
[[nodiscard]] Result<void> aim_in_clips(Import& import, const std::vector<Aim>& aims,
                                        std::uint64_t keys);

}  // namespace meshkiln::fbx
