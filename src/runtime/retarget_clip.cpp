#include "runtime/retarget_clip.hpp"

#include <map>
#include <tuple>

#include "core/try.hpp"
#include "meshkiln/runtime/details.hpp"
#include "runtime/clip_binder.hpp"
#include "runtime/packed_clip.hpp"
#include "runtime/schema.hpp"
#include "scene/retarget.hpp"

namespace meshkiln::runtime {
namespace {

rig::Rig rig_of_scene(const SceneAsset& scene) {
  rig::Rig joints;
  for (const SceneNode& node : scene.nodes) {
    joints.push_back({.name = node.name,
                      .parent = node.parent,
                      .twin = node.twin,
                      .rest = node.transform,
                      .has_mesh = node.mesh != nullptr,
                      .morphs = node.morph_weights.size()});
  }
  return joints;
}

/// A clip's nodes, and after them the others of its file. Their rest pose is in the scenes of the
/// clip's pack, of which only the nodes are read.
class ClipRig {
 public:
  explicit ClipRig(const ClipAsset& clip) {
    for (const PathStep& step : clip.nodes) {
      places_.try_emplace({step.parent, step.name, step.twin}, next());
      joints_.push_back({step.name, step.parent, step.twin});
    }
  }

  /// False if the scene is damaged.
  bool add(const PackEntry& scene) {
    const auto* table = verified_root<fb::Scene>(scene.body);
    if (table == nullptr) return false;
    std::vector<std::uint32_t> places{root_node};
    for (std::uint32_t i = root_node + 1; i < table->nodes()->size(); ++i) {
      const fb::Node& node = *table->nodes()->Get(i);
      if (node.step()->parent() >= i) return false;
      const rig::Joint joint{text_of(node.step()->name()), places[node.step()->parent()],
                             node.step()->twin(), native<Transform>(node.transform())};
      const auto [place, is_new] =
          places_.try_emplace({joint.parent, joint.name, joint.twin}, next());
      if (is_new) joints_.emplace_back();
      joints_[place->second] = joint;
      places.push_back(place->second);
    }
    return true;
  }

  [[nodiscard]] rig::Rig take() { return std::move(joints_); }

 private:
  [[nodiscard]] std::uint32_t next() const { return static_cast<std::uint32_t>(joints_.size()); }

  rig::Rig joints_;
  std::map<std::tuple<std::uint32_t, std::string_view, std::uint32_t>, std::uint32_t> places_;
};

Result<rig::Rig> rig_of_clip(const ClipAsset& clip) {
  ClipRig joints(clip);
  if (!clip.pack) return joints.take();
  for (const PackEntry& entry : clip.pack->assets()) {
    if (entry.kind != AssetKind::scene || joints.add(entry)) continue;
    return fail(PackDamaged{.reason = "a scene has malformed nodes", .asset = entry.guid},
                {.file = clip.pack->path()});
  }
  return joints.take();
}

/// The up axis of a pack's scenes, which all have the same. `usual` if it has none.
Axis up_axis_of(const Asset& asset, Axis usual) {
  if (!asset.pack) return usual;
  for (const PackEntry& entry : asset.pack->assets()) {
    if (entry.kind != AssetKind::scene) continue;
    const auto* table = verified_root<fb::Scene>(entry.body);
    if (table != nullptr && table->up() <= fb::Axis::z) return static_cast<Axis>(table->up());
  }
  return usual;
}

}  // namespace

Result<BoundClip> retarget_clip(const Handle<ClipAsset>& clip, const Handle<SceneAsset>& scene,
                                const BindOptions& options) {
  MESHKILN_TRY(rig::Rig from, rig_of_clip(*clip));
  rig::Rig to = rig_of_scene(*scene);
  const Axis up = up_axis_of(*clip, Axis::y);
  from[root_node].rest = rig::upright(up);
  to[root_node].rest = rig::upright(up_axis_of(*scene, up));
  std::vector<Channel> channels = clip->channels;
  for (const PackedChannel& packed : clip->packed_channels) channels.push_back(unpack(packed));
  MESHKILN_TRY(rig::Retargeted result,
               rig::retarget(channels, clip->root_motion, from, to, options));
  BoundClip bound{.clip = clip, .scene = scene};
  if (result.changed) {
    const auto copy = std::make_shared<ClipAsset>(*clip);
    copy->original = clip;
    copy->content = {};
    copy->packed_channels = {};
    copy->nodes.clear();
    for (const rig::Joint& joint : from)
      copy->nodes.push_back({joint.name, joint.parent, joint.twin});
    copy->root_motion = std::move(result.root_motion);
    copy->channels = std::move(result.channels);
    for (const Channel& channel : clip->channels) {
      if (!channel.node) copy->channels.push_back(channel);
    }
    bound.clip = copy;
  }

  std::vector<std::uint32_t> nodes;
  for_each_channel(*bound.clip, [&](const auto& channel, std::size_t /*i*/) {
    const std::uint32_t node = channel.node ? result.targets[channel.node.value] : none;
    nodes.push_back(node != none && can_drive(channel, scene->nodes[node]) ? node : none);
  });
  std::vector<std::string> missing;
  for (const std::uint32_t joint : result.missing) missing.push_back(path_of(clip->nodes, joint));
  bound.nodes = Array<std::uint32_t>(std::move(nodes));
  bound.missing = Array<std::string>(std::move(missing));
  return bound;
}

}  // namespace meshkiln::runtime
