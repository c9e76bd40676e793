#include "formats/obj/far_positions.hpp"

#include <algorithm>
#include <numeric>

#include "core/budget.hpp"
#include "core/hints.hpp"
#include "core/number.hpp"
#include "core/quick_numbers.hpp"
#include "core/words.hpp"
#include "mesh/polygons/polygon_mesh.hpp"
#include "scene/far_origin.hpp"

namespace meshkiln::obj {
namespace {

/// Takes a word off the line that `text` starts in. Zero unless that is what was read as `rounded`.
float take_remainder(std::string_view& text, float rounded) {
  while (!text.empty() && is_blank(text[0]) && !is_line_end(text[0])) text.remove_prefix(1);
  double exact = 0;
  const char* end =
      std::ssize(text) >= quick_reach ? quick_number<is_blank>(text.data(), exact) : nullptr;
  if (end != nullptr) {
    text = {end, text.data() + text.size()};
  } else {
    if (text.empty() || is_line_end(text[0])) return 0;
    const std::string_view word = take_word(text);
    if (parse_number(word.data(), word.data() + word.size(), exact, DecimalComma::yes) == nullptr)
      return 0;
  }
  return std::abs(exact - rounded) < std::abs(rounded) * 1e-7 ? to_float(exact - rounded) : 0;
}

template <class Visit>
void for_each_position(const Document& document, const Part& part, Poller& poller,
                       const Visit& visit) {
  const PolygonMesh faces{.corners = document.corners.positions.span(),
                          .starts = document.face_starts.span()};
  for (const Run& run : part.runs) {
    const std::size_t first = faces.start_of(run.begin.faces);
    const std::size_t count = faces.start_of(run.end.faces) - first;
    poller.add(count + 1);
    for (const std::uint32_t position : faces.corners.subspan(first, count)) visit(position);
    for (std::size_t i = run.begin.line_corners; i < run.end.line_corners; ++i)
      visit(document.line_corners[i].position);
    for (std::size_t i = run.begin.points; i < run.end.points; ++i)
      visit(document.points[i].position);
  }
}

/// Sets of parts that are joined by shared vertices.
class JoinedParts {
 public:
  explicit JoinedParts(std::size_t count) : leaders_(count) {
    std::iota(leaders_.begin(), leaders_.end(), 0U);
  }

  std::uint32_t leader_of(std::uint32_t part) {
    while (leaders_[part] != part) part = leaders_[part] = leaders_[leaders_[part]];
    return part;
  }

  void join(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t leader = leader_of(a);
    leaders_[leader_of(b)] = leader;
  }

 private:
  std::vector<std::uint32_t> leaders_;
};

/// `owners` has a part for each position that is used.
std::vector<Vec3d> origins_of_joined_parts(const Document& document, const Outline& outline,
                                           std::span<const std::uint32_t> owners,
                                           const ExactPosition& exact) {
  const std::size_t parts = outline.parts.size();
  JoinedParts joined(parts);
  Poller poller(1 << 18);
  for (std::uint32_t part = 0; part < parts; ++part) {
    for_each_position(document, outline.parts[part], poller, [&](std::uint32_t i) {
      if (owners[i] != part) joined.join(owners[i], part);
    });
  }
  std::vector<MeshExtent> extents(parts);
  for (std::size_t i = 0; i < owners.size(); ++i) {
    poller.add(1);
    if (owners[i] != no_value) extents[joined.leader_of(owners[i])].add(exact(i));
  }
  std::vector<Vec3d> origins = choose_origins(extents);
  for (std::uint32_t part = 0; part < parts; ++part)
    origins[part] = origins[joined.leader_of(part)];
  return origins;
}

}  // namespace

MESHKILN_FLATTEN void read_remainders(Chunk& chunk, const Vertices& vertices) {
  const std::span<const Vec3> positions =
      vertices.positions.span().subspan(chunk.before.positions, chunk.counts.positions);
  if (!may_be_far(positions)) return;
  chunk.remainders = Buffer<Vec3>(positions.size(), Vec3{});
  std::string_view rest = chunk.text;
  for (std::size_t i = 0; i < positions.size() && !rest.empty(); take_line(rest)) {
    if (take_word(rest) != "v") continue;
    chunk.remainders[i] = {take_remainder(rest, positions[i].x),
                           take_remainder(rest, positions[i].y),
                           take_remainder(rest, positions[i].z)};
    ++i;
  }
}

void join_remainders(std::vector<Chunk>& chunks, Vertices& vertices) {
  for (Chunk& chunk : chunks) {
    if (chunk.remainders.empty()) continue;
    if (vertices.remainders.empty())
      vertices.remainders = Buffer<Vec3>(vertices.positions.size(), Vec3{});
    std::ranges::copy(chunk.remainders, &vertices.remainders[chunk.before.positions]);
    chunk.remainders = {};
  }
}

std::vector<Vec3d> subtract_origins(Document& document, const Outline& outline) {
  const Buffer<Vec3> remainders = std::move(document.vertices.remainders);
  if (remainders.empty()) return {};
  Buffer<Vec3>& positions = document.vertices.positions;
  const auto exact = [&](std::size_t i) {
    return to_vec3d(positions[i]) + to_vec3d(remainders[i]);
  };

  const std::size_t parts = outline.parts.size();
  reserve_memory(parts * (sizeof(MeshExtent) + sizeof(Vec3d)));
  Poller poller(1 << 18);
  Buffer<std::uint32_t> owners(positions.size(), no_value);
  for (std::uint32_t part = 0; part < parts; ++part) {
    for_each_position(document, outline.parts[part], poller,
                      [part, owner = owners.data()](std::uint32_t i) { owner[i] = part; });
  }
  Extent all;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    poller.add(1);
    if (owners[i] != no_value && positions[i] != Vec3{}) all.add(exact(i));
  }

  // Nearly always one origin serves all, and then it does not matter which parts touch.
  std::vector<Vec3d> origins(parts, all.origin());
  if (all.reach_from(all.origin()) >= far_distance)
    origins = origins_of_joined_parts(document, outline, owners.span(), exact);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (owners[i] != no_value && origins[owners[i]] != Vec3d{} && is_finite(positions[i]))
      positions[i] = to_vec3(exact(i) - origins[owners[i]]);
  }
  return origins;
}

}  // namespace meshkiln::obj
