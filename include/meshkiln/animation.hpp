#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/bytes.hpp"
#include "meshkiln/index.hpp"
#include "meshkiln/math.hpp"
#include "meshkiln/metadata.hpp"

namespace meshkiln {

/// A skinned vertex lands in the world at the weighted sum of `world(joint) * inverse_bind *
/// position`. The transform of the node that holds the mesh plays no part.
struct Skin {
  std::string name{};
  std::vector<NodeIndex> joints{};
  /// One for each joint.
  std::vector<Mat4> inverse_bind{};
  /// The top of the joint hierarchy, if the file names one.
  NodeIndex skeleton{};
  Metadata metadata{};
};

enum class Interpolation : std::uint8_t {
  step,
  /// Spherical for rotations.
  linear,
  /// Hermite. Each key holds an in tangent, a value and an out tangent; tangents are per second.
  cubic,
};

enum class ChannelTarget : std::uint8_t { translation, rotation, scale, weights, pointer };

/// The keys of one property.
struct Channel {
  /// None for a pointer.
  NodeIndex node{};
  ChannelTarget target = ChannelTarget::translation;
  Interpolation interpolation = Interpolation::linear;
  /// Seconds, never decreasing, at least one.
  Array<float> times{};
  /// `width()` floats for each key, or three times as many if cubic.
  Array<float> values{};
  /// Any other property, as KHR_animation_pointer names it. Its indices are this scene's.
  std::string pointer{};

  /// Floats in one value: 3, 4 for a rotation, or one for each morph.
  [[nodiscard]] std::size_t width() const {
    const std::size_t parts = times.size() * (interpolation == Interpolation::cubic ? 3 : 1);
    return parts == 0 ? 0 : values.size() / parts;
  }
};

struct MESHKILN_API Clip {
  std::string name{};
  std::vector<Channel> channels{};
  Metadata metadata{};
  /// Whether it is marked as looping, or as playing once.
  std::optional<bool> loop{};
  /// Empty, or a translation and perhaps a rotation, without nodes: how the whole scene has to move
  /// for a clip that plays in place. It is no longer than the channels.
  std::vector<Channel> root_motion{};
  /// The author's timeline: frames in a second, or zero if the file does not say, and the number of
  /// the frame at time zero.
  float frame_rate = 0;
  float first_frame = 0;
  /// Stands for the take and range that a renamed or cut clip came from. Empty for others.
  std::string origin{};

  /// The time of the last key, in seconds.
  [[nodiscard]] float duration() const;
};

/// Writes the channel's value at `time` into `out`, which holds `width()` floats. Outside its keys
/// a channel holds the first or last value. Rotations come out at unit length. Never allocates.
MESHKILN_API void sample(const Channel& channel, float time, std::span<float> out);

}  // namespace meshkiln
