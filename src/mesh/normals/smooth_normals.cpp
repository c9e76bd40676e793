#include "mesh/normals/smooth_normals.hpp"

#include <algorithm>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "mesh/corner_lists.hpp"
#include "mesh/normals/fan_splitter.hpp"
#include "mesh/polygons/triangulate.hpp"
#include "meshkiln/steps.hpp"

namespace meshkiln {
namespace {

using smoothing::Face, smoothing::FanSplitter, smoothing::Surface;

constexpr std::size_t smoothing_grain = std::size_t{1} << 15;
constexpr std::size_t corners_per_poll = std::size_t{1} << 15;
constexpr Vec3 any_direction{0, 1, 0};

/// `area_vector`, without its call and its loop.
inline Vec3 triangle_area(std::span<const Vec3> positions, const std::uint32_t* corners) {
  const Vec3 origin = positions[corners[0]];
  return Vec3{} + cross(positions[corners[1]] - origin, positions[corners[2]] - origin);
}

void measure_faces(Surface& surface, const Executor& executor) {
  const PolygonMesh& mesh = surface.mesh;
  surface.faces = Buffer<Face>(mesh.polygon_count());
  if (!mesh.starts.empty()) surface.polygons = Buffer<std::uint32_t>(mesh.corners.size());
  parallel_ranges(
      executor, mesh.polygon_count(), smoothing_grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t polygon = begin; polygon < end; ++polygon) {
          const std::size_t start = mesh.start_of(polygon);
          const std::size_t size = mesh.start_of(polygon + 1) - start;
          const Vec3 area = size == 3
                                ? triangle_area(mesh.positions, &mesh.corners[start])
                                : area_vector(mesh.positions, mesh.corners.subspan(start, size));
          const Vec3 normal = normalize(area);
          surface.faces[polygon] = {normal, normal == Vec3{} ? 0 : dot(area, normal)};
          if (!mesh.starts.empty()) std::fill_n(surface.polygons.data() + start, size, polygon);
        }
      });
}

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

/// Each polygon's own. The corners of one without area borrow from those around their positions.
CornerNormals flat_normals(const Surface& surface) {
  const std::span<const Face> faces = surface.faces.span();
  const std::span<const std::uint32_t> ids = surface.positions.ids();
  const bool borrows = !std::ranges::all_of(faces, [](const Face& face) { return face.area > 0; });
  CornerNormals normals{Buffer<Vec3>(faces.size() + (borrows ? surface.positions.count() : 0)),
                        Buffer<std::uint32_t>(ids.size())};
  std::ranges::transform(faces, normals.values.begin(), &Face::normal);
  for (std::uint32_t corner = 0; corner < ids.size(); ++corner)
    normals.indices[corner] = surface.polygon_of(corner);
  if (!borrows) return normals;

  const std::span<Vec3> around = normals.values.span().subspan(faces.size());
  std::ranges::fill(around, Vec3{});
  for (std::uint32_t corner = 0; corner < ids.size(); ++corner) {
    const Face& face = surface.face_of(corner);
    around[ids[corner]] += face.normal * face.area;
    if (!(face.area > 0))
      normals.indices[corner] = static_cast<std::uint32_t>(faces.size()) + ids[corner];
  }
  for (Vec3& sum : around) sum = normalize(sum, any_direction);
  return normals;
}

/// `points` says where each corner meets others, as an index into the mesh's positions.
CornerNormals normals_of(const PolygonMesh& mesh, std::span<const std::uint32_t> points,
                         float crease_angle, const Executor& executor) {
  Surface surface{mesh, PositionIds(points, mesh.positions.size())};
  measure_faces(surface, executor);
  if (crease_angle == 0 && mesh.smoothing_groups.empty() && mesh.hard_edges.empty())
    return flat_normals(surface);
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
