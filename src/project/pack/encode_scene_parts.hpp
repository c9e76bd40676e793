#pragma once

// A scene's groups of levels and its collision shapes. `list` holds the nodes under its roots.

#include "project/pack/encode.hpp"

namespace meshkiln {

[[nodiscard]] TableList<fb::LodGroup> write_lod_groups(const Scene& scene, const RootList& roots,
                                                       NodeList& list, AssetWriter& out);
[[nodiscard]] TableList<fb::Shape> write_shapes(const PackInput& input, NodeList& list,
                                                AssetWriter& out);

}  // namespace meshkiln
