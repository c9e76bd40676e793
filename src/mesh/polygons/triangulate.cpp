#include "mesh/polygons/triangulate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/budget.hpp"

namespace meshkiln {
namespace {

struct Point {
  double x, y;
  friend bool operator==(const Point&, const Point&) = default;
};

/// Polygons of this size take a few milliseconds and megabytes, which a load has to know about.
constexpr std::size_t many_corners = 1 << 16;

/// What the ear clipper's lists take.
constexpr std::size_t bytes_per_corner = 100;

/// Positive for a left turn.
double turn(Point a, Point b, Point c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// A corner whose sine is below this lies on a straight edge, as far as rounded positions tell.
constexpr double straight_sine = 1e-4;

bool turns_left(Point a, Point b, Point c, double min_sine) {
  const auto squared = [](Point from, Point to) {
    return (to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y);
  };
  const double area = turn(a, b, c);
  return area > 0 && area * area > min_sine * min_sine * squared(a, b) * squared(b, c);
}

/// The polygon seen along its normal's largest axis, so that it winds counter-clockwise.
std::vector<Point> project(std::span<const Vec3> positions,
                           std::span<const std::uint32_t> corners) {
  const Vec3 normal = area_vector(positions, corners);
  const std::array along{normal.x, normal.y, normal.z};
  const auto axis = static_cast<std::size_t>(
      std::ranges::max_element(along, {}, [](float v) { return std::abs(v); }) - along.begin());
  const double side = along[axis] < 0 ? -1 : 1;

  std::vector<Point> points;
  points.reserve(corners.size());
  for (const std::uint32_t corner : corners) {
    const std::array p{positions[corner].x, positions[corner].y, positions[corner].z};
    points.push_back({p[(axis + 1) % 3] * side, p[(axis + 2) % 3]});
  }
  return points;
}

/// Whether it is convex, and a fan's first and last triangle have an area. A doubled corner could
/// hide a right turn, so it does not count as convex.
bool can_be_fanned(const std::vector<Point>& points) {
  Point a = points[points.size() - 2];
  Point b = points.back();
  if (!turns_left(a, b, points[0], straight_sine) ||
      !turns_left(points[0], points[1], points[2], straight_sine))
    return false;
  for (const Point c : points) {
    if (turn(a, b, c) < 0 || b == c) return false;
    a = b;
    b = c;
  }
  return true;
}

/// Ear clipping. Only a corner that is not convex can lie in an ear, and cutting one ear changes
/// only its two neighbours; with those corners in a k-d tree, the work stays near n log n.
class EarClipper {
 public:
  EarClipper(std::vector<Point> points, std::vector<std::uint32_t>& triangles, Poller& poller)
      : points_(std::move(points)),
        left_(static_cast<std::uint32_t>(points_.size())),
        triangles_(triangles),
        poller_(poller) {
    links_.reserve(left_);
    for (std::uint32_t i = 0; i < left_; ++i)
      links_.push_back({(i + left_ - 1) % left_, (i + 1) % left_});
    for (std::uint32_t i = 0; i < left_; ++i) {
      poller_.add(1);
      if (!is_convex(i)) blockers_.push_back({i});
    }
    build_tree(0, blockers_.size());
  }

  void run() {
    // Only a polygon that crosses itself keeps running out of ears; then any cover will do.
    constexpr int max_rounds = 64;
    for (int round = 0; left_ > 3 && round < max_rounds; ++round) {
      const std::uint32_t before = left_;
      cut_ears();
      // Nearly straight corners are cut only once nothing else can be.
      if (left_ == before && std::exchange(min_sine_, 0) == 0) cut_flattest();
    }
    while (left_ > 2) cut(links_[current_].next);
  }

 private:
  static constexpr std::uint32_t no_blocker = UINT32_MAX;

  struct Link {
    std::uint32_t previous, next;
    /// Where in the tree it is. A corner that began convex, or has been cut, has no place there.
    std::uint32_t blocker = no_blocker;
  };

  /// A node of the tree, which is the middle of its range, with the box around that range.
  struct Blocker {
    std::uint32_t corner;
    /// Corners of the range that are not cut yet. A long ear passes many ranges that have none.
    std::uint32_t uncut = 0;
    Point low{}, high{};
  };

  using Triangle = std::array<Point, 3>;

  [[nodiscard]] Triangle ear_at(std::uint32_t i) const {
    return {points_[links_[i].previous], points_[i], points_[links_[i].next]};
  }

  [[nodiscard]] double turn_at(std::uint32_t i) const {
    const Triangle ear = ear_at(i);
    return turn(ear[0], ear[1], ear[2]);
  }

  [[nodiscard]] bool is_convex(std::uint32_t i) const {
    const Triangle ear = ear_at(i);
    return turns_left(ear[0], ear[1], ear[2], min_sine_);
  }

  void build_tree(std::size_t begin, std::size_t end) {
    if (begin == end) return;
    poller_.add(end - begin);
    Point low = points_[blockers_[begin].corner];
    Point high = low;
    for (std::size_t i = begin; i < end; ++i) {
      const Point p = points_[blockers_[i].corner];
      low = {std::min(low.x, p.x), std::min(low.y, p.y)};
      high = {std::max(high.x, p.x), std::max(high.y, p.y)};
    }
    const auto axis = high.x - low.x > high.y - low.y ? &Point::x : &Point::y;
    const std::size_t middle = std::midpoint(begin, end);
    std::nth_element(blockers_.data() + begin, blockers_.data() + middle, blockers_.data() + end,
                     [&](const Blocker& a, const Blocker& b) {
                       return points_[a.corner].*axis < points_[b.corner].*axis;
                     });
    Blocker& node = blockers_[middle];
    node = {node.corner, static_cast<std::uint32_t>(end - begin), low, high};
    links_[node.corner].blocker = static_cast<std::uint32_t>(middle);
    build_tree(begin, middle);
    build_tree(middle + 1, end);
  }

  void remove_from_tree(std::size_t blocker) {
    for (std::size_t begin = 0, end = blockers_.size();;) {
      const std::size_t middle = std::midpoint(begin, end);
      poller_.add(1);
      --blockers_[middle].uncut;
      if (blocker == middle) return;
      if (blocker < middle) {
        end = middle;
      } else {
        begin = middle + 1;
      }
    }
  }

  /// Whether the triangle touches the box, which may be a point.
  static bool touches(const Triangle& ear, Point low, Point high) {
    const auto [min_x, max_x] = std::minmax({ear[0].x, ear[1].x, ear[2].x});
    const auto [min_y, max_y] = std::minmax({ear[0].y, ear[1].y, ear[2].y});
    if (low.x > max_x || high.x < min_x || low.y > max_y || high.y < min_y) return false;
    for (std::size_t i = 0; i < 3; ++i) {
      const Point a = ear[i];
      const Point b = ear[(i + 1) % 3];
      const Point innermost{b.y > a.y ? low.x : high.x, b.x > a.x ? high.y : low.y};
      if (turn(a, b, innermost) < 0) return false;
    }
    return true;
  }

  [[nodiscard]] bool is_blocked(const Triangle& ear, std::size_t begin, std::size_t end) const {
    if (begin == end) return false;
    poller_.add(1);
    const std::size_t middle = std::midpoint(begin, end);
    const Blocker& node = blockers_[middle];
    if (node.uncut == 0 || !touches(ear, node.low, node.high)) return false;
    const Point p = points_[node.corner];
    if (std::ranges::count(ear, p) != 0) {
      // A corner at the same place as one of the ear's own is the other end of a hole's bridge.
      // Any number can meet there, so a range that lies wholly at that place is passed at once.
      if (node.low == node.high) return false;
    } else if (links_[node.corner].blocker != no_blocker && touches(ear, p, p) &&
               !is_convex(node.corner)) {
      return true;
    }
    return is_blocked(ear, begin, middle) || is_blocked(ear, middle + 1, end);
  }

  /// Doubled corners and spikes enclose nothing, and would confuse their neighbours' turns.
  [[nodiscard]] bool can_cut(std::uint32_t i) const {
    const Triangle ear = ear_at(i);
    if (ear[0] == ear[1] || ear[1] == ear[2] || ear[0] == ear[2]) return true;
    return is_convex(i) && !is_blocked(ear, 0, blockers_.size());
  }

  void cut(std::uint32_t i) {
    Link& link = links_[i];
    triangles_.insert(triangles_.end(), {link.previous, i, link.next});
    links_[link.previous].next = link.next;
    links_[link.next].previous = link.previous;
    if (link.blocker != no_blocker) remove_from_tree(std::exchange(link.blocker, no_blocker));
    current_ = link.previous;
    --left_;
  }

  /// Tries every corner, and again when its neighbour is cut. Such a corner goes to the back of the
  /// queue, which keeps triangles small instead of growing one long fan.
  void cut_ears() {
    std::vector<std::uint32_t> queue;
    std::vector<std::size_t> place(links_.size());
    const auto enqueue = [&](std::uint32_t i) {
      place[i] = queue.size();
      queue.push_back(i);
    };
    for (std::uint32_t i = current_; queue.size() < left_; i = links_[i].next) enqueue(i);
    for (std::size_t at = 0; at < queue.size() && left_ > 3; ++at) {
      poller_.add(1);
      const std::uint32_t i = queue[at];
      if (place[i] != at || !can_cut(i)) continue;
      cut(i);
      enqueue(links_[i].previous);
      enqueue(links_[i].next);
    }
  }

  void cut_flattest() {
    poller_.add(left_);
    std::uint32_t flattest = current_;
    for (std::uint32_t i = links_[current_].next; i != current_; i = links_[i].next) {
      if (std::abs(turn_at(i)) < std::abs(turn_at(flattest))) flattest = i;
    }
    cut(flattest);
  }

  std::vector<Point> points_;
  std::vector<Link> links_;
  std::vector<Blocker> blockers_;
  std::uint32_t left_;
  std::uint32_t current_ = 0;
  double min_sine_ = straight_sine;
  std::vector<std::uint32_t>& triangles_;
  Poller& poller_;
};

}  // namespace

Vec3 area_vector(std::span<const Vec3> positions, std::span<const std::uint32_t> corners) {
  Vec3 sum;
  for (std::size_t i = 2; i < corners.size(); ++i) {
    const Vec3 origin = positions[corners[0]];
    sum += cross(positions[corners[i - 1]] - origin, positions[corners[i]] - origin);
  }
  return sum;
}

void triangulate(std::span<const Vec3> positions, std::span<const std::uint32_t> corners,
                 std::vector<std::uint32_t>& triangles, Poller& poller) {
  triangles.clear();
  if (corners.size() < 3) return;
  if (corners.size() >= many_corners) reserve_memory(corners.size() * bytes_per_corner);
  poller.add(corners.size());
  std::vector<Point> points = project(positions, corners);
  if (!can_be_fanned(points)) return EarClipper(std::move(points), triangles, poller).run();
  for (std::uint32_t i = 2; i < corners.size(); ++i)
    triangles.insert(triangles.end(), {0, i - 1, i});
}

}  // namespace meshkiln
