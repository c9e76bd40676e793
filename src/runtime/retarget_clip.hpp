#pragma once

#include "meshkiln/runtime/scene.hpp"

namespace meshkiln::runtime {

/// `bind_clip` for a clip, as cooked, whose rig is not the scene's own.
[[nodiscard]] Result<BoundClip> retarget_clip(const Handle<ClipAsset>& clip,
                                              const Handle<SceneAsset>& scene,
                                              const BindOptions& options);

}  // namespace meshkiln::runtime
