#pragma once

#include <map>
#include <optional>
#include <vector>

#include "formats/collada/document.hpp"
#include "formats/collada/hierarchy.hpp"
#include "mesh/space/far_parts.hpp"
#include "meshkiln/format.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln::collada {

/// The nodes that draw a morphed mesh, by the `<source>` of its weights.
using MorphUsers = std::map<Element, std::vector<NodeIndex>>;

/// Adds meshes, materials, skins, cameras and lights, and puts them on the nodes that instance
/// them. A node that has several of one kind gets a child for each. `far_parts` gives the unit, and
/// takes the origins of the meshes.
[[nodiscard]] Result<MorphUsers> add_instances(const Hierarchy& hierarchy, ReadContext& context,
                                               Scene& scene, FarParts& far_parts, Log& log);

/// Lengths are in the file's unit.
[[nodiscard]] Camera read_camera(Element camera, Log& log);

/// Empty, after a warning, for an ambient light.
[[nodiscard]] std::optional<Light> read_light(Element light, Log& log);

}  // namespace meshkiln::collada
