#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "core/guard.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/runtime/instance.hpp"
#include "runtime/blend.hpp"
#include "runtime/packed_clip.hpp"
#include "scene/deform.hpp"

namespace meshkiln::runtime {
namespace {

/// What `add_change` adds to `from` to give `to`.
Transform change_between(const Transform& from, const Transform& to) {
  return {to.translation - from.translation, undone(from.rotation) * to.rotation,
          to.scale - from.scale};
}

void add_change(Transform& transform, const Transform& change) {
  transform.translation += change.translation;
  transform.rotation = transform.rotation * change.rotation;
  transform.scale += change.scale;
}

void add_change(LocalPose& pose, const LocalPose& change) {
  for (std::size_t i = 0; i < pose.local.size(); ++i) add_change(pose.local[i], change.local[i]);
  for (std::size_t i = 0; i < pose.weights.size(); ++i) pose.weights[i] += change.weights[i];
}

void measure_change(const LocalPose& from, const LocalPose& to, LocalPose& change) {
  for (std::size_t i = 0; i < from.local.size(); ++i) {
    change.local[i] = change_between(from.local[i], to.local[i]);
  }
  for (std::size_t i = 0; i < from.weights.size(); ++i) {
    change.weights[i] = to.weights[i] - from.weights[i];
  }
}

}  // namespace

std::vector<float> mask_below(const SceneAsset& scene, std::uint32_t node) {
  std::vector<float> mask(scene.nodes.size());
  mask[node] = 1;
  for (std::size_t i = node + 1; i < mask.size(); ++i) mask[i] = mask[scene.nodes[i].parent];
  return mask;
}

Result<std::uint32_t> Instance::add_layer(LayerOptions options) {
  return guarded([&]() -> Result<std::uint32_t> {
    if (options.mask.empty()) options.mask.assign(nodes_.size(), 1);
    if (options.mask.size() != nodes_.size()) {
      return fail(InvalidArgument{"mask", std::to_string(options.mask.size()) + " numbers",
                                  "empty, or one for each node"});
    }
    if (layers_.empty()) {
      unlayered_ = layered_ = layer_fading_ = pose_;
      sampled_weights_ = pose_.weights;
    }
    layers_.push_back(Layer(scene_.get(), std::move(options), rest_));
    return static_cast<std::uint32_t>(layers_.size() - 1);
  });
}

void Instance::add_over(LocalPose& pose, const Player::Playback& playback) {
  const BoundClip& bound = playback.bound;
  if (bound.nodes.empty()) return;
  for_each_channel(*bound.clip, [&](const auto& channel, std::size_t i) {
    if (bound.nodes[i] == none) return;
    if (channel.target == ChannelTarget::weights) {
      const std::span<float> weights = weights_of(pose, bound.nodes[i]);
      for (const auto& [time, sign] : {std::pair{playback.time, 1.0f}, {0.0f, -1.0f}}) {
        sample(channel, time, std::span(sampled_weights_).first(weights.size()));
        for (std::size_t w = 0; w < weights.size(); ++w) weights[w] += sign * sampled_weights_[w];
      }
    } else {
      Transform first;
      Transform now;
      apply_channel(channel, 0, first);
      apply_channel(channel, playback.time, now);
      add_change(pose.local[bound.nodes[i]], change_between(first, now));
    }
  });
}

void Instance::sample_layer(Layer& top) {
  const auto play_over = [&](LocalPose& pose, const Player::Playback& playback) {
    top.additive_ ? add_over(pose, playback) : sample_over(pose, playback);
  };
  layered_ = pose_;
  play_over(layered_, top.current_);
  if (!top.is_fading()) return;
  layer_fading_ = pose_;
  // A change is held and not a pose, so that what plays below keeps moving.
  top.previous_ ? play_over(layer_fading_, *top.previous_)
                : add_change(layer_fading_, top.held_change_);
  blend_fade(layered_, layer_fading_, top);
  measure_change(pose_, layered_, top.change_);
}

void Instance::play_layer(Layer& top, float seconds) {
  if (std::exchange(top.interrupted_, false)) top.held_change_ = top.change_;
  const Transform motion = top.advance(seconds, root_motion_);
  if (!top.is_fading() && (!top.playing() || top.weight_ == 0)) return;
  sample_layer(top);
  for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
    const float share = std::min(top.weight_ * top.mask_[node], 1.0f);
    if (!(share > 0)) continue;
    if (node == root_node) {
      root_motion_ = blend(root_motion_, motion, share);
      continue;
    }
    const Transform& wanted = layered_.local[node];
    pose_.local[node] = share == 1 ? wanted : blend(pose_.local[node], wanted, share);
    const std::span<float> weights = weights_of(pose_, node);
    const std::span<float> targets = weights_of(layered_, node);
    for (std::size_t i = 0; i < weights.size(); ++i) {
      weights[i] = std::lerp(weights[i], targets[i], share);
    }
  }
}

}  // namespace meshkiln::runtime
