#pragma once

#include <array>
#include <cstddef>

#include "core/buffer.hpp"
#include "meshkiln/math.hpp"

namespace meshkiln {

/// Triangles in a tree of boxes, to measure how far others stray from them.
class TriangleTree {
 public:
  using Triangle = std::array<Vec3, 3>;

  /// Their corners must be finite.
  explicit TriangleTree(Buffer<Triangle> triangles);

  [[nodiscard]] const Bounds& bounds() const { return boxes_[1]; }

  /// To the nearest triangle, or to any that is within `enough`.
  [[nodiscard]] float distance_to(Vec3 point, float enough) const;

  /// The largest distance from a corner, an edge's middle or a centre of these triangles to the
  /// nearest point of `other`, or `at_least` if that is more. `other` must not be empty.
  [[nodiscard]] float farthest_from(const TriangleTree& other, float at_least) const;

 private:
  struct Search;

  void build(std::size_t box, std::size_t begin, std::size_t end);
  void find(Search& search, std::size_t box, std::size_t begin, std::size_t end) const;

  Buffer<Triangle> triangles_;
  /// Box 1 holds all, and box n's two halves are 2n and 2n + 1.
  Buffer<Bounds> boxes_;
};

}  // namespace meshkiln
