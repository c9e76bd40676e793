#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "formats/ply/document.hpp"
#include "input/bare_mesh.hpp"
#include "mesh/polygons/polygon_mesh.hpp"

namespace meshkiln::ply {

/// Faces or edges, without the corners that cannot be drawn.
struct Outline {
  Topology topology = Topology::triangles;
  std::vector<std::uint32_t> corners{};
  std::vector<std::uint32_t> starts{0};
  /// Each corner's record, and its place in the list of UVs.
  std::vector<std::uint32_t> records{};
  std::vector<std::uint32_t> uv_indices{};
  std::vector<std::uint32_t> slots{};
  Buffer<float> uvs{};
  Tally incomplete{};
  Tally out_of_range{};
  double first_bad_index = 0;

  /// Ends the polygon that the latest corners make, or takes them back if they are too few.
  bool close();

  /// Reports what was left out of the records of `element`.
  void warn(const Document& document, const Element& element, std::size_t vertices,
            ReadContext& context) const;

  /// The result points into the outline, `positions` and `of_records`.
  [[nodiscard]] PolygonMesh to_mesh(std::span<const Vec3> positions,
                                    const std::vector<Attribute>& of_vertices,
                                    const std::vector<Attribute>& of_records) const;
};

}  // namespace meshkiln::ply
