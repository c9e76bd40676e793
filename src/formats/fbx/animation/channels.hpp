#pragma once

#include <atomic>
#include <vector>

#include "formats/fbx/animation/track.hpp"
#include "formats/fbx/geometry/mesh_source.hpp"
#include "formats/fbx/import.hpp"

namespace meshkiln::fbx {

// docs/formats/fbx.md states these.
inline constexpr double translation_tolerance = 2e-5;
inline constexpr double rotation_tolerance = 1e-4;
inline constexpr double scale_tolerance = 1e-4;
inline constexpr double weight_tolerance = 1e-4;

/// For `Keys::coarse`.
void warn_of_coarse_keys(const Take& take);

/// A channel whose keys are not yet shared.
struct BakedChannel {
  NodeIndex node;
  ChannelTarget target;
  Keys keys;
};

/// Bakes one take's channels, on one thread. It leaves out those that stay at rest, unless
/// the file has no mesh.
class ChannelBaker {
 public:
  /// `keys` counts those of the whole file.
  ChannelBaker(const Import& import, const Take& take, std::atomic<std::uint64_t>& keys)
      : import_(import), take_(take), keys_(keys), tracks_(import.settings, take) {}

  /// Its transform and visibility. `magnified` is the scale of its parent in the world.
  [[nodiscard]] Result<void> add_node(NodeIndex node, double magnified);
  /// The morph weights of each instance.
  [[nodiscard]] Result<void> add_mesh(const MeshSource& source);
  /// For a property that no channel carries: warns if it moves.
  [[nodiscard]] Result<void> report_dropped(const Binding& binding);

  std::vector<BakedChannel> channels;

 private:
  Result<void> add(NodeIndex node, ChannelTarget target, const Signal& signal,
                   std::span<const float> rest);
  Result<void> add_placement(NodeIndex node, const std::array<Track, part_count>& tracks,
                             double magnified);
  Result<void> add_scale(NodeIndex node, const Track& own);
  Result<void> add_visibility(NodeIndex node);
  Result<Track> read_slider(const MorphChannel& channel, ObjectId geometry, ObjectId model);

  const Import& import_;
  const Take& take_;
  std::atomic<std::uint64_t>& keys_;
  TrackReader tracks_;
};

}  // namespace meshkiln::fbx
