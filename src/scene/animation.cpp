#include "meshkiln/animation.hpp"

#include <algorithm>
#include <array>
#include <cassert>

#include "scene/deform.hpp"

namespace meshkiln {
namespace {

Quat quat_at(const float* values) { return {values[0], values[1], values[2], values[3]}; }

void store(Quat q, std::span<float> out) {
  out[0] = q.x;
  out[1] = q.y;
  out[2] = q.z;
  out[3] = q.w;
}

/// `from` and `to` point at the values of two keys, which lie between their tangents.
void hermite(const float* from, const float* to, float t, float seconds, std::span<float> out) {
  const float* leaving = from + out.size();
  const float* arriving = to - out.size();
  const float blend = t * t * (3 - 2 * t);
  for (std::size_t c = 0; c < out.size(); ++c) {
    out[c] = (1 - blend) * from[c] + blend * to[c] +
             seconds * t * (t - 1) * ((t - 1) * leaving[c] + t * arriving[c]);
  }
}

}  // namespace

float Clip::duration() const {
  float last = 0;
  for (const Channel& channel : channels) last = std::max(last, channel.times.back());
  return last;
}

void sample(const Channel& channel, float time, std::span<float> out) {
  assert(out.size() == channel.width());
  const bool cubic = channel.interpolation == Interpolation::cubic;
  const bool rotation = channel.target == ChannelTarget::rotation;
  const auto value_of = [&](std::size_t key) {
    return channel.values.data() + (cubic ? 3 * key + 1 : key) * out.size();
  };

  const Array<float>& times = channel.times;
  const auto next =
      static_cast<std::size_t>(std::upper_bound(times.begin(), times.end(), time) - times.begin());
  const float* from = value_of(next == 0 ? 0 : next - 1);
  if (next == 0 || next == times.size() || channel.interpolation == Interpolation::step) {
    std::copy_n(from, out.size(), out.begin());
  } else {
    const float* to = value_of(next);
    const float seconds = times[next] - times[next - 1];
    const float t = (time - times[next - 1]) / seconds;
    if (cubic) {
      hermite(from, to, t, seconds, out);
    } else if (rotation) {
      return store(slerp(quat_at(from), quat_at(to), t), out);
    } else {
      for (std::size_t c = 0; c < out.size(); ++c) out[c] = from[c] + t * (to[c] - from[c]);
    }
  }
  if (rotation) store(normalize(quat_at(out.data())), out);
}

void apply_channel(const Channel& channel, float time, Transform& transform) {
  std::array<float, 4> value{};
  sample(channel, time, std::span(value).first(channel.width()));
  const auto [x, y, z, w] = value;
  if (channel.target == ChannelTarget::translation) transform.translation = {x, y, z};
  if (channel.target == ChannelTarget::rotation) transform.rotation = {x, y, z, w};
  if (channel.target == ChannelTarget::scale) transform.scale = {x, y, z};
}

}  // namespace meshkiln
