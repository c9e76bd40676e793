#include <algorithm>
#include <set>
#include <tuple>

#include "core/budget.hpp"
#include "core/try.hpp"
#include "formats/gltf/read/assembly.hpp"
#include "formats/gltf/read/places.hpp"
#include "formats/gltf/schema.hpp"
#include "scene/pointer.hpp"

namespace meshkiln::gltf::read {
namespace {

constexpr float clip_progress = 0.9f;

/// False if the pointer leads into one of the scene's lists, but to none of its objects.
bool may_resolve(const Scene& scene, std::string_view text) {
  const std::array<std::pair<std::string_view, std::size_t>, 5> lists{{
      {"/nodes/", scene.nodes.size()},
      {"/meshes/", scene.meshes.size()},
      {"/materials/", scene.materials.size()},
      {"/cameras/", scene.cameras.size()},
      {"/extensions/KHR_lights_punctual/lights/", scene.lights.size()},
  }};
  for (const auto& [list, size] : lists) {
    if (!text.starts_with(list)) continue;
    const auto target = split_pointer(text, list);
    return target && target->index < size;
  }
  return text.starts_with('/');
}

/// A channel without keys, or empty if the record names nothing that can be animated.
/// A pointer to what an ordinary channel can animate becomes an ordinary channel.
std::optional<Channel> target_of(const Scene& scene, const ClipRecord::Channel& record) {
  NodeIndex node = record.node;
  auto target = from_gltf(channel_paths, record.path);
  if (target == ChannelTarget::pointer) {
    if (!may_resolve(scene, record.pointer)) return std::nullopt;
    const auto in_node = split_pointer(record.pointer, "/nodes/");
    target = in_node ? from_gltf(channel_paths, in_node->rest.substr(1)) : std::nullopt;
    if (!target || target == ChannelTarget::pointer) {
      return Channel{.target = ChannelTarget::pointer, .pointer = std::string(record.pointer)};
    }
    node = NodeIndex(in_node->index);
  }
  if (!target || node.value >= scene.nodes.size()) return std::nullopt;
  const MeshIndex mesh = scene[node].mesh;
  if (target == ChannelTarget::weights && (!mesh || scene[mesh].morphs.empty()))
    return std::nullopt;
  return Channel{.node = node, .target = *target};
}

Shape channel_shape(ChannelTarget target) {
  switch (target) {
    case ChannelTarget::rotation:
      return {4, 4, Shape::Storage::fraction};
    case ChannelTarget::weights:
      return {1, 1};
    case ChannelTarget::pointer:
      return {};
    default:
      return {3, 3};
  }
}

class ClipReader {
 public:
  explicit ClipReader(const Assembly& file) : file_(file) {}

  Result<void> read(std::size_t index) {
    const ClipRecord& record = file_.document.clips[index];
    std::vector<Channel>& channels = file_.scene.clips[index].channels;
    channels.reserve(record.channels.size());
    std::set<std::tuple<NodeIndex, ChannelTarget, std::string>> targets;
    for (std::size_t i = 0; i < record.channels.size(); ++i) {
      const ClipRecord::Channel& source = record.channels[i];
      const auto where = [&] { return pointer("/animations/{}/channels/{}", index, i); };
      const auto drop = [&](const char* what) {
        file_.context.warn(diagnose(FeatureDropped{what}, where()));
      };
      report_progress(clip_progress);
      if (source.sampler >= record.samplers.size()) {
        return fail(no_such("animation sampler", source.sampler, where()));
      }
      if (!file_.context.options().materials && source.pointer.starts_with("/materials/")) continue;

      std::optional<Channel> channel = target_of(file_.scene, source);
      if (!channel) {
        drop("a channel whose target does not exist");
      } else if (source.pointer.find(extension::specular_glossiness) != std::string_view::npos) {
        drop("the animation of a specular-glossiness value");
      } else if (!targets.emplace(channel->node, channel->target, channel->pointer).second) {
        drop("a second channel with the same target");
      } else {
        MESHKILN_CHECK(read_keys(record.samplers[source.sampler], *channel));
        if (channel->times.empty()) {
          drop("a channel without keys");
        } else {
          channels.push_back(std::move(*channel));
        }
      }
    }
    return {};
  }

 private:
  Result<void> read_keys(const ClipRecord::Sampler& sampler, Channel& channel) {
    channel.interpolation = sampler.interpolation;
    const Use input{sampler.input, "input", {1, 1, Shape::Storage::floats}};
    MESHKILN_TRY(channel.times, file_.accessors.read_floats(input));
    if (channel.times.empty()) return {};
    if (ordered_.insert(sampler.input).second && !std::ranges::is_sorted(channel.times)) {
      return malformed(input, Fault::bounds, "its key times decrease");
    }

    Use output{sampler.output, "output", channel_shape(channel.target)};
    const std::size_t parts =
        channel.times.size() * (sampler.interpolation == Interpolation::cubic ? 3 : 1);
    if (channel.target == ChannelTarget::weights) {
      output.count = parts * file_.scene[file_.scene[channel.node].mesh].morphs.size();
    } else if (channel.target != ChannelTarget::pointer) {
      output.count = parts;
    }
    MESHKILN_TRY(channel.values, file_.accessors.read_floats(output));
    if (channel.values.empty() || channel.values.size() % parts != 0) {
      return malformed(output, Fault::count,
                       fmt::format("its values cannot be shared among {} keys", parts));
    }
    return {};
  }

  const Assembly& file_;
  /// The accessors whose times are known to be in order.
  std::set<std::uint32_t> ordered_;
};

}  // namespace

Result<void> read_clips(const Assembly& file) {
  ClipReader reader(file);
  for (std::size_t i = 0; i < file.scene.clips.size(); ++i) {
    MESHKILN_CHECK(reader.read(i));
  }
  return {};
}

}  // namespace meshkiln::gltf::read
