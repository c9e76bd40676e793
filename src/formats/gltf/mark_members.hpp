#pragma once

// glTF has no place for `Node::collision` and `Node::lod_level`, so they go into a node's extras.

#include <string_view>

namespace meshkiln::gltf {

inline constexpr std::string_view collision_key = "meshkilnCollision";
inline constexpr std::string_view lod_level_key = "meshkilnLodLevel";

}  // namespace meshkiln::gltf
