#include "runtime/clip_binder.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "runtime/packed_clip.hpp"

namespace meshkiln::runtime {
namespace {

auto key_of(const PathStep& step) { return std::tuple(step.name, step.parent, step.twin); }

}  // namespace

ClipBinder::ClipBinder(Handle<SceneAsset> scene)
    : scene_(std::move(scene)), sorted_(scene_->nodes.size() - 1) {
  std::iota(sorted_.begin(), sorted_.end(), root_node + 1);
  std::ranges::sort(sorted_, {}, [&](std::uint32_t node) { return key_of(scene_->nodes[node]); });
}

std::uint32_t ClipBinder::child_of(std::uint32_t parent, const PathStep& step) const {
  const auto key = key_of({step.name, parent, step.twin});
  const auto key_at = [&](std::uint32_t node) { return key_of(scene_->nodes[node]); };
  const auto place = std::ranges::lower_bound(sorted_, key, {}, key_at);
  return place != sorted_.end() && key_at(*place) == key ? *place : none;
}

std::vector<std::uint32_t> ClipBinder::match(const ClipAsset& clip) const {
  std::vector<std::uint32_t> matches(clip.nodes.size(), root_node);
  for (std::size_t i = root_node + 1; i < clip.nodes.size(); ++i) {
    matches[i] = child_of(matches[clip.nodes[i].parent], clip.nodes[i]);
  }
  return matches;
}

BoundClip ClipBinder::bind(const Handle<ClipAsset>& clip) const {
  const std::vector<std::uint32_t> matches = match(*clip);
  std::vector<bool> reported(matches.size());
  std::vector<std::uint32_t> nodes;
  std::vector<std::string> missing;
  for_each_channel(*clip, [&](const auto& channel, std::size_t /*i*/) {
    std::uint32_t& node = nodes.emplace_back(channel.node ? matches[channel.node.value] : none);
    if (node != none && !can_drive(channel, scene_->nodes[node])) node = none;
    if (node != none || !channel.node || reported[channel.node.value]) return;
    reported[channel.node.value] = true;
    missing.push_back(path_of(clip->nodes, channel.node.value));
  });
  return {.clip = clip,
          .scene = scene_,
          .nodes = Array<std::uint32_t>(std::move(nodes)),
          .missing = Array<std::string>(std::move(missing))};
}

}  // namespace meshkiln::runtime
