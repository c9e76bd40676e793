#include <algorithm>
#include <optional>

#include "project/pack/compress_clip.hpp"
#include "project/pack/encode.hpp"

namespace meshkiln {
namespace {

std::vector<std::uint32_t> add_all(NodeList& list, std::span<const NodeIndex> nodes) {
  std::vector<std::uint32_t> positions;
  for (const NodeIndex node : nodes) positions.push_back(list.add(node));
  return positions;
}

/// A clip's times and values, one after another.
class Keys {
 public:
  fb::Floats add(const Array<float>& floats) {
    const fb::Floats range(count_, floats.size());
    pieces_.push_back(floats.bytes());
    count_ += floats.size();
    return range;
  }

  /// Baked clips give all channels the same times. They are stored once, and so stay in the cache.
  fb::Floats add_times(const Array<float>& times) {
    if (!std::ranges::equal(times, last_times_)) {
      last_times_ = times;
      last_range_ = add(times);
    }
    return last_range_;
  }

  [[nodiscard]] Bytes joined() const { return join_bytes(pieces_); }

 private:
  std::vector<Bytes> pieces_;
  std::uint64_t count_ = 0;
  Array<float> last_times_;
  fb::Floats last_range_;
};

}  // namespace

EncodedAsset encode_skeleton(const PackInput& input, std::size_t index) {
  NodeList list(input.scene, input.tree);
  const std::vector<std::uint32_t> joints = add_all(list, input.assets.skeletons[index].joints);
  std::vector<fb::Transform> rest;
  for (const NodeIndex node : list.nodes()) {
    rest.push_back(stored(node ? input.scene[node].transform : Transform{}));
  }
  AssetWriter out;
  const TableList<fb::PathStep> steps = list.write_steps(out);
  return out.finish(fb::CreateSkeletonDirect(out.builder(), &steps, &rest, &joints));
}

EncodedAsset encode_skin(const PackInput& input, std::size_t index) {
  const Skin& skin = input.scene.skins[index];
  const std::uint32_t skeleton = input.assets.skeleton_of_skin[index];
  NodeList list(input.scene, input.tree);
  add_all(list, input.assets.skeletons[skeleton].joints);
  const std::vector<std::uint32_t> joints = add_all(list, skin.joints);

  AssetWriter out;
  const fb::Guid guid = out.ref(input.guid(AssetKind::skeleton, skeleton));
  const fb::Blob inverse_bind = out.blob(Array<Mat4>(skin.inverse_bind).bytes());
  return out.finish(fb::CreateSkinDirect(out.builder(), &guid, &joints, &inverse_bind));
}

EncodedAsset encode_clip(const PackInput& input, std::size_t index) {
  const Clip& clip = input.scene.clips[index];
  AssetWriter out;
  NodeList list(input.scene, input.tree);
  Keys keys;
  const auto& compression = input.job.options.compress_clips;
  const std::optional<CompressedClip> compressed =
      compression ? compress_clip(input, clip, *compression) : std::nullopt;
  const auto write_channels = [&](const std::vector<Channel>& all) {
    TableList<fb::Channel> tables;
    for (const Channel& channel : all) {
      // Root motion stays exact, since its error would add up from lap to lap.
      if (compressed && channel.node) continue;
      const fb::Floats times = keys.add_times(channel.times);
      const fb::Floats values = keys.add(channel.values);
      const auto pointer = out.text(channel.pointer);
      tables.push_back(fb::CreateChannel(
          out.builder(), channel.node ? list.add(channel.node) : runtime::none,
          static_cast<fb::ChannelTarget>(channel.target),
          static_cast<fb::Interpolation>(channel.interpolation), &times, &values, pointer));
    }
    return tables;
  };
  const TableList<fb::Channel> channels = write_channels(clip.channels);
  const TableList<fb::Channel> motion = write_channels(clip.root_motion);
  const TableList<fb::PathStep> steps =
      compressed ? TableList<fb::PathStep>() : list.write_steps(out);
  const fb::Blob data = out.blob(keys.joined());
  flatbuffers::Offset<fb::PackedClip> packed;
  if (compressed) {
    const fb::Blob blob = out.blob(compressed->data);
    packed =
        fb::CreatePackedClipDirect(out.builder(), compressed->error, &compressed->layout, &blob);
  }
  return out.finish(fb::CreateClipDirect(out.builder(), clip.duration(), &steps, &channels, &data,
                                         clip.loop, motion.empty() ? nullptr : &motion, packed));
}

}  // namespace meshkiln
