#include <cmath>

#include "runtime/asset_reader.hpp"
#include "runtime/packed_clip.hpp"

namespace meshkiln::runtime {
namespace {

std::vector<PathStep> decode_steps(
    AssetReader& in, const flatbuffers::Vector<flatbuffers::Offset<fb::PathStep>>& list) {
  in.require(list.size() > 0, "has no root");
  std::vector<PathStep> steps;
  steps.reserve(list.size());
  for (const fb::PathStep* step : list) steps.push_back(in.step(*step, steps.size()));
  return steps;
}

Array<float> floats_of(AssetReader& in, const Array<float>& keys, const fb::Floats& range) {
  const bool fits = range.first() <= keys.size() && range.count() <= keys.size() - range.first();
  if (!in.require(fits, "has keys out of range")) return {};
  return keys.slice(range.first(), range.count());
}

/// Whether `sample` can read it.
bool is_sound(const Channel& channel) {
  const std::size_t width = channel.width();
  const std::size_t parts = channel.interpolation == Interpolation::cubic ? 3 : 1;
  if (width == 0 || channel.values.size() != channel.times.size() * parts * width) return false;
  return channel.target > ChannelTarget::scale ||
         width == (channel.target == ChannelTarget::rotation ? 4 : 3);
}

Channel decode_channel(AssetReader& in, const fb::Channel& stored, const Array<float>& keys) {
  Channel channel{.node = NodeIndex(stored.node()),
                  .target = static_cast<ChannelTarget>(stored.target()),
                  .interpolation = static_cast<Interpolation>(stored.interpolation()),
                  .times = floats_of(in, keys, *stored.times()),
                  .values = floats_of(in, keys, *stored.values()),
                  .pointer = std::string(text_of(stored.pointer()))};
  in.require(known(stored.target(), stored.interpolation()) && is_sound(channel),
             "has a malformed channel");
  return channel;
}

}  // namespace

void decode(AssetReader& in, const fb::Skeleton& table, SkeletonAsset& skeleton) {
  skeleton.nodes = decode_steps(in, *table.nodes());
  skeleton.rest = native_span<Transform>(table.rest());
  skeleton.joints = in.positions(table.joints(), skeleton.nodes.size());
  in.require(skeleton.rest.size() == skeleton.nodes.size(), "lacks a transform for each node");
}

void decode(AssetReader& in, const fb::Skin& table, SkinAsset& skin) {
  skin.skeleton = in.ref<SkeletonAsset>(table.skeleton());
  if (!in.require(skin.skeleton != nullptr, "has no skeleton")) return;
  skin.joints = in.positions(table.joints(), skin.skeleton->nodes.size());
  skin.inverse_bind = in.array<Mat4>(table.inverse_bind()).span();
  in.require(skin.inverse_bind.size() == skin.joints.size(), "lacks a matrix for each joint");
}

void decode(AssetReader& in, const fb::Clip& table, ClipAsset& clip) {
  clip.duration = table.duration();
  in.require(std::isfinite(clip.duration) && clip.duration >= 0, "has an impossible duration");
  if (const fb::PackedClip* packed = table.packed()) {
    clip.error = packed->error();
    in.require(std::isfinite(clip.error) && clip.error >= 0 &&
                   read_packed_clip(native_span<std::uint8_t>(packed->layout()),
                                    in.blob(packed->data()).span(), clip),
               "has malformed packed channels");
  } else {
    clip.nodes = decode_steps(in, *table.nodes());
  }
  const Array<float> keys = in.array<float>(table.keys());
  clip.channels.reserve(table.channels()->size());
  for (const fb::Channel* stored : *table.channels()) {
    const Channel& channel = clip.channels.emplace_back(decode_channel(in, *stored, keys));
    in.require(channel.target == ChannelTarget::pointer
                   ? !channel.node
                   : channel.node.value != root_node && channel.node.value < clip.nodes.size(),
               "has a malformed channel");
  }
  if (table.loop().has_value()) clip.loop = *table.loop();
  if (table.root_motion() == nullptr) return;
  for (const fb::Channel* stored : *table.root_motion()) {
    const Channel& channel = clip.root_motion.emplace_back(decode_channel(in, *stored, keys));
    in.require(channel.target <= ChannelTarget::rotation, "has malformed root motion");
  }
}

}  // namespace meshkiln::runtime
