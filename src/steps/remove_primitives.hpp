#pragma once

#include <vector>

#include "meshkiln/scene.hpp"

namespace meshkiln {

/// Removes the primitives whose index stream a step has emptied, and then the meshes that have
/// none left. Nodes, their material lists and clips stay in step.
void remove_empty_primitives(Scene& scene);

}  // namespace meshkiln
