#include "scene/rig_geometry.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/portable_math.hpp"

namespace meshkiln::rig {
namespace {

constexpr float degrees_in_radian = 180 / std::numbers::pi_v<float>;

Quat turn_about(Vec3 unit_axis, float radians) {
  const Vec3 part = unit_axis * portable::sin(radians / 2);
  return {part.x, part.y, part.z, portable::cos(radians / 2)};
}

/// Takes `first` exactly, and `second` as near as a twist about it can.
Quat turn_of_two(const Bone& first, const Bone& second) {
  const Quat swung = swing(first.from, first.to);
  const Vec3 axis = normalize(first.to);
  const Vec3 from = cross(axis, normalize(rotate(swung, second.from)));
  const Vec3 to = cross(axis, normalize(second.to));
  return turn_about(axis, portable::atan2(dot(axis, cross(from, to)), dot(from, to))) * swung;
}

const Bone& longest_bone(std::span<const Bone> bones) {
  return *std::ranges::max_element(bones, {}, [](const Bone& bone) { return length(bone.to); });
}

/// The sine of the angle between two bones, in the rig where it is less.
float sine_between(const Bone& a, const Bone& b) {
  return std::min(length(cross(normalize(a.from), normalize(b.from))),
                  length(cross(normalize(a.to), normalize(b.to))));
}

const Bone& most_across(std::span<const Bone> bones, const Bone& first) {
  return *std::ranges::max_element(bones, {},
                                   [&](const Bone& bone) { return sine_between(first, bone); });
}

Vec3 nearest_axis(Vec3 v) {
  const float most = std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
  if (std::abs(v.x) == most) return {std::copysign(1.0f, v.x), 0, 0};
  if (std::abs(v.y) == most) return {0, std::copysign(1.0f, v.y), 0};
  return {0, 0, std::copysign(1.0f, v.z)};
}

}  // namespace

Frame Frame::of(const Transform& transform) {
  const float size =
      portable::cbrt(std::abs(transform.scale.x * transform.scale.y * transform.scale.z));
  // A node that rests at no size is one that a clip makes appear.
  return {transform.translation, normalize(transform.rotation), std::isnormal(size) ? size : 1};
}

Frame Frame::operator*(const Frame& inner) const {
  return {position + rotate(rotation, inner.position * scale), normalize(rotation * inner.rotation),
          scale * inner.scale};
}

Vec3 Frame::localize(Vec3 point) const {
  return rotate(inverted(rotation), point - position) * (1 / scale);
}

float angle_between(Vec3 a, Vec3 b) {
  return portable::atan2(length(cross(a, b)), dot(a, b)) * degrees_in_radian;
}

float angle_between(Quat a, Quat b) {
  const Quat rest = inverted(a) * b;
  return 2 * portable::atan2(length({rest.x, rest.y, rest.z}), std::abs(rest.w)) *
         degrees_in_radian;
}

Quat swing(Vec3 from, Vec3 to) {
  const Vec3 a = normalize(from);
  const Vec3 b = normalize(to);
  const Vec3 axis = cross(a, b);
  if (length(axis) > 1e-5f || dot(a, b) >= 0) {
    return turn_about(normalize(axis), portable::atan2(length(axis), dot(a, b)));
  }
  const Vec3 across = cross(a, std::abs(a.x) < 0.9f ? Vec3{1, 0, 0} : Vec3{0, 1, 0});
  return turn_about(normalize(across), std::numbers::pi_v<float>);
}

float misfit(std::span<const Bone> bones, Quat turn) {
  float sum = 0;
  for (const Bone& bone : bones) sum += angle_between(rotate(turn, bone.from), bone.to);
  return bones.empty() ? 0 : sum / static_cast<float>(bones.size());
}

bool spread_out(std::span<const Bone> bones) {
  if (bones.empty()) return false;
  const Bone& first = longest_bone(bones);
  return sine_between(first, most_across(bones, first)) > 0.2f;
}

Quat best_turn(std::span<const Bone> bones) {
  if (bones.empty()) return {};
  const Bone& first = longest_bone(bones);
  if (!spread_out(bones)) return swing(first.from, first.to);
  // From a start that is close, each bone pulls its way until the torques cancel.
  Quat turn = turn_of_two(first, most_across(bones, first));
  for (int step = 0; step < 32; ++step) {
    Vec3 torque;
    for (const Bone& bone : bones) {
      torque += cross(rotate(turn, normalize(bone.from)), normalize(bone.to));
    }
    const float angle = length(torque) / static_cast<float>(bones.size());
    turn = normalize(turn_about(normalize(torque), angle) * turn);
  }
  return turn;
}

Quat squared_up(Quat turn) {
  const Vec3 up = nearest_axis(rotate(turn, {0, 1, 0}));
  const Vec3 side = rotate(turn, {1, 0, 0});
  return turn_of_two({{0, 1, 0}, up}, {{1, 0, 0}, nearest_axis(side - up * dot(side, up))});
}

}  // namespace meshkiln::rig
