#pragma once

#include <vector>

#include "assimp/convert.hpp"

namespace meshkiln::assimp {

struct ConvertedMesh {
  /// Triangles, lines and points. Joints are numbered as the mesh's bones.
  std::vector<Primitive> primitives{};
  std::vector<Morph> morphs{};
  /// Whether some vertex has no bone, and so is weighted to a joint after the last bone.
  bool needs_spare_joint = false;
};

[[nodiscard]] Result<ConvertedMesh> convert_mesh(const aiMesh& mesh, ReadContext& context);

}  // namespace meshkiln::assimp
