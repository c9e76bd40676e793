#pragma once

#include "meshkiln/save.hpp"
#include "save/write_log.hpp"

namespace meshkiln::gltf {

/// A valid scene with nothing left in it that glTF forbids or cannot hold, and a warning for each
/// change. Nodes, materials, cameras and lights keep their indices; new ones are appended.
[[nodiscard]] Scene repaired(Scene scene, const SaveOptions& options, WriteLog& log);

}  // namespace meshkiln::gltf
