#pragma once

// Which of the polygons around a position, its fan, share a normal there.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "core/portable_math.hpp"
#include "mesh/polygons/polygon_mesh.hpp"
#include "mesh/position_ids.hpp"

namespace meshkiln::smoothing {

struct Face {
  Vec3 normal;
  float area;
};

/// What is known of the mesh before any position is looked at.
struct Surface {
  const PolygonMesh& mesh;
  PositionIds positions;
  Buffer<Face> faces{};
  /// Each corner's polygon, unless all are triangles.
  Buffer<std::uint32_t> polygons{};

  [[nodiscard]] std::uint32_t polygon_of(std::uint32_t corner) const {
    return polygons.empty() ? corner / 3 : polygons[corner];
  }
  [[nodiscard]] const Face& face_of(std::uint32_t corner) const {
    return faces[polygon_of(corner)];
  }

  [[nodiscard]] std::size_t after(std::uint32_t corner) const {
    // Without a branch for triangles, where it would be taken at random.
    if (polygons.empty()) return corner + 1 - 3 * static_cast<std::uint32_t>(corner % 3 == 2);
    const std::uint32_t polygon = polygons[corner];
    return corner + 1 == mesh.starts[polygon + 1] ? mesh.starts[polygon] : corner + 1;
  }
  [[nodiscard]] std::size_t before(std::uint32_t corner) const {
    if (polygons.empty()) return corner - 1 + 3 * static_cast<std::uint32_t>(corner % 3 == 0);
    const std::uint32_t polygon = polygons[corner];
    return (corner == mesh.starts[polygon] ? mesh.starts[polygon + 1] : corner) - 1;
  }
};

/// Sorts the corners at one position into clusters that share a normal.
class FanSplitter {
 public:
  FanSplitter(const Surface& surface, float crease_angle)
      // The margins keep rounding from deciding for a shape that bends by just the angle.
      : surface_(surface),
        min_cosine_(crease_angle > 3.14f ? -2
                                         : std::min(portable::cos(crease_angle) + 1e-4f, 1.0f)),
        min_half_cosine_(portable::cos(crease_angle / 2) + 1e-4f) {}

  /// The fan's one normal if it plainly has no crease, else zero.
  [[nodiscard]] Vec3 common_normal(std::span<const std::uint32_t> fan) const {
    if (!surface_.mesh.smoothing_groups.empty() || !surface_.mesh.hard_edges.empty()) return {};
    Vec3 sum;
    for (const std::uint32_t corner : fan)
      sum += surface_.face_of(corner).normal * surface_.face_of(corner).area;
    const Vec3 mean = normalize(sum);
    float least = 1;
    for (const std::uint32_t corner : fan)
      least = std::min(least, dot(surface_.face_of(corner).normal, mean));
    return least < min_half_cosine_ ? Vec3{} : mean;
  }

  /// For each corner of the fan, the place in it of its cluster's first.
  std::span<const std::uint32_t> split(std::span<const std::uint32_t> fan) {
    if (fan.size() <= few && surface_.mesh.smoothing_groups.empty()) return split_few(fan);
    parents_.resize(fan.size());
    std::iota(parents_.begin(), parents_.end(), 0);
    if (surface_.mesh.smoothing_groups.empty()) {
      join_across_edges(fan);
    } else if (surface_.mesh.groups_are_masks) {
      join_by_masks(fan);
    } else {
      join_by_groups(fan);
    }
    for (std::uint32_t& parent : parents_) parent = parents_[parent];
    return parents_;
  }

 private:
  static constexpr std::size_t few = 16;

  /// `join_across_edges` with a bit for each pair of corners. Creases come at random, and sorting
  /// and searching so few would be mostly mispredicted branches.
  std::span<const std::uint32_t> split_few(std::span<const std::uint32_t> fan) {
    const std::span<const std::uint32_t> ids = surface_.positions.ids();
    std::array<std::uint32_t, few> near_ends;
    for (std::size_t i = 0; i < fan.size(); ++i) near_ends[i] = ids[surface_.before(fan[i])];

    std::array<std::uint16_t, few> joined{};
    for (std::size_t i = 0; i < fan.size(); ++i) {
      const std::uint32_t far_end = ids[surface_.after(fan[i])];
      unsigned others = 0;
      for (std::size_t k = fan.size(); k-- > 0;)
        others += others + static_cast<unsigned>(near_ends[k] == far_end);
      unsigned own = 1U << i;
      for (; others != 0; others &= others - 1) {
        const int other = std::countr_zero(others);
        const auto smooth = static_cast<unsigned>(is_smooth(fan[i], fan[other]));
        own |= smooth << other;
        joined[other] |= static_cast<std::uint16_t>(smooth << i);
      }
      joined[i] |= static_cast<std::uint16_t>(own);
    }
    // Warshall's transitive closure, whose inner loop becomes vectors.
    for (std::size_t i = 0; i < fan.size(); ++i) {
      const std::uint16_t through = joined[i];
      const auto bit = static_cast<std::uint16_t>(1U << i);
      for (std::uint16_t& set : joined) set |= (set & bit) != 0 ? through : std::uint16_t{0};
    }
    for (std::size_t i = 0; i < fan.size(); ++i) firsts_[i] = std::countr_zero(joined[i]);
    return {firsts_.data(), fan.size()};
  }

  std::uint32_t root_of(std::uint32_t i) {
    while (parents_[i] != i) i = parents_[i] = parents_[parents_[i]];
    return i;
  }

  /// A parent always comes before its child.
  void join(std::uint32_t a, std::uint32_t b) {
    a = root_of(a);
    b = root_of(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

  [[nodiscard]] std::uint32_t group_of(std::uint32_t corner) const {
    return surface_.mesh.smoothing_groups[surface_.polygon_of(corner)];
  }

  void join_by_groups(std::span<const std::uint32_t> fan) {
    keyed_.clear();
    for (std::uint32_t i = 0; i < fan.size(); ++i) {
      if (group_of(fan[i]) != 0) keyed_.emplace_back(group_of(fan[i]), i);
    }
    std::ranges::sort(keyed_);
    for (std::size_t i = 1; i < keyed_.size(); ++i) {
      if (keyed_[i].first == keyed_[i - 1].first) join(keyed_[i].second, keyed_[i - 1].second);
    }
  }

  void join_by_masks(std::span<const std::uint32_t> fan) {
    std::array<std::uint32_t, 32> holders{};
    std::uint32_t seen = 0;
    for (std::uint32_t i = 0; i < fan.size(); ++i) {
      const std::uint32_t mask = group_of(fan[i]);
      for (std::uint32_t bits = mask; bits != 0; bits &= bits - 1) {
        const int bit = std::countr_zero(bits);
        if ((seen >> bit & 1) != 0) join(holders[bit], i);
        holders[bit] = i;
      }
      seen |= mask;
    }
  }

  /// `leaving`'s edge to its next corner is `arriving`'s edge from its previous one.
  [[nodiscard]] bool is_smooth(std::uint32_t leaving, std::uint32_t arriving) const {
    const std::span<const std::uint8_t> hard = surface_.mesh.hard_edges;
    if (!hard.empty()) return hard[leaving] == 0 && hard[surface_.before(arriving)] == 0;
    const Face& a = surface_.face_of(leaving);
    const Face& b = surface_.face_of(arriving);
    const float cosine = dot(a.normal, b.normal);
    return a.area > 0 && b.area > 0 && cosine > min_cosine_;
  }

  void join_across_edges(std::span<const std::uint32_t> fan) {
    const std::span<const std::uint32_t> ids = surface_.positions.ids();
    keyed_.clear();
    for (std::uint32_t i = 0; i < fan.size(); ++i)
      keyed_.emplace_back(ids[surface_.before(fan[i])], i);
    std::ranges::sort(keyed_);
    for (std::uint32_t i = 0; i < fan.size(); ++i) {
      // Any number of polygons may share an edge; trying a few keeps the work linear.
      constexpr int max_tries = 8;
      const std::uint32_t far_end = ids[surface_.after(fan[i])];
      auto other = std::ranges::lower_bound(keyed_, std::pair(far_end, std::uint32_t{0}));
      for (int tries = 0; other != keyed_.end() && other->first == far_end && tries < max_tries;
           ++other, ++tries) {
        if (is_smooth(fan[i], fan[other->second])) join(i, other->second);
      }
    }
  }

  const Surface& surface_;
  float min_cosine_;
  float min_half_cosine_;
  std::array<std::uint32_t, few> firsts_{};
  std::vector<std::uint32_t> parents_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> keyed_;
};

}  // namespace meshkiln::smoothing
