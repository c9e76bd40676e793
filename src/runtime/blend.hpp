#pragma once

#include "meshkiln/math.hpp"

namespace meshkiln::runtime {

inline Transform blend(const Transform& from, const Transform& to, float share) {
  if (from == to) return to;
  return {.translation = from.translation + (to.translation - from.translation) * share,
          .rotation = slerp(normalize(from.rotation), normalize(to.rotation), share),
          .scale = from.scale + (to.scale - from.scale) * share};
}

/// The opposite of a unit rotation.
constexpr Quat undone(Quat q) { return {-q.x, -q.y, -q.z, q.w}; }

}  // namespace meshkiln::runtime
