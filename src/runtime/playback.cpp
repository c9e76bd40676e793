#include "meshkiln/runtime/playback.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "meshkiln/runtime/instance.hpp"
#include "runtime/blend.hpp"
#include "runtime/packed_clip.hpp"

namespace meshkiln::runtime {

void Player::Playback::move_to(float seconds) {
  const float duration = bound.clip ? bound.clip->duration : 0;
  if (duration == 0 || !std::isfinite(seconds)) {
    time = 0;
  } else if (options.loop == false) {
    time = std::clamp(seconds, 0.0f, duration);
  } else {
    time = std::fmod(seconds, duration);
    if (time < 0) time += duration;
  }
}

void Player::begin(Playback next) {
  // Before its first step a fade has changed nothing, so what it was leaving can still be left.
  if (is_fading() && faded_ > 0) {
    interrupted_ = true;
    coast_ = pace_;
    previous_.reset();
  } else if (!is_fading()) {
    previous_ = std::move(current_);
  }
  current_ = std::move(next);
  PlayOptions& options = current_.options;
  if (!options.loop && playing()) options.loop = playing()->loop;
  // Backwards from the beginning, a clip that does not loop would never move.
  const bool from_end = options.loop == false && options.speed < 0 && options.start == 0;
  current_.move_to(from_end ? std::numeric_limits<float>::max() : options.start);
  faded_ = 0;
}

bool Player::play(const BoundClip& clip, const PlayOptions& options) {
  if (clip.scene.lock().get() != scene_) return false;
  begin({.bound = clip, .options = options});
  return true;
}

bool Player::play(std::string_view clip, const PlayOptions& options) {
  const BoundClip* bound = scene_->find_clip(clip);
  return bound != nullptr && play(*bound, options);
}

void Player::stop(float fade) { begin({.options = {.fade = fade}}); }

void Player::seek(float seconds) { current_.move_to(seconds); }

Transform Player::advance(Playback& playback, float seconds, const Transform& below) const {
  const float from = playback.time;
  const float to = from + seconds * playback.options.speed;
  playback.move_to(to);
  const ClipAsset* clip = playback.bound.clip.get();
  if (clip == nullptr || clip->root_motion.empty() || !std::isfinite(to)) return below;
  const Transform own =
      root_motion_between(*clip, from, playback.options.loop == false ? playback.time : to);
  return additive_ ? moved(below, own) : own;
}

Transform Player::advance(float seconds, const Transform& below) {
  const float fade = current_.options.fade;
  const float before = faded_;
  const float passed = std::abs(seconds);
  faded_ += passed;
  Transform motion = advance(current_, seconds, below);
  if (before < fade && passed > 0) {
    const Transform old = previous_ ? advance(*previous_, seconds, below)
                                    : blend({}, coast_.motion, seconds / coast_.seconds);
    // The old clip's mean share over the update, so that the frame rate does not change the way.
    const float within = std::min(passed, fade - before);
    motion = blend(motion, old, (1 - (before + within / 2) / fade) * within / passed);
    pace_ = {motion, seconds};
  }
  if (!is_fading()) previous_.reset();
  return motion;
}

std::span<float> Instance::weights_of(LocalPose& pose, std::uint32_t node) const {
  return std::span(pose.weights)
      .subspan(nodes_[node].first_weight, scene_->nodes[node].morph_weights.size());
}

void Instance::sample_over(LocalPose& pose, const Player::Playback& playback) const {
  const BoundClip& bound = playback.bound;
  sample_transforms(bound, playback.time, pose.local);
  if (pose.weights.empty() || bound.nodes.empty()) return;
  for_each_channel(*bound.clip, [&](const auto& channel, std::size_t i) {
    if (bound.nodes[i] == none || channel.target != ChannelTarget::weights) return;
    sample(channel, playback.time, weights_of(pose, bound.nodes[i]));
  });
}

void Instance::blend_fade(LocalPose& pose, const LocalPose& old, const Player& player) {
  const float share = player.faded_ / player.current_.options.fade;
  // The root is the caller's, and never lags behind.
  for (std::size_t i = root_node + 1; i < pose.local.size(); ++i) {
    pose.local[i] = blend(old.local[i], pose.local[i], share);
  }
  for (std::size_t i = 0; i < pose.weights.size(); ++i) {
    pose.weights[i] = std::lerp(old.weights[i], pose.weights[i], share);
  }
}

void Instance::update(float seconds) {
  if (std::exchange(player_.interrupted_, false)) fading_ = layers_.empty() ? pose_ : unlayered_;
  root_motion_ = player_.advance(seconds, {});
  pose_ = rest_;
  sample_over(pose_, player_.current_);
  if (player_.is_fading()) {
    if (player_.previous_) {
      fading_ = rest_;
      sample_over(fading_, *player_.previous_);
    }
    blend_fade(pose_, fading_, player_);
    if (!layers_.empty()) unlayered_ = pose_;
  }
  for (Layer& each : layers_) play_layer(each, seconds);
  if (follows_root_motion_) pose_.local[root_node] = root() = moved(root(), root_motion_);
  update_world();
}

}  // namespace meshkiln::runtime
