#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "formats/collada/controllers.hpp"
#include "meshkiln/format.hpp"

namespace meshkiln::collada {

/// What an instance needs to give a primitive its material.
struct Slot {
  std::string_view symbol;
  /// The file's number for each UV set.
  std::vector<std::size_t> uv_sets;
};

struct BuiltMesh {
  /// Without materials, and without primitives if it draws nothing.
  Mesh mesh{};
  /// One for each primitive.
  std::vector<Slot> slots{};
  SkinSource skin{};
  MorphSource morph{};
  /// What was subtracted from its positions. Zero if the skin makes up for it.
  Vec3d origin{};
};

/// One mesh for each key, in the file's units and axes. `unit` is in metres.
[[nodiscard]] Result<std::vector<BuiltMesh>> build_meshes(std::span<const MeshKey> keys,
                                                          double unit, ReadContext& context,
                                                          Log& log);

}  // namespace meshkiln::collada
