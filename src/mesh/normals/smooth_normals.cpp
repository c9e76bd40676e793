#include "mesh/normals/smooth_normals.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/portable_math.hpp"
#include "mesh/corner_lists.hpp"
#include "mesh/normals/smooth_normals.hpp"
#include "mesh/polygons/triangulate.hpp"
#include "mesh/position_ids.hpp"
#include "meshkiln/steps.hpp"

namespace meshkiln {
namespace {

constexpr std::size_t smoothing_grain = std::size_t{1} << 15;
constexpr std::size_t corners_per_poll = std::size_t{1} << 15;
constexpr Vec3 any_direction{0, 1, 0};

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
    const std::uint32_t polygon = polygon_of(corner);
    return corner + 1 == mesh.start_of(polygon + 1) ? mesh.start_of(polygon) : corner + 1;
  }
  [[nodiscard]] std::size_t before(std::uint32_t corner) const {
    const std::uint32_t polygon = polygon_of(corner);
    return (corner == mesh.start_of(polygon) ? mesh.start_of(polygon + 1) : corner) - 1;
  }
};

void measure_faces(Surface& surface, const Executor& executor) {
  const PolygonMesh& mesh = surface.mesh;
  surface.faces = Buffer<Face>(mesh.polygon_count());
  if (!mesh.starts.empty()) surface.polygons = Buffer<std::uint32_t>(mesh.corners.size());
  parallel_ranges(
      executor, mesh.polygon_count(), smoothing_grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t polygon = begin; polygon < end; ++polygon) {
          const std::size_t start = mesh.start_of(polygon);
          const std::size_t size = mesh.start_of(polygon + 1) - start;
          const Vec3 area = area_vector(mesh.positions, mesh.corners.subspan(start, size));
          const Vec3 normal = normalize(area);
          surface.faces[polygon] = {normal, normal == Vec3{} ? 0 : dot(area, normal)};
          if (!mesh.starts.empty()) std::fill_n(surface.polygons.data() + start, size, polygon);
        }
      });
}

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
    for (const std::uint32_t corner : fan) {
      if (dot(surface_.face_of(corner).normal, mean) < min_half_cosine_) return {};
    }
    return mean;
  }

  /// For each corner of the fan, the place in it of its cluster's first.
  const std::vector<std::uint32_t>& split(std::span<const std::uint32_t> fan) {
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
    return a.area > 0 && b.area > 0 && dot(a.normal, b.normal) > min_cosine_;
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
  std::vector<std::uint32_t> parents_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> keyed_;
};

/// Writes a normal for each cluster of the fan, at the value numbers from `first_value` on.
void write_clusters(const Surface& surface, std::span<const std::uint32_t> fan,
                    std::span<const std::uint32_t> clusters, std::uint32_t first_value,
                    CornerNormals& normals) {
  Vec3* sums = normals.values.data() + first_value;
  Vec3 all;
  for (std::size_t i = 0; i < fan.size(); ++i) {
    const Face& face = surface.face_of(fan[i]);
    sums[i] = {};
    sums[clusters[i]] += face.normal * face.area;
    all += face.normal * face.area;
    normals.indices[fan[i]] = first_value + clusters[i];
  }
  for (std::size_t i = 0; i < fan.size(); ++i) {
    if (clusters[i] != i) continue;
    // Polygons that cancel keep the first one's normal, and those without area borrow one.
    const Face& face = surface.face_of(fan[i]);
    sums[i] = normalize(sums[i], face.area > 0 ? face.normal : normalize(all, any_direction));
  }
}

/// `points` says where each corner meets others, as an index into the mesh's positions.
CornerNormals normals_of(const PolygonMesh& mesh, std::span<const std::uint32_t> points,
                         float crease_angle, const Executor& executor) {
  Surface surface{mesh, PositionIds(points, mesh.positions.size())};
  measure_faces(surface, executor);
  const CornerLists fans(surface.positions.ids(), surface.positions.count());

  // A value for each position, then room for one for each corner. Each range of positions fills its
  // share of that room from the front, so a smooth mesh leaves most pages untouched.
  const std::size_t count = surface.positions.count();
  CornerNormals normals{Buffer<Vec3>(count + mesh.corners.size()),
                        Buffer<std::uint32_t>(mesh.corners.size())};
  parallel_ranges(executor, count, smoothing_grain, [&](std::size_t begin, std::size_t end) {
    FanSplitter splitter(surface, crease_angle);
    auto spare = static_cast<std::uint32_t>(count + fans.corners_before(begin));
    Poller corners_seen(corners_per_poll);
    for (std::size_t id = begin; id < end; ++id) {
      const std::span<const std::uint32_t> fan = fans[id];
      // Ranges are equal in positions, but any number of corners can meet at one.
      corners_seen.add(fan.size());
      if (const Vec3 common = splitter.common_normal(fan); common != Vec3{}) {
        normals.values[id] = common;
        for (const std::uint32_t corner : fan)
          normals.indices[corner] = static_cast<std::uint32_t>(id);
      } else {
        write_clusters(surface, fan, splitter.split(fan), spare, normals);
        spare += static_cast<std::uint32_t>(fan.size());
      }
    }
  });
  return normals;
}

Vec3 normal_at(const PolygonChannel& channel, std::size_t value) {
  if (value == no_value) return {};
  return {channel.values[3 * value], channel.values[3 * value + 1], channel.values[3 * value + 2]};
}

}  // namespace

CornerNormals smooth_normals(const PolygonMesh& mesh, float crease_angle,
                             const Executor& executor) {
  return normals_of(mesh, mesh.corners, crease_angle, executor);
}

CornerNormals seamless_normals(const PolygonMesh& mesh, const NormalOptions& options,
                               const Executor& executor) {
  if (options.crease_angle == 0) return smooth_normals(mesh, 0, executor);
  return normals_of(mesh, join_seams(mesh, options.tolerance).span(), options.crease_angle,
                    executor);
}

CornerNormals keep_authored(const PolygonChannel& computed, const PolygonMesh& mesh,
                            const PolygonChannel& authored) {
  const std::size_t count = mesh.corners.size();
  CornerNormals mixed{Buffer<Vec3>(count), Buffer<std::uint32_t>(count)};
  for (std::uint32_t corner = 0; corner < count; ++corner) {
    const Vec3 normal = normal_at(authored, mesh.value_of(authored, corner));
    mixed.values[corner] =
        has_direction(normal) ? normal : normal_at(computed, computed.indices[corner]);
    mixed.indices[corner] = corner;
  }
  return mixed;
}

PolygonChannel as_channel(const CornerNormals& normals) {
  return {
      .semantic = Semantic::normal,
      .components = 3,
      .values = {reinterpret_cast<const float*>(normals.values.data()), 3 * normals.values.size()},
      .indices = normals.indices.span(),
      .origin = Origin::generated};
}

}  // namespace meshkiln
