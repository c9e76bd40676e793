#include <algorithm>
#include <deque>
#include <iterator>

#include "core/budget.hpp"
#include "formats/fbx/geometry/jobs.hpp"
#include "formats/fbx/geometry/scans.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::fbx {
namespace {

constexpr std::size_t polygons_between_checks = 1 << 15;

/// Some of a geometry's corners in another order, and the polygons that they come from.
struct Selection {
  Topology topology = Topology::triangles;
  std::vector<std::uint32_t> corners{};
  std::vector<std::uint32_t> polygons{};
  std::vector<std::uint32_t> starts{0};

  void add(std::span<const std::uint32_t> face, std::size_t polygon) {
    corners.insert(corners.end(), face.begin(), face.end());
    polygons.push_back(static_cast<std::uint32_t>(polygon));
    starts.push_back(static_cast<std::uint32_t>(corners.size()));
  }
};

/// Keeps the lists that a selected mesh points to.
using Lists = std::deque<std::vector<std::uint32_t>>;

PolygonMesh whole_mesh(const Geometry& geometry) {
  PolygonMesh mesh{.positions = geometry.positions.span(),
                   .corners = geometry.corners.span(),
                   .starts = geometry.starts.span(),
                   .slots = geometry.slots.span(),
                   .smoothing_groups = geometry.groups.span(),
                   .groups_are_masks = true};
  mesh.channels.reserve(geometry.elements.size());
  for (const Element& element : geometry.elements) {
    const bool is_set = element.semantic == Semantic::uv || element.semantic == Semantic::color;
    const std::string_view name = is_set ? element.record["Name"].value().text : "";
    mesh.channels.push_back({.semantic = element.semantic,
                             .set = element.set,
                             .name = element.record.document().decode(name),
                             .components = element.components,
                             .values = element.values.span(),
                             .mapping = element.mapping,
                             .indices = element.indices.span()});
  }
  return mesh;
}

PolygonMesh selected(PolygonMesh mesh, const Selection& selection, Lists& lists) {
  const auto pick = [&](std::span<const std::uint32_t> from, const std::vector<std::uint32_t>& at) {
    std::vector<std::uint32_t>& picked = lists.emplace_back();
    if (!from.empty()) {
      for (const std::uint32_t i : at) picked.push_back(from[i]);
    }
    return std::span<const std::uint32_t>(picked);
  };
  mesh.topology = selection.topology;
  mesh.corners = pick(mesh.corners, selection.corners);
  mesh.starts = selection.starts;
  mesh.slots = pick(mesh.slots, selection.polygons);
  mesh.smoothing_groups = pick(mesh.smoothing_groups, selection.polygons);
  for (PolygonChannel& channel : mesh.channels) {
    if (channel.mapping != Mapping::corner) continue;
    channel.indices = channel.indices.empty() ? std::span<const std::uint32_t>(selection.corners)
                                              : pick(channel.indices, selection.corners);
  }
  if (mesh.topology != Topology::triangles) {
    mesh.starts = mesh.smoothing_groups = {};
    std::erase_if(mesh.channels, [](const PolygonChannel& channel) {
      return channel.semantic == Semantic::normal || channel.semantic == Semantic::tangent;
    });
  }
  return mesh;
}

/// Whether the builder can take the corners as they are.
bool is_plain(const Geometry& geometry) {
  const std::uint32_t* corners = geometry.corners.data();
  const std::uint32_t* starts = geometry.starts.data();
  const auto positions = static_cast<std::uint32_t>(geometry.positions.size());
  const auto is_stray = [&](std::size_t i) { return corners[i] >= positions; };
  const auto is_short = [&](std::size_t i) { return starts[i + 1] - starts[i] < 3; };
  return !geometry.is_lines && geometry.unusable.empty() && geometry.left_out.empty() &&
         !holds_for_any(geometry.corners.size(), is_stray) &&
         !holds_for_any(geometry.faces().polygons(), is_short);
}

class Sorter {
 public:
  explicit Sorter(const Geometry& geometry) : geometry_(geometry) {}

  std::array<Selection, 3> run(bool reversed) {
    std::array<Selection, 3> kinds{{{Topology::triangles}, {Topology::lines}, {Topology::points}}};
    const Faces faces = geometry_.faces();
    std::vector<std::uint32_t> face;
    Poller poller(polygons_between_checks);
    for (std::size_t polygon = 0; polygon < faces.polygons(); ++polygon) {
      poller.reach(polygon);
      find_corners(faces, polygon, face);
      const std::size_t stated = faces.starts[polygon + 1] - faces.starts[polygon];
      if (geometry_.is_lines || stated == 2) {
        for (std::size_t i = 1; i < face.size(); ++i) kinds[1].add({&face[i - 1], 2}, polygon);
      } else if (face.size() >= 3) {
        if (reversed) std::reverse(face.begin() + 1, face.end());
        kinds[0].add(face, polygon);
      } else if (stated == 1 && !face.empty()) {
        kinds[2].add(face, polygon);
      }
    }
    report();
    return kinds;
  }

 private:
  /// The polygon's corners that are drawn.
  void find_corners(const Faces& faces, std::size_t polygon, std::vector<std::uint32_t>& face) {
    face.clear();
    if (!geometry_.left_out.empty() && geometry_.left_out[polygon] != 0) return;
    for (std::uint32_t i = faces.starts[polygon]; i < faces.starts[polygon + 1]; ++i) {
      if (is_usable(faces.corners[i])) face.push_back(i);
    }
  }

  bool is_usable(std::uint32_t position) {
    if (position >= geometry_.positions.size()) {
      if (out_of_range_++ == 0) first_bad_ = position;
      return false;
    }
    const bool finite = geometry_.unusable.empty() || geometry_.unusable[position] == 0;
    if (!finite) ++non_finite_;
    return finite;
  }

  void report() const {
    if (out_of_range_ > 0) {
      geometry_.record.warn(
          FaceIndexOutOfRange{.index = first_bad_, .vertices = geometry_.positions.size()},
          out_of_range_);
    }
    if (non_finite_ > 0) {
      geometry_.record.warn(Code::non_finite_value,
                            "a position is not finite, so its corners were dropped", non_finite_);
    }
  }

  const Geometry& geometry_;
  std::uint64_t out_of_range_ = 0;
  std::uint64_t non_finite_ = 0;
  std::int64_t first_bad_ = 0;
};

std::vector<std::uint8_t> hard_corners(const PolygonMesh& mesh, const Geometry& geometry) {
  std::vector<std::uint8_t> hard(mesh.corners.size());
  Poller poller(polygons_between_checks);
  for (std::size_t polygon = 1; polygon < mesh.starts.size(); ++polygon) {
    poller.reach(polygon);
    const std::uint32_t first = mesh.starts[polygon - 1];
    const std::uint32_t end = mesh.starts[polygon];
    for (std::uint32_t i = first; i < end; ++i) {
      const std::uint64_t key =
          edge_key(mesh.corners[i], mesh.corners[i + 1 < end ? i + 1 : first]);
      hard[i] = std::ranges::binary_search(geometry.hard_edges, key) ? 1 : 0;
    }
  }
  return hard;
}

std::vector<BuiltPrimitive> build(PolygonMesh mesh, const Geometry& geometry,
                                  const BuildOptions& options, const Executor& executor) {
  std::vector<std::uint8_t> hard;
  if (geometry.has_edge_smoothing && mesh.topology == Topology::triangles) {
    hard = hard_corners(mesh, geometry);
    mesh.hard_edges = hard;
  }
  // With no polygon below three corners, this count means that all are triangles.
  if (mesh.corners.size() + 3 == 3 * mesh.starts.size()) mesh.starts = {};
  return build_primitives(mesh, options, executor);
}

}  // namespace

std::vector<BuiltPrimitive> to_primitives(const Geometry& geometry, bool reversed,
                                          const BuildOptions& options, const Executor& executor) {
  if (geometry.corners.empty()) return {};
  if (!reversed && is_plain(geometry))
    return build(whole_mesh(geometry), geometry, options, executor);

  // A selection has four lists of its own, and one for each element.
  reserve_memory(geometry.corners.size() * (4 + geometry.elements.size()) * sizeof(std::uint32_t));
  const PolygonMesh whole = whole_mesh(geometry);

  std::vector<BuiltPrimitive> primitives;
  for (const Selection& selection : Sorter(geometry).run(reversed)) {
    if (selection.corners.empty()) continue;
    Lists lists;
    std::ranges::move(build(selected(whole, selection, lists), geometry, options, executor),
                      std::back_inserter(primitives));
  }
  return primitives;
}

}  // namespace meshkiln::fbx
