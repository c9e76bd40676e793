#include "meshkiln/runtime/packed_channel.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstring>
#include <vector>

#include "runtime/arc.hpp"
#include "runtime/packed_clip.hpp"

namespace meshkiln::runtime {
namespace {

inline std::uint32_t code_at(const std::byte* keys, std::uint64_t bit, unsigned count) {
  std::uint64_t word = 0;
  std::memcpy(&word, keys + bit / 8, sizeof word);
  return static_cast<std::uint32_t>(word >> bit % 8 & ((std::uint64_t{1} << count) - 1));
}

/// Reads the numbers of one key in turn.
class KeyNumbers {
 public:
  KeyNumbers(const PackedChannel& channel, std::uint64_t key)
      : channel_(channel), bit_(key * channel.key_bits + channel.time_bits) {}

  float next() {
    const unsigned bits = channel_.bits[column_];
    const auto code = static_cast<std::int32_t>(code_at(channel_.keys, bit_, bits));
    bit_ += bits;
    return channel_.lowest[column_++] + static_cast<float>(code) * channel_.step;
  }
  // The members of a braced list are evaluated in order.
  Vec3 vector() { return {next(), next(), next()}; }
  Quat rotation() { return unit_quat({next(), next(), next(), next()}); }

 private:
  const PackedChannel& channel_;
  std::uint64_t bit_;
  std::size_t column_ = 0;
};

/// The position of a key's time among the clip's. In a damaged pack it may lie past them.
inline std::size_t frame_of(const PackedChannel& channel, std::size_t key) {
  if (channel.time_bits == 0) return key;
  return code_at(channel.keys, std::uint64_t{key} * channel.key_bits, channel.time_bits);
}

inline float time_of_key(const PackedChannel& channel, std::size_t key) {
  return channel.times[std::min(frame_of(channel, key), channel.times.size() - 1)];
}

/// A time, and how many of the clip's times are not later.
struct Moment {
  Moment(std::span<const float> times, float at)
      : time(at),
        frames(static_cast<std::size_t>(std::upper_bound(times.begin(), times.end(), at) -
                                        times.begin())) {}
  float time;
  std::size_t frames;
};

/// The keys around a moment. They are the same where a value is held.
struct KeyPair {
  std::size_t from = 0;
  std::size_t to = 0;
  float share = 0;
  float seconds = 0;
};

inline KeyPair keys_around(const PackedChannel& channel, Moment moment) {
  std::size_t from = moment.frames == 0 ? 0 : moment.frames - 1;
  if (channel.time_bits != 0) {
    from = 0;
    // Without a branch on the keys, which would be mispredicted half of the time.
    for (std::size_t left = channel.key_count; left > 1; left -= left / 2) {
      from += frame_of(channel, from + left / 2) < moment.frames ? left / 2 : 0;
    }
  }
  if (from + 1 == channel.key_count || channel.interpolation == Interpolation::step) {
    return {from, from};
  }
  const float start = time_of_key(channel, from);
  if (!(moment.time > start)) return {from, from};
  const float seconds = time_of_key(channel, from + 1) - start;
  return {from, from + 1, (moment.time - start) / seconds, seconds};
}

/// Adds a key's in tangent, value and out tangent, each times its factor.
void add_cubic_key(KeyNumbers numbers, const std::array<float, 3>& factors, std::span<float> out) {
  for (const float factor : factors) {
    for (float& value : out) value += factor * numbers.next();
  }
}

void sample_cubic(const PackedChannel& channel, const KeyPair& pair, std::span<float> out) {
  const float t = pair.share;
  const float blend = t * t * (3 - 2 * t);
  const float bend = pair.seconds * t * (t - 1);
  std::ranges::fill(out, 0.0f);
  add_cubic_key({channel, pair.from}, {0, 1 - blend, bend * (t - 1)}, out);
  add_cubic_key({channel, pair.to}, {bend * t, blend, 0}, out);
}

inline Vec3 vector_at(const PackedChannel& channel, Moment moment) {
  if (channel.key_count == 1) return {channel.lowest[0], channel.lowest[1], channel.lowest[2]};
  const KeyPair pair = keys_around(channel, moment);
  if (channel.interpolation == Interpolation::cubic) {
    std::array<float, 3> value{};
    sample_cubic(channel, pair, value);
    return {value[0], value[1], value[2]};
  }
  const Vec3 from = KeyNumbers(channel, pair.from).vector();
  return from + (KeyNumbers(channel, pair.to).vector() - from) * pair.share;
}

inline Quat rotation_at(const PackedChannel& channel, Moment moment) {
  const float* constant = channel.lowest;
  if (channel.key_count == 1) return {constant[0], constant[1], constant[2], constant[3]};
  const KeyPair pair = keys_around(channel, moment);
  if (channel.interpolation == Interpolation::cubic) {
    std::array<float, 4> value{};
    sample_cubic(channel, pair, value);
    return unit_quat({value[0], value[1], value[2], value[3]});
  }
  const Quat from = KeyNumbers(channel, pair.from).rotation();
  if (pair.from == pair.to) return from;
  return along_arc(from, KeyNumbers(channel, pair.to).rotation(), pair.share);
}

inline void apply_at(const PackedChannel& channel, Moment moment, Transform& transform) {
  if (channel.target == ChannelTarget::rotation) {
    transform.rotation = rotation_at(channel, moment);
  } else if (channel.target != ChannelTarget::weights) {
    const bool scales = channel.target == ChannelTarget::scale;
    (scales ? transform.scale : transform.translation) = vector_at(channel, moment);
  }
}

}  // namespace

void sample(const PackedChannel& channel, float time, std::span<float> out) {
  assert(out.size() == channel.width());
  const Moment moment(channel.times, time);
  if (channel.key_count == 1) {
    std::copy_n(channel.lowest, out.size(), out.begin());
  } else if (channel.target == ChannelTarget::rotation) {
    const auto [x, y, z, w] = rotation_at(channel, moment);
    std::ranges::copy(std::array{x, y, z, w}, out.begin());
  } else if (const KeyPair pair = keys_around(channel, moment);
             channel.interpolation == Interpolation::cubic) {
    sample_cubic(channel, pair, out);
  } else {
    KeyNumbers from(channel, pair.from);
    KeyNumbers to(channel, pair.to);
    for (float& value : out) {
      value = from.next();
      value += (to.next() - value) * pair.share;
    }
  }
}

void apply_channel(const PackedChannel& channel, float time, Transform& transform) {
  apply_at(channel, {channel.times, time}, transform);
}

void apply_packed(std::span<const PackedChannel> channels, const std::uint32_t* nodes, float time,
                  std::span<Transform> local) {
  if (channels.empty()) return;
  const Moment moment(channels.front().times, time);
  for (std::size_t i = 0; i < channels.size(); ++i) {
    if (nodes[i] != none) apply_at(channels[i], moment, local[nodes[i]]);
  }
}

Channel unpack(const PackedChannel& channel) {
  const bool cubic = channel.interpolation == Interpolation::cubic;
  std::vector<float> times;
  std::vector<float> values;
  if (channel.key_count == 1) {
    times = {0};
    values.assign(channel.lowest, channel.lowest + channel.width());
  }
  for (std::size_t key = times.size(); key < channel.key_count; ++key) {
    times.push_back(time_of_key(channel, key));
    KeyNumbers numbers(channel, key);
    if (channel.target == ChannelTarget::rotation && !cubic) {
      const auto [x, y, z, w] = numbers.rotation();
      values.insert(values.end(), {x, y, z, w});
      continue;
    }
    for (std::size_t i = 0; i < channel.width() * (cubic ? 3 : 1); ++i) {
      values.push_back(numbers.next());
    }
  }
  return {.node = channel.node,
          .target = channel.target,
          .interpolation = channel.interpolation,
          .times = Array<float>(std::move(times)),
          .values = Array<float>(std::move(values))};
}

}  // namespace meshkiln::runtime
