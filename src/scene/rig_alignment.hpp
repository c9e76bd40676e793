#pragma once

// What a clip's rig and another have in common, worked out from their rest poses.

#include <array>
#include <vector>

#include "scene/rig.hpp"
#include "scene/rig_geometry.hpp"

namespace meshkiln::rig {

/// From one world to the other: the way that the rigs face, and the ratio of their sizes.
struct Travel {
  Quat turn{};
  float scale = 1;

  [[nodiscard]] Vec3 operator()(Vec3 way) const { return rotate(turn, way) * scale; }
};

/// A joint of the clip's rig, and what ties it to the other.
struct Link {
  /// Its translation, rotation and scale, by `ChannelTarget`. Null where it has no keys.
  std::array<const Channel*, 3> channels{};
  /// The other rig's joint, or `absent`. The fields below hold only with one.
  std::uint32_t target = absent;
  /// The link of the nearest joint above the target that has one, or the root's.
  std::uint32_t anchor = 0;

  /// The target's rotation in its world is always `travel.turn * source's * axes`.
  Quat axes{};
  Travel travel{};
  /// The hips and what is above them keep their place in the world, and not their bone's length:
  /// the target is at `to_origin + travel(source - from_origin)`.
  bool roams = false;
  Vec3 from_origin{};
  Vec3 to_origin{};
  /// It is one skeleton in both rigs, so the source's rest pose adds nothing.
  bool ignores_rest = false;

  [[nodiscard]] const Channel* keys(ChannelTarget part) const {
    return channels[static_cast<std::size_t>(part)];
  }
  [[nodiscard]] bool is_animated() const { return channels != decltype(channels){}; }
};

/// Two rigs and their links.
struct Pairing {
  const Rig& from;
  const Rig& to;
  /// One for each of `from`.
  std::vector<Link> links{};
  /// Each joint at rest, in its world.
  std::vector<Frame> from_world{};
  std::vector<Frame> to_world{};
  /// That of the skeleton with the most joints.
  Travel travel{};
};

/// Whether a translation or a scale ever strays from `rest` by more than `share` of its length.
[[nodiscard]] bool strays(const Channel* channel, Vec3 rest, float share);

/// Given the links' channels and targets, fills in the rest. A skeleton that the clip does not
/// move loses its targets.
void align(Pairing& pairing);

}  // namespace meshkiln::rig
