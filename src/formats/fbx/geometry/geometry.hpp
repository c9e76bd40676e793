#pragma once

#include <cstdint>
#include <vector>

#include "formats/fbx/geometry/bake.hpp"
#include "formats/fbx/geometry/layer_elements.hpp"

namespace meshkiln::fbx {

/// One geometry's arrays in canonical space, with its corners as the file has them.
struct Geometry {
  Record record;
  Buffer<Vec3> positions{};
  /// What was subtracted from them.
  Vec3d origin{};
  /// Non-zero for each position that was not finite, and is now zero. Empty if there is none.
  Buffer<std::uint8_t> unusable{};
  /// Not yet checked against `positions`.
  Buffer<std::uint32_t> corners{};
  /// Polygon i has the corners from `starts[i]` to `starts[i + 1]`.
  Buffer<std::uint32_t> starts{};
  /// The polygons are open chains of line segments.
  bool is_lines = false;
  /// Resolved.
  std::vector<Element> elements{};

  /// Each polygon's material slot, or empty for slot 0.
  Buffer<std::uint32_t> slots{};
  /// Non-zero for each polygon that is left out: as read, the holes. Empty if there is none.
  Buffer<std::uint32_t> left_out{};
  /// Each polygon's smoothing groups, or empty.
  Buffer<std::uint32_t> groups{};
  /// Whether smoothing is stated by edge, and if so the hard ones as sorted `edge_key`s.
  bool has_edge_smoothing = false;
  std::vector<std::uint64_t> hard_edges{};

  [[nodiscard]] Faces faces() const { return {positions.size(), corners.span(), starts.span()}; }
};

/// The same for both directions of the edge between two positions.
[[nodiscard]] inline std::uint64_t edge_key(std::uint32_t a, std::uint32_t b) {
  return std::uint64_t{std::min(a, b)} << 32 | std::max(a, b);
}

/// Reads a mesh or a line. A slot from `slot_count` on becomes slot 0.
[[nodiscard]] Result<Geometry> read_geometry(Record record, const Bake& bake,
                                             std::size_t slot_count, const Executor& executor);

}  // namespace meshkiln::fbx
