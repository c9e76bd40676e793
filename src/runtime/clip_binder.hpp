#pragma once

#include <cstdint>
#include <vector>

#include "meshkiln/runtime/scene.hpp"

namespace meshkiln::runtime {

/// False for weights of another number of morphs.
template <class AnyChannel>
[[nodiscard]] bool can_drive(const AnyChannel& channel, const SceneNode& node) {
  return channel.target != ChannelTarget::weights || channel.width() == node.morph_weights.size();
}

/// Finds a scene's nodes by path, for any number of its own file's clips.
class ClipBinder {
 public:
  explicit ClipBinder(Handle<SceneAsset> scene);

  [[nodiscard]] BoundClip bind(const Handle<ClipAsset>& clip) const;

 private:
  /// The scene's node for each of the clip's, or none.
  [[nodiscard]] std::vector<std::uint32_t> match(const ClipAsset& clip) const;
  [[nodiscard]] std::uint32_t child_of(std::uint32_t parent, const PathStep& step) const;

  Handle<SceneAsset> scene_;
  /// The nodes below the root, by name, parent and twin.
  std::vector<std::uint32_t> sorted_;
};

}  // namespace meshkiln::runtime
