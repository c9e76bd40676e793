#pragma once

// A valid scene is repaired (repair/), perhaps compressed (compress/), encoded (encode.hpp) and
// then put into its container here.

#include <vector>

#include "meshkiln/save.hpp"
#include "save/side_files.hpp"
#include "save/write_log.hpp"

namespace meshkiln::gltf {

/// A self-contained GLB, in pieces that share the scene's bulk data.
[[nodiscard]] Result<std::vector<Bytes>> glb_pieces(const Scene& scene, const SaveOptions& options,
                                                    WriteLog& log);

/// The text of a .gltf file. Its buffer and images go to `side_files`.
[[nodiscard]] Result<std::vector<Bytes>> gltf_pieces(const Scene& scene, const SaveOptions& options,
                                                     SideFiles& side_files, WriteLog& log);

}  // namespace meshkiln::gltf
