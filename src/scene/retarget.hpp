#pragma once

// Rewrites a clip's keys for another rig. docs/retargeting.md gives the rules.

#include <span>
#include <string_view>
#include <vector>

#include "scene/rig.hpp"

namespace meshkiln::rig {

struct Retargeted {
  /// Each still names its joint of the clip's rig.
  std::vector<Channel> channels{};
  /// The other rig's joint for each of the clip's, or `absent`.
  std::vector<std::uint32_t> targets{};
  /// The animated joints that have no target, or one with another number of morphs.
  std::vector<std::uint32_t> missing{};
  /// False if the channels that found a target suit it as they were.
  bool changed = false;
  /// The root motion, which goes as the hips would have.
  std::vector<Channel> root_motion{};
};

/// `channels` name joints of `from`; pointers are left out. No channels come back if none found a
/// target. Fails as `match_joints` does, or with `non_finite_value` if a key overflows.
[[nodiscard]] Result<Retargeted> retarget(std::span<const Channel> channels,
                                          std::span<const Channel> root_motion, const Rig& from,
                                          const Rig& to, const BindOptions& options);

/// The error for a clip that moves nothing. `example` is one of its joints, or empty.
[[nodiscard]] Diagnostic nothing_bound(std::string_view clip, std::string_view example);

}  // namespace meshkiln::rig
