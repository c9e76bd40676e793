#pragma once

// The steps that change clips. What steps.hpp says of all steps holds for them.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/result.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

/// What becomes of a joint's travel over the ground and its turn about +Y.
enum class RootMotion : std::uint8_t {
  keep,
  /// They move to `Clip::root_motion`, and the clip plays in place.
  extract,
  /// The clip plays in place.
  drop,
};

/// With a range and a new name, an edit adds a clip and leaves the take. Any other changes the take
/// itself, which only one edit may do.
struct ClipEdit {
  /// Empty keeps the take's name.
  std::string name{};
  /// The take: a clip as it was before any edit, by name or as "#0" for the first. Empty means the
  /// one called `name`, or else the only one.
  std::string from{};
  /// Seconds into the take. Left out, they are its ends.
  std::optional<float> start{};
  std::optional<float> end{};
  /// The same as frames of the author's timeline. The last frame is part of the clip.
  std::optional<float> start_frame{};
  std::optional<float> end_frame{};
  /// Frames in a second, in place of `Clip::frame_rate`.
  std::optional<float> frame_rate{};
  /// Sets `Clip::loop`.
  std::optional<bool> loop{};
  /// Removes the take. Other edits can still cut clips from it.
  bool drop = false;
  RootMotion root_motion = RootMotion::keep;
  /// Empty means the highest node that the take moves or, if that only turns, its top joint.
  std::string root_joint{};
  /// Whether the root motion includes the joint's turn, and its rise and fall.
  bool root_turn = true;
  bool root_rise = false;
};

/// Cuts, renames, drops and marks clips. A cut plays exactly as that part of its take. Takes keep
/// their order, and cuts follow them.
///
/// Fails with `invalid_argument`, naming a field as in "clips[1].end", if an edit does not fit the
/// scene. A scene without clips passes edits that have no `from`.
[[nodiscard]] MESHKILN_API Result<void> edit_clips(Scene& scene,
                                                   const std::vector<ClipEdit>& edits);

}  // namespace meshkiln
