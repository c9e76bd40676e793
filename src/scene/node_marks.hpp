#pragma once

// Levels of detail and collision meshes, which artists mark by their names.

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include "meshkiln/scene.hpp"

namespace meshkiln {

/// In the order of `Collision`.
inline constexpr std::array<std::string_view, 6> collision_names{"none", "mesh",   "convex",
                                                                 "box",  "sphere", "capsule"};

[[nodiscard]] constexpr std::string_view name_of(Collision collision) {
  return collision_names[static_cast<std::size_t>(collision)];
}

/// The shape that Unreal's prefix or Godot's suffix on a name stands for.
[[nodiscard]] Collision collision_named(std::string_view name);

/// Of the levels of one object, shows those with the lowest `lod_level` and hides the others. An
/// object whose levels are all hidden stays so.
void show_first_level(Scene& scene, std::span<const NodeIndex> levels);

/// Marks and hides nodes by their names, as docs/scene.md describes. A node that has a mark already
/// is left as it is.
void mark_named_nodes(Scene& scene);

}  // namespace meshkiln
