#include <algorithm>
#include <span>
#include <vector>

#include "core/budget.hpp"
#include "core/number.hpp"
#include "steps/clip_keys.hpp"

namespace meshkiln::step {
namespace {

/// Appends a key that lies on the cubic between key `next` and the one before. Its tangents are the
/// slope there, so both halves keep their shape. A rotation is not normalized, which would bend it.
void append_cubic_key(const Channel& channel, std::size_t next, float time,
                      std::vector<float>& values) {
  const std::size_t width = channel.width();
  const double seconds = double{channel.times[next]} - channel.times[next - 1];
  const double t = (double{time} - channel.times[next - 1]) / seconds;
  const float* from = &channel.values[(3 * next - 2) * width];
  const std::size_t first = values.size();
  values.resize(first + 3 * width);
  for (std::size_t c = 0; c < width; ++c) {
    const double leaving = from[width + c];
    const double arriving = from[2 * width + c];
    const double rise = double{from[3 * width + c]} - from[c];
    values[first + width + c] =
        to_float(from[c] + t * t * (3 - 2 * t) * rise +
                 seconds * t * (t - 1) * ((t - 1) * leaving + t * arriving));
    values[first + c] = values[first + 2 * width + c] =
        to_float(6 * t * (1 - t) * rise / seconds + (t - 1) * (3 * t - 1) * leaving +
                 t * (3 * t - 2) * arriving);
  }
}

void append_sampled_key(const Channel& channel, float time, std::vector<float>& values) {
  values.resize(values.size() + channel.width());
  sample(channel, time, std::span(values).last(channel.width()));
}

Channel cut_channel(const Channel& channel, float start, float end) {
  const Array<float>& old = channel.times;
  const auto key_after = [&](float time) {
    return static_cast<std::size_t>(std::upper_bound(old.begin(), old.end(), time) - old.begin());
  };
  const std::size_t first = key_after(start);
  const std::size_t last = key_after(end);
  const std::size_t stride = channel.values.size() / old.size();
  reserve_memory((last - first + 2) * (stride + 1) * sizeof(float));

  Channel cut = channel;
  std::vector<float> times;
  std::vector<float> values;
  const auto split = [&](std::size_t next, float time) {
    times.push_back(time - start);
    if (cut.interpolation == Interpolation::cubic) {
      append_cubic_key(channel, next, time, values);
    } else {
      append_sampled_key(channel, time, values);
    }
  };
  if (first == old.size() || old.front() >= end || start == end) {
    // It holds one value, or jumps at the very end.
    cut.interpolation = Interpolation::step;
    split(first, start);
    if (start < end) split(last, end);
  } else {
    if (first > 0) split(first, start);
    for (std::size_t key = first; key < last; ++key) times.push_back(old[key] - start);
    values.insert(values.end(), channel.values.begin() + first * stride,
                  channel.values.begin() + last * stride);
    if (last < old.size() && old[last - 1] < end) split(last, end);
  }
  cut.times = Array<float>(std::move(times));
  cut.values = Array<float>(std::move(values));
  return cut;
}

}  // namespace

Clip cut_clip(const Clip& take, float start, float end) {
  Clip clip = take;
  clip.first_frame += start * clip.frame_rate;
  for (std::vector<Channel>* channels : {&clip.channels, &clip.root_motion}) {
    for (Channel& channel : *channels) {
      checkpoint();
      channel = cut_channel(channel, start, end);
    }
  }
  return clip;
}

}  // namespace meshkiln::step
