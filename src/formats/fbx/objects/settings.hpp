#pragma once

#include <array>
#include <string>

#include "formats/fbx/objects/properties.hpp"
#include "formats/fbx/syntax/document.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln::fbx {

/// What holds for a whole file.
struct Settings {
  /// The file's directions for right, up and front.
  std::array<Triple, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  double metres_per_unit = 0.01;
  /// The space that the author worked in, which the exporter may have converted from.
  bool authored_z_up = false;
  double authored_metres_per_unit = 0.01;

  double frames_per_second = 30;
  double ticks_per_second = 46186158000;

  /// Such as 3.4, or zero if another program wrote the file.
  double blender_version = 0;
  /// As in `LoadOptions`.
  bool materials_as_0_1 = false;
  SourceInfo source;
};

[[nodiscard]] Settings read_settings(const Document& document);

}  // namespace meshkiln::fbx
