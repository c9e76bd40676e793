// Which polygons, lines or points a geometry draws.

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "formats/usd/schemas/geometry.hpp"

namespace meshkiln::usd {
namespace {

/// The bits that `bits_of` sets for any item. A fixed length lets the compiler use vectors.
template <class T, class BitsOf>
std::uint32_t any_bits(std::span<const T> items, const BitsOf& bits_of) {
  constexpr std::size_t block = 64;
  std::uint32_t bits = 0;
  for (; items.size() >= block; items = items.subspan(block)) {
    for (std::size_t i = 0; i < block; ++i) bits |= bits_of(items.data()[i]);
  }
  for (const T item : items) bits |= bits_of(item);
  return bits;
}

bool are_all_finite(std::span<const float> numbers) {
  // Only the largest exponent carries into the sign.
  const auto carry = [](float number) {
    return (std::bit_cast<std::uint32_t>(number) & 0x7F800000) + 0x00800000;
  };
  return any_bits(numbers, carry) >> 31 == 0;
}

bool are_all_three(std::span<const std::uint32_t> counts) {
  return any_bits(counts, [](std::uint32_t count) { return count ^ 3; }) == 0;
}

class FaceReader {
 public:
  FaceReader(const Geometry& geometry, const Executor& executor, std::vector<Diagnostic>& warnings)
      : geometry_(geometry), executor_(executor), warnings_(warnings) {}

  Faces read(const Limits& limits) {
    const Token type = geometry_.prim->type;
    const bool has_points = type == "Mesh"_t || type == "Points"_t || type == "BasisCurves"_t;
    if (has_points && !geometry_.points) return {};
    const Value& counts = geometry_.counts;
    const std::uint64_t triangles =
        counts && type == "Mesh"_t ? counts.layer().repeats(counts.rep, 3) : 0;
    Cage cage = has_points ? Cage{geometry_.points.floats(), {}, geometry_.indices.indices()}
                           : make_shape(type, geometry_.shape);
    if (has_points && triangles == 0) cage.counts = counts.indices();
    faces_.points = cage.points;
    faces_.stated_faces = triangles != 0 ? static_cast<std::size_t>(triangles) : cage.counts.size();
    faces_.stated_corners = cage.indices.empty() ? faces_.point_count() : cage.indices.size();
    or_stop(check_limit("elements", std::max(faces_.point_count(), faces_.stated_corners),
                        std::min<std::uint64_t>(limits.elements, INT32_MAX)));
    if (!all_pieces(faces_.points.span(), executor_, are_all_finite)) set_aside_bad_points();

    if (type == "Points"_t) {
      select_points();
    } else if (type == "BasisCurves"_t) {
      select_lines(cage.counts.span());
    } else if (take_whole(cage)) {
      return std::move(faces_);
    } else {
      if (triangles != 0) cage.counts = counts.indices();
      select_polygons(cage);
    }
    faces_.corners = Array<std::uint32_t>(std::move(corners_));
    return std::move(faces_);
  }

 private:
  void set_aside_bad_points() {
    std::vector<float> points(faces_.points.begin(), faces_.points.end());
    is_bad_.resize(faces_.point_count());
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (std::isfinite(points[i])) continue;
      is_bad_[i / 3] = true;
      points[i] = 0;
    }
    faces_.points = Array<float>(std::move(points));
    warnings_.push_back(
        diagnose(Code::non_finite_value, "a point is not finite; what uses it is dropped"));
  }

  bool is_usable(std::uint32_t point) {
    if (point < faces_.point_count()) return is_bad_.empty() || !is_bad_[point];
    if (!std::exchange(has_stray_, true)) {
      warnings_.push_back(
          diagnose(FaceIndexOutOfRange{static_cast<std::int32_t>(point), faces_.point_count()}));
    }
    return false;
  }

  void add_corner(std::uint32_t point, std::size_t source) {
    corners_.push_back(point);
    faces_.source_corners.push_back(static_cast<std::uint32_t>(source));
  }

  bool runs_short(std::size_t start, std::uint32_t count, std::size_t available) {
    if (count <= available - start) return false;
    warnings_.push_back(diagnose(
        Code::incomplete_face,
        fmt::format("the counts ask for more than the {} vertices listed; the rest is dropped",
                    available)));
    return true;
  }

  /// Finds out whether every point is used. False if a corner names none.
  bool mark_points(std::span<const std::uint32_t> corners) {
    std::vector<std::atomic<bool>> is_used(faces_.point_count());
    const auto mark = [marks = is_used.data(),
                       count = is_used.size()](std::span<const std::uint32_t> piece) {
      for (const std::uint32_t point : piece) {
        if (point >= count) return false;
        marks[point].store(true, std::memory_order_relaxed);
      }
      return true;
    };
    if (!all_pieces(corners, executor_, mark)) return false;
    faces_.uses_every_point = std::ranges::all_of(is_used, [](const std::atomic<bool>& each) {
      return each.load(std::memory_order_relaxed);
    });
    return true;
  }

  /// For the usual mesh, of which nothing is left out or turned over. Triangles need no counts.
  bool take_whole(const Cage& cage) {
    if (geometry_.holes || geometry_.is_left_handed || !is_bad_.empty()) return false;
    const bool are_triangles = all_pieces(cage.counts.span(), executor_, are_all_three);
    const std::uint64_t total =
        are_triangles ? 3 * std::uint64_t{faces_.stated_faces}
                      : std::accumulate(cage.counts.begin(), cage.counts.end(), std::uint64_t{0});
    if (total != cage.indices.size() || !mark_points(cage.indices.span())) return false;
    faces_.corners = cage.indices;
    if (are_triangles) return true;
    faces_.starts = Buffer<std::uint32_t>(cage.counts.size() + 1);
    faces_.starts[0] = 0;
    std::partial_sum(cage.counts.begin(), cage.counts.end(), faces_.starts.begin() + 1);
    return true;
  }

  void select_polygons(const Cage& cage) {
    const auto memory = count_memory(8 * (cage.indices.size() + cage.counts.size()));
    std::vector<bool> is_hole(cage.counts.size());
    for (const std::uint32_t face : geometry_.holes.indices()) {
      if (face < is_hole.size()) is_hole[face] = true;
    }
    faces_.starts = Buffer<std::uint32_t>(cage.counts.size() + 1);
    faces_.starts[0] = 0;
    std::size_t start = 0;
    for (std::uint32_t face = 0; face < cage.counts.size(); start += cage.counts[face++]) {
      const std::uint32_t count = cage.counts[face];
      if (runs_short(start, count, cage.indices.size())) break;
      const std::span<const std::uint32_t> points = cage.indices.span().subspan(start, count);
      if (is_hole[face] || count < 3) continue;
      if (!std::ranges::all_of(points, [&](std::uint32_t point) { return is_usable(point); }))
        continue;
      for (std::size_t i = 0; i < count; ++i) {
        const std::size_t corner = geometry_.is_left_handed && i > 0 ? count - i : i;
        add_corner(points[corner], start + corner);
      }
      faces_.source_faces.push_back(face);
      faces_.starts[faces_.source_faces.size()] = static_cast<std::uint32_t>(corners_.size());
    }
    faces_.starts.truncate(faces_.source_faces.size() + 1);
  }

  void select_lines(std::span<const std::uint32_t> counts) {
    faces_.topology = Topology::lines;
    const auto memory = count_memory(20 * faces_.point_count());
    std::uint32_t start = 0;
    for (std::uint32_t curve = 0; curve < counts.size(); start += counts[curve++]) {
      const std::uint32_t count = counts[curve];
      if (runs_short(start, count, faces_.point_count())) break;
      const bool is_closed = geometry_.is_periodic && count > 2;
      for (std::uint32_t i = 0; i + (is_closed ? 0 : 1) < count; ++i) {
        const std::array ends{start + i, start + (i + 1) % count};
        if (!is_usable(ends[0]) || !is_usable(ends[1])) continue;
        for (const std::uint32_t point : ends) add_corner(point, point);
        faces_.source_faces.push_back(curve);
      }
    }
  }

  void select_points() {
    faces_.topology = Topology::points;
    faces_.stated_faces = faces_.point_count();
    faces_.uses_every_point = is_bad_.empty();
    reserve_memory(4 * faces_.point_count());
    corners_.reserve(faces_.point_count());
    for (std::uint32_t point = 0; point < faces_.point_count(); ++point) {
      if (is_usable(point)) corners_.push_back(point);
    }
    if (!is_bad_.empty()) faces_.source_faces = faces_.source_corners = corners_;
  }

  const Geometry& geometry_;
  const Executor& executor_;
  std::vector<Diagnostic>& warnings_;
  Faces faces_;
  std::vector<std::uint32_t> corners_;
  std::vector<bool> is_bad_;
  bool has_stray_ = false;
};

}  // namespace

Faces read_faces(const Geometry& geometry, const ReadContext& context,
                 std::vector<Diagnostic>& warnings) {
  return FaceReader(geometry, context.executor(), warnings).read(context.options().limits);
}

}  // namespace meshkiln::usd
