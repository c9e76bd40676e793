#include "formats/fbx/aims.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <map>
#include <numbers>
#include <utility>

#include "core/budget.hpp"
#include "core/portable_math.hpp"
#include "core/try.hpp"
#include "formats/fbx/animation/channels.hpp"
#include "meshkiln/details.hpp"
#include "scene/deform.hpp"
#include "scene/resample.hpp"

namespace meshkiln::fbx {
namespace {

Vector widened(Vec3 v) { return {v.x, v.y, v.z}; }
Rotation widened(Quat q) { return glm::normalize(Rotation(q.w, q.x, q.y, q.z)); }
Matrix widened(const Transform& transform) {
  return compose(widened(transform.translation), widened(transform.rotation),
                 widened(transform.scale));
}

/// The times at which a baked channel bends.
class ChannelKnots final : public KeyedCurve {
 public:
  explicit ChannelKnots(const Channel& channel) : channel_(channel) {}

  [[nodiscard]] bool is_constant() const override { return channel_.times.size() == 1; }
  bool append_knots(double duration, std::size_t /*most_repeated*/,
                    std::vector<Knot>& knots) const override {
    const bool jumps = channel_.interpolation == Interpolation::step;
    for (const double time : channel_.times) {
      if (time > 0 && (jumps || time < duration))
        knots.push_back({std::min(time, duration), jumps});
    }
    return true;
  }

 private:
  const Channel& channel_;
};

/// A clip's transform channels by their node and target. Empty at rest.
using ChannelsByNode = std::map<std::pair<NodeIndex, ChannelTarget>, Channel>;

/// A node's way to the world, with the parts that stand still multiplied out.
class WorldPath {
 public:
  WorldPath(const Scene& scene, const std::vector<NodeIndex>& parents,
            const ChannelsByNode& channels, NodeIndex node) {
    for (; node; node = parents[node.value]) {
      // Any number of aims, in any number of clips, can share one long path.
      count_derived(sizeof(Matrix));
      Step step{.rest = scene[node].transform, .below = top_};
      for (const ChannelTarget target :
           {ChannelTarget::translation, ChannelTarget::rotation, ChannelTarget::scale}) {
        const auto found = channels.find({node, target});
        if (found != channels.end()) step.channels.push_back(&found->second);
      }
      top_ = step.channels.empty() ? widened(step.rest) * top_ : Matrix(1);
      if (!step.channels.empty()) steps_.push_back(std::move(step));
    }
  }

  [[nodiscard]] Matrix at(double time) const {
    Matrix world(1);
    for (const Step& step : steps_) {
      Transform local = step.rest;
      for (const Channel* channel : step.channels) apply_channel(*channel, to_float(time), local);
      world = widened(local) * step.below * world;
    }
    return top_ * world;
  }

  void append_channels(std::vector<const Channel*>& all) const {
    for (const Step& step : steps_)
      all.insert(all.end(), step.channels.begin(), step.channels.end());
  }

 private:
  struct Step {
    Transform rest;
    /// The still nodes between it and the step before.
    Matrix below;
    std::vector<const Channel*> channels{};
  };

  std::vector<Step> steps_;
  Matrix top_{1};
};

/// Works out one node's rotation. `channels` must hold none of its own, and outlive this.
class Aimer {
 public:
  Aimer(const Scene& scene, const std::vector<NodeIndex>& parents, const ChannelsByNode& channels,
        const Aim& aim)
      : aim_(aim),
        rest_(scene[aim.node].transform),
        parent_(scene, parents, channels, parents[aim.node.value]),
        self_(scene, parents, channels, aim.node),
        target_(scene, parents, channels, aim.target),
        up_(scene, parents, channels, aim.up) {}

  [[nodiscard]] std::vector<const Channel*> channels() const {
    std::vector<const Channel*> all;
    for (const WorldPath* path : {&self_, &target_, &up_}) path->append_channels(all);
    return all;
  }

  /// The rotation at rest if the target is where the node is, or the parent has no volume.
  [[nodiscard]] Rotation at(double time) const {
    const Matrix self = self_.at(time);
    const Vector back = glm::normalize(Vector(self[3] - target_.at(time)[3]));
    const Vector wanted_up = aim_.up ? Vector(up_.at(time)[3] - self[3]) : Vector(0, 1, 0);
    // Looking straight up or down, the node's own axes settle where its top is.
    Vector right(0);
    for (const Vector up : {wanted_up, Vector(self[1]), Vector(self[2])}) {
      right = glm::cross(glm::normalize(up), back);
      if (glm::length(right) > 1e-6) break;
    }
    const Vector top =
        glm::cross(back, right) * portable::cos(aim_.roll) + right * portable::sin(aim_.roll);

    const glm::dmat3 to_parent = glm::inverse(glm::dmat3(parent_.at(time)));
    const Vector z = glm::normalize(to_parent * back) * std::copysign(1.0, rest_.scale.z);
    const Vector x =
        glm::normalize(glm::cross(to_parent * top, z)) * std::copysign(1.0, rest_.scale.y);
    if (!(std::abs(glm::length(x) - 1) < 1e-6)) return widened(rest_.rotation);
    return to_rotation({x, glm::cross(z, x), z});
  }

 private:
  Aim aim_;
  Transform rest_;
  WorldPath parent_;
  WorldPath self_;
  WorldPath target_;
  WorldPath up_;
};

Aim read_aim(const Import& import, NodeIndex node) {
  const Placement& placement = import.rig[node];
  Aim aim{.node = node, .target = {}, .up = {}};
  for (const Link& link : import.graph.sources(placement.object)) {
    if (link.property == "LookAtProperty") aim.target = import.rig.node_of[link.object.value];
    if (link.property == "UpVectorProperty") aim.up = import.rig.node_of[link.object.value];
  }
  if (aim.target && import.scene[node].camera) {
    const double degrees = import.graph.properties(placement.attribute).number("Roll", 0);
    aim.roll = degrees / 180 * std::numbers::pi;
  }
  return aim;
}

/// Whether `above` is the node or one of its ancestors.
bool hangs_from(const Rig& rig, NodeIndex node, NodeIndex above) {
  for (; node && node != above; node = rig[node].parent) count_derived(sizeof(Matrix));
  return static_cast<bool>(node);
}

std::vector<Aim> find_aims(const Import& import) {
  const Rig& rig = import.rig;
  std::vector<Aim> aims;
  // For each node, how many of it and its ancestors are aimed.
  std::vector<std::size_t> depths(rig.nodes.size());
  const auto depth_of = [&](NodeIndex node) { return node ? depths[node.value] : 0; };
  for (const NodeIndex node : rig.top_down) {
    depths[node.value] = depth_of(rig[node].parent);
    const Aim aim = read_aim(import, node);
    if (!aim.target) continue;
    const bool can_aim = import.scene[node].camera || import.scene[node].light;
    if (can_aim && !hangs_from(rig, aim.target, node) && !hangs_from(rig, aim.up, node)) {
      aims.push_back(aim);
      ++depths[node.value];
    } else {
      import.graph[rig[node].object].record.warn(FeatureApproximated{
          .feature = can_aim ? "aiming at a target that turns with the node"
                             : "aiming at a target by a node that is no camera or light",
          .replacement = "the node's own rotation"});
    }
  }
  // What hangs from an aimed node is in its place only once that has turned.
  std::ranges::stable_sort(aims, {}, [&](const Aim& aim) {
    return std::max({depth_of(rig[aim.node].parent), depth_of(aim.target), depth_of(aim.up)});
  });
  return aims;
}

Result<Keys> bake_aim(const Aimer& aimer, Timeline timeline, std::uint64_t& keys,
                      std::uint64_t most_keys) {
  Signal signal{.width = 4, .metric = Metric::rotation, .tolerance = rotation_tolerance};
  std::deque<ChannelKnots> curves;
  std::size_t followed = 0;
  for (const Channel* channel : aimer.channels()) {
    signal.curves.push_back(&curves.emplace_back(*channel));
    followed += channel->times.size();
  }
  MESHKILN_CHECK(check_limit("keys", keys + followed, most_keys));
  signal.evaluate = [&](double time, double* value) {
    const Rotation q = aimer.at(time);
    std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, value);
  };
  MESHKILN_TRY(Keys baked, resample(signal, timeline, most_keys));
  keys += std::max(followed, baked.times.size());
  MESHKILN_CHECK(check_limit("keys", keys, most_keys));
  reserve_memory((baked.times.size() + baked.values.size()) * sizeof(float));
  return baked;
}

bool stays_at(const Keys& keys, Quat rest) {
  const Quat first{keys.values[0], keys.values[1], keys.values[2], keys.values[3]};
  const Rotation turn = glm::conjugate(widened(rest)) * widened(first);
  return keys.times.size() == 1 &&
         2 * portable::hypot(turn.x, turn.y, turn.z) < rotation_tolerance / 10;
}

Result<void> aim_in_clip(Import& import, const std::vector<Aim>& aims,
                         const std::vector<NodeIndex>& parents, std::size_t number,
                         std::uint64_t& keys) {
  const Take& take = import.takes[number];
  std::vector<Channel>& all = import.scene.clips[number].channels;
  ChannelsByNode channels;
  for (const Channel& channel : all)
    channels.emplace(std::pair(channel.node, channel.target), channel);
  for (const Aim& aim : aims) channels.erase({aim.node, ChannelTarget::rotation});
  std::erase_if(all, [&](const Channel& channel) {
    return !channels.contains({channel.node, channel.target});
  });

  for (const Aim& aim : aims) {
    MESHKILN_TRY(Keys baked, bake_aim(Aimer(import.scene, parents, channels, aim),
                                      TrackReader(import.settings, take).timeline(), keys,
                                      import.context.options().limits.keys));
    if (stays_at(baked, import.scene[aim.node].transform.rotation)) continue;
    if (baked.coarse) warn_of_coarse_keys(take);
    all.push_back({.node = aim.node,
                   .target = ChannelTarget::rotation,
                   .interpolation = baked.interpolation,
                   .times = Array<float>(std::move(baked.times)),
                   .values = Array<float>(std::move(baked.values))});
    channels.emplace(std::pair(aim.node, ChannelTarget::rotation), all.back());
  }
  return {};
}

}  // namespace

std::vector<Aim> aim_at_rest(Import& import) {
  std::vector<Aim> aims = find_aims(import);
  if (aims.empty()) return aims;
  const std::vector<NodeIndex> parents = parents_of(import.scene);
  for (const Aim& aim : aims) {
    import.scene[aim.node].transform.rotation = narrow(Aimer(import.scene, parents, {}, aim).at(0));
  }
  return aims;
}

Result<void> aim_in_clips(Import& import, const std::vector<Aim>& aims, std::uint64_t keys) {
  if (aims.empty()) return {};
  const std::vector<NodeIndex> parents = parents_of(import.scene);
  for (std::size_t clip = 0; clip < import.takes.size(); ++clip) {
    MESHKILN_CHECK(aim_in_clip(import, aims, parents, clip, keys));
  }
  return {};
}

}  // namespace meshkiln::fbx
