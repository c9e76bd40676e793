#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/budget.hpp"
#include "core/try.hpp"
#include "formats/gltf/read/assembly.hpp"
#include "formats/gltf/read/morph_channels.hpp"
#include "formats/gltf/read/places.hpp"
#include "formats/gltf/schema.hpp"
#include "scene/pointer.hpp"

namespace meshkiln::gltf::read {
namespace {

constexpr float clip_progress = 0.9f;
constexpr std::size_t channels_per_report = 16;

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

/// A channel, and the morph that it moves if it is for one element of a node's weights.
struct Aimed {
  Channel channel{};
  std::optional<std::size_t> morph{};
};

/// The 1 of "/weights/1".
std::optional<std::size_t> morph_in(std::string_view rest) {
  const std::string closed = std::string(rest) + '/';
  const auto parts = split_pointer(closed, "/weights/");
  return parts && parts->rest == "/" ? std::optional(parts->index) : std::nullopt;
}

/// Without keys, or empty if the record names nothing that can be animated.
/// A pointer to what an ordinary channel can animate becomes an ordinary channel.
std::optional<Aimed> target_of(const Scene& scene, const ClipRecord::Channel& record) {
  NodeIndex node = record.node;
  auto target = from_gltf(channel_paths, record.path);
  std::optional<std::size_t> morph;
  if (target == ChannelTarget::pointer) {
    if (!may_resolve(scene, record.pointer)) return std::nullopt;
    if (const auto in_node = split_pointer(record.pointer, "/nodes/")) {
      node = NodeIndex(in_node->index);
      morph = morph_in(in_node->rest);
      target = morph ? ChannelTarget::weights : from_gltf(channel_paths, in_node->rest.substr(1));
    }
    if (!target || target == ChannelTarget::pointer) {
      return Aimed{{.target = ChannelTarget::pointer, .pointer = std::string(record.pointer)}};
    }
  }
  if (!target || node.value >= scene.nodes.size()) return std::nullopt;
  const MeshIndex mesh = scene[node].mesh;
  const std::size_t morphs = mesh ? scene[mesh].morphs.size() : 0;
  if (target == ChannelTarget::weights && morph.value_or(0) >= morphs) return std::nullopt;
  return Aimed{{.node = node, .target = *target}, morph};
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
  explicit ClipReader(const Assembly& file)
      : file_(file), is_ordered_(file.document.accessors.size()), moved_(file.scene.nodes.size()) {}

  Result<void> read(std::size_t clip) {
    const std::size_t count = file_.document.clips[clip].channels.size();
    std::vector<Channel>& channels = file_.scene.clips[clip].channels;
    channels.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      if (i % channels_per_report == 0) report_progress(clip_progress);
      if (Result<void> added = add_channel(clip, i); !added) {
        MESHKILN_CHECK(file_.pass_over(std::move(added.error()), "the channel"));
      }
    }
    for (const auto& [node, morphs] : morph_channels_) {
      if ((moved_[node.value] & bit_of(ChannelTarget::weights)) != 0) {
        file_.context.warn(diagnose(FeatureDropped{repeated}, pointer("/animations/{}", clip)));
      } else {
        channels.push_back(join_morph_channels(file_.scene, node, morphs));
      }
    }
    for (const Channel& channel : channels) {
      if (channel.node) moved_[channel.node.value] = 0;
    }
    pointers_.clear();
    morph_channels_.clear();
    return {};
  }

 private:
  static constexpr const char* repeated = "a second channel with the same target";

  static std::uint8_t bit_of(ChannelTarget target) {
    return static_cast<std::uint8_t>(1U << static_cast<unsigned>(target));
  }

  /// False if the clip has a channel for it already.
  bool claim_target(const Channel& channel) {
    if (channel.target == ChannelTarget::pointer) return pointers_.insert(channel.pointer).second;
    std::uint8_t& moved = moved_[channel.node.value];
    const std::uint8_t before = std::exchange(moved, moved | bit_of(channel.target));
    return moved != before;
  }

  Result<void> add_channel(std::size_t clip, std::size_t index) {
    const ClipRecord& record = file_.document.clips[clip];
    const ClipRecord::Channel& source = record.channels[index];
    const auto where = [&] { return pointer("/animations/{}/channels/{}", clip, index); };
    const auto drop = [&](const char* what) {
      file_.context.warn(diagnose(FeatureDropped{what}, where()));
      return Result<void>();
    };
    if (source.sampler >= record.samplers.size()) {
      return fail(no_such("animation sampler", source.sampler, where()));
    }
    const ClipRecord::Sampler& sampler = record.samplers[source.sampler];
    if (sampler.input == absent || sampler.output == absent) {
      return fail(Code::invalid_reference, "an animation sampler lacks its input or output",
                  pointer("/animations/{}/samplers/{}", clip, source.sampler));
    }
    if (!file_.context.options().materials && source.pointer.starts_with("/materials/")) return {};

    std::optional<Aimed> aimed = target_of(file_.scene, source);
    if (!aimed) return drop("a channel whose target does not exist");
    if (source.pointer.find(extension::specular_glossiness) != std::string_view::npos) {
      return drop("the animation of a specular-glossiness value");
    }
    MESHKILN_CHECK(read_keys(sampler, *aimed));
    Channel& channel = aimed->channel;
    if (channel.times.empty()) return drop("a channel without keys");
    if (aimed->morph) {
      MorphChannels& morphs = morph_channels_[channel.node];
      if (!morphs.emplace(*aimed->morph, std::move(channel)).second) return drop(repeated);
    } else {
      if (!claim_target(channel)) return drop(repeated);
      file_.scene.clips[clip].channels.push_back(std::move(channel));
    }
    return {};
  }

  Result<void> read_keys(const ClipRecord::Sampler& sampler, Aimed& aimed) {
    Channel& channel = aimed.channel;
    channel.interpolation = sampler.interpolation;
    const Use input{sampler.input, "input", {1, 1, Shape::Storage::floats}};
    MESHKILN_TRY(channel.times, file_.accessors.read_floats(input));
    if (channel.times.empty()) return {};
    std::optional<bool>& is_ordered = is_ordered_[sampler.input];
    if (!is_ordered) is_ordered = std::ranges::is_sorted(channel.times);
    if (!*is_ordered) return malformed(input, Fault::bounds, "its key times decrease");

    Use output{sampler.output, "output", channel_shape(channel.target)};
    const std::size_t parts =
        channel.times.size() * (sampler.interpolation == Interpolation::cubic ? 3 : 1);
    if (channel.target == ChannelTarget::weights && !aimed.morph) {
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
  /// For each accessor that has been read as times.
  std::vector<std::optional<bool>> is_ordered_;
  // Of the clip that is being read.
  /// For each node, a bit for each of its targets that has a channel.
  std::vector<std::uint8_t> moved_;
  std::set<std::string> pointers_;
  std::map<NodeIndex, MorphChannels> morph_channels_;
};

}  // namespace

Result<void> read_clips(const Assembly& file) {
  if (file.scene.clips.empty()) return {};
  ClipReader reader(file);
  for (std::size_t i = 0; i < file.scene.clips.size(); ++i) {
    MESHKILN_CHECK(reader.read(i));
  }
  return {};
}

}  // namespace meshkiln::gltf::read
