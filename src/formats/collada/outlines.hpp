#pragma once

// From the seven kinds of primitive to plain polygons, triangles and lines.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "formats/collada/sources.hpp"
#include "meshkiln/mesh.hpp"

namespace meshkiln::collada {

[[nodiscard]] bool is_primitive(Element element);

/// The `<vertices>` positions of a mesh.
struct Positions {
  Array<Vec3> values{};
  /// Empty, or true for each that was not finite in the file, and is zero here.
  std::vector<bool> unusable{};
  /// What was subtracted from the values.
  Vec3d origin{};
};

/// A primitive's corners in drawing order. Each has a usable position.
struct Outlines {
  Topology topology = Topology::triangles;
  /// As in `PolygonMesh`.
  std::vector<std::uint32_t> starts{};
  /// For each offset that was asked for, the index that each corner has there.
  std::vector<Buffer<std::uint32_t>> columns{};
  /// The largest index in each column.
  std::vector<std::uint32_t> largest{};
};

/// A corner has `stride` indices. `offsets` lie below it, and the first is that of the positions.
[[nodiscard]] Result<Outlines> read_outlines(Element primitive, std::size_t stride,
                                             std::span<const std::size_t> offsets,
                                             const Positions& positions, Sources& sources);

}  // namespace meshkiln::collada
