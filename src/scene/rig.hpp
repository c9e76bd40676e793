#pragma once

// A tree of nodes as retargeting sees it, whether it comes from a scene or from a pack.

#include <cstdint>
#include <numbers>
#include <span>
#include <string_view>
#include <vector>

#include "meshkiln/animation.hpp"
#include "meshkiln/bind_options.hpp"
#include "meshkiln/result.hpp"
#include "meshkiln/space.hpp"

namespace meshkiln::rig {

inline constexpr std::uint32_t absent = UINT32_MAX;

struct Joint {
  std::string_view name{};
  std::uint32_t parent = absent;
  /// How many earlier siblings have the same name.
  std::uint32_t twin = 0;
  Transform rest{};
  bool has_mesh = false;
  std::size_t morphs = 0;
};

/// Parents come first. The first is a root above the file's own nodes, which only turns them so
/// that Y is up in the rig's world.
using Rig = std::vector<Joint>;

/// The rest of that root, above nodes that have this axis up.
[[nodiscard]] constexpr Transform upright(Axis up) {
  constexpr float half = std::numbers::sqrt2_v<float> / 2;
  if (up == Axis::y) return {};
  return {.rotation = up == Axis::z ? Quat{-half, 0, 0, half} : Quat{0, 0, half, half}};
}

/// The joint of `to` for each of `from`, or `absent`. None is given twice. Fails with
/// `invalid_argument` if the table names a joint that `to` lacks.
[[nodiscard]] Result<std::vector<std::uint32_t>> match_joints(const Rig& from, const Rig& to,
                                                              const BindOptions& options);

}  // namespace meshkiln::rig
