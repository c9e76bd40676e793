#pragma once

#include <map>
#include <vector>

#include "formats/fbx/geometry/mesh_source.hpp"
#include "formats/fbx/objects/settings.hpp"

namespace meshkiln::fbx {

/// Version 6 connects textures to a model, and layer elements say which polygons they lie on.
/// Adds each to `textures`, under the material of the first polygon that has both, layer by layer.
[[nodiscard]] Result<void> find_polygon_textures(const Graph& graph, const Settings& settings,
                                                 const Instance& instance,
                                                 std::map<ObjectId, std::vector<Link>>& textures);

}  // namespace meshkiln::fbx
