#pragma once

// Spells a repaired scene as glTF. Nothing here changes a value or warns.

#include <string>
#include <vector>

#include "save/gltf/document.hpp"

namespace meshkiln::gltf {

struct Encoding {
  std::string json;
  /// A GLB's binary chunk. Its size is a multiple of four.
  std::vector<Bytes> buffer;
};

/// With `side_files`, the buffer and the images go there, the JSON is indented unless compressed,
/// and the asset's extras must be an object or empty. `rotations` come with a scene from
/// `compress`.
[[nodiscard]] Encoding encode(const Scene& scene, SideFiles* side_files,
                              const PackedRotations* rotations = nullptr);

/// Materials, textures, samplers and images.
void encode_materials(Document& document);
void encode_meshes(Document& document);

}  // namespace meshkiln::gltf
