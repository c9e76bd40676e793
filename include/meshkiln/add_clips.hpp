#pragma once

#include <string>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/bind_options.hpp"
#include "meshkiln/result.hpp"
#include "meshkiln/scene.hpp"
#include "meshkiln/space.hpp"

namespace meshkiln {

/// A loaded file whose clips are wanted.
struct ClipFile {
  /// Locates its diagnostics, and names those of its clips whose own names clash or say nothing.
  std::string path{};
  Scene scene{};
};

/// Appends the files' clips to `character`, retargeted to its rest pose, size and proportions.
/// Returns warnings for the animated nodes that it lacks. `up` is that of all the scenes, and
/// differs from Y only after a change of space.
///
/// Fails, changing nothing, with `invalid_reference` if no clip of a file moves anything of the
/// character, and with `invalid_argument` if `options` names a joint that it does not have.
[[nodiscard]] MESHKILN_API Result<std::vector<Diagnostic>> add_clips(
    Scene& character, const std::vector<ClipFile>& files, const BindOptions& options = {},
    Axis up = Axis::y);

}  // namespace meshkiln
