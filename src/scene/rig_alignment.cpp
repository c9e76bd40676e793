// A rest pose cannot be trusted to be a T pose, nor even to be upright. What no pose changes is
// where a joint's children lie in its own axes. So that fixes the axes, and the rest poses only
// settle what it leaves open: the twist about a bone, and the joints at the ends.

#include "scene/rig_alignment.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/budget.hpp"
#include "scene/deform.hpp"

namespace meshkiln::rig {
namespace {

/// In degrees: what rounding explains, and what the build of two characters does.
constexpr float rounding_angle = 0.5f;
constexpr float build_angle = 20;

std::vector<Frame> rest_frames(const Rig& joints) {
  std::vector<Frame> world(joints.size());
  world[0] = Frame::of(joints[0].rest);
  for (std::size_t i = 1; i < joints.size(); ++i) {
    world[i] = world[joints[i].parent] * Frame::of(joints[i].rest);
  }
  return world;
}

/// Where a rig stands: the nearest node above its hips that is not itself in the body.
Vec3 standing_point(const Rig& joints, std::span<const Frame> world, std::uint32_t hips,
                    float leg) {
  std::uint32_t above = joints[hips].parent;
  while (above != 0 && length(world[above].position - world[hips].position) < leg / 4) {
    above = joints[above].parent;
  }
  return world[above].position;
}

/// What is known of a linked joint while its skeleton is aligned.
struct Member {
  /// The joints whose anchor it is.
  std::vector<std::uint32_t> children;
  /// Itself and all below it.
  std::size_t weight = 1;
  /// To those children whose place is fixed, in the joint's own axes and the world's unit.
  std::vector<Bone> bones;
  /// What turns its source's reference pose into its target's rest, in the target's world.
  Quat correction;
};

/// Aligns the joints under one that has no anchor.
class SkeletonAligner {
 public:
  SkeletonAligner(Pairing& pairing, std::vector<Member>& members, std::uint32_t top)
      : pair_(pairing), members_(members), all_(joints_under(top)) {}

  [[nodiscard]] std::span<const std::uint32_t> joints() const { return all_; }

  Travel run() {
    find_hips();
    body_ = joints_under(hips_);
    is_posed_ = rests_in_first_frame();
    find_axes();
    place();
    return travel_;
  }

 private:
  /// The pose of the source that is compared with the target's rest.
  enum class Reference : std::uint8_t { rest, unrotated, as_target };

  [[nodiscard]] const Frame& source(std::uint32_t joint) const { return pair_.from_world[joint]; }
  [[nodiscard]] const Frame& target(std::uint32_t joint) const {
    return pair_.to_world[pair_.links[joint].target];
  }

  /// Anchors first.
  [[nodiscard]] std::vector<std::uint32_t> joints_under(std::uint32_t top) const {
    std::vector<std::uint32_t> list{top};
    for (std::size_t i = 0; i < list.size(); ++i) {
      const std::vector<std::uint32_t>& children = members_[list[i]].children;
      list.insert(list.end(), children.begin(), children.end());
    }
    return list;
  }

  /// Passes the wrappers and root joints, which lie on the floor.
  void find_hips() {
    constexpr std::size_t most_roots = 16;
    hips_ = all_.front();
    while (!members_[hips_].children.empty() && roots_.size() < most_roots) {
      const std::uint32_t next =
          *std::ranges::max_element(members_[hips_].children, {},
                                    [&](std::uint32_t joint) { return members_[joint].weight; });
      const Vec3 here = source(hips_).position;
      const Vec3 there = source(next).position;
      const bool is_wrapper = here == there && !pair_.links[hips_].is_animated();
      if (!is_wrapper && !(std::abs(here.y) < 0.1f * std::abs(there.y))) break;
      roots_.push_back(hips_);
      hips_ = next;
    }
  }

  [[nodiscard]] bool rests_in_first_frame() const {
    return std::ranges::all_of(all_, [&](std::uint32_t joint) {
      const Transform& rest = pair_.from[joint].rest;
      Transform first = rest;
      for (const Channel* channel : pair_.links[joint].channels) {
        if (channel != nullptr) apply_channel(*channel, 0, first);
      }
      return angle_between(first.rotation, rest.rotation) < rounding_angle &&
             length(first.translation - rest.translation) <=
                 0.01f * length(rest.translation) + 1e-4f;
    });
  }

  [[nodiscard]] Quat posed(std::uint32_t joint, Reference reference) const {
    if (reference == Reference::as_target) return target(joint).rotation;
    return reference == Reference::rest ? travel_.turn * source(joint).rotation
                                        : source(0).rotation;
  }

  void append_bones(std::uint32_t joint, Quat rotation, std::vector<Bone>& bones) const {
    for (const Bone& bone : members_[joint].bones) {
      bones.push_back({rotate(rotation, bone.from), rotate(target(joint).rotation, bone.to)});
    }
  }

  [[nodiscard]] std::vector<Bone> bones_in(Reference reference) const {
    std::vector<Bone> bones;
    for (const std::uint32_t joint : body_) append_bones(joint, posed(joint, reference), bones);
    return bones;
  }

  /// Whether it is one skeleton in both, at any size and in any pose.
  [[nodiscard]] bool has_same_bones() const {
    std::vector<float> ratios;
    for (const Bone& bone : bones_in(Reference::as_target)) {
      const float ratio = length(bone.to) / length(bone.from);
      if (!(angle_between(bone.from, bone.to) < rounding_angle) || std::isnan(ratio)) return false;
      ratios.push_back(ratio);
    }
    // Many tools put every bone along one axis, so directions alone prove little.
    std::ranges::sort(ratios);
    const auto is_usual = [&](float ratio) {
      return std::abs(ratio / ratios[ratios.size() / 2] - 1) < 0.01f;
    };
    return 2 * static_cast<std::size_t>(std::ranges::count_if(ratios, is_usual)) >= ratios.size();
  }

  /// Whether a joint between the hips and an end rests at another rotation.
  [[nodiscard]] bool inner_joints_differ() const {
    return std::ranges::any_of(body_, [&](std::uint32_t joint) {
      return joint != hips_ && !members_[joint].bones.empty() &&
             angle_between(pair_.from[joint].rest.rotation,
                           pair_.to[pair_.links[joint].target].rest.rotation) > rounding_angle;
    });
  }

  /// One skeleton follows the nodes above it, unless they only make up for another up axis.
  [[nodiscard]] Quat turn_of_wrappers() const {
    const Frame& from = pair_.from_world[pair_.from[hips_].parent];
    const Frame& to = pair_.to_world[pair_.to[pair_.links[hips_].target].parent];
    const Quat turn = to.rotation * inverted(from.rotation);
    if (angle_between(rotate(turn, {0, 1, 0}), {0, 1, 0}) < rounding_angle) return turn;
    const Vec3 source_way = source(hips_).position - from.position;
    const Vec3 target_way = target(hips_).position - to.position;
    const bool is_closer =
        angle_between(rotate(turn, source_way), target_way) < angle_between(source_way, target_way);
    return is_closer ? turn : Quat{};
  }

  void find_axes() {
    const std::vector<Bone> at_rest = bones_in(Reference::rest);
    const Quat facing = best_turn(at_rest);
    const bool same_pose = misfit(at_rest, facing) < rounding_angle / 10;
    // The same bones in the same pose with other rotations are rolled, and not posed.
    same_axes_ = has_same_bones() && (!same_pose || (is_posed_ && !inner_joints_differ()));
    if (same_axes_) {
      is_posed_ = true;
      travel_.turn = turn_of_wrappers();
      return;
    }
    if (same_pose && spread_out(at_rest)) {
      is_posed_ = false;
      travel_.turn = facing;
    } else if (!is_posed_ && spread_out(at_rest) &&
               misfit(at_rest, squared_up(facing)) < misfit(at_rest) / 2) {
      travel_.turn = squared_up(facing);
    }

    // A pose spoils the twists, so a pose is sought that the source may have been built in.
    const float to_beat = misfit(bones_in(Reference::rest)) / 2;
    const auto is_better = [&](Reference other) { return misfit(bones_in(other)) < to_beat; };
    aim_bones(Reference::rest);
    if (is_posed_ && is_better(Reference::as_target) && mean_axes_angle() < build_angle) {
      aim_bones(Reference::as_target);
    } else if (is_better(Reference::unrotated)) {
      aim_bones(Reference::unrotated);
    }
  }

  [[nodiscard]] float mean_axes_angle() const {
    float sum = 0;
    for (const std::uint32_t joint : body_) sum += angle_between(pair_.links[joint].axes, {});
    return sum / static_cast<float>(body_.size());
  }

  /// Turns each joint of the reference pose, from the hips outwards, until its bones point as the
  /// target's do. Both rigs are then in one pose, so what differs is their axes.
  void aim_bones(Reference reference) {
    for (const std::uint32_t joint : body_) {
      Link& link = pair_.links[joint];
      Quat turn = joint == hips_ ? Quat{} : members_[link.anchor].correction;
      const bool is_limb = !members_[joint].bones.empty() && !spread_out(members_[joint].bones);
      // A hand follows an arm into an A pose, but a head does not follow a neck that leans.
      if (!is_limb && angle_between(turn, {}) < build_angle) turn = {};

      std::vector<Bone> bones;
      append_bones(joint, turn * posed(joint, reference), bones);
      const Quat fit = best_turn(bones);
      // Wider hips or shoulders are no reason to turn.
      const float left = misfit(bones, fit);
      const bool is_plain = misfit(bones) > std::max(0.75f * build_angle, 2 * left);
      if (is_limb || left < rounding_angle / 10 || is_plain) turn = normalize(fit * turn);

      members_[joint].correction = turn;
      link.axes = normalize(inverted(turn * posed(joint, reference)) * target(joint).rotation);
    }
  }

  /// How far below the hips the target's lowest joint rests, and the source's in the same pose.
  struct Legs {
    std::uint32_t foot = absent;
    float from = 0;
    float to = 0;
    /// The joint below the hips that leads to the foot, and the part of `from` that lies below it.
    /// Unlike the hips' own bone, that part does not depend on how a pelvis is built.
    std::uint32_t thigh = absent;
    float below_thigh = 0;
  };

  /// Zero unless both have legs.
  [[nodiscard]] Legs measure_legs(float shortest) const {
    Legs legs{.foot = *std::ranges::min_element(
                  body_, {}, [&](std::uint32_t joint) { return target(joint).position.y; })};
    legs.to = target(hips_).position.y - target(legs.foot).position.y;
    for (std::uint32_t joint = legs.foot; joint != hips_; joint = pair_.links[joint].anchor) {
      const std::uint32_t above = pair_.links[joint].anchor;
      const Quat turn = target(above).rotation * inverted(pair_.links[above].axes) *
                        inverted(source(above).rotation);
      legs.thigh = joint;
      legs.below_thigh = legs.from;
      legs.from -= rotate(turn, source(joint).position - source(above).position).y;
    }
    return legs.to > shortest && legs.from > 0 ? legs : Legs{};
  }

  /// Sets the scale of the travel, and returns the legs that it came from.
  Legs measure() {
    float from = 0;
    float to = 0;
    const std::vector<Bone> bones = bones_in(Reference::rest);
    for (const Bone& bone : bones) {
      from += length(bone.from);
      to += length(bone.to);
    }
    if (bones.empty()) return {};
    const Legs legs = measure_legs(to / static_cast<float>(2 * bones.size()));
    travel_.scale = legs.to > 0 ? legs.to / legs.from : to / from;
    return legs;
  }

  /// Whether another joint of the source rests as high as `foot`, as in a pose that was built.
  [[nodiscard]] bool has_level_feet(const Legs& legs) const {
    return std::ranges::any_of(body_, [&](std::uint32_t joint) {
      const Vec3 way = rotate(travel_.turn, source(joint).position - source(legs.foot).position);
      return std::abs(way.y) < 1e-3f * length(way);
    });
  }

  void place_hips(const Legs& legs) {
    Link& link = pair_.links[hips_];
    const Vec3 from_floor = standing_point(pair_.from, pair_.from_world, hips_, legs.from);
    const Vec3 to_floor = standing_point(pair_.to, pair_.to_world, link.target, legs.to);
    const auto height = [&](Vec3 above) {
      return rotate(travel_.turn, source(hips_).position - above).y;
    };
    const float foot = legs.to > 0 ? height(source(legs.foot).position) : 0;
    const bool has_knee = legs.below_thigh > 0;
    const float leg = has_knee ? legs.below_thigh : legs.from;
    const float drop = has_knee ? foot - height(source(legs.thigh).position) : foot;
    const bool crouches = std::abs(drop - leg) > 0.05f * leg;
    if (is_posed_ || crouches) {
      link.from_origin = from_floor;
      link.to_origin = to_floor;
    }
    if (!(legs.to > 0) || crouches) return;
    // A clip that starts from a T pose also rests in its first frame.
    if (is_posed_ && (same_axes_ || !has_level_feet(legs))) return;
    // Where both stand on their floors, heights also count the soles.
    const float from = height(from_floor);
    const float to = target(hips_).position.y - to_floor.y;
    const auto stands = [](float hips, float sole, float size) {
      return hips > 0 && sole > -0.1f * size && sole < 0.5f * size;
    };
    if (stands(from, from - foot, std::max(leg, foot)) && stands(to, to - legs.to, legs.to)) {
      travel_.scale = to / from;
    }
  }

  void place() {
    for (const std::uint32_t joint : all_) {
      pair_.links[joint].from_origin = source(joint).position;
      pair_.links[joint].to_origin = target(joint).position;
    }
    // The roots, and what hangs from them beside the body, such as the handles of a control rig.
    std::vector<std::uint32_t> sorted_body = body_;
    std::ranges::sort(sorted_body);
    for (const std::uint32_t joint : all_) {
      const bool keeps_axes = same_axes_ && std::ranges::count(roots_, joint) == 0;
      if (keeps_axes || std::ranges::binary_search(sorted_body, joint)) continue;
      pair_.links[joint].axes = inverted(posed(joint, Reference::rest)) * target(joint).rotation;
    }
    place_hips(measure());
    for (const std::uint32_t joint : all_) {
      pair_.links[joint].travel = travel_;
      pair_.links[joint].ignores_rest = same_axes_;
    }
    for (const std::uint32_t joint : roots_) pair_.links[joint].roams = true;
    // Without keys of their own, hips ride on a linked parent as on any bone.
    Link& hips = pair_.links[hips_];
    hips.roams = hips.keys(ChannelTarget::translation) != nullptr || roots_.empty() ||
                 pair_.from[hips_].parent != hips.anchor;
  }

  Pairing& pair_;
  std::vector<Member>& members_;
  std::vector<std::uint32_t> all_;
  /// From the top down to the hips, without them.
  std::vector<std::uint32_t> roots_;
  std::uint32_t hips_ = 0;
  /// The hips and all below them.
  std::vector<std::uint32_t> body_;
  /// Whether the source may rest in a moment of its motion, and so says nothing of how it stands.
  bool is_posed_ = false;
  bool same_axes_ = false;
  Travel travel_;
};

/// The bone from a joint's anchor to it, unless it has no length or the clip slides the joint.
void add_bone(const Pairing& pairing, std::uint32_t joint, std::vector<Bone>& bones) {
  const Link& link = pairing.links[joint];
  if (strays(link.keys(ChannelTarget::translation), pairing.from[joint].rest.translation, 0.1f)) {
    return;
  }
  const auto way = [](const Frame& start, const Frame& end) {
    const Vec3 local = start.localize(end.position) * start.scale;
    return length(local) > 1e-5f * length(end.position) ? local : Vec3{};
  };
  const Bone bone{
      way(pairing.from_world[link.anchor], pairing.from_world[joint]),
      way(pairing.to_world[pairing.links[link.anchor].target], pairing.to_world[link.target])};
  if (length(bone.from) > 0 && length(bone.to) > 0) bones.push_back(bone);
}

/// Sets the anchors, and returns the tree that they make.
std::vector<Member> link_up(Pairing& pairing) {
  std::vector<Link>& links = pairing.links;
  std::vector<std::uint32_t> source_of(pairing.to.size(), absent);
  // The link of the nearest target at or above each joint.
  std::vector<std::uint32_t> to_linked(pairing.to.size());
  for (std::uint32_t i = 1; i < links.size(); ++i) {
    if (links[i].target != absent) source_of[links[i].target] = i;
  }
  std::vector<Member> members(links.size());
  for (std::size_t i = 1; i < source_of.size(); ++i) {
    const std::uint32_t joint = source_of[i];
    const std::uint32_t anchor = to_linked[pairing.to[i].parent];
    to_linked[i] = joint != absent ? joint : anchor;
    if (joint == absent) continue;
    links[joint].anchor = anchor;
    members[anchor].children.push_back(joint);
    add_bone(pairing, joint, members[anchor].bones);
  }
  for (std::size_t i = source_of.size() - 1; i > 0; --i) {
    const std::uint32_t joint = source_of[i];
    if (joint != absent) members[links[joint].anchor].weight += members[joint].weight;
  }
  return members;
}

}  // namespace

bool strays(const Channel* channel, Vec3 rest, float share) {
  if (channel == nullptr) return false;
  const bool cubic = channel->interpolation == Interpolation::cubic;
  const Array<float>& values = channel->values;
  for (std::size_t i = cubic ? 3 : 0; i < values.size(); i += cubic ? 9 : 3) {
    const Vec3 value{values[i], values[i + 1], values[i + 2]};
    if (length(value - rest) > share * length(rest)) return true;
  }
  return false;
}

void align(Pairing& pairing) {
  pairing.from_world = rest_frames(pairing.from);
  pairing.to_world = rest_frames(pairing.to);
  std::vector<Member> members = link_up(pairing);
  std::size_t most_joints = 0;
  for (const std::uint32_t top : members[0].children) {
    checkpoint();
    SkeletonAligner aligner(pairing, members, top);
    const std::span<const std::uint32_t> joints = aligner.joints();
    if (std::ranges::none_of(joints,
                             [&](std::uint32_t i) { return pairing.links[i].is_animated(); })) {
      for (const std::uint32_t joint : joints) pairing.links[joint].target = absent;
      continue;
    }
    const Travel travel = aligner.run();
    if (joints.size() > most_joints) pairing.travel = travel;
    most_joints = std::max(most_joints, joints.size());
  }
}

}  // namespace meshkiln::rig
