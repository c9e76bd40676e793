#pragma once

#include <span>
#include <vector>

#include "formats/3mf/package.hpp"
#include "formats/3mf/properties.hpp"
#include "formats/3mf/slicers.hpp"

namespace meshkiln::threemf {

/// The `<mesh>` of an object: one mesh for each of `ranges` if those divide its triangles, and else
/// one for the whole. They have no names, and may have no primitives.
[[nodiscard]] Result<std::vector<Mesh>> read_meshes(const Part& part, Element object,
                                                    std::span<const Volume> ranges,
                                                    Properties& properties, ReadContext& context);

}  // namespace meshkiln::threemf
