#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "meshkiln/animation.hpp"
#include "meshkiln/api.hpp"
#include "meshkiln/bind_options.hpp"
#include "meshkiln/runtime/asset.hpp"
#include "meshkiln/runtime/packed_channel.hpp"

namespace meshkiln::runtime {

/// A position that names nothing.
inline constexpr std::uint32_t none = UINT32_MAX;
/// Every list of nodes starts with a synthetic root above the source's own top nodes.
inline constexpr std::uint32_t root_node = 0;

/// A node's place in a list that has parents before their children.
struct PathStep {
  std::string_view name{};
  /// `none` for the root.
  std::uint32_t parent = none;
  /// How many earlier siblings in the source have the same name.
  std::uint32_t twin = 0;
};

/// The names from below the root down to `node`, such as "Rig/Hips/Leg#2" for a second "Leg".
/// A path of more than 256 steps starts with "..." instead of its top.
[[nodiscard]] MESHKILN_API std::string path_of(std::span<const PathStep> nodes, std::uint32_t node);

struct SkeletonAsset : Asset {
  static constexpr AssetKind asset_kind = AssetKind::skeleton;

  /// The joints and the nodes above them.
  std::vector<PathStep> nodes{};
  /// Each node's transform to its parent.
  std::span<const Transform> rest{};
  /// The positions in `nodes` that are joints.
  std::span<const std::uint32_t> joints{};
};

struct SkinAsset : Asset {
  static constexpr AssetKind asset_kind = AssetKind::skin;

  /// Never null.
  Handle<SkeletonAsset> skeleton{};
  /// Positions in the skeleton's nodes. A vertex's joint numbers index this list.
  std::span<const std::uint32_t> joints{};
  /// One for each joint.
  std::span<const Mat4> inverse_bind{};

  [[nodiscard]] std::string joint_path(std::size_t joint) const {
    return path_of(skeleton->nodes, joints[joint]);
  }
};

struct ClipAsset : Asset {
  static constexpr AssetKind asset_kind = AssetKind::clip;

  /// The time of the last key, in seconds.
  float duration = 0;
  /// The animated nodes and the nodes above them.
  std::vector<PathStep> nodes{};
  /// `Channel::node` is a position in `nodes`. Read one with `sample`. Instances leave pointer
  /// channels, whose indices are the source file's, to the engine. A compressed clip has only those
  /// here, and the others in `packed_channels`.
  std::vector<Channel> channels{};
  /// As in `Clip`.
  std::optional<bool> loop{};
  std::vector<Channel> root_motion{};
  /// Null, unless `bind_clip` made this clip's keys from those of another.
  Handle<ClipAsset> original{};
  /// Empty unless the clip is compressed. Read one with `sample`, too.
  std::vector<PackedChannel> packed_channels{};
  /// The furthest that compression was measured to move a vertex or a joint's tip, on the clip's
  /// own rig and in the scene's unit.
  float error = 0;
};

/// How the clip's root motion moves a character between two times, in the space of where it stands
/// at the first. Times outside the clip lie in other laps of a loop, and `to` may be the earlier.
[[nodiscard]] MESHKILN_API Transform root_motion_between(const ClipAsset& clip, float from,
                                                         float to);

/// `place` after a root motion, which turns and scales with it.
[[nodiscard]] MESHKILN_API Transform moved(const Transform& place, const Transform& motion);

struct SceneAsset;

/// A clip matched to the nodes of one scene, for all of its instances. Copying allocates nothing.
struct BoundClip {
  /// The clip itself, or a copy with keys that are retargeted to the scene.
  Handle<ClipAsset> clip{};
  std::weak_ptr<const SceneAsset> scene{};
  /// The scene's node, or `none`, for each of `channels` and then each of `packed_channels`.
  Array<std::uint32_t> nodes{};
  /// The paths of the animated nodes that the scene lacks, or whose morphs differ in number.
  Array<std::string> missing{};
};

/// Matches a clip from any file to a scene by its joints' names, and retargets it to the scene's
/// rest pose, size and proportions. That takes time and memory for each key, so keep the result;
/// playing it costs nothing extra. A clip on its own rig keeps its keys.
///
/// Fails with `invalid_reference` if it would move nothing, and with `invalid_argument` if a handle
/// is null or `options` names a joint that the scene does not have.
[[nodiscard]] MESHKILN_API Result<BoundClip> bind_clip(const Handle<ClipAsset>& clip,
                                                       const Handle<SceneAsset>& scene,
                                                       const BindOptions& options = {});

/// Writes what the clip gives at `time` into `local`, which has a transform for each node of the
/// scene, and leaves the rest. For engines that pose entities of their own. Never allocates.
MESHKILN_API void sample_transforms(const BoundClip& bound, float time, std::span<Transform> local);

}  // namespace meshkiln::runtime
