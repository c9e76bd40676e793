#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "core/budget.hpp"
#include "core/number.hpp"
#include "core/portable_math.hpp"
#include "core/try.hpp"
#include "meshkiln/limits.hpp"
#include "scene/deform.hpp"
#include "scene/hierarchy.hpp"
#include "scene/resample.hpp"
#include "steps/clip_keys.hpp"

namespace meshkiln::step {
namespace {

constexpr Vec3 root_turn_axis{0, 1, 0};
/// Metres and radians.
constexpr double root_motion_tolerance = 1e-4;
constexpr double root_motion_frame = 1.0 / 60;

Quat turn_about(Vec3 axis, float angle) {
  const Vec3 part = axis * portable::sin(angle / 2);
  return {part.x, part.y, part.z, portable::cos(angle / 2)};
}

/// A channel, as `resample` asks about it.
class ChannelCurve : public KeyedCurve {
 public:
  explicit ChannelCurve(Channel channel) : channel_(std::move(channel)) {}

  void apply(float time, Transform& transform) const { apply_channel(channel_, time, transform); }
  [[nodiscard]] bool is_constant() const override { return channel_.times.size() == 1; }

  bool append_knots(double duration, std::size_t /*most_repeated*/,
                    std::vector<Knot>& knots) const override {
    const Array<float>& times = channel_.times;
    for (std::size_t i = 0; i < times.size(); ++i) {
      const bool jumps =
          i > 0 && (channel_.interpolation == Interpolation::step || times[i] == times[i - 1]);
      if (times[i] > 0 && (jumps || times[i] < duration)) knots.push_back({times[i], jumps});
    }
    return true;
  }

 private:
  Channel channel_;
};

/// A joint and the nodes above it, as one clip moves them.
class JointChain {
 public:
  struct Place {
    Mat4 parent{};
    Transform local{};

    [[nodiscard]] Mat4 world() const { return parent * to_matrix(local); }
  };

  JointChain(const Scene& scene, const Clip& clip, NodeIndex joint) {
    const std::vector<NodeIndex> parents = parents_of(scene);
    std::map<NodeIndex, std::size_t> positions;
    for (NodeIndex node = joint; node; node = parents[node.value]) {
      positions[node] = links_.size();
      links_.push_back({scene[node].transform});
    }
    for (const Channel& channel : clip.channels) {
      const auto found = positions.find(channel.node);
      if (found == positions.end() || channel.target > ChannelTarget::scale) continue;
      links_[found->second].curves.emplace_back(channel);
    }
    std::reverse(links_.begin(), links_.end());
  }

  [[nodiscard]] Place at(float time) const {
    Place place;
    for (const Link& link : links_) {
      place = {place.world(), link.rest};
      for (const ChannelCurve& curve : link.curves) curve.apply(time, place.local);
    }
    return place;
  }

  [[nodiscard]] std::vector<const KeyedCurve*> curves() const {
    std::vector<const KeyedCurve*> all;
    for (const Link& link : links_) {
      for (const ChannelCurve& curve : link.curves) all.push_back(&curve);
    }
    return all;
  }

 private:
  struct Link {
    Transform rest{};
    std::vector<ChannelCurve> curves{};
  };

  /// From the top down to the joint.
  std::vector<Link> links_;
};

/// A joint's place, as a motion of the whole scene and what is left for the joint.
struct SplitMotion {
  Transform root{};
  Transform joint{};
};

SplitMotion split_motion(const JointChain::Place& place, const Mat4& home, const ClipEdit& edit) {
  const Mat4 world = place.world();
  // The nearest turn about +Y, which a joint that is upside down does not have.
  const auto change = (world * inverse(home).value_or(Mat4())).m;
  const float sine = change[8] - change[2];
  const float cosine = change[0] + change[10];
  const bool turns = edit.root_turn && portable::hypot(sine, cosine) > 1e-3f;
  const float angle = turns ? portable::atan2(sine, cosine) : 0;

  const Vec3 position = transform_point(world, {});
  Vec3 held = transform_point(home, {});
  if (!edit.root_rise) held.y = position.y;

  SplitMotion split{.root = {.rotation = turn_about(root_turn_axis, angle)}, .joint = place.local};
  split.root.translation = position - rotate(split.root.rotation, held);
  if (const std::optional<Mat4> to_parent = inverse(place.parent)) {
    const Vec3 axis = normalize(transform_vector(*to_parent, root_turn_axis));
    const float back = determinant(place.parent) < 0 ? angle : -angle;
    split.joint.translation = transform_point(*to_parent, held);
    split.joint.rotation = normalize(turn_about(axis, back) * place.local.rotation);
  }
  return split;
}

/// Linear keys for the translation or rotation of `transform_at`, up to the clip's end.
Result<Channel> bake_motion(Channel channel, const JointChain& chain, float duration,
                            double tolerance, const std::function<Transform(float)>& transform_at) {
  const bool is_turn = channel.target == ChannelTarget::rotation;
  Signal signal{.width = is_turn ? 4U : 3U,
                .metric = is_turn ? Metric::rotation : Metric::absolute,
                .tolerance = tolerance,
                .curves = chain.curves()};
  signal.evaluate = [&](double time, double* value) {
    const auto [t, r, scale] = transform_at(static_cast<float>(time));
    const auto parts = is_turn ? std::array{r.x, r.y, r.z, r.w} : std::array{t.x, t.y, t.z, 0.0f};
    for (std::size_t c = 0; c < signal.width; ++c) value[c] = to_float(parts[c]);
  };
  MESHKILN_TRY(Keys keys, resample(signal, {duration, root_motion_frame}, Limits().keys));
  if (keys.times.size() == 1 && duration > 0) {
    keys.times.push_back(duration);
    keys.values.resize(2 * signal.width);
    std::copy_n(keys.values.data(), signal.width, &keys.values[signal.width]);
  }
  reserve_memory((keys.times.size() + keys.values.size()) * sizeof(float));
  channel.interpolation = keys.interpolation;
  channel.times = Array<float>(std::move(keys.times));
  channel.values = Array<float>(std::move(keys.values));
  return channel;
}

bool has_changing_keys(const Channel& channel) {
  const std::size_t stride = channel.values.size() / channel.times.size();
  for (std::size_t i = stride; i < channel.values.size(); ++i) {
    if (std::abs(channel.values[i] - channel.values[i % stride]) > 1e-4f) return true;
  }
  return false;
}

/// Of the nodes that travel, or else turn, the one with the most below it.
NodeIndex find_chief_mover(const Scene& scene, const Clip& take) {
  std::vector<std::size_t> sizes(scene.nodes.size(), 1);
  std::vector<NodeIndex> order = depth_first(scene, parentless_nodes(scene));
  std::reverse(order.begin(), order.end());
  for (const NodeIndex node : order) {
    for (const NodeIndex child : scene[node].children) sizes[node.value] += sizes[child.value];
  }
  NodeIndex joint;
  std::pair<int, std::size_t> best;
  for (const Channel& channel : take.channels) {
    if (channel.target > ChannelTarget::rotation) continue;
    const int weight = channel.target == ChannelTarget::translation ? 2 : 1;
    const std::pair rank{has_changing_keys(channel) ? weight : 0, sizes[channel.node.value]};
    if (rank <= best) continue;
    best = rank;
    joint = channel.node;
  }
  return joint;
}

}  // namespace

NodeIndex find_root_joint(const Scene& scene, const Clip& take) {
  NodeIndex joint = find_chief_mover(scene, take);
  if (!joint) return joint;
  std::vector<bool> moves(scene.nodes.size());
  std::vector<bool> travels(scene.nodes.size());
  for (const Channel& channel : take.channels) {
    if (channel.target > ChannelTarget::rotation || !has_changing_keys(channel)) continue;
    moves[channel.node.value] = true;
    if (channel.target == ChannelTarget::translation) travels[channel.node.value] = true;
  }
  // That may be a prop in a hand, which the body carries.
  const std::vector<NodeIndex> parents = parents_of(scene);
  for (NodeIndex node = joint; node; node = parents[node.value]) {
    if (moves[node.value]) joint = node;
  }
  if (travels[joint.value]) return joint;

  // Or an arm that waves while the hips stand still.
  std::vector<bool> is_joint(scene.nodes.size());
  for (const Skin& skin : scene.skins) {
    for (const NodeIndex node : skin.joints) is_joint[node.value] = true;
  }
  while (parents[joint.value] && is_joint[parents[joint.value].value]) joint = parents[joint.value];
  return joint;
}

Result<void> remove_root_motion(const Scene& scene, const Clip& take, NodeIndex joint,
                                const ClipEdit& edit, Clip& clip) {
  const JointChain chain(scene, clip, joint);
  const Mat4 home = JointChain(scene, take, joint).at(0).world();
  const auto split_at = [&](float time) { return split_motion(chain.at(time), home, edit); };
  const auto joint_at = [&](float time) { return split_at(time).joint; };
  const Transform first = split_at(0).root;
  const auto root_at = [&](float time) {
    const Quat back{0, -first.rotation.y, 0, first.rotation.w};
    const Transform root = split_at(time).root;
    return Transform{rotate(back, root.translation - first.translation), back * root.rotation};
  };

  const float duration = clip.duration();
  const float parent_unit = length(transform_vector(chain.at(0).parent, root_turn_axis));
  clip.root_motion.clear();
  for (const ChannelTarget target : {ChannelTarget::translation, ChannelTarget::rotation}) {
    if (target == ChannelTarget::rotation && !edit.root_turn) break;
    const double unit = target == ChannelTarget::rotation ? 1 : std::max(parent_unit, 1e-6f);
    std::erase_if(clip.channels,
                  [&](const Channel& old) { return old.node == joint && old.target == target; });
    MESHKILN_TRY(Channel left, bake_motion({.node = joint, .target = target}, chain, duration,
                                           root_motion_tolerance / unit, joint_at));
    clip.channels.push_back(std::move(left));
    if (edit.root_motion == RootMotion::drop) continue;
    MESHKILN_TRY(Channel track,
                 bake_motion({.target = target}, chain, duration, root_motion_tolerance, root_at));
    clip.root_motion.push_back(std::move(track));
  }
  return {};
}

}  // namespace meshkiln::step
