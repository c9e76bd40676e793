#include "vertex_data/surface_survey.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/parallel.hpp"
#include "mesh/is_degenerate.hpp"

namespace meshkiln {
namespace {

constexpr std::size_t triangles_per_task = 1 << 16;

/// Doubles hold the products of any floats, so a tiny triangle is not taken for an empty one.
struct Wide {
  double x, y, z;
};

Wide widen(Vec3 v) { return {v.x, v.y, v.z}; }
Wide operator-(Wide a, Wide b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
double dot(Wide a, Wide b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Wide cross(Wide a, Wide b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Some triangles of one primitive.
struct Batch {
  const Primitive* primitive;
  std::size_t first;
  std::size_t count;

  [[nodiscard]] Array<std::uint32_t> indices() const {
    const Stream& all = primitive->index_stream;
    const Bytes bytes = all.bytes.slice(first * 3 * all.stride, count * 3 * all.stride);
    return Stream{bytes, all.format, count * 3, all.stride}.to_array<std::uint32_t>();
  }
};

/// `measure(batch)` for all of the mesh's triangles, in an order that no executor changes.
template <class Measure>
auto measure_batches(const Mesh& mesh, const Executor& executor, const Measure& measure) {
  std::vector<Batch> batches;
  std::size_t total = 0;
  for (const Primitive& primitive : mesh.primitives) {
    const std::size_t count = primitive.triangle_count();
    for (std::size_t first = 0; first < count; first += triangles_per_task) {
      batches.push_back({&primitive, first, std::min(triangles_per_task, count - first)});
    }
    total += count;
  }
  std::vector<decltype(measure(batches.front()))> results(batches.size());
  parallel_for(total > triangles_per_task ? executor : serial_executor(), batches.size(),
               [&](std::size_t i) { results[i] = measure(batches[i]); });
  return results;
}

/// More than 120 degrees apart. Smoothed and hand-edited normals often pass 90.
bool opposes(Wide normal, Wide face) {
  const double along = dot(normal, face);
  return along < 0 && 4 * along * along > dot(normal, normal) * dot(face, face);
}

SurfaceSurvey survey_batch(const Batch& batch, Wide origin) {
  const Primitive& primitive = *batch.primitive;
  const View<Vec3> positions = primitive.positions();
  const View<Vec3> normals = primitive.normals();
  const Array<std::uint32_t> indices = batch.indices();
  const IsDegenerate is_degenerate(primitive, 0);
  SurfaceSurvey survey{.triangles = batch.count};
  for (const std::uint32_t* corner = indices.begin(); corner != indices.end(); corner += 3) {
    const std::array points{positions[corner[0]], positions[corner[1]], positions[corner[2]]};
    for (const Vec3 point : points) survey.bounds.add(point);
    const Wide first = widen(points[0]);
    const Wide face = cross(widen(points[1]) - first, widen(points[2]) - first);
    const double area = std::sqrt(dot(face, face)) / 2;
    survey.area += area;
    survey.volume += dot(first - origin, face) / 6;
    if (area == 0 && is_degenerate(corner[0], corner[1], corner[2])) ++survey.degenerate;
    if (!normals.empty() && std::all_of(corner, corner + 3, [&](std::uint32_t vertex) {
          return opposes(widen(normals[vertex]), face);
        })) {
      ++survey.opposed;
      survey.opposed_area += area;
    }
  }
  return survey;
}

/// The finaliser of SplitMix64.
std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// Numbers the cells of a grid over a mesh, so that the two sides of a seam get the same number
/// even if rounding has set them apart. Joining vertices never opens a closed surface.
class SurveyGrid {
 public:
  explicit SurveyGrid(const Bounds& bounds) : origin_(widen(bounds.min)) {
    const Wide size = widen(bounds.max) - origin_;
    scale_ = cells / std::max({size.x, size.y, size.z, 1e-60});
  }

  [[nodiscard]] std::uint64_t cell_of(Vec3 point) const {
    const Wide from_origin = widen(point) - origin_;
    // An irrational shift keeps the cells' walls off the round numbers that models are full of.
    const auto step = [&](double distance) {
      return static_cast<std::uint64_t>(distance * scale_ + 0.381966011);
    };
    return step(from_origin.x) << 40 | step(from_origin.y) << 20 | step(from_origin.z);
  }

 private:
  static constexpr double cells = 4096;
  Wide origin_;
  double scale_;
};

/// The sum, over edges, of a hash that changes sign with the edge's direction. It is zero if each
/// edge has its reverse, and otherwise only by a 64-bit coincidence. That needs no table of edges.
std::uint64_t edge_balance(const Batch& batch, const SurveyGrid& grid) {
  const View<Vec3> positions = batch.primitive->positions();
  const Array<std::uint32_t> indices = batch.indices();
  std::uint64_t balance = 0;
  for (const std::uint32_t* corner = indices.begin(); corner != indices.end(); corner += 3) {
    std::array<std::uint64_t, 3> ends{};
    for (std::size_t i = 0; i < 3; ++i) ends[i] = mix(grid.cell_of(positions[corner[i]]) + 1);
    for (std::size_t i = 0; i < 3; ++i) {
      const std::uint64_t from = ends[i];
      const std::uint64_t to = ends[(i + 1) % 3];
      balance += mix(3 * from + to) - mix(3 * to + from);
    }
  }
  return balance;
}

}  // namespace

SurfaceSurvey survey_surface(const Mesh& mesh, const Executor& executor) {
  if (mesh.primitives.empty()) return {};
  // Volumes are measured from a point of the mesh, so that one far from the origin stays exact.
  const Primitive& first = mesh.primitives.front();
  const Wide origin = widen(first.positions()[first.indices()[0]]);
  SurfaceSurvey total;
  for (const SurfaceSurvey& survey : measure_batches(
           mesh, executor, [&](const Batch& batch) { return survey_batch(batch, origin); })) {
    total.triangles += survey.triangles;
    total.degenerate += survey.degenerate;
    total.opposed += survey.opposed;
    total.area += survey.area;
    total.opposed_area += survey.opposed_area;
    total.volume += survey.volume;
    total.bounds.add(survey.bounds);
  }
  return total;
}

bool is_closed(const Mesh& mesh, const Bounds& bounds, const Executor& executor) {
  const SurveyGrid grid(bounds);
  std::uint64_t balance = 0;
  for (const std::uint64_t part : measure_batches(
           mesh, executor, [&](const Batch& batch) { return edge_balance(batch, grid); })) {
    balance += part;
  }
  return balance == 0;
}

}  // namespace meshkiln
