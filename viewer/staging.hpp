#pragma once

// Posing an instance and pointing the camera at it.

#include <optional>
#include <string>

#include "camera.hpp"
#include "meshkiln/runtime/instance.hpp"
#include "view_mode.hpp"

namespace meshkiln::viewer {

/// How a subject is first shown.
struct Staging {
  ViewMode mode = ViewMode::shaded;
  Orbit camera{0, 0};
  /// A name, or a position in the scene's clips.
  std::string clip{};
  /// Without `clip`, it is a time in the clip that is playing, or else in the first.
  std::optional<float> time{};
  /// The level of detail, from 0 for the finest.
  std::uint32_t lod = 0;
};

/// The clip's name, or its position if it has none.
[[nodiscard]] std::string clip_label(const runtime::SceneAsset& scene, std::size_t clip);

/// The position of the playing clip among the scene's. Empty at rest.
[[nodiscard]] std::optional<std::size_t> playing_clip(const runtime::Instance& instance);

/// Starts the clip that `staging` asks for, if any. Fails with `invalid_argument`, leaving the
/// instance as it is, if the scene has no such clip.
[[nodiscard]] Result<void> start_clip(runtime::Instance& instance, const Staging& staging,
                                      bool loop);

/// Fits the camera to all that the playing clip reaches, so that every frame of it is framed alike.
[[nodiscard]] Result<void> frame_instance(Orbit& camera, runtime::Instance& instance,
                                          float aspect_ratio);

}  // namespace meshkiln::viewer
