#pragma once

// What the reader and the writer of compressed clips agree on. See docs/pack-format.md.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "meshkiln/runtime/animation.hpp"

namespace meshkiln::runtime {

enum class KeyForm : std::uint8_t {
  /// No translation, no rotation or a scale of one, throughout.
  identity,
  constant,
  /// A key at each of the clip's times.
  dense,
  /// Each key starts with the position of its time.
  sparse,
};

/// Codes are exact as floats.
inline constexpr unsigned most_code_bits = 24;
inline constexpr int step_exponent_bias = 127;
/// Zeros after the last key, so that any code can be read as part of eight bytes.
inline constexpr std::size_t key_padding = 8;

/// Four floats. `target` is a translation, a rotation or a scale.
[[nodiscard]] inline const float* identity_of(ChannelTarget target) {
  static constexpr std::array<std::array<float, 4>, 3> values{{{}, {0, 0, 0, 1}, {1, 1, 1, 0}}};
  return values[static_cast<std::size_t>(target)].data();
}

[[nodiscard]] constexpr unsigned time_bits_of(KeyForm form, std::size_t times) {
  return form == KeyForm::sparse ? static_cast<unsigned>(std::bit_width(times)) : 0;
}

/// A key takes a bit for every eight numbers at least, which bounds what `unpack` makes of a pack.
[[nodiscard]] inline std::uint64_t key_bits_of(unsigned time_bits,
                                               std::span<const std::uint8_t> bits) {
  std::uint64_t sum = time_bits;
  for (const std::uint8_t each : bits) sum += each;
  return std::max<std::uint64_t>(sum, (bits.size() + 7) / 8);
}

/// Fills the clip's `nodes` and `packed_channels`, which point into both arguments. `data` is
/// aligned for floats, and is not read. Returns false unless sampling is safe whatever it holds.
[[nodiscard]] bool read_packed_clip(std::span<const std::uint8_t> layout,
                                    std::span<const std::byte> data, ClipAsset& clip);

/// As for a `Channel`.
void apply_channel(const PackedChannel& channel, float time, Transform& transform);
/// The same for all channels of one clip. `nodes` has a position in `local`, or `none`, for each.
void apply_packed(std::span<const PackedChannel> channels, const std::uint32_t* nodes, float time,
                  std::span<Transform> local);

/// Calls `visit(channel, i)` for the plain channels and then the packed ones, counting on as
/// `BoundClip::nodes` does.
template <class Visit>
void for_each_channel(const ClipAsset& clip, const Visit& visit) {
  std::size_t i = 0;
  for (const Channel& channel : clip.channels) visit(channel, i++);
  for (const PackedChannel& channel : clip.packed_channels) visit(channel, i++);
}

}  // namespace meshkiln::runtime
