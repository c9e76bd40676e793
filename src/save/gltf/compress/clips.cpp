#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/parallel.hpp"
#include "save/gltf/compress/parts.hpp"
#include "scene/samples.hpp"

namespace meshkiln::gltf {
namespace {

/// A channel on its way into the file.
struct Track {
  Channel* channel = nullptr;
  /// The grid of its numbers. For a rotation, about the angle between two that can be stored.
  double grid = 0;
  std::uint32_t rotation_bits = 0;
  /// Whether it only ever gives the node's own value.
  bool rests = false;
  Stream packed{};
};

std::size_t parts_of_key(const Channel& channel) {
  return channel.interpolation == Interpolation::cubic ? 3 : 1;
}

const float* value_of_key(const Channel& channel, std::size_t key) {
  const std::size_t parts = parts_of_key(channel);
  return &channel.values[(key * parts + parts / 2) * channel.width()];
}

/// The smallest and the largest of the keys' largest components.
std::pair<double, double> magnitudes_of(const Channel& channel) {
  double least = std::numeric_limits<double>::infinity();
  double most = 0;
  for (std::size_t key = 0; key < channel.times.size(); ++key) {
    const float* v = value_of_key(channel, key);
    const double size = std::max({std::abs(v[0]), std::abs(v[1]), std::abs(v[2])});
    least = std::min(least, size);
    most = std::max(most, size);
  }
  return {least, most};
}

void choose_precision(Track& track, const Extents::OfNode& node, std::uint32_t bits) {
  const Channel& channel = *track.channel;
  const double share = std::ldexp(1.0, -static_cast<int>(bits + 3));
  if (channel.target == ChannelTarget::rotation) {
    // An error counts for more in a joint that carries much of its rig.
    const std::uint32_t more = node.aims ? 4 : (node.reach > node.rig_reach / 2 ? 1 : 0);
    track.rotation_bits = std::min(bits + more, 16U);
    track.grid = std::ldexp(1.0, 1 - static_cast<int>(track.rotation_bits));
  } else if (channel.target == ChannelTarget::translation) {
    const double way = magnitudes_of(channel).second;
    const double rig = node.rig_reach / node.parent_scale;
    track.grid = grid_within(share * (rig > 0 ? std::clamp(way, rig / 32, rig) : way));
    if (node.aims) track.grid /= 16;
  } else if (channel.target == ChannelTarget::scale) {
    const auto [least, most] = magnitudes_of(channel);
    // A quarter more, so that scales just below and above 1 get the same grid.
    track.grid = grid_within(share * 1.25 * std::max(least, most / 64));
  } else {
    track.grid = share * 64;
  }
}

std::vector<double> rest_value(const Scene& scene, const Channel& channel) {
  const Node& node = scene[channel.node];
  const auto& [t, r, s] = node.transform;
  if (channel.target == ChannelTarget::translation) return {t.x, t.y, t.z};
  if (channel.target == ChannelTarget::scale) return {s.x, s.y, s.z};
  if (channel.target == ChannelTarget::rotation) return {r.x, r.y, r.z, r.w};
  std::vector<double> weights(node.morph_weights.begin(), node.morph_weights.end());
  if (!weights.empty()) return weights;
  for (const Morph& morph : scene[node.mesh].morphs) weights.push_back(morph.weight);
  return weights;
}

/// Whether a spline stays as near to the lines between its keys as `tolerance`, and may rest there.
bool has_flat_tangents(const Channel& channel, double tolerance) {
  const std::size_t width = channel.width();
  const double duration = channel.times.back() - channel.times.front();
  for (std::size_t i = 0; parts_of_key(channel) == 3 && i < channel.values.size(); ++i) {
    if (i / width % 3 != 1 && std::abs(channel.values[i]) * duration > tolerance) return false;
  }
  return true;
}

void set_keys(Channel& channel, Keys keys) {
  channel.times = Array<float>(std::move(keys.times));
  channel.values = Array<float>(std::move(keys.values));
  channel.interpolation = keys.interpolation;
}

/// The first and the last key, and those that differ from the one before.
Keys changing_steps(const Channel& channel) {
  Keys keys{.times = {}, .values = {}, .interpolation = Interpolation::step};
  const std::size_t width = channel.width();
  for (std::size_t key = 0; key < channel.times.size(); ++key) {
    const float* value = value_of_key(channel, key);
    const bool is_inner = key != 0 && key + 1 != channel.times.size();
    if (is_inner && std::equal(value, value + width, value - width)) continue;
    keys.times.push_back(channel.times[key]);
    keys.values.insert(keys.values.end(), value, value + width);
  }
  return keys;
}

void remove_redundant_keys(const Scene& scene, Track& track) {
  Channel& channel = *track.channel;
  const std::size_t count = channel.times.size();
  const std::size_t width = channel.width();
  reserve_memory(channel.values.size() * sizeof(float));
  const auto working_memory = count_memory(count * (width + 2) * sizeof(double));
  const bool turns = channel.target == ChannelTarget::rotation;
  const Signal signal{.width = width,
                      .metric = turns ? Metric::rotation : Metric::absolute,
                      .tolerance = track.grid};
  Samples samples{width, {channel.times.begin(), channel.times.end()}};
  for (std::size_t key = 0; key < count; ++key) {
    const float* value = value_of_key(channel, key);
    samples.values.insert(samples.values.end(), value, value + width);
  }
  const auto stays_near = [&](const double* value) {
    for (std::size_t key = 0; key < count; ++key) {
      if (distance(signal, value, samples[key]) > track.grid / 4) return false;
    }
    return has_flat_tangents(channel, track.grid / 4);
  };

  track.rests = stays_near(rest_value(scene, channel).data());
  if (track.rests || stays_near(samples[0])) {
    const float* value = value_of_key(channel, 0);
    return set_keys(channel, {{channel.times.front()}, {value, value + width}});
  }
  if (channel.interpolation == Interpolation::cubic) return;
  Keys keys = channel.interpolation == Interpolation::step ? changing_steps(channel)
                                                           : thin_out(signal, samples);
  // Fewer keys need times of their own, which can cost more than they save.
  const std::size_t kept = keys.times.size();
  const bool pays = kept * 4 <= count || kept * 2 + 24 <= count || kept == 2;
  if (pays && kept > 1 && keys.interpolation == channel.interpolation) {
    set_keys(channel, std::move(keys));
  }
}

void pack_rotations(Track& track) {
  Channel& channel = *track.channel;
  const std::size_t count = channel.times.size();
  Buffer<float> values(count * 4);
  for (std::size_t i = 0; i < values.size(); i += 4) {
    const float* v = &channel.values[i];
    const Quat unit = normalize(Quat{v[0], v[1], v[2], v[3]});
    std::ranges::copy(std::array{unit.x, unit.y, unit.z, unit.w}, &values[i]);
  }
  // More bits cost little where there are few keys, and there an error lasts.
  const std::uint32_t bits = std::min(track.rotation_bits + (count <= 2 ? 2 : 0), 16U);
  Buffer<std::int16_t> packed(count * 4);
  meshopt_encodeFilterQuat(packed.data(), count, 8, static_cast<int>(bits), values.data());
  Buffer<std::int16_t> decoded(count * 4);
  std::ranges::copy(packed, decoded.begin());
  meshopt_decodeFilterQuat(decoded.data(), count, 8);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<float>(decoded[i]) / 32767;
  channel.values = std::move(values).share();
  track.packed = {std::move(packed).share().bytes(), {ComponentType::i16, 4, true}, count, 8};
}

void round_keys(Track& track) {
  Channel& channel = *track.channel;
  const bool turns = channel.target == ChannelTarget::rotation;
  // The filter takes unit quaternions and may change their sign, which a spline does not survive.
  if (turns && channel.interpolation != Interpolation::cubic) return pack_rotations(track);
  Buffer<float> values(channel.values.size());
  std::ranges::transform(channel.values, values.begin(), [&](float value) {
    return snap(value, turns ? track.grid / 4 : track.grid);
  });
  channel.values = std::move(values).share();
}

/// A clip's first and last time.
using Span = std::pair<float, float>;

Span span_of(const Clip& clip) {
  Span span{std::numeric_limits<float>::max(), clip.duration()};
  for (const Channel& channel : clip.channels) {
    span.first = std::min(span.first, channel.times.front());
  }
  return span;
}

/// Drops the channels that rest, but keeps the clip as long as it was. `tracks` are its own.
void drop_resting(Clip& clip, Span span, std::span<Track> tracks) {
  std::vector<bool> is_dropped(clip.channels.size());
  Channel* constant = nullptr;
  for (const Track& track : tracks) {
    is_dropped[static_cast<std::size_t>(track.channel - clip.channels.data())] = track.rests;
    if (track.channel->times.size() == 1 && (constant == nullptr || !track.rests)) {
      constant = track.channel;
    }
  }
  Clip kept;
  for (std::size_t i = 0; i < clip.channels.size(); ++i) {
    if (!is_dropped[i]) kept.channels.push_back(clip.channels[i]);
  }
  if (constant != nullptr && span_of(kept) != span) {
    std::erase_if(kept.channels, [&](const Channel& channel) {
      return channel.node == constant->node && channel.target == constant->target;
    });
    Keys ends{{span.first}, {constant->values.begin(), constant->values.end()}};
    if (span.second != span.first) {
      ends.times.push_back(span.second);
      ends.values.insert(ends.values.end(), constant->values.begin(), constant->values.end());
    }
    set_keys(*constant, std::move(ends));
    kept.channels.push_back(*constant);
  }
  clip.channels = std::move(kept.channels);
}

/// One for each channel but the pointers, whose units are unknown.
std::vector<Track> tracks_of(Scene& scene, const Extents& extents, std::uint32_t bits) {
  std::vector<Track> tracks;
  for (Clip& clip : scene.clips) {
    checkpoint();
    for (Channel& channel : clip.channels) {
      if (channel.target == ChannelTarget::pointer) continue;
      tracks.push_back({&channel});
      choose_precision(tracks.back(), extents.nodes[channel.node.value], bits);
    }
  }
  return tracks;
}

}  // namespace

void compress_clips(Compressed& out, const Extents& extents, const CompressOptions& options,
                    const Executor& executor) {
  Scene& scene = out.scene;
  std::vector<Span> spans;
  for (const Clip& clip : scene.clips) spans.push_back(span_of(clip));
  std::vector<Track> tracks = tracks_of(scene, extents, options.key_bits);
  parallel_for(executor, tracks.size(),
               [&](std::size_t i) { remove_redundant_keys(scene, tracks[i]); });

  // Where another clip moves it, a resting channel is what brings the node back.
  std::set<std::pair<NodeIndex, ChannelTarget>> moved;
  for (const Track& track : tracks) {
    if (!track.rests) moved.emplace(track.channel->node, track.channel->target);
  }
  for (Track& track : tracks) {
    track.rests = !moved.contains({track.channel->node, track.channel->target});
  }
  std::span<Track> rest(tracks);
  for (std::size_t i = 0; i < spans.size(); ++i) {
    const auto count = static_cast<std::size_t>(
        std::ranges::count_if(scene.clips[i].channels,
                              [](const Channel& c) { return c.target != ChannelTarget::pointer; }));
    drop_resting(scene.clips[i], spans[i], rest.first(count));
    rest = rest.subspan(count);
  }

  tracks = tracks_of(scene, extents, options.key_bits);
  parallel_for(executor, tracks.size(), [&](std::size_t i) { round_keys(tracks[i]); });
  for (const Track& track : tracks) {
    if (!track.packed.empty()) out.rotations[track.channel->values.data()] = track.packed;
  }
}

}  // namespace meshkiln::gltf
