#pragma once

#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/guid.hpp"
#include "meshkiln/limits.hpp"
#include "meshkiln/process.hpp"
#include "meshkiln/project/pack_options.hpp"

namespace meshkiln {

struct CookSceneOptions {
  /// The steps to run first. Its `executor`, `strict` and `progress` apply to the whole call, and
  /// its `limits` give way to those below.
  ProcessOptions process{};
  PackOptions pack{};
  /// What the assets' GUIDs are derived from. Nil means one made from the scene's name, so give
  /// scenes of one name their own if a registry is to hold both.
  Guid source{};
  Limits limits{};
};

struct CookedScene {
  /// For `runtime::Registry::add_pack`, or to be saved as a file.
  Bytes pack{};
  /// The GUID of the default scene asset.
  Guid scene{};
  std::vector<Diagnostic> warnings{};
};

/// Cooks a scene into one pack that holds all of its textures, with no sidecar and no disk. The
/// GUIDs are those that a first import would give. A texture that cannot be decoded becomes a
/// placeholder and a warning.
///
/// Fails with `invalid_scene`, with `limit_exceeded` if the pack does not fit `memory_bytes` twice,
/// or as `process` and `interleave` do.
[[nodiscard]] MESHKILN_API Result<CookedScene> cook_scene(Scene scene,
                                                          const CookSceneOptions& options = {});

}  // namespace meshkiln
