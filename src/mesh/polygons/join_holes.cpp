// Holes are taken from right to left. A ray to the right from a hole's rightmost corner meets the
// outline, and the corner that is nearest to that ray in angle can be seen from the hole.

#include "mesh/polygons/join_holes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>

#include "core/portable_math.hpp"

namespace meshkiln {
namespace {

struct Corner {
  double x, y;
  std::uint32_t number;
};

using Ring = std::vector<Corner>;

/// Positive for a left turn.
double turn(const Corner& a, const Corner& b, const Corner& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

double twice_area(const Ring& ring) {
  double sum = 0;
  for (std::size_t i = 2; i < ring.size(); ++i) sum += turn(ring[0], ring[i - 1], ring[i]);
  return sum;
}

/// One of the six views along an axis.
struct Sight {
  std::size_t axis = 0;
  double side = 1;

  [[nodiscard]] Ring project(std::span<const std::uint32_t> corners,
                             const std::function<Vec3(std::uint32_t)>& position_of) const {
    Ring ring;
    for (const std::uint32_t corner : corners) {
      const auto [x, y, z] = position_of(corner);
      const std::array p{x, y, z};
      ring.push_back({p[(axis + 1) % 3] * side, p[(axis + 2) % 3], corner});
    }
    return ring;
  }
};

/// Whether `point` lies within the angle that the polygon fills at corner `i`. It tells apart the
/// copies of a corner that an earlier hole doubled.
bool opens_towards(const Ring& ring, std::size_t i, const Corner& point) {
  const Corner& before = ring[(i + ring.size() - 1) % ring.size()];
  const Corner& after = ring[(i + 1) % ring.size()];
  const bool left_of_first = turn(before, ring[i], point) >= 0;
  const bool left_of_second = turn(ring[i], after, point) >= 0;
  return turn(before, ring[i], after) > 0 ? left_of_first && left_of_second
                                          : left_of_first || left_of_second;
}

std::optional<std::size_t> find_visible(const Ring& ring, const Corner& from) {
  Corner hit{std::numeric_limits<double>::infinity(), from.y, 0};
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const std::size_t next = (i + 1) % ring.size();
    const Corner& a = ring[i];
    const Corner& b = ring[next];
    if (a.y > from.y || b.y < from.y || a.y == b.y) continue;
    const double x = b.y == from.y ? b.x : a.x + (from.y - a.y) / (b.y - a.y) * (b.x - a.x);
    if (x < from.x || x >= hit.x) continue;
    hit.x = x;
    best = a.y == from.y || (b.y != from.y && a.x > b.x) ? i : next;
  }
  if (!best) return best;

  const Corner end = ring[*best];
  const double side = end.y < from.y ? -1 : 1;
  std::optional<std::pair<double, double>> least;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Corner& p = ring[i];
    const bool in_view = p.x >= from.x && p.x <= std::max(end.x, hit.x) &&
                         side * (p.y - from.y) >= 0 && side * turn(hit, end, p) >= 0 &&
                         side * turn(end, from, p) >= 0;
    if (!in_view || !opens_towards(ring, i, from)) continue;
    const std::pair angle_and_x(portable::atan2(std::abs(p.y - from.y), p.x - from.x), p.x);
    if (least && *least <= angle_and_x) continue;
    least = angle_and_x;
    best = i;
  }
  return best;
}

}  // namespace

bool join_holes(std::vector<std::uint32_t>& outline,
                std::span<const std::vector<std::uint32_t>> holes,
                const std::function<Vec3(std::uint32_t)>& position_of) {
  Sight sight;
  double largest = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double area = twice_area(Sight{.axis = axis}.project(outline, position_of));
    if (std::abs(area) > largest) sight = {axis, area < 0 ? -1.0 : 1.0};
    largest = std::max(largest, std::abs(area));
  }

  std::vector<Ring> rings;
  for (const std::vector<std::uint32_t>& hole : holes) {
    if (hole.size() < 3) continue;
    Ring& ring = rings.emplace_back(sight.project(hole, position_of));
    if (twice_area(ring) > 0) std::ranges::reverse(ring);
    std::rotate(ring.begin(), std::ranges::max_element(ring, {}, &Corner::x), ring.end());
  }
  std::ranges::stable_sort(rings, std::greater(), [](const Ring& ring) { return ring[0].x; });

  Ring whole = sight.project(outline, position_of);
  std::size_t joined = 0;
  for (Ring& ring : rings) {
    const std::optional<std::size_t> visible = find_visible(whole, ring[0]);
    if (!visible) continue;
    const Corner start = ring[0];
    ring.insert(ring.end(), {start, whole[*visible]});
    whole.insert(whole.begin() + static_cast<std::ptrdiff_t>(*visible) + 1, ring.begin(),
                 ring.end());
    ++joined;
  }
  outline.resize(whole.size());
  std::ranges::transform(whole, outline.begin(), &Corner::number);
  return joined == holes.size();
}

}  // namespace meshkiln
