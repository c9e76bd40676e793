#include "meshkiln/runtime/animation.hpp"

#include <algorithm>

#include "core/guard.hpp"
#include "meshkiln/details.hpp"
#include "runtime/clip_binder.hpp"
#include "runtime/packed_clip.hpp"
#include "runtime/retarget_clip.hpp"
#include "scene/deform.hpp"
#include "scene/retarget.hpp"

namespace meshkiln::runtime {

std::string path_of(std::span<const PathStep> nodes, std::uint32_t node) {
  constexpr std::size_t most_steps = 256;
  std::vector<const PathStep*> steps;
  for (; node != root_node && steps.size() < most_steps; node = nodes[node].parent) {
    steps.push_back(&nodes[node]);
  }
  std::string path = node == root_node ? "" : ".../";
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    if (step != steps.rbegin()) path += '/';
    path += (*step)->name;
    if ((*step)->twin != 0) path += '#' + std::to_string(std::uint64_t{(*step)->twin} + 1);
  }
  return path;
}

Result<BoundClip> bind_clip(const Handle<ClipAsset>& clip, const Handle<SceneAsset>& scene,
                            const BindOptions& options) {
  return guarded([&]() -> Result<BoundClip> {
    if (!clip || !scene) {
      return fail(InvalidArgument{clip ? "scene" : "clip", "null", "a loaded asset"});
    }
    if (clip->nodes.empty() || scene->nodes.empty())
      return fail(rig::nothing_bound(clip->name, ""));
    const Handle<ClipAsset>& cooked = clip->original ? clip->original : clip;
    // Within one file paths are exact, and a node of the same name would be another scene's.
    // Sources' GUIDs cannot tell files apart: `cook_scene` gives those of one name the same.
    const bool is_own = cooked->pack && cooked->pack == scene->pack && options.joints.empty();
    Result<BoundClip> bound =
        is_own ? ClipBinder(scene).bind(cooked) : retarget_clip(cooked, scene, options);
    const auto is_bound = [](std::uint32_t node) { return node != none; };
    if (!bound || std::ranges::any_of(bound->nodes, is_bound)) return bound;
    return fail(rig::nothing_bound(clip->name, bound->missing.empty() ? "" : bound->missing[0]));
  });
}

void sample_transforms(const BoundClip& bound, float time, std::span<Transform> local) {
  if (bound.nodes.empty()) return;
  const std::span<const Channel> channels = bound.clip->channels;
  for (std::size_t i = 0; i < channels.size(); ++i) {
    const Channel& channel = channels[i];
    if (bound.nodes[i] == none || channel.target == ChannelTarget::weights) continue;
    apply_channel(channel, time, local[bound.nodes[i]]);
  }
  apply_packed(bound.clip->packed_channels, bound.nodes.data() + channels.size(), time, local);
}

}  // namespace meshkiln::runtime
