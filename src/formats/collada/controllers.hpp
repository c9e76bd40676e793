#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/collada/sources.hpp"
#include "formats/collada/transform.hpp"
#include "mesh/influences.hpp"

namespace meshkiln::collada {

/// A geometry, and the `<morph>` and `<skin>` that deform it in that order.
struct MeshKey {
  Element geometry{};
  Element morph{};
  Element skin{};

  friend bool operator<(const MeshKey& a, const MeshKey& b) {
    return std::tie(a.geometry, a.morph, a.skin) < std::tie(b.geometry, b.morph, b.skin);
  }
};

/// What an `<instance_geometry>` or `<instance_controller>` draws. Without a geometry after a
/// warning.
[[nodiscard]] MeshKey mesh_key_of(Element instance, Log& log);

/// A skin before its joints are looked up for one instance.
struct SkinSource {
  std::vector<std::string> joints{};
  /// Whether the joints are given by ID rather than by SID.
  bool by_id = false;
  /// One for each joint, with the bind shape matrix in it.
  std::vector<Mat4> inverse_bind{};
  Mat4 bind_shape{};
  /// Whether some weights go to one more joint, which stands for the bind shape.
  bool has_spare_joint = false;
};

/// Reads a skin and gives the primitives their joints and weights. `origin` is what was
/// subtracted from their positions.
[[nodiscard]] Result<SkinSource> read_skin(Element skin, std::size_t positions, Vec3d origin,
                                           std::span<BuiltPrimitive> primitives, Sources& sources);

struct MorphSource {
  /// A geometry for each morph, null where it is missing.
  std::vector<Element> targets{};
  std::vector<Morph> morphs{};
  /// Whether targets hold offsets rather than whole shapes.
  bool is_relative = false;
  /// The `<source>` that clips address.
  Element weights{};
};

[[nodiscard]] Result<MorphSource> read_morph(Element morph, Sources& sources);

}  // namespace meshkiln::collada
