#include "steps/surface_distance.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "core/budget.hpp"

namespace meshkiln {
namespace {

constexpr std::size_t leaf_triangles = 4;

float distance_to_box(Vec3 p, const Bounds& box) {
  return length(p - Vec3{std::clamp(p.x, box.min.x, box.max.x),
                         std::clamp(p.y, box.min.y, box.max.y),
                         std::clamp(p.z, box.min.z, box.max.z)});
}

float distance_to_triangle(Vec3 p, const TriangleTree::Triangle& t) {
  const Vec3 normal = normalize(cross(t[1] - t[0], t[2] - t[0]));
  bool is_above = true;
  float to_edge = Bounds::infinity;
  for (std::size_t k = 0; k < 3; ++k) {
    const Vec3 edge = t[(k + 1) % 3] - t[k];
    const Vec3 from = p - t[k];
    is_above = is_above && dot(cross(edge, from), normal) > 0;
    const float along = dot(from, edge) / dot(edge, edge);
    to_edge = std::min(to_edge, length(from - edge * (along > 0 ? std::min(along, 1.0f) : 0)));
  }
  return is_above ? std::abs(dot(p - t[0], normal)) : to_edge;
}

}  // namespace

struct TriangleTree::Search {
  Vec3 point;
  /// A triangle this near ends the search, since the point cannot be the farthest.
  float enough = 0;
  float nearest = Bounds::infinity;
  /// Bounds the time where the boxes all overlap. The distance can then only be overstated.
  int boxes_left = 2048;
};

TriangleTree::TriangleTree(Buffer<Triangle> triangles)
    : triangles_(std::move(triangles)),
      boxes_(2 * std::bit_ceil(triangles_.size() / leaf_triangles + 1)) {
  build(1, 0, triangles_.size());
}

void TriangleTree::build(std::size_t box, std::size_t begin, std::size_t end) {
  if (end - begin > 10'000) checkpoint();
  Bounds all;
  for (std::size_t i = begin; i < end; ++i) {
    for (const Vec3 corner : triangles_[i]) all.add(corner);
  }
  boxes_[box] = all;
  if (end - begin <= leaf_triangles) return;
  const Vec3 size = all.size();
  float Vec3::*axis = size.x > size.y ? &Vec3::x : &Vec3::y;
  if (size.z > size.*axis) axis = &Vec3::z;
  const auto place = [axis](const Triangle& t) {
    return double{t[0].*axis} + t[1].*axis + t[2].*axis;
  };
  const std::size_t middle = (begin + end) / 2;
  std::nth_element(triangles_.data() + begin, triangles_.data() + middle, triangles_.data() + end,
                   [&](const Triangle& a, const Triangle& b) {
                     // Which of two equals goes first must not be left to the standard library.
                     if (place(a) != place(b)) return place(a) < place(b);
                     using Bits = std::array<std::uint32_t, 9>;
                     return std::bit_cast<Bits>(a) < std::bit_cast<Bits>(b);
                   });
  build(2 * box, begin, middle);
  build(2 * box + 1, middle, end);
}

void TriangleTree::find(Search& search, std::size_t box, std::size_t begin, std::size_t end) const {
  if (search.nearest <= search.enough || search.boxes_left-- <= 0) return;
  if (end - begin <= leaf_triangles) {
    for (std::size_t i = begin; i < end; ++i) {
      search.nearest = std::min(search.nearest, distance_to_triangle(search.point, triangles_[i]));
    }
    return;
  }
  const std::array cuts{begin, (begin + end) / 2, end};
  const std::array distances{distance_to_box(search.point, boxes_[2 * box]),
                             distance_to_box(search.point, boxes_[2 * box + 1])};
  const std::size_t nearer = distances[1] < distances[0] ? 1 : 0;
  for (const std::size_t half : {nearer, 1 - nearer}) {
    if (distances[half] < search.nearest) find(search, 2 * box + half, cuts[half], cuts[half + 1]);
  }
}

float TriangleTree::distance_to(Vec3 point, float enough) const {
  Search search{point, enough};
  find(search, 1, 0, triangles_.size());
  return search.nearest;
}

float TriangleTree::farthest_from(const TriangleTree& other, float at_least) const {
  Poller poller(256);
  for (const auto& [a, b, c] : triangles_) {
    poller.add(1);
    for (const Vec3 point :
         {a, b, c, (a + b) * 0.5f, (b + c) * 0.5f, (c + a) * 0.5f, (a + b + c) * (1.0f / 3)}) {
      at_least = std::max(at_least, other.distance_to(point, at_least));
    }
  }
  return at_least;
}

}  // namespace meshkiln
