#pragma once

// The node that holds root motion in a file whose format has none.

#include <string_view>

#include "meshkiln/scene.hpp"

namespace meshkiln {

inline constexpr std::string_view root_motion_node_name = "RootMotion";

/// A top node of that name that rests at the identity, holds nothing and is no joint. Or none.
[[nodiscard]] NodeIndex find_root_motion_node(const Scene& scene);

/// Makes that node's translation and rotation the root motion of a clip that has none, unless they
/// are all that the clip does. `node` may be none.
void take_root_motion(Clip& clip, NodeIndex node);

}  // namespace meshkiln
