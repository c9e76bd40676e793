#include "formats/usd/schemas/motion.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace meshkiln::usd {
namespace {

Channel channel_of(const Motion& motion, Keys keys) {
  Channel channel{.node = motion.node,
                  .target = motion.target,
                  .interpolation = keys.interpolation,
                  .times = Array<float>(std::move(keys.times)),
                  .values = Array<float>(std::move(keys.values))};
  if (motion.target == ChannelTarget::pointer) {
    channel.pointer =
        fmt::format("/nodes/{}/extensions/KHR_node_visibility/visible", motion.node.value);
    channel.interpolation = Interpolation::step;
    channel.node = {};
  }
  return channel;
}

/// A clip is as long as its last key, so one in which nothing moves needs a key that holds.
Channel holding_still(const Scene& scene, float duration) {
  const Vec3 rest = scene.nodes.front().transform.translation;
  return {.node = NodeIndex(0),
          .times = Array<float>(std::vector<float>{0, duration}),
          .values = Array<float>(std::vector{rest.x, rest.y, rest.z, rest.x, rest.y, rest.z})};
}

}  // namespace

Signal signal_for(ChannelTarget target, double magnified) {
  if (target == ChannelTarget::rotation)
    return {.width = 4, .metric = Metric::rotation, .tolerance = 4e-5};
  if (target == ChannelTarget::scale) return {.metric = Metric::relative, .tolerance = 4e-5};
  return {.tolerance = 2e-6 / std::clamp(magnified, 1e-9, 1e9)};
}

bool PlacementTracks::is_constant() const {
  return std::ranges::all_of(parts, &Track::is_constant);
}

Placement PlacementTracks::at_start(std::size_t element) const {
  std::array<double, 3> t{};
  std::array<double, 4> r{0, 0, 0, 1};
  std::array<double, 3> s{1, 1, 1};
  parts[0]->read(0, 3 * element, t);
  parts[1]->read(0, 4 * element, r);
  parts[2]->read(0, 3 * element, s);
  return {{t[0], t[1], t[2]}, rotation_from(r.data()), {s[0], s[1], s[2]}};
}

void PlacementTracks::animate(Import& import, NodeIndex node, std::size_t element,
                              double magnified) const {
  if (!import.options.clips || is_constant()) return;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto target = static_cast<ChannelTarget>(i);
    const Track* track = parts[i];
    Signal signal = signal_for(target, magnified);
    signal.curves = {track};
    signal.evaluate = [track, element, target](double time, double* value) {
      const std::size_t width = target == ChannelTarget::rotation ? 4 : 3;
      if (!track->read(time, width * element, {value, width}))
        std::fill_n(value, width, target == ChannelTarget::scale ? 1 : 0);
      if (target != ChannelTarget::rotation) return;
      const Rotation q = rotation_from(value);
      std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, value);
    };
    reserve_memory(2 * sizeof(Motion));
    import.motions.push_back({node, target, std::move(signal)});
  }
}

void follow_visibility(Import& import, const Prim& prim, NodeIndex node) {
  const Value visibility = import.attribute(prim, "visibility"_t);
  if (!visibility.is_sampled()) {
    if (visibility.word() == "invisible"_t) import.scene[node].visible = false;
    return;
  }
  const Track* track = &import.keep_track(visibility);
  const auto is_shown = [track](double time) { return track->held(time).word() != "invisible"_t; };
  if (!is_shown(0)) import.scene[node].visible = false;
  if (!import.options.clips || track->is_constant()) return;
  const auto evaluate = [is_shown](double time, double* value) { *value = is_shown(time) ? 1 : 0; };
  import.motions.push_back({node,
                            ChannelTarget::pointer,
                            { 1,
                              Metric::flag,
                              0.1,
                              {track},
                              evaluate }});
}

void add_clip(Import& import) {
  Scene& scene = import.scene;
  const Clock clock = import.clock;
  const double end = clock.seconds(
      import.stage_number("endTimeCode"_t, import.stage_number("endFrame", clock.start)));
  const Timeline timeline{end > 0 && end < 1e9 ? end : import.last_time, 1 / clock.rate};
  if (import.last_time < 0 || timeline.duration < 1e-6 || scene.nodes.empty()) return;

  const double frame_rate = import.stage_number("framesPerSecond"_t, 0);
  Clip clip{.name = "Animation", .frame_rate = to_float(frame_rate > 0 ? frame_rate : clock.rate)};
  clip.first_frame = to_float(clock.start / clock.rate * clip.frame_rate);
  const std::uint64_t most_keys = import.options.limits.keys;
  std::uint64_t total = 0;
  for (const Motion& motion : import.motions) {
    checkpoint();
    if (motion.target == ChannelTarget::weights && !scene[motion.node].mesh) continue;
    Keys keys = or_stop(resample(motion.signal, timeline, most_keys));
    // What never changes is the rest pose. A clip without meshes is for a rig that may rest
    // otherwise.
    if (keys.times.size() == 1 && (!scene.meshes.empty() || motion.target > ChannelTarget::scale))
      continue;
    if (keys.coarse) {
      import.files.context().warn(diagnose(
          FeatureApproximated{fmt::format("a curve that needs over {} more keys", most_added_keys),
                              "fewer keys than frames"}));
    }
    total += std::max(keys.times.size(), keys.values.size() / 4);
    or_stop(check_limit("keys", total, most_keys));
    reserve_memory((keys.times.size() + keys.values.size()) * sizeof(float));
    clip.channels.push_back(channel_of(motion, std::move(keys)));
  }
  if (clip.duration() == 0) {
    std::erase_if(clip.channels, [](const Channel& channel) {
      return channel.node == NodeIndex(0) && channel.target == ChannelTarget::translation;
    });
    clip.channels.push_back(holding_still(scene, to_float(timeline.duration)));
  }
  scene.add(std::move(clip));
}

}  // namespace meshkiln::usd
