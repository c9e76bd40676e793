#pragma once

#include "meshkiln/format.hpp"

namespace meshkiln {

/// Gives the triangles of each UV tile a primitive, and a material with that tile's images, where a
/// material names a set of tiles. Until then, the set's first file stands for it. UVs do not
/// change.
void split_uv_tiles(Scene& scene, ReadContext& context);

}  // namespace meshkiln
