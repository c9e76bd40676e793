#include "formats/gltf/read/morph_channels.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/budget.hpp"
#include "core/buffer.hpp"

namespace meshkiln::gltf::read {
namespace {

/// The times of all keys. Where a curve jumps and `joined` does not step, the moment before too.
std::vector<float> joined_times(const MorphChannels& channels, Interpolation joined) {
  std::vector<float> times;
  for (const auto& [morph, channel] : channels) {
    count_derived(channel.times.size() * sizeof(float));
    reserve_memory(2 * channel.times.size() * sizeof(float));
    const bool steps = channel.interpolation == Interpolation::step;
    float previous = -INFINITY;
    for (const float time : channel.times) {
      if (joined != Interpolation::step && (steps || time == previous) && time > channel.times[0]) {
        times.push_back(std::nextafter(time, -INFINITY));
      }
      times.push_back(previous = time);
    }
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

/// Per second, at `time` on the stretch that ends at the key `next`.
float slope_towards(const Channel& channel, const float* next, float time) {
  const auto key = static_cast<std::size_t>(next - channel.times.data());
  if (key == 0 || key == channel.times.size() || channel.interpolation == Interpolation::step) {
    return 0;
  }
  const Array<float>& values = channel.values;
  const float seconds = next[0] - next[-1];
  if (channel.interpolation == Interpolation::linear) {
    return (values[key] - values[key - 1]) / seconds;
  }
  const float t = (time - next[-1]) / seconds;
  return 6 * t * (1 - t) * (values[3 * key + 1] - values[3 * key - 2]) / seconds +
         (1 - t) * (1 - 3 * t) * values[3 * key - 1] + t * (3 * t - 2) * values[3 * key];
}

/// Writes the value at `time` or, for a spline, its in tangent, value and out tangent, `stride`
/// apart.
void write_morph_key(const Channel& channel, float time, bool as_spline, float* out,
                     std::size_t stride) {
  // Finite keys can still overflow.
  const auto finite = [](float number) { return std::isfinite(number) ? number : 0; };
  float value = 0;
  sample(channel, time, {&value, 1});
  out[as_spline ? stride : 0] = finite(value);
  if (!as_spline) return;
  const float* const first = channel.times.data();
  const auto [before, after] = std::equal_range(first, first + channel.times.size(), time);
  out[0] = finite(slope_towards(channel, before, time));
  out[2 * stride] = finite(slope_towards(channel, after, time));
}

}  // namespace

Channel join_morph_channels(const Scene& scene, NodeIndex node, const MorphChannels& channels) {
  // Each interpolation can follow those that are declared before it.
  Interpolation joined = Interpolation::step;
  for (const auto& [morph, channel] : channels) joined = std::max(joined, channel.interpolation);
  std::vector<float> times = joined_times(channels, joined);

  const std::vector<Morph>& morphs = scene[scene[node].mesh].morphs;
  const std::vector<float>& own_weights = scene[node].morph_weights;
  const bool is_spline = joined == Interpolation::cubic;
  const std::size_t key_size = morphs.size() * (is_spline ? 3 : 1);
  count_decoded(times.size(), key_size * sizeof(float));
  Buffer<float> values(times.size() * key_size, 0);
  Poller poller(1 << 14);
  for (std::size_t key = 0; key < times.size(); ++key) {
    poller.add(morphs.size());
    float* const out = &values[key * key_size];
    for (std::size_t i = 0; i < morphs.size(); ++i) {
      out[(is_spline ? morphs.size() : 0) + i] =
          own_weights.empty() ? morphs[i].weight : own_weights[i];
    }
    for (const auto& [morph, channel] : channels) {
      write_morph_key(channel, times[key], is_spline, out + morph, morphs.size());
    }
  }
  return {.node = node,
          .target = ChannelTarget::weights,
          .interpolation = joined,
          .times = Array<float>(std::move(times)),
          .values = std::move(values).share()};
}

}  // namespace meshkiln::gltf::read
