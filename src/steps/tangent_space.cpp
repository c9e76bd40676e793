// The method: corners with equal position, normal and UV form a fan. A fan falls into runs of
// triangles that share edges and whose UVs wind the same way. Each run gets one tangent: the mean
// of its triangles' U directions in the normal's plane, weighted by their angles in that plane.

#include "steps/tangent_space.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "mesh/corner_lists.hpp"
#include "mesh/match_vertices.hpp"

namespace meshkiln {
namespace {

constexpr std::uint32_t none = UINT32_MAX;
constexpr std::size_t tangent_grain = 16'384;

struct UvFace {
  /// Two corners are at one place. It takes no part, and borrows its tangents afterwards.
  bool collapsed : 1;
  /// Its UVs give a direction. One without adds nothing, and joins the first run to reach it.
  bool mapped : 1;
  /// Whether `mirrored` is settled.
  bool oriented : 1;
  bool mirrored : 1;
};

/// A corner as seen from its fan's centre.
struct Wedge {
  std::uint32_t corner;
  /// The vertices at the ends of its two edges.
  std::uint32_t next, previous;
  /// The wedges across those edges.
  std::uint32_t across_next, across_previous;
  /// The first wedge of its run.
  std::uint32_t run;
  UvFace face;
  Vec4 tangent;
};

/// Abramowitz and Stegun 4.4.46. As exact as a float, faster than the library's, and the same on
/// every platform.
float arc_cosine(float cosine) {
  constexpr std::array<float, 8> terms{-0.0012624911f, 0.0066700901f,  -0.0170881256f,
                                       0.0308918810f,  -0.0501743046f, 0.0889789874f,
                                       -0.2145988016f, 1.5707963050f};
  const float x = std::min(std::abs(cosine), 1.0f);
  const float x2 = x * x;
  const float high = (terms[0] * x + terms[1]) * x2 + (terms[2] * x + terms[3]);
  const float low = (terms[4] * x + terms[5]) * x2 + (terms[6] * x + terms[7]);
  constexpr float right_angle = std::numbers::pi_v<float> / 2;
  const float acute = (high * (x2 * x2) + low) * std::sqrt(1 - x);
  return right_angle - std::copysign(right_angle - acute, cosine);
}

Vec3 across(Vec3 v, Vec3 unit_normal) { return v - unit_normal * dot(unit_normal, v); }

void join(std::span<Wedge> fan, std::uint32_t a, std::uint32_t b) {
  fan[a].across_next = b;
  fan[b].across_previous = a;
}

void link_by_sorting(std::span<Wedge> fan) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> leaving;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> arriving;
  for (std::uint32_t i = 0; i < fan.size(); ++i) {
    leaving.emplace_back(fan[i].next, i);
    arriving.emplace_back(fan[i].previous, i);
  }
  std::ranges::sort(leaving);
  std::ranges::sort(arriving);
  auto other = arriving.begin();
  for (const auto& [vertex, wedge] : leaving) {
    while (other != arriving.end() && other->first < vertex) ++other;
    if (other != arriving.end() && other->first == vertex) join(fan, wedge, (other++)->second);
  }
}

/// Pairs the wedges that run along one edge in opposite directions, earliest with earliest.
void link(std::span<Wedge> fan) {
  if (fan.size() > 32) return link_by_sorting(fan);
  for (std::uint32_t a = 0; a < fan.size(); ++a) {
    for (std::uint32_t b = 0; b < fan.size(); ++b) {
      if (fan[b].previous != fan[a].next || fan[b].across_previous != none) continue;
      join(fan, a, b);
      break;
    }
  }
}

void mark_run(std::span<Wedge> fan, std::uint32_t first) {
  fan[first].run = first;
  for (const auto side : {&Wedge::across_next, &Wedge::across_previous}) {
    for (std::uint32_t i = fan[first].*side;
         i != none && fan[i].run == none && fan[i].face.mirrored == fan[first].face.mirrored;
         i = fan[i].*side) {
      fan[i].run = first;
    }
  }
}

class TangentBuilder {
 public:
  TangentBuilder(const TexturedTriangles& triangles, std::span<const std::uint32_t> centres)
      : in_(triangles),
        centres_(centres),
        fans_(centres, triangles.positions.size()),
        faces_(centres.size() / 3) {}

  Tangents build(const Executor& executor) {
    parallel_ranges(executor, faces_.size(), tangent_grain,
                    [&](std::size_t begin, std::size_t end) {
                      for (std::size_t i = begin; i < end; ++i) faces_[i] = classify(3 * i);
                    });
    orient_unmapped_faces();

    // A sign of zero marks a vertex that has no tangent yet.
    const std::size_t count = in_.positions.size();
    Tangents result{.of_vertices = Buffer<Vec4>(count, Vec4())};
    std::vector<std::vector<CornerTangent>> exceptions(count / tangent_grain + 1);
    std::vector<std::shared_ptr<void>> counted(exceptions.size());
    parallel_ranges(executor, count, tangent_grain, [&](std::size_t begin, std::size_t end) {
      std::vector<Wedge> scratch;
      for (std::size_t centre = begin; centre < end; ++centre) {
        solve_fan(centre, scratch, result.of_vertices.span(), exceptions[begin / tangent_grain]);
      }
      counted[begin / tangent_grain] =
          count_memory(exceptions[begin / tangent_grain].size() * sizeof(CornerTangent));
    });
    std::size_t total = 0;
    for (const auto& part : exceptions) total += part.size();
    result.exceptions = Buffer<CornerTangent>(total);
    CornerTangent* out = result.exceptions.data();
    for (const auto& part : exceptions) out = std::ranges::copy(part, out).out;
    for (std::size_t i = 0; i < count; ++i) {
      if (result.of_vertices[i].w == 0) result.of_vertices[i] = finish({}, in_.normals[i], false);
    }
    return result;
  }

 private:
  static Vec4 finish(Vec3 sum, Vec3 normal, bool mirrored) {
    const Vec3 tangent = unit_across(sum, normal);
    return {tangent.x, tangent.y, tangent.z, mirrored ? -1.0f : 1.0f};
  }

  [[nodiscard]] UvFace classify(std::size_t corner) const {
    const std::uint32_t a = centres_[corner];
    const std::uint32_t b = centres_[corner + 1];
    const std::uint32_t c = centres_[corner + 2];
    const Vec3 ab = in_.positions[b] - in_.positions[a];
    const Vec3 ac = in_.positions[c] - in_.positions[a];
    const Vec2 s = in_.uvs[b] - in_.uvs[a];
    const Vec2 t = in_.uvs[c] - in_.uvs[a];
    // V runs down the image, so a picture that reads correctly has a negative area.
    const float area = s.x * t.y - s.y * t.x;
    const bool mapped = std::abs(area) > FLT_MIN && std::abs(area) <= FLT_MAX &&
                        ab * t.y != ac * s.y && ac * s.x != ab * t.x;
    return {.collapsed = ab == Vec3() || ac == Vec3() || in_.positions[b] == in_.positions[c],
            .mapped = mapped,
            .oriented = mapped,
            .mirrored = area > 0};
  }

  /// The linked wedges around `centre`, in `scratch`.
  std::span<Wedge> gather(std::size_t centre, std::vector<Wedge>& scratch) const {
    const std::span<const std::uint32_t> corners = fans_[centre];
    if (scratch.size() < corners.size()) scratch.resize(corners.size());
    std::size_t count = 0;
    for (const std::uint32_t corner : corners) {
      const std::uint32_t face = corner / 3;
      if (faces_[face].collapsed) continue;
      const std::uint32_t place = corner - 3 * face;
      scratch[count++] = {.corner = corner,
                          .next = centres_[place == 2 ? corner - 2 : corner + 1],
                          .previous = centres_[place == 0 ? corner + 2 : corner - 1],
                          .across_next = none,
                          .across_previous = none,
                          .run = none,
                          .face = faces_[face]};
    }
    const std::span<Wedge> fan(scratch.data(), count);
    link(fan);
    return fan;
  }

  /// A mapped corner near an unmapped face, and the corners on either side of every corner there.
  struct Surroundings {
    std::vector<std::uint32_t> seeds;
    Buffer<std::array<std::uint32_t, 2>> sides;
  };

  [[nodiscard]] Surroundings surroundings_of_unmapped_faces() const {
    Surroundings around{.sides = Buffer<std::array<std::uint32_t, 2>>(centres_.size())};
    std::vector<bool> seen(in_.positions.size());
    std::vector<Wedge> scratch;
    for (std::size_t corner = 0; corner < centres_.size(); ++corner) {
      const UvFace face = faces_[corner / 3];
      if (face.mapped || face.collapsed || seen[centres_[corner]]) continue;
      seen[centres_[corner]] = true;
      const std::span<const Wedge> fan = gather(centres_[corner], scratch);
      const auto corner_of = [&](std::uint32_t i) { return i == none ? none : fan[i].corner; };
      for (const Wedge& wedge : fan) {
        around.sides[wedge.corner] = {corner_of(wedge.across_next),
                                      corner_of(wedge.across_previous)};
        if (wedge.face.mapped) around.seeds.push_back(wedge.corner);
      }
    }
    std::ranges::sort(around.seeds);
    return around;
  }

  /// The one part that depends on the order of triangles, so it runs first and on one thread.
  void orient_unmapped_faces() {
    if (std::ranges::all_of(faces_, [](UvFace face) { return face.mapped || face.collapsed; }))
      return;
    const Surroundings around = surroundings_of_unmapped_faces();
    std::vector<bool> reached(centres_.size());
    const auto spread = [&](std::uint32_t seed, std::size_t side) {
      const bool mirrored = faces_[seed / 3].mirrored;
      for (auto at = around.sides[seed][side]; at != none && !reached[at];
           at = around.sides[at][side]) {
        UvFace& face = faces_[at / 3];
        if (face.oriented && face.mirrored != mirrored) return;
        face.oriented = true;
        face.mirrored = mirrored;
        reached[at] = true;
      }
    };
    for (const std::uint32_t seed : around.seeds) {
      reached[seed] = true;
      spread(seed, 0);
      spread(seed, 1);
    }
  }

  /// The wedge's unit U direction times its angle, both in the plane of `normal`.
  [[nodiscard]] Vec3 share_of(const Wedge& wedge, std::size_t centre, Vec3 normal) const {
    const Vec3 a = across(in_.positions[wedge.next] - in_.positions[centre], normal);
    const Vec3 b = across(in_.positions[wedge.previous] - in_.positions[centre], normal);
    const float v = in_.uvs[centre].y;
    const Vec3 along_u = a * (in_.uvs[wedge.previous].y - v) - b * (in_.uvs[wedge.next].y - v);
    const float size = length(along_u);
    if (!(size > 0 && size <= FLT_MAX)) return {};
    const float sides = length(a) * length(b);
    const float angle = arc_cosine(sides > 0 ? dot(a, b) / sides : 0);
    return along_u * ((wedge.face.mirrored ? angle : -angle) / size);
  }

  void solve_fan(std::size_t centre, std::vector<Wedge>& scratch, std::span<Vec4> of_vertices,
                 std::vector<CornerTangent>& exceptions) const {
    const std::span<Wedge> fan = gather(centre, scratch);
    if (fan.empty()) return;
    const Vec3 normal = normalize(in_.normals[centre]);
    for (std::uint32_t i = 0; i < fan.size(); ++i) {
      if (fan[i].run == none) mark_run(fan, i);
      if (!fan[i].face.mapped) continue;
      const Vec3 share = share_of(fan[i], centre, normal);
      Vec4& sum = fan[fan[i].run].tangent;
      sum = {sum.x + share.x, sum.y + share.y, sum.z + share.z, 0};
    }
    for (std::uint32_t i = 0; i < fan.size(); ++i) {
      Vec4& tangent = fan[fan[i].run].tangent;
      if (fan[i].run == i) {
        tangent = finish({tangent.x, tangent.y, tangent.z}, normal, fan[i].face.mirrored);
      }
      assign(fan[i].corner, tangent, of_vertices, exceptions);
    }
    if (fan.size() == fans_[centre].size()) return;
    for (const std::uint32_t corner : fans_[centre]) {
      if (faces_[corner / 3].collapsed) assign(corner, fan[0].tangent, of_vertices, exceptions);
    }
  }

  /// Each vertex belongs to one fan, so threads never meet here.
  void assign(std::uint32_t corner, Vec4 tangent, std::span<Vec4> of_vertices,
              std::vector<CornerTangent>& exceptions) const {
    Vec4& of_vertex = of_vertices[in_.indices[corner]];
    if (of_vertex.w == 0) {
      of_vertex = tangent;
    } else if (of_vertex != tangent) {
      exceptions.push_back({corner, tangent});
    }
  }

  const TexturedTriangles& in_;
  /// For each corner, the first vertex with its position, normal and UV.
  std::span<const std::uint32_t> centres_;
  CornerLists fans_;
  Buffer<UvFace> faces_;
};

}  // namespace

Vec3 unit_across(Vec3 tangent, Vec3 normal) {
  const Vec3 up = normalize(normal, {0, 0, 1});
  const Vec3 rest = across(tangent, up);
  if (dot(rest, rest) > 1e-8f * dot(tangent, tangent)) return normalize(rest);
  return normalize(across(std::abs(up.x) < 0.9f ? Vec3{1, 0, 0} : Vec3{0, 1, 0}, up));
}

Tangents compute_tangents(const TexturedTriangles& triangles, const Executor& executor) {
  const std::array streams{Stream::of(triangles.positions), Stream::of(triangles.normals),
                           Stream::of(triangles.uvs)};
  const Buffer<std::uint32_t> firsts = first_equal(streams, triangles.positions.size());
  std::uint32_t vertex = 0;
  if (std::ranges::all_of(firsts, [&](std::uint32_t first) { return first == vertex++; })) {
    return TangentBuilder(triangles, triangles.indices).build(executor);
  }
  Buffer<std::uint32_t> centres(triangles.indices.size());
  for (std::size_t i = 0; i < centres.size(); ++i) centres[i] = firsts[triangles.indices[i]];
  return TangentBuilder(triangles, centres.span()).build(executor);
}

}  // namespace meshkiln
