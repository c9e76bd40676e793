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

/// With `side_files`, the buffer and the images go there, the JSON is indented, and the asset's
/// extras must be an object or empty.
[[nodiscard]] Encoding encode(const Scene& scene, SideFiles* side_files);

/// Materials, textures, samplers and images.
void encode_materials(Document& document);
void encode_meshes(Document& document);

}  // namespace meshkiln::gltf
