#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "meshkiln/animation.hpp"
#include "meshkiln/api.hpp"

namespace meshkiln::runtime {

/// The keys of one property of a compressed clip. It points into the clip, which must outlive it.
struct PackedChannel {
  /// A position in the clip's nodes.
  NodeIndex node{};
  /// Never a pointer.
  ChannelTarget target = ChannelTarget::translation;
  Interpolation interpolation = Interpolation::linear;

  /// Floats in one value, as for a `Channel`.
  [[nodiscard]] std::size_t width() const { return components; }

  // The rest is for `sample`. docs/pack-format.md gives its meaning.
  std::uint8_t time_bits = 0;
  std::uint32_t components = 0;
  std::uint32_t key_count = 0;
  std::uint32_t key_bits = 0;
  float step = 0;
  std::span<const float> times{};
  const float* lowest = nullptr;
  const std::uint8_t* bits = nullptr;
  const std::byte* keys = nullptr;
};

/// As for a `Channel`. It reads two keys where they lie, and never allocates.
MESHKILN_API void sample(const PackedChannel& channel, float time, std::span<float> out);

/// The same keys as floats, which need nothing of the clip.
[[nodiscard]] MESHKILN_API Channel unpack(const PackedChannel& channel);

}  // namespace meshkiln::runtime
