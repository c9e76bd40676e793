#include "scene/retarget.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "core/budget.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "scene/deform.hpp"
#include "scene/rig_alignment.hpp"

namespace meshkiln::rig {
namespace {

using KeyValue = std::array<float, 4>;

KeyValue key_value(Vec3 v) { return {v.x, v.y, v.z, 0}; }
KeyValue key_value(Quat q) { return {q.x, q.y, q.z, q.w}; }

KeyValue part_of(const Transform& transform, ChannelTarget part) {
  if (part == ChannelTarget::rotation) return key_value(transform.rotation);
  return key_value(part == ChannelTarget::scale ? transform.scale : transform.translation);
}

void set_part(Transform& transform, ChannelTarget part, const KeyValue& value) {
  const auto [x, y, z, w] = value;
  if (part == ChannelTarget::translation) transform.translation = {x, y, z};
  if (part == ChannelTarget::rotation) transform.rotation = {x, y, z, w};
  if (part == ChannelTarget::scale) transform.scale = {x, y, z};
}

/// Whether only rounding parts `a` from the start of `b`. A rotation equals its negative.
bool equal_but_rounding(std::span<const float> a, std::span<const float> b, ChannelTarget part) {
  float size = 0;
  float apart = 0;
  float opposite = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    size = std::max(size, std::abs(b[i]));
    apart = std::max(apart, std::abs(a[i] - b[i]));
    opposite = std::max(opposite, std::abs(a[i] + b[i]));
  }
  if (part == ChannelTarget::rotation) apart = std::min(apart, opposite);
  return apart <= 1e-5f * size + 1e-7f;
}

/// Whether the keys suit the other rig as they are: it is the same, or theirs has no rest pose.
bool needs_no_change(const Pairing& pairing) {
  const auto is_unplaced = [](const Joint& joint) { return joint.rest == Transform{}; };
  if (std::all_of(pairing.from.begin() + 1, pairing.from.end(), is_unplaced)) return true;
  for (std::size_t i = 1; i < pairing.links.size(); ++i) {
    const Link& link = pairing.links[i];
    if (link.target == absent) continue;
    const Joint& from = pairing.from[i];
    const Joint& to = pairing.to[link.target];
    if (from.rest != to.rest || pairing.links[from.parent].target != to.parent) return false;
  }
  return true;
}

/// The turn of `travel`, from the axes of one file to those of the other.
Quat turn_between_files(const Pairing& pairing, const Travel& travel) {
  return inverted(pairing.to_world[0].rotation) * travel.turn * pairing.from_world[0].rotation;
}

/// The times at which to sample what follows several channels.
std::vector<float> merged_times(std::span<const Channel* const> inputs, bool steps) {
  std::vector<float> times;
  for (const Channel* input : inputs) {
    times.insert(times.end(), input->times.begin(), input->times.end());
    if (steps || input->interpolation != Interpolation::step) continue;
    // Among curves, a jump becomes a short ramp.
    for (const float time : input->times) {
      if (time > 1e-3f) times.push_back(time - 1e-3f);
    }
  }
  // The keys of a pack are not checked.
  std::erase_if(times, [](float time) { return !std::isfinite(time); });
  if (times.empty()) return {0};
  std::sort(times.begin(), times.end());
  times.erase(std::unique(times.begin(), times.end()), times.end());
  if (steps) return times;

  // Turns that add up are no straight line between sparse keys.
  constexpr float keys_a_second = 30;
  constexpr float most_parts = 64;
  std::vector<float> filled{times.front()};
  for (std::size_t i = 1; i < times.size(); ++i) {
    const float gap = times[i] - times[i - 1];
    const auto parts = static_cast<int>(std::fmin(std::round(gap * keys_a_second), most_parts));
    for (int part = 1; part < parts; ++part) {
      filled.push_back(times[i - 1] + gap * static_cast<float>(part) / static_cast<float>(parts));
    }
    filled.push_back(times[i]);
  }
  return filled;
}

/// Makes the targets' channels. Each is a function of the source's pose.
class KeyRewriter {
 public:
  explicit KeyRewriter(const Pairing& pairing) : pair_(pairing) {
    for (const Joint& joint : pairing.from) {
      pose_.push_back(joint.rest);
      pose_.back().rotation = normalize(joint.rest.rotation);
    }
  }

  [[nodiscard]] std::vector<Channel> run() {
    for (joint_ = 1; joint_ < pair_.links.size(); ++joint_) {
      if (link().target == absent) continue;
      checkpoint();
      if (link().roams) {
        place_in_world();
      } else {
        place_on_bone();
      }
      turn();
      resize();
    }
    return std::move(channels_);
  }

 private:
  using Inputs = std::vector<const Channel*>;
  using Formula = std::function<KeyValue()>;

  [[nodiscard]] const Link& link() const { return pair_.links[joint_]; }
  [[nodiscard]] const Joint& source() const { return pair_.from[joint_]; }
  [[nodiscard]] const Joint& target() const { return pair_.to[link().target]; }

  /// Adds the channels of one part, from `joint` up to `top` and without it.
  void gather(Inputs& inputs, std::uint32_t joint, std::uint32_t top, ChannelTarget part) const {
    for (; joint != top; joint = pair_.from[joint].parent) {
      const Channel* keys = pair_.links[joint].keys(part);
      if (keys != nullptr && std::ranges::count(inputs, keys) == 0) inputs.push_back(keys);
    }
  }

  /// Not normalised, so that it is linear in each joint's rotation.
  [[nodiscard]] Quat rotation_below(std::uint32_t top, std::uint32_t joint) const {
    Quat rotation;
    for (; joint != top; joint = pair_.from[joint].parent) {
      rotation = pose_[joint].rotation * rotation;
    }
    return rotation;
  }

  /// Where a roaming joint's target is, in its world.
  [[nodiscard]] Frame roamed(std::uint32_t joint) const {
    if (joint == 0) return pair_.to_world[0];
    Frame world;
    for (std::uint32_t i = joint; i != 0; i = pair_.from[i].parent) {
      world = Frame::of(pose_[i]) * world;
    }
    world = pair_.from_world[0] * world;
    const Link& tie = pair_.links[joint];
    return {tie.to_origin + tie.travel(world.position - tie.from_origin),
            tie.travel.turn * world.rotation * tie.axes, pair_.to_world[tie.target].scale};
  }

  /// The target's parent as its anchor sees it. The nodes between them stay at rest.
  [[nodiscard]] Frame parent_in_anchor() const {
    const Frame& anchor = pair_.to_world[pair_.links[link().anchor].target];
    const Frame& parent = pair_.to_world[target().parent];
    return {anchor.localize(parent.position), inverted(anchor.rotation) * parent.rotation,
            parent.scale / anchor.scale};
  }

  /// From the axes of the anchor's source to those of the target's parent.
  [[nodiscard]] Quat into_parent() const {
    const std::uint32_t anchor = link().anchor;
    return inverted(parent_in_anchor().rotation) * (anchor == 0
                                                        ? turn_between_files(pair_, link().travel)
                                                        : inverted(pair_.links[anchor].axes));
  }

  /// The nearest joint that both the source and its anchor's hang from, or are.
  [[nodiscard]] std::uint32_t fork() const {
    std::uint32_t a = joint_;
    std::uint32_t b = link().anchor;
    while (a != b) {
      std::uint32_t& later = a > b ? a : b;
      later = pair_.from[later].parent;
    }
    return a;
  }

  void turn() {
    const std::uint32_t anchor = link().anchor;
    const std::uint32_t top = fork();
    Inputs inputs;
    gather(inputs, joint_, top, ChannelTarget::rotation);
    gather(inputs, anchor, top, ChannelTarget::rotation);
    const Quat before = into_parent();
    add(ChannelTarget::rotation, inputs, [&] {
      return key_value(before * inverted(rotation_below(top, anchor)) *
                       rotation_below(top, joint_) * link().axes);
    });
  }

  void place_in_world() {
    Inputs inputs;
    gather(inputs, joint_, 0, ChannelTarget::translation);
    gather(inputs, source().parent, 0, ChannelTarget::rotation);
    gather(inputs, link().anchor, 0, ChannelTarget::translation);
    gather(inputs, link().anchor, 0, ChannelTarget::rotation);
    const Frame parent = parent_in_anchor();
    add(ChannelTarget::translation, inputs, [&] {
      return key_value((roamed(link().anchor) * parent).localize(roamed(joint_).position));
    });
  }

  /// From a slide in the source's parent to one in the target's: the ratio of their bones, or of
  /// the rigs if one has no length to speak of.
  [[nodiscard]] float slide_scale(bool is_absolute) const {
    const Frame& from_parent = pair_.from_world[source().parent];
    const Frame& to_parent = pair_.to_world[target().parent];
    const float of_rigs = link().travel.scale * from_parent.scale / to_parent.scale;
    const float from = length(source().rest.translation);
    const float to = length(target().rest.translation);
    const bool have_length = from * from_parent.scale > 1e-5f * length(from_parent.position) &&
                             to * to_parent.scale > 1e-5f * length(to_parent.position) &&
                             to < 10 * of_rigs * from;
    return have_length && !is_absolute ? to / from : of_rigs;
  }

  /// The target keeps its bone, and slides from there by the same share of it as the source does.
  void place_on_bone() {
    const Channel* keys = link().keys(ChannelTarget::translation);
    if (keys == nullptr) return;
    const Frame& parent = pair_.from_world[source().parent];
    const Quat axes =
        into_parent() * inverted(pair_.from_world[link().anchor].rotation) * parent.rotation;
    const bool is_absolute = link().ignores_rest && strays(keys, source().rest.translation, 0.1f);
    const float size = slide_scale(is_absolute);
    const Vec3 from = is_absolute ? Vec3{} : source().rest.translation;
    const Vec3 to = is_absolute ? Vec3{} : target().rest.translation;
    add(ChannelTarget::translation, {keys},
        [&] { return key_value(to + rotate(axes, pose_[joint_].translation - from) * size); });
  }

  /// Each axis of the target grows as the source's that lies along it.
  void resize() {
    const Channel* keys = link().keys(ChannelTarget::scale);
    if (keys == nullptr) return;
    const bool is_absolute = link().ignores_rest && strays(keys, source().rest.scale, 0.01f);
    const Quat axes = squared_up(link().axes);
    const auto along = [&](Vec3 axis) {
      const Vec3 turned = rotate(axes, axis);
      const Vec3 pick{std::round(std::abs(turned.x)), std::round(std::abs(turned.y)),
                      std::round(std::abs(turned.z))};
      const float now = dot(pick, pose_[joint_].scale);
      const float rest = dot(pick, source().rest.scale);
      return is_absolute || rest == 0 ? now : now / rest * dot(axis, target().rest.scale);
    };
    add(ChannelTarget::scale, {keys}, [&] {
      return key_value(Vec3{along({1, 0, 0}), along({0, 1, 0}), along({0, 0, 1})});
    });
  }

  /// Each formula is affine in one channel of its own part, so that channel keeps its times, its
  /// interpolation and its shape.
  Channel map_keys(const Channel& input, const Formula& formula) {
    Transform& moved = pose_[input.node.value];
    const std::size_t width = input.width();
    set_part(moved, input.target, {});
    const KeyValue offset = formula();
    reserve_memory(input.values.size() * sizeof(float));
    std::vector<float> values(input.values.size());
    for (std::size_t key = 0; key * width < values.size(); ++key) {
      KeyValue value{};
      std::copy_n(&input.values[key * width], width, value.begin());
      set_part(moved, input.target, value);
      value = formula();
      const bool is_tangent = input.interpolation == Interpolation::cubic && key % 3 != 1;
      for (std::size_t c = 0; c < width; ++c) {
        values[key * width + c] = is_tangent ? value[c] - offset[c] : value[c];
      }
    }
    Channel channel = input;
    if (!equal_but_rounding(values, input.values.span(), input.target)) {
      channel.values = Array<float>(std::move(values));
    }
    return channel;
  }

  Channel sample_keys(ChannelTarget part, const Inputs& inputs, const Formula& formula) {
    const bool steps = std::ranges::all_of(
        inputs, [](const Channel* input) { return input->interpolation == Interpolation::step; });
    std::vector<float> times = merged_times(inputs, steps);
    const std::ptrdiff_t width = part == ChannelTarget::rotation ? 4 : 3;
    reserve_memory(times.size() * 5 * sizeof(float));
    std::vector<float> values;
    Poller poller(1 << 14);
    for (const float time : times) {
      poller.add(inputs.size());
      for (const Channel* input : inputs) apply_channel(*input, time, pose_[input->node.value]);
      const KeyValue value = formula();
      values.insert(values.end(), value.begin(), value.begin() + width);
    }
    return {.target = part,
            .interpolation = steps ? Interpolation::step : Interpolation::linear,
            .times = Array<float>(std::move(times)),
            .values = Array<float>(std::move(values))};
  }

  void add(ChannelTarget part, const Inputs& inputs, const Formula& formula) {
    std::vector<Transform> before;
    for (const Channel* input : inputs) before.push_back(pose_[input->node.value]);
    Channel channel = inputs.size() == 1 && inputs[0]->target == part
                          ? map_keys(*inputs[0], formula)
                          : sample_keys(part, inputs, formula);
    for (std::size_t i = 0; i < inputs.size(); ++i) pose_[inputs[i]->node.value] = before[i];

    // A joint without keys needs one only where the rigs rest differently.
    if (inputs.empty() &&
        equal_but_rounding(channel.values.span(), part_of(target().rest, part), part)) {
      return;
    }
    channel.node = NodeIndex(joint_);
    channels_.push_back(std::move(channel));
  }

  const Pairing& pair_;
  /// The source's, at rest between channels.
  std::vector<Transform> pose_;
  std::uint32_t joint_ = 0;
  std::vector<Channel> channels_;
};

void carry_root_motion(Channel& channel, const Travel& travel) {
  // Conjugating a rotation turns its x, y and z as a vector, and leaves its w.
  const Travel change{travel.turn, channel.target == ChannelTarget::rotation ? 1 : travel.scale};
  std::vector<float> values(channel.values.begin(), channel.values.end());
  for (std::size_t i = 0; i < values.size(); i += channel.width()) {
    const KeyValue value = key_value(change({values[i], values[i + 1], values[i + 2]}));
    std::copy_n(value.begin(), 3, &values[i]);
  }
  channel.values = Array<float>(std::move(values));
}

/// Gives the links their channels and targets.
void link_joints(Pairing& pairing, std::span<const Channel> channels,
                 std::span<const std::uint32_t> targets) {
  pairing.links.resize(pairing.from.size());
  for (const Channel& channel : channels) {
    if (channel.target > ChannelTarget::scale) continue;
    pairing.links[channel.node.value].channels[static_cast<std::size_t>(channel.target)] = &channel;
  }
  for (std::size_t i = 0; i < targets.size(); ++i) {
    // A character's own props stay where it has them.
    const bool is_prop =
        targets[i] != absent && pairing.to[targets[i]].has_mesh && !pairing.links[i].is_animated();
    if (!is_prop) pairing.links[i].target = targets[i];
  }
}

}  // namespace

Result<Retargeted> retarget(std::span<const Channel> channels, std::span<const Channel> root_motion,
                            const Rig& from, const Rig& to, const BindOptions& options) {
  Retargeted result{.root_motion = {root_motion.begin(), root_motion.end()}};
  MESHKILN_TRY(result.targets, match_joints(from, to, options));
  std::vector<bool> reported(from.size());
  for (const Channel& channel : channels) {
    if (!channel.node) continue;
    const std::uint32_t target = result.targets[channel.node.value];
    if (target != absent &&
        (channel.target != ChannelTarget::weights || channel.width() == to[target].morphs)) {
      result.channels.push_back(channel);
    } else if (!reported[channel.node.value]) {
      reported[channel.node.value] = true;
      result.missing.push_back(channel.node.value);
    }
  }

  Pairing pairing{from, to};
  link_joints(pairing, channels, result.targets);
  if (result.channels.empty() || needs_no_change(pairing)) return result;
  align(pairing);
  result.changed = true;
  const Travel travel{turn_between_files(pairing, pairing.travel), pairing.travel.scale};
  for (Channel& channel : result.root_motion) carry_root_motion(channel, travel);
  std::erase_if(result.channels,
                [](const Channel& channel) { return channel.target != ChannelTarget::weights; });
  for (Channel& channel : KeyRewriter(pairing).run()) {
    if (!std::ranges::all_of(channel.values, [](float value) { return std::isfinite(value); })) {
      return fail(Code::non_finite_value, fmt::format("the keys of '{}' overflow on this rig",
                                                      from[channel.node.value].name));
    }
    result.channels.push_back(std::move(channel));
  }
  return result;
}

Diagnostic nothing_bound(std::string_view clip, std::string_view example) {
  Diagnostic error = diagnose(InvalidReference{"joint", std::string(example)});
  error.message =
      example.empty()
          ? fmt::format("clip '{}' moves no node", clip)
          : fmt::format("the rig has none of the nodes that clip '{}' moves, such as '{}'", clip,
                        example);
  error.expected = "a clip that moves some of the rig's nodes";
  error.hint = "pair the joints' names with --joint CLIP=RIG, or in BindOptions::joints";
  return error;
}

}  // namespace meshkiln::rig
