#include <algorithm>
#include <cmath>
#include <cstdint>

#include "meshkiln/runtime/animation.hpp"
#include "runtime/blend.hpp"
#include "scene/deform.hpp"

namespace meshkiln::runtime {
namespace {

Transform reversed_motion(const Transform& motion) {
  const Quat back = undone(motion.rotation);
  return {rotate(back, -motion.translation), back};
}

/// Between two times within the clip.
Transform motion_within(const ClipAsset& clip, double from, double to) {
  Transform before;
  Transform after;
  for (const Channel& channel : clip.root_motion) {
    apply_channel(channel, static_cast<float>(from), before);
    apply_channel(channel, static_cast<float>(to), after);
  }
  const Quat back = undone(before.rotation);
  return {rotate(back, after.translation - before.translation), back * after.rotation};
}

}  // namespace

Transform moved(const Transform& place, const Transform& motion) {
  const Vec3 s = place.scale;
  const Vec3 t = motion.translation;
  const Quat r = motion.rotation;
  // A mirrored character turns the other way.
  const auto sign = [](float factor) { return std::copysign(1.0f, factor); };
  const Quat turn{r.x * sign(s.y * s.z), r.y * sign(s.x * s.z), r.z * sign(s.x * s.y), r.w};
  const Quat facing = normalize(place.rotation);
  return {place.translation + rotate(facing, {s.x * t.x, s.y * t.y, s.z * t.z}), facing * turn, s};
}

Transform root_motion_between(const ClipAsset& clip, float from, float to) {
  const double duration = clip.duration;
  if (clip.root_motion.empty() || duration == 0 || from == to || !std::isfinite(to - from)) {
    return {};
  }
  if (to < from) return reversed_motion(root_motion_between(clip, to, from));
  const double first_lap = std::floor(from / duration);
  const double last_lap = std::floor(to / duration);
  const double start = from - first_lap * duration;
  const double end = to - last_lap * duration;
  if (first_lap == last_lap) return motion_within(clip, start, end);

  Transform motion = motion_within(clip, start, duration);
  Transform laps = motion_within(clip, 0, duration);
  // By squaring, so that a long pause costs little.
  for (auto left = static_cast<std::uint32_t>(std::clamp(last_lap - first_lap - 1, 0.0, 4e9));
       left != 0; left /= 2) {
    if (left % 2 != 0) motion = moved(motion, laps);
    laps = moved(laps, laps);
    laps.rotation = normalize(laps.rotation);
  }
  return moved(motion, motion_within(clip, 0, end));
}

}  // namespace meshkiln::runtime
