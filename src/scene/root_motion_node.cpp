#include "scene/root_motion_node.hpp"

#include <algorithm>
#include <vector>

#include "scene/hierarchy.hpp"

namespace meshkiln {

NodeIndex find_root_motion_node(const Scene& scene) {
  for (const NodeIndex index : parentless_nodes(scene)) {
    const Node& node = scene[index];
    if (node.name != root_motion_node_name || node.transform != Transform{}) continue;
    if (node.mesh || node.camera || node.light || !node.children.empty()) continue;
    const auto is_moved = [&](const Skin& skin) {
      return std::ranges::count(skin.joints, index) != 0;
    };
    return std::ranges::any_of(scene.skins, is_moved) ? NodeIndex() : index;
  }
  return {};
}

void take_root_motion(Clip& clip, NodeIndex node) {
  const auto is_track = [&](const Channel& channel) {
    return channel.node == node && channel.target <= ChannelTarget::rotation;
  };
  if (!node || !clip.root_motion.empty() || std::ranges::all_of(clip.channels, is_track)) return;
  for (const Channel& channel : clip.channels) {
    if (is_track(channel)) clip.root_motion.emplace_back(channel).node = {};
  }
  std::erase_if(clip.channels, is_track);
}

}  // namespace meshkiln
