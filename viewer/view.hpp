#pragma once

// The way into the viewer. docs/viewer.md describes the options and has a map of this folder.

#include <optional>
#include <string>
#include <vector>

#include "pictures.hpp"
#include "subject.hpp"
#include "view_mode.hpp"

namespace meshkiln::viewer {

/// Each is the flag of its name, which is also how errors call it.
struct Options {
  /// A model, a GUID or, with `png`, a folder of models.
  std::string file{};
  std::string guid{};
  std::string project{};
  std::string catalog{};
  std::string png{};
  /// Such as "800x600" or "512".
  std::string size{};
  std::string view = view_mode_names[0];
  std::string clip{};
  std::optional<float> time{};
  std::optional<unsigned> turntable{};
  float yaw = 30;
  float pitch = 20;
  unsigned lod = 0;
  std::vector<std::string> add_clips{};
  /// What `--joint` gives.
  BindOptions bind{};
  std::string profile{};
};

/// Shows a window until it is closed. With `png` it renders without a display instead, and returns
/// the pictures for the caller to write. Throws `std::runtime_error` if the driver refuses a shader
/// or has no room.
[[nodiscard]] Result<Pictures> view(const Options& options, const Host& host = {});

}  // namespace meshkiln::viewer
