#pragma once

#include <span>
#include <vector>

#include "formats/3mf/package.hpp"
#include "formats/3mf/properties.hpp"
#include "formats/3mf/slicers.hpp"

namespace meshkiln::threemf {

struct ObjectMeshes {
  std::vector<Mesh> meshes{};
  /// What was subtracted from their positions.
  Vec3d origin{};
};

/// The `<mesh>` of an object: one mesh for each of `ranges` if those divide its triangles, and else
/// one for the whole. They have no names, and may have no primitives. `unit` is in metres.
[[nodiscard]] Result<ObjectMeshes> read_meshes(const Part& part, Element object,
                                               std::span<const Volume> ranges, double unit,
                                               Properties& properties, ReadContext& context);

}  // namespace meshkiln::threemf
