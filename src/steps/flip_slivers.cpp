#include "steps/flip_slivers.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "core/budget.hpp"
#include "mesh/corner_lists.hpp"
#include "mesh/polygons/triangulate.hpp"

namespace meshkiln::step {
namespace {

using Corners = std::array<std::uint32_t, 3>;

/// More triangles at one vertex would take time in the square of their count.
constexpr std::size_t largest_fan = 128;
/// The cosine of 60 degrees.
constexpr float steep = 0.5f;
/// About 25 degrees. Allowing 60 tips some triangles of a rough terrain over.
constexpr float flat = 0.9f;

/// The vertices of a corner's triangle, from that corner on.
Corners triangle_from(std::span<const std::uint32_t> indices, std::size_t corner) {
  const std::size_t first = corner - corner % 3;
  return {indices[corner], indices[first + (corner + 1) % 3], indices[first + (corner + 2) % 3]};
}

/// Which way the full surface faces at each vertex.
class Facings {
 public:
  Facings(std::span<const std::uint32_t> full, std::span<const Vec3> positions)
      : positions_(positions), corners_(full, positions.size()), normals_(full.size() / 3) {
    for (std::size_t i = 0; i < normals_.size(); ++i)
      normals_[i] = normal_of(triangle_from(full, 3 * i));
  }

  /// The cosine between a triangle and the nearest of the faces at a corner, at its worst corner.
  [[nodiscard]] float fit_of(const Corners& triangle) const {
    const Vec3 normal = normal_of(triangle);
    float worst = 1;
    for (const std::uint32_t vertex : triangle) {
      if (corners_[vertex].size() > largest_fan) continue;
      float best = -1;
      for (const std::uint32_t corner : corners_[vertex])
        best = std::max(best, dot(normal, normals_[corner / 3]));
      worst = std::min(worst, best);
    }
    return worst;
  }

  /// Whether both halves of a quad face nearly as the whole does. Those of a concave one do not.
  [[nodiscard]] bool lie_flat(const std::array<Corners, 2>& halves) const {
    const Vec3 whole =
        normalize(area_vector(positions_, halves[0]) + area_vector(positions_, halves[1]));
    return dot(normal_of(halves[0]), whole) > flat && dot(normal_of(halves[1]), whole) > flat;
  }

 private:
  [[nodiscard]] Vec3 normal_of(const Corners& triangle) const {
    return normalize(area_vector(positions_, triangle));
  }

  std::span<const Vec3> positions_;
  CornerLists corners_;
  Buffer<Vec3> normals_;
};

/// Two triangles that take the place of a sliver and its neighbour.
struct Flip {
  std::size_t neighbour;
  std::array<Corners, 2> triangles;
  float fit;
};

/// One sweep over the triangles. A flip outdates the corner lists of its vertices, so those wait
/// for the next.
class FlipSweep {
 public:
  FlipSweep(std::span<std::uint32_t> indices, const Facings& facings, std::size_t vertex_count)
      : indices_(indices),
        facings_(facings),
        corners_(indices, vertex_count),
        is_outdated_(vertex_count) {}

  /// False if nothing was flipped.
  bool run() {
    bool has_flipped = false;
    Poller poller(1024);
    for (std::size_t first = 0; first < indices_.size(); first += 3) {
      poller.reach(first);
      if (facings_.fit_of(triangle_from(indices_, first)) > steep) continue;
      std::optional<Flip> best;
      for (std::size_t corner = first; corner < first + 3; ++corner) {
        const std::optional<Flip> flip = flip_at(corner);
        if (flip && flip->fit > (best ? best->fit : steep)) best = flip;
      }
      if (!best) continue;
      put(best->triangles[0], first / 3);
      put(best->triangles[1], best->neighbour);
      has_flipped = true;
    }
    return has_flipped;
  }

 private:
  [[nodiscard]] bool is_held(std::uint32_t vertex) const {
    return is_outdated_[vertex] || corners_[vertex].size() > largest_fan;
  }

  /// The corner at which an edge starts.
  [[nodiscard]] std::optional<std::size_t> find_edge(std::uint32_t from, std::uint32_t to) const {
    for (const std::uint32_t corner : corners_[from]) {
      if (triangle_from(indices_, corner)[1] == to) return corner;
    }
    return std::nullopt;
  }

  /// Of the edge that starts at `corner`.
  [[nodiscard]] std::optional<Flip> flip_at(std::size_t corner) const {
    const auto [a, b, c] = triangle_from(indices_, corner);
    if (is_held(a) || is_held(b) || is_held(c)) return std::nullopt;
    const std::optional<std::size_t> opposite = find_edge(b, a);
    if (!opposite) return std::nullopt;
    const std::uint32_t d = triangle_from(indices_, *opposite)[2];
    if (d == c || is_held(d) || find_edge(c, d) || find_edge(d, c)) return std::nullopt;
    const std::array<Corners, 2> triangles{{{c, a, d}, {d, b, c}}};
    if (!facings_.lie_flat(triangles)) return std::nullopt;
    return Flip{*opposite / 3, triangles,
                std::min(facings_.fit_of(triangles[0]), facings_.fit_of(triangles[1]))};
  }

  void put(const Corners& triangle, std::size_t at) {
    std::ranges::copy(triangle, &indices_[3 * at]);
    for (const std::uint32_t vertex : triangle) is_outdated_[vertex] = true;
  }

  std::span<std::uint32_t> indices_;
  const Facings& facings_;
  CornerLists corners_;
  std::vector<bool> is_outdated_;
};

}  // namespace

void flip_slivers(std::span<std::uint32_t> simplified, std::span<const std::uint32_t> full,
                  std::span<const Vec3> positions) {
  const Facings facings(full, positions);
  for (int sweep = 0; sweep < 8; ++sweep) {
    if (!FlipSweep(simplified, facings, positions.size()).run()) break;
  }
}

}  // namespace meshkiln::step
