#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <tuple>

#include "save/gltf/pointers.hpp"
#include "save/gltf/repair/passes.hpp"

namespace meshkiln::gltf {
namespace {

bool has_morphs(const Scene& scene, const Node& node) {
  return node.mesh && !scene[node.mesh].morphs.empty();
}

bool lies_in_empty_slot(const Scene& scene, std::size_t material, const std::string& pointer) {
  return std::ranges::any_of(material_textures(), [&](const MaterialSlot& slot) {
    return scene.materials[material].texture(slot.slot) == nullptr &&
           pointer.starts_with(slot_pointer(material, slot));
  });
}

/// Whether what the pointer names is written, and under this index.
bool can_follow(const Scene& scene, const std::string& pointer) {
  if (const auto node = split_pointer(pointer, "/nodes/")) {
    return node->index < scene.nodes.size() &&
           (!node->rest.starts_with("/weights") || has_morphs(scene, scene.nodes[node->index]));
  }
  if (const auto material = split_pointer(pointer, "/materials/")) {
    return material->index < scene.materials.size() &&
           !lies_in_empty_slot(scene, material->index, pointer);
  }
  if (const auto mesh = split_pointer(pointer, "/meshes/")) {
    return mesh->index < scene.meshes.size();
  }
  if (const auto camera = split_pointer(pointer, "/cameras/")) {
    return camera->index < scene.cameras.size();
  }
  if (const auto light = split_pointer(pointer, "/extensions/KHR_lights_punctual/lights/")) {
    return light->index < scene.lights.size();
  }
  return pointer.starts_with("/extras/");
}

bool has_target(const Scene& scene, const Channel& channel) {
  if (channel.target == ChannelTarget::pointer) return can_follow(scene, channel.pointer);
  return channel.target != ChannelTarget::weights || has_morphs(scene, scene[channel.node]);
}

/// Of the channels with one target the last is kept, since it is the one that takes effect.
void drop_channels(const Scene& scene, Clip& clip, Place place, WriteLog& log) {
  std::set<std::tuple<NodeIndex, ChannelTarget, std::string>> seen;
  std::vector<Channel> kept;
  std::ranges::reverse(clip.channels);
  for (Channel& channel : clip.channels) {
    if (!has_target(scene, channel)) {
      log.dropped("a channel whose target is not written", place);
    } else if (!seen.emplace(channel.node, channel.target, channel.pointer).second) {
      log.repaired("of two channels with one target, the first was left out", place);
    } else {
      kept.push_back(std::move(channel));
    }
  }
  std::ranges::reverse(kept);
  clip.channels = std::move(kept);
}

/// Equal times make a jump. The earlier key gives way, so that the later holds from that time on.
Array<float> increasing(const Array<float>& source, float delay) {
  constexpr float huge = std::numeric_limits<float>::max();
  std::vector<float> times;
  for (const float time : source) times.push_back(std::min(time + delay, huge));
  for (std::size_t i = times.size() - 1; i > 0; --i) {
    times[i - 1] = std::min(times[i - 1], std::nextafter(times[i], -huge));
  }
  // Keys that were pushed below zero go forward, by more than a denormal that a player may flush.
  float earliest = 0;
  for (float& time : times) {
    time = std::max(time, earliest);
    earliest = std::max(std::nextafter(time, huge), 1e-9f);
  }
  return Array<float>(std::move(times));
}

void repair_times(Clip& clip, Place place, WriteLog& log) {
  float delay = 0;
  for (const Channel& channel : clip.channels) delay = std::max(delay, -channel.times.front());
  if (delay > 0) log.repaired("a clip with keys before time 0 was delayed to start at 0", place);

  struct Entry {
    Array<float> source;
    Array<float> result;
  };
  std::map<std::pair<const float*, std::size_t>, Entry> done;
  for (Channel& channel : clip.channels) {
    Array<float>& times = channel.times;
    const auto [entry, is_new] = done.try_emplace({times.data(), times.size()});
    if (is_new) {
      const bool repeats = std::ranges::adjacent_find(times, std::greater_equal()) != times.end();
      if (repeats) log.repaired("keys with equal times were moved slightly apart", place);
      entry->second = {times, repeats || delay > 0 ? increasing(times, delay) : times};
    }
    times = entry->second.result;
  }
}

void drop_tangents(Channel& channel) {
  const std::size_t width = channel.width();
  std::vector<float> values;
  for (std::size_t key = 0; key < channel.times.size(); ++key) {
    const float* value = &channel.values[(key * 3 + 1) * width];
    values.insert(values.end(), value, value + width);
  }
  channel.values = Array<float>(std::move(values));
}

/// A spline needs two keys, and a flag can only step.
void repair_interpolation(Channel& channel, Place place, WriteLog& log) {
  const bool is_cubic = channel.interpolation == Interpolation::cubic;
  const bool must_step =
      channel.pointer.ends_with("/visible") || (is_cubic && channel.times.size() == 1);
  if (!must_step || channel.interpolation == Interpolation::step) return;
  if (is_cubic) drop_tangents(channel);
  channel.interpolation = Interpolation::step;
  log.repaired("a channel that cannot be interpolated was made to step", place);
}

void repair_rotations(Channel& channel, Place place, WriteLog& log) {
  const bool is_cubic = channel.interpolation == Interpolation::cubic;
  const Array<float>& source = channel.values;
  std::vector<float> mended;
  for (std::size_t i = is_cubic ? 4 : 0; i < source.size(); i += is_cubic ? 12 : 4) {
    const Quat rotation{source[i], source[i + 1], source[i + 2], source[i + 3]};
    if (is_unit(rotation)) continue;
    if (mended.empty()) mended.assign(source.begin(), source.end());
    const Quat unit = normalize(rotation);
    std::ranges::copy(std::array{unit.x, unit.y, unit.z, unit.w}, &mended[i]);
  }
  if (mended.empty()) return;
  channel.values = Array<float>(std::move(mended));
  log.repaired("rotation keys were brought to unit length", place);
}

/// Lets a clip without channels keep its name and its place among the clips.
Channel idle_channel(Scene& scene) {
  if (scene.nodes.empty()) scene.nodes.emplace_back();
  const Vec3 rest = scene.nodes[0].transform.translation;
  return {.node = NodeIndex(0),
          .times = Array<float>(std::vector<float>{0}),
          .values = Array<float>(std::vector<float>{rest.x, rest.y, rest.z})};
}

}  // namespace

void repair_clips(Scene& scene, WriteLog& log) {
  for (std::size_t i = 0; i < scene.clips.size(); ++i) {
    Clip& clip = scene.clips[i];
    const Place place{"animations", i};
    drop_channels(scene, clip, place, log);
    repair_times(clip, place, log);
    for (Channel& channel : clip.channels) {
      repair_interpolation(channel, place, log);
      if (channel.target == ChannelTarget::rotation) repair_rotations(channel, place, log);
    }
    if (!clip.channels.empty()) continue;
    clip.channels.push_back(idle_channel(scene));
    log.repaired("a clip without channels was given one that moves nothing", place);
  }
}

}  // namespace meshkiln::gltf
